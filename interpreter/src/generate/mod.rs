//! Random modules that are valid, end, and compute the same on every device.
//!
//! ```
//! use orchil_interpreter::generate::{Config, Program};
//! use orchil_interpreter::run;
//!
//! let program = Program::from_seed(7, &Config::default());
//! let transformed = program.module.clone(); // Run the pass under test on this.
//! for case in &program.runs {
//!     let expected = run(&program.module, case.entry, &case.inputs)?;
//!     let actual = run(&transformed, case.entry, &case.inputs)?;
//!     assert_eq!(program.compare(case.entry, &expected, &actual), Ok(()));
//! }
//! # Ok::<(), orchil_interpreter::Error>(())
//! ```
//!
//! Three rules make results independent of the device:
//!
//! - Each operand is brought into its op's domain first: divisors are not zero, indices are in range.
//! - Floats that are computed with are *tame*: multiples of a half from -4 to 4, so that sums and
//!   products are exact in any order and at any width. A result that is not exact goes straight to
//!   a buffer that is never read, and is compared with a tolerance.
//! - An invocation writes only its own part of a buffer, or uses atomics whose order does not matter.
//!
//! Every value that nothing uses is folded into a checksum, so a wrong one shows.

mod addresses;
mod atomics;
mod comparison;
mod composites;
mod control;
mod fragment;
mod functions;
mod images;
mod memory;
mod ops;
mod random;
mod resources;
mod stage_io;
mod strategy;
mod subgroups;
mod types;
mod values;

use std::collections::BTreeMap;
use std::fmt;

use orchil_core_ir::{BlockId, Builder, FunctionId, Module, Scalar, Stage, TypeId, ValueId};

pub use addresses::StoredAddress;
pub use comparison::Mismatch;
pub use strategy::programs;

use crate::{Inputs, Resource};
use comparison::FloatPlace;
use random::Random;

/// What generated modules may hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// The stages of entry points: any of vertex, fragment and compute. Empty means compute.
    pub stages: Vec<Stage>,
    /// The most entry points in one module.
    pub entry_points: u32,
    /// The scalars besides `bool`, `i32`, `u32` and `f32`. Each module takes at most two.
    pub scalars: Vec<Scalar>,
    /// About how many statements a module has.
    pub statements: u32,
    /// Whether a compute shader's builtins may be variables. Otherwise they are parameters.
    /// The other stages always have variables, as they do before a reader has lowered them.
    pub builtin_variables: bool,
    /// Whether there are images. Their results follow the interpreter's model of sampling.
    pub images: bool,
    /// Whether there are push constants, arrays of descriptors and aliased bindings.
    pub all_buffer_kinds: bool,
    /// Whether buffers may have layouts that need Vulkan's `scalarBlockLayout`.
    pub scalar_layouts: bool,
    /// Whether there are specialization constants, some of which the inputs set.
    pub specialization: bool,
    /// Whether there is atomic arithmetic on floats.
    pub float_atomics: bool,
    /// Whether compute shaders have subgroup ops. They need subgroups of four lanes that reconverge.
    pub subgroups: bool,
    /// Whether workgroup variables may start as zero.
    pub workgroup_initializers: bool,
    /// Whether some data is reached through buffer addresses.
    pub buffer_addresses: bool,
    /// Whether many statements are chains of signed arithmetic, which often overflows.
    pub overflows: bool,
}

impl Default for Config {
    /// Everything but buffer addresses, which many targets lack, and the stress on overflow.
    fn default() -> Self {
        use Scalar::{F16, F64, I8, I16, I64, U8, U16, U64};
        Self {
            stages: vec![Stage::Vertex, Stage::Fragment, Stage::Compute],
            entry_points: 3,
            scalars: vec![I8, U8, I16, U16, I64, U64, F16, F64],
            statements: 30,
            builtin_variables: true,
            images: true,
            all_buffer_kinds: true,
            scalar_layouts: true,
            specialization: true,
            float_atomics: true,
            subgroups: true,
            workgroup_initializers: true,
            buffer_addresses: false,
            overflows: false,
        }
    }
}

