//! The settings that mean the same for every format.

use std::collections::BTreeSet;
use std::path::PathBuf;

use orchil_core_backend::values::{
    Parsed, binding, choice, halves, named, number, one_of, place, switch,
};
use orchil_core_backend::{Setting, settings};
use orchil_core_transform::bindings::{ClassSpace, Kind, Mapping, Scheme, Shift};

use crate::stage::STAGE_NAMES;
use crate::{AttachmentLayer, DepthRange, Options, Stage};

const PLACE: &str = "SET,BINDING";

pub(crate) const SHARED_SETTINGS: &[Setting<Options>] = settings! { |o, text|
    "Translation" {
        /// The output's language, unless its extension tells. A batch takes several, as in hlsl,msl
        "format": Value("FORMAT") => o.set_format(text)?;
        /// Pick the entry point by name
        "entry": Value("NAME") => o.entry = Some(text.to_owned());
        /// Pick it by stage: vert frag comp geom tesc tese task mesh rgen rint rahit rchit rmiss rcall
        "stage": Value("STAGE") => o.stage = Some(stage(text)?);
        /// The entry point's name in the output
        "entry-name": Value("NAME") => o.entry_name = Some(text.to_owned());
        /// Give a specialization constant a value, by id or name
        "constant": List("ID=VALUE") => o.constants.push(named(text)?);
        /// Carry the source lines of debug information into the output, as #line or OpLine
        "line-directives": Switch => o.line_directives = switch(text)?;
        /// Apply another setting to one stage only, as in frag:shift=b=1
        "for-stage": List("STAGE:KEY=VALUE") => for_stage(o, text)?;
        /// Link these inputs with each other
        "pipeline": List("FILE,FILE") => o.pipelines.push(files(text)?);
        /// Leave large local arrays undefined until they are written, as SPIR-V does
        "skip-large-zeroing": Switch => o.skip_large_zeroing = switch(text)?;
    }
    "Bindings" {
        /// Place one resource. Classes: b t u s (HLSL), buffer texture sampler (MSL), uniform_block storage_block texture image (GLSL), descriptor (SPIR-V)
        "bind": List("SET,BINDING=[CLASS:][SPACE,]SLOT")
            => o.bindings.mappings.push(mapping(text)?);
        /// Add N to the slots of a class, in one set or in all
        "shift": List("[SET,]CLASS=N") => o.bindings.shifts.push(shift(text)?);
        /// keep (slot = binding, space = set) or pack (densely; the default for MSL)
        "bindings": Value("SCHEME") => o.bindings.scheme = Some(scheme(text)?);
        /// Put a class in this space, in place of its set or of space 0
        "space": List("CLASS=N") => o.bindings.spaces.push(space(text)?);
        /// Pack these kinds of resource first, such as uniform_buffer,storage_buffer
        "slot-order": Value("KIND,KIND,...") => o.bindings.order = kinds(text)?;
        /// Give slots to unused declarations too
        "declared-slots": Switch => o.declared_slots = switch(text)?;
        /// Give each resource the same slot in all linked stages
        "share-slots": Switch => o.share_slots = switch(text)?;
        /// Treat storage buffers and images that are never written as read-only
        "infer-read-only": Switch => o.infer_read_only = switch(text)?;
        /// The same, only in these sets
        "read-only-sets": Value("N,N,...") => o.read_only_sets = numbers(text)?;
        /// Treat storage buffers and images in these sets as writable
        "writable-sets": Value("N,N,...") => o.writable_sets = numbers(text)?;
        /// Rename a resource, which is picked by its name or as SET,BINDING
        "rename": List("RESOURCE=NAME") => o.renames.push(named(text)?);
        /// Rename the block of a buffer, in GLSL
        "rename-block": List("RESOURCE=NAME") => o.block_renames.push(named(text)?);
        /// Where the buffer for push constants goes
        "push-constant-binding": Value(PLACE) => o.bindings.push_constants = Some(place(text)?);
        /// Where the buffer for the workgroup count goes
        "num-workgroups-binding": Value(PLACE) => o.bindings.workgroup_count = Some(place(text)?);
        /// Where the buffer for base vertex, base instance and draw index goes
        "draw-parameters-binding": Value(PLACE) => o.bindings.draw_parameters = Some(place(text)?);
        /// Where the buffer for the sizes of storage buffers goes
        "buffer-sizes-binding": Value(PLACE) => o.bindings.buffer_sizes = Some(place(text)?);
        /// Where the array of buffers that addresses lead into goes
        "address-table-binding": Value(PLACE) => o.bindings.address_table = Some(place(text)?);
        /// Where the buffer for the offsets of dynamic buffers goes
        "dynamic-offsets-binding": Value(PLACE) => o.bindings.dynamic_offsets = Some(place(text)?);
        /// Where the buffer for the first view and the number of views goes
        "view-range-binding": Value(PLACE) => o.bindings.view_range = Some(place(text)?);
        /// Where the buffer for a ray tracing shader's record goes
        "shader-record-binding": Value(PLACE) => o.bindings.shader_record = Some(place(text)?);
    }
    "Inputs and outputs" {
        /// Negate the position's y in the last stage before the rasteriser
        "flip-y": Switch => o.io.flip_y = switch(text)?;
        /// Map clip-space depth from [-w, w] to [0, w]
        "remap-depth": Switch => o.io.remap_depth = switch(text)?;
        /// Map clip-space depth from [0, w] to [-w, w]
        "expand-depth": Switch => o.io.expand_depth = switch(text)?;
        /// Output a point size of 1 from a vertex shader that writes none
        "point-size": Switch => o.io.point_size = switch(text)?;
        /// AND a fragment shader's sample mask with this one
        "fixed-sample-mask": Value("MASK") => o.io.fixed_sample_mask = number(text)?;
        /// Clamp the depth that a fragment shader writes
        "depth-clamp": Value("MIN,MAX") => o.io.depth_clamp = Some(depth_range(text)?);
        /// Declare a position input in a fragment shader that reads none
        "add-position-input": Switch => o.io.add_position_input = switch(text)?;
        /// Draw each view of multiview as an instance, into the layer of that view
        "layered-multiview": Switch => o.layered_multiview = switch(text)?;
        /// Which layer of input attachments is read: none, view or layer
        "attachment-layer": Value("LAYER")
            => o.io.attachment_layer = Some(one_of(text, AttachmentLayer::ALL, AttachmentLayer::name)?);
        /// Pass only these locations on to the next stage
        "keep-locations": Value("N,N,...") => o.io.kept_locations = Some(numbers(text)?);
    }
};

