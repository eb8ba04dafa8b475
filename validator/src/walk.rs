//! The one walk over all instructions: scopes, operand rules, and what belongs in which block.

use orchil_core_ir::limits::MAX_NESTING;
use orchil_core_ir::{
    AddressSpace, BlockId, Effects, FunctionId, FunctionTable, InstId, Module, Op, Opcode, TypeId,
    ValueId,
};

use crate::control::{self, Frame};
use crate::error::{Checked, Site, require};
use crate::scopes::{Scope, Scopes};
use crate::stages::{self, Stages};
use crate::types::{Extents, TypeChecker};
use crate::{Fault, interface, variables};

/// What later checks need to know.
pub(crate) struct Findings {
    /// For each function, the stages that may run its own instructions.
    pub(crate) stages: FunctionTable<Stages>,
    pub(crate) extents: Extents,
}

struct Walk<'m> {
    module: &'m Module,
    types: TypeChecker<'m>,
    scopes: Scopes,
    /// The constructs around the current instruction, innermost last.
    frames: Vec<Frame>,
    return_type: TypeId,
    stages: Stages,
    /// For each opcode, whether nothing depends on where its instructions stand.
    stands_anywhere: [bool; Opcode::COUNT],
    /// Whether ordinary instructions may skip the checks that cannot fail for them.
    short_paths: bool,
}

pub(crate) fn check(module: &Module, short_paths: bool) -> Checked<Findings> {
    let mut walk = Walk {
        module,
        types: TypeChecker::new(module)?,
        scopes: Scopes::new(module.value_count(), module.block_count()),
        frames: Vec::new(),
        return_type: TypeId::VOID,
        stages: Stages::ALL,
        stands_anywhere: STANDS_ANYWHERE,
        short_paths,
    };
    for access in [Opcode::Load, Opcode::Store] {
        walk.stands_anywhere[access as usize] = !module.has(Opcode::TexelPointer);
    }
    let numeric = module
        .constants()
        .iter()
        .copied()
        .filter(|&it| module.ty(it).is_numeric());
    walk.scopes.define_all(numeric, Scope::MODULE);
    for inst in module.insts(module.root()) {
        walk.root_inst(inst).map_err(|fault| fault.at(inst))?;
    }
    let mut stages = FunctionTable::default();
    for function in module.functions() {
        walk.stages = Stages::ALL;
        walk.signature(function).map_err(|f| f.at(function))?;
        let params = walk.scopes.open(module.params(function));
        walk.block(module, module[function].body(), function.into())?;
        walk.scopes.close(params);
        stages[function] = walk.stages;
    }
    let extents = walk.types.into_extents();
    Ok(Findings { stages, extents })
}

