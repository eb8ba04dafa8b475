//! The one table of named settings. The command's flags and the keys of options files come from it.

use super::Options;
use super::values::{self, Parsed, named, number, place, switch};

/// What kind of value a setting takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingKind {
    /// `true` or `false`.
    Switch,
    /// One value of this form, which replaces any earlier one.
    Value(&'static str),
    /// A value of this form, which adds to the earlier ones.
    List(&'static str),
}

/// An option that can be set from text.
#[derive(Debug)]
#[non_exhaustive]
pub struct Setting {
    /// The key in an options file, which is also the long flag of the command.
    pub key: &'static str,
    /// What it takes.
    pub kind: SettingKind,
    /// The heading under which it is listed.
    pub group: &'static str,
    /// What it does, in one sentence.
    pub help: &'static str,
    apply: fn(&mut Options, &str) -> Parsed<()>,
}

/// Why a setting cannot be applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// There is no such setting.
    #[error("unknown key `{0}`; choose from {keys}", keys = all_keys())]
    UnknownKey(String),
    /// The setting does not take this value.
    #[error("invalid value `{value}` for `{key}`{}: {reason}", form(*kind))]
    #[non_exhaustive]
    InvalidValue {
        /// The setting.
        key: &'static str,
        /// What it takes.
        kind: SettingKind,
        /// What was given.
        value: String,
        /// What is wrong, or what the choices are.
        reason: String,
    },
}

fn all_keys() -> String {
    let keys: Vec<_> = SETTINGS.iter().map(|setting| setting.key).collect();
    keys.join(", ")
}

fn form(kind: SettingKind) -> String {
    match kind {
        SettingKind::Switch => String::new(),
        SettingKind::Value(form) | SettingKind::List(form) => format!(", which takes {form}"),
    }
}

impl Setting {
    pub(super) fn find(key: &str) -> Result<&'static Self, SettingError> {
        let found = SETTINGS.iter().find(|setting| setting.key == key);
        found.ok_or_else(|| SettingError::UnknownKey(key.to_owned()))
    }
}

impl Options {
    /// Applies one of the [`SETTINGS`], as the command's flag `--key value` does.
    ///
    /// ```
    /// let mut options = orchil::Options::default();
    /// options.set("shader-model", "6.2")?;
    /// assert_eq!(options.hlsl.shader_model, orchil::ShaderModel::V6_2);
    /// # Ok::<(), orchil::SettingError>(())
    /// ```
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SettingError> {
        let setting = Setting::find(key)?;
        (setting.apply)(self, value).map_err(|reason| SettingError::InvalidValue {
            key: setting.key,
            kind: setting.kind,
            value: value.to_owned(),
            reason,
        })
    }
}

