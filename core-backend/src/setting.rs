//! Options that can be set from text: as flags, in an options file, or by name.

use crate::values::Parsed;

/// What a setting takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// `true` or `false`.
    Switch,
    /// One value of this form, which replaces any earlier one.
    Value(&'static str),
    /// A value of this form, which adds to the earlier ones.
    List(&'static str),
}

/// An option of a `T` that can be set from text. [`settings!`](crate::settings) makes a table.
#[derive(Debug)]
#[non_exhaustive]
pub struct Setting<T> {
    /// The key in an options file, which is also the long flag of the command.
    pub key: &'static str,
    /// What it takes.
    pub takes: Takes,
    /// The heading under which it is listed.
    pub group: &'static str,
    /// What it does, in one sentence.
    pub help: &'static str,
    /// Reads a value into the options.
    pub apply: fn(&mut T, &str) -> Parsed<()>,
}

impl<T> Setting<T> {
    /// A setting with these fields.
    pub const fn new(
        key: &'static str,
        takes: Takes,
        group: &'static str,
        help: &'static str,
        apply: fn(&mut T, &str) -> Parsed<()>,
    ) -> Self {
        Self {
            key,
            takes,
            group,
            help: help.trim_ascii(),
            apply,
        }
    }
}

/// Makes a table of [`Setting`]s, as the [crate's example](crate) shows.
///
/// Rows are grouped under headings. Each has one line of help, a key, what it [`Takes`], and how the
/// text changes the options.
#[macro_export]
macro_rules! settings {
    (|$options:ident, $text:ident| $($group:literal {$(
        #[doc = $help:literal] $key:literal: $takes:ident $(($form:expr))? => $apply:expr;
    )*})*) => {
        &[$($($crate::Setting::new(
            $key,
            $crate::Takes::$takes $(($form))?,
            $group,
            $help,
            |$options, $text| {
                $apply;
                Ok(())
            },
        ),)*)*]
    };
}
