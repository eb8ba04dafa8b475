//! Functions and calls.
//!
//! The IR's pointer and image types say more than SPIR-V's: whether a buffer is read-only, how a
//! matrix lies in it. So a function takes its parameter types from the arguments of a call, and is
//! read once for each signature that calls give it.

use std::ops::Range;

use orchil_core_ir::{FunctionId, Name, Op as Ir, TypeId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::Op;

use super::flow_graph::FlowGraph;
use super::ids::Meaning;
use super::words::{Id, Instruction, Offset};
use super::{Parser, lines, qualifiers, refusals, structure};
use crate::error::{Error, ErrorKind, Result};

/// A function of the SPIR-V module.
struct Source {
    id: Id,
    return_type: Id,
    /// From after `OpFunction` up to `OpFunctionEnd`.
    content: Range<Offset>,
    is_instantiated: bool,
}

type Signature = SmallVec<[TypeId; 8]>;

#[derive(Default)]
pub(super) struct Functions {
    sources: SmallVec<[Source; 4]>,
    instances: FxHashMap<(Id, Signature), FunctionId>,
    /// The functions of the IR so far, and where their bodies are.
    instantiated: SmallVec<[(FunctionId, Range<Offset>); 4]>,
}

impl Functions {
    pub(super) fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    /// The function that holds the instruction at `offset`.
    pub(super) fn holding(&self, offset: Offset) -> Option<Id> {
        let source = self
            .sources
            .iter()
            .find(|source| source.content.contains(&offset));
        source.map(|source| source.id)
    }
}

/// Finds where each function is, without decoding it.
pub(super) fn index(p: &mut Parser<'_>, mut offset: Offset) -> Result<()> {
    while offset < p.words.end() {
        let instruction = p.words.instruction(offset)?;
        offset = index_one(p, instruction).map_err(|error| error.at_offset(offset))?;
    }
    Ok(())
}

/// Returns the offset after the function, or after an instruction between functions.
fn index_one(p: &mut Parser<'_>, mut instruction: Instruction<'_>) -> Result<Offset> {
    let start = instruction.next();
    match instruction.op {
        Op::Function => {}
        Op::Line | Op::NoLine => return lines::read(p, &mut instruction).map(|()| start),
        Op::Nop | Op::ExtInst | Op::ExtInstWithForwardRefsKHR => return Ok(start),
        _ => return Err(Error::invalid("a declaration follows a function")),
    }
    let (return_type, id) = (instruction.id()?, instruction.id()?);
    lines::note_function(p, id);
    let end = p
        .landmarks
        .note_function(p.words, &mut p.wide_integers, start)?;
    p.ids
        .define(id, Meaning::Function(p.functions.sources.len() as u32))?;
    p.functions.sources.push(Source {
        id,
        return_type,
        content: start..end.offset,
        is_instantiated: false,
    });
    Ok(end.next())
}

/// Adds a function with these parameters, whose body will be read from the function `id`.
pub(super) fn instantiate(p: &mut Parser<'_>, id: Id, signature: &[TypeId]) -> Result<FunctionId> {
    let source = match p.ids.meaning(id) {
        Meaning::Function(index) => &mut p.functions.sources[index as usize],
        // Functions come last, so this is how a cut between two of them shows.
        Meaning::Undefined => return Err(ErrorKind::CutShort.into()),
        _ => return Err(p.ids.mismatch(id, "a function")),
    };
    let (return_type, content) = (source.return_type, source.content.clone());
    if std::mem::replace(&mut source.is_instantiated, true) {
        p.budget.spend(content.len())?;
    }
    let return_type = p.value_type(return_type)?;
    if return_type != TypeId::VOID && !p.b.module.types.is_data(return_type) {
        return Err(refusals::unresolved_root());
    }

    let name = p
        .copy_of_name(id)?
        .map(without_signature)
        .unwrap_or_default();
    let function = p.b.module.add_function(name, return_type);
    lines::locate_function(p, id, function);
    for &ty in signature {
        p.b.module.add_param(function, ty);
    }
    p.functions.instantiated.push((function, content));
    Ok(function)
}

/// glslang appends the parameter types to a function's name, as in `shade(vf3;f1;`.
fn without_signature(name: Name) -> Name {
    match name.split_once('(') {
        Some((plain, _)) if !plain.is_empty() => plain.into(),
        _ => name,
    }
}

pub(super) fn call(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let (ty, id, callee) = (instruction.id()?, instruction.id()?, instruction.id()?);
    let arguments = p.operands(instruction)?;
    let key = (
        callee,
        arguments
            .iter()
            .map(|&argument| p.ty(argument))
            .collect::<Signature>(),
    );
    let function = match p.functions.instances.get(&key) {
        Some(&function) => function,
        None => {
            let function = instantiate(p, callee, &key.1)?;
            p.functions.instances.insert(key, function);
            function
        }
    };
    let call = p.b.inst(
        Ir::Call(function),
        p.b.module[function].return_type,
        &arguments,
    );
    match p.b.module.result(call) {
        Some(result) => p.define_result(ty, id, result),
        None => Ok(()),
    }
}

pub(super) fn return_value(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let value = p.operand(instruction)?;
    let value = p.as_data(value)?;
    p.b.ret(Some(value));
    Ok(())
}

/// Reads the bodies of the entry points, and of all that they call.
pub(super) fn read_reached(p: &mut Parser<'_>) -> Result<()> {
    let mut graph = FlowGraph::default();
    let mut next = 0;
    while let Some((function, content)) = p.functions.instantiated.get(next).cloned() {
        next += 1;
        let start = content.start;
        read_body(p, &mut graph, function, content).map_err(|error| error.at_offset(start))?;
    }
    Ok(())
}

fn read_body(
    p: &mut Parser<'_>,
    graph: &mut FlowGraph,
    function: FunctionId,
    content: Range<Offset>,
) -> Result<()> {
    let body = p.b.module[function].body();
    p.scope.enter_function(p.b.module, body);
    p.move_to(body);
    lines::change(p, None);
    let first_block = bind_parameters(p, function, content.start)?;
    graph.scan(p, first_block..content.end)?;
    if graph.blocks.is_empty() {
        return Err(Error::unsupported_with(
            format!("the imported function {:?}", p.b.module[function].name),
            "link the module that defines it with `spirv-link`",
        ));
    }
    structure::read(p, graph)?;
    p.scope.close(body);
    Ok(())
}

/// Reads the parameters, and returns the offset after them.
fn bind_parameters(p: &mut Parser<'_>, function: FunctionId, mut offset: Offset) -> Result<Offset> {
    let mismatch = || Error::invalid("the function's parameters do not fit how it is called");
    let mut count = 0;
    loop {
        let mut instruction = p.words.instruction(offset)?;
        let next = instruction.next();

        match instruction.op {
            Op::FunctionParameter => {
                let (ty, id) = (instruction.id()?, instruction.id()?);
                let param =
                    *p.b.module
                        .params(function)
                        .get(count)
                        .ok_or_else(mismatch)?;
                if p.is_data(param) && p.ty(param) != p.value_type(ty)? {
                    return Err(mismatch());
                }
                qualifiers::qualify_parameter(p, id, param);
                p.define_result(ty, id, param)?;
                count += 1;
            }
            Op::Line | Op::NoLine | Op::ExtInst => {}
            _ if count == p.b.module.params(function).len() => return Ok(offset),
            _ => return Err(mismatch()),
        }
        offset = next;
    }
}
