//! Finds the padding with which `std140` or `std430` puts every member at its offset.

use orchil_core_ir::{
    Array, Extent, LayoutRules, Major, Member, Scalar, SmallMap, Type, TypeId, Types,
};
use smallvec::SmallVec;

const WORD: u32 = 4;
const ROW: u32 = 16;

/// A type as GLSL can declare it, and the room that the rules give it.
#[derive(Clone, Copy)]
struct Fitted {
    ty: TypeId,
    size: u32,
    align: u32,
    has_row_major: bool,
    has_column_major: bool,
}

/// A struct that can be declared as a block.
pub(super) struct Block {
    pub ty: TypeId,
    /// GLSL states the majorness once for all matrices within a member of the block.
    pub row_major_members: SmallVec<[usize; 4]>,
}

pub(super) struct Fitter {
    pub rules: LayoutRules,
    nests_arrays: bool,
    /// By struct, and the size that it is padded to.
    structs: SmallMap<(TypeId, Option<u32>), Option<Fitted>>,
    /// For each struct, where each of its members has gone.
    positions: SmallMap<TypeId, Vec<u32>>,
}

impl Fitter {
    pub(super) fn new(rules: LayoutRules, nests_arrays: bool) -> Self {
        Self {
            rules,
            nests_arrays,
            structs: SmallMap::default(),
            positions: SmallMap::default(),
        }
    }

    /// The new index of a member, if `ty` is a struct that has been fitted.
    pub(super) fn position(&self, ty: TypeId, member: u32) -> Option<u32> {
        self.positions.get(&ty)?.get(member as usize).copied()
    }

    pub(super) fn block(&mut self, types: &mut Types, ty: TypeId) -> Option<Block> {
        let mut row_major_members = SmallVec::new();
        let fitted = self.members(types, ty, None, |index, member| {
            row_major_members.extend(member.has_row_major.then_some(index));
            !(member.has_row_major && member.has_column_major)
        })?;
        Some(Block {
            ty: fitted.ty,
            row_major_members,
        })
    }

    /// The least alignment of an array, a matrix or a struct.
    fn least_align(&self) -> u32 {
        if self.rules == LayoutRules::Std140 {
            ROW
        } else {
            WORD
        }
    }

    /// `stride` is that of the array which holds the type.
    fn fit(&mut self, types: &mut Types, ty: TypeId, stride: Option<u32>) -> Option<Fitted> {
        match types[ty] {
            Type::Matrix(matrix) => {
                let layout = matrix.layout?;
                let is_row_major = layout.major == Major::Row;
                let (lines, width) = match is_row_major {
                    true => (matrix.rows, matrix.columns),
                    false => (matrix.columns, matrix.rows),
                };
                let align = vector(TypeId::vector(matrix.scalar, width))?
                    .align
                    .max(self.least_align());
                (layout.stride == align).then_some(Fitted {
                    ty,
                    size: align * u32::from(lines),
                    align,
                    has_row_major: is_row_major,
                    has_column_major: !is_row_major,
                })
            }
            Type::Array(array) => self.array(types, array),
            Type::Struct(_) => {
                if let Some(&known) = self.structs.get(&(ty, stride)) {
                    return known;
                }
                let fitted = self.members(types, ty, stride, |_, _| true);
                *self.structs.get_or_insert_with((ty, stride), || fitted)
            }
            _ => vector(ty),
        }
    }

    fn array(&mut self, types: &mut Types, array: Array) -> Option<Fitted> {
        if !self.nests_arrays && types.as_array(array.element).is_some() {
            return None;
        }
        let element = self.fit(types, array.element, array.stride)?;
        let align = element.align.max(self.least_align());
        let stride = element
            .size
            .checked_next_multiple_of(align)
            .filter(|&it| array.stride == Some(it))?;
        Some(Fitted {
            ty: types.intern(Type::Array(Array {
                element: element.ty,
                ..array
            })),
            size: stride.checked_mul(array.length.fixed().unwrap_or(0))?,
            align,
            ..element
        })
    }

    /// Sorts a struct's members by offset and pads them, up to `size` if that is given. `accept`
    /// sees each member with its new index.
    fn members(
        &mut self,
        types: &mut Types,
        ty: TypeId,
        size: Option<u32>,
        mut accept: impl FnMut(usize, &Fitted) -> bool,
    ) -> Option<Fitted> {
        let old = types
            .as_struct(ty)
            .filter(|it| !it.members.is_empty())?
            .clone();
        let mut order: SmallVec<[usize; 16]> = (0..old.members.len()).collect();
        order.sort_by_key(|&index| old.members[index].offset);
        let mut members = Vec::with_capacity(order.len());
        let mut positions = vec![0; order.len()];
        let mut whole = Fitted {
            size: 0,
            align: self.least_align(),
            ..vector(TypeId::F32)?
        };
        for index in order {
            let member = &old.members[index];
            let (offset, part) = (member.offset?, self.fit(types, member.ty, None)?);
            self.pad(types, &mut members, whole.size, offset, part.align)?;
            if !accept(members.len(), &part) {
                return None;
            }
            positions[index] = members.len() as u32;
            members.push(Member {
                ty: part.ty,
                ..member.clone()
            });
            whole.size = offset.checked_add(part.size)?;
            whole.align = whole.align.max(part.align);
            whole.has_row_major |= part.has_row_major;
            whole.has_column_major |= part.has_column_major;
        }
        let size = size.or(whole.size.checked_next_multiple_of(whole.align))?;
        self.pad(types, &mut members, whole.size, size, whole.align)?;
        self.positions.get_or_insert_with(ty, || positions);
        let ty = types.with_members(ty, members);
        Some(Fitted { ty, size, ..whole })
    }

    /// Adds the members after which something with the alignment `align` starts at `offset`.
    fn pad(
        &self,
        types: &mut Types,
        members: &mut Vec<Member>,
        mut end: u32,
        offset: u32,
        align: u32,
    ) -> Option<()> {
        if offset < end || !offset.is_multiple_of(align) {
            return None;
        }
        let (element, stride) = match self.rules {
            LayoutRules::Std140 => (TypeId::vector(Scalar::F32, 4), ROW),
            _ => (TypeId::F32, WORD),
        };
        while end.next_multiple_of(align) < offset {
            let (ty, size) = match (offset - end) / stride {
                count @ 1.. if end.is_multiple_of(stride) => {
                    let (length, stride_of_array) = (Extent::Fixed(count), Some(stride));
                    let array = Array {
                        element,
                        length,
                        stride: stride_of_array,
                    };
                    (types.intern(Type::Array(array)), count * stride)
                }
                _ => (TypeId::F32, WORD),
            };
            members.push(Member::new("padding", ty).at(end));
            end += size;
        }
        Some(())
    }
}

/// A scalar or a vector. GLSL has none with fewer than 32 bits.
fn vector(ty: TypeId) -> Option<Fitted> {
    let lanes = ty.lanes().filter(|lanes| lanes.scalar.bits() >= 32)?;
    let (bytes, width) = (lanes.scalar.bytes(), u32::from(lanes.width));
    Some(Fitted {
        ty,
        size: bytes * width,
        align: bytes * width.next_power_of_two(),
        has_row_major: false,
        has_column_major: false,
    })
}
