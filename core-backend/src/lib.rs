//! The trait through which Orchil's driver runs a writer.
//!
//! A [`Backend`] brings its name and extensions, its settings, its part of reflection and its
//! writer. The `orchil` crate gives it the options file, the choice of entry point, linking,
//! reflection, batches and the command line.
//!
//! ```
//! use orchil_core_backend::values::switch;
//! use orchil_core_backend::{Backend, Request, Setting, Written, settings};
//! use orchil_core_ir::Module;
//! use orchil_core_transform::{Error, Runner};
//!
//! /// Lists the functions of a shader.
//! #[derive(Clone, Debug, Default)]
//! struct Listing {
//!     capitals: bool,
//! }
//!
//! impl Backend for Listing {
//!     type Error = Error;
//!     const NAME: &str = "listing";
//!     const EXTENSIONS: &[&str] = &["txt"];
//!     const SETTINGS: &[Setting<Self>] = settings! { |listing, text|
//!         "Listing" {
//!             /// Write the names in capital letters
//!             "capitals": Switch => listing.capitals = switch(text)?;
//!         }
//!     };
//!
//!     fn write(&self, module: &mut Module, _: Request, _: &mut Runner) -> Result<Written, Error> {
//!         let names = module.functions().map(|one| format!("{}\n", module[one].name));
//!         let text: String = names.collect();
//!         Ok(Written::new(if self.capitals { text.to_uppercase() } else { text }))
//!     }
//! }
//! ```

mod details;
mod setting;
pub mod values;
mod written;

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

use orchil_core_ir::Module;
use orchil_core_transform::bindings::{self, Declaration, Origin, SlotClass, StageLayout};
use orchil_core_transform::specialize::Scope;
use orchil_core_transform::{Runner, Zeroing, shader_io};

pub use details::{Detail, Details};
pub use setting::{Setting, Takes};
pub use written::{Resource, Varying, Warning, Written};

/// An output format. A value of the type holds the options that only this format has.
pub trait Backend:
    Clone + Debug + Default + Send + Sync + UnwindSafe + RefUnwindSafe + 'static
{
    /// Why a shader is refused: usually [`orchil_core_transform::Error`]. The driver needs it to
    /// convert into `orchil::Error`.
    type Error;

    /// The value of the `format` setting, and the format's table in an options file.
    const NAME: &'static str;

    /// The file extensions that pick this format, without dots. A batch writes the first.
    const EXTENSIONS: &'static [&'static str];

    /// The options that can be set from text: see [`settings!`]. Several backends may have the same
    /// key if it takes the same values, and each of them is then set.
    const SETTINGS: &'static [Setting<Self>] = &[];

    /// The classes of slot that the writer places resources in.
    const SLOT_CLASSES: &'static [SlotClass] = &[];

    /// The specialization constants that the format cannot leave open. The driver fixes them.
    fn specialization(&self) -> Scope {
        Scope::All
    }

    /// Corrects what the driver has inferred of a declared resource from the
    /// [slot classes](Self::SLOT_CLASSES). `None` says that it takes no slot.
    fn amend(&self, declared: Declaration) -> Option<Declaration> {
        Some(declared)
    }

    /// How far the stages of a pipeline must agree on their slots, unless the user asks for more.
    fn slot_sharing(&self) -> Sharing {
        Sharing::AddedBuffers
    }

    /// Whether the writer needs [`Request::layout`]. That costs a translation of each linked stage.
    fn needs_layout(&self) -> bool {
        false
    }

    /// Raises and prints a valid module of core IR that has one entry point.
    fn write(
        &self,
        module: &mut Module,
        request: Request,
        runner: &mut Runner<'_>,
    ) -> Result<Written, Self::Error>;
}

/// How far linked stages agree on their slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Sharing {
    /// Not at all: each stage has slots of its own.
    None,
    /// An added buffer has one place in all stages, which no stage declares for anything else.
    AddedBuffers,
    /// Every resource has one place in all stages.
    All,
}

/// The options that mean the same for every backend.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// The entry point's name in the output, if it is not to keep its own.
    pub entry_name: Option<String>,
    /// Where resources go, and which are declared. It is for [`bindings::run`].
    pub bindings: bindings::Options,
    /// Changes to inputs and outputs, and the linked stages. It is for [`shader_io::run`].
    pub io: shader_io::Options,
    /// Which unset variables start as zero. It is for
    /// [`declare_variables_with`](orchil_core_transform::declare_variables_with).
    pub zeroing: Zeroing,
    /// Whether reflection is wanted. If not, the writer may skip what only reflection shows.
    pub reflect: bool,
    /// The names that the user has chosen for blocks, for a format whose host looks blocks up.
    pub block_names: BTreeMap<Origin, String>,
    /// Where the resources of this stage and of each linked one go, in the order of the stages, if
    /// the backend [needs](Backend::needs_layout) that.
    pub layout: Option<Vec<StageLayout>>,
}
