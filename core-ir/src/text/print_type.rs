//! Types and constants as text.

use std::fmt::{Result, Write};

use half::f16;
use orchil_core_type::{Extent, Image, Scalar, SideTable, StructId, Type, TypeId};

use super::labels::{Labels, is_type_keyword, spell};
use crate::limits::MAX_TYPE_DEPTH;
use crate::{Constant, Module, ValueId};

/// Prints types, and collects the declarations of the structs that they name.
pub(super) struct TypePrinter<'m> {
    module: &'m Module,
    labels: Labels,
    structs: SideTable<StructId, Option<String>>,
    /// Each struct comes after those that it holds.
    pub(super) declarations: String,
}

impl Module {
    /// A type as it is written in IR text, for messages.
    pub fn type_text(&self, ty: TypeId) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        _ = TypePrinter::new(self).ty(&mut text, ty);
        text
    }
}

pub(super) fn extent(out: &mut String, extent: Extent) -> Result {
    match extent {
        Extent::Fixed(count) => write!(out, "{count}"),
        Extent::Specialized(key) => write!(out, "extent({})", key.0),
        Extent::Open => write!(out, "open"),
    }
}

fn image(out: &mut String, keyword: &str, image: Image) -> Result {
    let (dimension, scalar, usage) = (image.dimension, image.scalar, image.usage);
    write!(out, "{keyword}<{dimension}, {scalar}, {usage}")?;
    let options = [
        image.arrayed.then_some("arrayed"),
        image.multisampled.then_some("multisampled"),
        image.depth.then_some("depth"),
        image.format.map(|format| format.name()),
    ];
    for option in options.into_iter().flatten() {
        write!(out, ", {option}")?;
    }
    write!(out, ">")
}

fn scalar(out: &mut String, scalar: Scalar, bits: u64) -> Result {
    let half = f16::from_bits(bits as u16).to_f32();
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    match scalar {
        Scalar::Bool => write!(out, "{}", bits != 0),
        Scalar::U32 => write!(out, "{bits}u"),
        Scalar::I32 => write!(out, "{}i", bits as i32),
        Scalar::F16 if half.is_finite() => write!(out, "{half:?}h"),
        Scalar::F32 if single.is_finite() => write!(out, "{single:?}f"),
        Scalar::F64 if double.is_finite() => write!(out, "{double:?}f64"),
        _ if scalar.is_float() => write!(out, "{scalar}({bits:#x})"),
        _ if scalar.is_signed() => write!(out, "{}{scalar}", scalar.sign_extend(bits)),
        _ => write!(out, "{bits}{scalar}"),
    }
}

impl<'m> TypePrinter<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        Self {
            module,
            labels: Labels::default(),
            structs: SideTable::new(),
            declarations: String::new(),
        }
    }

    pub(super) fn ty(&mut self, out: &mut String, ty: TypeId) -> Result {
        if self.module.types.depth(ty) > MAX_TYPE_DEPTH {
            return write!(out, "<too deep>");
        }
        match self.module.types[ty] {
            Type::Scalar(scalar) => write!(out, "{scalar}"),
            Type::Vector(vector) => write!(out, "vec{}<{}>", vector.width, vector.scalar),
            Type::Matrix(matrix) => {
                write!(
                    out,
                    "mat{}x{}<{}",
                    matrix.columns, matrix.rows, matrix.scalar
                )?;
                if let Some(layout) = matrix.layout {
                    write!(out, ", {}({})", layout.major, layout.stride)?;
                }
                write!(out, ">")
            }
            Type::Array(array) => {
                write!(out, "array<")?;
                self.ty(out, array.element)?;
                write!(out, ", ")?;
                extent(out, array.length)?;
                if let Some(stride) = array.stride {
                    write!(out, ", stride({stride})")?;
                }
                write!(out, ">")
            }
            Type::Struct(id) => self.structure(out, id),
            Type::Pointer(pointer) => {
                write!(out, "ptr<{}, ", pointer.space)?;
                self.ty(out, pointer.pointee)?;
                if pointer.access != pointer.space.default_access() {
                    write!(out, ", {}", pointer.access)?;
                }
                write!(out, ">")
            }
            Type::CooperativeMatrix(matrix) => {
                write!(out, "cooperative_matrix<{}, ", matrix.scalar)?;
                for size in [matrix.rows, matrix.columns] {
                    extent(out, size)?;
                    write!(out, ", ")?;
                }
                write!(out, "{}>", matrix.usage)
            }
            Type::Image(found) => image(out, "image", found),
            Type::SampledImage(found) => image(out, "sampled_image", found),
            Type::Sampler(kind) => write!(out, "{kind}"),
            Type::AccelerationStructure => write!(out, "acceleration_structure"),
            Type::RayQuery => write!(out, "ray_query"),
            Type::Dialect(dialect, None) => write!(out, "{}", dialect.name),
            Type::Dialect(dialect, Some(argument)) => {
                write!(out, "{}<", dialect.name)?;
                self.ty(out, argument)?;
                write!(out, ">")
            }
            _ => write!(out, "void"),
        }
    }

    fn structure(&mut self, out: &mut String, id: StructId) -> Result {
        if let Some(label) = &self.structs[id] {
            return out.write_str(label);
        }
        let declared = &self.module.types[id];
        let mut members = String::new();
        for member in &declared.members {
            write!(members, "  {}:", spell(member.name.as_ref(), false))?;
            self.ty(&mut members, member.ty)?;
            if let Some(offset) = member.offset {
                write!(members, " @offset({offset})")?;
            }
            writeln!(members)?;
        }
        let name = declared.name.as_ref();
        let is_keyword = name.is_some_and(|name| is_type_keyword(name));
        let label = self.labels.unique(spell(name, is_keyword));
        write!(self.declarations, "\nstruct {label} {{\n{members}}}\n")?;
        out.write_str(self.structs[id].insert(label))
    }

    pub(super) fn constant(&mut self, out: &mut String, value: ValueId) -> Result {
        let module = self.module;
        let ty = module.ty(value);
        let parts = match (module.constant(value), ty.as_scalar()) {
            (Some(Constant::Scalar(bits)), Some(kind)) => return scalar(out, kind, bits),
            (Some(Constant::Composite(parts)), _) if module.types.depth(ty) <= MAX_TYPE_DEPTH => {
                parts
            }
            _ => &[],
        };
        self.ty(out, ty)?;
        out.push('(');
        for (index, &part) in parts.iter().enumerate() {
            out.push_str(if index == 0 { "" } else { ", " });
            self.constant(out, part)?;
        }
        write!(out, ")")
    }
}
