//! A module as text. Invalid modules print too, since that is how errors are shown.

use std::fmt::{self, Result, Write};

use orchil_core_type::SideTable;

use super::TEXT_VERSION;
use super::labels::{Labels, quote};
use super::print_attributes::{attributes, flag_words, immediate_words, stage_and_modes};
use super::print_type::TypePrinter;
use crate::limits::MAX_NESTING;
use crate::{BlockId, Case, FunctionId, InstId, Module, Op, SourceLocation, ValueId};

/// The text of a module, and where its instructions and functions are.
#[derive(Clone, Debug)]
pub struct Listing {
    text: String,
    /// Where the part after the struct declarations starts. The offsets below count from there.
    code_start: usize,
    insts: SideTable<InstId, Option<usize>>,
    functions: SideTable<FunctionId, Option<usize>>,
}

impl Listing {
    /// Prints a module, without source locations.
    pub fn new(module: &Module) -> Self {
        Self::print(module, false)
    }

    fn print(module: &Module, shows_sources: bool) -> Self {
        let mut printer = Printer {
            module,
            shows_sources,
            out: String::new(),
            types: TypePrinter::new(module),
            labels: Labels::default(),
            values: SideTable::new(),
            functions: SideTable::new(),
            constructs: SideTable::new(),
            construct_count: 0,
            block_count: 0,
            inst_offsets: SideTable::new(),
            function_offsets: SideTable::new(),
        };
        // Writing to a string cannot fail.
        _ = printer.module();
        let head = format!("version {TEXT_VERSION}\n{}", printer.types.declarations);
        Self {
            code_start: head.len(),
            text: head + &printer.out,
            insts: printer.inst_offsets,
            functions: printer.function_offsets,
        }
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line on which an instruction starts, counted from zero.
    pub fn line_of_inst(&self, inst: InstId) -> Option<usize> {
        self.insts[inst].map(|offset| self.line_at(offset))
    }

    /// The line on which a function starts, counted from zero.
    pub fn line_of_function(&self, function: FunctionId) -> Option<usize> {
        self.functions[function].map(|offset| self.line_at(offset))
    }

    fn line_at(&self, offset: usize) -> usize {
        self.text[..self.code_start + offset].matches('\n').count()
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> Result {
        f.write_str(Listing::print(self, f.alternate()).text())
    }
}

struct Printer<'m> {
    module: &'m Module,
    shows_sources: bool,
    out: String,
    types: TypePrinter<'m>,
    labels: Labels,
    values: SideTable<ValueId, Option<String>>,
    functions: SideTable<FunctionId, Option<String>>,
    constructs: SideTable<InstId, Option<u32>>,
    construct_count: u32,
    block_count: u32,
    inst_offsets: SideTable<InstId, Option<usize>>,
    function_offsets: SideTable<FunctionId, Option<usize>>,
}

impl Printer<'_> {
    fn module(&mut self) -> Result {
        let module = self.module;
        for file in module.source_files().map(|id| module.source_file(id)) {
            if let Some(text) = file.text.as_ref().filter(|_| self.shows_sources) {
                writeln!(self.out, "\nsource {} = {}", quote(&file.name), quote(text))?;
            }
        }
        if module.first_inst(module.root()).is_some() {
            self.out.push('\n');
        }
        for inst in module.insts(module.root()) {
            self.inst(inst, 0)?;
        }
        module.functions().try_for_each(|id| self.function(id))
    }

    fn function(&mut self, id: FunctionId) -> Result {
        let function = &self.module[id];
        self.out.push('\n');
        self.function_offsets[id] = Some(self.out.len());
        self.function_label(id)?;
        self.out.push_str(" = ");
        if let Some(entry) = &function.entry_point {
            write!(self.out, "{} ", stage_and_modes(entry))?;
        }
        self.out.push_str("func(");
        self.params(function.body())?;
        self.out.push_str("):");
        self.types.ty(&mut self.out, function.return_type)?;
        if let Some(entry) = &function.entry_point
            && !entry.output.is_empty()
        {
            write!(self.out, " {}", attributes(&entry.output))?;
        }
        self.location(self.module.function_location(id))?;
        self.out.push_str(" {\n");
        self.block_label(1)?;
        self.block_body(function.body(), 1)?;
        writeln!(self.out, "}}")
    }

    fn location(&mut self, location: Option<SourceLocation>) -> Result {
        let Some(location) = location.filter(|_| self.shows_sources) else {
            return Ok(());
        };
        let file = quote(&self.module.source_file(location.file).name);
        match location.column {
            0 => write!(self.out, " @line({file}, {})", location.line),
            column => write!(self.out, " @line({file}, {}, {column})", location.line),
        }
    }

