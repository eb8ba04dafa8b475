//! Gives each uniform buffer, push constant block and shader record a type that a `cbuffer` has.
//!
//! Members keep their names where HLSL's packing, helped by padding, gives their offsets. Any
//! other buffer becomes an array of `uint4` rows, which is read by offset.
//!
//! ```text
//! Weights { w:array<f32, 8, stride 4> }     Weights { rows:array<vec4<u32>, 2> }
//! %1 = access %weights, 0u, 5u        =>    %1 = access %weights, 0u, 1u, 1u
//! %2:f32 = load %1                          %2:u32 = load %1
//!                                           %3:f32 = bitcast %2
//! ```

use orchil_core_ir::{Blame, Builder, InstId, Member, Module, Op, Scalar, TypeId, ValueId};
use orchil_core_transform::{BufferAddress, Error};
use smallvec::SmallVec;

use super::buffer_values::{Offset, Runs, cut_from_word, name_after_block};
use super::packing::{self, MAX_SIZE, ROW};
use crate::dialect::{RegisterClass, register_class};

/// The module's constant buffers.
pub(super) fn variables(module: &Module) -> SmallVec<[ValueId; 4]> {
    let is_constant_buffer =
        |&var: &ValueId| register_class(module, var) == Some(RegisterClass::ConstantBuffer);
    module.module_vars().filter(is_constant_buffer).collect()
}

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    variables(module)
        .into_iter()
        .try_for_each(|var| lay_out(module, var).at(module, var))
}

fn lay_out(module: &mut Module, var: ValueId) -> Result<(), Error> {
    let declared = module.content_ty(var);
    let types = &mut module.types;
    let block = types.innermost(declared);
    let size = if types.is_sized(block) {
        types.size(block)
    } else {
        MAX_SIZE
    };
    if size > MAX_SIZE {
        return Err(Error::unsupported(
            format!("a uniform buffer of {size} bytes"),
            "a Direct3D constant buffer holds at most 65536; use a storage buffer",
        ));
    }
    let exact = match block == declared {
        true => packing::with_packoffsets(types, block),
        false => packing::padded(types, block, 0),
    };
    let exact = exact.filter(|&padded| types.size(padded) <= MAX_SIZE);
    let starts_at_member = |user: InstId| module.operands(user).len() > 1;
    if exact == Some(block) && module.uses(var).all(|used| starts_at_member(used.inst)) {
        return Ok(());
    }

    let (pointers, loads) = derived_from(module, var);
    let address_of = |&load: &InstId| BufferAddress::of(module, module.operand(load, 0));
    let addresses: Vec<_> = loads.iter().map(address_of).collect();
    let new_block = exact.unwrap_or_else(|| as_rows(module, block, size as u32));
    if exact.is_none() {
        name_after_block(module, var);
    }
    let retyped = module.types.with_innermost(module.ty(var), new_block);
    module.set_ty(var, retyped);
    module.attributes_mut(var).members.clear();
    for (load, address) in loads.into_iter().zip(&addresses) {
        let b = &mut Builder::replacing(module, load);
        let value = match exact {
            Some(_) => load_member(b, address, block, new_block),
            None => load_from_rows(b, address),
        };
        module.replace_inst(load, value);
    }
    pointers
        .into_iter()
        .rev()
        .for_each(|inst| module.destroy(inst));
    Ok(())
}

/// The instructions that make pointers into a buffer, and the loads through those.
fn derived_from(module: &Module, var: ValueId) -> (Vec<InstId>, Vec<InstId>) {
    let (mut pointers, mut loads) = (Vec::new(), Vec::new());
    let mut pending = vec![var];
    while let Some(pointer) = pending.pop() {
        for user in module.uses_vec(pointer).into_iter().map(|used| used.inst) {
            match module.op(user) {
                Op::Load => loads.push(user),
                _ => {
                    pointers.push(user);
                    pending.extend(module.result(user));
                }
            }
        }
    }
    (pointers, loads)
}

fn as_rows(module: &mut Module, block: TypeId, size: u32) -> TypeId {
    let types = &mut module.types;
    let name = types.as_struct(block).and_then(|found| found.name.clone());
    let rows = packing::rows(types, size.div_ceil(ROW).max(1));
    types.structure(name, vec![Member::new("rows", rows).at(0)])
}

