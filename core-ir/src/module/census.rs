//! An index of a module's instructions by opcode, and a summary of the flags and types that occur.
//! With them a pass visits only the instructions that it changes.

use fixedbitset::FixedBitSet;

use crate::{InstFlags, InstId, Module, Op, Opcode, Scalar, TypeId};

/// Up to this many results are sorted by comparison, which is faster than allocating a bit set.
const INSERTION_SORTED: usize = 12;

/// Sparser results are sorted by comparison, since scanning a bit set would cost more.
const MAX_BITS_PER_RESULT: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    alive: u32,
    /// The head of a linked list, the *chain*, of every instruction that was made with this opcode.
    newest: Option<InstId>,
}

#[derive(Clone, Debug)]
pub(super) struct Census {
    tallies: [Tally; Opcode::COUNT],
    /// The opcodes that have a chain.
    seen: smallvec::SmallVec<[Opcode; 64]>,
    /// Instructions whose opcode has changed, so that they are in the wrong chain.
    changed: Vec<InstId>,
    /// Every flag that an instruction has ever had.
    pub(super) flags: InstFlags,
    /// Which numeric types a value has ever had. The last entry stands for all other types.
    types: [bool; TypeId::PREDECLARED + 1],
}

impl Default for Census {
    fn default() -> Self {
        Self {
            tallies: [Tally::default(); Opcode::COUNT],
            seen: smallvec::SmallVec::new(),
            changed: Vec::new(),
            flags: InstFlags::empty(),
            types: [false; _],
        }
    }
}

impl Census {
    #[inline]
    pub(super) fn add_type(&mut self, ty: TypeId) {
        self.types[ty.index().min(TypeId::PREDECLARED)] = true;
    }

    /// Whether a value has had one of `N` adjacent types.
    #[inline]
    fn has_type<const N: usize>(&self, first: TypeId) -> bool {
        self.types[first.index()..].first_chunk() != Some(&[false; N])
    }

    /// Counts a new instruction, and returns the one before it in its chain.
    #[inline]
    pub(super) fn add(&mut self, inst: InstId, opcode: Opcode) -> Option<InstId> {
        let tally = &mut self.tallies[opcode as usize];
        tally.alive += 1;
        let older = tally.newest.replace(inst);
        if older.is_none() {
            self.note_first(opcode);
        }
        older
    }

    #[cold]
    fn note_first(&mut self, opcode: Opcode) {
        self.seen.push(opcode);
    }

    #[inline]
    pub(super) fn remove(&mut self, opcode: Opcode) {
        self.tallies[opcode as usize].alive -= 1;
    }

    pub(super) fn change(&mut self, inst: InstId, old: Opcode, new: Opcode) {
        if old != new {
            self.remove(old);
            self.tallies[new as usize].alive += 1;
            self.changed.push(inst);
        }
    }
}

impl Module {
    /// How many live instructions have this opcode.
    #[inline]
    pub fn count(&self, opcode: Opcode) -> usize {
        self.census.tallies[opcode as usize].alive as usize
    }

    /// Whether any live instruction has this opcode. It lets a pass skip a module at no cost.
    #[inline]
    pub fn has(&self, opcode: Opcode) -> bool {
        self.count(opcode) != 0
    }

    /// Whether any live instruction has one of these opcodes.
    #[inline]
    pub fn has_any(&self, opcodes: &[Opcode]) -> bool {
        opcodes.iter().any(|&opcode| self.has(opcode))
    }

    /// Whether any instruction, perhaps a dead one, has one of these flags.
    #[inline]
    pub fn may_have(&self, flags: InstFlags) -> bool {
        self.census.flags.intersects(flags)
    }

    /// The live instructions that have one of these flags, oldest first, to keep while editing.
    pub fn find_flagged(&self, flags: InstFlags) -> Vec<InstId> {
        if !self.may_have(flags) {
            return Vec::new();
        }
        let all = self.live_insts();
        all.filter(|&inst| self.flags(inst).intersects(flags))
            .collect()
    }

    /// Whether any value, perhaps a dead one, is a scalar, vector or matrix of one of these.
    #[inline]
    pub fn may_compute_with(&self, scalars: &[Scalar]) -> bool {
        scalars.iter().any(|&it| {
            self.census.has_type::<4>(TypeId::of(it))
                || (it.is_float() && self.census.has_type::<9>(TypeId::matrix(it, 2, 2)))
        })
    }

