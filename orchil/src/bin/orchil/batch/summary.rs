//! What a batch says when it ends. It is the same on any number of threads.

use std::collections::BTreeMap;
use std::path::Path;

use orchil::Warning;

use super::plan::{Input, Plan};
use crate::failure::{Failure, report};

/// What became of one entry point, or of a file that could not be read.
pub(super) type Outcome = Result<Translated, Failure>;

pub(super) struct Translated {
    pub(super) warnings: Vec<Warning>,
    /// Whether it was to be linked by name, but no other input has that name.
    pub(super) lacks_partner: bool,
}

/// The messages and totals of a run of inputs.
#[derive(Default)]
pub(super) struct Summary {
    lines: Vec<String>,
    written: usize,
    failed: usize,
    /// How many outputs lack each constant. Few constants are in every shader, so only one that is
    /// in none deserves a warning.
    lacking: BTreeMap<String, usize>,
}

impl Summary {
    pub(super) fn of_plan(plan: &Plan) -> Self {
        Self {
            lines: plan.failures.iter().map(Failure::to_string).collect(),
            failed: plan.failures.len(),
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, input: &Input, outcome: Outcome) {
        let translated = match outcome {
            Ok(translated) => translated,
            Err(failure) => {
                self.failed += 1;
                return self.lines.push(failure.to_string());
            }
        };
        self.written += 1;
        let name = input.path.display();
        if translated.lacks_partner {
            let advice = "list its pipeline with --pipeline";
            self.lines.push(format!(
                "warning: {name}: not linked, as no other input has its name; {advice}"
            ));
        }
        for warning in translated.warnings {
            match warning {
                Warning::UnknownConstant(key) => {
                    *self.lacking.entry(key.to_string()).or_default() += 1;
                }
                _ => self.lines.push(format!("warning: {name}: {warning}")),
            }
        }
    }

    /// This summary, followed by that of the inputs that come next.
    pub(super) fn then(mut self, next: Self) -> Self {
        self.lines.extend(next.lines);
        self.written += next.written;
        self.failed += next.failed;
        for (key, count) in next.lacking {
            *self.lacking.entry(key).or_default() += count;
        }
        self
    }

    /// Prints the messages, then the totals.
    pub(super) fn finish(mut self, out_dir: &Path) -> Result<(), Failure> {
        for (key, count) in self.lacking {
            if count == self.written {
                let line = format!("warning: no shader has the specialization constant `{key}`");
                self.lines.push(line);
            }
        }
        if !self.lines.is_empty() {
            report(self.lines.join("\n"));
        }
        let totals = format!("{} translated into {}", self.written, out_dir.display());
        match (self.written, self.failed) {
            (0, 0) => Err(Failure::Refused(
                "no entry point has that name and stage".into(),
            )),
            (_, 0) => {
                report(totals);
                Ok(())
            }
            (_, failed) => Err(Failure::Refused(format!("{failed} failed, {totals}"))),
        }
    }
}