/// Declares the table. Each row is a key, its kind, and how `$text` changes `$options`.
macro_rules! settings {
    (|$options:ident, $text:ident| $(
        $group:literal { $(#[doc = $help:literal] $key:literal: $kind:expr => $apply:expr;)* }
    )*) => {
        /// Every setting, in the order of the command's help.
        pub const SETTINGS: &[Setting] = &[$($(Setting {
            key: $key,
            kind: $kind,
            group: $group,
            help: $help.trim_ascii(),
            apply: |$options, $text| {
                $apply;
                Ok(())
            },
        },)*)*];
    };
}

use SettingKind::{List, Switch, Value};

const PLACE: SettingKind = Value("SET,BINDING");

settings! { |o, text|
    "Translation" {
        /// hlsl (the default), msl, spirv or ir; the output's extension also tells
        "format": Value("FORMAT") => o.format = values::format(text)?;
        /// Pick the entry point by name
        "entry": Value("NAME") => o.entry = Some(text.to_owned());
        /// Pick it by stage: vert frag comp geom tesc tese task mesh rgen rint rahit rchit rmiss rcall
        "stage": Value("STAGE") => o.stage = Some(values::stage(text)?);
        /// The entry point's name in the output
        "entry-name": Value("NAME") => o.entry_name = Some(text.to_owned());
        /// Give a specialization constant a value, by id or name
        "constant": List("ID=VALUE") => o.constants.push(named(text)?);
    }
    "Bindings" {
        /// Place one resource. Classes: b t u s (HLSL), buffer texture sampler (MSL), descriptor (SPIR-V)
        "bind": List("SET,BINDING=[CLASS:][SPACE,]SLOT")
            => o.bindings.mappings.push(values::mapping(text)?);
        /// Add N to the slots of a class, in one set or in all
        "shift": List("[SET,]CLASS=N") => o.bindings.shifts.push(values::shift(text)?);
        /// keep (slot = binding, space = set) or pack (densely; the default for MSL)
        "bindings": Value("SCHEME") => o.bindings.scheme = Some(values::scheme(text)?);
        /// Where the buffer for push constants goes
        "push-constant-binding": PLACE => o.bindings.push_constants = Some(place(text)?);
        /// Where the buffer for the workgroup count goes
        "num-workgroups-binding": PLACE => o.bindings.workgroup_count = Some(place(text)?);
        /// Where the buffer for base vertex, base instance and draw index goes
        "draw-parameters-binding": PLACE => o.bindings.draw_parameters = Some(place(text)?);
        /// Where the buffer for the sizes of storage buffers goes
        "buffer-sizes-binding": PLACE => o.bindings.buffer_sizes = Some(place(text)?);
        /// Where the buffer for a ray tracing shader's record goes
        "shader-record-binding": PLACE => o.bindings.shader_record = Some(place(text)?);
    }
    "Inputs and outputs" {
        /// Negate the position's y in the last stage before the rasteriser
        "flip-y": Switch => o.io.flip_y = switch(text)?;
        /// Map clip-space depth from [-w, w] to [0, w]
        "remap-depth": Switch => o.io.remap_depth = switch(text)?;
        /// Output a point size of 1 from a vertex shader that writes none
        "point-size": Switch => o.io.point_size = switch(text)?;
        /// AND a fragment shader's sample mask with this one
        "fixed-sample-mask": Value("MASK") => o.io.fixed_sample_mask = number(text)?;
        /// Clamp the depth that a fragment shader writes
        "depth-clamp": Value("MIN,MAX") => o.io.depth_clamp = Some(values::depth_range(text)?);
        /// Declare a position input in a fragment shader that reads none
        "add-position-input": Switch => o.io.add_position_input = switch(text)?;
        /// Pass only these locations on to the next stage
        "keep-locations": Value("N,N,...") => o.io.kept_locations = Some(values::numbers(text)?);
    }
    "HLSL" {
        /// 5.0, 5.1, or 6.0 to 6.8 (the default)
        "shader-model": Value("MODEL") => o.hlsl.shader_model = named(text)?;
        /// Bind read-only storage buffers as UAVs (u), not SRVs (t)
        "storage-buffers-as-uav": Switch => o.hlsl.storage_buffers_as_uav = switch(text)?;
        /// Bind read-only storage images as SRVs (t), not UAVs (u)
        "read-only-images-as-srv": Switch => o.hlsl.read_only_images_as_srv = switch(text)?;
        /// The semantic of a vertex input, in place of TEXCOORD<LOCATION>
        "vertex-semantic": List("LOCATION=SEMANTIC")
            => o.hlsl.stage.vertex_semantics.extend([values::semantic(text)?]);
        /// Add the draw's base vertex and base instance to the indices, as Vulkan does
        "add-base-indices": Switch => o.hlsl.stage.add_base_indices = switch(text)?;
    }
    "HLSL tessellation" {
        /// triangles, quads or isolines
        "tess-domain": Value("DOMAIN") => o.hlsl.stage.domain = Some(values::domain(text)?);
        /// equal, fractional_even or fractional_odd
        "tess-spacing": Value("SPACING") => o.hlsl.stage.spacing = Some(values::spacing(text)?);
        /// clockwise or counter_clockwise
        "tess-winding": Value("WINDING") => o.hlsl.stage.winding = Some(values::winding(text)?);
        /// The tessellator makes points
        "tess-point-mode": Switch => o.hlsl.stage.point_mode = switch(text)?;
        /// The control points that a hull shader takes; by default as many as it outputs
        "input-patch-size": Value("N") => o.hlsl.stage.input_patch_size = Some(number(text)?);
        /// The control points that a domain shader takes
        "output-patch-size": Value("N") => o.hlsl.stage.output_patch_size = Some(number(text)?);
    }
    "MSL" {
        /// 2.1 to 2.4, 3.0, or 3.1 (the default)
        "msl-version": Value("VERSION") => o.msl.version = named(text)?;
        /// macos (the default) or ios
        "msl-platform": Value("PLATFORM") => o.msl.platform = named(text)?;
        /// Read input attachment N from colour attachment N, not from a texture
        "framebuffer-fetch": Switch => o.msl.framebuffer_fetch = switch(text)?;
        /// How many slots an array of resources without a length takes
        "unbounded-array-length": Value("N") => o.msl.unbounded_array_length = Some(number(text)?);
    }
    "SPIR-V" {
        /// 1.0 to 1.6; by default the lowest that the shader needs
        "spirv-version": Value("VERSION") => o.spirv.version = Some(named(text)?);
        /// Give 16-bit inputs and outputs 32 bits, for devices that lack them
        "widen-16-bit-io": Switch => o.spirv.widen_16_bit_io = switch(text)?;
    }
}
