//! The WGSL writer: one of its passes, or all of them and the printer.

use orchil::backend::{Backend, Request};
use orchil_wgsl_writer_raise::{self as wgsl, DIALECT, WgslOptions};

use crate::case::{Case, Outcome};

pub(crate) fn run(case: &Case) -> Outcome {
    let mut module = case.module(&[&DIALECT]);
    let (mut options, mut request) = (WgslOptions::default(), Request::default());
    for setting in case.options() {
        match (WgslOptions::SETTINGS.iter()).find(|own| own.key == setting.key) {
            Some(own) => (own.apply)(&mut options, &setting.value)?,
            None if crate::shader_io::set(&mut request.io, setting, &mut module) => {}
            None => panic!("no option is called `{}`", setting.key),
        }
    }
    let report = wgsl::raise(&mut module, &options, &request, &mut case.runner())?;
    case.assert_passes_have_run();
    let warnings = report.warnings.iter();
    let warnings: String = warnings.map(|it| format!("// warning: {it}\n")).collect();
    Ok(match case.passes.last().map(String::as_str) {
        Some("print") => warnings + &wgsl::print(&module)?,
        _ => warnings + &module.to_string(),
    })
}
