//! Finds Metal types whose natural layout is exactly the one that a buffer declares.
//!
//! Metal has no way to state an offset or a stride, so each is reached by other means:
//!
//! | The buffer has | It is stored as |
//! |---|---|
//! | A gap before a member | A member `padding_N` of bytes |
//! | A vector that is misaligned, or crowded by the next member | A packed vector |
//! | Three components that can be written | A packed vector, whose stores leave the padding alone |
//! | A stride longer than the element | A struct of the element and padding |
//! | A row-major matrix | The transposed matrix |
//! | A matrix with an unusual stride or offset | An array of its columns or rows |
//! | A member that starts in the trailing padding of an array or matrix | That array or matrix as bytes |

use orchil_core_ir::{
    Array, Extent, Major, Matrix, MatrixLayout, Member, Name, Scalar, Struct, Type, TypeId, Types,
    Vector,
};
use orchil_core_transform::Error;
use rustc_hash::FxHashMap;

use crate::dialect::PACKED;

/// The alignment that the start of a buffer is taken to have.
const BUFFER_ALIGNMENT: u64 = 16;

/// Names a [`Stored`].
#[derive(Clone, Copy, Debug)]
pub(super) struct StoredId(usize);

/// How one type of the source is stored in one place.
#[derive(Clone, Debug)]
pub(super) struct Stored {
    /// The type that is declared.
    pub(super) ty: TypeId,
    pub(super) form: Form,
    /// What `sizeof` gives in Metal.
    size: u64,
    align: u64,
}

/// How a part of the source's type is found in the stored one.
#[derive(Clone, Debug)]
pub(super) enum Form {
    /// Indices, loads and stores work as in the source.
    Natural,
    Packed,
    Array(StoredId),
    /// For each member of the source, its place among the stored ones. Empty structs have none.
    Struct(Vec<Option<StoredMember>>),
    /// A matrix or an array, whose elements are the source's columns or rows.
    Lines {
        line: StoredId,
        major: Major,
        is_matrix: bool,
    },
    /// The first member of a struct that adds padding.
    Padded(StoredId),
    /// Bytes, fewer than this type's size.
    Bytes(StoredId),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct StoredMember {
    pub(super) index: u32,
    pub(super) stored: StoredId,
}

/// The alignment and the room that a type has at its offset in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Space {
    /// The alignment that the place is known to have.
    align: u64,
    /// The bytes until something else starts.
    room: u64,
    /// A store of three unpacked components may also write the padding behind them.
    is_written: bool,
}

/// The stored forms that have been worked out so far.
#[derive(Debug, Default)]
pub(super) struct StoredTypes {
    all: Vec<Stored>,
    known: FxHashMap<(TypeId, Space), StoredId>,
}

impl std::ops::Index<StoredId> for StoredTypes {
    type Output = Stored;

    fn index(&self, id: StoredId) -> &Stored {
        &self.all[id.0]
    }
}

impl StoredTypes {
    /// The stored form of a buffer, or of an array of buffers.
    pub(super) fn of_buffer(
        &mut self,
        types: &mut Types,
        ty: TypeId,
        is_written: bool,
    ) -> Result<StoredId, Error> {
        let Some(buffers) = types.as_array(ty) else {
            let (align, room) = (BUFFER_ALIGNMENT, u64::MAX);
            return self.place(
                types,
                ty,
                Space {
                    align,
                    room,
                    is_written,
                },
            );
        };
        let buffer = self.of_buffer(types, buffers.element, is_written)?;
        let element = self[buffer].ty;
        let ty = types.intern(Type::Array(Array { element, ..buffers }));
        Ok(self.add(ty, Form::Array(buffer), 0, 1))
    }

    /// The stored form of what lies at an address that is a multiple of `align`.
    pub(super) fn at_address(
        &mut self,
        types: &mut Types,
        ty: TypeId,
        align: u32,
    ) -> Result<StoredId, Error> {
        let space = Space {
            align: u64::from(align.max(types.align(ty))).min(BUFFER_ALIGNMENT),
            room: u64::MAX,
            is_written: true,
        };
        self.place(types, ty, space)
    }

