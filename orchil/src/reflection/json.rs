//! Reflection as JSON, and the spellings there of the types that lower crates declare.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Inspection, Reflection};

impl Reflection {
    /// The description as indented JSON.
    pub fn to_json(&self) -> String {
        indented(self)
    }
}

impl Inspection {
    /// The description as indented JSON.
    pub fn to_json(&self) -> String {
        indented(self)
    }
}

fn indented(description: &impl Serialize) -> String {
    // It cannot fail: every key is a string.
    serde_json::to_string_pretty(description).unwrap_or_default() + "\n"
}

/// The value of `used` in JSON from before that key.
pub(super) fn yes() -> bool {
    true
}

/// A value of an enum by its name, or `null`.
pub(super) mod named {
    use std::fmt::Display;
    use std::str::FromStr;

    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        value: &Option<impl Display>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        value.as_ref().map(ToString::to_string).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
        from: D,
    ) -> Result<Option<T>, D::Error> {
        let name = Option::<String>::deserialize(from)?;
        let value = name.map(|name| name.parse().map_err(D::Error::custom));
        value.transpose()
    }
}

/// A version, as a string such as `"6.2"`.
pub(super) mod version {
    use std::fmt::Display;
    use std::str::FromStr;

    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        version: &impl Display,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_str(version)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
        from: D,
    ) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}

/// A stage, by its short name.
pub(crate) mod stage {
    use super::*;
    use crate::{Stage, short_stage_name};

    pub(crate) fn serialize<S: Serializer>(stage: &Stage, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(short_stage_name(*stage))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Stage, D::Error> {
        let name = String::deserialize(from)?;
        let mut stages = Stage::ALL.iter().copied();
        let stage = stages.find(|&stage| short_stage_name(stage) == name);
        stage.ok_or_else(|| D::Error::custom(format_args!("`{name}` is no stage")))
    }
}

/// A binding or none, as `set` and `binding` or `null`.
pub(super) mod binding {
    use super::*;
    use crate::Binding;

    #[derive(Serialize, Deserialize)]
    struct Record {
        set: u32,
        binding: u32,
    }

    pub(crate) fn serialize<S: Serializer>(
        place: &Option<Binding>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let record = place.map(|Binding { set, binding }| Record { set, binding });
        record.serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Binding>, D::Error> {
        let record = Option::deserialize(from)?;
        Ok(record.map(|Record { set, binding }| Binding { set, binding }))
    }
}
