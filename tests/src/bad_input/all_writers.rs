//! Takes any bytes as far as they go, to every output format.

use orchil::{Error, Format, Options, Runner, Shader, Validation};

use super::SETTINGS_BYTE;

/// The thread stack that the library promises to stay within.
pub const STACK_BYTES: usize = 512 << 10;

/// More entry points than this bring no new code paths, only time.
const MAX_ENTRY_POINTS: usize = 3;

/// Each input is translated with one of these, so that options get their share of bad input.
const SETTINGS: &[&[(&str, &str)]] = &[
    &[],
    &[],
    &[
        ("shader-model", "5.0"),
        ("spirv-version", "1.0"),
        ("glsl-version", "300es"),
        ("bindings", "pack"),
        ("immediates", "true"),
    ],
    &[
        ("flip-y", "true"),
        ("remap-depth", "true"),
        ("point-size", "true"),
        ("fixed-sample-mask", "5"),
        ("depth-clamp", "0,0.5"),
        ("add-position-input", "true"),
        ("keep-locations", "0,2"),
        ("widen-16-bit-io", "true"),
        ("spirv-version", "1.6"),
        ("glsl-version", "400"),
        ("plain-uniforms", "true"),
        ("flip-frag-coord", "true"),
    ],
];

/// How the translations of one input ended.
#[derive(Debug, Default)]
pub struct Tally {
    /// Each output, as its format and its content.
    pub outputs: Vec<(Format, Vec<u8>)>,
    /// The message of each refusal.
    pub refusals: Vec<String>,
}

/// Translates the first few entry points to every format, and validates after every pass.
///
/// # Panics
/// On a finding: the library panics, a pass breaks the module, or an error says nothing.
pub fn try_all_writers(bytes: &[u8]) -> Tally {
    let mut tally = Tally::default();
    let shader = match Shader::read(bytes) {
        Ok(shader) => shader,
        Err(error) => {
            tally.refuse(&error);
            return tally;
        }
    };
    let mut options = Options::default();
    options.reflect = true;
    let choice = bytes.get(SETTINGS_BYTE).copied().unwrap_or(0);
    for (key, value) in SETTINGS[usize::from(choice) % SETTINGS.len()] {
        options.set(key, value).expect("the setting exists");
    }
    for entry in shader.entry_points().into_iter().take(MAX_ENTRY_POINTS) {
        options.entry = Some(entry.name);
        options.stage = Some(entry.stage);
        for &format in Format::ALL {
            options.format = format;
            let runner = Runner::new().with_validation(Validation::EveryPass);
            match shader.clone().compile_with(&options, runner) {
                Ok(output) => tally.outputs.push((format, output.code)),
                Err(error) => tally.refuse(&error),
            }
        }
    }
    tally
}

impl Tally {
    fn refuse(&mut self, error: &Error) {
        let message = error.to_string();
        assert!(!message.is_empty(), "{error:?} has no message");
        assert!(!message.starts_with("internal error"), "{message}");
        self.refusals.push(message);
    }
}

/// Runs `work` on a thread with [`STACK_BYTES`] of stack, and passes a panic on.
pub fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, work).expect("a thread starts");
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
