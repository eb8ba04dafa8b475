//! Which components of which locations the inputs, or the outputs, of an entry point take.

use orchil_core_ir::{SmallMap, Type, TypeId, Types, Vector};

use crate::Fault;
use crate::error::require;

/// No device comes near this, and it bounds the work for an array of any length.
pub(crate) const MAX_LOCATIONS: u32 = 4096;

/// Locations clash only within one bank.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bank {
    pub(crate) blend_source: u32,
    pub(crate) stream: u32,
    pub(crate) is_patch: bool,
}

/// Where a value starts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor {
    pub(crate) bank: Bank,
    pub(crate) location: u32,
    pub(crate) component: u32,
}

/// One bit for each 32-bit component in use.
#[derive(Default)]
pub(crate) struct Locations(SmallMap<(Bank, u32), u8>);

impl Locations {
    /// Takes the components of a value, and moves the cursor to the location after it.
    pub(crate) fn take(&mut self, types: &Types, ty: TypeId, at: &mut Cursor) -> Result<(), Fault> {
        match types[ty] {
            Type::Struct(_) => {
                require(!types.members(ty).is_empty(), Fault::IoType)?;
                (types.members(ty).iter()).try_for_each(|member| self.take(types, member.ty, at))
            }
            Type::Array(_) | Type::Matrix(_) => {
                let element = types.element(ty, 0).ok_or(Fault::IoType)?;
                let count = types.element_count(ty).unwrap_or(1);
                (0..count).try_for_each(|_| self.take(types, element, at))
            }
            _ => self.take_lanes(ty.lanes().ok_or(Fault::IoType)?, at),
        }
    }

    fn take_lanes(&mut self, lanes: Vector, at: &mut Cursor) -> Result<(), Fault> {
        require(lanes.scalar.bits() > 1, Fault::IoType)?;
        let lane_words = lanes.scalar.bytes().div_ceil(4);
        let words = u32::from(lanes.width) * lane_words;
        let fits = at.component == 0 || at.component.saturating_add(words) <= 4;
        let is_aligned = at.component.is_multiple_of(lane_words);
        require(fits && is_aligned, Fault::Component(at.component))?;

        let mut wanted = ((1u32 << words) - 1) << at.component;
        while wanted != 0 {
            require(at.location < MAX_LOCATIONS, Fault::LocationLimit)?;
            let taken = self.0.get_or_insert_with((at.bank, at.location), || 0);
            let components = (wanted & 0b1111) as u8;
            require(*taken & components == 0, Fault::LocationClash(at.location))?;
            *taken |= components;
            wanted >>= 4;
            at.location += 1;
        }
        Ok(())
    }
}
