//! Inputs, outputs and execution modes.

use orchil_core_ir::{
    AddressSpace, AttributeFlags, Attributes, Builtin, DepthMode, Interlock, Interpolation,
    ModeFlags, Primitive, Sampling, Spacing, Stage, ValueId, Winding,
};
use orchil_core_transform::text::Code;
use smallvec::SmallVec;

use super::{Printed, Printer};
use crate::dialect::builtins::{self, is_per_vertex};
use crate::dialect::features::DEPTH_LAYOUT;
use crate::dialect::{BY_NAME, INOUT, is_marked};
use crate::raise::view_count;

/// The items of one `layout(…)`, each perhaps with a number.
#[derive(Default)]
pub(super) struct Layout(SmallVec<[(&'static str, Option<u32>); 4]>);

impl Layout {
    pub(super) fn word(&mut self, word: Option<&'static str>) {
        if let Some(word) = word {
            self.0.push((word, None));
        }
    }

    pub(super) fn number(&mut self, key: &'static str, number: Option<u32>) {
        if number.is_some() {
            self.0.push((key, number));
        }
    }

    /// Prints it with a space behind it, unless it is empty.
    pub(super) fn print(&self, code: &mut Code<'_>) {
        for (index, &(key, number)) in self.0.iter().enumerate() {
            code.push(if index == 0 { "layout(" } else { ", " })
                .push(key);
            if let Some(number) = number {
                code.push(" = ").index(number);
            }
        }
        code.push(if self.0.is_empty() { "" } else { ") " });
    }

    /// Prints it as a whole declaration, unless it is empty.
    fn declare(&self, code: &mut Code<'_>, direction: &str) {
        if !self.0.is_empty() {
            self.print(code);
            code.push(direction).push(";\n");
        }
    }
}

fn spacing_name(spacing: Spacing) -> &'static str {
    match spacing {
        Spacing::FractionalEven => "fractional_even_spacing",
        Spacing::FractionalOdd => "fractional_odd_spacing",
        _ => "equal_spacing",
    }
}

fn interlock_name(interlock: Interlock) -> &'static str {
    match interlock {
        Interlock::PixelUnordered => "pixel_interlock_unordered",
        Interlock::SampleOrdered => "sample_interlock_ordered",
        Interlock::SampleUnordered => "sample_interlock_unordered",
        _ => "pixel_interlock_ordered",
    }
}

impl Printer<'_> {
    /// Builtins, and varyings that link by name, have names that nothing else may take.
    pub(super) fn bind_interface_names(&mut self) {
        let module = self.module;
        for var in module.module_vars() {
            let attributes = module.attributes(var);
            let name = match attributes.builtin.zip(module.space(var)) {
                Some((builtin, space)) => {
                    builtins::variable(builtin, self.entry.stage, space).map(|it| it.name)
                }
                None if is_marked(attributes, &BY_NAME) => module.name(var).map(|it| it.as_str()),
                None => None,
            };
            if let Some(name) = name {
                self.code.names.bind(var, name);
            }
        }
    }

    pub(super) fn modes(&mut self) {
        let modes = &self.entry.modes;
        let flag = |flag, word| modes.flags.contains(flag).then_some(word);
        let (mut input, mut output) = (Layout::default(), Layout::default());
        match self.entry.stage {
            Stage::Vertex => input.number("num_views", view_count(self.module, self.options)),
            Stage::TessControl => output.number("vertices", modes.output_vertices),
            Stage::TessEvaluation => {
                input.word(modes.input_primitive.map(Primitive::name));
                input.word(modes.spacing.map(spacing_name));
                let order = |winding| {
                    if winding == Winding::Clockwise {
                        "cw"
                    } else {
                        "ccw"
                    }
                };
                input.word(modes.winding.map(order));
                input.word(flag(ModeFlags::POINT_MODE, "point_mode"));
            }
            Stage::Geometry => {
                input.word(modes.input_primitive.map(Primitive::name));
                input.number("invocations", modes.invocations.filter(|&count| count > 1));
                output.word(modes.output_primitive.map(Primitive::name));
                output.number("max_vertices", modes.output_vertices);
            }
            Stage::Fragment => {
                input.word(flag(
                    ModeFlags::EARLY_FRAGMENT_TESTS,
                    "early_fragment_tests",
                ));
                input.word(flag(ModeFlags::POST_DEPTH_COVERAGE, "post_depth_coverage"));
                input.word(modes.interlock.map(interlock_name));
            }
            _ => {
                let keys = ["local_size_x", "local_size_y", "local_size_z"];
                for (key, size) in keys.into_iter().zip(modes.workgroup_size.iter().flatten()) {
                    input.number(key, size.fixed());
                }
            }
        }
        input.declare(&mut self.code, "in");
        output.declare(&mut self.code, "out");
    }

    /// Declares the inputs or the outputs, in the order of their locations.
    pub(super) fn interface(&mut self, space: AddressSpace) -> Printed {
        let module = self.module;
        let mut variables: SmallVec<[ValueId; 16]> = module.module_vars_in(space).collect();
        variables.sort_by_key(|&var| module.attributes(var).location);
        let keyword = if space == AddressSpace::Input {
            "in "
        } else {
            "out "
        };
        if space == AddressSpace::Output {
            let in_block = self.captured_builtins()?;
            variables.retain(|var| !in_block.contains(var));
        }
        for var in variables {
            match module.attributes(var).builtin {
                Some(builtin) => self.redeclaration(var, builtin, keyword)?,
                None => self.located(var, keyword)?,
            }
        }
        Ok(())
    }

    pub(super) fn is_invariant(&self, var: ValueId) -> bool {
        (self.module.attributes(var).flags).contains(AttributeFlags::INVARIANT)
            && self.module.space(var) == Some(AddressSpace::Output)
            && !matches!(self.entry.stage, Stage::Fragment | Stage::TessControl)
    }

    /// Says of a builtin what its own declaration does not.
    fn redeclaration(&mut self, var: ValueId, builtin: Builtin, keyword: &str) -> Printed {
        if is_per_vertex(self.module, self.entry.stage, var) {
            return Ok(());
        }
        let promise = (self.entry.modes.depth).filter(|_| self.version.has(&DEPTH_LAYOUT));
        match (builtin, promise) {
            (Builtin::ClipDistance | Builtin::CullDistance, _) => {
                self.code.push(keyword).push("float ").name(var);
                self.array_suffix(self.module.content_ty(var))?;
                self.code.push(";\n");
            }
            (Builtin::FragDepth, Some(promise)) => {
                self.code.push(match promise {
                    DepthMode::Greater => "layout(depth_greater)",
                    DepthMode::Less => "layout(depth_less)",
                    DepthMode::Unchanged => "layout(depth_unchanged)",
                    _ => "layout(depth_any)",
                });
                self.code.push(" out float gl_FragDepth;\n");
            }
            _ => {}
        }
        if self.is_invariant(var) {
            self.code.push("invariant ").name(var).push(";\n");
        }
        Ok(())
    }

    /// Older versions take qualifiers only in this order.
    fn qualifiers(&mut self, var: ValueId, attributes: &Attributes) {
        if self.is_invariant(var) {
            self.code.push("invariant ");
        }
        let mut layout = Layout::default();
        let location = attributes.location;
        layout.number(
            "location",
            location.filter(|_| !is_marked(attributes, &BY_NAME)),
        );
        layout.number("component", attributes.component.filter(|&it| it > 0));
        layout.number("index", attributes.blend_source.filter(|&it| it > 0));
        layout.number("stream", attributes.stream.filter(|&it| it > 0));
        layout.xfb_buffer(attributes);
        layout.number("xfb_offset", attributes.xfb_offset);
        layout.print(&mut self.code);
        self.code.push(match attributes.interpolation {
            Some(Interpolation::Flat) => "flat ",
            Some(Interpolation::NoPerspective) => "noperspective ",
            Some(Interpolation::PerVertex) => "pervertexEXT ",
            _ => "",
        });
        self.code.push(match attributes.sampling {
            _ if attributes.flags.contains(AttributeFlags::PATCH) => "patch ",
            Some(Sampling::Centroid) => "centroid ",
            Some(Sampling::Sample) => "sample ",
            _ => "",
        });
    }

    fn located(&mut self, var: ValueId, keyword: &str) -> Printed {
        let (module, attributes) = (self.module, self.module.attributes(var));
        let mut ty = module.content_ty(var);
        self.qualifiers(var, attributes);
        self.code.push(if is_marked(attributes, &INOUT) {
            "inout "
        } else {
            keyword
        });
        self.precision(attributes.flags.contains(AttributeFlags::RELAXED), ty);
        self.element_type(ty)?;
        self.code.push(" ").name(var);
        // The primitive or the patch decides how many vertices there are.
        if is_per_vertex(module, self.entry.stage, var) {
            let is_triangle = self.entry.stage == Stage::Fragment;
            self.code.push(if is_triangle { "[3]" } else { "[]" });
            ty = module.types.element(ty, 0).unwrap_or(ty);
        }
        self.array_suffix(ty)?;
        self.code.push(";\n");
        Ok(())
    }
}
