//! The layouts of buffers.

use std::ffi::c_char;
use std::ptr;

use orchil::reflection as rust;

use super::signed;
use crate::arena::Arena;

/// The layout of a buffer, or of a struct within one.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Struct {
    /// Its name in the input, or null.
    pub name: *const c_char,
    /// The bytes up to the end of its last member. An array of open length counts as empty.
    pub size: u64,
    pub members: *const *const Member,
    pub member_count: usize,
}

impl Struct {
    /// One pass is enough, since each struct follows those that it holds.
    pub(crate) fn all(arena: &Arena, all: &[rust::Struct]) -> Vec<*const Self> {
        let mut earlier = Vec::with_capacity(all.len());
        for it in all {
            let members = arena.list(&it.members, |arena, member| {
                Member::new(arena, member, &earlier)
            });
            earlier.push(arena.put(Self {
                name: arena.optional_text(it.name.as_ref()),
                size: it.size,
                members,
                member_count: it.members.len(),
            }));
        }
        earlier
    }
}

/// A member of a struct.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Member {
    /// Its name in the input, or null.
    pub name: *const c_char,
    /// The bytes from the start of the struct.
    pub offset: u32,
    /// Its size in bytes, without trailing padding.
    pub size: u64,
    /// Its type, or that of its elements: "f32", "vec3<u32>", "mat4x3<f32>" or "struct".
    pub r#type: *const c_char,
    /// If it is an array, its dimensions, outermost first.
    pub array: *const *const ArrayDimension,
    pub array_count: usize,
    /// Null unless it is a matrix, or an array of them.
    pub matrix: *const MatrixLayout,
    /// Null unless it is a struct, or an array of them.
    pub layout: *const Struct,
}

impl Member {
    fn new(arena: &Arena, it: &rust::Member, structs: &[*const Struct]) -> Self {
        Self {
            name: arena.optional_text(it.name.as_ref()),
            offset: it.offset,
            size: it.size,
            r#type: arena.text(&it.ty),
            array: arena.list(&it.array, |_, dimension| ArrayDimension {
                length: signed(dimension.length),
                stride: dimension.stride,
            }),
            array_count: it.array.len(),
            matrix: arena.optional(it.matrix.map(|matrix| MatrixLayout {
                stride: matrix.stride,
                row_major: matrix.row_major,
            })),
            layout: it.layout.map_or(ptr::null(), |position| structs[position]),
        }
    }
}

/// One dimension of an array.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ArrayDimension {
    /// The number of elements, or -1 if it is open or can still be specialized.
    pub length: i64,
    /// The bytes from one element to the next.
    pub stride: u64,
}

/// How a matrix is stored.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MatrixLayout {
    /// The bytes from one column to the next, or from one row to the next if it is row-major.
    pub stride: u32,
    pub row_major: bool,
}
