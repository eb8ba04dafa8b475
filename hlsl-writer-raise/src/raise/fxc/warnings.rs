//! Finds what FXC rejects although no other spelling would mean the same.

use orchil_core_ir::{Effects, ImageOperands, InstId, Module, Op, Opcode, Stage, ValueId};
use orchil_core_transform::{Error, Uniformity};

use super::varying::{self, uav_behind, uav_read_by};
use crate::Warning;

pub(in crate::raise) fn run(module: &Module) -> Result<Vec<Warning>, Error> {
    let name = |var| module.name(var).map(ToString::to_string);
    let gradient = uav_in_gradient(module).map(|var| Warning::UavGradient(name(var)));
    let race = raced_variable(module).map(|var| Warning::Race(name(var)));
    Ok(gradient.into_iter().chain(race).collect())
}

/// A UAV whose content reaches a gradient, or decides whether it runs.
fn uav_in_gradient(module: &Module) -> Option<ValueId> {
    let has_uav = (module.module_vars()).any(|var| uav_behind(module, var).is_some());
    if !has_uav || !varying::has_stage(module, Stage::Fragment) {
        return None;
    }
    let uav_of = |value| uav_read_by(module, module.def(value)?);
    let uniformity = Uniformity::new(module, |value| uav_of(value).is_some());
    let source_of = |inst: InstId| {
        let mut operands = module.operands(inst).iter();
        (operands.find_map(|&operand| uniformity.value_source(operand)))
            .or_else(|| uniformity.control_source(inst))
    };
    let lane_ops = module.find_by_code(|code| code.effects().contains(Effects::CONVERGENT));
    let mut gradients = (lane_ops.into_iter()).filter(|&inst| is_gradient(module.op(inst)));
    uav_of(gradients.find_map(source_of)?)
}

fn is_gradient(op: Op) -> bool {
    match op {
        Op::ImageSample(given) => !given.intersects(ImageOperands::LOD | ImageOperands::GRADIENTS),
        _ => matches!(op, Op::Dpdx(_) | Op::Dpdy(_) | Op::Fwidth(_) | Op::ImageLod),
    }
}

/// Memory to one place of which all threads of a group write different values.
fn raced_variable(module: &Module) -> Option<ValueId> {
    if !varying::has_stage(module, Stage::Compute) {
        return None;
    }
    let written = |store| {
        let place = module.operand(store, 0);
        let is_shared = varying::is_shared(module, place);
        uav_behind(module, place).or_else(|| is_shared.then(|| module.root_of(place)))
    };
    let codes = [Opcode::Store, Opcode::ImageStore];
    let mut stores = module
        .find_where(&codes, |it| written(it).is_some())
        .into_iter();
    let uniformity = varying::analyze(module)?;
    written(stores.find(|&store| varying::is_race(module, &uniformity, store))?)
}
