//! Notes the version that each type, operation and attribute needs, and refuses those that no version
//! has in this stage. It comes last, so that it sees what the other passes have made. It changes nothing.

use orchil_core_ir::{
    AddressSpace, Attributes, Builtin, Culprit, FunctionId, Image, ImageUsage, InstId, ModeFlags,
    Module, Op, Opcode, Stage, Type, TypeId,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::Direction;

use super::needs::Needs;
use super::used_types::each_used_type;
use crate::dialect::Spelling;
use crate::target::{Since, Version};
use crate::{builtins, dialect};

const LONG_INTEGERS: Since = Since::both(Version::V2_2);
const LONG_INTEGERS_IN_BUFFERS: Since = Since::both(Version::V2_3);
const FLOAT_ATOMICS: Since = Since::both(Version::V3_0);
const MULTISAMPLED_ARRAYS: Since = Since::new(Version::V2_1, Version::V2_3);
const WRITABLE_TEXTURE_ARRAYS: Since = Since::new(Version::V2_1, Version::V2_2);
const FRAMEBUFFER_FETCH: Since = Since::new(Version::V2_3, Version::V2_1);
const POST_DEPTH_COVERAGE: Since = Since::new(Version::V2_3, Version::V2_1);
const HELPER_QUERY: Since = Since::new(Version::V2_1, Version::V2_3);
const SIMD_VOTES: Since = Since::new(Version::V2_1, Version::V2_2);

const MAY_NEED_A_VERSION: &[Opcode] = &[
    Opcode::Dialect,
    Opcode::SubgroupElect,
    Opcode::SubgroupAll,
    Opcode::SubgroupAny,
    Opcode::IsHelper,
];

pub(super) fn run(module: &Module, entry: FunctionId, needs: &mut Needs) -> Result<(), Error> {
    let Some(entry_point) = module[entry].entry_point.as_deref() else {
        return Ok(());
    };
    let stage = entry_point.stage;
    let classify = |ty, is_in_buffer| of_type(module, ty, is_in_buffer);
    each_used_type(module, classify, |ty, support| match support {
        Support::Since(since, feature) => {
            needs.note(since, feature, ty);
            Ok(())
        }
        Support::Never { feature, advice } => Err(Error::unsupported(feature, advice)),
    })?;
    for inst in module.find_codes(MAY_NEED_A_VERSION) {
        check_op(module, inst, stage, needs)?;
    }
    let inputs = || module.params(entry).iter().map(|&it| module.attributes(it));
    let has = |builtin| inputs().any(|input| input.builtin == Some(builtin));
    for &param in module.params(entry) {
        let input = module.attributes(param);
        check_io(input, stage, Direction::Input, param.into(), needs)?;
    }
    if has(Builtin::BaryCoord) && has(Builtin::BaryCoordNoPerspective) {
        let feature = "barycentrics both with and without perspective";
        return Err(Error::unsupported(
            feature,
            "a Metal function takes only one kind",
        ));
    }
    if has(Builtin::SampleMask)
        && entry_point
            .modes
            .flags
            .contains(ModeFlags::POST_DEPTH_COVERAGE)
    {
        needs.note(POST_DEPTH_COVERAGE, "post-depth coverage", entry);
    }
    let mut outputs = entry_point.output.members.iter();
    outputs.try_for_each(|output| check_io(output, stage, Direction::Output, entry.into(), needs))
}

/// Which versions have a feature that not all have.
enum Support {
    Since(Since, &'static str),
    Never {
        feature: &'static str,
        advice: &'static str,
    },
}

fn of_type(module: &Module, ty: TypeId, is_in_buffer: bool) -> Option<Support> {
    let never = |feature, advice| Some(Support::Never { feature, advice });
    let types = &module.types;
    let is_long = ty.lanes().is_some_and(|lanes| lanes.scalar.bits() == 64);
    let is_writable =
        |image: Image| matches!(image.usage, ImageUsage::Write | ImageUsage::ReadWrite);
    let (since, feature) = match types[ty] {
        _ if is_long && is_in_buffer => (LONG_INTEGERS_IN_BUFFERS, "a 64-bit integer in a buffer"),
        _ if is_long => (LONG_INTEGERS, "a 64-bit integer or a subgroup ballot"),
        Type::Dialect(kind, Some(TypeId::F32)) if kind == &dialect::ATOMIC => {
            (FLOAT_ATOMICS, "a float atomic")
        }
        Type::AccelerationStructure | Type::RayQuery => (dialect::RAYS, "a ray query"),
        Type::Image(image) if image.scalar.bits() == 64 => {
            (dialect::TEXTURE_ATOMICS, "an image of 64-bit integers")
        }
        Type::Image(image) if image.multisampled && image.arrayed => {
            (MULTISAMPLED_ARRAYS, "a multisampled image with layers")
        }
        Type::Array(array) if types.as_image(array.element).is_some_and(is_writable) => {
            (WRITABLE_TEXTURE_ARRAYS, "an array of writable images")
        }
        Type::Array(array) if types.as_array(array.element).is_some() && is_handle(module, ty) => {
            let feature = "an array of arrays of images or samplers";
            return never(feature, "Metal's have one dimension");
        }
        Type::Array(array) if types[array.element] == Type::AccelerationStructure => {
            let feature = "an array of acceleration structures outside an argument buffer";
            return never(feature, "make its set one");
        }
        Type::Pointer(pointer) if pointer.space == AddressSpace::Texel => {
            let feature = "a texel pointer outside an atomic";
            return never(feature, "use image loads and stores");
        }
        _ => return None,
    };
    Some(Support::Since(since, feature))
}

fn is_handle(module: &Module, ty: TypeId) -> bool {
    let element = module.types.innermost(ty);
    matches!(module.types[element], Type::Image(_) | Type::Sampler(_))
}

fn check_op(module: &Module, inst: InstId, stage: Stage, needs: &mut Needs) -> Result<(), Error> {
    let op = module.op(inst);
    let (since, name) = match op {
        Op::Dialect(op) => match dialect::spelling(op) {
            Some(spelling) => (spelling.since, spelling.name),
            None => return Ok(()),
        },
        Op::SubgroupElect => (SIMD_VOTES, "simd_is_first"),
        Op::SubgroupAll => (SIMD_VOTES, "simd_all"),
        Op::SubgroupAny => (SIMD_VOTES, "simd_any"),
        Op::IsHelper => (HELPER_QUERY, "simd_is_helper_thread"),
        _ => return Ok(()),
    };
    if stage == Stage::Vertex && crosses_lanes(op) {
        let feature = "a subgroup operation in a vertex shader";
        return Err(Error::unsupported(
            feature,
            "Metal has them in kernels and fragment functions",
        ));
    }
    needs.note(since, format_args!("the function `{name}`"), inst);
    Ok(())
}

/// Whether an op of [`MAY_NEED_A_VERSION`] is a SIMD-group or quad-group function.
fn crosses_lanes(op: Op) -> bool {
    match op {
        Op::Dialect(op) => dialect::spelling(op).is_some_and(Spelling::crosses_lanes),
        _ => true,
    }
}

fn check_io(
    io: &Attributes,
    stage: Stage,
    direction: Direction,
    user: Culprit,
    needs: &mut Needs,
) -> Result<(), Error> {
    if io.color.is_some() {
        needs.note(FRAMEBUFFER_FETCH, "framebuffer fetch", user);
    }
    let Some(builtin) = io.builtin else {
        return Ok(());
    };
    let attribute = builtins::attribute(builtin, stage, direction);
    let attribute = attribute.ok_or_else(|| builtins::lacks(builtin, stage))?;
    needs.note(
        attribute.since,
        format_args!("the builtin `{builtin}`"),
        user,
    );
    Ok(())
}
