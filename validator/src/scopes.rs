//! Which values are in scope. Each value records its scope, so closing a scope takes constant time.

use orchil_core_ir::ValueId;

/// A block, or the parameters of one.
#[derive(Clone, Copy)]
pub(crate) struct Scope(u32);

impl Scope {
    /// That of a value whose definition has not been seen. It is never open.
    const NONE: Self = Self(0);
    /// That of constants and of the root block. It is never closed.
    pub(crate) const MODULE: Self = Self(1);
}

pub(crate) struct Scopes {
    of_value: Vec<Scope>,
    is_open: Vec<bool>,
}

impl Scopes {
    pub(crate) fn new(values: usize, blocks: usize) -> Self {
        let mut is_open = Vec::with_capacity(2 * blocks + 2);
        is_open.extend([false, true]);
        Self {
            of_value: vec![Scope::NONE; values],
            is_open,
        }
    }

    /// Opens a scope that holds these values to begin with.
    pub(crate) fn open(&mut self, values: &[ValueId]) -> Scope {
        let scope = Scope(self.is_open.len() as u32);
        self.is_open.push(true);
        self.define_all(values.iter().copied(), scope);
        scope
    }

    pub(crate) fn close(&mut self, scope: Scope) {
        self.is_open[scope.0 as usize] = false;
    }

    #[inline]
    pub(crate) fn define(&mut self, value: ValueId, scope: Scope) {
        self.of_value[value.index()] = scope;
    }

    #[inline]
    pub(crate) fn define_all(&mut self, values: impl IntoIterator<Item = ValueId>, scope: Scope) {
        values
            .into_iter()
            .for_each(|value| self.define(value, scope));
    }

    #[inline]
    pub(crate) fn are_visible(&self, values: &[ValueId]) -> bool {
        values.iter().all(|&value| self.is_visible(value))
    }

    #[inline]
    pub(crate) fn is_visible(&self, value: ValueId) -> bool {
        self.is_open[self.of_value[value.index()].0 as usize]
    }
}
