//! Ops on each component of integers and booleans.

use orchil_core_type::Scalar;

use super::{Evaluated, Lanes};
use crate::Op;

/// One component of each operand. Numbers are widened by their signedness, so nothing overflows.
struct Operands {
    scalar: Scalar,
    numbers: [i128; 4],
}

pub(super) fn evaluate(op: Op, operands: &[Lanes]) -> Option<Evaluated> {
    let first = operands.first()?;
    let scalar = match op {
        Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge => Scalar::Bool,
        _ => first.scalar(),
    };
    let (mut bits, mut is_defined) = ([0; 4], true);
    for lane in first.indices() {
        let number = |index: usize| operands.get(index).map_or(0, |lanes| lanes.integer(lane));
        let component = Operands {
            scalar: first.scalar(),
            numbers: std::array::from_fn(number),
        };
        bits[lane] = component.result(op)? as u64;
        is_defined &= component.is_defined(op);
    }
    let lanes = Lanes::from_bits(scalar, first.width(), |lane| bits[lane]);
    Some(Evaluated::new(lanes, is_defined))
}

impl Operands {
    fn is_defined(&self, op: Op) -> bool {
        let [a, b, c, d] = self.numbers;
        let width = i128::from(self.scalar.bits());
        match op {
            Op::Div | Op::Rem | Op::Mod => b != 0 && (a, b) != (-1 << (width - 1), -1),
            Op::Shl | Op::Shr => (0..width).contains(&b),
            Op::Clamp => b <= c,
            Op::ExtractBits => b + c <= width,
            Op::InsertBits => c + d <= width,
            _ => true,
        }
    }

    /// Where the result is undefined, it is what most GPUs give.
    fn result(&self, op: Op) -> Option<i128> {
        let [a, b, c, d] = self.numbers;
        let width = self.scalar.bits();
        let unsigned = a as u64 & self.scalar.mask();
        let shift = |count: i128| count as u32 % width;
        let field = |count: i128| (1 << count.clamp(0, width.into())) - 1;
        Some(match op {
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Mul => a.wrapping_mul(b),
            Op::MulHigh => a.wrapping_mul(b) >> width,
            Op::Div => a.checked_div(b).unwrap_or(-1),
            Op::Rem => a.checked_rem(b).unwrap_or(-1),
            Op::Mod => a.checked_rem(b).map_or(-1, |rest| (rest + b) % b),
            Op::Neg => -a,
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Not => !a,
            Op::Shl => a << shift(b),
            Op::Shr => a >> shift(b),
            Op::Eq => (a == b).into(),
            Op::Ne => (a != b).into(),
            Op::Lt => (a < b).into(),
            Op::Le => (a <= b).into(),
            Op::Gt => (a > b).into(),
            Op::Ge => (a >= b).into(),
            Op::Abs => a.abs(),
            Op::Sign => a.signum(),
            Op::Min => a.min(b),
            Op::Max => a.max(b),
            Op::Clamp => a.max(b).min(c),
            Op::BitCount => unsigned.count_ones().into(),
            Op::BitReverse => (unsigned.reverse_bits() >> (64 - width)).into(),
            Op::FindLsb if a == 0 => -1,
            Op::FindLsb => a.trailing_zeros().into(),
            Op::FindMsb => a.max(!a).checked_ilog2().map_or(-1, i128::from),
            Op::ExtractBits => {
                let bits: i128 = (a >> shift(b)) & field(c);
                let is_negative = self.scalar.is_signed() && bits > field(c) / 2;
                if is_negative { bits | !field(c) } else { bits }
            }
            Op::InsertBits => {
                let mask: i128 = field(d) << shift(c);
                (a & !mask) | ((b << shift(c)) & mask)
            }
            _ => return None,
        })
    }
}

/// The sum has 64 bits, and wraps.
pub(super) fn step_address(address: Lanes, count: Lanes, stride: u32) -> Lanes {
    let distance = (count.integer(0) as u64).wrapping_mul(stride.into());
    let sum = (address.bits(1) << 32 | address.bits(0)).wrapping_add(distance);
    Lanes::from_bits(address.scalar(), 2, |word| sum >> (32 * word))
}
