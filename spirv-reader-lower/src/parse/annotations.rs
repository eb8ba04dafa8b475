//! Names and decorations. They come before what they describe, so each id collects a list.

use std::num::NonZero;

use orchil_core_ir::{InstFlags, Name};
use spirv::{Decoration, FPFastMathMode, FPRoundingMode, Op};

use super::words::{Id, Instruction, Offset, Words};
use super::{Parser, refusals};
use crate::error::Result;

/// A position in a [`Lists`], counted from one.
#[derive(Clone, Copy)]
pub(super) struct Link(NonZero<u32>);

/// Many linked lists in one allocation.
struct Lists<T>(Vec<(T, Option<Link>)>);

impl<T: Copy> Lists<T> {
    fn push(&mut self, head: &mut Option<Link>, item: T) {
        self.0.push((item, *head));
        *head = NonZero::new(self.0.len() as u32).map(Link);
    }

    /// The items of one list, newest first.
    fn iter(&self, mut head: Option<Link>) -> impl Iterator<Item = T> + '_ {
        std::iter::from_fn(move || {
            let item;
            (item, head) = self.0[head?.0.get() as usize - 1];
            Some(item)
        })
    }
}

/// A decoration and its first operand, or zero if it takes none. For a semantic, the value is the
/// offset of the instruction, and for a user type whether that is a structured buffer.
#[derive(Clone, Copy)]
pub(super) struct Decorated {
    pub decoration: Decoration,
    pub value: u32,
}

#[derive(Clone, Copy)]
pub(super) enum MemberFact {
    Decorated(Decorated),
    /// Where an `OpMemberName` is.
    Name(Offset),
}

/// The name, or one decoration, of a member of a struct.
#[derive(Clone, Copy)]
pub(super) struct MemberAnnotation {
    pub member: usize,
    pub fact: MemberFact,
}

pub(super) struct Annotations {
    /// An id has each decoration at most once, so its list is short whatever the input.
    own: Lists<Decorated>,
    members: Lists<MemberAnnotation>,
    /// Whether some instruction must respect NaNs, infinities or the sign of zero.
    pub keeps_special_floats: bool,
}

impl Annotations {
    pub(super) fn new(words: &Words<'_>) -> Self {
        const WORDS_PER_ANNOTATION: usize = 64;
        let expected = words.end() as usize / WORDS_PER_ANNOTATION + 16;
        Self {
            own: Lists(Vec::with_capacity(expected)),
            members: Lists(Vec::with_capacity(expected)),
            keeps_special_floats: false,
        }
    }
}

/// Decorations that the reader acts on. In a few places one is dropped all the same, since it only
/// permits or promises there: `RelaxedPrecision` on a function, a parameter or a buffer's member,
/// and `Restrict`, `NonWritable` and `NonReadable` on a parameter or on some members of a buffer.
/// `Aliased` on a parameter is what every pass assumes.
const MEANINGFUL: &[Decoration] = &[
    Decoration::Offset,
    Decoration::Location,
    Decoration::Binding,
    Decoration::DescriptorSet,
    Decoration::BuiltIn,
    Decoration::Block,
    Decoration::BufferBlock,
    Decoration::ArrayStride,
    Decoration::MatrixStride,
    Decoration::RowMajor,
    Decoration::ColMajor,
    Decoration::RelaxedPrecision,
    Decoration::NoContraction,
    Decoration::NoSignedWrap,
    Decoration::NonUniform,
    Decoration::FPFastMathMode,
    Decoration::FPRoundingMode,
    Decoration::SpecId,
    Decoration::NoPerspective,
    Decoration::Flat,
    Decoration::PerVertexKHR,
    Decoration::Centroid,
    Decoration::Sample,
    Decoration::Patch,
    Decoration::PerPrimitiveEXT,
    Decoration::Invariant,
    Decoration::Component,
    Decoration::Index,
    Decoration::Stream,
    Decoration::XfbBuffer,
    Decoration::XfbStride,
    Decoration::InputAttachmentIndex,
    Decoration::Restrict,
    Decoration::Aliased,
    Decoration::Volatile,
    Decoration::Coherent,
    Decoration::NonWritable,
    Decoration::NonReadable,
    Decoration::UserSemantic,
    Decoration::UserTypeGOOGLE,
];

