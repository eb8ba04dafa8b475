//! Turns ray queries into Metal's intersection queries, whose flags are calls on a parameter object.
//!
//! ```text
//! ray_query_initialize %q, %scene, 4u, %mask, %origin, %near, %direction, %far
//!   =>  %params:ptr<function, msl.intersection_params> = var
//!       msl.accept_any_intersection %params
//!       msl.reset %q, (msl.ray %origin, %direction, %near, %far), %scene, %mask, (load %params)
//! ```

use orchil_core_ir::{
    Blame, Builder, DialectOp, InstId, Module, Op, Opcode, RayQueryField, Type, ValueId,
};
use orchil_core_transform::Error;

use crate::dialect as msl;

const OPS: &[Opcode] = &[
    Opcode::RayQueryInitialize,
    Opcode::RayQueryProceed,
    Opcode::RayQueryTerminate,
    Opcode::RayQueryConfirm,
    Opcode::RayQueryGenerate,
    Opcode::RayQueryCandidate,
    Opcode::RayQueryCommitted,
];

/// The call for each ray flag. Skipping the closest-hit shader means nothing to a query.
static FLAGS: [(u32, &DialectOp); 9] = [
    (0x1, &msl::FORCE_OPAQUE),
    (0x2, &msl::FORCE_NON_OPAQUE),
    (0x4, &msl::ACCEPT_ANY),
    (0x10, &msl::CULL_BACK_FACES),
    (0x20, &msl::CULL_FRONT_FACES),
    (0x40, &msl::CULL_OPAQUE),
    (0x80, &msl::CULL_NON_OPAQUE),
    (0x100, &msl::CULL_TRIANGLES),
    (0x200, &msl::CULL_BOXES),
];

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for inst in module.find_codes(OPS) {
        let method = match module.op(inst) {
            Op::RayQueryProceed => &msl::NEXT,
            Op::RayQueryTerminate => &msl::ABORT,
            Op::RayQueryConfirm => &msl::COMMIT_TRIANGLE,
            Op::RayQueryGenerate => &msl::COMMIT_BOX,
            Op::RayQueryInitialize => initialize(module, inst),
            Op::RayQueryCandidate(RayQueryField::Type | RayQueryField::BoxOpaque)
            | Op::RayQueryCommitted(RayQueryField::Type | RayQueryField::BoxOpaque) => {
                let value = classify(&mut Builder::before(module, inst), inst);
                module.replace_inst(inst, value);
                continue;
            }
            Op::RayQueryCandidate(field) => getters(field).at(module, inst)?.candidate,
            Op::RayQueryCommitted(field) => getters(field).at(module, inst)?.committed,
            _ => continue,
        };
        module.set_op(inst, Op::Dialect(method));
    }
    Ok(())
}

/// The functions that give one field.
struct Getters {
    candidate: &'static DialectOp,
    committed: &'static DialectOp,
}

fn getters(field: RayQueryField) -> Result<Getters, Error> {
    use RayQueryField as Field;
    let [candidate, committed] = match field {
        Field::RayTMin => [&msl::MIN_DISTANCE; 2],
        Field::WorldRayOrigin => [&msl::WORLD_ORIGIN; 2],
        Field::WorldRayDirection => [&msl::WORLD_DIRECTION; 2],
        Field::T => [&msl::CANDIDATE_DISTANCE, &msl::HIT_DISTANCE],
        Field::InstanceCustomIndex => [&msl::CANDIDATE_USER_ID, &msl::HIT_USER_ID],
        Field::InstanceId => [&msl::CANDIDATE_INSTANCE, &msl::HIT_INSTANCE],
        Field::GeometryIndex => [&msl::CANDIDATE_GEOMETRY, &msl::HIT_GEOMETRY],
        Field::PrimitiveIndex => [&msl::CANDIDATE_PRIMITIVE, &msl::HIT_PRIMITIVE],
        Field::Barycentrics => [&msl::CANDIDATE_BARYCENTRICS, &msl::HIT_BARYCENTRICS],
        Field::FrontFace => [&msl::CANDIDATE_FRONT, &msl::HIT_FRONT],
        Field::ObjectRayOrigin => [&msl::CANDIDATE_ORIGIN, &msl::HIT_ORIGIN],
        Field::ObjectRayDirection => [&msl::CANDIDATE_DIRECTION, &msl::HIT_DIRECTION],
        Field::ObjectToWorld => [&msl::CANDIDATE_TO_WORLD, &msl::HIT_TO_WORLD],
        Field::WorldToObject => [&msl::CANDIDATE_TO_OBJECT, &msl::HIT_TO_OBJECT],
        _ => {
            let feature = format!("asking a ray query for `{field}`");
            return Err(Error::unsupported(
                feature,
                "Metal's queries do not tell it",
            ));
        }
    };
    Ok(Getters {
        candidate,
        committed,
    })
}

/// The fields that Metal states as a test of another kind.
fn classify(b: &mut Builder<'_>, inst: InstId) -> ValueId {
    let (op, query) = (b.module.op(inst), b.module.operand(inst, 0));
    let ask = |b: &mut Builder<'_>, test| b.op(Op::Dialect(test), &[query]);
    match op {
        Op::RayQueryCandidate(RayQueryField::Type) => {
            let is_triangle = ask(b, &msl::CANDIDATE_IS_TRIANGLE);
            b.select(is_triangle, 0u32, 1u32)
        }
        Op::RayQueryCommitted(RayQueryField::Type) => {
            let (is_triangle, is_box) = (ask(b, &msl::HIT_IS_TRIANGLE), ask(b, &msl::HIT_IS_BOX));
            let otherwise = b.select(is_box, 2u32, 0u32);
            b.select(is_triangle, 1u32, otherwise)
        }
        _ => {
            let is_transparent = ask(b, &msl::BOX_IS_NON_OPAQUE);
            b.not(is_transparent)
        }
    }
}

/// Gives the instruction the operands of the function that it returns.
fn initialize(module: &mut Module, inst: InstId) -> &'static DialectOp {
    if let [query, scene, flags, mask, origin, near, direction, far] = *module.operands(inst) {
        let b = &mut Builder::before(module, inst);
        let ty = b.module.types.intern(Type::Dialect(&msl::PARAMS, None));
        let params = b.var(ty, None);
        b.named("params", params);
        for (bit, call) in FLAGS {
            let set = |b: &mut Builder<'_>| _ = b.effect(Op::Dialect(call), &[params]);
            match b.module.constant_u32(flags) {
                Some(flags) if flags & bit != 0 => set(b),
                Some(_) => {}
                None => {
                    let flag = b.and(flags, bit);
                    let is_set = b.ne(flag, 0u32);
                    b.when(is_set, set);
                }
            }
        }
        let ray = b.op(Op::Dialect(&msl::MAKE_RAY), &[origin, direction, near, far]);
        // Vulkan looks at eight bits of the mask, and Metal may look at all.
        let (mask, params) = (b.and(mask, 0xffu32), b.load(params));
        module.set_operands(inst, &[query, ray, scene, mask, params]);
    }
    &msl::RESET
}
