//! Where Orchil's own time goes.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use orchil::{Event, Runner, Workspace};

use crate::translators::{Input, Target, orchil_options};

/// Phases that take a smaller share are summed in one row.
const LEAST_SHARE: f64 = 0.005;

/// The time of each phase or pass, by name.
pub(crate) struct Phases {
    times: BTreeMap<&'static str, Duration>,
    lap_start: Instant,
}

impl Phases {
    /// The best of some rounds over all inputs.
    pub(crate) fn measure(inputs: &[Input], target: Target, rounds: u32) -> Self {
        let all = (0..rounds).map(|_| Self::round(inputs, target));
        all.min_by_key(Self::total).expect("there is a round")
    }

    fn round(inputs: &[Input], target: Target) -> Self {
        let (mut workspace, options) = (Workspace::new(), orchil_options(target));
        let mut phases = Self {
            times: BTreeMap::new(),
            lap_start: Instant::now(),
        };
        for input in inputs {
            let Ok(shader) = workspace.read(&input.bytes) else {
                continue;
            };
            phases.lap("read");
            let mut until_next_pass = "between passes";
            let runner = Runner::new().with_observer(|event| match event {
                Event::Validating => until_next_pass = "validate",
                Event::Before(..) => {
                    phases.lap(std::mem::replace(&mut until_next_pass, "between passes"))
                }
                Event::After(pass, _) => phases.lap(pass),
                _ => {}
            });
            drop(workspace.compile_shader(shader, &options, runner));
            phases.lap("print and free");
        }
        phases
    }

    fn lap(&mut self, name: &'static str) {
        *self.times.entry(name).or_default() += self.lap_start.elapsed();
        self.lap_start = Instant::now();
    }

    fn total(&self) -> Duration {
        self.times.values().sum()
    }

    pub(crate) fn report(&self) {
        let total = self.total().as_secs_f64();
        let mut rows: Vec<_> = self.times.iter().collect();
        rows.sort_by_key(|&(_, &time)| std::cmp::Reverse(time));
        println!("\n| Phase or pass | Share of Orchil's time |\n|---|--:|");
        let mut rest = 0.0;
        for (name, time) in rows {
            match time.as_secs_f64() / total {
                share if share < LEAST_SHARE => rest += share,
                share => println!("| {name} | {:.1} % |", share * 100.0),
            }
        }
        println!("| all others | {:.1} % |", rest * 100.0);
    }
}
