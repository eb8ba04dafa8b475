//! Copies each function for the variables that its pointer and handle arguments come from.
//!
//! ```text
//! %f = func(%p:ptr<storage, u32>) {        %f = func(%i:u32) {
//!   store %p, 1u                             %p = access %buffer, 0u, %i
//! }                                   =>     store %p, 1u
//! %p = access %buffer, 0u, %i              }
//! call %f, %p                              call %f, %i
//! ```
//!
//! Afterwards the only pointer parameters are to function variables, and no two of one call
//! overlap, so passing them by copying in and out means the same as passing them by reference.
//! Arguments that might overlap, or that point at a vector's component, share their whole variable.

use orchil_core_ir::limits::MAX_REACHED_VARIABLES;
use orchil_core_ir::{
    AddressSpace, Builder, Cloner, FunctionId, InstFlags, InstId, Module, Op, Opcode,
    ReferencedModuleVars, SideTable, SmallMap, Type, TypeId, ValueId,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Error;
use crate::passes::cleanup::{is_initialized_output, remove_unreached_functions};

/// One step of the recipe, in postfix order, from which a copy rebuilds the original parameters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    /// A new parameter of this type.
    Param(TypeId),
    /// The new parameter with this index once more.
    Again(usize),
    /// A constant or a module-scope variable.
    Known(ValueId),
    /// This op on the last few values.
    Apply {
        op: Op,
        ty: TypeId,
        operands: usize,
        flags: InstFlags,
    },
}

#[derive(Default)]
struct Recipe {
    steps: Vec<Step>,
    arguments: Vec<ValueId>,
}

/// Leaves no handle parameters, and no pointer parameters but disjoint ones to function variables.
pub fn specialize_pointers(module: &mut Module) -> Result<(), Error> {
    let is_data = |&param: &ValueId| module.types.is_data(module.ty(param));
    let takes_data = |id: FunctionId| module.params(id).iter().all(is_data);
    if module.functions().all(takes_data) {
        return Ok(());
    }
    let is_plain = |call| !passed_arguments(module, call).contains(&false);
    if (module.functions()).all(|id| takes_data(id) || module.calls(id).into_iter().all(is_plain)) {
        remove_unreached_functions(module);
        return Ok(());
    }
    let mut copies = FxHashMap::<(FunctionId, Vec<Step>), FunctionId>::default();
    let mut is_queued = SideTable::<FunctionId, bool>::new();
    let mut pending: Vec<FunctionId> = module.entry_points().collect();
    while let Some(function) = pending.pop() {
        let calls = module.walk(module[function].body());
        let calls: Vec<InstId> = calls
            .filter(|&inst| module.op(inst).code() == Opcode::Call)
            .collect();
        for call in calls {
            let Op::Call(mut callee) = module.op(call) else {
                continue;
            };
            if let Some(recipe) = Recipe::of(module, call)? {
                callee = *(copies.entry((callee, recipe.steps)))
                    .or_insert_with_key(|(original, steps)| copy(module, *original, steps));
                module.set_op(call, Op::Call(callee));
                module.set_operands(call, &recipe.arguments);
                Error::check_growth(module)?;
            }
            if !std::mem::replace(&mut is_queued[callee], true) {
                pending.push(callee);
            }
        }
    }
    remove_unreached_functions(module);
    match ReferencedModuleVars::find_excess(module) {
        Some(_) => Err(Error::Limit {
            what: "the number of variables that each copied function reaches, summed,",
            limit: MAX_REACHED_VARIABLES as u64,
        }),
        None => Ok(()),
    }
}

fn is_local(module: &Module, value: ValueId) -> bool {
    module.space(value) == Some(AddressSpace::Function)
}

/// Whether a pointer leads to one component of a vector, which no reference can name.
fn is_component(module: &Module, mut pointer: ValueId) -> bool {
    while let Some(inst) = module
        .def(pointer)
        .filter(|&inst| module.op(inst) != Op::Var)
    {
        let Some((&base, indices)) = module.operands(inst).split_first() else {
            break;
        };
        if let (Some((_, outer)), Some(start)) = (indices.split_last(), module.pointer(base)) {
            let holder = outer.iter().try_fold(start.pointee, |ty, &index| {
                module
                    .types
                    .element(ty, module.constant_u32(index).unwrap_or(0))
            });
            return holder.is_some_and(|ty| matches!(module.types[ty], Type::Vector(_)));
        }
        pointer = base;
    }
    false
}

