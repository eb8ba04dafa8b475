//! The names of types.

use orchil_core_ir::{
    AddressSpace, DialectType, Dimension, Image, ImageUsage, Pointer, Primitive, Scalar, Stage,
    Type, TypeId,
};
use orchil_core_transform::Error;

use super::Printer;
use crate::dialect::{
    ARGUMENT, ATOMIC, COHERENT_TEXTURES, INTERPOLANT, LINEAR_INTERPOLANT, MESH, MESH_GRID, PACKED,
    PARAMS,
};

const SCENE: &str = "raytracing::acceleration_structure<raytracing::instancing>";
const QUERY: &str =
    "raytracing::intersection_query<raytracing::instancing, raytracing::triangle_data>";

/// What stands before and after the name of a dialect type's argument.
struct Wrapper {
    kind: &'static DialectType,
    before: &'static str,
    after: &'static str,
}

static WRAPPERS: [Wrapper; 4] = [
    Wrapper {
        kind: &PACKED,
        before: "packed_",
        after: "",
    },
    Wrapper {
        kind: &ATOMIC,
        before: "atomic_",
        after: "",
    },
    Wrapper {
        kind: &INTERPOLANT,
        before: "interpolant<",
        after: ", interpolation::perspective>",
    },
    Wrapper {
        kind: &LINEAR_INTERPOLANT,
        before: "interpolant<",
        after: ", interpolation::no_perspective>",
    },
];

pub(super) fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I8 => "char",
        Scalar::U8 => "uchar",
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        Scalar::I64 => "long",
        Scalar::U64 => "ulong",
        Scalar::F16 => "half",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}

fn address_space(pointer: Pointer, stage: Stage) -> &'static str {
    match pointer.space {
        AddressSpace::Uniform | AddressSpace::PushConstant => "constant ",
        AddressSpace::Storage if pointer.access.can_write() => "device ",
        AddressSpace::Physical => "device ",
        AddressSpace::Storage => "const device ",
        AddressSpace::Workgroup => "threadgroup ",
        AddressSpace::TaskPayload if stage == Stage::Mesh => "const object_data ",
        AddressSpace::TaskPayload => "object_data ",
        _ => "thread ",
    }
}

impl Printer<'_> {
    /// Prints a type. A pointer becomes a C++ reference, but a single texture or sampler is passed by value.
    pub(super) fn ty(&mut self, ty: TypeId) -> Result<(), Error> {
        let code = &mut self.code;
        match self.module.types[ty] {
            Type::Void => _ = code.push("void"),
            Type::Scalar(scalar) => _ = code.push(scalar_name(scalar)),
            Type::Vector(vector) => _ = code.push(scalar_name(vector.scalar)).index(vector.width),
            Type::Matrix(matrix) => {
                code.push(scalar_name(matrix.scalar));
                code.index(matrix.columns).push("x").index(matrix.rows);
            }
            Type::Array(array) => {
                let length = array
                    .length
                    .fixed()
                    .ok_or_else(|| unnamable("an array without a length"))?;
                code.push("array<");
                self.ty(array.element)?;
                self.code.push(", ").integer(length).push(">");
            }
            Type::Struct(_) => _ = code.struct_name(ty),
            Type::Pointer(pointer) => match self.module.types[pointer.pointee] {
                Type::Image(_) | Type::Sampler(_) | Type::AccelerationStructure => {
                    self.ty(pointer.pointee)?
                }
                _ => self.qualified(pointer, "&")?,
            },
            Type::Image(image) => self.texture(image),
            Type::Sampler(_) => _ = code.push("sampler"),
            Type::AccelerationStructure => _ = code.push(SCENE),
            Type::RayQuery => _ = code.push(QUERY),
            Type::Dialect(kind, None) if kind == &PARAMS => {
                _ = code.push("raytracing::intersection_params")
            }
            Type::Dialect(kind, None) if kind == &MESH_GRID => {
                _ = code.push("mesh_grid_properties")
            }
            Type::Dialect(kind, Some(parts)) if kind == &MESH => self.mesh(parts)?,
            Type::Dialect(kind, Some(held)) if kind == &ARGUMENT => self.address_type(held)?,
            Type::Dialect(kind, Some(argument)) => {
                let row = WRAPPERS.iter().find(|row| row.kind == kind);
                let Wrapper { before, after, .. } = row.ok_or_else(|| unnamable(kind.name))?;
                code.push(before);
                self.ty(argument)?;
                self.code.push(after);
            }
            _ => return Err(unnamable("a value of this opaque type")),
        }
        Ok(())
    }

    /// Prints a pointer's type with `*`, where it would otherwise be a reference.
    pub(super) fn address_type(&mut self, ty: TypeId) -> Result<(), Error> {
        match self.module.types.as_pointer(ty) {
            Some(pointer) => self.qualified(pointer, "*"),
            None => self.ty(ty),
        }
    }

    /// Prints the address space, the pointee and then `&` or `*`.
    fn qualified(&mut self, pointer: Pointer, symbol: &str) -> Result<(), Error> {
        self.code.push(address_space(pointer, self.stage()));
        self.ty(pointer.pointee)?;
        self.code.push(symbol);
        Ok(())
    }

    /// `parts` is a struct of the vertex and any primitive.
    fn mesh(&mut self, parts: TypeId) -> Result<(), Error> {
        let modes = &self.signature().ok_or_else(|| unnamable("a mesh"))?.modes;
        self.code.push("mesh<");
        for index in 0..2 {
            self.ty((self.module.types.element(parts, index)).unwrap_or(TypeId::VOID))?;
            self.code.push(", ");
        }
        for most in [modes.output_vertices, modes.output_primitives] {
            self.code.integer(most.unwrap_or(1).max(1)).push(", ");
        }
        self.code.push(match modes.output_primitive {
            Some(Primitive::Points) => "topology::point>",
            Some(Primitive::Lines) => "topology::line>",
            _ => "topology::triangle>",
        });
        Ok(())
    }

    fn texture(&mut self, image: Image) {
        let is_depth = image.depth && image.usage == ImageUsage::Sampled;
        let shape = match image.dimension {
            Dimension::D1 => "1d",
            Dimension::D3 => "3d",
            Dimension::Cube => "cube",
            Dimension::Buffer => "_buffer",
            _ if image.multisampled => "2d_ms",
            _ => "2d",
        };
        let access = match image.usage {
            ImageUsage::Sampled => "",
            ImageUsage::Read => ", access::read",
            ImageUsage::Write => ", access::write",
            ImageUsage::ReadWrite => ", access::read_write",
        };
        // A texture buffer has no parameter for its coherence.
        let is_coherent = image.usage != ImageUsage::Sampled
            && image.dimension != Dimension::Buffer
            && self.has_dialect_mode(&COHERENT_TEXTURES);
        let code = &mut self.code;
        code.push(if is_depth { "depth" } else { "texture" })
            .push(shape);
        code.push(if image.arrayed { "_array<" } else { "<" });
        code.push(scalar_name(if is_depth {
            Scalar::F32
        } else {
            image.scalar
        }));
        code.push(access);
        code.push(if is_coherent {
            ", memory_coherence_device>"
        } else {
            ">"
        });
    }
}

fn unnamable(what: &str) -> Error {
    Error::unsupported(what, "Metal has no type for it in this place")
}
