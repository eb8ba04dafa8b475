//! The options of a run: the defaults, then the options file, then the flags.

use std::path::Path;

use clap::{Arg, ArgAction, ArgMatches};

use super::arguments::Arguments;
use super::failure::Failure;
use crate::backends::has_extension;
use crate::files::{Message, input};
use crate::{Options, Setting, SettingKind};

/// The extensions of what other tools make of our output.
const COMPILED: &[&str] = &["dxil", "dxbc", "cso", "fxo", "metallib", "air"];

pub(super) fn flag(setting: Setting) -> Arg {
    let mut flag = Arg::new(setting.key)
        .long(setting.key)
        .help(setting.help)
        .help_heading(setting.group);
    if setting.key == "pipeline" {
        flag = flag.requires("out_dir").help_heading("Batches");
    }
    match setting.kind {
        SettingKind::Value(form) => flag.value_name(form),
        SettingKind::List(form) => flag.value_name(form).action(ArgAction::Append),
        // `--flip-y=false` undoes an options file.
        SettingKind::Switch => flag
            .num_args(0..=1)
            .require_equals(true)
            .value_name("BOOL")
            .default_missing_value("true"),
    }
}

/// The options for each format that the run writes.
pub(super) fn targets(
    defaults: &Options,
    arguments: &Arguments,
    matches: &ArgMatches,
) -> Result<Vec<Options>, Failure> {
    let output = arguments.output.last();
    let formats: Vec<Option<&str>> = match matches.get_one::<String>("format") {
        Some(list) => list.split(',').map(|name| Some(name.trim())).collect(),
        None => vec![output.and_then(|path| defaults.format_of_path(path))],
    };
    let path = arguments.options.last();
    let text = path
        .map(|path| read_text(path))
        .transpose()
        .map_err(Failure::Usage)?;
    let flags = given_flags(defaults, matches);

    let mut targets = Vec::new();
    for format in formats {
        let mut options = defaults.clone();
        if let Some(format) = format {
            options.set("format", format).map_err(Failure::usage)?;
        }
        if let Some((path, text)) = path.zip(text.as_ref()) {
            let read = options.with_toml(text, format);
            options = read.map_err(|mistake| Failure::Usage(Message::error(path, mistake)))?;
        }
        for flag in &flags {
            options.set(flag.key, flag.value).map_err(Failure::usage)?;
        }
        options.reflect = !arguments.reflect.is_empty() || arguments.reflect_each;
        if let Some(path) = output.filter(|path| has_extension(path, COMPILED)) {
            let text = format_args!(
                "the output is {}, not what its extension stands for; compile it with that \
                 platform's tools",
                options.format_name()
            );
            arguments.say(&Message::warning(path, text));
        }
        targets.push(options);
    }
    Ok(targets)
}

fn read_text(path: &Path) -> Result<String, Message> {
    let bytes = input::read(path, Options::MAX_TOML_BYTES)?;
    String::from_utf8(bytes)
        .map_err(|_| Message::error(path, "the file is not UTF-8; save it as that"))
}

struct GivenFlag<'m> {
    position: usize,
    key: &'static str,
    value: &'m str,
}

/// The settings on the command line in their order there, except for the format.
fn given_flags<'m>(defaults: &Options, matches: &'m ArgMatches) -> Vec<GivenFlag<'m>> {
    let mut flags = Vec::new();
    let keys = defaults.settings().into_iter().map(|setting| setting.key);
    for key in keys.filter(|&key| key != "format") {
        let values = matches.get_many::<String>(key).unwrap_or_default();
        let positions = matches.indices_of(key).unwrap_or_default();
        let given = positions.zip(values);
        flags.extend(given.map(|(position, value)| GivenFlag {
            position,
            key,
            value,
        }));
    }
    flags.sort_by_key(|flag| flag.position);
    flags
}
