//! The short paths of the reader and the validator decide nothing that the general ones would not.

use orchil_core_ir::{InstId, Module, Op, Position, ValueId, ValueKind};
use orchil_interpreter::generate::{Config, programs};
use orchil_spirv_reader_lower::{parse, parse_without_short_paths};
use orchil_tests::bad_input::mutate;
use orchil_validator::{validate, validate_without_short_paths};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::check::{as_spirv, holds};

/// A random edit, which may or may not leave the module valid.
#[derive(Clone, Copy, Debug)]
enum Edit {
    ReplaceOperand,
    DropOperand,
    AddOperand,
    Retype,
    ChangeOp,
    Move,
}

impl Edit {
    const ALL: &[Self] = &[
        Self::ReplaceOperand,
        Self::DropOperand,
        Self::AddOperand,
        Self::Retype,
        Self::ChangeOp,
        Self::Move,
    ];

    /// Edits one of `insts`. What it puts there comes from close by, so that it often fits.
    fn apply(self, module: &mut Module, insts: &[InstId], [place, near, operand]: [Index; 3]) {
        let at = place.index(insts.len());
        let (inst, other) = (insts[at], *near.get(&insts[at.saturating_sub(8)..=at]));
        let mut candidates = module.results(other).iter().chain(module.operands(other));
        let value: Option<ValueId> = candidates
            .find(|&&value| module.kind(value) != ValueKind::Dead)
            .copied();
        let count = module.operands(inst).len();
        let is_plain =
            |op: Op| !op.is_construct() && !op.is_terminator() && !matches!(op, Op::Call(_));
        match (self, value, module.result(inst)) {
            (Self::ReplaceOperand, Some(value), _) if count > 0 => {
                module.set_operand(inst, operand.index(count), value);
            }
            (Self::DropOperand, ..) if count > 0 => {
                module.remove_operand(inst, operand.index(count))
            }
            (Self::AddOperand, Some(value), _) => module.push_operand(inst, value),
            (Self::Retype, Some(value), Some(result)) => module.set_ty(result, module.ty(value)),
            (Self::ChangeOp, ..) if is_plain(module.op(inst)) && is_plain(module.op(other)) => {
                module.set_op(inst, module.op(other));
            }
            (Self::Move, ..) if inst != other && is_plain(module.op(inst)) => {
                module.place(inst, Position::Before(other));
            }
            _ => {}
        }
    }
}

#[test]
fn the_validator_finds_the_same_fault_without_its_short_paths() {
    let edits = vec((prop::sample::select(Edit::ALL), any::<[Index; 3]>()), 24);
    holds(&(edits, programs(Config::default())), |(edits, program)| {
        prop_assert!(validate_without_short_paths(&program.module).is_ok());
        let insts: Vec<_> = program.module.live_insts().collect();
        for (edit, choices) in edits {
            let mut module = program.module.clone();
            edit.apply(&mut module, &insts, choices);
            prop_assert_eq!(
                validate(&module),
                validate_without_short_paths(&module),
                "{:?} in\n{}",
                edit,
                module
            );
        }
        Ok(())
    });
}

/// The text of the module, if the binary is accepted. A fault may be found by either the reader or
/// the validator, so refusals are not compared.
fn accepted<E>(parsed: Result<Module, E>) -> Option<String> {
    let module = parsed.ok().filter(|module| validate(module).is_ok())?;
    Some(module.to_string())
}

#[test]
fn the_reader_gives_the_same_module_without_its_short_paths() {
    holds(
        &(any::<[u64; 6]>(), programs(Config::default())),
        |(seeds, program)| {
            let bytes = as_spirv(&program)?;
            let intact = accepted(parse(&bytes));
            prop_assert!(intact.is_some());
            prop_assert_eq!(intact, accepted(parse_without_short_paths(&bytes)));
            for seed in seeds {
                let damaged = mutate(&bytes, seed);
                prop_assert_eq!(
                    accepted(parse(&damaged)),
                    accepted(parse_without_short_paths(&damaged))
                );
            }
            Ok(())
        },
    );
}
