//! The WGSL dialect: the builtin functions whose arguments differ from those of any core op.
//!
//! Each op has the name of its function and takes its arguments. A core op that WGSL spells with
//! the same operands stays as it is.

mod evaluate;

use orchil_core_ir::{
    Application, Checked, Dialect, DialectAttribute, DialectOp, DialectType, Effects, Permissions,
    Rule, Type, TypeError, TypeId,
};

const PURE: Effects = Effects::empty();
const QUAD: Effects = Effects::CONVERGENT;
const ACTS: Effects = Effects::READS.union(Effects::WRITES);
const SYNCS: Effects = ACTS.union(Effects::CONVERGENT);

const TEXTURE: Rule = Rule::Custom(on_texture);

macro_rules! ops {
    ($($op:ident = $name:literal: $effects:expr, $rule:expr, $evaluator:ident;)*) => {
        $(pub(crate) static $op: DialectOp =
            DialectOp::new(concat!("wgsl.", $name), $effects, $rule)
                .with_evaluator(evaluate::$evaluator);)*

        /// The ops, types and attributes of raised modules, for the text parser.
        pub static DIALECT: Dialect = Dialect::new(
            &[$(&$op),*],
            &[&EXCHANGE_RESULT],
            &[&ARRAY_ELEMENT, &DIVERGENT_DERIVATIVES, &DIVERGENT_SUBGROUPS],
        );
    };
}

ops! {
    SAMPLE = "textureSample": QUAD, TEXTURE, sample;
    SAMPLE_BIAS = "textureSampleBias": QUAD, TEXTURE, sample_bias;
    SAMPLE_COMPARE = "textureSampleCompare": QUAD, TEXTURE, sample_compare;
    SAMPLE_LEVEL = "textureSampleLevel": PURE, TEXTURE, sample_level;
    SAMPLE_GRAD = "textureSampleGrad": PURE, TEXTURE, sample_grad;
    SAMPLE_COMPARE_LEVEL = "textureSampleCompareLevel": PURE, TEXTURE, sample_compare_level;
    GATHER = "textureGather": PURE, TEXTURE, gather;
    GATHER_COMPARE = "textureGatherCompare": PURE, TEXTURE, gather_compare;
    LOAD = "textureLoad": Effects::READS, TEXTURE, load;
    STORE = "textureStore": Effects::WRITES, TEXTURE, store;
    DIMENSIONS = "textureDimensions": PURE, TEXTURE, dimensions;
    NUM_LAYERS = "textureNumLayers": PURE, TEXTURE, num_layers;
    UNIFORM_LOAD = "workgroupUniformLoad": SYNCS, Rule::Custom(uniform_load), uniform_load;
    COMPARE_EXCHANGE_WEAK = "atomicCompareExchangeWeak": ACTS, Rule::Custom(exchange), exchange;
    OLD_VALUE = "old_value": PURE, Rule::Custom(old_value), old_value;
    EXCHANGED = "exchanged": PURE, Rule::Custom(exchanged), exchanged;
}

/// What `atomicCompareExchangeWeak` returns. `old_value` and `exchanged` are its members.
pub(crate) static EXCHANGE_RESULT: DialectType = DialectType::new("wgsl.exchange_result");

/// On a resource: which element of an array of resources it was.
pub(crate) static ARRAY_ELEMENT: DialectAttribute = DialectAttribute::new("wgsl.array_element");
/// An execution mode: a derivative is taken where WGSL cannot prove control flow uniform.
pub(crate) static DIVERGENT_DERIVATIVES: DialectAttribute =
    DialectAttribute::mode("wgsl.derivative_uniformity", Permissions::empty());
/// An execution mode: the same for a subgroup op.
pub(crate) static DIVERGENT_SUBGROUPS: DialectAttribute =
    DialectAttribute::mode("wgsl.subgroup_uniformity", Permissions::empty());

/// What WGSL calls an op or an attribute.
pub(crate) fn spelling(name: &'static str) -> &'static str {
    name.trim_start_matches("wgsl.")
}

/// The texture is the first argument, or follows the channel of a gather.
fn on_texture(app: &Application<'_>) -> Checked {
    let is_texture = |index| {
        app.operand(index)
            .is_ok_and(|ty| matches!(app.module.types[ty], Type::Image(_)))
    };
    app.require(0, is_texture(0) || is_texture(1), "an image")?;
    Ok(app.declared.into())
}

fn uniform_load(app: &Application<'_>) -> Checked {
    app.exactly::<1>()?;
    Ok(app.pointer(0)?.pointee.into())
}

fn exchange(app: &Application<'_>) -> Checked {
    let [_, expected, new] = app.exactly()?;
    let ty = app.pointer(0)?.pointee;
    app.require(1, expected == ty && new == ty, "of the pointee's type")?;
    Ok(Type::Dialect(&EXCHANGE_RESULT, Some(ty)).into())
}

fn old_value(app: &Application<'_>) -> Checked {
    let [result] = app.exactly()?;
    match app.module.types[result] {
        Type::Dialect(kind, Some(ty)) if kind == &EXCHANGE_RESULT => Ok(ty.into()),
        _ => Err(TypeError::Operand {
            index: 0,
            expected: "the result of an exchange",
        }),
    }
}

fn exchanged(app: &Application<'_>) -> Checked {
    old_value(app).map(|_| TypeId::BOOL.into())
}
