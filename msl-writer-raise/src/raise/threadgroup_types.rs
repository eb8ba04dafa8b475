//! Packs the three-component vectors of threadgroup variables, and stores booleans as numbers.
//!
//! A `float3` takes 16 bytes, so a struct of one and a `float` would take 32. And a `bool` in
//! threadgroup memory has crashed Apple's compiler and given wrong values on AMD and Intel GPUs.
//!
//! ```text
//! Light { place:vec3<f32>, is_on:bool }      Light { place:msl.packed<vec3<f32>>, is_on:u32 }
//!
//! %on:bool = load (access %light, 1u)        %on:bool = ne (load (access %light, 1u)), 0u
//! ```

use orchil_core_ir::{AddressSpace, Module, Type, TypeId, Types};
use orchil_core_transform::Error;

use super::casts::as_numbers;
use super::pointers::variables_in;
use super::retyping::retype;
use super::stored_types::{Form, StoredId, StoredTypes};
use crate::dialect::PACKED;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let vars = variables_in(module, |space| space == AddressSpace::Workgroup);
    retype(module, &vars, compact)
}

fn compact(stored: &mut StoredTypes, types: &mut Types, ty: TypeId) -> StoredId {
    let ty = as_numbers(ty);
    match types[ty] {
        Type::Vector(vector) if vector.width == 3 => {
            stored.add_plain(types.intern(Type::Dialect(&PACKED, Some(ty))), Form::Packed)
        }
        _ => stored.add_plain(ty, Form::Natural),
    }
}
