//! Cuts a tessellation control shader into one function for each stretch between barriers.
//!
//! What a later phase needs of an earlier one passes through a private variable.
//!
//! ```text
//! %main = func(%id:u32):void {        %main = func(%id:u32):void {
//!   %x:u32 = mul %id, 2u                %x:u32 = mul %id, 2u
//!   barrier<workgroup, invocation>      store %kept_x, %x
//!   call %use, %x                 =>    ret
//!   ret                               }
//! }                                   %main_phase1 = func(%id:u32):void {
//!                                       %x:u32 = load %kept_x
//!                                       call %use, %x
//!                                       ret
//!                                     }
//! ```

use orchil_core_ir::{
    AddressSpace, Attributes, Builder, Cloner, FunctionId, InstId, Module, Op, Opcode, Position,
    Scope, SideTable, TypeId, ValueId,
};
use orchil_core_transform::Error;
use rustc_hash::FxHashMap;

/// How many barriers a shader may have. Each may copy every variable in and out.
const MAX_BARRIERS: usize = 64;

/// Gives the phases in order. The first is the shader itself, and all have its parameters.
pub(super) fn split(module: &mut Module, shader: FunctionId) -> Result<Vec<FunctionId>, Error> {
    if !module.has(Opcode::Barrier) {
        return Ok(vec![shader]);
    }
    let barriers = raise_barriers(module, shader)?;
    if barriers.len() > MAX_BARRIERS {
        return Err(Error::Limit {
            what: "the number of barriers in a tessellation control shader",
            limit: MAX_BARRIERS as u64,
        });
    }
    let mut phases = vec![shader];
    for barrier in barriers {
        let name = format!("{}_phase{}", module[shader].name, phases.len());
        let phase = module.add_function(name, TypeId::VOID);
        for original in module.params(shader).to_vec() {
            let param = module.add_param(phase, module.ty(original));
            module.copy_name(original, param);
        }
        if let Some(rest) = module.next_inst(barrier) {
            module.move_tail(rest, module[phase].body());
        }
        Builder::before(module, barrier).ret(None);
        module.destroy(barrier);
        phases.push(phase);
    }
    let mut kept = FxHashMap::default();
    for &phase in &phases[1..] {
        Importer::new(shader, phase, &mut kept).import_all(module);
        Error::check_growth(module)?;
    }
    honour_early_returns(module, &phases);
    Ok(phases)
}

/// Brings the barriers at which invocations wait into the shader's outermost block, and gives them
/// in order. All others go: the invocations will run one after another.
fn raise_barriers(module: &mut Module, shader: FunctionId) -> Result<Vec<InstId>, Error> {
    let mut waits = SideTable::<FunctionId, bool>::new();
    for function in module.reached_from(&[shader]) {
        let mut passed = Vec::new();
        for inst in module.walk(module[function].body()) {
            match module.op(inst) {
                Op::Barrier(barrier) if barrier.execution < Scope::Workgroup => passed.push(inst),
                op => waits[function] |= is_wait(op, &waits),
            }
        }
        passed.into_iter().for_each(|inst| module.destroy(inst));
    }

    let body = module[shader].body();
    let mut barriers = Vec::new();
    let mut done = None;
    while let Some(inst) = done.map_or(module.first_inst(body), |done| module.next_inst(done)) {
        let holds_wait = |&block: &_| {
            module
                .walk(block)
                .any(|one| is_wait(module.op(one), &waits))
        };
        match module.op(inst) {
            Op::Barrier(_) => barriers.push(inst),
            Op::Call(callee) if waits[callee] => {
                inline(module, inst, callee)?;
                continue;
            }
            _ if module.blocks(inst).iter().any(holds_wait) => {
                unwrap_final_switch(module, inst)?;
                continue;
            }
            _ => {}
        }
        done = Some(inst);
    }
    Ok(barriers)
}

fn is_wait(op: Op, waits: &SideTable<FunctionId, bool>) -> bool {
    match op {
        Op::Barrier(_) => true,
        Op::Call(callee) => waits[callee],
        _ => false,
    }
}

