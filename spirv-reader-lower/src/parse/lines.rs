//! Source locations, from `OpLine` and from `NonSemantic.Shader.DebugInfo`.
//!
//! Debug information changes no result, so whatever is wrong with it is ignored and never an error.

use std::ops::Range;

use orchil_core_ir::{FileId, FunctionId, SourceLocation};
use rustc_hash::FxHashMap;
use spirv::Op;

use super::Parser;
use super::words::{Id, Instruction, Offset};
use crate::error::Result;

// The instructions of `NonSemantic.Shader.DebugInfo` that say where something is.
const DEBUG_GLOBAL_VARIABLE: u32 = 18;
const DEBUG_SOURCE: u32 = 35;
const DEBUG_SOURCE_CONTINUED: u32 = 102;
const DEBUG_LINE: u32 = 103;
const DEBUG_NO_LINE: u32 = 104;

/// A piece of a source file's text.
struct Piece {
    /// The `OpString` of the file's name.
    file: Id,
    /// The instruction whose last operand is the text, and how many operands come before that.
    offset: Offset,
    skipped: usize,
    /// Whether it goes on from the piece before it.
    continues: bool,
}

#[derive(Default)]
pub(super) struct Lines {
    /// Where each `OpString` is.
    strings: FxHashMap<Id, Offset>,
    /// For each `DebugSource`, the `OpString` of its name.
    debug_sources: FxHashMap<Id, Id>,
    /// The files that a location has named, by the `OpString` of their name.
    files: FxHashMap<Id, FileId>,
    /// They are decoded last, and only for the files that a location has named.
    pieces: Vec<Piece>,
    /// The location before each `OpFunction`.
    functions: FxHashMap<Id, SourceLocation>,
    /// The location of what is being read.
    pub current: Option<SourceLocation>,
    /// The module's instruction count when `current` took effect.
    since: usize,
    /// The end of the instructions that were read last.
    run_end: Offset,
}

/// Reads `OpString`, `OpSource`, `OpSourceContinued`, `OpLine` or `OpNoLine`.
pub(super) fn read(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let (offset, operand) = (instruction.offset, |index| instruction.peek(index));
    match (instruction.op, operand(0), operand(2)) {
        (Op::String, Some(id), _) => _ = p.lines.strings.insert(Id(id), offset),
        (Op::Source, _, Some(file)) if operand(3).is_some() => p.lines.pieces.push(Piece {
            file: Id(file),
            offset,
            skipped: 3,
            continues: false,
        }),
        (Op::SourceContinued, ..) => p.lines.continue_text(offset, 0),
        (Op::Line, Some(file), Some(column)) => {
            let location = location(p, Id(file), operand(1).unwrap_or(0), column);
            change(p, location);
        }
        (Op::NoLine, ..) => change(p, None),
        _ => {}
    }
    Ok(())
}

/// Reads an instruction of `NonSemantic.Shader.DebugInfo`, from its number on.
pub(super) fn read_debug_info(p: &mut Parser<'_>, id: Id, instruction: &Instruction<'_>) {
    let operand = |index: usize| instruction.peek(index + 1).map(Id);
    let string = |p: &Parser<'_>, index| p.lines.strings.get(&operand(index)?).copied();
    let located = |p: &mut Parser<'_>, [source, line, column]: [usize; 3]| {
        let number = |index| {
            p.b.module
                .constant_u32(p.defined_value(operand(index)?).ok()?)
        };
        let (line, column) = (number(line)?, number(column).unwrap_or(0));
        let file = *p.lines.debug_sources.get(&operand(source)?)?;
        location(p, file, line, column)
    };
    match (instruction.peek(0), operand(0)) {
        (Some(DEBUG_SOURCE), Some(file)) => {
            p.lines.debug_sources.insert(id, file);
            p.lines.pieces.extend(string(p, 1).map(|offset| Piece {
                file,
                offset,
                skipped: 1,
                continues: false,
            }));
        }
        (Some(DEBUG_SOURCE_CONTINUED), _) => {
            if let Some(offset) = string(p, 0) {
                p.lines.continue_text(offset, 1);
            }
        }
        (Some(DEBUG_LINE), _) => {
            let location = located(p, [0, 1, 3]);
            change(p, location);
        }
        (Some(DEBUG_NO_LINE), _) => change(p, None),
        (Some(DEBUG_GLOBAL_VARIABLE), _) => {
            let variable = operand(7).and_then(|id| p.defined_value(id).ok());
            if let Some(declaration) = variable.and_then(|it| p.b.module.def(it)) {
                let location = located(p, [2, 3, 4]);
                p.b.module.set_source_location(declaration, location);
            }
        }
        _ => {}
    }
}

