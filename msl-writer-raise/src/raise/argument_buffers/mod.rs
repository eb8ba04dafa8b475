//! Descriptor sets as argument buffers.
//!
//! [`choice`] picks the sets, and [`layout`] marks their variables with ids. Those stay variables of
//! their own while other passes give them Metal's types, and [`resolve`] replaces them last.

pub(super) mod choice;
pub(super) mod layout;
pub(super) mod resolve;

use orchil_core_ir::{Module, ValueId};

use crate::dialect::ARGUMENT_ID;
use crate::{Argument, ArgumentBuffer};

/// Whether a variable lies in an argument buffer.
pub(super) fn is_member(module: &Module, var: ValueId) -> bool {
    module.attributes(var).dialect_value(&ARGUMENT_ID).is_some()
}

/// The argument buffer that holds a variable, and the member that it is.
pub(super) fn member_of<'b>(
    buffers: &'b [ArgumentBuffer],
    module: &Module,
    var: ValueId,
) -> Option<(&'b ArgumentBuffer, &'b Argument)> {
    let attributes = module.attributes(var);
    let (id, set) = (
        attributes.dialect_value(&ARGUMENT_ID)?,
        attributes.binding?.set,
    );
    let buffer = buffers.iter().find(|buffer| buffer.set == set)?;
    let position = buffer.members.binary_search_by_key(&id, |member| member.id);
    Some((buffer, &buffer.members[position.ok()?]))
}
