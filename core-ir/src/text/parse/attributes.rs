//! Attributes and execution modes.

use super::cursor::flag;
use super::token::{Kind, Token};
use super::{ParseErrorKind, Parsed, Parser};
use crate::{
    Attributes, Binding, Builtin, DepthMode, DerivativeGroup, DialectValue, EntryPoint, Extent,
    Interlock, Interpolation, Modes, Primitive, Sampling, Spacing, Stage, Supplied, Winding,
};

impl Parser<'_> {
    /// `[@location(0), @flat]`, if the current line goes on with that.
    pub(super) fn optional_attributes(&mut self) -> Parsed<Attributes> {
        match self.next.text == "[" && !self.next.starts_line {
            true => self.attributes(0),
            false => Ok(Attributes::default()),
        }
    }

    fn attributes(&mut self, depth: u32) -> Parsed<Attributes> {
        self.within_type_depth(depth)?;
        self.expect("`[`")?;
        let mut all = Attributes::default();
        self.list("`]`", |parser| {
            if !parser.eat("@members") {
                return parser.attribute(&mut all);
            }
            parser.expect("`(`")?;
            parser.list("`)`", |parser| {
                all.members.push(parser.attributes(depth + 1)?);
                Ok(())
            })
        })?;
        Ok(all)
    }

    fn attribute(&mut self, all: &mut Attributes) -> Parsed<()> {
        let at = self.take(Kind::Attribute, "an attribute")?;
        match at.word() {
            "location" => self.valued(at, &mut all.location, Self::number),
            "component" => self.valued(at, &mut all.component, Self::number),
            "blend_source" => self.valued(at, &mut all.blend_source, Self::number),
            "color" => self.valued(at, &mut all.color, Self::number),
            "stream" => self.valued(at, &mut all.stream, Self::number),
            "xfb_buffer" => self.valued(at, &mut all.xfb_buffer, Self::number),
            "xfb_stride" => self.valued(at, &mut all.xfb_stride, Self::number),
            "xfb_offset" => self.valued(at, &mut all.xfb_offset, Self::number),
            "binding" => self.valued(at, &mut all.binding, Self::binding),
            "input_attachment" => self.valued(at, &mut all.input_attachment, Self::number),
            "spec_id" => self.valued(at, &mut all.spec_id, Self::number),
            "semantic" => self.valued(at, &mut all.semantic, Self::quoted),
            "supplied" => self.chosen(at, &mut all.supplied, Supplied::from_name),
            word => {
                if let Some(builtin) = Builtin::from_name(word) {
                    self.set_once(at, &mut all.builtin, builtin)
                } else if let Some(interpolation) = Interpolation::from_name(word) {
                    self.set_once(at, &mut all.interpolation, interpolation)
                } else if let Some(sampling) = Sampling::from_name(word) {
                    self.set_once(at, &mut all.sampling, sampling)
                } else if let Some(flag) = flag(word) {
                    all.flags.insert(flag);
                    Ok(())
                } else {
                    self.dialect_value(at, &mut all.dialect, "an attribute")
                }
            }
        }
    }

    /// `@compute @workgroup_size(8, 8, 1)`.
    pub(super) fn entry_point(&mut self) -> Parsed<EntryPoint> {
        let stage = self.read("a stage", |text| Stage::from_name(text.strip_prefix('@')?))?;
        let mut entry = EntryPoint::new(stage);
        while self.next.kind == Kind::Attribute {
            self.mode(&mut entry.modes)?;
        }
        Ok(entry)
    }

    fn mode(&mut self, all: &mut Modes) -> Parsed<()> {
        let at = self.advance();
        match at.word() {
            "workgroup_size" => self.valued(at, &mut all.workgroup_size, Self::workgroup_size),
            "input_primitive" => self.chosen(at, &mut all.input_primitive, Primitive::from_name),
            "output_primitive" => self.chosen(at, &mut all.output_primitive, Primitive::from_name),
            "output_vertices" => self.valued(at, &mut all.output_vertices, Self::number),
            "output_primitives" => self.valued(at, &mut all.output_primitives, Self::number),
            "invocations" => self.valued(at, &mut all.invocations, Self::number),
            "spacing" => self.chosen(at, &mut all.spacing, Spacing::from_name),
            "winding" => self.chosen(at, &mut all.winding, Winding::from_name),
            "depth" => self.chosen(at, &mut all.depth, DepthMode::from_name),
            "interlock" => self.chosen(at, &mut all.interlock, Interlock::from_name),
            "derivative_group" => {
                self.chosen(at, &mut all.derivative_group, DerivativeGroup::from_name)
            }
            word => match flag(word) {
                Some(flag) => {
                    all.flags.insert(flag);
                    Ok(())
                }
                None => self.dialect_value(at, &mut all.dialect, "an execution mode"),
            },
        }
    }

    fn binding(&mut self) -> Parsed<Binding> {
        let set = self.number()?;
        self.expect("`,`")?;
        Ok(Binding::new(set, self.number()?))
    }

    fn workgroup_size(&mut self) -> Parsed<[Extent; 3]> {
        let x = self.extent()?;
        self.expect("`,`")?;
        let y = self.extent()?;
        self.expect("`,`")?;
        Ok([x, y, self.extent()?])
    }

    fn dialect_value(
        &mut self,
        at: Token<'_>,
        all: &mut Vec<DialectValue>,
        expected: &'static str,
    ) -> Parsed<()> {
        let mut declared = self.dialects.iter().flat_map(|dialect| dialect.attributes);
        let Some(&attribute) = declared.find(|attribute| attribute.name == at.word()) else {
            return Err(self.unknown(at, expected));
        };
        let value = self.in_parentheses(Self::number)?;
        all.push(DialectValue { attribute, value });
        Ok(())
    }

    fn set_once<T>(&self, at: Token<'_>, field: &mut Option<T>, value: T) -> Parsed<()> {
        if field.replace(value).is_none() {
            return Ok(());
        }
        let what = format!("an attribute of the kind of {}", at.shown());
        Err(self.fail(at, ParseErrorKind::Repeated(what)))
    }

    /// An attribute whose value stands in parentheses.
    fn valued<T>(
        &mut self,
        at: Token<'_>,
        field: &mut Option<T>,
        value: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<()> {
        let value = self.in_parentheses(value)?;
        self.set_once(at, field, value)
    }

    /// An attribute whose value is one of an enum's names.
    fn chosen<T>(
        &mut self,
        at: Token<'_>,
        field: &mut Option<T>,
        from_name: fn(&str) -> Option<T>,
    ) -> Parsed<()> {
        self.valued(at, field, |parser| {
            parser.read("one of this attribute's values", from_name)
        })
    }
}
