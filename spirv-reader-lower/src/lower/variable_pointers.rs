//! Resolves pointers that are chosen at run time to the variables that they can lead into.
//!
//! ```text
//! %a = spirv.encode (access %x, %i)        %a = construct 1u, %i, 0u, 0u
//! %b = spirv.encode (access %y, %j)        %b = construct 2u, %j, 0u, 0u
//! %c = select %flag, %a, %b          =>    %c = select %flag, %a, %b
//! store (spirv.decode %c), 7u              switch %c.x {
//!                                            [1]: store (access %x, %c.y), 7u
//!                                            [default]: store (access %y, %c.y), 7u
//!                                          }
//! ```
//!
//! A decoded pointer is taken to be any pointer of its type that the module encodes.

use std::cmp::Reverse;

use orchil_core_ir::{
    Atomic, AtomicOp, AttributeFlags, Blame, BlockOwner, Builder, Case, Cloner, Effects,
    FunctionId, InstFlags, InstId, Module, Op, Opcode, Pointer, Position, Type, TypeId, Use,
    ValueId, ValueKind,
};
use orchil_core_transform::Error;

use crate::dialect::{CODE, DECODE, ENCODE, ENCODE_ELEMENT, LAST_INDEX, known_code};

/// The most places that a module's variable pointers may lead to.
const MAX_ROUTES: usize = 256;

/// The most instructions between a decoded pointer and its use.
const MAX_DERIVATION: usize = crate::Limit::PointerDepth.maximum();

/// A place that a code can stand for. Its tag is its position in the list, counted from one.
struct Route {
    variable: ValueId,
    /// For each step: the member, or `None` where the code holds an index.
    members: Vec<Option<ValueId>>,
    pointer: Pointer,
    flags: InstFlags,
}

pub(super) fn lower(module: &mut Module) -> Result<(), Error> {
    if !module.has(Opcode::Dialect) {
        return Ok(());
    }
    pass_codes_to_functions(module)?;

    let mut routes = Vec::new();
    for encode in module.find(is_encode) {
        if module.def_op(derivation(module, module.operand(encode, 0))?.root) == Some(Op::Var) {
            resolve(module, encode, &mut routes).at(module, encode)?;
        }
    }
    // Encoding part of a decoded pointer adds routes to the part's type. Wholes have higher ids
    // than their parts, so in this order a type's routes are complete when they are needed.
    let mut decoded = module.find(|op| op == Op::Dialect(&DECODE));
    decoded.sort_by_key(|&decode| Reverse(target(module, decode).map(|(_, plain)| plain)));
    for decode in decoded {
        expand_uses(module, decode, &mut routes)?;
    }
    Ok(())
}

fn is_encode(op: Op) -> bool {
    op == Op::Dialect(&ENCODE) || op == Op::Dialect(&ENCODE_ELEMENT)
}

/// The pointer that a `decode` gives, and its pointee without a layout.
fn target(module: &Module, decode: InstId) -> Option<(Pointer, TypeId)> {
    let pointer = module.pointer(module.result(decode)?)?;
    Some((pointer, module.types.plain(pointer.pointee)))
}

/// A pointer as a variable, parameter or decoded pointer, and indices into that.
struct Derivation {
    root: ValueId,
    indices: Vec<ValueId>,
    flags: InstFlags,
}

fn derivation(module: &Module, pointer: ValueId) -> Result<Derivation, Error> {
    let mut found = Derivation {
        root: pointer,
        indices: Vec::new(),
        flags: InstFlags::empty(),
    };
    for _ in 0..MAX_DERIVATION {
        let Some(step) = module.def(found.root).filter(|&inst| derives(module, inst)) else {
            found.indices.reverse();
            return Ok(found);
        };
        found
            .indices
            .extend(module.operands(step)[1..].iter().rev());
        found.flags |= module.flags(step);
        found.root = module.operand(step, 0);
    }
    Err(Error::Limit {
        what: "the number of steps from a variable pointer to its variable",
        limit: MAX_DERIVATION as u64,
    }
    .at(module, pointer))
}

fn derives(module: &Module, inst: InstId) -> bool {
    matches!(module.op(inst), Op::Access | Op::Let)
}

/// Makes a parameter a code if its function encodes it, or if a call passes a decoded pointer.
fn pass_codes_to_functions(module: &mut Module) -> Result<(), Error> {
    let mut pending = module.find(|op| is_encode(op) || op == Op::Dialect(&DECODE));
    while let Some(inst) = pending.pop() {
        let mut params = Vec::new();
        if is_encode(module.op(inst)) {
            params.push(derivation(module, module.operand(inst, 0))?.root);
        } else {
            for user in final_users(module, inst) {
                if let Op::Call(callee) = module.op(user.inst) {
                    params.push(module.params(callee)[user.index]);
                }
            }
        }
        for param in params {
            if let Some((function, index)) = pointer_parameter(module, param) {
                pending.extend(take_as_code(module, function, index));
            }
        }
    }
    Ok(())
}

