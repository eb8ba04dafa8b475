//! Moves the addresses in a job's buffers to where the device has put those buffers, and back.

use super::job::Relocations;
use super::memory::{Allocated, Buffer};

impl Relocations {
    pub(super) fn apply(&self, resources: &[Allocated]) {
        self.change(resources, |table, address| {
            let buffer = table
                .get((address >> 32) as usize)
                .filter(|_| address != 0)?;
            Some(buffer.address + (address & u64::from(u32::MAX)))
        });
    }

    pub(super) fn undo(&self, resources: &[Allocated]) {
        self.change(resources, |table, address| {
            (0..).zip(table).find_map(|(index, buffer): (u64, _)| {
                let offset = address.checked_sub(buffer.address)?;
                (offset < buffer.mapping.length as u64).then_some(index << 32 | offset)
            })
        });
    }

    fn change(&self, resources: &[Allocated], moved: impl Fn(&[&Buffer], u64) -> Option<u64>) {
        let buffer = |index: usize| match &resources[index] {
            Allocated::Buffer(buffer) => buffer,
            _ => panic!("only plain buffers hold addresses, or are their targets"),
        };
        let table: Vec<&Buffer> = self.table.iter().map(|&index| buffer(index)).collect();
        for stored in &self.stored {
            let mapping = &buffer(stored.resource).mapping;
            let mut bytes = mapping.read();
            let (address, _) = (bytes[stored.offset..].split_first_chunk_mut())
                .expect("the address lies within its buffer");
            if let Some(moved) = moved(&table, u64::from_le_bytes(*address)) {
                *address = moved.to_le_bytes();
                mapping.fill(&bytes);
            }
        }
    }
}
