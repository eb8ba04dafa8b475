//! Options from the text of an options file.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::settings::keys;
use super::shared::stage;
use super::{Options, SettingKind};
use crate::{Format, Stage};

/// A mistake in an options file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct TomlError {
    /// The line, counted from one.
    pub line: usize,
    /// What is wrong, with the valid choices.
    pub message: String,
}

struct Mistake {
    span: Range<usize>,
    message: String,
}

impl Mistake {
    fn at<T>(place: &Spanned<T>, message: impl ToString) -> Self {
        Self {
            span: place.span(),
            message: message.to_string(),
        }
    }
}

type Value<'t> = Spanned<DeValue<'t>>;

impl Options {
    /// The most bytes that an options file may have.
    pub const MAX_TOML_BYTES: usize = 4 << 20;

    /// Reads an options file. Its keys are those of the [`SETTINGS`](crate::SETTINGS).
    ///
    /// A table named after a format applies only to that format, after the keys at the top.
    /// One named after a stage, such as `[frag]` or `[hlsl.frag]`, applies only to that stage.
    /// `format` is the format to translate to; without it, the file's `format` key decides.
    ///
    /// ```
    /// use orchil::{Format, Options};
    ///
    /// let text = "
    ///     shift = ['t=8', 'u=16']
    ///
    ///     [msl]
    ///     flip-y = true
    /// ";
    /// assert!(Options::from_toml(text, Some(Format::Msl))?.io.flip_y);
    /// assert!(!Options::from_toml(text, Some(Format::Hlsl))?.io.flip_y);
    /// # Ok::<(), orchil::TomlError>(())
    /// ```
    pub fn from_toml(text: &str, format: Option<Format>) -> Result<Self, TomlError> {
        Self::default().with_toml(text, format.map(Format::name))
    }

    /// Applies an options file on top of these options, as [`from_toml`](Self::from_toml) does to
    /// the defaults. `format` is a name, so that it can be that of a backend from outside.
    pub fn with_toml(self, text: &str, format: Option<&str>) -> Result<Self, TomlError> {
        read(self, text, format).map_err(|Mistake { span, message }| {
            let before = text.bytes().take(span.start);
            let line = before.filter(|&byte| byte == b'\n').count() + 1;
            TomlError { line, message }
        })
    }
}

fn read(mut options: Options, text: &str, format: Option<&str>) -> Result<Options, Mistake> {
    let at_start = |message| Mistake {
        span: 0..0,
        message,
    };
    if text.len() > Options::MAX_TOML_BYTES {
        let limit = Options::MAX_TOML_BYTES >> 20;
        return Err(at_start(format!(
            "the file passes the limit of {limit} MiB"
        )));
    }
    let file = DeTable::parse(text).map_err(|error| syntax_mistake(text, &error))?;
    let format_tables = apply_table(&mut options, file.get_ref(), Level::Top)?;
    if let Some(format) = format {
        let chosen = options.set("format", format);
        chosen.map_err(|error| at_start(error.to_string()))?;
    }

    for (name, table) in format_tables {
        // The other formats' tables are checked too, so that no mistake waits for another build.
        let mut unused = options.clone();
        unused.set_format(name.get_ref()).map_err(|formats| {
            let advice = format!("{formats}, or a stage such as frag");
            Mistake::at(name, format!("unknown table `{name}`; {advice}"))
        })?;
        let target = match name.get_ref() == options.format_name() {
            true => &mut options,
            false => &mut unused,
        };
        apply_table(target, table, Level::Format)?;
    }
    Ok(options)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Top,
    Format,
}

type Key<'t> = Spanned<DeString<'t>>;

