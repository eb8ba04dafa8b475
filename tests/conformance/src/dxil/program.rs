//! A DXIL function and its variables, as the listing states them.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use orchil::Binding;
use serde::Deserialize;

use super::intrinsics::Intrinsic;
use super::number::{Arithmetic, Cast, Number, Predicate, Promises, Scalar};
use super::resources::{Atomic, Class, Handle};

#[derive(Default)]
pub(super) struct Program {
    pub(super) workgroup_size: [u32; 3],
    /// The first register of each declared range, by its class and id.
    pub(super) ranges: HashMap<(Class, u64), Binding>,
    /// The stride of each structured buffer, by its first register.
    pub(super) strides: HashMap<(Class, Binding), usize>,
    pub(super) variables: Vec<Variable>,
    /// The first is the entry.
    pub(super) blocks: Vec<Block>,
    pub(super) register_count: usize,
}

/// A global or an `alloca`.
pub(super) struct Variable {
    pub(super) is_shared: bool,
    pub(super) initial: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Block {
    pub(super) phis: Vec<Phi>,
    pub(super) instructions: Vec<Instruction>,
    pub(super) exit: Exit,
}

pub(super) struct Phi {
    pub(super) result: usize,
    /// The value for each block that comes before.
    pub(super) sources: HashMap<usize, Operand>,
}

#[derive(Default)]
pub(super) enum Exit {
    Return,
    #[default]
    Unreachable,
    /// Any branch or switch.
    Jump {
        selector: Operand,
        cases: Vec<(Number, usize)>,
        otherwise: usize,
    },
}

impl Exit {
    pub(super) fn targets(&self) -> Vec<usize> {
        match self {
            Self::Jump {
                cases, otherwise, ..
            } => (cases.iter().map(|&(_, target)| target).chain([*otherwise])).collect(),
            _ => Vec::new(),
        }
    }
}

pub(super) struct Instruction {
    pub(super) result: Option<usize>,
    pub(super) op: Op,
    pub(super) operands: Vec<Operand>,
    /// Its line of the listing.
    pub(super) text: String,
}

pub(super) enum Op {
    Arithmetic(Arithmetic, Promises),
    Compare(Predicate),
    Cast(Cast, Type),
    Select,
    Extract(usize),
    /// `getelementptr`, from a pointer to this type.
    Address(Type),
    Load(Scalar),
    Store,
    Atomic(Atomic),
    CompareExchange,
    /// The scalar is that of the result, or of its first part.
    Call(Intrinsic, Scalar),
}

pub(super) enum Operand {
    Register(usize),
    Constant(Value),
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Number(Number),
    Parts(Vec<Value>),
    Pointer(Pointer),
    Handle(Handle),
    /// What depends on an overflow that its instruction rules out. A driver may make anything of it.
    Poison,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pointer {
    pub(super) variable: usize,
    pub(super) offset: i64,
}

impl Value {
    pub(super) fn number(&self) -> Result<Number> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Poison => bail!("it depends on an overflow that the DXIL declares impossible"),
            other => bail!("{other:?} is no number"),
        }
    }

    pub(super) fn bits(&self) -> Result<u64> {
        Ok(self.number()?.bits)
    }

    pub(super) fn pointer(&self) -> Result<Pointer> {
        match self {
            Self::Pointer(pointer) => Ok(*pointer),
            other => bail!("{other:?} is no pointer"),
        }
    }

    pub(super) fn part(&self, index: usize) -> Result<&Self> {
        match self {
            Self::Parts(parts) => parts.get(index).context("the part is missing"),
            other => bail!("{other:?} has no parts"),
        }
    }

    pub(super) fn of_parts(parts: impl IntoIterator<Item = Number>) -> Self {
        Self::Parts(parts.into_iter().map(Self::Number).collect())
    }

    /// A constant as it lies in memory.
    pub(super) fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Number(number) => number.bits.to_le_bytes()[..number.scalar.size()].to_vec(),
            Self::Parts(parts) => parts.iter().flat_map(Self::bytes).collect(),
            _ => Vec::new(),
        }
    }
}

/// No variable is seen from outside the shader, so types have no padding here.
#[derive(Clone, Debug)]
pub(super) enum Type {
    Scalar(Scalar),
    Array(usize, Box<Type>),
    Struct(Vec<Type>),
    /// A pointer, a handle or `void`.
    Opaque,
}

impl Type {
    fn size(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Array(length, element) => length * element.size(),
            Self::Struct(members) => members.iter().map(Self::size).sum(),
            Self::Opaque => 0,
        }
    }

    pub(super) fn first_scalar(&self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) => Some(*scalar),
            Self::Array(_, element) => element.first_scalar(),
            Self::Struct(members) => members.first()?.first_scalar(),
            Self::Opaque => None,
        }
    }

    /// The value with these bits in each of its scalars.
    pub(super) fn filled(&self, bits: u64) -> Value {
        match self {
            Self::Scalar(scalar) => Value::Number(scalar.with_bits(bits)),
            Self::Array(length, element) => Value::Parts(vec![element.filled(bits); *length]),
            Self::Struct(members) => {
                Value::Parts(members.iter().map(|it| it.filled(bits)).collect())
            }
            Self::Opaque => Value::Parts(Vec::new()),
        }
    }

    /// What `getelementptr` makes of a pointer to this type and its indices.
    pub(super) fn address(&self, operands: &[Value]) -> Result<Value> {
        let mut pointer = operands[0].pointer()?;
        let mut ty = self;
        pointer.offset += operands[1].number()?.signed() * ty.size() as i64;
        for index in &operands[2..] {
            let index = index.number()?.signed();
            match ty {
                Self::Array(_, element) => {
                    pointer.offset += index * element.size() as i64;
                    ty = element;
                }
                Self::Struct(members) => {
                    let before = &members[..index as usize];
                    pointer.offset += before.iter().map(Self::size).sum::<usize>() as i64;
                    ty = &members[index as usize];
                }
                _ => bail!("{ty:?} has no parts"),
            }
        }
        Ok(Value::Pointer(pointer))
    }
}

/// The variant of an enum that a word of the listing names.
pub(super) fn named<'w, T: Deserialize<'w>>(word: &'w str) -> Option<T> {
    T::deserialize(serde::de::value::BorrowedStrDeserializer::<
        serde::de::value::Error,
    >::new(word))
    .ok()
}
