//! What a stage shows to its neighbours in a pipeline, and whether two stages fit.

use std::fmt;

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Builtin, FunctionId, Interpolation, Modes, Module, Name,
    ReferencedModuleVars, Sampling, Scalar, Stage, TypeId, Types, Vector,
};

use smallvec::SmallVec;

use super::declare::{flatten_return, flatten_value};
use super::unread::is_unread;
use super::{Direction, Flattened, Io};
use crate::Error;

/// The stages that pass locations on, in the order in which they run.
const VERTEX_PIPELINE: &[Stage] = &[
    Stage::Vertex,
    Stage::TessControl,
    Stage::TessEvaluation,
    Stage::Geometry,
    Stage::Fragment,
];
const MESH_PIPELINE: &[Stage] = &[Stage::Mesh, Stage::Fragment];

/// A scalar or vector that passes between stages, or the part of it that lies at one location.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Varying {
    /// The name of the input or output that it belongs to.
    pub name: Name,
    /// Its location.
    pub location: u32,
    /// Its first component. A 64-bit number takes two.
    pub component: u32,
    /// Its type.
    pub ty: Vector,
    /// How it varies across a primitive.
    pub interpolation: Option<Interpolation>,
    /// Where in the pixel it is taken.
    pub sampling: Option<Sampling>,
    /// Whether it belongs to a patch, or to a mesh primitive.
    pub flags: AttributeFlags,
    /// The vertex stream of a geometry output.
    pub stream: u32,
    /// Which input of dual-source blending it feeds, if the shader says so.
    pub blend_source: Option<u32>,
    /// The semantic that the source gives it.
    pub semantic: Option<Name>,
}

impl Varying {
    /// The varyings of an input or output, in the order of its [parts](Io::parts). A part with
    /// three or four 64-bit components gives two.
    pub fn all_of(types: &Types, io: &Io) -> SmallVec<[Self; 1]> {
        let mut all = SmallVec::new();
        match io.attributes.location {
            Some(location) if io.ty.lanes().is_some() => {
                Self::append(io, io.ty, location, &mut all)
            }
            _ => {
                for part in &io.parts(types) {
                    Self::append(io, part.ty, part.location, &mut all);
                }
            }
        }
        all
    }

    fn append(io: &Io, ty: TypeId, mut location: u32, all: &mut SmallVec<[Self; 1]>) {
        let (attributes, Some(Vector { scalar, mut width })) = (&io.attributes, ty.lanes()) else {
            return;
        };
        while width > 0 {
            let own = width.min(if scalar.bits() == 64 { 2 } else { 4 });
            all.push(Self {
                name: io.name.clone(),
                location,
                component: attributes.component.unwrap_or(0),
                ty: Vector { scalar, width: own },
                interpolation: attributes.interpolation,
                sampling: attributes.sampling,
                flags: attributes.flags & (AttributeFlags::PATCH | AttributeFlags::PER_PRIMITIVE),
                stream: attributes.stream.unwrap_or(0),
                blend_source: attributes.blend_source,
                semantic: attributes.semantic.clone(),
            });
            width -= own;
            location = location.saturating_add(1);
        }
    }

    /// The components of its location that it takes.
    pub fn components(&self) -> std::ops::Range<u32> {
        let each = self.ty.scalar.bits().div_ceil(32);
        let count = each * u32::from(self.ty.width);
        self.component..self.component.saturating_add(count)
    }

    /// Whether there is one for the patch, not one for each vertex.
    pub fn is_patch(&self) -> bool {
        self.flags.contains(AttributeFlags::PATCH)
    }

    /// Whether it lies at the same location as another.
    pub fn shares_location(&self, other: &Self) -> bool {
        self.location == other.location && self.is_patch() == other.is_patch()
    }
}

impl fmt::Display for Varying {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Vector { scalar, width } = self.ty;
        match width {
            1 => write!(f, "`{}` as {scalar}", self.name)?,
            _ => write!(f, "`{}` as vec{width}<{scalar}>", self.name)?,
        }
        match self.component {
            0 => Ok(()),
            component => write!(f, " from component {component}"),
        }
    }
}

/// A builtin that a stage reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuiltinUse {
    /// Which builtin.
    pub builtin: Builtin,
    /// Whether it is read or written.
    pub direction: Direction,
    /// The number of elements if it is an array, such as the clip distances; otherwise one.
    pub length: u32,
}

/// The modes, inputs and outputs of an entry point, apart from its module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageInterface {
    /// The stage.
    pub stage: Stage,
    /// The execution modes.
    pub modes: Modes,
    /// The inputs that have locations and are read.
    pub inputs: Vec<Varying>,
    /// The outputs that have locations.
    pub outputs: Vec<Varying>,
    /// The builtin inputs and outputs.
    pub builtins: Vec<BuiltinUse>,
}

