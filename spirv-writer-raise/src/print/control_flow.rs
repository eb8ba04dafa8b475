//! Constructs become headers and merge blocks; block parameters and results become phis.

use orchil_core_ir::{BlockId, InstFlags, InstId, Op, ValueId};
use smallvec::SmallVec;
use spirv::{LoopControl, Op as Spv, SelectionControl, Word};

use super::constants::literal;
use super::{Printer, Words};

const MAX_CASES: usize = 16_383;

/// The length of a phi with two edges.
const LOOP_PHI_WORDS: usize = 7;

/// One way into a block.
struct Edge {
    from: Word,
    arguments: Words,
}

/// A block that has a label but has not been written yet, and the ways into it so far.
#[derive(Default)]
struct Target {
    label: Word,
    edges: SmallVec<[Edge; 2]>,
}

/// A construct whose blocks are being written.
struct Open {
    inst: InstId,
    merge: Target,
    /// A loop's continuing block, or a switch's next case.
    next: Target,
    /// A loop's header. Its phis are written before its back edge is known.
    header: Target,
}

/// Where the printer is within a function's control flow.
#[derive(Default)]
pub(super) struct Flow {
    /// The label of the current block.
    pub(super) label: Word,
    open: Vec<Open>,
}

impl Printer<'_> {
    pub(super) fn block(&mut self, block: BlockId) {
        let module = self.module;
        for inst in module.insts(block) {
            self.subject = Some(inst.into());
            if module.shows_source_locations() {
                self.locate(inst);
            }
            match module.op(inst) {
                Op::If => self.selection(inst),
                Op::Loop => self.repetition(inst),
                Op::Switch => self.switch(inst),
                _ => self.instruction(inst),
            }
        }
    }

    /// Writes a terminator that names a construct.
    pub(super) fn jump(&mut self, inst: InstId, construct: InstId) {
        let operands = self.operand_ids(inst);
        let from = self.flow.label;
        let enter = |target: &mut Target, arguments: &[Word]| {
            let arguments = arguments.into();
            target.edges.push(Edge { from, arguments });
            target.label
        };
        let Some(open) = self
            .flow
            .open
            .iter_mut()
            .rfind(|open| open.inst == construct)
        else {
            return self.refuse(
                "a jump to a construct that is not around it",
                "validate the module",
            );
        };
        let label = match self.module.op(inst) {
            Op::Exit(_) => enter(&mut open.merge, &operands),
            Op::NextIteration(_) => enter(&mut open.header, &operands),
            Op::BreakIf(_) => {
                let first_result = operands.len() - self.module.results(construct).len();
                let done = enter(&mut open.merge, &operands[first_result..]);
                let again = enter(&mut open.header, &operands[1..first_result]);
                return self
                    .code
                    .push(Spv::BranchConditional, &[operands[0], done, again]);
            }
            _ => enter(&mut open.next, &operands),
        };
        self.code.push(Spv::Branch, &[label]);
    }

    fn new_target(&mut self) -> Target {
        Target {
            label: self.new_id(),
            edges: SmallVec::new(),
        }
    }

    fn begin_block(&mut self, label: Word) {
        self.code.push(Spv::Label, &[label]);
        self.flow.label = label;
    }

    /// Starts a block all of whose edges are known, and defines the values that they pass.
    fn begin_target(&mut self, target: &Target, receivers: &[ValueId]) {
        self.begin_block(target.label);
        for (index, &receiver) in receivers.iter().enumerate() {
            self.require_arithmetic(self.module.ty(receiver));
            let head = [self.type_id(self.module.ty(receiver)), self.bind(receiver)];
            let edges = target.edges.iter();
            let sources: Words = edges.flat_map(|e| [e.arguments[index], e.from]).collect();
            match sources.is_empty() {
                true => self.code.push(Spv::Undef, &head),
                false => self.code.push_parts(Spv::Phi, &[&head, &sources]),
            }
        }
    }

    /// Opens a construct, and returns its depth.
    fn open(&mut self, inst: InstId) -> usize {
        let merge = self.new_target();
        self.flow.open.push(Open {
            inst,
            merge,
            next: Target::default(),
            header: Target::default(),
        });
        self.flow.open.len() - 1
    }

    fn close(&mut self) {
        if let Some(open) = self.flow.open.pop() {
            self.begin_target(&open.merge, self.module.results(open.inst));
        }
    }

    fn selection_merge(&mut self, inst: InstId, depth: usize) {
        let flags = self.module.flags(inst);
        let control = if flags.contains(InstFlags::FLATTEN) {
            SelectionControl::FLATTEN
        } else if flags.contains(InstFlags::DONT_FLATTEN) {
            SelectionControl::DONT_FLATTEN
        } else {
            SelectionControl::NONE
        };
        let merge = self.flow.open[depth].merge.label;
        self.code
            .push(Spv::SelectionMerge, &[merge, control.bits()]);
    }

    fn selection(&mut self, inst: InstId) {
        let depth = self.open(inst);
        let labels = self.selection_header(inst, depth);
        for (&block, label) in self.module.blocks(inst).iter().zip(labels) {
            if label != self.flow.open[depth].merge.label {
                self.begin_block(label);
                self.block(block);
            }
        }
        self.close();
    }

    /// Branches to the blocks of an `if`, and returns their labels. One block that only exits
    /// needs no label: the branch goes straight to the merge block.
    fn selection_header(&mut self, inst: InstId, depth: usize) -> [Word; 2] {
        let module = self.module;
        let mut labels = [0; 2];
        for (label, &block) in labels.iter_mut().zip(module.blocks(inst)).rev() {
            let exit = module.first_inst(block).filter(|&first| {
                module.op(first) == Op::Exit(inst) && self.flow.open[depth].merge.edges.is_empty()
            });
            *label = match exit {
                Some(exit) => {
                    let (from, arguments) = (self.flow.label, self.operand_ids(exit));
                    let merge = &mut self.flow.open[depth].merge;
                    merge.edges.push(Edge { from, arguments });
                    merge.label
                }
                None => self.new_id(),
            };
        }
        let condition = self.id(module.operand(inst, 0));
        self.selection_merge(inst, depth);
        self.code
            .push(Spv::BranchConditional, &[condition, labels[0], labels[1]]);
        labels
    }

    fn repetition(&mut self, inst: InstId) {
        let module = self.module;
        let &[body, continuing] = module.blocks(inst) else {
            return;
        };
        let depth = self.open(inst);
        let first_phi = self.loop_header(inst, depth, module.block_params(body));
        self.block(body);
        self.begin_next(depth, Target::default(), continuing);
        self.block(continuing);
        self.complete_phis(depth, first_phi);
        self.close();
    }

    /// Writes a loop's header, whose phis name the first edge twice for now, and starts its body.
    /// Returns the position of the first phi.
    fn loop_header(&mut self, inst: InstId, depth: usize, params: &[ValueId]) -> usize {
        let mut header = self.new_target();
        for _ in 0..2 {
            let (from, arguments) = (self.flow.label, self.operand_ids(inst));
            header.edges.push(Edge { from, arguments });
        }
        self.code.push(Spv::Branch, &[header.label]);
        self.begin_target(&header, params);
        let first_phi = self.code.words.len() - params.len() * LOOP_PHI_WORDS;
        header.edges.clear();

        let flags = self.module.flags(inst);
        let control = if flags.contains(InstFlags::FLATTEN) {
            LoopControl::UNROLL
        } else if flags.contains(InstFlags::DONT_FLATTEN) {
            LoopControl::DONT_UNROLL
        } else {
            LoopControl::NONE
        };
        let (body, continuing) = (self.new_id(), self.new_target());
        let open = &mut self.flow.open[depth];
        let operands = [open.merge.label, continuing.label, control.bits()];
        open.header = header;
        open.next = continuing;
        self.code.push(Spv::LoopMerge, &operands);
        self.code.push(Spv::Branch, &[body]);
        self.begin_block(body);
        first_phi
    }

    /// Puts a loop's back edge into the phis of its header.
    fn complete_phis(&mut self, depth: usize, first_phi: usize) {
        let [edge] = self.flow.open[depth].header.edges.as_slice() else {
            return self.refuse(
                "a loop that does not go back to its start from exactly one place",
                "end the continuing block with `next_iteration` or `break_if`",
            );
        };
        let (phis, _) = self.code.words[first_phi..].as_chunks_mut::<LOOP_PHI_WORDS>();
        for ([.., value, from], &argument) in phis.iter_mut().zip(&edge.arguments) {
            (*value, *from) = (argument, edge.from);
        }
    }

    /// Starts the continuing block or the next case, and makes `following` the next.
    fn begin_next(&mut self, depth: usize, following: Target, block: BlockId) {
        let target = std::mem::replace(&mut self.flow.open[depth].next, following);
        self.begin_target(&target, self.module.block_params(block));
    }

    fn switch(&mut self, inst: InstId) {
        let depth = self.open(inst);
        let mut targets = self.switch_header(inst, depth).into_iter();
        self.flow.open[depth].next = targets.next().unwrap_or_default();
        for &block in self.module.blocks(inst) {
            self.begin_next(depth, targets.next().unwrap_or_default(), block);
            self.block(block);
        }
        self.close();
    }

    /// Branches to the cases, and returns a target for each.
    fn switch_header(&mut self, inst: InstId, depth: usize) -> Vec<Target> {
        let module = self.module;
        let ids = self.operand_ids(inst);
        let selector = module.ty(module.operand(inst, 0));
        self.require_arithmetic(selector);

        let mut operands = vec![ids[0], self.flow.open[depth].merge.label];
        let mut arguments = ids[1..].iter().copied();
        let mut targets = Vec::new();
        for (case, &block) in module.cases(inst).iter().zip(module.blocks(inst)) {
            let mut target = self.new_target();
            let count = module.block_params(block).len();
            let arguments = arguments.by_ref().take(count).collect();
            if case.is_default || !case.values.is_empty() {
                let from = self.flow.label;
                target.edges.push(Edge { from, arguments });
            }
            if case.is_default {
                operands[1] = target.label;
            }
            for &bits in &case.values {
                operands.extend(
                    selector
                        .as_scalar()
                        .into_iter()
                        .flat_map(|s| literal(s, bits)),
                );
                operands.push(target.label);
            }
            targets.push(target);
        }
        let count = module.cases(inst).iter().map(|c| c.values.len()).sum();
        self.limit("the number of a switch's cases", count, MAX_CASES);
        self.selection_merge(inst, depth);
        self.code.push(Spv::Switch, &operands);
        targets
    }
}
