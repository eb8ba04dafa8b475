//! What a shader declares, without translating it.

use orchil_core_ir::Module;
use orchil_core_transform::shader_io::{Direction, StageInterface};
use orchil_core_transform::specialize::Scope;

use super::declared::Declared;
use super::execution::{Execution, at_defaults};
use super::structs::StructTable;
use super::varyings::{self, Unused};
use super::{Constant, Memory, Modes, Resource, Struct, VERSION, Varying, constants, records};
use crate::entry_point::{Entry, entry_points};
use crate::shader::Parsed;
use crate::{Diagnostic, Error, Options, Runner, Shader, Stage, TransformError, pipeline};

/// Each entry point costs a copy of the module and a record for each variable. This bounds their sum.
const MAX_WORK: u64 = 1 << 25;

/// What a variable's record costs, counted in instructions.
const WORK_PER_VARIABLE: usize = 64;

records! {
    /// What a shader declares. It has no slots and no output names, since nothing is translated.
    pub struct Inspection {
        /// The [`VERSION`] of this description.
        pub version: u32,
        /// The entry points, in the order of the input.
        pub entry_points: Vec<InspectedEntryPoint>,
        /// The layouts that buffers and members refer to by position. Each follows those it holds.
        pub structs: Vec<Struct>,
        /// The specialization constants. Only those that the options set have a value.
        pub constants: Vec<Constant>,
    }

    /// One entry point of an [`Inspection`].
    pub struct InspectedEntryPoint {
        /// Its name.
        pub name: String,
        /// Its stage. JSON has its [short name](crate::short_stage_name).
        #[cfg_attr(feature = "json", serde(with = "super::json::stage"))]
        pub stage: Stage,
        /// The invocations along x, y and z, with specialization constants at their values.
        pub workgroup_size: Option<[u32; 3]>,
        /// For each axis, the id of the specialization constant that is its size.
        pub workgroup_size_ids: [Option<u32>; 3],
        /// The execution modes.
        pub modes: Modes,
        /// The sizes of workgroup memory and of payloads.
        pub memory: Memory,
        /// Its inputs, used or not.
        pub inputs: Vec<Varying>,
        /// Its outputs, used or not.
        pub outputs: Vec<Varying>,
        /// Every resource of the shader, with whether this entry point uses it. Push constants follow
        /// those that have bindings.
        pub resources: Vec<Resource>,
    }
}

impl Shader {
    /// Describes what the shader declares. No writer runs, so no format can refuse it.
    ///
    /// Of the options, only `entry`, `stage` and `constants` count.
    ///
    /// ```
    /// let shader = orchil::Shader::read(b"version 1
    ///     %spare:ptr<handle, sampler> = var [@binding(0, 3)]
    ///     %main = @compute @workgroup_size(8, 8, 1) func():void {
    ///       $B1: {
    ///         ret
    ///       }
    ///     }")?;
    ///
    /// let inspection = shader.inspect(&orchil::Options::default())?;
    /// let spare = &inspection.entry_points[0].resources[0];
    /// assert_eq!((spare.original, spare.used), (Some(orchil::Binding::new(0, 3)), false));
    /// # Ok::<(), orchil::Diagnostic>(())
    /// ```
    pub fn inspect(&self, options: &Options) -> Result<Inspection, Diagnostic> {
        let mut shader = self.parsed().clone();
        shader.module.clear_blame();
        inspect(&mut shader, options).map_err(|refusal| refusal.in_module(&shader.module))
    }
}

fn inspect(shader: &mut Parsed, options: &Options) -> Result<Inspection, Diagnostic> {
    let (module, runner) = (&mut shader.module, &mut Runner::new());
    let entries: Vec<Entry> = Entry::asked_for(module, options).collect();
    if entries.is_empty() {
        let available = entry_points(module);
        return Err(Error::NoEntryPoint { available }.into());
    }
    check_work(module, entries.len())?;
    runner.validate_input(module)?;
    let constants = constants::declared(module, options, &entries);
    let size_ids = |&entry: &Entry| constants::workgroup_size_ids(module, entry);
    let size_ids: Vec<_> = entries.iter().map(size_ids).collect();
    pipeline::specialize(module, &options.constants, Scope::Given, runner)?;
    let settle = |constant: constants::Pending| constant.settle(module, None);
    let constants = constants.into_iter().map(settle).collect();

    let fixed = &*at_defaults(module);
    let mut declared = Declared::all(fixed);
    declared.sort_by_key(|one| one.origin);
    let mut structs = StructTable::default();
    let mut entry_points = Vec::new();
    for (entry, workgroup_size_ids) in entries.into_iter().zip(size_ids) {
        let (module, lower) = (fixed.clone(), shader.lower);
        let mut own = Parsed { module, lower };
        let interface = pipeline::lower(&mut own, entry, &[], Scope::Given, runner)
            .and_then(|lowered| Ok(StageInterface::of(&own.module, lowered.function)?));
        let own = &own.module;
        let mut interface = interface.map_err(|cause| Diagnostic::from(cause).in_module(own))?;
        let unused = Unused::of(fixed, entry);
        unused.restore(&mut interface);
        let describe = |declared: &mut Declared| {
            declared.note_use(own);
            declared.describe(fixed, &mut structs)
        };
        let execution = Execution::of(own);
        entry_points.push(InspectedEntryPoint {
            name: fixed[entry.function].name.to_string(),
            stage: entry.stage,
            workgroup_size: execution.workgroup_size,
            workgroup_size_ids,
            modes: execution.modes,
            memory: execution.memory,
            inputs: varyings::describe(own, &interface, &unused, Direction::Input),
            outputs: varyings::describe(own, &interface, &unused, Direction::Output),
            resources: declared.iter_mut().map(describe).collect(),
        });
    }
    Ok(Inspection {
        version: VERSION,
        entry_points,
        structs: structs.structs,
        constants,
    })
}

fn check_work(module: &Module, entries: usize) -> Result<(), TransformError> {
    let variables = module.module_vars().count();
    let each = module.inst_count() + module.types.ids().count() + WORK_PER_VARIABLE * variables;
    match entries == 1 || (entries as u64).saturating_mul(each as u64) <= MAX_WORK {
        true => Ok(()),
        false => Err(TransformError::Limit {
            what: "the size of the shader times the number of entry points to inspect",
            limit: MAX_WORK,
        }),
    }
}
