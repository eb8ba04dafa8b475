//! The operands of the ops that read and write texels, by name.

use bitflags::bitflags;
use smallvec::SmallVec;

use crate::{Op, ValueId};

bitflags! {
    /// Which optional operands follow the image and the coordinate, in this order.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ImageOperands: u16 {
        /// A depth reference.
        const COMPARE = 1;
        /// The channel to gather.
        const COMPONENT = 1 << 1;
        /// A bias for the level of detail.
        const BIAS = 1 << 2;
        /// The level of detail.
        const LOD = 1 << 3;
        /// Two gradients.
        const GRADIENTS = 1 << 4;
        /// An offset in texels.
        const OFFSET = 1 << 5;
        /// A constant array of four offsets.
        const OFFSETS = 1 << 6;
        /// The sample's index.
        const SAMPLE = 1 << 7;
        /// The least level of detail.
        const MIN_LOD = 1 << 8;
        /// No operand: the coordinate's last component divides the others and the reference.
        const PROJECT = 1 << 9;
        /// No operand: the result is the `u32` residency code of the access, not its texel.
        const RESIDENCY = 1 << 10;
    }
}

/// How a coordinate changes from pixel to pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gradients {
    /// Along the screen's x axis.
    pub x: ValueId,
    /// Along the screen's y axis.
    pub y: ValueId,
}

/// The operands of `image_sample`, `image_gather`, `image_load` or `image_store`.
///
/// Results have four channels, except that a compared sample has one. Integer operands may have
/// any width and signedness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageArguments {
    /// A sampled image for sampling and gathering; otherwise an image.
    pub image: ValueId,
    /// Exactly the components that the image needs, the layer or divisor last.
    pub coordinate: ValueId,
    /// The four channels to store.
    pub texel: Option<ValueId>,
    /// The depth reference.
    pub compare: Option<ValueId>,
    /// The channel to gather.
    pub component: Option<ValueId>,
    /// Added to the level of detail.
    pub bias: Option<ValueId>,
    /// The level of detail: a float with a sampler, an integer without.
    pub lod: Option<ValueId>,
    /// The gradients of the coordinate.
    pub gradients: Option<Gradients>,
    /// An offset in texels.
    pub offset: Option<ValueId>,
    /// An offset for each gathered texel.
    pub offsets: Option<ValueId>,
    /// The sample's index.
    pub sample: Option<ValueId>,
    /// The least level of detail.
    pub min_lod: Option<ValueId>,
    /// See [`ImageOperands::PROJECT`].
    pub project: bool,
    /// See [`ImageOperands::RESIDENCY`].
    pub residency: bool,
}

impl ImageArguments {
    /// No optional operands.
    pub const fn new(image: ValueId, coordinate: ValueId) -> Self {
        Self {
            image,
            coordinate,
            texel: None,
            compare: None,
            component: None,
            bias: None,
            lod: None,
            gradients: None,
            offset: None,
            offsets: None,
            sample: None,
            min_lod: None,
            project: false,
            residency: false,
        }
    }

    /// Names the operands of an instruction, if it is a texel op with the right number of them.
    pub fn decode(op: Op, operands: &[ValueId]) -> Option<Self> {
        let present = op.image_operands()?;
        let mut rest = operands.iter().copied();
        let (image, coordinate) = (rest.next()?, rest.next()?);
        let mut take_if = |is_there| match is_there {
            true => rest.next().map(Some),
            false => Some(None),
        };
        let texel = take_if(matches!(op, Op::ImageStore(_)))?;
        let mut take = |flag| take_if(present.contains(flag));
        let arguments = Self {
            image,
            coordinate,
            texel,
            compare: take(ImageOperands::COMPARE)?,
            component: take(ImageOperands::COMPONENT)?,
            bias: take(ImageOperands::BIAS)?,
            lod: take(ImageOperands::LOD)?,
            gradients: (take(ImageOperands::GRADIENTS)?)
                .zip(take(ImageOperands::GRADIENTS)?)
                .map(|(x, y)| Gradients { x, y }),
            offset: take(ImageOperands::OFFSET)?,
            offsets: take(ImageOperands::OFFSETS)?,
            sample: take(ImageOperands::SAMPLE)?,
            min_lod: take(ImageOperands::MIN_LOD)?,
            project: present.contains(ImageOperands::PROJECT),
            residency: present.contains(ImageOperands::RESIDENCY),
        };
        (rest.next().is_none() && ImageOperands::all().contains(present)).then_some(arguments)
    }

    /// The immediate and the operands of an instruction with these arguments.
    pub fn encode(&self) -> (ImageOperands, SmallVec<[ValueId; 8]>) {
        let optional = [
            (ImageOperands::empty(), self.texel),
            (ImageOperands::COMPARE, self.compare),
            (ImageOperands::COMPONENT, self.component),
            (ImageOperands::BIAS, self.bias),
            (ImageOperands::LOD, self.lod),
            (ImageOperands::GRADIENTS, self.gradients.map(|both| both.x)),
            (ImageOperands::GRADIENTS, self.gradients.map(|both| both.y)),
            (ImageOperands::OFFSET, self.offset),
            (ImageOperands::OFFSETS, self.offsets),
            (ImageOperands::SAMPLE, self.sample),
            (ImageOperands::MIN_LOD, self.min_lod),
        ];
        let mut present = ImageOperands::empty();
        let mut operands = SmallVec::from_slice(&[self.image, self.coordinate]);
        for (flag, value) in optional {
            if let Some(value) = value {
                present |= flag;
                operands.push(value);
            }
        }
        present.set(ImageOperands::PROJECT, self.project);
        present.set(ImageOperands::RESIDENCY, self.residency);
        (present, operands)
    }
}
