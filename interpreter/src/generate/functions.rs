//! Entry points, helper functions and calls.

use orchil_core_ir::{
    AddressSpace, Builtin, EntryPoint, Extent, FunctionId, Stage, TypeId, ValueId,
};

use super::images::ImageVariable;
use super::memory::Root;
use super::resources::ItemMember;
use super::{Generator, Scope};

/// The most statements that one call site may run in all.
const MAX_CALL_COST: u32 = 150;

const GRID_BUILTINS: &[Builtin] = &[
    Builtin::GlobalInvocationId,
    Builtin::LocalInvocationId,
    Builtin::NumWorkgroups,
];
const LANE_BUILTINS: &[Builtin] = &[
    Builtin::SubgroupInvocationId,
    Builtin::SubgroupSize,
    Builtin::SubgroupId,
    Builtin::NumSubgroups,
    Builtin::SubgroupEqMask,
    Builtin::SubgroupGeMask,
    Builtin::SubgroupGtMask,
    Builtin::SubgroupLeMask,
    Builtin::SubgroupLtMask,
];

/// Where a caller finds an argument.
#[derive(Clone)]
enum Argument {
    Value(TypeId),
    /// A pointer to a variable of the caller, or to part of one, with this pointee.
    Local(TypeId),
    /// A pointer to a module-scope variable, or to one member of it.
    Global(Root, Option<u32>),
    /// One of the module's images, as a handle or as a pointer to one.
    Image {
        image: ImageVariable,
        is_loaded: bool,
    },
}

#[derive(Clone)]
pub(super) struct Helper {
    function: FunctionId,
    arguments: Vec<Argument>,
    stage: Option<Stage>,
    cost: u32,
    has_subgroup_ops: bool,
}

