//! Dialects: ops, types and attributes that a reader or writer adds to the core.
//!
//! Descriptors are `static`s, and their addresses are their identities. Each name starts with the
//! dialect's name and a dot.

use std::hash::{Hash, Hasher};

use orchil_core_type::DialectType;

use crate::eval::Evaluator;
use crate::{Effects, OpInfo, Permissions, Rule};

/// Everything that one dialect declares, for the text parser.
#[derive(Debug)]
#[non_exhaustive]
pub struct Dialect {
    /// Its ops.
    pub ops: &'static [&'static DialectOp],
    /// Its types.
    pub types: &'static [&'static DialectType],
    /// Its attributes and builtins.
    pub attributes: &'static [&'static DialectAttribute],
}

impl Dialect {
    /// A dialect with these ops, types and attributes.
    pub const fn new(
        ops: &'static [&'static DialectOp],
        types: &'static [&'static DialectType],
        attributes: &'static [&'static DialectAttribute],
    ) -> Self {
        Self {
            ops,
            types,
            attributes,
        }
    }
}

/// Describes an op of a dialect.
#[derive(Debug)]
#[non_exhaustive]
pub struct DialectOp {
    /// Its spelling, effects and rule.
    pub info: OpInfo,
    /// What it does. Without this, the interpreter refuses the op by name.
    pub evaluator: Option<Evaluator>,
}

impl DialectOp {
    /// Describes the op that is spelt `name`.
    pub const fn new(name: &'static str, effects: Effects, rule: Rule) -> Self {
        Self {
            info: OpInfo::new(name, effects, rule),
            evaluator: None,
        }
    }

    /// The same op, which the interpreter can run.
    #[must_use]
    pub const fn with_evaluator(self, evaluator: Evaluator) -> Self {
        Self {
            evaluator: Some(evaluator),
            ..self
        }
    }
}

impl PartialEq for DialectOp {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for DialectOp {}

impl Hash for DialectOp {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.info.name.hash(state);
    }
}

/// Describes an attribute of a dialect. It carries one number.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DialectAttribute {
    /// The spelling in IR text.
    pub name: &'static str,
    /// Whether it identifies an input or output, as a builtin or a location does.
    pub is_builtin: bool,
    /// What it permits as an execution mode, if it was declared as one.
    pub permissions: Option<Permissions>,
}

impl DialectAttribute {
    /// Describes an attribute that only adds information.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            is_builtin: false,
            permissions: None,
        }
    }

    /// Describes a builtin that the core lacks.
    pub const fn builtin(name: &'static str) -> Self {
        Self {
            is_builtin: true,
            ..Self::new(name)
        }
    }

    /// Describes an execution mode, and the rules of core IR that it lifts, which may be none.
    pub const fn mode(name: &'static str, permissions: Permissions) -> Self {
        Self {
            permissions: Some(permissions),
            ..Self::new(name)
        }
    }
}
