//! Makes every path through a loop's continuing block end at the back edge, as SPIR-V demands even
//! of paths that are never taken.
//!
//! ```text
//! $continuing: {                      $continuing: {
//!   if $if1 %never {                    if $if1 %never {
//!     unreachable               =>        exit $if1
//!   }                                   }
//!   next_iteration $loop1               next_iteration $loop1
//! }                                   }
//! ```

use orchil_core_ir::{InstId, Module, Op, Opcode, ValueId};
use orchil_core_transform::Error;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for inst in module.find_codes(&[Opcode::Unreachable]) {
        let Some(construct) = module.enclosing(inst) else {
            continue;
        };
        if !module
            .outwards(inst)
            .any(|inner| is_directly_in_continuing(module, inner))
        {
            continue;
        }
        let (jump, receivers) = match is_directly_in_continuing(module, inst) {
            true => {
                let body = module.blocks(construct)[0];
                (Op::NextIteration(construct), module.block_params(body))
            }
            false => (Op::Exit(construct), module.results(construct)),
        };
        let types: Vec<_> = receivers.iter().map(|&value| module.ty(value)).collect();
        let zeros: Vec<ValueId> = types.into_iter().map(|ty| module.zero(ty)).collect();
        module.set_op(inst, jump);
        module.set_operands(inst, &zeros);
        Error::check_growth(module)?;
    }
    Ok(())
}

fn is_directly_in_continuing(module: &Module, inst: InstId) -> bool {
    module.enclosing(inst).is_some_and(|construct| {
        module.op(construct) == Op::Loop
            && module.blocks(construct).last().copied() == module.parent(inst)
    })
}
