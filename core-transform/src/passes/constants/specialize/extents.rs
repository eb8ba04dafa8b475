//! Array lengths and workgroup sizes whose values have become known.

use orchil_core_ir::{Array, Extent, ExtentKey, InstId, Module, Op, SideTable, Type, ValueId};
use orchil_validator::validate_retyped;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Error;
use crate::passes::support::map_types;

/// The `extent` instructions, with their keys.
fn declarations(module: &Module) -> impl Iterator<Item = (InstId, ExtentKey)> + '_ {
    let root = module.insts(module.root());
    root.filter_map(|inst| match module.op(inst) {
        Op::Extent(key) => Some((inst, key)),
        _ => None,
    })
}

/// Marks the values that the length of some array depends on, and the constants that share an id
/// with one of them, since a host cannot set one without the other.
pub(super) fn behind_array_lengths(module: &Module) -> SideTable<ValueId, bool> {
    let key_of = |ty| match module.types.as_array(ty)?.length {
        Extent::Specialized(key) => Some(key),
        _ => None,
    };
    let lengths: FxHashSet<ExtentKey> = module.types.ids().filter_map(key_of).collect();
    let mut pending: Vec<InstId> = declarations(module)
        .filter_map(|(inst, key)| lengths.contains(&key).then_some(inst))
        .collect();
    let mut marked = SideTable::<ValueId, bool>::new();
    while let Some(inst) = pending.pop() {
        for &operand in module.operands(inst) {
            if !std::mem::replace(&mut marked[operand], true) {
                pending.extend(module.def(operand));
            }
        }
    }
    let constants = || {
        module
            .insts(module.root())
            .filter_map(|it| module.result(it))
    };
    let id = |constant| module.attributes(constant).spec_id;
    let ids: FxHashSet<u32> = constants()
        .filter(|&it| marked[it])
        .filter_map(id)
        .collect();
    for constant in constants().filter(|&it| id(it).is_some_and(|id| ids.contains(&id))) {
        marked[constant] = true;
    }
    marked
}

/// Puts each extent that is a constant by now into the types and modes that name it.
pub(super) fn fix(module: &mut Module) -> Result<(), Error> {
    let mut known = FxHashMap::default();
    for (inst, key) in declarations(module).collect::<Vec<_>>() {
        let value = module.constant_value(module.operand(inst, 0));
        let Some(number) = value.and_then(|value| Some(value.lanes()?.integer(0))) else {
            continue;
        };
        let Ok(count @ 1..) = u32::try_from(number) else {
            return Err(Error::Option(format!(
                "the specialization constants make an array length or a workgroup size {number}; \
                 set them so that it is from 1 to {}",
                u32::MAX
            )));
        };
        known.insert(key, count);
        module.destroy(inst);
    }
    if known.is_empty() {
        return Ok(());
    }
    let resolve = |extent| match extent {
        Extent::Specialized(key) => known.get(&key).map_or(extent, |&n| Extent::Fixed(n)),
        _ => extent,
    };
    for entry in module.entry_points().collect::<Vec<_>>() {
        if let Some(entry) = &mut module[entry].entry_point {
            entry.modes.workgroup_size = entry.modes.workgroup_size.map(|axes| axes.map(resolve));
        }
    }
    let is_resolved = |array: Array| resolve(array.length) != array.length;
    let types = &module.types;
    if !types
        .declared_ids()
        .any(|ty| types.as_array(ty).is_some_and(is_resolved))
    {
        return Ok(());
    }
    let new_types = map_types(module, |types, ty| match types.as_array(ty) {
        Some(array) => {
            let length = resolve(array.length);
            types.intern(Type::Array(Array { length, ..array }))
        }
        None => ty,
    });
    // With the lengths known, a size may exceed a limit or an array overlap the next member.
    validate_retyped(module, &new_types).map_err(|fault| {
        let context = "the shader is invalid with these values of its specialization constants";
        Error::Option(format!("{context}: {fault}"))
    })
}
