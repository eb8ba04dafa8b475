//! Turns a fragment shader's y axis over, for a picture that is drawn upside down from Vulkan's.
//!
//! ```text
//! %p = load %position     =>     %p = insert (load %position), (sub %target_height, %position.y), 1u
//! %d = dpdy %x                   %d = neg (dpdy %x)
//! ```

use orchil_core_ir::{
    AddressSpace, Attributes, Builder, Builtin, InstId, Module, Opcode, Stage, TypeId, ValueId,
};
use orchil_core_transform::Error;

use super::shader_io::find_builtin;
use super::stage_of;
use crate::LanguageOptions;
use crate::dialect::{PLAIN_UNIFORM, mark};

/// Gives the uniform that takes the height of the target, if the shader needs one.
pub(super) fn run(
    module: &mut Module,
    options: &LanguageOptions,
) -> Result<Option<ValueId>, Error> {
    if stage_of(module)? != Stage::Fragment {
        return Ok(None);
    }
    if options.flip_point_coord {
        mirror_loads(module, Builtin::PointCoord, |b| b.value(1.0));
    }
    if !options.flip_frag_coord {
        return Ok(None);
    }
    mirror_loads(module, Builtin::SamplePosition, |b| b.value(1.0));
    let mut height = None;
    mirror_loads(module, Builtin::Position, |b| {
        let height = *height.get_or_insert_with(|| declare_height(b));
        b.load(height)
    });
    for derivative in module.find_codes(&[Opcode::Dpdy]) {
        change_result(module, derivative, |b, slope| b.neg(slope));
    }
    for inst in module.find_codes(&[Opcode::InterpolateAtOffset]) {
        let offset = module.operand(inst, 1);
        let offset = mirror(&mut Builder::before(module, inst), offset, |b| b.value(0.0));
        module.set_operand(inst, 1, offset);
    }
    Ok(height)
}

fn declare_height(b: &mut Builder<'_>) -> ValueId {
    let mut attributes = Attributes::default();
    mark(&mut attributes, &PLAIN_UNIFORM);
    b.module_var(
        "target_height",
        AddressSpace::Private,
        TypeId::F32,
        attributes,
    )
}

fn mirror_loads(
    module: &mut Module,
    builtin: Builtin,
    mut extent: impl FnMut(&mut Builder<'_>) -> ValueId,
) {
    let users = find_builtin(module, builtin)
        .into_iter()
        .flat_map(|var| module.uses(var));
    let mut loads: Vec<InstId> = users.map(|user| user.inst).collect();
    loads.sort_unstable();
    for load in loads {
        change_result(module, load, |b, value| mirror(b, value, &mut extent));
    }
}

/// A vector whose y is measured from the other end of `extent`.
fn mirror(
    b: &mut Builder<'_>,
    vector: ValueId,
    extent: impl FnOnce(&mut Builder<'_>) -> ValueId,
) -> ValueId {
    let (extent, y) = (extent(b), b.swizzle(vector, &[1]));
    let mut parts = vec![b.swizzle(vector, &[0]), b.sub(extent, y)];
    if b.ty(vector).width() == 4 {
        parts.push(b.swizzle(vector, &[2, 3]));
    }
    b.construct(b.ty(vector), &parts)
}

/// Has the users of an instruction's result use what `change` makes of it.
pub(super) fn change_result(
    module: &mut Module,
    inst: InstId,
    change: impl FnOnce(&mut Builder<'_>, ValueId) -> ValueId,
) {
    let Some(old) = module.result(inst) else {
        return;
    };
    let users = module.uses_vec(old);
    let new = change(&mut Builder::after(module, inst), old);
    users
        .iter()
        .for_each(|user| module.set_operand(user.inst, user.index, new));
}