/// For each argument of a call, whether it can be passed as it is.
fn passed_arguments(module: &Module, call: InstId) -> SmallVec<[bool; 16]> {
    let arguments = module.operands(call);
    let mut roots = SmallMap::<ValueId, u32>::default();
    for &argument in arguments.iter().filter(|&&value| is_local(module, value)) {
        *roots.get_or_insert_with(module.root_of(argument), || 0) += 1;
    }
    let is_passed = |&argument: &ValueId| match is_local(module, argument) {
        true => roots.get(&module.root_of(argument)) == Some(&1) && !is_component(module, argument),
        false => module.types.is_data(module.ty(argument)),
    };
    arguments.iter().map(is_passed).collect()
}

impl Recipe {
    /// The recipe for a call's arguments, unless they can all be passed as they are.
    fn of(module: &Module, call: InstId) -> Result<Option<Self>, Error> {
        let passed = passed_arguments(module, call);
        if !passed.contains(&false) {
            return Ok(None);
        }
        let mut recipe = Self::default();
        for (argument, is_passed) in module.operands(call).iter().zip(passed) {
            match is_passed {
                true => recipe.pass(module, *argument),
                false => recipe.derive(module, *argument)?,
            }
        }
        Ok(Some(recipe))
    }

    fn pass(&mut self, module: &Module, value: ValueId) {
        self.steps.push(Step::Param(module.ty(value)));
        self.arguments.push(value);
    }

    /// Adds the steps that make a pointer or handle from variables and indices.
    fn derive(&mut self, module: &Module, value: ValueId) -> Result<(), Error> {
        enum Task {
            Value(ValueId),
            Finish(Step),
        }
        let mut tasks = vec![Task::Value(value)];
        while let Some(task) = tasks.pop() {
            let value = match task {
                Task::Value(value) => value,
                Task::Finish(step) => {
                    self.steps.push(step);
                    continue;
                }
            };
            let derived = module.def(value).filter(|&inst| module.op(inst) != Op::Var);
            if module.is_constant(value) || module.is_module_scope(value) {
                self.steps.push(Step::Known(value));
            } else if module.types.is_data(module.ty(value)) {
                self.pass(module, value);
            } else if let Some(inst) = derived {
                tasks.push(Task::Finish(application(module, inst)?));
                tasks.extend(module.operands(inst).iter().rev().copied().map(Task::Value));
            } else if let Some(index) = self.arguments.iter().position(|&passed| passed == value) {
                self.steps.push(Step::Again(index));
            } else {
                self.pass(module, value);
            }
        }
        Ok(())
    }
}

fn application(module: &Module, inst: InstId) -> Result<Step, Error> {
    let op = module.op(inst);
    if matches!(op, Op::Call(_)) {
        return Err(Error::unsupported(
            "a pointer or resource that a function returns",
            "inline that function first, for example with `spirv-opt --inline-entry-points-opaque`",
        )
        .at(module, inst));
    }
    Ok(Step::Apply {
        op,
        ty: module.result_ty(inst),
        operands: module.operands(inst).len(),
        flags: module.flags(inst),
    })
}

fn copy(module: &mut Module, original: FunctionId, steps: &[Step]) -> FunctionId {
    let function = module.add_function(module[original].name.clone(), module[original].return_type);
    let mut b = Builder::in_function(module, function);
    let mut stack = Vec::new();
    for &step in steps {
        let value = match step {
            Step::Param(ty) => b.module.add_param(function, ty),
            Step::Again(index) => b.module.params(function)[index],
            Step::Known(value) => {
                if is_initialized_output(b.module, value) {
                    b.load(value);
                }
                value
            }
            Step::Apply {
                op,
                ty,
                operands,
                flags,
            } => {
                b.flags = flags;
                let operands = stack.split_off(stack.len() - operands);
                b.typed(op, ty, &operands)
            }
        };
        stack.push(value);
    }

    let mut cloner = Cloner::new();
    for (index, value) in stack.into_iter().enumerate() {
        let param = module.params(original)[index];
        if !module.is_module_scope(value) {
            module.copy_name(param, value);
        }
        cloner.substitute(param, value);
    }
    cloner.block(module, module[original].body(), module[function].body());
    function
}
