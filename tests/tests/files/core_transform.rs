//! The shared passes, by name.

use orchil_core_ir::{AddressSpace, Module, Opcode, Scalar};
use orchil_core_transform::specialize::{self, Scope};
use orchil_core_transform::{
    self as transform, ComparisonType, Error, ExitRules, Polyfills, WordArray,
};

use crate::case::{Case, Outcome};

pub(crate) fn run(case: &Case) -> Outcome {
    let mut module = case.module(&[]);
    for name in &case.passes {
        let mut runner = case.runner().only(["under_test"]);
        runner.run(&mut module, "under_test", |module| pass(name, case, module))?;
    }
    Ok(module.to_string())
}

fn pass(name: &str, case: &Case, module: &mut Module) -> Result<(), Error> {
    match name {
        "buffer_as_words" => {
            let buffers: Vec<_> = module.module_vars().collect();
            let form = match module.space(buffers[0]) {
                Some(AddressSpace::Storage) => WordArray::Words,
                _ => WordArray::Rows(Scalar::U32),
            };
            transform::buffer_as_words(module, &buffers, form)
        }
        "constant_resource_indices" => {
            let arrays: Vec<_> = module.module_vars().collect();
            transform::constant_resource_indices(module, &arrays)
        }
        "converge_barriers" => {
            transform::converge_barriers(module, transform::load_between_barriers)
        }
        "dead_code" => transform::dead_code(module),
        "declare_variables" => transform::declare_variables(module),
        "expose_nan_tests" => transform::expose_nan_tests(module),
        "fold_constants" => transform::fold_constants(module),
        "fold_transposes" => transform::fold_transposes(module),
        "hoist_constant_tables" => transform::hoist_constant_tables(module),
        "initialize_workgroup" => transform::initialize_workgroup(module),
        "layered_multiview" => transform::shader_io::layered_multiview(module),
        "legalize_exits" => {
            let mut rules = ExitRules::default();
            rules.no_continue_in_switch = case.option("no-continue-in-switch").is_some();
            transform::legalize_exits(module, rules)
        }
        "narrow_switches" => transform::narrow_switches(module),
        "pair_samplers" => transform::pair_samplers(module).map(drop),
        "pass_by_value" => transform::pass_by_value(module),
        "polyfill" => {
            let flag = |key: &str| Polyfills::from_name(&key.to_uppercase()).expect("a polyfill");
            transform::polyfill(module, case.options().map(|it| flag(&it.key)).collect())
        }
        "remove_fallthrough" => transform::remove_fallthrough(module),
        "shader_io" => crate::shader_io::run(case, module),
        "simplify" => transform::simplify(module),
        "single_entry_point" => {
            let first = module.entry_points().next().expect("an entry point");
            transform::single_entry_point(module, first)
        }
        "sink_module_code" => transform::sink_module_code(module),
        "specialize" => specialize::run(module, &specialization(case)?),
        "specialize_pointers" => transform::specialize_pointers(module),
        "split_samplers" => match case.option("depth-images") {
            Some(_) => transform::split_samplers(module, ComparisonType::Image),
            None => transform::split_samplers(module, ComparisonType::Sampler),
        },
        "split_struct_variable" => {
            let vars = module.find_codes(&[Opcode::Var]).into_iter();
            let vars: Vec<_> = vars.filter_map(|inst| module.result(inst)).collect();
            (vars.into_iter())
                .try_for_each(|var| transform::split_struct_variable(module, var).map(drop))
        }
        "unreachable_returns" => transform::unreachable_returns(module),
        "values_to_vars" => transform::values_to_vars(module),
        "widen_halves" => transform::widen_halves(module),
        "widen_integers" => transform::widen_integers(module),
        "wrap_signed_arithmetic" => {
            transform::wrap_signed_arithmetic(module, transform::OverflowRules::default())
        }
        "zero_in_loops" => transform::zero_in_loops(module),
        other => panic!("no pass is called `{other}`"),
    }
}

fn specialization(case: &Case) -> Result<specialize::Options, Error> {
    let values = case.values("set").map(str::parse);
    let values = values.collect::<Result<_, _>>()?;
    let scope = match case.option("scope") {
        Some("given") => Scope::Given,
        Some("array-lengths") => Scope::ArrayLengths,
        Some("all-keeping-names") => Scope::AllKeepingNames,
        Some("all") | None => Scope::All,
        Some(other) => panic!("no scope is called `{other}`"),
    };
    Ok(specialize::Options::new(values, scope))
}
