//! The dependency graph. Whatever reaches a source is non-uniform.

use std::collections::VecDeque;

use orchil_core_ir::ValueId;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// A value, what a variable holds, or the control flow at some point. Later nodes compare greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Node(u32);

impl Node {
    /// Depends on nothing, as a constant does. It is the default.
    pub(super) const UNIFORM: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default)]
struct NodeData {
    dependencies: SmallVec<[Node; 4]>,
    source: Option<ValueId>,
}

#[derive(Debug)]
pub(super) struct Graph {
    nodes: Vec<NodeData>,
}

impl Graph {
    pub(super) fn new() -> Self {
        Self {
            nodes: vec![NodeData::default()],
        }
    }

    /// A node whose dependencies are added later.
    pub(super) fn add(&mut self) -> Node {
        self.nodes.push(NodeData::default());
        Node(self.nodes.len() as u32 - 1)
    }

    pub(super) fn add_source(&mut self, value: ValueId) -> Node {
        let node = self.add();
        self.nodes[node.index()].source = Some(value);
        node
    }

    /// Adds a dependency to a node that came from [`add`](Self::add).
    pub(super) fn depend(&mut self, node: Node, on: Node) {
        let dependencies = &mut self.nodes[node.index()].dependencies;
        if on != Node::UNIFORM && on != node && dependencies.last() != Some(&on) {
            dependencies.push(on);
        }
    }

    /// A node that depends on all of `parts`. It may be one of them, so it must not be changed.
    pub(super) fn join(&mut self, parts: impl IntoIterator<Item = Node>) -> Node {
        let mut dependencies: SmallVec<[Node; 4]> = (parts.into_iter())
            .filter(|&part| part != Node::UNIFORM)
            .collect();
        dependencies.dedup();
        match dependencies[..] {
            [] => Node::UNIFORM,
            [only] => only,
            _ => {
                let node = self.add();
                self.nodes[node.index()].dependencies = dependencies;
                node
            }
        }
    }

    /// The sources, and the nodes that pass `is_end`, that `starts` reach without crossing either.
    pub(super) fn ends_of(
        &self,
        starts: impl IntoIterator<Item = Node>,
        is_end: impl Fn(Node) -> bool,
    ) -> Vec<Node> {
        let mut seen = FxHashSet::default();
        let mut pending: Vec<_> = starts.into_iter().collect();
        let mut ends = Vec::new();
        while let Some(node) = pending.pop() {
            let data = &self.nodes[node.index()];
            if !seen.insert(node) {
                continue;
            }
            match data.source.is_some() || is_end(node) {
                true => ends.push(node),
                false => pending.extend(&data.dependencies),
            }
        }
        ends
    }

    pub(super) fn sources_of(&self, starts: impl IntoIterator<Item = Node>) -> Vec<ValueId> {
        let ends = self.ends_of(starts, |_| false).into_iter();
        let mut sources: Vec<_> = ends
            .filter_map(|node| self.nodes[node.index()].source)
            .collect();
        sources.sort_unstable();
        sources
    }

    /// For each node, the source that it reaches in the fewest steps.
    pub(super) fn nearest_sources(&self) -> Vec<Option<ValueId>> {
        let mut dependents = vec![SmallVec::<[usize; 2]>::new(); self.nodes.len()];
        for (index, data) in self.nodes.iter().enumerate() {
            for dependency in &data.dependencies {
                dependents[dependency.index()].push(index);
            }
        }
        let mut nearest: Vec<_> = self.nodes.iter().map(|data| data.source).collect();
        let mut queue: VecDeque<_> = (0..nearest.len())
            .filter(|&index| nearest[index].is_some())
            .collect();
        while let Some(index) = queue.pop_front() {
            for &dependent in &dependents[index] {
                if nearest[dependent].is_none() {
                    nearest[dependent] = nearest[index];
                    queue.push_back(dependent);
                }
            }
        }
        nearest
    }
}
