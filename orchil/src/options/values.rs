//! Reads the values of settings. Each error says what would have been right.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::str::FromStr;

use orchil_core_ir::{Binding, Primitive, Spacing, Stage, Winding};
use orchil_core_transform::bindings::{Mapping, Scheme, Shift};
use orchil_core_transform::shader_io::DepthRange;

use crate::Format;
use crate::stage::STAGE_NAMES;

pub(super) type Parsed<T> = Result<T, String>;

/// A value of a type that knows its own spellings.
pub(super) fn named<T: FromStr<Err: Display>>(text: &str) -> Parsed<T> {
    text.trim().parse().map_err(|e: T::Err| e.to_string())
}

/// The value that has this name, among pairs of a value and its name.
fn choice<T>(
    text: &str,
    choices: impl IntoIterator<Item = (T, &'static str)> + Clone,
) -> Parsed<T> {
    let found = choices.clone().into_iter().find(|(_, name)| *name == text);
    found.map(|(value, _)| value).ok_or_else(|| {
        let names: Vec<_> = choices.into_iter().map(|(_, name)| name).collect();
        format!("choose from {}", names.join(", "))
    })
}

fn one_of<T: Copy>(text: &str, values: &[T], name: fn(T) -> &'static str) -> Parsed<T> {
    choice(text, values.iter().map(|&value| (value, name(value))))
}

pub(super) fn switch(text: &str) -> Parsed<bool> {
    choice(text, [(true, "true"), (false, "false")])
}

pub(super) fn format(text: &str) -> Parsed<Format> {
    one_of(text, Format::ALL, Format::name)
}

pub(super) fn domain(text: &str) -> Parsed<Primitive> {
    let domains = [Primitive::Triangles, Primitive::Quads, Primitive::Isolines];
    one_of(text, &domains, Primitive::name)
}

pub(super) fn spacing(text: &str) -> Parsed<Spacing> {
    one_of(text, Spacing::ALL, Spacing::name)
}

pub(super) fn winding(text: &str) -> Parsed<Winding> {
    one_of(text, Winding::ALL, Winding::name)
}

pub(super) fn stage(text: &str) -> Parsed<Stage> {
    choice(text, STAGE_NAMES)
}

pub(super) fn scheme(text: &str) -> Parsed<Scheme> {
    choice(text, [(Scheme::Keep, "keep"), (Scheme::Pack, "pack")])
}

/// Decimal, or hexadecimal after `0x`.
pub(super) fn number(text: &str) -> Parsed<u32> {
    let text = text.trim();
    let parsed = match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text.parse(),
    };
    parsed.map_err(|_| format!("`{text}` is not a whole number from 0 to {}", u32::MAX))
}

pub(super) fn numbers(text: &str) -> Parsed<BTreeSet<u32>> {
    text.trim().split_terminator(',').map(number).collect()
}

fn halves(text: &str, separator: char) -> Parsed<(&str, &str)> {
    let halves = text.split_once(separator);
    halves.ok_or_else(|| format!("`{separator}` is missing"))
}

/// `SET,BINDING`
fn binding(text: &str) -> Parsed<Binding> {
    let (set, binding) = halves(text, ',')?;
    Ok(Binding::new(number(set)?, number(binding)?))
}

/// `SET,BINDING`, or `BINDING` in set 0.
pub(super) fn place(text: &str) -> Parsed<Binding> {
    match text.contains(',') {
        true => binding(text),
        false => Ok(Binding::new(0, number(text)?)),
    }
}

/// `SET,BINDING=[CLASS:][SPACE,]SLOT`
pub(super) fn mapping(text: &str) -> Parsed<Mapping> {
    let (from, to) = halves(text, '=')?;
    let (class, to) = match to.split_once(':') {
        Some((class, to)) => (Some(named(class)?), to),
        None => (None, to),
    };
    Ok(Mapping {
        from: binding(from)?,
        class,
        to: place(to)?,
    })
}

/// `[SET,]CLASS=N`
pub(super) fn shift(text: &str) -> Parsed<Shift> {
    let (subject, amount) = halves(text, '=')?;
    let (set, class) = match subject.split_once(',') {
        Some((set, class)) => (Some(number(set)?), class),
        None => (None, subject),
    };
    Ok(Shift {
        set,
        class: named(class)?,
        amount: number(amount)?,
    })
}

/// `MIN,MAX`
pub(super) fn depth_range(text: &str) -> Parsed<DepthRange> {
    let depth = |text: &str| {
        let parsed = text.trim().parse::<f32>().ok();
        let finite = parsed.filter(|depth| depth.is_finite());
        finite.ok_or_else(|| format!("`{text}` is not a number"))
    };
    let (min, max) = halves(text, ',')?;
    let (min, max) = (depth(min)?, depth(max)?);
    match min <= max {
        true => Ok(DepthRange { min, max }),
        false => Err("the least depth comes first".to_owned()),
    }
}

/// `LOCATION=SEMANTIC`, as an entry of a map.
pub(super) fn semantic(text: &str) -> Parsed<(u32, String)> {
    let (location, semantic) = halves(text, '=')?;
    Ok((number(location)?, semantic.trim().to_owned()))
}
