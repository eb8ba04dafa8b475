//! The inputs and outputs that an entry point lists, but perhaps never touches.
//!
//! In the IR, an entry point's inputs and outputs are those that it reaches. So it gets an idle use
//! of each that matters by being declared: an output with an initial value, a location between two
//! stages, and an input that makes the shader run for each sample.

use orchil_core_ir::{
    AddressSpace, Attributes, Builder, FunctionId, Module, Op, Position, Stage, ValueId,
};
use orchil_core_transform::shader_io::shades_samples;

pub(super) struct ListedVariable {
    entry_point: FunctionId,
    variable: ValueId,
}

impl ListedVariable {
    /// The variable that an entry point lists, if it matters even when untouched.
    pub(super) fn new(module: &Module, entry_point: FunctionId, variable: ValueId) -> Option<Self> {
        let declaration = module
            .def(variable)
            .filter(|&it| module.op(it) == Op::Var)?;
        let is_initialized = !module.operands(declaration).is_empty();
        let attributes = module.attributes(variable);
        let matters = match (module.space(variable)?, module[entry_point].stage()?) {
            (AddressSpace::Input, Stage::Vertex) => false,
            (AddressSpace::Input, _) => has_location(attributes) || shades_samples(attributes),
            (AddressSpace::Output, Stage::Mesh) => has_location(attributes),
            (AddressSpace::Output, Stage::Fragment) => is_initialized,
            (AddressSpace::Output, _) => is_initialized || has_location(attributes),
            _ => false,
        };
        matters.then_some(Self {
            entry_point,
            variable,
        })
    }
}

fn has_location(attributes: &Attributes) -> bool {
    attributes
        .location
        .or(attributes.member(0).location)
        .is_some()
}

pub(super) fn reach(module: &mut Module, listed: &[ListedVariable]) {
    // With several entry points, a use may be another's.
    let is_alone = module.entry_points().nth(1).is_none();
    for &ListedVariable {
        entry_point,
        variable,
    } in listed
    {
        let is_touched = module
            .uses(variable)
            .any(|user| module.op(user.inst) != Op::Let);
        if is_alone && is_touched {
            continue;
        }
        // A mesh shader cannot read its outputs.
        let is_mesh = module[entry_point].stage() == Some(Stage::Mesh);
        let start = Position::Start(module[entry_point].body());
        Builder::new(module, start).op(if is_mesh { Op::Let } else { Op::Load }, &[variable]);
    }
}
