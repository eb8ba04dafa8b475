//! Gives each buffer a type that Metal lays out as the source does, and redirects its accesses.
//!
//! Structs and arrays are no longer loaded or stored whole when this runs.
//!
//! ```text
//! Light { range:f32 @0, color:vec3<f32> @4 }      Light { range:f32 @0, color:msl.packed<vec3<f32>> @4 }
//!
//! %p = access %light, 1u                          %p = access %light, 1u
//! %color = load %p                                %color = msl.load_packed %p
//! ```

use orchil_core_ir::{Blame, Builder, InstId, Major, Module, Op, TypeId, Use, ValueId};
use orchil_core_transform::Error;
use smallvec::SmallVec;

use super::casts::{as_numbers, from_numbers, to_numbers};
use super::pointers::{follow, pointer_like, reinterpret};
use super::stored_types::{Form, StoredId, StoredTypes};
use crate::dialect::{LANE, LOAD_PACKED, STORE_PACKED};

type Indices = SmallVec<[ValueId; 8]>;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let mut types = StoredTypes::default();
    for var in module.module_vars().collect::<Vec<_>>() {
        let Some(pointer) = module.pointer(var).filter(|it| it.space.is_buffer()) else {
            continue;
        };
        let stored = types.of_buffer(
            &mut module.types,
            pointer.pointee,
            pointer.access.can_write(),
        )?;
        Error::check_buffer_size(&module.types, types[stored].ty).at(module, var)?;
        if types[stored].ty == pointer.pointee && !needs_new_accesses(module, var) {
            continue;
        }
        let ty = pointer_like(module, var, types[stored].ty);
        module.set_ty(var, ty);
        redirect(module, &types, var, stored)?;
    }
    for root in module.dereferenced().collect::<Vec<_>>() {
        let (Some(Op::Dereference(align)), pointee) =
            (module.def_op(root), module.content_ty(root))
        else {
            continue;
        };
        let stored = (types.at_address(&mut module.types, pointee, align)).at(module, root)?;
        Error::check_buffer_size(&module.types, types[stored].ty).at(module, root)?;
        let ty = pointer_like(module, root, types[stored].ty);
        module.set_ty(root, ty);
        redirect(module, &types, root, stored)?;
    }
    Ok(())
}

/// Whether a buffer must be redirected although its type stays. Later passes take the indices into
/// an array of buffers from a single access, and any other use than these is to be refused.
fn needs_new_accesses(module: &Module, var: ValueId) -> bool {
    let is_access =
        |user: Use| matches!(module.op(user.inst), Op::Load | Op::Store | Op::Atomic(_));
    module.types.as_array(module.content_ty(var)).is_some()
        || !module.final_uses(var).all(is_access)
}

/// Gives every instruction that touches the variable an access of its own, straight from the variable.
pub(super) fn redirect(
    module: &mut Module,
    types: &StoredTypes,
    var: ValueId,
    stored: StoredId,
) -> Result<(), Error> {
    let mut pending = vec![(var, Indices::new())];
    let mut chains = Vec::new();
    while let Some((pointer, indices)) = pending.pop() {
        for user in module.uses_vec(pointer) {
            let inst = user.inst;
            if let (Op::Access | Op::Let, Some(result)) = (module.op(inst), module.result(inst)) {
                let mut longer = Indices::from_slice(&indices);
                longer.extend_from_slice(&module.operands(inst)[1..]);
                pending.push((result, longer));
                chains.push(inst);
                continue;
            }
            let mut b = Builder::replacing(module, inst);
            let mut place = Place::new(types, var, stored);
            for &index in &indices {
                place.step(&mut b, index);
            }
            rewrite(&mut b, inst, place)?;
        }
    }
    chains.into_iter().for_each(|inst| module.destroy(inst));
    Ok(())
}

