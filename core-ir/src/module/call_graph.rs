//! Who calls whom, and tables with an entry for each function.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use crate::{FunctionId, InstId, Module, Op};

/// Some functions. Most shaders have few.
pub type Functions = SmallVec<[FunctionId; 8]>;

/// A [`SideTable`](crate::SideTable) for functions, which needs no allocation while they are few.
#[derive(Clone, Debug, Default)]
pub struct FunctionTable<V> {
    entries: SmallVec<[V; 4]>,
    default: V,
}

impl<V> Index<FunctionId> for FunctionTable<V> {
    type Output = V;

    #[inline]
    fn index(&self, function: FunctionId) -> &V {
        self.entries
            .get(function.index() - 1)
            .unwrap_or(&self.default)
    }
}

impl<V: Default> IndexMut<FunctionId> for FunctionTable<V> {
    #[inline]
    fn index_mut(&mut self, function: FunctionId) -> &mut V {
        while function.index() > self.entries.len() {
            self.entries.push(V::default());
        }
        &mut self.entries[function.index() - 1]
    }
}

impl Module {
    /// The live calls to a function, perhaps with repeats.
    fn current_calls(&self, callee: FunctionId) -> impl Iterator<Item = InstId> + '_ {
        let all = self[callee].calls.iter().copied();
        all.filter(move |&call| {
            self.is_alive(call) && matches!(self.op(call), Op::Call(called) if called == callee)
        })
    }

    /// The live calls to a function, oldest first.
    pub fn calls(&self, callee: FunctionId) -> SmallVec<[InstId; 4]> {
        let mut calls = SmallVec::new();
        self.current_calls(callee).for_each(|call| calls.push(call));
        if calls.len() > 1 {
            calls.sort_unstable();
            calls.dedup();
        }
        calls
    }

    /// Whether any live instruction calls a function.
    pub fn is_called(&self, callee: FunctionId) -> bool {
        self.current_calls(callee).next().is_some()
    }

    /// For each function, those that it calls directly, without repeats.
    pub fn callees(&self) -> FunctionTable<SmallVec<[FunctionId; 4]>> {
        let mut callees = FunctionTable::<SmallVec<_>>::default();
        for callee in self.functions() {
            for call in self.current_calls(callee) {
                if let Some(caller) = self.function_of(call)
                    && callees[caller].last() != Some(&callee)
                {
                    callees[caller].push(callee);
                }
            }
        }
        callees
    }

    /// Every function, each after those that it calls.
    /// With recursion, which is invalid, some function comes before one that it calls.
    pub fn callees_first(&self) -> Functions {
        let mut by_age = Functions::new();
        let mut is_in_order = true;
        for callee in self.functions() {
            by_age.push(callee);
            is_in_order = is_in_order
                && (self.current_calls(callee)).all(|call| self.function_of(call) > Some(callee));
        }
        match is_in_order {
            true => by_age,
            false => self.reached_from(&by_age),
        }
    }

    /// The functions that `roots` reach, in the manner of [`callees_first`](Self::callees_first).
    pub fn reached_from(&self, roots: &[FunctionId]) -> Functions {
        let callees = self.callees();
        let mut seen = FunctionTable::<bool>::default();
        let mut is_new = |function| !std::mem::replace(&mut seen[function], true);
        let mut order = Functions::new();
        let mut stack = SmallVec::<[_; 8]>::new();
        for &root in roots {
            if is_new(root) {
                stack.push((root, callees[root].iter()));
            }
            while let Some((function, rest)) = stack.last_mut() {
                match rest.find(|&&callee| is_new(callee)) {
                    Some(&callee) => stack.push((callee, callees[callee].iter())),
                    None => {
                        order.push(*function);
                        stack.pop();
                    }
                }
            }
        }
        order
    }
}
