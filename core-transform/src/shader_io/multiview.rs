//! Multiview by instancing: each instance is drawn once for each view, into the layer of that view.
//!
//! ```text
//! %main = @vertex func(%view [@view_index], %instance [@instance_index])
//! ```
//!
//! becomes
//!
//! ```text
//! %main = @vertex func(%drawn [@instance_index], %base [@base_instance]) -> [.., @layer]
//!   %turn = sub %drawn, %base
//!   %view = add %view_range.first, (rem %turn, %view_range.count)
//!   %instance = add %base, (div %turn, %view_range.count)
//! ```
//!
//! A fragment shader's view is the layer that it renders to.

use orchil_core_ir::{
    AddressSpace, Attributes, Builder, Builtin, FunctionId, Functions, Member, Module, Opcode,
    Position, Stage, Supplied, TypeId, ValueId,
};

use super::declare::flatten_return;
use super::{Io, builtin_input, path_to, return_outputs};
use crate::{Error, part_of};

/// Leaves no entry point that reads the view index. It takes lowered core IR, and gives that.
pub fn layered_multiview(module: &mut Module) -> Result<(), Error> {
    let mut range = None;
    for entry in module.entry_points().collect::<Functions>() {
        match module[entry].stage() {
            Some(Stage::Vertex) => {
                let range = *range.get_or_insert_with(|| declare_range(module));
                vertex(module, entry, range)?;
            }
            Some(Stage::Fragment) => fragment(module, entry)?,
            Some(
                stage @ (Stage::TessControl
                | Stage::TessEvaluation
                | Stage::Geometry
                | Stage::Task
                | Stage::Mesh),
            ) => return Err(refuse(&format!("a {stage} shader")).at(module, entry)),
            _ => {}
        }
    }
    Ok(())
}

fn refuse(feature: &str) -> Error {
    Error::unsupported(
        format!("{feature} under layered multiview"),
        "there the vertex shader picks the layer by the instance; use the target's own multiview",
    )
}

fn declare_range(module: &mut Module) -> ValueId {
    let members =
        [("first", 0), ("count", 4)].map(|(name, at)| Member::new(name, TypeId::U32).at(at));
    let ty = (module.types).structure(Some("ViewRange".into()), members.into());
    let mut attributes = Attributes::default();
    attributes.supplied = Some(Supplied::ViewRange);
    let b = &mut Builder::new(module, Position::End(module.root()));
    b.module_var("view_range", AddressSpace::Uniform, ty, attributes)
}

fn vertex(module: &mut Module, entry: FunctionId, range: ValueId) -> Result<(), Error> {
    let instance = take_parameter(module, entry, Builtin::InstanceIndex)?;
    let view = take_parameter(module, entry, Builtin::ViewIndex)?;
    let b = &mut Builder::new(module, Position::Start(module[entry].body()));
    let [drawn, base] =
        [Builtin::InstanceIndex, Builtin::BaseInstance].map(|it| index(b, entry, it));
    let [first, count] = [0u32, 1].map(|member| {
        let pointer = b.access(range, [member]);
        b.load(pointer)
    });
    let turn = b.sub(drawn, base);
    let offset = b.rem(turn, count);
    let layer = b.add(first, offset);
    replace_parameter(b, entry, view, layer);
    if instance.is_some() {
        let offset = b.div(turn, count);
        let own = b.add(base, offset);
        replace_parameter(b, entry, instance, own);
    }
    output_layer(module, entry, layer)
}

fn fragment(module: &mut Module, entry: FunctionId) -> Result<(), Error> {
    let view = take_parameter(module, entry, Builtin::ViewIndex)?;
    if view.is_some() {
        let b = &mut Builder::new(module, Position::Start(module[entry].body()));
        let layer = index(b, entry, Builtin::Layer);
        replace_parameter(b, entry, view, layer);
    }
    Ok(())
}

fn index(b: &mut Builder<'_>, entry: FunctionId, builtin: Builtin) -> ValueId {
    let value = builtin_input(b, entry, builtin, TypeId::U32);
    b.bitcast(TypeId::U32, value)
}

/// The parameter that is this builtin, which then no longer stands for it.
fn take_parameter(
    module: &mut Module,
    entry: FunctionId,
    builtin: Builtin,
) -> Result<Option<ValueId>, Error> {
    let holder = |&param: &ValueId| Some((param, path_to(builtin, module.attributes(param))?));
    let Some((param, path)) = module.params(entry).iter().find_map(holder) else {
        return Ok(None);
    };
    if !path.is_empty() {
        return Err(refuse(&format!("the builtin `{builtin}` in a struct")).at(module, param));
    }
    module.clear_attributes(param);
    Ok(Some(param))
}

fn replace_parameter(
    b: &mut Builder<'_>,
    entry: FunctionId,
    param: Option<ValueId>,
    value: ValueId,
) {
    if let Some(param) = param {
        let value = b.bitcast(b.ty(param), value);
        b.module.replace_all_uses(param, value);
        (b.module).retain_block_params(b.module[entry].body(), |other| other != param);
    }
}

fn output_layer(module: &mut Module, entry: FunctionId, layer: ValueId) -> Result<(), Error> {
    let returned = flatten_return(module, entry)?;
    let members = || returned.iter().flat_map(|whole| whole.members());
    if members().any(|(io, _)| io.is(Builtin::Layer)) {
        return Err(refuse("a vertex shader that writes the layer").at(module, entry));
    }
    for ret in module.find_where(&[Opcode::Return], |it| {
        module.function_of(it) == Some(entry)
    }) {
        let whole = module.operands(ret).first().copied();
        let b = &mut Builder::before(module, ret);
        let output = |(io, path): (&Io, _)| Some((io.clone(), part_of(b, whole?, path)));
        let mut outputs: Vec<_> = members().filter_map(output).collect();
        outputs.push((Io::builtin(Builtin::Layer, TypeId::U32), layer));
        return_outputs(b, entry, outputs);
        module.destroy(ret);
    }
    Ok(())
}
