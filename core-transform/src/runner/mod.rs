//! Runs passes, validates between them, and lets an observer watch.

use std::fmt;

use orchil_core_ir::Module;
use orchil_validator::{Site, validate, validate_use_lists};

use crate::Error;

/// When the runner validates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Validation {
    /// Only the input, before the first pass. The default in release builds.
    Once,
    /// Also after every pass. The default in debug builds.
    EveryPass,
}

impl Default for Validation {
    fn default() -> Self {
        match cfg!(debug_assertions) {
            true => Self::EveryPass,
            false => Self::Once,
        }
    }
}

/// What an observer is told.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The input is about to be validated.
    Validating,
    /// The pass of this name is about to run.
    Before(&'static str, &'a Module),
    /// The pass of this name has run. The module has not been validated yet.
    After(&'static str, &'a Module),
}

type Observer<'o> = Box<dyn FnMut(Event<'_>) + 'o>;

/// Takes one module through its passes. Use a new runner for each module.
#[derive(Default)]
pub struct Runner<'o> {
    validation: Validation,
    has_validated: bool,
    /// Whether the input is valid, and nothing is left to do around a pass but to check its growth.
    only_runs_passes: bool,
    only: Option<Vec<String>>,
    observer: Option<Observer<'o>>,
}

impl fmt::Debug for Runner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner")
            .field("validation", &self.validation)
            .finish_non_exhaustive()
    }
}

impl<'o> Runner<'o> {
    /// A runner with the build's default validation.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets when to validate.
    #[must_use]
    pub fn with_validation(mut self, validation: Validation) -> Self {
        self.validation = validation;
        self.only_runs_passes = false;
        self
    }

    /// Calls `observer` around each pass, to dump or time it.
    #[must_use]
    pub fn with_observer(mut self, observer: impl FnMut(Event<'_>) + 'o) -> Self {
        self.observer = Some(Box::new(observer));
        self.only_runs_passes = false;
        self
    }

    /// Skips every pass but those named, so that a test can look at one pass of a pipeline.
    #[must_use]
    pub fn only(mut self, passes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.only = Some(passes.into_iter().map(Into::into).collect());
        self.only_runs_passes = false;
        self
    }

    /// Validates the input, unless this runner has done so already.
    pub fn validate_input(&mut self, module: &Module) -> Result<(), Error> {
        if !self.has_validated {
            self.notify(Event::Validating);
            validate(module).map_err(|fault| Error::Invalid(blamed(module, fault)))?;
            self.has_validated = true;
        }
        Ok(())
    }

    /// Runs one pass, and returns what it returns. A skipped pass returns the default.
    #[inline]
    pub fn run<T: Default, E: From<Error>>(
        &mut self,
        module: &mut Module,
        name: &'static str,
        pass: impl FnOnce(&mut Module) -> Result<T, E>,
    ) -> Result<T, E> {
        if !self.only_runs_passes && !self.begin(module, name)? {
            return Ok(T::default());
        }
        let outcome = pass(module)?;
        if !self.only_runs_passes || Error::is_overgrown(module) {
            self.end(module, name)?;
        }
        Ok(outcome)
    }

    #[cold]
    fn begin(&mut self, module: &Module, name: &'static str) -> Result<bool, Error> {
        self.validate_input(module)?;
        self.only_runs_passes =
            self.validation == Validation::Once && self.only.is_none() && self.observer.is_none();
        let is_chosen = |only: &Vec<String>| only.iter().any(|chosen| chosen == name);
        let runs = self.only.as_ref().is_none_or(is_chosen);
        if runs {
            self.notify(Event::Before(name, module));
        }
        Ok(runs)
    }

    #[cold]
    fn end(&mut self, module: &Module, pass: &'static str) -> Result<(), Error> {
        self.notify(Event::After(pass, module));
        Error::check_growth(module)?;
        if self.validation == Validation::EveryPass {
            let checked = validate(module).and_then(|()| validate_use_lists(module));
            checked.map_err(|fault| Error::Broken {
                pass,
                fault: blamed(module, fault),
            })?;
        }
        Ok(())
    }

    fn notify(&mut self, event: Event<'_>) {
        if let Some(observer) = &mut self.observer {
            observer(event);
        }
    }
}

/// Blames the part of the module that the validator has rejected.
fn blamed(module: &Module, fault: orchil_validator::Error) -> Box<orchil_validator::Error> {
    match fault.site() {
        Site::Inst(inst) => module.blame(inst),
        Site::Function(function) => module.blame(function),
        _ => {}
    }
    Box::new(fault)
}
