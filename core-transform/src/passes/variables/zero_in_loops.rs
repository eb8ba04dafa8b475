//! Zeroes large arrays with a loop. Compilers expand a large zero into one store for each scalar,
//! and take seconds over those.
//!
//! ```text
//! %a:ptr<function, array<f32, 64>> = var zero      %a:ptr<function, array<f32, 64>> = var
//!                                             =>   for (%i = 0u; %i < 64u; %i++) { store (access %a, %i), 0.0f }
//! ```
//!
//! A variable with only constant indices keeps its zero, since compilers split it into registers
//! and drop the stores that nothing reads.

use orchil_core_ir::{AddressSpace, Builder, InstId, Module, Op, Type, TypeId, Types, ValueId};

use crate::Error;

/// Up to here a loop costs as much as the stores that it replaces.
const MOST_SCALARS_OF_SMALL_TYPE: u64 = 32;

/// Whether zeroing a variable of this type is worth a loop, or worth leaving out.
pub(crate) fn is_large(types: &Types, ty: TypeId) -> bool {
    !ty.is_predeclared() && types.scalar_count(ty) > MOST_SCALARS_OF_SMALL_TYPE
}

/// Replaces large zeros that are stored, or that initialize a function's variable. Run it after
/// [`declare_variables`](crate::declare_variables), which adds most of them and would add them again.
pub fn zero_in_loops(module: &mut Module) -> Result<(), Error> {
    let is_large_zero =
        |&it: &ValueId| is_large(&module.types, module.ty(it)) && module.is_zero(it);
    let zeros = module.constants().iter().copied().filter(is_large_zero);
    let users: Vec<_> = zeros.flat_map(|zero| module.uses_vec(zero)).collect();
    for user in users {
        replace(module, user.inst)?;
    }
    Ok(())
}

fn replace(module: &mut Module, inst: InstId) -> Result<(), Error> {
    match (module.op(inst), module.result(inst)) {
        (Op::Store, _) => {
            let pointer = module.operand(inst, 0);
            let root = module.root_of(pointer);
            // A buffer's pointee has a layout, and an output may be only a part of a struct.
            if module.space(root).is_some_and(is_plain_memory) && stays_in_memory(module, root) {
                fill(&mut Builder::replacing(module, inst), pointer)?;
                module.destroy(inst);
            }
        }
        (Op::Var, Some(var)) if !module.is_module_scope(var) && stays_in_memory(module, var) => {
            module.set_operands(inst, &[]);
            fill(&mut Builder::after(module, inst), var)?;
        }
        _ => {}
    }
    Ok(())
}

fn is_plain_memory(space: AddressSpace) -> bool {
    use AddressSpace::{Function, Private, Workgroup};
    matches!(space, Function | Private | Workgroup)
}

/// Whether a variable is shared, or may be indexed at run time.
fn stays_in_memory(module: &Module, var: ValueId) -> bool {
    let mut pointers = vec![var];
    while let Some(pointer) = pointers.pop() {
        for user in module.uses(pointer) {
            let mut indices = module.operands(user.inst).iter().skip(1);
            match module.op(user.inst) {
                Op::Load | Op::Store => {}
                Op::Access | Op::Let if indices.all(|&index| module.is_constant(index)) => {
                    pointers.extend(module.result(user.inst));
                }
                _ => return true,
            }
        }
    }
    module.space(var) == Some(AddressSpace::Workgroup)
}

fn fill(b: &mut Builder<'_>, pointer: ValueId) -> Result<(), Error> {
    let (ty, types) = (b.module.content_ty(pointer), &b.module.types);
    match (types[ty], types.element_count(ty)) {
        (Type::Array(_), Some(count)) if is_large(types, ty) => fill_elements(b, pointer, count)?,
        (Type::Struct(_), Some(count)) if is_large(types, ty) => {
            for index in 0..count {
                let member = b.access(pointer, [index]);
                fill(b, member)?;
            }
        }
        _ => {
            let zero = b.module.zero(ty);
            b.store(pointer, zero);
        }
    }
    Error::check_growth(b.module)
}

/// The counter is a variable, since the module has no more block parameters by now.
fn fill_elements(b: &mut Builder<'_>, array: ValueId, count: u32) -> Result<(), Error> {
    let first = b.value(0u32);
    let counter = b.var(TypeId::U32, Some(first));
    b.named("element", counter);
    let blocks = b.repeat(&[]);

    let continuing = &mut b.inside(blocks.continuing);
    let index = continuing.load(counter);
    let next = continuing.add(index, 1u32);
    continuing.store(counter, next);
    continuing.effect(Op::NextIteration(blocks.inst), &[]);

    let body = &mut b.inside(blocks.body);
    let index = body.load(counter);
    let is_done = body.ge(index, count);
    body.when(is_done, |b| _ = b.exit(blocks.inst, &[]));
    let index = body.load(counter);
    let element = body.access(array, [index]);
    fill(body, element)?;
    body.effect(Op::Continue(blocks.inst), &[]);
    Ok(())
}
