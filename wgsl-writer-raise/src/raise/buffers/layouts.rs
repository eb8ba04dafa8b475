//! Gives each buffer its [stored type](super::stored_types), and moves its accesses there.
//!
//! ```text
//! %b:ptr<uniform, struct { m:mat2x3<f32, row_major(8)> }>      %b:ptr<uniform, struct { m:mat3x2<f32, …> }>
//! %m = load (access %b, 0u)                               =>   %m = transpose (load (access %b, 0u))
//! ```

use orchil_core_ir::{Blame, Builder, InstId, Major, Module, Op, Type, TypeId, ValueId};
use orchil_core_transform::{BufferAddress, Derived, Error, part_of};
use smallvec::SmallVec;

use super::buffers;
use super::stored_types::StoredTypes;

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    for var in buffers(module) {
        let (mut stored, declared) = (StoredTypes::of(module, var), module.content_ty(var));
        let Some(ty) = stored.plan(&mut module.types, declared) else {
            let feature = "an atomic in a buffer with this layout";
            return Err(Error::unsupported(feature, "use the std430 layout").at(module, var));
        };
        if ty == declared {
            continue;
        }
        Error::check_buffer_size(&module.types, ty).at(module, var)?;
        let old_pointer = module.ty(var);
        let buffer = Buffer {
            var,
            old_pointer,
            new_pointer: module.types.map_parts(old_pointer, |_, _| ty),
            stored,
        };
        let mut derived = Derived::of(module, var);
        derived.uses.sort_unstable();
        for user in derived.uses {
            buffer.rewrite(module, user.inst);
            Error::check_growth(module)?;
        }
        for &pointer in &derived.values[1..] {
            module.def(pointer).inspect(|&step| module.destroy(step));
        }
        module.set_ty(var, buffer.new_pointer);
    }
    Ok(())
}

/// A variable that keeps its old type until all its accesses have been followed.
struct Buffer {
    var: ValueId,
    old_pointer: TypeId,
    new_pointer: TypeId,
    stored: StoredTypes,
}

impl Buffer {
    fn rewrite(&self, module: &mut Module, inst: InstId) {
        let address = BufferAddress::of(module, module.operand(inst, 0));
        let b = &mut Builder::replacing(module, inst);
        match b.module.op(inst) {
            Op::Load => {
                let value = self.load(b, &address);
                module.replace_inst(inst, value);
            }
            Op::Store => {
                self.store(b, &address, b.module.operand(inst, 1));
                module.destroy(inst);
            }
            _ => {
                let pointer = self.pointer(b, &address);
                module.set_operand(inst, 0, pointer);
            }
        }
    }

    /// The columns or components of what is not stored in one piece.
    fn parts(&self, b: &mut Builder<'_>, whole: &BufferAddress) -> Option<Vec<BufferAddress>> {
        let types = &b.module.types;
        let is_array = |ty| types.as_array(ty).is_some();
        let is_split = whole.component_stride.is_some()
            || self
                .stored
                .get(whole.ty)
                .is_some_and(|stored| is_array(stored.ty));
        is_split.then(|| whole.parts(b))
    }

    fn load(&self, b: &mut Builder<'_>, address: &BufferAddress) -> ValueId {
        if let Some(parts) = self.parts(b, address) {
            let parts: SmallVec<[_; 4]> = parts.iter().map(|part| self.load(b, part)).collect();
            return b.construct(b.module.types.plain(address.ty), &parts);
        }
        let pointer = self.pointer(b, address);
        let value = b.load(pointer);
        transpose_if_row_major(b, address.ty, value)
    }

    fn store(&self, b: &mut Builder<'_>, address: &BufferAddress, value: ValueId) {
        let Some(parts) = self.parts(b, address) else {
            let value = transpose_if_row_major(b, address.ty, value);
            let pointer = self.pointer(b, address);
            b.store(pointer, value);
            return;
        };
        for (index, part) in (0..).zip(parts) {
            let value = part_of(b, value, &[index]);
            self.store(b, &part, value);
        }
    }

    /// A pointer into the stored type.
    fn pointer(&self, b: &mut Builder<'_>, address: &BufferAddress) -> ValueId {
        let mut old: SmallVec<[ValueId; 8]> =
            (address.descriptor.iter().chain(&address.path).copied()).collect();
        let mut path = SmallVec::<[ValueId; 8]>::new();
        let mut ty = b.module.content_ty(self.var);
        for step in 0..old.len() {
            if is_row_major(b.module, ty) {
                old.swap(step, step + 1);
            }
            let member = b.module.constant_u32(old[step]).unwrap_or(0);
            let stored = self.stored.get(ty);
            let position = stored.and_then(|it| it.positions.get(member as usize));
            path.push(position.map_or(old[step], |&position| b.value(position)));
            if stored.is_some_and(|stored| stored.is_wrapped) {
                path.push(b.value(0u32));
            }
            ty = b.module.types.element(ty, member).unwrap_or(ty);
        }
        if path.is_empty() {
            return self.var;
        }
        b.module.set_ty(self.var, self.new_pointer);
        let pointer = b.access(self.var, path);
        b.module.set_ty(self.var, self.old_pointer);
        pointer
    }
}

fn is_row_major(module: &Module, ty: TypeId) -> bool {
    matches!(module.types[ty], Type::Matrix(it) if it.layout.is_some_and(|it| it.major == Major::Row))
}

fn transpose_if_row_major(b: &mut Builder<'_>, ty: TypeId, value: ValueId) -> ValueId {
    match is_row_major(b.module, ty) {
        true => b.transpose(value),
        false => value,
    }
}
