//! Atomics and barriers.

use orchil_core_ir::{Atomic, AtomicOp, Barrier, InstId, Scalar, Scope, Semantics, Stage};
use spirv::{Capability, MemorySemantics, Op as Spv, Word};

use super::Printer;
use super::requirements::Feature;

/// Only the Vulkan memory model has a queue family scope; the device's includes it.
const SCOPES: &[(Scope, spirv::Scope)] = &[
    (Scope::Invocation, spirv::Scope::Invocation),
    (Scope::Subgroup, spirv::Scope::Subgroup),
    (Scope::Workgroup, spirv::Scope::Workgroup),
    (Scope::ShaderCall, spirv::Scope::ShaderCallKHR),
    (Scope::QueueFamily, spirv::Scope::Device),
    (Scope::Device, spirv::Scope::Device),
];

const MEMORIES: &[(Semantics, MemorySemantics)] = &[
    (Semantics::BUFFER, MemorySemantics::UNIFORM_MEMORY),
    (Semantics::WORKGROUP, MemorySemantics::WORKGROUP_MEMORY),
    (Semantics::IMAGE, MemorySemantics::IMAGE_MEMORY),
    (Semantics::OUTPUT, MemorySemantics::OUTPUT_MEMORY),
];

const ATOMICS: &[(AtomicOp, Spv)] = &[
    (AtomicOp::Load, Spv::AtomicLoad),
    (AtomicOp::Store, Spv::AtomicStore),
    (AtomicOp::Exchange, Spv::AtomicExchange),
    (AtomicOp::CompareExchange, Spv::AtomicCompareExchange),
    (AtomicOp::Add, Spv::AtomicIAdd),
    (AtomicOp::Sub, Spv::AtomicISub),
    (AtomicOp::SignedMin, Spv::AtomicSMin),
    (AtomicOp::SignedMax, Spv::AtomicSMax),
    (AtomicOp::UnsignedMin, Spv::AtomicUMin),
    (AtomicOp::UnsignedMax, Spv::AtomicUMax),
    (AtomicOp::FloatMin, Spv::AtomicFMinEXT),
    (AtomicOp::FloatMax, Spv::AtomicFMaxEXT),
    (AtomicOp::And, Spv::AtomicAnd),
    (AtomicOp::Or, Spv::AtomicOr),
    (AtomicOp::Xor, Spv::AtomicXor),
];

/// Vulkan wants an order and a kind of memory together, and a scope beyond the invocation.
/// Anything less orders nothing.
fn memory_semantics(semantics: Semantics, scope: Scope) -> MemorySemantics {
    let named = MEMORIES
        .iter()
        .filter(|(memory, _)| semantics.contains(*memory));
    let memories: MemorySemantics = named.map(|&(_, memory)| memory).collect();
    let acquires = semantics.contains(Semantics::ACQUIRE);
    match (acquires, semantics.contains(Semantics::RELEASE)) {
        _ if memories.is_empty() || scope == Scope::Invocation => MemorySemantics::empty(),
        (true, true) => memories | MemorySemantics::ACQUIRE_RELEASE,
        (true, false) => memories | MemorySemantics::ACQUIRE,
        (false, true) => memories | MemorySemantics::RELEASE,
        (false, false) => MemorySemantics::empty(),
    }
}

