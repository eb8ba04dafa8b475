//! Ops: what instructions do, which operands they take, and what they may affect.

mod check_composite;
mod check_control;
mod check_image;
mod check_math;
mod check_memory;
mod cooperative;
mod declare;
mod image_arguments;
mod immediate;
mod rule;
mod short_paths;
mod table;

use bitflags::bitflags;

pub use cooperative::{ComponentOp, ProductFlags};
pub use image_arguments::{Gradients, ImageArguments, ImageOperands};
pub use immediate::{
    Atomic, AtomicOp, Barrier, Precision, RayQueryField, Reduction, ScanMode, Scope, Semantics,
    SubgroupScan, Swizzle,
};
pub use rule::{Application, Checked, Class, Pattern, ResultType, Rule, TypeError};
pub use table::{Op, Opcode};

use crate::InstId;

bitflags! {
    /// What stops an instruction from being moved or removed.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Effects: u8 {
        /// Its result depends on state that other instructions change.
        const READS = 1;
        /// It changes state, so it stays even if its result is unused.
        const WRITES = 1 << 1;
        /// Its result depends on which other invocations run it.
        const CONVERGENT = 1 << 2;
        /// It ends its block.
        const TERMINATOR = 1 << 3;
    }
}

/// All that the printer, the parser and the validator know about an op.
#[derive(Debug)]
#[non_exhaustive]
pub struct OpInfo {
    /// The spelling in IR text.
    pub name: &'static str,
    /// What it may affect or depend on.
    pub effects: Effects,
    /// Which operands it takes, and the type of its result.
    pub rule: Rule,
    same_type: Option<rule::SameType>,
}

impl OpInfo {
    pub(crate) const fn new(name: &'static str, effects: Effects, rule: Rule) -> Self {
        Self {
            name,
            effects,
            rule,
            same_type: rule::SameType::of(rule),
        }
    }
}

impl Opcode {
    /// What its ops may affect or depend on. Those of dialects may do anything but end a block.
    #[inline]
    pub const fn effects(self) -> Effects {
        table::EFFECTS[self as usize]
    }
}

impl Op {
    /// The spelling in IR text.
    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// What it may affect or depend on.
    #[inline]
    pub fn effects(self) -> Effects {
        match self {
            Self::Dialect(op) => op.info.effects,
            _ => self.code().effects(),
        }
    }

    /// Whether it ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        self.effects().contains(Effects::TERMINATOR)
    }

    /// Whether it owns blocks.
    #[inline]
    pub const fn is_construct(self) -> bool {
        matches!(self, Self::If | Self::Loop | Self::Switch)
    }

    /// The construct that a jump names.
    #[inline]
    pub const fn target(self) -> Option<InstId> {
        match self {
            Self::Exit(target)
            | Self::Continue(target)
            | Self::NextIteration(target)
            | Self::BreakIf(target)
            | Self::Fallthrough(target) => Some(target),
            _ => None,
        }
    }

    /// The same jump, naming another construct. Other ops are unchanged.
    #[must_use]
    pub const fn with_target(self, target: InstId) -> Self {
        match self {
            Self::Exit(_) => Self::Exit(target),
            Self::Continue(_) => Self::Continue(target),
            Self::NextIteration(_) => Self::NextIteration(target),
            Self::BreakIf(_) => Self::BreakIf(target),
            Self::Fallthrough(_) => Self::Fallthrough(target),
            _ => self,
        }
    }

    /// The optional operands of an op that reads or writes texels.
    pub const fn image_operands(self) -> Option<ImageOperands> {
        match self {
            Self::ImageSample(operands)
            | Self::ImageGather(operands)
            | Self::ImageLoad(operands)
            | Self::ImageStore(operands) => Some(operands),
            _ => None,
        }
    }
}
