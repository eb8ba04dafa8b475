//! Making instructions, one line for each.
//!
//! The builder never panics on operands that do not fit. It makes the instruction anyway, and the
//! validator reports it in context. The methods for most ops come from the table of ops.

use orchil_core_type::{AddressSpace, Name, Scalar, TypeId};
use smallvec::SmallVec;

use crate::{
    Attributes, BlockId, FunctionId, ImageArguments, ImageOperands, InstFlags, InstId, Module, Op,
    Swizzle, ValueId,
};

/// A place among the instructions of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// Before all of them.
    Start(BlockId),
    /// After all of them.
    End(BlockId),
    /// Directly before this one.
    Before(InstId),
    /// Directly after this one.
    After(InstId),
}

/// A value, or a Rust number that becomes a constant. A bare integer literal is an `i32`.
pub trait IntoValue {
    /// The value in `module`.
    fn into_value(self, module: &mut Module) -> ValueId;
}

impl IntoValue for ValueId {
    #[inline]
    fn into_value(self, _: &mut Module) -> ValueId {
        self
    }
}

impl IntoValue for bool {
    fn into_value(self, module: &mut Module) -> ValueId {
        module.splat_bits(TypeId::BOOL, self.into())
    }
}

impl IntoValue for u32 {
    #[inline]
    fn into_value(self, module: &mut Module) -> ValueId {
        module.scalar_constant(Scalar::U32, self.into())
    }
}

impl IntoValue for i32 {
    fn into_value(self, module: &mut Module) -> ValueId {
        module.scalar_constant(Scalar::I32, self as u64)
    }
}

impl IntoValue for f32 {
    fn into_value(self, module: &mut Module) -> ValueId {
        module.splat_bits(TypeId::F32, self.to_bits().into())
    }
}

/// A new `if`, whose blocks are still empty.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct IfBlocks {
    /// The instruction.
    pub inst: InstId,
    /// The block for a true condition.
    pub if_true: BlockId,
    /// The block for a false condition.
    pub if_false: BlockId,
}

/// A new `loop`, whose blocks are still empty.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LoopBlocks {
    /// The instruction.
    pub inst: InstId,
    /// The body, with a parameter for each initial value.
    pub body: BlockId,
    /// The block that runs between iterations. It sees the body's parameters.
    pub continuing: BlockId,
}

/// Inserts instructions at a position, in the order of the calls.
#[derive(Debug)]
#[non_exhaustive]
pub struct Builder<'m> {
    /// The module.
    pub module: &'m mut Module,
    /// Where the next instruction goes.
    pub position: Position,
    /// The qualifiers that each new instruction gets.
    pub flags: InstFlags,
}

impl<'m> Builder<'m> {
    /// A builder at any position.
    pub fn new(module: &'m mut Module, position: Position) -> Self {
        Self {
            module,
            position,
            flags: InstFlags::empty(),
        }
    }

    /// A builder at the end of a block.
    pub fn at_end(module: &'m mut Module, block: BlockId) -> Self {
        Self::new(module, Position::End(block))
    }

    /// A builder at the end of a function's body.
    pub fn in_function(module: &'m mut Module, function: FunctionId) -> Self {
        Self::at_end(module, module[function].body())
    }

    /// A builder directly before an instruction.
    pub fn before(module: &'m mut Module, inst: InstId) -> Self {
        Self::new(module, Position::Before(inst))
    }

    /// A builder directly after an instruction.
    pub fn after(module: &'m mut Module, inst: InstId) -> Self {
        Self::new(module, Position::After(inst))
    }

    /// A builder for the code that replaces an instruction: before it, and with its qualifiers.
    pub fn replacing(module: &'m mut Module, inst: InstId) -> Self {
        let flags = module.flags(inst);
        Self {
            flags,
            ..Self::before(module, inst)
        }
    }

