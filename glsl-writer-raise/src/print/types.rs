//! The names of types.

use orchil_core_ir::{Dimension, Extent, Image, ImageUsage, Scalar, Type, TypeId};
use orchil_core_transform::Error;

use super::{Printed, Printer};

/// The name of a scalar, and what goes before `vec` and `mat`.
fn spelling(scalar: Scalar) -> Printed<[&'static str; 2]> {
    Ok(match scalar {
        Scalar::Bool => ["bool", "b"],
        Scalar::I32 => ["int", "i"],
        Scalar::U32 => ["uint", "u"],
        Scalar::F32 => ["float", ""],
        Scalar::I64 => ["int64_t", "i64"],
        Scalar::U64 => ["uint64_t", "u64"],
        Scalar::F64 => ["double", "d"],
        _ => return Err(cannot_hold("an 8-bit or 16-bit number")),
    })
}

fn cannot_hold(what: &str) -> Box<Error> {
    Error::unsupported(what, "GLSL has no such type").into()
}

impl Printer<'_> {
    /// Prints a type whole, as in a constructor.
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
            Type::Scalar(scalar) => code.push(spelling(scalar)?[0]),
            Type::Vector(vector) => {
                (code.push(spelling(vector.scalar)?[1]).push("vec")).index(vector.width)
            }
            Type::Matrix(matrix) => {
                (code.push(spelling(matrix.scalar)?[1]).push("mat")).index(matrix.columns);
                match matrix.rows == matrix.columns {
                    true => code,
                    false => code.push("x").index(matrix.rows),
                }
            }
            Type::Struct(_) => code.struct_name(ty),
            Type::Image(image) | Type::SampledImage(image) => return self.image_type(image),
            _ => return Err(cannot_hold("a sampler, a scene or a ray query")),
        };
        Ok(())
    }

    /// Prints the lengths that go after the name in a declaration.
    pub(super) fn array_suffix(&mut self, mut ty: TypeId) -> Printed {
        while let Some(array) = self.module.types.as_array(ty) {
            match array.length {
                Extent::Fixed(length) => self.code.push("[").index(length).push("]"),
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

    /// Prints `mediump `, if the version and the type have precisions. The default is high.
    pub(super) fn precision(&mut self, is_relaxed: bool, ty: TypeId) {
        let types = &self.module.types;
        let is_number = || (types.scalar(types.innermost(ty))).is_some_and(|it| it != Scalar::Bool);
        if is_relaxed && self.version.is_es() && is_number() {
            self.code.push("mediump ");
        }
    }

    fn image_type(&mut self, image: Image) -> Printed {
        let kind = match image.usage {
            ImageUsage::Sampled => "sampler",
            _ => "image",
        };
        let shape = match image.dimension {
            Dimension::D1 => "1D",
            Dimension::D2 if image.multisampled => "2DMS",
            Dimension::D2 => "2D",
            Dimension::D3 => "3D",
            Dimension::Cube => "Cube",
            Dimension::Buffer => "Buffer",
            _ => return Err(cannot_hold("this kind of image")),
        };
        let code = self.code.push(spelling(image.scalar)?[1]);
        code.push(kind).push(shape);
        code.push(if image.arrayed { "Array" } else { "" });
        code.push(if image.depth { "Shadow" } else { "" });
        Ok(())
    }
}
