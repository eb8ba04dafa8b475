//! Handles, and the operations that read and write a scene's buffers and images through them.

use anyhow::{Context, Result, bail, ensure};
use orchil::Binding;
use serde::Deserialize;
use serde_bytes::ByteBuf;

use super::intrinsics::Math;
use super::number::{Arithmetic, Number, Scalar};
use super::program::{Program, Value};
use super::textures::Texture;
use crate::lavapipe::job::ResourceKind;
use crate::scene::Scene;

/// A class of registers, under its name in the table of bindings, and in the order of its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub(super) enum Class {
    #[serde(rename = "T")]
    ReadOnly,
    #[serde(rename = "U")]
    Writable,
    #[serde(rename = "CB")]
    Constants,
    #[serde(rename = "S")]
    Sampler,
}

const CLASSES: [Class; 4] = [
    Class::ReadOnly,
    Class::Writable,
    Class::Constants,
    Class::Sampler,
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Handle {
    pub(super) class: Class,
    /// The first register of its range.
    slot: Binding,
    pub(super) element: u32,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Access {
    CreateHandle,
    CreateHandleFromBinding,
    AnnotateHandle,
    CBufferLoadLegacy,
    #[serde(alias = "RawBufferLoad")]
    BufferLoad,
    #[serde(alias = "RawBufferStore")]
    BufferStore,
    TextureLoad,
    TextureStore,
    TextureStoreSample,
    SampleLevel,
    GetDimensions,
    AtomicBinOp,
    AtomicCompareExchange,
}

/// Under its name in `atomicrmw`.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Atomic {
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
    UMin,
    UMax,
    Xchg,
}

impl Atomic {
    /// By their numbers in `AtomicBinOp`.
    const ALL: [Self; 9] = {
        use Atomic::*;
        [Add, And, Or, Xor, Min, Max, UMin, UMax, Xchg]
    };

    pub(super) fn apply(self, old: Number, operand: Number) -> Number {
        let extreme = |math: Math| math.number(&[old, operand], old.scalar);
        match self {
            Self::Add => Arithmetic::Add.apply(old, operand),
            Self::And => Arithmetic::And.apply(old, operand),
            Self::Or => Arithmetic::Or.apply(old, operand),
            Self::Xor => Arithmetic::Xor.apply(old, operand),
            Self::Min => extreme(Math::IMin),
            Self::Max => extreme(Math::IMax),
            Self::UMin => extreme(Math::UMin),
            Self::UMax => extreme(Math::UMax),
            Self::Xchg => operand,
        }
    }
}

pub(super) struct Resources<'s> {
    pub(super) scene: &'s Scene,
    /// For each entry of the scene.
    pub(super) contents: Vec<ByteBuf>,
}

impl Resources<'_> {
    /// The call's result, whose scalar is `scalar`.
    pub(super) fn access(
        &mut self,
        program: &Program,
        access: Access,
        scalar: Scalar,
        arguments: &[Value],
    ) -> Result<Value> {
        let (class, slot, register) = match (access, arguments) {
            (Access::AnnotateHandle, [handle, ..]) => return Ok(handle.clone()),
            (Access::CreateHandle, [class, id, register, _]) => {
                let class = CLASSES[class.bits()? as usize];
                let slot = program.ranges.get(&(class, id.bits()?));
                (class, *slot.context("no such range")?, register)
            }
            (Access::CreateHandleFromBinding, [Value::Parts(range), register, _]) => {
                let [first, _, space, class] = &range[..] else {
                    bail!("{range:?} is no range");
                };
                let slot = Binding::new(space.bits()? as u32, first.bits()? as u32);
                (CLASSES[class.bits()? as usize], slot, register)
            }
            (_, [Value::Handle(handle), rest @ ..]) => {
                let index = self.scene.index_of(handle.slot, handle.element)?;
                let mut view = View {
                    handle: *handle,
                    stride: program.strides.get(&(handle.class, handle.slot)).copied(),
                    kind: self.scene.entries[index].resource.kind,
                    memory: &mut self.contents[index],
                };
                return view.access(access, scalar, rest);
            }
            _ => bail!("it has no handle"),
        };
        Ok(Value::Handle(Handle {
            class,
            slot,
            element: (register.bits()? as u32).wrapping_sub(slot.binding),
        }))
    }
}

/// A resource as a handle shows it. Past its end, loads give zero and stores do nothing.
struct View<'m> {
    handle: Handle,
    /// Only a structured buffer has one.
    stride: Option<usize>,
    kind: ResourceKind,
    memory: &'m mut [u8],
}

/// Where up to four components lie.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) offset: usize,
    pub(super) components: usize,
}

impl Place {
    /// The components that a format lacks are 0, and 1 for the fourth.
    pub(super) fn load(self, memory: &[u8], scalar: Scalar) -> [Number; 4] {
        std::array::from_fn(|at| match scalar {
            _ if at < self.components => (scalar.read(memory, self.offset + at * scalar.size()))
                .unwrap_or(scalar.with_bits(0)),
            Scalar::Integer(_) => scalar.with_bits((at == 3).into()),
            _ => scalar.rounded(u8::from(at == 3).into()),
        })
    }
}

