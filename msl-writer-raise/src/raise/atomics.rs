//! Turns atomics into Metal's, which take atomic types, compare weakly and lack some operations.
//!
//! ```text
//! %old = atomic add %p, 1u      %a:ptr<storage, msl.atomic<u32>> = msl.reinterpret %p
//!                               %old = msl.atomic_fetch_add_explicit %a, 1u
//! ```
//!
//! A strong compare-exchange, and any operation that Metal lacks, becomes a loop around the weak one.

use orchil_core_ir::{
    AddressSpace, AtomicOp, Blame, Builder, DialectOp, Dimension, InstId, Module, Op, Opcode,
    Scalar, Type, TypeId, ValueId,
};
use orchil_core_transform::Error;

use super::pointers::{addressable, is_device, reinterpret};
use super::textures::{Arguments, texel_address};
use crate::dialect as msl;
use crate::target::{Target, Version};

/// One operation, on memory and on a texture.
#[derive(Clone, Copy)]
struct Native {
    memory: &'static DialectOp,
    texel: &'static DialectOp,
}

fn native(op: AtomicOp) -> Option<Native> {
    let (memory, texel) = match op {
        AtomicOp::Load => (&msl::ATOMIC_LOAD, &msl::TEXEL_LOAD),
        AtomicOp::Store => (&msl::ATOMIC_STORE, &msl::TEXEL_STORE),
        AtomicOp::Exchange => (&msl::ATOMIC_EXCHANGE, &msl::TEXEL_EXCHANGE),
        AtomicOp::Add => (&msl::ATOMIC_ADD, &msl::TEXEL_ADD),
        AtomicOp::Sub => (&msl::ATOMIC_SUB, &msl::TEXEL_SUB),
        AtomicOp::SignedMin | AtomicOp::UnsignedMin => (&msl::ATOMIC_MIN, &msl::TEXEL_MIN),
        AtomicOp::SignedMax | AtomicOp::UnsignedMax => (&msl::ATOMIC_MAX, &msl::TEXEL_MAX),
        AtomicOp::And => (&msl::ATOMIC_AND, &msl::TEXEL_AND),
        AtomicOp::Or => (&msl::ATOMIC_OR, &msl::TEXEL_OR),
        AtomicOp::Xor => (&msl::ATOMIC_XOR, &msl::TEXEL_XOR),
        _ => return None,
    };
    Some(Native { memory, texel })
}

pub(super) fn run(module: &mut Module, target: Target) -> Result<(), Error> {
    for inst in module.find_codes(&[Opcode::Atomic]) {
        let Op::Atomic(atomic) = module.op(inst) else {
            continue;
        };
        let b = &mut Builder::before(module, inst);
        let old = raise(b, inst, atomic.op, target).at(b.module, inst)?;
        match (old, b.module.result(inst)) {
            (Some(old), Some(result)) => {
                let old = b.bitcast(b.ty(result), old);
                module.replace_inst(inst, old);
            }
            _ => module.destroy(inst),
        }
    }
    Ok(())
}

