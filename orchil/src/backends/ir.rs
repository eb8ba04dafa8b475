//! The text of the core IR, as a format.

use orchil_core_backend::{Backend, Request, Written};
use orchil_core_ir::Module;
use orchil_core_transform::specialize::Scope;
use orchil_core_transform::{Error, Runner};

/// Prints the module that the other backends would receive, so their options have no effect on it.
#[derive(Clone, Debug, Default)]
pub(super) struct IrText;

impl Backend for IrText {
    type Error = Error;
    const NAME: &str = "ir";
    const EXTENSIONS: &[&str] = &["ir"];

    fn specialization(&self) -> Scope {
        Scope::Given
    }

    fn write(&self, module: &mut Module, _: Request, _: &mut Runner<'_>) -> Result<Written, Error> {
        let mut written = Written::new(match module.shows_source_locations() {
            true => format!("{module:#}"),
            false => module.to_string(),
        });
        written.keeps_declarations = true;
        Ok(written)
    }
}