/// Follows the same path in the padded type, whose members have the same offsets.
fn load_member(
    b: &mut Builder<'_>,
    address: &BufferAddress,
    mut old: TypeId,
    mut new: TypeId,
) -> ValueId {
    let mut indices = SmallVec::<[ValueId; 8]>::from_slice(&address.descriptor);
    for &index in &address.path {
        let types = &b.module.types;
        let old_index = b.module.constant_u32(index).unwrap_or(0);
        let new_index = types.members(old).get(old_index as usize).map(|member| {
            types
                .members(new)
                .partition_point(|other| other.offset < member.offset) as u32
        });
        old = types.element(old, old_index).unwrap_or(old);
        new = types.element(new, new_index.unwrap_or(0)).unwrap_or(new);
        indices.push(new_index.map_or(index, |member| b.value(member)));
    }
    let pointer = b.access(address.root, indices);
    b.load(pointer)
}

/// A place in an array of rows.
#[derive(Clone, Copy)]
struct RowReader<'a> {
    address: &'a BufferAddress,
    /// Counted in rows if the address moves by whole rows, and otherwise in bytes.
    dynamic: Option<ValueId>,
    moves_by_rows: bool,
}

fn load_from_rows(b: &mut Builder<'_>, address: &BufferAddress) -> ValueId {
    let moves_by_rows = address.moves_by(ROW);
    let reader = RowReader {
        address,
        dynamic: address.dynamic_offset(b, if moves_by_rows { ROW } else { 1 }),
        moves_by_rows,
    };
    let runs = Runs::at(b, address, |_| true);
    runs.load(b, |b, start| {
        reader.run(b, address.offset.wrapping_add(start), runs.ty)
    })
}

impl RowReader<'_> {
    /// The scalar or vector at a constant number of bytes past the dynamic part.
    fn run(self, b: &mut Builder<'_>, bytes: u32, ty: TypeId) -> ValueId {
        let scalar = ty.lanes().map_or(Scalar::U32, |lanes| lanes.scalar);
        let first = (bytes % ROW / 4) as u8;
        if self.moves_by_rows && scalar.bytes() == 4 && first + ty.width() <= 4 {
            let row = self.row(b, bytes);
            let lanes = &[0, 1, 2, 3][first.into()..(first + ty.width()).into()];
            let words = b.swizzle(row, lanes);
            return b.bitcast(ty, words);
        }
        let scalars = Runs::of_vector(ty, None, |_| false);
        scalars.load(b, |b, start| {
            self.scalar(b, bytes.wrapping_add(start), scalar)
        })
    }

    fn scalar(self, b: &mut Builder<'_>, bytes: u32, scalar: Scalar) -> ValueId {
        let mut word = self.word(b, bytes);
        if scalar.bytes() < 4 {
            let dynamic = self.dynamic.filter(|_| !self.address.moves_by(4));
            let bit = Offset {
                dynamic,
                constant: bytes,
            }
            .bit(b);
            return cut_from_word(b, scalar, word, bit);
        }
        if scalar.bytes() == 8 {
            let high = self.word(b, bytes.wrapping_add(4));
            word = b.construct(TypeId::vector(Scalar::U32, 2), &[word, high]);
        }
        b.bitcast(TypeId::of(scalar), word)
    }

    fn word(self, b: &mut Builder<'_>, bytes: u32) -> ValueId {
        if self.moves_by_rows {
            let row = self.row(b, bytes);
            return b.access(row, [bytes % ROW / 4]);
        }
        let offset = Offset {
            dynamic: self.dynamic,
            constant: bytes,
        }
        .build(b);
        let index = b.div(offset, ROW);
        let row = self.load_row(b, index);
        let within = b.rem(offset, ROW);
        let lane = b.div(within, 4u32);
        b.access(row, [lane])
    }

    fn row(self, b: &mut Builder<'_>, bytes: u32) -> ValueId {
        let index = Offset {
            dynamic: self.dynamic,
            constant: bytes / ROW,
        }
        .build(b);
        self.load_row(b, index)
    }

    fn load_row(self, b: &mut Builder<'_>, index: ValueId) -> ValueId {
        let rows = b.value(0u32);
        let indices = self.address.descriptor.iter().copied().chain([rows, index]);
        let pointer = b.access(self.address.root, indices);
        b.load(pointer)
    }
}
