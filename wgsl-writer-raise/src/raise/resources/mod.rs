//! The passes that make each resource one that WebGPU can bind, and give it a binding.

pub(super) mod access;
pub(super) mod arrays;
pub(super) mod bindings;
pub(super) mod image_shapes;
pub(super) mod storage_images;

use orchil_core_ir::{AddressSpace, Image, InstId, Module, Op, Type, ValueId};
use orchil_core_transform::Derived;

/// A variable that holds one image or an array of them.
struct ImageVariable {
    var: ValueId,
    image: Image,
}

impl ImageVariable {
    fn all(module: &Module, test: impl Fn(Image) -> bool) -> Vec<Self> {
        let describe = |var| {
            let image = (module.types).as_image(module.types.innermost(module.content_ty(var)))?;
            test(image).then_some(Self { var, image })
        };
        let vars = module.module_vars_in(AddressSpace::Handle);
        vars.filter_map(describe).collect()
    }

    /// The image ops on it, oldest first.
    fn ops(&self, module: &Module) -> Vec<InstId> {
        let mut ops = Vec::new();
        for user in Derived::of(module, self.var).uses {
            match (module.op(user.inst), module.result(user.inst)) {
                (Op::Combine, Some(both)) => ops.extend(module.uses(both).map(|it| it.inst)),
                _ => ops.push(user.inst),
            }
        }
        ops.sort_unstable();
        ops
    }

    fn retype(&self, module: &mut Module, image: Image) {
        let derived = Derived::of(module, self.var);
        derived.retype_images(module, image);
        for user in derived.uses {
            if let (Op::Combine, Some(both)) = (module.op(user.inst), module.result(user.inst)) {
                let ty = module.types.intern(Type::SampledImage(image));
                module.set_ty(both, ty);
            }
        }
    }
}
