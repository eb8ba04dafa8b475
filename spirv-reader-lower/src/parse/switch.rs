//! Switches: grouping and ordering their cases, and falling from one into the next.

use orchil_core_ir::{BlockId, Builder, Case, InstId, Op as Ir, Position};

use super::Values;
use super::flow_graph::Node;
use super::structure::{Step, Structurer, Target};
use super::words::Instruction;
use crate::error::{Error, Result};

/// One block of a switch.
struct Arm {
    node: Node,
    case: Case,
    is_fallen_into: bool,
}

impl Structurer<'_, '_> {
    /// Starts the switch that ends `header`, and leaves its cases on the stack.
    pub(super) fn open_switch(
        &mut self,
        header: Node,
        mut instruction: Instruction<'_>,
        follow: Option<Node>,
    ) -> Result<()> {
        let selector_id = instruction.id()?;
        let selector = self.p.value(selector_id)?;
        let scalar = self.p.ty(selector).as_scalar();
        let scalar = scalar.ok_or_else(|| Error::invalid("a switch needs an integer"))?;
        let is_wide = self.p.wide_integers.contains(selector_id);

        let mut labels = Vec::new();
        for (position, &node) in self.graph.successors(header).iter().enumerate() {
            let value = (position > 0)
                .then(|| instruction.number(is_wide))
                .transpose()?;
            let _label = instruction.id()?;
            labels.push((node, value.map(|bits| bits & scalar.mask())));
        }
        let arms = self.in_falling_order(group(labels));

        let mut operands = Values::from_slice(&[selector]);
        for arm in arms.iter().filter(|arm| arm.is_fallen_into) {
            operands.extend(self.arguments(header, arm.node)?);
        }
        let switch = self.p.b.effect(Ir::Switch, &operands);
        self.hint(switch, header);
        self.open(switch, follow)?;

        let first_step = self.steps.len();
        for arm in arms {
            self.add_case(switch, header, arm)?;
        }
        self.steps[first_step..].reverse();
        Ok(())
    }

    /// Adds a case's block, and pushes its steps in the order in which they are to be taken.
    fn add_case(&mut self, switch: InstId, header: Node, arm: Arm) -> Result<()> {
        let node = arm.node;
        let block = self.p.b.module.add_case(switch, arm.case);
        let next = self.graph[node]
            .falls_into
            .filter(|_| self.targets[node.index()].is_none());
        let falling = Target::new(Ir::Fallthrough(switch));
        self.steps
            .extend(next.map(|next| Step::Retarget(next, Some(falling))));
        if arm.is_fallen_into {
            for ty in self.phi_types(node)? {
                self.p.b.module.add_block_param(block, ty);
            }
            self.steps.push(Step::Case { block, node });
        } else {
            self.steps.push(Step::Edge {
                block,
                from: header,
                to: node,
            });
        }
        if let Some(next) = next {
            self.steps.push(Step::EndCase { switch, block });
            self.steps.push(Step::Retarget(next, None));
        }
        Ok(())
    }

    /// Puts each case directly before the one that it falls into. `arms` is sorted by node.
    fn in_falling_order(&self, mut arms: Vec<Arm>) -> Vec<Arm> {
        let position = |node| arms.binary_search_by_key(&node, |arm| arm.node).ok();
        let next: Vec<Option<usize>> = (arms.iter())
            .map(|arm| self.graph[arm.node].falls_into.and_then(position))
            .collect();
        for &index in next.iter().flatten() {
            arms[index].is_fallen_into = true;
        }
        let firsts: Vec<usize> = (0..arms.len())
            .filter(|&index| !arms[index].is_fallen_into)
            .collect();
        let chain = |first| std::iter::successors(Some(first), |&index| next[index]);
        let mut arms: Vec<Option<Arm>> = arms.into_iter().map(Some).collect();
        let order = firsts.into_iter().flat_map(chain);
        order.filter_map(|index| arms[index].take()).collect()
    }

    /// Starts a construct that runs its one block once, so that code in it can jump to `follow`.
    pub(super) fn open_once(&mut self, follow: Node) -> Result<BlockId> {
        let (switch, block) = run_once(&mut self.p.b);
        self.open(switch, Some(follow))?;
        Ok(block)
    }

    /// Only a case's own terminator may fall through. If code nested in it does, the case's
    /// content moves into a construct which that code can leave instead.
    pub(super) fn end_case(&mut self, switch: InstId, block: BlockId) {
        let jumps = self.fallthroughs.remove(&switch).unwrap_or_default();
        let module = &mut *self.p.b.module;
        let nested = jumps
            .iter()
            .find(|&&jump| module.parent(jump) != Some(block));
        let (Some(&nested), Some(first)) = (nested, module.first_inst(block)) else {
            return;
        };
        let arguments = module.operands_vec(nested);

        let mut b = Builder::new(module, Position::Start(block));
        let (wrapper, inside) = run_once(&mut b);
        b.module.move_tail(first, inside);
        for jump in jumps {
            b.module.set_op(jump, Ir::Exit(wrapper));
        }
        let add_result = |argument| b.module.add_result(wrapper, b.ty(argument));
        let results: Values = arguments.into_iter().map(add_result).collect();
        b.effect(Ir::Fallthrough(switch), &results);
    }
}

/// A switch that has only a default case, and that case's block.
pub(super) fn run_once(b: &mut Builder<'_>) -> (InstId, BlockId) {
    let selector = b.value(0u32);
    let switch = b.effect(Ir::Switch, &[selector]);
    let default = Case {
        values: Vec::new(),
        is_default: true,
    };
    (switch, b.module.add_case(switch, default))
}

/// Gathers the labels of each node, in the order of the source. The default has no value.
fn group(mut labels: Vec<(Node, Option<u64>)>) -> Vec<Arm> {
    labels.sort_by_key(|&(node, _)| node);
    let arm = |labels: &[(Node, Option<u64>)]| Arm {
        node: labels[0].0,
        case: Case {
            values: labels.iter().filter_map(|&(_, value)| value).collect(),
            is_default: labels.iter().any(|(_, value)| value.is_none()),
        },
        is_fallen_into: false,
    };
    labels.chunk_by(|a, b| a.0 == b.0).map(arm).collect()
}
