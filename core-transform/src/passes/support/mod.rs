//! Building blocks for passes, here and in the backends. None of them is a pass itself.

mod buffer_address;
mod cooperative_matrices;
mod excess_indices;
mod integer_casts;
mod map_types;
mod parts;
mod ranges;
mod resource_use;

pub use buffer_address::{BufferAddress, ScaledIndex};
pub use cooperative_matrices::find_cooperative_matrix;
pub use excess_indices::{clamp_indices, has_excess_index};
pub use integer_casts::cast_integer;
pub(crate) use map_types::map_types;
pub(crate) use parts::known_part;
pub use parts::{part_of, shorten_access};
pub use ranges::{Interval, ValueRanges};
pub use resource_use::ResourceUse;
