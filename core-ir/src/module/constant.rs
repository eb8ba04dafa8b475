//! Interned constants. Equal constants are one value, so comparing ids compares constants.

use half::f16;
use indexmap::IndexMap;
use orchil_core_type::{Scalar, SmallMap, TypeId};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::value::Origin;
use crate::{Module, ValueId};

/// The content of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant<'a> {
    /// The bits of a scalar, zero-extended.
    Scalar(u64),
    /// A composite whose bits are all zero, however large.
    Zero,
    /// The parts of a composite, which are constants and not all zero.
    Composite(&'a [ValueId]),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Content {
    Scalar(u64),
    Composite(SmallVec<[ValueId; 4]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Key {
    ty: TypeId,
    content: Content,
}

/// Indices are by far the commonest constants, so the smallest 32-bit integers skip hashing.
const SMALL_INTEGERS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct ConstantPool {
    /// By signedness, then by value.
    small: [[Option<ValueId>; SMALL_INTEGERS]; 2],
    /// The other scalars whose bits fit 32 bits, by [`narrow_key`].
    narrow: SmallMap<u64, ValueId>,
    zeros: SmallMap<TypeId, ValueId>,
    all: SmallVec<[ValueId; 32]>,
    /// Wider scalars, and composites that are not all zero.
    others: IndexMap<Key, ValueId, FxBuildHasher>,
}

impl ConstantPool {
    pub(super) fn clear(&mut self) {
        let Self {
            small,
            narrow,
            zeros,
            all,
            others,
        } = self;
        *small = Default::default();
        narrow.clear();
        zeros.clear();
        all.clear();
        others.clear();
    }

    #[inline]
    fn small_slot(&mut self, scalar: Scalar, bits: u64) -> Option<&mut Option<ValueId>> {
        let row = match scalar {
            Scalar::U32 => &mut self.small[0],
            Scalar::I32 => &mut self.small[1],
            _ => return None,
        };
        row.get_mut(usize::try_from(bits).ok()?)
    }
}

/// A scalar and its bits as one number, which is quicker to compare and to hash.
fn narrow_key(scalar: Scalar, bits: u32) -> u64 {
    (scalar as u64) << u32::BITS | u64::from(bits)
}

impl Module {
    #[inline(never)]
    fn new_constant(&mut self, ty: TypeId, origin: Origin) -> ValueId {
        let value = self.new_value(ty, origin);
        self.constants.all.push(value);
        value
    }

    fn intern_constant(&mut self, ty: TypeId, content: Content) -> ValueId {
        let (index, next) = (self.constants.others.len() as u32, self.values.next_id());
        match *self
            .constants
            .others
            .entry(Key { ty, content })
            .or_insert(next)
        {
            new if new == next => self.new_constant(ty, Origin::Constant(index)),
            known => known,
        }
    }

    /// The scalar constant with the low bits of `bits`.
    #[inline]
    pub fn scalar_constant(&mut self, scalar: Scalar, bits: u64) -> ValueId {
        let known = self
            .constants
            .small_slot(scalar, bits)
            .and_then(|slot| *slot);
        known.unwrap_or_else(|| self.intern_scalar(scalar, bits))
    }

    #[inline(never)]
    fn intern_scalar(&mut self, scalar: Scalar, bits: u64) -> ValueId {
        let (ty, bits) = (TypeId::of(scalar), bits & scalar.mask());
        let Ok(bits) = u32::try_from(bits) else {
            return self.intern_constant(ty, Content::Scalar(bits));
        };
        let next = self.values.next_id();
        let value = match self.constants.small_slot(scalar, bits.into()) {
            Some(slot) => *slot.get_or_insert(next),
            None => *(self.constants.narrow).get_or_insert_with(narrow_key(scalar, bits), || next),
        };
        match value == next {
            true => self.new_constant(ty, Origin::Bits(bits)),
            false => value,
        }
    }

    /// The constant of any data type whose bits are all zero.
    pub fn zero(&mut self, ty: TypeId) -> ValueId {
        if let Some(scalar) = ty.as_scalar() {
            return self.scalar_constant(scalar, 0);
        }
        let next = self.values.next_id();
        match *self.constants.zeros.get_or_insert_with(ty, || next) {
            new if new == next => self.new_constant(ty, Origin::Zero),
            known => known,
        }
    }

    /// The composite constant with these parts, one for each component, column, element or
    /// member. `None` unless they are constants of the right number and types.
    pub fn composite_constant(&mut self, ty: TypeId, parts: &[ValueId]) -> Option<ValueId> {
        let fits = |(index, &part): (usize, &ValueId)| {
            self.is_constant(part) && self.types.element(ty, index as u32) == Some(self.ty(part))
        };
        if self.types.element_count(ty)? as usize != parts.len()
            || !parts.iter().enumerate().all(fits)
        {
            return None;
        }
        Some(match parts.iter().all(|&part| self.is_zero(part)) {
            true => self.zero(ty),
            false => self.intern_constant(ty, Content::Composite(parts.into())),
        })
    }

    /// The scalar or vector constant with the low bits of `bits` in every component.
    /// Any other type gets its zero.
    pub fn splat_bits(&mut self, ty: TypeId, bits: u64) -> ValueId {
        let Some(lanes) = ty.lanes() else {
            return self.zero(ty);
        };
        let component = self.scalar_constant(lanes.scalar, bits);
        if lanes.width == 1 {
            return component;
        }
        self.composite_constant(ty, &[component; 4][..lanes.width.into()])
            .unwrap_or(component)
    }

    /// The scalar or vector constant with the value nearest to `number` in every component.
    pub fn number(&mut self, ty: TypeId, number: f64) -> ValueId {
        let bits = match self.types.scalar(ty) {
            Some(Scalar::F16) => f16::from_f64(number).to_bits().into(),
            Some(Scalar::F32) => (number as f32).to_bits().into(),
            Some(Scalar::F64) => number.to_bits(),
            _ => number as i128 as u64,
        };
        self.splat_bits(ty, bits)
    }

    /// Every constant that has been made, oldest first.
    pub fn constants(&self) -> &[ValueId] {
        &self.constants.all
    }

    /// Whether a value is a constant.
    #[inline]
    pub fn is_constant(&self, value: ValueId) -> bool {
        matches!(
            self.values[value].origin,
            Origin::Bits(_) | Origin::Zero | Origin::Constant(_)
        )
    }

    /// Whether a value is a constant whose bits are all zero.
    #[inline]
    pub fn is_zero(&self, value: ValueId) -> bool {
        matches!(self.values[value].origin, Origin::Zero | Origin::Bits(0))
    }

    /// The content of a value that is a constant.
    #[inline]
    pub fn constant(&self, value: ValueId) -> Option<Constant<'_>> {
        let index = match self.values[value].origin {
            Origin::Bits(bits) => return Some(Constant::Scalar(bits.into())),
            Origin::Zero => return Some(Constant::Zero),
            Origin::Constant(index) => index,
            _ => return None,
        };
        let (key, _) = self.constants.others.get_index(index as usize)?;
        Some(match &key.content {
            Content::Scalar(bits) => Constant::Scalar(*bits),

            Content::Composite(parts) => Constant::Composite(parts),
        })
    }

    /// The bits of a scalar constant, zero-extended.
    #[inline]
    pub fn constant_bits(&self, value: ValueId) -> Option<u64> {
        match self.constant(value)? {
            Constant::Scalar(bits) => Some(bits),
            _ => None,
        }
    }

    /// The bits of a scalar constant, if they fit 32 bits. Meant for indices and counts.
    #[inline]
    pub fn constant_u32(&self, value: ValueId) -> Option<u32> {
        match self.values[value].origin {
            Origin::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// One part of a composite constant, if the index is in range.
    pub fn constant_part(&mut self, value: ValueId, index: u32) -> Option<ValueId> {
        let ty = self.ty(value);
        match self.constant(value)? {
            Constant::Composite(parts) => parts.get(index as usize).copied(),
            Constant::Zero if index < self.types.element_count(ty)? => {
                Some(self.zero(self.types.element(ty, index)?))
            }
            _ => None,
        }
    }
}
