//! The entry points of a shader, and the one that the options ask for.

use orchil_core_ir::{FunctionId, Module, Stage};

use crate::{Error, Options, stage};

/// One entry point of a [`Shader`](crate::Shader).
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name.
    pub name: String,
    /// Its stage. JSON has its [short name](crate::short_stage_name).
    #[cfg_attr(feature = "json", serde(with = "crate::reflection::json::stage"))]
    pub stage: Stage,
}

impl EntryPoint {
    /// Whether its stage passes values to, or takes them from, other stages that it links with.
    pub fn has_neighbours(&self) -> bool {
        stage::has_neighbours(self.stage)
    }
}

impl Options {
    /// Whether an entry point has the name and the stage that these options ask for.
    pub fn selects(&self, entry: &EntryPoint) -> bool {
        self.asks_for(&entry.name, entry.stage)
    }

    fn asks_for(&self, name: &str, stage: Stage) -> bool {
        self.entry.as_ref().is_none_or(|wanted| wanted == name)
            && self.stage.is_none_or(|wanted| wanted == stage)
    }
}

/// An entry point within its module. Unlike an [`EntryPoint`], it costs no allocation.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) function: FunctionId,
    pub(crate) stage: Stage,
}

impl Entry {
    pub(crate) fn all(module: &Module) -> impl Iterator<Item = Self> {
        module.functions().filter_map(|function| {
            let stage = module[function].stage()?;
            Some(Self { function, stage })
        })
    }

    /// Those that have the name and the stage that the options ask for.
    pub(crate) fn asked_for(module: &Module, options: &Options) -> impl Iterator<Item = Self> {
        Self::all(module)
            .filter(|entry| options.asks_for(&module[entry.function].name, entry.stage))
    }

    /// The one that the options ask for.
    pub(crate) fn pick(module: &Module, options: &Options) -> Result<Self, Error> {
        let mut fitting = Self::asked_for(module, options);
        match (fitting.next(), fitting.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => Err(Error::NoEntryPoint {
                available: entry_points(module),
            }),
            (Some(_), Some(_)) => {
                let mut candidates = entry_points(module);
                candidates.retain(|entry| options.selects(entry));
                Err(Error::SeveralEntryPoints { candidates })
            }
        }
    }

    pub(crate) fn describe(self, module: &Module) -> EntryPoint {
        EntryPoint {
            name: module[self.function].name.to_string(),
            stage: self.stage,
        }
    }
}

pub(crate) fn entry_points(module: &Module) -> Vec<EntryPoint> {
    let describe = |entry: Entry| entry.describe(module);
    Entry::all(module).map(describe).collect()
}
