//! The output buffer, and what has been decided about the module that goes into it.

use orchil_core_ir::{BlockId, FunctionId, Functions, InstId, Module, TypeId, ValueId};

use super::identifiers::Identifier;
use super::schedule::Schedule;
use super::{Conventions, Names};

/// A place in the text, to look at or to enclose what is printed after it.
#[derive(Clone, Copy, Debug)]
pub struct Mark(usize);

/// A short word that is appended faster than a `&str` whose length is not known when compiling.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    padded: [u8; 15],
    len: u8,
}

impl Word {
    /// The word that these parts spell.
    ///
    /// # Panics
    /// If it has more than 15 bytes.
    pub const fn new(mut parts: &[&str]) -> Self {
        let (mut padded, mut len) = ([0; _], 0);
        while let [part, rest @ ..] = parts {
            let room = padded.split_at_mut(len).1.split_at_mut(part.len()).0;
            room.copy_from_slice(part.as_bytes());
            (len, parts) = (len + part.len(), rest);
        }
        Self {
            padded,
            len: len as u8,
        }
    }
}

/// The text so far. It implements [`std::fmt::Write`] for whatever the methods do not cover.
#[derive(Debug)]
// What is read most comes first, where the code that reads it is shortest.
#[repr(C)]
pub struct Code<'m> {
    /// The module that is being printed.
    pub module: &'m Module,
    /// UTF-8. As bytes, short words can be copied in one step.
    out: Vec<u8>,
    schedule: Schedule,
    depth: usize,
    /// The identifiers.
    pub names: Names,
    functions: Functions,
}

const INDENT: usize = 4;

#[inline(always)]
fn push_padded<const N: usize>(out: &mut Vec<u8>, padded: &[u8; N], len: usize) {
    let end = out.len() + len;
    out.extend_from_slice(padded);
    out.truncate(end);
}

impl std::fmt::Write for Code<'_> {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.push(text);
        Ok(())
    }
}

impl<'m> Code<'m> {
    /// Chooses the names and the expressions for a module.
    pub fn new<C: Conventions>(module: &'m Module) -> Self {
        let functions = module.callees_first();
        Self {
            module,
            names: Names::new(module, &functions, C::is_reserved),
            out: Vec::with_capacity((module.inst_count() * 16 + 512).max(4096)),
            schedule: Schedule::new::<C>(module, &functions),
            functions,
            depth: 0,
        }
    }

    /// The text, and the identifiers in it.
    pub fn finish(self) -> (String, Names) {
        let text = String::from_utf8(self.out).expect("only text was appended");
        (text, self.names)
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
        self.out.extend_from_slice(text.as_bytes());
        self
    }

    /// Appends the first `len` of some bytes of text. Copying them all takes no call and no loop.
    #[inline]
    pub(super) fn push_padded<const N: usize>(
        &mut self,
        padded: &[u8; N],
        len: usize,
    ) -> &mut Self {
        push_padded(&mut self.out, padded, len);
        self
    }

    /// Appends a word.
    #[inline]
    pub fn word(&mut self, word: &Word) -> &mut Self {
        self.push_padded(&word.padded, word.len.into())
    }

    /// The end of the text so far.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.out.len())
    }

    /// Whether what follows a mark starts with this text.
    #[inline]
    pub fn continues_with(&self, mark: Mark, text: &str) -> bool {
        (self.out.get(mark.0..)).is_some_and(|rest| rest.starts_with(text.as_bytes()))
    }

    /// Puts text in at a mark. Later marks no longer hold.
    pub fn insert(&mut self, mark: Mark, text: &str) -> &mut Self {
        self.push(text);
        self.out[mark.0..].rotate_right(text.len());
        self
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
        self.out.pop_if(|byte| *byte == b' ');
        self
    }

    /// Leaves one empty line, unless nothing has been printed.
    pub fn paragraph(&mut self) -> &mut Self {
        match self.out.is_empty() || self.out.ends_with(b"\n\n") {
            true => self,
            false => self.push("\n"),
        }
    }

    /// Appends an integer in decimal.
    #[inline]
    pub fn integer(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.push(itoa::Buffer::new().format(number))
    }

    /// Appends an index or a count in decimal. It is faster than [`integer`](Self::integer) for
    /// small numbers.
    pub fn index(&mut self, number: impl Into<u32>) -> &mut Self {
        let digit = |number: u32| b'0' + (number % 10) as u8;
        match number.into() {
            number @ 0..10 => self.push_padded(&[digit(number)], 1),
            number @ 10..100 => self.push_padded(&[digit(number / 10), digit(number)], 2),
            number => self.integer(number),
        }
    }

    /// Appends the shortest digits that read back as this finite float. They always have a point
    /// or an exponent.
    pub fn float(&mut self, number: impl zmij::Float) -> &mut Self {
        self.push(zmij::Buffer::new().format_finite(number))
    }

    #[inline(never)]
    fn identifier(&mut self, identifier: Identifier) -> &mut Self {
        match self.names.registry().padded(identifier) {
            Some(padded) if padded.len() <= self.out.capacity() - self.out.len() => {
                push_padded(&mut self.out, padded, identifier.len());
                self
            }
            _ => self.long_identifier(identifier),
        }
    }

    #[cold]
    #[inline(never)]
    fn long_identifier(&mut self, identifier: Identifier) -> &mut Self {
        let bytes = self.names.registry().bytes(identifier);
        self.out.extend_from_slice(bytes);
        self
    }

    /// Appends the identifier of a value if it has one already, and says whether it did.
    #[inline]
    pub(super) fn known_name(&mut self, value: ValueId) -> bool {
        let identifier = self.names.of_value(value);
        if identifier.len() != 0 {
            self.identifier(identifier);
        }
        identifier.len() != 0
    }

    /// Appends the identifier of a value. One of the current function gets it on first use.
    pub fn name(&mut self, value: ValueId) -> &mut Self {
        let identifier = match self.names.of_value(value) {
            known if known.len() != 0 => known,
            _ => self.names.name_local(self.module, value),
        };
        self.identifier(identifier)
    }

    /// Appends the identifier of a function.
    pub fn function_name(&mut self, function: FunctionId) -> &mut Self {
        self.identifier(self.names.of_function(function))
    }

    /// Appends the identifier of a struct.
    pub fn struct_name(&mut self, ty: TypeId) -> &mut Self {
        self.identifier(self.names.of_struct(ty))
    }

    /// Appends the identifier of a struct's member.
    pub fn member_name(&mut self, ty: TypeId, index: usize) -> &mut Self {
        self.identifier(self.names.of_member(ty, index))
    }

    /// Indents the start of a line.
    #[inline(never)]
    pub fn line(&mut self) -> &mut Self {
        const SPACES: [u8; 32] = [b' '; _];
        match self.depth * INDENT {
            width if width <= SPACES.len() => push_padded(&mut self.out, &SPACES, width),
            width => self.out.resize(self.out.len() + width, b' '),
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