fn rewrite(b: &mut Builder<'_>, inst: InstId, place: Place<'_>) -> Result<(), Error> {
    // Booleans are always stored as numbers.
    let is_direct = |value| {
        let ty = b.ty(value);
        as_numbers(ty) == ty && matches!(place.transfer(b, ty), Transfer::Direct)
    };
    let keeps_instruction = match (b.module.op(inst), b.module.result(inst)) {
        (Op::Load, Some(result)) => is_direct(result),
        (Op::Store, _) => is_direct(b.module.operand(inst, 1)),
        (op, _) => matches!(op, Op::Atomic(_)),
    };
    match (b.module.op(inst), b.module.result(inst)) {
        _ if keeps_instruction => {
            let pointer = place.pointer(b);
            b.module.set_operand(inst, 0, pointer);
        }
        (Op::Load, Some(result)) => {
            let numbers = place.load(b, as_numbers(b.ty(result)));
            let value = from_numbers(b, b.ty(result), numbers);
            b.module.replace_inst(inst, value);
        }
        (Op::Store, _) => {
            let numbers = to_numbers(b, b.module.operand(inst, 1));
            place.store(b, numbers);
            b.module.destroy(inst);
        }
        (op, _) => {
            let feature = format!("`{}` on a pointer into a buffer", op.name());
            return Err(Error::unsupported(feature, "load the value first"));
        }
    }
    Ok(())
}

/// A part of a buffer, which need not have a pointer in Metal.
#[derive(Clone)]
struct Place<'t> {
    types: &'t StoredTypes,
    /// A pointer, and indices that are not yet applied to it.
    chain: Indices,
    part: Part,
}

#[derive(Clone, Copy)]
enum Part {
    /// What the chain points at.
    Whole(StoredId),
    /// What the chain points at, which needs no conversion at any depth.
    Natural,
    /// One column of a matrix that the chain points at, and whose rows are stored like this.
    Column { row: StoredId, column: ValueId },
}

impl<'t> Place<'t> {
    fn new(types: &'t StoredTypes, var: ValueId, stored: StoredId) -> Self {
        Self {
            types,
            chain: Indices::from_slice(&[var]),
            part: Part::Whole(stored),
        }
    }

    fn pointer(&self, b: &mut Builder<'_>) -> ValueId {
        follow(b, &self.chain)
    }

    /// Takes an index that leads to something stored as `stored`, and looks through any wrapping.
    fn enter(&mut self, b: &mut Builder<'_>, index: ValueId, stored: StoredId) {
        self.chain.push(index);
        self.part = Part::Whole(stored);
        match self.types[stored].form {
            Form::Padded(inner) => {
                let first = b.value(0u32);
                self.enter(b, first, inner);
            }
            Form::Bytes(inner) => {
                let bytes = self.pointer(b);
                let pointer = reinterpret(b, bytes, self.types[inner].ty);
                *self = Self::new(self.types, pointer, inner);
            }
            _ => {}
        }
    }

    /// Takes one index of the source.
    fn step(&mut self, b: &mut Builder<'_>, index: ValueId) {
        let stored = match self.part {
            Part::Whole(stored) => stored,
            Part::Natural => return self.chain.push(index),
            Part::Column { row, column } => {
                self.enter(b, index, row);
                return self.step(b, column);
            }
        };
        match self.types[stored].form {
            Form::Struct(ref members) => {
                let member = b.module.constant_u32(index).map(|it| members[it as usize]);
                if let Some(member) = member.flatten() {
                    let index = b.value(member.index);
                    self.enter(b, index, member.stored);
                }
            }
            Form::Lines {
                line: row,
                major: Major::Row,
                ..
            } => self.part = Part::Column { row, column: index },
            Form::Array(element) | Form::Lines { line: element, .. } => {
                self.enter(b, index, element);
            }
            Form::Packed => {
                let vector = self.pointer(b);
                self.chain = Indices::from_slice(&[b.op(Op::Dialect(&LANE), &[vector, index])]);
                self.part = Part::Natural;
            }
            Form::Natural | Form::Padded(_) | Form::Bytes(_) => {
                self.chain.push(index);
                self.part = Part::Natural;
            }
        }
    }

