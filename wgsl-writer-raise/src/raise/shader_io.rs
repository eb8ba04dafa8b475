//! Gives the entry point WGSL's inputs and outputs.
//!
//! ```text
//! %main = @vertex func(%m:mat2x2<f32> [@location(0)]):Out [@members([@position], [@point_size])]
//! ```
//!
//! becomes
//!
//! ```text
//! %main = @vertex func(%m_0:vec2<f32> [@location(0)], %m_1:vec2<f32> [@location(1)]):vec4<f32> [@position]
//! ```
//!
//! Each input is a parameter of its own, since WGSL's uniformity analysis takes a struct as one
//! value. Several outputs form a struct.

use orchil_core_ir::{
    Attributes, Builder, Builtin, Interpolation, Member, ModeFlags, Module, Scalar, Stage, TypeId,
    Types, ValueId, join_name,
};
use orchil_core_transform::shader_io::{
    self, EntryInfo, Io, LocationLayout, LocationType, Options, Parameter, Returned,
    ShaderIoBackendState, StageInterface, Varying, read_supplied,
};
use orchil_core_transform::{Error, lanes_below};

use super::check_source::too_wide;
use crate::builtins;

const MAX_CLIP_DISTANCES: u32 = 8;
/// The number of what is laid out but is none of the shader's inputs or outputs.
const UNOWNED: usize = usize::MAX;

pub(super) fn run(module: &mut Module, options: &Options) -> Result<(), Error> {
    shader_io::run(module, options, |entry| {
        let neighbour = match entry.stage {
            Stage::Vertex => {
                StageInterface::after(&options.linked, entry.stage).map(|it| &it.inputs)
            }
            _ => StageInterface::before(&options.linked, entry.stage).map(|it| &it.outputs),
        };
        Box::new(State {
            entry: entry.clone(),
            neighbour: neighbour.map_or(&[], |varyings| varyings),
            inputs: Vec::new(),
            outputs: Vec::new(),
            input_layout: LocationLayout::default(),
            output_layout: LocationLayout::default(),
            returned_builtins: Vec::new(),
            values: Vec::new(),
        })
    })
}

struct State<'o> {
    entry: EntryInfo,
    /// The varyings of the linked stage. WebGPU wants the same type and interpolation on both sides.
    neighbour: &'o [Varying],
    inputs: Vec<Io>,
    outputs: Vec<Io>,
    input_layout: LocationLayout,
    output_layout: LocationLayout,
    /// The builtin outputs that WGSL gets, each with its number. They precede the locations.
    returned_builtins: Vec<(usize, Io)>,
    /// The value of each output.
    values: Vec<Option<ValueId>>,
}

fn lacks(builtin: Builtin, role: &str) -> Error {
    let feature = format!("the builtin `{builtin}` as an {role}");
    Error::unsupported(feature, "WebGPU does not have it")
}

fn check_width(module: &Module, io: &Io) -> Result<(), Error> {
    let types = &module.types;
    match types.scalar(types.innermost(io.ty)).map(Scalar::bits) {
        Some(64) => Err(too_wide(module, io.ty)),
        _ => Ok(()),
    }
}

/// A builtin under the name that WGSL has for it, if it has one.
fn native(io: &Io) -> Option<Io> {
    let name = builtins::name(io.attributes.builtin?)?;
    let mut attributes = io.attributes.clone();
    (attributes.interpolation, attributes.sampling) = (None, None);
    Some(Io::new(name, io.ty, attributes))
}

/// An input or output with another type and place.
fn placed(io: &Io, ty: TypeId, location: u32, component: u32) -> Io {
    let mut io = io.clone();
    io.ty = ty;
    io.attributes.location = Some(location);
    io.attributes.component = Some(component);
    io
}

/// Lays out by location. At one location, the first decides the name and the scalar type.
fn sorted_layout<'a>(
    types: &Types,
    ios: impl Iterator<Item = (usize, &'a Io)>,
    location_type: LocationType,
) -> LocationLayout {
    let mut ios = Vec::from_iter(ios);
    ios.sort_by_key(|(_, io)| io.attributes.location);
    LocationLayout::new(types, ios, location_type)
}

fn is_lane_mask(builtin: Builtin) -> bool {
    use Builtin::{SubgroupEqMask, SubgroupGeMask, SubgroupGtMask, SubgroupLeMask, SubgroupLtMask};
    matches!(
        builtin,
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask
    )
}

