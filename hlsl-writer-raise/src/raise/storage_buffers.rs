//! Reads and writes storage buffers by byte offset, so that any layout is exact.
//!
//! Structs and arrays have been split into their parts by now. The variable keeps its type, and is
//! printed as a `ByteAddressBuffer`.
//!
//! ```text
//! %1 = access %lights, 0u, %i, 1u       %1:u32 = mul %i, 32u
//! %2:vec3<f32> = load %1          =>    %2:u32 = add %1, 16u
//!                                       %3:vec3<u32> = hlsl.method_Load3 %lights, %2
//!                                       %4:vec3<f32> = bitcast %3
//! ```

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Builder, InstFlags, InstId, Module, Op, Scalar, TypeId, ValueId,
};
use orchil_core_transform::{BufferAddress, Error};

use super::buffer_values::{Offset, Runs, cut_from_word, in_variable, name_after_block};
use crate::dialect::{self, Intrinsic, call, is_structured, perform};

static LOADS: [&Intrinsic; 4] = [
    &dialect::LOAD,
    &dialect::LOAD2,
    &dialect::LOAD3,
    &dialect::LOAD4,
];
static STORES: [&Intrinsic; 4] = [
    &dialect::STORE,
    &dialect::STORE2,
    &dialect::STORE3,
    &dialect::STORE4,
];

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let buffers = module.module_vars_in(AddressSpace::Storage);
    let buffers: Vec<_> = buffers.filter(|&var| !is_structured(module, var)).collect();
    let users = buffers.iter().flat_map(|&var| module.final_uses(var));
    let is_access =
        |&inst: &InstId| matches!(module.op(inst), Op::Load | Op::Store | Op::ArrayLength);
    let mut accesses: Vec<_> = users.map(|user| user.inst).filter(is_access).collect();
    accesses.sort_unstable();

    for var in buffers {
        name_after_block(module, var);
    }
    for inst in accesses {
        let address = BufferAddress::of(module, module.operand(inst, 0));
        if (module.flags(inst)).intersects(InstFlags::COHERENT | InstFlags::VOLATILE) {
            module.attributes_mut(address.root).flags |= AttributeFlags::COHERENT;
        }
        replace(module, inst, &address, in_variable);
    }
    Ok(())
}

/// Replaces a load, a store or a length. `locate` gives the buffer and the offset.
pub(super) fn replace(
    module: &mut Module,
    inst: InstId,
    address: &BufferAddress,
    locate: impl Fn(&mut Builder<'_>, &BufferAddress) -> (ValueId, Offset),
) {
    let b = &mut Builder::replacing(module, inst);
    let (buffer, offset) = locate(b, address);
    let runs = Runs::at(b, address, moves_as_vector);
    match b.module.op(inst) {
        Op::Load => {
            let value = runs.load(b, |b, start| load(b, buffer, offset.plus(start), runs.ty));
            module.replace_inst(inst, value);
        }
        Op::Store => {
            let value = b.module.operand(inst, 1);
            runs.store(b, value, |b, start, run| {
                store(b, buffer, offset.plus(start), run)
            });
            module.destroy(inst);
        }
        _ => {
            let length = array_length(b, buffer, address);
            module.replace_inst(inst, length);
        }
    }
}

fn moves_as_vector(scalar: Scalar) -> bool {
    matches!(scalar.bytes(), 2 | 4)
}

/// The words that cover a 32-bit vector or a 64-bit scalar.
fn words_of(b: &Builder<'_>, ty: TypeId) -> TypeId {
    TypeId::vector(Scalar::U32, (b.module.types.size(ty) / 4) as u8)
}

/// Loads a scalar or a vector whose components are adjacent.
pub(super) fn load(b: &mut Builder<'_>, buffer: ValueId, offset: Offset, ty: TypeId) -> ValueId {
    let runs = Runs::of_vector(ty, None, moves_as_vector);
    if runs.count > 1 {
        return runs.load(b, |b, start| load(b, buffer, offset.plus(start), runs.ty));
    }
    let scalar = ty.lanes().map_or(Scalar::U32, |lanes| lanes.scalar);
    if scalar.bytes() == 1 {
        let at = offset.word(b);
        let word = call(b, &dialect::LOAD, TypeId::U32, &[buffer, at]);
        let bit = offset.bit(b);
        return cut_from_word(b, scalar, word, bit);
    }
    let at = offset.build(b);
    if scalar.bytes() == 2 {
        return call(b, &dialect::LOAD_TYPED, ty, &[buffer, at]);
    }
    let words = words_of(b, ty);
    let bits = call(
        b,
        LOADS[usize::from(words.width() - 1)],
        words,
        &[buffer, at],
    );
    b.bitcast(ty, bits)
}

fn store(b: &mut Builder<'_>, buffer: ValueId, offset: Offset, value: ValueId) {
    let ty = b.ty(value);
    let runs = Runs::of_vector(ty, None, moves_as_vector);
    if runs.count > 1 {
        return runs.store(b, value, |b, start, run| {
            store(b, buffer, offset.plus(start), run)
        });
    }
    let bytes = b.module.types.align(ty);
    if bytes == 1 {
        return store_byte(b, buffer, offset, value);
    }
    let at = offset.build(b);
    if bytes == 2 {
        perform(b, &dialect::STORE_TYPED, &[buffer, at, value]);
    } else {
        let words = words_of(b, ty);
        let bits = b.bitcast(words, value);
        perform(
            b,
            STORES[usize::from(words.width() - 1)],
            &[buffer, at, bits],
        );
    }
}

/// Other invocations may be writing the rest of the word, so the byte is cleared and set atomically.
fn store_byte(b: &mut Builder<'_>, buffer: ValueId, offset: Offset, value: ValueId) {
    let (word, bit) = (offset.word(b), offset.bit(b));
    let mask = b.shl(0xFFu32, bit);
    let others = b.not(mask);
    perform(b, &dialect::BUFFER_AND, &[buffer, word, others]);
    let byte = b.bitcast(TypeId::of(Scalar::U8), value);
    let widened = b.convert(TypeId::U32, byte);
    let placed = b.shl(widened, bit);
    perform(b, &dialect::BUFFER_OR, &[buffer, word, placed]);
}

fn array_length(b: &mut Builder<'_>, buffer: ValueId, address: &BufferAddress) -> ValueId {
    let types = &b.module.types;
    let stride = types
        .as_array(address.ty)
        .map_or(1, |array| types.stride(array) as u32);
    let size = b.var(TypeId::U32, None);
    b.named("buffer_size", size);
    perform(b, &dialect::GET_DIMENSIONS, &[buffer, size]);
    let mut bytes = b.load(size);
    if address.offset != 0 {
        bytes = b.sub(bytes, address.offset);
    }
    b.div(bytes, stride.max(1))
}
