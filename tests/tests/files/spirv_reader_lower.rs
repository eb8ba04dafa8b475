//! The reader: `.spvasm` cases go through the parser, `.ir` cases through a lowering pass.

use orchil_spirv_reader_lower::{DIALECT, lower, parse, read};

use crate::case::{Case, Outcome};

/// An assembly case shows the module after the pass that its folder is named for, or as parsed if
/// there is no such pass. Either way, the whole of lowering must accept it.
pub(crate) fn run(case: &Case) -> Outcome {
    let mut module = match case.assembly() {
        Some(text) => {
            let bytes = orchil_tests::assemble(text).unwrap_or_else(|error| panic!("{error}"));
            read(&bytes)?;
            parse(&bytes)?
        }
        None => case.module(&[&DIALECT]),
    };
    lower(&mut module, &mut case.runner())?;
    if case.assembly().is_none() {
        case.assert_passes_have_run();
    }
    Ok(module.to_string())
}
