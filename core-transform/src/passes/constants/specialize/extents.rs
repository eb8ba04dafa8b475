//! Array lengths and workgroup sizes whose values have become known.

use orchil_core_ir::{
    Array, Extent, ExtentKey, InstId, Module, Op, SideTable, Type, TypeId, Types, ValueId,
};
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

/// The extents that arrays and cooperative matrices name.
fn keys_in_types(types: &Types) -> impl Iterator<Item = ExtentKey> + '_ {
    let extents_of = |ty: TypeId| match types[ty] {
        Type::Array(array) => [Some(array.length), None],
        Type::CooperativeMatrix(matrix) => [Some(matrix.rows), Some(matrix.columns)],
        _ => [None; 2],
    };
    let key_of = |extent| match extent {
        Some(Extent::Specialized(key)) => Some(key),
        _ => None,
    };
    types.declared_ids().flat_map(extents_of).filter_map(key_of)
}

/// Marks the values that the size of some array or matrix depends on, and the constants that share
/// an id with one of them, since a host cannot set one without the other.
pub(super) fn behind_array_lengths(module: &Module) -> SideTable<ValueId, bool> {
    let lengths: FxHashSet<ExtentKey> = keys_in_types(&module.types).collect();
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
    if !keys_in_types(&module.types).any(|key| known.contains_key(&key)) {
        return Ok(());
    }
    let new_types = map_types(module, |types, ty| match types[ty] {
        Type::Array(array) => {
            let length = resolve(array.length);
            types.intern(Type::Array(Array { length, ..array }))
        }
        Type::CooperativeMatrix(mut matrix) => {
            (matrix.rows, matrix.columns) = (resolve(matrix.rows), resolve(matrix.columns));
            types.intern(Type::CooperativeMatrix(matrix))
        }
        _ => ty,
    });
    // With the lengths known, a size may exceed a limit or an array overlap the next member.
    validate_retyped(module, &new_types).map_err(|fault| {
        let context = "the shader is invalid with these values of its specialization constants";
        Error::Option(format!("{context}: {fault}"))
    })
}