impl View<'_> {
    fn access(&mut self, access: Access, scalar: Scalar, arguments: &[Value]) -> Result<Value> {
        const ROW: usize = 16;
        let (zero, size) = (Value::Number(0.into()), scalar.size());
        let place = match (access, arguments) {
            (Access::CBufferLoadLegacy, [row]) => {
                let start = row.bits()? as usize * ROW;
                let read = |at| scalar.read(self.memory, at).unwrap_or(scalar.with_bits(0));
                return Ok(Value::of_parts(
                    (start..start + ROW).step_by(size).map(read),
                ));
            }
            (Access::GetDimensions, [level]) => return self.dimensions(level),
            (Access::SampleLevel, [Value::Handle(sampler), u, v, .., level]) => {
                let [u, v, level] = [u.number()?, v.number()?, level.number()?].map(Number::float);
                let texel = self
                    .texture()?
                    .sample(self.memory, *sampler, [u, v], level)?;
                return Ok(Value::of_parts(texel));
            }
            (Access::BufferLoad, [index, within, ..]) => self.element(index, within, scalar)?,
            (Access::BufferStore, [index, within, values @ ..]) => {
                let place = self.element(index, within, values[0].number()?.scalar)?;
                return self.store(place, values);
            }
            (Access::TextureLoad, [level, rest @ ..]) => {
                let (coordinates, offsets) = rest.split_at(3);
                self.texture()?.texel(coordinates, offsets, level)?
            }
            (Access::TextureStore | Access::TextureStoreSample, _) => {
                let (coordinates, values) = arguments.split_at(3);
                let sample = values.get(5).unwrap_or(&zero);
                let place = self.texture()?.texel(coordinates, &[], sample)?;
                return self.store(place, values);
            }
            (Access::AtomicBinOp, [op, coordinates @ .., operand]) => {
                let (op, operand) = (Atomic::ALL[op.bits()? as usize], operand.number()?);
                return self.update(coordinates, scalar, |old| op.apply(old, operand));
            }
            (Access::AtomicCompareExchange, [coordinates @ .., expected, new]) => {
                let (expected, new) = (expected.number()?, new.number()?);
                let exchange = |old: Number| if old.bits == expected.bits { new } else { old };
                return self.update(coordinates, scalar, exchange);
            }
            _ => bail!("the arguments do not fit"),
        };
        Ok(Value::of_parts(place.load(self.memory, scalar)))
    }

    fn texture(&self) -> Result<Texture> {
        let ResourceKind::Image { shape, format } = self.kind else {
            bail!("the original has no image there");
        };
        Ok(Texture {
            shape,
            format,
            class: self.handle.class,
        })
    }

    fn dimensions(&self, level: &Value) -> Result<Value> {
        let length = self.memory.len();
        let sizes = match self.kind {
            ResourceKind::Buffer => [(length / self.stride.unwrap_or(1)) as u32, 0, 0, 0],
            ResourceKind::TexelBuffer(format) => [(length / format.size()) as u32, 0, 0, 0],
            ResourceKind::Image { .. } => self.texture()?.dimensions(level)?,
        };
        Ok(Value::of_parts(sizes.map(Number::from)))
    }

    fn element(&self, index: &Value, within: &Value, scalar: Scalar) -> Result<Place> {
        let index = index.bits()? as usize;
        if let ResourceKind::TexelBuffer(format) = self.kind {
            return Ok(Place {
                offset: index * format.size(),
                components: format.channels.count(),
            });
        }
        let offset = match self.stride {
            Some(stride) => index * stride + within.bits()? as usize,
            None => index,
        };
        // A device would ignore the low bits.
        ensure!(
            offset.is_multiple_of(scalar.size().min(4)),
            "offset {offset} is not aligned"
        );
        Ok(Place {
            offset,
            components: 4,
        })
    }

    /// `values` are four components and the mask of those to write.
    fn store(&mut self, place: Place, values: &[Value]) -> Result<Value> {
        let mask = values[4].bits()?;
        for at in (0..place.components).filter(|at| mask >> at & 1 == 1) {
            let number = values[at].number()?;
            number.write(self.memory, place.offset + at * number.scalar.size());
        }
        Ok(Value::Parts(Vec::new()))
    }

    fn update(
        &mut self,
        coordinates: &[Value],
        scalar: Scalar,
        change: impl Fn(Number) -> Number,
    ) -> Result<Value> {
        let place = match self.texture() {
            Ok(texture) => texture.texel(coordinates, &[], &Value::Number(0.into()))?,
            Err(_) => self.element(&coordinates[0], &coordinates[1], scalar)?,
        };
        let [old, ..] = place.load(self.memory, scalar);
        change(old).write(self.memory, place.offset);
        Ok(Value::Number(old))
    }
}
