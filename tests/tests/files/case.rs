//! One file test: reading it, and comparing or updating its second half.

use std::cell::{Cell, RefCell};
use std::error::Error;
use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use libtest_mimic::Failed;
use orchil_core_ir::{Dialect, Module};
use orchil_core_transform::{Event, Runner, Validation};

const DIVIDER: &str = "// ---- after ----\n";

/// The text that a case gives, or the error that it ends with.
pub(crate) type Outcome = Result<String, Box<dyn Error>>;

/// One `// option: key = value` line.
pub(crate) struct Setting {
    pub(crate) key: String,
    pub(crate) value: String,
    is_read: Cell<bool>,
}

impl Setting {
    pub(crate) fn parse<T: FromStr<Err: Debug>>(&self) -> T {
        let parsed = self.value.parse();
        parsed.unwrap_or_else(|error| panic!("bad value for `{}`: {error:?}", self.key))
    }
}

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) crate_name: String,
    pub(crate) passes: Vec<String>,
    options: Vec<Setting>,
    passes_run: RefCell<Vec<&'static str>>,
    path: PathBuf,
    before: String,
    after: String,
}

impl Case {
    pub(crate) fn read(root: &Path, path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).expect("the test is readable");
        let (before, after) = text.split_once(DIVIDER).unwrap_or((&text, ""));
        let relative = path.strip_prefix(root).expect("the test is under the root");
        let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
        let directives = |prefix| {
            before
                .lines()
                .filter_map(move |line| line.strip_prefix(prefix))
        };
        let passes = directives("// passes:").next().unwrap_or(&parts[1]);
        let options = directives("// option:").map(|line| {
            let (key, value) = line.split_once('=').unwrap_or((line, "true"));
            Setting {
                key: key.trim().into(),
                value: value.trim().into(),
                is_read: Cell::new(false),
            }
        });
        Self {
            name: parts.join("/"),
            crate_name: parts[0].to_string(),
            passes: passes.split(',').map(|pass| pass.trim().into()).collect(),
            options: options.collect(),
            passes_run: RefCell::default(),
            before: before.into(),
            after: after.into(),
            path,
        }
    }

    /// The module before. Text that does not parse or validate is a broken test, not an outcome.
    pub(crate) fn module(&self, dialects: &[&Dialect]) -> Module {
        let parsed = orchil_core_ir::parse(&self.before, dialects);
        let module = parsed.unwrap_or_else(|error| panic!("{error}"));
        orchil_validator::validate(&module).unwrap_or_else(|error| panic!("{error}"));
        module
    }

    /// The first half, if it is SPIR-V assembly.
    pub(crate) fn assembly(&self) -> Option<&str> {
        self.name.ends_with(".spvasm").then_some(&self.before)
    }

    /// Every option, for a caller that rejects those it does not know.
    pub(crate) fn options(&self) -> impl Iterator<Item = &Setting> {
        (self.options.iter()).inspect(|setting| setting.is_read.set(true))
    }

    /// The values of the options with this key.
    pub(crate) fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        let settings = self
            .options
            .iter()
            .filter(move |setting| setting.key == key);
        settings.map(|setting| {
            setting.is_read.set(true);
            setting.value.as_str()
        })
    }

    /// The value of an option.
    pub(crate) fn option(&self, key: &str) -> Option<&str> {
        self.values(key).next()
    }

    /// A runner that validates after each pass, and skips those that the case does not name.
    pub(crate) fn runner(&self) -> Runner<'_> {
        let note = |event: Event<'_>| {
            if let Event::Before(pass, _) = event {
                self.passes_run.borrow_mut().push(pass);
            }
        };
        let runner = Runner::new().with_validation(Validation::EveryPass);
        match self.runs_every_pass() {
            true => runner,
            false => runner.only(&self.passes).with_observer(note),
        }
    }

    fn runs_every_pass(&self) -> bool {
        matches!(self.passes[0].as_str(), "all" | "print")
    }

    /// Without this, a case under a wrong name would show a module that no pass has touched.
    pub(crate) fn assert_passes_have_run(&self) {
        let run = self.passes_run.borrow();
        for pass in self.passes.iter().filter(|_| !self.runs_every_pass()) {
            assert!(
                run.contains(&pass.as_str()),
                "no pass called `{pass}` has run"
            );
        }
    }

    pub(crate) fn compare(&self, outcome: Outcome) -> Result<(), Failed> {
        let actual = outcome.unwrap_or_else(|error| format!("error: {error}\n"));
        if actual.contains("internal error") {
            return Err(actual.into());
        }
        if let Some(unread) = self.options.iter().find(|setting| !setting.is_read.get()) {
            return Err(format!("nothing reads the option `{}`", unread.key).into());
        }
        if actual == self.after {
            return Ok(());
        }
        if std::env::var_os("UPDATE_EXPECT").is_some() {
            let text = format!("{}\n\n{DIVIDER}{actual}", self.before.trim_end());
            return Ok(fs::write(&self.path, text)?);
        }
        Err(format!("expected:\n{}\nactual:\n{actual}", self.after).into())
    }
}
