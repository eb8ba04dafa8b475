//! Keeps the copy of a struct or an array apart from its original.
//!
//! If a variable is read only by one copy, DXC 1.8 puts the variable in the copy's place, although
//! it may be written again while the copy is in use. It leaves a copy alone that is written twice,
//! so such a load goes through a variable that starts as zero.
//!
//! ```text
//! %old:State = load %state             %copy:ptr<function, State> = var State()
//! store %state, %new             =>    store %copy, (load %state)
//! %1:f32 = access %old, 0u             %old:State = load %copy
//!                                      store %state, %new
//! ```

use orchil_core_ir::{
    AddressSpace, Builder, FunctionId, InstId, Module, Op, Opcode, SideTable, Type, TypeId, Types,
    Use, ValueId,
};
use orchil_core_transform::{BufferAddress, Error};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// The members that lead from a variable to a part of it. DXC splits structs, but not arrays.
pub(super) type Path = SmallVec<[u32; 4]>;

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let variables = module.find_where(&[Opcode::Var], |var| {
        (module.result(var)).is_some_and(|it| is_own_aggregate(module, it))
    });
    // What an entry point leaves in its parameters is read after it.
    let parameters = module
        .functions()
        .filter(|&it| module[it].entry_point.is_none())
        .flat_map(|it| module.params(it).iter().copied())
        .filter(|&it| is_own_aggregate(module, it));
    let roots = (variables.into_iter())
        .filter_map(|it| module.result(it))
        .chain(parameters);
    let mut order = None;
    let mut copies = Vec::new();
    for root in roots {
        let mut only_reads = only_reads(module, root);
        if !only_reads.is_empty() {
            let order = order.get_or_insert_with(|| Order::of(module));
            let writes = Writes::of(module, order, root);
            only_reads.retain(|&load| writes.may_follow(module, order, load));
            copies.append(&mut only_reads);
        }
    }
    copies.sort_unstable();
    for load in copies {
        let (ty, pointer) = (module.result_ty(load), module.operand(load, 0));
        let b = &mut Builder::before(module, load);
        let zero = b.module.zero(ty);
        let copy = b.var(ty, Some(zero));
        let content = b.load(pointer);
        b.store(copy, content);
        b.named("copy", copy);
        module.set_operand(load, 0, copy);
    }
    Ok(())
}

pub(super) fn is_aggregate(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Struct(_) | Type::Array(_))
}

fn is_own_aggregate(module: &Module, value: ValueId) -> bool {
    module.pointer(value).is_some_and(|pointer| {
        matches!(
            pointer.space,
            AddressSpace::Function | AddressSpace::Private
        ) && is_aggregate(&module.types, pointer.pointee)
    })
}

/// The loads of a struct or an array in `root` that may be the only read of some part. Another
/// copy does not count as a read, since DXC drops it if a callee ignores it.
fn only_reads(module: &Module, root: ValueId) -> Vec<InstId> {
    let types = &module.types;
    let loads = || {
        let users = module.final_uses(root).map(|user| user.inst);
        users.filter(|&it| module.op(it) == Op::Load)
    };
    let is_copy = |&load: &InstId| is_aggregate(types, module.result_ty(load));
    let mut copies: Vec<_> = loads().filter(is_copy).collect();
    if copies.is_empty() {
        return copies;
    }
    let mut read_within = FxHashSet::default();
    for load in loads().filter(|it| !is_copy(it)) {
        let (path, _) = members_to(module, module.operand(load, 0));
        read_within.extend((0..=path.len()).map(|length| Path::from(&path[..length])));
    }
    copies.retain(|&load| {
        let (path, is_whole) = members_to(module, module.operand(load, 0));
        is_whole && (is_split(types, module.result_ty(load)) || !read_within.contains(&path))
    });
    copies
}

/// Whether a pointer is a local variable that is written whole in two places.
fn is_written_twice(module: &Module, pointer: ValueId) -> bool {
    let Some(var) = module.def(pointer).filter(|&it| module.op(it) == Op::Var) else {
        return false;
    };
    let is_write = |user: &Use| matches!(module.op(user.inst), Op::Store | Op::Dialect(_));
    let writes = module.uses(pointer).filter(is_write).take(2).count();
    !module.is_module_scope(pointer) && module.operands(var).len() + writes >= 2
}

/// The start of a pointer's path that chooses members, and whether that is all of it.
pub(super) fn members_to(module: &Module, pointer: ValueId) -> (Path, bool) {
    let address = BufferAddress::of(module, pointer);
    let (mut ty, mut path) = (module.content_ty(address.root), Path::new());
    for &index in address.descriptor.iter().chain(&address.path) {
        let number = module.constant_u32(index).unwrap_or(0);
        let Some(member) = module.types.members(ty).get(number as usize) else {
            return (path, false);
        };
        ty = member.ty;
        path.push(number);
    }
    (path, true)
}

