//! WGSL as a backend: its options, and the steps from a module to the output.

use orchil_core_backend::values::{binding, number, switch};
use orchil_core_backend::{Backend, Request, Setting, Written, settings};
use orchil_core_ir::{Binding, Module, TexelFormat};
use orchil_core_transform::bindings::SlotClass;
use orchil_core_transform::specialize::Scope;
use orchil_core_transform::{Error, Runner};

use crate::{formats, print, raise, reflect};

/// The options that only WGSL has.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WgslOptions {
    /// Declares push constants as `var<immediate>`, and not as a uniform buffer.
    pub immediates: bool,
    /// The formats of storage images that declare none. A rule for one binding wins over a rule for
    /// all, and otherwise the later one.
    pub storage_formats: Vec<StorageFormat>,
    /// How many elements an array of resources without a length has.
    pub unbounded_array_length: Option<u32>,
}

/// The format of storage images that declare none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StorageFormat {
    /// The image's place in the input. Without one, it is for every image with such channels.
    pub binding: Option<Binding>,
    /// The format.
    pub format: TexelFormat,
}

impl StorageFormat {
    /// A rule with these fields.
    pub const fn new(binding: Option<Binding>, format: TexelFormat) -> Self {
        Self { binding, format }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let (place, name) = match text.split_once('=') {
            Some((place, name)) => (Some(binding(place)?), name),
            None => (None, text),
        };
        Ok(Self::new(place, formats::parse(name.trim())?))
    }
}

impl Backend for WgslOptions {
    type Error = Error;
    const NAME: &str = "wgsl";
    const EXTENSIONS: &[&str] = &["wgsl"];
    const SLOT_CLASSES: &[SlotClass] = &[SlotClass::Descriptor, SlotClass::Sampler];
    const SETTINGS: &[Setting<Self>] = settings! { |o, text|
        "WGSL" {
            /// Declare push constants as immediates, not as a uniform buffer
            "immediates": Switch => o.immediates = switch(text)?;
            /// The format of storage images that declare none, such as rgba8unorm
            "storage-format": List("[SET,BINDING=]FORMAT") => o.storage_formats.push(StorageFormat::parse(text)?);
            /// How many slots an array of resources without a length takes
            "unbounded-array-length": Value("N") => o.unbounded_array_length = Some(number(text)?);
        }
    };

    /// Which array lengths can stay open depends on where the arrays are, so a pass decides.
    fn specialization(&self) -> Scope {
        Scope::Given
    }

    fn write(
        &self,
        module: &mut Module,
        request: Request,
        runner: &mut Runner<'_>,
    ) -> Result<Written, Error> {
        let report = raise(module, self, &request, runner)?;
        let (text, names) = print::print_with_names(module)?;
        let mut written = Written::new(text).with_resources(report.resources);
        written.warnings = report.warnings;
        if request.reflect {
            reflect::describe(module, &names, &mut written);
        }
        Ok(written.with_names(names))
    }
}
