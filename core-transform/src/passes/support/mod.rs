//! Building blocks for passes, here and in the backends. None of them is a pass itself.

mod buffer_address;
mod map_types;
mod parts;
mod resource_use;

pub use buffer_address::{BufferAddress, ScaledIndex};
pub(crate) use map_types::map_types;
pub(crate) use parts::known_part;
pub use parts::{part_of, shorten_access};
pub use resource_use::ResourceUse;
