//! Names what cannot be translated in the words of a shader's author, and says what to do.

use std::fmt::Debug;

use crate::error::Error;

/// A feature that spans many opcodes, decorations, storage classes or builtins.
struct Feature {
    /// Parts of the names that SPIR-V gives them.
    marks: &'static [&'static str],
    name: &'static str,
    advice: &'static str,
}

const FEATURES: &[Feature] = &[
    Feature {
        marks: &["CooperativeMatrix", "CoopMat"],
        name: "a vendor's cooperative matrices",
        advice: "compile a variant that uses only GL_KHR_cooperative_matrix",
    },
    Feature {
        marks: &["CooperativeVector", "TypeVectorId", "Tensor"],
        name: "cooperative vectors and tensors",
        advice: "compile a variant that uses ordinary arrays",
    },
    Feature {
        marks: &["UToAcceleration"],
        name: "the address of an acceleration structure",
        advice: "bind it through a descriptor",
    },
    Feature {
        marks: &[
            "Untyped",
            "HeapEXT",
            "IdEXT",
            "BufferEXT",
            "BufferPointer",
            "SizeOfEXT",
        ],
        name: "descriptor heaps and untyped pointers",
        advice: "declare each resource, or an array of them, with a set and a binding",
    },
    Feature {
        marks: &["HitObject", "ReorderThread"],
        name: "shader execution reordering",
        advice: "trace the ray with an ordinary call",
    },
    Feature {
        marks: &["RoundingMode"],
        name: "a rounding mode other than to the nearest for one conversion",
        advice: "set the rounding mode for the whole entry point",
    },
    Feature {
        marks: &[
            "OriginLowerLeft",
            "PixelCenterInteger",
            "VertexId",
            "AtomicCounter",
            "DimRect",
        ],
        name: "SPIR-V for OpenGL",
        advice: "compile the shader for Vulkan, as with `glslang -V`",
    },
    Feature {
        marks: &["Kernel", "CrossWorkgroup", "Physical32", "Physical64"],
        name: "SPIR-V for OpenCL",
        advice: "compile the kernel for Vulkan, as with clspv",
    },
    Feature {
        marks: &["TaskNV", "MeshNV"],
        name: "NVIDIA's mesh shaders",
        advice: "use GL_EXT_mesh_shader instead",
    },
];

/// Refuses an opcode or an enumerant. `prefix` goes directly before its name.
#[cold]
pub(super) fn named(prefix: &str, item: impl Debug) -> Error {
    let item = format!("{item:?}");
    let has_item = |feature: &&Feature| feature.marks.iter().any(|mark| item.contains(mark));
    match FEATURES.iter().find(has_item) {
        Some(feature) => {
            Error::unsupported_with(format!("{} [{prefix}{item}]", feature.name), feature.advice)
        }
        None => Error::unknown(format!("{prefix}{item}")),
    }
}

/// Refuses an opcode.
#[cold]
pub(super) fn opcode(op: spirv::Op) -> Error {
    named("Op", op)
}

const LEGALIZE: &str =
    "legalize the module with `spirv-opt --legalize-hlsl`, or select an index instead";

/// Refuses a pointer inside a struct or an array.
#[cold]
pub(super) fn stored_pointer() -> Error {
    Error::unsupported_with("a pointer inside a struct or an array", LEGALIZE)
}

/// Refuses a pointer or a handle whose variable is known only when the shader runs.
#[cold]
pub(super) fn unresolved_root() -> Error {
    let feature =
        "an image, sampler or logical pointer that is chosen, stored or returned at run time";
    Error::unsupported_with(feature, LEGALIZE)
}
