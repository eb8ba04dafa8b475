//! Shaders that are large along one axis each.

use orchil::Runner;
use orchil_core_ir::{
    AddressSpace, Attributes, Builder, EntryPoint, FunctionId, Member, Module, Op, Stage, TypeId,
    ValueId,
};

/// Builds code that takes a float to another, with `count` of whatever the axis counts.
type Generator = fn(&mut Builder<'_>, ValueId, u32) -> ValueId;

pub(crate) struct Axis {
    pub(crate) name: &'static str,
    /// At least as many as a real shader of 150 KB has.
    pub(crate) count: u32,
    generate: Generator,
}

const fn axis(name: &'static str, count: u32, generate: Generator) -> Axis {
    Axis {
        name,
        count,
        generate,
    }
}

pub(crate) const AXES: [Axis; 7] = [
    axis("instructions", 8000, instructions),
    axis("functions", 300, functions),
    axis("call depth", 300, call_depth),
    axis("variables", 1000, variables),
    axis("types", 300, types),
    axis("phis", 1000, phis),
    axis("entry points", 100, entry_points),
];

impl Axis {
    /// SPIR-V with a fragment shader called `main`, and `count` of what the axis counts.
    pub(crate) fn shader(&self, count: u32) -> Vec<u8> {
        let mut module = Module::new();
        let main = function(&mut module, "main", |b, x| (self.generate)(b, x, count));
        make_entry_point(&mut module, main);
        let written =
            orchil_spirv_writer_raise::write(&mut module, &Default::default(), &mut Runner::new());
        written.expect("the module is valid").bytes
    }
}

fn function(
    module: &mut Module,
    name: &str,
    body: impl FnOnce(&mut Builder<'_>, ValueId) -> ValueId,
) -> FunctionId {
    let function = module.add_function(name, TypeId::F32);
    let x = module.add_param(function, TypeId::F32);
    let mut b = Builder::in_function(module, function);
    let result = body(&mut b, x);
    b.ret(Some(result));
    function
}

fn make_entry_point(module: &mut Module, function: FunctionId) {
    let mut entry = EntryPoint::new(Stage::Fragment);
    entry.output = Attributes::location(0);
    module[function].entry_point = Some(Box::new(entry));
    module.set_attributes(module.params(function)[0], Attributes::location(0));
}

fn call(b: &mut Builder<'_>, callee: FunctionId, x: ValueId) -> ValueId {
    b.call(callee, &[x]).expect("it returns a float")
}

fn instructions(b: &mut Builder<'_>, x: ValueId, count: u32) -> ValueId {
    (0..count).fold(x, |value, index| match index % 4 {
        0 => b.mul(value, x),
        1 => b.add(value, (index % 256) as f32),
        2 => b.sin(value),
        _ => b.max(value, value),
    })
}

fn functions(b: &mut Builder<'_>, x: ValueId, count: u32) -> ValueId {
    (0..count).fold(x, |value, _| {
        let callee = function(b.module, "step", |b, x| instructions(b, x, 8));
        call(b, callee, value)
    })
}

fn call_depth(b: &mut Builder<'_>, x: ValueId, count: u32) -> ValueId {
    let shared = b.module_var(
        "shared",
        AddressSpace::Private,
        TypeId::F32,
        Attributes::default(),
    );
    b.store(shared, x);
    let leaf = function(b.module, "leaf", |b, _| b.load(shared));
    let top = (0..count).fold(leaf, |callee, _| {
        function(b.module, "level", |b, x| {
            let argument = instructions(b, x, 8);
            call(b, callee, argument)
        })
    });
    call(b, top, x)
}

/// Half are local and half are private, all with the same name.
fn variables(b: &mut Builder<'_>, x: ValueId, count: u32) -> ValueId {
    (0..count).fold(x, |value, index| {
        let var = match index % 2 {
            0 => b.var(TypeId::F32, None),
            _ => b.module_var(
                "",
                AddressSpace::Private,
                TypeId::F32,
                Attributes::default(),
            ),
        };
        b.named("held", var);
        b.store(var, value);
        let held = b.load(var);
        b.add(held, x)
    })
}

fn types(b: &mut Builder<'_>, x: ValueId, count: u32) -> ValueId {
    (0..count).fold(x, |value, index| {
        let members = vec![
            Member::new("first", TypeId::F32),
            Member::new("second", TypeId::F32),
        ];
        let ty = b
            .module
            .types
            .structure(Some(format!("Pair{index}").into()), members);
        let pair = b.construct(ty, &[value, x]);
        let var = b.var(ty, Some(pair));
        let first = b.access(var, [0u32]);
        b.load(first)
    })
}

/// Half are carried round one loop, and half join the sides of an `if` each.
fn phis(b: &mut Builder<'_>, x: ValueId, count: u32) -> ValueId {
    let blocks = b.repeat(&vec![x; count as usize / 2]);
    b.inside(blocks.body).effect(Op::Continue(blocks.inst), &[]);
    let mut carried = b.module.block_params(blocks.body).to_vec();
    carried.rotate_left(1);
    let mut inner = b.inside(blocks.continuing);
    carried[0] = inner.add(carried[0], x);
    let is_done = inner.gt(carried[0], 9.0);
    inner.effect(
        Op::BreakIf(blocks.inst),
        &[&[is_done], &carried[..], &[carried[0]]].concat(),
    );

    let after_loop = b.module.add_result(blocks.inst, TypeId::F32);
    (0..count / 2).fold(after_loop, |value, _| {
        let is_less = b.lt(value, x);
        let branch = b.branch(is_less);
        let changed = b.inside(branch.if_true).cos(value);
        b.inside(branch.if_true).exit(branch.inst, &[changed]);
        b.inside(branch.if_false).exit(branch.inst, &[value]);
        b.module.add_result(branch.inst, TypeId::F32)
    })
}

fn entry_points(b: &mut Builder<'_>, x: ValueId, count: u32) -> ValueId {
    let shared = function(b.module, "shared", |b, x| instructions(b, x, 8));
    for index in 0..count {
        let entry = function(b.module, &format!("other{index}"), |b, x| {
            let argument = instructions(b, x, 16);
            call(b, shared, argument)
        });
        make_entry_point(b.module, entry);
    }
    call(b, shared, x)
}
