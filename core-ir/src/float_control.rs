//! The execution modes that say how floats of one width behave.

use orchil_core_type::{Scalar, named_enum};

use crate::ModeFlags;

named_enum! {
    /// A rule that all ops on floats of one width follow.
    #[non_exhaustive]
    pub enum FloatControl {
        /// Subnormal values are kept.
        DenormPreserve = "denorm_preserve",
        /// Subnormal values become zero.
        DenormFlush = "denorm_flush",
        /// NaNs, infinities and the sign of zero are respected.
        SpecialFloats = "special_floats",
        /// Results are rounded to the nearest, and ties to even.
        RoundToEven = "round_to_even",
        /// Results are rounded toward zero.
        RoundToZero = "round_to_zero",
    }
}

impl FloatControl {
    /// The scalars that a rule may be for.
    pub const SCALARS: [Scalar; 3] = [Scalar::F16, Scalar::F32, Scalar::F64];

    const fn by_width(self) -> [ModeFlags; 3] {
        use ModeFlags as F;
        match self {
            Self::DenormPreserve => [
                F::DENORM_PRESERVE_16,
                F::DENORM_PRESERVE_32,
                F::DENORM_PRESERVE_64,
            ],
            Self::DenormFlush => [F::DENORM_FLUSH_16, F::DENORM_FLUSH_32, F::DENORM_FLUSH_64],
            Self::SpecialFloats => [
                F::SPECIAL_FLOATS_16,
                F::SPECIAL_FLOATS_32,
                F::SPECIAL_FLOATS_64,
            ],
            Self::RoundToEven => [
                F::ROUND_TO_EVEN_16,
                F::ROUND_TO_EVEN_32,
                F::ROUND_TO_EVEN_64,
            ],
            Self::RoundToZero => [
                F::ROUND_TO_ZERO_16,
                F::ROUND_TO_ZERO_32,
                F::ROUND_TO_ZERO_64,
            ],
        }
    }

    /// The mode that asks for this rule for one float type. Any other scalar has none.
    pub const fn mode(self, scalar: Scalar) -> ModeFlags {
        let [half, single, double] = self.by_width();
        match scalar {
            Scalar::F16 => half,
            Scalar::F32 => single,
            Scalar::F64 => double,
            _ => ModeFlags::empty(),
        }
    }

    /// The modes that ask for this rule, for all widths.
    pub const fn modes(self) -> ModeFlags {
        let [half, single, double] = self.by_width();
        half.union(single).union(double)
    }

    /// The rules that some modes ask for, each with its float type.
    pub fn among(modes: ModeFlags) -> impl Iterator<Item = (Self, Scalar)> {
        let all = Self::ALL
            .iter()
            .flat_map(|&rule| Self::SCALARS.map(|scalar| (rule, scalar)));
        all.filter(move |&(rule, scalar)| modes.contains(rule.mode(scalar)))
    }
}
