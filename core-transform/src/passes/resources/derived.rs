//! Follows the pointers and handles that come from one variable, and changes their types with its.

use orchil_core_ir::{Image, Module, Op, Type, TypeId, Types, Use, ValueId};
use smallvec::SmallVec;

/// All that comes from one variable within the functions that name it.
///
/// A call counts as a use, so run [`specialize_pointers`](crate::specialize_pointers) before
/// changing types: no module-scope variable is an argument after that.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Derived {
    /// The variable, pointers into it, and the handles that are loaded from it.
    pub values: Vec<ValueId>,
    /// The uses of those values that make no further one.
    pub uses: Vec<Use>,
}

impl Derived {
    /// Follows a variable through accesses, copies, loads of handles, and the ops of a dialect
    /// that make a pointer from any of their operands.
    pub fn of(module: &Module, var: ValueId) -> Self {
        let mut derived = Self::default();
        let mut pending = SmallVec::<[ValueId; 16]>::from_slice(&[var]);
        while let Some(value) = pending.pop() {
            derived.values.push(value);
            for user in module.uses(value) {
                match passed_on(module, user) {
                    Some(result) => pending.push(result),
                    None => derived.uses.push(user),
                }
            }
        }
        derived
    }

    /// Gives each value the type that `change` makes of its own.
    pub fn retype(
        &self,
        module: &mut Module,
        mut change: impl FnMut(&mut Types, TypeId) -> TypeId,
    ) {
        for &value in &self.values {
            let old = module.ty(value);
            let new = change(&mut module.types, old);
            module.set_ty(value, new);
        }
    }

    /// Changes the type of the image that the variable holds one or an array of.
    pub fn retype_images(&self, module: &mut Module, image: Image) {
        let image = module.types.intern(Type::Image(image));
        self.retype(module, |types, ty| types.with_innermost(ty, image));
    }
}

/// The pointer or handle that a use makes of its operand.
fn passed_on(module: &Module, user: Use) -> Option<ValueId> {
    let result = module.result(user.inst)?;
    let ty = module.types[module.types.innermost(module.ty(result))];
    let passes_on = match module.op(user.inst) {
        Op::Access | Op::Let | Op::Load if user.index == 0 => matches!(
            ty,
            Type::Pointer(_)
                | Type::Image(_)
                | Type::Sampler(_)
                | Type::SampledImage(_)
                | Type::AccelerationStructure
        ),
        Op::Dialect(_) => matches!(ty, Type::Pointer(_)),
        _ => false,
    };
    passes_on.then_some(result)
}
