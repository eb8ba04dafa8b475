//! Names the wrapper `main`, and [moves](merge_wrapper) the code of the original entry point into it.
//! GLSL allows some calls only in `main`.

use orchil_core_ir::Module;
use orchil_core_transform::{Error, merge_wrapper};

use super::only_entry_point;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let main = only_entry_point(module)?.0;
    module[main].name = "main".into();
    merge_wrapper(module, main);
    Ok(())
}
