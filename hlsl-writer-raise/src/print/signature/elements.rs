//! The signature as data, for reflection.

use orchil_core_ir::{Builtin, Module, Name, TypeId};
use orchil_core_transform::shader_io::Direction;
use orchil_core_transform::text::Names;

use super::Signatures;
use crate::Options;

/// An input or output of the HLSL entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignatureElement {
    /// The name of its member or parameter.
    pub name: Name,
    /// Whether it is an input or an output.
    pub direction: Direction,
    /// Its semantic, with the index if one is written.
    pub semantic: String,
    /// Its type, among those of the raised module.
    pub ty: TypeId,
    /// The location that it holds.
    pub location: Option<u32>,
    /// The input of dual-source blending that it feeds.
    pub blend_source: Option<u32>,
    /// The builtin that it is.
    pub builtin: Option<Builtin>,
}

/// The inputs and then the outputs of the entry point, each in the order of the source, for a module
/// that [`write()`](crate::write()) has been through with these options and has given these names.
pub fn signature(module: &Module, options: &Options, names: &Names) -> Vec<SignatureElement> {
    let signatures = Signatures::of(module, options);
    let mut elements = Vec::new();
    for holder in &signatures.holders {
        let members = module.types.members(holder.ty).iter().zip(holder.members);
        elements.extend(
            members
                .enumerate()
                .filter_map(|(index, (member, attributes))| {
                    Some(SignatureElement {
                        name: names.member(holder.ty, index).into(),
                        direction: holder.direction,
                        semantic: signatures.of_member(*holder, index)?.to_string(),
                        ty: member.ty,
                        location: attributes.location,
                        blend_source: attributes.blend_source,
                        builtin: attributes.builtin,
                    })
                }),
        );
    }
    if let Some(function) = module.entry_points().last()
        && let Some(entry) = module[function].entry_point.as_deref()
    {
        elements.extend(module.params(function).iter().filter_map(|&param| {
            let attributes = module.attributes(param);
            Some(SignatureElement {
                name: module.name(param)?.clone(),
                direction: Direction::Input,
                semantic: signatures.of_parameter(entry, attributes)?.to_string(),
                ty: module.ty(param),
                location: None,
                blend_source: None,
                builtin: attributes.builtin,
            })
        }));
    }
    elements.sort_by_key(|element| element.direction == Direction::Output);
    elements
}
