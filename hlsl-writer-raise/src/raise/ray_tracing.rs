//! Turns payloads, callable data and hit attributes into the parameters and arguments of HLSL.
//!
//! Each variable becomes private, and is copied to and from a struct with that one member wherever
//! control passes to another shader. HLSL wants a struct there, and wrapping keeps the layout.
//!
//! ```text
//! %hit:ptr<incoming_ray_payload, T> = var     %hit:ptr<private, T> = var
//! %main = @miss func() {                      %main = @miss func(%payload:ptr<function, Payload>) {
//!                                       =>      store %hit, (load %payload.hit)
//!   …                                           …
//!                                               store %payload.hit, (load %hit)
//!   ret                                         ret
//! ```
//!
//! `IgnoreHit` and `AcceptHitAndEndSearch` end the shader at once, so they move to the end of the
//! entry point, after that last copy.

use orchil_core_ir::{
    AddressSpace, Attributes, Builder, DialectAttribute, FunctionId, InstId, Member, Module, Op,
    Opcode, Position, Scalar, Stage, TypeId, ValueId,
};
use orchil_core_transform::shader_io::move_to_space;
use orchil_core_transform::{Error, return_through_callers};

use super::ray_queries::ray_desc;
use crate::dialect::{self, Intrinsic, call, perform};

const SPACES: [AddressSpace; 5] = [
    AddressSpace::RayPayload,
    AddressSpace::IncomingRayPayload,
    AddressSpace::CallableData,
    AddressSpace::IncomingCallableData,
    AddressSpace::HitAttribute,
];

/// The structs' names.
const PAYLOAD: &str = "Payload";
const CALLABLE_DATA: &str = "CallableData";
const ATTRIBUTES: &str = "HitAttributes";

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let Some(entry) = module.entry_points().last() else {
        return Ok(());
    };
    let Some(stage) = module[entry].stage().filter(|stage| stage.is_ray_tracing()) else {
        return Ok(());
    };
    let attributes = used_variable(module, AddressSpace::HitAttribute);
    let payload = used_variable(module, AddressSpace::IncomingRayPayload);
    let data = used_variable(module, AddressSpace::IncomingCallableData);
    for var in module.module_vars().collect::<Vec<_>>() {
        if module
            .space(var)
            .is_some_and(|space| SPACES.contains(&space))
        {
            move_to_space(module, var, AddressSpace::Private);
        }
    }

    for inst in module.find_codes(&[Opcode::TraceRay, Opcode::ExecuteCallable]) {
        call_shader(module, inst);
    }
    for inst in module.find_codes(&[Opcode::ReportIntersection]) {
        report_hit(module, inst, attributes);
    }
    let endings = [
        ending(
            module,
            Op::IgnoreIntersection,
            "is_ignored",
            &dialect::IGNORE_HIT,
        ),
        ending(
            module,
            Op::TerminateRay,
            "ends_search",
            &dialect::ACCEPT_HIT_AND_END_SEARCH,
        ),
    ];
    match stage {
        Stage::Callable => receive(module, entry, data, CALLABLE_DATA, &dialect::RAY_DATA),
        Stage::Miss | Stage::AnyHit | Stage::ClosestHit => {
            receive(module, entry, payload, PAYLOAD, &dialect::PAYLOAD);
        }
        _ => {}
    }
    if matches!(stage, Stage::AnyHit | Stage::ClosestHit) {
        receive_attributes(module, entry, attributes);
    }
    for exit in returns(module, entry) {
        let mut b = Builder::before(module, exit);
        for &(flag, intrinsic) in endings.iter().flatten() {
            let is_set = b.load(flag);
            b.when(is_set, |b| _ = perform(b, intrinsic, &[]));
        }
    }
    Ok(())
}

/// An entry point uses at most one variable of these spaces. One that it only declares still
/// tells the layout.
fn used_variable(module: &Module, space: AddressSpace) -> Option<ValueId> {
    module
        .module_vars_in(space)
        .max_by_key(|&var| module.is_used(var))
}

fn returns(module: &Module, function: FunctionId) -> Vec<InstId> {
    let insts = module.walk(module[function].body());
    insts
        .filter(|&inst| module.op(inst) == Op::Return)
        .collect()
}

