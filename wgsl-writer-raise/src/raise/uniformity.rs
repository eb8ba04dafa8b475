//! Satisfies WGSL's uniformity analysis.
//!
//! A derivative or subgroup op in control flow that the analysis cannot prove uniform gets the
//! diagnostic filter that allows it. A barrier has no such filter. Where one depends on what the
//! whole workgroup loads from one place in its own memory, the load is made a uniform one:
//!
//! ```text
//! %count = load %shared_count            %count = wgsl.workgroupUniformLoad %shared_count
//! if (gt %count, 0u) { barrier }    =>   if (gt %count, 0u) { barrier }
//! ```
//!
//! Where that is not enough, [`converge`] lets all invocations walk to every barrier.

use orchil_core_ir::{
    AddressSpace, Builtin, DialectAttribute, DialectValue, Effects, ImageUsage, InstId, Module, Op,
    Opcode, ValueId,
};
use orchil_core_transform::{Error, Uniformity, converge_barriers, returns_only_at_end};
use rustc_hash::FxHashSet;

use super::entry_point;
use crate::dialect::{self, DIVERGENT_DERIVATIVES, DIVERGENT_SUBGROUPS, UNIFORM_LOAD};
use crate::features::SUBGROUP_OPS;

/// Each round makes some loads uniform, which may need others to be.
const MAX_ROUNDS: usize = 8;

const CONSTRUCTS: &[Opcode] = &[Opcode::If, Opcode::Loop, Opcode::Switch];

/// Those of the dialect are the ones that sample.
const DERIVATIVES: &[Opcode] = &[Opcode::Dpdx, Opcode::Dpdy, Opcode::Fwidth, Opcode::Dialect];

/// A barrier that no uniform loads can help.
pub(super) struct Unproven(InstId);

impl Unproven {
    pub(super) fn refusal(self, module: &Module) -> Error {
        let feature = "a barrier in control flow that WGSL cannot prove uniform";
        Error::unsupported(feature, "move it out of the branch or loop").at(module, self.0)
    }
}

/// Predicates the code around barriers.
pub(super) fn converge(module: &mut Module) -> Result<(), Error> {
    converge_barriers(module, |b, votes| {
        b.op(Op::Dialect(&UNIFORM_LOAD), &[votes])
    })
}

/// Adds the filters and uniform loads that the module needs. If they are not enough, it changes
/// nothing, and gives a barrier that needs more.
pub(super) fn satisfy(module: &mut Module) -> Result<Option<Unproven>, Error> {
    // Their second operand must be uniform too.
    use Opcode::{SubgroupShuffleDown, SubgroupShuffleUp, SubgroupShuffleXor};
    let has_shuffles =
        module.has_any(&[SubgroupShuffleDown, SubgroupShuffleUp, SubgroupShuffleXor]);
    let may_diverge = divergence_filter(module)?;
    let derivatives = module.find_where(DERIVATIVES, |inst| {
        module.effects(inst) == Effects::CONVERGENT && may_diverge(inst)
    });
    let subgroup_ops = module.find_where(SUBGROUP_OPS, |inst| !has_shuffles && may_diverge(inst));
    let barriers = module.find_where(&[Opcode::Barrier], may_diverge);

    let (mut in_derivatives, mut in_subgroups) = (false, false);
    if [&barriers, &derivatives, &subgroup_ops]
        .iter()
        .any(|it| !it.is_empty())
    {
        let Proof { loads, analysis } = match prove_barriers(module, barriers) {
            Ok(proof) => proof,
            Err(unproven) => return Ok(Some(unproven)),
        };
        for load in loads {
            module.set_op(load, Op::Dialect(&UNIFORM_LOAD));
        }
        let diverges = |&inst: &InstId| analysis.control_source(inst).is_some();
        in_derivatives = derivatives.iter().any(diverges);
        in_subgroups = subgroup_ops.iter().any(diverges);
    }
    if in_derivatives {
        add_filter(module, &DIVERGENT_DERIVATIVES)?;
    }
    if in_subgroups || has_shuffles {
        add_filter(module, &DIVERGENT_SUBGROUPS)?;
    }
    Ok(None)
}

