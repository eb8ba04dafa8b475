//! Describes a part of a module in terms that the shader's author knows.

use std::collections::VecDeque;
use std::fmt;

use orchil_core_type::{Name, SideTable, TypeId};
use rustc_hash::FxHashSet;

use super::{Culprit, SourceLocation};
use crate::{FunctionId, InstId, Module, Op, ValueId, ValueKind};

/// How many values are looked at in the search for a name or a line.
const SEARCH_LIMIT: usize = 256;

/// Where in a shader something is. It does not borrow the module.
///
/// Its `Display` form is `common.glsl:2:5`, or without debug information
/// ``function `shade`, near `depth` ``. Control characters in names are escaped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The line, if the shader has debug information.
    pub source: Option<SourceLine>,
    /// The name of the function, or else of the nearest caller that has one.
    pub function: Option<String>,
    /// The name of the nearest value that has one.
    pub value: Option<String>,
}

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine {
    /// The name of the file, which may be empty.
    pub file: String,
    /// The line, counted from one.
    pub line: u32,
    /// The column, counted from one.
    pub column: Option<u32>,
    /// The text of the line, if the shader embeds its source.
    pub text: Option<String>,
}

impl Place {
    /// Whether nothing is known.
    pub fn is_unknown(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.source, &self.function, &self.value) {
            (Some(source), ..) => write!(f, "{source}"),
            (None, Some(function), None) => write!(f, "function `{}`", Escaped(function)),
            (None, Some(function), Some(value)) => {
                let (function, value) = (Escaped(function), Escaped(value));
                write!(f, "function `{function}`, near `{value}`")
            }
            (None, None, Some(value)) => write!(f, "`{}`", Escaped(value)),
            (None, None, None) => f.write_str("an unnamed part of the shader"),
        }
    }
}

impl SourceLine {
    /// A line break and then the numbered text, to follow a message. It is empty without text.
    pub fn excerpt(&self) -> impl fmt::Display {
        fmt::from_fn(|f| match &self.text {
            Some(text) => write!(f, "\n{:>6} | {}", self.line, Escaped(text.trim())),
            None => Ok(()),
        })
    }
}

/// `file:line:column`.
impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file.as_str() {
            "" => write!(f, "line {}", self.line)?,
            file => write!(f, "{}:{}", Escaped(file), self.line)?,
        }
        self.column.map_or(Ok(()), |column| write!(f, ":{column}"))
    }
}

/// Text from the input, shortened and made safe for a terminal.
struct Escaped<'t>(&'t str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_CHARS: usize = 240;
        let mut characters = self.0.chars();
        for character in characters.by_ref().take(MAX_CHARS) {
            match character {
                '\t' | '\\' | '"' | '\'' => write!(f, "{character}")?,
                _ => write!(f, "{}", character.escape_debug())?,
            }
        }
        f.write_str(characters.next().map_or("", |_| "..."))
    }
}

impl Module {
    /// Where a part of the module is, in terms of the shader's source. It is meant for errors,
    /// and may look at all the code.
    #[cold]
    pub fn place_of(&self, culprit: impl Into<Culprit>) -> Place {
        match culprit.into() {
            Culprit::Inst(inst) => self.place_of_inst(inst),
            Culprit::Value(value) => self.place_of_value(value),
            Culprit::Function(function) => self.describe(None, Some(function), None),
            Culprit::Type(ty) => match self.first_value_holding(ty) {
                Some(value) => self.place_of_value(value),
                None => Place::default(),
            },
        }
    }

    /// A location with its file's name and the text of its line.
    pub fn source_line(&self, location: SourceLocation) -> SourceLine {
        let file = self.source_file(location.file);
        SourceLine {
            file: file.name.to_string(),
            line: location.line,
            column: Some(location.column).filter(|&column| column != 0),
            text: file.line(location.line).map(str::to_owned),
        }
    }

    fn place_of_inst(&self, inst: InstId) -> Place {
        if let Some(declared) = self.result(inst).filter(|&it| self.is_module_scope(it)) {
            return self.place_of_value(declared);
        }
        let location = self.outwards(inst).find_map(|it| self.source_location(it));
        let values = self.results(inst).iter().chain(self.operands(inst));
        let name = self.nearest_name(values.copied());
        self.describe(location, self.function_of(inst), name)
    }

