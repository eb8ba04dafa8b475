//! Which types may be values, constants or the content of buffers. Each type is checked once for
//! each of these roles.

use std::collections::BTreeSet;

use orchil_core_ir::limits::{MAX_TYPE_DEPTH, MAX_VALUE_SCALARS};
use orchil_core_ir::{
    Array, Dimension, Extent, ExtentKey, Image, ImageUsage, Major, Matrix, Member, Module, Op,
    Opcode, Permissions, Scalar, SideTable, Type, TypeId, Types,
};

use crate::Fault;
use crate::error::{Checked, require};

/// The extents that the root block declares.
pub(crate) struct Extents(BTreeSet<ExtentKey>);

impl Extents {
    fn of(module: &Module) -> Checked<Self> {
        let mut keys = BTreeSet::new();
        let root = module.insts(module.root());
        for inst in root.take_while(|_| module.has(Opcode::Extent)) {
            if let Op::Extent(key) = module.op(inst)
                && !keys.insert(key)
            {
                return Err(Fault::Extent(key.0).at(inst));
            }
        }
        Ok(Self(keys))
    }

    pub(crate) fn check(&self, extent: Extent) -> Result<(), Fault> {
        match extent {
            Extent::Specialized(key) => require(self.0.contains(&key), Fault::Extent(key.0)),
            _ => Ok(()),
        }
    }
}

/// The checks that a type has passed.
#[derive(Clone, Copy, Default)]
struct Passed {
    shape: bool,
    value: bool,
    layout: bool,
}

pub(crate) struct TypeChecker<'m> {
    types: &'m Types,
    extents: Extents,
    passed: SideTable<TypeId, Passed>,
    /// Those of all entry points, since they share functions and types.
    permissions: Permissions,
}

impl<'m> TypeChecker<'m> {
    pub(crate) fn new(module: &'m Module) -> Checked<Self> {
        let entries = module.functions().flat_map(|f| &module[f].entry_point);
        let permissions = entries.map(|it| it.modes.permissions().unwrap_or(Permissions::all()));
        Ok(Self {
            types: &module.types,
            extents: Extents::of(module)?,
            passed: SideTable::with_len(module.types.count()),
            permissions: permissions.collect(),
        })
    }

    pub(crate) fn into_extents(self) -> Extents {
        self.extents
    }

    pub(crate) fn permits(&self, permission: Permissions) -> bool {
        self.permissions.contains(permission)
    }

    /// Whether a struct, or a variable outside the handle space, may hold this type. The members
    /// of a struct are checked with its [shape](Self::shape).
    pub(crate) fn may_be_held(&self, ty: TypeId) -> bool {
        match self.types[self.types.innermost(ty)] {
            _ if self.types.is_data(ty) => true,
            Type::Struct(_) => true,
            Type::Dialect(..) => self.permits(Permissions::DIALECT_TYPES_IN_STRUCTS),
            Type::Pointer(_) => self.permits(Permissions::POINTERS_IN_MEMORY),
            _ => self.permits(Permissions::HANDLES_IN_MEMORY),
        }
    }

    /// Whether a type is known to pass [`value`](Self::value).
    #[inline]
    pub(crate) fn is_known(&self, ty: TypeId) -> bool {
        ty.is_numeric() | self.passed[ty].value
    }

    /// The type of a result or of a function's parameter.
    #[inline]
    pub(crate) fn value(&mut self, ty: TypeId) -> Result<(), Fault> {
        match self.is_known(ty) {
            true => Ok(()),
            false => self.new_value(ty),
        }
    }

    #[inline(never)]
    fn new_value(&mut self, ty: TypeId) -> Result<(), Fault> {
        if self
            .types
            .as_pointer(ty)
            .is_some_and(|pointer| pointer.pointee.is_numeric())
        {
            self.passed[ty].value = true;
            return Ok(());
        }
        self.shape(ty)?;
        match self.types[self.types.innermost(ty)] {
            Type::Pointer(_) => {}
            Type::RayQuery => return Err(Fault::MalformedType("a ray query cannot be copied")),
            _ => self.outside_buffer(ty)?,
        }
        self.passed[ty].value = true;
        Ok(())
    }

    /// The type of a value that is no pointer or handle.
    #[inline]
    pub(crate) fn data(&mut self, ty: TypeId) -> Result<(), Fault> {
        self.value(ty)?;
        require(self.types.is_data(ty), Fault::NotData)
    }

    /// What holds for values, and for variables in the shader's own memory.
    pub(crate) fn outside_buffer(&self, ty: TypeId) -> Result<(), Fault> {
        require(self.types.is_sized(ty), Fault::OpenArray)?;
        require(self.types.plain(ty) == ty, Fault::LayoutOutsideBuffer)?;
        let scalars = self.types.scalar_count(ty);
        require(scalars <= MAX_VALUE_SCALARS, Fault::ValueSizeLimit)
    }

    /// What holds for every type.
    #[inline]
    fn shape(&mut self, ty: TypeId) -> Result<(), Fault> {
        match ty.is_numeric() || self.passed[ty].shape {
            true => Ok(()),
            false => self.new_shape(ty),
        }
    }

