//! The generators keep their promises, which all other properties rest on.

use std::collections::BTreeSet;

use orchil_core_ir::Opcode;
use orchil_interpreter::generate::{Config, Program, programs};
use orchil_interpreter::{can_run, run};
use orchil_validator::validate;
use proptest::prelude::*;
use proptest::test_runner::{self, TestError, TestRunner};

use crate::check::{expected, fail, holds, with_addresses};

#[test]
fn generated_modules_are_valid_defined_and_free_of_races() {
    let programs = prop_oneof![3 => programs(with_addresses()), 1 => programs(Config::portable())];
    holds(&programs, |program| {
        let program = &program;
        validate(&program.module).map_err(fail)?;
        for case in &program.runs {
            let forwards = expected(program, case)?;
            let open = forwards.undefined.map(|inst| program.module.op(inst));
            prop_assert_eq!(open, None);
            let mut inputs = case.inputs.clone();
            inputs.is_reversed = true;
            prop_assert!(run(&program.module, case.entry, &inputs) == Ok(forwards));
        }
        Ok(())
    });
}

#[test]
fn every_op_that_the_interpreter_runs_is_generated() {
    let mut missing: BTreeSet<Opcode> = Opcode::ALL
        .iter()
        .copied()
        .filter(|&op| can_run(op))
        .collect();
    for seed in 0..20_000 {
        let module = Program::from_seed(seed, &with_addresses()).module;
        missing.retain(|&opcode| !module.has(opcode));
        if missing.is_empty() {
            return;
        }
    }
    panic!("never generated: {missing:?}");
}

#[test]
fn a_failure_shrinks_to_a_few_instructions() {
    let config = test_runner::Config {
        max_shrink_iters: 5000,
        failure_persistence: None,
        ..test_runner::Config::default()
    };
    let mut runner = TestRunner::new_with_rng(config, TestRunner::deterministic().new_rng());
    let outcome = runner.run(&programs(Config::portable()), |program| {
        prop_assert!(!program.module.has(Opcode::Switch));
        Ok(())
    });
    let Err(TestError::Fail(_, smallest)) = outcome else {
        panic!("no module had a switch");
    };
    assert!(smallest.module.has(Opcode::Switch));
    assert!(smallest.module.live_insts().count() <= 20, "{smallest:?}");
}
