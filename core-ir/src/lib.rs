//! The intermediate representation of the Orchil shader compiler.
//!
//! A [`Module`] holds functions made of [blocks](BlockId) of [instructions](InstId) in SSA form.
//! Control flow is structured: `if`, `loop` and `switch` own their blocks. Every [value](ValueId)
//! knows its uses, and every edit keeps that true. A [`Builder`] makes instructions and infers
//! their types.
//!
//! ```
//! use orchil_core_ir::{Builder, Module, TypeId};
//!
//! let mut module = Module::new();
//! let square = module.add_function("square", TypeId::F32);
//! let x = module.add_param(square, TypeId::F32);
//!
//! let mut b = Builder::in_function(&mut module, square);
//! let product = b.mul(x, x);
//! b.ret(Some(product));
//!
//! assert_eq!(module.uses(x).count(), 2);
//! assert!(module.to_string().contains("%2:f32 = mul %1, %1"));
//! ```

mod attributes;
mod builder;
mod builtin;
mod cloner;
mod dialect;
mod entry_point;
pub mod eval;
mod float_control;
pub mod limits;
mod module;
mod op;
mod permissions;
mod referenced_vars;
mod source;
mod text;

pub use attributes::{
    AttributeFlags, Attributes, Binding, DialectValue, Interpolation, Sampling, Supplied,
};
pub use builder::{Builder, IfBlocks, IntoValue, LoopBlocks, Position};
pub use builtin::Builtin;
pub use cloner::Cloner;
pub use dialect::{Dialect, DialectAttribute, DialectOp};
pub use entry_point::{
    DepthMode, DerivativeGroup, EntryPoint, Interlock, ModeFlags, Modes, Primitive, Spacing, Stage,
    Winding,
};
pub use float_control::FloatControl;
pub use module::{
    BlockId, BlockOwner, Case, Constant, Function, FunctionId, FunctionTable, Functions, InstFlags,
    InstId, Module, Use, ValueId, ValueKind,
};
pub use op::{
    Application, Atomic, AtomicOp, Barrier, Checked, Class, ComponentOp, Effects, Gradients,
    ImageArguments, ImageOperands, Op, OpInfo, Opcode, Pattern, Precision, ProductFlags,
    RayQueryField, Reduction, ResultType, Rule, ScanMode, Scope, Semantics, SubgroupScan, Swizzle,
    TypeError,
};
pub use orchil_core_type::*;
pub use permissions::Permissions;
pub use referenced_vars::ReferencedModuleVars;
pub use source::{Blame, Culprit, FileId, Place, SourceFile, SourceLine, SourceLocation};
pub use text::{Listing, ParseError, ParseErrorKind, TEXT_VERSION, parse};
