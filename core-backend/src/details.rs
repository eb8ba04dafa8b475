//! The keys that a backend adds to reflection.

use std::collections::BTreeMap;

/// Values by name. In JSON it is an object.
///
/// ```
/// use orchil_core_backend::Details;
///
/// let details = Details::new().with("version", 450u32).with("extensions", vec!["a", "b"]);
/// assert_eq!(details.get("version").and_then(|it| it.as_number()), Some(450));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Details(BTreeMap<String, Detail>);

impl Details {
    /// No values.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a value, or replaces it.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Detail>) -> Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }

    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<&Detail> {
        self.0.get(key)
    }

    /// The keys, in alphabetical order, with their values.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Detail)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }
}

/// One value of [`Details`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(untagged))]
#[non_exhaustive]
pub enum Detail {
    /// The key does not apply.
    Null,
    /// Yes or no.
    Flag(bool),
    /// A count, a size or a position.
    Number(u64),
    /// A name.
    Text(String),
    /// Several values.
    List(Vec<Detail>),
    /// Values by name.
    Record(Details),
}

impl Detail {
    /// The value, if it is a flag.
    pub fn as_flag(&self) -> Option<bool> {
        match *self {
            Self::Flag(flag) => Some(flag),
            _ => None,
        }
    }

    /// The value, if it is a number.
    pub fn as_number(&self) -> Option<u64> {
        match *self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The value, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The values, if it is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        match self {
            Self::List(list) => Some(list),
            _ => None,
        }
    }

    /// The values, if it is a record.
    pub fn as_record(&self) -> Option<&Details> {
        match self {
            Self::Record(record) => Some(record),
            _ => None,
        }
    }
}

macro_rules! conversions {
    ($($from:ty => $variant:ident,)*) => {$(
        impl From<$from> for Detail {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions! {
    bool => Flag,
    u32 => Number,
    u64 => Number,
    &str => Text,
    String => Text,
    Details => Record,
}

impl<T: Into<Self>> From<Option<T>> for Detail {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Detail {
    fn from(values: Vec<T>) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }
}
