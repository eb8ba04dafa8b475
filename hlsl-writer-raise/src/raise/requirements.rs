//! Finds the lowest shader model that a raised module needs.
//!
//! Intrinsics carry their model in the dialect's tables. The rest is here.

use orchil_core_ir::{
    AddressSpace, Attributes, Builtin, Culprit, Effects, Extent, ImageUsage, InstId, Interpolation,
    Module, Op, Opcode, SamplerKind, Scalar, SideTable, Stage, Type, TypeId, ValueId,
};
use orchil_core_transform::LowestVersion;

use super::float_controls;
use crate::ShaderModel::{self, V5_0, V5_1, V6_0, V6_1, V6_2, V6_3, V6_4, V6_5, V6_6, V6_7, V6_8};
use crate::dialect::{
    self, Form, Intrinsic, RegisterClass, core_function, is_structured, register_class,
};
use crate::{Error, Report};

/// A feature, and the first model that has it.
#[derive(Clone, Copy)]
struct Need(ShaderModel, &'static str);

const NOTHING: Need = Need(V5_0, "every shader");

/// Fails if the target is too low, naming the feature that needs most.
pub(super) fn run(module: &Module, target: ShaderModel) -> Result<Report, Error> {
    let mut lowest = LowestVersion::new(V5_0);
    let mut note = |Need(since, feature), culprit: Culprit| lowest.note_at(since, feature, culprit);

    let (mut has_groups, mut float_flags) = (false, Vec::new());
    for function in module.entry_points() {
        let Some(entry) = &module[function].entry_point else {
            continue;
        };
        has_groups |= entry.stage.has_workgroups();
        float_flags.extend(float_controls::compiler_flags(entry.modes.flags));
        if entry.modes.flags.intersects(float_controls::DENORM_32) {
            note(
                Need(V6_2, "a choice of what happens to subnormal floats"),
                function.into(),
            );
        }
        note(of_stage(entry.stage), function.into());
        note(of_signature(&entry.output), function.into());
        for &param in module.params(function) {
            note(of_signature(module.attributes(param)), param.into());
        }
    }
    let mut uses_16_bit_types = false;
    for scalar in spelt_scalars(module) {
        uses_16_bit_types |= scalar.bits() == 16;
        note(of_scalar(scalar), first_use_of(module, scalar));
    }
    let mut uses_unbounded_arrays = false;
    for var in module.module_vars() {
        let content = module.content_ty(var);
        let array = module.types.as_array(content);
        uses_unbounded_arrays |= array.is_some_and(|array| array.length == Extent::Open);
        if !content.is_predeclared() {
            note(of_resource(module, var), var.into());
            note(
                of_type(module.types[module.types.innermost(content)]),
                var.into(),
            );
        }
    }
    // The only core ops that need more than shader model 5 are the cross-lane ones and `is_helper`.
    let may_need_more = |opcode| match opcode {
        Opcode::Dialect | Opcode::IsHelper => true,
        _ => opcode.effects().contains(Effects::CONVERGENT),
    };
    for inst in module.find_by_code(may_need_more) {
        note(of_inst(module, inst), inst.into());
        if has_groups && takes_derivatives(module.op(inst)) {
            note(
                Need(V6_6, "a derivative outside a fragment shader"),
                inst.into(),
            );
        }
    }

    let needs = lowest.version();
    if let Some(&feature) = lowest.missing_in(target) {
        lowest.blame(module);
        return Err(Error::ShaderModel {
            feature,
            needs,
            target,
        });
    }
    Ok(Report {
        lowest_shader_model: needs,
        uses_16_bit_types,
        uses_unbounded_arrays,
        float_flags,
        ..Report::default()
    })
}

/// A computed value of this scalar, which has a source line, or else whatever holds one.
fn first_use_of(module: &Module, scalar: Scalar) -> Culprit {
    let mut values = module.values_of(|ty| module.types.scalar(ty) == Some(scalar));
    let computed = values.find(|&value| !module.is_constant(value));
    computed.map_or(TypeId::of(scalar).into(), Culprit::from)
}

/// The scalars of 16 and 64 bits that the text names, perhaps among others and with repeats.
fn spelt_scalars(module: &Module) -> Vec<Scalar> {
    const SIZED: [Scalar; 5] = [
        Scalar::I16,
        Scalar::U16,
        Scalar::F16,
        Scalar::I64,
        Scalar::U64,
    ];
    let types = &module.types;
    if !module.may_compute_with(&SIZED) && !types.holds_any(&SIZED) {
        return Vec::new();
    }
    let scalar_of = |ty| {
        types
            .scalar(ty)
            .or_else(|| Some(types.as_image(ty)?.scalar))
    };
    let is_spelt = spelt_types(module);
    types
        .ids()
        .filter(|&ty| is_spelt[ty])
        .filter_map(scalar_of)
        .collect()
}

/// The types that the text names. Buffers without a declared struct do not count.
fn spelt_types(module: &Module) -> SideTable<TypeId, bool> {
    let types = &module.types;
    let mut is_spelt = SideTable::with_len(types.count());
    for value in module.values_of(|_| true) {
        is_spelt[module.ty(value)] |= match module.pointer(value) {
            Some(pointer) if pointer.space == AddressSpace::Storage => is_structured(module, value),
            Some(pointer) if pointer.space.is_buffer() => {
                module.def_op(value) != Some(Op::Var) || types.as_array(pointer.pointee).is_some()
            }
            _ => true,
        };
    }
    for function in module.functions() {
        is_spelt[module[function].return_type] = true;
    }
    types.mark_parts(&mut is_spelt);
    is_spelt
}

fn of_stage(stage: Stage) -> Need {
    match stage {
        Stage::Task | Stage::Mesh => Need(V6_5, "a task or mesh shader"),
        _ if stage.is_ray_tracing() => Need(V6_3, "a ray tracing shader"),
        _ => NOTHING,
    }
}

fn of_signature(attributes: &Attributes) -> Need {
    let own = match attributes.builtin {
        _ if attributes.interpolation == Some(Interpolation::PerVertex) => {
            Need(V6_1, "a per-vertex fragment input")
        }
        Some(Builtin::ViewIndex) => Need(V6_1, "the view index"),
        Some(Builtin::BaryCoord | Builtin::BaryCoordNoPerspective) => {
            Need(V6_1, "a barycentric coordinate")
        }
        Some(Builtin::ShadingRate | Builtin::PrimitiveShadingRate) => {
            Need(V6_4, "the shading rate")
        }
        _ => NOTHING,
    };
    let members = attributes.members.iter().map(of_signature);
    members.fold(own, |most, need| if need.0 > most.0 { need } else { most })
}

fn of_scalar(scalar: Scalar) -> Need {
    match scalar {
        Scalar::I16 | Scalar::U16 | Scalar::F16 => Need(V6_2, "a 16-bit type"),
        Scalar::I64 | Scalar::U64 => Need(V6_0, "a 64-bit integer"),
        _ => NOTHING,
    }
}

fn of_type(ty: Type) -> Need {
    match ty {
        Type::AccelerationStructure => Need(V6_3, "an acceleration structure"),
        Type::Image(image) if image.scalar.bits() == 64 => Need(V6_6, "a 64-bit image"),
        Type::Image(image) if image.multisampled && image.usage != ImageUsage::Sampled => {
            Need(V6_7, "a multisampled storage image")
        }
        _ => NOTHING,
    }
}

fn of_resource(module: &Module, var: ValueId) -> Need {
    let array = module
        .pointer(var)
        .and_then(|pointer| module.types.as_array(pointer.pointee));
    let (Some(array), Some(class)) = (array, register_class(module, var)) else {
        return NOTHING;
    };
    let is_dynamic = |user: InstId| {
        module
            .operands(user)
            .get(1)
            .is_some_and(|&index| !module.is_constant(index))
    };
    if array.length == Extent::Open {
        Need(V5_1, "an unbounded descriptor array")
    } else if class == RegisterClass::ConstantBuffer {
        Need(V5_1, "an array of uniform buffers")
    } else if module.uses(var).any(|used| is_dynamic(used.inst)) {
        Need(V5_1, "a descriptor that is chosen at run time")
    } else {
        NOTHING
    }
}

fn of_inst(module: &Module, inst: InstId) -> Need {
    let op = module.op(inst);
    let Some(row) = Intrinsic::of(op) else {
        return core_function(op).map_or(NOTHING, |row| Need(row.since, row.spelling));
    };
    let overload = match row.form {
        Form::Method if row.since == V6_5 => return Need(V6_5, "a ray query"),
        Form::Function if row.spelling.starts_with("Interlocked") => of_atomic(module, inst),
        Form::Method if op.effects() == Effects::CONVERGENT => of_sampling(module, inst, row),
        _ => NOTHING,
    };
    if overload.0 > row.since {
        overload
    } else {
        Need(row.since, row.spelling)
    }
}

fn of_atomic(module: &Module, inst: InstId) -> Need {
    match module.ty(module.operand(inst, 1)).as_scalar() {
        Some(Scalar::I64 | Scalar::U64) => Need(V6_6, "a 64-bit atomic"),
        Some(Scalar::F32) => Need(V6_6, "a float atomic outside a buffer"),
        _ => NOTHING,
    }
}

fn of_sampling(module: &Module, inst: InstId, row: &Intrinsic) -> Need {
    let [texture, sampler, rest @ ..] = module.operands(inst) else {
        return NOTHING;
    };
    if row.spelling.starts_with("Calculate") {
        return match module.types[module.ty(*sampler)] {
            Type::Sampler(SamplerKind::Comparison) => {
                Need(V6_8, "a level of detail query with a comparison sampler")
            }
            _ => NOTHING,
        };
    }
    let is_varying_offset = |&value: &ValueId| {
        module.types.scalar(module.ty(value)) == Some(Scalar::I32) && !module.is_constant(value)
    };
    let image = module.types.as_image(module.ty(*texture));
    if !row.spelling.starts_with("Sample") {
        NOTHING
    } else if image.is_some_and(|image| image.scalar.is_integer()) {
        Need(V6_7, "sampling an integer image")
    } else if rest.iter().any(is_varying_offset) {
        Need(V6_7, "sampling with an offset that is not constant")
    } else {
        NOTHING
    }
}

pub(super) fn takes_derivatives(op: Op) -> bool {
    use dialect::{CALCULATE_LEVEL_OF_DETAIL, CALCULATE_LEVEL_OF_DETAIL_UNCLAMPED};
    use dialect::{SAMPLE, SAMPLE_BIAS, SAMPLE_CMP};
    match op {
        Op::Dpdx(_) | Op::Dpdy(_) | Op::Fwidth(_) => true,
        Op::Dialect(_) => [
            &SAMPLE,
            &SAMPLE_BIAS,
            &SAMPLE_CMP,
            &CALCULATE_LEVEL_OF_DETAIL,
            &CALCULATE_LEVEL_OF_DETAIL_UNCLAMPED,
        ]
        .iter()
        .any(|row| row.op() == op),
        _ => false,
    }
}
