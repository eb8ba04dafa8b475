//! Puts a matrix or array in memory where a computed index picks from it. Of values, SPIR-V can
//! index only vectors that way.
//!
//! ```text
//!                                        %1:ptr<function, array<f32, 4>> = var %weights
//! %w:f32 = access %weights, %i     =>    %2:ptr<function, f32> = access %1, %i
//!                                        %w:f32 = load %2
//! ```
//!
//! A value is copied once, where it is defined. A constant becomes a private variable.

use orchil_core_ir::{
    AddressSpace, Attributes, BlockOwner, Builder, InstId, Module, Op, Opcode, Position, SideTable,
    ValueId, ValueKind,
};
use orchil_core_transform::Error;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let mut copies = SideTable::<ValueId, Option<ValueId>>::new();
    let needs_memory = |inst: InstId| match (module.op(inst), module.operands(inst)) {
        (Op::Access, &[base, ref indices @ ..]) | (Op::Insert, &[base, _, ref indices @ ..]) => {
            module.pointer(base).is_none() && !is_encodable(module, base, indices)
        }
        _ => false,
    };
    for inst in module.find_where(&[Opcode::Access, Opcode::Insert], needs_memory) {
        if module.parent(inst) == Some(module.root()) {
            return Err(Error::unsupported(
                "indexing with a specialization constant at module scope",
                "do it in a function, or give the constant a value",
            )
            .at(module, inst));
        }
        let operands = module.operands_vec(inst);
        let base = operands[0];
        let value = if module.op(inst) == Op::Insert {
            let b = &mut Builder::replacing(module, inst);
            let copy = b.var(b.ty(base), Some(base));
            let place = b.access(copy, operands[2..].iter().copied());
            b.store(place, operands[1]);
            b.load(copy)
        } else {
            // A loop's parameter is in scope in the continuing block, but a copy in the body is not.
            let whole = match is_loop_parameter(module, base) {
                true => {
                    let b = &mut Builder::before(module, inst);
                    b.var(b.ty(base), Some(base))
                }
                false => *copies[base].get_or_insert_with(|| in_memory(module, base)),
            };
            let b = &mut Builder::replacing(module, inst);
            let place = b.access(whole, operands[1..].iter().copied());
            b.load(place)
        };
        module.replace_inst(inst, value);
    }
    Ok(())
}

/// Whether it is the one index of a vector, or all indices are constants within bounds.
fn is_encodable(module: &Module, base: ValueId, indices: &[ValueId]) -> bool {
    let types = &module.types;
    let step = |ty, &index: &ValueId| {
        let index = module.constant_u32(index)?;
        types
            .element(ty, index)
            .filter(|_| Some(index) < types.element_count(ty))
    };
    module.ty(base).lanes().is_some() || indices.iter().try_fold(module.ty(base), step).is_some()
}

fn is_loop_parameter(module: &Module, value: ValueId) -> bool {
    matches!(module.kind(value), ValueKind::Param(block)
        if matches!(module.owner(block), BlockOwner::Construct(owner) if module.op(owner) == Op::Loop))
}

/// A pointer to the value, which is in scope wherever the value is.
fn in_memory(module: &mut Module, value: ValueId) -> ValueId {
    let ty = module.ty(value);
    let position = match module.kind(value) {
        ValueKind::Result(inst) if !module.is_module_scope(value) => Position::After(inst),
        ValueKind::Param(block) => Position::Start(block),
        _ => Position::End(module.root()),
    };
    if let Some(source) = unchanging_source(module, value) {
        return source;
    }
    if position != Position::End(module.root()) {
        return Builder::new(module, position).var(ty, Some(value));
    }
    let b = &mut Builder::new(module, position);
    let table = b.module_var("table", AddressSpace::Private, ty, Attributes::default());
    if let Some(var) = module.def(table) {
        module.push_operand(var, value);
    }
    table
}

/// The pointer that a value was loaded from, if nothing can write there.
fn unchanging_source(module: &Module, value: ValueId) -> Option<ValueId> {
    let load = module
        .def(value)
        .filter(|&def| module.op(def) == Op::Load)?;
    let source = module.operand(load, 0);
    (!module.pointer(source)?.space.default_access().can_write()).then_some(source)
}