/// Applies the keys of a table, then its tables for stages. Gives its tables for formats.
fn apply_table<'a, 't>(
    options: &mut Options,
    table: &'a DeTable<'t>,
    level: Level,
) -> Result<Vec<(&'a Key<'t>, &'a DeTable<'t>)>, Mistake> {
    let (mut stage_tables, mut format_tables) = (Vec::new(), Vec::new());
    for (key, value) in in_file_order(table) {
        match (value.get_ref(), stage(key.get_ref())) {
            (DeValue::Table(inner), Ok(stage)) => stage_tables.push((stage, inner)),
            (DeValue::Table(inner), _) if level == Level::Top => format_tables.push((key, inner)),
            (DeValue::Table(_), Err(stages)) if options.setting(key.get_ref()).is_none() => {
                return Err(Mistake::at(key, format!("unknown table `{key}`; {stages}")));
            }
            _ if level == Level::Format && key.get_ref() == "format" => {
                return Err(Mistake::at(key, "`format` belongs at the top of the file"));
            }
            _ => apply(options, None, key, value)?,
        }
    }
    for (stage, inner) in stage_tables {
        for (key, value) in in_file_order(inner) {
            apply(options, Some(stage), key, value)?;
        }
    }
    Ok(format_tables)
}

fn in_file_order<'a, 't>(table: &'a DeTable<'t>) -> Vec<(&'a Key<'t>, &'a Value<'t>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

fn syntax_mistake(text: &str, error: &toml::de::Error) -> Mistake {
    let span = error.span().unwrap_or_default();
    let line_start = text.get(..span.start).and_then(|before| before.rfind('\n'));
    let rest = &text[line_start.map_or(0, |at| at + 1)..];
    let mut setting = rest.chars().take_while(|c| !matches!(c, '#' | '\n'));
    // Text pasted from a web page or a word processor has look-alikes of spaces and quotes.
    let advice = match setting.find(|&c| !c.is_ascii() && c != '\u{feff}') {
        Some(c) => format!(
            "the line holds U+{:04X} ({c:?}), so retype it with plain spaces and quotes",
            u32::from(c)
        ),
        None => "a line is `key = value`, with text in quotes".to_owned(),
    };
    let message = format!("{}; {advice}", error.message());
    Mistake { span, message }
}

fn apply(
    options: &mut Options,
    stage: Option<Stage>,
    key: &Key,
    value: &Value,
) -> Result<(), Mistake> {
    let setting = options.setting(key.get_ref()).ok_or_else(|| {
        let choices = keys(&options.settings());
        Mistake::at(key, format!("unknown key `{key}`; choose from {choices}"))
    })?;
    let items = match (setting.kind, value.get_ref()) {
        (SettingKind::List(_), DeValue::Array(items)) => items,
        _ => std::slice::from_ref(value),
    };
    for item in items {
        let applied = match stage {
            Some(stage) => options.set_for_stage(stage, setting.key, &spelling(item)?),
            None => options.set(setting.key, &spelling(item)?),
        };
        applied.map_err(|error| Mistake::at(item, error))?;
    }
    Ok(())
}

/// A value as it would be typed after its flag: `[0, 1]` is `0,1`.
fn spelling(value: &Value) -> Result<String, Mistake> {
    match value.get_ref() {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Boolean(switch) => Ok(switch.to_string()),
        DeValue::Float(number) => Ok(number.as_str().to_owned()),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map(|number| number.to_string())
            .map_err(|error| Mistake::at(value, error)),
        DeValue::Array(items) => {
            let items: Result<Vec<_>, _> = items.iter().map(spelling).collect();
            Ok(items?.join(","))
        }
        DeValue::Datetime(_) | DeValue::Table(_) => Err(Mistake::at(
            value,
            "a value is a string, a number, true, false, or a list of those",
        )),
    }
}

#[cfg(test)]
mod tests {
    use crate::Options;

    #[test]
    fn a_no_break_space_is_named() {
        let error = Options::from_toml("# pasted\nflip-y\u{a0}= true\n", None).unwrap_err();
        assert_eq!(error.line, 2);
        assert!(error.message.contains("U+00A0"), "{error}");
    }
}