pub(super) fn stage(text: &str) -> Parsed<Stage> {
    choice(text, STAGE_NAMES)
}

fn scheme(text: &str) -> Parsed<Scheme> {
    choice(text, [(Scheme::Keep, "keep"), (Scheme::Pack, "pack")])
}

/// `STAGE:KEY=VALUE`, or `STAGE:KEY` for a switch.
fn for_stage(options: &mut Options, text: &str) -> Parsed<()> {
    let (name, setting) = halves(text, ':')?;
    let (key, value) = setting.split_once('=').unwrap_or((setting, "true"));
    let applied = options.set_for_stage(stage(name.trim())?, key.trim(), value.trim());
    applied.map_err(|error| error.to_string())
}

fn files(text: &str) -> Parsed<Vec<PathBuf>> {
    let names: Vec<&str> = text.split(',').map(str::trim).collect();
    match names.contains(&"") {
        true => Err("a file's name is empty".to_owned()),
        false => Ok(names.into_iter().map(PathBuf::from).collect()),
    }
}

/// `CLASS=N`
fn space(text: &str) -> Parsed<ClassSpace> {
    let (class, space) = halves(text, '=')?;
    Ok(ClassSpace::new(named(class)?, number(space)?))
}

fn kinds(text: &str) -> Parsed<Vec<Kind>> {
    let mut kinds = Vec::new();
    for name in text.trim().split_terminator(',') {
        let kind = one_of(name.trim(), Kind::ALL, Kind::name)?;
        if kinds.contains(&kind) {
            return Err(format!("`{kind}` is listed twice"));
        }
        kinds.push(kind);
    }
    Ok(kinds)
}

fn numbers(text: &str) -> Parsed<BTreeSet<u32>> {
    text.trim().split_terminator(',').map(number).collect()
}

/// `SET,BINDING=[CLASS:][SPACE,]SLOT`
fn mapping(text: &str) -> Parsed<Mapping> {
    let (from, to) = halves(text, '=')?;
    let (class, to) = match to.split_once(':') {
        Some((class, to)) => (Some(named(class)?), to),
        None => (None, to),
    };
    Ok(Mapping {
        from: binding(from)?,
        class,
        to: place(to)?,
    })
}

/// `[SET,]CLASS=N`
fn shift(text: &str) -> Parsed<Shift> {
    let (subject, amount) = halves(text, '=')?;
    let (set, class) = match subject.split_once(',') {
        Some((set, class)) => (Some(number(set)?), class),
        None => (None, subject),
    };
    Ok(Shift {
        set,
        class: named(class)?,
        amount: number(amount)?,
    })
}

/// `MIN,MAX`
fn depth_range(text: &str) -> Parsed<DepthRange> {
    let depth = |text: &str| {
        let parsed = text.trim().parse::<f32>().ok();
        let finite = parsed.filter(|depth| depth.is_finite());
        finite.ok_or_else(|| format!("`{text}` is not a number"))
    };
    let (min, max) = halves(text, ',')?;
    let (min, max) = (depth(min)?, depth(max)?);
    match min <= max {
        true => Ok(DepthRange { min, max }),
        false => Err("the least depth comes first".to_owned()),
    }
}
