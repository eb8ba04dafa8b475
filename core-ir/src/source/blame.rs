//! Recording what an error is about.
//!
//! Errors hold no ids, since they outlive their module. The module keeps the culprit instead, and
//! whoever owns the module asks for [`Module::blamed_place`] when a pass or printer has failed.

use orchil_core_type::TypeId;

use super::Place;
use crate::{FunctionId, InstId, Module, ValueId};

/// The part of a module that an error is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Culprit {
    /// An instruction.
    Inst(InstId),
    /// A variable, a parameter or any other value.
    Value(ValueId),
    /// A function, or the stage and modes of an entry point.
    Function(FunctionId),
    /// A type. It stands for the first value that has it or holds it.
    Type(TypeId),
}

impl From<InstId> for Culprit {
    fn from(inst: InstId) -> Self {
        Self::Inst(inst)
    }
}

impl From<ValueId> for Culprit {
    fn from(value: ValueId) -> Self {
        Self::Value(value)
    }
}

impl From<FunctionId> for Culprit {
    fn from(function: FunctionId) -> Self {
        Self::Function(function)
    }
}

impl From<TypeId> for Culprit {
    fn from(ty: TypeId) -> Self {
        Self::Type(ty)
    }
}

/// Says where a failed `Result` arose: `rewrite(module, inst).at(module, inst)?`.
pub trait Blame: Sized {
    /// [Blames](Module::blame) `culprit` if this is an error.
    #[must_use]
    fn at(self, module: &Module, culprit: impl Into<Culprit>) -> Self;
}

impl<T, E> Blame for Result<T, E> {
    #[inline]
    fn at(self, module: &Module, culprit: impl Into<Culprit>) -> Self {
        if self.is_err() {
            module.blame(culprit);
        }
        self
    }
}

impl Module {
    /// Records what the error that is about to be returned is about.
    ///
    /// The first culprit stays, so callers may add vaguer ones as the error passes through them.
    #[cold]
    pub fn blame(&self, culprit: impl Into<Culprit>) {
        self.sources.culprit.get_or_init(|| culprit.into());
    }

    /// What has been blamed.
    pub fn culprit(&self) -> Option<Culprit> {
        self.sources.culprit.get().copied()
    }

    /// Forgets the culprit, to go on after an error.
    pub fn clear_blame(&mut self) {
        self.sources.culprit.take();
    }

    /// Where the culprit is, in terms of the shader's source.
    pub fn blamed_place(&self) -> Option<Place> {
        self.culprit().map(|culprit| self.place_of(culprit))
    }
}