impl Lines {
    fn continue_text(&mut self, offset: Offset, skipped: usize) {
        if let Some(file) = self.pieces.last().map(|piece| piece.file) {
            self.pieces.push(Piece {
                file,
                offset,
                skipped,
                continues: true,
            });
        }
    }
}

/// Compilers write line zero for code that has no line.
fn location(p: &mut Parser<'_>, name: Id, line: u32, column: u32) -> Option<SourceLocation> {
    if line == 0 {
        return None;
    }
    let file = match p.lines.files.get(&name) {
        Some(&file) => file,
        None => {
            let mut string = p.words.instruction(*p.lines.strings.get(&name)?).ok()?;
            string.id().ok()?;
            let text = string.debug_name().ok().flatten().unwrap_or_default();
            let file = p.b.module.add_source_file(text);
            *p.lines.files.entry(name).or_insert(file)
        }
    };
    Some(SourceLocation::new(file, line, column))
}

/// Gives the instructions that were made under the current location that location, and starts
/// another. Those made under none keep what they inherited from their neighbours.
pub(super) fn change(p: &mut Parser<'_>, location: Option<SourceLocation>) {
    if let Some(ended) = std::mem::replace(&mut p.lines.current, location) {
        p.b.module
            .set_source_locations_since(p.lines.since, Some(ended));
    }
    p.lines.since = p.b.module.inst_count();
}

/// A location ends with its block, and blocks are not read in the order of the binary.
#[inline]
pub(super) fn start_run(p: &mut Parser<'_>, run: &Range<Offset>) {
    if std::mem::replace(&mut p.lines.run_end, run.end) != run.start && p.lines.current.is_some() {
        change(p, None);
    }
}

/// Keeps the location before an `OpFunction` until the function is read.
pub(super) fn note_function(p: &mut Parser<'_>, id: Id) {
    if let Some(location) = p.lines.current {
        p.lines.functions.insert(id, location);
        change(p, None);
    }
}

/// Gives a function the location that was noted for it.
pub(super) fn locate_function(p: &mut Parser<'_>, id: Id, function: FunctionId) {
    let location = p.lines.functions.get(&id).copied();
    p.b.module.set_function_location(function, location);
}

/// Ends the last location, and completes the functions and files.
pub(super) fn finish(p: &mut Parser<'_>) {
    change(p, None);
    if p.lines.files.is_empty() {
        return;
    }
    let module = &mut *p.b.module;
    for function in module.functions().collect::<Vec<_>>() {
        let start = module.function_location(function).or_else(|| {
            let mut body = module.walk(module[function].body());
            body.find_map(|inst| module.source_location(inst))
        });
        module.set_function_location(function, start);
    }
    attach_texts(p);
}

fn attach_texts(p: &mut Parser<'_>) {
    // Many pieces may name one long string. Together they get no more room than the module has.
    let mut room = p.words.end() as usize;
    for pieces in p.lines.pieces.chunk_by(|_, next| next.continues) {
        let Some(&file) = p.lines.files.get(&pieces[0].file) else {
            continue;
        };
        let mut text = Vec::new();
        for piece in pieces {
            let words = p.words.instruction(piece.offset).ok();
            let words = words.and_then(|it| it.operands.get(piece.skipped..));
            let Some(words) = words.filter(|words| words.len() <= room) else {
                return;
            };
            room -= words.len();
            // A piece may end inside a character, so the bytes are joined before decoding.
            text.extend(words.as_flattened().iter().take_while(|&&byte| byte != 0));
        }
        if !text.is_empty() {
            let text = String::from_utf8_lossy(&text);
            p.b.module.set_source_text(file, text);
        }
    }
}
