//! Compares the memory that two runs leave behind.

use anyhow::{Result, bail, ensure};

use crate::binary::words_of;

/// How closely two words must agree.
#[derive(Clone, Copy, Debug)]
pub(super) enum Precision {
    Exact,
    /// As floats, within this fraction of their size, or a tenth of it near zero.
    Within(f32),
}

impl Precision {
    fn accepts(self, expected: u32, actual: u32) -> bool {
        let Self::Within(tolerance) = self else {
            return expected == actual;
        };
        let (a, b) = (f32::from_bits(expected), f32::from_bits(actual));
        // Small integers, such as stencil values, read as subnormal floats, and must be equal.
        let are_floats = !a.is_subnormal() && !b.is_subnormal() && a.is_finite();
        expected == actual
            || a.is_nan() && b.is_nan()
            || are_floats && (a - b).abs() <= tolerance * a.abs().max(0.1)
    }

    /// Fails with the first word that differs, as a lane of a 16-byte row.
    pub(super) fn compare(self, expected: &[u8], actual: &[u8]) -> Result<()> {
        if expected == actual {
            return Ok(());
        }
        ensure!(expected.len() == actual.len(), "the sizes differ");
        let pairs = words_of(expected).into_iter().zip(words_of(actual));
        let mut wrong = pairs.enumerate().filter(|&(_, (a, b))| !self.accepts(a, b));
        let Some((at, (expected, actual))) = wrong.next() else {
            return Ok(());
        };
        bail!(
            "row {} lane {}: expected {expected:#010x} ({:?}), got {actual:#010x} ({:?}); {} more words differ",
            at / 4,
            at % 4,
            f32::from_bits(expected),
            f32::from_bits(actual),
            wrong.count(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::binary::bytes_of;

    fn near(expected: f32, actual: f32) -> bool {
        Precision::Within(0.001).accepts(expected.to_bits(), actual.to_bits())
    }

    #[test]
    fn a_tolerance_forgives_only_rounding() {
        assert!(near(100.0, 100.05));
        assert!(near(0.0, -1e-6));
        assert!(!near(100.0, 100.2));
        assert!(!near(1.0, f32::NAN));
        assert!(!near(f32::NAN, 1.0));
        assert!(!near(f32::INFINITY, 1.0));
    }

    #[test]
    fn small_integers_are_exact_even_under_a_tolerance() {
        assert!(!Precision::Within(0.001).accepts(0, 1));
        assert!(!Precision::Within(0.001).accepts(7, 8));
    }

    #[test]
    fn a_difference_names_its_row_and_lane() {
        let expected = bytes_of([0; 8]);
        let actual = bytes_of([0, 0, 0, 0, 0, 0, 1.5_f32.to_bits(), 1]);
        let error = Precision::Exact.compare(&expected, &actual).unwrap_err();
        assert_eq!(
            error.to_string(),
            "row 1 lane 2: expected 0x00000000 (0.0), got 0x3fc00000 (1.5); 1 more words differ"
        );
    }
}
