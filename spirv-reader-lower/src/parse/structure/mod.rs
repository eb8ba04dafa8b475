//! Turns a function's blocks and branches into nested constructs.
//!
//! A header opens a construct, and makes its merge block a *target*. A branch to a target becomes
//! a jump that names the construct, however far out it is; the target's phis are the construct's
//! results. Any other branch has nowhere else to come from, so its block is read in place.
//!
//! The work that remains lies on an explicit stack, so nesting costs no recursion.

mod else_if;

use orchil_core_ir::{BlockId, InstFlags, InstId, LoopBlocks, Op as Ir, Position, TypeId, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Op, SelectionControl};

use super::flow_graph::{FlowGraph, Header, Node};
use super::words::{Instruction, Offset};
use super::{Parser, Values, instructions, refusals};
use crate::error::{Error, Result};
use crate::limits::Limit;

/// How a block that an open construct waits for is reached.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub jump: Ir,
    is_reached: bool,
}

impl Target {
    pub(super) fn new(jump: Ir) -> Self {
        Self {
            jump,
            is_reached: false,
        }
    }
}

/// Work that waits until what lies above it on the stack is done.
pub(super) enum Step {
    /// Fills `block`, starting with the branch from one node to another.
    Edge {
        block: BlockId,
        from: Node,
        to: Node,
    },
    /// Fills `block` starting with `node`, whose phis are the block's parameters.
    Case { block: BlockId, node: Node },
    /// Fills the continuing block of the loop that `header` opened.
    Continuing {
        blocks: LoopBlocks,
        header: Node,
        shadowed: Option<Target>,
    },
    /// Ends a case that may have jumped to the next.
    EndCase { switch: InstId, block: BlockId },
    /// Takes a block's values out of scope.
    Close(BlockId),
    /// Sets or clears a target.
    Retarget(Node, Option<Target>),
    /// Goes on after a construct. `follow` may have been the target of an outer one too.
    Resume {
        construct: InstId,
        follow: Option<Node>,
        shadowed: Option<Target>,
    },
}

/// A node to read at the builder's position, and the values of its phis.
pub(super) struct Arrival {
    node: Node,
    arguments: Values,
}

pub(super) struct Structurer<'s, 'a> {
    pub p: &'s mut Parser<'a>,
    pub graph: &'s FlowGraph,
    pub steps: Vec<Step>,
    pub targets: &'s mut [Option<Target>],
    /// The `fallthrough` jumps of the case that is being read, for each open switch.
    pub fallthroughs: FxHashMap<InstId, Vec<InstId>>,
    is_read: &'s mut [bool],
    depth: usize,
    deepest: usize,
    /// The terminator that is being read.
    terminator: Offset,
    /// The first one that nests past the limit, unless flattening else-if chains helps.
    too_deep: Option<Offset>,
}

/// How deeply a function may nest before its else-if chains are flattened.
const MAX_UNFLATTENED_NESTING: usize = 16_384;

/// Reads the blocks of a function at the builder's position.
pub(super) fn read(p: &mut Parser<'_>, graph: &FlowGraph) -> Result<()> {
    let body = p.scope.body;
    let mut structurer = Structurer {
        p,
        graph,
        steps: Vec::with_capacity(graph.blocks.len() - 1),
        targets: &mut graph.per_node(None),
        fallthroughs: FxHashMap::default(),
        is_read: &mut graph.per_node(false),
        depth: 0,
        deepest: 0,
        terminator: graph[Node::ENTRY].terminator,
        too_deep: None,
    };
    let mut next = Some(Arrival {
        node: Node::ENTRY,
        arguments: Values::new(),
    });
    loop {
        while let Some(arrival) = next {
            let terminator = graph[arrival.node].terminator;
            structurer.terminator = terminator;
            next = structurer
                .read_node(&arrival)
                .map_err(|error| error.at_offset(terminator))?;
        }
        match structurer.steps.pop() {
            Some(step) => next = structurer.take(step)?,
            None => break,
        }
    }
    if structurer.deepest >= else_if::SHORTEST_FLATTENED {
        let p = &mut *structurer.p;
        let depth = else_if::flatten(p.b.module, body, &mut p.budget)?;
        structurer.check_nesting(depth)?;
    }
    Ok(())
}

