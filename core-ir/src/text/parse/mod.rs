//! Text as a module: the inverse of printing.
//!
//! The parser checks the grammar and the limits. Whether the module makes sense is for the
//! validator to say, so that a test can write an invalid one.

mod attributes;
mod code;
mod constants;
mod cursor;
mod error;
mod ops;
mod sources;
mod token;
mod types;

use std::collections::HashMap;

use orchil_core_type::TypeId;

pub use error::{ParseError, ParseErrorKind};

use super::TEXT_VERSION;
use crate::{Dialect, FunctionId, InstId, Module, ValueId};
use token::{Kind, Lexer, Token};

/// Reads IR text, which may use the ops, types and attributes of `dialects`.
///
/// ```
/// let text = "
///     %double = func(%x:f32):f32 {
///       $B1: {
///         %sum:f32 = add %x, %x  // a comment
///         ret %sum
///       }
///     }";
/// let module = orchil_core_ir::parse(text, &[])?;
/// assert!(module.to_string().contains("%sum:f32 = add %x, %x"));
/// # Ok::<(), orchil_core_ir::ParseError>(())
/// ```
pub fn parse(text: &str, dialects: &[&Dialect]) -> Result<Module, ParseError> {
    let source = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut lexer = Lexer::new(source);
    let mut parser = Parser {
        source,
        next: lexer.next_token(),
        lexer,
        dialects,
        module: Module::new(),
        function: None,
        structs: HashMap::new(),
        functions: HashMap::new(),
        values: HashMap::new(),
        constructs: HashMap::new(),
    };
    match parser.module_text() {
        Ok(()) => Ok(parser.module),
        Err(error) => Err(*error),
    }
}

/// The error is boxed to keep the frames of the recursive rules small.
type Parsed<T> = Result<T, Box<ParseError>>;

/// What a label stands for, and the function that defines it.
#[derive(Clone, Copy)]
struct Defined<T> {
    item: T,
    function: Option<FunctionId>,
}

/// Labels come from the input, so their maps use the standard, collision-resistant hash.
struct Parser<'t> {
    source: &'t str,
    lexer: Lexer<'t>,
    next: Token<'t>,
    dialects: &'t [&'t Dialect],
    module: Module,
    /// The function being read.
    function: Option<FunctionId>,
    structs: HashMap<&'t str, TypeId>,
    functions: HashMap<&'t str, FunctionId>,
    values: HashMap<&'t str, Defined<ValueId>>,
    constructs: HashMap<&'t str, Defined<InstId>>,
}

/// Whether `token`, with `rest` after it, opens `%name = func` or `%name = @stage`.
fn starts_function(token: Token<'_>, rest: &Lexer<'_>) -> bool {
    let mut rest = rest.clone();
    token.kind == Kind::Label && rest.next_token().text == "=" && {
        let third = rest.next_token();
        third.kind == Kind::Attribute || third.text == "func"
    }
}

impl Parser<'_> {
    fn module_text(&mut self) -> Parsed<()> {
        self.version()?;
        self.declare_functions()?;
        while self.next.kind != Kind::End {
            if self.eat("struct") {
                self.struct_declaration()?;
            } else if self.eat("source") {
                self.source_declaration()?;
            } else if starts_function(self.next, &self.lexer) {
                self.function()?;
            } else {
                let start = self.next;
                let inst = self.instruction(self.module.root())?;
                if self.module.op(inst).is_construct() {
                    return Err(self.unexpected(start, "a declaration outside a function"));
                }
            }
        }
        Ok(())
    }

    /// Text without a version line is of version 1.
    fn version(&mut self) -> Parsed<()> {
        if !self.eat("version") {
            return Ok(());
        }
        let token = self.next;
        match self.number()? {
            1..=TEXT_VERSION => Ok(()),
            other => Err(self.fail(token, ParseErrorKind::Version(other))),
        }
    }

    /// Adds every function in the order of the text, since a call may come before its callee.
    fn declare_functions(&mut self) -> Parsed<()> {
        let (mut token, mut lexer) = (self.next, self.lexer.clone());
        while token.kind != Kind::End {
            if starts_function(token, &lexer) {
                let name = self.label_name(token)?;
                let function = self.module.add_function(name, TypeId::VOID);
                if self.functions.insert(token.text, function).is_some() {
                    return Err(self.fail(token, ParseErrorKind::Repeated(token.shown())));
                }
            }
            token = lexer.next_token();
        }
        Ok(())
    }
}
