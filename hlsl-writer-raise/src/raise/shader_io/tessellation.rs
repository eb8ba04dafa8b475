//! Gives a tessellation stage the modes and the patch size that Direct3D wants it to state.
//!
//! SPIR-V may state each mode in either stage, and GLSL declares 32 vertices whatever the patch.
//!
//! ```text
//! %main = @tess_control @output_vertices(3) func(%uv:array<f32, 32> [@location(0)])
//! ```
//!
//! becomes, with a partner that tessellates triangles,
//!
//! ```text
//! %main = @tess_control @input_primitive(triangles) @output_vertices(3) @hlsl.signature(3)
//!     func(%uv:array<f32, 3> [@location(0)])
//! ```

use orchil_core_ir::{
    Builder, DialectValue, FunctionId, ModeFlags, Modes, Module, Op, Position, Primitive, Spacing,
    Stage, TypeId, ValueId, Winding,
};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{Direction, Flattened};

use super::options::MAX_PATCH_SIZE;
use crate::Options;
use crate::dialect::signature::SIGNATURE;

/// A shape that is tessellated.
#[derive(Clone, Copy, Debug)]
pub(super) struct Domain {
    pub(super) primitive: Primitive,
    /// The number of outer factors.
    pub(super) edges: u32,
    /// The number of inner factors.
    pub(super) inside: u32,
}

impl Domain {
    pub(super) fn of(modes: &Modes) -> Option<Self> {
        let primitive = modes.input_primitive?;
        let (edges, inside) = match primitive {
            Primitive::Triangles => (3, 1),
            Primitive::Quads => (4, 2),
            Primitive::Isolines => (2, 0),
            _ => return None,
        };
        Some(Self {
            primitive,
            edges,
            inside,
        })
    }
}

pub(super) fn prepare(
    module: &mut Module,
    entry: FunctionId,
    options: &Options,
) -> Result<(), Error> {
    let Some(entry_point) = module[entry].entry_point.as_deref() else {
        return Ok(());
    };
    let stage = entry_point.stage;
    let mut modes = merged_modes(&entry_point.modes, stage, options);
    let Some(domain) = Domain::of(&modes) else {
        return Err(Error::Option(
            "the tessellation domain is unknown: link the other tessellation stage, or set the \
             domain to triangles, quads or isolines"
                .into(),
        ));
    };

    let patches = patch_parameters(module, entry, stage)?;
    let declared = patches
        .iter()
        .filter_map(|&one| module.types.element_count(module.ty(one)));
    let declared = declared.max().filter(|&length| length < MAX_PATCH_SIZE);
    let (stated, assumed) = match stage {
        Stage::TessControl => (
            options.stage.input_patch_size,
            declared.or(modes.output_vertices),
        ),
        _ => (modes.output_vertices, declared.or(Some(domain.edges))),
    };
    let size = stated.or(assumed);
    let Some(size) =
        size.filter(|_| stage != Stage::TessControl || modes.output_vertices.is_some())
    else {
        return Err(Error::Option(
            "the size of the output patch is unknown: link the other tessellation stage, or set it"
                .into(),
        ));
    };
    if size.max(modes.output_vertices.unwrap_or(0)) > MAX_PATCH_SIZE
        || modes.output_vertices == Some(0)
    {
        return Err(Error::unsupported(
            "a patch of this size",
            format!("Direct3D's patches have 1 to {MAX_PATCH_SIZE} control points"),
        ));
    }
    for patch in patches {
        let reads = Reads::of(module, patch);
        if let Some(vertex) = reads
            .highest
            .filter(|&vertex| stated.is_none() && vertex >= size)
        {
            return Err(Error::Option(format!(
                "the shader reads control point {vertex}, but its patch is taken to have {size}: \
                 set the patch size"
            )));
        }
        resize(module, entry, patch, size, &reads);
    }

    modes.dialect.push(DialectValue {
        attribute: &SIGNATURE,
        value: size,
    });
    if let Some(entry_point) = &mut module[entry].entry_point {
        entry_point.modes = modes;
    }
    Ok(())
}

