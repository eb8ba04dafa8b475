//! Registers each input and output of an entry point with a backend state.

use orchil_core_ir::{
    AddressSpace, Blame, Builder, Builtin, FunctionId, Module, Name, Op, SmallMap, Stage, TypeId,
    ValueId,
};

use smallvec::SmallVec;
use smol_str::format_smolstr;

use super::driver::Driver;
use super::flatten::Leaf;
use super::stage_variables::StageVariables;
use super::{Direction, Flattened, Io, adjust};
use crate::Error;

/// All that one entry point exchanges with the pipeline.
pub(super) struct Signature {
    pub(super) parameters: Vec<Declared>,
    pub(super) returned: Option<Declared>,
    /// The backend's number for an output that an option added, and its value.
    pub(super) added_output: Option<(usize, ValueId)>,
    pub(super) input_variables: Vec<DeclaredVariable>,
    pub(super) output_variables: Vec<DeclaredVariable>,
    pub(super) payload: Option<ValueId>,
}

/// A parameter, variable or return value whose members are registered with the backend.
pub(super) struct Declared {
    pub(super) flattened: Flattened,
    /// The backend's number for each member, unless it was dropped.
    pub(super) indices: SmallVec<[Option<usize>; 4]>,
}

impl Declared {
    /// The members that the backend knows, with its numbers for them.
    pub(super) fn known(&self) -> impl Iterator<Item = (&Leaf, usize)> {
        let all = self.flattened.leaves.iter().zip(&self.indices);
        all.filter_map(|(leaf, index)| Some((leaf, (*index)?)))
    }
}

/// A variable that is registered with the backend.
pub(super) struct DeclaredVariable {
    pub(super) pointer: ValueId,
    pub(super) declared: Declared,
}

/// The inputs, or the outputs, that are registered with the backend.
#[derive(Default)]
pub(super) struct Registered {
    pub(super) count: usize,
    /// The number of the first with each name.
    names: SmallMap<Name, usize>,
    builtins: SmallVec<[Builtin; 8]>,
}

impl Registered {
    fn has(&self, io: &Io) -> bool {
        self.builtins.iter().any(|&builtin| io.is(builtin))
    }

    /// Gives an input or output its number, and makes its name unique.
    fn add(&mut self, io: &mut Io) -> usize {
        while *self
            .names
            .get_or_insert_with(io.name.clone(), || self.count)
            != self.count
        {
            io.name = format_smolstr!("{}_{}", io.name, self.count);
        }
        if let Some(builtin) = io.attributes.builtin {
            self.builtins.push(builtin);
        }
        self.count += 1;
        self.count - 1
    }
}

