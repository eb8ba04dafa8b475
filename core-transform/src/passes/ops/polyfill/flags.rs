//! The rewrites that a backend can ask for.

use bitflags::bitflags;

bitflags! {
    /// The ops that a target lacks. Each flag says what it removes, and what takes its place.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Polyfills: u64 {
        /// `modulo` of integers, by `rem`.
        const INTEGER_MOD = 1;
        /// `rem` of signed integers, by `div`.
        const SIGNED_REM = 1 << 1;
        /// `modulo` of floats, by `floor`.
        const FLOAT_MOD = 1 << 2;
        /// `mul_high`, by products of halves.
        const MUL_HIGH = 1 << 3;
        /// `extract_bits` and `insert_bits`, by shifts and masks.
        const BIT_FIELDS = 1 << 4;
        /// `bit_count`, `bit_reverse`, `find_lsb` and `find_msb` of 8, 16 and 64 bits, by those of 32.
        const BIT_SCANS_IN_32_BITS = 1 << 5;
        /// `dot` of integers.
        const INTEGER_DOT = 1 << 6;
        /// `sign` of integers, by `clamp`.
        const INTEGER_SIGN = 1 << 7;
        /// `ordered_ne`, by `lt` and `gt`.
        const ORDERED_NE = 1 << 8;
        /// `radians` and `degrees`.
        const ANGLES = 1 << 9;
        /// `asinh`, `acosh` and `atanh`, by `log`.
        const INVERSE_HYPERBOLIC = 1 << 10;
        /// `frexp_fraction`, `frexp_exponent` and `ldexp`, by the bits of the float.
        const EXPONENTS = 1 << 11;
        /// `modf_fraction`, by `trunc`.
        const MODF = 1 << 12;
        /// `quantize_to_f16`, by `pack_half2` and `unpack_half2`.
        const QUANTIZE = 1 << 13;
        /// Packing and unpacking of normalized integers.
        const PACK_NORMALIZED = 1 << 14;
        /// Only `unpack_snorm2` and `unpack_unorm2` of those.
        const UNPACK_NORMALIZED_16 = 1 << 47;
        /// `dot`, `length`, `distance`, `normalize`, `face_forward`, `reflect`, `refract`, `any` and
        /// `all` of scalars.
        const SCALAR_GEOMETRY = 1 << 15;
        /// `inverse`, by cofactors.
        const INVERSE = 1 << 16;
        /// `outer_product`, by `scale`.
        const OUTER_PRODUCT = 1 << 17;
        /// On `f64`, everything that can be built from `add`, `sub`, `mul`, `div`, `abs`, `min`,
        /// `max`, comparisons and a `bitcast` of one double to two words.
        /// Exponentials, logarithms and trigonometry stay.
        const DOUBLE_FUNCTIONS = 1 << 18;
        /// `select` of matrices, arrays and structs within functions, by `if`.
        const AGGREGATE_SELECT = 1 << 19;
        /// `insert` into a vector at an index that is no constant, by `select`.
        const DYNAMIC_INSERT = 1 << 20;
        /// Projective sampling, by division.
        const PROJECTION = 1 << 21;
        /// A gather with four offsets, by four gathers.
        const GATHER_OFFSETS = 1 << 22;
        /// `rem` of floats, by `trunc`.
        const FLOAT_REM = 1 << 48;
        /// `nmin`, `nmax` and `nclamp`, by `is_nan`.
        const NAN_MIN_MAX = 1 << 49;
        /// `fma`, by `mul` and `add`.
        const FMA = 1 << 50;
        /// `bit_count`, `bit_reverse`, `find_lsb` and `find_msb` of 32 bits, by shifts and masks.
        const BIT_SCANS = 1 << 51;
        /// A gather from a 2D image, by four samples of level 0.
        const GATHER = 1 << 52;
        /// Atomic addition of floats, by a loop around a compare-exchange that compares bits.
        const ATOMIC_FLOAT_ADD = 1 << 23;
        /// Atomic minimum and maximum of floats, by the same loop.
        const ATOMIC_FLOAT_MIN_MAX = 1 << 24;
        /// A `precise` conversion to half, by rounding the operand first.
        const NEAREST_HALF = 1 << 40;
    }
}
