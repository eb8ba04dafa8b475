//! Declares each local variable where it is first needed, and makes sure that it has a value.
//!
//! ```text
//! %x:ptr<function, f32> = var           %y:ptr<function, f32> = var 0.0f
//! %y:ptr<function, f32> = var           if $if1 %c {
//! if $if1 %c {                     =>     $B2: {
//!   $B2: {                                  %x:ptr<function, f32> = var %a
//!     store %x, %a                          … %x … %y …
//!     … %x … %y …
//! ```
//!
//! A variable whose first use writes all of it is declared there, with that value. Any other may be
//! read unset, which some compilers refuse or exploit, so it starts as zero. A variable that only
//! carries one value to one load, as those for arguments do, disappears.

use orchil_core_ir::{BlockId, InstId, Module, Op, Opcode, Position, SideTable, ValueId};

use super::zero_in_loops::is_large;
use crate::Error;

/// The number of an instruction in the order of the text.
type Order = u32;

/// Which of the variables that may be read unset start as zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Zeroing {
    /// All of them.
    #[default]
    All,
    /// Those of up to 32 scalars. Larger ones stay undefined, as SPIR-V has them.
    Small,
}

/// Moves and initializes the variables of every function.
pub fn declare_variables(module: &mut Module) -> Result<(), Error> {
    declare_variables_with(module, Zeroing::All)
}

/// Does the same, but may leave some variables without a value.
pub fn declare_variables_with(module: &mut Module, zeroing: Zeroing) -> Result<(), Error> {
    let vars = module.find_where(&[Opcode::Var], |var| {
        module.operands(var).is_empty() && module.parent(var) != Some(module.root())
    });
    if vars.is_empty() {
        return Ok(());
    }
    let mut places = SideTable::<InstId, Order>::with_len(module.inst_count());
    let (all, mut last) = (places.first_mut(module.inst_count()), 0);
    for function in module.functions() {
        last = number(module, module[function].body(), last, all);
    }
    for var in vars {
        declare(module, var, &places, zeroing);
    }
    Ok(())
}

/// Numbers a block and all that it holds, and gives the last number.
fn number(module: &Module, block: BlockId, mut last: Order, places: &mut [Order]) -> Order {
    for inst in module.insts(block) {
        last += 1;
        places[inst.index()] = last;
        if module.op(inst).is_construct() {
            for &inner in module.blocks(inst) {
                last = number(module, inner, last, places);
            }
        }
    }
    last
}

fn declare(module: &mut Module, var: InstId, places: &SideTable<InstId, Order>, zeroing: Zeroing) {
    let Some(pointer) = module.result(var) else {
        return;
    };
    let mut users = module
        .uses(pointer)
        .map(|user| (places[user.inst], user.inst));
    let span = users.next().map(|one| {
        users.fold((one, one), |(first, last), next| {
            (first.min(next), last.max(next))
        })
    });
    let Some(((_, first), (_, last))) = span else {
        return module.destroy(var);
    };

    let block_end = module
        .parent(first)
        .and_then(|block| module.last_inst(block));
    let covers_all = block_end.is_some_and(|end| places[last] <= places[end]);
    if module.op(first) == Op::Store && covers_all {
        let value = module.operand(first, 1);
        let place = module.next_inst(first).map(Position::Before);
        module.destroy(first);
        if let Some(load) = only_load(module, pointer) {
            module.replace_inst(load, value);
            module.destroy(var);
        } else if let Some(place) = place {
            module.place(var, place);
            module.set_operands(var, &[value]);
        }
        return;
    }

    // The value may have to last from one iteration to the next, so it stays in its own block.
    let beside = module
        .outwards(first)
        .find(|&inst| module.parent(inst) == module.parent(var));
    if let Some(before) = beside {
        // A declaration directly before the instruction stays there, since it may be a loop's
        // counter.
        let previous = module.previous_inst(before);
        let counter = previous.filter(|&inst| inst != var && module.op(inst) == Op::Var);
        module.place(var, Position::Before(counter.unwrap_or(before)));
    }
    let pointee = module.pointer(pointer).map(|pointer| pointer.pointee);
    if let Some(ty) = pointee.filter(|&ty| module.types.is_data(ty))
        && (zeroing == Zeroing::All || !is_large(&module.types, ty))
    {
        let zero = module.zero(ty);
        module.set_operands(var, &[zero]);
    }
}

/// The one load of a variable that has no other use, if the variable has no name or only carries
/// an argument to a call.
fn only_load(module: &Module, pointer: ValueId) -> Option<InstId> {
    let load = module.single_use(pointer)?.inst;
    let loaded = module
        .result(load)
        .filter(|_| module.op(load) == Op::Load)?;
    let is_argument =
        (module.single_use(loaded)).is_some_and(|user| matches!(module.op(user.inst), Op::Call(_)));
    (is_argument || module.name(pointer).is_none()).then_some(load)
}