/// Builds one atomic, and gives the old value in whichever type it was worked on.
fn raise(
    b: &mut Builder<'_>,
    inst: InstId,
    op: AtomicOp,
    target: Target,
) -> Result<Option<ValueId>, Error> {
    let operands = b.module.operands_vec(inst);
    let Some(pointer) = b.module.pointer(operands[0]) else {
        return Ok(None);
    };
    match pointer.pointee.as_scalar().map(Scalar::bits) {
        _ if op == AtomicOp::Load && pointer.space == AddressSpace::Uniform => {
            return Ok(Some(b.load(operands[0])));
        }
        Some(32) => {}
        Some(64) => return raise_long(b, inst, op, pointer.space).map(|()| None),
        _ => return Err(Error::unsupported("a 16-bit atomic", "Metal has none")),
    }

    // The type in which the operation computes, and the one that the atomic object has.
    let arithmetic = match op {
        AtomicOp::SignedMin | AtomicOp::SignedMax => TypeId::I32,
        AtomicOp::UnsignedMin | AtomicOp::UnsignedMax => TypeId::U32,
        _ => pointer.pointee,
    };
    let adds_floats =
        op == AtomicOp::Add && is_device(pointer.space) && target.version >= Version::V3_0;
    let cell = match pointer.space {
        AddressSpace::Texel => Cell::texel(b, operands[0], pointer.pointee)?,
        AddressSpace::Storage | AddressSpace::Physical | AddressSpace::Workgroup => {
            match arithmetic {
                TypeId::F32 if !adds_floats => Cell::memory(b, operands[0], TypeId::U32),
                _ => Cell::memory(b, operands[0], arithmetic),
            }
        }
        space => {
            let feature = format!("an atomic on {space} memory");
            return Err(Error::unsupported(feature, "use a plain load and store"));
        }
    };

    let only_moves_bits = matches!(op, AtomicOp::Load | AtomicOp::Store | AtomicOp::Exchange);
    Ok(match (native(op), &operands[1..]) {
        (_, &[expected, desired]) => Some(cell.compare_exchange(b, expected, desired)),
        (Some(native), values) if only_moves_bits || cell.ty == arithmetic => {
            cell.call(b, native, values.first().copied())
        }
        (_, values) => Some(cell.update(b, |b, old| {
            let (old, value) = (b.bitcast(arithmetic, old), b.bitcast(arithmetic, values[0]));
            match op {
                AtomicOp::Add => b.add(old, value),
                AtomicOp::FloatMin => b.nmin(old, value),
                AtomicOp::FloatMax => b.nmax(old, value),
                AtomicOp::SignedMin | AtomicOp::UnsignedMin => b.min(old, value),
                _ => b.max(old, value),
            }
        })),
    })
}

fn raise_long(
    b: &mut Builder<'_>,
    inst: InstId,
    op: AtomicOp,
    space: AddressSpace,
) -> Result<(), Error> {
    let is_used = b.module.result(inst).is_some_and(|it| b.module.is_used(it));
    let native = match (op, space, is_used) {
        (AtomicOp::UnsignedMin, _, false) if is_device(space) => &msl::LONG_ATOMIC_MIN,
        (AtomicOp::UnsignedMax, _, false) if is_device(space) => &msl::LONG_ATOMIC_MAX,
        (AtomicOp::UnsignedMin, AddressSpace::Texel, false) => &msl::LONG_TEXEL_MIN,
        (AtomicOp::UnsignedMax, AddressSpace::Texel, false) => &msl::LONG_TEXEL_MAX,
        _ => {
            return Err(Error::unsupported(
                format!("the 64-bit atomic `{op}`"),
                "Metal has only unsigned min and max, on buffers and images, and without a result",
            ));
        }
    };
    let ty = TypeId::of(Scalar::U64);
    let (pointer, value) = (b.module.operand(inst, 0), b.module.operand(inst, 1));
    let cell = match space {
        AddressSpace::Texel => Cell::texel(b, pointer, ty)?,
        _ => Cell::memory(b, pointer, ty),
    };
    let mut arguments = cell.address.clone();
    arguments.push(cell.wrap(b, value));
    b.effect(Op::Dialect(native), &arguments);
    Ok(())
}

/// An atomic object.
struct Cell {
    /// A pointer to the object, or a texture and coordinates.
    address: Arguments,
    ty: TypeId,
    /// Texture functions take and give four channels.
    is_texel: bool,
}

impl Cell {
    fn memory(b: &mut Builder<'_>, pointer: ValueId, ty: TypeId) -> Self {
        let atomic = b.module.types.intern(Type::Dialect(&msl::ATOMIC, Some(ty)));
        let pointer = addressable(b, pointer);
        Self {
            address: Arguments::from_slice(&[reinterpret(b, pointer, atomic)]),
            ty,
            is_texel: false,
        }
    }

    fn texel(b: &mut Builder<'_>, pointer: ValueId, ty: TypeId) -> Result<Self, Error> {
        let refusal = || {
            Error::unsupported(
                "an atomic on a float, cube or multisampled image",
                "Metal has image atomics only for other images of integers",
            )
        };
        let source = b
            .module
            .def(b.module.root_of(pointer))
            .ok_or_else(refusal)?;
        let texture = b.load(b.module.operand(source, 0));
        let image = b.module.types.as_image(b.ty(texture)).ok_or_else(refusal)?;
        if ty == TypeId::F32 || image.multisampled || image.dimension == Dimension::Cube {
            return Err(refusal());
        }
        let mut address = texel_address(b, image, b.module.operand(source, 1));
        address.insert(0, texture);
        Ok(Self {
            address,
            ty,
            is_texel: true,
        })
    }

