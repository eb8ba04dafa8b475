//! The language versions and platforms, and which of them has which feature.

use std::fmt;
use std::str::FromStr;

/// A version of the Metal Shading Language, from 2.1 to 3.2. The default is 3.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    major: u8,
    minor: u8,
}

impl Version {
    /// MSL 2.1: macOS 10.14, iOS 12.
    pub const V2_1: Self = Self { major: 2, minor: 1 };
    /// MSL 2.2: macOS 10.15, iOS 13.
    pub const V2_2: Self = Self { major: 2, minor: 2 };
    /// MSL 2.3: macOS 11, iOS 14.
    pub const V2_3: Self = Self { major: 2, minor: 3 };
    /// MSL 2.4: macOS 12, iOS 15.
    pub const V2_4: Self = Self { major: 2, minor: 4 };
    /// MSL 3.0: macOS 13, iOS 16.
    pub const V3_0: Self = Self { major: 3, minor: 0 };
    /// MSL 3.1: macOS 14, iOS 17.
    pub const V3_1: Self = Self { major: 3, minor: 1 };
    /// MSL 3.2: macOS 15, iOS 18. With it the output has fences and device coherence where the
    /// shader asks for them, which only Apple silicon has.
    pub const V3_2: Self = Self { major: 3, minor: 2 };

    const ALL: [Self; 7] = [
        Self::V2_1,
        Self::V2_2,
        Self::V2_3,
        Self::V2_4,
        Self::V3_0,
        Self::V3_1,
        Self::V3_2,
    ];

    /// The number before the dot.
    pub fn major(self) -> u8 {
        self.major
    }

    /// The number after the dot.
    pub fn minor(self) -> u8 {
        self.minor
    }
}

impl Default for Version {
    fn default() -> Self {
        Self::V3_1
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl FromStr for Version {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        find_named(text, &Self::ALL)
    }
}

/// The operating system. Before MSL 2.4 the two gained features in different versions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Platform {
    /// macOS.
    #[default]
    MacOs,
    /// iOS and iPadOS.
    Ios,
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Platform::MacOs => "macos",
            Platform::Ios => "ios",
        })
    }
}

impl FromStr for Platform {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        find_named(text, &[Platform::MacOs, Platform::Ios])
    }
}

/// The text names no [`Version`], [`Platform`] or other choice of the [options](crate::Options).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one of {choices}")]
pub struct UnknownName {
    choices: String,
}

pub(crate) fn find_named<T: Copy + fmt::Display>(
    text: &str,
    choices: &[T],
) -> Result<T, UnknownName> {
    let names: Vec<String> = choices.iter().map(T::to_string).collect();
    match names.iter().position(|name| name == text) {
        Some(index) => Ok(choices[index]),
        None => Err(UnknownName {
            choices: names.join(", "),
        }),
    }
}

/// The language that the output is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Target {
    /// The highest version whose features the output may use.
    pub version: Version,
    /// The operating system.
    pub platform: Platform,
}

impl Target {
    /// This version on this platform.
    pub const fn new(version: Version, platform: Platform) -> Self {
        Self { version, platform }
    }
}

/// The first version that has a feature, on each platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Since {
    macos: Version,
    ios: Version,
}

impl Since {
    pub(crate) const ALWAYS: Self = Self::both(Version::V2_1);

    pub(crate) const fn new(macos: Version, ios: Version) -> Self {
        Self { macos, ios }
    }

    pub(crate) const fn both(version: Version) -> Self {
        Self::new(version, version)
    }

    pub(crate) fn on(self, platform: Platform) -> Version {
        match platform {
            Platform::MacOs => self.macos,
            Platform::Ios => self.ios,
        }
    }
}
