//! Gives each input of a batch outputs that no other input can take, and that replace no input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::walk::{self, Finding, Found};
use super::{Batch, Message};
use crate::files::output::Destination;
use crate::files::paths::resolve;
use crate::{EntryPoint, short_stage_name};

/// One input of a batch.
pub(super) struct Input {
    pub(super) path: PathBuf,
    pub(super) resolved: PathBuf,
    /// The path of its outputs, up to their extensions.
    stem: PathBuf,
}

/// The inputs of a batch, each once.
pub(super) struct Plan {
    pub(super) inputs: Vec<Input>,
    /// The folders that cannot be read, and the inputs whose output another input has.
    pub(super) failures: Vec<Message>,
    folders: Vec<PathBuf>,
    /// That of the first format, for messages.
    extension: &'static str,
    sources: Sources,
    /// The position of the input that has each [`folded`] stem.
    owners: FxHashMap<OsString, usize>,
}

impl Plan {
    pub(super) fn new(batch: &Batch, extension: &'static str) -> Self {
        let findings = walk::find(&batch.inputs, &batch.out_dir);
        let mut plan = Self {
            inputs: Vec::with_capacity(findings.len()),
            failures: Vec::new(),
            folders: Vec::new(),
            extension,
            sources: Sources::default(),
            owners: FxHashMap::default(),
        };
        plan.sources.resolved.reserve(findings.len());
        plan.owners.reserve(findings.len());
        for finding in findings {
            match finding {
                Finding::File(found) => plan.add(found),
                Finding::Folder(path) => plan.folders.push(path),
                Finding::Failure(failure) => plan.failures.push(failure),
            }
        }
        for path in &batch.protected {
            plan.sources.insert(resolve(path));
        }
        plan
    }

    fn add(
        &mut self,
        Found {
            path,
            resolved,
            stem,
        }: Found,
    ) {
        if self.sources.insert(resolved.clone()) {
            let owner = *self
                .owners
                .entry(folded(&stem))
                .or_insert(self.inputs.len());
            match self.inputs.get(owner) {
                Some(owner) => {
                    let cause = Self::taken_by(owner, &stem, self.extension);
                    self.failures.push(Message::error(&path, cause));
                }
                None => self.inputs.push(Input {
                    path,
                    resolved,
                    stem,
                }),
            }
        }
    }

    /// The input files, and the folders that were searched.
    pub(super) fn into_sources(self) -> Vec<PathBuf> {
        let files = self.inputs.into_iter().map(|input| input.path);
        files.chain(self.folders).collect()
    }

    fn taken_by(owner: &Input, stem: &Path, extension: &str) -> String {
        let output = stem.with_added_extension(extension);
        let (output, owner) = (output.display(), owner.path.display());
        format!("not translated, since {output} is the output of {owner}")
    }

    /// The output of an input's only entry point, or of one of several that has this
    /// [suffix](suffixes): `stem.name.stage.hlsl`.
    pub(super) fn output(
        &self,
        input: &Input,
        suffix: Option<&str>,
        extension: &str,
    ) -> Result<PathBuf, String> {
        let Some(suffix) = suffix else {
            return Ok(input.stem.with_added_extension(extension));
        };
        let mut stem = input.stem.clone();
        stem.as_mut_os_string().push(suffix);
        match self.owners.get(&folded(&stem)) {
            Some(&owner) => Err(Self::taken_by(&self.inputs[owner], &stem, extension)),
            None => Ok(stem.with_added_extension(extension)),
        }
    }

    /// The destination at a path, unless the batch reads the file that is there.
    pub(super) fn destination(&self, path: PathBuf) -> Result<Destination, String> {
        let destination = Destination::new(path);
        if destination.may_exist() && self.sources.contains(destination.file()) {
            let path = destination.given().display();
            return Err(format!("its output would replace the input {path}"));
        }
        Ok(destination)
    }
}

/// `.name.stage` for each of an input's entry points. No name has dots, so that two inputs cannot
/// arrive at the same stem. Names are in ASCII, unless that would make two the same.
pub(super) fn suffixes(entries: &[EntryPoint]) -> Vec<String> {
    let suffix = |name: String, stage| format!(".{name}.{}", short_stage_name(stage));
    let in_ascii = |entry: &EntryPoint| {
        let is_other = |character: char| !character.is_ascii_alphanumeric();
        suffix(entry.name.replace(is_other, "_"), entry.stage)
    };
    let mut uses = FxHashMap::<String, usize>::default();
    for entry in entries {
        *uses.entry(in_ascii(entry).to_lowercase()).or_default() += 1;
    }
    let distinct = |entry| match in_ascii(entry) {
        plain if uses[&plain.to_lowercase()] == 1 => plain,
        _ => suffix(in_any_script(&entry.name), entry.stage),
    };
    entries.iter().map(distinct).collect()
}

/// Letters of any script stay, and other characters beyond ASCII become their numbers.
fn in_any_script(name: &str) -> String {
    let spell = |character: char| match character {
        _ if character.is_alphanumeric() => character.to_string(),
        _ if character.is_ascii() => "_".to_owned(),
        _ => format!("_u{:x}", u32::from(character)),
    };
    name.chars().map(spell).collect()
}

/// Every file that a batch reads.
#[derive(Default)]
struct Sources {
    resolved: FxHashSet<OsString>,
    /// The extensions of those paths. They rule out most outputs without the cost of resolving them.
    extensions: Vec<OsString>,
}

impl Sources {
    /// Adds a resolved path, and says whether it is new.
    fn insert(&mut self, resolved: PathBuf) -> bool {
        if !self.has_extension_of(&resolved) {
            let extension = resolved.extension().unwrap_or_default();
            self.extensions.push(extension.to_owned());
        }
        self.resolved.insert(resolved.into_os_string())
    }

    /// `file` is not itself a link, so resolving it keeps its extension.
    fn contains(&self, file: &Path) -> bool {
        self.has_extension_of(file) && self.resolved.contains(resolve(file).as_os_str())
    }

    fn has_extension_of(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        (self.extensions.iter()).any(|known| known.eq_ignore_ascii_case(extension))
    }
}

/// A path in lower case, as some file systems see it.
pub(super) fn folded(path: &Path) -> OsString {
    match path.to_str() {
        Some(text) => text.to_lowercase().into(),
        None => path.as_os_str().to_ascii_lowercase(),
    }
}
