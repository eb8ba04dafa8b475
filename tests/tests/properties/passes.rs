//! Every shared pass leaves a valid module that computes the same, in any order of passes.

use orchil_core_ir::{Builtin, Module, Opcode, Scalar, Type, TypeId};
use orchil_core_transform::specialize::{self, Scope};
use orchil_core_transform::{self as shared, ComparisonType, Error, ExitRules, Polyfills};
use orchil_interpreter::generate::{Program, Run, programs};
use orchil_spirv_reader_lower::lower;
use proptest::sample::select;

use crate::check::{
    Verdict, expected, fail, for_programs, gives, holds, reparsed, specialization, strict_runner,
    with_addresses,
};

/// A pass, with those that it needs before it.
#[derive(Clone, Copy)]
struct Pass {
    name: &'static str,
    run: fn(&mut Module, &Run) -> Result<(), Error>,
}

impl std::fmt::Debug for Pass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

macro_rules! passes {
    ($($name:ident: $run:expr,)*) => {
        &[$(Pass { name: stringify!($name), run: $run },)*]
    };
}

const PASSES: &[Pass] = passes! {
    dead_code: |m, _| shared::dead_code(m),
    simplify: |m, _| shared::simplify(m),
    fold_transposes: |m, _| shared::fold_transposes(m),
    fold_constants: |m, _| shared::fold_constants(m),
    polyfill: |m, _| shared::polyfill(m, Polyfills::all()),
    specialize_all: |m, case| specialize_to(m, case, Scope::All),
    specialize_array_lengths: |m, case| specialize_to(m, case, Scope::ArrayLengths),
    specialize_pointers: |m, _| shared::specialize_pointers(m),
    pass_by_value: |m, _| shared::specialize_pointers(m).and_then(|()| shared::pass_by_value(m)),
    split_samplers: |m, _| {
        shared::specialize_pointers(m).and_then(|()| shared::split_samplers(m, ComparisonType::Image))
    },
    pair_samplers: |m, _| shared::specialize_pointers(m).and_then(|()| shared::pair_samplers(m).map(drop)),
    narrow_switches: |m, _| shared::narrow_switches(m),
    unreachable_returns: |m, _| shared::unreachable_returns(m),
    split_buffer_accesses: |m, _| shared::split_buffer_accesses(m, |types, pointer| {
        pointer.space.is_buffer() && !matches!(types[pointer.pointee], Type::Scalar(_) | Type::Vector(_))
    }),
    subgroup_polyfill: |m, _| shared::subgroup_polyfill(m, |_| true, &mut |b, builtin| {
        let everyone = b.module.splat_bits(TypeId::vector(Scalar::U32, 4), u64::MAX);
        match builtin {
            Builtin::SubgroupSize => b.ballot_count(everyone),
            _ => b.ballot_count_exclusive(everyone),
        }
    }),
    initialize_workgroup: |m, _| {
        lower(m, &mut strict_runner()).and_then(|()| shared::initialize_workgroup(m))
    },
    propagate_kill: |m, _| shared::propagate_kill(m),
    remove_fallthrough: |m, _| shared::remove_fallthrough(m),
    legalize_exits: |m, _| shared::legalize_exits(m, ExitRules::default()),
    legalize_exits_for_fxc: |m, _| {
        let mut rules = ExitRules::default();
        rules.no_continue_in_switch = true;
        shared::legalize_exits(m, rules)
    },
    values_to_vars: |m, _| shared::values_to_vars(m),
    declare_variables: |m, _| shared::declare_variables(m),
    zero_in_loops: |m, _| shared::declare_variables(m).and_then(|()| shared::zero_in_loops(m)),
    hoist_constant_tables: |m, _| shared::hoist_constant_tables(m),
    split_struct_variable: |m, _| {
        let vars = m.find_codes(&[Opcode::Var]).into_iter();
        let vars: Vec<_> = vars.filter_map(|inst| m.result(inst)).collect();
        (vars.into_iter()).try_for_each(|var| shared::split_struct_variable(m, var).map(drop))
    },
    converge_barriers: |m, _| shared::converge_barriers(m, shared::load_between_barriers),
    lower: |m, _| lower(m, &mut strict_runner()),
};

fn specialize_to(module: &mut Module, case: &Run, scope: Scope) -> Result<(), Error> {
    specialize::run(module, &specialization(module, &case.inputs, scope))
}

fn preserve_results(program: &Program, passes: &[Pass]) -> Verdict {
    for case in &program.runs {
        let (mut module, mut runner) = (program.module.clone(), strict_runner());
        for pass in passes {
            runner
                .run(&mut module, pass.name, |m| (pass.run)(m, case))
                .map_err(fail)?;
        }
        gives(
            program,
            case,
            &expected(program, case)?,
            &module,
            &case.inputs,
        )?;
    }
    Ok(())
}

#[test]
fn shared_passes_in_any_order_keep_the_results() {
    let passes = proptest::collection::vec(select(PASSES), 1..8);
    holds(
        &(passes, programs(with_addresses())),
        |(passes, program)| preserve_results(&program, &passes),
    );
}

#[test]
fn text_parses_back_to_a_module_with_the_same_results() {
    for_programs(with_addresses(), |program| {
        let (parsed, case) = (reparsed(&program.module, &[])?, &program.runs[0]);
        gives(
            program,
            case,
            &expected(program, case)?,
            &parsed,
            &case.inputs,
        )
    });
}
