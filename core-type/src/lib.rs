//! Interned, immutable types for the Orchil shader compiler, and their layout in memory.
//!
//! A [`Types`] gives each distinct [`Type`] one four-byte [`TypeId`], so comparing ids compares
//! types. Scalars, vectors and plain matrices have the same id in every manager.
//!
//! ```
//! use orchil_core_type::{LayoutRules, Member, Scalar, TypeId, Types};
//!
//! let mut types = Types::new();
//! let members = vec![
//!     Member::new("strength", TypeId::F32),
//!     Member::new("position", TypeId::vector(Scalar::F32, 3)),
//! ];
//! let light = types.structure(Some("Light".into()), members);
//! let in_buffer = types.with_layout(light, LayoutRules::Std140);
//!
//! assert_eq!(types.members(in_buffer)[1].offset, Some(16));
//! assert_eq!(types.size(in_buffer), 28);
//! assert_eq!(types.plain(in_buffer), light);
//! ```

mod arena;
mod cooperative;
mod entry;
mod id;
mod image;
mod layout;
mod manager;
mod name;
mod named;
mod scalar;
mod small_map;
mod ty;
mod type_id;

#[doc(hidden)]
pub use arena::Arena;
pub use id::{Id, SideTable};

pub use cooperative::{CooperativeMatrix, MatrixUse};
pub use image::{Dimension, Image, ImageUsage, SamplerKind, TexelFormat};
pub use layout::LayoutRules;
pub use manager::{StructId, Types};
pub use name::{Name, join_name};
pub use scalar::{Scalar, ScalarKind};
pub use small_map::SmallMap;
pub use ty::{
    Access, AddressSpace, Array, DialectType, Extent, ExtentKey, Major, Matrix, MatrixLayout,
    Member, Pointer, Struct, Type, Vector,
};
pub use type_id::TypeId;
