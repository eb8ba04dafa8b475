//! What a stage learns from the other stages of its pipeline: their interfaces and their resources.
//!
//! Each stage is translated by a call of its own. The calls agree because each gathers the same
//! facts about the whole pipeline, and what follows from those does not depend on their order.

use std::borrow::Cow;

use orchil_core_backend::{Request, Sharing};
use orchil_core_ir::{Module, Stage, Supplied};
use orchil_core_transform::bindings::{
    Declaration, Kind, Origin, Placement, Reservation, Scheme, StageLayout,
};
use orchil_core_transform::shader_io::StageInterface;

use crate::entry_point::Entry;
use crate::stage::{has_neighbours, share_a_pipeline};
use crate::{Diagnostic, Error, Options, Runner, Shader, pipeline};

/// One entry point of the pipeline, as a backend would get it.
struct Member<'a> {
    stage: Stage,
    options: Cow<'a, Options>,
    module: Cow<'a, Module>,
    interface: StageInterface,
    declared: Vec<Declaration>,
}

struct Pipeline<'a> {
    /// The stage that is being translated comes first.
    members: Vec<Member<'a>>,
    sharing: Sharing,
    /// The slots that the stages need, once they are known and if all stages share them.
    needed: Vec<Declaration>,
    /// What this pipeline and those that share stages with it declare, or nothing.
    declared_in_group: &'a [Declaration],
}

/// Adds the linked stages to the request for `entry`, which declares `declared`.
pub(crate) fn complete(
    request: &mut Request,
    module: &Module,
    entry: Entry,
    declared: Vec<Declaration>,
    for_all_stages: &Options,
) -> Result<(), Diagnostic> {
    let options = for_all_stages.for_stage(entry.stage);
    let backend = options.chosen_backend()?;
    let wants_layout = backend.wants_layout();
    let sharing = match options.share_slots {
        true => Sharing::All,
        false => backend.sharing(),
    };
    let declared_in_group = match entry.stage != Stage::Compute && shares_added_buffers(&options) {
        true => &for_all_stages.declared_in_group[..],
        false => &[],
    };
    let own = Member {
        stage: entry.stage,
        options,
        module: Cow::Borrowed(module),
        interface: StageInterface::of(module, entry.function)?,
        declared,
    };
    let mut pipeline = Pipeline {
        members: vec![own],
        sharing,
        needed: Vec::new(),
        declared_in_group,
    };
    pipeline.add_linked(for_all_stages, wants_layout || sharing == Sharing::All)?;

    let positions = 0..pipeline.members.len();
    if sharing == Sharing::All && positions.len() > 1 {
        // Only a backend knows which resources survive its passes, and which it adds.
        let mut needed = Vec::new();
        for position in positions.clone().skip(usize::from(!wants_layout)) {
            let (_, placements) = pipeline.try_backend(position)?;
            let at_slots = placements.iter().filter(|one| one.container.is_none());
            needed.extend(at_slots.map(Declaration::holding));
        }
        pipeline.needed = needed;
    }
    *request = pipeline.request(0);
    if wants_layout {
        let mut layout = Vec::new();
        for position in positions {
            let (module, placements) = pipeline.try_backend(position)?;
            let stage = pipeline.members[position].stage;
            layout.push(StageLayout::new(&module, stage, &placements));
        }
        layout.sort_by_key(|one| one.stage);
        request.layout = Some(layout);
    }
    Ok(())
}

/// Whether a declaration affects the slots of an unlinked stage. Unused push constants do not, unless
/// they hold a slot: they are listed only so that linked stages agree on their added buffers.
pub(crate) fn matters_alone(declared: &Declaration) -> bool {
    matches!(declared.origin, Origin::Bound(_)) || declared.reservation == Reservation::Held
}

/// Whether added buffers keep off what other stages declare.
pub(crate) fn shares_added_buffers(options: &Options) -> bool {
    let shares = options.chosen_backend().is_ok_and(|backend| {
        !backend.slot_classes().is_empty()
            && (options.share_slots || backend.sharing() != Sharing::None)
    });
    shares && options.bindings.scheme != Some(Scheme::Pack)
}

/// The buffers that a backend may add to a stage. Every stage of its pipeline reserves a place for
/// them, so that the buffers after them have the same place in all stages.
pub(crate) fn possible_buffers(stage: Stage, options: &Options) -> Vec<Declaration> {
    let buffers: &[Supplied] = match stage {
        Stage::Task | Stage::Mesh => &[Supplied::WorkgroupCount, Supplied::DrawParameters],
        _ if stage.is_ray_tracing() => &[],
        _ => &[Supplied::DrawParameters],
    };
    let (backend, kind) = (options.chosen_backend().ok(), Kind::AddedBuffer);
    let class = backend.and_then(|it| kind.class_among(it.slot_classes()));
    let declare = |&buffer| Some(Declaration::new(Origin::Supplied(buffer), kind, class?));
    buffers.iter().filter_map(declare).collect()
}