    /// Adds a form outside buffers, where Metal chooses the offsets and so sizes do not matter.
    pub(super) fn add_plain(&mut self, ty: TypeId, form: Form) -> StoredId {
        self.add(ty, form, 0, 1)
    }

    fn add(&mut self, ty: TypeId, form: Form, size: u64, align: u64) -> StoredId {
        self.all.push(Stored {
            ty,
            form,
            size,
            align,
        });
        StoredId(self.all.len() - 1)
    }

    /// A form that fits into `space`.
    fn place(&mut self, types: &mut Types, ty: TypeId, space: Space) -> Result<StoredId, Error> {
        if let Some(&id) = self.known.get(&(ty, space)) {
            return Ok(id);
        }
        if space.align < types.align(ty).into() || space.room < types.size(ty).max(1) {
            return Err(Error::unsupported(
                "a buffer with misaligned or overlapping members",
                "Metal and Vulkan both need each scalar aligned to its size, in bytes of its own",
            ));
        }
        let mut id = match types[ty] {
            Type::Vector(vector) => self.place_vector(types, vector, space),
            Type::Matrix(matrix) => self.place_matrix(types, matrix, space)?,
            Type::Array(array) => self.place_array(types, array, space)?,
            Type::Struct(_) => self.place_struct(types, ty, space)?,
            _ => self.add(ty, Form::Natural, types.size(ty), types.size(ty)),
        };
        if self[id].size > space.room {
            id = self.add(bytes(types, space.room), Form::Bytes(id), space.room, 1);
        }
        // A scalar or vector is placed faster than it is looked up.
        if ty.lanes().is_none() {
            self.known.insert((ty, space), id);
        }
        Ok(id)
    }

    fn place_vector(&mut self, types: &mut Types, vector: Vector, space: Space) -> StoredId {
        let ty = TypeId::vector(vector.scalar, vector.width);
        let size = natural_size(vector);
        if size <= space.align.min(space.room) && !(space.is_written && vector.width == 3) {
            return self.add(ty, Form::Natural, size, size);
        }
        let packed = types.intern(Type::Dialect(&PACKED, Some(ty)));
        self.add(packed, Form::Packed, types.size(ty), types.align(ty).into())
    }

    fn place_matrix(
        &mut self,
        types: &mut Types,
        matrix: Matrix,
        space: Space,
    ) -> Result<StoredId, Error> {
        let scalar = matrix.scalar;
        let major = matrix.layout.map_or(Major::Column, |layout| layout.major);
        let (count, width) = match major {
            Major::Column => (matrix.columns, matrix.rows),
            Major::Row => (matrix.rows, matrix.columns),
        };
        let natural = natural_size(Vector { scalar, width });
        let stride = matrix.layout.map_or(natural as u32, |layout| layout.stride);
        let lines = Array {
            element: TypeId::vector(scalar, width),
            length: Extent::Fixed(count.into()),
            stride: Some(stride),
        };
        let id = self.place_array(types, lines, space)?;
        let Form::Array(line) = self[id].form else {
            return Ok(id);
        };
        let is_matrix = matches!(self[line].form, Form::Natural);
        let stored = &mut self.all[id.0];
        stored.form = match (is_matrix, major) {
            (true, Major::Column) => Form::Natural,
            _ => Form::Lines {
                line,
                major,
                is_matrix,
            },
        };
        if is_matrix {
            let major = Major::Column;
            stored.ty = types.intern(Type::Matrix(Matrix {
                scalar,
                columns: count,
                rows: width,
                layout: Some(MatrixLayout { stride, major }),
            }));
        }
        Ok(id)
    }

    fn place_array(
        &mut self,
        types: &mut Types,
        array: Array,
        space: Space,
    ) -> Result<StoredId, Error> {
        let stride = types.stride(array);
        let within = Space {
            align: alignment_at(space.align, stride),
            room: stride,
            ..space
        };
        let element = self.place(types, array.element, within)?;
        let element = self.pad(types, element, stride);
        let ty = types.intern(Type::Array(Array {
            element: self[element].ty,
            ..array
        }));
        let size = stride.saturating_mul(array.length.fixed().unwrap_or(1).into());
        Ok(self.add(ty, Form::Array(element), size, self[element].align))
    }

