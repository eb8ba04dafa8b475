//! The type that has an element's SPIR-V layout under the packing of a structured buffer.
//!
//! That packing is C's, with each vector aligned as its scalar is. Gaps become padding members.
//! A matrix becomes an array of the vectors that lie in memory, since compilers disagree on the
//! orientation of a matrix in such a buffer.

use orchil_core_ir::{Array, Extent, Major, Member, Scalar, Type, TypeId, Types};

/// The most bytes that Direct3D allows from one element to the next.
const MAX_STRIDE: u32 = 2048;

/// The element of a buffer, filled up to the stride. HLSL takes no array there, but in a struct.
pub(super) fn of_buffer(types: &mut Types, element: TypeId, stride: u32) -> Option<TypeId> {
    let filled = filling(types, element, stride)?;
    Some(match types.as_array(filled) {
        Some(_) => types.structure(
            Some("Element".into()),
            vec![Member::new("value", filled).at(0)],
        ),
        None => filled,
    })
}

/// The element of an array, filled up to the stride. Anything but a struct is put into one first,
/// if it needs padding.
fn filling(types: &mut Types, element: TypeId, stride: u32) -> Option<TypeId> {
    if stride > MAX_STRIDE || stride == 0 {
        return None;
    }
    let filled = match types.as_struct(element).cloned() {
        Some(declared) => {
            let members = padded_members(types, &declared.members, stride)?;
            types.structure(declared.name.clone(), members)
        }
        None => match packed(types, element)? {
            exact if size(types, exact) == stride => exact,
            _ => {
                let members =
                    padded_members(types, &[Member::new("value", element).at(0)], stride)?;
                types.structure(Some("Padded".into()), members)
            }
        },
    };
    (size(types, filled) == stride).then_some(filled)
}

fn packed(types: &mut Types, ty: TypeId) -> Option<TypeId> {
    if types.size(ty) > MAX_STRIDE.into() {
        return None;
    }
    match types[ty] {
        Type::Scalar(_) | Type::Vector(_) => (types.align(ty) > 1).then_some(ty),
        Type::Matrix(matrix) => {
            let layout = matrix.layout?;
            let (count, width) = match layout.major {
                Major::Column => (matrix.columns, matrix.rows),
                Major::Row => (matrix.rows, matrix.columns),
            };
            let vector = TypeId::vector(matrix.scalar, width);
            array_of(types, vector, count.into(), layout.stride)
        }
        Type::Array(array) => array_of(types, array.element, array.length.fixed()?, array.stride?),
        _ => {
            let declared = types.as_struct(ty)?.clone();
            let members = padded_members(types, &declared.members, 0)?;
            Some(types.structure(declared.name.clone(), members))
        }
    }
}

fn array_of(types: &mut Types, element: TypeId, length: u32, stride: u32) -> Option<TypeId> {
    let array = Array {
        element: filling(types, element, stride)?,
        length: Extent::Fixed(length),
        stride: Some(stride),
    };
    Some(types.intern(Type::Array(array)))
}

/// The members in the order of their offsets, with padding between them and up to `least_size`.
fn padded_members(types: &mut Types, declared: &[Member], least_size: u32) -> Option<Vec<Member>> {
    let mut sorted = declared.to_vec();
    sorted.sort_by_key(|member| member.offset);
    let (mut members, mut end, mut alignment) = (Vec::new(), 0, 1);
    for member in sorted {
        let (offset, ty) = (member.offset?, packed(types, member.ty)?);
        if offset > MAX_STRIDE || !offset.is_multiple_of(types.align(ty)) {
            return None;
        }
        pad(types, &mut members, end, offset)?;
        members.push(Member { ty, ..member });
        (end, alignment) = (offset + size(types, ty), alignment.max(types.align(ty)));
    }
    // Compilers disagree on the size of an empty struct.
    members.first()?;
    let whole = least_size.max(end.next_multiple_of(alignment));
    pad(types, &mut members, end, whole)?;
    Some(members)
}

/// Fills the bytes from `start` to `end` with members.
fn pad(types: &mut Types, members: &mut Vec<Member>, mut start: u32, end: u32) -> Option<()> {
    if start > end || !(start | end).is_multiple_of(2) {
        return None;
    }
    while start < end {
        let ty = match (end - start) / 4 {
            words if words == 0 || !start.is_multiple_of(4) => TypeId::of(Scalar::U16),
            words @ ..=4 => TypeId::vector(Scalar::U32, words as u8),
            words => array_of(types, TypeId::U32, words, 4)?,
        };
        members.push(Member::new(format!("padding_{start}"), ty).at(start));
        start += size(types, ty);
    }
    Some(())
}

/// The size in HLSL, where a struct ends at a multiple of its alignment.
fn size(types: &Types, ty: TypeId) -> u32 {
    let bytes = types.size(ty).next_multiple_of(types.align(ty).into());
    u32::try_from(bytes).unwrap_or(u32::MAX)
}
