//! Finds the variables that copies connect to those of phis.

use orchil_core_ir::{AddressSpace, InstFlags, InstId, Module, Op, SideTable, Use, ValueId};

/// The work grows with the square of the number of variables, so a function's further copies stay.
const MAX_VARIABLES: usize = 1024;

/// The furthest that a store may be from its load to count as a copy.
const MAX_COPY_DISTANCE: usize = 64;

/// A store of what was loaded from another variable. Both are given by their numbers.
pub(super) struct Copy {
    pub(super) store: InstId,
    pub(super) ends: [usize; 2],
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Role {
    #[default]
    Unseen,
    Apart,
    /// It may be joined, but no copy has reached it yet.
    Candidate,
    Numbered(u16),
}

/// The variables of one function that may be joined, and the copies between them.
pub(super) struct Web {
    /// A variable's number is its position here.
    pub(super) vars: Vec<ValueId>,
    pub(super) copies: Vec<Copy>,
    // No function names another's variables, so these two need no clearing between functions.
    roles: SideTable<ValueId, Role>,
    /// For the store of each copy, the number of the variable that it copies.
    sources: SideTable<InstId, Option<u16>>,
}

impl Web {
    pub(super) fn new(module: &Module) -> Self {
        Self {
            vars: Vec::new(),
            copies: Vec::new(),
            roles: SideTable::with_len(module.value_count()),
            sources: SideTable::with_len(module.inst_count()),
        }
    }

    /// Starts anew, and follows the copies to and from `phis`.
    pub(super) fn spin(&mut self, module: &Module, phis: &[ValueId]) {
        self.vars.clear();
        self.copies.clear();
        for &phi in phis {
            self.roles[phi] = Role::Candidate;
        }
        let (mut pending, mut stores) = (phis.to_vec(), Vec::new());
        while let Some(var) = pending.pop() {
            find_stores_around(module, var, &mut stores);
            for &store in &stores {
                if self.sources[store].is_none()
                    && let Some(source) = copied_variable(module, store, |it| self.may_join(it))
                {
                    self.follow(module, store, source, &mut pending);
                }
                if self.vars.len() >= MAX_VARIABLES {
                    return;
                }
            }
        }
    }

    fn follow(
        &mut self,
        module: &Module,
        store: InstId,
        source: ValueId,
        pending: &mut Vec<ValueId>,
    ) {
        let ends = [module.operand(store, 0), source];
        for end in ends {
            self.roles[end] = match self.roles[end] {
                Role::Unseen if is_temporary(module, end) => {
                    pending.push(end);
                    Role::Candidate
                }
                Role::Unseen => Role::Apart,
                known => known,
            };
        }
        // A flag such as that for relaxed precision holds for all that a variable holds.
        let [to, from] = ends.map(|end| module.def(end).map(|var| module.flags(var)));
        if to == from && ends.iter().all(|&end| self.may_join(end)) {
            let ends = ends.map(|end| self.number(end).unwrap_or_else(|| self.add(end)));
            self.sources[store] = Some(ends[1] as u16);
            self.copies.push(Copy { store, ends });
        }
    }

    fn may_join(&self, pointer: ValueId) -> bool {
        self.roles[pointer] != Role::Apart
    }

    fn add(&mut self, var: ValueId) -> usize {
        self.roles[var] = Role::Numbered(self.vars.len() as u16);
        self.vars.push(var);
        self.vars.len() - 1
    }

    /// The number of a pointer that is one of the variables.
    pub(super) fn number(&self, pointer: ValueId) -> Option<usize> {
        match self.roles[pointer] {
            Role::Numbered(number) => Some(number.into()),
            _ => None,
        }
    }

    /// The number of the variable that a store copies, if it is one of the copies.
    pub(super) fn source(&self, store: InstId) -> Option<usize> {
        self.sources[store].map(usize::from)
    }
}

/// The variable whose current value a store writes, if it is such a copy and the variable
/// `is_wanted`.
pub(super) fn copied_variable(
    module: &Module,
    store: InstId,
    is_wanted: impl Fn(ValueId) -> bool,
) -> Option<ValueId> {
    let is_load =
        |&inst: &InstId| module.op(inst) == Op::Load && module.parent(inst) == module.parent(store);
    let load = module.def(module.operand(store, 1)).filter(is_load)?;
    let source = Some(module.operand(load, 0)).filter(|&it| is_wanted(it))?;
    let mut inst = store;
    for _ in 0..MAX_COPY_DISTANCE {
        inst = module.previous_inst(inst)?;
        match module.op(inst) {
            _ if inst == load => return Some(source),
            Op::Store if module.operand(inst, 0) == source => return None,
            op if op.is_construct() => return None,
            _ => {}
        }
    }
    None
}

/// Fills `stores` with those to a variable and those of what is loaded from it, oldest first.
fn find_stores_around(module: &Module, var: ValueId, stores: &mut Vec<InstId>) {
    stores.clear();
    for Use { inst, .. } in module.uses(var) {
        match module.result(inst) {
            Some(loaded) => {
                let users = module.uses(loaded).map(|user| user.inst);
                stores.extend(users.filter(|&user| module.op(user) == Op::Store));
            }
            None if module.op(inst) == Op::Store => stores.push(inst),
            None => {}
        }
    }
    stores.sort_unstable();
}

/// Whether a pointer is a local variable that only carries whole values from one place to another.
fn is_temporary(module: &Module, pointer: ValueId) -> bool {
    let is_local = |var| module.op(var) == Op::Var && module.operands(var).is_empty();
    let users = || module.uses(pointer).map(|user| user.inst);
    let is_whole = |user| {
        matches!(module.op(user), Op::Load | Op::Store)
            && !module.flags(user).contains(InstFlags::VOLATILE)
    };
    module.space(pointer) == Some(AddressSpace::Function)
        && module.def(pointer).is_some_and(is_local)
        && module.types.is_data(module.content_ty(pointer))
        && module.attributes(pointer).is_empty()
        && users().all(is_whole)
        && (module.name(pointer).is_none()
            || users().filter(|&user| module.op(user) == Op::Store).count() == 1)
}
