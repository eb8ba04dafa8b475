//! The expressions that C-like languages have in common.

use orchil_core_ir::{Blame, Constant, InstId, Op, Type, TypeId, ValueId};

use super::{Code, Operator, Precedence, Syntax};
use crate::Error;

type Printed<'m, S, T = ()> = Result<T, <S as Syntax<'m>>::Error>;

pub(super) fn operand<'m, S: Syntax<'m>>(
    s: &mut S,
    value: ValueId,
    least: Precedence,
) -> Printed<'m, S> {
    let code = s.code();
    match code.inlined(value) {
        Some(inst) => inlined(s, inst, least),
        None if code.module.is_constant(value) => constant(s, value, least),
        None => {
            code.name(value);
            Ok(())
        }
    }
}

#[inline(never)]
fn inlined<'m, S: Syntax<'m>>(s: &mut S, inst: InstId, least: Precedence) -> Printed<'m, S> {
    let (module, start) = (s.code().module, s.code().mark());
    let precedence = match module.op(inst) {
        Op::Load => s.place(module.operand(inst, 0))?,
        _ => s.computation(inst).at(module, inst)?,
    };
    if precedence < least {
        s.code().parenthesize(start);
    }
    Ok(())
}

#[inline(never)]
fn constant<'m, S: Syntax<'m>>(s: &mut S, value: ValueId, least: Precedence) -> Printed<'m, S> {
    let start = s.code().mark();
    if s.constant(value)? < least {
        s.code().parenthesize(start);
    }
    Ok(())
}

/// Prints the place that a pointer points at, so that `.member` or `++` can follow it.
fn postfix_place<'m, S: Syntax<'m>>(s: &mut S, pointer: ValueId) -> Printed<'m, S> {
    let start = s.code().mark();
    if s.place(pointer)? < Precedence::Postfix {
        s.code().parenthesize(start);
    }
    Ok(())
}

pub(super) fn computation<'m, S: Syntax<'m>>(
    s: &mut S,
    inst: InstId,
) -> Printed<'m, S, Precedence> {
    match s.operator(inst) {
        Some(operator) => operation(s, inst, operator),
        None => s.expression(inst),
    }
}

fn operation<'m, S: Syntax<'m>>(
    s: &mut S,
    inst: InstId,
    operator: Operator,
) -> Printed<'m, S, Precedence> {
    let [left_least, right_least] = operator.operand_precedence();
    match *s.code().module.operands(inst) {
        [left, right] => {
            let continues_chain = operator.chains()
                && s.code().inlined(left).and_then(|inner| s.operator(inner)) == Some(operator);
            let chained = if continues_chain {
                operator.precedence
            } else {
                left_least
            };
            let [left, right] = without_splat(s, inst, operator, [left, right]);
            s.operand(left, chained)?;
            s.code().push(" ").push(operator.symbol).push(" ");
            s.operand(right, right_least)?;
        }
        [only] => {
            s.code().push(operator.symbol);
            s.operand(only, Precedence::Postfix)?;
        }
        _ => return Err(no_spelling(s.code().module.op(inst)).into()),
    }
    Ok(operator.precedence)
}

/// The scalar that a vector repeats, if that vector would be printed in place.
fn repeated_scalar(code: &Code<'_>, vector: ValueId) -> Option<ValueId> {
    let module = code.module;
    let parts = match (module.constant(vector), code.inlined(vector)) {
        (Some(Constant::Composite(parts)), _) => parts,
        (_, Some(inst)) if module.op(inst) == Op::Construct => module.operands(inst),
        _ => return None,
    };
    let first = *parts.first()?;
    let is_scalar = module.ty(first).as_scalar().is_some();
    (is_scalar && parts.iter().all(|&part| part == first)).then_some(first)
}

/// Arithmetic applies a scalar to each component of a vector, so one splat need not be spelt.
fn without_splat<'m, S: Syntax<'m>>(
    s: &mut S,
    inst: InstId,
    operator: Operator,
    operands: [ValueId; 2],
) -> [ValueId; 2] {
    let module = s.code().module;
    let [left, right] = operands;
    let is_arithmetic = matches!(operator.precedence, Precedence::Sum | Precedence::Product);
    let applies = (is_arithmetic || operator.precedence == Precedence::Bitwise)
        && operands.iter().all(|&value| module.ty(value).width() > 1)
        && s.broadcasts(inst, operator);
    if !applies {
        return operands;
    }
    let code = s.code();
    match (repeated_scalar(code, left), repeated_scalar(code, right)) {
        (_, Some(scalar)) => [left, scalar],
        (Some(scalar), _) if is_arithmetic => [scalar, right],
        _ => operands,
    }
}

/// Appends a dot and the letters of some components.
fn push_components(code: &mut Code<'_>, components: &[u8]) {
    code.push(".");
    for &component in components {
        code.push_char(['x', 'y', 'z', 'w'][usize::from(component % 4)]);
    }
}

