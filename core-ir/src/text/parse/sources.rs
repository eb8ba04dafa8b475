//! Source files and locations.

use orchil_core_type::Name;

use super::token::{Kind, Spelled, unspell};
use super::{Parsed, Parser};
use crate::SourceLocation;

impl Parser<'_> {
    /// `"name" = "text"`, after the word `source`.
    pub(super) fn source_declaration(&mut self) -> Parsed<()> {
        let name = self.quoted()?;
        self.expect("`=`")?;
        let text = self.quoted()?;
        let file = self.module.add_source_file(name);
        self.module.set_source_text(file, text);
        Ok(())
    }

    /// `@line("file", line, column)`, if the current line goes on with that.
    pub(super) fn optional_location(&mut self) -> Parsed<Option<SourceLocation>> {
        if !self.continues_with(Kind::Attribute) || !self.eat("@line") {
            return Ok(None);
        }
        self.in_parentheses(|parser| {
            let name = parser.quoted()?;
            parser.expect("`,`")?;
            let line = parser.number()?;
            let column = if parser.eat(",") { parser.number()? } else { 0 };
            let file = parser.module.add_source_file(name);
            Ok(Some(SourceLocation::new(file, line, column)))
        })
    }

    pub(super) fn quoted(&mut self) -> Parsed<Name> {
        self.read("text in quotes", |text| match unspell(text)? {
            Spelled::Name(name) if text.ends_with('"') => Some(name),
            _ => None,
        })
    }
}
