//! The MSL writer: one of its passes, or all of them and the printer.

use orchil_core_ir::{Binding, Module};
use orchil_msl_writer_raise::{self as msl, DIALECT, Options};

use crate::case::{Case, Outcome};

pub(crate) fn run(case: &Case) -> Outcome {
    let mut module = case.module(&[&DIALECT]);
    let options = options(case, &mut module);
    let report = msl::raise(&mut module, &options, &mut case.runner())?;
    case.assert_passes_have_run();
    Ok(match case.passes.last().map(String::as_str) {
        Some("print") => msl::print(&module)?,
        Some("check_version") => format!("lowest version: {}\n", report.lowest_version),
        Some("module_vars") if !report.warnings.is_empty() => report
            .warnings
            .iter()
            .map(|it| format!("warning: {it}\n"))
            .collect(),
        _ => module.to_string(),
    })
}

fn options(case: &Case, module: &mut Module) -> Options {
    let mut options = Options::default();
    for setting in case.options() {
        let value = &setting.value;
        match setting.key.as_str() {
            "version" => options.target.version = setting.parse(),
            "platform" => options.target.platform = setting.parse(),
            "entry-name" => options.entry_name = Some(value.clone()),
            "workaround" => options.workarounds.push(setting.parse()),
            "argument-buffers" => options.argument_buffers.all_sets = true,
            "argument-buffer-tier" => options.argument_buffers.tier = setting.parse(),
            "dynamic-binding" => {
                let binding = Binding::new(0, setting.parse());
                options.argument_buffers.dynamic_buffers.push(binding);
            }
            "framebuffer-fetch" => options.framebuffer_fetch = true,
            "unbounded-array-length" => options.unbounded_array_length = Some(setting.parse()),
            _ if crate::shader_io::set(&mut options.io, setting, module) => {}
            other => panic!("no option is called `{other}`"),
        }
    }
    options
}