impl Generator<'_> {
    /// Generates all functions, and gives the entry points.
    pub(super) fn functions(&mut self) -> Vec<FunctionId> {
        let most = self.config.entry_points.max(1);
        let count = self
            .random
            .between(1, most)
            .min(self.random.between(1, most));
        let stage = |_| {
            self.random
                .choose(&self.config.stages)
                .unwrap_or(Stage::Compute)
        };
        let stages: Vec<Stage> = (0..count).map(stage).collect();
        self.declare_stage_variables(&stages);
        let helpers = self.random.below(4);
        let share = self.config.statements / (helpers + 2 * count);
        for _ in 0..helpers {
            let stage = Some(self.random.pick(&stages)).filter(|_| self.random.one_in(2));
            self.helper(stage, share);
        }
        let entry = |(index, stage)| self.entry_point(format!("main{index}"), stage, 2 * share);
        stages.into_iter().enumerate().map(entry).collect()
    }

    fn begin(&mut self, function: FunctionId, stage: Option<Stage>, statements: u32) {
        self.block = self.module[function].body();
        self.scope = Scope {
            values: self.globals.constants.clone(),
            images: self.globals.images.clone(),
            returns_from: Some(function),
            stage,
            statements_left: statements,
            repeats: 1,
            ..Scope::default()
        };
    }

    fn finish_function(&mut self, function: FunctionId) {
        if self.statements(u32::MAX) {
            let jump = self.returning(self.module[function].return_type);
            self.end_block(0, jump);
        }
    }

    fn helper(&mut self, stage: Option<Stage>, statements: u32) {
        let return_type = match self.random.one_in(3) {
            true => TypeId::VOID,
            false => self.data_type(),
        };
        let name = self.name();
        let function = self.module.add_function(name, return_type);
        self.begin(function, stage, statements);
        let mut arguments: Vec<Argument> = Vec::new();
        for _ in 0..self.random.below(4) {
            // Two pointer parameters of one kind may be given the same variable.
            let repeated = arguments.last().filter(|_| self.random.one_in(3)).cloned();
            let argument = repeated.unwrap_or_else(|| self.any_argument());
            let ty = self.parameter_type(&argument);
            let parameter = self.module.add_param(function, ty);
            match argument {
                Argument::Value(_) => self.keep(parameter),
                Argument::Image { image, .. } => self.scope.images.push(image.through(parameter)),
                _ => self.scope.pointers.push(parameter),
            }
            arguments.push(argument);
        }
        self.finish_function(function);
        self.helpers.push(Helper {
            function,
            arguments,
            stage,
            cost: self.scope.cost,
            has_subgroup_ops: self.scope.has_subgroup_ops,
        });
    }

    fn any_argument(&mut self) -> Argument {
        if let Some(&image) = self.globals.images.first()
            && self.random.one_in(3)
        {
            let is_loaded = self.random.one_in(2);
            return Argument::Image { image, is_loaded };
        }
        match self.random.below(5) {
            0 | 1 => Argument::Value(self.data_type()),
            2 | 3 => Argument::Local(self.data_type()),
            _ => {
                let root = self.random.pick(&self.roots());
                let ty = self.parameter_type(&Argument::Global(root, None));
                let pointer = self.module.types.as_pointer(ty);
                let parts = pointer.filter(|it| it.pointee.lanes().is_none());
                let parts = parts.and_then(|it| self.module.types.element_count(it.pointee));
                let must_step = pointer.is_some_and(|it| it.space.is_buffer());
                let parts = parts.filter(|_| must_step || self.random.one_in(2));
                Argument::Global(root, parts.map(|count| self.random.below(count)))
            }
        }
    }

    fn parameter_type(&mut self, argument: &Argument) -> TypeId {
        match *argument {
            Argument::Value(ty) => ty,
            Argument::Local(ty) => self.module.types.pointer(AddressSpace::Function, ty),
            _ => {
                // The simplest way to learn the type is to make the argument, and take it back.
                let last = self.module.last_inst(self.block);
                let pointer = self.argument(argument);
                let ty = self.module.ty(pointer);
                while let Some(inst) = self
                    .module
                    .last_inst(self.block)
                    .filter(|&it| Some(it) != last)
                {
                    self.module.destroy(inst);
                }
                ty
            }
        }
    }

    fn argument(&mut self, argument: &Argument) -> ValueId {
        match *argument {
            Argument::Value(ty) => self.value(ty),
            Argument::Local(ty) => self.local_pointer(ty),
            Argument::Global(root, member) => {
                let pointer = self.root_pointer(root);
                member.map_or(pointer, |member| self.b().access(pointer, [member]))
            }
            Argument::Image {
                image,
                is_loaded: true,
            } => self.load_image(image),
            Argument::Image { image, .. } => self.image_pointer(image),
        }
    }

    fn local_pointer(&mut self, pointee: TypeId) -> ValueId {
        let wanted = self.module.types.pointer(AddressSpace::Function, pointee);
        let mut fitting = self.scope.pointers.clone();
        fitting.retain(|&pointer| self.module.ty(pointer) == wanted);
        if let Some(pointer) = self
            .random
            .choose(&fitting)
            .filter(|_| !self.random.one_in(4))
        {
            return pointer;
        }
        if self.random.one_in(3) {
            let pair = self.module.types.array(pointee, 2);
            let (var, index) = (self.variable(pair), self.index(2));
            return self.b().access(var, [index]);
        }
        self.variable(pointee)
    }

    pub(super) fn call(&mut self) {
        let mut callable = self.helpers.clone();
        callable.retain(|helper| {
            (helper.stage.is_none() || helper.stage == self.scope.stage)
                && helper.cost * self.scope.repeats <= MAX_CALL_COST
                && !(helper.has_subgroup_ops && self.scope.is_in_switch)
        });
        let is_uncalled = |helper: &&Helper| !self.module.is_called(helper.function);
        let uncalled = callable.iter().rfind(is_uncalled).cloned();
        let Some(helper) = uncalled.or_else(|| self.random.choose(&callable)) else {
            return self.arithmetic();
        };
        self.scope.cost += helper.cost * self.scope.repeats;
        self.scope.has_subgroup_ops |= helper.has_subgroup_ops;
        let arguments: Vec<ValueId> = helper
            .arguments
            .iter()
            .map(|it| self.argument(it))
            .collect();
        let result = self.b().call(helper.function, &arguments);
        result.into_iter().for_each(|result| self.keep(result));
        // What the callee wrote through a pointer should show.
        for pointer in arguments {
            if self
                .module
                .pointer(pointer)
                .is_some_and(|it| it.space == AddressSpace::Function)
            {
                let value = self.b().load(pointer);
                self.keep(value);
            }
        }
    }

    fn entry_point(&mut self, name: String, stage: Stage, statements: u32) -> FunctionId {
        let function = self.module.add_function(name, TypeId::VOID);
        let mut point = EntryPoint::new(stage);
        if stage == Stage::Compute {
            point.modes.workgroup_size = Some(self.globals.workgroup_size.map(Extent::Fixed));
        }
        self.module[function].entry_point = Some(Box::new(point));
        self.begin(function, Some(stage), statements);
        let local_index = (stage == Stage::Compute).then(|| self.find_slot(function));
        self.write_outputs(stage);
        self.load();
        self.load();
        if let Some(local_index) = local_index.filter(|_| self.random.one_in(2)) {
            // Every invocation must reach the barrier.
            self.scope.returns_from = None;
            let goes_on = self.statements(statements / 4);
            debug_assert!(
                goes_on,
                "with no way out of the function, each construct ends"
            );
            self.exchange_with_neighbour(local_index);
            self.scope.returns_from = Some(function);
        }
        self.call();
        self.call();
        self.finish_function(function);
        function
    }

    /// Works out which item of the results this invocation owns, and gives its local index.
    fn find_slot(&mut self, entry: FunctionId) -> ValueId {
        let local_index = self.compute_builtin(entry, Builtin::LocalInvocationIndex);
        let workgroup = self.compute_builtin(entry, Builtin::WorkgroupId);
        let of_lanes = if self.globals.has_subgroups {
            LANE_BUILTINS
        } else {
            &[]
        };
        let other = self.random.pick(&[GRID_BUILTINS, of_lanes].concat());
        let other = self.compute_builtin(entry, other);
        self.scope.values.extend([local_index, other]);
        let (length, slot) = (self.globals.workgroup_length(), self.globals.slot());
        let mut b = self.b();
        let workgroup = b.access(workgroup, [0u32]);
        let first = b.mul(workgroup, length);
        let index = b.add(first, local_index);
        b.store(slot, index);
        local_index
    }

    pub(super) fn publish_checksum(&mut self) {
        let (place, checksum) = (self.own(ItemMember::Checksum), self.globals.checksum());
        let sum = self.b().load(checksum);
        self.b().store(place, sum);
    }
}
