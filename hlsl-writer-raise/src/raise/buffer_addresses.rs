//! Direct3D has no buffer addresses. On request, an address is an index into a table of raw buffers
//! in its high word, and a byte offset in its low word.
//!
//! Structs and arrays have been split into their parts by now.
//!
//! ```text
//! %1 = dereference<16> %node          %1:u32 = hlsl.NonUniformResourceIndex %node.y
//! %2 = access %1, 1u            =>    %2 = access %address_table, %1
//! %3:u32 = load %2                    %4:u32 = add %node.x, 8u
//!                                     %3:u32 = hlsl.method_Load %2, %4
//! ```

use orchil_core_ir::{
    Access, AddressSpace, Array, AttributeFlags, Attributes, Blame, Builder, Extent, InstFlags,
    InstId, Member, Module, Op, Opcode, Supplied, Type, TypeId, ValueId,
};
use orchil_core_transform::{BufferAddress, Error, dead_code, refuse_buffer_addresses};

use super::buffer_values::Offset;
use super::{atomics, storage_buffers};
use crate::BufferAddresses;
use crate::dialect::{NON_UNIFORM_RESOURCE_INDEX, call};

const LOW: u32 = 0;
const HIGH: u32 = 1;

pub(super) fn run(module: &mut Module, model: BufferAddresses) -> Result<(), Error> {
    if model == BufferAddresses::Refuse {
        return refuse_buffer_addresses(
            module,
            "Direct3D has none; emulate them with `--buffer-addresses table`, or bind the buffer \
             through a descriptor",
        );
    }
    for inst in module.find_codes(&[Opcode::StepAddress]) {
        step(module, inst);
    }
    let users = module.dereferenced().flat_map(|it| module.final_uses(it));
    let mut accesses: Vec<InstId> = users.map(|user| user.inst).collect();
    if accesses.is_empty() {
        return Ok(());
    }
    accesses.sort_unstable();
    let table = declare_table(module, &accesses);
    let locate = |b: &mut Builder<'_>, part: &BufferAddress| locate(b, table, part);
    for inst in accesses {
        if let Op::Atomic(atomic) = module.op(inst) {
            atomics::replace(module, inst, atomic, locate).at(module, inst)?;
        } else {
            let part = BufferAddress::of(module, module.operand(inst, 0));
            storage_buffers::replace(module, inst, &part, locate);
        }
    }
    dead_code(module)
}

/// The table is read-only if the shader is, since buffers in upload heaps cannot be UAVs.
fn declare_table(module: &mut Module, accesses: &[InstId]) -> ValueId {
    let may_write = |&inst: &InstId| {
        let pointer = module.pointer(module.operand(inst, 0));
        module.op(inst) != Op::Load && pointer.is_some_and(|it| it.access.can_write())
    };
    let access = match accesses.iter().any(may_write) {
        true => Access::ReadWrite,
        false => Access::Read,
    };
    let is_coherent =
        |&inst: &InstId| (module.flags(inst)).intersects(InstFlags::COHERENT | InstFlags::VOLATILE);
    let mut attributes = Attributes::default();
    attributes.supplied = Some(Supplied::AddressTable);
    (attributes.flags).set(AttributeFlags::COHERENT, accesses.iter().any(is_coherent));

    let types = &mut module.types;
    let open_array = |element, stride| {
        Type::Array(Array {
            element,
            length: Extent::Open,
            stride,
        })
    };
    let words = types.intern(open_array(TypeId::U32, Some(4)));
    let members = vec![Member::new("words", words).at(0)];
    let buffer = types.structure(Some("Addressed".into()), members);
    let buffers = types.intern(open_array(buffer, None));
    let ty = types.pointer_with(AddressSpace::Storage, buffers, access);

    let root = module.root();
    let table = Builder::at_end(module, root).typed(Op::Var, ty, &[]);
    module.set_name(table, "address_table");
    module.set_attributes(table, attributes);
    table
}

/// The buffer and the offset of a pointer that starts from a `dereference`.
fn locate(b: &mut Builder<'_>, table: ValueId, part: &BufferAddress) -> (ValueId, Offset) {
    let dereference = b.module.def(part.root);
    let address = (b.module).operand(dereference.expect("the root is a `dereference`"), 0);
    let high = b.access(address, [HIGH]);
    let index = call(b, &NON_UNIFORM_RESOURCE_INDEX, TypeId::U32, &[high]);
    let buffer = b.access(table, [index]);
    let (low, mut offset) = (b.access(address, [LOW]), Offset::of(b, part));
    offset.dynamic = Some(offset.dynamic.map_or(low, |within| b.add(low, within)));
    (buffer, offset)
}

/// Adds in 32 bits, which is exact for a step of less than 4 GiB. The carry matters for an address
/// just before its buffer, at which a loop that counts down may stop.
fn step(module: &mut Module, inst: InstId) {
    let (Op::StepAddress(stride), &[address, count]) = (module.op(inst), module.operands(inst))
    else {
        return;
    };
    let b = &mut Builder::before(module, inst);
    let [low, high] = [LOW, HIGH].map(|word| b.access(address, [word]));
    let distance = match b.module.constant_bits(count) {
        Some(bits) => b.value((bits as u32).wrapping_mul(stride)),
        None => {
            let narrow = b.convert(TypeId::I32, count);
            let narrow = b.bitcast(TypeId::U32, narrow);
            b.mul(narrow, stride)
        }
    };
    let sum = b.add(low, distance);
    let zero = b.module.zero(b.ty(count));
    let [carry, borrow] = [b.lt(sum, low), b.lt(count, zero)].map(|it| b.select(it, 1u32, 0u32));
    let high = b.add(high, carry);
    let high = b.sub(high, borrow);
    let stepped = b.construct(TypeId::ADDRESS, &[sum, high]);
    module.replace_inst(inst, stepped);
}