pub(super) fn indices<'m, S: Syntax<'m>>(
    s: &mut S,
    mut ty: TypeId,
    indices: &[ValueId],
) -> Printed<'m, S> {
    let module = s.code().module;
    for &index in indices {
        let constant = module.constant_u32(index);
        match (module.types[ty], constant) {
            (Type::Struct(_), Some(member)) => {
                s.code().push(".").member_name(ty, member as usize);
            }
            (Type::Vector(_), Some(component @ 0..4)) => {
                push_components(s.code(), &[component as u8]);
            }
            (_, Some(element @ ..=0x7fff_ffff)) => {
                s.code().push("[").index(element).push("]");
            }
            _ => {
                s.code().push("[");
                s.value(index)?;
                s.code().push("]");
            }
        }
        ty = module
            .types
            .element(ty, constant.unwrap_or(0))
            .unwrap_or(ty);
    }
    Ok(())
}

pub(super) fn common<'m, S: Syntax<'m>>(s: &mut S, inst: InstId) -> Printed<'m, S, Precedence> {
    let module = s.code().module;
    match (module.op(inst), module.operands(inst)) {
        (Op::Load, &[pointer]) => return s.place(pointer),
        (Op::Let, &[value]) => s.operand(value, Precedence::Postfix)?,
        (Op::Access, &[base, ref path @ ..]) => {
            match module.pointer(base) {
                Some(_) => postfix_place(s, base)?,
                None => s.operand(base, Precedence::Postfix)?,
            }
            s.indices(module.content_ty(base), path)?;
        }
        (Op::Swizzle(swizzle), &[vector]) => {
            s.operand(vector, Precedence::Postfix)?;
            push_components(s.code(), swizzle.components());
        }
        (Op::Call(callee), arguments) => {
            s.code().function_name(callee);
            s.call("", arguments)?;
        }
        (Op::Select, &[condition, if_true, if_false])
            if s.code().grammar().conditional_operator =>
        {
            s.operand(condition, Precedence::Comparison)?;
            s.code().push(" ? ");
            s.operand(if_true, Precedence::Comparison)?;
            s.code().push(" : ");
            s.operand(if_false, Precedence::Comparison)?;
            return Ok(Precedence::Conditional);
        }
        (op, _) => return Err(no_spelling(op).into()),
    }
    Ok(Precedence::Postfix)
}

/// The error for an op that no pass has replaced, and that the language cannot spell.
#[cold]
pub fn no_spelling(op: Op) -> Error {
    let feature = format!("the operation `{}`", op.name());
    Error::unsupported(feature, "the target has no spelling for it")
}

/// Prints a condition, or its opposite.
pub(super) fn condition<'m, S: Syntax<'m>>(
    s: &mut S,
    value: ValueId,
    holds: bool,
) -> Printed<'m, S> {
    if holds {
        return s.value(value);
    }
    let module = s.code().module;
    let inner = s
        .code()
        .inlined(value)
        .filter(|&inst| s.operator(inst).is_some());
    let (op, operands) = inner.map_or((Op::Let, &[][..]), |inst| {
        (module.op(inst), module.operands(inst))
    });
    // With a NaN both `a < b` and `a >= b` are false, so only integers have opposite orders.
    let is_ordered = operands
        .first()
        .and_then(|&first| module.ty(first).as_scalar());
    let is_ordered = is_ordered.is_some_and(|scalar| scalar.is_integer());
    let symbol = match op {
        Op::Not => return s.value(operands[0]),
        Op::Eq => " != ",
        Op::Ne => " == ",
        Op::Lt if is_ordered => " >= ",
        Op::Le if is_ordered => " > ",
        Op::Gt if is_ordered => " <= ",
        Op::Ge if is_ordered => " < ",
        _ => {
            s.code().push("!");
            return s.operand(value, Precedence::Postfix);
        }
    };
    s.operand(operands[0], Precedence::Sum)?;
    s.code().push(symbol);
    s.operand(operands[1], Precedence::Sum)
}

/// The operator and right operand, if `value` is `*pointer op right` and is printed in place.
fn compound<'m, S: Syntax<'m>>(
    s: &mut S,
    pointer: ValueId,
    value: ValueId,
) -> Option<(Operator, ValueId)> {
    let module = s.code().module;
    let inst = s.code().inlined(value)?;
    let &[left, right] = module.operands(inst) else {
        return None;
    };
    let load = s.code().inlined(left)?;
    let operator = s.operator(inst)?;
    let has_compound_form = matches!(
        operator.precedence,
        Precedence::Sum | Precedence::Product | Precedence::Bitwise
    );
    let is_update = module.op(load) == Op::Load && module.operand(load, 0) == pointer;
    let [_, right] = without_splat(s, inst, operator, [left, right]);
    (has_compound_form && is_update && module.ty(value).lanes().is_some())
        .then_some((operator, right))
}

/// Prints `place = value`, `place += value` or `place++`.
pub(super) fn assignment<'m, S: Syntax<'m>>(s: &mut S, store: InstId) -> Printed<'m, S> {
    let module = s.code().module;
    let (pointer, value) = (module.operand(store, 0), module.operand(store, 1));
    let Some((operator, right)) = compound(s, pointer, value) else {
        s.place(pointer)?;
        s.code().push(" = ");
        return s.value(value);
    };
    let is_integer = matches!(module.ty(value), TypeId::I32 | TypeId::U32);
    if is_integer
        && operator.precedence == Precedence::Sum
        && module.constant_bits(right) == Some(1)
    {
        postfix_place(s, pointer)?;
        s.code().push(operator.symbol).push(operator.symbol);
        return Ok(());
    }
    s.place(pointer)?;
    s.code().push(" ").push(operator.symbol).push("= ");
    s.value(right)
}
