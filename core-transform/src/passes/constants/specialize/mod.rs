//! Fixes specialization constants, at their defaults or at the user's values, and with them all
//! that module-scope code computes from them.
//!
//! ```text
//! %n:u32 = override 4u [@spec_id(0)]
//! %twice:u32 = mul %n, 2u
//! extent<0> %twice                                      %tile:ptr<workgroup, array<f32, 8>> = var
//! %tile:ptr<workgroup, array<f32, extent(0)>> = var  =>
//! ```

mod extents;
mod setting;

use orchil_core_ir::limits::MAX_VALUE_SCALARS;
use orchil_core_ir::{Builder, InstId, Module, Op, Opcode, SideTable, ValueId};

pub use setting::{Literal, Selector, Setting};

use super::fold_constants::{result_of, scalars_touched};
use crate::Error;

/// Which constants are fixed, besides those that are given a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// All of them, for a target that has no specialization.
    #[default]
    All,
    /// Those that the length of an array, or the shape of a cooperative matrix, depends on.
    ArrayLengths,
    /// No others.
    Given,
    /// All of them, as [`All`](Self::All). Each scalar that has a name stays in the root block as
    /// a `let` of its value, which functions go on using.
    AllKeepingNames,
}

/// What to fix, and at which values.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The values. Of two for one constant, the later holds.
    pub values: Vec<Setting>,
    /// Which other constants are fixed, at their defaults.
    pub scope: Scope,
    /// Whether to pass over a value for a constant that the shader lacks. Otherwise it is an error.
    pub ignore_unknown: bool,
}

impl Options {
    /// Fixes the constants that have `values`, and those in `scope`.
    pub fn new(values: Vec<Setting>, scope: Scope) -> Self {
        Self {
            values,
            scope,
            ignore_unknown: false,
        }
    }
}

/// How many scalars module-scope code may read and write in all.
const FOLDING_BUDGET: u64 = 4 * MAX_VALUE_SCALARS;

/// Fixes the constants that `options` choose.
pub fn run(module: &mut Module, options: &Options) -> Result<(), Error> {
    if !module.has_any(&[Opcode::Override, Opcode::Extent]) && options.values.is_empty() {
        return fold_root(module, options.scope);
    }
    let constants: Vec<ValueId> = (module.insts(module.root()))
        .filter(|&inst| module.op(inst) == Op::Override)
        .filter_map(|inst| module.result(inst))
        .collect();
    let given = given_values(module, &constants, options)?;
    let behind_lengths = match options.scope {
        Scope::ArrayLengths if module.has(Opcode::Extent) => extents::behind_array_lengths(module),
        _ => SideTable::new(),
    };
    for constant in constants {
        let is_chosen = matches!(options.scope, Scope::All | Scope::AllKeepingNames)
            || behind_lengths[constant];
        if let Some(inst) = module.def(constant)
            && let Some(value) = given[constant].or(is_chosen.then(|| module.operand(inst, 0)))
        {
            fix(module, inst, value, options.scope);
        }
    }
    fold_root(module, options.scope)?;
    if module.has(Opcode::Extent) {
        extents::fix(module)?;
        // Ops on arrays could not be folded while their lengths were unknown.
        fold_root(module, options.scope)?;
    }
    Ok(())
}

/// Replaces an instruction of the root block by its value.
fn fix(module: &mut Module, inst: InstId, constant: ValueId, scope: Scope) {
    let keeps_name = scope == Scope::AllKeepingNames && module.ty(constant).as_scalar().is_some();
    if let Some(old) = module
        .result(inst)
        .filter(|&old| keeps_name && module.name(old).is_some())
    {
        let named = Builder::before(module, inst).copy(constant);
        module.copy_name(old, named);
        for user in module.uses_vec(old) {
            if module.parent(user.inst) != Some(module.root()) {
                module.set_operand(user.inst, user.index, named);
            }
        }
    }
    module.replace_inst(inst, constant);
}

/// Folds even undefined results, since a target may have no code at module scope.
fn fold_root(module: &mut Module, scope: Scope) -> Result<(), Error> {
    let mut spent = 0u64;
    let mut next = module.first_inst(module.root());
    while let Some(inst) = next {
        next = module.next_inst(inst);
        let Some(cost) = scalars_touched(module, inst) else {
            continue;
        };
        spent = spent.saturating_add(cost);
        if spent > FOLDING_BUDGET {
            return Err(Error::Limit {
                what: "the number of scalars that specialization computes",
                limit: FOLDING_BUDGET,
            }
            .at(module, inst));
        }
        if let Some(result) = result_of(module, inst)
            && let Some(constant) = module.value_constant(module.result_ty(inst), &result.value)
        {
            fix(module, inst, constant, scope);
        }
    }
    Ok(())
}

fn given_values(
    module: &mut Module,
    constants: &[ValueId],
    options: &Options,
) -> Result<SideTable<ValueId, Option<ValueId>>, Error> {
    let mut given = SideTable::new();
    for Setting { constant, value } in &options.values {
        let mut selected = constants.to_vec();
        selected.retain(|&candidate| constant.selects(module, candidate));
        if selected.is_empty() && !options.ignore_unknown {
            return Err(unknown_constant(module, constants, constant));
        }
        for target in selected {
            let scalar = module.ty(target).as_scalar();
            let Some((scalar, bits)) = scalar.and_then(|it| Some((it, value.bits(it)?))) else {
                let target = describe(module, target);
                let message = format!("specialization constant {target} cannot hold {value}");
                return Err(Error::Option(message));
            };
            given[target] = Some(module.scalar_constant(scalar, bits));
        }
    }
    Ok(given)
}

/// `3 "radius" (f32)`, with whichever of the id and the name it has.
fn describe(module: &Module, constant: ValueId) -> String {
    let words = [
        module.attributes(constant).spec_id.map(|id| id.to_string()),
        module.name(constant).map(|name| format!("{name:?}")),
        Some(format!("({})", module.type_text(module.ty(constant)))),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn unknown_constant(module: &Module, constants: &[ValueId], wanted: &Selector) -> Error {
    let known: Vec<String> = constants.iter().map(|&it| describe(module, it)).collect();
    let known = match known.is_empty() {
        true => "none".into(),
        false => known.join(", "),
    };
    Error::Option(format!(
        "the shader has no specialization constant `{wanted}`; it has {known}"
    ))
}
