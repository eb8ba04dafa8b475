//! Gives an entry point the name by which the host will look it up.
//!
//! ```text
//! %main = @compute func() { .. }   =>   %blur = @compute func() { .. }
//! ```

use orchil_core_ir::{FunctionId, Module, Name, join_name};

use crate::Error;
use crate::text::identifier;

/// Which names a target allows an entry point.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum EntryNames<'r> {
    /// Any. A text printer still changes one that is no identifier, and reflection then has it.
    Any,
    /// Identifiers that are not reserved.
    Identifiers {
        /// The language, for messages.
        language: &'r str,
        /// Whether the language reserves a word.
        is_reserved: &'r dyn Fn(&str) -> bool,
    },
}

/// Names an entry point as the user has `chosen`, and fails if the target does not allow that name.
/// Without a choice it keeps the nearest name to its own: a reserved `main` becomes `main0`.
pub fn name_entry_point(
    module: &mut Module,
    entry: FunctionId,
    chosen: Option<&str>,
    allowed: EntryNames<'_>,
) -> Result<(), Error> {
    let wanted = chosen.unwrap_or(&module[entry].name);
    let EntryNames::Identifiers {
        language,
        is_reserved,
    } = allowed
    else {
        module[entry].name = Name::new(wanted);
        return Ok(());
    };
    let name = identifier(wanted);
    module[entry].name = match chosen {
        Some(chosen) if name != chosen || is_reserved(chosen) => {
            return Err(Error::Option(format!(
                "the entry point cannot be named {chosen:?}: {language} reserves that name, or it is no identifier"
            )));
        }
        _ if !is_reserved(&name) => name,
        _ if name == "main" => "main0".into(),
        _ => identifier(&join_name(&[&name, "_0"])),
    };
    Ok(())
}
