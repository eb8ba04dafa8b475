//! The dependency graph. Whatever reaches a source is non-uniform.

use std::collections::VecDeque;
use std::iter::successors;

use orchil_core_ir::ValueId;
use orchil_core_type::{Arena, define_id};
use rustc_hash::FxHashSet;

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

define_id! {
    struct EdgeId;
}

/// A node heads two linked lists of edges, so none needs memory of its own.
#[derive(Clone, Copy, Debug, Default)]
struct NodeData {
    newest_dependency: Option<EdgeId>,
    newest_dependent: Option<EdgeId>,
    source: Option<ValueId>,
}

/// Says that `node` depends `on` another.
#[derive(Clone, Copy, Debug, Default)]
struct Edge {
    node: Node,
    on: Node,
    /// The next edge with the same `node`.
    older_dependency: Option<EdgeId>,
    /// The next edge with the same `on`.
    older_dependent: Option<EdgeId>,
}

#[derive(Debug)]
pub(super) struct Graph {
    nodes: Vec<NodeData>,
    edges: Arena<Edge, EdgeId>,
}

impl Graph {
    /// A graph with room for about this many nodes.
    pub(super) fn with_capacity(nodes: usize) -> Self {
        let mut graph = Self {
            nodes: Vec::with_capacity(nodes),
            edges: Arena::with_capacity(2 * nodes, Edge::default()),
        };
        let uniform = graph.add();
        debug_assert_eq!(uniform, Node::UNIFORM);
        graph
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
        let older_dependency = self.nodes[node.index()].newest_dependency;
        let is_repeat = older_dependency.is_some_and(|edge| self.edges[edge].on == on);
        if on == Node::UNIFORM || on == node || is_repeat {
            return;
        }
        let edge = self.edges.alloc(Edge {
            node,
            on,
            older_dependency,
            older_dependent: self.nodes[on.index()].newest_dependent,
        });
        self.nodes[node.index()].newest_dependency = Some(edge);
        self.nodes[on.index()].newest_dependent = Some(edge);
    }

    /// A node that depends on all of `parts`. It may be one of them, so it must not be changed.
    pub(super) fn join(&mut self, parts: impl IntoIterator<Item = Node>) -> Node {
        let first_new = Node(self.nodes.len() as u32);
        parts.into_iter().fold(Node::UNIFORM, |joined, part| {
            if part == Node::UNIFORM || part == joined {
                return joined;
            }
            if joined == Node::UNIFORM {
                return part;
            }
            if joined != first_new {
                let node = self.add();
                self.depend(node, joined);
            }
            self.depend(first_new, part);
            first_new
        })
    }

    fn dependencies(&self, node: Node) -> impl Iterator<Item = Node> {
        let newest = self.nodes[node.index()].newest_dependency;
        successors(newest, |&it| self.edges[it].older_dependency).map(|it| self.edges[it].on)
    }

    fn dependents(&self, node: Node) -> impl Iterator<Item = Node> {
        let newest = self.nodes[node.index()].newest_dependent;
        successors(newest, |&it| self.edges[it].older_dependent).map(|it| self.edges[it].node)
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
                false => pending.extend(self.dependencies(node)),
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
        let mut nearest: Vec<_> = self.nodes.iter().map(|data| data.source).collect();
        let mut queue = VecDeque::with_capacity(nearest.len());
        let nodes = (0..nearest.len() as u32).map(Node);
        queue.extend(nodes.filter(|node| nearest[node.index()].is_some()));
        while let Some(node) = queue.pop_front() {
            for dependent in self.dependents(node) {
                if nearest[dependent.index()].is_none() {
                    nearest[dependent.index()] = nearest[node.index()];
                    queue.push_back(dependent);
                }
            }
        }
        nearest
    }
}
