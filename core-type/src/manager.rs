//! The type manager: interning, and the questions that passes ask about types.

use std::ops::Index;
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::layout::Footprint;
use crate::{
    Access, AddressSpace, Arena, Array, Extent, Image, Matrix, Member, Name, Pointer, Scalar,
    SideTable, Struct, Type, Vector, define_id,
};

define_id! {
    /// An interned type. Equal types of one manager have equal ids.
    pub struct TypeId;
}

define_id! {
    /// An interned struct declaration.
    pub struct StructId;
}

// Void comes first, then each scalar followed by its three vectors, then the plain matrices.
const FIRST_MATRIX: usize = 1 + Scalar::ALL.len() * 4;
const FLOATS: [Scalar; 3] = [Scalar::F16, Scalar::F32, Scalar::F64];

impl TypeId {
    /// How many types have the same id in every manager: void, and the scalars, vectors and plain
    /// matrices. Their indices come first.
    pub const PREDECLARED: usize = FIRST_MATRIX + FLOATS.len() * 9;

    /// No value.
    pub const VOID: Self = Self::at(0);
    /// A boolean.
    pub const BOOL: Self = Self::of(Scalar::Bool);
    /// A signed 32-bit integer.
    pub const I32: Self = Self::of(Scalar::I32);
    /// An unsigned 32-bit integer.
    pub const U32: Self = Self::of(Scalar::U32);
    /// A 32-bit float.
    pub const F32: Self = Self::of(Scalar::F32);

    /// A scalar type.
    #[inline]
    pub const fn of(scalar: Scalar) -> Self {
        Self::vector(scalar, 1)
    }

    /// A vector of two to four components, or the scalar itself for a width of one.
    ///
    /// # Panics
    /// If `width` is not from 1 to 4.
    #[inline]
    pub const fn vector(scalar: Scalar, width: u8) -> Self {
        assert!(matches!(width, 1..=4), "a vector has at most 4 components");
        Self::at(scalar as usize * 4 + width as usize)
    }

    /// A matrix without a layout.
    ///
    /// # Panics
    /// If `scalar` is no float, or a dimension is not from 2 to 4.
    pub const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Self {
        assert!(scalar.is_float() && matches!((columns, rows), (2..=4, 2..=4)));
        let float = scalar as usize - Scalar::F16 as usize;
        Self::at(FIRST_MATRIX + float * 9 + (columns as usize - 2) * 3 + (rows as usize - 2))
    }

    /// The scalar and width of a vector, or of a scalar, whose width is one.
    #[inline]
    pub const fn lanes(self) -> Option<Vector> {
        match self.index() {
            index @ 1..FIRST_MATRIX => Some(Vector {
                scalar: Scalar::ALL[(index - 1) / 4],
                width: ((index - 1) % 4) as u8 + 1,
            }),
            _ => None,
        }
    }

    /// The scalar that this type is.
    #[inline]
    pub const fn as_scalar(self) -> Option<Scalar> {
        match self.lanes() {
            Some(Vector { scalar, width: 1 }) => Some(scalar),
            _ => None,
        }
    }

    /// The number of components of a vector; one for any other type.
    #[inline]
    pub const fn width(self) -> u8 {
        match self.lanes() {
            Some(lanes) => lanes.width,
            None => 1,
        }
    }

    /// The scalar or vector of the same width with other components.
    #[inline]
    #[must_use]
    pub const fn with_scalar(self, scalar: Scalar) -> Self {
        Self::vector(scalar, self.width())
    }
}

/// A type, and what would otherwise take a recursive walk to learn about it.
#[derive(Clone, Copy, Debug)]
struct Entry {
    ty: Type,
    plain: TypeId,
    innermost: TypeId,
    /// The type of every component, column or element.
    element: Option<TypeId>,
    element_count: Option<u32>,
    scalar: Option<Scalar>,
    depth: u32,
    scalar_count: u64,
    footprint: Footprint,
    is_data: bool,
    is_sized: bool,
    /// The newest pointer to this type. Pointers are the commonest types, and few share a pointee,
    /// so a short list finds them faster than a hash does.
    pointer: Option<TypeId>,
    /// For a pointer, the one before it to the same type.
    older_pointer: Option<TypeId>,
}

/// Owns and interns the types of one module.
#[derive(Clone, Debug)]
pub struct Types {
    entries: Arena<Entry, TypeId>,
    interned: FxHashMap<Type, TypeId>,
    structs: IndexMap<Arc<Struct>, TypeId, FxBuildHasher>,
    /// One bit for each address space that some pointer type leads into.
    spaces: u32,
    /// Which scalars some array, struct, pointer or image holds.
    held_scalars: [bool; Scalar::ALL.len()],
}

