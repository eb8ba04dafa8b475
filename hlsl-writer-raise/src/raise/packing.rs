//! HLSL's packing rules for constant buffers, and the padding that makes them give a wanted layout.
//!
//! A buffer is rows of 16 bytes. A vector never crosses a row; a struct, a matrix and each element
//! of an array start one. Compilers disagree on what may share the last row of a struct or a
//! matrix, so no layout that depends on it counts as exact.

use std::borrow::Cow;

use orchil_core_ir::{Array, Extent, Member, Scalar, Type, TypeId, Types};

/// The bytes in a row.
pub(super) const ROW: u32 = 16;
/// The most bytes that Direct3D binds as one constant buffer.
pub(super) const MAX_SIZE: u64 = 4096 * ROW as u64;

/// An array of `count` whole rows.
pub(super) fn rows(types: &mut Types, count: u32) -> TypeId {
    types.intern(Type::Array(Array {
        element: TypeId::vector(Scalar::U32, 4),
        length: Extent::Fixed(count),
        stride: Some(ROW),
    }))
}

/// The block with its members padded within, if `packoffset` can then place each exactly.
pub(super) fn with_packoffsets(types: &mut Types, block: TypeId) -> Option<TypeId> {
    let declared = types.as_struct(block)?.clone();
    // Most blocks stay as they are, and are not copied.
    let mut members = Cow::from(&declared.members);
    if !members.is_sorted_by_key(|member| member.offset) {
        members.to_mut().sort_by_key(|member| member.offset);
    }
    let mut free_from = 0;
    for index in 0..members.len() {
        let (offset, ty) = (members[index].offset?, padded(types, members[index].ty, 0)?);
        if ty != members[index].ty {
            members.to_mut()[index].ty = ty;
        }
        if offset < free_from || offset % 4 != 0 || placed(types, offset, ty) != offset {
            return None;
        }
        // `packoffset` counts a component as four bytes, whatever its size.
        if offset % ROW / 4 + u32::from(ty.width()) > 4 {
            return None;
        }
        free_from = offset + size(types, ty);
        if ty.lanes().is_none() {
            free_from = free_from.next_multiple_of(ROW);
        }
    }
    Some(match members {
        Cow::Borrowed(_) => block,
        Cow::Owned(members) => types.structure(declared.name.clone(), members),
    })
}

/// The type with padding members added so that the packing rules give its layout, if that can be
/// done. A struct is padded to at least `least_size` bytes.
pub(super) fn padded(types: &mut Types, ty: TypeId, least_size: u32) -> Option<TypeId> {
    match types[ty] {
        Type::Scalar(_) | Type::Vector(_) => {
            (types.align(ty) > 1 && size(types, ty) <= ROW).then_some(ty)
        }
        Type::Matrix(matrix) => {
            (matrix.scalar == Scalar::F32 && matrix.layout?.stride == ROW).then_some(ty)
        }
        Type::Array(array) => {
            // The stride of a single element is no part of the size, so it can be any number.
            let stride = array.stride.filter(|&it| u64::from(it) <= MAX_SIZE)?;
            array.length.fixed()?;
            let has_spare_row = size(types, array.element).next_multiple_of(ROW) < stride;
            let element = padded(types, array.element, if has_spare_row { stride } else { 0 })?;
            (size(types, element).next_multiple_of(ROW) == stride)
                .then(|| types.intern(Type::Array(Array { element, ..array })))
        }
        _ => padded_struct(types, ty, least_size),
    }
}

fn padded_struct(types: &mut Types, ty: TypeId, least_size: u32) -> Option<TypeId> {
    let declared = types
        .as_struct(ty)
        .filter(|found| !found.members.is_empty())?
        .clone();
    let mut members = Vec::with_capacity(declared.members.len());
    let mut end = 0;
    for (index, member) in declared.members.iter().enumerate() {
        let offset = member.offset?;
        if placed(types, end, member.ty) != offset {
            pad(types, &mut members, end, offset)?;
        }
        if placed(types, offset, member.ty) != offset || !may_start_at(types, &members, offset) {
            return None;
        }
        // A struct fills its last row if what follows could otherwise move into it.
        let own_size = size(types, member.ty);
        let row_end = (offset + own_size).next_multiple_of(ROW);
        let is_crowded = match declared.members.get(index + 1) {
            Some(next) => placed(types, offset + own_size, next.ty) != next.offset?,
            None => least_size > offset + own_size,
        };
        let part = padded(
            types,
            member.ty,
            if is_crowded { row_end - offset } else { 0 },
        )?;
        end = offset + size(types, part);
        members.push(Member {
            ty: part,
            ..member.clone()
        });
    }
    if end < least_size {
        pad(types, &mut members, end, least_size)?;
    }
    Some(types.with_members(ty, members))
}

/// Whether all compilers agree that something at `offset` can follow these members.
fn may_start_at(types: &Types, members: &[Member], offset: u32) -> bool {
    let shares_rows = |last: &Member| types.innermost(last.ty).lanes().is_some();
    offset.is_multiple_of(ROW) || members.last().is_none_or(shares_rows)
}

/// Fills the bytes from `start` to `end` with members.
fn pad(types: &mut Types, members: &mut Vec<Member>, mut start: u32, end: u32) -> Option<()> {
    if start > end || !(start | end).is_multiple_of(4) || !may_start_at(types, members, start) {
        return None;
    }
    while start < end {
        let ty = match (start % ROW, (end - start) / ROW) {
            (0, count @ 2..) => rows(types, count),
            (used, _) => TypeId::vector(Scalar::U32, ((ROW - used).min(end - start) / 4) as u8),
        };
        members.push(Member::new(format!("padding_{start}"), ty).at(start));
        start += size(types, ty);
    }
    Some(())
}

/// Where the rules put a member when the bytes before `free_from` are taken.
fn placed(types: &Types, free_from: u32, ty: TypeId) -> u32 {
    let aligned = free_from.next_multiple_of(types.align(ty));
    match ty.lanes().is_some() && aligned % ROW + size(types, ty) <= ROW {
        true => aligned,
        false => free_from.next_multiple_of(ROW),
    }
}

/// The pass has refused buffers whose size would not fit.
fn size(types: &Types, ty: TypeId) -> u32 {
    types.size(ty) as u32
}
