//! The Vulkan memory model, which cooperative matrices need. In it, each access says what the
//! GLSL450 model says once for a variable: that it is coherent or volatile.

use orchil_core_ir::{AddressSpace, AttributeFlags, Effects, InstId, Module};
use orchil_core_transform::find_cooperative_matrix;
use spirv::{MemoryModel, Word};

use super::Printer;
use crate::raise::variable_behind;

/// The model that a module is written in.
pub(super) fn of(module: &Module) -> MemoryModel {
    match find_cooperative_matrix(module) {
        Some(_) => MemoryModel::Vulkan,
        None => MemoryModel::GLSL450,
    }
}

/// What one access must state. In the GLSL450 model that is nothing.
#[derive(Default)]
pub(super) struct Promise {
    /// The id of the scope in which a write becomes available, or writes become visible.
    pub(super) scope: Option<Word>,
    pub(super) is_volatile: bool,
    pub(super) is_write: bool,
}

impl Printer<'_> {
    pub(super) fn has_vulkan_model(&self) -> bool {
        self.memory_model == MemoryModel::Vulkan
    }

    /// What an access through its first operand, a pointer or an image, must state.
    pub(super) fn promise(&mut self, access: InstId) -> Promise {
        if !self.has_vulkan_model() {
            return Promise::default();
        }
        let module = self.module;
        let operand = module.operand(access, 0);
        // Loading a handle reads no memory that a shader can write.
        if module.space(operand) == Some(AddressSpace::Handle) {
            return Promise::default();
        }
        let variable = variable_behind(module, operand);
        let flags = module.attributes(variable).flags;
        let is_coherent = flags.intersects(AttributeFlags::COHERENT | AttributeFlags::VOLATILE);
        let scope = match module.space(variable) {
            Some(AddressSpace::Workgroup) => Some(spirv::Scope::Workgroup),
            Some(AddressSpace::Storage | AddressSpace::Physical | AddressSpace::Handle)
                if is_coherent =>
            {
                Some(spirv::Scope::QueueFamily)
            }
            _ => None,
        };
        Promise {
            scope: scope.map(|scope| self.u32_id(scope as Word)),
            is_volatile: flags.contains(AttributeFlags::VOLATILE),
            is_write: module.op(access).effects().contains(Effects::WRITES),
        }
    }
}