    /// How a value of type `ty` moves between here and a register.
    fn transfer(&self, b: &Builder<'_>, ty: TypeId) -> Transfer {
        let form = match self.part {
            Part::Whole(stored) => &self.types[stored].form,
            Part::Natural => return Transfer::Direct,
            Part::Column { .. } => return Transfer::Parts(ty.width().into()),
        };
        match *form {
            Form::Packed => Transfer::Packed,
            Form::Lines {
                line,
                major: Major::Row,
                is_matrix,
            } => Transfer::Transposed((!is_matrix).then_some(line)),
            Form::Lines { .. } => Transfer::Parts(b.module.types.element_count(ty).unwrap_or(0)),
            _ => Transfer::Direct,
        }
    }

    /// The same row-major matrix, seen as its transpose.
    fn rows(&self, b: &mut Builder<'_>, index: u32, row: StoredId) -> Self {
        let (mut place, index) = (self.clone(), b.value(index));
        place.enter(b, index, row);
        place
    }

    fn child(&self, b: &mut Builder<'_>, index: u32) -> Self {
        let (mut place, index) = (self.clone(), b.value(index));
        place.step(b, index);
        place
    }

    fn load(&self, b: &mut Builder<'_>, ty: TypeId) -> ValueId {
        match self.transfer(b, ty) {
            Transfer::Direct => {
                let pointer = self.pointer(b);
                b.load(pointer)
            }
            Transfer::Packed => {
                let pointer = self.pointer(b);
                b.op(Op::Dialect(&LOAD_PACKED), &[pointer])
            }
            Transfer::Parts(count) => {
                let part = b.module.types.element(ty, 0).unwrap_or(ty);
                let load = |index| self.child(b, index).load(b, part);
                let parts: Indices = (0..count).map(load).collect();
                b.construct(ty, &parts)
            }
            Transfer::Transposed(row) => {
                let transposed = match (row, b.module.types.as_matrix(ty)) {
                    (Some(row), Some(matrix)) => {
                        let part = TypeId::vector(matrix.scalar, matrix.columns);
                        let load = |index| self.rows(b, index, row).load(b, part);
                        let rows: Indices = (0..matrix.rows.into()).map(load).collect();
                        let ty = TypeId::matrix(matrix.scalar, matrix.rows, matrix.columns);
                        b.construct(ty, &rows)
                    }
                    _ => {
                        let pointer = self.pointer(b);
                        b.load(pointer)
                    }
                };
                b.transpose(transposed)
            }
        }
    }

    fn store(&self, b: &mut Builder<'_>, value: ValueId) {
        match self.transfer(b, b.ty(value)) {
            Transfer::Direct => {
                let pointer = self.pointer(b);
                b.store(pointer, value);
            }
            Transfer::Packed => {
                let pointer = self.pointer(b);
                b.effect(Op::Dialect(&STORE_PACKED), &[pointer, value]);
            }
            Transfer::Parts(count) => {
                for index in 0..count {
                    let part = b.access(value, [index]);
                    self.child(b, index).store(b, part);
                }
            }
            Transfer::Transposed(None) => {
                let (transposed, pointer) = (b.transpose(value), self.pointer(b));
                b.store(pointer, transposed);
            }
            Transfer::Transposed(Some(row)) => {
                let transposed = b.transpose(value);
                let count = b.module.types.element_count(b.ty(transposed));
                for index in 0..count.unwrap_or(0) {
                    let part = b.access(transposed, [index]);
                    self.rows(b, index, row).store(b, part);
                }
            }
        }
    }
}

enum Transfer {
    Direct,
    Packed,
    /// One component or column at a time.
    Parts(u32),
    /// As the transposed matrix: whole, or else by rows that are stored like this.
    Transposed(Option<StoredId>),
}
