//! Random changes to a shader. Most keep its outer form, so that they get past the first checks.

use fastrand::Rng;

use super::SETTINGS_BYTE;

const HEADER_BYTES: usize = 20;
const MAX_CHANGES: usize = 4;

/// Numbers at which sizes, shifts and conversions tend to go wrong.
const EDGE_CASES: &[u32] = &[
    0,
    1,
    2,
    3,
    4,
    5,
    8,
    16,
    31,
    32,
    33,
    64,
    255,
    256,
    0xffff,
    0x1_0000,
    0xf_ffff,
    0x3fff_ffff,
    0x7f80_0000,
    0x7fff_ffff,
    0x8000_0000,
    0xffff_fffe,
    0xffff_ffff,
];

/// Types of IR text that few shaders have, as they may replace any other.
const RARE_WORDS: &[&str] = &[
    "bool",
    "i8",
    "u16",
    "f16",
    "i64",
    "u64",
    "f64",
    "void",
    "vec2",
    "vec3",
    "vec4",
    "open",
    "private",
    "workgroup",
    "storage",
    "uniform",
    "in",
    "out",
    "read",
    "write",
];

/// A shader cut into instructions.
#[derive(Clone, Debug)]
pub enum Input {
    /// A SPIR-V binary.
    Binary {
        /// The header's bytes.
        header: Vec<u8>,
        /// The words of each instruction. The first one's length is recomputed.
        instructions: Vec<Vec<u32>>,
    },
    /// IR text, as the words and the punctuation of each line.
    Text(Vec<Vec<String>>),
}

impl Input {
    /// Cuts up a little-endian binary, or else text.
    pub fn new(bytes: &[u8]) -> Self {
        if bytes.len() < HEADER_BYTES || !bytes.starts_with(&spirv::MAGIC_NUMBER.to_le_bytes()) {
            return Self::Text(String::from_utf8_lossy(bytes).lines().map(tokens).collect());
        }
        let (header, body) = bytes.split_at(HEADER_BYTES);
        let words: Vec<u32> = body
            .as_chunks()
            .0
            .iter()
            .map(|&w| u32::from_le_bytes(w))
            .collect();
        let mut instructions = Vec::new();
        let mut rest = &words[..];
        while let Some(&first) = rest.first() {
            let (instruction, after) = rest.split_at((first as usize >> 16).clamp(1, rest.len()));
            instructions.push(instruction.to_vec());
            rest = after;
        }
        Self::Binary {
            header: header.to_vec(),
            instructions,
        }
    }

    /// The content of a file with these instructions.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Text(lines) => {
                let lines = lines.iter().map(|line| line.concat() + "\n");
                lines.collect::<String>().into_bytes()
            }
            Self::Binary {
                header,
                instructions,
            } => {
                let mut bytes = header.clone();
                for words in instructions.iter().filter(|words| !words.is_empty()) {
                    let first = (words.len() as u32) << 16 | words[0] & 0xffff;
                    bytes.extend(
                        [first]
                            .iter()
                            .chain(&words[1..])
                            .flat_map(|w| w.to_le_bytes()),
                    );
                }
                bytes
            }
        }
    }

    /// The number of instructions or lines.
    pub fn count(&self) -> usize {
        match self {
            Self::Binary { instructions, .. } => instructions.len(),
            Self::Text(lines) => lines.len(),
        }
    }

    /// A copy that lacks some instructions or lines.
    #[must_use]
    pub fn without(&self, range: std::ops::Range<usize>) -> Self {
        let mut copy = self.clone();
        match &mut copy {
            Self::Binary { instructions, .. } => _ = instructions.drain(range),
            Self::Text(lines) => _ = lines.drain(range),
        }
        copy
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '%' | '$' | '@' | '!' | '.')
}

fn tokens(line: &str) -> Vec<String> {
    let chars: Vec<char> = line.chars().collect();
    let runs = chars.chunk_by(|&a, &b| is_word(a) == is_word(b));
    runs.map(|run| run.iter().collect()).collect()
}

/// The shader with a few random changes. The same seed gives the same result.
pub fn mutate(bytes: &[u8], seed: u64) -> Vec<u8> {
    let rng = &mut Rng::with_seed(seed);
    let mut input = Input::new(bytes);
    let changes = if rng.bool() {
        1
    } else {
        rng.usize(1..=MAX_CHANGES)
    };
    for _ in 0..changes {
        match &mut input {
            Input::Binary { instructions, .. } => change(rng, instructions, other_word),
            Input::Text(lines) => change(rng, lines, other_token),
        }
    }
    if let Input::Binary { header, .. } = &mut input {
        header[SETTINGS_BYTE] = rng.u8(..4);
    }
    let mut bytes = input.to_bytes();
    if !bytes.is_empty() {
        let position = rng.usize(..bytes.len());
        match rng.u8(..32) {
            0 => bytes.truncate(position),
            1 | 2 => bytes[position] ^= 1 << rng.u8(..8),
            _ => {}
        }
    }
    bytes
}

/// Chooses a replacement for one item of one instruction.
type Replace<T> = fn(&mut Rng, &[Vec<T>], Place) -> Option<T>;

#[derive(Clone, Copy)]
struct Place {
    instruction: usize,
    item: usize,
}

fn change<T: Clone>(rng: &mut Rng, all: &mut Vec<Vec<T>>, replace: Replace<T>) {
    if all.is_empty() {
        return;
    }
    let instruction = rng.usize(..all.len());
    let Some(item) = rng.choice(0..all[instruction].len()) else {
        return;
    };
    let nearby = (instruction + rng.usize(..16))
        .saturating_sub(8)
        .min(all.len() - 1);
    match rng.u8(..16) {
        0 => _ = all.remove(instruction),
        1 => all.insert(nearby, all[instruction].clone()),
        2 => all.swap(instruction, nearby),
        3 => all[instruction].truncate(item),
        4 => {
            let repeated = all[instruction][item].clone();
            all[instruction].push(repeated);
        }
        _ => {
            if let Some(new) = replace(rng, all, Place { instruction, item }) {
                all[instruction][item] = new;
            }
        }
    }
}

fn other_word(rng: &mut Rng, all: &[Vec<u32>], at: Place) -> Option<u32> {
    let own = &all[at.instruction];
    let old = own[at.item];
    match rng.u8(..8) {
        0 => rng.choice(EDGE_CASES).copied(),
        1 => Some(old ^ 1 << rng.u8(..32)),
        2 | 3 => Some(old.wrapping_add_signed(rng.i32(-8..=8))),
        4 => rng.choice(all)?.get(at.item).copied(),
        _ => {
            // What stands at the same place in an instruction of the same kind is likely to fit.
            let alike: Vec<_> = all
                .iter()
                .filter(|other| other.first() == own.first())
                .collect();
            rng.choice(alike)?.get(at.item).copied()
        }
    }
}

fn other_token(rng: &mut Rng, all: &[Vec<String>], at: Place) -> Option<String> {
    let old = &all[at.instruction][at.item];
    let first = old.chars().next()?;
    if first.is_ascii_digit() {
        let suffix = old.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        return Some(format!("{}{suffix}", rng.choice(EDGE_CASES)?));
    }
    if first.is_alphabetic() && rng.u8(..4) == 0 {
        return rng.choice(RARE_WORDS).map(|&word| word.to_owned());
    }
    let is_alike = |token: &&String| {
        token.starts_with(|c: char| c == first || c.is_alphabetic() && first.is_alphabetic())
    };
    let alike: Vec<_> = all.iter().flatten().filter(is_alike).collect();
    rng.choice(alike).cloned()
}
