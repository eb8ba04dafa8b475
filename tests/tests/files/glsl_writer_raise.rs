//! The GLSL writer: one of its passes, or all of them and the printer.

use orchil::Backend;
use orchil_core_ir::Module;
use orchil_glsl_writer_raise::{self as glsl, DIALECT, LanguageOptions, Options};

use crate::case::{Case, Outcome};

pub(crate) fn run(case: &Case) -> Outcome {
    let mut module = case.module(&[&DIALECT]);
    let options = options(case, &mut module);
    let report = glsl::raise(&mut module, &options, &mut case.runner())?;
    case.assert_passes_have_run();
    let warnings = report.warnings.iter();
    let warnings: String = warnings
        .map(|it| format!("// warning: {}\n", it.code()))
        .collect();
    let text = match case.passes.last().map(String::as_str) {
        Some("print") => glsl::print(&module, &options, &report)?,
        Some("requirements") => {
            let (version, extensions) = (report.lowest_version, report.extensions);
            format!("lowest version: {version}\nextensions: {extensions:?}\n")
        }
        _ => module.to_string(),
    };
    Ok(warnings + &text)
}

fn options(case: &Case, module: &mut Module) -> Options {
    let mut options = Options::default();
    for setting in case.options() {
        let value = if setting.value.is_empty() {
            "true"
        } else {
            &setting.value
        };
        match LanguageOptions::SETTINGS
            .iter()
            .find(|own| own.key == setting.key)
        {
            Some(own) => (own.apply)(&mut options.language, value).expect("the value is valid"),
            None if crate::shader_io::set(&mut options.io, setting, module) => {}
            None => panic!("no option is called `{}`", setting.key),
        }
    }
    options
}
