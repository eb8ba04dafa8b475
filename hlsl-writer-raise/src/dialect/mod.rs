//! The HLSL dialect: intrinsic functions and methods as ops, and how resources are declared.

mod core_functions;
mod evaluate;
mod intrinsics;
mod resource;
pub(crate) mod signature;

use std::sync::LazyLock;

use orchil_core_ir::{
    Application, Builder, Checked, Dialect, DialectAttribute, DialectOp, DialectType, InstId, Op,
    TypeError, TypeId, ValueId,
};
use rustc_hash::FxHashMap;

pub(crate) use core_functions::core_function;
pub(crate) use intrinsics::*;
pub use resource::structure_stride;
pub(crate) use resource::{
    RegisterClass, Texel, has_levels, is_coherent, is_structured, register_class,
    structure_elements,
};

use crate::ShaderModel;

/// Everything that raised IR text may name.
pub static DIALECT: Dialect = Dialect::new(
    OPS,
    &[
        &RAY_DESC_TYPE,
        &signature::POINT_STREAM,
        &signature::LINE_STREAM,
        &signature::TRIANGLE_STREAM,
    ],
    &[
        &PAYLOAD,
        &RAY_DATA,
        &signature::SIGNATURE,
        &signature::PATCH_CONSTANTS,
        &signature::VERTICES,
        &signature::PRIMITIVES,
        &signature::INDICES,
        &signature::TASK_PAYLOAD,
    ],
);

/// A ray's origin, direction and range.
pub(crate) static RAY_DESC_TYPE: DialectType = DialectType::new("hlsl.RayDesc");

/// Marks the parameter that is the incoming ray's payload.
pub(crate) static PAYLOAD: DialectAttribute = DialectAttribute::builtin("hlsl.payload");

/// Marks the parameter that holds a hit's attributes, or the data of a callable shader.
pub(crate) static RAY_DATA: DialectAttribute = DialectAttribute::builtin("hlsl.ray_data");

/// How an intrinsic is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// `Name(a, b)`.
    Function,
    /// `a.Name(b)`.
    Method,
    /// `a.Name<T>(b)`, where `T` is the type of the result, or else of the last operand.
    TypedMethod,
    /// `a[b]`, or `a.sample[c][b]`.
    Subscript,
    /// As [`Form::Subscript`], with the last operand assigned to it.
    SubscriptStore,
    /// `{ a, b }`, in a declaration.
    Braces,
}

/// One row of the table of intrinsics.
#[derive(Debug)]
pub(crate) struct Intrinsic {
    /// The op that stands for it in the IR.
    pub op: DialectOp,
    /// Its name in HLSL.
    pub spelling: &'static str,
    /// How it is written.
    pub form: Form,
    /// The first shader model that has it.
    pub since: ShaderModel,
}

impl Intrinsic {
    /// The row of an op of this dialect.
    pub(crate) fn of(op: Op) -> Option<&'static Self> {
        static BY_ADDRESS: LazyLock<FxHashMap<usize, &Intrinsic>> = LazyLock::new(|| {
            let entry = |&row: &&'static Intrinsic| (address(&row.op), row);
            INTRINSICS.iter().map(entry).collect()
        });
        match op {
            Op::Dialect(op) => BY_ADDRESS.get(&address(op)).copied(),
            _ => None,
        }
    }

    /// The op that stands for it.
    pub(crate) fn op(&'static self) -> Op {
        Op::Dialect(&self.op)
    }
}

fn address(op: &DialectOp) -> usize {
    std::ptr::from_ref(op).addr()
}

/// The rule of an overloaded intrinsic: `LEAST` to `MOST` operands, and the result as stated.
fn takes<const LEAST: usize, const MOST: usize>(app: &Application<'_>) -> Checked {
    match (LEAST..=MOST).contains(&app.operands.len()) {
        true => Ok(app.declared.into()),
        false => Err(TypeError::OperandCount),
    }
}

/// Calls an intrinsic that has a result.
pub(crate) fn call(
    b: &mut Builder<'_>,
    intrinsic: &'static Intrinsic,
    ty: TypeId,
    operands: &[ValueId],
) -> ValueId {
    b.typed(intrinsic.op(), ty, operands)
}

/// Calls an intrinsic for its effect. A pointer operand is an `out` or `inout` argument.
pub(crate) fn perform(
    b: &mut Builder<'_>,
    intrinsic: &'static Intrinsic,
    operands: &[ValueId],
) -> InstId {
    b.effect(intrinsic.op(), operands)
}
