//! Tests each index in turn where an array or matrix of inputs is indexed at run time. FXC would
//! index the input registers, and then reject its own signature (X4576, X8000).
//!
//! ```text
//!                                  %chosen = var (access %m, 0u)
//! %column = access %m, %i    =>    if (eq %i, 1u) { store %chosen, (access %m, 1u) }
//!                                  %column = load %chosen
//! ```

use orchil_core_ir::{AddressSpace, Builder, InstId, Module, Op, Opcode, Stage, Type, ValueId};
use orchil_core_transform::{BufferAddress, Error};

use super::copies::{copies_of, only_copies};
use super::varying::has_stage;

/// No more inputs than this fit a signature.
const MOST_REGISTERS: u32 = 32;

pub(in crate::raise) fn run(module: &mut Module) -> Result<(), Error> {
    // The other stages have arrays of vertices, which FXC indexes well.
    if !has_stage(module, Stage::Vertex) && !has_stage(module, Stage::Fragment) {
        return Ok(());
    }
    let reads = module.find_codes(&[Opcode::Access, Opcode::Load]);
    let mut reads: Vec<_> = (reads.into_iter())
        .filter_map(|inst| Read::of(module, inst))
        .collect();
    if reads.is_empty() {
        return Ok(());
    }
    let inputs = module.entry_points().flat_map(|it| module.params(it));
    let holds_input = copies_of(module, inputs.copied());
    let others = (module.live_insts())
        .filter(|&inst| !only_copies(module.op(inst)))
        .filter_map(|inst| module.result(inst));
    let resources = (module.module_vars()).filter(|&var| !is_local(module, var));
    let holds_other = copies_of(module, others.chain(resources));
    reads.retain(|read| holds_input[read.whole] && !holds_other[read.whole]);

    for Read { inst, .. } in reads {
        // An earlier replacement may have changed its operands.
        if let Some(mut read) = Read::of(module, inst) {
            let chosen = read.choose(&mut Builder::replacing(module, inst));
            module.replace_inst(inst, chosen);
            Error::check_growth(module)?;
        }
    }
    Ok(())
}

fn is_local(module: &Module, value: ValueId) -> bool {
    use AddressSpace::{Function, Private};
    matches!(module.space(value), None | Some(Function | Private))
}

/// An instruction that reads a part of a value or variable.
struct Read {
    inst: InstId,
    whole: ValueId,
    path: Vec<ValueId>,
}

/// An index that is not constant, into a small array or a matrix.
struct Choice {
    position: usize,
    count: u32,
}

impl Read {
    /// The read that an instruction is, if it has a [`Choice`].
    fn of(module: &Module, inst: InstId) -> Option<Self> {
        let (&base, indices) = module.operands(inst).split_first()?;
        let (whole, path) = match module.op(inst) {
            _ if !is_local(module, base) => return None,
            Op::Load => {
                let address = BufferAddress::of(module, base);
                (
                    address.root,
                    [&address.descriptor[..], &address.path].concat(),
                )
            }
            _ if module.pointer(base).is_some() => return None,
            _ => (base, indices.to_vec()),
        };
        Some(Self { inst, whole, path }).filter(|read| read.first_choice(module).is_some())
    }

    fn first_choice(&self, module: &Module) -> Option<Choice> {
        let mut ty = module.content_ty(self.whole);
        for (position, &index) in self.path.iter().enumerate() {
            if !module.is_constant(index) {
                let has_rows = matches!(module.types[ty], Type::Array(_) | Type::Matrix(_));
                let count = module.types.element_count(ty)?;
                return (has_rows && count <= MOST_REGISTERS).then_some(Choice { position, count });
            }
            ty = module.types.element(ty, module.constant_u32(index)?)?;
        }
        None
    }

    fn choose(&mut self, b: &mut Builder<'_>) -> ValueId {
        let Some(Choice { position, count }) = self.first_choice(b.module) else {
            let part = b.access(self.whole, self.path.iter().copied());
            return b.module.pointer(part).map_or(part, |_| b.load(part));
        };
        let index = self.path[position];
        self.path[position] = b.module.zero(b.ty(index));
        let first = self.choose(b);
        let chosen = b.var(b.ty(first), Some(first));
        b.named("chosen", chosen);
        for candidate in 1..count {
            self.path[position] = b.module.splat_bits(b.ty(index), candidate.into());
            let is_chosen = b.eq(index, self.path[position]);
            b.when(is_chosen, |b| {
                let part = self.choose(b);
                b.store(chosen, part);
            });
        }
        self.path[position] = index;
        b.load(chosen)
    }
}