/// Each mode from the options, or else from the shader, or else from its partner.
fn merged_modes(own: &Modes, stage: Stage, options: &Options) -> Modes {
    let mut linked = options.io.linked.iter();
    let partner = linked.find(|other| {
        other.stage != stage && matches!(other.stage, Stage::TessControl | Stage::TessEvaluation)
    });
    let partner = partner.map_or(own, |partner| &partner.modes);
    let given = &options.stage;

    let mut modes = own.clone();
    modes.input_primitive = given
        .domain
        .or(own.input_primitive)
        .or(partner.input_primitive);
    modes.output_vertices =
        (own.output_vertices.or(partner.output_vertices)).or(given.output_patch_size);
    let spacing = given.spacing.or(own.spacing).or(partner.spacing);
    modes.spacing = spacing.or(Some(Spacing::Equal));
    let winding = given.winding.or(own.winding).or(partner.winding);
    modes.winding = winding.or(Some(Winding::CounterClockwise));
    if given.point_mode || partner.flags.contains(ModeFlags::POINT_MODE) {
        modes.flags |= ModeFlags::POINT_MODE;
    }
    modes
}

/// The parameters that have an element for each control point.
fn patch_parameters(
    module: &Module,
    entry: FunctionId,
    stage: Stage,
) -> Result<Vec<ValueId>, Error> {
    let mut patches = Vec::new();
    for &param in module.params(entry) {
        let (ty, attributes) = (module.ty(param), module.attributes(param));
        let flattened =
            Flattened::in_stage(&module.types, stage, Direction::Input, None, ty, attributes)?;
        if flattened.vertices().is_some() {
            patches.push(param);
        }
    }
    Ok(patches)
}

/// How an array of control points is read.
struct Reads {
    /// The entry point's parameter, and those that it is passed to.
    holders: Vec<ValueId>,
    /// The highest constant index.
    highest: Option<u32>,
    /// Whether those parameters are only indexed, and never receive another array.
    are_elementwise: bool,
}

impl Reads {
    fn of(module: &Module, patch: ValueId) -> Self {
        let mut holders = vec![patch];
        let mut is_holder = rustc_hash::FxHashSet::from_iter([patch]);
        let (mut highest, mut are_elementwise) = (None, true);
        let mut receivers = Vec::new();
        let mut next = 0;
        while let Some(&holder) = holders.get(next) {
            next += 1;
            for user in module.uses(holder) {
                match (module.op(user.inst), module.operands(user.inst)) {
                    (Op::Access, &[_, index, ..]) => {
                        highest = highest.max(module.constant_u32(index))
                    }
                    (Op::Call(callee), _) => {
                        let param = module.params(callee)[user.index];
                        if is_holder.insert(param) {
                            holders.push(param);
                            receivers.push((callee, user.index));
                        }
                    }
                    _ => are_elementwise = false,
                }
            }
        }
        are_elementwise &= receivers.into_iter().all(|(callee, index)| {
            let mut calls = module.calls(callee).into_iter();
            calls.all(|call| is_holder.contains(&module.operand(call, index)))
        });
        Self {
            holders,
            highest,
            are_elementwise,
        }
    }
}

/// Gives a parameter the patch's size. If the shader needs the declared array, that is rebuilt.
fn resize(module: &mut Module, entry: FunctionId, patch: ValueId, size: u32, reads: &Reads) {
    let declared = module.ty(patch);
    let element = module.types.element(declared, 0).unwrap_or(TypeId::VOID);
    let resized = module.types.array(element, size);
    if resized == declared {
        return;
    }
    if reads.are_elementwise && reads.highest.is_none_or(|vertex| vertex < size) {
        for &holder in &reads.holders {
            module.set_ty(holder, resized);
        }
        return;
    }
    let users = module.uses_vec(patch);
    module.set_ty(patch, resized);
    let b = &mut Builder::new(module, Position::Start(module[entry].body()));
    let elements: Vec<ValueId> = (0..b.module.types.element_count(declared).unwrap_or(0))
        .map(|vertex| match vertex < size {
            true => b.access(patch, [vertex]),
            false => b.module.zero(element),
        })
        .collect();
    let whole = b.construct(declared, &elements);
    for user in users {
        module.set_operand(user.inst, user.index, whole);
    }
}
