//! The opcodes that are read although the `spirv` crate's grammar is too old to have them.
//!
//! Such an instruction is decoded as [`STAND_IN`], and its number then tells which it is.

use spirv::Op;

pub(super) const STAND_IN: Op = Op::Nop;

#[derive(Clone, Copy, Debug)]
pub(super) enum NewerOp {
    FDot2MixAcc32VALVE = 6916,
    FDot2MixAcc16VALVE = 6917,
    FDot4MixAcc32VALVE = 6918,
}

impl NewerOp {
    pub(super) fn from_u32(opcode: u32) -> Option<Self> {
        use NewerOp::*;
        let all = [FDot2MixAcc32VALVE, FDot2MixAcc16VALVE, FDot4MixAcc32VALVE];
        all.into_iter().find(|&op| op as u32 == opcode)
    }
}
