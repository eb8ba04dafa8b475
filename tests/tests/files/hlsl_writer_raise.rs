//! The HLSL writer: one of its passes, or all of them and the printer.

use orchil_core_ir::{Binding, Module, Primitive};
use orchil_hlsl_writer_raise::{self as hlsl, DIALECT, Options};

use crate::case::{Case, Outcome};

pub(crate) fn run(case: &Case) -> Outcome {
    let mut module = case.module(&[&DIALECT]);
    let options = options(case, &mut module);
    let report = hlsl::raise(&mut module, &options, &mut case.runner())?;
    case.assert_passes_have_run();
    Ok(match case.passes.last().map(String::as_str) {
        Some("print") => hlsl::print(&module, &options)?,
        Some("requirements") => format!(
            "shader model {}, 16-bit types: {}\n",
            report.lowest_shader_model, report.uses_16_bit_types
        ),
        _ => module.to_string(),
    })
}

fn options(case: &Case, module: &mut Module) -> Options {
    let mut options = Options::default();
    for setting in case.options() {
        let value = &setting.value;
        match setting.key.as_str() {
            "shader-model" => options.shader_model = setting.parse(),
            "entry-name" => options.entry_name = Some(value.clone()),
            "storage-buffers-as-uav" => options.storage_buffers_as_uav = true,
            "read-only-images-as-srv" => options.read_only_images_as_srv = true,
            "buffer-addresses-as-table" => options.buffer_addresses = hlsl::BufferAddresses::Table,
            "structured-buffers" => options.structured_buffers = true,
            "vertex-semantic" => {
                let (location, name) = value.split_once(' ').expect("a location and a name");
                let location = location.parse().expect("a location");
                options.stage.vertex_semantics.insert(location, name.into());
            }
            "add-base-indices" => options.stage.add_base_indices = true,
            "domain" => options.stage.domain = Some(Primitive::from_name(value).expect("a domain")),
            "input-patch-size" => options.stage.input_patch_size = Some(setting.parse()),
            "workgroup-count-binding" => {
                options.bindings.workgroup_count = Some(Binding::new(setting.parse(), 0));
            }
            _ if crate::shader_io::set(&mut options.io, setting, module) => {}
            other => panic!("no option is called `{other}`"),
        }
    }
    options
}
