//! Runs the selected cases in parallel and reports on them.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;

use crate::arguments::Arguments;
use crate::suites::SUITES;
use crate::tools::Tools;

type Check = Box<dyn Fn(&Bench) -> Result<()> + Send + Sync>;

/// One named check. It fails by returning an error or by panicking.
pub(crate) struct Case {
    name: String,
    check: Check,
}

impl Case {
    pub(crate) fn new(
        name: impl Into<String>,
        check: impl Fn(&Bench) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            check: Box::new(check),
        }
    }
}

/// Fails unless an error, or one of its causes, holds this text.
pub(crate) fn ensure_says(error: &anyhow::Error, text: &str) -> Result<()> {
    let message = format!("{error:#}");
    ensure!(
        message.contains(text),
        "the error does not say {text:?}: {message}"
    );
    Ok(())
}

/// What a running case works with.
pub(crate) struct Bench<'a> {
    pub(crate) tools: &'a Tools,
    /// The case's own folder, which outlives the case only under `--keep`.
    pub(crate) folder: &'a Path,
}

impl Bench<'_> {
    /// Writes a file into the case's folder and returns its path.
    pub(crate) fn save(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.folder.join(name);
        fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}

/// How many cases passed and failed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    passed: usize,
    pub(crate) failed: usize,
}

/// Runs, or only lists, the cases that the arguments select.
pub(crate) fn run(arguments: &Arguments) -> Result<Tally> {
    let suites = select(arguments)?;
    let mut total = Tally::default();
    if arguments.list {
        for case in suites.iter().flat_map(|suite| &suite.cases) {
            println!("{}", case.name);
        }
        return Ok(total);
    }

    let tools = Tools::install(arguments)?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.jobs.unwrap_or(0))
        .build()?;
    for Selection { suite, cases } in suites {
        let passes = |case: &&Case| run_and_report(case, &tools, arguments.keep.as_deref());
        let passed = pool.install(|| cases.iter().par_bridge().filter(passes).count());
        println!("{suite}: {passed} of {}", cases.len());
        total.passed += passed;
        total.failed += cases.len() - passed;
    }
    println!("{} passed, {} failed", total.passed, total.failed);
    Ok(total)
}

/// The cases of one suite that will run, under their full names.
struct Selection {
    suite: &'static str,
    cases: Vec<Case>,
}

fn select(arguments: &Arguments) -> Result<Vec<Selection>> {
    let mut selections = Vec::new();
    for suite in SUITES {
        if !arguments.selects_suite(suite.name) {
            continue;
        }
        let mut cases = (suite.cases)(arguments).with_context(|| suite.name)?;
        for case in &mut cases {
            case.name = format!("{}/{}", suite.name, case.name);
        }
        cases.retain(|case| arguments.selects_case(&case.name));
        if !cases.is_empty() {
            let suite = suite.name;
            selections.push(Selection { suite, cases });
        }
    }
    ensure!(!selections.is_empty(), "no case matches; --list names them");
    Ok(selections)
}

fn run_and_report(case: &Case, tools: &Tools, keep: Option<&Path>) -> bool {
    let outcome = run_case(case, tools, keep);
    if let Err(error) = &outcome {
        let reason = format!("{error:#}").trim_end().replace('\n', "\n    ");
        println!("FAILED {}: {reason}", case.name);
    }
    outcome.is_ok()
}

fn run_case(case: &Case, tools: &Tools, keep: Option<&Path>) -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let folder = &keep.unwrap_or(temporary.path()).join(&case.name);
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    catch_unwind(AssertUnwindSafe(|| (case.check)(&Bench { tools, folder })))
        .unwrap_or_else(|_| Err(anyhow!("it panicked; the message is on standard error")))
}
