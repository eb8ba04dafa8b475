//! Types and struct declarations.

use orchil_core_type::{
    Access, AddressSpace, Array, CooperativeMatrix, Dimension, Extent, ExtentKey, Image,
    ImageUsage, Major, Matrix, MatrixLayout, MatrixUse, Member, Name, SamplerKind, Scalar,
    TexelFormat, Type, TypeId,
};

use super::super::labels::is_type_keyword;
use super::token::{Kind, Spelled, Token, unspell};
use super::{ParseErrorKind, Parsed, Parser};
use crate::limits::MAX_TYPE_DEPTH;

fn size_digit(digit: u8) -> u8 {
    digit - b'0'
}

impl Parser<'_> {
    /// `struct Name { member:type @offset(4) ... }`, after the keyword.
    pub(super) fn struct_declaration(&mut self) -> Parsed<()> {
        let label = self.next;
        let name = self.optional_name()?;
        if is_type_keyword(label.text) {
            return Err(self.unexpected(label, "a name that is no keyword, or one in quotes"));
        }
        self.expect("`{`")?;
        let mut members = Vec::new();
        while !self.eat("}") {
            let name = self.optional_name()?;
            self.expect("`:`")?;
            let ty = self.nested_type(1)?;
            let offset = match self.eat("@offset") {
                true => Some(self.in_parentheses(Self::number)?),
                false => None,
            };
            members.push(Member { name, ty, offset });
            self.eat(",");
        }
        let ty = self.module.types.structure(name, members);
        match self.structs.insert(label.text, ty) {
            Some(_) => Err(self.fail(label, ParseErrorKind::Repeated(label.shown()))),
            None => Ok(()),
        }
    }

    fn optional_name(&mut self) -> Parsed<Option<Name>> {
        let token = self.take(Kind::Word, "a name")?;
        match unspell(token.text) {
            Some(Spelled::Name(name)) => Ok(Some(name)),
            Some(Spelled::Blank) => Ok(None),
            _ => Err(self.unexpected(token, "a name")),
        }
    }

    pub(super) fn ty(&mut self) -> Parsed<TypeId> {
        self.nested_type(0)
    }

    pub(super) fn within_type_depth(&self, depth: u32) -> Parsed<()> {
        let what = "the depth of a type";
        self.within(depth as usize, MAX_TYPE_DEPTH as usize, what)
    }

    /// A type that lies within `depth` others.
    fn nested_type(&mut self, depth: u32) -> Parsed<TypeId> {
        self.within_type_depth(depth)?;
        let token = self.take(Kind::Word, "a type")?;
        let ty = match token.text {
            "array" => self.array(depth)?,
            "ptr" => self.pointer(depth)?,
            word => {
                let mut declared = self.dialects.iter().flat_map(|dialect| dialect.types);
                match declared.find(|ty| ty.name == word) {
                    Some(ty) => Type::Dialect(ty, self.type_argument(depth)?),
                    None => self.leaf_type(token)?,
                }
            }
        };
        let ty = self.module.types.intern(ty);
        self.within_type_depth(depth + self.module.types.depth(ty))?;
        Ok(ty)
    }

    fn leaf_type(&mut self, token: Token<'_>) -> Parsed<Type> {
        if let Some(scalar) = Scalar::from_name(token.text) {
            return Ok(Type::Scalar(scalar));
        }
        if let Some(kind) = SamplerKind::from_name(token.text) {
            return Ok(Type::Sampler(kind));
        }
        match token.text.as_bytes() {
            b"void" => Ok(Type::Void),
            b"acceleration_structure" => Ok(Type::AccelerationStructure),
            b"ray_query" => Ok(Type::RayQuery),
            b"cooperative_matrix" if self.next.text == "<" => self.cooperative_matrix(),
            b"image" => self.image().map(Type::Image),
            b"sampled_image" => self.image().map(Type::SampledImage),
            &[b'v', b'e', b'c', width @ b'2'..=b'4'] => {
                self.expect("`<`")?;
                let scalar = self.read("a scalar type", Scalar::from_name)?;
                self.expect("`>`")?;
                Ok(self.module.types[TypeId::vector(scalar, size_digit(width))])
            }
            &[
                b'm',
                b'a',
                b't',
                columns @ b'2'..=b'4',
                b'x',
                rows @ b'2'..=b'4',
            ] => self.matrix(size_digit(columns), size_digit(rows)),
            _ => match self.structs.get(token.text) {
                Some(&ty) => Ok(self.module.types[ty]),
                None => Err(self.unknown(token, "a type, or a struct that is declared above")),
            },
        }
    }

    fn type_argument(&mut self, depth: u32) -> Parsed<Option<TypeId>> {
        if !self.eat("<") {
            return Ok(None);
        }
        let argument = self.nested_type(depth + 1)?;
        self.expect("`>`")?;
        Ok(Some(argument))
    }

    fn matrix(&mut self, columns: u8, rows: u8) -> Parsed<Type> {
        self.expect("`<`")?;
        let scalar = self.read("a float type", |word| {
            Scalar::from_name(word).filter(|scalar| scalar.is_float())
        })?;
        let mut layout = None;
        if self.eat(",") {
            let major = self.major()?;
            let stride = self.in_parentheses(Self::number)?;
            layout = Some(MatrixLayout { stride, major });
        }
        self.expect("`>`")?;
        Ok(Type::Matrix(Matrix {
            scalar,
            columns,
            rows,
            layout,
        }))
    }

    pub(super) fn major(&mut self) -> Parsed<Major> {
        self.read("`column_major` or `row_major`", Major::from_name)
    }

    /// `<f16, 16, 8, a>`. A struct may have the keyword's name, and is never followed by that.
    fn cooperative_matrix(&mut self) -> Parsed<Type> {
        self.expect("`<`")?;
        let scalar = self.read("a scalar type", Scalar::from_name)?;
        self.expect("`,`")?;
        let rows = self.extent()?;
        self.expect("`,`")?;
        let columns = self.extent()?;
        self.expect("`,`")?;
        let usage = self.read("`a`, `b` or `accumulator`", MatrixUse::from_name)?;
        self.expect("`>`")?;
        Ok(Type::CooperativeMatrix(CooperativeMatrix::new(
            scalar, rows, columns, usage,
        )))
    }

    pub(super) fn extent(&mut self) -> Parsed<Extent> {
        if self.eat("open") {
            return Ok(Extent::Open);
        }
        if self.eat("extent") {
            let key = self.in_parentheses(Self::number)?;
            return Ok(Extent::Specialized(ExtentKey(key)));
        }
        self.number().map(Extent::Fixed)
    }

    fn array(&mut self, depth: u32) -> Parsed<Type> {
        self.expect("`<`")?;
        let element = self.nested_type(depth + 1)?;
        self.expect("`,`")?;
        let length = self.extent()?;
        let mut stride = None;
        if self.eat(",") {
            self.expect("`stride`")?;
            stride = Some(self.in_parentheses(Self::number)?);
        }
        self.expect("`>`")?;
        Ok(Type::Array(Array {
            element,
            length,
            stride,
        }))
    }

    fn pointer(&mut self, depth: u32) -> Parsed<Type> {
        self.expect("`<`")?;
        let space = self.read("an address space", AddressSpace::from_name)?;
        self.expect("`,`")?;
        let pointee = self.nested_type(depth + 1)?;
        let access = match self.eat(",") {
            true => self.read("`read`, `write` or `read_write`", Access::from_name)?,
            false => space.default_access(),
        };
        self.expect("`>`")?;
        let ty = self.module.types.pointer_with(space, pointee, access);
        Ok(self.module.types[ty])
    }

    fn image(&mut self) -> Parsed<Image> {
        self.expect("`<`")?;
        let dimension = self.read("an image dimension", Dimension::from_name)?;
        self.expect("`,`")?;
        let mut image = Image::new(dimension, self.read("a scalar type", Scalar::from_name)?);
        self.expect("`,`")?;
        image.usage = self.read("an image usage", ImageUsage::from_name)?;
        while self.eat(",") {
            let expected = "`arrayed`, `multisampled`, `depth` or a texel format";
            self.read(expected, |word| {
                match word {
                    "arrayed" => image.arrayed = true,
                    "multisampled" => image.multisampled = true,
                    "depth" => image.depth = true,
                    _ => image.format = Some(TexelFormat::from_name(word)?),
                }
                Some(())
            })?;
        }
        self.expect("`>`")?;
        Ok(image)
    }
}
