//! The lines before the first declaration.

use orchil_core_ir::{InstFlags, Op, Opcode};

use super::Printer;
use crate::dialect::{SAFE_MATH, VOLATILE_ZERO};

impl Printer<'_> {
    pub(super) fn preamble(&mut self) {
        let module = self.module;
        // The pragmas come first, so that they also hold for the inline functions of the header.
        let is_precise = !module.find_flagged(InstFlags::PRECISE).is_empty();
        if is_precise || self.has_dialect_mode(&SAFE_MATH) {
            self.code.push("#pragma METAL fp math_mode(safe)\n");
        }
        if is_precise {
            self.code.push("#pragma METAL fp contract(off)\n");
        }
        self.code
            .push("#include <metal_stdlib>\n\nusing namespace metal;\n");
        let is_zero = |inst| module.op(inst) == Op::Dialect(&VOLATILE_ZERO);
        if !module.find_where(&[Opcode::Dialect], is_zero).is_empty() {
            self.code
                .push("\nstatic volatile constexpr constant uint volatile_zero = 0u;\n");
        }
    }
}
