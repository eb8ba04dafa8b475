//! Makes a variable of each element that the shader uses of an array of resources.
//!
//! ```text
//! %maps:ptr<handle, array<image<…>, 4>> = var      %maps_2:ptr<handle, image<…>> = var
//! %1 = load (access %maps, 2u)                =>   %1 = load %maps_2
//! ```

use std::collections::BTreeMap;

use orchil_core_ir::{
    AddressSpace, Array, Builder, InstId, Module, Op, TypeId, Types, ValueId, join_name,
};
use orchil_core_transform::bindings::{descriptor_count, resource_name};
use orchil_core_transform::{self as shared, Error};

use crate::dialect::ARRAY_ELEMENT;

/// An index that is no constant becomes a `switch`, and every element then takes a binding.
const MAX_SWITCHED: u32 = 64;

/// An array with a stride is data in one buffer.
fn as_resource_array(types: &Types, ty: TypeId) -> Option<Array> {
    types.as_array(ty).filter(|array| array.stride.is_none())
}

pub(super) fn is_resource_array(module: &Module, var: ValueId) -> bool {
    use AddressSpace::{Handle, Storage, Uniform};
    as_resource_array(&module.types, module.content_ty(var)).is_some()
        && matches!(module.space(var), Some(Handle | Storage | Uniform))
}

/// Makes constant the indices into small arrays. `open_length` is that of those without one.
pub(in crate::raise) fn constant_indices(
    module: &mut Module,
    open_length: Option<u32>,
) -> Result<(), Error> {
    let vars = module.module_vars();
    let mut arrays: Vec<_> = vars.filter(|&var| is_resource_array(module, var)).collect();
    if arrays.is_empty() {
        return Ok(());
    }
    // Constant indices need no length.
    if open_length.is_some() {
        shared::bound_resource_arrays(module, open_length, "WebGPU")?;
    }
    let count = |var| descriptor_count(&module.types, module.content_ty(var));
    arrays.retain(|&var| count(var).is_some_and(|count| count <= MAX_SWITCHED));
    shared::constant_resource_indices(module, &arrays)?;
    shared::dead_code(module)
}

/// Replaces an array with its elements, and gives those by their numbers.
pub(super) fn split(module: &mut Module, var: ValueId) -> Result<BTreeMap<u32, ValueId>, Error> {
    let mut splitter = Splitter {
        var,
        elements: BTreeMap::new(),
    };
    // Each is a value that still holds several elements, and its number among those of its type.
    let mut parts = vec![(var, 0)];
    let mut next = 0;
    while let Some(&(value, number)) = parts.get(next) {
        next += 1;
        for user in module.uses_vec(value) {
            parts.extend(splitter.follow(module, user.inst, number)?);
        }
    }
    for (value, _) in parts.into_iter().rev() {
        module.def(value).inspect(|&inst| module.destroy(inst));
    }
    Ok(splitter.elements)
}

struct Splitter {
    var: ValueId,
    elements: BTreeMap<u32, ValueId>,
}

impl Splitter {
    /// Makes an instruction start from the element that it selects, or else gives its result back.
    fn follow(
        &mut self,
        module: &mut Module,
        inst: InstId,
        mut number: u32,
    ) -> Result<Option<(ValueId, u32)>, Error> {
        let operands = module.operands_vec(inst);
        let (mut ty, mut rest) = (module.content_ty(operands[0]), &operands[1..]);
        let refusal = |module: &Module| {
            let feature = format!(
                "an index that is no constant into an array of resources with no length or more than {MAX_SWITCHED} elements"
            );
            let advice = "WebGPU binds each element on its own, so set `unbounded-array-length` or use a texture with layers";
            Error::unsupported(feature, advice).at(module, inst)
        };
        let (Op::Access | Op::Let | Op::Load, Some(result)) =
            (module.op(inst), module.result(inst))
        else {
            return Err(refusal(module));
        };
        while let Some(array) = as_resource_array(&module.types, ty) {
            let Some((&index, others)) = rest.split_first() else {
                return Ok(Some((result, number)));
            };
            let index = module.constant_u32(index).ok_or_else(|| refusal(module))?;
            let length = array.length.fixed().unwrap_or(u32::MAX);
            number = (number.saturating_mul(length)).saturating_add(index.min(length - 1));
            (ty, rest) = (array.element, others);
        }
        let element = self.element(module, number, ty);
        if !rest.is_empty() {
            module.set_operands(inst, &[&[element], rest].concat());
        } else if module.pointer(result).is_some() {
            module.replace_inst(inst, element);
        } else {
            let handle = Builder::before(module, inst).load(element);
            module.replace_inst(inst, handle);
        }
        Ok(None)
    }

    fn element(&mut self, module: &mut Module, number: u32, ty: TypeId) -> ValueId {
        *self.elements.entry(number).or_insert_with(|| {
            let name = join_name(&[&resource_name(module, self.var), "_", &number.to_string()]);
            let mut attributes = module.attributes(self.var).clone();
            attributes.set_dialect_value(&ARRAY_ELEMENT, number);
            let pointer = module.ty(self.var);
            let pointer = module.types.map_parts(pointer, |_, _| ty);
            let root = module.root();
            let mut b = Builder::at_end(module, root);
            let element = b.typed(Op::Var, pointer, &[]);
            b.module.set_attributes(element, attributes);
            b.named(name, element)
        })
    }
}
