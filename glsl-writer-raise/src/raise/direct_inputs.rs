//! Reads each input from its global variable where it is used, as GLSL source does. Lowering had
//! made it a parameter.
//!
//! ```text
//! %shade = func(%uv:vec2<f32>) {          %shade = func() {
//!   %u:f32 = access %uv, 0u         =>      %u:f32 = load (access %uv, 0u)
//! }                                       }
//! call %shade, (load %uv)                 call %shade
//! ```

use orchil_core_ir::{AddressSpace, Builder, FunctionId, InstId, Module, Op, Position, ValueId};
use orchil_core_transform::Error;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    // Callers come first, so that what is only handed on has become a load by then.
    for function in module.callees_first().into_iter().rev() {
        drop_parameters(module, function);
    }
    let inputs = module.module_vars_in(AddressSpace::Input);
    let users = inputs
        .flat_map(|var| module.uses(var))
        .map(|user| user.inst);
    let loads = users.filter(|&inst| module.op(inst) == Op::Load).collect();
    move_to_uses(module, loads)
}

/// Has each user of these loads make its own. Nothing may change their memory in between.
pub(super) fn move_to_uses(module: &mut Module, mut loads: Vec<InstId>) -> Result<(), Error> {
    loads.sort_unstable();
    while let Some(load) = loads.pop() {
        load_at_uses(module, load, &mut loads);
        Error::check_growth(module)?;
    }
    Ok(())
}

/// The input variable of which a value is a load.
fn loaded_input(module: &Module, value: ValueId) -> Option<ValueId> {
    let load = module
        .def(value)
        .filter(|&inst| module.op(inst) == Op::Load)?;
    let var = module.operand(load, 0);
    (module.space(var) == Some(AddressSpace::Input) && module.is_module_scope(var)).then_some(var)
}

fn drop_parameters(module: &mut Module, function: FunctionId) {
    let (calls, body) = (module.calls(function), module[function].body());
    for index in (0..module.params(function).len()).rev() {
        let mut inputs = calls
            .iter()
            .map(|&call| loaded_input(module, module.operand(call, index)));
        let first = inputs.next().flatten();
        let Some(var) = first.filter(|_| inputs.all(|other| other == first)) else {
            continue;
        };
        let param = module.params(function)[index];
        let value = Builder::new(module, Position::Start(body)).load(var);
        module.replace_all_uses(param, value);
        module.retain_block_params(body, |other| other != param);
        calls
            .iter()
            .for_each(|&call| module.remove_operand(call, index));
    }
}

/// Each user loads only the part that it needs.
fn load_at_uses(module: &mut Module, load: InstId, loads: &mut Vec<InstId>) {
    let (pointer, Some(value)) = (module.operand(load, 0), module.result(load)) else {
        return;
    };
    let has_parts = module.ty(value).lanes().is_none();
    for &user in &module.uses_vec(value) {
        let b = &mut Builder::before(module, user.inst);
        if has_parts && b.module.op(user.inst) == Op::Access {
            let indices = b.module.operands_vec(user.inst);
            let place = b.access(pointer, indices[1..].iter().copied());
            let part = b.load(place);
            loads.extend(module.def(part));
            module.replace_inst(user.inst, part);
        } else {
            let own = b.load(pointer);
            module.set_operand(user.inst, user.index, own);
        }
    }
    module.destroy(load);
}
