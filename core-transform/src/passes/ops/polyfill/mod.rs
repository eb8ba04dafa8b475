//! Rewrites core ops that a target lacks in terms of simpler core ops.
//!
//! ```text
//!                                    %modulo_f32 = func(%a:f32, %b:f32):f32 {
//!                                      ... a - b * floor(a / b) ...
//! %r:f32 = modulo %x, %y      =>     }
//!                                    %r:f32 = call %modulo_f32, %x, %y
//! ```
//!
//! Integer and bit results are exact. Floats follow the formula that Vulkan takes each op's
//! precision from. A rewrite may use ops that another one rewrites in turn.

mod atomics;
mod bit_scans;
mod bits;
mod composites;
mod doubles;
mod exponents;
mod flags;
mod floats;
mod geometry;
mod halves;
mod images;
mod integers;
mod matrices;
mod packing;
mod table;

use orchil_core_ir::{
    Builder, FunctionId, InstFlags, InstId, Module, Op, Opcode, Rule, Scalar, Type, TypeId, ValueId,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use flags::Polyfills;
pub use halves::rounds_to_nearest_half;

use crate::Error;
use table::{Formula, Method, Row, Subject};

/// Rewrites every op that `polyfills` name.
pub fn polyfill(module: &mut Module, mut polyfills: Polyfills) -> Result<(), Error> {
    if polyfills.contains(Polyfills::NEAREST_HALF) {
        halves::apply_rounding_mode(module);
    }
    // These two name common ops, which need no search in most modules.
    if !module.may_have(InstFlags::PRECISE) {
        polyfills -= Polyfills::NEAREST_HALF;
    }
    if !module.may_compute_with(&[Scalar::F64]) {
        polyfills -= Polyfills::DOUBLE_FUNCTIONS;
    }

    let index = &*table::BY_OPCODE;
    let is_wanted = |opcode: Opcode| index[opcode as usize].flags.intersects(polyfills);
    let mut helpers = Helpers::default();
    // Each round looks only at the instructions that the one before made.
    let mut seen = 0;
    while seen < module.inst_count() {
        let first_new = std::mem::replace(&mut seen, module.inst_count());
        let candidates = module.find_by_code(is_wanted).into_iter();
        for inst in candidates.filter(|inst| inst.index() >= first_new) {
            let subject = module.ty(module.operand(inst, 0));
            for row in &index[module.op(inst).code() as usize].rows {
                if row.flags.intersects(polyfills)
                    && row.subject.fits(module, subject)
                    && let Some(value) = rewrite(module, &mut helpers, row, inst)
                {
                    module.replace_inst(inst, value);
                    Error::check_growth(module)?;
                    break;
                }
            }
        }
    }
    Ok(())
}

fn rewrite(module: &mut Module, helpers: &mut Helpers, row: &Row, inst: InstId) -> Option<ValueId> {
    let operands = module.operands_vec(inst);
    let is_in_function = module.parent(inst) != Some(module.root());
    let mut b = Builder::replacing(module, inst);
    match row.method {
        Method::Helper(names, formula) if is_in_function => {
            let helper = helpers.get(b.module, inst, names, formula)?;
            b.flags -= InstFlags::PRECISE;
            b.call(helper, &operands)
        }
        Method::Helper(_, formula) | Method::Inline(formula) => formula.build(&mut b, &operands),
        Method::PerComponent => per_component(&mut b, inst, &operands),
        Method::Edit(edit) => edit(&mut b, inst),
    }
}

fn per_component(b: &mut Builder<'_>, inst: InstId, operands: &[ValueId]) -> Option<ValueId> {
    let (op, ty) = (b.module.op(inst), b.ty(b.module.result(inst)?));
    let component = |lane: u32| {
        let scalars = operands.iter().map(|&vector| b.access(vector, [lane]));
        let scalars: SmallVec<[ValueId; 4]> = scalars.collect();
        b.op(op, &scalars)
    };
    let components: SmallVec<[ValueId; 4]> = (0..ty.width().into()).map(component).collect();
    Some(b.construct(ty, &components))
}

/// A constant of the same type as `like`.
fn number(b: &mut Builder<'_>, like: ValueId, number: f64) -> ValueId {
    b.module.number(b.ty(like), number)
}

impl Subject {
    fn fits(self, module: &Module, ty: TypeId) -> bool {
        match self {
            Self::Anything => true,
            Self::Of(class) => module.types.scalar(ty).is_some_and(|it| class.contains(it)),
            Self::ScalarOf(class) => class.matches(ty, 1),
            Self::VectorOf(class) => ty.width() > 1 && class.matches(ty, ty.width()),
        }
    }
}

impl Formula {
    fn build(self, b: &mut Builder<'_>, operands: &[ValueId]) -> Option<ValueId> {
        match (self, operands) {
            (Self::One(formula), &[x]) => Some(formula(b, x)),
            (Self::Two(formula), &[x, y]) => Some(formula(b, x, y)),
            (Self::Three(formula), &[x, y, z]) => Some(formula(b, x, y, z)),
            (Self::Four(formula), &[x, y, z, w]) => Some(formula(b, x, y, z, w)),
            _ => None,
        }
    }
}

/// What makes two instructions share a helper.
#[derive(PartialEq, Eq, Hash)]
struct Signature {
    op: Op,
    operands: SmallVec<[TypeId; 4]>,
    flags: InstFlags,
}

#[derive(Default)]
struct Helpers(FxHashMap<Signature, FunctionId>);

impl Helpers {
    fn get(
        &mut self,
        module: &mut Module,
        inst: InstId,
        names: &[&str],
        formula: Formula,
    ) -> Option<FunctionId> {
        let operands = module.operands(inst).iter();
        let signature = Signature {
            op: module.op(inst),
            operands: operands.map(|&operand| module.ty(operand)).collect(),
            flags: module.flags(inst) & InstFlags::PRECISE,
        };
        if let Some(&helper) = self.0.get(&signature) {
            return Some(helper);
        }
        let name = helper_name(module, &signature);
        let helper = module.add_function(name, module.ty(module.result(inst)?));
        let mut b = Builder::in_function(module, helper);
        b.flags = signature.flags;
        let mut params = SmallVec::<[ValueId; 4]>::new();
        for (&ty, &name) in signature.operands.iter().zip(names) {
            let param = b.module.add_param(helper, ty);
            params.push(b.named(name, param));
        }
        let result = formula.build(&mut b, &params);
        b.flags = InstFlags::empty();
        b.ret(result);
        self.0.insert(signature, helper);
        Some(helper)
    }
}

/// The op's name and, where that can vary, its first operand's type: `modulo_f32x3`.
fn helper_name(module: &Module, signature: &Signature) -> String {
    let op = signature.op.name();
    if let Rule::Signature { class: None, .. } = signature.op.info().rule {
        return op.into();
    }
    match module.types[signature.operands[0]] {
        Type::Scalar(scalar) => format!("{op}_{scalar}"),
        Type::Vector(vector) => format!("{op}_{}x{}", vector.scalar, vector.width),
        Type::Matrix(m) => format!("{op}_{}x{}x{}", m.scalar, m.columns, m.rows),
        _ => op.into(),
    }
}

/// The type of the components of a value that a row has matched.
fn scalar_of(b: &Builder<'_>, value: ValueId) -> Scalar {
    let scalar = b.module.types.scalar(b.ty(value));
    scalar.expect("the operand is a scalar, a vector or a matrix")
}
