//! Reads and writes a buffer as words at computed offsets, for layouts that a target cannot declare.
//!
//! ```text
//! Data = struct { a:f32 @0, b:vec2<f32> @4 }       Data = struct { words:array<u32> @0 }
//! %1 = access %data, 1u                       =>   %1:u32 = load (access %data, 0u, 1u)
//! %b:vec2<f32> = load %1                           %2:u32 = load (access %data, 0u, 2u)
//!                                                  %b:vec2<f32> = bitcast (construct %1, %2)
//! ```
//!
//! Other invocations may be writing the rest of a word, so an 8- or 16-bit store is an atomic `and`
//! and an atomic `or`.

use orchil_core_ir::{
    Access, Array, Atomic, AtomicOp, Blame, Builder, Extent, InstId, Member, Module, Op, Scalar,
    Scope, Semantics, Type, TypeId, ValueId,
};
use smallvec::SmallVec;

use crate::{BufferAddress, Error, part_of};

const WORD_BYTES: u32 = 4;
const ROW_BYTES: u32 = 16;

/// What a buffer is declared as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WordArray {
    /// An open array of `u32`, for a storage buffer.
    Words,
    /// An array of vectors of four of this 32-bit scalar, for a buffer that is only read.
    Rows(Scalar),
}

/// Makes the first of `aliases` a struct with one array. The others are variables for the same
/// memory, and are removed in its favour.
///
/// Run [`specialize_pointers`](crate::specialize_pointers) first, and
/// [`split_buffer_accesses`](crate::split_buffer_accesses) for arrays and structs. An atomic must be
/// on 32 bits, and one on a float must do no arithmetic.
pub fn buffer_as_words(
    module: &mut Module,
    aliases: &[ValueId],
    form: WordArray,
) -> Result<(), Error> {
    let Some(&buffer) = aliases.first() else {
        return Ok(());
    };
    let (mut steps, mut accesses) = (Vec::new(), Vec::new());
    let mut pointers = aliases.to_vec();
    while let Some(pointer) = pointers.pop() {
        for user in module.uses(pointer) {
            if matches!(module.op(user.inst), Op::Access | Op::Let) {
                steps.push(user.inst);
                pointers.extend(module.result(user.inst));
            } else {
                accesses.push(user.inst);
            }
        }
    }
    accesses.sort_unstable();
    // An index may come from an access that is replaced first, so each address is found just before
    // its turn, from the declared type.
    let ty = words_type(module, aliases, form);
    let words = module.types.as_pointer(ty).map_or(ty, |it| it.pointee);
    Error::check_buffer_size(&module.types, words).at(module, buffer)?;
    let declared = module.ty(buffer);
    for inst in accesses {
        module.set_ty(buffer, declared);
        let mut address = BufferAddress::of(module, module.operand(inst, 0));
        module.set_ty(buffer, ty);
        address.root = buffer;
        replace(module, inst, &address, form).at(module, inst)?;
        Error::check_growth(module)?;
    }
    module.set_ty(buffer, ty);
    steps.extend(aliases[1..].iter().filter_map(|&alias| module.def(alias)));
    steps.into_iter().for_each(|step| module.destroy(step));
    Ok(())
}

/// The new type of the first variable.
fn words_type(module: &mut Module, aliases: &[ValueId], form: WordArray) -> TypeId {
    let block = |var: &ValueId| module.types.innermost(module.content_ty(*var));
    let size = aliases
        .iter()
        .map(|var| module.types.size(block(var)))
        .max();
    let rows = size.unwrap_or(0).div_ceil(ROW_BYTES.into()).max(1) as u32;
    let name = (module.types.as_struct(block(&aliases[0]))).and_then(|block| block.name.clone());
    let (member, element, length, stride) = match form {
        WordArray::Words => ("words", TypeId::U32, Extent::Open, WORD_BYTES),
        WordArray::Rows(scalar) => {
            let row = TypeId::vector(scalar, 4);
            ("rows", row, Extent::Fixed(rows), ROW_BYTES)
        }
    };
    let array = module.types.intern(Type::Array(Array {
        element,
        length,
        stride: Some(stride),
    }));
    let block = (module.types).structure(name, vec![Member::new(member, array).at(0)]);
    let pointee = (module.types).with_innermost(module.content_ty(aliases[0]), block);
    let mut pointers = aliases.iter().filter_map(|&var| module.pointer(var));
    let Some(first) = pointers.clone().next() else {
        return pointee;
    };
    let access = match pointers.any(|pointer| pointer.access.can_write()) {
        true => Access::ReadWrite,
        false => Access::Read,
    };
    module.types.pointer_with(first.space, pointee, access)
}

