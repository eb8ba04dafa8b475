//! The float controls that Direct3D meets, by itself or through a flag of the compiler.

use orchil_core_ir::{FloatControl, ModeFlags};

/// The controls that are met only if the compiler gets these flags.
const BY_FLAGS: [(ModeFlags, &[&str]); 3] = [
    (ModeFlags::DENORM_PRESERVE_32, &["-denorm", "preserve"]),
    (ModeFlags::DENORM_FLUSH_32, &["-denorm", "ftz"]),
    (FloatControl::SpecialFloats.modes(), &["-Gis"]),
];

/// The controls whose flag came with shader model 6.2.
pub(super) const DENORM_32: ModeFlags =
    ModeFlags::DENORM_PRESERVE_32.union(ModeFlags::DENORM_FLUSH_32);

/// Direct3D rounds to even, and keeps subnormal halves and doubles. A conversion to half is the
/// exception, and gets a polyfill.
pub(super) const MET: ModeFlags = (FloatControl::RoundToEven.modes())
    .union(FloatControl::DenormPreserve.modes())
    .union(FloatControl::SpecialFloats.modes())
    .union(DENORM_32);

/// The flags that the compiler needs to meet these modes.
pub(super) fn compiler_flags(modes: ModeFlags) -> impl Iterator<Item = &'static str> {
    let needed = BY_FLAGS
        .into_iter()
        .filter(move |(wanted, _)| modes.intersects(*wanted));
    needed.flat_map(|(_, flags)| flags.iter().copied())
}
