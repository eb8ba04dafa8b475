//! Functions, blocks and instructions.

use orchil_core_type::{Name, Scalar, TypeId};
use smallvec::SmallVec;

use super::cursor::{flag, integer};
use super::token::{Kind, Spelled, Token, unspell};
use super::{Defined, ParseErrorKind, Parsed, Parser};
use crate::limits::{MAX_INSTRUCTIONS, MAX_NESTING};
use crate::{BlockId, BlockOwner, Case, InstFlags, InstId, Op, Position, ValueId};

/// `%label:type`, before the value exists.
struct Declared<'t> {
    label: Token<'t>,
    ty: TypeId,
}

impl<'t> Parser<'t> {
    pub(super) fn label_name(&self, label: Token<'_>) -> Parsed<Name> {
        match unspell(label.word()) {
            Some(Spelled::Name(name)) => Ok(name),
            Some(Spelled::Blank | Spelled::Number) => Ok(Name::default()),
            None => Err(self.unexpected(label, "a name or a number after `%`")),
        }
    }

    /// `%name = @stage func(parameters):type [attributes] { $B1: { ... } }`
    pub(super) fn function(&mut self) -> Parsed<()> {
        let label = self.advance();
        let Some(&function) = self.functions.get(label.text) else {
            return Err(self.unexpected(label, "a function"));
        };
        self.function = Some(function);
        self.expect("`=`")?;
        let mut entry = match self.next.kind {
            Kind::Attribute => Some(Box::new(self.entry_point()?)),
            _ => None,
        };
        self.expect("`func`")?;
        let body = self.module[function].body();
        self.params(body)?;
        self.expect("`:`")?;
        self.module[function].return_type = self.ty()?;
        if let Some(entry) = &mut entry {
            entry.output = self.optional_attributes()?;
        }
        self.module[function].entry_point = entry;
        let location = self.optional_location()?;
        self.module.set_function_location(function, location);
        self.expect("`{`")?;
        self.take(Kind::Place, "a block")?;
        self.open_block()?;
        self.instructions(body)?;
        self.function = None;
        self.expect("`}`")
    }

    /// The instructions of a function's body at any depth, and its closing brace.
    /// It leaves a block through the block's owner, so it needs neither recursion nor a stack.
    fn instructions(&mut self, body: BlockId) -> Parsed<()> {
        let (mut block, mut depth) = (body, 0);
        loop {
            let construct = if self.eat("}") {
                match self.module.owner(block) {
                    BlockOwner::Construct(construct) => construct,
                    _ => return Ok(()),
                }
            } else {
                let inst = self.instruction(block)?;
                if !self.module.op(inst).is_construct() {
                    continue;
                }
                depth += 1;
                self.within(depth, MAX_NESTING as usize, "the nesting of control flow")?;
                self.expect("`{`")?;
                inst
            };
            if self.eat("}") {
                depth -= 1;
                block = self.module.parent(construct).unwrap_or(body);
            } else {
                block = self.block_head(construct)?;
            }
        }
    }

    /// `$B2(parameters) [cases]: {`
    fn block_head(&mut self, construct: InstId) -> Parsed<BlockId> {
        self.take(Kind::Place, "a block or `}`")?;
        let mut params = Vec::new();
        if self.eat("(") {
            self.list("`)`", |parser| {
                params.push(parser.declared()?);
                Ok(())
            })?;
        }
        let block = match self.module.op(construct) {
            Op::Switch => {
                let case = self.case(construct)?;
                self.module.add_case(construct, case)
            }
            _ => self.module.add_block(construct),
        };
        for param in params {
            let value = self.module.add_block_param(block, param.ty);
            self.define(param.label, value)?;
        }
        self.open_block()?;
        Ok(block)
    }

    fn open_block(&mut self) -> Parsed<()> {
        self.expect("`:`")?;
        self.expect("`{`")
    }

    fn case(&mut self, switch: InstId) -> Parsed<Case> {
        let selector = self.module.operands(switch).first();
        let scalar = selector.and_then(|&value| self.module.ty(value).as_scalar());
        let scalar = scalar.unwrap_or(Scalar::U64);
        let bits = |text: &str| match integer(text)? {
            number @ 0.. => Some(number as u64),
            number => {
                let bits = number as u64 & scalar.mask();
                (i128::from(scalar.sign_extend(bits)) == number).then_some(bits)
            }
        };
        let mut case = Case::default();
        self.expect("`[`")?;
        self.list("`]`", |parser| {
            match parser.eat("default") {
                true => case.is_default = true,
                false => case.values.push(parser.read("a case or `default`", bits)?),
            }
            Ok(())
        })?;
        Ok(case)
    }

