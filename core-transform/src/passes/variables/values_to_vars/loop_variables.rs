//! Which values of a loop can live in the variable of one of its body's parameters.
//!
//! What was one variable in the source is up to three values here: a parameter of the body, one of
//! the continuing block, and a result. Joining them again saves the copies between them.

use orchil_core_ir::{InstId, Module, Op, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

/// For each result and continuing parameter, the position of the body parameter that it joins.
#[derive(Default)]
pub(crate) struct Sharing {
    results: Vec<Option<usize>>,
    continuing: Vec<Option<usize>>,
}

impl Sharing {
    pub(crate) fn of(module: &Module, construct: InstId) -> Self {
        let (Op::Loop, &[body, continuing]) = (module.op(construct), module.blocks(construct))
        else {
            return Self::default();
        };
        let (params, results) = (module.block_params(body), module.results(construct));
        let stepping = module.block_params(continuing);
        if params.is_empty() || (results.is_empty() && stepping.is_empty()) {
            return Self::default();
        }
        let back_edge = module
            .last_inst(continuing)
            .filter(|&last| module.op(last).target() == Some(construct));
        let (next, leaving) = match back_edge.map(|jump| (module.op(jump), module.operands(jump))) {
            Some((Op::BreakIf(_), operands)) => operands[1..].split_at(params.len()),
            Some((Op::NextIteration(_), operands)) => (operands, &[][..]),
            _ => return Self::default(),
        };

        // `continue` may overwrite a parameter's variable only if the continuing block is done with it.
        let mut still_read = FxHashSet::<ValueId>::default();
        if !stepping.is_empty() {
            still_read.extend(
                module
                    .walk(continuing)
                    .flat_map(|inst| module.operands(inst)),
            );
        }
        let mut by_next = positions(next);
        by_next.retain(|_, position| !still_read.contains(&params[*position]));
        let continuing = stepping.iter().map(|value| by_next.remove(value)).collect();

        // `break_if` stores the next values before it tests, so there a result must be one of them.
        let jumps = module.jumps(construct);
        let first_exit = jumps
            .iter()
            .find(|&&jump| module.op(jump) == Op::Exit(construct));
        let (mut candidates, given) = match first_exit {
            Some(&exit) if leaving.is_empty() => (positions(params), module.operands(exit)),
            _ => (positions(next), leaving),
        };
        Self {
            results: given.iter().map(|value| candidates.remove(value)).collect(),
            continuing,
        }
    }

    /// The variable that a result shares, given those of the body's parameters.
    pub(crate) fn result(&self, index: usize, body: &[ValueId]) -> Option<ValueId> {
        Some(body[(*self.results.get(index)?)?])
    }

    /// The variable that a parameter of the continuing block shares.
    pub(crate) fn continuing(&self, index: usize, body: &[ValueId]) -> Option<ValueId> {
        body.get((*self.continuing.get(index)?)?).copied()
    }
}

fn positions(values: &[ValueId]) -> FxHashMap<ValueId, usize> {
    values.iter().copied().zip(0..).collect()
}
