//! Turns the offsets and strides in a SPIR-V binary into `static_assert`s on the MSL structs.
//!
//! It reads the binary by itself, so that a fault in Orchil's reader cannot hide one in the writer.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use orchil::Binding;
use spirv::{Decoration, Op, StorageClass};

use super::declarations::{Declaration, Declarations, array_parts};
use crate::binary::Binary;

/// How a SPIR-V module names a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Descriptor(Binding),
    PushConstants,
}

/// What a decoration applies to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Decorated {
    id: u32,
    member: Option<u32>,
}

struct Definition {
    op: Op,
    /// The operands, without the result id.
    operands: Vec<u32>,
}

/// The types, constants, variables and decorations of a module.
#[derive(Default)]
pub(super) struct Layouts {
    definitions: HashMap<u32, Definition>,
    decorations: HashMap<(Decorated, Decoration), u32>,
    variables: Vec<u32>,
}

impl Layouts {
    pub(super) fn read(binary: &[u8]) -> Result<Self> {
        let mut layouts = Self::default();
        for instruction in Binary::parse_declarations(binary)?.instructions {
            layouts.record(instruction.op, &instruction.operands);
        }
        Ok(layouts)
    }

    fn record(&mut self, op: Op, operands: &[u32]) {
        let mut decorate = |id, member, decoration, arguments: &[u32]| {
            if let Some(decoration) = Decoration::from_u32(decoration) {
                let value = arguments.first().copied().unwrap_or(0);
                let key = (Decorated { id, member }, decoration);
                self.decorations.insert(key, value);
            }
        };
        let (id, operands) = match (op, operands) {
            (Op::Decorate, [id, kind, rest @ ..]) => return decorate(*id, None, *kind, rest),
            (Op::MemberDecorate, [id, member, kind, rest @ ..]) => {
                return decorate(*id, Some(*member), *kind, rest);
            }
            (Op::Constant | Op::Variable, [ty, id, rest @ ..]) => (*id, [&[*ty], rest].concat()),
            (_, [id, rest @ ..]) if op.is_type() => (*id, rest.to_vec()),
            _ => return,
        };
        if op == Op::Variable {
            self.variables.push(id);
        }
        self.definitions.insert(id, Definition { op, operands });
    }

    fn decoration(&self, id: u32, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        let key = (Decorated { id, member }, decoration);
        self.decorations.get(&key).copied()
    }

    fn definition(&self, id: u32) -> Result<(Op, &[u32])> {
        let definition = self.definitions.get(&id).context("undefined id")?;
        Ok((definition.op, &definition.operands))
    }

    /// The block type of a variable, if it is the buffer, or array of buffers, that `origin` names.
    fn block_of(&self, variable: u32, origin: Origin) -> Option<u32> {
        let (_, &[pointer, class, ..]) = self.definition(variable).ok()? else {
            return None;
        };
        let number = |decoration| self.decoration(variable, None, decoration);
        let found = match StorageClass::from_u32(class)? {
            StorageClass::PushConstant => Origin::PushConstants,
            StorageClass::Uniform | StorageClass::StorageBuffer => Origin::Descriptor(Binding {
                set: number(Decoration::DescriptorSet)?,
                binding: number(Decoration::Binding)?,
            }),
            _ => return None,
        };
        let mut ty = *self.definition(pointer).ok()?.1.get(1)?;
        while let Ok((Op::TypeArray | Op::TypeRuntimeArray, [element, ..])) = self.definition(ty) {
            ty = *element;
        }
        (found == origin).then_some(ty)
    }

