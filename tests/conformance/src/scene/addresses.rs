//! The buffers that addresses lead into. `shaders/include/addresses.glsl` declares them.
//!
//! A scene holds addresses as Orchil's HLSL takes them: the number of a buffer in the high word, and
//! an offset in the low word. A job for Vulkan has them moved to where the buffers really are.

use orchil::Binding;

use super::reflect::UNBOUNDED_COUNT;
use super::{Scene, data};
use crate::lavapipe::job::{Relocations, StoredAddress};

/// Where Orchil is asked to put the table of buffers. Its first element stands for null.
pub(crate) const ADDRESS_TABLE: Binding = Binding::new(31, 0);

const STARTS: Binding = Binding::new(0, 7);

/// The buffers that the list runs through, and the one that shaders may write.
const LISTS: [u32; 2] = [1, 2];
const OWN: u32 = 3;

const NODE_BYTES: usize = 32;
const LIST_NODES: usize = 64;
const OWN_NODES: usize = 16;

fn address(buffer: u32, node: usize) -> u64 {
    u64::from(buffer) << 32 | (node * NODE_BYTES) as u64
}

impl Scene {
    /// Gives each element of the table seeded floats.
    pub(crate) fn add_address_table(&mut self) {
        for element in 0..UNBOUNDED_COUNT {
            self.set_buffer(
                ADDRESS_TABLE,
                element,
                data::floats(100 + u64::from(element)),
            );
        }
    }

    /// Adds the table, with a linked list in it and the addresses to start from.
    pub(super) fn add_linked_list(&mut self) {
        self.add_address_table();
        self.set_buffer(STARTS, 0, vec![0; 32]);
        let starts = [(LISTS[0], 0), (OWN, 0), (OWN, OWN_NODES)];
        for (index, (buffer, node)) in starts.into_iter().enumerate() {
            self.store_address(STARTS, 0, index * 8, address(buffer, node));
        }
        for buffer in LISTS {
            for node in 0..LIST_NODES {
                let next = match node % 7 {
                    6 => 0,
                    _ => address(LISTS[node / 2 % 2], (node * 5 + 3) % LIST_NODES),
                };
                self.store_address(ADDRESS_TABLE, buffer, node * NODE_BYTES, next);
            }
        }
        for node in 0..OWN_NODES {
            self.store_address(ADDRESS_TABLE, OWN, node * NODE_BYTES, 0);
        }
    }

    fn store_address(&mut self, slot: Binding, element: u32, offset: usize, address: u64) {
        let resource = self.find(slot, element).expect("the buffer has been added");
        let contents = &mut self.entries[resource].resource.contents;
        contents[offset..][..8].copy_from_slice(&address.to_le_bytes());
        self.addresses.push(StoredAddress { resource, offset });
    }

    /// What a device with real addresses must change in the scene's buffers.
    pub(crate) fn relocations(&self) -> Relocations {
        let table = (0..).map_while(|element| self.find(ADDRESS_TABLE, element));
        Relocations {
            table: table.collect(),
            stored: self.addresses.clone(),
        }
    }
}
