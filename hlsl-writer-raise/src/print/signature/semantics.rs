//! Chooses the semantic of each input and output.

use std::fmt;

use orchil_core_ir::{
    Attributes, Builtin, DepthMode, EntryPoint, FunctionId, Module, Stage, Type, TypeId, ValueId,
};
use orchil_core_transform::shader_io::Direction;
use orchil_core_transform::text::Code;

use smallvec::SmallVec;

use crate::Options;
use crate::dialect::signature::SystemValue;
use crate::print::reserved::is_reserved;

/// A semantic, such as `TEXCOORD3`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Semantic<'m> {
    name: &'m str,
    index: Option<u32>,
}

impl Semantic<'_> {
    pub(super) fn write(self, code: &mut Code<'_>) {
        // Case and an index of zero make no difference to a semantic, but they do to a keyword.
        match self.index {
            Some(index) => _ = code.push(self.name).index(index),
            None if self.name.starts_with("SV_") || !is_reserved(self.name) => {
                code.push(self.name);
            }
            None if self.name.ends_with(|last: char| last.is_ascii_digit()) => {
                code.push(&self.name.to_ascii_uppercase());
            }
            None => _ = code.push(self.name).push("0"),
        }
    }
}

impl fmt::Display for Semantic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.index.map_or(Ok(()), |index| write!(f, "{index}"))
    }
}

/// A struct of inputs or outputs.
#[derive(Clone, Copy)]
pub(in crate::print) struct Holder<'m> {
    pub(super) ty: TypeId,
    pub(super) direction: Direction,
    pub(super) members: &'m [Attributes],
    entry: &'m EntryPoint,
}

/// The structs in the signatures of a module's entry points.
pub(in crate::print) struct Signatures<'m> {
    pub(super) holders: SmallVec<[Holder<'m>; 2]>,
    options: &'m Options,
}

impl<'m> Signatures<'m> {
    pub(in crate::print) fn of(module: &'m Module, options: &'m Options) -> Self {
        let mut signatures = Self {
            holders: SmallVec::new(),
            options,
        };
        for function in module.entry_points() {
            signatures.add(module, function);
        }
        signatures
    }

    fn add(&mut self, module: &'m Module, function: FunctionId) {
        let Some(entry) = module[function].entry_point.as_deref() else {
            return;
        };
        let params = module.params(function).iter().map(|&param| {
            let (ty, direction) = held(module, param);
            (ty, direction, module.attributes(param))
        });
        let returned = (
            module[function].return_type,
            Direction::Output,
            &entry.output,
        );
        for (ty, direction, attributes) in params.chain([returned]) {
            if !attributes.members.is_empty() && self.holder(ty).is_none() {
                self.holders.push(Holder {
                    ty,
                    direction,
                    members: &attributes.members,
                    entry,
                });
            }
        }
    }

    pub(in crate::print) fn holder(&self, ty: TypeId) -> Option<Holder<'m>> {
        self.holders.iter().copied().find(|holder| holder.ty == ty)
    }

    pub(super) fn of_member(&self, holder: Holder<'_>, index: usize) -> Option<Semantic<'m>> {
        let (earlier, [own, ..]) = holder.members.split_at_checked(index)? else {
            return None;
        };
        self.semantic(holder.entry, holder.direction, own, earlier)
    }

    pub(super) fn of_parameter(
        &self,
        entry: &EntryPoint,
        own: &Attributes,
    ) -> Option<Semantic<'m>> {
        self.semantic(entry, Direction::Input, own, &[])
    }

    fn semantic(
        &self,
        entry: &EntryPoint,
        direction: Direction,
        own: &Attributes,
        earlier: &[Attributes],
    ) -> Option<Semantic<'m>> {
        let Some(location) = own.location else {
            return system_value(entry, own.builtin?, earlier);
        };
        let named = self.options.stage.vertex_semantics.get(&location);
        let (name, index) = match (entry.stage, direction, named) {
            (Stage::Vertex, Direction::Input, Some(name)) => (name.as_str(), None),
            (Stage::Fragment, Direction::Output, _) => {
                ("SV_Target", Some(location + own.blend_source.unwrap_or(0)))
            }
            _ => ("TEXCOORD", Some(location)),
        };
        Some(Semantic { name, index })
    }
}

/// The struct that a parameter holds, alone or within an array or a stream, and which way it goes.
fn held(module: &Module, param: ValueId) -> (TypeId, Direction) {
    let (ty, direction) = match module.pointer(param) {
        Some(pointer) => (pointer.pointee, Direction::Output),
        None => (module.ty(param), Direction::Input),
    };
    match module.types[ty] {
        Type::Dialect(_, Some(vertex)) => (vertex, direction),
        _ => (module.types.innermost(ty), direction),
    }
}

fn system_value(
    entry: &EntryPoint,
    builtin: Builtin,
    earlier: &[Attributes],
) -> Option<Semantic<'static>> {
    let semantic = SystemValue::of(builtin, entry.stage)?.semantic;
    let repeats = || {
        let values = earlier
            .iter()
            .filter_map(|one| SystemValue::of(one.builtin?, entry.stage));
        values.filter(|value| value.semantic == semantic).count() as u32
    };
    let (name, index) = match (builtin, entry.modes.depth) {
        (Builtin::FragDepth, Some(DepthMode::Greater)) => ("SV_DepthGreaterEqual", None),
        (Builtin::FragDepth, Some(DepthMode::Less)) => ("SV_DepthLessEqual", None),
        (Builtin::ClipDistance | Builtin::CullDistance, _) => (semantic, Some(repeats())),
        _ => (semantic, Some(repeats()).filter(|&index| index > 0)),
    };
    Some(Semantic { name, index })
}
