//! No pass is steered by a name: renaming everything in a shader changes only names in the output.

use std::collections::{BTreeMap, BTreeSet};

use orchil::{Format, Options, Shader};
use orchil_interpreter::generate::{Config, programs};
use proptest::prelude::*;
use spirv::Op;

use crate::check::{Verdict, as_spirv, fail, holds};

/// Names that front ends and our own passes give, and that a pass might be tempted to look for.
const SUGGESTIVE: &[&str] = &[
    "param",
    "param",
    "param.var.x",
    "main",
    "main_inner",
    "_inner",
    "main_patch_constants",
    "gl_Position",
    "gl_PerVertex",
    "simd_sum",
    "type.ConstantBuffer",
    "float",
];

/// Each name of the neutral shader starts with this, so what comes of it shows in the output.
const MARK: &str = "zq";

/// The words of a binary's header.
const HEADER: usize = 5;

/// What has a name.
#[derive(Clone, Copy)]
enum Named {
    /// A variable, a function or another value, by its id.
    Value(u32),
    /// A struct, a member or an entry point, by the number of its name among all such names.
    /// Different ones must stay different, since that is all that tells some of them apart.
    Distinct(usize),
}

/// The binary with each name replaced.
fn renamed(bytes: &[u8], name: impl Fn(Named) -> String) -> Vec<u8> {
    let (words, _) = bytes.as_chunks::<4>();
    let words: Vec<u32> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (mut instructions, mut rest) = (Vec::new(), &words[HEADER..]);
    while let Some(&first) = rest.first() {
        let (instruction, later) = rest.split_at((first >> 16) as usize);
        instructions.push((Op::from_u32(first & 0xffff), instruction));
        rest = later;
    }
    let structs = instructions
        .iter()
        .filter(|it| it.0 == Some(Op::TypeStruct));
    let structs: BTreeSet<u32> = structs.map(|it| it.1[1]).collect();

    let (mut out, mut numbers) = (words[..HEADER].to_vec(), BTreeMap::new());
    for (op, instruction) in instructions {
        let (start, is_value) = match op {
            Some(Op::Name) => (2, !structs.contains(&instruction[1])),
            Some(Op::MemberName | Op::EntryPoint) => (3, false),
            _ => {
                out.extend(instruction);
                continue;
            }
        };
        let (head, tail) = instruction.split_at(start);
        let length = 1 + tail.iter().take_while(|&word| word >> 24 != 0).count();
        let (old, tail) = tail.split_at(length);
        let next = numbers.len();
        let mut new = name(match is_value {
            true => Named::Value(head[1]),
            false => Named::Distinct(*numbers.entry(old).or_insert(next)),
        })
        .into_bytes();
        new.resize((new.len() + 1).next_multiple_of(4), 0);
        let new = new
            .as_chunks()
            .0
            .iter()
            .map(|&word| u32::from_le_bytes(word));
        out.push(((start + new.len() + tail.len()) as u32) << 16 | head[0] & 0xffff);
        out.extend(
            head[1..]
                .iter()
                .copied()
                .chain(new)
                .chain(tail.iter().copied()),
        );
    }
    out.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// The text of each entry point, or `None` where the format refuses it.
fn texts(bytes: &[u8], format: Format) -> Verdict<Vec<Option<String>>> {
    let shader = Shader::read(bytes).map_err(fail)?;
    let translate = |entry: orchil::EntryPoint| {
        let mut options = Options::default();
        (options.format, options.entry, options.stage) =
            (format, Some(entry.name), Some(entry.stage));
        let runner = orchil::Runner::new().with_validation(orchil::Validation::Once);
        let output = shader.clone().compile_with(&options, runner).ok()?;
        String::from_utf8(output.code).ok()
    };
    Ok(shader.entry_points().into_iter().map(translate).collect())
}

/// Identifiers, numbers, and the runs of punctuation and space between them.
fn tokens(text: &str) -> impl Iterator<Item = &[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.as_bytes()
        .chunk_by(move |a, b| is_word(a) == is_word(b))
}

/// A token without the number that keeps a writer's own name apart from an equal one.
fn stem(token: &[u8]) -> &[u8] {
    let digits = token.iter().rev().take_while(|it| it.is_ascii_digit());
    match &token[..token.len() - digits.count()] {
        [stem @ .., b'_'] if !stem.is_empty() => stem,
        _ => token,
    }
}

fn differ_only_in_names(neutral: &str, other: &str) -> bool {
    let is_name = |token: &[u8]| token.windows(MARK.len()).any(|it| it == MARK.as_bytes());
    tokens(neutral).count() == tokens(other).count()
        && (tokens(neutral).zip(tokens(other))).all(|(a, b)| is_name(a) || stem(a) == stem(b))
}

#[test]
fn renaming_everything_changes_only_names_in_every_text_format() {
    let mut config = Config::default();
    config.entry_points = 1;
    let text_formats = Format::ALL
        .iter()
        .filter(|it| !matches!(it, Format::Spirv | Format::Ir));
    let translated = std::cell::RefCell::new(BTreeSet::new());
    let configs = prop_oneof![programs(config), programs(Config::portable())];
    holds(&(any::<u64>(), configs), |(seed, program)| {
        let bytes = as_spirv(&program)?;
        let neutral = renamed(&bytes, |named| match named {
            Named::Value(id) => format!("{MARK}{id}v"),
            Named::Distinct(number) => format!("{MARK}{number}d"),
        });
        let pick =
            |salt: u64| SUGGESTIVE[fastrand::Rng::with_seed(seed ^ salt).usize(..SUGGESTIVE.len())];
        let suggestive = renamed(&bytes, |named| match named {
            Named::Value(id) => pick(id.into()).into(),
            // The first is the entry point.
            Named::Distinct(0) => "main".into(),
            Named::Distinct(number) => format!("{}{number}", pick(number as u64)),
        });
        for &format in text_formats.clone() {
            for pair in texts(&neutral, format)?
                .into_iter()
                .zip(texts(&suggestive, format)?)
            {
                match pair {
                    (Some(neutral), Some(other)) => {
                        prop_assert!(
                            differ_only_in_names(&neutral, &other),
                            "{neutral}\nbecomes\n{other}"
                        );
                        translated.borrow_mut().insert(format.to_string());
                    }
                    (neutral, other) => prop_assert_eq!(neutral, other, "only one is refused"),
                }
            }
        }
        Ok(())
    });
    assert_eq!(translated.borrow().len(), text_formats.count());
}
