//! The parameters of entry points, and the modifiers and semantics of their inputs and outputs.

mod elements;
mod modes;
mod semantics;

use orchil_core_ir::{
    AttributeFlags, Attributes, DialectAttribute, FunctionId, Interpolation, Primitive, Sampling,
    Stage, Type, TypeId, ValueId,
};
use orchil_core_transform::Error;
use orchil_core_transform::text::Syntax;

pub use elements::{SignatureElement, signature};
pub(super) use modes::entry_attributes;
use semantics::Holder;
pub(super) use semantics::Signatures;

use super::{Printed, Printer};
use crate::dialect::signature::{INDICES, PRIMITIVES, TASK_PAYLOAD, VERTICES};

/// The modifiers of a mesh shader's parameters.
static MESH_PARAMETERS: [(&DialectAttribute, &str); 4] = [
    (&VERTICES, "out vertices "),
    (&PRIMITIVES, "out primitives "),
    (&INDICES, "out indices "),
    (&TASK_PAYLOAD, "in payload "),
];

pub(super) fn parameter(p: &mut Printer<'_>, function: FunctionId, param: ValueId) -> Printed {
    let module = p.module;
    let Some(entry) = module[function].entry_point.as_deref() else {
        return p.parameter(param);
    };
    let (attributes, ty) = (module.attributes(param), module.ty(param));
    let mut marked = MESH_PARAMETERS.iter();
    if let Some((_, modifier)) =
        marked.find(|(marker, _)| attributes.dialect_value(marker).is_some())
    {
        p.code.push(modifier);
        return p.declarator(
            param,
            module.pointer(param).map_or(ty, |pointer| pointer.pointee),
        );
    }
    match (entry.stage, module.types.as_array(ty)) {
        (Stage::TessControl | Stage::TessEvaluation, Some(patch)) => {
            p.code.push(match entry.stage {
                Stage::TessControl => "InputPatch<",
                _ => "const OutputPatch<",
            });
            p.ty(patch.element)?;
            p.code.push(", ").integer(patch.length.fixed().unwrap_or(1));
            p.code.push("> ").name(param);
            return Ok(());
        }
        (Stage::Geometry, Some(_)) => {
            p.code.push(match entry.modes.input_primitive {
                Some(Primitive::Points) => "point ",
                Some(Primitive::Lines) => "line ",
                Some(Primitive::LinesAdjacency) => "lineadj ",
                Some(Primitive::TrianglesAdjacency) => "triangleadj ",
                _ => "triangle ",
            });
        }
        _ => {}
    }
    p.parameter(param)?;
    if let Some(semantic) = p.signatures.of_parameter(entry, attributes) {
        semantic.write(p.code.push(" : "));
    }
    Ok(())
}

/// Prints what goes before the type of a struct's member.
pub(super) fn member_prefix(
    p: &mut Printer<'_>,
    holder: Option<Holder<'_>>,
    index: usize,
) -> Printed {
    let Some(attributes) = holder.and_then(|holder| holder.members.get(index)) else {
        return Ok(());
    };
    if attributes.color.is_some() {
        return Err(Error::unsupported(
            "reading a colour attachment",
            "HLSL has no framebuffer fetch; bind the attachment as a texture",
        )
        .into());
    }
    for modifier in modifiers(attributes).iter().flatten() {
        p.code.push(modifier).push(" ");
    }
    Ok(())
}

fn modifiers(attributes: &Attributes) -> [Option<&'static str>; 3] {
    [
        (attributes.flags.contains(AttributeFlags::INVARIANT)).then_some("precise"),
        attributes.interpolation.map(|kind| match kind {
            Interpolation::NoPerspective => "noperspective",
            _ => "nointerpolation",
        }),
        attributes.sampling.map(|kind| match kind {
            Sampling::Centroid => "centroid",
            _ => "sample",
        }),
    ]
}

/// Prints what goes after the name of a struct's member.
pub(super) fn member_suffix(p: &mut Printer<'_>, holder: Option<Holder<'_>>, index: usize) {
    if let Some(semantic) = holder.and_then(|holder| p.signatures.of_member(holder, index)) {
        semantic.write(p.code.push(" : "));
    }
}

/// Prints the type of a geometry shader's stream.
pub(super) fn dialect_type(p: &mut Printer<'_>, ty: TypeId) -> Printed {
    if let Type::Dialect(kind, Some(vertex)) = p.module.types[ty]
        && let Some(name) = kind.name.strip_prefix("hlsl.")
    {
        p.code.push(name).push("<");
        p.ty(vertex)?;
        p.code.push(">");
        return Ok(());
    }
    Err(Error::unsupported("a type of another dialect", "HLSL has no such type").into())
}