    fn new_shape(&mut self, ty: TypeId) -> Result<(), Fault> {
        let types = self.types;
        require(types.depth(ty) <= MAX_TYPE_DEPTH, Fault::TypeDepthLimit)?;
        let malformed = |holds, rule| require(holds, Fault::MalformedType(rule));
        let is_pointer = |ty| types.as_pointer(ty).is_some();
        match types[ty] {
            Type::Void => malformed(false, "`void` is only for functions without a result")?,
            Type::Array(array) => {
                malformed(array.length != Extent::Fixed(0), "an array has no elements")?;
                self.extents.check(array.length)?;
            }
            Type::Struct(_) if !types.is_data(ty) => {
                let fits = types.parts(ty).all(|member| self.may_be_held(member));
                malformed(fits, "a struct holds a pointer or a handle")?;
            }
            Type::CooperativeMatrix(matrix) => {
                malformed(
                    matrix.scalar != Scalar::Bool,
                    "a cooperative matrix holds booleans",
                )?;
                for size in [matrix.rows, matrix.columns] {
                    let is_sized = !matches!(size, Extent::Fixed(0) | Extent::Open);
                    malformed(is_sized, "a cooperative matrix has no rows or no columns")?;
                    self.extents.check(size)?;
                }
            }
            Type::Image(image) => image_shape(image)?,
            Type::SampledImage(image) => {
                let is_sampled = image.usage == ImageUsage::Sampled;
                malformed(is_sampled, "a storage image has a sampler")?;
                image_shape(image)?;
            }
            _ => {}
        }
        types.parts(ty).try_for_each(|part| {
            let fits = !is_pointer(part) || self.permits(Permissions::POINTERS_IN_MEMORY);
            malformed(fits, "a pointer is kept in memory or in an array")?;
            self.shape(part)
        })?;
        self.passed[ty].shape = true;
        Ok(())
    }

    /// The content of a buffer. The type has passed [`Self::value`] as part of a pointer.
    pub(crate) fn layout(&mut self, ty: TypeId) -> Result<(), Fault> {
        if self.passed[ty].layout {
            return Ok(());
        }
        let types = self.types;
        match types[ty] {
            Type::Matrix(matrix) => matrix_layout(matrix)?,
            Type::CooperativeMatrix(_) => layout_rule(false, "a cooperative matrix has no size")?,
            Type::Array(array) => array_layout(types, array)?,
            Type::Struct(_) => struct_layout(types, types.members(ty))?,
            _ => {
                let is_bool = types.scalar(ty) == Some(Scalar::Bool);
                layout_rule(!is_bool, "a boolean has no size")?;
            }
        }
        let fits = types.size(ty) <= u64::from(u32::MAX);
        layout_rule(fits, "it passes the limit of 4 GiB")?;
        types.parts(ty).try_for_each(|part| self.layout(part))?;
        self.passed[ty].layout = true;
        Ok(())
    }
}

fn image_shape(image: Image) -> Result<(), Fault> {
    let rule = match image.dimension {
        _ if image.scalar == Scalar::Bool => "an image holds booleans",
        Dimension::D1 | Dimension::D3 | Dimension::Cube | Dimension::Buffer
            if image.multisampled =>
        {
            "only a 2D image or an input attachment can be multisampled"
        }
        Dimension::D3 | Dimension::Buffer | Dimension::Subpass if image.arrayed => {
            "a 3D image, texel buffer or input attachment has layers"
        }
        _ => return Ok(()),
    };
    Err(Fault::MalformedType(rule))
}

fn layout_rule(holds: bool, rule: &'static str) -> Result<(), Fault> {
    require(holds, Fault::Layout(rule))
}

fn stride_layout(stride: Option<u32>, element_size: u64, align: u32) -> Result<(), Fault> {
    let stride = stride.ok_or(Fault::Layout("an array or matrix has no stride"))?;
    let fits = u64::from(stride) >= element_size.max(1);
    layout_rule(fits, "a stride is less than the size of an element")?;
    layout_rule(stride.is_multiple_of(align), "a stride is not aligned")
}

fn matrix_layout(matrix: Matrix) -> Result<(), Fault> {
    let width = match matrix.layout.map(|layout| layout.major) {
        Some(Major::Row) => matrix.columns,
        _ => matrix.rows,
    };
    let (stride, bytes) = (matrix.layout.map(|l| l.stride), matrix.scalar.bytes());
    stride_layout(stride, u64::from(width) * u64::from(bytes), bytes)
}

fn array_layout(types: &Types, array: Array) -> Result<(), Fault> {
    let element = array.element;
    layout_rule(types.is_sized(element), "an element has an open length")?;
    stride_layout(array.stride, types.size(element), types.align(element))
}

fn struct_layout(types: &Types, members: &[Member]) -> Result<(), Fault> {
    let mut by_offset: smallvec::SmallVec<[&Member; 16]> = members.iter().collect();
    by_offset.sort_by_key(|member| member.offset);
    let mut end = 0;
    for member in by_offset {
        let offset = member.offset;
        let offset = offset.ok_or(Fault::Layout("a member has no offset"))?;
        let is_aligned = offset.is_multiple_of(types.align(member.ty));
        layout_rule(is_aligned, "an offset is not aligned")?;
        layout_rule(u64::from(offset) >= end, "two members overlap")?;
        end = match types.is_sized(member.ty) {
            true => types.size(member.ty).saturating_add(offset.into()),
            false => u64::MAX,
        };
    }
    Ok(())
}
