//! Spells each large constant once. GLSL has no short form for one, not even for zeros.
//!
//! ```text
//! %1 = access array<f32, 32>(…), %i               %table:array<f32, 32> = let array<f32, 32>(…)
//! %a:ptr<function, array<f32, 999>> = var 0  =>   %1 = access %table, %i
//!                                                 %a = var (call %zeros)
//! ```

use orchil_core_ir::{Builder, FunctionId, Module, Op, Position, SmallMap, TypeId, Use, ValueId};
use orchil_core_transform::{Error, values_to_vars};

use super::only_entry_point;

/// The most scalars of a constant that is spelt at each use.
const LARGEST_LITERAL: u64 = 32;
/// The most scalars of all other constants together. Parts that they share are spelt each time.
const MAX_SCALARS: u64 = 1 << 22;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let is_wanted = |&value: &ValueId| is_large(module, module.ty(value)) && module.is_used(value);
    let large: Vec<ValueId> = module
        .constants()
        .iter()
        .copied()
        .filter(is_wanted)
        .collect();
    let (mut zeros, mut scalars) = (Zeros::default(), 0);
    for &constant in &large {
        let mut users = module.uses_vec(constant);
        users.sort_unstable_by_key(|user| (user.inst, user.index));
        if module.is_zero(constant) {
            users
                .iter()
                .try_for_each(|&user| zeros.replace(module, user))?;
            continue;
        }
        scalars += module.types.scalar_count(module.ty(constant));
        if scalars > MAX_SCALARS {
            return Err(Error::Limit {
                what: "the number of scalars in constants",
                limit: MAX_SCALARS,
            });
        }
        if users.len() > 1 || module.op(users[0].inst) != Op::Var {
            let b = &mut Builder::new(module, Position::Start(module.root()));
            let table = b.copy(constant);
            b.named("table", table);
            users
                .iter()
                .for_each(|user| module.set_operand(user.inst, user.index, table));
        }
    }
    match large.is_empty() {
        true => Ok(()),
        false => values_to_vars(module),
    }
}

fn is_large(module: &Module, ty: TypeId) -> bool {
    !ty.is_predeclared() && module.types.scalar_count(ty) > LARGEST_LITERAL
}

/// For each type, the function that gives its zero.
#[derive(Default)]
struct Zeros(SmallMap<TypeId, FunctionId>);

impl Zeros {
    fn replace(&mut self, module: &mut Module, user: Use) -> Result<(), Error> {
        let ty = module.ty(module.operand(user.inst, user.index));
        match module
            .result(user.inst)
            .filter(|&var| module.is_module_scope(var))
        {
            // A global's initializer cannot call a function.
            Some(var) => {
                module.set_operands(user.inst, &[]);
                let start = Position::Start(module[only_entry_point(module)?.0].body());
                let b = &mut Builder::new(module, start);
                let zero = self.build(b, ty);
                b.store(var, zero);
            }
            None => {
                let zero = self.build(&mut Builder::before(module, user.inst), ty);
                module.set_operand(user.inst, user.index, zero);
            }
        }
        Error::check_growth(module)
    }

    fn build(&mut self, b: &mut Builder<'_>, ty: TypeId) -> ValueId {
        if !is_large(b.module, ty) {
            return b.module.zero(ty);
        }
        let function = self
            .0
            .get(&ty)
            .copied()
            .unwrap_or_else(|| self.define(b.module, ty));
        b.typed(Op::Call(function), ty, &[])
    }

    fn define(&mut self, module: &mut Module, ty: TypeId) -> FunctionId {
        let function = module.add_function("zeros", ty);
        let b = &mut Builder::in_function(module, function);
        let zero = if let Some(array) = b.module.types.as_array(ty) {
            let elements = b.var(ty, None);
            b.named("elements", elements);
            b.count_up(array.length.fixed().unwrap_or(0), |b, index| {
                let (zero, place) = (self.build(b, array.element), b.access(elements, [index]));
                b.store(place, zero);
            });
            b.load(elements)
        } else {
            let members: Vec<TypeId> = b.module.types.members(ty).iter().map(|it| it.ty).collect();
            let parts: Vec<ValueId> = members.into_iter().map(|it| self.build(b, it)).collect();
            b.typed(Op::Construct, ty, &parts)
        };
        b.ret(Some(zero));
        *self.0.get_or_insert_with(ty, || function)
    }
}
