//! Finds the values and the control flow that may differ between invocations.
//!
//! Some compilers accept a barrier or a derivative only in control flow that they can prove to be
//! uniform. They disagree about where non-uniformity starts, so the caller names the sources, and
//! this analysis follows them through the module.
//!
//! | What | Depends on |
//! |---|---|
//! | A result | The operands, and for a load what the variable holds |
//! | A function's variable | The stores that can reach this point, and the control flow that chooses among them. A store to a part keeps what the whole depended on |
//! | A private variable | Every store to it in the module, and their control flow |
//! | Other memory | Nothing: a load from it is uniform unless it is a source |
//! | Control flow in a construct | The condition, and in a loop whatever decides that it repeats |
//! | Control flow after a construct | That before it, unless a jump leaves more than this construct. Then the invocations do not reconverge |
//! | A parameter, and control flow at the start of a function | Every call |
//! | What a call returns, or writes through a pointer | The arguments of that call alone |
//!
//! A composite is one value, so one non-uniform part makes all of it non-uniform. Pointer
//! parameters are taken not to alias.

mod graph;
mod tracer;
mod variables;

use orchil_core_ir::{InstId, Module, SideTable, ValueId};

use graph::{Graph, Node};

/// What may differ between the invocations that run a module. An edit to the module outdates it.
#[derive(Debug)]
pub struct Uniformity {
    graph: Graph,
    values: SideTable<ValueId, Node>,
    control: SideTable<InstId, Node>,
    nearest_sources: Vec<Option<ValueId>>,
}

impl Uniformity {
    /// Analyses a valid module. It visits all code, so call it only if there is something to ask.
    ///
    /// `is_source` says whether a value is non-uniform whatever it is computed from. It is asked
    /// about the parameters of entry points, and the results of all instructions in functions
    /// other than constructs, calls and variables.
    pub fn new(module: &Module, is_source: impl Fn(ValueId) -> bool) -> Self {
        let traced = tracer::trace(module, &is_source);
        Self {
            nearest_sources: traced.graph.nearest_sources(),
            graph: traced.graph,
            values: traced.values,
            control: traced.control,
        }
    }

    /// A source that a value depends on, or `None` if the value is uniform.
    pub fn value_source(&self, value: ValueId) -> Option<ValueId> {
        self.nearest_sources[self.values[value].index()]
    }

    /// A source that decides which invocations reach an instruction, or `None` if all or none do.
    pub fn control_source(&self, inst: InstId) -> Option<ValueId> {
        self.nearest_sources[self.control[inst].index()]
    }

    /// Every such source, oldest first. Unlike the other queries, it searches the module.
    pub fn control_sources(&self, inst: InstId) -> Vec<ValueId> {
        self.control_sources_of_all([inst])
    }

    /// The same for several instructions together, in one search.
    pub fn control_sources_of_all(&self, insts: impl IntoIterator<Item = InstId>) -> Vec<ValueId> {
        (self.graph).sources_of(insts.into_iter().map(|inst| self.control[inst]))
    }
}
