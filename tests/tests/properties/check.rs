//! Running a property over many cases, and the questions that properties ask about a module.

use std::fmt::Display;
use std::str::FromStr;

use orchil_core_ir::{Dialect, FunctionId, Module, parse};
use orchil_core_transform::specialize::{self, Literal, Scope, Selector, Setting};
use orchil_core_transform::{Runner, Validation};
use orchil_interpreter::generate::{Config, Program, Run, programs};
use orchil_interpreter::{Inputs, Outputs, run};
use proptest::prelude::*;
use proptest::test_runner::{self, RngSeed, TestRunner};

/// A property holds, or says why not.
pub(crate) type Verdict<T = ()> = Result<T, TestCaseError>;

pub(crate) fn fail(cause: impl Display) -> TestCaseError {
    TestCaseError::fail(cause.to_string())
}

fn setting<T: FromStr>(name: &str, default: T) -> T {
    match std::env::var(name) {
        Ok(text) => text
            .parse()
            .unwrap_or_else(|_| panic!("{name} must be a whole number")),
        Err(_) => default,
    }
}

/// Checks a property on `ORCHIL_CASES` values, from the seed `ORCHIL_SEED`.
pub(crate) fn holds<S: Strategy>(strategy: &S, property: impl Fn(S::Value) -> Verdict) {
    // Each test has a thread of its name, and so its own cases.
    let name = std::thread::current().name().unwrap_or_default().to_owned();
    let mix = |seed: u64, byte: u8| seed.wrapping_mul(31).wrapping_add(byte.into());
    let config = test_runner::Config {
        cases: setting("ORCHIL_CASES", 150),
        rng_seed: RngSeed::Fixed(name.bytes().fold(setting("ORCHIL_SEED", 0), mix)),
        max_shrink_iters: 5000,
        failure_persistence: None,
        ..test_runner::Config::default()
    };
    if let Err(error) = TestRunner::new(config).run(strategy, property) {
        panic!("{error}");
    }
}

/// Everything that modules can hold, for the passes and targets that take buffer addresses.
pub(crate) fn with_addresses() -> Config {
    let mut config = Config::default();
    config.buffer_addresses = true;
    config
}

pub(crate) fn for_programs(config: Config, property: impl Fn(&Program) -> Verdict) {
    holds(&programs(config), |program| property(&program));
}

pub(crate) fn strict_runner<'o>() -> Runner<'o> {
    Runner::new().with_validation(Validation::EveryPass)
}

pub(crate) fn expected(program: &Program, case: &Run) -> Verdict<Outputs> {
    run(&program.module, case.entry, &case.inputs).map_err(fail)
}

/// The program as a SPIR-V binary.
pub(crate) fn as_spirv(program: &Program) -> Verdict<Vec<u8>> {
    let (mut module, mut runner) = (
        program.module.clone(),
        Runner::new().with_validation(Validation::Once),
    );
    orchil_spirv_reader_lower::lower(&mut module, &mut runner).map_err(fail)?;
    let output = orchil_spirv_writer_raise::write(&mut module, &Default::default(), &mut runner);
    Ok(output.map_err(fail)?.bytes)
}

/// The entry point of `module` that has the name of the program's.
pub(crate) fn counterpart(program: &Program, case: &Run, module: &Module) -> Verdict<FunctionId> {
    let name = &program.module[case.entry].name;
    let mut entries = module.entry_points();
    let found = entries.find(|&entry| module[entry].name == *name);
    found.ok_or_else(|| fail(format!("the entry point {name} is gone")))
}

/// Checks that `module`, run on `inputs`, gives the `expected` outputs of one of the program's runs.
pub(crate) fn gives(
    program: &Program,
    case: &Run,
    expected: &Outputs,
    module: &Module,
    inputs: &Inputs,
) -> Verdict {
    let entry = counterpart(program, case, module)?;
    let in_context = |cause: &dyn Display| fail(format!("{cause}, in\n{module}"));
    let actual = run(module, entry, inputs).map_err(|error| in_context(&error))?;
    let verdict = program.compare(case.entry, expected, &actual);
    verdict.map_err(|mismatch| in_context(&mismatch))
}

/// Fixes the specialization constants in `scope`, at the values that a run gives them.
pub(crate) fn specialization(
    module: &Module,
    inputs: &Inputs,
    scope: Scope,
) -> specialize::Options {
    let setting = |inst| {
        let constant = module.result(inst)?;
        let id = module.attributes(constant).spec_id?;
        let scalar = module.ty(constant).as_scalar()?;
        let given = orchil_core_ir::eval::Lanes::single(scalar, *inputs.constants.get(&id)?);
        let value = match scalar.is_float() {
            true => Literal::Float(given.float(0)),
            false => Literal::Integer(given.integer(0)),
        };
        let constant = Selector::Id(id);
        Some(Setting { constant, value })
    };
    specialize::Options::new(
        module.insts(module.root()).filter_map(setting).collect(),
        scope,
    )
}

/// Checks that the text of a module parses, and then prints as it did.
pub(crate) fn reparsed(module: &Module, dialects: &[&Dialect]) -> Verdict<Module> {
    let text = module.to_string();
    let parsed = parse(&text, dialects).map_err(|error| fail(format!("{error}, in\n{text}")))?;
    prop_assert_eq!(parsed.to_string(), text);
    Ok(parsed)
}
