//! Output variables become private, and a wrapper returns their values.

use orchil_core_ir::{
    AddressSpace, Builder, Builtin, FunctionId, Functions, Module, ReferencedModuleVars, SideTable,
    Stage, TypeId, ValueId,
};
use orchil_core_transform::shader_io::{
    Flattened, Io, add_wrapper, copy_parameter, hand_over, move_to_space, return_outputs,
};
use orchil_core_transform::{Error, part_of};
use smallvec::SmallVec;

pub(super) fn lower(module: &mut Module, variables: &[ValueId]) -> Result<(), Error> {
    if variables.is_empty() {
        return Ok(());
    }
    let reached = ReferencedModuleVars::new(module, |one| {
        module.space(one) == Some(AddressSpace::Output)
    });
    let (keeping, returning): (Functions, Functions) = module
        .entry_points()
        .partition(|&entry| module[entry].stage().is_some_and(keeps_variables));
    let mut stays = SideTable::<ValueId, bool>::new();
    for &variable in keeping.iter().flat_map(|&entry| reached.of(entry)) {
        stays[variable] = true;
    }

    for &entry in &returning {
        let outputs = reached.of(entry);
        if let Some(&shared) = outputs.iter().find(|&&variable| stays[variable]) {
            return Err(Error::unsupported(
                "an output that a geometry, tessellation control or mesh shader shares with \
                 another kind of stage",
                "choose one entry point before lowering",
            )
            .at(module, shared));
        }
        if !outputs.is_empty() {
            wrap(module, entry, outputs)?;
        }
    }
    for &variable in variables {
        if !stays[variable] {
            make_private(module, variable);
        }
    }
    Ok(())
}

/// Whether a stage sets its outputs more than once, or for other invocations to see.
fn keeps_variables(stage: Stage) -> bool {
    matches!(stage, Stage::Geometry | Stage::TessControl | Stage::Mesh)
}

/// Makes an output a private variable that starts as zero, unless it has an initial value.
pub(super) fn make_private(module: &mut Module, variable: ValueId) {
    move_to_space(module, variable, AddressSpace::Private);
    if let (Some(declaration), Some(pointer)) = (module.def(variable), module.pointer(variable))
        && module.operands(declaration).is_empty()
    {
        let zero = module.zero(module.types.plain(pointer.pointee));
        module.set_operands(declaration, &[zero]);
    }
}

fn wrap(module: &mut Module, inner: FunctionId, outputs: &[ValueId]) -> Result<(), Error> {
    let wrapper = add_wrapper(module, inner);
    let mut arguments = module.params(inner).to_vec();
    for argument in &mut arguments {
        *argument = copy_parameter(module, wrapper, *argument);
    }
    hand_over(module, inner, wrapper);
    let b = &mut Builder::in_function(module, wrapper);
    b.call(inner, &arguments);

    let mut returned = Vec::with_capacity(outputs.len());
    for &variable in outputs {
        let ty = b.module.types.plain(b.module.content_ty(variable));
        let (name, own) = (b.module.name(variable), b.module.attributes(variable));
        let flattened = Flattened::new(&b.module.types, name, ty, own)?;
        let block = (flattened.is_block(own))
            .then(|| Io::new(name.cloned().unwrap_or_default(), ty, own.clone()));
        let load = |(io, path): (&Io, &[u32])| {
            let pointer = part_of(b, variable, path);
            match io.is(Builtin::SampleMask) {
                true => load_sample_mask(b, pointer, io.ty),
                false => b.load(pointer),
            }
        };
        let values: SmallVec<[ValueId; 4]> = flattened.members().map(load).collect();
        match block {
            // It stays whole, since Vulkan matches a struct only with a struct.
            Some(io) => {
                let whole = flattened.assemble(b, &values);
                b.module.copy_name(variable, whole);
                returned.push((io, whole));
            }
            None => returned.extend(flattened.into_members().map(|(io, _)| io).zip(values)),
        }
    }
    return_outputs(b, wrapper, returned);
    Ok(())
}

fn load_sample_mask(b: &mut Builder<'_>, pointer: ValueId, ty: TypeId) -> ValueId {
    let first = match b.module.types.as_array(ty) {
        Some(_) => b.access(pointer, [0u32]),
        None => pointer,
    };
    let mask = b.load(first);
    b.bitcast(TypeId::U32, mask)
}
