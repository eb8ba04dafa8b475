//! Finds an order of blocks in which lanes that parted meet again as early as they can.

use std::collections::BTreeSet;

use super::program::Block;

/// One step of a schedule. Each block is run by the lanes that wait at it.
pub(super) enum Step {
    Block(usize),
    /// Runs its steps again while a lane waits at the header.
    Loop {
        header: usize,
        steps: Vec<Step>,
    },
}

/// DXC's validator allows only loops with one way in, so a branch to an earlier block ends a loop.
pub(super) fn schedule(blocks: &[Block]) -> Vec<Step> {
    let mut graph = Graph {
        blocks,
        sources: vec![Vec::new(); blocks.len()],
        order: Vec::new(),
    };
    graph.visit(0, &mut vec![false; blocks.len()]);
    graph.order.reverse();
    graph.steps(&graph.order)
}

struct Graph<'b> {
    blocks: &'b [Block],
    /// The blocks that branch to each.
    sources: Vec<Vec<usize>>,
    /// Reverse postorder.
    order: Vec<usize>,
}

impl Graph<'_> {
    fn visit(&mut self, block: usize, is_seen: &mut [bool]) {
        is_seen[block] = true;
        for target in self.blocks[block].exit.targets() {
            self.sources[target].push(block);
            if !is_seen[target] {
                self.visit(target, is_seen);
            }
        }
        self.order.push(block);
    }

    fn steps(&self, mut region: &[usize]) -> Vec<Step> {
        let (mut steps, mut in_loops) = (Vec::new(), BTreeSet::new());
        while let [header, later @ ..] = region {
            let mut latches = self.sources[*header].clone();
            latches.retain(|source| region.contains(source));
            region = later;
            if in_loops.contains(header) {
                continue;
            } else if latches.is_empty() {
                steps.push(Step::Block(*header));
                continue;
            }
            let body = self.loop_body(*header, latches);
            let inner: Vec<_> = later
                .iter()
                .copied()
                .filter(|it| body.contains(it))
                .collect();
            let turn = std::iter::once(Step::Block(*header)).chain(self.steps(&inner));
            steps.push(Step::Loop {
                header: *header,
                steps: turn.collect(),
            });
            in_loops.extend(body);
        }
        steps
    }

    /// The blocks from which a loop can go round again.
    fn loop_body(&self, header: usize, mut pending: Vec<usize>) -> BTreeSet<usize> {
        let mut body = BTreeSet::from([header]);
        while let Some(block) = pending.pop() {
            if body.insert(block) {
                pending.extend(&self.sources[block]);
            }
        }
        body
    }
}
