//! Leaves only the subgroup ops that WGSL has, with operands that it takes.
//!
//! ```text
//! %1:bool = subgroup_broadcast %b, %lane    =>    %2:u32 = subgroup_shuffle (select %b, 1u, 0u), %lane
//!                                                 %1:bool = ne %2, 0u
//! ```

use orchil_core_ir::{
    AddressSpace, Attributes, Builder, Builtin, Class, FunctionId, InstId, Module, Op, Opcode,
    Position, Reduction, Scalar, SmallMap, Stage, SubgroupScan, TypeId, ValueId,
};
use orchil_core_transform::shader_io::builtin_input;
use orchil_core_transform::{Error, subgroup_polyfill};

use super::entry_point;
use crate::features::SUBGROUP_OPS;
use crate::print::scan_function;

/// No subgroup is larger, and a constant lane must be less.
const MAX_LANES: u32 = 128;

/// Private variables, in which the entry point leaves builtins for all functions.
struct LaneVariables {
    entry: FunctionId,
    known: SmallMap<Builtin, ValueId>,
}

impl LaneVariables {
    fn read(&mut self, b: &mut Builder<'_>, builtin: Builtin) -> ValueId {
        let var = *self.known.get_or_insert_with(builtin, || {
            let start = Position::Start(b.module[self.entry].body());
            let b = &mut Builder::new(b.module, start);
            let value = builtin_input(b, self.entry, builtin, TypeId::U32);
            let value = b.bitcast(TypeId::U32, value);
            let name = match builtin {
                Builtin::SubgroupSize => "lane_count",
                _ => "lane",
            };
            let var = b.module_var(
                name,
                AddressSpace::Private,
                TypeId::U32,
                Attributes::default(),
            );
            b.store(var, value);
            var
        });
        b.load(var)
    }
}

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let entry = entry_point(module)?;
    let mut lanes = LaneVariables {
        entry,
        known: SmallMap::default(),
    };
    let is_missing = |op| match op {
        Op::SubgroupScan(scan) => scan_function(scan).is_none(),
        _ => !SUBGROUP_OPS.contains(&op.code()),
    };
    subgroup_polyfill(module, is_missing, &mut |b, builtin| lanes.read(b, builtin))?;
    for inst in module.find_codes(SUBGROUP_OPS) {
        if module[entry].stage() == Some(Stage::Vertex) {
            let feature = "a subgroup operation in a vertex shader";
            let advice = "WebGPU has them only in fragment and compute shaders";
            return Err(Error::unsupported(feature, advice).at(module, inst));
        }
        adjust_lane(module, inst, &mut lanes);
        pass_booleans_as_numbers(module, inst);
    }
    Ok(())
}

/// A broadcast takes only a constant lane, and a constant must be in range.
fn adjust_lane(module: &mut Module, inst: InstId, lanes: &mut LaneVariables) {
    let (op, &[_, lane]) = (module.op(inst), module.operands(inst)) else {
        return;
    };
    let b = &mut Builder::before(module, inst);
    let lane = match (op, b.module.constant_u32(lane)) {
        (Op::QuadBroadcast, Some(lane)) => b.value(lane % 4),
        (_, Some(lane)) => b.value(lane % MAX_LANES),
        (Op::QuadBroadcast, None) => {
            b.module.set_op(inst, Op::SubgroupShuffle);
            let own = lanes.read(b, Builtin::SubgroupInvocationId);
            let first = b.and(own, !3u32);
            b.or(first, lane)
        }
        (Op::SubgroupBroadcast, None) => return b.module.set_op(inst, Op::SubgroupShuffle),
        _ => return,
    };
    module.set_operand(inst, 1, lane);
}

fn pass_booleans_as_numbers(module: &mut Module, inst: InstId) {
    let (op, ty) = (module.op(inst), module.result_ty(inst));
    let is_vote = matches!(
        op.code(),
        Opcode::SubgroupElect | Opcode::SubgroupAll | Opcode::SubgroupAny
    );
    if is_vote || !Class::BOOL.admits(ty) {
        return;
    }
    let mut operands = module.operands_vec(inst);
    let b = &mut Builder::before(module, inst);
    let result = match op {
        Op::SubgroupScan(SubgroupScan {
            reduction: Reduction::And,
            ..
        }) if ty == TypeId::BOOL => b.subgroup_all(operands[0]),
        Op::SubgroupScan(SubgroupScan {
            reduction: Reduction::Or,
            ..
        }) if ty == TypeId::BOOL => b.subgroup_any(operands[0]),
        _ => {
            let [zero, one] = [0, 1].map(|it| b.module.splat_bits(ty.with_scalar(Scalar::U32), it));
            operands[0] = b.select(operands[0], one, zero);
            let numbers = b.op(op, &operands);
            b.ne(numbers, zero)
        }
    };
    module.replace_inst(inst, result);
}
