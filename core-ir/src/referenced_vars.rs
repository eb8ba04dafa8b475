//! Which module-scope variables each function reaches.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use crate::limits::MAX_REACHED_VARIABLES;
use crate::{FunctionId, FunctionTable, Module, Opcode, Use, ValueId};

/// Positions among the analysed variables. Sorted, they are in order of declaration.
type Positions = SmallVec<[u32; 8]>;

/// For each function, the module-scope variables that it uses, directly or through calls.
///
/// It owns its result, so a pass may edit the module while it reads the analysis.
#[derive(Clone, Debug, Default)]
pub struct ReferencedModuleVars {
    /// The variables of all functions, one after the other.
    reached: SmallVec<[ValueId; 16]>,
    ranges: FunctionTable<Range<usize>>,
}

impl ReferencedModuleVars {
    /// Analyses the variables that pass `predicate`. Each function is visited once, after those
    /// that it calls.
    #[inline]
    pub fn new(module: &Module, mut predicate: impl FnMut(ValueId) -> bool) -> Self {
        let mut vars = SmallVec::<[ValueId; 16]>::new();
        for var in module.module_vars().filter(|&var| predicate(var)) {
            vars.push(var);
        }
        let mut analysis = Self::default();
        analysis.fill(module, &vars, usize::MAX);
        analysis
    }

    /// The function at which a module passes [`MAX_REACHED_VARIABLES`], if it does.
    pub fn find_excess(module: &Module) -> Option<FunctionId> {
        let most = (module.functions().count()).saturating_mul(module.count(Opcode::Var));
        if most <= MAX_REACHED_VARIABLES {
            return None;
        }
        let vars: Vec<ValueId> = module.module_vars().collect();
        Self::default().fill(module, &vars, MAX_REACHED_VARIABLES)
    }

    /// Gives up at the function that brings the pairs of a function and a variable past `budget`.
    fn fill(&mut self, module: &Module, vars: &[ValueId], budget: usize) -> Option<FunctionId> {
        if vars.is_empty() {
            return None;
        }
        let functions = module.callees_first();
        // Most shaders are one function, which reaches every variable that has a use in code.
        if let [only] = functions[..] {
            let is_inside = |user: Use| module.parent(user.inst) != Some(module.root());
            for &var in vars.iter().filter(|&&var| module.uses(var).any(is_inside)) {
                self.reached.push(var);
            }
            self.ranges[only] = 0..self.reached.len();
            return (self.reached.len() > budget).then_some(only);
        }
        let mut sets = FunctionTable::<Positions>::default();
        for (position, &var) in (0..).zip(vars) {
            let mut unseen = functions.len();
            let mut users = module.uses(var);
            while unseen > 0
                && let Some(user) = users.next()
            {
                if let Some(function) = module.function_of(user.inst)
                    && let set = &mut sets[function]
                    && set.last() != Some(&position)
                {
                    set.push(position);
                    unseen -= 1;
                }
            }
        }

        let callees = module.callees();
        let mut seen = FixedBitSet::with_capacity(vars.len());
        for &function in &functions {
            inherit(&mut sets, function, &callees[function], &mut seen);
            let start = self.reached.len();
            for &position in &sets[function] {
                self.reached.push(vars[position as usize]);
            }
            if self.reached.len() > budget {
                return Some(function);
            }
            self.ranges[function] = start..self.reached.len();
        }
        None
    }

    /// The variables that a function reaches, in order of declaration, without repeats.
    #[inline]
    pub fn of(&self, function: FunctionId) -> &[ValueId] {
        &self.reached[self.ranges[function].clone()]
    }
}

/// Adds the sets of a function's callees to its own. The scratch set `seen` drops repeats, and is
/// left empty. The sets themselves are lists, because a bit set for each function would cost
/// functions times variables.
fn inherit(
    sets: &mut FunctionTable<Positions>,
    function: FunctionId,
    callees: &[FunctionId],
    seen: &mut FixedBitSet,
) {
    if callees.iter().all(|&callee| sets[callee].is_empty()) {
        return;
    }
    let mut set = Positions::new();
    for &source in std::iter::once(&function).chain(callees) {
        for &position in &sets[source] {
            if !seen.put(position as usize) {
                set.push(position);
            }
        }
    }
    set.sort_unstable();
    for &position in &set {
        seen.remove(position as usize);
    }
    sets[function] = set;
}
