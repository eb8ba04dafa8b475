//! Gives the entry point the name that the user asks for.
//!
//! ```text
//! %main = @compute func() { .. }   =>   %blur = @compute func() { .. }
//! ```

use orchil_core_ir::Module;
use orchil_core_transform::{EntryNames, Error, name_entry_point};

pub(super) fn run(module: &mut Module, name: Option<&str>) -> Result<(), Error> {
    let Some(name) = name else {
        return Ok(());
    };
    let entry_points: Vec<_> = module.entry_points().collect();
    let [entry_point] = entry_points[..] else {
        let count = entry_points.len();
        return Err(Error::Option(format!(
            "cannot give the name `{name}` to {count} entry points: pick one"
        )));
    };
    name_entry_point(module, entry_point, Some(name), EntryNames::Any)
}
