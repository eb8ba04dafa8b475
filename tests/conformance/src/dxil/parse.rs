//! Reads DXC's listing of a compute shader.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use orchil::Binding;

use super::cursor::{Cursor, Names, UNDEFINED};
use super::number::{Number, Predicate, Promises, Scalar};
use super::program::{
    Block, Exit, Instruction, Op, Operand, Phi, Pointer, Program, Value, Variable, named,
};
use super::resources::Class;

/// What lets a driver round differently. The interpreter computes as written.
const FAST_MATH: &[&str] = &["fast", "nnan", "ninf", "nsz", "arcp"];

const GROUP_SHARED: &str = "3";

pub(super) fn parse(listing: &str) -> Result<Program> {
    // A switch is the only instruction with several lines.
    let listing = listing.replace("\n    i", " i").replace("\n  ]", " ]");
    let (head, function) = listing.split_once("\ndefine ").context("no function")?;
    let body = function.lines().skip(1).take_while(|&line| line != "}");
    let body: Vec<_> = body.filter(|line| !line.is_empty()).collect();

    let mut parser = Parser::default();
    for line in head.lines() {
        parser.declaration(line).with_context(|| line.to_owned())?;
    }
    parser.number_names(&body);
    let mut block = 0;
    for line in body {
        match label_of(line) {
            Some(label) => block = parser.names.labels[label],
            None => parser
                .statement(block, line)
                .with_context(|| line.to_owned())?,
        }
    }
    Ok(parser.program)
}

fn label_of(line: &str) -> Option<&str> {
    match line.strip_prefix("; <label>:") {
        Some(number) => number.split_whitespace().next(),
        None if line.starts_with(' ') => None,
        None => Some(line.split_once(':')?.0),
    }
}

/// The name that a line defines, and the rest of it.
fn split_result(line: &str) -> (Option<&str>, &str) {
    match line.trim_start().split_once(" = ") {
        Some((name, rest)) if name.starts_with(['%', '@']) => (Some(name), rest),
        _ => (None, line),
    }
}

#[derive(Default)]
struct Parser<'l> {
    names: Names<'l>,
    program: Program,
    /// The buffer whose layout is being listed.
    described: &'l str,
    strides: HashMap<&'l str, usize>,
}

impl<'l> Parser<'l> {
    fn cursor(&self, rest: &'l str) -> Cursor<'_, 'l> {
        Cursor {
            names: &self.names,
            rest,
        }
    }

    fn declaration(&mut self, line: &'l str) -> Result<()> {
        if let Some(size) = line.strip_prefix("; NumThreads=(") {
            let axes = size.trim_end_matches(')').split(',');
            for (axis, text) in self.program.workgroup_size.iter_mut().zip(axes) {
                *axis = text.parse()?;
            }
        } else if line.starts_with(';') {
            self.comment(line);
        } else if let (Some(name), rest) = split_result(line) {
            match rest.strip_prefix("type ") {
                Some(members) => _ = self.names.types.insert(name, members),
                None => self.variable(name, rest)?,
            }
        }
        Ok(())
    }

    /// Notes the layouts of buffers, and the table of bindings that follows them.
    fn comment(&mut self, line: &'l str) {
        if let Some(name) = line.strip_prefix("; Resource bind info for ") {
            self.described = name.split('[').next().unwrap_or(name);
        } else if line.contains(" $Element;")
            && let Some(Ok(size)) = line.split_whitespace().last().map(str::parse)
        {
            self.strides.insert(self.described, size);
        } else if let Some((range @ (class, _), first)) = register_range(line) {
            self.program.ranges.insert(range, first);
            let name = line.split_whitespace().nth(1).unwrap_or_default();
            if let Some(&stride) = self.strides.get(name).filter(|_| line.contains(" struct ")) {
                self.program.strides.insert((class, first), stride);
            }
        }
    }

    fn variable(&mut self, name: &'l str, text: &'l str) -> Result<()> {
        let mut at = self.cursor(text);
        at.flags(&["external", "internal", "private", "unnamed_addr"]);
        let is_shared = at.address_space() == Some(GROUP_SHARED);
        at.flags(&["global", "constant", "alloca"]);
        let ty = at.ty()?;
        let initial = match at.peek() {
            "" | "," => ty.filled(UNDEFINED).bytes(),
            _ => at.constant(&ty)?.bytes(),
        };
        let pointer = Pointer {
            variable: self.program.variables.len(),
            offset: 0,
        };
        self.names.variables.insert(name, Value::Pointer(pointer));
        self.program.variables.push(Variable { is_shared, initial });
        Ok(())
    }

