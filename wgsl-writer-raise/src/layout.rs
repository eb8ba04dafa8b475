//! The sizes and alignments that WGSL gives types.

use orchil_core_ir::{Member, SmallMap, Type, TypeId, Types};

/// The name of a last member that only gives its struct a size. It is printed as a `@size` on the
/// member before it.
pub(crate) const TAIL: &str = "wgsl.tail";

/// The members that are printed.
pub(crate) fn without_tail(members: &[Member]) -> &[Member] {
    match members {
        [rest @ .., last] if last.offset.is_some() && last.name.as_deref() == Some(TAIL) => rest,
        _ => members,
    }
}

/// What the specification calls `SizeOf` and `AlignOf`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub(crate) size: u64,
    pub(crate) align: u64,
}

impl Room {
    /// The bytes from one element of an array to the next.
    pub(crate) fn stride(self) -> u64 {
        round_up(self.size, self.align)
    }
}

pub(crate) fn round_up(bytes: u64, align: u64) -> u64 {
    bytes.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

/// Measures types, and each struct only once.
#[derive(Default)]
pub(crate) struct Rooms(SmallMap<TypeId, Room>);

impl Rooms {
    /// Members lie at their offsets if they have any. An array of unknown length has one element.
    pub(crate) fn of(&mut self, types: &Types, ty: TypeId) -> Room {
        if let Some(lanes) = ty.lanes() {
            let (bytes, width) = (u64::from(lanes.scalar.bytes()), u64::from(lanes.width));
            return Room {
                size: bytes * width,
                align: bytes * width.next_power_of_two(),
            };
        }
        match (types[ty], types.element(ty, 0)) {
            (Type::Struct(_), _) => self.of_struct(types, ty),
            (_, Some(element)) => {
                let each = self.of(types, element);
                let count = types.element_count(ty).unwrap_or(1);
                let size = each.stride().saturating_mul(count.into());
                Room { size, ..each }
            }
            _ => Room { size: 0, align: 1 },
        }
    }

    fn of_struct(&mut self, types: &Types, ty: TypeId) -> Room {
        if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        let members = types.members(ty);
        let printed = without_tail(members).len();
        let (mut end, mut align) = (0, 1);
        for (index, member) in members.iter().enumerate() {
            let own = self.of(types, member.ty);
            let start = (member.offset).map_or_else(|| round_up(end, own.align), u64::from);
            end = start.saturating_add(own.size);
            if index < printed {
                align = align.max(own.align);
            }
        }
        let size = round_up(end, align);
        *self.0.get_or_insert_with(ty, || Room { size, align })
    }
}
