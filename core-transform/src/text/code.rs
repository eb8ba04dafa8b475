//! The output buffer, and what has been decided about the module that goes into it.

use orchil_core_ir::{BlockId, FunctionId, Functions, InstId, Module, Op, TypeId, ValueId};

use super::Names;
use super::schedule::Schedule;

/// What the shared decisions need to know about a language.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Conventions {
    /// Whether an identifier is a keyword, or names something that the output uses.
    pub is_reserved: fn(&str) -> bool,
    /// Whether an instruction needs a statement of its own: it is no expression in the language.
    pub stands_alone: fn(&Module, InstId) -> bool,
    /// Whether the language spells some operand of this instruction more than once.
    pub repeats_operands: fn(&Module, InstId) -> bool,
    /// Whether a pure op of the dialect must be spelt at every use of its result, as pointers and handles are.
    pub is_spelt_at_use: fn(Op) -> bool,
}

impl Conventions {
    /// A language in which every op is an expression that spells each operand once.
    pub const fn new(is_reserved: fn(&str) -> bool) -> Self {
        Self {
            is_reserved,
            stands_alone: |_, _| false,
            repeats_operands: |_, _| false,
            is_spelt_at_use: |_| false,
        }
    }
}

/// The text so far. It implements [`std::fmt::Write`] for whatever the methods do not cover.
#[derive(Debug)]
pub struct Code<'m> {
    /// The module that is being printed.
    pub module: &'m Module,
    /// The identifiers.
    pub names: Names,
    /// The text.
    pub out: String,
    functions: Functions,
    schedule: Schedule,
    depth: usize,
}

/// Appends a number that most often has one or two digits.
#[inline]
pub(super) fn push_decimal(out: &mut String, number: u32) {
    let digit = |number: u32| char::from(b'0' + (number % 10) as u8);
    match number {
        0..10 => out.push(digit(number)),
        10..100 => out.extend([digit(number / 10), digit(number)]),
        _ => out.push_str(itoa::Buffer::new().format(number)),
    }
}

impl std::fmt::Write for Code<'_> {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.push(text);
        Ok(())
    }
}

impl<'m> Code<'m> {
    /// Chooses the names and the expressions for a module.
    pub fn new(module: &'m Module, conventions: &Conventions) -> Self {
        let functions = module.callees_first();
        Self {
            module,
            names: Names::new(module, &functions, conventions.is_reserved),
            out: String::with_capacity(module.inst_count() * 16 + 512),
            schedule: Schedule::new(module, &functions, conventions),
            functions,
            depth: 0,
        }
    }

    /// The functions, each after those that it calls.
    pub fn functions(&self) -> &[FunctionId] {
        &self.functions
    }

    /// Starts a function's scope of names. Call it before printing the parameters.
    pub fn enter_function(&mut self) {
        self.names.enter_function();
    }

    /// Whether an instruction is printed inside its user and not as a statement.
    #[inline]
    pub fn is_inline(&self, inst: InstId) -> bool {
        self.schedule.is_inline(inst)
    }

    /// The instruction that gives a value, if it is printed where the value is used.
    #[inline]
    pub fn inlined(&self, value: ValueId) -> Option<InstId> {
        self.module.def(value).filter(|&inst| self.is_inline(inst))
    }

    /// The first statement of a block.
    #[inline]
    pub fn first_statement(&self, block: BlockId) -> Option<InstId> {
        self.module.insts(block).find(|&inst| !self.is_inline(inst))
    }

    /// The statement after this one.
    #[inline]
    pub fn next_statement(&self, mut inst: InstId) -> Option<InstId> {
        loop {
            inst = self.module.next_inst(inst)?;
            if !self.is_inline(inst) {
                return Some(inst);
            }
        }
    }

    /// Appends text.
    #[inline]
    pub fn push(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    /// Appends an integer in decimal.
    #[inline]
    pub fn integer(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.push(itoa::Buffer::new().format(number))
    }

    /// Appends an index or a count in decimal. It is faster than [`integer`](Self::integer) for
    /// small numbers.
    pub fn index(&mut self, number: impl Into<u32>) -> &mut Self {
        push_decimal(&mut self.out, number.into());
        self
    }

    /// Appends the shortest digits that read back as this finite float. They always have a point
    /// or an exponent.
    pub fn float(&mut self, number: impl zmij::Float) -> &mut Self {
        self.push(zmij::Buffer::new().format_finite(number))
    }

    /// Appends the identifier of a value.
    #[inline(never)]
    pub fn name(&mut self, value: ValueId) -> &mut Self {
        self.out.push_str(self.names.of_any(self.module, value));
        self
    }

    /// Appends the identifier of a function.
    pub fn function_name(&mut self, function: FunctionId) -> &mut Self {
        self.out.push_str(self.names.function(function));
        self
    }

    /// Appends the identifier of a struct.
    pub fn struct_name(&mut self, ty: TypeId) -> &mut Self {
        self.out.push_str(self.names.structure(ty));
        self
    }

    /// Appends the identifier of a struct's member.
    pub fn member_name(&mut self, ty: TypeId, index: usize) -> &mut Self {
        self.out.push_str(self.names.member(ty, index));
        self
    }

    /// Indents the start of a line.
    #[inline(never)]
    pub fn line(&mut self) -> &mut Self {
        for _ in 0..self.depth {
            self.out.push_str("    ");
        }
        self
    }

    /// Ends the line with ` {`, and indents what follows.
    pub fn open(&mut self) -> &mut Self {
        self.depth += 1;
        self.push(" {\n")
    }

    /// Starts a line with the `}` that matches [`open`](Self::open).
    pub fn close(&mut self) -> &mut Self {
        self.depth = self.depth.saturating_sub(1);
        self.line().push("}")
    }
}
