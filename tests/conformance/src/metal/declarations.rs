//! Reads the structs and the entry point's signature out of MSL, for the checks that C++ cannot make.

use anyhow::{Context, Result, bail};

/// The keyword or attribute before an entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Vertex,
    Fragment,
    Kernel,
    Object,
    Mesh,
}

const STAGES: [(&str, Stage); 5] = [
    ("vertex ", Stage::Vertex),
    ("fragment ", Stage::Fragment),
    ("kernel ", Stage::Kernel),
    ("[[object]] ", Stage::Object),
    ("[[mesh]] ", Stage::Mesh),
];

/// One attribute, such as `buffer(3)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Attribute<'a> {
    pub(super) name: &'a str,
    pub(super) argument: Option<&'a str>,
}

/// A struct member, a parameter or a function constant.
#[derive(Clone, Debug)]
pub(super) struct Declaration<'a> {
    /// The type as written, with any address space and `&`.
    pub(super) ty: &'a str,
    pub(super) name: &'a str,
    pub(super) attributes: Vec<Attribute<'a>>,
    /// The number in a C array's `[n]`, if one follows.
    pub(super) c_array_length: Option<u32>,
}

impl<'a> Declaration<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        let (head, attributes, tail) = match text.split_once("[[") {
            Some((head, rest)) => {
                let (attributes, tail) = rest.split_once("]]").context("unclosed attribute")?;
                (head, parse_attributes(attributes), tail)
            }
            None => {
                let (head, tail) = text.split_at(text.find('[').unwrap_or(text.len()));
                (head, Vec::new(), tail)
            }
        };
        let (ty, name) = (head.trim().rsplit_once(' '))
            .with_context(|| format!("`{text}` is no declaration"))?;
        let brackets = tail.split_once('[').and_then(|(_, it)| it.split_once(']'));
        Ok(Self {
            ty,
            name,
            attributes,
            c_array_length: brackets.and_then(|(length, _)| length.parse().ok()),
        })
    }

    /// The function constant that a line declares, if it declares one.
    pub(super) fn function_constant(line: &'a str) -> Option<Self> {
        let declaration = Self::parse(line.strip_prefix("constant ")?).ok()?;
        declaration.attribute("function_constant")?;
        Some(declaration)
    }

    pub(super) fn attribute(&self, name: &str) -> Option<Attribute<'a>> {
        let mut attributes = self.attributes.iter().copied();
        attributes.find(|attribute| attribute.name == name)
    }

    /// The number in an attribute such as `buffer(3)`.
    pub(super) fn index(&self, name: &str) -> Option<u32> {
        self.attribute(name)?.argument?.parse().ok()
    }

    /// The type without address space and `&` or `*`.
    pub(super) fn referent(&self) -> &'a str {
        let qualifiers = ["const ", "volatile ", "device ", "constant "];
        let strip = |ty: &'a str, word| ty.strip_prefix(word).unwrap_or(ty);
        qualifiers
            .into_iter()
            .fold(self.ty, strip)
            .trim_end_matches(['&', '*'])
    }
}

/// A struct definition.
#[derive(Debug)]
pub(super) struct Struct<'a> {
    pub(super) name: &'a str,
    pub(super) members: Vec<Declaration<'a>>,
}

/// What an MSL file declares.
#[derive(Debug)]
pub(super) struct Declarations<'a> {
    pub(super) structs: Vec<Struct<'a>>,
    pub(super) function_constants: Vec<Declaration<'a>>,
    pub(super) stage: Stage,
    /// The attributes before the stage keyword.
    pub(super) attributes: Vec<Attribute<'a>>,
    pub(super) result: &'a str,
    pub(super) name: &'a str,
    pub(super) parameters: Vec<Declaration<'a>>,
}

impl<'a> Declarations<'a> {
    /// Reads MSL in which each struct, and the one entry point, starts a line.
    pub(super) fn parse(msl: &'a str) -> Result<Self> {
        let mut structs = Vec::new();
        let mut function_constants = Vec::new();
        let mut attributes = Vec::new();
        let mut start = 0;
        for line in msl.split_inclusive('\n') {
            let (mut line, mut rest) = (line, &msl[start..]);
            start += line.len();
            if let Some((list, after)) = line.strip_prefix("[[").and_then(|it| it.split_once("]]"))
                && !matches!(list, "object" | "mesh")
            {
                attributes = parse_attributes(list);
                rest = &rest[line.len() - after.trim_start().len()..];
                line = after.trim_start();
            }
            if let Some(definition) = rest.strip_prefix("struct ") {
                structs.extend(parse_struct(definition)?);
            } else if let Some((word, stage)) = STAGES.iter().find(|row| line.starts_with(row.0)) {
                let (signature, _) = rest[word.len()..].split_once('{').context("no body")?;
                let signature = signature.trim_end().strip_suffix(')').context("no `)`")?;
                let (head, parameters) = signature.split_once('(').context("no parameters")?;
                let head = Declaration::parse(head)?;
                return Ok(Self {
                    structs,
                    function_constants,
                    stage: *stage,
                    attributes,
                    result: head.ty,
                    name: head.name,
                    parameters: parse_list(split_arguments(parameters))?,
                });
            }
            if !line.is_empty() {
                attributes.clear();
            }
            function_constants.extend(Declaration::function_constant(line));
        }
        bail!("no entry point")
    }

    pub(super) fn find_struct(&self, name: &str) -> Option<&Struct<'a>> {
        self.structs.iter().find(|found| found.name == name)
    }
}

/// The vertex and the primitive type in `mesh<V, P, …>`.
pub(super) fn mesh_parts(ty: &str) -> Option<(&str, &str)> {
    let mut arguments = ty.strip_prefix("mesh<")?.split(", ");
    arguments.next().zip(arguments.next())
}

/// The element type and the length in `array<T, N>`.
pub(super) fn array_parts(ty: &str) -> Option<(&str, u32)> {
    let arguments = ty.strip_prefix("array<")?.strip_suffix('>')?;
    let (element, length) = arguments.rsplit_once(", ")?;
    Some((element, length.parse().ok()?))
}

/// A struct of data members. Those with functions, which only other translators write, are left out.
fn parse_struct(definition: &str) -> Result<Option<Struct<'_>>> {
    let (name, rest) = definition.split_once('{').context("struct has no body")?;
    let (body, _) = rest.split_once('}').context("unclosed struct")?;
    if body.contains('{') || name.contains(';') {
        return Ok(None);
    }
    Ok(Some(Struct {
        name: name
            .split_whitespace()
            .last()
            .context("struct has no name")?,
        members: parse_list(body.split(';').collect())?,
    }))
}

fn parse_list(parts: Vec<&str>) -> Result<Vec<Declaration<'_>>> {
    let parts = parts.into_iter().filter(|part| !part.trim().is_empty());
    parts.map(Declaration::parse).collect()
}

fn parse_attributes(list: &str) -> Vec<Attribute<'_>> {
    let mut attributes = Vec::new();
    for text in split_arguments(list) {
        let call = text.trim().trim_end_matches(')').split_once('(');
        attributes.push(Attribute {
            name: call.map_or(text.trim(), |(name, _)| name),
            argument: call.map(|(_, argument)| argument),
        });
    }
    attributes
}

/// Splits at the commas that are in no brackets.
fn split_arguments(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |character| {
        match character {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    };
    list.split(is_separator).collect()
}
