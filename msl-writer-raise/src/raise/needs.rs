//! Keeps track of the version of MSL that the output needs.

use std::fmt::Display;

use orchil_core_ir::{Culprit, Module};
use orchil_core_transform::{Error, LowestVersion};

use crate::target::{Since, Target, Version};

/// The target, and the lowest version for its platform that has all the features noted so far.
#[derive(Debug)]
pub(super) struct Needs {
    pub(super) target: Target,
    lowest: LowestVersion<Version, String>,
}

impl Needs {
    pub(super) fn new(target: Target) -> Self {
        let lowest = LowestVersion::new(Version::V2_1);
        Self { target, lowest }
    }

    /// Whether the target has a feature.
    pub(super) fn has(&self, since: Since) -> bool {
        since.on(self.target.platform) <= self.target.version
    }

    /// Notes that `user` uses a feature.
    pub(super) fn note(&mut self, since: Since, feature: impl Display, user: impl Into<Culprit>) {
        let version = since.on(self.target.platform);
        if version > self.lowest.version() {
            self.lowest.note_at(version, feature.to_string(), user);
        }
    }

    /// The lowest version, unless that is later than the target's.
    pub(super) fn finish(&self, module: &Module) -> Result<Version, Error> {
        let (Target { version, platform }, needed) = (self.target, self.lowest.version());
        let Some(feature) = self.lowest.missing_in(version) else {
            return Ok(needed);
        };
        self.lowest.blame(module);
        Err(Error::unsupported(
            format!("{feature} in MSL {version} for {platform}"),
            format!("it needs MSL {needed} or later"),
        ))
    }
}
