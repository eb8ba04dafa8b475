//! What constant and storage buffers share: values as runs of adjacent scalars, cut out of words.

use orchil_core_ir::{Builder, Major, Module, Scalar, TypeId, ValueId};
use orchil_core_transform::BufferAddress;
use smallvec::SmallVec;

/// Gives a buffer whose variable has no name that of its block, as in GLSL source.
pub(super) fn name_after_block(module: &mut Module, var: ValueId) {
    let block = module
        .pointer(var)
        .map(|pointer| module.types.innermost(pointer.pointee));
    let name = block.and_then(|block| module.types.as_struct(block)?.name.clone());
    if module.name(var).is_none() {
        module.set_name(var, name.unwrap_or_else(|| "buffer".into()));
    }
}

/// A byte offset: a constant, perhaps added to a value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offset {
    pub dynamic: Option<ValueId>,
    pub constant: u32,
}

impl Offset {
    pub(super) fn of(b: &mut Builder<'_>, address: &BufferAddress) -> Self {
        Self {
            dynamic: address.dynamic_offset(b, 1),
            constant: address.offset,
        }
    }

    pub(super) fn plus(self, bytes: u32) -> Self {
        Self {
            constant: self.constant.wrapping_add(bytes),
            ..self
        }
    }

    pub(super) fn build(self, b: &mut Builder<'_>) -> ValueId {
        match self.dynamic {
            None => b.value(self.constant),
            Some(dynamic) if self.constant == 0 => dynamic,
            Some(dynamic) => b.add(dynamic, self.constant),
        }
    }

    /// The offset of the word that holds this byte.
    pub(super) fn word(self, b: &mut Builder<'_>) -> ValueId {
        if self.dynamic.is_none() {
            return b.value(self.constant & !3);
        }
        let bytes = self.build(b);
        b.and(bytes, !3u32)
    }

    /// The position of this byte's lowest bit within its word.
    pub(super) fn bit(self, b: &mut Builder<'_>) -> ValueId {
        if self.dynamic.is_none() {
            return b.value(self.constant % 4 * 8);
        }
        let bytes = self.build(b);
        let within = b.and(bytes, 3u32);
        b.mul(within, 8u32)
    }
}

/// The buffer and the offset of a pointer that starts from a variable.
pub(super) fn in_variable(b: &mut Builder<'_>, address: &BufferAddress) -> (ValueId, Offset) {
    (address.buffer(b), Offset::of(b, address))
}

/// The 8- or 16-bit scalar that starts at `bit` of a word.
pub(super) fn cut_from_word(
    b: &mut Builder<'_>,
    scalar: Scalar,
    word: ValueId,
    bit: ValueId,
) -> ValueId {
    let lowered = if b.module.is_zero(bit) {
        word
    } else {
        b.shr(word, bit)
    };
    let bits = b.convert(TypeId::of(scalar.unsigned()), lowered);
    b.bitcast(TypeId::of(scalar), bits)
}

/// How a scalar, vector or matrix lies in a buffer: as `count` runs, `stride` bytes apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct Runs {
    /// The scalar or vector that one run holds.
    pub ty: TypeId,
    pub count: u32,
    pub stride: u32,
    /// The value whose parts the runs are. For a row-major matrix it is the transpose.
    whole: TypeId,
    is_transposed: bool,
}

impl Runs {
    /// The runs at an address. A vector whose scalar fails `is_adjacent` has one run for each
    /// component.
    pub(super) fn at(
        b: &Builder<'_>,
        address: &BufferAddress,
        is_adjacent: fn(Scalar) -> bool,
    ) -> Self {
        let Some(matrix) = b.module.types.as_matrix(address.ty) else {
            return Self::of_vector(address.ty, address.component_stride, is_adjacent);
        };
        let is_transposed = matrix
            .layout
            .is_some_and(|layout| layout.major == Major::Row);
        let (count, width) = match is_transposed {
            true => (matrix.rows, matrix.columns),
            false => (matrix.columns, matrix.rows),
        };
        let packed = matrix.scalar.bytes() * u32::from(width);
        Self {
            ty: TypeId::vector(matrix.scalar, width),
            count: count.into(),
            stride: matrix.layout.map_or(packed, |layout| layout.stride),
            whole: TypeId::matrix(matrix.scalar, count, width),
            is_transposed,
        }
    }

    pub(super) fn of_vector(
        whole: TypeId,
        component_stride: Option<u32>,
        is_adjacent: fn(Scalar) -> bool,
    ) -> Self {
        let scalar = whole.lanes().map_or(Scalar::U32, |lanes| lanes.scalar);
        let is_one_run = component_stride.is_none() && is_adjacent(scalar);
        Self {
            ty: if is_one_run {
                whole
            } else {
                TypeId::of(scalar)
            },
            count: if is_one_run { 1 } else { whole.width().into() },
            stride: component_stride.unwrap_or(scalar.bytes()),
            whole,
            is_transposed: false,
        }
    }

    /// Builds the value from its runs, with a function that loads the run at a byte offset.
    pub(super) fn load(
        self,
        b: &mut Builder<'_>,
        mut load_run: impl FnMut(&mut Builder<'_>, u32) -> ValueId,
    ) -> ValueId {
        let starts = (0..self.count).map(|index| index.wrapping_mul(self.stride));
        let parts: SmallVec<[ValueId; 4]> = starts.map(|start| load_run(b, start)).collect();
        let whole = b.construct(self.whole, &parts);
        if self.is_transposed {
            b.transpose(whole)
        } else {
            whole
        }
    }

    /// Hands each run of a value to `store_run`, with how many bytes in it starts.
    pub(super) fn store(
        self,
        b: &mut Builder<'_>,
        value: ValueId,
        mut store_run: impl FnMut(&mut Builder<'_>, u32, ValueId),
    ) {
        let whole = if self.is_transposed {
            b.transpose(value)
        } else {
            value
        };
        for index in 0..self.count {
            let part = match self.count {
                1 => Some(whole),
                _ => b.module.constant_part(whole, index),
            };
            let part = part.unwrap_or_else(|| b.access(whole, [index]));
            store_run(b, index.wrapping_mul(self.stride), part);
        }
    }
}
