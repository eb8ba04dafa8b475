//! Gathers the version and the extensions that a shader needs.

use orchil_core_ir::{Culprit, Module};
use orchil_core_transform::{Error, LowestVersion};

use crate::dialect::features::Feature;
use crate::{Report, Version};

pub(super) struct Needs<'m> {
    pub module: &'m Module,
    pub version: Version,
    lowest: LowestVersion<u16, (&'static Feature, Culprit)>,
    extensions: Vec<&'static str>,
}

impl<'m> Needs<'m> {
    pub(super) fn new(module: &'m Module, version: Version) -> Self {
        Self {
            module,
            version,
            lowest: LowestVersion::new(version.first().number()),
            extensions: Vec::new(),
        }
    }

    /// Notes that `user` needs a feature. It fails at once if no version for this API has that.
    pub(super) fn require(
        &mut self,
        feature: &'static Feature,
        user: impl Into<Culprit>,
    ) -> Result<(), Error> {
        let (support, user) = (feature.support(self.version), user.into());
        let since = support.first().ok_or_else(|| self.refusal(feature, user))?;
        if !self.version.has(feature) {
            self.extensions.extend(support.extension.map(|it| it.name));
        }
        self.lowest.note(since, (feature, user));
        Ok(())
    }

    pub(super) fn require_if(
        &mut self,
        is_used: bool,
        feature: &'static Feature,
        user: impl Into<Culprit>,
    ) -> Result<(), Error> {
        match is_used {
            true => self.require(feature, user),
            false => Ok(()),
        }
    }

    pub(super) fn finish(mut self, report: &mut Report) -> Result<(), Error> {
        if let Some(&(feature, user)) = self.lowest.missing_in(self.version.number()) {
            return Err(self.refusal(feature, user));
        }
        self.extensions.sort_unstable();
        self.extensions.dedup();
        report.lowest_version = self.version.with_number(self.lowest.version());
        report.extensions = self.extensions;
        Ok(())
    }

    fn refusal(&self, feature: &Feature, user: Culprit) -> Error {
        let version = self.version;
        let advice = match (feature.support(version).first(), feature.desktop.first()) {
            (Some(number), _) => format!("use version {} or later", version.with_number(number)),
            (None, Some(number)) => {
                format!("OpenGL ES lacks it; desktop GLSL has it from version {number} on")
            }
            (None, None) => "no version has it".into(),
        };
        Error::unsupported(format!("{} in GLSL {version}", feature.name), advice)
            .at(self.module, user)
    }
}
