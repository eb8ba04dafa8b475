//! Splits loads and stores of whole composites in buffers into those of their parts.
//!
//! A buffer's types have a layout and loaded values have none, so a text target cannot copy one to
//! the other in one assignment. Long arrays get a loop, and parts that nothing uses are not loaded.
//!
//! ```text
//! %light:Light = load %pointer          %1 = access %pointer, 0u
//!                                       %2:vec3<f32> = load %1
//!                                 =>    %3 = access %pointer, 1u
//!                                       %4:f32 = load %3
//!                                       %light:Light = construct %2, %4
//! ```

use orchil_core_ir::{
    AddressSpace, Builder, Extent, InstId, Module, Op, Pointer, SmallMap, TypeId, Types, Use,
    ValueId,
};
use smallvec::SmallVec;

use crate::Error;
use crate::passes::support::{known_part, shorten_access};

/// The most scalars in an array that is copied without a loop.
const MAX_UNROLLED_SCALARS: u64 = 16;

/// Splits each access through a buffer, input or output pointer that `should_split` picks, and then its parts.
pub fn split_buffer_accesses(
    module: &mut Module,
    should_split: impl Fn(&Types, Pointer) -> bool,
) -> Result<(), Error> {
    let params = module
        .functions()
        .flat_map(|function| module.params(function));
    let roots = module.module_vars().chain(params.copied());
    let roots = roots.chain(module.dereferenced());
    let roots = roots.filter(|&root| {
        module
            .pointer(root)
            .is_some_and(|it| is_laid_out(&module.types, it))
    });
    let roots: SmallVec<[ValueId; 16]> = roots.collect();
    split_accesses_of(module, &roots, should_split)
}

/// Does the same for chosen variables or parameters, in any address space.
pub fn split_accesses_of(
    module: &mut Module,
    roots: &[ValueId],
    should_split: impl Fn(&Types, Pointer) -> bool,
) -> Result<(), Error> {
    let is_split = |types: &Types, ty: TypeId| {
        (types.as_pointer(ty)).is_some_and(|pointer| {
            has_parts(types, pointer.pointee) && should_split(types, pointer)
        })
    };
    let is_access = |module: &Module, inst| matches!(module.op(inst), Op::Load | Op::Store);
    let is_chosen = |module: &Module, inst: InstId| {
        is_access(module, inst) && is_split(&module.types, module.ty(module.operand(inst, 0)))
    };
    // Few accesses are split, so the search follows the buffers' use-lists instead of visiting all
    // accesses.
    let mut pending = Vec::new();
    let mut pointers = SmallVec::<[ValueId; 16]>::from_slice(roots);
    let may_hold_more =
        |value| (module.pointer(value)).is_some_and(|it| it.pointee.as_scalar().is_none());
    while let Some(pointer) = pointers.pop() {
        let is_split = is_split(&module.types, module.ty(pointer));
        for Use { inst, .. } in module.uses(pointer).filter(|user| user.index == 0) {
            match module.result(inst) {
                _ if is_access(module, inst) => pending.extend(is_split.then_some(inst)),
                Some(derived) if may_hold_more(derived) => pointers.push(derived),
                _ => {}
            }
        }
    }
    pending.sort_unstable();
    while let Some(inst) = pending.pop() {
        if !is_chosen(module, inst) {
            continue;
        }
        match module.result(inst) {
            Some(value)
                if module
                    .uses(value)
                    .all(|used| is_narrowing(module, inst, used.inst)) =>
            {
                load_used_parts(module, inst, value, &mut pending);
            }
            Some(value) => load_parts(module, inst, module.ty(value), &mut pending),
            None => store_parts(module, inst, &mut pending),
        }
        Error::check_growth(module)?;
    }
    Ok(())
}

/// Whether something other than the shader decides how this memory is arranged.
fn is_laid_out(types: &Types, pointer: Pointer) -> bool {
    pointer.space.is_buffer()
        || types.plain(pointer.pointee) != pointer.pointee
        || matches!(pointer.space, AddressSpace::Input | AddressSpace::Output)
}

/// Whether `user` takes a part of what `load` gives, and that part can be loaded alone.
fn is_narrowing(module: &Module, load: InstId, user: InstId) -> bool {
    let is_immutable = |pointer: Pointer| !pointer.space.default_access().can_write();
    match (module.op(user), module.operands(user)) {
        (Op::Access, &[_, first, ..]) => {
            module.is_constant(first)
                || module
                    .pointer(module.operand(load, 0))
                    .is_some_and(is_immutable)
        }
        _ => false,
    }
}

