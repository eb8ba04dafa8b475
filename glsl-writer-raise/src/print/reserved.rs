//! The identifiers that a shader's own names must avoid, in any version.

use std::sync::LazyLock;

use orchil_core_transform::text::ReservedWords;

static WORDS: LazyLock<ReservedWords> =
    LazyLock::new(|| ReservedWords::new(include_str!("reserved.txt")));

/// Families of builtin names.
const PREFIXES: [&str; 5] = ["gl_", "GL_", "webgl_", "_webgl_", "imageAtomic"];

pub(super) fn is_reserved(identifier: &str) -> bool {
    WORDS.contains(identifier)
        || PREFIXES.iter().any(|prefix| identifier.starts_with(prefix))
        || is_varying_name(identifier)
}

fn is_varying_name(identifier: &str) -> bool {
    let stem = identifier.trim_end_matches(|letter: char| letter.is_ascii_digit());
    matches!(
        stem,
        "location_" | "geom_location_" | "tesc_location_" | "patch_location_"
    )
}
