//! Keeps track of the version that the output needs.

use orchil_core_transform::Error;

use crate::target::{Since, Target, Version};

/// The lowest version that has all the features met so far.
#[derive(Debug)]
pub(super) struct Needs {
    pub(super) target: Target,
    pub(super) lowest: Version,
}

impl Needs {
    pub(super) fn new(target: Target) -> Self {
        let lowest = Version::V2_1;
        Self { target, lowest }
    }

    /// Whether the target has a feature.
    pub(super) fn has(&self, since: Since) -> bool {
        since.on(self.target.platform) <= self.target.version
    }

    /// Takes note of a feature, and fails if the target lacks it.
    pub(super) fn require(
        &mut self,
        since: Since,
        feature: impl std::fmt::Display,
    ) -> Result<(), Error> {
        let Target { version, platform } = self.target;
        let needed = since.on(platform);
        self.lowest = self.lowest.max(needed);
        match self.has(since) {
            true => Ok(()),
            false => Err(Error::unsupported(
                format!("{feature} in MSL {version} for {platform}"),
                format!("it needs MSL {needed} or later"),
            )),
        }
    }
}
