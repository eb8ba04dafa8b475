//! Named settings. The command's flags and the keys of options files come from them.

use orchil_core_backend::{self as backend, Takes};

use super::{Options, SHARED_SETTINGS};
use crate::SETTINGS;

/// What kind of value a setting takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingKind {
    /// `true` or `false`.
    Switch,
    /// One value of this form, which replaces any earlier one.
    Value(&'static str),
    /// A value of this form, which adds to the earlier ones.
    List(&'static str),
}

/// An option that can be set from text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// The key in an options file, which is also the long flag of the command.
    pub key: &'static str,
    /// What it takes.
    pub kind: SettingKind,
    /// The heading under which it is listed.
    pub group: &'static str,
    /// What it does, in one sentence.
    pub help: &'static str,
}

/// Why a setting cannot be applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// There is no such setting.
    #[error("unknown key `{0}`; choose from {keys}", keys = keys(SETTINGS))]
    UnknownKey(String),
    /// The setting does not take this value.
    #[error("invalid value `{value}` for `{key}`{}: {reason}", form(*kind))]
    #[non_exhaustive]
    InvalidValue {
        /// The setting.
        key: &'static str,
        /// What it takes.
        kind: SettingKind,
        /// What was given.
        value: String,
        /// What is wrong, or what the choices are.
        reason: String,
    },
}

pub(super) fn keys(settings: &[Setting]) -> String {
    let keys: Vec<_> = settings.iter().map(|setting| setting.key).collect();
    keys.join(", ")
}

fn form(kind: SettingKind) -> String {
    match kind {
        SettingKind::Switch => String::new(),
        SettingKind::Value(form) | SettingKind::List(form) => format!(", which takes {form}"),
    }
}

impl Setting {
    pub(super) fn refusal(&self, value: &str, reason: String) -> SettingError {
        SettingError::InvalidValue {
            key: self.key,
            kind: self.kind,
            value: value.to_owned(),
            reason,
        }
    }

    pub(crate) const fn of<T>(setting: &backend::Setting<T>) -> Self {
        Self {
            key: setting.key,
            kind: match setting.takes {
                Takes::Switch => SettingKind::Switch,
                Takes::Value(form) => SettingKind::Value(form),
                Takes::List(form) => SettingKind::List(form),
            },
            group: setting.group,
            help: setting.help,
        }
    }
}

/// Joins tables of settings at compile time. A key that two backends share is listed once.
pub(crate) struct SettingList<const ROOM: usize> {
    settings: [Setting; ROOM],
    length: usize,
}

impl<const ROOM: usize> SettingList<ROOM> {
    pub(crate) const fn new() -> Self {
        Self {
            settings: [const { Setting::of(&SHARED_SETTINGS[0]) }; ROOM],
            length: 0,
        }
    }

    pub(crate) const fn with<T>(mut self, mut table: &[backend::Setting<T>]) -> Self {
        while let [setting, rest @ ..] = table {
            if !self.has(setting.key) {
                self.settings[self.length] = Setting::of(setting);
                self.length += 1;
            }
            table = rest;
        }
        self
    }

    const fn has(&self, key: &str) -> bool {
        let mut settings = self.as_slice();
        while let [setting, rest @ ..] = settings {
            if setting.key.eq_ignore_ascii_case(key) {
                return true;
            }
            settings = rest;
        }
        false
    }

    pub(crate) const fn as_slice(&self) -> &[Setting] {
        self.settings.split_at(self.length).0
    }
}

impl Options {
    /// The [`SETTINGS`], and then those of the backends that have been [added](Self::use_backend).
    pub fn settings(&self) -> Vec<Setting> {
        let mut all = SETTINGS.to_vec();
        for setting in self.backends.added_settings() {
            if all.iter().all(|known| known.key != setting.key) {
                all.push(setting);
            }
        }
        all
    }

    pub(super) fn setting(&self, key: &str) -> Option<Setting> {
        let mut all = (SETTINGS.iter().cloned()).chain(self.backends.added_settings());
        all.find(|setting| setting.key == key)
    }

    /// Applies one of the [settings](Self::settings), as the command's flag `--key value` does.
    ///
    /// ```
    /// let mut options = orchil::Options::default();
    /// options.set("shader-model", "6.2")?;
    /// assert_eq!(options.hlsl.shader_model, orchil::ShaderModel::V6_2);
    /// # Ok::<(), orchil::SettingError>(())
    /// ```
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SettingError> {
        let unknown = || SettingError::UnknownKey(key.to_owned());
        let setting = self.setting(key).ok_or_else(unknown)?;
        let applied = match SHARED_SETTINGS.iter().find(|shared| shared.key == key) {
            Some(shared) => (shared.apply)(self, value),
            None => (self.all_backends_mut()).try_for_each(|backend| backend.set(key, value)),
        };
        applied.map_err(|reason| setting.refusal(value, reason))?;
        self.override_stage_settings(&setting, value);
        Ok(())
    }
}