fn pointer_parameter(module: &Module, value: ValueId) -> Option<(FunctionId, usize)> {
    let (ValueKind::Param(block), Some(_)) = (module.kind(value), module.pointer(value)) else {
        return None;
    };
    let BlockOwner::Function(function) = module.owner(block) else {
        return None;
    };
    let index = module
        .params(function)
        .iter()
        .position(|&param| param == value)?;
    Some((function, index))
}

/// Turns one parameter into a code, and returns the instructions that now encode and decode it.
fn take_as_code(module: &mut Module, function: FunctionId, index: usize) -> Vec<InstId> {
    let param = module.params(function)[index];
    let uses = module.uses_vec(param);
    let mut b = Builder::new(module, Position::Start(module[function].body()));
    let pointer = b.typed(Op::Dialect(&DECODE), b.ty(param), &[param]);
    module.set_ty(param, CODE);
    for user in uses {
        module.set_operand(user.inst, user.index, pointer);
    }

    let mut added = vec![pointer];
    for call in module.calls(function) {
        let argument = module.operand(call, index);
        let code = known_code(module, argument).unwrap_or_else(|| {
            let code = Builder::before(module, call).op(Op::Dialect(&ENCODE), &[argument]);
            added.push(code);
            code
        });
        module.set_operand(call, index, code);
    }
    added
        .into_iter()
        .filter_map(|value| module.def(value))
        .collect()
}

/// The uses of a decoded pointer and of those derived from it, oldest first.
fn final_users(module: &Module, decode: InstId) -> Vec<Use> {
    let pointer = module.result(decode).into_iter();
    let mut users: Vec<Use> = pointer.flat_map(|it| module.final_uses(it)).collect();
    users.sort_unstable();
    users
}

/// Replaces the encoding of a pointer into a variable with the code itself, and returns that.
fn resolve(module: &mut Module, encode: InstId, routes: &mut Vec<Route>) -> Result<ValueId, Error> {
    let encoded = module.operand(encode, 0);
    let Derivation {
        root,
        indices,
        flags,
    } = derivation(module, encoded)?;
    let (Some(start), Some(pointer), true) = (
        module.pointer(root),
        module.pointer(encoded),
        module.is_module_scope(root),
    ) else {
        return Err(unresolved("a variable pointer to a function's variable"));
    };

    let mut b = Builder::before(module, encode);
    let (mut members, mut dynamic) = (Vec::new(), Vec::new());
    let (mut holder, mut ty) = (TypeId::VOID, start.pointee);
    for index in indices {
        let member = b
            .module
            .constant_u32(index)
            .filter(|_| b.module.types.as_struct(ty).is_some());
        members.push(member.map(|member| b.value(member)));
        if member.is_none() {
            dynamic.push(as_u32(&mut b, index));
        }
        holder = ty;
        ty = b
            .module
            .types
            .element(ty, member.unwrap_or(0))
            .unwrap_or(ty);
    }
    if let Some(&stride) = b.module.operands(encode).get(1) {
        check_stride(b.module, holder, stride)?;
    }

    let route = Route {
        variable: root,
        members,
        pointer,
        flags,
    };
    let mut lanes = vec![b.value(tag(routes, route)?)];
    lanes.extend(dynamic.into_iter().rev());
    if lanes.len() > CODE.width().into() {
        return Err(unresolved(
            "a variable pointer through more than three arrays",
        ));
    }
    lanes.resize(CODE.width().into(), b.value(0u32));
    let code = b.construct(CODE, &lanes);
    module.replace_inst(encode, code);
    Ok(code)
}

fn as_u32(b: &mut Builder<'_>, index: ValueId) -> ValueId {
    match b.ty(index) {
        TypeId::I32 => b.bitcast(TypeId::U32, index),
        _ => b.convert(TypeId::U32, index),
    }
}

/// Arithmetic changes a code's last index, which is right only if that steps by the stride.
fn check_stride(module: &Module, holder: TypeId, stride: ValueId) -> Result<(), Error> {
    let wanted = module.constant_u32(stride).filter(|&stride| stride != 0);
    match module.types[holder] {
        Type::Array(array)
            if wanted.is_none() || array.stride.is_none() || array.stride == wanted =>
        {
            Ok(())
        }
        _ => Err(unresolved(
            "arithmetic on a pointer that may not step along the elements of an array",
        )),
    }
}

fn unresolved(feature: &str) -> Error {
    Error::unsupported(
        feature,
        "keep indices instead of pointers, and index the variable with them",
    )
}

