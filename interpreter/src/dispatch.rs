//! A whole run: module-scope variables, workgroups, and the stage's inputs and outputs.

use std::collections::BTreeMap;

use orchil_core_ir::eval::Operand;
use orchil_core_ir::{
    AddressSpace, Builtin, FunctionId, Module, Op, SideTable, Stage, TypeId, ValueId,
};

use crate::control::{Invocation, Shared};
use crate::interface::variables;
use crate::layout::{Layouts, flatten};
use crate::memory::Memory;
use crate::specialization::specialize;
use crate::subgroups::Lane;
use crate::{Error, Inputs, Interface, Outputs, Port, Resource, workgroup};

/// Runs one vertex, one fragment or one dispatch of a valid module.
pub fn run(module: &Module, entry: FunctionId, inputs: &Inputs) -> Result<Outputs, Error> {
    let point = module[entry].entry_point.as_ref();
    let point = point.ok_or(Error::NotAnEntryPoint)?;
    if !matches!(
        point.stage,
        Stage::Vertex | Stage::Fragment | Stage::Compute
    ) {
        return Err(Error::Stage(point.stage));
    }
    let mut constants = SideTable::new();
    let layouts = Layouts::new(&module.types, specialize(module, inputs, &mut constants));
    let size = point
        .modes
        .workgroup_size
        .map(|axes| axes.map(|it| layouts.extent(it)));
    let mut dispatch = Dispatch {
        shared: Shared {
            module,
            memory: Memory::new(layouts, inputs),
            constants,
            steps_left: inputs.step_budget,
            undefined: None,
        },
        entry,
        inputs,
        interface: Interface::of(module, entry),
        input_variables: variables(module, entry, AddressSpace::Input),
        workgroup_size: size.map_or([1; 3], |axes| axes.map(|it| it.unwrap_or(1))),
    };
    let mut outputs = Outputs::default();
    if point.stage == Stage::Compute {
        for workgroup in grid(inputs.workgroups, inputs.is_reversed) {
            dispatch.workgroup(workgroup)?;
        }
    } else if let Some(invocation) = dispatch.workgroup([0; 3])?.pop() {
        outputs.is_discarded = invocation.status.is_helper;
        if !outputs.is_discarded {
            outputs.ports = dispatch.output_ports(&invocation);
        }
    }
    let Shared {
        memory, undefined, ..
    } = dispatch.shared;
    outputs.buffers = memory.buffers;
    outputs.textures = memory.textures;
    outputs.undefined = undefined;
    Ok(outputs)
}

/// Every position below `size`, with x varying fastest.
fn grid(size: [u32; 3], is_reversed: bool) -> impl Iterator<Item = [u32; 3]> {
    let [width, height, depth] = size.map(u128::from);
    let count = width * height * depth;
    (0..count).map(move |turn| {
        let index = if is_reversed { count - 1 - turn } else { turn };
        [
            index % width,
            index / width % height,
            index / width / height,
        ]
        .map(|axis| axis as u32)
    })
}

struct Dispatch<'m> {
    shared: Shared<'m>,
    entry: FunctionId,
    inputs: &'m Inputs,
    interface: Interface,
    input_variables: Vec<ValueId>,
    /// One invocation for a vertex or a fragment.
    workgroup_size: [u32; 3],
}

/// Which invocation of a dispatch it is.
#[derive(Clone, Copy)]
struct Identity {
    workgroup: [u32; 3],
    local: [u32; 3],
}

