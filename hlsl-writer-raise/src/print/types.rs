//! The names of types.

use orchil_core_ir::{
    Dimension, Extent, Image, ImageUsage, Major, SamplerKind, Scalar, Type, TypeId,
};
use orchil_core_transform::Error;

use super::{Printed, Printer, SpellingError, signature};
use crate::dialect::{RAY_DESC_TYPE, Texel};

/// An 8-bit integer is held in 32 bits, which a pass keeps within its range.
pub(super) const fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I8 | Scalar::I32 => "int",
        Scalar::U8 | Scalar::U32 => "uint",
        Scalar::I16 => "int16_t",
        Scalar::U16 => "uint16_t",
        Scalar::I64 => "int64_t",
        Scalar::U64 => "uint64_t",
        Scalar::F16 => "float16_t",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}

fn cannot_hold(what: &str) -> SpellingError {
    Error::unsupported(what, "HLSL has no such type").into()
}

impl Printer<'_> {
    /// Prints a type whole, as in a cast.
    #[inline]
    pub(super) fn ty(&mut self, ty: TypeId) -> Printed {
        self.element_type(ty)?;
        self.array_suffix(ty)
    }

    /// Prints the part of a type that goes before the name in a declaration.
    pub(super) fn element_type(&mut self, ty: TypeId) -> Printed {
        let ty = self.module.types.innermost(ty);
        let code = &mut self.code;
        match self.module.types[ty] {
            Type::Void => code.push("void"),
            Type::Scalar(scalar) => code.push(scalar_name(scalar)),
            Type::Vector(vector) => code.push(scalar_name(vector.scalar)).index(vector.width),
            // A column of the IR is a row in HLSL, so that indexing means the same in both.
            Type::Matrix(matrix) => code
                .push(match matrix.layout.map(|layout| layout.major) {
                    Some(Major::Column) => "row_major ",
                    Some(Major::Row) => "column_major ",
                    None => "",
                })
                .push(scalar_name(matrix.scalar))
                .index(matrix.columns)
                .push("x")
                .index(matrix.rows),
            Type::Struct(_) => code.struct_name(ty),
            Type::Sampler(SamplerKind::Plain) => code.push("SamplerState"),
            Type::Sampler(SamplerKind::Comparison) => code.push("SamplerComparisonState"),
            Type::AccelerationStructure => code.push("RaytracingAccelerationStructure"),
            Type::RayQuery => code.push("RayQuery<RAY_FLAG_NONE>"),
            Type::Image(image) => return self.texture_type(image),
            Type::Dialect(kind, _) if *kind == RAY_DESC_TYPE => code.push("RayDesc"),
            Type::Dialect(..) => return signature::dialect_type(self, ty),
            _ => return Err(cannot_hold("a pointer or a sampled image as a value")),
        };
        Ok(())
    }

    /// Prints the lengths that go after the name in a declaration.
    #[inline]
    pub(super) fn array_suffix(&mut self, ty: TypeId) -> Printed {
        match ty.is_predeclared() {
            true => Ok(()),
            false => self.array_lengths(ty),
        }
    }

    fn array_lengths(&mut self, mut ty: TypeId) -> Printed {
        while let Some(array) = self.module.types.as_array(ty) {
            match array.length {
                Extent::Fixed(length) => self.code.push("[").integer(length).push("]"),
                Extent::Open => self.code.push("[]"),
                Extent::Specialized(_) => {
                    return Err(cannot_hold(
                        "an array whose length has not been specialized",
                    ));
                }
            };
            ty = array.element;
        }
        Ok(())
    }

    /// What goes before the type of a UAV.
    pub(super) fn writable_prefix(&self) -> &'static str {
        if self.is_rasterizer_ordered {
            "RasterizerOrdered"
        } else {
            "RW"
        }
    }

    fn texture_type(&mut self, image: Image) -> Printed {
        if image.usage != ImageUsage::Sampled {
            let prefix = self.writable_prefix();
            self.code.push(prefix);
        }
        self.code.push(match image.dimension {
            Dimension::D1 => "Texture1D",
            Dimension::D2 if image.multisampled => "Texture2DMS",
            Dimension::D2 => "Texture2D",
            Dimension::D3 => "Texture3D",
            Dimension::Cube => "TextureCube",
            Dimension::Buffer => "Buffer",
            _ => return Err(cannot_hold("this kind of image")),
        });
        self.code.push(if image.arrayed { "Array<" } else { "<" });
        let texel = Texel::of(image);
        if let Some(range) = texel.range {
            self.code.push(range).push(" ");
        }
        self.ty(TypeId::vector(image.scalar, texel.channels))?;
        self.code.push(">");
        Ok(())
    }
}
