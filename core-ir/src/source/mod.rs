//! Where code came from in the shader's source, and how an error points there.

mod blame;
mod file;
mod place;
mod table;

pub use blame::{Blame, Culprit};
pub use file::{FileId, SourceFile};
pub use place::{Place, SourceLine};
pub use table::SourceLocation;
pub(crate) use table::Sources;
