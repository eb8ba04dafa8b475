//! Settings that apply to one stage only. They are kept as text until an entry point is chosen.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::{Options, Setting, SettingError, SettingKind};
use crate::Stage;

/// The settings that are needed before the stage is known.
const NOT_PER_STAGE: [&str; 5] = ["format", "entry", "stage", "pipeline", "for-stage"];

#[derive(Clone, Debug)]
pub(super) struct StageSetting {
    stage: Stage,
    key: &'static str,
    value: String,
}

impl Options {
    /// Applies a [setting](Self::set) to the entry points of one stage. It beats the fields and all
    /// earlier settings, and a later setting for all stages beats it.
    ///
    /// ```
    /// use orchil::{Options, Stage};
    ///
    /// let mut options = Options::default();
    /// options.set_for_stage(Stage::Geometry, "flip-y", "true")?;
    /// assert!(options.for_stage(Stage::Geometry).io.flip_y);
    /// assert!(!options.for_stage(Stage::Vertex).io.flip_y);
    /// # Ok::<(), orchil::SettingError>(())
    /// ```
    pub fn set_for_stage(
        &mut self,
        stage: Stage,
        key: &str,
        value: &str,
    ) -> Result<(), SettingError> {
        let unknown = || SettingError::UnknownKey(key.to_owned());
        let setting = self.setting(key).ok_or_else(unknown)?;
        if NOT_PER_STAGE.contains(&key) {
            return Err(setting.refusal(value, "it cannot be set for one stage".to_owned()));
        }
        let mut trial = Self {
            backends: self.backends.clone(),
            ..Self::default()
        };
        trial.set(key, value)?;
        let (key, value) = (setting.key, value.to_owned());
        self.stage_settings.push(StageSetting { stage, key, value });
        Ok(())
    }

    /// The options that an entry point of this stage is translated with.
    pub fn for_stage(&self, stage: Stage) -> Cow<'_, Self> {
        let mut options = Cow::Borrowed(self);
        for own in self.stage_settings.iter().filter(|one| one.stage == stage) {
            let options = options.to_mut();
            options.stage_settings.clear();
            // The value was checked when it was given.
            _ = options.set(own.key, &own.value);
        }
        options
    }

    /// Lets a setting for all stages take effect after those for single stages that came before it.
    pub(super) fn override_stage_settings(&mut self, setting: &Setting, value: &str) {
        let (key, earlier) = (setting.key, &mut self.stage_settings);
        if NOT_PER_STAGE.contains(&key) {
            return;
        }
        if !matches!(setting.kind, SettingKind::List(_)) {
            return earlier.retain(|one| one.key != key);
        }
        let same_key = earlier.iter().filter(|one| one.key == key);
        for stage in same_key.map(|one| one.stage).collect::<BTreeSet<_>>() {
            let value = value.to_owned();
            earlier.push(StageSetting { stage, key, value });
        }
    }
}