    /// C++ that compiles only if the struct `name` lays out the buffer as the SPIR-V does.
    pub(super) fn assertions(
        &self,
        origin: Origin,
        name: &str,
        shader: &Declarations,
    ) -> Result<String> {
        let mut alternatives = Vec::new();
        let mut failure = anyhow::anyhow!("the SPIR-V has no buffer {origin:?}");
        for block in (self.variables.iter()).filter_map(|id| self.block_of(*id, origin)) {
            let mut comparison = Comparison {
                layouts: self,
                shader,
                conditions: Vec::new(),
            };
            match comparison.compare(block, name, MatrixLayout::default()) {
                Ok(()) => alternatives.push(comparison.conditions),
                Err(error) => failure = error,
            }
        }
        // Variables can share a binding, and the parameter then has the type of one of them.
        let conditions = match alternatives.len() {
            0 => return Err(failure.context(format!("{name} does not mirror {origin:?}"))),
            1 => alternatives.remove(0),
            _ => {
                let all = |conditions: &Vec<String>| format!("({})", conditions.join(" && "));
                vec![
                    alternatives
                        .iter()
                        .map(all)
                        .collect::<Vec<_>>()
                        .join(" || "),
                ]
            }
        };
        let assertion = |condition| format!("static_assert({condition}, \"layout\");\n");
        Ok(conditions.iter().map(assertion).collect())
    }
}

/// The decorations that a struct member gives to the matrices inside it.
#[derive(Clone, Copy, Default)]
struct MatrixLayout {
    stride: u32,
    is_row_major: bool,
}

/// Walks a SPIR-V type and an MSL type side by side.
struct Comparison<'a> {
    layouts: &'a Layouts,
    shader: &'a Declarations<'a>,
    conditions: Vec<String>,
}

impl<'a> Comparison<'a> {
    fn compare(&mut self, id: u32, msl: &'a str, matrices: MatrixLayout) -> Result<()> {
        let (op, operands) = self.layouts.definition(id)?;
        if op == Op::TypeStruct {
            return self.compare_struct(id, operands, msl);
        }
        let msl = self.unwrap(msl)?;
        match (op, operands) {
            (Op::TypeArray, &[element, length]) => {
                let (msl_element, msl_length) = array_parts(msl).context("expected an array")?;
                if let Ok((Op::Constant, &[_, length, ..])) = self.layouts.definition(length) {
                    ensure!(length == msl_length, "{msl} needs {length} elements");
                }
                self.compare_elements(id, element, msl_element, matrices)
            }
            (Op::TypeMatrix, &[column, columns]) => {
                self.compare_matrix(column, columns, msl, matrices)
            }
            // An address is its two words.
            (Op::TypePointer, _) => expect("uint2", msl),
            (Op::TypeVector, &[scalar, count]) => {
                expect(&format!("{}{count}", self.scalar_name(scalar)?), msl)
            }
            _ => expect(self.scalar_name(id)?, msl),
        }
    }

    fn compare_struct(&mut self, id: u32, types: &[u32], name: &'a str) -> Result<()> {
        let layouts = self.layouts;
        let decoration = |member, kind| layouts.decoration(id, Some(member), kind);
        let mut order: Vec<u32> = (0..types.len() as u32).collect();
        order.retain(|member| !self.is_empty(types[*member as usize]));
        order.sort_by_key(|member| decoration(*member, Decoration::Offset));
        let members = self.members(name)?;
        ensure!(members.len() == order.len(), "{name} has the wrong members");
        for (index, member) in order.into_iter().zip(members) {
            let offset = decoration(index, Decoration::Offset).context("no Offset")?;
            self.expect_offset(name, member, offset);
            let matrices = MatrixLayout {
                stride: decoration(index, Decoration::MatrixStride).unwrap_or(0),
                is_row_major: decoration(index, Decoration::RowMajor).is_some(),
            };
            let ty = types[index as usize];
            match layouts.definition(ty)? {
                (Op::TypeRuntimeArray, &[element]) if member.c_array_length.is_some() => {
                    self.compare_elements(ty, element, member.ty, matrices)?;
                }
                // The next member starts in this one's padding, so it is declared as bytes.
                (Op::TypeArray | Op::TypeMatrix | Op::TypeStruct, _)
                    if member.name.contains("_bytes") && member.ty.starts_with("array<uchar,") => {}
                _ => self.compare(ty, member.ty, matrices)?,
            }
        }
        Ok(())
    }