/// Decorations whose loss changes no result.
const IGNORED: &[Decoration] = &[
    // Promises about a value. A shader that keeps them does the same without them.
    Decoration::NoUnsignedWrap,
    Decoration::Uniform,
    Decoration::UniformId,
    // Promises about physical pointers. Each access states its own alignment, and any may alias.
    Decoration::Alignment,
    Decoration::AlignmentId,
    Decoration::MaxByteOffset,
    Decoration::MaxByteOffsetId,
    Decoration::RestrictPointer,
    Decoration::AliasedPointer,
    // They name the rule that gave a block's offsets, which are stated all the same.
    Decoration::GLSLShared,
    Decoration::GLSLPacked,
    // An exported name matters only to a linker, and an imported function is refused.
    Decoration::LinkageAttributes,
    // Notes for reflection tools, which drivers ignore too.
    Decoration::CounterBuffer,
];

/// What `FPFastMathMode` must allow before an instruction may ignore NaNs, infinities and the sign
/// of zero, as it may without the decoration.
const ORDINARY_FLOATS: FPFastMathMode = FPFastMathMode::NOT_NAN
    .union(FPFastMathMode::NOT_INF)
    .union(FPFastMathMode::NSZ);

/// What it must allow before the instruction may be rewritten.
const REWRITES: FPFastMathMode = FPFastMathMode::ALLOW_RECIP
    .union(FPFastMathMode::ALLOW_CONTRACT)
    .union(FPFastMathMode::ALLOW_REASSOC)
    .union(FPFastMathMode::ALLOW_TRANSFORM);

fn allows(mode: u32, wanted: FPFastMathMode) -> bool {
    let mode = FPFastMathMode::from_bits_retain(mode);
    mode.contains(wanted) || mode.contains(FPFastMathMode::FAST)
}

/// Whether a fast-math mode allows all that an instruction without one may do.
pub(super) fn is_fast_math(mode: u32) -> bool {
    allows(mode, ORDINARY_FLOATS | REWRITES)
}

/// Reads a name, a decoration, or the application of a group of them.
#[inline]
pub(super) fn read(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let target = instruction.id()?;
    match instruction.op {
        Op::Name => p.ids.get_mut(target)?.name = NonZero::new(instruction.offset),
        Op::MemberName => {
            add_to_member(
                p,
                target,
                instruction.word()?,
                MemberFact::Name(instruction.offset),
            )?;
        }
        Op::GroupDecorate | Op::GroupMemberDecorate => apply_group(p, target, instruction)?,
        Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => {
            let member = Some(instruction.word()?);
            decorate(p, target, member, instruction)?;
        }
        _ => decorate(p, target, None, instruction)?,
    }
    Ok(())
}

#[inline]
fn decorate(
    p: &mut Parser<'_>,
    target: Id,
    member: Option<u32>,
    instruction: &mut Instruction<'_>,
) -> Result<()> {
    let decoration = instruction.enumerant("decoration", Decoration::from_u32)?;
    let value = match decoration {
        Decoration::UserSemantic => instruction.offset,
        Decoration::UserTypeGOOGLE => names_structured_buffer(&instruction.string()?).into(),
        _ => instruction.optional_word().unwrap_or(0),
    };
    let is_readable = match decoration {
        Decoration::FPRoundingMode => value == FPRoundingMode::RTE as u32,
        _ => instruction.op != Op::MemberDecorateIdEXT,
    };
    if decoration == Decoration::FPFastMathMode && !allows(value, ORDINARY_FLOATS) {
        p.annotations.keeps_special_floats = true;
    }
    if MEANINGFUL.contains(&decoration) && is_readable {
        add(p, target, member, Decorated { decoration, value })
    } else if IGNORED.contains(&decoration) {
        Ok(())
    } else {
        Err(refusals::named("the decoration ", decoration))
    }
}