fn load_part(
    b: &mut Builder<'_>,
    pointer: ValueId,
    index: ValueId,
    pending: &mut Vec<InstId>,
) -> ValueId {
    let place = b.access(pointer, [index]);
    let part = b.load(place);
    pending.extend(b.module.def(part));
    part
}

fn load_used_parts(module: &mut Module, load: InstId, whole: ValueId, pending: &mut Vec<InstId>) {
    let pointer = module.operand(load, 0);
    let mut loaded = SmallMap::default();
    for user in module.uses_vec(whole).iter().map(|used| used.inst) {
        let index = module.operand(user, 1);
        let part = match module.is_constant(index) {
            true => *loaded.get_or_insert_with(index, || {
                load_part(
                    &mut Builder::replacing(module, load),
                    pointer,
                    index,
                    pending,
                )
            }),
            // The index may not exist yet where the whole was loaded.
            false => load_part(&mut Builder::before(module, user), pointer, index, pending),
        };
        shorten_access(module, user, part);
    }
    module.destroy(load);
}

fn has_parts(types: &Types, ty: TypeId) -> bool {
    types.element_count(ty).is_some() || types.as_array(ty).is_some()
}

/// The length of an array that is copied in a loop: a long one, or one of specialized length.
fn loop_count(b: &mut Builder<'_>, ty: TypeId) -> Option<ValueId> {
    let module = &*b.module;
    match module.types.as_array(ty)?.length {
        Extent::Fixed(count) => {
            let is_long = count > 1 && module.types.scalar_count(ty) > MAX_UNROLLED_SCALARS;
            is_long.then(|| b.value(count))
        }
        Extent::Specialized(key) => {
            let is_extent = |&inst: &InstId| module.op(inst) == Op::Extent(key);
            let length = module.operand(module.insts(module.root()).find(is_extent)?, 0);
            Some(b.convert(TypeId::U32, length))
        }
        Extent::Open => None,
    }
}

fn load_parts(module: &mut Module, load: InstId, ty: TypeId, pending: &mut Vec<InstId>) {
    let pointer = module.operand(load, 0);
    let count = module.types.element_count(ty).unwrap_or(0);
    let mut b = Builder::replacing(module, load);
    let whole = if let Some(count) = loop_count(&mut b, ty) {
        let copy = b.var(ty, None);
        b.named("elements", copy);
        b.count_up(count, |b, index| {
            let element = load_part(b, pointer, index, pending);
            let place = b.access(copy, [index]);
            b.store(place, element);
        });
        b.load(copy)
    } else {
        let load_one = |index: u32| {
            let index = b.value(index);
            load_part(&mut b, pointer, index, pending)
        };
        let parts: Vec<_> = (0..count).map(load_one).collect();
        b.construct(ty, &parts)
    };
    module.replace_inst(load, whole);
}

/// One element or member of a value, without an instruction where it is at hand.
fn element_of(b: &mut Builder<'_>, whole: ValueId, index: ValueId) -> ValueId {
    let known = match b.module.constant_u32(index) {
        Some(index) => known_part(b.module, whole, index),
        None if b.module.is_zero(whole) => b.module.constant_part(whole, 0),
        None => None,
    };
    known.unwrap_or_else(|| match b.module.def(whole) {
        // Extending the access chain avoids a temporary for each intermediate part.
        Some(inst) if b.module.op(inst) == Op::Access => {
            let mut operands = b.module.operands_vec(inst);
            operands.push(index);
            b.op(Op::Access, &operands)
        }
        _ => b.access(whole, [index]),
    })
}

fn store_parts(module: &mut Module, store: InstId, pending: &mut Vec<InstId>) {
    let (pointer, whole) = (module.operand(store, 0), module.operand(store, 1));
    let ty = module.ty(whole);
    let count = module.types.element_count(ty).unwrap_or(0);
    let mut store_one = |b: &mut Builder<'_>, index: ValueId| {
        let part = element_of(b, whole, index);
        let place = b.access(pointer, [index]);
        pending.push(b.store(place, part));
    };
    let mut b = Builder::replacing(module, store);
    if let Some(count) = loop_count(&mut b, ty) {
        b.count_up(count, store_one);
    } else {
        for index in 0..count {
            let index = b.value(index);
            store_one(&mut b, index);
        }
    }
    module.destroy(store);
}