    fn compare_elements(
        &mut self,
        array: u32,
        element: u32,
        msl: &'a str,
        matrices: MatrixLayout,
    ) -> Result<()> {
        let stride = self
            .layouts
            .decoration(array, None, Decoration::ArrayStride);
        self.expect_size(msl, stride.context("no ArrayStride")?);
        self.compare(element, msl, matrices)
    }

    fn compare_matrix(
        &mut self,
        column: u32,
        columns: u32,
        msl: &'a str,
        layout: MatrixLayout,
    ) -> Result<()> {
        let (_, &[scalar, rows]) = self.layouts.definition(column)? else {
            bail!("a column is no vector");
        };
        let scalar = self.scalar_name(scalar)?;
        let (count, length) = match layout.is_row_major {
            true => (rows, columns),
            false => (columns, rows),
        };
        let vector = format!("{scalar}{length}");
        let Some((element, msl_count)) = array_parts(msl) else {
            self.expect_size(&vector, layout.stride);
            return expect(&format!("{scalar}{count}x{length}"), msl);
        };
        ensure!(count == msl_count, "{msl} needs {count} elements");
        self.expect_size(element, layout.stride);
        expect(&vector, self.unwrap(element)?)
    }

    /// The type inside a struct that only adds padding to it, or else the type itself.
    fn unwrap(&mut self, msl: &'a str) -> Result<&'a str> {
        match self.members(msl).as_deref() {
            Err(_) => Ok(msl),
            Ok([only]) => {
                self.expect_offset(msl, only, 0);
                Ok(only.ty)
            }
            Ok(_) => bail!("{msl} should not be a struct"),
        }
    }

    /// The members of an MSL struct, without its padding.
    fn members(&self, name: &str) -> Result<Vec<&'a Declaration<'a>>> {
        let found = self.shader.find_struct(name);
        let members = &found
            .with_context(|| format!("{name} is no struct"))?
            .members;
        let is_padding = |member: &Declaration| {
            member.name.starts_with("padding_") && member.ty.starts_with("array<uchar,")
        };
        Ok(members.iter().filter(|it| !is_padding(it)).collect())
    }

    fn is_empty(&self, ty: u32) -> bool {
        match self.layouts.definition(ty) {
            Ok((Op::TypeStruct, members)) => members.iter().all(|member| self.is_empty(*member)),
            Ok((Op::TypeArray, &[element, _])) => self.is_empty(element),
            _ => false,
        }
    }

    fn scalar_name(&self, id: u32) -> Result<&'static str> {
        Ok(match self.layouts.definition(id)? {
            (Op::TypeFloat, [16]) => "half",
            (Op::TypeFloat, [32]) => "float",
            (Op::TypeInt, &[8, signed]) => ["uchar", "char"][signed as usize],
            (Op::TypeInt, &[16, signed]) => ["ushort", "short"][signed as usize],
            (Op::TypeInt, &[32, signed]) => ["uint", "int"][signed as usize],
            (Op::TypeInt, &[64, signed]) => ["ulong", "long"][signed as usize],
            (op, _) => bail!("Metal has no counterpart of this {op:?}"),
        })
    }

    fn expect_offset(&mut self, name: &str, member: &Declaration, offset: u32) {
        let member = member.name;
        let condition = format!("__builtin_offsetof(struct {name}, {member}) == {offset}");
        self.conditions.push(condition);
    }

    fn expect_size(&mut self, ty: &str, size: u32) {
        self.conditions.push(format!("sizeof({ty}) == {size}"));
    }
}

/// Fails unless the MSL type is the expected one, packed or not.
fn expect(expected: &str, msl: &str) -> Result<()> {
    let found = msl.strip_prefix("packed_").unwrap_or(msl);
    ensure!(found == expected, "expected {expected}, found {msl}");
    Ok(())
}
