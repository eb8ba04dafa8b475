//! Builds the dependency graph, one function at a time and callees first.

use orchil_core_ir::{
    AddressSpace, BlockId, Effects, FunctionId, FunctionTable, InstId, Module, Op, SideTable,
    ValueId,
};
use rustc_hash::FxHashMap;

use super::graph::{Graph, Node};
use super::variables::{Merge, State, Variables};

pub(super) struct Traced {
    pub(super) graph: Graph,
    pub(super) values: SideTable<ValueId, Node>,
    pub(super) control: SideTable<InstId, Node>,
}

/// How a function's results depend on its calls.
#[derive(Default)]
struct Summary {
    /// The control flow at its start, then for each parameter its value and what it points at.
    inputs: Vec<Node>,
    result: Output,
    /// For each parameter that it may write through, what that points at afterwards.
    pointees: Vec<Option<Output>>,
}

#[derive(Default)]
struct Output {
    /// Positions in [`Summary::inputs`].
    inputs: Vec<usize>,
    /// The dependencies that are the same for every call.
    rest: Node,
}

/// A construct whose blocks are being traced.
struct Open {
    inst: InstId,
    /// The control flow before it.
    outer_control: Node,
    /// The state at the start of each block of an `if` or `switch`.
    entry: State,
    /// A loop's header.
    header: Option<Merge>,
    /// A loop's continuing block, or the case that the current one falls through to.
    next_block: Merge,
    exit: Merge,
    /// The control flow of the jumps that leave more than this construct, if there are any.
    escapes: Option<Node>,
}

struct Tracer<'a> {
    module: &'a Module,
    is_source: &'a dyn Fn(ValueId) -> bool,
    graph: Graph,
    values: SideTable<ValueId, Node>,
    control: SideTable<InstId, Node>,
    variables: Variables,
    summaries: FunctionTable<Summary>,
    open: Vec<Open>,
    /// Where the current function's returns meet, and what they return.
    returns: Merge,
    returned: Node,
}

pub(super) fn trace(module: &Module, is_source: &dyn Fn(ValueId) -> bool) -> Traced {
    let mut tracer = Tracer {
        module,
        is_source,
        graph: Graph::with_capacity(module.inst_count() / 2),
        values: SideTable::with_len(module.value_count()),
        control: SideTable::with_len(module.inst_count()),
        variables: Variables::default(),
        summaries: FunctionTable::default(),
        open: Vec::new(),
        returns: Merge::new(&State::default()),
        returned: Node::UNIFORM,
    };
    for var in module.module_vars_in(AddressSpace::Private) {
        tracer.variables.declare_private(&mut tracer.graph, var);
    }
    for function in module.callees_first() {
        tracer.summaries[function] = tracer.function(function);
    }
    Traced {
        graph: tracer.graph,
        values: tracer.values,
        control: tracer.control,
    }
}

