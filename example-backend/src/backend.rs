//! What Orchil's driver needs to know of Slate.

use orchil_core_backend::values::number;
use orchil_core_backend::{Backend, Details, Request, Setting, Written, settings};
use orchil_core_ir::{Module, TypeId};
use orchil_core_transform::shader_io::StageInterface;
use orchil_core_transform::{EntryNames, Error, Runner, name_entry_point};

use crate::print::print_with_names;
use crate::raise_with;

/// Slate as an output format, with its options.
#[derive(Clone, Debug, Default)]
pub struct Slate {
    /// How many input registers the device has, and how many output registers.
    pub registers: Option<u32>,
}

impl Backend for Slate {
    type Error = Error;
    const NAME: &str = "slate";
    const EXTENSIONS: &[&str] = &["slate"];
    const SETTINGS: &[Setting<Self>] = settings! { |slate, text|
        "Slate" {
            /// Refuse a shader that needs more input or output registers
            "registers": Value("N") => slate.registers = Some(number(text)?);
        }
    };

    fn write(
        &self,
        module: &mut Module,
        request: Request,
        runner: &mut Runner<'_>,
    ) -> Result<Written, Error> {
        let entry = |module: &Module| module.entry_points().next().expect("the driver leaves one");
        let (main, mut io) = (entry(module), request.io);
        name_entry_point(module, main, request.entry_name.as_deref(), EntryNames::Any)?;
        // An output that the linked stage does not read needs no register.
        let stage = module[main].stage();
        if let Some(next) = stage.and_then(|stage| StageInterface::after(&io.linked, stage)) {
            io.kept_locations = Some(next.inputs.iter().map(|input| input.location).collect());
        }
        raise_with(module, &io, runner)?;

        let main = entry(module);
        let count = |ty: TypeId| module.types.element_count(ty).unwrap_or(0);
        let inputs = module
            .params(main)
            .first()
            .map_or(0, |&it| count(module.ty(it)));
        let outputs = count(module[main].return_type);
        if let Some(most) = self.registers.filter(|&most| inputs.max(outputs) > most) {
            let (what, limit) = ("the number of registers", most.into());
            return Err(Error::Limit { what, limit });
        }
        let (text, names) = print_with_names(module)?;
        let mut written = Written::new(text).with_names(names);
        written.details = Details::new()
            .with("inputs", inputs)
            .with("outputs", outputs);
        Ok(written)
    }
}
