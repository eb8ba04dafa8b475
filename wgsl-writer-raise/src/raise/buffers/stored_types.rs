//! Finds the WGSL type that has the layout of a buffer's type.
//!
//! | In SPIR-V | In WGSL |
//! |---|---|
//! | A gap after a member | The same struct; the printer writes `@size` |
//! | Members out of order, or a gap before the first | Sorted by offset, behind a member `padding` |
//! | An array with room between its elements | Each element is a struct with a [tail](TAIL) |
//! | A row-major matrix | Its transpose |
//! | A matrix with room between its columns | An array of them |

use orchil_core_ir::{
    AddressSpace, Array, Extent, Major, Matrix, MatrixLayout, Member, Module, Scalar, Type, TypeId,
    Types, ValueId,
};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::layout::{Rooms, TAIL, round_up};

/// In a uniform buffer, arrays and structs start at multiples of this, and so do their neighbours.
const ROW_BYTES: u64 = 16;
const WORD_BYTES: u32 = 4;

/// What an array, a matrix or a struct is declared as.
#[derive(Clone, Debug)]
pub(super) struct Stored {
    pub(super) ty: TypeId,
    /// For a struct, the new index of each member.
    pub(super) positions: SmallVec<[u32; 8]>,
    /// Whether each element, column or row is the first member of a struct that pads it.
    pub(super) is_wrapped: bool,
}

impl Stored {
    fn new(ty: TypeId) -> Self {
        Self {
            ty,
            positions: SmallVec::new(),
            is_wrapped: false,
        }
    }
}

/// The stored types of one buffer.
pub(super) struct StoredTypes {
    is_uniform: bool,
    rooms: Rooms,
    known: FxHashMap<TypeId, Option<Stored>>,
}

impl StoredTypes {
    pub(super) fn of(module: &Module, var: ValueId) -> Self {
        let is_bound = module.attributes(var).binding.is_some();
        Self {
            is_uniform: is_bound && module.space(var) != Some(AddressSpace::Storage),
            rooms: Rooms::default(),
            known: FxHashMap::default(),
        }
    }

    /// What has been planned for a type other than a scalar or vector.
    pub(super) fn get(&self, ty: TypeId) -> Option<&Stored> {
        self.known.get(&ty)?.as_ref()
    }

    /// The type to declare, if WGSL has one.
    pub(super) fn plan(&mut self, types: &mut Types, ty: TypeId) -> Option<TypeId> {
        if let Some(lanes) = ty.lanes() {
            return (lanes.scalar.bits() == 32 || lanes.scalar == Scalar::F16).then_some(ty);
        }
        if !self.known.contains_key(&ty) {
            let stored = match types[ty] {
                Type::Matrix(matrix) => self.matrix(types, matrix),
                Type::Array(array) => (self.plan(types, array.element))
                    .and_then(|element| self.array(types, Array { element, ..array })),
                _ => self.structure(types, ty),
            };
            self.known.insert(ty, stored);
        }
        self.get(ty).map(|stored| stored.ty)
    }

    fn matrix(&mut self, types: &mut Types, matrix: Matrix) -> Option<Stored> {
        let MatrixLayout { stride, major } = matrix.layout?;
        let (columns, rows) = match major {
            Major::Column => (matrix.columns, matrix.rows),
            Major::Row => (matrix.rows, matrix.columns),
        };
        let element = TypeId::vector(matrix.scalar, rows);
        if self.rooms.of(types, element).stride() != u64::from(stride) {
            let (length, stride) = (Extent::Fixed(columns.into()), Some(stride));
            return self.array(
                types,
                Array {
                    element,
                    length,
                    stride,
                },
            );
        }
        let major = Major::Column;
        let layout = Some(MatrixLayout { stride, major });
        let stored = Matrix {
            columns,
            rows,
            layout,
            ..matrix
        };
        Some(Stored::new(types.intern(Type::Matrix(stored))))
    }

    /// The element has been planned.
    fn array(&mut self, types: &mut Types, mut array: Array) -> Option<Stored> {
        let (stride, room) = (array.stride?, self.rooms.of(types, array.element));
        let is_allowed = u64::from(stride) >= room.stride()
            && u64::from(stride).is_multiple_of(room.align)
            && (!self.is_uniform || u64::from(stride).is_multiple_of(ROW_BYTES))
            && (!self.is_uniform || array.length != Extent::Open);
        if !is_allowed {
            return None;
        }
        let mut is_wrapped = false;
        if u64::from(stride) > room.stride() {
            let tail = stride.checked_sub(WORD_BYTES)?;
            let (name, mut members) = match types.as_struct(array.element) {
                Some(own) => (own.name.clone(), own.members.clone()),
                None => {
                    is_wrapped = true;
                    (
                        Some("Padded".into()),
                        vec![Member::new("value", array.element).at(0)],
                    )
                }
            };
            if !stride.is_multiple_of(WORD_BYTES) || u64::from(tail) < room.size {
                return None;
            }
            members.push(Member::new(TAIL, TypeId::U32).at(tail));
            array.element = types.structure(name, members);
        }
        Some(Stored {
            is_wrapped,
            ..Stored::new(types.intern(Type::Array(array)))
        })
    }

    fn structure(&mut self, types: &mut Types, ty: TypeId) -> Option<Stored> {
        let declared = types.as_struct(ty)?.clone();
        let mut order: Vec<usize> = (0..declared.members.len()).collect();
        order.sort_by_key(|&index| declared.members[index].offset);
        let (mut members, mut end) = (Vec::with_capacity(order.len()), 0);
        if declared.members[*order.first()?].offset? > 0 {
            members.push(Member::new("padding", TypeId::U32).at(0));
            end = WORD_BYTES.into();
        }
        let mut positions = smallvec![0; order.len()];
        for index in order {
            let mut member = declared.members[index].clone();
            member.ty = self.plan(types, member.ty)?;
            member.name = member.name.filter(|name| name != TAIL);
            let (offset, room) = (u64::from(member.offset?), self.rooms.of(types, member.ty));
            let takes_rows =
                self.is_uniform && matches!(types[member.ty], Type::Array(_) | Type::Struct(_));
            let rows = if takes_rows { ROW_BYTES } else { 1 };
            let align = room.align.max(rows).max(types.align(member.ty).into());
            let is_open_struct = types.as_struct(member.ty).is_some() && !types.is_sized(member.ty);
            if offset < end || !offset.is_multiple_of(align) || is_open_struct {
                return None;
            }
            end = offset.saturating_add(round_up(room.size, rows));
            positions[index] = members.len() as u32;
            members.push(member);
        }
        Some(Stored {
            positions,
            ..Stored::new(types.with_members(ty, members))
        })
    }
}
