//! Reads and writes builtins with the meaning that Vulkan gives them.

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Attributes, Builder, Builtin, Module, Scalar, Stage, TypeId,
    ValueId,
};
use orchil_core_transform::shader_io::{Io, read_supplied};

use crate::LanguageOptions;
use crate::dialect::builtins;
use crate::dialect::features::DRAW_PARAMETERS;

/// The variable of a builtin input, if the shader has it.
pub(in crate::raise) fn find_builtin(module: &Module, builtin: Builtin) -> Option<ValueId> {
    (module.module_vars_in(AddressSpace::Input))
        .find(|&var| module.attributes(var).builtin == Some(builtin))
}

/// How many clip distances the shader writes for a vertex.
pub(in crate::raise) fn written_clip_distances(module: &Module) -> u32 {
    let mut outputs = module.module_vars_in(AddressSpace::Output);
    let var = outputs.find(|&var| module.attributes(var).builtin == Some(Builtin::ClipDistance));
    let first = var.and_then(|var| module.types.as_array(module.content_ty(var)));
    let arrays = std::iter::successors(first, |array| module.types.as_array(array.element));
    (arrays.last().and_then(|array| array.length.fixed())).unwrap_or(0)
}

/// Loads a builtin input that has the type `ty` in GLSL, and declares it if need be.
pub(in crate::raise) fn builtin_input(
    b: &mut Builder<'_>,
    builtin: Builtin,
    ty: TypeId,
) -> ValueId {
    let var = find_builtin(b.module, builtin).unwrap_or_else(|| {
        b.module_var(
            builtin.name(),
            AddressSpace::Input,
            ty,
            Attributes::builtin(builtin),
        )
    });
    b.load(var)
}

/// The type that GLSL gives the variable of a builtin.
fn declared_type(module: &mut Module, stage: Stage, space: AddressSpace, io: &Io) -> TypeId {
    let variable = (io.attributes.builtin).and_then(|it| builtins::variable(it, stage, space));
    let ty = match variable.is_some_and(|variable| variable.is_signed) {
        true => io.ty.with_scalar(Scalar::I32),
        false => io.ty,
    };
    let length = io.vertices.or(io.is(Builtin::SampleMask).then_some(1));
    length.map_or(ty, |length| module.types.array(ty, length))
}

/// Declares the variable of a builtin.
pub(super) fn declare(b: &mut Builder<'_>, stage: Stage, space: AddressSpace, io: &Io) -> ValueId {
    let mut attributes = Attributes::default();
    attributes.builtin = io.attributes.builtin;
    attributes.flags = io.attributes.flags & (AttributeFlags::INVARIANT | AttributeFlags::PATCH);
    attributes.xfb_buffer = io.attributes.xfb_buffer;
    attributes.xfb_stride = io.attributes.xfb_stride;
    attributes.xfb_offset = io.attributes.xfb_offset;
    let ty = declared_type(b.module, stage, space, io);
    let name = io.attributes.builtin.map_or("", Builtin::name);
    b.module_var(name, space, ty, attributes)
}

/// The value of a builtin input.
pub(super) fn read(
    b: &mut Builder<'_>,
    stage: Stage,
    io: &Io,
    options: &LanguageOptions,
) -> ValueId {
    let builtin = io.attributes.builtin.unwrap_or(Builtin::Position);
    match builtin {
        // OpenGL has no groups of devices.
        Builtin::DeviceIndex => return b.value(0u32),
        Builtin::BaseVertex | Builtin::BaseInstance | Builtin::DrawIndex => {
            return draw_parameter(b, builtin, options);
        }
        _ => {}
    }
    let known = find_builtin(b.module, builtin);
    let var = known.unwrap_or_else(|| declare(b, stage, AddressSpace::Input, io));
    let place = place(b, io, var);
    let value = b.load(place);
    if io.ty.lanes().is_none() || io.vertices.is_some() {
        return value;
    }
    let value = b.bitcast(io.ty, value);
    if builtin != Builtin::InstanceIndex || options.zero_base_instance {
        return value;
    }
    let base = draw_parameter(b, Builtin::BaseInstance, options);
    b.add(value, base)
}

/// Writes a builtin output to its variable.
pub(super) fn write(b: &mut Builder<'_>, io: &Io, var: ValueId, value: ValueId) {
    let place = place(b, io, var);
    let value = b.bitcast(b.module.content_ty(place), value);
    b.store(place, value);
}

fn place(b: &mut Builder<'_>, io: &Io, var: ValueId) -> ValueId {
    match io.is(Builtin::SampleMask) {
        true => b.access(var, [0u32]),
        false => var,
    }
}

fn draw_parameter(b: &mut Builder<'_>, builtin: Builtin, options: &LanguageOptions) -> ValueId {
    if builtin == Builtin::BaseInstance && options.zero_base_instance {
        return b.value(0u32);
    }
    if !options.version.has(&DRAW_PARAMETERS)
        && let Some(supplied) = read_supplied(b, builtin)
    {
        return supplied;
    }
    let value = builtin_input(b, builtin, TypeId::I32);
    b.bitcast(TypeId::U32, value)
}