static PREDECLARED: LazyLock<Types> = LazyLock::new(|| {
    let mut types = Types {
        entries: Arena::with_capacity(TypeId::PREDECLARED),
        interned: FxHashMap::default(),
        structs: IndexMap::default(),
        spaces: 0,
        held_scalars: [false; _],
    };
    types.declare(Type::Void);
    for &scalar in Scalar::ALL {
        types.declare(Type::Scalar(scalar));
        for width in 2..=4 {
            types.declare(Type::Vector(Vector { scalar, width }));
        }
    }
    for scalar in FLOATS {
        for columns in 2..=4 {
            for rows in 2..=4 {
                types.declare(Type::Matrix(Matrix {
                    scalar,
                    columns,
                    rows,
                    layout: None,
                }));
            }
        }
    }
    types
});

impl Default for Types {
    fn default() -> Self {
        Self::new()
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.entries[id].ty
    }
}

impl Index<StructId> for Types {
    type Output = Arc<Struct>;

    #[inline]
    fn index(&self, id: StructId) -> &Arc<Struct> {
        let found = self.structs.get_index(id.index());
        found.expect("the id is of this manager").0
    }
}

impl Types {
    /// A manager that holds the scalars, vectors and plain matrices.
    pub fn new() -> Self {
        PREDECLARED.clone()
    }

