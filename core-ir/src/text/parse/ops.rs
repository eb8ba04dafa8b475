//! An op's name, with its immediate or the label that it names.

use bitflags::Flags;
use orchil_core_type::ExtentKey;

use super::cursor::flag;
use super::token::{Kind, Token};
use super::{ParseErrorKind, Parsed, Parser};
use crate::{
    Atomic, AtomicOp, Barrier, ComponentOp, InstId, Op, Opcode, Precision, RayQueryField,
    Reduction, ScanMode, Scope, SubgroupScan, Swizzle,
};

fn swizzle(letters: &str) -> Option<Swizzle> {
    let index = |letter| "xyzw".find(letter).map(|index| index as u8);
    Swizzle::new(&letters.chars().map(index).collect::<Option<Vec<u8>>>()?)
}

impl Parser<'_> {
    pub(super) fn op(&mut self) -> Parsed<Op> {
        let name = self.take(Kind::Word, "an instruction")?;
        let Some(opcode) = Opcode::from_name(name.text) else {
            let mut declared = self.dialects.iter().flat_map(|dialect| dialect.ops);
            return match declared.find(|op| op.info.name == name.text) {
                Some(op) => Ok(Op::Dialect(op)),
                None => Err(self.unknown(name, "an op")),
            };
        };
        if let Some(op) = opcode.plain() {
            return Ok(op);
        }
        match opcode {
            Opcode::Call => self.callee(),
            Opcode::Exit => self.target().map(Op::Exit),
            Opcode::Continue => self.target().map(Op::Continue),
            Opcode::NextIteration => self.target().map(Op::NextIteration),
            Opcode::BreakIf => self.target().map(Op::BreakIf),
            Opcode::Fallthrough => self.target().map(Op::Fallthrough),
            Opcode::ImageSample => self.flags_after("<").map(Op::ImageSample),
            Opcode::ImageGather => self.flags_after("<").map(Op::ImageGather),
            Opcode::ImageLoad => self.flags_after("<").map(Op::ImageLoad),
            Opcode::CooperativeMulAdd => self.flags_after("<").map(Op::CooperativeMulAdd),
            Opcode::ImageStore => self.flags_after("<").map(Op::ImageStore),
            _ => {
                self.expect("`<`")?;
                self.immediate(name, opcode)
            }
        }
    }

    fn callee(&mut self) -> Parsed<Op> {
        let label = self.take(Kind::Label, "a function")?;
        match self.functions.get(label.text) {
            Some(&function) => Ok(Op::Call(function)),
            None => Err(self.fail(label, ParseErrorKind::Undefined(label.shown()))),
        }
    }

    fn target(&mut self) -> Parsed<InstId> {
        let label = self.take(Kind::Place, "the label of a construct")?;
        match self.constructs.get(label.text) {
            Some(construct) => Ok(construct.item),
            None => Err(self.fail(label, ParseErrorKind::Undefined(label.shown()))),
        }
    }

    /// What follows `<`, up to and including `>`.
    fn immediate(&mut self, name: Token<'_>, opcode: Opcode) -> Parsed<Op> {
        let op = match opcode {
            Opcode::Extent => Op::Extent(ExtentKey(self.number()?)),
            Opcode::Dereference => Op::Dereference(self.number()?),
            Opcode::StepAddress => Op::StepAddress(self.number()?),
            Opcode::CooperativeLoad => Op::CooperativeLoad(self.major()?),
            Opcode::CooperativeStore => Op::CooperativeStore(self.major()?),
            Opcode::CooperativeComponents => {
                Op::CooperativeComponents(self.read("an op on components", ComponentOp::from_name)?)
            }
            Opcode::Swizzle => Op::Swizzle(self.read("one to four of `xyzw`", swizzle)?),
            Opcode::Dpdx => Op::Dpdx(self.precision()?),
            Opcode::Dpdy => Op::Dpdy(self.precision()?),
            Opcode::Fwidth => Op::Fwidth(self.precision()?),
            Opcode::ReadClock => Op::ReadClock(self.scope()?),
            Opcode::RayQueryCandidate => Op::RayQueryCandidate(self.ray_query_field()?),
            Opcode::RayQueryCommitted => Op::RayQueryCommitted(self.ray_query_field()?),
            Opcode::SubgroupScan => {
                let reduction = self.read("a reduction", Reduction::from_name)?;
                self.expect("`,`")?;
                let mode = self.read("a scan mode", ScanMode::from_name)?;
                Op::SubgroupScan(SubgroupScan { reduction, mode })
            }
            Opcode::Atomic => return self.atomic().map(Op::Atomic),
            Opcode::Barrier => return self.barrier().map(Op::Barrier),
            _ => return Err(self.unexpected(name, "an op that has a text form")),
        };
        self.expect("`>`")?;
        Ok(op)
    }

    fn atomic(&mut self) -> Parsed<Atomic> {
        let op = self.read("an atomic operation", AtomicOp::from_name)?;
        self.expect("`,`")?;
        Ok(Atomic {
            op,
            scope: self.scope()?,
            semantics: self.closing_flags()?,
        })
    }

    fn barrier(&mut self) -> Parsed<Barrier> {
        let execution = self.scope()?;
        self.expect("`,`")?;
        Ok(Barrier {
            execution,
            memory: self.scope()?,
            semantics: self.closing_flags()?,
        })
    }

    fn precision(&mut self) -> Parsed<Precision> {
        self.read("`default`, `coarse` or `fine`", Precision::from_name)
    }

    fn scope(&mut self) -> Parsed<Scope> {
        self.read("a scope", Scope::from_name)
    }

    fn ray_query_field(&mut self) -> Parsed<RayQueryField> {
        self.read("a field of a ray query", RayQueryField::from_name)
    }

    /// `>`, or a comma, flags and `>`.
    fn closing_flags<F: Flags>(&mut self) -> Parsed<F> {
        if self.next.text != "," {
            self.expect("`>`")?;
            return Ok(F::empty());
        }
        self.flags_after(",")
    }

    /// If `opener` is next, the flags that follow it, and `>`.
    fn flags_after<F: Flags>(&mut self, opener: &str) -> Parsed<F> {
        let mut flags = F::empty();
        if self.eat(opener) {
            self.list("`>`", |parser| {
                flags.insert(parser.read("an option of this op", flag)?);
                Ok(())
            })?;
        }
        Ok(flags)
    }
}
