//! Specialization constants, and the workgroup size that they may decide.

use orchil_core_ir::eval::Lanes;
use orchil_core_ir::{Extent, Module, Op, Scalar, SideTable, ValueId};
use orchil_core_transform::specialize::Literal;

use super::Constant;
use crate::Options;
use crate::entry_point::Entry;

/// A constant of the input, with the value that it takes if it is fixed.
pub(super) struct Pending {
    variable: ValueId,
    constant: Constant,
}

/// The constants of a valid module as it has been read, of which `entries` are described.
pub(super) fn declared(module: &Module, options: &Options, entries: &[Entry]) -> Vec<Pending> {
    let sizes_workgroup = behind_workgroup_sizes(module, entries);
    let describe = |variable| {
        let default = *module.operands(module.def(variable)?).first()?;
        let default = module.constant_value(default)?.lanes()?;
        let mut given = options.constants.iter();
        let given = given.rfind(|given| given.constant.selects(module, variable));
        let given = given.map(|given| given_text(given.value, default.scalar()));
        let constant = Constant {
            id: module.attributes(variable).spec_id,
            name: module.name(variable).map(|name| name.to_string()),
            ty: module.type_text(module.ty(variable)),
            value: Some(given.unwrap_or_else(|| text(default))),
            default: text(default),
            sizes_workgroup: sizes_workgroup[variable],
        };
        Some(Pending { variable, constant })
    };
    let constants = crate::pipeline::constants(module);
    constants.filter_map(describe).collect()
}

impl Pending {
    /// The description, given the module as it has been written and the ids that stay open.
    pub(super) fn settle(self, module: &Module, open: Option<&[u32]>) -> Constant {
        let is_fixed = match (open, self.constant.id) {
            (Some(open), Some(id)) => !open.contains(&id),
            _ => module.def(self.variable).is_none(),
        };
        Constant {
            value: self.constant.value.filter(|_| is_fixed),
            ..self.constant
        }
    }
}

/// A given value as the constant's type holds it: a boolean that is given 1 is `true`.
fn given_text(given: Literal, scalar: Scalar) -> String {
    let float = |number| text(Lanes::from_floats(scalar, 1, |_| number));
    match given {
        Literal::Integer(number) if scalar == Scalar::Bool => (number != 0).to_string(),
        Literal::Integer(number) if scalar.is_float() => float(number as f64),
        Literal::Float(number) if scalar.is_float() => float(number),
        exact => exact.to_string(),
    }
}

fn text(value: Lanes) -> String {
    match value.scalar() {
        Scalar::Bool => (value.bits(0) != 0).to_string(),
        Scalar::F64 => format!("{:?}", value.float(0)),
        Scalar::F16 | Scalar::F32 => format!("{:?}", value.float(0) as f32),
        _ => value.integer(0).to_string(),
    }
}

/// The value that gives each axis of the workgroup its size, unless that is fixed.
fn workgroup_axes(module: &Module, entry: Entry) -> [Option<ValueId>; 3] {
    let value = |axis| {
        let Extent::Specialized(key) = axis else {
            return None;
        };
        let mut root = module.insts(module.root());
        let extent = root.find(|&inst| module.op(inst) == Op::Extent(key))?;
        Some(module.operand(extent, 0))
    };
    let stated = module[entry.function].entry_point.as_ref();
    (stated.and_then(|it| it.modes.workgroup_size)).map_or([None; 3], |axes| axes.map(value))
}

/// The id of the constant that each axis of the workgroup is, in a module as it has been read.
pub(super) fn workgroup_size_ids(module: &Module, entry: Entry) -> [Option<u32>; 3] {
    workgroup_axes(module, entry).map(|value| module.attributes(value?).spec_id)
}

/// Marks the values that a workgroup size is computed from.
fn behind_workgroup_sizes(module: &Module, entries: &[Entry]) -> SideTable<ValueId, bool> {
    let axes = entries.iter().flat_map(|&it| workgroup_axes(module, it));
    let mut pending: Vec<ValueId> = axes.flatten().collect();
    let mut marked = SideTable::<ValueId, bool>::new();
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut marked[value], true) {
            pending.extend(module.def(value).map_or(&[][..], |it| module.operands(it)));
        }
    }
    marked
}