impl Tracer<'_> {
    fn function(&mut self, function: FunctionId) -> Summary {
        let module = self.module;
        let params = module.params(function);
        let inputs: Vec<_> = (0..=2 * params.len()).map(|_| self.graph.add()).collect();
        let mut state = State::default();
        state.control = inputs[0];
        for (&param, input) in params.iter().zip(inputs[1..].chunks(2)) {
            let is_source = module[function].stage().is_some() && (self.is_source)(param);
            self.values[param] = match is_source {
                true => self.graph.add_source(param),
                false => input[0],
            };
            if let Some(AddressSpace::Function | AddressSpace::Private) = module.space(param) {
                (self.variables).declare(&mut self.graph, &mut state, param, input[1]);
            }
        }
        self.returns = Merge::new(&state);
        self.returned = self.graph.add();
        self.body(module[function].body(), state);

        let end = self.returns.take();
        let positions: FxHashMap<_, _> = inputs.iter().copied().zip(0..).collect();
        let last_input = inputs[inputs.len() - 1];
        let summarize = |graph: &mut Graph, node| {
            // Older nodes belong to private variables and to the summaries of callees.
            let ends = graph.ends_of([node], |node| node <= last_input);
            Output {
                inputs: (ends.iter().filter_map(|end| positions.get(end).copied())).collect(),
                rest: graph.join(ends.into_iter().filter(|end| !positions.contains_key(end))),
            }
        };
        let result = summarize(&mut self.graph, self.returned);
        let pointee = |(&param, input): (&ValueId, &[Node])| {
            let content = self.variables.read(end.as_ref()?, param);
            (self.variables.is_tracked(param) && content != input[1])
                .then(|| summarize(&mut self.graph, content))
        };
        let pointees = params.iter().zip(inputs[1..].chunks(2)).map(pointee);
        Summary {
            pointees: pointees.collect(),
            inputs,
            result,
        }
    }

    /// Traces all that can be reached in a function. Nesting lives in `open`, not on the stack.
    fn body(&mut self, body: BlockId, mut state: State) {
        let module = self.module;
        let mut next = module.first_inst(body);
        while let Some(inst) = next {
            self.control[inst] = state.control;
            let op = module.op(inst);
            if op.is_construct() {
                state = self.enter(inst, state);
                next = module.first_inst(module.blocks(inst)[0]);
            } else if op.is_terminator() {
                self.jump(inst, &state);
                let Some((first, there)) = self.after_block(module.parent(inst)) else {
                    return;
                };
                (next, state) = (Some(first), there);
            } else {
                self.instruction(inst, &mut state);
                next = module.next_inst(inst);
            }
        }
    }

    /// Opens a construct, and gives the state at the start of its first block.
    fn enter(&mut self, inst: InstId, mut entry: State) -> State {
        let module = self.module;
        let blocks = module.blocks(inst);
        let params = || blocks.iter().flat_map(|&block| module.block_params(block));
        for &value in params().chain(module.results(inst)) {
            self.values[value] = self.graph.add();
        }
        let (outer_control, operands) = (entry.control, module.operands(inst));
        let mut header = None;
        if module.op(inst) == Op::Loop {
            self.pass(operands, module.block_params(blocks[0]), entry.control);
            let written = (blocks.iter().flat_map(|&block| module.walk(block)))
                .flat_map(|inner| written_pointers(module, inner))
                .map(|pointer| module.root_of(pointer));
            let (merge, start) =
                Merge::loop_header(&mut self.graph, &self.variables, &entry, written);
            (header, entry) = (Some(merge), start);
        } else {
            entry.control = self.graph.join([entry.control, self.values[operands[0]]]);
            self.pass(&operands[1..], params(), entry.control);
        }
        self.open.push(Open {
            inst,
            outer_control,
            header,
            next_block: Merge::new(&entry),
            exit: Merge::new(&entry),
            escapes: None,
            entry: entry.clone(),
        });
        entry
    }

    /// The next instruction that can be reached after a block has ended, and the state there.
    fn after_block(&mut self, mut block: Option<BlockId>) -> Option<(InstId, State)> {
        let module = self.module;
        loop {
            let open = self.open.last_mut()?;
            if let Some(next) = module.next_block(block?) {
                if open.header.is_none() {
                    open.next_block.arrive(&mut self.graph, &open.entry);
                }
                let mut merge = std::mem::replace(&mut open.next_block, Merge::new(&open.entry));
                if let Some(state) = merge.take() {
                    return Some((module.first_inst(next)?, state));
                }
            }
            let mut closed = self.open.pop()?;
            if let Some(mut state) = closed.exit.take() {
                state.control = match closed.escapes {
                    Some(escapes) => self.graph.join([state.control, escapes]),
                    None => closed.outer_control,
                };
                return Some((module.next_inst(closed.inst)?, state));
            }
            block = module.parent(closed.inst);
        }
    }

    fn pass<'v>(
        &mut self,
        arguments: &[ValueId],
        params: impl IntoIterator<Item = &'v ValueId>,
        control: Node,
    ) {
        for (&argument, &param) in arguments.iter().zip(params) {
            self.graph.depend(self.values[param], self.values[argument]);
            self.graph.depend(self.values[param], control);
        }
    }

    fn jump(&mut self, inst: InstId, state: &State) {
        let module = self.module;
        let (op, operands) = (module.op(inst), module.operands(inst));
        if op == Op::Unreachable {
            return;
        }
        let depth = (self.open.iter()).rposition(|open| Some(open.inst) == op.target());
        for crossed in &mut self.open[depth.map_or(0, |depth| depth + 1)..] {
            let escapes = *crossed.escapes.get_or_insert_with(|| self.graph.add());
            self.graph.depend(escapes, state.control);
        }
        let Some(depth) = depth else {
            if op == Op::Return {
                self.returns.arrive(&mut self.graph, state);
                self.graph.depend(self.returned, state.control);
                for &value in operands {
                    self.graph.depend(self.returned, self.values[value]);
                }
            }
            return;
        };
        let target = self.open[depth].inst;
        match op {
            Op::Exit(_) => self.exit(depth, operands, state),
            Op::NextIteration(_) => self.repeat(depth, operands, state),
            Op::BreakIf(_) => {
                let mut state = state.clone();
                state.control = self.graph.join([state.control, self.values[operands[0]]]);
                let carried = module.block_params(module.blocks(target)[0]).len();
                let (next, results) = operands[1..].split_at(carried);
                self.repeat(depth, next, &state);
                self.exit(depth, results, &state);
            }
            _ => {
                let from = (module.outwards(inst))
                    .find(|&inner| module.enclosing(inner) == Some(target))
                    .and_then(|inner| module.parent(inner));
                if let Some(next) = from.and_then(|block| module.next_block(block)) {
                    self.pass(operands, module.block_params(next), state.control);
                }
                self.open[depth].next_block.arrive(&mut self.graph, state);
            }
        }
    }

    fn exit(&mut self, depth: usize, arguments: &[ValueId], state: &State) {
        let results = self.module.results(self.open[depth].inst);
        self.pass(arguments, results, state.control);
        self.open[depth].exit.arrive(&mut self.graph, state);
    }

    fn repeat(&mut self, depth: usize, arguments: &[ValueId], state: &State) {
        let body = self.module.blocks(self.open[depth].inst)[0];
        self.pass(arguments, self.module.block_params(body), state.control);
        if let Some(header) = &mut self.open[depth].header {
            header.arrive(&mut self.graph, state);
        }
    }

    fn instruction(&mut self, inst: InstId, state: &mut State) {
        let module = self.module;
        let (op, operands, result) = (module.op(inst), module.operands(inst), module.result(inst));
        if let Op::Call(callee) = op {
            return self.call(inst, callee, state);
        }
        let effects = module.effects(inst);
        let own = operands.iter().map(|&operand| self.values[operand]);
        let computed = match result.filter(|&value| op != Op::Var && (self.is_source)(value)) {
            Some(source) => self.graph.add_source(source),
            None if effects.contains(Effects::READS) => {
                let pointee = |&operand| self.variables.read(state, module.root_of(operand));
                self.graph.join(own.chain(operands.iter().map(pointee)))
            }
            None => self.graph.join(own),
        };
        match result {
            Some(var) if op == Op::Var => {
                (self.variables).declare(&mut self.graph, state, var, computed);
            }
            Some(value) => self.values[value] = computed,
            None => {}
        }
        for pointer in written_pointers(module, inst) {
            self.write(state, pointer, computed, op == Op::Store);
        }
    }

    fn write(&mut self, state: &mut State, pointer: ValueId, value: Node, overwrites: bool) {
        let var = self.module.root_of(pointer);
        let kept = match overwrites && var == pointer {
            true => Node::UNIFORM,
            false => self.variables.read(state, var),
        };
        // A store always makes a new node, even of a constant, so that merges see that the variable
        // changed.
        let content = self.graph.add();
        for part in [value, kept, self.values[pointer]] {
            self.graph.depend(content, part);
        }
        self.variables.write(&mut self.graph, state, var, content);
    }

    fn call(&mut self, inst: InstId, callee: FunctionId, state: &mut State) {
        let module = self.module;
        let arguments = module.operands(inst);
        let mut given = vec![state.control];
        for &argument in arguments {
            let pointee = self.variables.read(state, module.root_of(argument));
            given.extend([self.values[argument], pointee]);
        }
        let summary = std::mem::take(&mut self.summaries[callee]);
        for (&input, &node) in summary.inputs.iter().zip(&given) {
            self.graph.depend(input, node);
        }
        let apply = |graph: &mut Graph, output: &Output| {
            // The caller's control flow comes into play where its own paths meet.
            let inputs = (output.inputs.iter().filter(|&&position| position > 0))
                .map(|&position| given[position]);
            graph.join(inputs.chain([output.rest]))
        };
        if let Some(result) = module.result(inst) {
            self.values[result] = apply(&mut self.graph, &summary.result);
        }
        for (&argument, output) in arguments.iter().zip(&summary.pointees) {
            if let Some(output) = output {
                let content = apply(&mut self.graph, output);
                self.write(state, argument, content, true);
            }
        }
        self.summaries[callee] = summary;
    }
}

/// The operands that an instruction may write through.
fn written_pointers(module: &Module, inst: InstId) -> impl Iterator<Item = ValueId> + '_ {
    let writes = module.op(inst).effects().contains(Effects::WRITES);
    let operands = if writes { module.operands(inst) } else { &[] };
    (operands.iter().copied()).filter(|&operand| module.pointer(operand).is_some())
}