impl<'a> Member<'a> {
    fn new(shader: &Shader, entry: Entry, options: &'a Options) -> Result<Self, Diagnostic> {
        let (stage, options) = (entry.stage, options.for_stage(entry.stage));
        let mut shader = shader.parsed().clone();
        let prepared = pipeline::prepare(&mut shader, entry, &options, &mut Runner::new());
        let module = shader.module;
        let refusal = |cause: Error| Diagnostic::from(cause).in_module(&module).in_linked(stage);
        let (entry, declared) = prepared.map_err(refusal)?;
        let interface = StageInterface::of(&module, entry.function);
        Ok(Self {
            stage,
            options,
            interface: interface.map_err(|cause| refusal(cause.into()))?,
            module: Cow::Owned(module),
            declared,
        })
    }
}

impl<'a> Pipeline<'a> {
    /// Adds the linked entry points. One that passes no values to this stage may be refused without
    /// harm, unless the request `needs_all`.
    fn add_linked(&mut self, options: &'a Options, needs_all: bool) -> Result<(), Diagnostic> {
        let own = self.members[0].stage;
        let needs_declarations =
            self.declared_in_group.is_empty() && shares_added_buffers(&self.members[0].options);
        for shader in &options.link {
            for entry in Entry::all(&shader.parsed().module) {
                let stage = entry.stage;
                if !share_a_pipeline(own, stage) {
                    continue;
                }
                let is_neighbour = has_neighbours(own) && has_neighbours(stage);
                if !(is_neighbour || needs_all || needs_declarations) {
                    continue;
                }
                let member = match Member::new(shader, entry, options) {
                    Err(_) if !is_neighbour && !needs_all => continue,
                    member => member?,
                };
                let differs = |other: &Member<'_>| {
                    other.stage == stage && other.interface != member.interface
                };
                if is_neighbour && self.members.iter().any(differs) {
                    return Err(Error::SeveralLinked { stage }.into());
                }
                self.members.push(member);
            }
        }
        Ok(())
    }

    /// The request for one member, which is linked with all the others.
    fn request(&self, position: usize) -> Request {
        let own = &self.members[position];
        let mut request = pipeline::request(&own.options);
        let most = match self.sharing {
            Sharing::All => Reservation::Held,
            Sharing::AddedBuffers => Reservation::Avoided,
            _ => Reservation::None,
        };
        let mut declared = [&own.declared[..], &self.needed].concat();
        for (_, other) in (0..).zip(&self.members).filter(|(at, _)| *at != position) {
            let linked = &mut request.io.linked;
            if has_neighbours(own.stage)
                && has_neighbours(other.stage)
                && other.stage != own.stage
                && !linked.contains(&other.interface)
            {
                linked.push(other.interface.clone());
            }
            declared.extend(other.declared.iter().cloned().map(|mut one| {
                one.reservation = one.reservation.min(most);
                one
            }));
        }
        if self.sharing != Sharing::None && self.members.len() > 1 {
            let stages = self.members.iter().map(|one| one.stage);
            declared.extend(stages.flat_map(|stage| possible_buffers(stage, &own.options)));
        } else if self.declared_in_group.is_empty() {
            declared.retain(matters_alone);
        }
        Declaration::sort(&mut declared);
        self.add_group(&mut declared);
        request.bindings.declared = declared;
        request
    }

    /// Adds the declarations of the group to those of the pipeline, which are sorted and stay so.
    /// Another pipeline may have another kind of resource at a binding, and has no say on ours.
    fn add_group(&self, declared: &mut Vec<Declaration>) {
        let place = |one: &Declaration| (one.origin, one.class, one.alias);
        let mut of_group = self.declared_in_group.to_vec();
        for other in &mut of_group {
            let first = declared.partition_point(|own| place(own) < place(other));
            if let Some(own) = declared.get(first).filter(|own| place(own) == place(other)) {
                other.kind = own.kind;
            }
        }
        declared.append(&mut of_group);
        Declaration::sort(declared);
    }

    /// Translates a copy of one member, to learn where its resources go.
    fn try_backend(&self, position: usize) -> Result<(Module, Vec<Placement>), Diagnostic> {
        let member = &self.members[position];
        let mut module = Module::clone(&member.module);
        let backend = member.options.chosen_backend()?;
        let written = backend.run(&mut module, self.request(position), &mut Runner::new());
        let written = written.map_err(|cause| {
            let refusal = Diagnostic::from(cause).in_module(&module);
            match position {
                0 => refusal,
                _ => refusal.in_linked(member.stage),
            }
        })?;
        let placements = written.resources.into_iter().map(|one| one.placement);
        Ok((module, placements.collect()))
    }
}
