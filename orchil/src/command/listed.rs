//! The files that the pipelines of an options file connect with the input of a single run.
//!
//! The list has the ends of paths, so the other files lie where the input's path starts.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::files::paths::resolve;

pub(super) struct Listed<'a> {
    pipelines: &'a [Vec<PathBuf>],
    /// For each name, the positions of the pipelines that have it.
    by_name: HashMap<&'a Path, Vec<usize>>,
}

impl<'a> Listed<'a> {
    pub(super) fn new(pipelines: &'a [Vec<PathBuf>]) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (position, names) in pipelines.iter().enumerate() {
            for name in names {
                by_name.entry(name.as_path()).or_default().push(position);
            }
        }
        Self { pipelines, by_name }
    }

    /// The other files of each pipeline that has the input.
    pub(super) fn partners(&self, input: &Path) -> Vec<Vec<PathBuf>> {
        let pipelines = self.naming(input).into_iter();
        pipelines.map(|one| self.others(one, input)).collect()
    }

    /// The other files of the input's [group](crate::batch::groups), the nearest first.
    pub(super) fn group(&self, input: &Path) -> Vec<PathBuf> {
        let (mut files, mut next) = (vec![input.to_owned()], 0);
        let (mut seen, mut walked) = (HashSet::from([resolve(input)]), HashSet::new());
        while let Some(file) = files.get(next).cloned() {
            let pipelines = self.naming(&file).into_iter();
            let unwalked = pipelines.filter(|&one| walked.insert(one));
            let others = unwalked.flat_map(|one| self.others(one, &file));
            files.extend(others.filter(|other| seen.insert(resolve(other))));
            next += 1;
        }
        files.split_off(1)
    }

    /// The positions of the pipelines that have a name with which the file's path ends.
    fn naming(&self, file: &Path) -> BTreeSet<usize> {
        let mut positions = BTreeSet::new();
        for path in spellings(file) {
            let ends = path.ancestors().flat_map(|start| path.strip_prefix(start));
            for end in ends.chain([path.as_path()]) {
                positions.extend(self.by_name.get(end).into_iter().flatten());
            }
        }
        positions
    }

    /// The other files of a pipeline that has `file`.
    fn others(&self, pipeline: usize, file: &Path) -> Vec<PathBuf> {
        let names = &self.pipelines[pipeline];
        let beside = |path: PathBuf| {
            let fitting = names.iter().filter(|name| path.ends_with(name));
            let own = fitting.max_by_key(|name| name.components().count())?;
            let start = path.ancestors().nth(own.components().count());
            let start = start.unwrap_or(&path);
            let others = names.iter().filter(|&name| name != own);
            Some(others.map(|name| start.join(name)).collect())
        };
        spellings(file).find_map(beside).unwrap_or_default()
    }
}

/// A name may include folders above the current one.
fn spellings(file: &Path) -> impl Iterator<Item = PathBuf> {
    [file.to_owned()]
        .into_iter()
        .chain(std::path::absolute(file))
}