/// A test that rules out the instructions which all invocations plainly reach. Most shaders then
/// need no analysis.
fn divergence_filter(module: &Module) -> Result<impl Fn(InstId) -> bool + Copy, Error> {
    let (entry, branches) = (entry_point(module)?, module.has_any(CONSTRUCTS));
    let run_by_all = (branches && returns_only_at_end(module, entry)).then(|| module[entry].body());
    Ok(move |inst| branches && module.parent(inst) != run_by_all)
}

fn add_filter(module: &mut Module, attribute: &'static DialectAttribute) -> Result<(), Error> {
    let (entry, value) = (entry_point(module)?, 1);
    if let Some(entry) = &mut module[entry].entry_point {
        entry.modes.dialect.push(DialectValue { attribute, value });
    }
    Ok(())
}

/// Why every barrier is uniform.
struct Proof {
    /// The loads that must be uniform ones.
    loads: FxHashSet<InstId>,
    /// The analysis once they are.
    analysis: Uniformity,
}

fn prove_barriers(module: &Module, mut barriers: Vec<InstId>) -> Result<Proof, Unproven> {
    barriers.extend(module.find_where(&[Opcode::Dialect], |inst| {
        module.op(inst) == Op::Dialect(&UNIFORM_LOAD)
    }));
    let (mut loads, mut rounds) = (FxHashSet::default(), 0..MAX_ROUNDS);
    loop {
        let analysis = Uniformity::new(module, |value| {
            is_source(module, value) && module.def(value).is_none_or(|it| !loads.contains(&it))
        });
        let pointer_source =
            |&inst: &InstId| analysis.value_source(*module.operands(inst).first()?);
        let is_doubted =
            |it: &InstId| (analysis.control_source(*it).or(pointer_source(it))).is_some();
        let doubted: Vec<_> = barriers.iter().copied().filter(is_doubted).collect();
        let Some(&first) = doubted.first() else {
            return Ok(Proof { loads, analysis });
        };
        let mut sources = analysis.control_sources_of_all(doubted.iter().copied());
        sources.extend(doubted.iter().filter_map(pointer_source));
        rounds.next().ok_or(Unproven(first))?;
        let found = uniform_loads(module, &sources).ok_or(Unproven(first))?;
        barriers.extend(found.into_iter().filter(|&load| loads.insert(load)));
    }
}

/// Whether WGSL takes a value to differ between invocations, whatever it is computed from.
fn is_source(module: &Module, value: ValueId) -> bool {
    let Some(inst) = module.def(value) else {
        use Builtin::{NumSubgroups, NumWorkgroups, WorkgroupId};
        let builtin = module.attributes(value).builtin;
        return !matches!(builtin, Some(NumSubgroups | NumWorkgroups | WorkgroupId));
    };
    match module.op(inst) {
        Op::Load => (module.pointer(module.operand(inst, 0)))
            .is_some_and(|it| it.space != AddressSpace::Function && it.access.can_write()),
        Op::Dialect(op) if op == &dialect::LOAD => {
            let image = module.types.as_image(module.ty(module.operand(inst, 0)));
            image.is_some_and(|image| image.usage == ImageUsage::ReadWrite)
        }
        Op::Dialect(op) if op == &UNIFORM_LOAD => false,
        op => op
            .effects()
            .intersects(Effects::CONVERGENT | Effects::WRITES),
    }
}

/// The loads behind `sources`, if every invocation may reach each with the same pointer.
fn uniform_loads(module: &Module, sources: &[ValueId]) -> Option<Vec<InstId>> {
    let shared_load = |value| {
        let inst = module.def(value).filter(|&it| module.op(it) == Op::Load)?;
        let space = module.space(module.operand(inst, 0));
        (space == Some(AddressSpace::Workgroup)).then_some(inst)
    };
    let loads: Vec<_> = (sources.iter().map(|&it| shared_load(it))).collect::<Option<_>>()?;
    let hoped = Uniformity::new(module, |it| {
        is_source(module, it) && shared_load(it).is_none()
    });
    let is_uniform =
        |(&load, &source)| (hoped.control_source(load).or(hoped.value_source(source))).is_none();
    loads.iter().zip(sources).all(is_uniform).then_some(loads)
}
