//! The builtin inputs that HLSL lacks or defines differently, in terms of those that it has.

use orchil_core_ir::{
    AddressSpace, Atomic, AtomicOp, Attributes, Barrier, Builder, Builtin, Op, Scalar, Scope,
    Semantics, Stage, TypeId, ValueId,
};
use orchil_core_transform::shader_io::{Io, read_supplied};
use orchil_core_transform::{Error, lanes_below};

use super::state::State;
use super::{fragment, linear_quads};
use crate::ShaderModel;
use crate::dialect::signature::{SIGNATURE, SystemValue, mode};
use crate::dialect::{self, call};
use crate::raise::ray_builtins;

const VEC2F: TypeId = TypeId::vector(Scalar::F32, 2);
const VEC3U: TypeId = TypeId::vector(Scalar::U32, 3);

impl State<'_> {
    /// The builtins that others are computed from.
    pub(super) fn source_builtins(&self) -> Vec<Io> {
        let is_flattened = linear_quads::is_flattened(&self.entry.modes);
        let computes = |builtin| is_flattened && self.reads(builtin);
        let needs = [
            (
                Builtin::LocalInvocationIndex,
                self.reads(Builtin::SubgroupId)
                    || computes(Builtin::LocalInvocationId)
                    || computes(Builtin::GlobalInvocationId),
            ),
            (
                Builtin::SampleIndex,
                self.reads(Builtin::SamplePosition)
                    || self.reads(Builtin::SampleMask) && fragment::shades_samples(&self.inputs),
            ),
            (
                Builtin::SampleMask,
                self.reads(Builtin::HelperInvocation) && !self.knows_helpers(),
            ),
        ];
        let needed = needs.into_iter().filter(|&(_, is_needed)| is_needed);
        let group =
            computes(Builtin::GlobalInvocationId).then(|| Io::builtin(Builtin::WorkgroupId, VEC3U));
        needed
            .map(|(builtin, _)| Io::builtin(builtin, TypeId::U32))
            .chain(group)
            .collect()
    }

    fn reads(&self, builtin: Builtin) -> bool {
        self.inputs.iter().any(|input| input.is(builtin))
    }

    fn knows_helpers(&self) -> bool {
        self.options.shader_model >= ShaderModel::V6_0
    }

    /// The value that Vulkan gives a builtin input which is not one for each vertex.
    pub(super) fn builtin_input(
        &self,
        b: &mut Builder<'_>,
        builtin: Builtin,
        ty: TypeId,
    ) -> Result<ValueId, Error> {
        let stage = self.entry.stage;
        let found = read_supplied(b, builtin)
            .or_else(|| self.subgroup_input(b, builtin))
            .or_else(|| self.corrected_input(b, builtin, ty));
        let found = match found {
            None if stage.is_ray_tracing() => ray_builtins::read(b, builtin, ty),
            None => SystemValue::of(builtin, stage).map(|_| self.system_value(b, builtin, ty)),
            found => found,
        };
        found.ok_or_else(|| {
            Error::unsupported(
                format!("the builtin `{builtin}` in a {stage} shader"),
                "Direct3D has no such value; pass it in a buffer",
            )
        })
    }

    fn corrected_input(
        &self,
        b: &mut Builder<'_>,
        builtin: Builtin,
        ty: TypeId,
    ) -> Option<ValueId> {
        let adds_bases = self.options.stage.add_base_indices
            || self.reads(Builtin::BaseVertex)
            || self.reads(Builtin::BaseInstance);
        Some(match builtin {
            Builtin::VertexIndex | Builtin::InstanceIndex if adds_bases => {
                let base = match builtin {
                    Builtin::VertexIndex => Builtin::BaseVertex,
                    _ => Builtin::BaseInstance,
                };
                let (index, base) = (self.system_value(b, builtin, ty), read_supplied(b, base)?);
                b.add(index, base)
            }
            Builtin::LocalInvocationId | Builtin::GlobalInvocationId
                if linear_quads::is_flattened(&self.entry.modes) =>
            {
                let index = self.system_value(b, Builtin::LocalInvocationIndex, TypeId::U32);
                let group = (builtin == Builtin::GlobalInvocationId)
                    .then(|| self.system_value(b, Builtin::WorkgroupId, VEC3U));
                linear_quads::invocation_id(b, self.workgroup_size(), index, group)
            }
            Builtin::Position if self.entry.stage == Stage::Fragment => {
                let position = self.system_value(b, builtin, ty);
                let (xyz, w) = (b.swizzle(position, &[0, 1, 2]), b.access(position, [3u32]));
                let reciprocal = b.div(1.0, w);
                b.construct(ty, &[xyz, reciprocal])
            }
            // Direct3D shows each sample's invocation the coverage of the whole pixel.
            Builtin::SampleMask if fragment::shades_samples(&self.inputs) => {
                let coverage = self.system_value(b, builtin, ty);
                let sample = self.system_value(b, Builtin::SampleIndex, TypeId::U32);
                let own_bit = b.shl(1u32, sample);
                b.and(coverage, own_bit)
            }
            Builtin::SamplePosition => {
                let sample = self.system_value(b, Builtin::SampleIndex, TypeId::U32);
                let sample = b.bitcast(TypeId::I32, sample);
                let from_centre = call(
                    b,
                    &dialect::GET_RENDER_TARGET_SAMPLE_POSITION,
                    VEC2F,
                    &[sample],
                );
                let centre = b.splat(0.5, 2);
                b.add(from_centre, centre)
            }
            Builtin::HelperInvocation if self.knows_helpers() => b.is_helper(),
            Builtin::HelperInvocation => {
                let coverage = self.system_value(b, Builtin::SampleMask, TypeId::U32);
                b.eq(coverage, 0u32)
            }
            // Direct3D's points are one pixel wide.
            Builtin::PointCoord => b.splat(0.5, 2),
            Builtin::PatchVertices => b.value(mode(&self.entry.modes, &SIGNATURE)?),
            Builtin::DeviceIndex => b.value(0u32),
            _ => return None,
        })
    }

    fn subgroup_input(&self, b: &mut Builder<'_>, builtin: Builtin) -> Option<ValueId> {
        Some(match builtin {
            Builtin::SubgroupInvocationId => lane(b),
            Builtin::SubgroupSize => lane_count(b),
            Builtin::NumSubgroups => {
                let size = self
                    .workgroup_size()
                    .into_iter()
                    .fold(1, u32::saturating_mul);
                let lanes = lane_count(b);
                let rounded_up = b.add(lanes, size.saturating_sub(1));
                b.div(rounded_up, lanes)
            }
            Builtin::SubgroupId => self.subgroup_id(b),
            Builtin::SubgroupLtMask => lanes_before(b, 0),
            Builtin::SubgroupLeMask => lanes_before(b, 1),
            Builtin::SubgroupEqMask => {
                let (up_to, before) = (lanes_before(b, 1), lanes_before(b, 0));
                b.xor(up_to, before)
            }
            Builtin::SubgroupGeMask | Builtin::SubgroupGtMask => {
                let count = lane_count(b);
                let all = lanes_below(b, count);
                let excluded = lanes_before(b, (builtin == Builtin::SubgroupGtMask).into());
                b.xor(all, excluded)
            }
            _ => return None,
        })
    }

    fn workgroup_size(&self) -> [u32; 3] {
        let size = self.entry.modes.workgroup_size;
        size.map_or([1; 3], |axes| axes.map(|axis| axis.fixed().unwrap_or(1)))
    }

    /// A one-dimensional workgroup is cut into waves in order. Devices may tile any other shape, so
    /// there each wave takes its index from an atomic counter.
    fn subgroup_id(&self, b: &mut Builder<'_>) -> ValueId {
        let index = self.system_value(b, Builtin::LocalInvocationIndex, TypeId::U32);
        if self.workgroup_size()[1..] == [1, 1] {
            let lanes = lane_count(b);
            return b.div(index, lanes);
        }
        let space = AddressSpace::Workgroup;
        let counter = b.module_var("wave_counter", space, TypeId::U32, Attributes::default());
        let is_first = b.eq(index, 0u32);
        b.when(is_first, |b| {
            b.store(counter, 0u32);
        });
        b.effect(Op::Barrier(Barrier::WORKGROUP), &[]);

        let (zero, one) = (b.value(0u32), b.value(1u32));
        let number = b.var(TypeId::U32, Some(zero));
        let is_elected = b.subgroup_elect();
        b.when(is_elected, |b| {
            let add = Atomic {
                op: AtomicOp::Add,
                scope: Scope::Workgroup,
                semantics: Semantics::empty(),
            };
            let drawn = b.op(Op::Atomic(add), &[counter, one]);
            b.store(number, drawn);
        });
        let number = b.load(number);
        b.subgroup_broadcast_first(number)
    }
}

fn lane(b: &mut Builder<'_>) -> ValueId {
    call(b, &dialect::WAVE_GET_LANE_INDEX, TypeId::U32, &[])
}

fn lane_count(b: &mut Builder<'_>) -> ValueId {
    call(b, &dialect::WAVE_GET_LANE_COUNT, TypeId::U32, &[])
}

/// The mask of the lanes before this one, and of `more` from this one on.
fn lanes_before(b: &mut Builder<'_>, more: u32) -> ValueId {
    let mut count = lane(b);
    if more > 0 {
        count = b.add(count, more);
    }
    lanes_below(b, count)
}