impl Dispatch<'_> {
    /// Runs the invocations of one workgroup to their end.
    fn workgroup(&mut self, workgroup: [u32; 3]) -> Result<Vec<Invocation>, Error> {
        self.shared.spend_step()?;
        self.shared.memory.clear();
        let mut invocations = Vec::new();
        for local in grid(self.workgroup_size, self.inputs.is_reversed) {
            let invocation = self.start(Identity { workgroup, local }, invocations.first())?;
            invocations.push(invocation);
        }
        workgroup::run(&mut self.shared, &mut invocations)?;
        Ok(invocations)
    }

    /// Makes an invocation's variables and inputs. Workgroup memory is that of the `first`.
    fn start(
        &mut self,
        identity: Identity,
        first: Option<&Invocation>,
    ) -> Result<Invocation, Error> {
        let module = self.shared.module;
        let table_size = module.value_count() * size_of::<Operand>();
        self.shared.memory.charge(table_size as u64)?;
        let mut invocation = Invocation::new(module, module[self.entry].body());
        invocation.status.lane = self.lane(identity);
        for inst in module.insts(module.root()) {
            let Some(value) = module.result(inst) else {
                continue;
            };
            let pointer = module.pointer(value).filter(|_| module.op(inst) == Op::Var);
            let is_shared = pointer.is_some_and(|it| it.space == AddressSpace::Workgroup);
            invocation.values[value] = match (pointer, Resource::of(module, value), first) {
                (Some(pointer), Some(resource), _) => {
                    self.shared.memory.bind(resource, pointer.pointee).into()
                }
                (.., Some(first)) if is_shared => first.values[value].clone(),
                _ if module.op(inst) == Op::Override => self.shared.constants[value].clone(),
                _ => {
                    invocation.step(&mut self.shared, inst)?;
                    continue;
                }
            };
        }
        self.pass_inputs(&mut invocation, identity);
        Ok(invocation)
    }

    fn pass_inputs(&mut self, invocation: &mut Invocation, identity: Identity) {
        let module = self.shared.module;
        let terminals = self.interface.inputs.iter();
        let bits: Vec<u64> = terminals.map(|it| self.input(it.port, identity)).collect();
        let mut bits = bits.into_iter();
        let memory = &mut self.shared.memory;
        let mut next = |memory: &Memory<'_>, ty: TypeId| {
            memory.layouts.build(ty, |_| bits.next().unwrap_or(0))
        };
        for &param in module.params(self.entry) {
            let value = next(memory, module.ty(param));
            invocation.values[param] = value.map(Operand::Data).unwrap_or_default();
        }
        for &var in &self.input_variables {
            if let Some(variable) = invocation.values[var].reference()
                && let Some(value) = next(memory, variable.ty)
            {
                memory.store(variable, &value);
            }
        }
    }

    fn local_index(&self, [x, y, z]: [u32; 3]) -> u32 {
        let [width, height, _] = self.workgroup_size;
        let row = z.wrapping_mul(height).wrapping_add(y);
        row.wrapping_mul(width).wrapping_add(x)
    }

    fn lane(&self, identity: Identity) -> Lane {
        let count = self.inputs.subgroup_size.clamp(1, 128);
        let local_index = self.local_index(identity.local);
        Lane {
            subgroup: local_index / count,
            index: local_index % count,
            count,
        }
    }

    fn input(&self, port: Port, identity: Identity) -> u64 {
        let derived = match port {
            Port::Builtin { builtin, index } => self.builtin(builtin, index, identity),
            _ => None,
        };
        let given = || self.inputs.ports.get(&port).copied().unwrap_or(0);
        derived.map_or_else(given, u64::from)
    }

    /// One component of a builtin that follows from which invocation it is.
    fn builtin(&self, builtin: Builtin, index: u32, identity: Identity) -> Option<u32> {
        let (Identity { workgroup, local }, lane) = (identity, self.lane(identity));
        let (size, axis) = (self.workgroup_size, index as usize % 3);
        Some(match builtin {
            Builtin::NumWorkgroups => self.inputs.workgroups[axis],
            Builtin::WorkgroupId => workgroup[axis],
            Builtin::LocalInvocationId => local[axis],
            Builtin::LocalInvocationIndex => self.local_index(local),
            Builtin::GlobalInvocationId => workgroup[axis]
                .wrapping_mul(size[axis])
                .wrapping_add(local[axis]),
            Builtin::NumSubgroups => self.local_index(size.map(|it| it - 1)) / lane.count + 1,
            _ => return lane.builtin(builtin, index),
        })
    }

    fn output_ports(&mut self, invocation: &Invocation) -> BTreeMap<Port, u64> {
        let mut bits = Vec::new();
        if let Some(returned) = invocation.returned.data() {
            flatten(returned, &mut bits);
        }
        let mut bits: Vec<Option<u64>> = bits.into_iter().map(Some).collect();
        for var in variables(self.shared.module, self.entry, AddressSpace::Output) {
            if let Some(variable) = invocation.values[var].reference() {
                bits.extend(self.shared.memory.stored_scalars(variable));
            }
        }
        let ports = self.interface.outputs.iter().map(|terminal| terminal.port);
        let known = |(port, bits): (Port, Option<u64>)| Some((port, bits?));
        let is_identified = |(port, _): &(Port, u64)| *port != Port::Dialect;
        ports
            .zip(bits)
            .filter_map(known)
            .filter(is_identified)
            .collect()
    }
}
