//! Lets a pass that runs before the driver read a builtin, whether or not the shader does.

use orchil_core_ir::{Attributes, Builder, Builtin, FunctionId, TypeId, ValueId};

use crate::part_of;

/// The value of a builtin input, built in the entry point. It comes from the parameter that is or
/// holds the builtin, with the type that it has there. Without one, a parameter of type `ty` is added.
pub fn builtin_input(
    b: &mut Builder<'_>,
    entry: FunctionId,
    builtin: Builtin,
    ty: TypeId,
) -> ValueId {
    let holder = |&param: &ValueId| Some((param, path_to(builtin, b.module.attributes(param))?));
    if let Some((param, path)) = b.module.params(entry).iter().find_map(holder) {
        return part_of(b, param, &path);
    }
    let param = b.module.add_param(entry, ty);
    b.module.set_attributes(param, Attributes::builtin(builtin));
    b.named(builtin.name(), param)
}

/// The members that lead to a builtin.
pub(crate) fn path_to(builtin: Builtin, attributes: &Attributes) -> Option<Vec<u32>> {
    if attributes.builtin == Some(builtin) {
        return Some(Vec::new());
    }
    let mut members = (0..).zip(&attributes.members);
    members.find_map(|(index, member)| Some([vec![index], path_to(builtin, member)?].concat()))
}
