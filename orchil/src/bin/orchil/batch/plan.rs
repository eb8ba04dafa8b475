//! Gives each input of a batch outputs that no other input can take, and that replace no input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use orchil::{EntryPoint, Format, short_stage_name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::walk::{self, Found};
use crate::arguments::Arguments;
use crate::failure::Failure;
use crate::output::Destination;
use crate::paths::resolve;

/// One input of a batch.
pub(super) struct Input {
    pub(super) path: PathBuf,
    /// The path of its outputs, up to their extensions.
    stem: PathBuf,
}

/// The inputs of a batch, each once.
pub(super) struct Plan {
    pub(super) inputs: Vec<Input>,
    /// The folders that cannot be read, and the inputs whose output another input has.
    pub(super) failures: Vec<Failure>,
    format: Format,
    sources: Sources,
    /// The position of the input that has each [`folded`] stem.
    owners: FxHashMap<OsString, usize>,
}

impl Plan {
    pub(super) fn new(arguments: &Arguments, out_dir: &Path, format: Format) -> Self {
        let findings = walk::find(&arguments.inputs, out_dir);
        let mut plan = Self {
            inputs: Vec::with_capacity(findings.len()),
            failures: Vec::new(),
            format,
            sources: Sources::default(),
            owners: FxHashMap::default(),
        };
        plan.sources.resolved.reserve(findings.len());
        plan.owners.reserve(findings.len());
        for found in findings {
            if let Err(failure) = found.and_then(|found| plan.add(found)) {
                plan.failures.push(failure);
            }
        }
        for path in arguments.other_inputs() {
            plan.sources.insert(resolve(path));
        }
        plan
    }

    fn add(&mut self, found: Found) -> Result<(), Failure> {
        let Found { path, stem, .. } = found;
        if self.sources.insert(found.resolved) {
            let owner = *self
                .owners
                .entry(folded(&stem))
                .or_insert(self.inputs.len());
            if let Some(owner) = self.inputs.get(owner) {
                return Err(Failure::file(&path, self.taken_by(owner, &stem)));
            }
            self.inputs.push(Input { path, stem });
        }
        Ok(())
    }

    fn taken_by(&self, owner: &Input, stem: &Path) -> String {
        let output = stem.with_added_extension(self.format.extension());
        let (output, owner) = (output.display(), owner.path.display());
        format!("not translated, since {output} is the output of {owner}")
    }

    /// The output of an input's only entry point, or of one of several: `stem.name.stage.hlsl`.
    pub(super) fn output(
        &self,
        input: &Input,
        one_of_several: Option<&EntryPoint>,
    ) -> Result<PathBuf, String> {
        let extension = self.format.extension();
        let Some(entry) = one_of_several else {
            return Ok(input.stem.with_added_extension(extension));
        };
        // Without dots in the name, two inputs cannot arrive at the same stem.
        let is_unsafe = |c: char| !c.is_ascii_alphanumeric();
        let name = entry.name.replace(is_unsafe, "_");
        let suffix = format!(".{name}.{}", short_stage_name(entry.stage));
        let mut stem = input.stem.clone();
        stem.as_mut_os_string().push(suffix);
        match self.owners.get(&folded(&stem)) {
            Some(&owner) => Err(self.taken_by(&self.inputs[owner], &stem)),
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
    path.as_os_str().to_ascii_lowercase()
}