fn tag(routes: &mut Vec<Route>, route: Route) -> Result<u32, Error> {
    let flags = route.flags;
    let is_same =
        |known: &Route| known.variable == route.variable && known.members == route.members;
    let position = routes.iter().position(is_same).unwrap_or_else(|| {
        routes.push(route);
        routes.len() - 1
    });
    routes[position].flags |= flags;
    match position < MAX_ROUTES {
        true => Ok(position as u32 + 1),
        false => Err(Error::Limit {
            what: "the number of places that variable pointers lead to",
            limit: MAX_ROUTES as u64,
        }),
    }
}

/// Repeats each use of a decoded pointer for every route that it can take, and removes the pointer.
fn expand_uses(module: &mut Module, decode: InstId, routes: &mut Vec<Route>) -> Result<(), Error> {
    let Some((pointer, plain)) = target(module, decode) else {
        return Ok(());
    };
    for user in final_users(module, decode) {
        let writes = module.effects(user.inst).contains(Effects::WRITES)
            && !reads_only(module.op(user.inst));
        let fits = |route: &Route| {
            route.pointer.space == pointer.space
                && module.types.plain(route.pointer.pointee) == plain
                && (route.pointer.access.can_write() || !writes)
        };
        let candidates: Vec<usize> = (0..routes.len())
            .filter(|&index| fits(&routes[index]))
            .collect();
        let path = derivation(module, module.operand(user.inst, user.index))?;
        let expansion = Expansion {
            user,
            code: module.operand(decode, 0),
            path,
        };
        expansion
            .run(module, &candidates, routes)
            .at(module, user.inst)?;
        Error::check_growth(module)?;
    }

    let mut dead = vec![decode];
    while let Some(inst) = dead.pop() {
        let users = module
            .result(inst)
            .into_iter()
            .flat_map(|result| module.uses(result));
        dead.extend(users.map(|user| user.inst));
        module.destroy(inst);
    }
    Ok(())
}

fn reads_only(op: Op) -> bool {
    matches!(
        op,
        Op::Load
            | Op::Atomic(Atomic {
                op: AtomicOp::Load,
                ..
            })
    )
}

/// One use of a pointer that is derived from a decoded one.
struct Expansion {
    user: Use,
    code: ValueId,
    /// The way from the decoded pointer to the one that is used.
    path: Derivation,
}

impl Expansion {
    /// Replaces the use with a switch over `candidates`, which are positions in `routes`.
    fn run(
        &self,
        module: &mut Module,
        candidates: &[usize],
        routes: &mut Vec<Route>,
    ) -> Result<(), Error> {
        let inst = self.user.inst;
        let ty = module.result(inst).map(|result| module.ty(result));
        let mut b = Builder::before(module, inst);
        let result = match candidates {
            // Only null, or a read-only buffer, is left to use.
            [] => ty.map(|ty| b.module.zero(ty)),
            &[only] => self.along(&mut b, only, routes)?,
            &[.., last] => {
                let tag = b.access(self.code, [0u32]);
                let switch = b.effect(Op::Switch, &[tag]);
                for &route in candidates {
                    let is_default = route == last;
                    let values = if is_default {
                        Vec::new()
                    } else {
                        vec![route as u64 + 1]
                    };
                    let block = b.module.add_case(switch, Case { values, is_default });
                    let mut b = b.inside(block);
                    let result = self.along(&mut b, route, routes)?;
                    b.exit(switch, result.as_slice());
                }
                ty.map(|ty| b.module.add_result(switch, ty))
            }
        };
        match result {
            Some(result) => module.replace_inst(inst, result),
            None => module.destroy(inst),
        }
        Ok(())
    }

    /// Builds the use for one route, and returns its result.
    fn along(
        &self,
        b: &mut Builder<'_>,
        route: usize,
        routes: &mut Vec<Route>,
    ) -> Result<Option<ValueId>, Error> {
        let Route {
            variable,
            members,
            flags,
            ..
        } = &routes[route];
        let mut lane = LAST_INDEX + members.iter().filter(|member| member.is_none()).count() as u32;
        let mut indices = Vec::new();
        for member in members {
            indices.push(member.unwrap_or_else(|| {
                lane -= 1;
                b.access(self.code, [lane])
            }));
        }
        indices.extend(&self.path.indices);
        b.flags = *flags | self.path.flags;
        let pointer = if indices.is_empty() {
            *variable
        } else {
            b.access(*variable, indices)
        };

        if b.module.flags(self.user.inst).contains(InstFlags::COHERENT) {
            b.module.attributes_mut(*variable).flags |= AttributeFlags::COHERENT;
        }
        let copy = Cloner::new().inst(b.module, self.user.inst, b.position);
        b.module.set_operand(copy, self.user.index, pointer);
        b.flags = InstFlags::empty();
        match is_encode(b.module.op(copy)) {
            true => resolve(b.module, copy, routes).map(Some),
            false => Ok(b.module.result(copy)),
        }
    }
}
