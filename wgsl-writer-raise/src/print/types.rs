//! Type names.

use orchil_core_ir::{
    Dimension, Extent, Image, ImageUsage, Op, Opcode, SamplerKind, Scalar, Type, TypeId,
};
use orchil_core_transform::Error;
use orchil_core_transform::text::Syntax;

use super::Printer;
use crate::formats;

/// What follows `vec3` or `mat4x4`.
fn suffix(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "<bool>",
        Scalar::I32 => "i",
        Scalar::U32 => "u",
        Scalar::F16 => "h",
        _ => "f",
    }
}

impl Printer<'_> {
    pub(super) fn ty(&mut self, ty: TypeId) -> Result<(), Error> {
        self.declared_type(ty, false)
    }

    /// Prints a type. With `is_atomic`, its scalar or that of its elements is atomic.
    pub(super) fn declared_type(&mut self, ty: TypeId, is_atomic: bool) -> Result<(), Error> {
        let code = &mut self.code;
        match self.module.types[ty] {
            Type::Scalar(scalar) if is_atomic => code.push("atomic<").push(scalar.name()).push(">"),
            Type::Scalar(scalar) => code.push(scalar.name()),
            Type::Vector(it) => code.push("vec").index(it.width).push(suffix(it.scalar)),
            Type::Matrix(it) => {
                code.push("mat").index(it.columns).push("x").index(it.rows);
                code.push(suffix(it.scalar))
            }
            Type::Struct(_) => code.struct_name(ty),
            Type::Sampler(SamplerKind::Plain) => code.push("sampler"),
            Type::Sampler(SamplerKind::Comparison) => code.push("sampler_comparison"),
            Type::Image(image) => {
                self.texture(image);
                return Ok(());
            }
            Type::Array(array) => {
                code.push("array<");
                self.declared_type(array.element, is_atomic)?;
                if array.length != Extent::Open {
                    self.code.push(", ");
                    self.extent(array.length)?;
                }
                self.code.push(">")
            }
            Type::Pointer(pointer) => {
                code.push("ptr<function, ");
                self.ty(pointer.pointee)?;
                self.code.push(">")
            }
            _ => {
                let feature = format!("the type `{}`", self.module.type_text(ty));
                let error = Error::unsupported(feature, "WGSL has nothing like it");
                return Err(error.at(self.module, ty));
            }
        };
        Ok(())
    }

    /// Prints the length of an array, or one dimension of a workgroup.
    pub(super) fn extent(&mut self, extent: Extent) -> Result<(), Error> {
        let module = self.module;
        let Extent::Specialized(key) = extent else {
            self.code.integer(extent.fixed().unwrap_or(1));
            return Ok(());
        };
        let found = module.find_where(&[Opcode::Extent], |it| module.op(it) == Op::Extent(key));
        let value = module.operand(found[0], 0);
        // The dimensions of a workgroup must have one type.
        match module.ty(value) {
            TypeId::U32 => self.value(value),
            _ => self.call("u32", &[value]).map(drop),
        }
    }

    fn texture(&mut self, image: Image) {
        let code = self.code.push("texture_");
        let is_storage = image.usage != ImageUsage::Sampled;
        for (applies, word) in [
            (is_storage, "storage_"),
            (image.depth, "depth_"),
            (image.multisampled, "multisampled_"),
        ] {
            code.push(if applies { word } else { "" });
        }
        code.push(match image.dimension {
            Dimension::D1 => "1d",
            Dimension::D3 => "3d",
            Dimension::Cube => "cube",
            _ => "2d",
        });
        code.push(if image.arrayed { "_array" } else { "" });
        if is_storage {
            let format = image.format.and_then(formats::name).unwrap_or_default();
            code.push("<").push(format).push(", ");
            code.push(image.usage.name()).push(">");
        } else if !image.depth {
            code.push("<").push(image.scalar.name()).push(">");
        }
    }
}