    /// The type that Metal's functions take and give.
    fn carrier(&self) -> TypeId {
        match (self.is_texel, self.ty.as_scalar()) {
            (true, Some(scalar)) => TypeId::vector(scalar, 4),
            _ => self.ty,
        }
    }

    fn wrap(&self, b: &mut Builder<'_>, value: ValueId) -> ValueId {
        let value = b.bitcast(self.ty, value);
        b.splat(value, self.carrier().width())
    }

    fn call(&self, b: &mut Builder<'_>, native: Native, value: Option<ValueId>) -> Option<ValueId> {
        let mut arguments = self.address.clone();
        arguments.extend(value.map(|value| self.wrap(b, value)));
        let op = Op::Dialect(if self.is_texel {
            native.texel
        } else {
            native.memory
        });
        if native.memory != &msl::ATOMIC_STORE {
            let old = b.typed(op, self.carrier(), &arguments);
            return Some(b.swizzle(old, &[0]));
        }
        if self.is_texel {
            arguments[1..].rotate_right(1);
        }
        b.effect(op, &arguments);
        None
    }

    /// Repeats a weak compare-exchange. `attempt` is given the variable that holds the expected
    /// value, and returns the desired one; `is_done` is given the success and the value found.
    fn retry(
        &self,
        b: &mut Builder<'_>,
        first: ValueId,
        attempt: impl FnOnce(&mut Builder<'_>, ValueId) -> ValueId,
        is_done: impl FnOnce(&mut Builder<'_>, ValueId, ValueId) -> ValueId,
    ) -> ValueId {
        let first = self.wrap(b, first);
        let found = b.var(self.carrier(), Some(first));
        b.named("found", found);
        let blocks = b.repeat(&[]);

        let body = &mut b.inside(blocks.body);
        let desired = attempt(body, found);
        let mut arguments = self.address.clone();
        arguments.extend([found, self.wrap(body, desired)]);
        let op = match self.is_texel {
            true => &msl::TEXEL_COMPARE,
            false => &msl::ATOMIC_COMPARE,
        };
        let exchanged = body.typed(Op::Dialect(op), TypeId::BOOL, &arguments);
        let is_done = is_done(body, exchanged, found);
        body.when(is_done, |b| {
            b.exit(blocks.inst, &[]);
        });
        body.effect(Op::Continue(blocks.inst), &[]);
        b.inside(blocks.continuing)
            .effect(Op::NextIteration(blocks.inst), &[]);
        first_channel(b, found)
    }

    /// A weak exchange that fails leaves the expected value in place only if it failed spuriously.
    fn compare_exchange(
        &self,
        b: &mut Builder<'_>,
        expected: ValueId,
        desired: ValueId,
    ) -> ValueId {
        let is_done = |b: &mut Builder<'_>, exchanged, found| {
            let (found, expected) = (first_channel(b, found), b.bitcast(self.ty, expected));
            let differs = b.ne(found, expected);
            b.or(exchanged, differs)
        };
        self.retry(b, expected, |_, _| desired, is_done)
    }

    /// Replaces the value by what `compute` makes of it. The first try guesses that it is zero.
    fn update(
        &self,
        b: &mut Builder<'_>,
        compute: impl FnOnce(&mut Builder<'_>, ValueId) -> ValueId,
    ) -> ValueId {
        let guess = b.module.zero(self.ty);
        let attempt = |b: &mut Builder<'_>, found| {
            let old = first_channel(b, found);
            compute(b, old)
        };
        self.retry(b, guess, attempt, |_, exchanged, _| exchanged)
    }
}

fn first_channel(b: &mut Builder<'_>, var: ValueId) -> ValueId {
    let value = b.load(var);
    b.swizzle(value, &[0])
}
