//! The type manager: interning, and the questions that passes ask about types.

use std::ops::Index;
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use indexmap::map::Entry as MapEntry;
use rustc_hash::FxBuildHasher;

use crate::entry::{Entry, Parts};
use crate::{
    Access, AddressSpace, Arena, Array, CooperativeMatrix, Extent, Image, Matrix, Member, Name,
    Pointer, Scalar, SideTable, SmallMap, Struct, Type, TypeId, define_id,
};

define_id! {
    /// An interned struct declaration.
    pub struct StructId;
}

/// Owns and interns the types of one module.
#[derive(Clone, Debug)]
pub struct Types {
    entries: Arena<Entry, TypeId>,
    interned: SmallMap<Type, TypeId>,
    /// In the order of their [`StructId`]s.
    structs: IndexMap<Arc<Struct>, TypeId, FxBuildHasher>,
    /// One bit for each address space that some pointer type leads into.
    spaces: u32,
    /// Which scalars some array, struct, pointer or image holds.
    held_scalars: [bool; Scalar::ALL.len()],
}

static PREDECLARED: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let numbered = (TypeId::VOID.index()..).zip(crate::type_id::predeclared());
    numbered
        .map(|(index, ty)| Entry::leaf(TypeId::at(index), ty))
        .collect()
});

/// Most shaders declare fewer types than this.
const USUAL_DECLARED: usize = 40;

impl Default for Types {
    fn default() -> Self {
        Self::new()
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.entry(id).ty
    }
}

impl Index<StructId> for Types {
    type Output = Arc<Struct>;

    #[inline]
    fn index(&self, id: StructId) -> &Arc<Struct> {
        let entry = self.structs.get_index(id.index() - 1);
        entry.expect("the struct is of this module").0
    }
}

impl Types {
    /// A manager that holds the scalars, vectors and plain matrices.
    pub fn new() -> Self {
        let capacity = TypeId::PREDECLARED + USUAL_DECLARED;
        let mut entries = Arena::with_capacity(capacity, PREDECLARED[0]);
        for &entry in PREDECLARED.iter() {
            entries.alloc(entry);
        }
        Self {
            entries,
            interned: SmallMap::default(),
            structs: IndexMap::default(),
            spaces: 0,
            held_scalars: [false; _],
        }
    }

    /// Forgets all types but the scalars, vectors and plain matrices, and keeps the memory.
    pub fn clear(&mut self) {
        let Self {
            entries,
            interned,
            structs,
            spaces,
            held_scalars,
        } = self;
        for id in (TypeId::PREDECLARED..entries.count()).map(TypeId::at) {
            if let Type::Pointer(pointer) = entries[id].ty {
                entries[pointer.pointee].pointer = None;
            }
        }
        entries.keep_oldest(PREDECLARED.len());
        interned.clear();
        structs.clear();
        *spaces = 0;
        *held_scalars = [false; _];
    }

    #[inline]
    pub(crate) fn entry(&self, ty: TypeId) -> &Entry {
        &self.entries[ty]
    }

