//! The output buffer, and what has been decided about the module that goes into it.

use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};

use orchil_core_ir::{
    BlockId, FunctionId, Functions, InstId, Module, SourceLocation, TypeId, ValueId,
};

use super::conventions::Unversioned;
use super::identifiers::IsReserved;
use super::line_directives::LineTracker;
use super::schedule::Schedule;
use super::{Conventions, Grammar, Language, Names};

/// A place in the text, to look at or to enclose what is printed after it.
#[derive(Clone, Copy, Debug)]
pub struct Mark(usize);

/// A short word that a `const` can join from parts, for tables of type names and the like.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    bytes: [u8; 15],
    len: u8,
}

impl Word {
    /// The word that these parts spell.
    ///
    /// # Panics
    /// If it has more than 15 bytes.
    pub const fn new(mut parts: &[&str]) -> Self {
        let (mut bytes, mut len) = ([0; _], 0);
        while let [part, rest @ ..] = parts {
            let room = bytes.split_at_mut(len).1.split_at_mut(part.len()).0;
            room.copy_from_slice(part.as_bytes());
            (len, parts) = (len + part.len(), rest);
        }
        Self {
            bytes,
            len: len as u8,
        }
    }
}

/// The text so far. It implements [`std::fmt::Write`] for whatever the methods do not cover.
#[derive(Debug)]
pub struct Code<'m> {
    /// The module that is being printed.
    pub module: &'m Module,
    out: String,
    grammar: Grammar,
    schedule: Schedule,
    depth: usize,
    lines: LineTracker,
    /// The source of the statement that is being printed, if it is to be shown.
    location: Option<SourceLocation>,
    /// The identifiers.
    pub names: Names,
    functions: Functions,
}

const INDENT: &str = "    ";

impl std::fmt::Write for Code<'_> {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.push(text);
        Ok(())
    }
}

impl<'m> Code<'m> {
    /// Chooses the names and the expressions for a module.
    pub fn new<C: Conventions>(module: &'m Module) -> Self {
        let language = Unversioned::<C>(PhantomData);
        let is_reserved: fn(&str) -> bool = C::is_reserved;
        Self::plan(module, &language, Box::new(is_reserved))
    }

