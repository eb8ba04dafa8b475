//! Asks textures for their size, levels, samples and level of detail.
//!
//! ```text
//!                                       %texture_size = func(%source, %lod):vec2<u32> {
//!                                         hlsl.method_GetDimensions %source, %lod, %w, %h, %levels
//!                                         ret (construct (load %w), (load %h))
//!                                       }
//! %size = image_size %image, %lod  =>   %size = call %texture_size, %image, %lod
//! ```

use orchil_core_ir::{
    AttributeFlags, Builder, FunctionId, Image, InstId, Module, Op, Opcode, Scalar, SmallMap,
    TypeId, ValueId,
};
use orchil_core_transform::Error;
use smallvec::SmallVec;

use super::images::texture_and_sampler;
use crate::dialect::{self, call, perform};

const QUERIES: [Opcode; 4] = [
    Opcode::ImageSize,
    Opcode::ImageLevels,
    Opcode::ImageSamples,
    Opcode::ImageLod,
];

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let mut helpers = Helpers::default();
    for inst in module.find_codes(&QUERIES) {
        let Some(image) = module.types.as_image(module.ty(module.operand(inst, 0))) else {
            continue;
        };
        let b = &mut Builder::replacing(module, inst);
        let answer = match b.module.op(inst) {
            Op::ImageLod => level_of_detail(b, inst)?,
            Op::ImageLevels if !dialect::has_levels(image) => b.value(1u32),
            _ => helpers.ask(b, inst, image),
        };
        module.replace_inst(inst, answer);
    }
    Ok(())
}

fn level_of_detail(b: &mut Builder<'_>, query: InstId) -> Result<ValueId, Error> {
    let mut operands = texture_and_sampler(b.module, b.module.operand(query, 0))?;
    operands.push(b.module.operand(query, 1));
    let used = call(
        b,
        &dialect::CALCULATE_LEVEL_OF_DETAIL,
        TypeId::F32,
        &operands,
    );
    let computed = call(
        b,
        &dialect::CALCULATE_LEVEL_OF_DETAIL_UNCLAMPED,
        TypeId::F32,
        &operands,
    );
    Ok(b.construct(TypeId::vector(Scalar::F32, 2), &[used, computed]))
}

/// The function that answers each query, for each type of texture.
#[derive(Default)]
struct Helpers(SmallMap<(Op, TypeId), FunctionId>);

impl Helpers {
    fn ask(&mut self, b: &mut Builder<'_>, query: InstId, image: Image) -> ValueId {
        let (op, mut arguments) = (b.module.op(query), b.module.operands_vec(query));
        arguments.resize(1 + usize::from(dialect::has_levels(image)), b.value(0u32));
        if let Some(level) = arguments.get_mut(1) {
            *level = b.convert(TypeId::U32, *level);
        }
        // DXC warns that a parameter loses `globallycoherent`.
        if is_coherent(b.module, arguments[0]) {
            return dimensions(b, op, image, &arguments);
        }
        let key = (op, b.ty(arguments[0]));
        let helper =
            *(self.0).get_or_insert_with(key, || add_helper(b.module, op, image, &arguments));
        let ty = b.module[helper].return_type;
        b.typed(Op::Call(helper), ty, &arguments)
    }
}

fn is_coherent(module: &Module, texture: ValueId) -> bool {
    let load = module.def(module.root_of(texture));
    let pointer = load.and_then(|load| module.operands(load).first());
    pointer.is_some_and(|&pointer| {
        let flags = module.attributes(module.root_of(pointer)).flags;
        flags.intersects(AttributeFlags::COHERENT | AttributeFlags::VOLATILE)
    })
}

fn add_helper(module: &mut Module, op: Op, image: Image, arguments: &[ValueId]) -> FunctionId {
    let name = match op {
        Op::ImageSize => "texture_size",
        Op::ImageLevels => "texture_levels",
        _ => "texture_samples",
    };
    let helper = module.add_function(name, TypeId::VOID);
    let mut params = SmallVec::<[ValueId; 2]>::new();
    for (&argument, name) in arguments.iter().zip(["source", "lod"]) {
        let param = module.add_param(helper, module.ty(argument));
        module.set_name(param, name);
        params.push(param);
    }
    let b = &mut Builder::in_function(module, helper);
    let answer = dimensions(b, op, image, &params);
    b.ret(Some(answer));
    module[helper].return_type = module.ty(answer);
    helper
}

/// `GetDimensions` gives the size, then the levels or the samples of an image that has them. The
/// `arguments` are the texture, and a level if it has levels.
fn dimensions(b: &mut Builder<'_>, op: Op, image: Image, arguments: &[ValueId]) -> ValueId {
    let width = image.size_components();
    let mut names =
        SmallVec::<[&str; 4]>::from_slice(&["width", "height", "depth"][..width.into()]);
    if image.arrayed {
        names[usize::from(width) - 1] = "layers";
    }
    let mut operands = SmallVec::<[ValueId; 6]>::from_slice(arguments);
    if dialect::has_levels(image) {
        names.push("levels");
    } else if image.multisampled {
        names.push("samples");
    }

    let first_output = operands.len();
    for name in names {
        let output = b.var(TypeId::U32, None);
        operands.push(b.named(name, output));
    }
    perform(b, &dialect::GET_DIMENSIONS, &operands);
    let (size, count) = operands[first_output..].split_at(width.into());
    let wanted = if op == Op::ImageSize { size } else { count };
    let parts: SmallVec<[ValueId; 3]> = wanted.iter().map(|&output| b.load(output)).collect();
    b.construct(TypeId::vector(Scalar::U32, parts.len() as u8), &parts)
}