    /// A builder at the end of another block, while this one keeps its position.
    pub fn inside(&mut self, block: BlockId) -> Builder<'_> {
        Builder {
            module: self.module,
            position: Position::End(block),
            flags: self.flags,
        }
    }

    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: ValueId) -> TypeId {
        self.module.ty(value)
    }

    /// A Rust number as a constant.
    pub fn value(&mut self, value: impl IntoValue) -> ValueId {
        value.into_value(self.module)
    }

    /// Names a value, and returns it.
    pub fn named(&mut self, name: impl Into<Name>, value: ValueId) -> ValueId {
        self.module.set_name(value, name);
        value
    }

    /// Inserts any instruction. It has a result unless `ty` is void.
    #[inline]
    pub fn inst(&mut self, op: Op, ty: TypeId, operands: &[ValueId]) -> InstId {
        self.emit(op, ty, operands).0
    }

    #[inline]
    fn emit(&mut self, op: Op, ty: TypeId, operands: &[ValueId]) -> (InstId, Option<ValueId>) {
        match self.flags.is_empty() {
            true => (self.module).create_inst_at(&mut self.position, &op, ty, operands),
            false => self.emit_with_flags(op, ty, operands),
        }
    }

    #[inline(never)]
    fn emit_with_flags(
        &mut self,
        op: Op,
        ty: TypeId,
        operands: &[ValueId],
    ) -> (InstId, Option<ValueId>) {
        let made = (self.module).create_inst_at(&mut self.position, &op, ty, operands);
        self.module.set_flags(made.0, self.flags);
        made
    }

    /// Inserts an instruction without a result.
    #[inline]
    pub fn effect(&mut self, op: Op, operands: &[ValueId]) -> InstId {
        self.inst(op, TypeId::VOID, operands)
    }

    /// Inserts an instruction with a result of the given type.
    #[inline]
    pub fn typed(&mut self, op: Op, ty: TypeId, operands: &[ValueId]) -> ValueId {
        let (inst, result) = self.emit(op, ty, operands);
        result.unwrap_or_else(|| self.module.add_result(inst, ty))
    }

    #[inline]
    fn append_inst<const N: usize>(
        &mut self,
        op: Op,
        ty: TypeId,
        operands: [ValueId; N],
    ) -> (InstId, Option<ValueId>) {
        let is_plain = self.flags.is_empty()
            && !op.is_construct()
            && (!op.code().has_immediate() || matches!(op, Op::Swizzle(_)));
        match self.position {
            Position::End(block) if is_plain => self.module.append_plain(block, &op, ty, operands),
            _ => self.emit(op, ty, &operands),
        }
    }

    /// Does what [`typed`](Self::typed) does, faster, where the number of operands is known.
    #[inline]
    pub fn append<const N: usize>(
        &mut self,
        op: Op,
        ty: TypeId,
        operands: [ValueId; N],
    ) -> ValueId {
        let (inst, result) = self.append_inst(op, ty, operands);
        result.unwrap_or_else(|| self.module.add_result(inst, ty))
    }

    /// Inserts an instruction with a result of the type that its operands give.
    #[inline(never)]
    pub fn op(&mut self, op: Op, operands: &[ValueId]) -> ValueId {
        let ty = self.module.infer(op, operands).unwrap_or(TypeId::VOID);
        self.typed(op, ty, operands)
    }

    /// A variable of this function, with an optional initial value.
    pub fn var(&mut self, pointee: TypeId, initial: Option<ValueId>) -> ValueId {
        let ty = self.module.types.pointer(AddressSpace::Function, pointee);
        self.typed(Op::Var, ty, initial.as_slice())
    }

    /// A variable at the end of the root block, wherever the builder is.
    pub fn module_var(
        &mut self,
        name: impl Into<Name>,
        space: AddressSpace,
        pointee: TypeId,
        attributes: Attributes,
    ) -> ValueId {
        let ty = self.module.types.pointer(space, pointee);
        let root = self.module.root();
        let var = Builder::at_end(self.module, root).typed(Op::Var, ty, &[]);
        if !attributes.is_empty() {
            self.module.set_attributes(var, attributes);
        }
        self.named(name, var)
    }

    /// Writes a value through a pointer.
    #[inline]
    pub fn store(&mut self, pointer: ValueId, value: impl IntoValue) -> InstId {
        let value = self.value(value);
        self.append_inst(Op::Store, TypeId::VOID, [pointer, value])
            .0
    }

    /// The same value, under a name of its own.
    pub fn copy(&mut self, value: impl IntoValue) -> ValueId {
        let value = self.value(value);
        self.op(Op::Let, &[value])
    }

    #[inline]
    fn with_indices(
        &mut self,
        op: Op,
        first: &[ValueId],
        indices: impl IntoIterator<Item = impl IntoValue>,
    ) -> ValueId {
        let mut operands = SmallVec::<[ValueId; 8]>::new();
        first.iter().for_each(|&value| operands.push(value));
        for index in indices {
            operands.push(self.value(index));
        }
        self.op(op, &operands)
    }

    /// Part of a value, or a pointer to part of a pointee.
    pub fn access(
        &mut self,
        base: ValueId,
        indices: impl IntoIterator<Item = impl IntoValue>,
    ) -> ValueId {
        self.with_indices(Op::Access, &[base], indices)
    }

    /// A copy of `composite` with one part replaced.
    pub fn insert(
        &mut self,
        composite: ValueId,
        part: ValueId,
        indices: impl IntoIterator<Item = impl IntoValue>,
    ) -> ValueId {
        self.with_indices(Op::Insert, &[composite, part], indices)
    }

    /// Some components of a vector. Asking for the whole value gives it back, even a scalar.
    pub fn swizzle(&mut self, vector: ValueId, components: &[u8]) -> ValueId {
        if components.iter().copied().eq(0..self.ty(vector).width()) {
            return vector;
        }
        match (Swizzle::new(components), self.ty(vector).lanes()) {
            (Some(swizzle), Some(lanes)) => {
                let ty = TypeId::vector(lanes.scalar, components.len() as u8);
                self.append(Op::Swizzle(swizzle), ty, [vector])
            }
            _ => self.typed(Op::Access, TypeId::VOID, &[vector]),
        }
    }

    /// A composite from its parts; a constant if they all are.
    #[inline]
    pub fn construct(&mut self, ty: TypeId, parts: &[ValueId]) -> ValueId {
        match *parts {
            [whole] if self.ty(whole) == ty => whole,
            [.., last] if !self.module.is_constant(last) => self.typed(Op::Construct, ty, parts),
            _ => match self.module.composite_constant(ty, parts) {
                Some(constant) => constant,
                None => self.typed(Op::Construct, ty, parts),
            },
        }
    }

    /// A scalar in each of `width` components. A width of one gives the scalar.
    pub fn splat(&mut self, scalar: impl IntoValue, width: u8) -> ValueId {
        let value = self.value(scalar);
        let Some(scalar) = self.ty(value).as_scalar() else {
            return value;
        };
        let ty = TypeId::vector(scalar, width);
        match self.module.constant_bits(value) {
            Some(bits) => self.module.splat_bits(ty, bits),
            None => self.construct(ty, &[value]),
        }
    }

    /// The nearest number of type `ty`; the value itself if it has that type.
    #[inline]
    pub fn convert(&mut self, ty: TypeId, value: ValueId) -> ValueId {
        match self.ty(value) == ty {
            true => value,
            false => self.typed(Op::Convert, ty, &[value]),
        }
    }

    /// The same bits as type `ty`. It makes no instruction for a scalar constant, or for a value
    /// that has that type.
    pub fn bitcast(&mut self, ty: TypeId, value: ValueId) -> ValueId {
        let from = self.ty(value);
        if from == ty {
            return value;
        }
        if let Some(bits) = self.module.constant_bits(value)
            && let (Some(from), Some(to)) = (from.as_scalar(), ty.as_scalar())
            && from.bits() == to.bits()
        {
            return self.module.scalar_constant(to, bits);
        }
        self.typed(Op::Bitcast, ty, &[value])
    }

    /// Samples, gathers, loads or stores: `b.image(Op::ImageSample, &arguments)`.
    /// All but a store have a result.
    pub fn image(
        &mut self,
        op: fn(ImageOperands) -> Op,
        arguments: &ImageArguments,
    ) -> Option<ValueId> {
        let (present, operands) = arguments.encode();
        if arguments.texel.is_some() {
            self.effect(op(present), &operands);
            return None;
        }
        Some(self.op(op(present), &operands))
    }

    /// Calls a function, and gives its result if it has one.
    pub fn call(&mut self, callee: FunctionId, arguments: &[ValueId]) -> Option<ValueId> {
        let inst = self.inst(Op::Call(callee), self.module[callee].return_type, arguments);
        self.module.result(inst)
    }

    /// Leaves the function.
    pub fn ret(&mut self, value: Option<ValueId>) -> InstId {
        self.effect(Op::Return, value.as_slice())
    }

    /// Leaves an enclosing construct, with its results.
    pub fn exit(&mut self, construct: InstId, results: &[ValueId]) -> InstId {
        self.effect(Op::Exit(construct), results)
    }

    /// An `if` with two empty blocks.
    pub fn branch(&mut self, condition: impl IntoValue) -> IfBlocks {
        let condition = self.value(condition);
        let inst = self.effect(Op::If, &[condition]);
        IfBlocks {
            inst,
            if_true: self.module.add_block(inst),
            if_false: self.module.add_block(inst),
        }
    }

    /// An `if` that runs what `then` builds when the condition holds. It adds the exits, unless
    /// `then` ends the block itself.
    pub fn when(&mut self, condition: ValueId, then: impl FnOnce(&mut Builder<'_>)) -> InstId {
        let branch = self.branch(condition);
        then(&mut self.inside(branch.if_true));
        for block in [branch.if_true, branch.if_false] {
            if self.module.terminator(block).is_none() {
                self.inside(block).exit(branch.inst, &[]);
            }
        }
        branch.inst
    }

    /// A `loop` with two empty blocks.
    pub fn repeat(&mut self, initial: &[ValueId]) -> LoopBlocks {
        let inst = self.effect(Op::Loop, initial);
        let body = self.module.add_block(inst);
        for &value in initial {
            self.module.add_block_param(body, self.ty(value));
        }
        LoopBlocks {
            inst,
            body,
            continuing: self.module.add_block(inst),
        }
    }

    /// A whole loop that runs what `body` builds for each `u32` index below `count`.
    pub fn count_up(
        &mut self,
        count: impl IntoValue,
        body: impl FnOnce(&mut Builder<'_>, ValueId),
    ) -> InstId {
        let (count, zero) = (self.value(count), self.value(0u32));
        let blocks = self.repeat(&[zero]);
        let index = self.named("i", self.module.block_params(blocks.body)[0]);

        let mut b = self.inside(blocks.body);
        let is_done = b.ge(index, count);
        b.when(is_done, |b| {
            b.exit(blocks.inst, &[]);
        });
        body(&mut b, index);
        b.effect(Op::Continue(blocks.inst), &[]);

        let mut b = self.inside(blocks.continuing);
        let next = b.add(index, 1u32);
        b.effect(Op::NextIteration(blocks.inst), &[next]);
        blocks.inst
    }
}
