//! What instructions need.

use orchil_core_ir::{
    Dimension, FunctionId, ImageArguments, ImageUsage, InstId, Module, Op, Opcode, ScanMode, Scope,
    Semantics, Stage,
};
use orchil_core_transform::Error;

use crate::dialect::features as has;
use crate::dialect::functions::optional_function;
use crate::raise::images::lacks_shadow_form;
use crate::raise::needs::Needs;

pub(super) fn check(needs: &mut Needs<'_>, main: FunctionId, stage: Stage) -> Result<(), Error> {
    let module = needs.module;
    let may_need_more = |code: Opcode| match code.plain() {
        Some(op) => {
            optional_function(op).is_some()
                || matches!(
                    op,
                    Op::ImageSize
                        | Op::ImageSamples
                        | Op::TexelPointer
                        | Op::EmitVertex
                        | Op::EndPrimitive
                )
        }
        None => !matches!(
            code,
            Opcode::Swizzle | Opcode::Call | Opcode::Exit | Opcode::Continue
        ),
    };
    for inst in module.find_by_code(may_need_more) {
        let op = module.op(inst);
        if let Some(function) = optional_function(op) {
            needs.require(function.needs, inst)?;
        }
        let waits = matches!(op, Op::Barrier(barrier) if barrier.execution > Scope::Subgroup);
        if (waits && stage == Stage::TessControl)
            || matches!(op, Op::BeginInterlock | Op::EndInterlock)
        {
            check_unconditional(module, main, inst)?;
        }
        check_op(needs, inst)?;
    }
    Ok(())
}

fn check_op(needs: &mut Needs<'_>, inst: InstId) -> Result<(), Error> {
    let (module, op) = (needs.module, needs.module.op(inst));
    let is_storage = || {
        let image = module.types.as_image(module.ty(module.operand(inst, 0)));
        image.is_some_and(|image| image.usage != ImageUsage::Sampled)
    };
    match op {
        Op::ImageSize => needs.require_if(is_storage(), &has::IMAGE_SIZE, inst),
        Op::ImageSamples => needs.require(&has::QUERY_SAMPLES, inst),
        Op::TexelPointer => needs.require(&has::IMAGE_ATOMICS, inst),
        Op::EmitVertex | Op::EndPrimitive => needs.require_if(
            !module.is_zero(module.operand(inst, 0)),
            &has::STREAMS,
            inst,
        ),
        Op::SubgroupScan(scan) if scan.mode == ScanMode::Clustered => {
            needs.require(&has::SUBGROUP_CLUSTERED, inst)
        }
        Op::SubgroupScan(_) => needs.require(&has::SUBGROUP_ARITHMETIC, inst),
        Op::Barrier(barrier) => {
            let orders_memory = barrier
                .semantics
                .intersects(Semantics::BUFFER | Semantics::IMAGE);
            needs.require_if(orders_memory, &has::MEMORY_BARRIERS, inst)?;
            needs.require_if(
                barrier.execution == Scope::Subgroup,
                &has::SUBGROUP_BASIC,
                inst,
            )
        }
        _ => ImageArguments::decode(op, module.operands(inst))
            .map_or(Ok(()), |arguments| check_texels(needs, inst, &arguments)),
    }
}

fn check_texels(
    needs: &mut Needs<'_>,
    inst: InstId,
    arguments: &ImageArguments,
) -> Result<(), Error> {
    let module = needs.module;
    let Some(image) = module.types.as_image(module.ty(arguments.image)) else {
        return Ok(());
    };
    let is_gather = matches!(module.op(inst), Op::ImageGather(_));
    let has_level = arguments.lod.is_some() || arguments.bias.is_some();
    let is_cube_array = image.dimension == Dimension::Cube && image.arrayed;
    let unknown = match () {
        () if is_gather && has_level => Some("a gather with a level or a bias"),
        () if image.usage != ImageUsage::Sampled && has_level => Some("a level of a storage image"),
        () if image.depth && is_cube_array && arguments.gradients.is_some() => {
            Some("a depth comparison in an array of cube maps with gradients")
        }
        () if arguments.residency
            && matches!(image.dimension, Dimension::D1 | Dimension::Buffer) =>
        {
            Some("the residency of a 1D image or a texel buffer")
        }
        () if !is_gather && arguments.offset.is_some_and(|it| !module.is_constant(it)) => {
            Some("a sample at a computed offset")
        }
        () if arguments
            .component
            .is_some_and(|it| !module.is_constant(it)) =>
        {
            Some("a gather of a computed channel")
        }
        () => None,
    };
    if let Some(feature) = unknown {
        return Err(Error::unsupported(feature, "GLSL has no function for it").at(module, inst));
    }
    let is_computed = arguments.offset.is_some_and(|it| !module.is_constant(it));
    let uses = [
        // A polyfill gathers from 2D images where the version cannot.
        (
            is_gather && image.dimension == Dimension::Cube,
            &has::GATHER,
        ),
        (is_computed, &has::GATHER_OFFSETS),
        (
            !is_gather && lacks_shadow_form(image, arguments),
            &has::SHADOW_LOD,
        ),
        (arguments.residency, &has::RESIDENCY),
        (arguments.min_lod.is_some(), &has::LOD_CLAMP),
    ];
    (uses.into_iter()).try_for_each(|(is_used, feature)| needs.require_if(is_used, feature, inst))
}

/// Some calls may stand only in `main` itself, outside control flow and before any `return`.
fn check_unconditional(module: &Module, main: FunctionId, inst: InstId) -> Result<(), Error> {
    let body = module[main].body();
    let mut earlier = module.walk(body).take_while(|&other| other != inst);
    if module.parent(inst) == Some(body) && !earlier.any(|other| module.op(other) == Op::Return) {
        return Ok(());
    }
    let feature = format!(
        "`{}` in control flow or in a function",
        module.op(inst).name()
    );
    let advice = "in this stage GLSL allows it only at the top level of `main`";
    Err(Error::unsupported(feature, advice).at(module, inst))
}
