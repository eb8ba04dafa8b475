//! Operand rules. One function both checks an op's operands and infers its result, so the builder
//! and the validator cannot disagree.

use orchil_core_type::{Pointer, Scalar, ScalarKind, Type, TypeId, Types, Vector};

use super::short_paths;
use crate::{InstId, Module, Op, ValueId};

/// A set of scalar types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// A bit mask over type ids: one bit for each scalar of the set, and for each vector of one.
pub struct Class(u64);

impl Class {
    /// Booleans.
    pub const BOOL: Self = Self::of(Scalar::Bool);
    /// Signed integers.
    pub const SIGNED: Self = Self::of_kind(ScalarKind::Signed);
    /// Unsigned integers.
    pub const UNSIGNED: Self = Self::of_kind(ScalarKind::Unsigned);
    /// Floats.
    pub const FLOAT: Self = Self::of_kind(ScalarKind::Float);
    /// Integers.
    pub const INTEGER: Self = Self::SIGNED.union(Self::UNSIGNED);
    /// Integers and floats.
    pub const NUMBER: Self = Self::INTEGER.union(Self::FLOAT);
    /// Every scalar.
    pub const ANY: Self = Self::NUMBER.union(Self::BOOL);

    /// One scalar alone.
    pub const fn of(scalar: Scalar) -> Self {
        Self(0b1111 << TypeId::of(scalar).index())
    }

    const fn of_kind(kind: ScalarKind) -> Self {
        let (mut class, mut index) = (Self(0), 0);
        while index < Scalar::ALL.len() {
            if Scalar::ALL[index].kind() as u8 == kind as u8 {
                class = class.union(Self::of(Scalar::ALL[index]));
            }
            index += 1;
        }
        class
    }

    /// The scalars of both.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the scalar is in the set.
    #[inline]
    pub const fn contains(self, scalar: Scalar) -> bool {
        self.0 & Self::of(scalar).0 != 0
    }

    /// Whether `ty` is a scalar or vector of this class.
    #[inline]
    pub const fn admits(self, ty: TypeId) -> bool {
        ty.index() < u64::BITS as usize && self.0 >> ty.index() & 1 != 0
    }

    /// Whether `ty` has `width` components of this class. A scalar has one.
    #[inline]
    pub fn matches(self, ty: TypeId, width: u8) -> bool {
        self.admits(ty) && (ty.index() - TypeId::BOOL.index()) % 4 + 1 == usize::from(width)
    }
}

/// The type of one operand or of the result, in terms of the first operand's type `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pattern {
    /// `T` itself.
    T,
    /// One component of `T`.
    Component,
    /// As wide as `T`, with these components.
    Like(Scalar),
    /// As wide as `T`, with any components of the class. Not for results.
    Shaped(Class),
    /// Any scalar of the class. Not for results.
    AnyOf(Class),
    /// Exactly this type.
    Is(TypeId),
    /// Any pointer. Not for results.
    AnyPointer,
    /// An acceleration structure. Not for results.
    Scene,
    /// A pointer to a ray query. Not for results.
    Query,
    /// No result.
    Void,
}

impl Pattern {
    /// The one type that fits, if there is only one.
    #[inline]
    pub fn resolve(self, t: TypeId) -> Option<TypeId> {
        match self {
            Self::T => Some(t),
            Self::Component => Some(TypeId::of(t.lanes()?.scalar)),
            Self::Like(scalar) => Some(t.with_scalar(scalar)),
            Self::Is(ty) => Some(ty),
            Self::Void => Some(TypeId::VOID),
            _ => None,
        }
    }

    #[inline(never)]
    fn accepts(self, types: &Types, t: TypeId, found: TypeId) -> bool {
        match self {
            Self::Shaped(class) => class.matches(found, t.width()),
            Self::AnyOf(class) => class.matches(found, 1),
            Self::AnyPointer => types.as_pointer(found).is_some(),
            Self::Scene => types[found] == Type::AccelerationStructure,
            Self::Query => types
                .as_pointer(found)
                .is_some_and(|pointer| types[pointer.pointee] == Type::RayQuery),
            _ => self.resolve(t) == Some(found),
        }
    }

