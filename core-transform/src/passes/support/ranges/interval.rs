//! Intervals of integers, and arithmetic on them that never wraps.

use orchil_core_ir::{Op, Scalar};

/// The integers from `least` to `greatest`, both included. A boolean counts as 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The lower end.
    pub least: i128,
    /// The upper end.
    pub greatest: i128,
}

impl Interval {
    pub(super) const fn new(least: i128, greatest: i128) -> Self {
        Self { least, greatest }
    }

    pub(super) const fn point(number: i128) -> Self {
        Self::new(number, number)
    }

    /// All values of a type.
    pub(super) fn of_type(scalar: Scalar) -> Self {
        let mask = i128::from(scalar.mask());
        match scalar.is_signed() {
            true => Self::new(!(mask / 2), mask / 2),
            false => Self::new(0, mask),
        }
    }

    /// Its one number, if it has no other.
    pub fn single(self) -> Option<i128> {
        (self.least == self.greatest).then_some(self.least)
    }

    /// Whether a type holds all of it.
    pub(super) fn fits(self, scalar: Scalar) -> bool {
        let all = Self::of_type(scalar);
        all.union(self) == all
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self::new(
            self.least.min(other.least),
            self.greatest.max(other.greatest),
        )
    }

    /// The part for which `x op bound` can hold. If there is none, the code that asks never runs,
    /// and any interval is right.
    pub(super) fn given(self, op: Op, bound: Self) -> Self {
        let at_most = |end: i128| Self::new(self.least.min(end), self.greatest.min(end));
        let at_least = |end: i128| Self::new(self.least.max(end), self.greatest.max(end));
        match op {
            Op::Lt => at_most(bound.greatest - 1),
            Op::Le => at_most(bound.greatest),
            Op::Gt => at_least(bound.least + 1),
            Op::Ge => at_least(bound.least),
            _ => self,
        }
    }

    /// The results of a binary op on unbounded integers, if anything is known of them.
    pub(super) fn apply(self, op: Op, other: Self) -> Option<Self> {
        let is_count = other.least >= 0 && other.greatest < 64;
        let both = self.single().zip(other.single());
        let is_natural = self.least >= 0 && other.least >= 0;
        Some(match (op, both) {
            (Op::Add, _) => self.corners(other, i128::saturating_add),
            (Op::Sub, _) => self.corners(other, i128::saturating_sub),
            (Op::Mul, _) => self.corners(other, i128::saturating_mul),
            (Op::Min, _) => self.corners(other, i128::min),
            (Op::Max, _) => self.corners(other, i128::max),
            (Op::Div, _) if other.least > 0 => self.corners(other, |x, y| x / y),
            (Op::Shl, _) if is_count => self.corners(other, |x, y| x.saturating_mul(1 << y)),
            (Op::Shr, _) if is_count => self.corners(other, |x, y| x >> y),
            (Op::Lt, _) => self.corners(other, |x, y| (x < y).into()),
            (Op::Le, _) => self.corners(other, |x, y| (x <= y).into()),
            (Op::Gt, _) => self.corners(other, |x, y| (x > y).into()),
            (Op::Ge, _) => self.corners(other, |x, y| (x >= y).into()),
            (Op::Eq | Op::Ne, Some((x, y))) => Self::point(((x == y) == (op == Op::Eq)).into()),
            (Op::Eq | Op::Ne, _) if self.greatest < other.least || other.greatest < self.least => {
                Self::point((op == Op::Ne).into())
            }
            (Op::Rem | Op::Mod, Some((x @ 0.., y @ 1..))) => Self::point(x % y),
            (Op::Rem | Op::Mod, _) if other.least > 0 => {
                let most = other.greatest - 1;
                Self::new(if is_natural { 0 } else { -most }, most)
            }
            (Op::And, Some((x, y))) => Self::point(x & y),
            (Op::And, _) => {
                let masks = [self, other].into_iter().filter(|it| it.least >= 0);
                Self::new(0, masks.map(|mask| mask.greatest).min()?)
            }
            (Op::Or | Op::Xor, _) if is_natural => {
                let used = self.greatest | other.greatest;
                let least = self.least.max(other.least) * i128::from(op == Op::Or);
                Self::new(least, (1 << (i128::BITS - used.leading_zeros())) - 1)
            }
            _ => return None,
        })
    }

    /// The results of a function that is monotonic in each operand.
    fn corners(self, other: Self, function: impl Fn(i128, i128) -> i128) -> Self {
        let edge = |x| {
            Self::point(function(x, other.least)).union(Self::point(function(x, other.greatest)))
        };
        edge(self.least).union(edge(self.greatest))
    }
}

#[cfg(test)]
mod tests {
    use orchil_core_ir::Op;

    use super::Interval;

    fn exact(op: Op, x: i128, y: i128) -> Option<i128> {
        let count = u32::try_from(y).ok();
        Some(match op {
            Op::Add => x + y,
            Op::Sub => x - y,
            Op::Mul => x * y,
            Op::Min => x.min(y),
            Op::Max => x.max(y),
            Op::Div => x.checked_div(y)?,
            Op::Rem => x.checked_rem(y)?,
            Op::Mod => (x.checked_rem(y)? + y) % y,
            Op::Shl => x << count?,
            Op::Shr => x >> count?,
            Op::And => x & y,
            Op::Or => x | y,
            Op::Xor => x ^ y,
            Op::Lt => (x < y).into(),
            Op::Le => (x <= y).into(),
            Op::Gt => (x > y).into(),
            Op::Ge => (x >= y).into(),
            Op::Eq => (x == y).into(),
            _ => (x != y).into(),
        })
    }

    #[test]
    fn an_interval_holds_every_result_of_its_operands() {
        use Op::*;
        let ops = [
            Add, Sub, Mul, Min, Max, Div, Rem, Mod, Shl, Shr, And, Or, Xor, Lt, Le, Gt, Ge, Eq, Ne,
        ];
        let all = || (-4..=5).flat_map(|low| (low..=5).map(move |high| Interval::new(low, high)));
        let numbers = |it: Interval| it.least..=it.greatest;
        for (a, b) in all().flat_map(|a| all().map(move |b| (a, b))) {
            for (x, y) in numbers(a).flat_map(|x| numbers(b).map(move |y| (x, y))) {
                for op in ops {
                    if let (Some(results), Some(result)) = (a.apply(op, b), exact(op, x, y)) {
                        assert!(numbers(results).contains(&result), "{a:?} {op:?} {b:?}");
                    }
                }
            }
        }
    }
}
