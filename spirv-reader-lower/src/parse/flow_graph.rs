//! The control flow graph of one function, as far as structuring needs it.
//!
//! Merge instructions say where most constructs end. They do not mention a block where two paths
//! meet before the merge block, so such *joins* are found here and given to their dominator.

use std::ops::Range;

use smallvec::SmallVec;
use spirv::Op;

use super::Parser;
use super::landmarks::WideIntegers;
use super::words::{Id, Instruction, Offset};
use crate::error::{Error, Result};

/// A block, by its position in the function. The entry block is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node(u32);

impl Node {
    pub(super) const ENTRY: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A list with about one item for each block. Most functions have few.
pub(super) type PerNode<T> = SmallVec<[T; 16]>;

/// The construct that a block declares. `T` is a label until all the blocks are known.
#[derive(Clone, Copy, Debug)]
pub(super) enum Header<T = Node> {
    None,
    Selection { merge: T },
    Loop { merge: T, continuing: T },
}

pub(super) struct BasicBlock {
    pub label: Id,
    /// The instructions between the label and the terminator.
    pub body: Range<Offset>,
    pub terminator: Offset,
    pub is_switch: bool,
    pub header: Header,
    /// The control mask of the merge instruction.
    pub control: u32,
    /// Undeclared joins that this block dominates immediately, first to run first.
    pub joins: SmallVec<[Node; 2]>,
    /// For a case of a switch: the case that it falls into.
    pub falls_into: Option<Node>,
    successors: Range<usize>,
    phis: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Phi {
    pub id: Id,
    pub ty: Id,
    pub offset: Offset,
}

/// The value that one phi takes on one edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Incoming {
    to: Node,
    from: Id,
    phi: Id,
    value: Id,
}

/// The graph of the function that was scanned last. Its storage is used again for the next.
#[derive(Default)]
pub(super) struct FlowGraph {
    pub(super) blocks: Vec<BasicBlock>,
    successors: PerNode<Node>,
    phis: Vec<Phi>,
    /// Sorted for binary search, since a block may have thousands of predecessors.
    incoming: Vec<Incoming>,
    /// Each label with its block, sorted.
    labels: PerNode<(Id, Node)>,
    headers: PerNode<Header<Id>>,
    targets: PerNode<Id>,
}

impl std::ops::Index<Node> for FlowGraph {
    type Output = BasicBlock;

    fn index(&self, node: Node) -> &BasicBlock {
        &self.blocks[node.index()]
    }
}

impl FlowGraph {
    /// Scans the blocks of a function, which fill `range`.
    pub(super) fn scan(&mut self, p: &mut Parser<'_>, range: Range<Offset>) -> Result<()> {
        self.blocks.clear();
        self.successors.clear();
        self.phis.clear();
        self.incoming.clear();
        self.labels.clear();
        self.headers.clear();
        self.targets.clear();

        let mut landmarks = p.landmarks.within(range.clone());
        // A block has at least a label and a terminator.
        self.blocks.reserve(landmarks.len() / 2);
        let mut offset = range.start;
        while offset < range.end {
            let mut instruction = p.words.instruction(offset)?;
            offset = instruction.next();
            match instruction.op {
                Op::Label => {
                    offset = self.scan_block(p, &mut landmarks, instruction.id()?, offset)?
                }
                Op::Line | Op::NoLine | Op::Nop | Op::ExtInst => {}
                _ => {
                    let error = Error::invalid("an instruction is outside any block");
                    return Err(error.at_offset(instruction.offset));
                }
            }
        }
        self.resolve_labels()?;
        self.incoming.sort_unstable();
        if self.blocks.len() > 1 {
            super::joins::find(self, &mut p.budget)?;
        }
        Ok(())
    }

