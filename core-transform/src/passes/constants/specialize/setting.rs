//! The values that a user gives to specialization constants.

use std::fmt;
use std::str::FromStr;

use orchil_core_ir::eval::Lanes;
use orchil_core_ir::{Module, Scalar, ValueId};

use crate::Error;

/// Names a specialization constant. As text, a number is an id and anything else a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Selector {
    /// By its `SpecId`.
    Id(u32),
    /// By its name in the source.
    Name(String),
}

/// A value for a constant of any scalar type that can hold it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Literal {
    /// For a boolean.
    Bool(bool),
    /// For an integer or a float. A boolean takes 0 and 1.
    Integer(i128),
    /// For a float.
    Float(f64),
}

/// One constant and its value. As text it is `3=1.5` or `use_fog=true`.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Which constant.
    pub constant: Selector,
    /// Its value.
    pub value: Literal,
}

impl Selector {
    /// Whether it names this specialization constant.
    pub fn selects(&self, module: &Module, constant: ValueId) -> bool {
        match self {
            Self::Id(id) => module.attributes(constant).spec_id == Some(*id),
            Self::Name(name) => module.name(constant).is_some_and(|own| own == name),
        }
    }
}

impl Literal {
    /// The bits of this value as a `scalar`, if that can hold it.
    pub(super) fn bits(self, scalar: Scalar) -> Option<u64> {
        let float = |number: f64| {
            let nearest = Lanes::from_floats(scalar, 1, |_| number);
            (nearest.float(0).is_finite() == number.is_finite()).then(|| nearest.bits(0))
        };
        match self {
            Self::Bool(truth) => (scalar == Scalar::Bool).then_some(truth.into()),
            Self::Float(number) if scalar.is_float() => float(number),
            Self::Float(_) => None,
            Self::Integer(number) if scalar.is_float() => float(number as f64),
            Self::Integer(number) => {
                let wrapped = Lanes::single(scalar, number as u64);
                (wrapped.integer(0) == number).then(|| wrapped.bits(0))
            }
        }
    }
}

impl From<&str> for Selector {
    fn from(text: &str) -> Self {
        text.parse().map_or(Self::Name(text.into()), Self::Id)
    }
}

impl FromStr for Literal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let hexadecimal = || i128::from_str_radix(text.strip_prefix("0x")?, 16).ok();
        let literal = (text.parse().ok().map(Self::Bool))
            .or_else(|| text.parse().ok().or_else(hexadecimal).map(Self::Integer))
            .or_else(|| text.parse().ok().map(Self::Float));
        literal.ok_or_else(|| Error::Option(format!("{text:?} is not true, false or a number")))
    }
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let Some((constant, value)) = text.rsplit_once('=') else {
            let advice = "write ID=VALUE or NAME=VALUE";
            return Err(Error::Option(format!("{text:?} has no value: {advice}")));
        };
        Ok(Self {
            constant: constant.trim().into(),
            value: value.trim().parse()?,
        })
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "{id}"),
            Self::Name(name) => f.write_str(name),
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.constant, self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bits(text: &str, scalar: Scalar) -> Option<u64> {
        text.parse::<Literal>().unwrap().bits(scalar)
    }

    #[test]
    fn a_value_must_fit_the_type() {
        assert_eq!(bits("-1", Scalar::I16), Some(0xffff));
        assert_eq!(bits("0xff", Scalar::U8), Some(0xff));
        assert_eq!(bits("2", Scalar::F32), Some(0x4000_0000));
        assert_eq!(bits("1", Scalar::Bool), Some(1));
        assert_eq!(bits("2", Scalar::Bool), None);
        assert_eq!(bits("-1", Scalar::U32), None);
        assert_eq!(bits("1.5", Scalar::I32), None);
        assert_eq!(bits("1e6", Scalar::F16), None);
        assert_eq!(bits("true", Scalar::U32), None);
    }

    #[test]
    fn a_setting_names_an_id_or_a_name() {
        let constant = |text: &str| text.parse::<Setting>().map(|setting| setting.constant);
        assert_eq!(constant("3 = 1.5"), Ok(Selector::Id(3)));
        assert_eq!(constant("fog=true"), Ok(Selector::Name("fog".into())));
        assert!(constant("fog").is_err());
        assert!(constant("fog=yes").is_err());
    }
}
