//! Turns SPIR-V's input and output variables into parameters and a return value.
//!
//! ```text
//! %uv:ptr<in, f32> = var [@location(0)]       %colour:ptr<private, f32> = var 0.0f
//! %colour:ptr<out, f32> = var [@location(0)]  %main_inner = func(%uv:f32):void {
//! %main = @fragment func():void {               store %colour, %uv
//!   %1:f32 = load %uv                     =>    ret
//!   store %colour, %1                         }
//!   ret                                       %main = @fragment func(%uv:f32 [@location(0)]):f32 [@location(0)] {
//! }                                             call %main_inner, %uv
//!                                               %1:f32 = load %colour
//!                                               ret %1
//!                                             }
//! ```
//!
//! What a parameter or return value cannot stand in for stays a variable: inputs that are
//! interpolated or volatile, and the outputs of geometry, tessellation control and mesh shaders.

mod builtin_block;
mod inputs;
mod outputs;
mod unread_inputs;

use orchil_core_ir::{AddressSpace, Module, Name, ValueId, join_name};
use orchil_core_transform::Error;
use smallvec::SmallVec;

/// Some inputs, or some outputs.
type Variables = SmallVec<[ValueId; 16]>;

/// Lowers the inputs and outputs of every entry point.
pub(crate) fn lower(module: &mut Module) -> Result<(), Error> {
    builtin_block::split_all(module)?;
    let inputs = named_variables(module, AddressSpace::Input, "in");
    let outputs = named_variables(module, AddressSpace::Output, "out");
    // Outputs first: they add wrappers, which inputs must then pass through.
    outputs::lower(module, &outputs)?;
    inputs::lower(module, &inputs)
}

/// The variables of a space. Each that has no name gets one after its builtin or location.
fn named_variables(module: &mut Module, space: AddressSpace, prefix: &str) -> Variables {
    let mut variables = Variables::new();
    (module.module_vars_in(space)).for_each(|variable| variables.push(variable));
    for &variable in &variables {
        if module.name(variable).is_some() {
            continue;
        }
        let attributes = module.attributes(variable);
        let name = match (attributes.builtin, attributes.location) {
            (Some(builtin), _) => Name::new_static(builtin.name()),
            (None, Some(location)) => join_name(&[prefix, itoa::Buffer::new().format(location)]),
            (None, None) => continue,
        };
        module.set_name(variable, name);
    }
    variables
}
