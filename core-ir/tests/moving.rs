//! Moving runs of instructions, against the same edit on a plain list.

use std::iter::successors;

use orchil_core_ir::{BlockId, Builder, InstId, Module, Position, TypeId};

const LENGTH: usize = 4;

fn block_of_copies(module: &mut Module) -> BlockId {
    let function = module.add_function("", TypeId::VOID);
    let mut b = Builder::in_function(module, function);
    for number in 0..LENGTH as u32 {
        b.copy(number);
    }
    module[function].body()
}

/// The instructions of a block, after checking that all its links agree.
fn listed(module: &Module, block: BlockId) -> Vec<InstId> {
    let forwards: Vec<_> = module.insts(block).collect();
    let backwards = successors(module.last_inst(block), |&it| module.previous_inst(it));
    assert!(backwards.eq(forwards.iter().rev().copied()));
    assert!(forwards.iter().all(|&it| module.parent(it) == Some(block)));
    forwards
}

/// Every position in a block that holds `insts`, with the index that it names.
fn positions(block: BlockId, insts: &[InstId]) -> Vec<(Position, usize)> {
    let mut all = vec![
        (Position::Start(block), 0),
        (Position::End(block), insts.len()),
    ];
    for (index, &inst) in insts.iter().enumerate() {
        all.extend([
            (Position::Before(inst), index),
            (Position::After(inst), index + 1),
        ]);
    }
    all
}

#[test]
fn any_run_moves_to_any_position_of_either_block() {
    let mut start = Module::new();
    let blocks = [block_of_copies(&mut start), block_of_copies(&mut start)];
    let before = blocks.map(|block| listed(&start, block));
    for (first, end) in (0..LENGTH).flat_map(|first| (first..=LENGTH).map(move |end| (first, end)))
    {
        let mut left = before.clone();
        let run: Vec<_> = left[0].drain(first..end).collect();
        for target in 0..2 {
            for (position, index) in positions(blocks[target], &left[target]) {
                let mut expected = left.clone();
                expected[target].splice(index..index, run.iter().copied());

                let mut module = start.clone();
                module.move_run(before[0][first], before[0].get(end).copied(), position);
                let found = blocks.map(|block| listed(&module, block));
                assert_eq!(found, expected, "{first}..{end} to {position:?}");
            }
        }
    }
}