fn nested_barrier() -> Error {
    Error::unsupported(
        "a barrier within a branch or loop of a tessellation control shader",
        "move it to the outermost block of the entry point",
    )
}

/// Whether nothing but a return follows an instruction.
fn is_final(module: &Module, inst: InstId) -> bool {
    module.next_inst(inst).map(|next| module.op(next)) == Some(Op::Return)
}

fn early_returns(module: &Module, function: FunctionId) -> Vec<InstId> {
    let all = module.walk(module[function].body());
    all.filter(|&inst| module.op(inst) == Op::Return && module.enclosing(inst).is_some())
        .collect()
}

fn inline(module: &mut Module, call: InstId, callee: FunctionId) -> Result<(), Error> {
    let end = module.terminator(module[callee].body());
    let returns_at_end = end.is_some_and(|end| module.op(end) == Op::Return);
    let may_leave = is_final(module, call) && module[callee].return_type == TypeId::VOID;
    if !may_leave && (!returns_at_end || !early_returns(module, callee).is_empty()) {
        return Err(nested_barrier());
    }
    let mut cloner = Cloner::new();
    for (&param, &argument) in module.params(callee).iter().zip(module.operands(call)) {
        cloner.substitute(param, argument);
    }
    let insts: Vec<InstId> = module.insts(module[callee].body()).collect();
    for inst in insts.into_iter().filter(|&inst| Some(inst) != end) {
        cloner.inst(module, inst, Position::Before(call));
    }
    match end.and_then(|end| module.operands(end).first()) {
        Some(&result) => module.replace_inst(call, cloner.value(result)),
        None => module.destroy(call),
    }
    if module.calls(callee).is_empty() {
        module.destroy_function(callee);
    }
    Error::check_growth(module)
}

/// Removes the switch with one case that optimisers put around a function with several returns.
fn unwrap_final_switch(module: &mut Module, switch: InstId) -> Result<(), Error> {
    let (Op::Switch, &[block]) = (module.op(switch), module.blocks(switch)) else {
        return Err(nested_barrier());
    };
    let (Some(after), Some(outer)) = (module.next_inst(switch), module.parent(switch)) else {
        return Err(nested_barrier());
    };
    if !is_final(module, switch) || !module.block_params(block).is_empty() {
        return Err(nested_barrier());
    }
    for exit in module.jumps(switch) {
        module.set_op(exit, Op::Return);
        module.set_operands(exit, &[]);
    }
    module.destroy(after);
    if let Some(first) = module.first_inst(block) {
        module.move_tail(first, outer);
    }
    module.destroy(switch);
    Ok(())
}

/// Makes one phase independent of the values of earlier ones.
struct Importer<'i> {
    shader: FunctionId,
    phase: FunctionId,
    /// The private variable that keeps each value, or each variable's content, between phases.
    kept: &'i mut FxHashMap<ValueId, ValueId>,
    imported: FxHashMap<ValueId, ValueId>,
    /// Where the next import goes.
    position: Option<Position>,
}

impl<'i> Importer<'i> {
    fn new(
        shader: FunctionId,
        phase: FunctionId,
        kept: &'i mut FxHashMap<ValueId, ValueId>,
    ) -> Self {
        Self {
            shader,
            phase,
            kept,
            imported: FxHashMap::default(),
            position: None,
        }
    }

    fn import_all(mut self, module: &mut Module) {
        let body = module[self.phase].body();
        let params = module
            .params(self.shader)
            .iter()
            .zip(module.params(self.phase));
        self.imported.extend(params.map(|(&old, &new)| (old, new)));
        self.position = module.first_inst(body).map(Position::Before);
        for inst in module.walk(body).collect::<Vec<_>>() {
            for index in 0..module.operands(inst).len() {
                let operand = module.operand(inst, index);
                let imported = self.import(module, operand);
                if imported != operand {
                    module.set_operand(inst, index, imported);
                }
            }
        }
    }

