//! Scalars and vectors as bits, and their meaning as numbers.

use std::fmt;

use half::f16;
use orchil_core_type::{Scalar, TypeId};

/// A scalar or a vector. Equality compares bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Lanes {
    scalar: Scalar,
    width: u8,
    /// Zero-extended, and zero past the width.
    bits: [u64; 4],
}

/// The nearest half. Rounding to odd on the way through `f32` avoids double rounding.
fn nearest_half(number: f64) -> f16 {
    let single = number as f32;
    let is_inexact = single.is_finite() && f64::from(single) != number;
    let overshot = is_inexact && f64::from(single).abs() > number.abs();
    let bits = (single.to_bits() - u32::from(overshot)) | u32::from(is_inexact);
    f16::from_f32(f32::from_bits(bits))
}

/// The bits of the nearest float. Processors disagree about a NaN's bits, so there is only one.
pub(super) fn float_bits(scalar: Scalar, number: f64) -> u64 {
    match (scalar, number.is_nan()) {
        (Scalar::F16, true) => 0x7e00,
        (Scalar::F16, false) => nearest_half(number).to_bits().into(),
        (Scalar::F32, true) => 0x7fc0_0000,
        (Scalar::F32, false) => (number as f32).to_bits().into(),
        (_, true) => 0x7ff8 << 48,
        (_, false) => number.to_bits(),
    }
}

pub(super) fn float_value(scalar: Scalar, bits: u64) -> f64 {
    match scalar {
        Scalar::F16 => f16::from_bits(bits as u16).to_f64(),
        Scalar::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

impl Lanes {
    /// One to four components, each with the low bits of what `bits` gives for its index.
    pub fn from_bits(scalar: Scalar, width: u8, mut bits: impl FnMut(usize) -> u64) -> Self {
        let width = width.clamp(1, 4);
        let mut all = [0; 4];
        for (index, lane) in all.iter_mut().enumerate().take(width.into()) {
            *lane = bits(index) & scalar.mask();
        }
        Self {
            scalar,
            width,
            bits: all,
        }
    }

    /// One to four floats, each the nearest to what `number` gives for its index.
    pub fn from_floats(scalar: Scalar, width: u8, mut number: impl FnMut(usize) -> f64) -> Self {
        Self::from_bits(scalar, width, |index| float_bits(scalar, number(index)))
    }

    /// One scalar with the low bits of `bits`.
    pub fn single(scalar: Scalar, bits: u64) -> Self {
        Self::from_bits(scalar, 1, |_| bits)
    }

    /// The type of a component.
    pub fn scalar(&self) -> Scalar {
        self.scalar
    }

    /// The number of components.
    pub fn width(&self) -> u8 {
        self.width
    }

    /// The type of the whole.
    pub fn ty(&self) -> TypeId {
        TypeId::vector(self.scalar, self.width)
    }

    /// The bits of one component, zero-extended. A scalar stands for every component.
    #[inline]
    pub fn bits(&self, index: usize) -> u64 {
        self.bits[index.min(usize::from(self.width) - 1)]
    }

    /// One component of floats.
    #[inline]
    pub fn float(&self, index: usize) -> f64 {
        float_value(self.scalar, self.bits(index))
    }

    /// One component of integers, by their signedness.
    #[inline]
    pub fn integer(&self, index: usize) -> i128 {
        match self.scalar.is_signed() {
            true => self.scalar.sign_extend(self.bits(index)).into(),
            false => self.bits(index).into(),
        }
    }

    /// One component as a scalar.
    #[must_use]
    pub fn lane(&self, index: usize) -> Self {
        Self::single(self.scalar, self.bits(index))
    }

    /// The indices of the components.
    pub fn indices(&self) -> std::ops::Range<usize> {
        0..self.width.into()
    }
}

impl fmt::Debug for Lanes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.scalar)?;
        for index in self.indices() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            match self.scalar.is_float() {
                true => write!(f, "{:?}", self.float(index))?,
                false => write!(f, "{}", self.integer(index))?,
            }
        }
        f.write_str(")")
    }
}
