//! Which op each flag rewrites, and how. The first row that fits an instruction is used.

use std::sync::LazyLock;

use orchil_core_ir::{Builder, Class, InstId, Op, Opcode, Scalar, ValueId};

use super::{
    Polyfills as P, atomics, bit_scans, bits, composites, doubles, exponents, floats, geometry,
    halves, images, integers, matrices, packing,
};
use Formula::{Four, One, Three, Two};
use Method::{Edit, Helper, Inline, PerComponent};

/// Builds the result of an op from its operands.
#[derive(Clone, Copy)]
pub(super) enum Formula {
    One(fn(&mut Builder<'_>, ValueId) -> ValueId),
    Two(fn(&mut Builder<'_>, ValueId, ValueId) -> ValueId),
    Three(fn(&mut Builder<'_>, ValueId, ValueId, ValueId) -> ValueId),
    Four(fn(&mut Builder<'_>, ValueId, ValueId, ValueId, ValueId) -> ValueId),
}

#[derive(Clone, Copy)]
pub(super) enum Method {
    /// The formula takes the instruction's place.
    Inline(Formula),
    /// The formula becomes a function with these parameters, one for each set of operand types.
    Helper(&'static [&'static str], Formula),
    /// The op is applied to each component on its own, for the next row to rewrite.
    PerComponent,
    /// The function looks at the instruction, and builds a replacement if it needs one.
    Edit(fn(&mut Builder<'_>, InstId) -> Option<ValueId>),
}

/// What the first operand must be.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Anything,
    /// A scalar, vector or matrix of the class.
    Of(Class),
    ScalarOf(Class),
    VectorOf(Class),
}

pub(super) struct Row {
    /// Any one of these asks for it.
    pub(super) flags: P,
    opcode: Opcode,
    pub(super) subject: Subject,
    pub(super) method: Method,
}

const F64: Class = Class::of(Scalar::F64);
const ANYTHING: Subject = Subject::Anything;
const INTEGER: Subject = Subject::Of(Class::INTEGER);
const SIGNED: Subject = Subject::Of(Class::SIGNED);
const UNSIGNED: Subject = Subject::Of(Class::UNSIGNED);
const NARROW: Subject = Subject::Of(
    (Class::of(Scalar::I8).union(Class::of(Scalar::U8)))
        .union(Class::of(Scalar::I16).union(Class::of(Scalar::U16))),
);
const WIDE: Subject = Subject::Of(Class::of(Scalar::I64).union(Class::of(Scalar::U64)));
const WORD: Subject = Subject::Of(Class::of(Scalar::I32).union(Class::of(Scalar::U32)));
const FLOAT: Subject = Subject::Of(Class::FLOAT);
const HALF: Subject = Subject::Of(Class::of(Scalar::F16));
const DOUBLE: Subject = Subject::Of(F64);
const DOUBLE_VECTOR: Subject = Subject::VectorOf(F64);
const SCALAR: Subject = Subject::ScalarOf(Class::ANY);

const X: &[&str] = &["x"];
const A_B: &[&str] = &["a", "b"];
const X_EXPONENT: &[&str] = &["x", "exponent"];
const EXTRACT: &[&str] = &["x", "offset", "count"];
const INSERT: &[&str] = &["x", "bits", "offset", "count"];
const SMOOTH_STEP: &[&str] = &["low", "high", "x"];
const FACE_FORWARD: &[&str] = &["normal", "incident", "reference"];
const REFLECT: &[&str] = &["incident", "normal"];
const REFRACT: &[&str] = &["incident", "normal", "eta"];

macro_rules! rows {
    ($($($flag:ident)|+ { $($opcode:ident of $subject:ident => $method:expr,)* })*) => {
        &[$({
            const FLAGS: P = P::empty()$(.union(P::$flag))+;
            &[$(Row { flags: FLAGS, opcode: Opcode::$opcode, subject: $subject, method: $method },)*]
        },)*]
    };
}

/// The rows of one opcode, and all the flags that ask for them.
#[derive(Clone, Default)]
pub(super) struct Rows {
    pub(super) flags: P,
    pub(super) rows: Vec<&'static Row>,
}

/// Indexed by opcode.
pub(super) static BY_OPCODE: LazyLock<Vec<Rows>> = LazyLock::new(|| {
    let mut index = vec![Rows::default(); Opcode::COUNT];
    for row in GROUPS.iter().copied().flatten() {
        let entry = &mut index[row.opcode as usize];
        entry.flags |= row.flags;
        entry.rows.push(row);
    }
    index
});

static GROUPS: &[&[Row]] = rows! {
    INTEGER_MOD {
        Mod of UNSIGNED => Inline(Two(|b, x, y| b.rem(x, y))),
        Mod of SIGNED => Helper(A_B, Two(integers::signed_modulo)),
    }
    SIGNED_REM {
        Rem of SIGNED => Helper(A_B, Two(integers::remainder)),
    }
    NEAREST_HALF {
        Convert of FLOAT => Edit(halves::convert),
    }
    FLOAT_MOD {
        Mod of FLOAT => Helper(A_B, Two(floats::modulo)),
    }
    MUL_HIGH {
        MulHigh of NARROW => Inline(Two(integers::narrow_mul_high)),
        MulHigh of INTEGER => Helper(A_B, Two(integers::mul_high)),
    }
    BIT_FIELDS {
        ExtractBits of INTEGER => Helper(EXTRACT, Three(bits::extract)),
        InsertBits of INTEGER => Helper(INSERT, Four(bits::insert)),
    }
    BIT_SCANS_IN_32_BITS {
        BitCount of NARROW => Inline(One(bits::narrow_count)),
        BitReverse of NARROW => Inline(One(bits::narrow_reverse)),
        FindLsb of NARROW => Inline(One(bits::narrow_lsb)),
        FindMsb of NARROW => Inline(One(bits::narrow_msb)),
        BitCount of WIDE => Helper(X, One(bits::wide_count)),
        BitReverse of WIDE => Helper(X, One(bits::wide_reverse)),
        FindLsb of WIDE => Helper(X, One(bits::wide_lsb)),
        FindMsb of WIDE => Helper(X, One(bits::wide_msb)),
    }
    SCALAR_GEOMETRY {
        Dot of SCALAR => Inline(Two(|b, x, y| b.mul(x, y))),
        Length of SCALAR => Inline(One(geometry::length)),
        Distance of SCALAR => Inline(Two(geometry::distance)),
        Normalize of SCALAR => Inline(One(|b, x| b.sign(x))),
        FaceForward of SCALAR => Helper(FACE_FORWARD, Three(geometry::face_forward)),
        Reflect of SCALAR => Helper(REFLECT, Two(geometry::reflect)),
        Refract of SCALAR => Helper(REFRACT, Three(geometry::refract)),
        Any of SCALAR => Inline(One(|_, x| x)),
        All of SCALAR => Inline(One(|_, x| x)),
    }
    INTEGER_DOT {
        Dot of INTEGER => Helper(A_B, Two(geometry::dot)),
    }
    INTEGER_SIGN {
        Sign of SIGNED => Inline(One(integers::sign)),
    }
    ORDERED_NE {
        OrderedNe of FLOAT => Inline(Two(floats::ordered_ne)),
    }
    ANGLES {
        Radians of FLOAT => Inline(One(floats::radians)),
        Degrees of FLOAT => Inline(One(floats::degrees)),
    }
    INVERSE_HYPERBOLIC {
        Asinh of FLOAT => Helper(X, One(floats::asinh)),
        Acosh of FLOAT => Helper(X, One(floats::acosh)),
        Atanh of FLOAT => Helper(X, One(floats::atanh)),
    }
    EXPONENTS | DOUBLE_FUNCTIONS {
        FrexpFraction of DOUBLE_VECTOR => PerComponent,
        FrexpExponent of DOUBLE_VECTOR => PerComponent,
        Ldexp of DOUBLE_VECTOR => PerComponent,
        FrexpFraction of DOUBLE => Helper(X, One(exponents::fraction)),
        FrexpExponent of DOUBLE => Helper(X, One(exponents::exponent)),
        Ldexp of DOUBLE => Helper(X_EXPONENT, Two(exponents::ldexp)),
    }
    EXPONENTS {
        FrexpFraction of HALF => Edit(exponents::as_single),
        FrexpExponent of HALF => Edit(exponents::as_single),
        Ldexp of HALF => Edit(exponents::as_single),
        FrexpFraction of FLOAT => Helper(X, One(exponents::fraction)),
        FrexpExponent of FLOAT => Helper(X, One(exponents::exponent)),
        Ldexp of FLOAT => Helper(X_EXPONENT, Two(exponents::ldexp)),
    }
    MODF {
        ModfFraction of FLOAT => Helper(X, One(floats::modf_fraction)),
    }
    QUANTIZE {
        QuantizeToF16 of SCALAR => Helper(X, One(floats::quantize)),
        QuantizeToF16 of FLOAT => PerComponent,
    }
    PACK_NORMALIZED {
        PackSnorm2 of ANYTHING => Helper(X, One(|b, x| packing::pack(b, x, Scalar::I16))),
        PackUnorm2 of ANYTHING => Helper(X, One(|b, x| packing::pack(b, x, Scalar::U16))),
        PackSnorm4 of ANYTHING => Helper(X, One(|b, x| packing::pack(b, x, Scalar::I8))),
        PackUnorm4 of ANYTHING => Helper(X, One(|b, x| packing::pack(b, x, Scalar::U8))),
        UnpackSnorm4 of ANYTHING => Helper(X, One(|b, x| packing::unpack(b, x, Scalar::I8))),
        UnpackUnorm4 of ANYTHING => Helper(X, One(|b, x| packing::unpack(b, x, Scalar::U8))),
    }
    PACK_NORMALIZED | UNPACK_NORMALIZED_16 {
        UnpackSnorm2 of ANYTHING => Helper(X, One(|b, x| packing::unpack(b, x, Scalar::I16))),
        UnpackUnorm2 of ANYTHING => Helper(X, One(|b, x| packing::unpack(b, x, Scalar::U16))),
    }
    INVERSE {
        Inverse of FLOAT => Helper(&["m"], One(matrices::inverse)),
    }
    OUTER_PRODUCT {
        OuterProduct of FLOAT => Inline(Two(matrices::outer_product)),
    }
    DOUBLE_FUNCTIONS {
        Rem of DOUBLE => Helper(A_B, Two(floats::remainder)),
        Mod of DOUBLE => Helper(A_B, Two(floats::modulo)),
        IsNan of DOUBLE => Inline(One(doubles::is_nan)),
        IsInf of DOUBLE => Inline(One(doubles::is_inf)),
        Sign of DOUBLE => Helper(X, One(doubles::sign)),
        Clamp of DOUBLE => Inline(Three(doubles::clamp)),
        Trunc of DOUBLE_VECTOR => PerComponent,
        Trunc of DOUBLE => Helper(X, One(doubles::trunc)),
        Floor of DOUBLE => Helper(X, One(doubles::floor)),
        Ceil of DOUBLE => Inline(One(doubles::ceil)),
        Round of DOUBLE => Inline(One(|b, x| b.round_even(x))),
        RoundEven of DOUBLE => Helper(X, One(doubles::round_even)),
        Fract of DOUBLE => Inline(One(doubles::fract)),
        ModfFraction of DOUBLE => Helper(X, One(floats::modf_fraction)),
        Mix of DOUBLE => Helper(&["a", "b", "t"], Three(doubles::mix)),
        Step of DOUBLE => Inline(Two(doubles::step)),
        SmoothStep of DOUBLE => Helper(SMOOTH_STEP, Three(doubles::smooth_step)),
        Sqrt of DOUBLE => Helper(X, One(doubles::sqrt)),
        InverseSqrt of DOUBLE => Inline(One(doubles::inverse_sqrt)),
        Radians of DOUBLE => Inline(One(floats::radians)),
        Degrees of DOUBLE => Inline(One(floats::degrees)),
        Dot of DOUBLE => Helper(A_B, Two(geometry::dot)),
        Cross of DOUBLE => Helper(A_B, Two(geometry::cross)),
        Length of DOUBLE => Inline(One(geometry::length)),
        Distance of DOUBLE => Inline(Two(geometry::distance)),
        Normalize of DOUBLE => Helper(X, One(geometry::normalize)),
        FaceForward of DOUBLE => Helper(FACE_FORWARD, Three(geometry::face_forward)),
        Reflect of DOUBLE => Helper(REFLECT, Two(geometry::reflect)),
        Refract of DOUBLE => Helper(REFRACT, Three(geometry::refract)),
        MatMul of DOUBLE => Helper(A_B, Two(matrices::product)),
        Determinant of DOUBLE => Helper(&["m"], One(matrices::determinant)),
        Inverse of DOUBLE => Helper(&["m"], One(matrices::inverse)),
    }
    AGGREGATE_SELECT {
        Select of ANYTHING => Edit(composites::aggregate_select),
    }
    DYNAMIC_INSERT {
        Insert of ANYTHING => Edit(composites::dynamic_insert),
    }
    PROJECTION {
        ImageSample of ANYTHING => Edit(images::projection),
    }
    GATHER_OFFSETS {
        ImageGather of ANYTHING => Edit(images::gather_offsets),
    }
    GATHER {
        ImageGather of ANYTHING => Edit(images::gather),
    }
    FLOAT_REM {
        Rem of FLOAT => Helper(A_B, Two(floats::remainder)),
    }
    NAN_MIN_MAX {
        NMin of FLOAT => Helper(A_B, Two(|b, x, y| floats::unless_nan(b, Op::Min, x, y))),
        NMax of FLOAT => Helper(A_B, Two(|b, x, y| floats::unless_nan(b, Op::Max, x, y))),
        NClamp of FLOAT => Helper(&["x", "low", "high"], Three(floats::clamp_unless_nan)),
    }
    FMA {
        Fma of FLOAT => Inline(Three(floats::fma)),
    }
    BIT_SCANS {
        BitCount of WORD => Helper(X, One(bit_scans::count)),
        BitReverse of WORD => Helper(X, One(bit_scans::reverse)),
        FindLsb of WORD => Helper(X, One(bit_scans::lsb)),
        FindMsb of WORD => Helper(X, One(bit_scans::msb)),
    }
    ATOMIC_FLOAT_ADD {
        Atomic of ANYTHING => Edit(atomics::float_add),
    }
    ATOMIC_FLOAT_MIN_MAX {
        Atomic of ANYTHING => Edit(atomics::float_min_max),
    }
};
