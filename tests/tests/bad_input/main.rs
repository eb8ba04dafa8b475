//! No input makes the library panic, hang or overflow a small stack.

mod hostile_names;

use libtest_mimic::{Arguments, Failed, Trial};
use orchil::Format;
use orchil_tests::bad_input::{Tally, mutate, on_small_stack, try_all_writers};
use orchil_tests::extremes::{EXTREMES, Extreme};

const MUTATIONS_OF_EACH_SHADER: u64 = 10;

fn main() {
    let mut trials = vec![
        Trial::test("hostile_names_stay_names", hostile_names::run),
        Trial::test("a_long_name_is_not_repeated_in_full", long_names),
        Trial::test("mutations_end_in_output_or_an_error", mutations),
    ];
    trials.extend(EXTREMES.iter().map(extreme_trial));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn translate(bytes: &[u8]) -> Tally {
    on_small_stack(|| try_all_writers(bytes))
}

fn extreme_trial(extreme: &'static Extreme) -> Trial {
    let size = match cfg!(debug_assertions) {
        true => extreme.quick_size,
        false => Some(extreme.size),
    };
    let run = move || {
        let shader = (extreme.build)(size.unwrap_or(extreme.size));
        expect(&translate(&shader), extreme.refusal)
    };
    Trial::test(format!("extremes/{}", extreme.name), run).with_ignored_flag(size.is_none())
}

fn long_names() -> Result<(), Failed> {
    let extreme = EXTREMES.iter().find(|it| it.name == "uses_of_a_long_name");
    let shader = (extreme.ok_or("the case exists")?.build)(20);
    let outputs = translate(&shader).outputs;
    match outputs.iter().map(|(_, code)| code.len()).max() {
        Some(longest) if longest < shader.len() => Ok(()),
        longest => Err(format!("an output has {longest:?} bytes").into()),
    }
}

/// Checks that every format gave output, or else that a refusal says this.
fn expect(tally: &Tally, refusal: Option<&str>) -> Result<(), Failed> {
    // The language itself has lower limits than Orchil.
    let is_limit_of_wgsl = |it: &String| it.contains("WGSL") && it.contains("passes the limit");
    let is_as_expected = match refusal {
        Some(part) => tally.refusals.iter().any(|message| message.contains(part)),
        None => {
            tally.refusals.iter().all(is_limit_of_wgsl)
                && tally.outputs.len() + tally.refusals.len() >= Format::ALL.len()
        }
    };
    match is_as_expected {
        true => Ok(()),
        false => Err(format!("expected {refusal:?}, but got {:#?}", tally.refusals).into()),
    }
}

/// A taste of what the fuzzer does, which also keeps its mutations from rotting.
fn mutations() -> Result<(), Failed> {
    let (mut translated, mut refused) = (0, 0);
    for extreme in EXTREMES.iter().filter(|it| it.refusal.is_none()) {
        let shader = (extreme.build)(extreme.size.min(3));
        for seed in 0..MUTATIONS_OF_EACH_SHADER {
            match translate(&mutate(&shader, seed + 100 * shader.len() as u64))
                .outputs
                .len()
            {
                0 => refused += 1,
                _ => translated += 1,
            }
        }
    }
    match translated > 0 && refused > 0 {
        true => Ok(()),
        false => Err(format!("{translated} were translated and {refused} refused").into()),
    }
}
