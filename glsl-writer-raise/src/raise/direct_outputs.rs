//! Writes each output in place, as GLSL source does, where lowering had given it a private copy
//! that leaves the shader unchanged.
//!
//! ```text
//! %copy:ptr<private, f32> = var 0.0f
//! store %copy, %x                        =>     store %colour, %x
//! store %colour, (load %copy)
//! ```

use orchil_core_ir::{
    AddressSpace, BlockId, Builder, FunctionId, InstId, Module, Op, Position, Stage, ValueId,
};
use orchil_core_transform::shader_io::move_to_space;
use orchil_core_transform::{Error, returns_only_at_end};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::direct_inputs::move_to_uses;
use super::only_entry_point;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let (main, entry) = only_entry_point(module)?;
    // A geometry shader's outputs lose their values at each vertex, and its copies keep them.
    if matches!(entry.stage, Stage::Geometry | Stage::TessControl) {
        return Ok(());
    }
    let body = module[main].body();
    let outputs: SmallVec<[ValueId; 16]> = module.module_vars_in(AddressSpace::Output).collect();
    let mut always_run = None;
    for output in outputs {
        let Some(copy) = FinalCopy::of(module, body, output) else {
            continue;
        };
        module.destroy(copy.store);
        module.destroy(copy.load);
        let always_run = always_run.get_or_insert_with(|| blocks_that_always_run(module, main));
        let is_overwritten = |&block: &BlockId| hides_initial_value(module, block, copy.private);
        if let Some(&initial) = module.operands(copy.declaration).first()
            && !(module.is_zero(initial) && always_run.iter().any(is_overwritten))
        {
            Builder::new(module, Position::Start(body)).store(output, initial);
        }
        move_to_space(module, copy.private, AddressSpace::Output);
        module.replace_all_uses(copy.private, output);
        module.destroy(copy.declaration);
    }
    // The copies that stay need no second copy while the outputs are written.
    let ending = std::iter::successors(module.last_inst(body), |&it| module.previous_inst(it));
    let ending = ending.take_while(|&inst| writes_only_outputs(module, inst));
    let reads_copy = |&inst: &InstId| {
        module.op(inst) == Op::Load
            && module.space(module.operand(inst, 0)) == Some(AddressSpace::Private)
    };
    let loads = ending.filter(reads_copy).collect();
    move_to_uses(module, loads)
}

/// Whether a block stores to all of a variable, and nothing can read the variable before that.
fn hides_initial_value(module: &Module, block: BlockId, var: ValueId) -> bool {
    let is_store = |inst| module.op(inst) == Op::Store;
    let is_in_block = |&inst: &InstId| module.parent(inst) == Some(block);
    let users = || module.uses(var).map(|user| user.inst);
    if module.final_uses(var).all(|user| is_store(user.inst)) {
        return users().filter(is_in_block).any(is_store);
    }
    let holder = |user| module.outwards(user).find(is_in_block);
    let holders: Option<FxHashSet<_>> = users().map(holder).collect();
    let first = holders.and_then(|holders| module.insts(block).find(|it| holders.contains(it)));
    first.is_some_and(is_store)
}

fn writes_only_outputs(module: &Module, inst: InstId) -> bool {
    match module.op(inst) {
        Op::Store => module.space(module.operand(inst, 0)) == Some(AddressSpace::Output),
        op => !op.is_construct() && !matches!(op, Op::Call(_)),
    }
}

/// The one store to an output, at the end of `main`, of all that a private variable holds.
struct FinalCopy {
    private: ValueId,
    declaration: InstId,
    load: InstId,
    store: InstId,
}

impl FinalCopy {
    fn of(module: &Module, body: BlockId, output: ValueId) -> Option<Self> {
        let store = module.single_use(output)?.inst;
        let value = *module
            .operands(store)
            .get(1)
            .filter(|_| module.op(store) == Op::Store)?;
        let load = module.single_use(value).and(module.def(value))?;
        let private = *module.operands(load).first()?;
        let declaration = module.def(private)?;
        // OpenGL ES allows no computed index into an array of colours.
        let is_copy = module.op(load) == Op::Load
            && module.op(declaration) == Op::Var
            && module.space(private) == Some(AddressSpace::Private)
            && module.types.as_array(module.ty(value)).is_none()
            && module.parent(load) == Some(body)
            && std::iter::successors(Some(load), |&it| module.next_inst(it))
                .all(|inst| writes_only_outputs(module, inst));
        is_copy.then_some(Self {
            private,
            declaration,
            load,
            store,
        })
    }
}

/// The bodies of `main` and of the functions that it calls, as far as they run to their end.
fn blocks_that_always_run(module: &Module, main: FunctionId) -> SmallVec<[BlockId; 2]> {
    let callees = module
        .insts(module[main].body())
        .filter_map(|inst| match module.op(inst) {
            Op::Call(callee) => Some(callee),
            _ => None,
        });
    (std::iter::once(main).chain(callees).take(2))
        .take_while(|&function| returns_only_at_end(module, function))
        .map(|function| module[function].body())
        .collect()
}