/// DXC gives a resource's type in lower case, as in `rwstructuredbuffer:<Body>`.
fn names_structured_buffer(user_type: &str) -> bool {
    let (template, _) = user_type.split_once(':').unwrap_or((user_type, ""));
    template.ends_with("structuredbuffer")
}

fn apply_group(p: &mut Parser<'_>, group: Id, instruction: &mut Instruction<'_>) -> Result<()> {
    let decorations: Vec<Decorated> = p.decorations(group).collect();
    while let Some(target) = instruction.optional_id() {
        let member = match instruction.op {
            Op::GroupMemberDecorate => Some(instruction.word()?),
            _ => None,
        };
        p.budget.spend(decorations.len())?;
        for &decorated in &decorations {
            add(p, target, member, decorated)?;
        }
    }
    Ok(())
}

#[inline]
fn add(p: &mut Parser<'_>, target: Id, member: Option<u32>, decorated: Decorated) -> Result<()> {
    if let Some(member) = member {
        return add_to_member(p, target, member, MemberFact::Decorated(decorated));
    }
    let slot = p.ids.get_mut(target)?;
    let is_same = |earlier: Decorated| earlier.decoration == decorated.decoration;
    if !p.annotations.own.iter(slot.decorations).any(is_same) {
        slot.flags |= instruction_flags(decorated);
        p.annotations.own.push(&mut slot.decorations, decorated);
    }
    Ok(())
}

fn add_to_member(p: &mut Parser<'_>, target: Id, member: u32, fact: MemberFact) -> Result<()> {
    let note = MemberAnnotation {
        member: member as usize,
        fact,
    };
    p.annotations
        .members
        .push(&mut p.ids.get_mut(target)?.member_annotations, note);
    Ok(())
}

fn instruction_flags(Decorated { decoration, value }: Decorated) -> InstFlags {
    match decoration {
        Decoration::RelaxedPrecision => InstFlags::RELAXED,
        Decoration::NonUniform => InstFlags::NON_UNIFORM,
        Decoration::NoSignedWrap => InstFlags::NO_SIGNED_WRAP,
        Decoration::NoContraction | Decoration::FPRoundingMode => InstFlags::PRECISE,
        Decoration::FPFastMathMode if !is_fast_math(value) => InstFlags::PRECISE,
        _ => InstFlags::empty(),
    }
}

impl Parser<'_> {
    /// The decorations of the id itself.
    pub(super) fn decorations(&self, id: Id) -> impl Iterator<Item = Decorated> + '_ {
        self.annotations.own.iter(self.ids.get(id).decorations)
    }

    /// The names and decorations of a struct's members.
    pub(super) fn member_annotations(&self, id: Id) -> impl Iterator<Item = MemberAnnotation> + '_ {
        self.annotations
            .members
            .iter(self.ids.get(id).member_annotations)
    }

    /// The decorations of a struct's members, each with the member's position.
    pub(super) fn member_decorations(
        &self,
        id: Id,
    ) -> impl Iterator<Item = (usize, Decorated)> + '_ {
        self.member_annotations(id)
            .filter_map(|note| match note.fact {
                MemberFact::Decorated(decorated) => Some((note.member, decorated)),
                MemberFact::Name(_) => None,
            })
    }

    /// The first operand of a decoration of the id itself, or zero if it takes none.
    pub(super) fn decoration(&self, id: Id, wanted: Decoration) -> Option<u32> {
        let found = self
            .decorations(id)
            .find(|found| found.decoration == wanted);
        found.map(|found| found.value)
    }

    /// The text of the decoration at `offset`.
    pub(super) fn decoration_text(&self, offset: Offset) -> Result<Option<Name>> {
        let mut instruction = self.words.instruction(offset)?;
        let [_target, _decoration_or_member] = instruction.take_ids()?;
        if matches!(
            instruction.op,
            Op::MemberDecorate | Op::MemberDecorateString
        ) {
            let _decoration = instruction.word()?;
        }
        instruction.debug_name()
    }

    /// Whether the id itself has a decoration.
    pub(super) fn is_decorated(&self, id: Id, wanted: Decoration) -> bool {
        self.decoration(id, wanted).is_some()
    }
}