    /// A phi or a branch may use a name ahead of its line.
    fn number_names(&mut self, body: &[&'l str]) {
        let unnamed_entry = label_of(body[0]).is_none().then_some("0");
        let labels = body.iter().filter_map(|line| label_of(line));
        self.names.labels = unnamed_entry.into_iter().chain(labels).zip(0..).collect();
        let results = body.iter().filter_map(|line| split_result(line).0);
        self.names.registers = results.zip(0..).collect();
        (self.program.blocks).resize_with(self.names.labels.len(), Block::default);
        self.program.register_count = self.names.registers.len();
    }

    fn statement(&mut self, block: usize, line: &'l str) -> Result<()> {
        let (name, rest) = split_result(line);
        let result = name.map(|name| self.names.registers[name]);
        let mut at = self.cursor(rest);
        match at.word() {
            "alloca" => self.variable(name.unwrap_or_default(), rest)?,
            "call" if rest.contains("@llvm.lifetime") => {}
            "ret" => self.program.blocks[block].exit = Exit::Return,
            "unreachable" => {}
            "br" => self.program.blocks[block].exit = branch(&mut at)?,
            "switch" => self.program.blocks[block].exit = switch(&mut at)?,
            "phi" => {
                let phi = phi(&mut at, result.unwrap_or_default())?;
                self.program.blocks[block].phis.push(phi);
            }
            word => {
                let (op, operands) = operation(word, &mut at)?;
                self.program.blocks[block].instructions.push(Instruction {
                    result,
                    op,
                    operands,
                    text: line.to_owned(),
                });
            }
        }
        Ok(())
    }
}

/// A row of the table of bindings, which ends like `T2  t5,space100  1`.
fn register_range(line: &str) -> Option<((Class, u64), Binding)> {
    // This count leaves no room for a space before it.
    let line = line.replace("unbounded", " 0");
    let mut columns = line.split_whitespace().rev().skip(1);
    let (place, id) = (columns.next()?, columns.next()?);
    let (class, id) = id.split_at(id.find(|letter: char| letter.is_ascii_digit())?);
    let (register, space) = place.split_once(",space").unwrap_or((place, "0"));
    let register = register.trim_start_matches(char::is_alphabetic);
    let binding = Binding::new(space.parse().ok()?, register.parse().ok()?);
    Some(((named(class)?, id.parse().ok()?), binding))
}

fn branch(at: &mut Cursor) -> Result<Exit> {
    let truth = Number::from(true);
    let (mut selector, mut cases) = (Operand::Constant(Value::Number(truth)), Vec::new());
    if at.peek() != "label" {
        selector = at.typed_operand()?;
        at.expect(",")?;
        cases.push((truth, at.label()?));
        at.expect(",")?;
    }
    Ok(Exit::Jump {
        selector,
        cases,
        otherwise: at.label()?,
    })
}

fn switch(at: &mut Cursor) -> Result<Exit> {
    let selector = at.typed_operand()?;
    at.expect(",")?;
    let otherwise = at.label()?;
    at.expect("[")?;
    let mut cases = Vec::new();
    while !at.takes("]") {
        let number = at.typed_constant()?.number()?;
        at.expect(",")?;
        cases.push((number, at.label()?));
    }
    Ok(Exit::Jump {
        selector,
        cases,
        otherwise,
    })
}

fn phi(at: &mut Cursor, result: usize) -> Result<Phi> {
    let ty = at.ty()?;
    let sources = at.list(|at| {
        at.expect("[")?;
        let value = at.operand(&ty)?;
        at.expect(",")?;
        let block = at.label()?;
        at.expect("]")?;
        Ok((block, value))
    })?;
    Ok(Phi {
        result,
        sources: sources.into_iter().collect(),
    })
}

fn operation(word: &str, at: &mut Cursor) -> Result<(Op, Vec<Operand>)> {
    at.flags(FAST_MATH);
    let flags = at.flags(&["nsw", "nuw", "exact", "inbounds", "volatile"]);
    let op = match word {
        "call" => return call(at),
        "select" => Op::Select,
        "store" => Op::Store,
        "cmpxchg" => Op::CompareExchange,
        "atomicrmw" => Op::Atomic(named(at.word()).context("unknown atomic")?),
        "icmp" => Op::Compare(Predicate::Integer(
            named(at.word()).context("unknown test")?,
        )),
        "fcmp" => Op::Compare(Predicate::Float(named(at.word()).context("unknown test")?)),
        "load" | "getelementptr" => {
            let ty = at.ty()?;
            at.expect(",")?;
            match word {
                "load" => Op::Load(ty.first_scalar().context("no scalar")?),
                _ => Op::Address(ty),
            }
        }
        "extractvalue" => {
            let whole = at.typed_operand()?;
            at.expect(",")?;
            return Ok((Op::Extract(at.word().parse()?), vec![whole]));
        }
        _ => match (named(word), named(word)) {
            (Some(arithmetic), _) => {
                let promises = Promises {
                    no_signed_wrap: flags.contains(&"nsw"),
                    no_unsigned_wrap: flags.contains(&"nuw"),
                };
                Op::Arithmetic(arithmetic, promises)
            }
            (_, Some(cast)) => {
                let value = at.typed_operand()?;
                at.expect("to")?;
                return Ok((Op::Cast(cast, at.ty()?), vec![value]));
            }
            _ => bail!("unknown instruction"),
        },
    };
    let operands = match op {
        Op::Arithmetic(..) | Op::Compare(_) => {
            let ty = at.ty()?;
            at.list(|at| at.operand(&ty))?
        }
        _ => at.list(Cursor::typed_operand)?,
    };
    Ok((op, operands))
}

/// The first argument is the number of the operation, and a comment gives its name.
fn call(at: &mut Cursor) -> Result<(Op, Vec<Operand>)> {
    let scalar = at.ty()?.first_scalar().unwrap_or(Scalar::WORD);
    at.word();
    at.expect("(")?;
    let mut arguments = at.list(Cursor::typed_operand)?;
    arguments.remove(0);
    at.rest = at
        .rest
        .split_once("; ")
        .context("the call has no comment")?
        .1;
    let intrinsic = named(at.word()).context("unknown operation")?;
    Ok((Op::Call(intrinsic, scalar), arguments))
}
