//! The validator rejects a valid module once it has one deliberate defect.

use orchil_core_ir::{
    AddressSpace, Builder, InstId, Member, Module, Op, Position, TypeId, ValueId,
};
use orchil_interpreter::generate::{Config, Program, programs};
use orchil_validator::validate;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::check::holds;

/// Which instructions can have a defect, and how to give it to one.
struct Defect {
    name: &'static str,
    suits: fn(&Module, InstId) -> bool,
    plant: fn(&mut Module, InstId),
}

/// A type that nothing in a generated module takes or gives.
fn foreign_type(module: &mut Module) -> TypeId {
    let members = vec![Member::new("foreign", TypeId::U32)];
    module.types.structure(Some("Foreign".into()), members)
}

fn foreign_value(module: &mut Module) -> ValueId {
    let ty = foreign_type(module);
    module.zero(ty)
}

fn in_function(module: &Module, inst: InstId) -> bool {
    module.parent(inst) != Some(module.root())
}

fn first_user(module: &Module, inst: InstId) -> Option<InstId> {
    let users = module.uses_vec(module.result(inst)?);
    users.first().map(|user| user.inst)
}

fn declares(module: &Module, inst: InstId, space: AddressSpace) -> Option<ValueId> {
    let var = module.result(inst).filter(|_| module.op(inst) == Op::Var)?;
    (module.pointer(var)?.space == space && module.is_used(var)).then_some(var)
}

const DEFECTS: &[Defect] = &[
    Defect {
        name: "an operand of another type",
        suits: |m, inst| !m.operands(inst).is_empty(),
        plant: |m, inst| {
            let (last, value) = (m.operands(inst).len() - 1, foreign_value(m));
            m.set_operand(inst, last, value);
        },
    },
    Defect {
        name: "one operand too many",
        suits: |_, _| true,
        plant: |m, inst| {
            let value = foreign_value(m);
            m.push_operand(inst, value);
        },
    },
    Defect {
        name: "a result of another type",
        suits: |m, inst| m.result(inst).is_some(),
        plant: |m, inst| {
            let ty = foreign_type(m);
            m.set_ty(m.results(inst)[0], ty);
        },
    },
    Defect {
        name: "a use before the definition",
        suits: |m, inst| {
            first_user(m, inst)
                .is_some_and(|user| in_function(m, inst) && !m.op(user).is_terminator())
        },
        plant: |m, inst| {
            let user = first_user(m, inst).expect("the result is used");
            m.place(inst, Position::After(user));
        },
    },
    Defect {
        name: "a use of a destroyed value",
        suits: |m, inst| first_user(m, inst).is_some(),
        plant: |m, inst| m.destroy(inst),
    },
    Defect {
        name: "a block without a terminator",
        suits: |m, inst| m.op(inst).is_terminator(),
        plant: |m, inst| m.destroy(inst),
    },
    Defect {
        name: "a terminator in the middle",
        suits: in_function,
        plant: |m, inst| _ = Builder::before(m, inst).effect(Op::Unreachable, &[]),
    },
    Defect {
        name: "an exit from a construct that has ended",
        suits: |m, inst| m.op(inst).is_construct() && m.results(inst).is_empty(),
        plant: |m, inst| {
            let last = m.parent(inst).and_then(|block| m.terminator(block));
            let last = last.expect("the block ends");
            m.set_op(last, Op::Exit(inst));
            m.set_operands(last, &[]);
        },
    },
    Defect {
        name: "recursion",
        suits: |m, inst| m.op(inst) == Op::Return,
        plant: |m, inst| {
            let function = m.function_of(inst).expect("a return is in a function");
            let arguments = m.params(function).to_vec();
            Builder::before(m, inst).call(function, &arguments);
        },
    },
    Defect {
        name: "a store to read-only memory",
        suits: |m, inst| {
            let pointer = m.operands(inst).first().and_then(|&it| m.pointer(it));
            m.op(inst) == Op::Load && pointer.is_some_and(|it| !it.access.can_write())
        },
        plant: |m, inst| {
            let (pointer, value) = (m.operand(inst, 0), m.results(inst)[0]);
            Builder::after(m, inst).store(pointer, value);
        },
    },
    Defect {
        name: "a buffer without a binding",
        suits: |m, inst| declares(m, inst, AddressSpace::Storage).is_some(),
        plant: |m, inst| _ = m.take_attributes(m.results(inst)[0]),
    },
    Defect {
        name: "an output without a location or a builtin",
        // Only what an entry point reaches is one of its outputs.
        suits: |m, inst| {
            declares(m, inst, AddressSpace::Output).is_some() && {
                let reached =
                    orchil_core_ir::ReferencedModuleVars::new(m, |var| m.def(var) == Some(inst));
                m.entry_points().any(|entry| !reached.of(entry).is_empty())
            }
        },
        plant: |m, inst| _ = m.take_attributes(m.results(inst)[0]),
    },
];

#[test]
fn every_defect_suits_some_generated_module() {
    for defect in DEFECTS {
        let suits = |seed| {
            let module = Program::from_seed(seed, &Config::default()).module;
            module
                .live_insts()
                .any(|inst| (defect.suits)(&module, inst))
        };
        assert!((0..100).any(suits), "{}", defect.name);
    }
}

#[test]
fn one_defect_makes_a_module_invalid() {
    holds(
        &(any::<Index>(), programs(Config::default())),
        |(place, program)| {
            for defect in DEFECTS {
                let mut module = program.module.clone();
                let suitable = module
                    .live_insts()
                    .filter(|&inst| (defect.suits)(&module, inst));
                let suitable: Vec<InstId> = suitable.collect();
                if !suitable.is_empty() {
                    (defect.plant)(&mut module, *place.get(&suitable));
                    prop_assert!(
                        validate(&module).is_err(),
                        "{} passes in\n{module}",
                        defect.name
                    );
                }
            }
            Ok(())
        },
    );
}