    /// The live instructions whose op passes the test, oldest first, to keep while editing.
    ///
    /// An op without an immediate is tested once, however often it occurs. Where the immediate
    /// does not matter, [`find_codes`](Self::find_codes) is faster.
    #[inline]
    pub fn find(&self, mut test: impl FnMut(Op) -> bool) -> Vec<InstId> {
        let mut found = Vec::new();
        for &opcode in &self.census.seen {
            if opcode.plain().is_none_or(&mut test) {
                let is_tested = opcode.has_immediate();
                self.append_chain(opcode, &mut found, |inst| !is_tested || test(self.op(inst)));
            }
        }
        self.finish_search(found, &mut |inst| test(self.op(inst)))
    }

    /// The same for a test of the opcode alone.
    #[inline]
    pub fn find_by_code(&self, test: impl Fn(Opcode) -> bool) -> Vec<InstId> {
        let mut found = Vec::new();
        for &opcode in self
            .census
            .seen
            .iter()
            .filter(|&&opcode| test(opcode) && self.has(opcode))
        {
            self.append_whole_chain(opcode, &mut found);
        }
        self.finish_search(found, &mut |inst| test(self.op(inst).code()))
    }

    #[inline(never)]
    fn append_whole_chain(&self, opcode: Opcode, found: &mut Vec<InstId>) {
        found.reserve(self.count(opcode));
        self.append_chain(opcode, found, |_| true);
    }

    /// The live instructions with one of these opcodes, oldest first, to keep while editing.
    #[inline]
    pub fn find_codes(&self, opcodes: &[Opcode]) -> Vec<InstId> {
        match opcodes.iter().map(|&opcode| self.count(opcode)).sum() {
            0 => Vec::new(),
            count => self.collect_codes(opcodes, count),
        }
    }

    #[inline(never)]
    fn collect_codes(&self, opcodes: &[Opcode], count: usize) -> Vec<InstId> {
        let mut found = Vec::with_capacity(count);
        for &opcode in opcodes.iter().filter(|&&opcode| self.has(opcode)) {
            self.append_whole_chain(opcode, &mut found);
        }
        self.finish_search(found, &mut |inst| opcodes.contains(&self.op(inst).code()))
    }

    /// The live instructions with one of these opcodes that pass a test, oldest first. It costs no
    /// allocation if none does.
    #[inline]
    pub fn find_where(
        &self,
        opcodes: &[Opcode],
        mut test: impl FnMut(InstId) -> bool,
    ) -> Vec<InstId> {
        let mut found = Vec::new();
        for &opcode in opcodes {
            self.append_chain(opcode, &mut found, &mut test);
        }
        let mut is_wanted = |inst| opcodes.contains(&self.op(inst).code()) && test(inst);
        self.finish_search(found, &mut is_wanted)
    }

    #[inline]
    fn append_chain(
        &self,
        opcode: Opcode,
        found: &mut Vec<InstId>,
        mut test: impl FnMut(InstId) -> bool,
    ) {
        let tally = self.census.tallies[opcode as usize];
        let mut next = tally.newest.filter(|_| tally.alive != 0);
        while let Some(inst) = next {
            let data = &self.insts[inst];
            next = data.older;
            if data.is_alive && data.op.code() == opcode && test(inst) {
                found.push(inst);
            }
        }
    }

    #[inline]
    fn finish_search(
        &self,
        mut found: Vec<InstId>,
        test: &mut dyn FnMut(InstId) -> bool,
    ) -> Vec<InstId> {
        if found.len() > 1 || !self.census.changed.is_empty() {
            self.complete_and_sort(&mut found, test);
        }
        found
    }

    fn complete_and_sort(&self, found: &mut Vec<InstId>, test: &mut dyn FnMut(InstId) -> bool) {
        let changed = self.census.changed.iter().copied();
        found.extend(changed.filter(|&inst| self.is_alive(inst) && test(inst)));
        // A chain runs from newest to oldest, so the results of a single one only need reversing.
        found.reverse();
        if found.is_sorted_by(|a, b| a < b) {
            return;
        }
        if found.len() <= INSERTION_SORTED || self.inst_count() > MAX_BITS_PER_RESULT * found.len()
        {
            found.sort_unstable();
            return found.dedup();
        }
        // Dense results are sorted through a bit set, in linear time.
        let mut is_found = FixedBitSet::with_capacity(self.inst_count());
        found
            .drain(..)
            .for_each(|inst| is_found.insert(inst.index()));
        found.extend(is_found.ones().map(InstId::at));
    }
}