/// Makes each `op` return to the entry point, and gives the flag that asks it to call `intrinsic`.
fn ending(
    module: &mut Module,
    op: Op,
    flag: &str,
    intrinsic: &'static Intrinsic,
) -> Option<(ValueId, &'static Intrinsic)> {
    let stops = module.find(|found| found == op);
    (!stops.is_empty()).then(|| (return_through_callers(module, &stops, flag), intrinsic))
}

/// The struct around a variable. Without one it holds what a triangle's attributes do.
fn wrapper_type(module: &mut Module, var: Option<ValueId>, name: &str) -> TypeId {
    let held = var
        .and_then(|var| module.pointer(var))
        .map(|pointer| pointer.pointee);
    let member = match held {
        Some(ty) => {
            let own = var.and_then(|var| module.name(var)).cloned();
            Member::new(own.unwrap_or_else(|| "value".into()), ty)
        }
        None if name == ATTRIBUTES => Member::new("barycentrics", TypeId::vector(Scalar::F32, 2)),
        None => Member::new("unused", TypeId::U32),
    };
    module.types.structure(Some(name.into()), vec![member])
}

/// The value of a variable, in its struct.
fn wrapped(b: &mut Builder<'_>, var: Option<ValueId>, name: &str) -> ValueId {
    let ty = wrapper_type(b.module, var, name);
    let Some(var) = var else {
        return b.module.zero(ty);
    };
    let value = b.load(var);
    b.construct(ty, &[value])
}

fn copy(b: &mut Builder<'_>, from: ValueId, to: ValueId) {
    let value = b.load(from);
    b.store(to, value);
}

fn call_shader(module: &mut Module, inst: InstId) {
    let mut operands = module.operands_vec(inst);
    let Some(var) = operands.pop() else { return };
    let is_ray = module.op(inst) == Op::TraceRay;
    let b = &mut Builder::before(module, inst);
    if is_ray {
        let ray = ray_desc(b, &operands[6..]);
        operands.truncate(6);
        operands.push(ray);
    }
    let initial = wrapped(b, Some(var), if is_ray { PAYLOAD } else { CALLABLE_DATA });
    let argument = b.var(b.ty(initial), Some(initial));
    operands.push(b.named(if is_ray { "ray_payload" } else { "data" }, argument));
    perform(
        b,
        if is_ray {
            &dialect::TRACE_RAY
        } else {
            &dialect::CALL_SHADER
        },
        &operands,
    );
    let returned = b.access(argument, [0u32]);
    copy(b, returned, var);
    module.destroy(inst);
}

fn report_hit(module: &mut Module, inst: InstId, attributes: Option<ValueId>) {
    let mut operands = module.operands_vec(inst);
    let b = &mut Builder::before(module, inst);
    let value = wrapped(b, attributes, ATTRIBUTES);
    let argument = b.var(b.ty(value), Some(value));
    operands.push(b.named("attributes", argument));
    let is_accepted = call(b, &dialect::REPORT_HIT, TypeId::BOOL, &operands);
    module.replace_inst(inst, is_accepted);
}

fn add_parameter(
    module: &mut Module,
    entry: FunctionId,
    ty: TypeId,
    name: &str,
    role: &'static DialectAttribute,
) -> ValueId {
    let param = module.add_param(entry, ty);
    let mut attributes = Attributes::default();
    attributes.set_dialect_value(role, 0);
    module.set_attributes(param, attributes);
    module.set_name(param, name);
    param
}

/// Adds the `inout` parameter that stands for `var`.
fn receive(
    module: &mut Module,
    entry: FunctionId,
    var: Option<ValueId>,
    name: &str,
    role: &'static DialectAttribute,
) {
    let wrapper = wrapper_type(module, var, name);
    let ty = module.types.pointer(AddressSpace::Function, wrapper);
    let param = add_parameter(module, entry, ty, "incoming", role);
    let Some(var) = var else { return };
    let b = &mut Builder::new(module, Position::Start(module[entry].body()));
    let member = b.access(param, [0u32]);
    copy(b, member, var);
    for exit in returns(module, entry) {
        copy(&mut Builder::before(module, exit), var, member);
    }
}

fn receive_attributes(module: &mut Module, entry: FunctionId, var: Option<ValueId>) {
    let ty = wrapper_type(module, var, ATTRIBUTES);
    let param = add_parameter(module, entry, ty, "attributes", &dialect::RAY_DATA);
    if let Some(var) = var {
        let b = &mut Builder::new(module, Position::Start(module[entry].body()));
        let value = b.access(param, [0u32]);
        b.store(var, value);
    }
}