fn replace(
    module: &mut Module,
    inst: InstId,
    address: &BufferAddress,
    form: WordArray,
) -> Result<(), Error> {
    let (op, operands) = (module.op(inst), module.operands_vec(inst));
    let b = &mut Builder::replacing(module, inst);
    let units = [ROW_BYTES, WORD_BYTES, 1].into_iter();
    let mut units = units.skip((form == WordArray::Words).into());
    let unit = units.find(|&unit| address.moves_by(unit)).unwrap_or(1);
    let words = Words {
        buffer: address.buffer(b),
        form,
        dynamic: address.dynamic_offset(b, unit),
        unit,
    };
    let result = match op {
        Op::Load => Some(words.load(b, address)),
        Op::Store => {
            words.store(b, address, operands[1]);
            None
        }
        Op::Atomic(_) => words.atomic(b, address, op, &operands[1..]),
        Op::ArrayLength if form == WordArray::Words => Some(words.array_length(b, address)),
        _ => {
            let feature = format!("`{}` on a buffer with this layout", op.name());
            return Err(Error::unsupported(feature, "use a storage buffer"));
        }
    };
    match result {
        Some(value) => module.replace_inst(inst, value),
        None => module.destroy(inst),
    }
    Ok(())
}

/// A buffer, and the part of an offset into it that is known only at run time.
struct Words {
    buffer: ValueId,
    form: WordArray,
    dynamic: Option<ValueId>,
    /// The bytes that one step of `dynamic` stands for.
    unit: u32,
}

impl Words {
    /// The number of the piece of `size` bytes in which a byte lies. `size` is at least the unit.
    fn index(&self, b: &mut Builder<'_>, offset: u32, size: u32) -> ValueId {
        let Some(dynamic) = self.dynamic else {
            return b.value(offset / size);
        };
        let units = match offset / self.unit {
            0 => dynamic,
            constant => b.add(dynamic, constant),
        };
        match size / self.unit {
            1 => units,
            divisor => b.div(units, divisor),
        }
    }

    /// The number of the piece of `size` bytes, within that of `outer` bytes.
    fn index_within(&self, b: &mut Builder<'_>, offset: u32, size: u32, outer: u32) -> ValueId {
        if self.dynamic.is_none() || self.unit >= outer {
            return b.value(offset % outer / size);
        }
        let index = self.index(b, offset, size);
        b.rem(index, outer / size)
    }

    /// The position of a byte's lowest bit within its word.
    fn bit(&self, b: &mut Builder<'_>, offset: u32) -> ValueId {
        let byte = self.index_within(b, offset, 1, WORD_BYTES);
        match b.module.constant_u32(byte) {
            Some(byte) => b.value(byte * 8),
            None => b.mul(byte, 8u32),
        }
    }

    /// A pointer to the word or row in which a byte lies.
    fn element(&self, b: &mut Builder<'_>, offset: u32, size: u32) -> ValueId {
        let path = [b.value(0u32), self.index(b, offset, size)];
        b.access(self.buffer, path)
    }

    fn word(&self, b: &mut Builder<'_>, offset: u32) -> ValueId {
        if self.form == WordArray::Words {
            return self.element(b, offset, WORD_BYTES);
        }
        let row = self.element(b, offset, ROW_BYTES);
        let lane = self.index_within(b, offset, WORD_BYTES, ROW_BYTES);
        b.access(row, [lane])
    }

    fn load(&self, b: &mut Builder<'_>, address: &BufferAddress) -> ValueId {
        let ty = b.module.types.plain(address.ty);
        if let Some(scalar) = ty.as_scalar() {
            return self.load_scalar(b, address.offset, scalar);
        }
        if let Some(lanes) = self.lanes_of_row(address) {
            let row = self.element(b, address.offset, ROW_BYTES);
            let row = b.load(row);
            let bits = b.swizzle(row, lanes);
            return b.bitcast(ty, bits);
        }
        let parts = address.parts(b);
        let parts: SmallVec<[ValueId; 4]> = parts.iter().map(|part| self.load(b, part)).collect();
        b.construct(ty, &parts)
    }

