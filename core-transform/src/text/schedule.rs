//! Decides which instructions are printed inside the expression that uses them.
//!
//! A value is inlined only if it is used once, in the same block, and nothing that could change it
//! lies between its place and the statement in which it would end up. Pointers and handles cannot
//! be held in variables, so they are spelt out at every use, and their indices are pinned instead.

use bitflags::bitflags;
use orchil_core_ir::{
    AddressSpace, BlockId, Effects, FunctionId, InstFlags, InstId, Module, Op, Opcode, SideTable,
    TypeId, Use, ValueId,
};

use super::Language;
use super::function_effects::{FunctionEffects, is_seen_outside};

type Blocks = smallvec::SmallVec<[BlockId; 16]>;

/// Deeper expressions are split, for readers' sake and for compilers' stacks.
const MAX_DEPTH: u16 = 20;

/// Where an instruction is evaluated.
#[derive(Clone, Copy, Debug, Default)]
struct Site {
    /// Goes up at each write and with each block, so two places with the same epoch are in one
    /// block and see the same memory. [`NO_EPOCH`] stands for several places.
    epoch: u32,
    depth: u16,
    traits: Traits,
}

impl Site {
    #[inline]
    fn is_inline(self) -> bool {
        self.traits.contains(Traits::INLINE)
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    struct Traits: u16 {
        const INLINE = 1;
        /// It is evaluated more than once.
        const REPEATED = 1 << 1;
        /// It lies in an operand that `&&`, `||` or `?:` may skip.
        const GUARDED = 1 << 2;
    }
}

const NO_EPOCH: u32 = 0;

#[derive(Clone, Copy, Debug, Default)]
struct Planned {
    site: Site,
    /// The next instruction of the block that is not inlined.
    next_statement: Option<InstId>,
}

#[derive(Debug)]
pub(super) struct Schedule {
    sites: Vec<Planned>,
}

impl Schedule {
    /// `functions` has callees before their callers.
    pub(super) fn new(language: &impl Language, module: &Module, functions: &[FunctionId]) -> Self {
        let mut planner = Planner {
            language,
            module,
            sites: vec![Planned::default(); module.inst_count()],
            functions: FunctionEffects::default(),
            seen: Effects::empty(),
            epoch: NO_EPOCH,
            first_epoch: NO_EPOCH,
            writes: Writes::default(),
        };
        for &function in functions {
            // An entry point has no callers, so its effects need not be collected.
            planner.seen = match module[function].entry_point {
                Some(_) => Effects::all(),
                None => Effects::empty(),
            };
            planner.plan(module[function].body());
            planner.functions.set(function, planner.seen);
        }
        planner.plan(module.root());
        Self {
            sites: planner.sites,
        }
    }

    #[inline]
    pub(super) fn is_inline(&self, inst: InstId) -> bool {
        self.sites[inst.index()].site.is_inline()
    }

    #[inline]
    pub(super) fn next_statement(&self, inst: InstId) -> Option<InstId> {
        self.sites[inst.index()].next_statement
    }
}

/// The epochs of the nearest writes that follow the instruction being planned.
#[derive(Default)]
struct Writes {
    /// Of a store straight to each variable.
    to_variable: SideTable<ValueId, u32>,
    /// Of any other write, which may reach a variable through a pointer or a call.
    to_anything: u32,
}

impl Writes {
    fn note(&mut self, module: &Module, inst: InstId, epoch: u32) {
        match accessed_local(module, inst, Op::Store) {
            Some(var) => self.to_variable[var] = epoch,
            None => self.to_anything = epoch,
        }
    }

    /// Whether an instruction loads a local variable that keeps its value until `site`.
    fn leave_unchanged(&self, module: &Module, inst: InstId, site: Site) -> bool {
        site.epoch >= self.to_anything
            && accessed_local(module, inst, Op::Load)
                .is_some_and(|var| site.epoch >= self.to_variable[var])
    }
}

/// The local variable that an instruction accesses whole, if it has this op.
fn accessed_local(module: &Module, inst: InstId, op: Op) -> Option<ValueId> {
    let pointer = (module.op(inst) == op).then(|| module.operand(inst, 0))?;
    let is_local = module.def_op(pointer) == Some(Op::Var)
        && module.space(pointer) == Some(AddressSpace::Function);
    (is_local && !module.flags(inst).contains(InstFlags::VOLATILE)).then_some(pointer)
}

struct Planner<'a, L> {
    language: &'a L,
    module: &'a Module,
    sites: Vec<Planned>,
    functions: FunctionEffects,
    /// The effects of the current function so far, as its callers see them.
    seen: Effects,
    epoch: u32,
    /// The epoch at the end of the current block. Users in nested blocks have none yet.
    first_epoch: u32,
    writes: Writes,
}