impl Walk<'_> {
    fn root_inst(&mut self, inst: InstId) -> Result<(), Fault> {
        let (module, op) = (self.module, self.module.op(inst));
        self.values(inst, Scope::MODULE)?;
        let is_data = |&value: &ValueId| module.types.is_data(module.ty(value));
        match op {
            Op::Var => variables::module_scope(module, inst, &mut self.types),
            Op::Extent(_) => Ok(()),
            Op::Dereference(_) => Err(Fault::NotForRootBlock),
            _ => {
                let is_pure = op.effects() == Effects::empty();
                let on_data = module.operands(inst).iter().all(is_data);
                let is_foreign = matches!(op, Op::Dialect(_));
                require(is_pure && (on_data || is_foreign), Fault::NotForRootBlock)
            }
        }
    }

    fn signature(&mut self, function: FunctionId) -> Result<(), Fault> {
        let module = self.module;
        self.return_type = module[function].return_type;
        if self.return_type != TypeId::VOID {
            self.types.data(self.return_type)?;
        }
        for &param in module.params(function) {
            self.types.value(module.ty(param))?;
            if module[function].entry_point.is_none() {
                interface::forbid_io_attributes(module.attributes(param))?;
            }
        }
        Ok(())
    }

    fn block(&mut self, module: &Module, block: BlockId, owner: Site) -> Checked {
        let scope = self.scopes.open(&[]);
        for inst in module.insts(block) {
            if self.short_paths && self.is_ordinary(module, inst) {
                self.scopes.define_all(module.result(inst), scope);
                continue;
            }
            self.inst(inst, scope).map_err(|fault| fault.at(inst))?;
            if module.op(inst).is_construct() {
                self.construct(inst)?;
                self.scopes
                    .define_all(module.results(inst).iter().copied(), scope);
            }
        }
        if module.terminator(block).is_none() {
            let site = module.last_inst(block).map_or(owner, Site::Inst);
            return Err(Fault::MissingTerminator.at(site));
        }
        self.scopes.close(scope);
        Ok(())
    }

    #[inline(never)]
    fn construct(&mut self, construct: InstId) -> Checked {
        let module = self.module;
        let is_loop = module.op(construct) == Op::Loop;
        // The parameters of a loop's body stay visible in its continuing block.
        let mut carried = None;
        for (index, &block) in module.blocks(construct).iter().enumerate() {
            let params = self.scopes.open(module.block_params(block));
            self.frames.push(Frame {
                construct,
                block,
                is_continuing: is_loop && index == 1,
            });
            self.block(module, block, construct.into())?;
            self.frames.pop();
            match is_loop && index == 0 {
                true => carried = Some(params),
                false => self.scopes.close(params),
            }
        }
        if let Some(params) = carried {
            self.scopes.close(params);
        }
        Ok(())
    }

    /// The fast path: whether an instruction is well formed, may stand anywhere, and has a type that
    /// has been checked before. If not, [`inst`](Self::inst) decides.
    #[inline]
    fn is_ordinary(&self, module: &Module, inst: InstId) -> bool {
        let (opcode, ty) = (module.op(inst).code(), module.result_ty(inst));
        let stands_anywhere = self.stands_anywhere[opcode as usize]
            || (opcode == Opcode::Var && variables::is_plain_local(&module.types, ty));
        stands_anywhere
            && (module.result(inst).is_none() | self.types.is_known(ty))
            && self.scopes.are_visible(module.operands(inst))
            && module.check(inst).is_ok()
    }

    #[inline(never)]
    fn inst(&mut self, inst: InstId, scope: Scope) -> Result<(), Fault> {
        let (module, op) = (self.module, self.module.op(inst));
        if let Op::Call(callee) = op {
            let is_callable = module[callee].is_alive() && module[callee].entry_point.is_none();
            require(is_callable, Fault::Callee)?;
        }
        self.values(inst, scope)?;
        self.place(inst, op)
    }

    /// The rules that depend on where an instruction stands, and on what its pointers point into.
    #[inline]
    fn place(&mut self, inst: InstId, op: Op) -> Result<(), Fault> {
        let module = self.module;
        self.stages = self.stages.and(stages::of_op(op));
        match op {
            Op::If | Op::Loop | Op::Switch => self.construct_head(inst),
            Op::Var => variables::local(module, inst, &mut self.types),
            Op::Dereference(_) => variables::dereferenced(module, inst, &mut self.types),
            Op::Override | Op::Extent(_) => Err(Fault::OnlyForRootBlock),
            Op::Load | Op::Store | Op::Atomic(_) | Op::TraceRay | Op::ExecuteCallable => {
                pointer_space(module, inst)
            }
            Op::EmitVertex | Op::EndPrimitive => {
                let stream = module.operand(inst, 0);
                let is_known = module.is_constant(stream) || module.is_module_scope(stream);
                require(is_known, Fault::DynamicStream)
            }
            _ if op.is_terminator() => {
                control::terminator(module, inst, &self.frames, self.return_type)
            }
            _ => Ok(()),
        }
    }

    fn construct_head(&mut self, construct: InstId) -> Result<(), Fault> {
        let module = self.module;
        require(
            self.frames.len() < MAX_NESTING as usize,
            Fault::NestingLimit,
        )?;
        let blocks = module.blocks(construct).iter();
        let params = blocks.flat_map(|&block| module.block_params(block));
        for &value in params.chain(module.results(construct)) {
            self.types.data(module.ty(value))?;
        }
        control::construct(module, construct)
    }

    /// Checks an instruction's operands and result, and defines the result.
    #[inline(never)]
    fn values(&mut self, inst: InstId, scope: Scope) -> Result<(), Fault> {
        let module = self.module;
        let (operands, result) = (module.operands(inst), module.result(inst));
        match self.short_paths {
            true => module.check(inst)?,
            false => module.check_by_table(inst)?,
        }
        self.visible(operands)?;
        if let Some(result) = result {
            self.types.value(module.result_ty(inst))?;
            self.scopes.define(result, scope);
        }
        Ok(())
    }

    /// A constant comes into scope for good once its type has been checked.
    fn visible(&mut self, operands: &[ValueId]) -> Result<(), Fault> {
        for (index, &operand) in operands.iter().enumerate() {
            if !self.scopes.is_visible(operand) {
                require(self.module.is_constant(operand), Fault::OutOfScope(index))?;
                self.types.data(self.module.ty(operand))?;
                self.scopes.define(operand, Scope::MODULE);
            }
        }
        Ok(())
    }
}

/// For each opcode, whether it may stand in any function of any stage.
const STANDS_ANYWHERE: [bool; Opcode::COUNT] = {
    use Opcode::*;

    let (mut table, mut index) = ([false; _], 0);
    while index < Opcode::ALL.len() {
        table[Opcode::ALL[index] as usize] = match Opcode::ALL[index] {
            Var | Override | Extent | Dereference => false,
            InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => false,
            opcode => opcode.effects().is_empty(),
        };
        index += 1;
    }
    table
};

/// Checks the address space of the pointer that an op goes through.
fn pointer_space(module: &Module, inst: InstId) -> Result<(), Fault> {
    use AddressSpace as Space;
    let mut operands = module.operands(inst).iter();
    let Some(pointer) = operands.find_map(|&operand| module.pointer(operand)) else {
        return Ok(());
    };
    let space = pointer.space;
    let fits = match module.op(inst) {
        Op::Atomic(_) => {
            space.is_buffer()
                || matches!(space, Space::Workgroup | Space::Texel | Space::TaskPayload)
        }
        Op::TraceRay => matches!(space, Space::RayPayload | Space::IncomingRayPayload),
        Op::ExecuteCallable => matches!(space, Space::CallableData | Space::IncomingCallableData),
        _ => space != Space::Texel,
    };
    require(fits, Fault::PointerSpace(space))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stage_has_the_ops_that_stand_anywhere() {
        let free = Opcode::ALL
            .iter()
            .filter(|&&opcode| STANDS_ANYWHERE[opcode as usize]);
        for &opcode in free {
            let op = opcode.plain();
            assert!(
                op.is_some()
                    || matches!(
                        opcode,
                        Opcode::Swizzle | Opcode::StepAddress | Opcode::CooperativeComponents
                    ),
                "{opcode:?}"
            );
            assert_eq!(
                op.map_or(Stages::ALL, stages::of_op),
                Stages::ALL,
                "{opcode:?}"
            );
        }
    }
}
