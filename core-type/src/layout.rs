//! Sizes, alignments and explicit layouts.

use crate::{Array, Major, Matrix, MatrixLayout, Member, Struct, Type, TypeId, Types, named_enum};

named_enum! {
    /// A standard way to give a type offsets and strides.
    #[non_exhaustive]
    pub enum LayoutRules {
        /// Like `std430`, with arrays, matrices and structs aligned to 16 bytes.
        Std140 = "std140",
        /// Vectors are aligned to their size, rounded up to a power of two.
        Std430 = "std430",
        /// Everything is aligned to its scalars.
        Scalar = "scalar",
    }
}

/// The bytes that a type covers, and the alignment of its scalars.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    size: u64,
    align: u32,
}

impl Footprint {
    pub(crate) const NONE: Self = Self { size: 0, align: 1 };

    /// That of a scalar, vector or matrix.
    pub(crate) fn of_numbers(ty: Type) -> Self {
        let run = |count: u8, bytes: u32| u64::from(count) * u64::from(bytes);
        let (size, align) = match ty {
            Type::Scalar(scalar) => (scalar.bytes().into(), scalar.bytes()),
            Type::Vector(vector) => {
                let bytes = vector.scalar.bytes();
                (run(vector.width, bytes), bytes)
            }
            Type::Matrix(matrix) => {
                let bytes = matrix.scalar.bytes();
                let (lines, width) = match matrix.layout.map(|layout| layout.major) {
                    Some(Major::Row) => (matrix.rows, matrix.columns),
                    _ => (matrix.columns, matrix.rows),
                };
                let line = run(width, bytes);
                let stride = matrix.layout.map_or(line as u32, |layout| layout.stride);
                (run(lines - 1, stride) + line, bytes)
            }
            _ => return Self::NONE,
        };
        Self { size, align }
    }

    pub(crate) fn of_array(types: &Types, array: Array) -> Self {
        let element = types.footprint(array.element);
        let size = match array.length.fixed() {
            None | Some(0) => 0,
            Some(length) => u64::from(length - 1)
                .saturating_mul(types.stride(array))
                .saturating_add(element.size),
        };
        Self { size, ..element }
    }

    pub(crate) fn of_members(types: &Types, members: &[Member]) -> Self {
        let mut whole = Self::NONE;
        for member in members {
            let part = types.footprint(member.ty);
            let start = (member.offset).map_or_else(|| round_up(whole.size, part.align), u64::from);
            whole.size = whole.size.max(start.saturating_add(part.size));
            whole.align = whole.align.max(part.align);
        }
        whole
    }
}

/// `align` is a power of two.
fn round_up(bytes: u64, align: u32) -> u64 {
    let mask = u64::from(align) - 1;
    bytes.checked_add(mask).map_or(u64::MAX, |sum| sum & !mask)
}

fn narrow(bytes: u64) -> u32 {
    u32::try_from(bytes).unwrap_or(u32::MAX)
}

/// A type with a layout, and the room that the rules reserve for it.
struct Placed {
    ty: TypeId,
    room: u64,
    align: u32,
}

impl Types {
    #[inline]
    fn footprint(&self, ty: TypeId) -> Footprint {
        self.entry(ty).footprint
    }

    /// The bytes from the start of the type to the end of its last scalar, without trailing
    /// padding. Parts without a layout are packed to their scalars' alignment. An array whose
    /// length is not known counts as empty.
    pub fn size(&self, ty: TypeId) -> u64 {
        self.footprint(ty).size
    }

    /// The size of the type's widest scalar, which is the least alignment that it can have.
    pub fn align(&self, ty: TypeId) -> u32 {
        self.footprint(ty).align
    }

    /// The bytes from one element to the next: as declared, or else packed.
    pub fn stride(&self, array: Array) -> u64 {
        let Footprint { size, align } = self.footprint(array.element);
        array.stride.map_or(round_up(size, align), u64::from)
    }

    /// The type with every offset and stride set by `rules`. Matrices keep their majorness.
    pub fn with_layout(&mut self, ty: TypeId, rules: LayoutRules) -> TypeId {
        self.place(ty, rules).ty
    }

    fn place(&mut self, ty: TypeId, rules: LayoutRules) -> Placed {
        let least = if rules == LayoutRules::Std140 { 16 } else { 1 };
        match self[ty] {
            Type::Vector(vector) if rules != LayoutRules::Scalar => Placed {
                ty,
                room: self.size(ty),
                align: vector.scalar.bytes() * u32::from(vector.width).next_power_of_two(),
            },
            Type::Matrix(matrix) => self.place_matrix(matrix, rules, least),
            Type::Array(array) => {
                let element = self.place(array.element, rules);
                let align = element.align.max(least);
                let stride = round_up(element.room, align);
                let placed = Array {
                    element: element.ty,
                    length: array.length,
                    stride: Some(narrow(stride)),
                };
                Placed {
                    ty: self.intern(Type::Array(placed)),
                    room: stride.saturating_mul(array.length.fixed().unwrap_or(0).into()),
                    align,
                }
            }
            Type::Struct(id) => {
                let Struct { name, mut members } = Struct::clone(&self[id]);
                let (mut end, mut align) = (0, least);
                for member in &mut members {
                    let part = self.place(member.ty, rules);
                    let start = round_up(end, part.align);
                    member.ty = part.ty;
                    member.offset = Some(narrow(start));
                    end = start.saturating_add(part.room);
                    align = align.max(part.align);
                }
                Placed {
                    ty: self.structure(name, members),
                    room: round_up(end, align),
                    align,
                }
            }
            _ => Placed {
                ty,
                room: self.size(ty),
                align: self.align(ty),
            },
        }
    }

    fn place_matrix(&mut self, matrix: Matrix, rules: LayoutRules, least: u32) -> Placed {
        let major = matrix.layout.map_or(Major::Column, |layout| layout.major);
        let (lines, width) = match major {
            Major::Column => (matrix.columns, matrix.rows),
            Major::Row => (matrix.rows, matrix.columns),
        };
        let line = self.place(TypeId::vector(matrix.scalar, width), rules);
        let align = line.align.max(least);
        let stride = narrow(round_up(line.room, align));
        let layout = Some(MatrixLayout { stride, major });
        Placed {
            ty: self.intern(Type::Matrix(Matrix { layout, ..matrix })),
            room: u64::from(stride) * u64::from(lines),
            align,
        }
    }
}
