//! The layouts of buffers. Each struct is listed once, so the description cannot outgrow the input.

use orchil_core_ir::{Major, Module, SideTable, TypeId};

use super::records;

records! {
    /// The layout of a buffer, or of a struct within one.
    pub struct Struct {
        /// Its name in the input.
        pub name: Option<String>,
        /// The bytes up to the end of its last member. An array of open length counts as empty.
        pub size: u64,
        /// Its members.
        pub members: Vec<Member>,
    }

    /// A member of a struct.
    pub struct Member {
        /// Its name in the input.
        pub name: Option<String>,
        /// The bytes from the start of the struct.
        pub offset: u32,
        /// Its size in bytes, without trailing padding.
        pub size: u64,
        /// Its type, or that of its elements: `f32`, `vec3<u32>`, `mat4x3<f32>` or `struct`.
        #[cfg_attr(feature = "json", serde(rename = "type"))]
        pub ty: String,
        /// If it is an array, its dimensions, outermost first.
        pub array: Vec<ArrayDimension>,
        /// For a matrix, how it is stored.
        pub matrix: Option<MatrixLayout>,
        /// For a struct, its position in [`structs`](super::Reflection::structs).
        pub layout: Option<usize>,
    }

    /// One dimension of an array.
    #[derive(Copy)]
    pub struct ArrayDimension {
        /// The number of elements, or `None` if it is open or can still be specialized.
        pub length: Option<u32>,
        /// The bytes from one element to the next.
        pub stride: u64,
    }

    /// How a matrix is stored.
    #[derive(Copy)]
    pub struct MatrixLayout {
        /// The bytes from one column to the next, or from one row to the next if row-major.
        pub stride: u32,
        /// Whether the components of a row are adjacent.
        pub row_major: bool,
    }
}

#[derive(Default)]
pub(super) struct StructTable {
    pub(super) structs: Vec<Struct>,
    positions: SideTable<TypeId, Option<usize>>,
}

impl StructTable {
    /// The position of a type's layout, if it is a struct.
    pub(super) fn add(&mut self, module: &Module, ty: TypeId) -> Option<usize> {
        let declared = module.types.as_struct(ty)?;
        if self.positions[ty].is_none() {
            let members = declared.members.iter();
            let members = members.map(|one| self.member(module, one)).collect();
            self.positions[ty] = Some(self.structs.len());
            self.structs.push(Struct {
                name: declared.name.as_deref().map(String::from),
                size: module.types.size(ty),
                members,
            });
        }
        self.positions[ty]
    }

    fn member(&mut self, module: &Module, member: &orchil_core_ir::Member) -> Member {
        let types = &module.types;
        let element = types.innermost(member.ty);
        let arrays = std::iter::successors(types.as_array(member.ty), |array| {
            types.as_array(array.element)
        });
        let dimensions = arrays.map(|array| ArrayDimension {
            length: array.length.fixed(),
            stride: types.stride(array),
        });
        let matrix = types.as_matrix(element).and_then(|matrix| matrix.layout);
        let layout = self.add(module, element);
        Member {
            name: member.name.as_deref().map(String::from),
            offset: member.offset.unwrap_or(0),
            size: types.size(member.ty),
            ty: match layout {
                Some(_) => "struct".to_owned(),
                None => module.type_text(types.plain(element)),
            },
            array: dimensions.collect(),
            matrix: matrix.map(|layout| MatrixLayout {
                stride: layout.stride,
                row_major: layout.major == Major::Row,
            }),
            layout,
        }
    }
}
