//! Names from the source.

/// A name from the source. It may hold any characters; short ones need no allocation.
pub type Name = smol_str::SmolStr;

/// The name that these parts spell, one after the other.
pub fn join_name(parts: &[&str]) -> Name {
    let mut name = smol_str::SmolStrBuilder::new();
    parts.iter().for_each(|part| name.push_str(part));
    name.finish()
}