    /// Chooses the names and the expressions for a module, in a language whose grammar is not C's
    /// or whose rules depend on its version.
    pub fn for_language<L>(module: &'m Module, language: L) -> Self
    where
        L: Language + Clone + Send + Sync + UnwindSafe + RefUnwindSafe + 'static,
    {
        let kept = language.clone();
        Self::plan(
            module,
            &language,
            Box::new(move |word| kept.is_reserved(word)),
        )
    }

    fn plan(module: &'m Module, language: &impl Language, is_reserved: IsReserved) -> Self {
        let functions = module.callees_first();
        Self {
            module,
            names: Names::new(module, &functions, is_reserved),
            out: String::with_capacity((module.inst_count() * 16 + 512).max(4096)),
            grammar: language.grammar(),
            schedule: Schedule::new(language, module, &functions),
            functions,
            depth: 0,
            lines: LineTracker::new(language.grammar().line_directives),
            location: None,
        }
    }

    /// The text, and the identifiers in it.
    pub fn finish(self) -> (String, Names) {
        (self.out, self.names)
    }

    /// The forms of statements and expressions that the language has.
    pub fn grammar(&self) -> Grammar {
        self.grammar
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
        let first = self.module.first_inst(block)?;
        match self.is_inline(first) {
            true => self.next_statement(first),
            false => Some(first),
        }
    }

    /// The statement after this one.
    #[inline]
    pub fn next_statement(&self, inst: InstId) -> Option<InstId> {
        self.schedule.next_statement(inst)
    }

    /// Appends text.
    #[inline]
    pub fn push(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    pub(super) fn push_char(&mut self, letter: char) -> &mut Self {
        self.out.push(letter);
        self
    }

    /// Appends a word.
    pub fn word(&mut self, word: &Word) -> &mut Self {
        let text = str::from_utf8(&word.bytes[..word.len.into()]);
        self.push(text.expect("a word is made of whole strings"))
    }

    /// The end of the text so far.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.out.len())
    }

    /// Whether what follows a mark starts with this text.
    #[inline]
    pub fn continues_with(&self, mark: Mark, text: &str) -> bool {
        (self.out.get(mark.0..)).is_some_and(|rest| rest.starts_with(text))
    }

    /// Puts text in at a mark. Later marks no longer hold.
    pub fn insert(&mut self, mark: Mark, text: &str) -> &mut Self {
        self.out.insert_str(mark.0, text);
        self
    }

    /// Puts what follows a mark in parentheses. Later marks no longer hold.
    pub fn parenthesize(&mut self, mark: Mark) -> &mut Self {
        self.insert(mark, "(").push(")")
    }

    /// Takes text out at a mark if it stands there, and says whether it did.
    pub fn remove(&mut self, mark: Mark, text: &str) -> bool {
        let is_there = self.continues_with(mark, text);
        if is_there {
            self.out.drain(mark.0..mark.0 + text.len());
        }
        is_there
    }

    /// Removes a space from the end, if one is there.
    pub fn trim_space(&mut self) -> &mut Self {
        if self.out.ends_with(' ') {
            self.out.pop();
        }
        self
    }

    /// Leaves one empty line, unless nothing has been printed.
    pub fn paragraph(&mut self) -> &mut Self {
        match self.out.is_empty() || self.out.ends_with("\n\n") {
            true => self,
            false => self.push("\n"),
        }
    }

    /// Appends an integer in decimal.
    #[inline]
    pub fn integer(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.push(itoa::Buffer::new().format(number))
    }

    /// Appends an index or a count in decimal.
    pub fn index(&mut self, number: impl Into<u32>) -> &mut Self {
        match number.into() {
            digit @ 0..10 => self.push_char(char::from(b'0' + digit as u8)),
            number => self.integer(number),
        }
    }

    /// Appends the shortest digits that read back as this finite float. They always have a point
    /// or an exponent.
    pub fn float(&mut self, number: impl zmij::Float) -> &mut Self {
        self.push(zmij::Buffer::new().format_finite(number))
    }

    /// Appends the identifier of a value. One of the current function gets it on first use.
    pub fn name(&mut self, value: ValueId) -> &mut Self {
        self.out
            .push_str(self.names.value_or_claim(self.module, value));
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

    /// Makes the lines from here to the next brace those of an instruction's source.
    #[inline]
    pub(super) fn enter_statement(&mut self, inst: InstId) {
        if self.module.shows_source_locations() {
            self.location = self.module.source_location(inst);
        }
    }

    /// Makes the line that has been started that of an instruction's source.
    pub(super) fn locate_line(&mut self, inst: InstId) {
        self.enter_statement(inst);
        self.show_location();
    }

    /// Makes the line that has been started the first of a function's source.
    pub(super) fn locate_head(&mut self, function: FunctionId) {
        if self.module.shows_source_locations() {
            self.location = self.module.function_location(function);
            self.lines.restart();
            self.show_location();
        }
    }

    fn show_location(&mut self) {
        if let Some(location) = self.location {
            self.lines.locate(self.module, &mut self.out, location);
        }
    }

    /// Indents the start of a line.
    pub fn line(&mut self) -> &mut Self {
        self.show_location();
        for _ in 0..self.depth {
            self.out.push_str(INDENT);
        }
        self
    }

    /// Ends the line with ` {`, and indents what follows.
    pub fn open(&mut self) -> &mut Self {
        self.depth += 1;
        self.location = None;
        self.push(" {\n")
    }

    /// Starts a line with the `}` that matches [`open`](Self::open).
    pub fn close(&mut self) -> &mut Self {
        self.depth = self.depth.saturating_sub(1);
        self.location = None;
        self.line().push("}")
    }
}
