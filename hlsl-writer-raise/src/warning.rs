//! What FXC will reject in a correct translation.

use std::fmt;

/// A reason why FXC is likely to reject output for shader model 5. DXC takes such a shader.
///
/// Each holds the name that the variable has in the input, if it has one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// A derivative, or a sample that needs one, depends on what was read from this UAV.
    UavGradient(Option<String>),
    /// All threads of a group write to one place in this variable, and their values may differ.
    Race(Option<String>),
}

impl Warning {
    /// A stable name for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::UavGradient(_) => "fxc-uav-gradient",
            Self::Race(_) => "fxc-race",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |name: &Option<String>, otherwise: &str| match name {
            Some(name) => format!("`{}`", name.escape_debug()),
            None => otherwise.to_owned(),
        };
        match self {
            Self::UavGradient(name) => write!(
                f,
                "a derivative or texture sample depends on data from {}, which is a UAV, and FXC \
                 rejects that (X3662): make it read-only and bind it as an SRV, or use shader model 6",
                quoted(name, "a storage resource"),
            ),
            Self::Race(name) => write!(
                f,
                "all threads of a group write to one place in {}, and FXC rejects that as a race \
                 (X3694, X3695): let one thread write, or use shader model 6",
                quoted(name, "shared memory or a storage resource"),
            ),
        }
    }
}
