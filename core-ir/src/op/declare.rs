//! The macro that turns the table of ops into enums, descriptions and builder methods.

macro_rules! ops {
    (
        values {$(
            $(#[$value_doc:meta])*
            $value:ident = $method:ident($($operand:ident),*): $value_rule:expr, $value_effects:expr;
        )*}
        others {$(
            $(#[$other_doc:meta])*
            $other:ident = $other_name:literal: $other_rule:expr, $other_effects:expr;
        )*}
        immediates {$(
            $(#[$holder_doc:meta])*
            $holder:ident($payload:ty) = $holder_name:literal: $holder_rule:expr, $holder_effects:expr;
        )*}
        // These follow `Dialect`, whose discriminant is part of the public API.
        later_immediates {$(
            $(#[$later_doc:meta])*
            $later:ident($later_payload:ty) = $later_name:literal: $later_rule:expr, $later_effects:expr;
        )*}
    ) => {
        /// What an instruction does.
        #[derive(Clone, Copy, Debug, Eq)]
        #[non_exhaustive]
        #[repr(u8)]
        pub enum Op {
            $($(#[$value_doc])* $value,)*
            $($(#[$other_doc])* $other,)*
            $($(#[$holder_doc])* $holder($payload),)*
            /// An op that a dialect declares.
            Dialect(&'static DialectOp),
            $($(#[$later_doc])* $later($later_payload),)*
        }

        /// An [`Op`] without its immediate.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Opcode {
            $($(#[$value_doc])* $value,)*
            $($(#[$other_doc])* $other,)*
            $($(#[$holder_doc])* $holder,)*
            /// Any op of any dialect.
            Dialect,
            $($(#[$later_doc])* $later,)*
        }

        /// The row of each opcode. That of `Dialect` only fills its place.
        static OPS: [OpInfo; Opcode::COUNT] = [
            $(OpInfo::new(stringify!($method), $value_effects, $value_rule),)*
            $(OpInfo::new($other_name, $other_effects, $other_rule),)*
            $(OpInfo::new($holder_name, $holder_effects, $holder_rule),)*
            OpInfo::new("", ANY_DIALECT, COMMAND),
            $(OpInfo::new($later_name, $later_effects, $later_rule),)*
        ];

        /// The effects of each opcode, copied out of the table so that they lie in few cache lines.
        pub(super) static EFFECTS: [Effects; Opcode::COUNT] = [
            $($value_effects,)* $($other_effects,)* $($holder_effects,)*
            ANY_DIALECT, $($later_effects,)*
        ];

        impl Opcode {
            /// Every core opcode.
            pub const ALL: &'static [Self] =
                &[$(Self::$value,)* $(Self::$other,)* $(Self::$holder,)* $(Self::$later,)*];

            /// The length of a table with an entry for each opcode, `Dialect` included.
            pub const COUNT: usize = Self::ALL.len() + 1;

            /// The core opcode with this spelling.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($method) => Some(Self::$value),)*
                    $($other_name => Some(Self::$other),)*
                    $($holder_name => Some(Self::$holder),)*
                    $($later_name => Some(Self::$later),)*
                    _ => None,
                }
            }

            /// Whether its ops carry an immediate. Those of dialects count as doing so.
            #[inline]
            pub const fn has_immediate(self) -> bool {
                matches!(self, $(Self::$holder |)* Self::Dialect $(| Self::$later)*)
            }

            /// The op, if it needs no immediate.
            #[inline]
            pub const fn plain(self) -> Option<Op> {
                match self {
                    $(Self::$value => Some(Op::$value),)*
                    $(Self::$other => Some(Op::$other),)*
                    _ => None,
                }
            }
        }

        impl Op {
            /// The op without its immediate.
            #[inline]
            pub const fn code(self) -> Opcode {
                match self {
                    $(Self::$value => Opcode::$value,)*
                    $(Self::$other => Opcode::$other,)*
                    $(Self::$holder(_) => Opcode::$holder,)*
                    Self::Dialect(_) => Opcode::Dialect,
                    $(Self::$later(_) => Opcode::$later,)*
                }
            }

            /// The op's row of the table.
            #[inline]
            pub fn info(self) -> &'static OpInfo {
                match self {
                    Self::Dialect(op) => &op.info,
                    _ => &OPS[self.code() as usize],
                }
            }
        }

        // Unlike a derived `PartialEq`, this compiles to one comparison when either side is a
        // constant op without an immediate.
        impl PartialEq for Op {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                fn immediates_match(a: &Op, b: &Op) -> bool {
                    match (a, b) {
                        $((Op::$holder(a), Op::$holder(b)) => a == b,)*
                        (Op::Dialect(a), Op::Dialect(b)) => a == b,
                        $((Op::$later(a), Op::$later(b)) => a == b,)*
                        _ => true,
                    }
                }
                self.code() == other.code()
                    && (!other.code().has_immediate() || immediates_match(self, other))
            }
        }

        impl std::hash::Hash for Op {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.code().hash(state);
                match self {
                    $(Self::$holder(immediate) => immediate.hash(state),)*
                    Self::Dialect(op) => op.hash(state),
                    $(Self::$later(immediate) => immediate.hash(state),)*
                    _ => {}
                }
            }
        }

        impl Builder<'_> {$(
            $(#[$value_doc])*
            pub fn $method(&mut self, $($operand: impl IntoValue),*) -> ValueId {
                let operands = [$($operand.into_value(self.module)),*];
                self.op(Op::$value, &operands)
            }
        )*}
    };
}

pub(super) use ops;