    /// The components of one row that a vector is, if it is known to lie within one.
    fn lanes_of_row(&self, address: &BufferAddress) -> Option<&'static [u8]> {
        let lanes = address.ty.lanes()?;
        let is_contiguous = address.component_stride.is_none() && lanes.scalar.bits() == 32;
        let first = (address.offset % ROW_BYTES / WORD_BYTES) as usize;
        let within = [0, 1, 2, 3].get(first..first + usize::from(lanes.width));
        within.filter(|_| is_contiguous && self.unit == ROW_BYTES)
    }

    fn load_scalar(&self, b: &mut Builder<'_>, offset: u32, scalar: Scalar) -> ValueId {
        let word = self.word(b, offset);
        let mut bits = b.load(word);
        if scalar.bytes() > WORD_BYTES {
            let high = self.word(b, offset.wrapping_add(WORD_BYTES));
            let high = b.load(high);
            let pair = b.ty(high).lanes().map(|it| TypeId::vector(it.scalar, 2));
            bits = b.construct(pair.unwrap_or(TypeId::VOID), &[bits, high]);
        } else if scalar.bytes() < WORD_BYTES {
            bits = b.bitcast(TypeId::U32, bits);
            let bit = self.bit(b, offset);
            if !b.module.is_zero(bit) {
                bits = b.shr(bits, bit);
            }
            bits = b.convert(TypeId::of(scalar.unsigned()), bits);
        }
        b.bitcast(TypeId::of(scalar), bits)
    }

    fn store(&self, b: &mut Builder<'_>, address: &BufferAddress, value: ValueId) {
        let Some(scalar) = address.ty.as_scalar() else {
            for (index, part) in (0..).zip(address.parts(b)) {
                let value = part_of(b, value, &[index]);
                self.store(b, &part, value);
            }
            return;
        };
        if scalar.bytes() < WORD_BYTES {
            return self.store_field(b, address.offset, scalar, value);
        }
        let count = (scalar.bytes() / WORD_BYTES) as u8;
        let bits = b.bitcast(TypeId::vector(Scalar::U32, count), value);
        for index in 0..count {
            let offset = address.offset.wrapping_add(u32::from(index) * WORD_BYTES);
            let (word, bits) = (self.word(b, offset), b.swizzle(bits, &[index]));
            b.store(word, bits);
        }
    }

    fn store_field(&self, b: &mut Builder<'_>, offset: u32, scalar: Scalar, value: ValueId) {
        let (word, bit) = (self.word(b, offset), self.bit(b, offset));
        let mask = b.shl(scalar.mask() as u32, bit);
        let others = b.not(mask);
        let bits = b.bitcast(TypeId::of(scalar.unsigned()), value);
        let bits = b.convert(TypeId::U32, bits);
        let placed = b.shl(bits, bit);
        for (op, operand) in [(AtomicOp::And, others), (AtomicOp::Or, placed)] {
            let atomic = Atomic {
                op,
                scope: Scope::Device,
                semantics: Semantics::empty(),
            };
            b.op(Op::Atomic(atomic), &[word, operand]);
        }
    }

    fn atomic(
        &self,
        b: &mut Builder<'_>,
        address: &BufferAddress,
        op: Op,
        values: &[ValueId],
    ) -> Option<ValueId> {
        let mut operands = SmallVec::<[ValueId; 3]>::new();
        operands.push(self.word(b, address.offset));
        operands.extend(values.iter().map(|&value| b.bitcast(TypeId::U32, value)));
        let ty = b.module.infer(op, &operands).unwrap_or(TypeId::VOID);
        let inst = b.inst(op, ty, &operands);
        let old = b.module.result(inst)?;
        Some(b.bitcast(address.ty, old))
    }

    fn array_length(&self, b: &mut Builder<'_>, address: &BufferAddress) -> ValueId {
        let types = &b.module.types;
        let stride = types.as_array(address.ty).map(|array| types.stride(array));
        let words = b.access(self.buffer, [0u32]);
        let count = b.array_length(words);
        let mut bytes = b.mul(count, WORD_BYTES);
        if address.offset != 0 {
            bytes = b.sub(bytes, address.offset);
        }
        b.div(bytes, stride.unwrap_or(1).max(1) as u32)
    }
}
