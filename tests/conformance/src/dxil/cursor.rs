//! Reads the words, types and operands of one line of a listing.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::number::Scalar;
use super::program::{Operand, Type, Value};

/// What `undef` and unwritten memory hold: bits that no result is by chance.
pub(super) const UNDEFINED: u64 = 0xCDCD_CDCD_CDCD_CDCD;

const PUNCTUATION: &str = "()[]{}<>,*=";

/// What the names of a listing stand for.
#[derive(Default)]
pub(super) struct Names<'l> {
    /// Each is parsed where it is used, since it may come before the types of its members.
    pub(super) types: HashMap<&'l str, &'l str>,
    pub(super) variables: HashMap<&'l str, Value>,
    pub(super) registers: HashMap<&'l str, usize>,
    /// Without their `%`.
    pub(super) labels: HashMap<&'l str, usize>,
}

pub(super) struct Cursor<'n, 'l> {
    pub(super) names: &'n Names<'l>,
    pub(super) rest: &'l str,
}

impl<'l> Cursor<'_, 'l> {
    pub(super) fn peek(&self) -> &'l str {
        let text = self.rest.trim_start();
        let mut is_quoted = false;
        let ends = |letter: char| {
            is_quoted ^= letter == '"';
            !is_quoted && (letter.is_whitespace() || PUNCTUATION.contains(letter))
        };
        &text[..text.find(ends).map_or(text.len(), |end| end.max(1))]
    }

    pub(super) fn word(&mut self) -> &'l str {
        let word = self.peek();
        self.rest = &self.rest.trim_start()[word.len()..];
        word
    }

    pub(super) fn takes(&mut self, word: &str) -> bool {
        let is_next = self.peek() == word;
        if is_next {
            self.word();
        }
        is_next
    }

    pub(super) fn expect(&mut self, word: &str) -> Result<()> {
        ensure!(
            self.takes(word),
            "`{word}` should come before `{}`",
            self.rest
        );
        Ok(())
    }

    /// Takes any of these words, in any order, and gives those that were there.
    pub(super) fn flags(&mut self, known: &[&str]) -> Vec<&'l str> {
        std::iter::from_fn(|| known.contains(&self.peek()).then(|| self.word())).collect()
    }

    /// Items with commas between them. An alignment or metadata ends the list.
    pub(super) fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.takes(",") && self.peek() != "align" && !self.peek().starts_with('!') {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn ty(&mut self) -> Result<Type> {
        let mut ty = match self.word() {
            "void" => Type::Opaque,
            "half" => Type::Scalar(Scalar::Half),
            "float" => Type::Scalar(Scalar::Float),
            "double" => Type::Scalar(Scalar::Double),
            "[" | "<" => {
                let length = self.word().parse()?;
                self.expect("x")?;
                let element = self.ty()?;
                self.word();
                Type::Array(length, Box::new(element))
            }
            "{" => {
                let members = self.list(Self::ty)?;
                self.expect("}")?;
                Type::Struct(members)
            }
            "%dx.types.Handle" => Type::Opaque,
            word => match (self.names.types.get(word), word.strip_prefix('i')) {
                (Some(&rest), _) => Cursor { rest, ..*self }.ty()?,
                (None, Some(width)) => Type::Scalar(Scalar::Integer(width.parse()?)),
                (None, None) => bail!("`{word}` is no type"),
            },
        };
        self.address_space();
        while self.takes("*") {
            ty = Type::Opaque;
        }
        Ok(ty)
    }

    pub(super) fn address_space(&mut self) -> Option<&'l str> {
        self.takes("addrspace")
            .then(|| [self.word(), self.word(), self.word()][1])
    }

    pub(super) fn label(&mut self) -> Result<usize> {
        self.takes("label");
        let name = self.word().trim_start_matches('%');
        self.names
            .labels
            .get(name)
            .copied()
            .context("no such block")
    }

    pub(super) fn typed_operand(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.operand(&ty)
    }

    pub(super) fn operand(&mut self, ty: &Type) -> Result<Operand> {
        let name = self.peek();
        match self.names.registers.get(name) {
            Some(&register) if !self.names.variables.contains_key(name) => {
                self.word();
                Ok(Operand::Register(register))
            }
            _ => self.constant(ty).map(Operand::Constant),
        }
    }

    pub(super) fn typed_constant(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.constant(&ty)
    }

    pub(super) fn constant(&mut self, ty: &Type) -> Result<Value> {
        let value = match self.word() {
            "undef" => return Ok(ty.filled(UNDEFINED)),
            "zeroinitializer" | "false" => return Ok(ty.filled(0)),
            "true" => return Ok(ty.filled(1)),
            "[" | "{" | "<" => Value::Parts(self.list(Self::typed_constant)?),
            "bitcast" | "addrspacecast" => {
                self.expect("(")?;
                let pointer = self.typed_constant()?.pointer()?;
                self.expect("to")?;
                self.ty()?;
                Value::Pointer(pointer)
            }
            "getelementptr" => {
                self.takes("inbounds");
                self.expect("(")?;
                let pointee = self.ty()?;
                self.expect(",")?;
                pointee.address(&self.list(Self::typed_constant)?)?
            }
            word => {
                return match ty {
                    Type::Scalar(scalar) => scalar.parse(word).map(Value::Number),
                    _ => self
                        .names
                        .variables
                        .get(word)
                        .cloned()
                        .context("no such variable"),
                };
            }
        };
        // The closing bracket.
        self.word();
        Ok(value)
    }
}
