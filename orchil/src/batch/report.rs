//! What a batch has done. It is the same on any number of threads.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::{Message, Severity};
use crate::Warning;

/// What a batch has written, and what it has to say.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The translations, in the order of the inputs.
    pub outputs: Vec<OutputFile>,
    /// First the unreadable folders and the inputs that share an output, then the rest in the order
    /// of the inputs, then what concerns all of them.
    pub messages: Vec<Message>,
    /// Every input file, and every folder that was searched for them.
    pub sources: Vec<PathBuf>,
}

impl Report {
    /// How many of the messages are errors.
    pub fn failures(&self) -> usize {
        let is_error = |message: &&Message| message.severity == Severity::Error;
        self.messages.iter().filter(is_error).count()
    }
}

/// The translation of one entry point to one format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutputFile {
    /// Where it is.
    pub path: PathBuf,
    /// Where its reflection is.
    pub reflection: Option<PathBuf>,
    /// The file that it was made from.
    pub input: PathBuf,
    /// The other inputs that it was linked with.
    pub linked: Vec<PathBuf>,
    /// The inputs of all pipelines that share stages with its own, directly or through others. Each
    /// of them can move its added buffers. It may be empty if `input` and `linked` are all of those.
    pub group: Arc<[PathBuf]>,
}

/// The report on some inputs that follow each other.
#[derive(Default)]
pub(super) struct Tally {
    report: Report,
    /// By the extension of their format.
    formats: BTreeMap<&'static str, FormatTally>,
    /// The warnings about the options alone, which would be the same for each output.
    general: BTreeSet<String>,
}

#[derive(Default)]
struct FormatTally {
    written: usize,
    /// How many outputs lack each constant or resource that the options name, by the warning for
    /// it. Few are in every shader, so only one that is in none gets its warning.
    lacking: BTreeMap<String, usize>,
}

impl Tally {
    pub(super) fn of_failures(failures: impl IntoIterator<Item = Message>) -> Self {
        let mut tally = Self::default();
        tally.report.messages.extend(failures);
        tally
    }

    pub(super) fn say(&mut self, message: Message) {
        self.report.messages.push(message);
    }

    /// Counts an output. `label` goes before each of its warnings.
    pub(super) fn add(
        &mut self,
        file: OutputFile,
        extension: &'static str,
        label: &str,
        warnings: Vec<Warning>,
    ) {
        let mut lacking = BTreeSet::new();
        for warning in warnings {
            match warning {
                Warning::UnknownConstant(key) => {
                    lacking.insert(format!("no shader has the specialization constant `{key}`"));
                }
                Warning::UnknownResource(key) => {
                    lacking.insert(format!("no shader has a resource `{key}` to rename"));
                }
                Warning::UnusedShift { .. } => _ = self.general.insert(warning.to_string()),
                _ => self.say(Message::warning(
                    &file.input,
                    format_args!("{label}{warning}"),
                )),
            }
        }
        let format = self.formats.entry(extension).or_default();
        format.add(1, lacking.into_iter().map(|text| (text, 1)));
        self.report.outputs.push(file);
    }

    /// This tally, followed by that of the inputs that come next.
    pub(super) fn then(mut self, next: Self) -> Self {
        self.report.outputs.extend(next.report.outputs);
        self.report.messages.extend(next.report.messages);
        self.general.extend(next.general);
        for (extension, format) in next.formats {
            let own = self.formats.entry(extension).or_default();
            own.add(format.written, format.lacking);
        }
        self
    }

    pub(super) fn finish(mut self, sources: Vec<PathBuf>) -> Report {
        for FormatTally { written, lacking } in self.formats.into_values() {
            let in_none = lacking.into_iter().filter(|&(_, count)| count == written);
            self.general.extend(in_none.map(|(text, _)| text));
        }
        let warning = |text| Message::new(Severity::Warning, None, text);
        (self.report.messages).extend(self.general.into_iter().map(warning));
        Report {
            sources,
            ..self.report
        }
    }
}

impl FormatTally {
    fn add(&mut self, written: usize, lacking: impl IntoIterator<Item = (String, usize)>) {
        self.written += written;
        for (text, count) in lacking {
            *self.lacking.entry(text).or_default() += count;
        }
    }
}