impl Printer<'_> {
    pub(super) fn scope_id(&mut self, scope: Scope) -> Word {
        match scope {
            Scope::Subgroup => self.require(Feature::SubgroupScope),
            Scope::ShaderCall => self.require(Capability::RayTracingKHR),
            _ => {}
        }
        let scope = self.look_up(SCOPES, scope);
        self.u32_id(scope as Word)
    }

    fn memory_scope_id(&mut self, scope: Scope) -> Word {
        match (scope, self.has_vulkan_model()) {
            (Scope::QueueFamily, true) => return self.u32_id(spirv::Scope::QueueFamily as Word),
            (Scope::Device, true) => self.require(Capability::VulkanMemoryModelDeviceScope),
            // In the GLSL450 model, tessellation control shaders have no workgroup memory scope.
            (Scope::Workgroup, false) if self.stages.contains(&Stage::TessControl) => {
                return self.scope_id(Scope::Device);
            }
            _ => {}
        }
        self.scope_id(scope)
    }

    /// In the GLSL450 model, a control barrier orders outputs without being asked.
    fn in_model(&self, semantics: Semantics) -> Semantics {
        match self.has_vulkan_model() {
            true => semantics,
            false => semantics - Semantics::OUTPUT,
        }
    }

    pub(super) fn barrier(&mut self, barrier: Barrier) {
        let mut semantics = self.in_model(barrier.semantics);
        if !semantics.intersects(Semantics::ACQUIRE | Semantics::RELEASE) {
            semantics |= Semantics::ACQUIRE | Semantics::RELEASE;
        }
        let semantics = memory_semantics(semantics, barrier.memory);
        let waits = barrier.execution != Scope::Invocation;
        if !waits && semantics.is_empty() {
            return;
        }
        let memory = match semantics.is_empty() {
            true => self.scope_id(Scope::Invocation),
            false => self.memory_scope_id(barrier.memory),
        };
        let semantics = self.u32_id(semantics.bits());
        if waits {
            let execution = self.scope_id(barrier.execution);
            self.code
                .push(Spv::ControlBarrier, &[execution, memory, semantics]);
        } else {
            self.code.push(Spv::MemoryBarrier, &[memory, semantics]);
        }
    }

    pub(super) fn atomic(&mut self, inst: InstId, atomic: Atomic) {
        let pointer = self.module.pointer(self.module.operand(inst, 0));
        let Some(scalar) = pointer.and_then(|pointer| pointer.pointee.as_scalar()) else {
            return;
        };
        let op = self.atomic_op(atomic.op, scalar);
        let mut operands = self.operand_ids(inst);
        let scope = self.memory_scope_id(atomic.scope);
        let (stated, is_volatile) = (
            self.in_model(atomic.semantics),
            self.promise(inst).is_volatile,
        );
        let mut semantics_without = |order: Semantics| {
            let mut semantics = memory_semantics(stated - order, atomic.scope);
            semantics.set(MemorySemantics::VOLATILE, is_volatile);
            self.u32_id(semantics.bits())
        };
        let semantics = match atomic.op {
            AtomicOp::Load => semantics_without(Semantics::RELEASE),
            AtomicOp::Store => semantics_without(Semantics::ACQUIRE),
            _ => semantics_without(Semantics::empty()),
        };
        if atomic.op == AtomicOp::CompareExchange {
            operands.swap(1, 2);
            operands.insert(1, semantics_without(Semantics::RELEASE));
        }
        operands.insert_from_slice(1, &[scope, semantics]);
        self.emit(inst, op, &operands);
    }

    fn atomic_op(&mut self, op: AtomicOp, scalar: Scalar) -> Spv {
        use Capability as C;
        let by_width = |half, single, double| match scalar {
            Scalar::F16 => half,
            Scalar::F32 => single,
            _ => double,
        };
        match op {
            AtomicOp::Add if scalar.is_float() => {
                self.require(by_width(
                    C::AtomicFloat16AddEXT,
                    C::AtomicFloat32AddEXT,
                    C::AtomicFloat64AddEXT,
                ));
                self.require(Feature::FloatAtomicAdd);
                return Spv::AtomicFAddEXT;
            }
            AtomicOp::FloatMin | AtomicOp::FloatMax => self.require(by_width(
                C::AtomicFloat16MinMaxEXT,
                C::AtomicFloat32MinMaxEXT,
                C::AtomicFloat64MinMaxEXT,
            )),
            AtomicOp::CompareExchange if scalar.is_float() => {
                self.refuse(
                    "an atomic comparison of floats",
                    "keep their bits in an integer",
                );
            }
            _ if scalar.is_float() => {}
            _ if scalar.bits() == 64 => self.require(C::Int64Atomics),
            _ if scalar.bits() < 32 => {
                self.refuse(format!("an atomic on `{scalar}`"), "use 32 or 64 bits");
            }
            _ => {}
        }
        self.look_up(ATOMICS, op)
    }
}