/// Whether DXC splits a type into smaller aggregates, each with a copy of its own.
fn is_split(types: &Types, ty: TypeId) -> bool {
    let element = types.innermost(ty);
    let mut members = types.members(element).iter();
    members.any(|member| element != ty || is_aggregate(types, member.ty))
}

/// The position of each instruction in the text.
struct Order {
    positions: SideTable<InstId, u32>,
    last_calls: FxHashMap<FunctionId, u32>,
}

impl Order {
    fn of(module: &Module) -> Self {
        let (mut positions, mut last_calls) = (SideTable::new(), FxHashMap::default());
        for function in module.functions() {
            for (position, inst) in (0..).zip(module.walk(module[function].body())) {
                positions[inst] = position;
                if let Op::Call(_) = module.op(inst) {
                    last_calls.insert(function, position);
                }
            }
        }
        Self {
            positions,
            last_calls,
        }
    }
}

/// All that may write a variable.
struct Writes {
    declaration: Option<InstId>,
    /// For each function, their positions in ascending order.
    positions: FxHashMap<FunctionId, Vec<u32>>,
}

impl Writes {
    fn of(module: &Module, order: &Order, root: ValueId) -> Self {
        let mut positions = FxHashMap::<_, Vec<_>>::default();
        for user in module.final_uses(root).map(|user| user.inst) {
            if let Some(function) = module
                .function_of(user)
                .filter(|_| module.op(user) != Op::Load)
            {
                positions
                    .entry(function)
                    .or_default()
                    .push(order.positions[user]);
            }
        }
        positions.values_mut().for_each(|all| all.sort_unstable());
        Self {
            declaration: module.def(root),
            positions,
        }
    }

    /// Whether one may come while the value of a load, or a copy of it, is in use.
    fn may_follow(&self, module: &Module, order: &Order, load: InstId) -> bool {
        let Some(function) = module.function_of(load) else {
            return false;
        };
        let own = self.positions.get(&function).map_or(&[][..], Vec::as_slice);
        let start = order.positions[load];
        let (start, end) = match last_use_in_block(module, order, load) {
            Some(end) => (start, end),
            // The value may be kept until a later iteration.
            None => (
                self.outermost_loop(module, order, load).unwrap_or(start),
                u32::MAX,
            ),
        };
        let next = own.get(own.partition_point(|&it| it < start));
        let has_other_writers = self.positions.len() > usize::from(!own.is_empty());
        let may_run_others = module[function].entry_point.is_none()
            || order
                .last_calls
                .get(&function)
                .is_some_and(|&it| it > start);
        next.is_some_and(|&it| it <= end) || has_other_writers && may_run_others
    }

    /// The position of the outermost loop around a load that the variable outlives.
    fn outermost_loop(&self, module: &Module, order: &Order, load: InstId) -> Option<u32> {
        let declared = self.declaration.map_or(0, |it| order.positions[it]);
        let loops = module
            .constructs_around(load)
            .filter(|&it| module.op(it) == Op::Loop);
        let positions = loops.map(|it| order.positions[it]);
        positions.filter(|&it| it >= declared).min()
    }
}

/// The position of a load's last use, if all its uses are in its block and keep no copy that DXC
/// could replace. A struct or an array that is built from the load counts as the load itself.
fn last_use_in_block(module: &Module, order: &Order, load: InstId) -> Option<u32> {
    let users = |inst| module.results(inst).iter().flat_map(|&it| module.uses(it));
    let is_construct = |user: &Use| module.op(user.inst) == Op::Construct;
    let through_constructs = users(load)
        .filter(is_construct)
        .flat_map(|it| users(it.inst));
    let direct = users(load).filter(|it| !is_construct(it));
    direct
        .chain(through_constructs)
        .try_fold(0, |last, Use { inst, .. }| {
            let keeps_copy = match module.op(inst) {
                Op::Store => !is_written_twice(module, module.operand(inst, 0)),
                Op::Var => !module
                    .result(inst)
                    .is_some_and(|it| is_written_twice(module, it)),
                Op::Return => true,
                _ => {
                    is_aggregate(&module.types, module.result_ty(inst))
                        || module
                            .operands(inst)
                            .iter()
                            .any(|&it| is_own_aggregate(module, it))
                }
            };
            (!keeps_copy && module.parent(inst) == module.parent(load))
                .then(|| order.positions[inst].max(last))
        })
}
