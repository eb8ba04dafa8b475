use orchil_core_ir::AddressSpace as Space;
use orchil_core_ir::TypeError;
use orchil_validator::Fault;

use crate::{accepts, body, function, rejects};

#[test]
fn the_root_block_runs_no_code() {
    let var = "%v:ptr<private, vec2<f32>> = var\n";
    accepts("%n:u32 = override 2u\n%twice:u32 = add %n, %n");
    rejects(
        &format!("{var}%x:vec2<f32> = load %v"),
        Fault::NotForRootBlock,
    );
    rejects(
        &format!("{var}%p:ptr<private, f32> = access %v, 0u"),
        Fault::NotForRootBlock,
    );
}

#[test]
fn specialization_belongs_to_the_root_block() {
    rejects(&body("%x:u32 = override 2u\nret"), Fault::OnlyForRootBlock);
    rejects(&body("extent<0> %n\nret"), Fault::OnlyForRootBlock);
}

#[test]
fn function_memory_is_declared_in_functions_and_no_other() {
    rejects(
        "%v:ptr<function, f32> = var",
        Fault::VariablePlace(Space::Function),
    );
    let local = body("%v:ptr<private, f32> = var\nret");
    rejects(&local, Fault::VariablePlace(Space::Private));
}

#[test]
fn handles_and_data_keep_to_their_spaces() {
    rejects(
        "%v:ptr<handle, f32> = var",
        Fault::VariableType(Space::Handle),
    );
    rejects(
        "%v:ptr<private, sampler> = var",
        Fault::VariableType(Space::Private),
    );
    rejects(
        "%v:ptr<uniform, sampler> = var",
        Fault::VariableType(Space::Uniform),
    );
    rejects(
        "%v:ptr<workgroup, ray_query> = var",
        Fault::VariableType(Space::Workgroup),
    );
    accepts("%v:ptr<private, ray_query> = var");
}

#[test]
fn arrays_of_resources_may_be_open() {
    accepts("%v:ptr<handle, array<sampler, open>> = var");
    accepts("struct S {\na:f32 @offset(0)\n}\n%v:ptr<uniform, array<S, open>> = var");
    rejects(
        "%v:ptr<workgroup, array<f32, open>> = var",
        Fault::OpenArray,
    );
}

#[test]
fn only_the_shader_s_own_memory_has_an_initial_value() {
    accepts("%v:ptr<out, f32> = var 1.0f");
    rejects(
        "%v:ptr<storage, f32> = var 1.0f",
        Fault::Initializer(Space::Storage),
    );
}

#[test]
fn read_only_memory_cannot_be_declared_writable() {
    let text = "%v:ptr<uniform, f32, read_write> = var";
    rejects(text, Fault::WritableSpace(Space::Uniform));
}

#[test]
fn a_resource_needs_a_binding_once_it_is_used() {
    let user = body("%x:f32 = load %v\nret");
    accepts("%v:ptr<uniform, f32> = var");
    accepts(&format!(
        "%v:ptr<uniform, f32> = var [@supplied(workgroup_count)]\n{user}"
    ));
    rejects(
        &format!("%v:ptr<uniform, f32> = var\n{user}"),
        Fault::MissingBinding,
    );
}

#[test]
fn attributes_suit_the_address_space() {
    let misplaced = Fault::MisplacedAttribute;
    rejects(
        "%v:ptr<private, f32> = var [@binding(0, 0)]",
        misplaced("binding"),
    );
    rejects(
        "%v:ptr<in, f32> = var [@supplied(buffer_sizes)]",
        misplaced("supplied"),
    );
    rejects(
        "%v:ptr<private, f32> = var [@location(0)]",
        misplaced("location"),
    );
    rejects(
        "%v:ptr<uniform, f32> = var [@frag_depth]",
        misplaced("builtin"),
    );
}

#[test]
fn atomics_need_memory_that_is_shared() {
    let user = body("%x:u32 = atomic<add, device> %v, 1u\nret");
    accepts(&format!("%v:ptr<workgroup, u32> = var\n{user}"));
    let private = format!("%v:ptr<private, u32> = var\n{user}");
    rejects(&private, Fault::PointerSpace(Space::Private));
}

#[test]
fn a_callable_takes_callable_data() {
    let text = format!(
        "%v:ptr<ray_payload, u32> = var\n{}",
        body("execute_callable 0u, %v\nret")
    );
    rejects(&text, Fault::PointerSpace(Space::RayPayload));
}

#[test]
fn a_vertex_stream_is_constant() {
    rejects(&body("emit_vertex %n\nret"), Fault::DynamicStream);
}

#[test]
fn a_texel_pointer_is_only_for_atomics() {
    let image = "%image:ptr<handle, image<d1, u32, read_write, r32ui>> = var [@binding(0, 0)]";
    let user = body("%p:ptr<texel, u32> = texel_pointer %image, 0u, 0u\nstore %p, 1u\nret");
    rejects(
        &format!("{image}\n{user}"),
        Fault::PointerSpace(Space::Texel),
    );
}

#[test]
fn physical_memory_is_reached_only_through_addresses_and_has_a_layout() {
    let at_address = |rest: &str| function("%f = func(%a:vec2<u32>):void", &format!("{rest}\nret"));
    accepts(&at_address(
        "%p:ptr<physical, array<f32, open, stride(4)>> = dereference<16> %a",
    ));
    rejects(
        &at_address("%p:ptr<physical, array<f32, 2>> = dereference<16> %a"),
        Fault::Layout("an array or matrix has no stride"),
    );
    rejects(
        &at_address("%p:ptr<physical, f32> = dereference<12> %a"),
        TypeError::Immediate("an alignment is a power of two").into(),
    );
    rejects(
        &at_address("%p:ptr<storage, f32> = dereference<4> %a"),
        TypeError::Result("a pointer into `physical` memory").into(),
    );
    rejects(
        "%v:ptr<physical, f32> = var",
        Fault::VariablePlace(Space::Physical),
    );
    rejects(
        "%p:ptr<physical, f32> = dereference<4> vec2<u32>()",
        Fault::NotForRootBlock,
    );
}
