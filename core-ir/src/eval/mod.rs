//! What each pure op computes. Constant folding and the interpreter share it.
//!
//! ```
//! use orchil_core_ir::eval::{Value, evaluate};
//! use orchil_core_ir::{Op, TypeId};
//!
//! let operands = [Value::from(-7), Value::from(3)];
//! let result = evaluate(Op::Mod, TypeId::I32, &operands).unwrap();
//! assert_eq!(result.value, Value::from(2));
//! ```

mod algebra;
mod composite;
mod conversion;
mod evaluators;
mod float;
mod integer;
mod lanes;
mod machine;
mod value;

use orchil_core_type::{Scalar, TypeId};
use smallvec::SmallVec;

pub use evaluators::{core_op, first_operand, no_effect};
pub use lanes::Lanes;
pub use machine::{Evaluator, Machine, Operand, Reference};
pub use value::Value;

use crate::Op;

/// The result of an op.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluated {
    /// The result. Where devices may differ, it is one that is the same on every platform.
    pub value: Value,
    /// False if the op leaves the result open for these operands, as for a division by zero.
    pub is_defined: bool,
}

impl Evaluated {
    fn new(value: impl Into<Value>, is_defined: bool) -> Self {
        let value = value.into();
        Self { value, is_defined }
    }
}

impl<T: Into<Value>> From<T> for Evaluated {
    fn from(value: T) -> Self {
        Self::new(value, true)
    }
}

/// Applies a core op to operands that satisfy its rule, giving a result of type `ty`.
///
/// It gives `None` for an op whose result depends on more than the data of its operands.
pub fn evaluate(op: Op, ty: TypeId, operands: &[Value]) -> Option<Evaluated> {
    match (op, operands) {
        (Op::Let, [value]) => Some(value.clone().into()),
        (Op::Construct, parts) => composite::construct(ty, parts).map(Evaluated::from),
        (Op::Access, [base, indices @ ..]) => composite::access(base, indices),
        (Op::Insert, [base, part, indices @ ..]) => composite::insert(base, part, indices),
        (Op::Select, [condition, if_true, if_false]) => {
            Some(composite::select(condition.lanes()?, if_true, if_false).into())
        }
        _ => {
            let lanes: Option<SmallVec<[Lanes; 4]>> = operands.iter().map(Value::lanes).collect();
            match lanes {
                Some(lanes) => of_lanes(op, ty, &lanes),
                None => algebra::of_matrices(op, operands),
            }
        }
    }
}

fn of_lanes(op: Op, ty: TypeId, operands: &[Lanes]) -> Option<Evaluated> {
    let first = *operands.first()?;
    let truth = |truth: bool| Some(Lanes::single(Scalar::Bool, truth.into()).into());
    match op {
        Op::Convert => Some(conversion::convert(first, ty.lanes()?.scalar)),
        Op::Bitcast => Some(conversion::bitcast(first, ty.lanes()?).into()),
        Op::StepAddress(stride) => {
            Some(integer::step_address(first, *operands.get(1)?, stride).into())
        }
        Op::Any => truth(first.indices().any(|lane| first.bits(lane) != 0)),
        Op::All => truth(first.indices().all(|lane| first.bits(lane) != 0)),
        Op::Swizzle(swizzle) => {
            let components = swizzle.components();
            let bits = |lane: usize| first.bits(components[lane].into());
            Some(Lanes::from_bits(first.scalar(), components.len() as u8, bits).into())
        }
        _ => {
            let of_components = match first.scalar().is_float() {
                true => float::evaluate(op, operands),
                false => integer::evaluate(op, operands),
            };
            of_components
                .or_else(|| algebra::of_vectors(op, operands))
                .or_else(|| conversion::packing(op, first).map(Evaluated::from))
        }
    }
}
