//! Turns atomics into `Interlocked` calls, which give the old value through an `out` argument.
//!
//! What HLSL lacks (arithmetic on floats, a comparison against the type's signedness) is a loop
//! around a compare-exchange. Ordering becomes barriers.
//!
//! ```text
//!                                       %original:ptr<function, u32> = var
//! %old:u32 = atomic sub %count, 1u  =>  hlsl.InterlockedAdd %count, (neg 1u), %original
//!                                       %old:u32 = load %original
//! ```

use orchil_core_ir::{
    AddressSpace, Atomic, AtomicOp, Barrier, Blame, Builder, InstId, Module, Op, Opcode, Scalar,
    Scope, Semantics, TypeId, ValueId,
};
use orchil_core_transform::{BufferAddress, Error};
use smallvec::{SmallVec, smallvec};

use super::buffer_values::{Offset, in_variable};
use super::storage_buffers;
use crate::dialect::{self, Intrinsic, perform};

/// One operation as a function, and as the 32-bit and 64-bit methods of a buffer.
struct Interlocked([&'static Intrinsic; 3]);

macro_rules! interlocked {
    ($($name:ident = $($intrinsic:ident),*;)*) => {
        $(static $name: Interlocked = Interlocked([$(&dialect::$intrinsic),*]);)*
    };
}

interlocked! {
    ADD = INTERLOCKED_ADD, BUFFER_ADD, BUFFER_ADD_64;
    AND = INTERLOCKED_AND, BUFFER_AND, BUFFER_AND_64;
    OR = INTERLOCKED_OR, BUFFER_OR, BUFFER_OR_64;
    XOR = INTERLOCKED_XOR, BUFFER_XOR, BUFFER_XOR_64;
    MIN = INTERLOCKED_MIN, BUFFER_MIN, BUFFER_MIN_64;
    MAX = INTERLOCKED_MAX, BUFFER_MAX, BUFFER_MAX_64;
    EXCHANGE = INTERLOCKED_EXCHANGE, BUFFER_EXCHANGE, BUFFER_EXCHANGE_64;
    COMPARE_EXCHANGE = INTERLOCKED_COMPARE_EXCHANGE, BUFFER_COMPARE_EXCHANGE, BUFFER_COMPARE_EXCHANGE_64;
}

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    for inst in module.find_codes(&[Opcode::Atomic]) {
        if let Op::Atomic(atomic) = module.op(inst) {
            replace(module, inst, atomic, in_variable).at(module, inst)?;
        }
    }
    Ok(())
}

/// `locate` gives the buffer and the offset of an atomic that is in a buffer.
pub(super) fn replace(
    module: &mut Module,
    inst: InstId,
    atomic: Atomic,
    locate: impl Fn(&mut Builder<'_>, &BufferAddress) -> (ValueId, Offset),
) -> Result<(), Error> {
    let operands = module.operands_vec(inst);
    let Some(pointer) = module.pointer(operands[0]) else {
        return Ok(());
    };
    let scalar = pointer.pointee.as_scalar().unwrap_or(Scalar::U32);
    // An element of a structured buffer is an ordinary place, as in shared memory.
    let is_element = module.def_op(module.root_of(operands[0])) == Some(dialect::ELEMENT.op());
    let is_buffer = !is_element
        && matches!(
            pointer.space,
            AddressSpace::Storage | AddressSpace::Physical
        );
    if scalar.bits() < 32 || (scalar == Scalar::F64 && !is_buffer) {
        let advice = "HLSL has atomics on 32-bit numbers and 64-bit integers";
        return Err(Error::unsupported(format!("an atomic on {scalar}"), advice));
    }

    let is_used = module.result(inst).is_some_and(|old| module.is_used(old));
    let b = &mut Builder::before(module, inst);
    order(b, atomic, Semantics::RELEASE);
    let mut cell = Cell {
        place: smallvec![operands[0]],
        scalar,
    };
    let old = if is_buffer {
        let address = BufferAddress::of(b.module, operands[0]);
        let (buffer, offset) = locate(b, &address);
        if pointer.access.can_write() {
            cell.place = smallvec![buffer, offset.build(b)];
            cell.apply(b, atomic.op, &operands[1..], is_used)
        } else {
            Some(storage_buffers::load(b, buffer, offset, pointer.pointee))
        }
    } else if pointer.access.can_write() {
        cell.apply(b, atomic.op, &operands[1..], is_used)
    } else {
        Some(b.load(operands[0]))
    };
    let old = old
        .filter(|_| is_used)
        .map(|old| b.bitcast(pointer.pointee, old));
    order(b, atomic, Semantics::ACQUIRE);
    match old {
        Some(old) => module.replace_inst(inst, old),
        None => module.destroy(inst),
    }
    Ok(())
}

/// Adds the barrier that one side of an atomic needs.
pub(super) fn order(b: &mut Builder<'_>, atomic: Atomic, side: Semantics) {
    if atomic.semantics.contains(side) {
        let barrier = Barrier {
            execution: Scope::Invocation,
            memory: atomic.scope,
            semantics: atomic.semantics,
        };
        b.effect(Op::Barrier(barrier), &[]);
    }
}

/// The memory that an atomic changes.
struct Cell {
    /// A pointer, or a buffer and an offset.
    place: SmallVec<[ValueId; 2]>,
    scalar: Scalar,
}

impl Cell {
    fn is_in_buffer(&self) -> bool {
        self.place.len() == 2
    }

    /// The type in which values go in and out. A buffer holds bare words.
    fn carrier(&self) -> Scalar {
        if self.is_in_buffer() {
            self.scalar.unsigned()
        } else {
            self.scalar
        }
    }

    /// Gives the old value, in any type of the right size, at least if it `is_used`.
    fn apply(
        &self,
        b: &mut Builder<'_>,
        op: AtomicOp,
        values: &[ValueId],
        is_used: bool,
    ) -> Option<ValueId> {
        let (carrier, scalar) = (self.carrier(), self.scalar);
        let mut interlock = |operation, carrier, values: &[ValueId]| {
            self.interlock(b, operation, carrier, values, is_used)
        };
        match op {
            AtomicOp::Store | AtomicOp::Exchange => {
                self.interlock(b, &EXCHANGE, carrier, values, true)
            }
            AtomicOp::CompareExchange => {
                self.interlock(b, &COMPARE_EXCHANGE, carrier, values, true)
            }
            AtomicOp::Load => self.read(b),
            AtomicOp::And => interlock(&AND, carrier, values),
            AtomicOp::Or => interlock(&OR, carrier, values),
            AtomicOp::Xor => interlock(&XOR, carrier, values),
            AtomicOp::Add if scalar.is_integer() => interlock(&ADD, carrier, values),
            AtomicOp::Add => self.retry(b, Op::Add, scalar, values[0]),
            AtomicOp::Sub => {
                let negated = b.neg(values[0]);
                self.interlock(b, &ADD, carrier, &[negated], is_used)
            }
            AtomicOp::FloatMin => self.retry(b, Op::NMin, scalar, values[0]),
            AtomicOp::FloatMax => self.retry(b, Op::NMax, scalar, values[0]),
            _ => {
                let is_signed = matches!(op, AtomicOp::SignedMin | AtomicOp::SignedMax);
                let compared = if is_signed {
                    scalar.signed()
                } else {
                    scalar.unsigned()
                };
                let is_min = matches!(op, AtomicOp::SignedMin | AtomicOp::UnsignedMin);
                match self.is_in_buffer() || compared == scalar {
                    true => interlock(if is_min { &MIN } else { &MAX }, compared, values),
                    false => self.retry(
                        b,
                        if is_min { Op::Min } else { Op::Max },
                        compared,
                        values[0],
                    ),
                }
            }
        }
    }

    fn read(&self, b: &mut Builder<'_>) -> Option<ValueId> {
        let carrier = self.carrier();
        let zero = b.module.zero(TypeId::of(carrier));
        match carrier.is_float() {
            true => self.interlock(b, &COMPARE_EXCHANGE, carrier, &[zero, zero], true),
            false => self.interlock(b, &OR, carrier, &[zero], true),
        }
    }

    fn interlock(
        &self,
        b: &mut Builder<'_>,
        operation: &Interlocked,
        carrier: Scalar,
        values: &[ValueId],
        gives_old: bool,
    ) -> Option<ValueId> {
        let [function, method, wide_method] = operation.0;
        let intrinsic = match self.is_in_buffer() {
            true if carrier.bits() == 64 => wide_method,
            true => method,
            false if carrier.is_float() && values.len() == 2 => {
                &dialect::INTERLOCKED_COMPARE_EXCHANGE_FLOAT
            }
            false => function,
        };
        let ty = TypeId::of(carrier);
        let mut operands = SmallVec::<[ValueId; 5]>::from_slice(&self.place);
        operands.extend(values.iter().map(|&value| b.bitcast(ty, value)));
        let original = gives_old.then(|| b.var(ty, None));
        operands.extend(original.map(|var| b.named("original", var)));
        perform(b, intrinsic, &operands);
        original.map(|var| b.load(var))
    }

    /// Applies `op`, in the type `scalar`, in a compare-exchange loop.
    fn retry(
        &self,
        b: &mut Builder<'_>,
        op: Op,
        scalar: Scalar,
        value: ValueId,
    ) -> Option<ValueId> {
        let (ty, bits) = (TypeId::of(scalar), TypeId::of(scalar.unsigned()));
        let zero = b.module.zero(bits);
        let guess = b.var(bits, Some(zero));
        b.named("expected", guess);
        let blocks = b.repeat(&[]);

        let body = &mut b.inside(blocks.body);
        // DXC fails to validate a loop that carries the result of an exchange in shared memory.
        let space = body.module.space(self.place[0]);
        let is_shared = space == Some(AddressSpace::Workgroup);
        let carry = |b: &mut Builder<'_>, seen: ValueId| {
            let seen = b.bitcast(bits, seen);
            b.store(guess, seen);
        };
        if is_shared {
            let current = body.load(self.place[0]);
            carry(body, current);
        }
        let expected = body.load(guess);
        let operands = [body.bitcast(ty, expected), body.bitcast(ty, value)];
        let wanted = body.op(op, &operands);
        let found = self.interlock(
            body,
            &COMPARE_EXCHANGE,
            self.carrier(),
            &[expected, wanted],
            true,
        )?;
        let found = body.bitcast(bits, found);
        let has_won = body.eq(found, expected);
        body.when(has_won, |b| {
            b.exit(blocks.inst, &[]);
        });
        if !is_shared {
            carry(body, found);
        }
        body.effect(Op::Continue(blocks.inst), &[]);
        b.inside(blocks.continuing)
            .effect(Op::NextIteration(blocks.inst), &[]);
        Some(b.load(guess))
    }
}
