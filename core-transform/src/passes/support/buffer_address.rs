//! Where in its buffer a pointer points, for targets that address buffers by byte.

use orchil_core_ir::{Builder, Major, Module, Op, Scalar, Type, TypeId, ValueId};
use smallvec::SmallVec;

/// An index that is known only at run time, and the bytes for each step of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScaledIndex {
    /// An integer of any type.
    pub index: ValueId,
    /// The bytes from one index to the next.
    pub stride: u32,
}

/// A pointer into a buffer, as `offset` plus each scaled index. The sum wraps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BufferAddress {
    /// The variable, parameter or `dereference` that the pointer starts from.
    pub root: ValueId,
    /// Which buffer, if the root is an array of buffers.
    pub descriptor: SmallVec<[ValueId; 2]>,
    /// The indices within the buffer, outermost first.
    pub path: SmallVec<[ValueId; 8]>,
    /// The part of the offset that is constant.
    pub offset: u32,
    /// The parts that are not.
    pub scaled: SmallVec<[ScaledIndex; 2]>,
    /// The type there, with its layout.
    pub ty: TypeId,
    /// For a column of a row-major matrix, the bytes from one component to the next.
    pub component_stride: Option<u32>,
}

impl BufferAddress {
    /// Follows a pointer's chain of `access` and `let` back to its start.
    pub fn of(module: &Module, pointer: ValueId) -> Self {
        let mut reversed = SmallVec::<[ValueId; 8]>::new();
        let mut root = pointer;
        while let Some(inst) = module.def(root)
            && matches!(module.op(inst), Op::Access | Op::Let)
            && let [base, indices @ ..] = module.operands(inst)
        {
            indices.iter().rev().for_each(|&index| reversed.push(index));
            root = *base;
        }
        let mut address = Self {
            root,
            descriptor: SmallVec::new(),
            path: SmallVec::new(),
            offset: 0,
            scaled: SmallVec::new(),
            ty: module.pointer(root).map_or(TypeId::VOID, |p| p.pointee),
            component_stride: None,
        };
        for &index in reversed.iter().rev() {
            match module.types.as_array(address.ty) {
                Some(array) if address.path.is_empty() && module.is_module_scope(root) => {
                    address.descriptor.push(index);
                    address.ty = array.element;
                }
                _ => address.step(module, index),
            }
        }
        address
    }

    /// Moves on to a member, element, column or component.
    pub fn step(&mut self, module: &Module, index: ValueId) {
        let types = &module.types;
        let constant = module.constant_bits(index).map(|bits| bits as u32);
        let outer_stride = self.component_stride.take();
        let stride = match types[self.ty] {
            Type::Struct(_) => {
                let member = types.members(self.ty).get(constant.unwrap_or(0) as usize);
                let offset = member.and_then(|member| member.offset).unwrap_or(0);
                self.offset = self.offset.wrapping_add(offset);
                0
            }
            Type::Array(array) => types.stride(array) as u32,
            Type::Matrix(matrix) => match matrix.layout {
                Some(layout) if layout.major == Major::Row => {
                    self.component_stride = Some(layout.stride);
                    matrix.scalar.bytes()
                }
                Some(layout) => layout.stride,
                None => matrix.scalar.bytes() * u32::from(matrix.rows),
            },
            _ => outer_stride.unwrap_or(types.align(self.ty)),
        };
        match constant {
            Some(count) => self.offset = self.offset.wrapping_add(count.wrapping_mul(stride)),
            None => self.scaled.push(ScaledIndex { index, stride }),
        }
        self.path.push(index);
        let part = types.element(self.ty, constant.unwrap_or(0));
        self.ty = part.unwrap_or(TypeId::VOID);
    }

    /// The addresses of the components of a vector, or of the columns of a matrix.
    pub fn parts(&self, b: &mut Builder<'_>) -> Vec<Self> {
        let count = b.module.types.element_count(self.ty).unwrap_or(0);
        let part = |index: u32| {
            let (mut address, index) = (self.clone(), b.value(index));
            address.step(b.module, index);
            address
        };
        (0..count).map(part).collect()
    }

    /// Whether every scaled index moves in multiples of `bytes`.
    pub fn moves_by(&self, bytes: u32) -> bool {
        self.scaled.iter().all(|term| term.stride % bytes == 0)
    }

    /// The highest power of two, up to `most`, that divides the offset whatever the indices are.
    pub fn alignment(&self, most: u32) -> u32 {
        let strides = self.scaled.iter().map(|term| term.stride);
        let bits = strides.fold(most | self.offset, |bits, stride| bits | stride);
        bits & bits.wrapping_neg()
    }

    /// Builds a pointer to the whole buffer.
    pub fn buffer(&self, b: &mut Builder<'_>) -> ValueId {
        match self.descriptor.is_empty() {
            true => self.root,
            false => b.access(self.root, self.descriptor.iter().copied()),
        }
    }

    /// Builds the sum of the scaled indices as a `u32`, counted in units of `unit` bytes, by which
    /// the address [must move](Self::moves_by). There is none if the whole offset is constant.
    pub fn dynamic_offset(&self, b: &mut Builder<'_>, unit: u32) -> Option<ValueId> {
        let mut sum = None;
        for &ScaledIndex { index, stride } in &self.scaled {
            let index = match b.ty(index).as_scalar() {
                Some(Scalar::I32) => b.bitcast(TypeId::U32, index),
                _ => b.convert(TypeId::U32, index),
            };
            let term = match stride / unit {
                1 => index,
                factor => b.mul(index, factor),
            };
            sum = Some(sum.map_or(term, |sum| b.add(sum, term)));
        }
        sum
    }
}
