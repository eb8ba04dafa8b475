//! Why a module could not be read, and where.

use std::fmt;

use orchil_core_ir::Place;

use crate::limits::Limit;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a module could not be read. Its `Display` says what, where, and what to do.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

/// Boxed, so that the `Result` of every small step stays small.
#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    location: Option<Location>,
    place: Option<Place>,
    /// Whether the refused item is one that the reader knows nothing about.
    is_unknown: bool,
}

/// The cause of an [`Error`].
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input has no bytes.
    #[error("the input is empty")]
    Empty,
    /// The input does not start with the magic number.
    #[error("expected a SPIR-V binary, but this {}", .0.description())]
    NotSpirv(Foreign),
    /// The input ends before the module does.
    #[error("the SPIR-V binary is cut short")]
    CutShort,
    /// The input is not a whole number of words.
    #[error("the SPIR-V binary is cut short or damaged: its {bytes} bytes are not a multiple of 4")]
    #[non_exhaustive]
    OddLength {
        /// The length of the input.
        bytes: usize,
    },
    /// The version is not one of 1.0 to 1.6.
    #[error("SPIR-V {major}.{minor} is not supported")]
    #[non_exhaustive]
    Version {
        /// The number before the dot.
        major: u8,
        /// The number after the dot.
        minor: u8,
    },
    /// The module uses something that cannot be translated faithfully.
    #[error("unsupported feature: {feature}")]
    #[non_exhaustive]
    Unsupported {
        /// The name of the feature.
        feature: String,
        /// What the author of the shader can do instead.
        advice: &'static str,
    },
    /// The module breaks a rule of SPIR-V.
    #[error("invalid SPIR-V: {reason}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong.
        reason: String,
    },
    /// The module is past one of the reader's limits.
    #[error("the module exceeds the limit on {0}")]
    Limit(Limit),
    /// A lowering pass failed, or the validator rejected the module before one.
    #[error(transparent)]
    Lowering(orchil_core_transform::Error),
}

/// What an input that is not SPIR-V looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Foreign {
    /// GLSL source.
    Glsl,
    /// The text form of SPIR-V.
    Assembly,
    /// Some other text.
    Text,
    /// Some other binary format.
    Binary,
}

/// The instruction that an [`Error`] is about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The position of its first word, counted in words from the start of the module.
    pub word_offset: u32,
    /// Its opcode as assembly spells it, if it could be decoded.
    pub opcode: Option<String>,
    /// The id that it defines or decorates.
    pub id: Option<u32>,
    /// The debug name of that id.
    pub name: Option<String>,
    /// The debug name of the function that holds it.
    pub function: Option<String>,
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The instruction at fault, if the cause is a single one.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// Where that is in the shader's source, or in terms of its names.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    pub(crate) fn with_place(mut self, place: Place) -> Self {
        self.0.place = Some(place).filter(|place| !place.is_unknown());
        self
    }

    #[cold]
    pub(crate) fn invalid(reason: impl Into<String>) -> Self {
        let reason = reason.into();
        ErrorKind::Invalid { reason }.into()
    }

    #[cold]
    pub(crate) fn unsupported(feature: impl Into<String>) -> Self {
        Self::unsupported_with(feature, "compile the shader without it")
    }

    /// Refuses an opcode or an enumerant that may come from any extension.
    #[cold]
    pub(crate) fn unknown(item: String) -> Self {
        let mut error = Self::unsupported(item);
        error.0.is_unknown = true;
        error
    }

    /// Adds to the refusal of an unknown item the extensions that it may come from.
    pub(crate) fn name_extensions(&mut self, lacking: impl FnOnce() -> Vec<String>) {
        if let ErrorKind::Unsupported { feature, .. } = &mut self.0.kind
            && self.0.is_unknown
            && let names @ [_, ..] = &lacking()[..]
        {
            let names = names.join(", ");
            *feature += &format!(", in a module that declares the unsupported {names}");
        }
    }

    #[cold]
    pub(crate) fn unsupported_with(feature: impl Into<String>, advice: &'static str) -> Self {
        let feature = feature.into();
        ErrorKind::Unsupported { feature, advice }.into()
    }

    /// Blames the instruction at `word_offset`, unless another is blamed already.
    #[cold]
    pub(crate) fn at_offset(mut self, word_offset: u32) -> Self {
        self.0.location.get_or_insert(Location {
            word_offset,
            ..Location::default()
        });
        self
    }

    pub(crate) fn location_mut(&mut self) -> Option<&mut Location> {
        self.0.location.as_mut()
    }
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(Details {
            kind,
            location: None,
            place: None,
            is_unknown: false,
        }))
    }
}

impl From<orchil_core_transform::Error> for Error {
    fn from(error: orchil_core_transform::Error) -> Self {
        ErrorKind::Lowering(error).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kind())?;
        if let Some(location) = self.location() {
            write!(f, " ({location})")?;
        }
        match self.kind().advice() {
            Some(advice) => write!(f, "; {advice}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(opcode) = &self.opcode {
            write!(f, "{opcode} ")?;
        }
        if let Some(id) = self.id {
            write!(f, "%{id} ")?;
        }
        if let Some(name) = &self.name {
            write!(f, "{name:?} ")?;
        }
        write!(f, "at word {}", self.word_offset)?;
        match &self.function {
            Some(function) => write!(f, ", in function {function:?}"),
            None => Ok(()),
        }
    }
}

impl ErrorKind {
    fn advice(&self) -> Option<&'static str> {
        Some(match self {
            Self::Empty => {
                "expected a SPIR-V binary, so check the step that should have written it"
            }
            Self::NotSpirv(foreign) => foreign.advice(),
            Self::CutShort | Self::OddLength { .. } => {
                "compile it again, or copy it in binary mode"
            }
            Self::Version { .. } => "compile for a version from 1.0 to 1.6",
            Self::Unsupported { advice, .. } => advice,
            Self::Invalid { .. } => "check the module with spirv-val",
            Self::Limit(limit) => limit.advice(),
            Self::Lowering(_) => return None,
        })
    }
}

impl Foreign {
    /// Guesses from the start of `bytes`. The guess only chooses the words of a message.
    pub(crate) fn recognize(bytes: &[u8]) -> Self {
        const SAMPLE_BYTES: usize = 8192;
        // Dropping zero bytes makes the ASCII of a UTF-16 file readable too.
        let sample = bytes.iter().take(SAMPLE_BYTES).filter(|&&byte| byte != 0);
        let sample: Vec<u8> = sample.copied().collect();
        let text = String::from_utf8_lossy(&sample);
        let has_any = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        if sample.is_empty() || text.chars().any(|c| c.is_control() && !c.is_whitespace()) {
            Self::Binary
        } else if has_any(&["; SPIR-V", "OpCapability", "OpMemoryModel"]) {
            Self::Assembly
        } else if has_any(&["#version", "gl_Position", "layout(", "layout ("]) {
            Self::Glsl
        } else {
            Self::Text
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Glsl => "looks like GLSL source",
            Self::Assembly => "looks like SPIR-V assembly",
            Self::Text => "is text",
            Self::Binary => "does not start with the SPIR-V magic number",
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Glsl => "compile it first: `glslang -V shader.frag -o shader.spv`",
            Self::Assembly => "assemble it first: `spirv-as shader.spvasm -o shader.spv`",
            Self::Text | Self::Binary => {
                "make one from shader source with `glslang -V`, `dxc -spirv` or `slangc -target spirv`"
            }
        }
    }
}
