//! Small shaders with known results.

use orchil_core_ir::{Binding, Builtin, Stage, parse};
use orchil_interpreter::{Error, Inputs, Outputs, Port, Resource, Texture, run};

const OUT: &str = "%out:ptr<storage, array<u32, open, stride(4)>> = var [@binding(0, 0)]";

fn resource(binding: u32) -> Resource {
    Binding::new(0, binding).into()
}

fn bytes(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// Inputs with an output buffer of so many zeros.
fn inputs(words: usize) -> Inputs {
    let mut inputs = Inputs::default();
    inputs.buffers.insert(resource(0), vec![0; 4 * words]);
    inputs
}

fn run_text(text: &str, inputs: &Inputs) -> Result<Outputs, Error> {
    let module = parse(text, &[]).unwrap();
    let entry = module.entry_points().next().unwrap();
    run(&module, entry, inputs)
}

/// Runs `body` in a workgroup of `size`, where `%i` is the global index and `%mine` is `%out[%i]`.
fn compute(globals: &str, size: u32, body: &str, inputs: &Inputs) -> Result<Outputs, Error> {
    let text = format!(
        "{OUT}
        {globals}
        %main = @compute @workgroup_size({size}, 1, 1) func(%id:vec3<u32> [@global_invocation_id]):void {{
          $B: {{
            %i:u32 = access %id, 0u
            %mine:ptr<storage, u32> = access %out, %i
            {body}
            ret
          }}
        }}"
    );
    run_text(&text, inputs)
}

#[track_caller]
fn assert_written(outputs: Result<Outputs, Error>, words: &[u32]) {
    let outputs = outputs.unwrap();
    assert_eq!(outputs.buffers[&resource(0)], bytes(words.iter().copied()));
    assert_eq!(outputs.undefined, None);
}

#[test]
fn loop_parameters_are_assigned_in_parallel() {
    let fibonacci = "
        %r:u32 = loop $l 0u, 0u, 1u {
          $B(%n:u32, %a:u32, %b:u32): { continue $l }
          $B: {
            %next:u32 = add %n, 1u
            %sum:u32 = add %a, %b
            %done:bool = ge %n, %i
            break_if $l %done, %next, %b, %sum, %a
          }
        }
        store %mine, %r";
    assert_written(
        compute("", 7, fibonacci, &inputs(7)),
        &[0, 1, 1, 2, 3, 5, 8],
    );
}

#[test]
fn a_case_takes_its_own_arguments_or_those_that_fall_in() {
    let body = "
        %r:u32 = switch $s %i, 10u, 20u {
          $B(%a:u32) [0]: { fallthrough $s %a }
          $B(%b:u32) [default]: { exit $s %b }
          $B [2]: { exit $s 30u }
        }
        store %mine, %r";
    assert_written(compute("", 3, body, &inputs(3)), &[10, 20, 30]);
}

#[test]
fn a_column_of_a_row_major_matrix_is_strided() {
    let globals = "
        struct Block { m:mat2x3<f32, row_major(16)> @offset(16) }
        %block:ptr<uniform, Block> = var [@binding(0, 1)]";
    let body = "
        %column:ptr<uniform, vec3<f32>> = access %block, 0u, 1u
        %floats:vec3<f32> = load %column
        %words:vec3<u32> = bitcast %floats
        %word:u32 = access %words, %i
        store %mine, %word";
    let mut inputs = inputs(3);
    inputs.buffers.insert(resource(1), bytes(0..16));
    assert_written(compute(globals, 3, body, &inputs), &[5, 9, 13]);
}

const ROTATE: &str = "
    %local:u32 = and %i, 1u
    %own:ptr<workgroup, u32> = access %tile, %local
    store %own, %i
    barrier<workgroup, workgroup>
    %other:u32 = xor %local, 1u
    %theirs:ptr<workgroup, u32> = access %tile, %other
    %value:u32 = load %theirs
    store %mine, %value";
const TILE: &str = "%tile:ptr<workgroup, array<u32, 2>> = var";

#[test]
fn a_barrier_waits_for_the_whole_workgroup() {
    let mut inputs = inputs(4);
    inputs.workgroups = [2, 1, 1];
    assert_written(compute(TILE, 2, ROTATE, &inputs), &[1, 0, 3, 2]);
}

#[test]
fn a_subgroup_barrier_waits_for_the_other_lanes() {
    let body = ROTATE.replace("<workgroup, workgroup>", "<subgroup, subgroup>");
    assert_written(compute(TILE, 2, &body, &inputs(2)), &[1, 0]);
}

#[test]
fn without_the_barrier_a_load_is_undefined() {
    let racy = ROTATE.replace("barrier<workgroup, workgroup>", "");
    assert!(
        compute(TILE, 2, &racy, &inputs(2))
            .unwrap()
            .undefined
            .is_some()
    );
}

#[test]
fn atomics_follow_the_order_of_the_invocations() {
    let globals = "%count:ptr<workgroup, u32> = var 5u";
    let body = "%old:u32 = atomic<add, workgroup> %count, 2u\nstore %mine, %old";
    let mut inputs = inputs(3);
    assert_written(compute(globals, 3, body, &inputs), &[5, 7, 9]);
    inputs.is_reversed = true;
    assert_written(compute(globals, 3, body, &inputs), &[9, 7, 5]);
}

#[test]
fn lanes_that_leave_a_loop_at_different_times_meet_after_it() {
    // Lane i runs i + 1 iterations, and counts who is with it in each.
    let body = "
        %seen:u32 = loop $l 0u, 0u {
          $B(%n:u32, %digits:u32): { continue $l }
          $B: {
            %here:u32 = subgroup_scan<add, reduce> 1u
            %shifted:u32 = mul %digits, 10u
            %more:u32 = add %shifted, %here
            %next:u32 = add %n, 1u
            %done:bool = ge %n, %i
            break_if $l %done, %next, %more, %more
          }
        }
        %rotated:u32 = subgroup_rotate %seen, 1u, 0u
        store %mine, %rotated";
    let mut inputs = inputs(4);
    inputs.subgroup_size = 4;
    assert_written(compute("", 4, body, &inputs), &[43, 432, 4321, 4]);
    inputs.subgroup_size = 2;
    assert_written(compute("", 4, body, &inputs), &[21, 2, 2221, 222]);
}

#[test]
fn specialization_constants_size_arrays() {
    let globals = "
        %n:u32 = override 1u [@spec_id(3)]
        extent<0> %n
        %table:ptr<private, array<u32, extent(0)>> = var array<u32, extent(0)>()";
    let body = "
        %last:ptr<private, u32> = access %table, 4u
        store %last, %n
        %value:u32 = load %last
        store %mine, %value";
    let mut inputs = inputs(1);
    assert!(
        compute(globals, 1, body, &inputs)
            .unwrap()
            .undefined
            .is_some()
    );
    inputs.constants.insert(3, 5);
    assert_written(compute(globals, 1, body, &inputs), &[5]);
}

#[test]
fn a_gather_gives_the_footprint_counter_clockwise_from_the_lower_left() {
    let globals = "%t:ptr<handle, sampled_image<d2, u32, sampled>> = var [@binding(0, 1)]";
    let body = "
        %s:sampled_image<d2, u32, sampled> = load %t
        %texels:vec4<u32> = image_gather<component> %s, vec2<f32>(0.5f), 1u
        %texel:u32 = access %texels, %i
        store %mine, %texel";
    let (mut inputs, mut channels) = (inputs(4), 0..);
    let texture = Texture::new([2, 2, 1], 1, || channels.next().unwrap());
    inputs.textures.insert(resource(1), texture);
    assert_written(compute(globals, 4, body, &inputs), &[9, 13, 5, 1]);
}

#[test]
fn a_demoted_fragment_writes_nothing_more() {
    let text = format!(
        "{OUT}
        %main = @fragment func(%front:bool [@front_facing]):vec2<u32> [@location(3), @component(1)] {{
          $B: {{
            if $if %front {{
              $B: {{ exit $if }}
              $B: {{
                demote
                exit $if
              }}
            }}
            %first:ptr<storage, u32> = access %out, 0u
            store %first, 9u
            ret vec2<u32>(7u, 8u)
          }}
        }}"
    );
    let mut inputs = inputs(1);
    let demoted = run_text(&text, &inputs).unwrap();
    assert!(demoted.is_discarded && demoted.ports.is_empty());
    assert_written(Ok(demoted), &[0]);

    let builtin = Builtin::FrontFacing;
    inputs.ports.insert(Port::Builtin { builtin, index: 0 }, 1);
    let kept = run_text(&text, &inputs).unwrap();
    let port = |component| Port::Location {
        location: 3,
        component,
        blend_source: 0,
    };
    assert_eq!(kept.ports, [(port(1), 7), (port(2), 8)].into());
    assert_written(Ok(kept), &[9]);
}

#[test]
fn what_cannot_be_run_is_an_error() {
    let failure = |globals, body, inputs: &Inputs| compute(globals, 1, body, inputs).unwrap_err();
    let mut brief = inputs(1);
    brief.step_budget = 1000;
    let endless = "loop $l {\n$B: { continue $l }\n$B: { next_iteration $l }\n}";
    assert_eq!(failure("", endless, &brief), Error::OutOfSteps);
    assert_eq!(
        failure("", "store %mine, 1u", &Inputs::default()),
        Error::Unbound(resource(0))
    );
    assert_eq!(
        failure("", "begin_interlock", &brief).to_string(),
        "`begin_interlock` cannot be run with these operands"
    );
    let huge = "%huge:ptr<private, array<array<f64, 1000000>, 1000>> = var";
    assert!(matches!(failure(huge, "", &brief), Error::OutOfMemory(_)));
    let miss = run_text("%main = @miss func():void { $B: { ret } }", &brief);
    assert_eq!(miss, Err(Error::Stage(Stage::Miss)));
}