    /// The value that stands for `wanted` in this phase. Pointers and handles are made again.
    fn import(&mut self, module: &mut Module, wanted: ValueId) -> ValueId {
        let mut pending = vec![wanted];
        while let Some(&value) = pending.last() {
            let Some(origin) = self.origin(module, value) else {
                pending.pop();
                continue;
            };
            let is_kept = module.types.is_data(module.ty(value)) || module.op(origin) == Op::Var;
            let mut operands = module.operands(origin).iter().copied();
            match operands.find(|&one| !is_kept && self.origin(module, one).is_some()) {
                Some(operand) => pending.push(operand),
                None => {
                    let copy = match is_kept {
                        true => self.restore(module, value, origin),
                        false => self.remake(module, origin),
                    };
                    module.copy_name(value, copy);
                    self.imported.insert(value, copy);
                }
            }
        }
        self.imported.get(&wanted).copied().unwrap_or(wanted)
    }

    /// The instruction of an earlier phase that gives a value which is not imported yet.
    fn origin(&self, module: &Module, value: ValueId) -> Option<InstId> {
        let inst = module.def(value)?;
        let is_foreign = module.function_of(inst)? != self.phase;
        (is_foreign && !self.imported.contains_key(&value)).then_some(inst)
    }

    fn builder<'m>(&self, module: &'m mut Module) -> Builder<'m> {
        let start = Position::Start(module[self.phase].body());
        Builder::new(module, self.position.unwrap_or(start))
    }

    fn remake(&self, module: &mut Module, origin: InstId) -> ValueId {
        let mut operands = module.operands_vec(origin);
        for operand in &mut operands {
            *operand = self.imported.get(operand).copied().unwrap_or(*operand);
        }
        let ty = module.result_ty(origin);
        let b = &mut self.builder(module);
        b.flags = b.module.flags(origin);
        b.typed(b.module.op(origin), ty, &operands)
    }

    fn restore(&mut self, module: &mut Module, value: ValueId, origin: InstId) -> ValueId {
        let pointee = module.pointer(value).map(|pointer| pointer.pointee);
        let kept = *self.kept.entry(value).or_insert_with(|| {
            let name = module.name(value).map(|name| format!("kept_{name}"));
            let ty = pointee.unwrap_or(module.ty(value));
            let (space, attributes) = (AddressSpace::Private, Attributes::default());
            let kept = Builder::before(module, origin).module_var(
                name.unwrap_or("kept".into()),
                space,
                ty,
                attributes,
            );
            if let Some(function) = module.function_of(origin) {
                keep_at_end(module, function, kept, value);
            }
            kept
        });
        let b = &mut self.builder(module);
        let content = b.load(kept);
        let Some(ty) = pointee else {
            return content;
        };
        let variable = b.var(ty, Some(content));
        keep_at_end(module, self.phase, kept, variable);
        variable
    }
}

/// Stores a value, or a variable's content, when a phase ends.
fn keep_at_end(module: &mut Module, phase: FunctionId, kept: ValueId, value: ValueId) {
    if let Some(end) = module.terminator(module[phase].body()) {
        let b = &mut Builder::before(module, end);
        let content = match b.module.pointer(value) {
            Some(_) => b.load(value),
            None => value,
        };
        b.store(kept, content);
    }
}

/// Makes an invocation that returns in one phase skip the later ones.
fn honour_early_returns(module: &mut Module, phases: &[FunctionId]) {
    let mut flag = None;
    for (index, &phase) in phases.iter().enumerate() {
        let returns = early_returns(module, phase);
        let b = &mut Builder::new(module, Position::Start(module[phase].body()));
        if let Some(flag) = flag {
            let has_returned = b.load(flag);
            b.when(has_returned, |b| {
                b.ret(None);
            });
        }
        if index + 1 == phases.len() || returns.is_empty() {
            continue;
        }
        let flag = *flag.get_or_insert_with(|| {
            let space = AddressSpace::Private;
            b.module_var("has_returned", space, TypeId::BOOL, Attributes::default())
        });
        for inst in returns {
            Builder::before(module, inst).store(flag, true);
        }
    }
}