    fn function_label(&mut self, id: FunctionId) -> Result {
        let name = Some(&self.module[id].name);
        let label = self.functions[id].get_or_insert_with(|| self.labels.named_or_numbered(name));
        write!(self.out, "%{label}")
    }

    fn construct_label(&mut self, construct: InstId) -> Result {
        let number = *self.constructs[construct].get_or_insert_with(|| {
            self.construct_count += 1;
            self.construct_count
        });
        write!(self.out, " ${}{number}", self.module.op(construct).name())
    }

    fn indent(&mut self, depth: usize) {
        self.out.extend(std::iter::repeat_n("  ", depth));
    }

    fn value(&mut self, value: ValueId) -> Result {
        if self.module.is_constant(value) {
            return self.types.constant(&mut self.out, value);
        }
        let name = self.module.name(value);
        let label = self.values[value].get_or_insert_with(|| self.labels.named_or_numbered(name));
        write!(self.out, "%{label}")
    }

    fn typed_value(&mut self, value: ValueId) -> Result {
        self.value(value)?;
        self.out.push(':');
        self.types.ty(&mut self.out, self.module.ty(value))
    }

    fn value_attributes(&mut self, value: ValueId) -> Result {
        match self.module.attributes(value) {
            given if given.is_empty() => Ok(()),
            given => write!(self.out, " {}", attributes(given)),
        }
    }

    fn params(&mut self, block: BlockId) -> Result {
        for (index, &param) in self.module.block_params(block).iter().enumerate() {
            self.out.push_str(if index == 0 { "" } else { ", " });
            self.typed_value(param)?;
            self.value_attributes(param)?;
        }
        Ok(())
    }

    fn block_label(&mut self, depth: usize) -> Result {
        self.indent(depth);
        self.block_count += 1;
        write!(self.out, "$B{}", self.block_count)
    }

    fn block_body(&mut self, block: BlockId, depth: usize) -> Result {
        self.out.push_str(": {\n");
        // Each construct indents twice. Only an invalid module is cut short.
        if depth / 2 <= MAX_NESTING as usize + 1 {
            for inst in self.module.insts(block) {
                self.inst(inst, depth + 1)?;
            }
        }
        self.indent(depth);
        writeln!(self.out, "}}")
    }

    fn inst(&mut self, inst: InstId, depth: usize) -> Result {
        self.inst_offsets[inst] = Some(self.out.len());
        self.indent(depth);
        self.inst_line(inst)?;
        self.location(self.module.source_location(inst))?;
        if self.module.op(inst).is_construct() {
            self.out.push_str(" {\n");
            for (index, &block) in self.module.blocks(inst).iter().enumerate() {
                self.block_label(depth + 1)?;
                self.block_head(block, self.module.cases(inst).get(index))?;
                self.block_body(block, depth + 1)?;
            }
            self.indent(depth);
            self.out.push('}');
        }
        writeln!(self.out)
    }

    fn block_head(&mut self, block: BlockId, case: Option<&Case>) -> Result {
        if !self.module.block_params(block).is_empty() {
            self.out.push('(');
            self.params(block)?;
            self.out.push(')');
        }
        let Some(case) = case else { return Ok(()) };
        let values = case.values.iter().map(u64::to_string);
        let default = case.is_default.then(|| "default".to_string());
        let words: Vec<String> = values.chain(default).collect();
        write!(self.out, " [{}]", words.join(", "))
    }

    /// `%results = op<immediate> label operands !flags [attributes]`
    fn inst_line(&mut self, inst: InstId) -> Result {
        let module = self.module;
        let (op, results) = (module.op(inst), module.results(inst));
        for (index, &result) in results.iter().enumerate() {
            self.typed_value(result)?;
            let is_last = index + 1 == results.len();
            self.out.push_str(if is_last { " = " } else { ", " });
        }
        self.out.push_str(op.name());
        let words = immediate_words(op);
        if !words.is_empty() {
            write!(self.out, "<{}>", words.join(", "))?;
        }
        let mut separator = " ";
        if let Op::Call(callee) = op {
            self.out.push(' ');
            self.function_label(callee)?;
            separator = ", ";
        } else if let Some(construct) = op.target().or(op.is_construct().then_some(inst)) {
            self.construct_label(construct)?;
        }
        for &operand in module.operands(inst) {
            self.out.push_str(std::mem::replace(&mut separator, ", "));
            self.value(operand)?;
        }
        for flag in flag_words(module.flags(inst)) {
            write!(self.out, " !{flag}")?;
        }
        module
            .result(inst)
            .map_or(Ok(()), |result| self.value_attributes(result))
    }
}
