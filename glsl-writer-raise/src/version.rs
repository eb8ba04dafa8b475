//! The versions of GLSL.

use std::fmt;
use std::str::FromStr;

/// A version of GLSL, for OpenGL's core profile or for OpenGL ES. It is spelt `450` or `320es`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    number: u16,
    is_es: bool,
}

impl Version {
    /// OpenGL 3.3.
    pub const V330: Self = Self::desktop(330);
    /// OpenGL 4.0.
    pub const V400: Self = Self::desktop(400);
    /// OpenGL 4.1, the last that macOS has.
    pub const V410: Self = Self::desktop(410);
    /// OpenGL 4.2.
    pub const V420: Self = Self::desktop(420);
    /// OpenGL 4.3.
    pub const V430: Self = Self::desktop(430);
    /// OpenGL 4.4.
    pub const V440: Self = Self::desktop(440);
    /// OpenGL 4.5, the default.
    pub const V450: Self = Self::desktop(450);
    /// OpenGL 4.6.
    pub const V460: Self = Self::desktop(460);
    /// OpenGL ES 3.0 and WebGL 2.
    pub const ES_300: Self = Self::es(300);
    /// OpenGL ES 3.1.
    pub const ES_310: Self = Self::es(310);
    /// OpenGL ES 3.2.
    pub const ES_320: Self = Self::es(320);

    /// Every version.
    pub const ALL: &[Self] = &[
        Self::V330,
        Self::V400,
        Self::V410,
        Self::V420,
        Self::V430,
        Self::V440,
        Self::V450,
        Self::V460,
        Self::ES_300,
        Self::ES_310,
        Self::ES_320,
    ];

    pub(crate) const fn desktop(number: u16) -> Self {
        Self {
            number,
            is_es: false,
        }
    }

    const fn es(number: u16) -> Self {
        Self {
            number,
            is_es: true,
        }
    }

    /// The number in the `#version` line.
    pub const fn number(self) -> u16 {
        self.number
    }

    /// Whether it is a version of OpenGL ES.
    pub const fn is_es(self) -> bool {
        self.is_es
    }

    /// Another version for the same API.
    pub(crate) const fn with_number(self, number: u16) -> Self {
        Self { number, ..self }
    }

    /// The first version for the same API.
    pub(crate) const fn first(self) -> Self {
        if self.is_es { Self::ES_300 } else { Self::V330 }
    }
}

impl Default for Version {
    fn default() -> Self {
        Self::V450
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number, if self.is_es { "es" } else { "" })
    }
}

/// A text that names no [`Version`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no GLSL version; choose from {choices}", choices = choices())]
pub struct UnknownVersion(String);

fn choices() -> String {
    let names: Vec<_> = Version::ALL.iter().map(Version::to_string).collect();
    names.join(", ")
}

impl FromStr for Version {
    type Err = UnknownVersion;

    /// Also takes the spellings of a `#version` line: `450 core` and `320 es`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        let version = match (digits.parse(), text[digits.len()..].trim_start()) {
            (Ok(number), "" | "core") => Some(Self::desktop(number)),
            (Ok(number), "es") => Some(Self::es(number)),
            _ => None,
        };
        (version.filter(|version| Self::ALL.contains(version)))
            .ok_or_else(|| UnknownVersion(text.to_owned()))
    }
}
