//! Reads the values of settings. Each error says what would have been right.

use std::fmt::Display;
use std::str::FromStr;

use orchil_core_ir::Binding;

/// A value, or what is wrong with its text.
pub type Parsed<T> = Result<T, String>;

/// A value of a type that knows its own spellings.
pub fn named<T: FromStr<Err: Display>>(text: &str) -> Parsed<T> {
    text.trim().parse().map_err(|e: T::Err| e.to_string())
}

/// The value that has this name, among pairs of a value and its name.
pub fn choice<T>(
    text: &str,
    choices: impl IntoIterator<Item = (T, &'static str)> + Clone,
) -> Parsed<T> {
    let found = choices.clone().into_iter().find(|(_, name)| *name == text);
    found.map(|(value, _)| value).ok_or_else(|| {
        let names: Vec<_> = choices.into_iter().map(|(_, name)| name).collect();
        format!("choose from {}", names.join(", "))
    })
}

/// The one of `values` that has this `name`.
pub fn one_of<T: Copy>(text: &str, values: &[T], name: fn(T) -> &'static str) -> Parsed<T> {
    choice(text, values.iter().map(|&value| (value, name(value))))
}

/// `true` or `false`.
pub fn switch(text: &str) -> Parsed<bool> {
    choice(text, [(true, "true"), (false, "false")])
}

/// Decimal, or hexadecimal after `0x`.
pub fn number(text: &str) -> Parsed<u32> {
    let text = text.trim();
    let parsed = match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text.parse(),
    };
    parsed.map_err(|_| format!("`{text}` is not a whole number from 0 to {}", u32::MAX))
}

/// What comes before the first separator, and what comes after it.
pub fn halves(text: &str, separator: char) -> Parsed<(&str, &str)> {
    let halves = text.split_once(separator);
    halves.ok_or_else(|| format!("`{separator}` is missing"))
}

/// `SET,BINDING`
pub fn binding(text: &str) -> Parsed<Binding> {
    let (set, binding) = halves(text, ',')?;
    Ok(Binding::new(number(set)?, number(binding)?))
}

/// `SET,BINDING`, or `BINDING` in set 0.
pub fn place(text: &str) -> Parsed<Binding> {
    match text.contains(',') {
        true => binding(text),
        false => Ok(Binding::new(0, number(text)?)),
    }
}