    /// Declarations and parameters often have no line, so their first use stands in for them.
    fn place_of_value(&self, value: ValueId) -> Place {
        let value = self.parameter_in_callee(value);
        let users = self.uses(value).map(|user| user.inst);
        let mut insts: Vec<InstId> = users.collect();
        insts.sort_unstable();
        insts.splice(..0, self.def(value));
        let location = insts.iter().find_map(|&inst| self.source_location(inst));
        let function = match self.kind(value) {
            ValueKind::Param(block) => self.function_of_block(block),
            _ => insts.iter().find_map(|&inst| self.function_of(inst)),
        };
        self.describe(location, function, self.nearest_name([value]))
    }

    /// Follows a parameter that is only passed on, as a wrapper passes its inputs to the shader.
    fn parameter_in_callee(&self, value: ValueId) -> ValueId {
        let passed_on = |&param: &ValueId| {
            let is_param = matches!(self.kind(param), ValueKind::Param(_));
            let user = self.single_use(param).filter(|_| is_param)?;
            match self.op(user.inst) {
                Op::Call(callee) => self.params(callee).get(user.index).copied(),
                _ => None,
            }
        };
        let chain = std::iter::successors(Some(value), passed_on);
        chain.take(SEARCH_LIMIT).last().unwrap_or(value)
    }

    /// A function without a name or a line, such as one that a pass made, borrows its caller's.
    fn describe(
        &self,
        location: Option<SourceLocation>,
        function: Option<FunctionId>,
        value: Option<&Name>,
    ) -> Place {
        let first_call = |callee| self.calls(callee).first().copied();
        let callers = std::iter::successors(function, |&it| self.function_of(first_call(it)?));
        let mut callers = callers.take(SEARCH_LIMIT);
        let mut names =
            (callers.clone()).map(|it| self[it].source_name.as_ref().unwrap_or(&self[it].name));
        let location = location.or_else(|| {
            callers.find_map(|it| {
                let start = self.function_location(it);
                start.or_else(|| self.source_location(first_call(it)?))
            })
        });
        Place {
            source: location.map(|location| self.source_line(location)),
            function: names.find(|name| !name.is_empty()).map(Name::to_string),
            value: value.map(Name::to_string),
        }
    }

    /// Searches breadth first, through the instructions that give and use each value.
    fn nearest_name(&self, start: impl IntoIterator<Item = ValueId>) -> Option<&Name> {
        let mut pending: VecDeque<ValueId> = start.into_iter().take(SEARCH_LIMIT).collect();
        let mut seen: FxHashSet<ValueId> = pending.iter().copied().collect();
        // Constants are shared, so they would lead to unrelated code.
        pending.retain(|&value| !self.is_constant(value) || seen.len() == 1);
        while let Some(value) = pending.pop_front() {
            if let Some(name) = self.name(value) {
                return Some(name);
            }
            let mut users: Vec<InstId> = self.uses(value).map(|user| user.inst).collect();
            users.sort_unstable();
            users.dedup();
            for inst in self.def(value).into_iter().chain(users) {
                let neighbours = self.results(inst).iter().chain(self.operands(inst));
                for &next in neighbours.take(SEARCH_LIMIT) {
                    if seen.len() < SEARCH_LIMIT && !self.is_constant(next) && seen.insert(next) {
                        pending.push_back(next);
                    }
                }
            }
        }
        None
    }

    /// The oldest value whose type is `ty`, or has it as a part or as its scalar.
    fn first_value_holding(&self, ty: TypeId) -> Option<ValueId> {
        let mut holds = SideTable::<TypeId, bool>::with_len(self.types.count());
        for other in self.types.ids() {
            holds[other] = other == ty
                || self.types.scalar(other).map(TypeId::of) == Some(ty)
                || self.types.parts(other).any(|part| holds[part]);
        }
        let mut values = self.values_of(|other| holds[other]).peekable();
        let first = values.peek().copied();
        values.find(|&value| !self.is_constant(value)).or(first)
    }
}