    /// The same form, padded to `size`, which is a multiple of its alignment.
    fn pad(&mut self, types: &mut Types, id: StoredId, size: u64) -> StoredId {
        if self[id].size == size {
            return id;
        }
        let Stored { ty, align, .. } = self[id];
        let (Struct { name, mut members }, form) = match types.as_struct(ty) {
            Some(declared) => (Struct::clone(declared), self[id].form.clone()),
            None => {
                let name = Some(Name::new_static("Padded"));
                let members = vec![Member::new("value", ty).at(0)];
                (Struct { name, members }, Form::Padded(id))
            }
        };
        let end = match &form {
            Form::Struct(placed) => self.end_of(&members, placed),
            _ => self[id].size,
        };
        members.push(padding(types, end, size));
        let ty = types.structure(name, members);
        self.add(ty, form, size, align)
    }

    /// Where the last member of a stored struct ends.
    fn end_of(&self, members: &[Member], placed: &[Option<StoredMember>]) -> u64 {
        let end = |member: &StoredMember| {
            offset_of(&members[member.index as usize]) + self[member.stored].size
        };
        placed.iter().flatten().map(end).max().unwrap_or(0)
    }

    fn place_struct(
        &mut self,
        types: &mut Types,
        ty: TypeId,
        space: Space,
    ) -> Result<StoredId, Error> {
        let declared = types.as_struct(ty).expect("the type is a struct").clone();
        let source = &declared.members;
        let mut order: Vec<usize> = (0..source.len()).collect();
        order.retain(|&index| !is_empty(types, source[index].ty));
        order.sort_by_key(|&index| source[index].offset);

        // A struct's size is a multiple of its alignment, so a tight fit needs a lower alignment.
        let extent = types.size(ty);
        let mut most = space.align;
        while most > types.align(ty).into() && extent.next_multiple_of(most) > space.room {
            most /= 2;
        }
        let limit = (space.room - space.room % most).max(extent);

        let mut members = Vec::with_capacity(source.len());
        let mut placed = vec![None; source.len()];
        let (mut end, mut align) = (0u64, 1);
        for (position, &index) in order.iter().enumerate() {
            let offset = offset_of(&source[index]);
            let next = order.get(position + 1);
            let within = Space {
                align: alignment_at(most, offset),
                room: next.map_or(limit, |&next| offset_of(&source[next])) - offset,
                ..space
            };
            let stored = self.place(types, source[index].ty, within)?;
            if end.next_multiple_of(self[stored].align) != offset {
                members.push(padding(types, end, offset));
            }
            let name = source[index].name.clone();
            placed[index] = Some(StoredMember {
                index: members.len() as u32,
                stored,
            });
            members.push(Member {
                name: match self[stored].form {
                    Form::Bytes(_) => Some(format!("{}_bytes", name.unwrap_or_default()).into()),
                    _ => name,
                },
                ty: self[stored].ty,
                offset: source[index].offset,
            });
            end = offset.saturating_add(self[stored].size);
            align = align.max(self[stored].align);
        }
        let size = end.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        let ty = types.with_members(ty, members);
        Ok(self.add(ty, Form::Struct(placed), size, align))
    }
}

/// The size of an unpacked vector in Metal, which is also its alignment.
pub(super) fn natural_size(vector: Vector) -> u64 {
    u64::from(vector.scalar.bytes()) * u64::from(vector.width.next_power_of_two())
}

/// The alignment of the place that lies `offset` bytes after one that is aligned to `align`.
fn alignment_at(align: u64, offset: u64) -> u64 {
    1 << (align | offset).trailing_zeros()
}

fn offset_of(member: &Member) -> u64 {
    member.offset.unwrap_or(0).into()
}

/// Whether the type holds no scalar. C++ would give it a byte all the same, so it is left out.
fn is_empty(types: &Types, ty: TypeId) -> bool {
    let element = types.innermost(ty);
    types.size(element) == 0 && types.is_sized(element)
}

fn bytes(types: &mut Types, count: u64) -> TypeId {
    types.intern(Type::Array(Array {
        element: TypeId::of(Scalar::U8),
        length: Extent::Fixed(count as u32),
        stride: Some(1),
    }))
}

fn padding(types: &mut Types, start: u64, end: u64) -> Member {
    Member::new(format!("padding_{start}"), bytes(types, end - start)).at(start as u32)
}