    const fn description(self) -> &'static str {
        match self {
            Self::T => "of the first operand's type",
            Self::Component => "of the first operand's component type",
            Self::Like(_) | Self::Shaped(_) => {
                "as wide as the first operand, with components that the op takes"
            }
            Self::AnyPointer => "a pointer",
            Self::Scene => "an acceleration structure",
            Self::Query => "a pointer to a ray query",
            Self::AnyOf(_) | Self::Is(_) | Self::Void => "of the type that the op takes there",
        }
    }
}

/// Which operands an op takes, and the type of its result.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Rule {
    /// A fixed number of operands.
    Signature {
        /// If present, the first operand is a scalar or vector of this class.
        class: Option<Class>,
        /// The operands' types.
        operands: &'static [Pattern],
        /// The result's type.
        result: Pattern,
    },
    /// A function decides.
    Custom(fn(&Application<'_>) -> Checked),
}

impl Rule {
    /// A signature whose first operand is any scalar or vector of `class`.
    pub const fn generic(class: Class, operands: &'static [Pattern], result: Pattern) -> Self {
        Self::Signature {
            class: Some(class),
            operands,
            result,
        }
    }

    /// A signature without a type variable.
    pub const fn fixed(operands: &'static [Pattern], result: Pattern) -> Self {
        Self::Signature {
            class: None,
            operands,
            result,
        }
    }
}

/// A rule whose operands and result all have one type, as those of most arithmetic do.
#[derive(Clone, Copy, Debug)]
pub(super) struct SameType {
    class: Class,
    count: usize,
}

impl SameType {
    pub(super) const fn of(rule: Rule) -> Option<Self> {
        use Pattern::T;
        match rule {
            Rule::Signature {
                class: Some(class),
                operands: operands @ ([T] | [T, T] | [T, T, T]),
                result: T,
            } => Some(Self {
                class,
                count: operands.len(),
            }),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn admits(self, module: &Module, operands: &[ValueId], result: TypeId) -> bool {
        operands.len() == self.count
            && self.class.admits(result)
            && operands.iter().all(|&value| module.ty(value) == result)
    }
}

/// The type that a rule infers. A rule cannot intern, so it may describe a type instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultType {
    /// A type that exists; [`TypeId::VOID`] for no result.
    Known(TypeId),
    /// A type that may not have been interned yet.
    Described(Type),
}

impl From<TypeId> for ResultType {
    #[inline]
    fn from(ty: TypeId) -> Self {
        Self::Known(ty)
    }
}

impl From<Type> for ResultType {
    #[inline]
    fn from(ty: Type) -> Self {
        Self::Described(ty)
    }
}

/// The verdict of a rule.
pub type Checked = Result<ResultType, TypeError>;

/// Why an instruction breaks its op's rule. Operands are counted from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TypeError {
    /// There are too few or too many operands.
    #[error("the number of operands is wrong")]
    OperandCount,
    /// An operand does not fit.
    #[error("operand {index} must be {expected}")]
    Operand {
        /// Which operand.
        index: usize,
        /// What would fit.
        expected: &'static str,
    },
    /// The result does not fit.
    #[error("the result must be {0}")]
    Result(&'static str),
    /// The immediate does not fit.
    #[error("{0}")]
    Immediate(&'static str),
}

/// An op applied to operands: what a rule looks at.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Application<'a> {
    /// The module that holds the operands.
    pub module: &'a Module,
    /// The op.
    pub op: Op,
    /// The operands.
    pub operands: &'a [ValueId],
    /// The result's type where it is stated; [`TypeId::VOID`] otherwise.
    pub declared: TypeId,
}

impl<'a> Application<'a> {
    #[inline]
    fn new(module: &'a Module, op: Op, operands: &'a [ValueId], declared: TypeId) -> Self {
        Self {
            module,
            op,
            operands,
            declared,
        }
    }

    /// The type of one operand.
    #[inline]
    pub fn operand(&self, index: usize) -> Result<TypeId, TypeError> {
        let value = self.operands.get(index).ok_or(TypeError::OperandCount)?;
        Ok(self.module.ty(*value))
    }

    /// The types of exactly `N` operands.
    #[inline]
    pub fn exactly<const N: usize>(&self) -> Result<[TypeId; N], TypeError> {
        let operands = <[ValueId; N]>::try_from(self.operands);
        let operands = operands.map_err(|_| TypeError::OperandCount)?;
        Ok(operands.map(|value| self.module.ty(value)))
    }

    /// Fails unless `fits`, saying what operand `index` must be.
    #[inline]
    pub fn require(
        &self,
        index: usize,
        fits: bool,
        expected: &'static str,
    ) -> Result<(), TypeError> {
        match fits {
            true => Ok(()),
            false => Err(TypeError::Operand { index, expected }),
        }
    }

    /// The scalar and width of an operand that must be a scalar or vector of `class`.
    #[inline]
    pub fn lanes(&self, index: usize, class: Class) -> Result<Vector, TypeError> {
        let ty = self.operand(index)?;
        let expected = "a scalar or vector with components that the op takes";
        (ty.lanes().filter(|_| class.admits(ty))).ok_or(TypeError::Operand { index, expected })
    }

    /// The type of an operand that must be a pointer.
    #[inline]
    pub fn pointer(&self, index: usize) -> Result<Pointer, TypeError> {
        let expected = "a pointer";
        let pointer = self.module.types.as_pointer(self.operand(index)?);
        pointer.ok_or(TypeError::Operand { index, expected })
    }

    #[inline]
    fn check(&self) -> Checked {
        match self.op.info().rule {
            Rule::Custom(check) => check(self),
            Rule::Signature {
                class,
                operands,
                result,
            } => {
                if operands.len() != self.operands.len() {
                    return Err(TypeError::OperandCount);
                }
                let mut t = TypeId::VOID;
                if let Some(class) = class {
                    self.lanes(0, class)?;
                    t = self.operand(0)?;
                }
                for (index, (pattern, &value)) in operands.iter().zip(self.operands).enumerate() {
                    let found = self.module.ty(value);
                    let fits = match pattern {
                        Pattern::T => found == t,
                        _ => pattern.accepts(&self.module.types, t, found),
                    };
                    if !fits {
                        let expected = pattern.description();
                        return Err(TypeError::Operand { index, expected });
                    }
                }
                Ok(result.resolve(t).unwrap_or(self.declared).into())
            }
        }
    }
}

impl Module {
    /// The type that `op` gives for these operands, where they decide it.
    #[inline]
    pub fn infer(&mut self, op: Op, operands: &[ValueId]) -> Result<TypeId, TypeError> {
        short_paths::infer(self, op, operands).map_or_else(|| self.infer_by_table(op, operands), Ok)
    }

    #[inline(never)]
    fn infer_by_table(&mut self, op: Op, operands: &[ValueId]) -> Result<TypeId, TypeError> {
        let application = Application::new(self, op, operands, TypeId::VOID);
        Ok(match application.check()? {
            ResultType::Known(ty) => ty,
            ResultType::Described(ty) => self.types.intern(ty),
        })
    }

    /// Checks an instruction's operands and result against its op's rule.
    ///
    /// What depends on the instruction's place is left to the validator: the operand of `ret`, the
    /// arguments of `loop`, `switch` and `fallthrough`, and whether a jump's target encloses it.
    #[inline]
    pub fn check(&self, inst: InstId) -> Result<(), TypeError> {
        match short_paths::fits(self, inst) {
            true => Ok(()),
            false => self.check_by_table(inst),
        }
    }

    /// What [`check`](Self::check) falls back on. The validator's tests compare the two.
    #[doc(hidden)]
    #[inline(never)]
    pub fn check_by_table(&self, inst: InstId) -> Result<(), TypeError> {
        let declared = self.result_ty(inst);
        let application = Application::new(self, self.op(inst), self.operands(inst), declared);
        match self.is_declared(
            Ok(application.check()?),
            self.result(inst).map(|_| declared),
        ) {
            true => Ok(()),
            false => Err(TypeError::Result("of the type that the operands give")),
        }
    }

    /// Whether a rule is met, and gives the type that the result has, if there is one.
    #[inline]
    fn is_declared(&self, verdict: Checked, declared: Option<TypeId>) -> bool {
        match (verdict, declared) {
            (Ok(ResultType::Known(TypeId::VOID)), _) => declared.is_none(),
            (Ok(ResultType::Known(ty)), _) => declared == Some(ty),
            (Ok(ResultType::Described(Type::Pointer(pointer))), Some(declared)) => {
                self.types.as_pointer(declared) == Some(pointer)
            }
            (Ok(ResultType::Described(ty)), _) => {
                ty == self.types[declared.unwrap_or(TypeId::VOID)]
            }
            (Err(_), _) => false,
        }
    }
}