impl State<'_> {
    /// A location as it is declared, on the side of the rasteriser that `is_varying` says.
    fn declared(&self, slot: &Io, is_varying: bool) -> Io {
        let mut slot = slot.clone();
        let attributes = &mut slot.attributes;
        let read = (self.neighbour.iter()).find(|it| Some(it.location) == attributes.location);
        if let Some(read) = read.filter(|_| is_varying && self.entry.stage == Stage::Vertex) {
            (attributes.interpolation, attributes.sampling) = (read.interpolation, read.sampling);
        }
        if is_varying && slot.ty.lanes().is_some_and(|it| it.scalar.is_integer()) {
            attributes.interpolation = Some(Interpolation::Flat);
        }
        slot
    }

    /// What the linked vertex shader writes at the locations that this shader reads. Laid out first,
    /// it gives each location the type that it has there.
    fn written_before(&self, types: &Types) -> Vec<Io> {
        let mut written = Vec::new();
        let is_fragment = self.entry.stage == Stage::Fragment;
        for io in self.inputs.iter().filter(|_| is_fragment) {
            for part in io.parts(types) {
                let there = (self.neighbour.iter()).filter(|it| it.location == part.location);
                for varying in there {
                    let ty = TypeId::vector(varying.ty.scalar, varying.ty.width);
                    written.push(placed(io, ty, varying.location, varying.component));
                }
            }
        }
        written
    }

    /// All four channels of each colour output. WebGPU rejects one that is narrower than its target.
    fn whole_targets(&self, types: &Types) -> Vec<Io> {
        let mut targets = Vec::new();
        let is_fragment = self.entry.stage == Stage::Fragment;
        for io in self.outputs.iter().filter(|_| is_fragment) {
            for part in io.parts(types) {
                let ty = TypeId::vector(types.scalar(part.ty).unwrap_or(Scalar::F32), 4);
                targets.push(placed(io, ty, part.location, 0));
            }
        }
        targets
    }

    fn builtin(&self, b: &mut Builder<'_>, builtin: Builtin) -> Result<ValueId, Error> {
        let mut params = b.module.params(self.entry.wrapper).iter().copied();
        let own = params.find(|&param| b.module.attributes(param).builtin == Some(builtin));
        match own.or_else(|| read_supplied(b, builtin)) {
            Some(value) => Ok(value),
            None if builtin == Builtin::DeviceIndex => Ok(b.value(0u32)),
            None if is_lane_mask(builtin) => self.lane_mask(b, builtin),
            None => Err(lacks(builtin, "input")),
        }
    }

    fn lane_mask(&self, b: &mut Builder<'_>, builtin: Builtin) -> Result<ValueId, Error> {
        let own = self.builtin(b, Builtin::SubgroupInvocationId)?;
        let count = self.builtin(b, Builtin::SubgroupSize)?;
        let next = b.add(own, 1u32);
        let (start, end) = match builtin {
            Builtin::SubgroupLtMask => return Ok(lanes_below(b, own)),
            Builtin::SubgroupLeMask => return Ok(lanes_below(b, next)),
            Builtin::SubgroupEqMask => (own, next),
            Builtin::SubgroupGeMask => (own, count),
            _ => (next, count),
        };
        let (before, within) = (lanes_below(b, start), lanes_below(b, end));
        Ok(b.xor(within, before))
    }

    /// Blending with two sources takes exactly two outputs of one type. Says whether it is used.
    fn pair_blend_sources(&mut self) -> Result<bool, Error> {
        let second = self
            .outputs
            .iter()
            .find(|io| io.attributes.blend_source == Some(1));
        let second = second.cloned();
        for io in self
            .outputs
            .iter_mut()
            .filter(|io| io.attributes.location.is_some())
        {
            let source = &mut io.attributes.blend_source;
            *source = second.as_ref().map(|_| source.unwrap_or(0));
            if second.is_some() && (io.attributes.location != Some(0) || io.ty.lanes().is_none()) {
                let feature = "dual-source blending with an output at a location other than 0";
                return Err(Error::unsupported(
                    feature,
                    "WebGPU allows only one target with it",
                ));
            }
        }
        let Some(mut first) = second else {
            return Ok(false);
        };
        if !self
            .outputs
            .iter()
            .any(|io| io.attributes.blend_source == Some(0))
        {
            first.attributes.blend_source = Some(0);
            self.outputs.push(first);
        }
        Ok(true)
    }
}