impl Structurer<'_, '_> {
    fn take(&mut self, step: Step) -> Result<Option<Arrival>> {
        match step {
            Step::Edge { block, from, to } => {
                self.fill(block);
                let terminator = self.graph[from].terminator;
                return self
                    .branch(from, to)
                    .map_err(|error| error.at_offset(terminator));
            }
            Step::Case { block, node } => {
                self.fill(block);
                let arguments = self.p.b.module.block_params(block).into();
                return Ok(Some(Arrival { node, arguments }));
            }
            Step::Continuing {
                blocks,
                header,
                shadowed,
            } => {
                return Ok(self.start_continuing(blocks, header, shadowed));
            }
            Step::Resume {
                construct,
                follow,
                shadowed,
            } => {
                return Ok(self.resume(construct, follow, shadowed));
            }
            Step::EndCase { switch, block } => self.end_case(switch, block),
            Step::Close(block) => self.p.scope.close(block),
            Step::Retarget(node, target) => self.targets[node.index()] = target,
        }
        Ok(None)
    }

    /// Moves the builder into an empty block, whose values stay in scope until it is full.
    fn fill(&mut self, block: BlockId) {
        self.p.scope.open(block);
        self.p.move_to(block);
        self.steps.push(Step::Close(block));
    }

    fn read_node(&mut self, arrival: &Arrival) -> Result<Option<Arrival>> {
        let node = arrival.node;
        let block = &self.graph[node];
        if std::mem::replace(&mut self.is_read[node.index()], true) {
            let reason = format!(
                "the control flow into block %{} is not structured",
                block.label.0
            );
            return Err(Error::invalid(reason));
        }
        match block.header {
            Header::Loop { merge, continuing } => {
                let body = self.open_loop(arrival, merge, continuing)?;
                self.bind_phis(node, &Values::from(self.p.b.module.block_params(body)))?;
            }
            _ => self.bind_phis(node, &arrival.arguments)?,
        }
        instructions::read_run(self.p, block.body.clone())?;
        self.read_terminator(node, self.p.words.instruction(block.terminator)?)
    }

    #[inline]
    fn bind_phis(&mut self, node: Node, values: &[ValueId]) -> Result<()> {
        for (phi, &value) in self.graph.phis(node).iter().zip(values) {
            self.p
                .define_result(phi.ty, phi.id, value)
                .map_err(|error| error.at_offset(phi.offset))?;
        }
        Ok(())
    }

    /// The types of a node's phis.
    pub(super) fn phi_types(&self, node: Node) -> Result<SmallVec<[TypeId; 8]>> {
        let mut types = SmallVec::new();
        for phi in self.graph.phis(node) {
            let is_data = |&ty: &TypeId| self.p.b.module.types.is_data(ty);
            let ty = self.p.value_type(phi.ty).and_then(|ty| {
                Some(ty)
                    .filter(is_data)
                    .ok_or_else(refusals::unresolved_root)
            });
            types.push(ty.map_err(|error| error.at_offset(phi.offset))?);
        }
        Ok(types)
    }

    /// The values that the phis of `to` take on the edge from `from`.
    #[inline]
    pub(super) fn arguments(&mut self, from: Node, to: Node) -> Result<Values> {
        let mut arguments = Values::new();
        for phi in self.graph.phis(to) {
            let value = self
                .graph
                .incoming(from, to, phi.id)
                .and_then(|id| self.p.value(id))
                .and_then(|value| self.p.as_data(value));
            arguments.push(value.map_err(|error| error.at_offset(phi.offset))?);
        }
        Ok(arguments)
    }

    fn branch(&mut self, from: Node, to: Node) -> Result<Option<Arrival>> {
        let arguments = self.arguments(from, to)?;
        Ok(self.arrive(to, arguments))
    }

    /// Jumps to a node if it is a target. Otherwise it is the next to read.
    #[inline]
    fn arrive(&mut self, node: Node, arguments: Values) -> Option<Arrival> {
        let Some(target) = &mut self.targets[node.index()] else {
            return Some(Arrival { node, arguments });
        };
        target.is_reached = true;
        let jump = self.p.b.effect(target.jump, &arguments);
        if let Ir::Fallthrough(switch) = target.jump {
            self.fallthroughs.entry(switch).or_default().push(jump);
        }
        None
    }

