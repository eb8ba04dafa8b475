//! The backends that one [`Options`] knows, each with its own options.

use std::any::Any;
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

use orchil_core_backend::values::{Parsed, choice};
use orchil_core_backend::{Backend, Request, Sharing, Written};
use orchil_core_ir::Module;
use orchil_core_transform::bindings::Declaration;
use orchil_core_transform::specialize::Scope;

use super::has_extension;
use crate::{Error, Format, Options, Runner, Setting, SlotClass, TransformError};

/// A [`Backend`] of any type.
pub(crate) trait DynBackend: Any + Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn name(&self) -> &'static str;
    fn extensions(&self) -> &'static [&'static str];
    fn slot_classes(&self) -> &'static [SlotClass];
    fn settings(&self) -> Vec<Setting>;
    /// Applies a setting, if the backend has it.
    fn set(&mut self, key: &str, value: &str) -> Parsed<()>;
    fn scope(&self) -> Scope;
    /// The resources of a module, as this backend would place them.
    fn declarations(&self, module: &Module) -> Vec<Declaration>;
    fn sharing(&self) -> Sharing;
    fn wants_layout(&self) -> bool;
    fn run(&self, _: &mut Module, _: Request, _: &mut Runner<'_>) -> Result<Written, Error>;
    fn boxed_clone(&self) -> Box<dyn DynBackend>;
}

impl<B: Backend<Error: Into<Error>>> DynBackend for B {
    fn name(&self) -> &'static str {
        B::NAME
    }

    fn extensions(&self) -> &'static [&'static str] {
        B::EXTENSIONS
    }

    fn slot_classes(&self) -> &'static [SlotClass] {
        B::SLOT_CLASSES
    }

    fn settings(&self) -> Vec<Setting> {
        B::SETTINGS.iter().map(Setting::of).collect()
    }

    fn set(&mut self, key: &str, value: &str) -> Parsed<()> {
        let setting = B::SETTINGS.iter().find(|setting| setting.key == key);
        setting.map_or(Ok(()), |setting| (setting.apply)(self, value))
    }

    fn scope(&self) -> Scope {
        self.specialization()
    }

    fn declarations(&self, module: &Module) -> Vec<Declaration> {
        let inferred = Declaration::all(module, B::SLOT_CLASSES).into_iter();
        inferred.filter_map(|one| self.amend(one)).collect()
    }

    fn sharing(&self) -> Sharing {
        self.slot_sharing()
    }

    fn wants_layout(&self) -> bool {
        self.needs_layout()
    }

    fn run(
        &self,
        module: &mut Module,
        request: Request,
        runner: &mut Runner<'_>,
    ) -> Result<Written, Error> {
        self.write(module, request, runner).map_err(Into::into)
    }

    fn boxed_clone(&self) -> Box<dyn DynBackend> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn DynBackend> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// The formats whose backends are public fields of [`Options`].
const IN_FIELDS: [Format; 3] = [Format::Hlsl, Format::Msl, Format::Spirv];

/// The backends that have no field of their own in [`Options`].
#[derive(Clone, Debug)]
pub(crate) struct Backends {
    built_in: Vec<Box<dyn DynBackend>>,
    /// Those from outside. [`Format::Other`] stands for the last.
    added: Vec<Box<dyn DynBackend>>,
}

impl Default for Backends {
    fn default() -> Self {
        let formats = Format::ALL.iter().filter(|one| !IN_FIELDS.contains(one));
        Self {
            built_in: formats.filter_map(|format| format.new_backend()).collect(),
            added: Vec::new(),
        }
    }
}

impl Backends {
    /// The settings of the backends from outside.
    pub(crate) fn added_settings(&self) -> impl Iterator<Item = Setting> {
        self.added.iter().flat_map(|backend| backend.settings())
    }
}

impl Options {
    /// Translates with a backend, and gives its options to change.
    ///
    /// This is also how a backend from outside joins: [`set`](Self::set) and options files then
    /// know its name and its settings.
    ///
    /// ```
    /// let mut options = orchil::Options::default();
    /// options.use_backend::<orchil::MslOptions>().framebuffer_fetch = true;
    /// assert_eq!(options.format, orchil::Format::Msl);
    /// ```
    pub fn use_backend<B: Backend<Error: Into<Error>>>(&mut self) -> &mut B {
        if self.backend::<B>().is_none() {
            self.backends.added.push(Box::<B>::default());
        }
        self.select(B::NAME);
        let mut all = self.all_backends_mut();
        let own = all.find_map(|backend| (backend as &mut dyn Any).downcast_mut());
        own.expect("the backend has just been found or added")
    }

    /// The options of a backend, if it is built in or has been [added](Self::use_backend).
    pub fn backend<B: Backend>(&self) -> Option<&B> {
        let mut all = self.all_backends();
        all.find_map(|backend| (backend as &dyn Any).downcast_ref())
    }

    /// The name of the output format, also if it is that of a backend from outside.
    pub fn format_name(&self) -> &'static str {
        (self.chosen_backend()).map_or(self.format.name(), |backend| backend.name())
    }

    /// The name of the format that a file's extension stands for.
    pub fn format_of_path(&self, path: &Path) -> Option<&'static str> {
        let fitting = self.all_backends();
        let fitting = fitting.filter(|backend| has_extension(path, backend.extensions()));
        fitting.last().map(|backend| backend.name())
    }

    pub(crate) fn chosen_backend(&self) -> Result<&dyn DynBackend, Error> {
        let chosen = match self.format {
            Format::Other => self.backends.added.last().map(|backend| &**backend),
            format => (self.all_backends()).find(|backend| backend.name() == format.name()),
        };
        let advice = "the format `other` needs a backend: call `Options::use_backend`";
        chosen.ok_or_else(|| TransformError::Option(advice.to_owned()).into())
    }

    /// Applies the `format` setting.
    pub(crate) fn set_format(&mut self, name: &str) -> Parsed<()> {
        let names: Vec<_> = self.all_backends().map(|one| one.name()).collect();
        let name = choice(name, names.iter().map(|&name| (name, name)))?;
        self.select(name);
        Ok(())
    }

    /// A backend from outside takes the place of a built-in one of the same name.
    fn select(&mut self, name: &str) {
        let added = &mut self.backends.added;
        self.format = match added.iter().rposition(|backend| backend.name() == name) {
            Some(position) => {
                added[position..].rotate_left(1);
                Format::Other
            }
            None => Format::from_name(name).unwrap_or(Format::Other),
        };
    }

    fn all_backends(&self) -> impl Iterator<Item = &dyn DynBackend> {
        let fields: [&dyn DynBackend; IN_FIELDS.len()] = [&self.hlsl, &self.msl, &self.spirv];
        let boxed = self.backends.built_in.iter().chain(&self.backends.added);
        fields.into_iter().chain(boxed.map(|backend| &**backend))
    }

    pub(crate) fn all_backends_mut(&mut self) -> impl Iterator<Item = &mut dyn DynBackend> {
        let fields: [&mut dyn DynBackend; IN_FIELDS.len()] =
            [&mut self.hlsl, &mut self.msl, &mut self.spirv];
        let boxed = (self.backends.built_in.iter_mut()).chain(&mut self.backends.added);
        fields.into_iter().chain(boxed.map(|one| &mut **one))
    }
}