impl Driver<'_> {
    pub(super) fn declare_all(
        &mut self,
        b: &mut Builder<'_>,
        variables: &StageVariables,
    ) -> Result<Signature, Error> {
        let (inner, stage) = (self.inner, self.entry.stage);
        let mut parameters = Vec::with_capacity(b.module.params(inner).len());
        for index in 0..b.module.params(inner).len() {
            let param = b.module.params(inner)[index];
            let flattened = flatten_value(b.module, stage, Direction::Input, param)?;
            parameters.push(self.declare(b, Direction::Input, flattened, Some(param))?);
        }
        let input_variables = self.declare_variables(b, Direction::Input, variables)?;

        let returned = flatten_return(b.module, inner)?;
        let returned =
            returned.map(|flattened| self.declare(b, Direction::Output, flattened, None));
        let returned = returned.transpose()?;
        let output_variables = self.declare_variables(b, Direction::Output, variables)?;
        let needs_point_size = self.state.needs_vertex_point_size();
        let added_output = match adjust::added_output(b, self.options, stage, needs_point_size) {
            Some((io, value)) if !self.outputs.has(&io) => {
                Some((self.register(b, Direction::Output, io)?, value))
            }
            _ => None,
        };

        let mut required = self.state.required_builtins();
        required.extend(adjust::added_input(self.options, stage));
        required.extend(self.rewrites(Stage::Mesh).then(super::mesh::own_index));
        for io in required {
            if !self.inputs.has(&io) {
                self.register(b, Direction::Input, io)?;
            }
        }

        let payloads = variables.of(b.module, inner, AddressSpace::TaskPayload);
        let is_rewritten = !self.state.keeps_variables()
            || stage == Stage::Geometry
            || stage == Stage::Mesh && adjust::changes_position(self.options, stage);
        if is_rewritten && variables.are_shared(inner) {
            return Err(Error::unsupported(
                "an interpolated, geometry or mesh variable that several entry points share",
                "translate one entry point at a time",
            ));
        }
        Ok(Signature {
            parameters,
            returned,
            added_output,
            input_variables,
            output_variables,
            payload: payloads.first().copied(),
        })
    }

    fn declare_variables(
        &mut self,
        b: &mut Builder<'_>,
        direction: Direction,
        variables: &StageVariables,
    ) -> Result<Vec<DeclaredVariable>, Error> {
        let stage = self.entry.stage;
        let (space, is_rewritten) = match direction {
            Direction::Input => (AddressSpace::Input, !self.state.keeps_variables()),
            Direction::Output => (AddressSpace::Output, self.rewrites(stage)),
        };
        let pointers = variables.of(b.module, self.inner, space);
        if !is_rewritten {
            if stage == Stage::Mesh && adjust::changes_position(self.options, stage) {
                super::mesh_position::adjust(b.module, self.options, &pointers)?;
            }
            return Ok(Vec::new());
        }
        let takes_variables = matches!(stage, Stage::Geometry | Stage::Mesh);
        if direction == Direction::Output && !takes_variables && !pointers.is_empty() {
            let feature = format!("an output variable in a {stage} shader");
            return Err(super::state::lacks(&feature).at(b.module, pointers[0]));
        }
        let mut declared = Vec::with_capacity(pointers.len());
        for pointer in pointers {
            let mut flattened = flatten_value(b.module, stage, direction, pointer)?;
            for leaf in &mut flattened.leaves {
                leaf.io.is_interpolant = direction == Direction::Input
                    && super::input_variables::can_interpolate(&b.module.types, &leaf.io);
            }
            declared.push(DeclaredVariable {
                pointer,
                declared: self.declare(b, direction, flattened, Some(pointer))?,
            });
        }
        Ok(declared)
    }

    /// Declares the members of `holder`, or else those of the return value.
    fn declare(
        &mut self,
        b: &mut Builder<'_>,
        direction: Direction,
        mut flattened: Flattened,
        holder: Option<ValueId>,
    ) -> Result<Declared, Error> {
        if self.state.keeps_blocks() {
            self.join_blocks(b.module, direction, &mut flattened, holder);
        }
        let mut indices = SmallVec::new();
        for Leaf { io, path, .. } in &flattened.leaves {
            let is_kept = direction == Direction::Input
                || adjust::is_kept(self.options, self.entry.stage, &b.module.types, io);
            let index = is_kept.then(|| self.register(b, direction, io.clone()));
            indices.push(index.transpose().inspect_err(|_| {
                if let Some(value) = holder.or_else(|| returned_part(b.module, self.inner, path)) {
                    b.module.blame(value);
                }
            })?);
        }
        Ok(Declared { flattened, indices })
    }

    fn join_blocks(
        &self,
        module: &Module,
        direction: Direction,
        flattened: &mut Flattened,
        holder: Option<ValueId>,
    ) {
        let attributes = match (holder, &module[self.inner].entry_point) {
            (Some(holder), _) => module.attributes(holder),
            (None, Some(entry_point)) => &entry_point.output,
            (None, None) => return,
        };
        // Vertex attributes and colours pass no other stage.
        if !matches!(
            (self.entry.stage, direction),
            (Stage::Vertex, Direction::Input) | (Stage::Fragment, Direction::Output)
        ) {
            let whole = holder.or_else(|| returned_part(module, self.inner, &[]));
            flattened.join_blocks(
                &module.types,
                whole.and_then(|it| module.name(it)),
                attributes,
            );
        }
    }

    /// Tells the backend about one input or output, and gives its number.
    fn register(
        &mut self,
        b: &mut Builder<'_>,
        direction: Direction,
        mut io: Io,
    ) -> Result<usize, Error> {
        let (registered, is_interpolated) = match direction {
            Direction::Input => (&mut self.inputs, self.entry.stage == Stage::Fragment),
            Direction::Output => (
                &mut self.outputs,
                adjust::feeds_rasteriser(self.entry.stage),
            ),
        };
        if !is_interpolated {
            io.attributes.interpolation = None;
            io.attributes.sampling = None;
        }
        io.ty = backend_type(&io);
        let index = registered.add(&mut io);
        match direction {
            Direction::Input => self.state.add_input(b, io)?,
            Direction::Output => self.state.add_output(b, io)?,
        }
        Ok(index)
    }
}

/// The type that the backend sees: integer builtins are unsigned.
pub(super) fn backend_type(io: &Io) -> TypeId {
    match io.ty.lanes() {
        Some(lanes) if io.attributes.builtin.is_some() && lanes.scalar.is_signed() => {
            io.ty.with_scalar(lanes.scalar.unsigned())
        }
        _ => io.ty,
    }
}

/// Flattens a parameter, or what a variable holds.
pub(super) fn flatten_value(
    module: &Module,
    stage: Stage,
    direction: Direction,
    value: ValueId,
) -> Result<Flattened, Error> {
    let ty = module.types.plain(module.content_ty(value));
    let (name, attributes) = (module.name(value), module.attributes(value));
    Flattened::in_stage(&module.types, stage, direction, name, ty, attributes).at(module, value)
}

/// The value that is returned as one output, or the variable that it is loaded from.
fn returned_part(module: &Module, function: FunctionId, path: &[u32]) -> Option<ValueId> {
    let ret = module.terminator(module[function].body())?;
    let mut value = *module.operands(ret).first()?;
    for &index in path {
        if module.def_op(value) != Some(Op::Construct) {
            break;
        }
        value = *module.operands(module.def(value)?).get(index as usize)?;
    }
    match module.def(value).filter(|&it| module.op(it) == Op::Load) {
        Some(load) => Some(module.root_of(module.operand(load, 0))),
        None => Some(value),
    }
}

/// Flattens what an entry point returns. A lone output is named after the variable that it is
/// loaded from.
pub(super) fn flatten_return(
    module: &Module,
    function: FunctionId,
) -> Result<Option<Flattened>, Error> {
    let ty = module[function].return_type;
    let Some(entry_point) = module[function].entry_point.as_deref() else {
        return Ok(None);
    };
    if ty == TypeId::VOID {
        return Ok(None);
    }
    let name = (module.terminator(module[function].body()))
        .and_then(|ret| module.def(*module.operands(ret).first()?))
        .filter(|&load| module.op(load) == Op::Load && module.types.as_struct(ty).is_none())
        .and_then(|load| module.name(module.operand(load, 0)));
    Flattened::new(&module.types, name, ty, &entry_point.output).map(Some)
}
