//! What stands at module scope: structs, resources, variables and function heads.

use orchil_core_ir::{
    AddressSpace, Blame, FunctionId, FunctionTable, Functions, InstId, Name, Op, Pointer,
    SideTable, TypeId, ValueId,
};
use orchil_core_transform::text::Syntax;
use orchil_core_transform::{Error, is_constant_table};

use smallvec::SmallVec;

use super::{Printed, Printer, signature};
use crate::ShaderModel;
use crate::dialect::{self, RegisterClass, is_coherent, register_class, structure_elements};

/// Every stage may read and write a payload, as in SPIR-V.
const PAYLOAD_ACCESS: &str =
    " : read(caller, closesthit, anyhit, miss) : write(caller, closesthit, anyhit, miss)";

impl Printer<'_> {
    pub(super) fn module_text(&mut self) -> Printed {
        let module = self.module;
        let functions = Functions::from_slice(self.code.functions());
        let mut aliases = FunctionTable::default();
        for &function in &functions {
            aliases[function] = self.result_alias(function);
        }
        self.structs()?;
        for inst in module.insts(module.root()) {
            self.global(inst).at(module, inst)?;
        }
        for &function in &functions {
            self.code.paragraph();
            let alias = aliases[function].take();
            self.function(function, alias).at(module, function)?;
        }
        Ok(())
    }

    /// The structs that travel with rays. Before shader model 6.7 they need no annotation.
    fn payload_types(&self) -> Vec<TypeId> {
        let module = self.module;
        let traces_rays = |entry| {
            module[entry]
                .stage()
                .is_some_and(|stage| stage.is_ray_tracing())
        };
        if self.model < ShaderModel::V6_7 || !module.entry_points().any(traces_rays) {
            return Vec::new();
        }
        let is_payload = |&value: &ValueId| {
            module
                .attributes(value)
                .dialect_value(&dialect::PAYLOAD)
                .is_some()
        };
        let incoming = module
            .entry_points()
            .flat_map(|entry| module.params(entry).to_vec());
        let traces = module.find(|op| op == dialect::TRACE_RAY.op());
        let outgoing = traces
            .iter()
            .filter_map(|&trace| module.operands(trace).last().copied());
        let pointers = incoming.filter(is_payload).chain(outgoing);
        pointers
            .filter_map(|payload| Some(module.pointer(payload)?.pointee))
            .collect()
    }

    /// The structs that the text names. One with a layout is named only within a constant buffer or
    /// a structured one.
    fn declared_structs(&self) -> SmallVec<[TypeId; 8]> {
        let (module, types) = (self.module, &self.module.types);
        let mut structs = SmallVec::from_slice(self.code.names.structs());
        if structs.iter().all(|&ty| types.plain(ty) == ty) {
            return structs;
        }
        let mut is_named = SideTable::<TypeId, bool>::with_len(types.count());
        for var in module.module_vars() {
            if let Some(array) = structure_elements(module, var) {
                is_named[types.innermost(array.element)] = true;
            } else if register_class(module, var) == Some(RegisterClass::ConstantBuffer)
                && let Some(pointer) = module.pointer(var)
            {
                // The members of a block, or the element of an array of blocks.
                types
                    .parts(pointer.pointee)
                    .for_each(|part| is_named[types.innermost(part)] = true);
            }
        }
        for &ty in structs.iter().rev() {
            if is_named[ty] {
                types
                    .parts(ty)
                    .for_each(|part| is_named[types.innermost(part)] = true);
            }
        }
        structs.retain(|&mut ty| is_named[ty] || types.plain(ty) == ty);
        structs
    }

    fn structs(&mut self) -> Printed {
        let (declared, payloads) = (self.declared_structs(), self.payload_types());
        for ty in declared {
            let is_payload = payloads.contains(&ty);
            self.code.push(if is_payload {
                "struct [raypayload] "
            } else {
                "struct "
            });
            self.code.struct_name(ty).open();
            let holder = self.signatures.holder(ty);
            // DXC can hang on an empty struct. Its only value is a zero, which fits this too.
            if self.module.types.members(ty).is_empty() {
                self.code.line().push("uint unused;\n");
            }
            for (index, member) in self.module.types.members(ty).iter().enumerate() {
                self.code.line();
                signature::member_prefix(self, holder, index)?;
                self.element_type(member.ty).at(self.module, ty)?;
                self.code.push(" ").member_name(ty, index);
                self.array_suffix(member.ty).at(self.module, ty)?;
                signature::member_suffix(self, holder, index);
                if is_payload {
                    self.code.push(PAYLOAD_ACCESS);
                }
                self.code.push(";\n");
            }
            self.code.close().push(";\n\n");
        }
        Ok(())
    }

    fn global(&mut self, inst: InstId) -> Printed {
        let module = self.module;
        let Some(value) = module.result(inst) else {
            return Ok(());
        };
        let (keywords, ty) = match (module.op(inst), module.pointer(value)) {
            (Op::Var, Some(pointer)) => match (register_class(module, value), pointer.space) {
                (Some(class), _) => return self.resource(value, pointer, class),
                (_, AddressSpace::Private) if is_constant_table(module, value) => {
                    ("static const ", pointer.pointee)
                }
                (_, AddressSpace::Private) => ("static ", pointer.pointee),
                (_, AddressSpace::Workgroup) => ("groupshared ", pointer.pointee),
                (_, space) => {
                    let feature = format!("a variable in the address space `{space}`");
                    return Err(Error::unsupported(
                        feature,
                        "this stage has no such memory in HLSL",
                    )
                    .into());
                }
            },
            // A member of a `cbuffer` is printed with its buffer.
            (_, Some(_)) => return Ok(()),
            _ => ("static const ", module.ty(value)),
        };
        self.code.push(keywords);
        self.declarator(value, ty)?;
        match (module.op(inst), module.operands(inst).first()) {
            (Op::Var | Op::Let | Op::Override, Some(&initial)) => {
                self.code.push(" = ");
                self.initializer(initial)?;
            }
            (Op::Var, None) => {}
            _ => {
                self.code.push(" = ");
                self.computation(inst)?;
            }
        }
        self.code.push(";\n");
        Ok(())
    }

    fn resource(&mut self, var: ValueId, pointer: Pointer, class: RegisterClass) -> Printed {
        let ty = pointer.pointee;
        let is_writable = class == RegisterClass::UnorderedAccess;
        if is_writable && is_coherent(self.module.attributes(var)) {
            self.code.push("globallycoherent ");
        }
        if pointer.space == AddressSpace::Storage {
            let prefix = if is_writable {
                self.writable_prefix()
            } else {
                ""
            };
            self.code.push(prefix);
            match structure_elements(self.module, var) {
                Some(array) => {
                    self.code.push("StructuredBuffer<");
                    self.element_type(array.element)?;
                    self.code.push(">");
                }
                None => _ = self.code.push("ByteAddressBuffer"),
            }
        } else if class != RegisterClass::ConstantBuffer {
            self.element_type(ty)?;
        } else if self.module.types.as_array(ty).is_some() {
            self.code.push("ConstantBuffer<");
            self.element_type(ty)?;
            self.code.push(">");
        } else {
            return self.cbuffer(var, ty);
        }
        self.code.push(" ").name(var);
        self.array_suffix(ty)?;
        self.register(var, class);
        self.code.push(";\n");
        Ok(())
    }

    fn register(&mut self, var: ValueId, class: RegisterClass) {
        let Some(place) = self.module.attributes(var).binding else {
            return;
        };
        self.code.push(" : register(").push(class.letter());
        self.code.index(place.binding);
        if self.model > ShaderModel::V5_0 {
            self.code.push(", space").index(place.set);
        }
        self.code.push(")");
    }

    /// The members are the instructions that directly follow the variable, in order.
    fn cbuffer(&mut self, var: ValueId, block: TypeId) -> Printed {
        let module = self.module;
        self.code.paragraph();
        self.code.push("cbuffer ").name(var);
        self.register(var, RegisterClass::ConstantBuffer);
        self.code.open();
        let following = std::iter::successors(module.def(var), |&inst| module.next_inst(inst));
        let pointers = following.skip(1).filter_map(|inst| module.result(inst));
        for (member, pointer) in module.types.members(block).iter().zip(pointers) {
            let offset = member.offset.unwrap_or(0);
            self.code.line();
            self.declarator(pointer, member.ty)?;
            self.code.push(" : packoffset(c").index(offset / 16);
            self.code
                .push(["", ".y", ".z", ".w"][offset as usize % 16 / 4])
                .push(");\n");
        }
        self.code.close().push(";\n\n");
        Ok(())
    }

    /// A function can return an array only by way of a `typedef`.
    fn result_alias(&mut self, function: FunctionId) -> Option<Name> {
        self.module
            .types
            .as_array(self.module[function].return_type)?;
        let hint = format!("{}_result", self.code.names.function(function));
        Some(self.code.names.claim_global(&hint))
    }

    fn function(&mut self, function: FunctionId, alias: Option<Name>) -> Printed {
        let module = self.module;
        let (returned, is_entry) = (
            module[function].return_type,
            module[function].stage().is_some(),
        );
        self.code.enter_function();
        if is_entry {
            signature::entry_attributes(self, function);
        }
        if let Some(alias) = alias {
            self.code.push("typedef ");
            self.element_type(returned)?;
            self.code.push(" ").push(&alias);
            self.array_suffix(returned)?;
            self.code.push(";\n").push(&alias);
        } else {
            self.ty(returned)?;
        }
        self.code.push(" ").function_name(function).push("(");
        for (index, &param) in module.params(function).iter().enumerate() {
            if index > 0 {
                self.code.push(", ");
            }
            match is_entry {
                true => signature::parameter(self, function, param)?,
                false => self.parameter(param)?,
            }
        }
        self.code.push(")");
        self.body(function)
    }

    /// Prints a parameter without a semantic. A pointer is `inout`.
    pub(super) fn parameter(&mut self, param: ValueId) -> Printed {
        match self.module.pointer(param) {
            Some(pointer) => {
                self.code.push("inout ");
                self.declarator(param, pointer.pointee)
            }
            None => self.declarator(param, self.module.ty(param)),
        }
    }
}
