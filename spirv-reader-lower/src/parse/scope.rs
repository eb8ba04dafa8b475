//! Values that outlive their block.
//!
//! In SPIR-V a value is visible wherever its definition dominates; in the IR, only in the rest of
//! its block. A value that is used beyond that is spilled to a variable, which costs one store
//! however many constructs and exits lie between. A pointer or a handle is rematerialized instead.

use orchil_core_ir::{BlockId, Builder, Module, Op as Ir, Position, SideTable, ValueId, ValueKind};

use super::{Parser, Values, refusals};
use crate::error::{Error, Result};
use crate::limits::Limit;

/// Most modules have fewer blocks than this.
const USUAL_BLOCKS: usize = 64;

/// Which of a block's values the builder's position sees.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Visible {
    #[default]
    Nothing,
    /// A loop's body, seen from its continuing block.
    Params,
    Everything,
}

pub(super) struct Scope {
    blocks: SideTable<BlockId, Visible>,
    /// The variable that each value which outlives its block is spilled to.
    spills: SideTable<ValueId, Option<ValueId>>,
    /// The body of the function that is being read.
    pub body: BlockId,
    /// The innermost open block, at whose end the builder is.
    pub current: BlockId,
    /// The blocks of constructs below this index belong to other functions.
    first_block: usize,
}

impl Scope {
    pub(super) fn new(root: BlockId) -> Self {
        let mut scope = Self {
            blocks: SideTable::with_len(USUAL_BLOCKS),
            spills: SideTable::new(),
            body: root,
            current: root,
            first_block: 0,
        };
        scope.open(root);
        scope
    }

    pub(super) fn enter_function(&mut self, module: &Module, body: BlockId) {
        self.body = body;
        self.first_block = module.block_count();
        self.open(body);
    }

    pub(super) fn open(&mut self, block: BlockId) {
        self.blocks[block] = Visible::Everything;
    }

    pub(super) fn keep_params(&mut self, block: BlockId) {
        self.blocks[block] = Visible::Params;
    }

    pub(super) fn close(&mut self, block: BlockId) {
        self.blocks[block] = Visible::Nothing;
    }

    /// Whether the builder is in this block, or in one nested in it.
    #[inline]
    pub(super) fn is_open(&self, block: BlockId) -> bool {
        self.blocks[block] == Visible::Everything
    }

    #[inline]
    fn sees(&self, module: &Module, value: ValueId) -> bool {
        match module.kind(value) {
            ValueKind::Result(inst) => module.parent(inst).is_some_and(|block| self.is_open(block)),
            ValueKind::Param(block) => self.blocks[block] != Visible::Nothing,
            _ => true,
        }
    }
}

impl Parser<'_> {
    /// Goes on reading at the end of an open block.
    pub(super) fn move_to(&mut self, block: BlockId) {
        self.scope.current = block;
        self.b.position = Position::End(block);
    }

    /// A value that equals `value` and is visible at the builder's position.
    #[inline]
    pub(super) fn in_scope(&mut self, value: ValueId) -> Result<ValueId> {
        match self.scope.sees(self.b.module, value) {
            true => Ok(value),
            false => self.bring_into_scope(value, 0),
        }
    }

    #[cold]
    fn bring_into_scope(&mut self, value: ValueId, depth: usize) -> Result<ValueId> {
        let module = &*self.b.module;
        if self.scope.sees(module, value) {
            return Ok(value);
        }
        let (block, after_definition) = match module.kind(value) {
            ValueKind::Result(inst) => (module.parent(inst), Position::After(inst)),
            ValueKind::Param(block) => (Some(block), Position::Start(block)),
            _ => return Ok(value),
        };
        if block.is_none_or(|block| block.index() < self.scope.first_block) {
            return Err(Error::invalid(
                "a value is used outside the function that defines it",
            ));
        }
        if !self.is_data(value) {
            return self.rematerialize(value, depth);
        }
        let spill = *self.scope.spills[value].get_or_insert_with(|| {
            let mut b = Builder::new(self.b.module, Position::Start(self.scope.body));
            let spill = b.var(b.ty(value), None);
            b.module.copy_name(value, spill);
            b.position = after_definition;
            b.store(spill, value);
            spill
        });
        Ok(Builder::new(self.b.module, self.b.position).load(spill))
    }

    /// Repeats the instruction that gives a pointer or a handle. Neither can have changed since.
    fn rematerialize(&mut self, value: ValueId, depth: usize) -> Result<ValueId> {
        Limit::PointerDepth.check(depth)?;
        let module = &*self.b.module;
        let inst = module.def(value).filter(|&inst| module.op(inst) != Ir::Var);
        let inst = inst.ok_or_else(refusals::unresolved_root)?;

        let mut operands: Values = module.operands_vec(inst);
        self.budget.spend(operands.len())?;
        for operand in &mut operands {
            *operand = self.bring_into_scope(*operand, depth + 1)?;
        }
        let mut b = Builder::new(self.b.module, self.b.position);
        b.flags = b.module.flags(inst);
        Ok(b.typed(b.module.op(inst), b.ty(value), &operands))
    }
}
