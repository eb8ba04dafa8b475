//! Specialization constants, and the workgroup size that they may decide.

use orchil_core_ir::eval::Lanes;
use orchil_core_ir::{Extent, Module, Scalar, ValueId};
use orchil_core_transform::specialize::{self, Literal};

use super::Constant;
use crate::{Error, Options};

/// A constant of the input, with the value that it takes if it is fixed.
pub(super) struct Pending {
    variable: ValueId,
    constant: Constant,
}

/// The constants of a module as it has been read.
pub(super) fn declared(module: &Module, options: &Options) -> Vec<Pending> {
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

/// The workgroup size of a module's one entry point, with open constants at their defaults.
pub(super) fn workgroup_size(module: &Module) -> Result<Option<[u32; 3]>, Error> {
    let stated = |module: &Module| {
        let entry = module[module.entry_points().next()?].entry_point.as_ref();
        entry?.modes.workgroup_size
    };
    let mut size = stated(module);
    if size.iter().flatten().any(|axis| axis.fixed().is_none()) {
        let mut fixed = module.clone();
        specialize::run(&mut fixed, &specialize::Options::default())?;
        size = stated(&fixed);
    }
    Ok(size.and_then(|axes| {
        let [x, y, z] = axes.map(Extent::fixed);
        Some([x?, y?, z?])
    }))
}