    fn note_nesting(&mut self, depth: usize) -> Result<()> {
        self.deepest = self.deepest.max(depth);
        if depth > Limit::Nesting.maximum() {
            self.too_deep.get_or_insert(self.terminator);
        }
        match depth > MAX_UNFLATTENED_NESTING {
            true => self.check_nesting(depth),
            false => Ok(()),
        }
    }

    fn check_nesting(&self, depth: usize) -> Result<()> {
        let offset = self.too_deep.unwrap_or(self.terminator);
        (Limit::Nesting.check(depth)).map_err(|error| error.at_offset(offset))
    }

    /// Notes that a construct has begun, and that control goes on at `follow` after it.
    pub(super) fn open(&mut self, construct: InstId, follow: Option<Node>) -> Result<()> {
        self.depth += 1;
        self.note_nesting(self.depth)?;
        let mut shadowed = None;
        if let Some(follow) = follow {
            for &ty in &self.phi_types(follow)? {
                self.p.b.module.add_result(construct, ty);
            }
            shadowed = self.targets[follow.index()].replace(Target::new(Ir::Exit(construct)));
        }
        self.steps.push(Step::Resume {
            construct,
            follow,
            shadowed,
        });
        Ok(())
    }

    fn resume(
        &mut self,
        construct: InstId,
        follow: Option<Node>,
        shadowed: Option<Target>,
    ) -> Option<Arrival> {
        self.depth -= 1;
        self.p.move_to(self.p.b.module.parent(construct)?);
        if let Some(follow) = follow {
            let target = std::mem::replace(&mut self.targets[follow.index()], shadowed);
            if target.is_some_and(|target| target.is_reached) {
                return self.arrive(follow, self.p.b.module.results(construct).into());
            }
        }
        self.p.b.effect(Ir::Unreachable, &[]);
        None
    }

    /// Starts a loop, moves the builder into its body, and returns that.
    fn open_loop(&mut self, header: &Arrival, merge: Node, continuing: Node) -> Result<BlockId> {
        self.phi_types(header.node)?;
        let blocks = self.p.b.repeat(&header.arguments);
        self.hint(blocks.inst, header.node);
        self.open(blocks.inst, Some(merge))?;
        for ty in self.phi_types(continuing)? {
            self.p.b.module.add_block_param(blocks.continuing, ty);
        }
        let target = Target::new(Ir::Continue(blocks.inst));
        let shadowed = self.targets[continuing.index()].replace(target);
        self.steps.push(Step::Continuing {
            blocks,
            header: header.node,
            shadowed,
        });
        self.fill(blocks.body);
        Ok(blocks.body)
    }

    fn start_continuing(
        &mut self,
        blocks: LoopBlocks,
        header: Node,
        shadowed: Option<Target>,
    ) -> Option<Arrival> {
        let Header::Loop {
            continuing: node, ..
        } = self.graph[header].header
        else {
            return None;
        };
        self.p.scope.keep_params(blocks.body);
        self.steps.push(Step::Close(blocks.body));
        self.fill(blocks.continuing);

        let target = std::mem::replace(&mut self.targets[node.index()], shadowed);
        let is_reached = target.is_some_and(|target| target.is_reached);
        let source = if is_reached {
            blocks.continuing
        } else {
            blocks.body
        };
        let arguments = Values::from(self.p.b.module.block_params(source));
        if node == header || !is_reached {
            self.p.b.effect(Ir::NextIteration(blocks.inst), &arguments);
            return None;
        }
        self.targets[header.index()] = Some(Target::new(Ir::NextIteration(blocks.inst)));
        self.steps.push(Step::Retarget(header, None));
        Some(Arrival { node, arguments })
    }

    /// Passes on whether a header asks for its construct to be flattened or unrolled.
    pub(super) fn hint(&mut self, construct: InstId, header: Node) {
        // A loop's two hints have the same bits as a selection's. Its others, like branch weights and
        // function controls, only advise an optimiser or promise something.
        let control = SelectionControl::from_bits_truncate(self.graph[header].control);
        let flags = match control {
            SelectionControl::FLATTEN => InstFlags::FLATTEN,
            SelectionControl::DONT_FLATTEN => InstFlags::DONT_FLATTEN,
            _ => InstFlags::empty(),
        };
        self.p.b.module.set_flags(construct, flags);
    }