impl<L: Language> Planner<'_, L> {
    /// Finds the sites in a block and in all that it holds.
    fn plan(&mut self, outer: BlockId) {
        let module = self.module;
        let mut blocks = Blocks::new();
        blocks.push(outer);
        while let Some(block) = blocks.pop() {
            self.epoch += 1;
            self.first_epoch = self.epoch;
            // Backwards, so that every user's site is known before its operands'.
            let (mut next, mut next_statement) = (module.last_inst(block), None);
            while let Some(inst) = next {
                next = module.previous_inst(inst);
                let effects = self.functions.of(module, inst);
                if !self.seen.contains(effects) && is_seen_outside(module, inst) {
                    self.seen |= effects;
                }
                // An instruction's operands are evaluated before its own write.
                if effects.contains(Effects::WRITES) {
                    self.epoch += 1;
                    self.writes.note(module, inst, self.epoch);
                    module.blocks(inst).iter().for_each(|&it| blocks.push(it));
                }
                let site = self.site(inst, effects);
                self.sites[inst.index()] = Planned {
                    site,
                    next_statement,
                };
                if !site.is_inline() {
                    next_statement = Some(inst);
                }
            }
        }
    }

    /// The site of an instruction: within its user if it can go there, and otherwise its own.
    fn site(&self, inst: InstId, effects: Effects) -> Site {
        let (module, op) = (self.module, self.module.op(inst).code());
        let own = Site {
            epoch: self.epoch,
            ..Site::default()
        };
        let (Some(result), ty) = (module.result(inst), module.result_ty(inst)) else {
            return own;
        };
        if matches!(op, Opcode::Var | Opcode::Override | Opcode::Insert)
            || self.language.stands_alone(module, inst)
        {
            return own;
        }
        let is_place = !ty.is_predeclared() && !module.types.is_data(ty) && op != Opcode::Call;
        if is_place || (op == Opcode::Dialect && self.language.is_spelt_at_use(module.op(inst))) {
            return self.at_every_use(result);
        }
        let Some(user) = module.single_use(result) else {
            return own;
        };
        // A value that the source names gets a statement of its own.
        if op == Opcode::Let || (op != Opcode::Load && module.name(result).is_some()) {
            return own;
        }
        let site = self.within(user);
        if site.epoch < self.first_epoch
            || site.depth > MAX_DEPTH
            || self.language.repeats_operands(module, user.inst)
            || (site.traits.contains(Traits::REPEATED) && !is_variable_load(module, inst))
        {
            return own;
        }
        if effects.is_empty() {
            return site;
        }
        if effects.contains(Effects::WRITES) {
            let mut site = own;
            (site.traits).set(
                Traits::INLINE,
                is_stored_or_returned_at_once(module, inst, user.inst),
            );
            return site;
        }
        let is_skippable =
            site.traits.contains(Traits::GUARDED) && effects.contains(Effects::CONVERGENT);
        let is_unchanged = site.epoch == own.epoch
            || loads_constant_memory(module, inst)
            || self.writes.leave_unchanged(module, inst, site);
        if is_unchanged && !is_skippable {
            site
        } else {
            own
        }
    }

    /// Where an operand is evaluated.
    #[inline]
    fn within(&self, user: Use) -> Site {
        let module = self.module;
        let outer = self.sites[user.inst.index()].site;
        let short_circuits = user.index > 0
            && match module.op(user.inst) {
                Op::And | Op::Or => module.ty(module.operand(user.inst, 0)) == TypeId::BOOL,
                op => op == Op::Select && self.language.grammar().conditional_operator,
            };
        let added = match short_circuits {
            true => Traits::INLINE | Traits::GUARDED,
            false => Traits::INLINE,
        };
        Site {
            epoch: outer.epoch,
            depth: outer.depth.min(MAX_DEPTH) + 1,
            traits: outer.traits | added,
        }
    }

    /// The site of a pointer or handle: the least favourable of those of its uses.
    #[inline(never)]
    fn at_every_use(&self, result: ValueId) -> Site {
        let mut merged: Option<Site> = None;
        for user in self.module.uses(result) {
            let mut site = self.within(user);
            if merged.is_some() || self.language.repeats_operands(self.module, user.inst) {
                site.traits |= Traits::REPEATED;
            }
            if let Some(other) = merged {
                site.traits |= other.traits;
                site.depth = site.depth.max(other.depth);
                if site.epoch != other.epoch {
                    site.epoch = NO_EPOCH;
                }
            }
            merged = Some(site);
        }
        merged.unwrap_or(Site {
            traits: Traits::INLINE,
            ..Site::default()
        })
    }
}

fn is_variable_load(module: &Module, inst: InstId) -> bool {
    module.op(inst) == Op::Load
        && !module.flags(inst).contains(InstFlags::VOLATILE)
        && module.def_op(module.operand(inst, 0)) == Some(Op::Var)
}

fn loads_constant_memory(module: &Module, inst: InstId) -> bool {
    module.op(inst) == Op::Load
        && matches!(
            module.space(module.operand(inst, 0)),
            Some(AddressSpace::Uniform | AddressSpace::PushConstant)
        )
}

/// Whether the very next instruction only returns the result or puts it in a variable, so
/// that nothing else in the statement can be evaluated in the wrong order.
fn is_stored_or_returned_at_once(module: &Module, inst: InstId, user: InstId) -> bool {
    module.next_inst(inst) == Some(user)
        && match module.op(user) {
            Op::Store => module.def_op(module.operand(user, 0)) == Some(Op::Var),
            op => matches!(op, Op::Var | Op::Return),
        }
}
