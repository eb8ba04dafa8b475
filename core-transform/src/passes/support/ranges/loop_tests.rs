//! Finds the loads of a loop's counter that have passed the loop's test.

use orchil_core_ir::{InstId, Module, Op, Opcode, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A counter with more uses is not examined, which keeps the cost linear.
const MAX_USES: usize = 256;

/// What is known of a value: `value op bound` holds.
#[derive(Clone, Copy)]
pub(super) struct Passed {
    pub(super) op: Op,
    pub(super) bound: ValueId,
}

/// The test that each load has passed, for all loops of a module.
pub(super) fn find(module: &Module) -> FxHashMap<InstId, Passed> {
    let mut tested = FxHashMap::default();
    for looped in module.find_codes(&[Opcode::Loop]) {
        if let Some(test) = LoopTest::of(module, looped) {
            test.mark_loads(module, &mut tested);
        }
    }
    tested
}

/// The `if` at the top of a loop that leaves it unless a local variable is within a bound.
struct LoopTest {
    looped: InstId,
    branch: InstId,
    /// The load that is compared.
    load: InstId,
    passed: Passed,
}

impl LoopTest {
    fn of(module: &Module, looped: InstId) -> Option<Self> {
        let body = module.blocks(looped)[0];
        let branch = module
            .insts(body)
            .find(|&inst| module.op(inst).is_construct())
            .filter(|&inst| module.op(inst) == Op::If)?;
        let leaves = |&block: &_| {
            (module.first_inst(block)).is_some_and(|first| module.op(first) == Op::Exit(looped))
        };
        let mut leaves_if_true = module.blocks(branch).iter().position(leaves)? == 0;
        let mut comparison = module.def(module.operand(branch, 0))?;
        if module.op(comparison) == Op::Not {
            leaves_if_true = !leaves_if_true;
            comparison = module.def(module.operand(comparison, 0))?;
        }
        let op = match (module.op(comparison), leaves_if_true) {
            (Op::Lt, false) | (Op::Ge, true) => Op::Lt,
            (Op::Le, false) | (Op::Gt, true) => Op::Le,
            (Op::Gt, false) | (Op::Le, true) => Op::Gt,
            (Op::Ge, false) | (Op::Lt, true) => Op::Ge,
            _ => return None,
        };
        let (compared, bound) = (module.operand(comparison, 0), module.operand(comparison, 1));
        let load = module
            .def(compared)
            .filter(|&it| module.op(it) == Op::Load)?;
        let counter = module.operand(load, 0);
        let is_local = module.def_op(counter) == Some(Op::Var) && !module.is_module_scope(counter);
        (is_local && module.parent(load) == Some(body)).then_some(Self {
            looped,
            branch,
            load,
            passed: Passed { op, bound },
        })
    }

    /// Marks the loads between the test and the first statement of the loop that may write the
    /// counter.
    fn mark_loads(&self, module: &Module, tested: &mut FxHashMap<InstId, Passed>) {
        // Each use within the loop, behind the statement of the loop's own blocks that holds it.
        let mut users = SmallVec::<[(InstId, InstId); 16]>::new();
        for (count, user) in module.uses(module.operand(self.load, 0)).enumerate() {
            if count == MAX_USES || !matches!(module.op(user.inst), Op::Load | Op::Store) {
                return;
            }
            let mut outwards = module.outwards(user.inst);
            let statement = outwards.find(|&it| module.enclosing(it) == Some(self.looped));
            users.extend(statement.map(|statement| (statement, user.inst)));
        }
        users.sort_unstable();

        let rest_of_body = std::iter::successors(Some(self.load), |&it| module.next_inst(it));
        let mut has_passed = false;
        for statement in rest_of_body.chain(module.insts(module.blocks(self.looped)[1])) {
            let from = users.partition_point(|&(holder, _)| holder < statement);
            let to = users.partition_point(|&(holder, _)| holder <= statement);
            let own = users[from..to].iter().map(|&(_, user)| user);
            if own.clone().any(|user| module.op(user) == Op::Store) {
                return;
            }
            has_passed |= statement == self.branch;
            if has_passed {
                tested.extend(own.map(|load| (load, self.passed)));
            }
        }
    }
}