    fn read_terminator(
        &mut self,
        node: Node,
        mut terminator: Instruction<'_>,
    ) -> Result<Option<Arrival>> {
        if !matches!(
            terminator.op,
            Op::Branch | Op::BranchConditional | Op::Switch
        ) {
            instructions::read_run(self.p, terminator.offset..terminator.next())?;
            return Ok(None);
        }
        // Where paths from here meet, last first. The branch itself ends at the earliest.
        let mut follows = SmallVec::<[Node; 2]>::new();
        if let Header::Selection { merge } = self.graph[node].header {
            follows.push(merge);
        }
        follows.extend(self.graph[node].joins.iter().rev().copied());

        let successors = self.graph.successors(node);
        let is_switch = terminator.op == Op::Switch;
        let has_choice = is_switch || successors.first() != successors.last();
        let own = if has_choice { follows.pop() } else { None };
        for follow in follows {
            let block = self.open_once(follow)?;
            self.fill(block);
        }
        match *successors {
            _ if is_switch => self.open_switch(node, terminator, own).map(|()| None),
            [if_true, if_false] if has_choice => {
                let condition = self.p.operand(&mut terminator)?;
                self.choose(node, condition, [if_true, if_false], own)
            }
            _ => self.branch(node, successors[0]),
        }
    }

    fn choose(
        &mut self,
        from: Node,
        condition: ValueId,
        arms: [Node; 2],
        follow: Option<Node>,
    ) -> Result<Option<Arrival>> {
        let jumps = arms.map(|arm| self.targets[arm.index()].map(|target| target.jump));
        match (follow, jumps) {
            (None, [Some(Ir::NextIteration(a)), Some(Ir::Exit(b))]) if a == b => {
                let condition = self.p.b.not(condition);
                self.break_if(a, condition, from, arms)
            }
            (None, [Some(Ir::Exit(a)), Some(Ir::NextIteration(b))]) if a == b => {
                self.break_if(a, condition, from, [arms[1], arms[0]])
            }
            (None, [Some(jump), other]) if other.is_none() || !self.ends_naturally(jump) => {
                self.jump_if(condition, true, from, arms[0])?;
                self.branch(from, arms[1])
            }
            (None, [_, Some(_)]) => {
                self.jump_if(condition, false, from, arms[1])?;
                self.branch(from, arms[0])
            }
            _ => {
                let blocks = self.p.b.branch(condition);
                if let Header::Selection { .. } = self.graph[from].header {
                    self.hint(blocks.inst, from);
                }
                self.open(blocks.inst, follow)?;
                for (block, to) in [(blocks.if_false, arms[1]), (blocks.if_true, arms[0])] {
                    self.steps.push(Step::Edge { block, from, to });
                }
                Ok(None)
            }
        }
    }

    /// Whether a jump is what running off the end of the builder's block would do in a text language.
    fn ends_naturally(&self, jump: Ir) -> bool {
        let module = &*self.p.b.module;
        let Position::End(block) = self.p.b.position else {
            return false;
        };
        let owner = jump.target().filter(|&construct| {
            module.owner(block) == orchil_core_ir::BlockOwner::Construct(construct)
        });
        owner.is_some_and(|owner| !matches!(jump, Ir::Exit(_)) || module.op(owner) == Ir::If)
    }

    /// An `if` that only jumps to a target, when the condition equals `taken`.
    fn jump_if(&mut self, condition: ValueId, taken: bool, from: Node, to: Node) -> Result<()> {
        self.note_nesting(self.depth + 1)?;
        let blocks = self.p.b.branch(condition);
        let (jumping, staying) = match taken {
            true => (blocks.if_true, blocks.if_false),
            false => (blocks.if_false, blocks.if_true),
        };
        self.p.b.inside(staying).exit(blocks.inst, &[]);
        let outside = std::mem::replace(&mut self.p.b.position, Position::End(jumping));
        self.branch(from, to)?;
        self.p.b.position = outside;
        Ok(())
    }

    fn break_if(
        &mut self,
        construct: InstId,
        condition: ValueId,
        from: Node,
        [header, merge]: [Node; 2],
    ) -> Result<Option<Arrival>> {
        let mut operands = Values::from_slice(&[condition]);
        operands.extend(self.arguments(from, header)?);
        operands.extend(self.arguments(from, merge)?);
        self.p.b.effect(Ir::BreakIf(construct), &operands);
        if let Some(target) = &mut self.targets[merge.index()] {
            target.is_reached = true;
        }
        Ok(None)
    }
}