impl StageInterface {
    /// The interface of an entry point in core IR, before any backend has raised it.
    pub fn of(module: &Module, function: FunctionId) -> Result<Self, Error> {
        let Some(entry_point) = module[function].entry_point.as_deref() else {
            let name = &module[function].name;
            return Err(Error::Option(format!("`{name}` is not an entry point")));
        };
        let stage = entry_point.stage;
        let mut interface = Self {
            stage,
            modes: entry_point.modes.clone(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            builtins: Vec::new(),
        };
        let direction_of = |variable| match module.pointer(variable)?.space {
            AddressSpace::Input => Some(Direction::Input),
            AddressSpace::Output => Some(Direction::Output),
            _ => None,
        };
        let reached = ReferencedModuleVars::new(module, |one| direction_of(one).is_some());
        let params = module.params(function).iter();
        let params = params.filter(|&&param| !is_unread(module, param));
        for &value in params.chain(reached.of(function)) {
            let direction = direction_of(value).unwrap_or(Direction::Input);
            let flattened = flatten_value(module, stage, direction, value)?;
            interface.add(&module.types, direction, &flattened);
        }
        if let Some(flattened) = flatten_return(module, function)? {
            interface.add(&module.types, Direction::Output, &flattened);
        }
        Ok(interface)
    }

    fn add(&mut self, types: &Types, direction: Direction, flattened: &Flattened) {
        let varyings = match direction {
            Direction::Input => &mut self.inputs,
            Direction::Output => &mut self.outputs,
        };
        for (io, _) in flattened.members() {
            varyings.extend(Varying::all_of(types, io));
            self.builtins
                .extend(io.attributes.builtin.map(|builtin| BuiltinUse {
                    builtin,
                    direction,
                    length: array_length(types, io.ty),
                }));
        }
    }

    /// How many elements of a builtin the stage reads or writes; zero if it does not use it.
    pub fn length_of(&self, builtin: Builtin, direction: Direction) -> u32 {
        let mut all = self.builtins.iter();
        all.find(|one| one.builtin == builtin && one.direction == direction)
            .map_or(0, |one| one.length)
    }

    /// The linked stage whose outputs are the inputs of `stage`.
    pub fn before(linked: &[Self], stage: Stage) -> Option<&Self> {
        let feeders: &[Stage] = match stage {
            Stage::TessControl => &[Stage::Vertex],
            Stage::TessEvaluation => &[Stage::TessControl],
            Stage::Geometry | Stage::Fragment => {
                let earlier = VERTEX_PIPELINE.iter().take_while(|&&one| one != stage);
                let mesh = MESH_PIPELINE
                    .iter()
                    .take(usize::from(stage == Stage::Fragment));
                let nearest = earlier
                    .chain(mesh)
                    .filter_map(|&one| find(linked, one))
                    .last();
                return nearest.filter(|one| one.stage != Stage::TessControl);
            }
            _ => &[],
        };
        feeders.iter().find_map(|&one| find(linked, one))
    }

    /// The linked stage whose inputs are the outputs of `stage`.
    pub fn after(linked: &[Self], stage: Stage) -> Option<&Self> {
        let pipeline = match stage {
            Stage::Mesh => MESH_PIPELINE,
            _ => VERTEX_PIPELINE,
        };
        let mut later = pipeline.iter().skip_while(|&&one| one != stage).skip(1);
        let nearest = later.find_map(|&one| find(linked, one))?;
        // The two tessellation stages only come together.
        let is_whole = (stage == Stage::TessControl) == (nearest.stage == Stage::TessEvaluation);
        is_whole.then_some(nearest)
    }

    /// Checks that the stage before writes all that this one reads, and this one all that the
    /// stage after reads.
    pub fn check_fit(&self, linked: &[Self]) -> Result<(), Error> {
        if let Some(before) = Self::before(linked, self.stage) {
            before.check_feeds(self)?;
        }
        match Self::after(linked, self.stage) {
            Some(after) => self.check_feeds(after),
            None => Ok(()),
        }
    }

    fn check_feeds(&self, reader: &Self) -> Result<(), Error> {
        for input in &reader.inputs {
            let here = || {
                let outputs = self.outputs.iter();
                outputs.filter(|output| output.stream == 0 && output.shares_location(input))
            };
            for component in input.components() {
                let output = here().find(|output| output.components().contains(&component));
                if output.is_some_and(|output| are_alike(output.ty.scalar, input.ty.scalar)) {
                    continue;
                }
                let written = output.or(here().next());
                return Err(Error::Mismatch {
                    location: input.location,
                    writer: self.stage,
                    written: written.map_or("nothing".into(), ToString::to_string),
                    reader: reader.stage,
                    read: input.to_string(),
                });
            }
        }
        Ok(())
    }
}

fn find(linked: &[StageInterface], stage: Stage) -> Option<&StageInterface> {
    linked.iter().find(|one| one.stage == stage)
}

fn array_length(types: &Types, ty: TypeId) -> u32 {
    let length = types.as_array(ty).and_then(|array| array.length.fixed());
    length.unwrap_or(1)
}

/// Whether the bits of one mean the same in the other, signedness aside.
fn are_alike(a: Scalar, b: Scalar) -> bool {
    a.bits() == b.bits() && a.is_float() == b.is_float()
}
