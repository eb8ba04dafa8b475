//! What each variable holds, at one point of a function and where several paths meet.

use orchil_core_ir::{SideTable, ValueId};

use super::graph::{Graph, Node};

/// Each branch copies the state, so only this many variables of a function get a slot in it.
const MAX_SLOTS: usize = 512;

/// Where the content of a variable or pointer parameter is recorded.
#[derive(Clone, Copy, Debug, Default)]
enum Storage {
    /// Nowhere: it is memory that other invocations or the host may write.
    #[default]
    Untracked,
    /// In the state, which follows control flow.
    Slot(usize),
    /// In one node, which depends on every store.
    Everywhere(Node),
}

/// What is known at one point of a function.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub(super) control: Node,
    slots: Vec<Node>,
}

#[derive(Default)]
pub(super) struct Variables {
    storage: SideTable<ValueId, Storage>,
}

impl Variables {
    pub(super) fn declare_private(&mut self, graph: &mut Graph, var: ValueId) {
        self.storage[var] = Storage::Everywhere(graph.add());
    }

    pub(super) fn declare(
        &mut self,
        graph: &mut Graph,
        state: &mut State,
        var: ValueId,
        initial: Node,
    ) {
        if state.slots.len() < MAX_SLOTS {
            self.storage[var] = Storage::Slot(state.slots.len());
            state.slots.push(initial);
        } else {
            self.declare_private(graph, var);
            self.write(graph, state, var, initial);
        }
    }

    pub(super) fn is_tracked(&self, var: ValueId) -> bool {
        !matches!(self.storage[var], Storage::Untracked)
    }

    pub(super) fn read(&self, state: &State, var: ValueId) -> Node {
        match self.storage[var] {
            Storage::Untracked => Node::UNIFORM,
            Storage::Slot(slot) => state.slots[slot],
            Storage::Everywhere(node) => node,
        }
    }

    pub(super) fn write(&self, graph: &mut Graph, state: &mut State, var: ValueId, content: Node) {
        match self.storage[var] {
            Storage::Untracked => {}
            Storage::Slot(slot) => state.slots[slot] = content,
            Storage::Everywhere(node) => {
                graph.depend(node, content);
                graph.depend(node, state.control);
            }
        }
    }
}

/// A point that several jumps lead to. A variable that has changed on the way there depends on
/// which jump was taken.
pub(super) struct Merge {
    /// The slots that are in scope there, as they were before the paths parted.
    before: Vec<Node>,
    /// `None` until a jump arrives.
    state: Option<State>,
}

impl Merge {
    /// A point where the paths that part at `start` meet.
    pub(super) fn new(start: &State) -> Self {
        Self {
            before: start.slots.clone(),
            state: None,
        }
    }

    /// The start of a loop, with the state there. Back edges arrive after that state has been
    /// used, so each variable that the loop may write gets its phi at once.
    pub(super) fn loop_header(
        graph: &mut Graph,
        variables: &Variables,
        entry: &State,
        written: impl Iterator<Item = ValueId>,
    ) -> (Self, State) {
        let mut header = Self::new(entry);
        let mut state = entry.clone();
        state.control = graph.add();
        graph.depend(state.control, entry.control);
        for var in written {
            if let Storage::Slot(slot) = variables.storage[var]
                && state.slots[slot] == entry.slots[slot]
            {
                state.slots[slot] = graph.add();
                graph.depend(state.slots[slot], entry.slots[slot]);
            }
        }
        header.state = Some(state.clone());
        (header, state)
    }

    pub(super) fn arrive(&mut self, graph: &mut Graph, from: &State) {
        let is_first = self.state.is_none();
        let state = self.state.get_or_insert_with(|| State {
            control: graph.add(),
            slots: self.before.clone(),
        });
        graph.depend(state.control, from.control);
        let slots = state.slots.iter_mut().zip(&self.before);
        for ((merged, &before), &incoming) in slots.zip(&from.slots) {
            if *merged == incoming {
                continue;
            }
            if *merged == before {
                *merged = graph.add();
                if !is_first {
                    graph.depend(*merged, before);
                }
            }
            graph.depend(*merged, incoming);
            graph.depend(*merged, state.control);
        }
    }

    /// The state there, or `None` if nothing arrives.
    pub(super) fn take(&mut self) -> Option<State> {
        self.state.take()
    }
}
