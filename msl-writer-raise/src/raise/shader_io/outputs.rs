//! Fills a struct of outputs: the one that is returned, or a vertex or primitive of a mesh.

use orchil_core_ir::{Builder, Builtin, Name, Scalar, Stage, TypeId, Types, ValueId};
use orchil_core_transform::shader_io::{Direction, Io, Returned};
use orchil_core_transform::{Error, part_of};

use super::fields::{Fields, Piece, Pieces};
use crate::builtins;
use crate::raise::casts::with_scalar;

pub(super) struct Outputs {
    stage: Stage,
    fields: Fields<'static>,
    /// The struct, once it is finished, unless it would be empty.
    ty: Option<TypeId>,
    /// The variable that collects the values, and its name.
    var: Option<ValueId>,
    name: Name,
}

impl Outputs {
    pub(super) fn new(stage: Stage, name: &str) -> Self {
        Self {
            stage,
            fields: Fields::new(stage, Direction::Output, &[]),
            ty: None,
            var: None,
            name: name.into(),
        }
    }

    pub(super) fn add(&mut self, types: &Types, io: &Io) -> Result<Pieces, Error> {
        let Some(builtin) = io.attributes.builtin else {
            return self.fields.add(types, io);
        };
        match builtins::attribute(builtin, self.stage, Direction::Output) {
            Some(_) => Ok(self.fields.add_builtin(types, io)),
            None => Err(builtins::lacks(builtin, self.stage)),
        }
    }

    /// Metal wants a position in each vertex. It stays zero unless the shader has one.
    pub(super) fn add_position(&mut self, types: &Types) {
        let position = Io::builtin(Builtin::Position, TypeId::vector(Scalar::F32, 4));
        self.fields.add_builtin(types, &position);
    }

    pub(super) fn finish(&mut self, types: &mut Types, name: String) -> Option<Returned> {
        let finished = self.fields.finish(types, name);
        self.ty = finished.as_ref().map(|it| it.ty);
        finished
    }

    fn var(&mut self, b: &mut Builder<'_>) -> Option<ValueId> {
        let ty = self.ty?;
        Some(*self.var.get_or_insert_with(|| {
            let zero = b.module.zero(ty);
            let var = b.var(ty, Some(zero));
            b.named(self.name.clone(), var)
        }))
    }

    /// Stores the pieces of one output.
    pub(super) fn set(&mut self, b: &mut Builder<'_>, pieces: &[Piece], value: ValueId) {
        for piece in pieces {
            let Some(var) = self.var(b) else {
                return;
            };
            let part = part_of(b, value, &piece.path);
            let member = b.access(var, [self.fields.position(piece)]);
            let ty = b.module.content_ty(member);
            if b.module.types.as_array(ty).is_some() {
                let element = b.access(member, piece.path.iter().copied());
                b.store(element, part);
                continue;
            }
            let scalar = b.module.types.scalar(ty).unwrap_or(Scalar::F32);
            let part = with_scalar(b, part, scalar);
            if piece.ty.width() == ty.width() {
                b.store(member, part);
                continue;
            }
            for (from, &to) in (0..).zip(piece.components()) {
                let place = b.access(member, [u32::from(to)]);
                let component = b.swizzle(part, &[from]);
                b.store(place, component);
            }
        }
    }

    /// The struct with all that has been stored.
    pub(super) fn value(&mut self, b: &mut Builder<'_>) -> Option<ValueId> {
        let var = self.var(b)?;
        Some(b.load(var))
    }
}
