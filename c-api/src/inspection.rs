//! What a shader declares, without translating it.

use std::ffi::c_char;

use orchil::reflection as rust;

use crate::arena::{Arena, Lent};
use crate::boundary::{create, free, handle, lend};
use crate::error::{Error, Status};
use crate::options::Options;
use crate::reflection::execution::{EntryPoint, Execution};
use crate::reflection::resources::Resource;
use crate::reflection::structs::Struct;
use crate::reflection::values::{Constant, Varying};
use crate::shader::Shader;

/// The result of inspecting a shader.
pub struct Inspection(Lent<InspectionInfo>);

/// What a shader declares. Nothing has a slot or an output name, since nothing is translated.
#[repr(C)]
pub struct InspectionInfo {
    /// The entry points, in the order of the input.
    pub entry_points: *const *const InspectedEntryPoint,
    pub entry_point_count: usize,
    /// The layouts of the buffers and of the structs in them.
    pub structs: *const *const Struct,
    pub struct_count: usize,
    /// The specialization constants.
    pub constants: *const *const Constant,
    pub constant_count: usize,
    /// The same as JSON.
    pub json: *const c_char,
}

impl InspectionInfo {
    fn new(arena: &Arena, it: &rust::Inspection) -> Self {
        let structs = Struct::all(arena, &it.structs);
        Self {
            entry_points: arena.list(&it.entry_points, |arena, entry| {
                InspectedEntryPoint::new(arena, entry, &structs)
            }),
            entry_point_count: it.entry_points.len(),
            structs: arena.array(structs.iter().copied()),
            struct_count: structs.len(),
            constants: arena.list(&it.constants, Constant::new),
            constant_count: it.constants.len(),
            json: arena.text(&it.to_json()),
        }
    }
}

/// What is declared for one entry point, used or not.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct InspectedEntryPoint {
    pub entry_point: *const EntryPoint,
    pub execution: *const Execution,
    pub inputs: *const *const Varying,
    pub input_count: usize,
    pub outputs: *const *const Varying,
    pub output_count: usize,
    /// Every resource of the shader, and its push constants.
    pub resources: *const *const Resource,
    pub resource_count: usize,
}

impl InspectedEntryPoint {
    fn new(arena: &Arena, it: &rust::InspectedEntryPoint, structs: &[*const Struct]) -> Self {
        let (size, ids) = (it.workgroup_size, it.workgroup_size_ids);
        Self {
            entry_point: arena.put(EntryPoint::named(arena, &it.name, it.stage)),
            execution: arena.put(Execution::new(arena, size, ids, &it.modes, it.memory)),
            inputs: arena.list(&it.inputs, Varying::new),
            input_count: it.inputs.len(),
            outputs: arena.list(&it.outputs, Varying::new),
            output_count: it.outputs.len(),
            resources: Resource::all(arena, &it.resources, structs),
            resource_count: it.resources.len(),
        }
    }
}

/// Finds what a shader declares. Of the options, only "entry", "stage" and "constant" count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_inspect(
    shader: *const Shader,
    options: *const Options,
    result: *mut *mut Inspection,
    error: *mut *mut Error,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        create(result, error, || {
            let (shader, options) = (handle(shader, "shader")?, handle(options, "options")?);
            let found = shader.share().inspect(&options.0)?;
            Ok(Inspection(Lent::new(|arena| {
                InspectionInfo::new(arena, &found)
            })))
        })
    }
}

/// What an inspection found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_inspection_info(
    inspection: *const Inspection,
) -> *const InspectionInfo {
    // SAFETY: the contract.
    unsafe { lend(inspection, |inspection| inspection.0.get()) }
}

/// Frees an inspection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_inspection_free(inspection: *mut Inspection) {
    // SAFETY: the contract.
    unsafe { free(inspection) }
}