    /// The id of a type.
    ///
    /// # Panics
    /// If it is a vector or matrix that [`TypeId::vector`] or [`TypeId::matrix`] refuses.
    #[inline]
    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::Scalar(scalar) => TypeId::of(scalar),
            Type::Vector(vector) => TypeId::vector(vector.scalar, vector.width),
            Type::Matrix(matrix) if matrix.layout.is_none() => {
                TypeId::matrix(matrix.scalar, matrix.columns, matrix.rows)
            }
            Type::Pointer(pointer) => self.intern_pointer(pointer),
            Type::Struct(id) => self.structs[id.index()],
            _ => self.intern_hashed(ty),
        }
    }

    fn intern_hashed(&mut self, ty: Type) -> TypeId {
        if let Some(&id) = self.interned.get(&ty) {
            return id;
        }
        let id = self.declare(ty);
        self.interned.insert(ty, id);
        id
    }

    fn intern_pointer(&mut self, pointer: Pointer) -> TypeId {
        let pointee = &self.entries[pointer.pointee];
        let (newest, depth, plain) = (pointee.pointer, pointee.depth + 1, self.entries.next_id());
        let mut next = newest;
        while let Some(id) = next {
            if matches!(self[id], Type::Pointer(found) if found == pointer) {
                return id;
            }
            next = self.entries[id].older_pointer;
        }
        self.entries[pointer.pointee].pointer = Some(plain);
        self.spaces |= 1 << pointer.space as u32;
        self.note_held(self.scalar(pointer.pointee));
        self.entries.alloc(Entry {
            ty: Type::Pointer(pointer),
            plain,
            innermost: plain,
            element: None,
            element_count: None,
            scalar: None,
            depth,
            older_pointer: newest,
            pointer: None,
            scalar_count: 1,
            footprint: Footprint::NONE,
            is_data: false,
            is_sized: true,
        })
    }

    #[inline]
    fn note_held(&mut self, scalar: Option<Scalar>) {
        if let Some(scalar) = scalar {
            self.held_scalars[scalar as usize] = true;
        }
    }

    /// Whether any pointer type leads into this space. If not, no variable lies there.
    #[inline]
    pub fn has_pointer_into(&self, space: AddressSpace) -> bool {
        self.spaces & 1 << space as u32 != 0
    }

    /// Whether any array, struct, pointer or image holds one of these scalars.
    #[inline]
    pub fn holds_any(&self, scalars: &[Scalar]) -> bool {
        scalars.iter().any(|&it| self.held_scalars[it as usize])
    }

    /// An array of a fixed length, without a stride.
    pub fn array(&mut self, element: TypeId, length: u32) -> TypeId {
        self.intern(Type::Array(Array {
            element,
            length: Extent::Fixed(length),
            stride: None,
        }))
    }

    /// A struct.
    pub fn structure(&mut self, name: Option<Name>, members: Vec<Member>) -> TypeId {
        if self.structs.is_empty() {
            self.structs.reserve(14);
        }
        let index = match self.structs.entry(Arc::new(Struct { name, members })) {
            indexmap::map::Entry::Occupied(known) => return *known.get(),
            new => new.insert_entry(TypeId::VOID).index(),
        };
        let id = self.declare(Type::Struct(StructId::at(index)));
        self.structs[index] = id;
        id
    }

    /// A pointer with the most access that its space allows.
    pub fn pointer(&mut self, space: AddressSpace, pointee: TypeId) -> TypeId {
        self.pointer_with(space, pointee, space.default_access())
    }

    /// A pointer with the given access.
    pub fn pointer_with(&mut self, space: AddressSpace, pointee: TypeId, access: Access) -> TypeId {
        self.intern_pointer(Pointer {
            space,
            pointee,
            access,
        })
    }

    /// Every type, each after its parts.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = TypeId> + ExactSizeIterator + use<> {
        (0..self.entries.len()).map(TypeId::at)
    }

    /// Every type but the scalars, vectors and plain matrices, each after its parts.
    pub fn declared_ids(&self) -> impl DoubleEndedIterator<Item = TypeId> + use<> {
        (TypeId::PREDECLARED..self.entries.len()).map(TypeId::at)
    }

    /// Every struct, each after its parts.
    pub fn structs(&self) -> impl Iterator<Item = TypeId> + '_ {
        self.declared_ids()
            .filter(|&ty| matches!(self[ty], Type::Struct(_)))
    }

    /// The type without offsets, strides or majorness, at any depth: what a load of it gives.
    #[inline]
    pub fn plain(&self, ty: TypeId) -> TypeId {
        self.entries[ty].plain
    }

    /// How many arrays, structs and pointers nest within the type.
    #[inline]
    pub fn depth(&self, ty: TypeId) -> u32 {
        self.entries[ty].depth
    }

    /// How many scalars and handles it holds, saturating. An unknown length counts as one.
    #[inline]
    pub fn scalar_count(&self, ty: TypeId) -> u64 {
        self.entries[ty].scalar_count
    }

    /// Whether it is made of booleans and numbers alone.
    #[inline]
    pub fn is_data(&self, ty: TypeId) -> bool {
        self.entries[ty].is_data
    }

    /// Whether it holds no array of open length.
    #[inline]
    pub fn is_sized(&self, ty: TypeId) -> bool {
        self.entries[ty].is_sized
    }

    pub(crate) fn footprint(&self, ty: TypeId) -> Footprint {
        self.entries[ty].footprint
    }

    /// The scalar of a scalar, vector or matrix.
    #[inline]
    pub fn scalar(&self, ty: TypeId) -> Option<Scalar> {
        self.entries[ty].scalar
    }

    /// The matrix that the type is.
    #[inline]
    pub fn as_matrix(&self, ty: TypeId) -> Option<Matrix> {
        match self[ty] {
            Type::Matrix(matrix) => Some(matrix),
            _ => None,
        }
    }

    /// The array that the type is.
    #[inline]
    pub fn as_array(&self, ty: TypeId) -> Option<Array> {
        match self[ty] {
            Type::Array(array) => Some(array),
            _ => None,
        }
    }

    /// The struct that the type is. Cloning the `Arc` frees the manager for changes.
    #[inline]
    pub fn as_struct(&self, ty: TypeId) -> Option<&Arc<Struct>> {
        match self[ty] {
            Type::Struct(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// The pointer that the type is.
    #[inline]
    pub fn as_pointer(&self, ty: TypeId) -> Option<Pointer> {
        match self[ty] {
            Type::Pointer(pointer) => Some(pointer),
            _ => None,
        }
    }

    /// The image that the type is, with or without a sampler.
    #[inline]
    pub fn as_image(&self, ty: TypeId) -> Option<Image> {
        match self[ty] {
            Type::Image(image) | Type::SampledImage(image) => Some(image),
            _ => None,
        }
    }

    /// The members of a struct; none for any other type.
    #[inline]
    pub fn members(&self, ty: TypeId) -> &[Member] {
        self.as_struct(ty).map_or(&[], |found| &found.members)
    }

    /// The type of a component, column, element or member. Only a struct looks at `index`.
    #[inline]
    pub fn element(&self, ty: TypeId, index: u32) -> Option<TypeId> {
        let uniform = self.entries[ty].element;
        uniform.or_else(|| Some(self.members(ty).get(index as usize)?.ty))
    }

    /// The number of components, columns, elements or members, if it is known now.
    #[inline]
    pub fn element_count(&self, ty: TypeId) -> Option<u32> {
        self.entries[ty].element_count
    }

    /// The element of an array of arrays, however deep; any other type itself.
    #[inline]
    pub fn innermost(&self, ty: TypeId) -> TypeId {
        self.entries[ty].innermost
    }

    /// The types that this one names directly.
    #[inline]
    pub fn parts(&self, ty: TypeId) -> impl Iterator<Item = TypeId> + '_ {
        self.parts_of(self[ty])
    }

    #[inline]
    fn parts_of(&self, ty: Type) -> impl Iterator<Item = TypeId> + '_ {
        let (single, members) = match ty {
            Type::Array(array) => (Some(array.element), &[][..]),
            Type::Pointer(pointer) => (Some(pointer.pointee), &[][..]),
            Type::Dialect(_, argument) => (argument, &[][..]),
            Type::Struct(id) => (None, &self[id].members[..]),
            _ => (None, &[][..]),
        };
        single.into_iter().chain(members.iter().map(|m| m.ty))
    }

    /// Marks all that a marked type names, at any depth.
    pub fn mark_parts(&self, is_marked: &mut SideTable<TypeId, bool>) {
        for ty in self.declared_ids().rev() {
            if is_marked[ty] {
                self.parts(ty).for_each(|part| is_marked[part] = true);
            }
        }
    }

    /// The same type with each of its direct [parts](Self::parts) replaced.
    pub fn map_parts(
        &mut self,
        ty: TypeId,
        mut replace: impl FnMut(&mut Self, TypeId) -> TypeId,
    ) -> TypeId {
        let mut changed = self[ty];
        match &mut changed {
            Type::Array(Array { element: part, .. })
            | Type::Pointer(Pointer { pointee: part, .. })
            | Type::Dialect(_, Some(part)) => *part = replace(self, *part),
            Type::Struct(id) => {
                let Struct { name, mut members } = Struct::clone(&self[*id]);
                for member in &mut members {
                    member.ty = replace(self, member.ty);
                }
                return self.structure(name, members);
            }
            _ => return ty,
        }
        self.intern(changed)
    }

    fn declare(&mut self, ty: Type) -> TypeId {
        let plain = self.strip_layout(ty);
        let (mut held, mut depth, mut holds_data, mut holds_sized) = (0u64, 0, true, true);
        let mut held_scalars = self.held_scalars;
        self.parts_of(ty).for_each(|part| {
            let part = &self.entries[part];
            held = held.saturating_add(part.scalar_count);
            depth = depth.max(part.depth + 1);
            holds_data &= part.is_data;
            holds_sized &= part.is_sized;
            if let Some(scalar) = part.scalar {
                held_scalars[scalar as usize] = true;
            }
        });
        self.held_scalars = held_scalars;
        if let Type::Image(image) | Type::SampledImage(image) = ty {
            self.note_held(Some(image.scalar));
        }
        let (scalar_count, is_data) = match ty {
            Type::Scalar(_) => (1, true),
            Type::Vector(vector) => (vector.width.into(), true),
            Type::Matrix(matrix) => ((matrix.columns * matrix.rows).into(), true),
            Type::Array(array) => {
                let length = array.length.fixed().unwrap_or(1);
                (held.saturating_mul(length.into()), holds_data)
            }
            // An empty struct counts, so that arrays of them cannot dodge a size limit.
            Type::Struct(_) => (held.max(1), holds_data),
            _ => (1, false),
        };
        let is_sized = match ty {
            Type::Array(array) => holds_sized && array.length != Extent::Open,
            Type::Struct(_) => holds_sized,
            _ => true,
        };
        let (element, element_count, scalar) = match ty {
            Type::Scalar(scalar) => (None, None, Some(scalar)),
            Type::Vector(Vector { scalar, width }) => {
                (Some(TypeId::of(scalar)), Some(width.into()), Some(scalar))
            }
            Type::Matrix(it) => {
                let column = TypeId::vector(it.scalar, it.rows);
                (Some(column), Some(it.columns.into()), Some(it.scalar))
            }
            Type::Array(array) => (Some(array.element), array.length.fixed(), None),
            Type::Struct(id) => (None, Some(self[id].members.len() as u32), None),
            _ => (None, None, None),
        };
        let id = self.entries.next_id();
        let entry = Entry {
            ty,
            plain: plain.unwrap_or(id),
            innermost: match ty {
                Type::Array(array) => self.innermost(array.element),
                _ => id,
            },
            element,
            element_count,
            scalar,
            depth,
            scalar_count,
            footprint: Footprint::of(self, ty),
            is_data,
            is_sized,
            pointer: None,
            older_pointer: None,
        };
        self.entries.alloc(entry)
    }

    /// The plain form of a type that is not plain itself.
    fn strip_layout(&mut self, ty: Type) -> Option<TypeId> {
        let holds_layout = self.parts_of(ty).any(|part| self.plain(part) != part);
        match ty {
            Type::Matrix(matrix) if matrix.layout.is_some() => {
                Some(TypeId::matrix(matrix.scalar, matrix.columns, matrix.rows))
            }
            Type::Array(array) if holds_layout || array.stride.is_some() => {
                Some(self.intern(Type::Array(Array {
                    element: self.plain(array.element),
                    length: array.length,
                    stride: None,
                })))
            }
            Type::Struct(id)
                if holds_layout || self[id].members.iter().any(|m| m.offset.is_some()) =>
            {
                let Struct { name, mut members } = Struct::clone(&self[id]);
                for member in &mut members {
                    member.ty = self.plain(member.ty);
                    member.offset = None;
                }
                Some(self.structure(name, members))
            }
            _ => None,
        }
    }
}
