//! Follows pointers and handles: back to where they start, and on to where they end up.

use smallvec::SmallVec;

use super::{Module, Use, ValueId};
use crate::{Op, Opcode};

impl Module {
    /// The pointers that are made from addresses, oldest first. They are to `physical` memory what
    /// variables are to other buffers.
    pub fn dereferenced(&self) -> impl Iterator<Item = ValueId> + '_ {
        let all = self.find_codes(&[Opcode::Dereference]).into_iter();
        all.filter_map(|inst| self.result(inst))
    }

    /// What a chain of `access` and `let` starts from: for a pointer, its variable, its
    /// parameter or its `dereference`.
    #[inline]
    pub fn root_of(&self, mut value: ValueId) -> ValueId {
        while let Some(inst) = self.def(value)
            && matches!(self.op(inst), Op::Access | Op::Let)
            && let Some(&base) = self.operands(inst).first()
        {
            value = base;
        }
        value
    }

    /// The uses of a value and of all that `access` and `let` derive from it, but for those that
    /// only derive more. Their order depends on past edits, so it must not shape output.
    #[inline]
    pub fn final_uses(&self, value: ValueId) -> impl Iterator<Item = Use> + '_ {
        let mut pending = SmallVec::<[ValueId; 16]>::new();
        let mut uses = self.uses(value);
        std::iter::from_fn(move || {
            loop {
                match uses.next() {
                    Some(user) if matches!(self.op(user.inst), Op::Access | Op::Let) => {
                        self.result(user.inst)
                            .into_iter()
                            .for_each(|it| pending.push(it));
                    }
                    Some(user) => return Some(user),
                    None => uses = self.uses(pending.pop()?),
                }
            }
        })
    }
}