impl Config {
    /// One compute shader with 32-bit types and plain buffers, which any Vulkan device runs.
    pub fn portable() -> Self {
        Self {
            stages: vec![Stage::Compute],
            entry_points: 1,
            scalars: Vec::new(),
            builtin_variables: false,
            images: false,
            all_buffer_kinds: false,
            scalar_layouts: false,
            specialization: false,
            float_atomics: false,
            subgroups: false,
            workgroup_initializers: false,
            ..Self::default()
        }
    }
}

/// An entry point, and inputs for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The entry point.
    pub entry: FunctionId,
    /// Its inputs.
    pub inputs: Inputs,
}

/// A generated module with its inputs. Its `Debug` form is the IR text.
#[derive(Clone)]
pub struct Program {
    /// The module.
    pub module: Module,
    /// One for each entry point.
    pub runs: Vec<Run>,
    /// Where the inputs hold addresses. No run changes them.
    pub addresses: Vec<StoredAddress>,
    seed: u64,
    floats: BTreeMap<Resource, Vec<FloatPlace>>,
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "// from seed {}\n{}", self.seed, self.module)
    }
}

impl Program {
    /// The same program for the same arguments, on every platform. It may change between releases.
    pub fn from_seed(seed: u64, config: &Config) -> Self {
        let module = Module::new();
        let mut random = Random::new(seed);
        let mut generator = Generator {
            config,
            favourite: random.pick(control::KINDS),
            random,
            block: module.root(),
            module,
            scalars: Vec::new(),
            aggregates: Vec::new(),
            globals: resources::Globals::default(),
            stages: BTreeMap::new(),
            helpers: Vec::new(),
            scope: Scope::default(),
            inputs: Inputs::default(),
        };
        generator.choose_types();
        generator.declare_globals();
        let entries = generator.functions();
        let floats = generator.fill_buffers();
        let addresses = generator.link_nodes();
        let runs = entries.into_iter().map(|entry| Run {
            entry,
            inputs: generator.inputs_for(entry),
        });
        Self {
            runs: runs.collect(),
            addresses,
            module: generator.module,
            seed,
            floats,
        }
    }
}

/// What the code being generated may use and do.
#[derive(Default)]
struct Scope {
    /// Data whose floats are all tame.
    values: Vec<ValueId>,
    /// Pointers to such data, which no other invocation writes.
    pointers: Vec<ValueId>,
    images: Vec<images::ImageVariable>,
    /// The constructs that may be left from here, outermost first.
    targets: Vec<control::Target>,
    /// The function that may be left from here.
    returns_from: Option<FunctionId>,
    /// The only stage that reaches this function, if it is limited to one.
    stage: Option<Stage>,
    /// Whether this code is within a switch, where it is open which lanes run together.
    is_in_switch: bool,
    /// Whether the function or one of its callees has subgroup ops.
    has_subgroup_ops: bool,
    depth: u32,
    /// How many more statements the function may have.
    statements_left: u32,
    /// How often this code may run in one call.
    repeats: u32,
    /// How many statements one call may run, those of its callees included.
    cost: u32,
}

struct Generator<'c> {
    config: &'c Config,
    random: Random,
    /// The kind of statement that this module has many of, so that rare kinds meet each other.
    favourite: control::Kind,
    module: Module,
    /// New instructions go at its end.
    block: BlockId,
    /// The numeric scalars of this module. With few types, values meet each other more often.
    scalars: Vec<Scalar>,
    /// Its matrices, arrays and structs.
    aggregates: Vec<TypeId>,
    globals: resources::Globals,
    stages: BTreeMap<Stage, stage_io::StageVariables>,
    helpers: Vec<functions::Helper>,
    scope: Scope,
    /// What all entry points' inputs share.
    inputs: Inputs,
}

impl Generator<'_> {
    fn b(&mut self) -> Builder<'_> {
        Builder::at_end(&mut self.module, self.block)
    }
}