    fn next_id(&self) -> TypeId {
        self.entries.next_id()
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
            Type::Struct(id) => self.structs[id.index() - 1],
            _ => self.intern_hashed(ty),
        }
    }

    fn intern_hashed(&mut self, ty: Type) -> TypeId {
        if let Some(&id) = self.interned.get(&ty) {
            return id;
        }
        let id = self.declare(ty);
        *self.interned.get_or_insert_with(ty, || id)
    }

    #[inline]
    fn intern_pointer(&mut self, pointer: Pointer) -> TypeId {
        let newest = self.entries[pointer.pointee].pointer;
        let mut next = newest;
        while let Some(id) = next {
            let entry = &self.entries[id];
            if matches!(entry.ty, Type::Pointer(found) if found == pointer) {
                return id;
            }
            next = entry.older_pointer;
        }
        self.declare_pointer(pointer, newest)
    }

    #[inline(never)]
    fn declare_pointer(&mut self, pointer: Pointer, older_pointer: Option<TypeId>) -> TypeId {
        let id = self.next_id();
        self.entries[pointer.pointee].pointer = Some(id);
        self.spaces |= 1 << pointer.space as u32;
        self.note_held(self.scalar(pointer.pointee));
        let entry = Entry {
            depth: self.depth(pointer.pointee) + 1,
            older_pointer,
            ..Entry::opaque(id, Type::Pointer(pointer))
        };
        self.entries.alloc(entry);
        id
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
        let new = match self.structs.entry(Arc::new(Struct { name, members })) {
            MapEntry::Occupied(known) => return *known.get(),
            MapEntry::Vacant(new) => new,
        };
        // Declaring the type reads the struct, so the struct is stored first.
        let index = new.insert_entry(TypeId::VOID).index();
        let id = self.declare(Type::Struct(StructId::at(index + 1)));
        self.structs[index] = id;
        id
    }

    /// A struct with the name of `like` and these members. That is `like` itself if it has them.
    pub fn with_members(&mut self, like: TypeId, members: Vec<Member>) -> TypeId {
        match self.as_struct(like) {
            Some(declared) if declared.members == members => like,
            declared => self.structure(declared.and_then(|it| it.name.clone()), members),
        }
    }

    /// A pointer with the most access that its space allows.
    pub fn pointer(&mut self, space: AddressSpace, pointee: TypeId) -> TypeId {
        self.pointer_with(space, pointee, space.default_access())
    }

    /// A pointer with the given access.
    #[inline]
    pub fn pointer_with(&mut self, space: AddressSpace, pointee: TypeId, access: Access) -> TypeId {
        self.intern_pointer(Pointer {
            space,
            pointee,
            access,
        })
    }

    /// One more than the highest index of a type.
    #[inline]
    pub fn count(&self) -> usize {
        self.entries.count()
    }

    /// Every type, each after its parts.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = TypeId> + ExactSizeIterator + use<> {
        (TypeId::VOID.index()..self.count()).map(TypeId::at)
    }

    /// Every type but the scalars, vectors and plain matrices, each after its parts.
    pub fn declared_ids(&self) -> impl DoubleEndedIterator<Item = TypeId> + use<> {
        (TypeId::PREDECLARED..self.count()).map(TypeId::at)
    }

    /// Every struct, each after its parts.
    pub fn structs(&self) -> impl Iterator<Item = TypeId> + '_ {
        self.declared_ids()
            .filter(|&ty| matches!(self[ty], Type::Struct(_)))
    }

    /// The type without offsets, strides or majorness, at any depth: what a load of it gives.
    #[inline]
    pub fn plain(&self, ty: TypeId) -> TypeId {
        self.entry(ty).plain
    }

    /// How many arrays, structs and pointers nest within the type.
    #[inline]
    pub fn depth(&self, ty: TypeId) -> u32 {
        self.entry(ty).depth
    }

    /// How many scalars and handles it holds, saturating. An unknown length counts as one.
    #[inline]
    pub fn scalar_count(&self, ty: TypeId) -> u64 {
        self.entry(ty).scalar_count
    }

    /// Whether it is made of booleans and numbers alone.
    #[inline]
    pub fn is_data(&self, ty: TypeId) -> bool {
        self.entry(ty).is_data
    }

    /// Whether it holds no array of open length.
    #[inline]
    pub fn is_sized(&self, ty: TypeId) -> bool {
        self.entry(ty).is_sized
    }

    /// The scalar of a scalar, vector or matrix.
    #[inline]
    pub fn scalar(&self, ty: TypeId) -> Option<Scalar> {
        self.entry(ty).scalar
    }

    /// The matrix that the type is.
    #[inline]
    pub fn as_matrix(&self, ty: TypeId) -> Option<Matrix> {
        match self[ty] {
            Type::Matrix(matrix) => Some(matrix),
            _ => None,
        }
    }

    /// The cooperative matrix that the type is.
    #[inline]
    pub fn as_cooperative(&self, ty: TypeId) -> Option<CooperativeMatrix> {
        match self[ty] {
            Type::CooperativeMatrix(matrix) => Some(matrix),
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
        let uniform = self.entry(ty).element;
        uniform.or_else(|| Some(self.members(ty).get(index as usize)?.ty))
    }

    /// The number of components, columns, elements or members, if it is known now.
    #[inline]
    pub fn element_count(&self, ty: TypeId) -> Option<u32> {
        self.entry(ty).element_count
    }

    /// The element of an array of arrays, however deep; any other type itself.
    #[inline]
    pub fn innermost(&self, ty: TypeId) -> TypeId {
        self.entry(ty).innermost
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
            Type::CooperativeMatrix(matrix) => (Some(TypeId::of(matrix.scalar)), &[][..]),
            Type::Struct(id) => (None, &self[id].members[..]),
            _ => (None, &[][..]),
        };
        single.into_iter().chain(members.iter().map(|m| m.ty))
    }

    /// Marks all that a marked type names, at any depth.
    pub fn mark_parts(&self, is_marked: &mut SideTable<TypeId, bool>) {
        let is_marked = is_marked.first_mut(self.count());
        for ty in self.declared_ids().rev() {
            if is_marked[ty.index()] {
                self.parts(ty)
                    .for_each(|part| is_marked[part.index()] = true);
            }
        }
    }

    /// The same pointer or arrays around another element. Any other type is replaced whole.
    pub fn with_innermost(&mut self, ty: TypeId, innermost: TypeId) -> TypeId {
        match self[ty] {
            Type::Pointer(_) | Type::Array(_) => {
                self.map_parts(ty, |types, part| types.with_innermost(part, innermost))
            }
            _ => innermost,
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
        let mut parts = Parts::NONE;
        let mut held_scalars = self.held_scalars;
        self.parts_of(ty).for_each(|part| {
            let entry = self.entry(part);
            parts.add(part, entry);
            if let Some(scalar) = entry.scalar {
                held_scalars[scalar as usize] = true;
            }
        });
        self.held_scalars = held_scalars;
        if let Type::Image(image) | Type::SampledImage(image) = ty {
            self.note_held(Some(image.scalar));
        }
        let plain = self.strip_layout(ty, parts.have_layout);
        let id = self.next_id();
        let mut entry = Entry::of(self, id, ty, parts);
        entry.plain = plain.unwrap_or(id);
        self.entries.alloc(entry);
        id
    }

    /// The plain form of a type that is not plain itself.
    fn strip_layout(&mut self, ty: Type, holds_layout: bool) -> Option<TypeId> {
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