impl ShaderIoBackendState for State<'_> {
    fn add_input(&mut self, b: &mut Builder<'_>, io: Io) -> Result<(), Error> {
        check_width(b.module, &io)?;
        if io.vertices.is_some() || io.attributes.color.is_some() {
            let feature = "a per-vertex or framebuffer input";
            return Err(Error::unsupported(
                feature,
                "read it from a buffer or a texture",
            ));
        }
        match io.attributes.builtin {
            Some(builtin @ Builtin::ClipDistance) => return Err(lacks(builtin, "input")),
            _ => self.inputs.push(io),
        }
        Ok(())
    }

    fn add_output(&mut self, b: &mut Builder<'_>, io: Io) -> Result<(), Error> {
        check_width(b.module, &io)?;
        let tests_early = (self.entry.modes.flags).contains(ModeFlags::EARLY_FRAGMENT_TESTS);
        match (io.attributes.builtin, native(&io)) {
            // Points are one pixel wide, and a depth that is written after the test has no effect.
            (None | Some(Builtin::PointSize), _) => {}
            (Some(Builtin::FragDepth), _) if tests_early => {}
            (Some(Builtin::ClipDistance), _)
                if b.module.types.element_count(io.ty) > Some(MAX_CLIP_DISTANCES) =>
            {
                return Err(Error::Limit {
                    what: "the number of clip distances",
                    limit: MAX_CLIP_DISTANCES.into(),
                });
            }
            (_, Some(native)) => self.returned_builtins.push((self.outputs.len(), native)),
            (Some(builtin), None) => return Err(lacks(builtin, "output")),
        }
        self.outputs.push(io);
        Ok(())
    }

    fn required_builtins(&self) -> Vec<Io> {
        let mut builtins = self.inputs.iter().filter_map(|io| io.attributes.builtin);
        let lanes = [Builtin::SubgroupInvocationId, Builtin::SubgroupSize];
        match builtins.any(is_lane_mask) {
            true => lanes
                .map(|builtin| Io::builtin(builtin, TypeId::U32))
                .into(),
            false => Vec::new(),
        }
    }

    fn finalize_inputs(&mut self, b: &mut Builder<'_>) -> Result<Vec<Parameter>, Error> {
        let written = self.written_before(&b.module.types);
        let all = (written.iter().map(|io| (UNOWNED, io))).chain(self.inputs.iter().enumerate());
        self.input_layout = sorted_layout(&b.module.types, all, LocationType::Narrowest);
        let is_varying = self.entry.stage == Stage::Fragment;
        let slots = self.input_layout.slots().iter();
        let located = slots.map(|slot| self.declared(slot, is_varying));
        let all = located.chain(self.inputs.iter().filter_map(native));
        let parameter = |io: Io| Parameter {
            name: io.name,
            ty: io.ty,
            attributes: io.attributes,
        };
        Ok(all.map(parameter).collect())
    }

    fn finalize_outputs(&mut self, b: &mut Builder<'_>) -> Result<Option<Returned>, Error> {
        let is_vertex = self.entry.stage == Stage::Vertex;
        if is_vertex && !self.outputs.iter().any(|io| io.is(Builtin::Position)) {
            let position = Io::builtin(Builtin::Position, TypeId::vector(Scalar::F32, 4));
            self.returned_builtins.push((UNOWNED, position));
        }
        let location_type = match self.pair_blend_sources()? {
            true => LocationType::Full,
            false => LocationType::Narrowest,
        };
        let targets = self.whole_targets(&b.module.types);
        let outputs = self.outputs.iter().enumerate();
        let outputs = outputs.chain(targets.iter().map(|io| (UNOWNED, io)));
        self.output_layout = sorted_layout(&b.module.types, outputs, location_type);
        self.values.resize(self.outputs.len(), None);

        let slots = self.output_layout.slots().iter();
        let mut all: Vec<Io> = self
            .returned_builtins
            .iter()
            .map(|(_, io)| io.clone())
            .collect();
        all.extend(slots.map(|slot| self.declared(slot, is_vertex)));
        if all.len() < 2 {
            return Ok(all
                .pop()
                .map(|Io { ty, attributes, .. }| Returned { ty, attributes }));
        }
        let member = |io: Io| (Member::new(io.name, io.ty), io.attributes);
        let (members, attributes) = all.into_iter().map(member).unzip();
        let name = join_name(&[&self.entry.name, "_outputs"]);
        Ok(Some(Returned {
            ty: b.module.types.structure(Some(name), members),
            attributes: Attributes::of_members(attributes),
        }))
    }

    fn get_input(&mut self, b: &mut Builder<'_>, index: usize) -> Result<ValueId, Error> {
        let (io, wrapper) = (&self.inputs[index], self.entry.wrapper);
        match io.attributes.builtin {
            Some(builtin) => self.builtin(b, builtin),
            None => {
                Ok((self.input_layout)
                    .read(b, index, io.ty, |b, slot| b.module.params(wrapper)[slot]))
            }
        }
    }

    fn set_output(
        &mut self,
        _: &mut Builder<'_>,
        index: usize,
        value: ValueId,
    ) -> Result<(), Error> {
        self.values[index] = Some(value);
        Ok(())
    }

    fn make_return_value(&mut self, b: &mut Builder<'_>) -> Result<Option<ValueId>, Error> {
        let value_of = |index: usize| self.values.get(index).copied().flatten();
        let mut parts = Vec::new();
        for (index, io) in &self.returned_builtins {
            parts.push(value_of(*index).unwrap_or_else(|| b.module.zero(io.ty)));
        }
        for (index, slot) in self.output_layout.slots().iter().enumerate() {
            let value = self.output_layout.compose(b, index, value_of);
            parts.push(value.unwrap_or_else(|| b.module.zero(slot.ty)));
        }
        let ty = b.module[self.entry.wrapper].return_type;
        Ok((!parts.is_empty()).then(|| b.construct(ty, &parts)))
    }
}
