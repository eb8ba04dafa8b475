//! Infers which memory has an atomic type, and makes every access to it atomic.
//!
//! ```text
//! Counts = struct { n:f32, v:vec2<u32> }        Counts_atomic = struct { n:u32, v:array<u32, 2> }
//! atomic<exchange> (access %counts, 0u), %x     atomic<exchange> (access %counts, 0u), (bitcast %x)
//! atomic<add> (access %counts, 1u, 0u), 1u  =>  atomic<add> (access %counts, 1u, 0u), 1u
//! %y = load (access %counts, 1u, 1u)            %y = atomic<load> (access %counts, 1u, 1u)
//! ```
//!
//! A struct with atomics cannot be copied, so it is a type apart from the one that values have.

use orchil_core_ir::{
    AddressSpace, Array, Atomic, AtomicOp, Builder, Extent, InstId, Module, Op, Opcode, Scalar,
    Scope, Semantics, Struct, Type, TypeId, Types, ValueId, join_name,
};
use orchil_core_transform::{Derived, Error, split_accesses_of};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cells::Cell;

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Atomic) {
        return Ok(());
    }
    let cells = Cell::atomic(module);
    let mut vars = Vec::new();
    for inst in module.find_codes(&[Opcode::Atomic]) {
        check(module, module.operand(inst, 0)).map_err(|error| error.at(module, inst))?;
        vars.push(module.root_of(module.operand(inst, 0)));
    }
    vars.sort_unstable();
    vars.dedup();
    let atomic_vectors: Vec<TypeId> = cells.iter().map(|&cell| held(module, cell)).collect();
    split_accesses_of(module, &vars, |types, pointer| {
        matches!(types[pointer.pointee], Type::Array(_) | Type::Struct(_))
            || atomic_vectors.contains(&pointer.pointee)
    })?;

    let mut forks = Forks {
        cells: &cells,
        known: FxHashMap::default(),
    };
    for var in vars {
        let mut derived = Derived::of(module, var);
        derived
            .uses
            .retain(|it| cells.contains(&Cell::of(module, module.operand(it.inst, 0))));
        derived.uses.sort_unstable();
        retype(module, &mut forks, &derived.values);
        derived
            .uses
            .iter()
            .for_each(|it| make_atomic(module, it.inst));
    }
    Ok(())
}

/// The type of a cell, or of its elements.
fn held(module: &Module, cell: Cell) -> TypeId {
    let types = &module.types;
    types.innermost(match cell {
        Cell::Variable(var) => module.content_ty(var),
        Cell::Member { structure, index } => types.members(structure)[index as usize].ty,
    })
}

fn check(module: &Module, pointer: ValueId) -> Result<(), Error> {
    use AddressSpace::{Storage, Workgroup};
    let lanes = held(module, Cell::of(module, pointer)).lanes();
    match lanes.is_some_and(|it| it.scalar.bits() == 32)
        && matches!(module.space(pointer), Some(Storage | Workgroup))
    {
        true => Ok(()),
        false => Err(Error::unsupported(
            "this atomic operation",
            "WGSL has them only on 32-bit numbers outside matrices, in storage buffers and workgroup memory",
        )),
    }
}

/// `values` are a variable and the pointers into it, each after the one that it comes from.
fn retype(module: &mut Module, forks: &mut Forks<'_>, values: &[ValueId]) {
    let (var, pointer) = (values[0], module.ty(values[0]));
    let is_atomic = forks.cells.contains(&Cell::Variable(var));
    let is_laid_out = module.space(var) == Some(AddressSpace::Storage);
    let pointer = (module.types).map_parts(pointer, |types, ty| match is_atomic {
        true => atomic_form(types, ty, is_laid_out),
        false => forks.of(types, ty),
    });
    module.set_ty(var, pointer);
    for &value in &values[1..] {
        if let Some(step) = module.def(value)
            && let Ok(ty) = module.infer(module.op(step), &module.operands_vec(step))
        {
            module.set_ty(value, ty);
        }
    }
}

/// The same memory as integers, and as an array where it was a vector.
fn atomic_form(types: &mut Types, ty: TypeId, is_laid_out: bool) -> TypeId {
    let Some(lanes) = types.innermost(ty).lanes() else {
        return ty;
    };
    let element = if lanes.scalar == Scalar::I32 {
        TypeId::I32
    } else {
        TypeId::U32
    };
    let inner = match lanes.width {
        1 => element,
        width => types.intern(Type::Array(Array {
            element,
            length: Extent::Fixed(width.into()),
            stride: is_laid_out.then_some(lanes.scalar.bytes()),
        })),
    };
    types.with_innermost(ty, inner)
}

/// The types that take the place of those that hold atomics.
struct Forks<'c> {
    cells: &'c FxHashSet<Cell>,
    known: FxHashMap<TypeId, TypeId>,
}

impl Forks<'_> {
    fn of(&mut self, types: &mut Types, ty: TypeId) -> TypeId {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let fork = match types.as_struct(ty) {
            Some(declared) => {
                let declared = Struct::clone(declared);
                self.of_struct(types, ty, declared)
            }
            None => types.map_parts(ty, |types, part| self.of(types, part)),
        };
        *self.known.entry(ty).or_insert(fork)
    }

    fn of_struct(&mut self, types: &mut Types, structure: TypeId, mut fork: Struct) -> TypeId {
        let mut holds_atomics = false;
        for (index, member) in (0..).zip(&mut fork.members) {
            let is_atomic = self.cells.contains(&Cell::Member { structure, index });
            let ty = match is_atomic {
                true => atomic_form(types, member.ty, member.offset.is_some()),
                false => self.of(types, member.ty),
            };
            holds_atomics |= is_atomic || ty != member.ty;
            member.ty = ty;
        }
        if !holds_atomics {
            return structure;
        }
        // Structs are interned by content, so the name must be one that no such struct has yet.
        let (mut name, first_new) = (fork.name.unwrap_or("Struct".into()), types.count());
        loop {
            name = join_name(&[&name, "_atomic"]);
            let ty = types.structure(Some(name.clone()), fork.members.clone());
            if ty.index() >= first_new {
                return ty;
            }
        }
    }
}

fn make_atomic(module: &mut Module, inst: InstId) {
    let relaxed = |op| Atomic {
        op,
        scope: Scope::Device,
        semantics: Semantics::empty(),
    };
    let atomic = match module.op(inst) {
        Op::Load => relaxed(AtomicOp::Load),
        Op::Store => relaxed(AtomicOp::Store),
        Op::Atomic(atomic) => atomic,
        _ => return,
    };
    let (mut operands, declared) = (module.operands_vec(inst), module.result_ty(inst));
    let (b, ty) = (&mut Builder::replacing(module, inst), operands[0]);
    let ty = b.module.content_ty(ty);
    for operand in &mut operands[1..] {
        *operand = b.bitcast(ty, *operand);
    }
    if atomic.op == AtomicOp::Store {
        b.effect(Op::Atomic(atomic), &operands);
        return module.destroy(inst);
    }
    let old = b.op(Op::Atomic(atomic), &operands);
    let old = b.bitcast(declared, old);
    module.replace_inst(inst, old);
}
