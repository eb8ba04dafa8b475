//! The module: arenas of values, instructions, blocks and functions.
//!
//! Until the module is cleared, nothing is freed or reused. A destroyed instruction or function
//! stays as a tombstone, so an id never comes to mean something else and side tables stay valid
//! across edits.

mod block;
mod call_graph;
mod census;
mod constant;
mod construct;
mod function;
mod inst;
mod operands;
mod pointers;
mod value;

use orchil_core_type::{Arena, Name, Types};

use block::BlockData;
pub use block::{BlockId, BlockOwner};
pub use call_graph::{FunctionTable, Functions};
pub use constant::Constant;
pub use construct::Case;
pub use function::{Function, FunctionId};
pub use inst::{InstFlags, InstId};
pub use operands::Use;
pub use value::{ValueId, ValueKind};

use crate::Attributes;
use crate::source::Sources;

/// A shader: types, a root block of module-scope declarations, and functions.
///
/// Its `Display` form is the IR text. The alternate form, `{:#}`, adds source locations.
#[derive(Clone, Debug)]
pub struct Module {
    values: Arena<value::ValueData, ValueId>,
    insts: Arena<inst::InstData, InstId>,
    operands: operands::OperandPool,
    /// The types.
    pub types: Types,
    blocks: Arena<BlockData, BlockId>,
    constructs: Arena<construct::ConstructData, construct::ConstructId>,
    functions: Arena<Function, FunctionId>,
    names: Arena<Name, value::NameId>,
    attributes: Arena<Attributes, value::AttributesId>,
    root: BlockId,
    // This and the census are large tables. Boxing them keeps a module cheap to move.
    constants: Box<constant::ConstantPool>,
    census: Box<census::Census>,
    pub(crate) sources: Sources,
}

impl Default for Module {
    fn default() -> Self {
        Self::new()
    }
}

impl Module {
    /// An empty module.
    pub fn new() -> Self {
        Self::with_capacity(0)
    }

    /// An empty module with room for about this many instructions.
    pub fn with_capacity(instructions: usize) -> Self {
        // Lowering and raising add a few dozen instructions to a small shader, and a quarter to a
        // large one. Reserving those saves regrowing each arena.
        let instructions = instructions + 64 + (instructions / 4).min(8192);
        let mut blocks = Arena::with_capacity(instructions / 20, BlockData::new(BlockOwner::Root));
        let root = blocks.alloc(BlockData::new(BlockOwner::Root));
        Self {
            types: Types::new(),
            values: Arena::with_capacity(instructions, value::ValueData::DEAD),
            insts: Arena::with_capacity(instructions, inst::InstData::DEAD),
            blocks,
            constructs: Arena::with_capacity(instructions / 64, Default::default()),
            functions: Arena::with_capacity(4, Function::dead(root)),
            names: Arena::with_capacity(instructions / 12 + 10, Name::default()),
            operands: operands::OperandPool::with_capacity(instructions * 2),
            constants: Box::default(),
            attributes: Arena::with_capacity(24, Attributes::default()),
            census: Box::default(),
            sources: Sources::default(),
            root,
        }
    }

    /// Empties the module and keeps its memory, so that the next shader needs to allocate little.
    /// All ids become invalid.
    pub fn clear(&mut self) {
        // Every field is named, so that a new one cannot be forgotten.
        let Self {
            values,
            insts,
            operands,
            types,
            blocks,
            constructs,
            functions,
            names,
            attributes,
            root,
            constants,
            census,
            sources,
        } = self;
        values.clear();
        insts.clear();
        operands.clear();
        types.clear();
        blocks.clear();
        constructs.clear();
        functions.clear();
        names.clear();
        attributes.clear();
        constants.clear();
        *root = blocks.alloc(BlockData::new(BlockOwner::Root));
        **census = census::Census::default();
        *sources = Sources::default();
    }

    /// The block of module-scope variables, specialization constants and pure ops on them.
    /// It has no terminator.
    #[inline]
    pub fn root(&self) -> BlockId {
        self.root
    }

    /// One more than the highest index of a value.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.count()
    }

    /// One more than the highest index of an instruction.
    #[inline]
    pub fn inst_count(&self) -> usize {
        self.insts.count()
    }

    /// One more than the highest index of a block.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hot_structs_stay_small() {
        assert_eq!(size_of::<Option<ValueId>>(), 4);
        assert_eq!(size_of::<value::ValueData>(), 24);
        assert_eq!(size_of::<inst::InstData>(), 56);
    }
}