    /// Scans one block, and returns the offset after its terminator.
    fn scan_block(
        &mut self,
        p: &Parser<'_>,
        landmarks: &mut &[Offset],
        label: Id,
        start: Offset,
    ) -> Result<Offset> {
        let node = Node(self.blocks.len() as u32);
        let (first_phi, first_target) = (self.phis.len(), self.targets.len());
        let (mut header, mut control) = (Header::None, 0);
        let mut offset = start;
        let mut instruction = loop {
            // `OpFunctionEnd` is a landmark too, so there is always a next one.
            while landmarks.first().is_some_and(|&first| first < offset) {
                landmarks.split_off_first();
            }
            let mut instruction = p
                .words
                .instruction(landmarks.first().copied().unwrap_or(p.words.end()))?;
            offset = instruction.next();
            match instruction.op {
                Op::Phi => self.scan_phi(node, instruction),
                Op::SelectionMerge | Op::LoopMerge => scan_merge(&mut instruction).map(|merge| {
                    (header, control) = (merge, instruction.optional_word().unwrap_or(0));
                }),
                Op::Label | Op::FunctionEnd => Err(Error::invalid("a block has no terminator")),
                _ => break instruction,
            }
            .map_err(|error| error.at_offset(instruction.offset))?;
        };
        self.scan_terminator(&mut instruction, &p.wide_integers)
            .map_err(|error| error.at_offset(instruction.offset))?;

        self.labels.push((label, node));
        self.headers.push(header);
        self.blocks.push(BasicBlock {
            label,
            body: start..instruction.offset,
            terminator: instruction.offset,
            is_switch: instruction.op == Op::Switch,
            header: Header::None,
            control,
            joins: SmallVec::new(),
            falls_into: None,
            successors: first_target..self.targets.len(),
            phis: first_phi..self.phis.len(),
        });
        Ok(offset)
    }

    fn scan_phi(&mut self, to: Node, mut instruction: Instruction<'_>) -> Result<()> {
        let (ty, id) = (instruction.id()?, instruction.id()?);
        let offset = instruction.offset;
        self.phis.push(Phi { id, ty, offset });
        while let Some(value) = instruction.optional_id() {
            self.incoming.push(Incoming {
                to,
                from: instruction.id()?,
                phi: id,
                value,
            });
        }
        Ok(())
    }

    fn scan_terminator(
        &mut self,
        instruction: &mut Instruction<'_>,
        wide_integers: &WideIntegers,
    ) -> Result<()> {
        match instruction.op {
            Op::Branch => self.targets.push(instruction.id()?),
            Op::BranchConditional => {
                let _condition = instruction.id()?;
                self.targets.extend([instruction.id()?, instruction.id()?]);
            }
            Op::Switch => {
                let wide = wide_integers.contains(instruction.id()?);
                self.targets.push(instruction.id()?);
                while !instruction.operands.is_empty() {
                    instruction.number(wide)?;
                    self.targets.push(instruction.id()?);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn resolve_labels(&mut self) -> Result<()> {
        self.labels.sort_unstable();
        let labels = &self.labels[..];
        for (block, header) in self.blocks.iter_mut().zip(&self.headers) {
            let terminator = block.terminator;
            let node = |label: Id| match labels.binary_search_by_key(&label, |&(id, _)| id) {
                Ok(found) => Ok(labels[found].1),
                Err(_) => Err(
                    Error::invalid(format!("%{} is no block of this function", label.0))
                        .at_offset(terminator),
                ),
            };
            block.header = match *header {
                Header::None => Header::None,
                Header::Selection { merge } => Header::Selection {
                    merge: node(merge)?,
                },
                Header::Loop { merge, continuing } => Header::Loop {
                    merge: node(merge)?,
                    continuing: node(continuing)?,
                },
            };
            for &target in &self.targets[block.successors.clone()] {
                self.successors.push(node(target)?);
            }
        }
        Ok(())
    }

    /// A table that holds `value` for each block.
    pub(super) fn per_node<T: Clone>(&self, value: T) -> PerNode<T> {
        PerNode::from_elem(value, self.blocks.len())
    }

    /// The targets of a block's terminator, in operand order.
    pub(super) fn successors(&self, node: Node) -> &[Node] {
        &self.successors[self[node].successors.clone()]
    }

    pub(super) fn phis(&self, node: Node) -> &[Phi] {
        &self.phis[self[node].phis.clone()]
    }

    /// The value that `phi`, a phi of `to`, takes when control comes from `from`.
    pub(super) fn incoming(&self, from: Node, to: Node, phi: Id) -> Result<Id> {
        let from = self[from].label;
        let found = self
            .incoming
            .binary_search_by_key(&(to, from, phi), |edge| (edge.to, edge.from, edge.phi));
        found.map(|index| self.incoming[index].value).map_err(|_| {
            Error::invalid(format!("phi %{} has no value for block %{}", phi.0, from.0))
        })
    }
}

fn scan_merge(instruction: &mut Instruction<'_>) -> Result<Header<Id>> {
    let merge = instruction.id()?;
    Ok(match instruction.op {
        Op::LoopMerge => Header::Loop {
            merge,
            continuing: instruction.id()?,
        },
        _ => Header::Selection { merge },
    })
}
