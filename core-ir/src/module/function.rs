//! Functions and their parameters.

use std::ops::{Index, IndexMut};

use orchil_core_type::{Name, TypeId, define_id};

use smallvec::SmallVec;

use super::block::BlockData;
use crate::{BlockId, BlockOwner, EntryPoint, InstId, Module, Stage, ValueId};

define_id! {
    /// A function. Index the module with it for the [`Function`].
    pub struct FunctionId;
}

/// A function's name and signature. Its parameters are those of its body.
#[derive(Clone, Debug)]
pub struct Function {
    /// The name in the source, or empty. For an entry point, the name that pipelines use.
    pub name: Name,
    /// What errors call it, if a pass has changed its name.
    pub source_name: Option<Name>,
    /// The type of the value that it returns.
    pub return_type: TypeId,
    /// Present if it is an entry point, which nothing may call.
    pub entry_point: Option<Box<EntryPoint>>,
    body: BlockId,
    /// Every instruction that has ever called it.
    pub(super) calls: SmallVec<[InstId; 4]>,
    is_alive: bool,
}

impl Function {
    pub(super) fn dead(body: BlockId) -> Self {
        Self {
            name: Name::default(),
            source_name: None,
            return_type: TypeId::VOID,
            entry_point: None,
            body,
            calls: SmallVec::new(),
            is_alive: false,
        }
    }

    /// The block that runs when it is called.
    #[inline]
    pub fn body(&self) -> BlockId {
        self.body
    }

    /// The stage, if it is an entry point.
    pub fn stage(&self) -> Option<Stage> {
        self.entry_point.as_ref().map(|entry| entry.stage)
    }

    /// Whether it has not been destroyed.
    pub fn is_alive(&self) -> bool {
        self.is_alive
    }
}

impl Index<FunctionId> for Module {
    type Output = Function;

    #[inline]
    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id]
    }
}

impl IndexMut<FunctionId> for Module {
    #[inline]
    fn index_mut(&mut self, id: FunctionId) -> &mut Function {
        &mut self.functions[id]
    }
}

impl Module {
    /// Adds a function with no parameters and an empty body.
    pub fn add_function(&mut self, name: impl Into<Name>, return_type: TypeId) -> FunctionId {
        let owner = BlockOwner::Function(self.functions.next_id());
        self.functions.alloc(Function {
            name: name.into(),
            source_name: None,
            return_type,
            entry_point: None,
            body: self.blocks.alloc(BlockData::new(owner)),
            calls: SmallVec::new(),
            is_alive: true,
        })
    }

    /// Removes a function for good. No call to it may be left when the module is validated.
    pub fn destroy_function(&mut self, function: FunctionId) {
        let body = self[function].body;
        while let Some(inst) = self.last_inst(body) {
            self.destroy(inst);
        }
        self.retain_block_params(body, |_| false);
        self[function].entry_point = None;
        self[function].is_alive = false;
    }

    /// The live functions, oldest first.
    #[inline]
    pub fn functions(&self) -> impl Iterator<Item = FunctionId> + '_ {
        let all = self.functions.iter();
        all.filter(|(_, data)| data.is_alive).map(|(id, _)| id)
    }

    /// The entry points, oldest first.
    #[inline]
    pub fn entry_points(&self) -> impl Iterator<Item = FunctionId> + '_ {
        self.functions()
            .filter(|&function| self[function].entry_point.is_some())
    }

    /// The parameters of a function.
    #[inline]
    pub fn params(&self, function: FunctionId) -> &[ValueId] {
        self.block_params(self[function].body)
    }

    /// Gives a function one more parameter. Its calls must pass an argument.
    pub fn add_param(&mut self, function: FunctionId, ty: TypeId) -> ValueId {
        self.add_block_param(self[function].body, ty)
    }
}
