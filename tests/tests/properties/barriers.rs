//! Barriers anywhere in a shader can be made uniform, and the results stay the same.

use orchil_core_ir::{Barrier, Builder, Module, Op, Stage};
use orchil_core_transform::{
    Uniformity, converge_barriers, load_between_barriers, workgroup_barriers,
};
use orchil_interpreter::generate::{Config, programs};
use proptest::prelude::*;

use crate::check::{expected, fail, gives, holds, strict_runner};

/// Puts a barrier before every `period`-th instruction, whichever invocations get there.
fn scatter_barriers(module: &mut Module, period: usize) {
    let code = (module.functions()).flat_map(|function| module.walk(module[function].body()));
    for inst in code.step_by(period).collect::<Vec<_>>() {
        Builder::before(module, inst).effect(Op::Barrier(Barrier::WORKGROUP), &[]);
    }
}

#[test]
fn converged_barriers_are_uniform_and_keep_the_results() {
    let mut config = Config::default();
    config.stages = vec![Stage::Compute];
    holds(&(5..60_usize, programs(config)), |(period, program)| {
        let mut module = program.module.clone();
        scatter_barriers(&mut module, period);
        let converge = |m: &mut Module| converge_barriers(m, load_between_barriers);
        (strict_runner().run(&mut module, "converge_barriers", converge)).map_err(fail)?;

        let reads_votes = |value| {
            let load = module.def(value).filter(|&it| module.op(it) == Op::Load);
            let name = load.and_then(|load| module.name(module.operand(load, 0)));
            name.is_some_and(|name| name == "any_active")
        };
        // Even a comparison with a constant counts as varying, unless it tests the vote.
        let tests_votes = |value| {
            let first = module.def(value).and_then(|it| module.operands(it).first());
            first.is_some_and(|&operand| reads_votes(operand))
        };
        let uniformity = Uniformity::new(&module, |it| !reads_votes(it) && !tests_votes(it));
        for barrier in workgroup_barriers(&module) {
            prop_assert_eq!(uniformity.control_source(barrier), None, "in\n{}", module);
        }
        program.runs.iter().try_for_each(|case| {
            let expected = expected(&program, case)?;
            gives(&program, case, &expected, &module, &case.inputs)
        })
    });
}