    fn params(&mut self, body: BlockId) -> Parsed<()> {
        self.expect("`(`")?;
        self.list("`)`", |parser| {
            let param = parser.declared()?;
            let value = parser.module.add_block_param(body, param.ty);
            parser.define(param.label, value)?;
            parser.value_attributes(value)
        })
    }

    fn value_attributes(&mut self, value: ValueId) -> Parsed<()> {
        let attributes = self.optional_attributes()?;
        if !attributes.is_empty() {
            self.module.set_attributes(value, attributes);
        }
        Ok(())
    }

    fn declared(&mut self) -> Parsed<Declared<'t>> {
        let label = self.take(Kind::Label, "a label such as `%x`")?;
        self.expect("`:`")?;
        let ty = self.ty()?;
        Ok(Declared { label, ty })
    }

    /// Binds a label. A label of an earlier function may be used again.
    fn define(&mut self, label: Token<'t>, value: ValueId) -> Parsed<()> {
        let name = self.label_name(label)?;
        self.module.set_name(value, name);
        let earlier = self.values.insert(label.text, self.defined(value));
        self.check_fresh(label, earlier)
    }

    fn defined<T>(&self, item: T) -> Defined<T> {
        let function = self.function;
        Defined { item, function }
    }

    fn check_fresh<T>(&self, label: Token<'_>, earlier: Option<Defined<T>>) -> Parsed<()> {
        match earlier.is_some_and(|it| it.function.is_none() || it.function == self.function) {
            true => Err(self.fail(label, ParseErrorKind::Repeated(label.shown()))),
            false => Ok(()),
        }
    }

    /// `%results = op<immediate> label operands !flags [attributes] @line(...)`, without any blocks.
    pub(super) fn instruction(&mut self, block: BlockId) -> Parsed<InstId> {
        let count = self.module.inst_count() + 1;
        self.within(count, MAX_INSTRUCTIONS, "the number of instructions")?;
        let mut results = SmallVec::<[Declared<'t>; 1]>::new();
        if self.next.kind == Kind::Label {
            self.list("`=`", |parser| {
                results.push(parser.declared()?);
                Ok(())
            })?;
        }
        let op = self.op()?;
        if let (false, Some(extra)) = (op.is_construct(), results.get(1)) {
            return Err(self.unexpected(extra.label, "at most one result for this op"));
        }
        let place = match op.is_construct() {
            true => Some(self.take(Kind::Place, "a label such as `$if1`")?),
            false => None,
        };
        let operands = self.operands(op)?;
        let inst = self.module.create_inst(op, TypeId::VOID, &operands);
        self.module.place(inst, Position::End(block));
        if let Some(label) = place {
            let earlier = self.constructs.insert(label.text, self.defined(inst));
            self.check_fresh(label, earlier)?;
        }
        for result in results {
            let value = self.module.add_result(inst, result.ty);
            self.define(result.label, value)?;
        }
        self.qualifiers(inst)?;
        let location = self.optional_location()?;
        self.module.set_source_location(inst, location);
        let has_ended = self.next.starts_line || matches!(self.next.text, "" | "}");
        match has_ended || op.is_construct() {
            true => Ok(inst),
            false => Err(self.unexpected(self.next, "the end of the line")),
        }
    }

    fn qualifiers(&mut self, inst: InstId) -> Parsed<()> {
        let mut flags = InstFlags::empty();
        while self.continues_with(Kind::Flag) {
            flags |= self.read("a flag such as `!precise`", |text| flag(&text[1..]))?;
        }
        self.module.set_flags(inst, flags);
        match self.module.result(inst) {
            Some(result) => self.value_attributes(result),
            None => Ok(()),
        }
    }

    fn operands(&mut self, op: Op) -> Parsed<SmallVec<[ValueId; 8]>> {
        let mut operands = SmallVec::new();
        let value_kinds = [Kind::Label, Kind::Number, Kind::Word];
        let mut has_more = match op {
            Op::Call(_) => self.eat(","),
            _ => value_kinds.iter().any(|&kind| self.continues_with(kind)),
        };
        while has_more {
            operands.push(self.operand()?);
            has_more = self.eat(",");
        }
        Ok(operands)
    }

    fn operand(&mut self) -> Parsed<ValueId> {
        if self.next.kind != Kind::Label {
            return self.constant(0);
        }
        let label = self.advance();
        match self.values.get(label.text) {
            Some(value) => Ok(value.item),
            None => Err(self.fail(label, ParseErrorKind::Undefined(label.shown()))),
        }
    }
}
