//! Which barriers the uniformity analysis finds in divergent control flow.

use orchil_core_ir::{Module, Opcode, ValueId, parse};
use orchil_core_transform::Uniformity;

const BARRIER: &str = "barrier<workgroup, workgroup, acquire, release, workgroup>";

/// A compute shader with `%id` and `%group`, in which the values named `id` are the sources.
/// `SYNC` is a barrier, and `WHEN %c` is one under the condition `%c`.
fn shader(functions: &str, body: &str) -> Module {
    let text = format!(
        "{functions}
        %main = @compute @workgroup_size(8, 1, 1) func(%id:u32 [@local_invocation_index], %ids:vec3<u32> [@workgroup_id]):void {{
          $B1: {{
            %group:u32 = access %ids, 0u
            %varying:bool = eq %id, 0u
            %uniform:bool = eq %group, 0u
            {body}
            ret
          }}
        }}"
    );
    let expand = |(number, line): (usize, &str)| match line.trim().strip_prefix("WHEN ") {
        Some(condition) => format!(
            "if $when{number} {condition} {{
              $B: {{
                {BARRIER}
                exit $when{number}
              }}
              $B: {{
                exit $when{number}
              }}
            }}\n"
        ),
        None => line.replace("SYNC", BARRIER) + "\n",
    };
    let text: String = text.lines().enumerate().map(expand).collect();
    let module = parse(&text, &[]).unwrap();
    orchil_validator::validate(&module).unwrap();
    module
}

fn is_id(module: &Module, value: ValueId) -> bool {
    module.name(value).is_some_and(|name| name == "id")
}

/// For each barrier in the order of the text, whether it is divergent.
fn divergent(functions: &str, body: &str) -> Vec<bool> {
    let module = shader(functions, body);
    let uniformity = Uniformity::new(&module, |value| is_id(&module, value));
    let barriers = module.find_codes(&[Opcode::Barrier]).into_iter();
    barriers
        .map(|barrier| uniformity.control_source(barrier).is_some())
        .collect()
}

/// An `if` that runs `then`, which must end its block, when the condition holds.
fn when(label: &str, condition: &str, then: &str) -> String {
    format!("if {label} {condition} {{\n$B: {{\n{then}\n}}\n$B: {{\nexit {label}\n}}\n}}\n")
}

#[test]
fn invocations_reconverge_after_a_branch() {
    let body = "WHEN %varying\nSYNC\nWHEN %uniform";
    assert_eq!(divergent("", body), [true, false, false]);
}

#[test]
fn invocations_do_not_reconverge_after_a_divergent_return() {
    let (first, second) = (when("$a", "%uniform", "ret"), when("$b", "%varying", "ret"));
    let body = format!("{first}SYNC\n{second}SYNC");
    assert_eq!(divergent("", &body), [false, true]);
}

#[test]
fn a_divergent_break_reaches_back_to_the_start_of_the_loop_but_not_past_its_end() {
    let leave = when("$a", "%varying", "exit $l");
    let body = format!(
        "loop $l {{\n$B: {{\nSYNC\n{leave}continue $l\n}}\n$B: {{\nnext_iteration $l\n}}\n}}\nSYNC"
    );
    assert_eq!(divergent("", &body), [true, false]);
}

#[test]
fn a_count_of_divergent_iterations_is_not_uniform() {
    let body = "
        %count:u32 = loop $l 0u {
          $B(%i:u32): {
            continue $l
          }
          $B: {
            %next:u32 = add %i, 1u
            %done:bool = gt %next, %id
            break_if $l %done, %next, %next
          }
        }
        %c:bool = eq %count, 1u
        WHEN %c";
    assert_eq!(divergent("", body), [true]);
    assert_eq!(divergent("", &body.replace("%id", "%group")), [false]);
}

#[test]
fn a_variable_is_as_uniform_as_the_stores_that_reach_the_load() {
    let assign = when("$a", "%varying", "store %v, true\nexit $a");
    let body = format!(
        "%v:ptr<function, bool> = var false
        %before:bool = load %v
        {assign}
        %after:bool = load %v
        store %v, %uniform
        %overwritten:bool = load %v
        WHEN %before
        WHEN %after
        WHEN %overwritten"
    );
    assert_eq!(divergent("", &body), [false, true, false]);
}

#[test]
fn a_variable_depends_on_a_branch_only_after_it() {
    let assign = "store %v, true\n%inside:bool = load %v\nexit $a";
    let body = format!(
        "%v:ptr<function, bool> = var\n{}%after:bool = load %v",
        when("$a", "%varying", assign)
    );
    let module = shader("", &body);
    let uniformity = Uniformity::new(&module, |value| is_id(&module, value));
    let loads = module.find_codes(&[Opcode::Load]).into_iter();
    let sources = loads.map(|load| uniformity.value_source(module.results(load)[0]).is_some());
    assert_eq!(sources.collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_store_to_a_part_keeps_what_the_whole_depended_on() {
    let body = "
        %both:vec2<bool> = construct %varying, %varying
        %v:ptr<function, vec2<bool>> = var %both
        %x:ptr<function, bool> = access %v, 0u
        %y:ptr<function, bool> = access %v, 1u
        store %x, true
        %c:bool = load %y
        WHEN %c";
    assert_eq!(divergent("", body), [true]);
}

#[test]
fn a_store_reaches_the_next_iteration() {
    let body = "
        %v:ptr<function, bool> = var false
        loop $l {
          $B: {
            %c:bool = load %v
            WHEN %c
            store %v, %varying
            continue $l
          }
          $B: {
            break_if $l %uniform
          }
        }";
    assert_eq!(divergent("", body), [true]);
}

#[test]
fn a_store_reaches_the_case_that_it_falls_through_to() {
    let body = "
        %v:ptr<function, bool> = var false
        switch $s %group {
          $B [0]: {
            store %v, %varying
            fallthrough $s
          }
          $B [1]: {
            %entered:bool = load %v
            WHEN %entered
            exit $s
          }
          $B [default]: {
            %apart:bool = load %v
            WHEN %apart
            exit $s
          }
        }";
    assert_eq!(divergent("", body), [true, false]);
}

#[test]
fn each_call_has_its_own_results() {
    let functions = "
        %copy = func(%to:ptr<function, bool>, %from:bool):bool {
          $B: {
            store %to, %from
            ret %from
          }
        }";
    let body = "
        %v:ptr<function, bool> = var
        %a:bool = call %copy, %v, %varying
        %b:bool = load %v
        %c:bool = call %copy, %v, %uniform
        %d:bool = load %v
        WHEN %a
        WHEN %b
        WHEN %c
        WHEN %d";
    assert_eq!(divergent(functions, body), [true, true, false, false]);
}

#[test]
fn a_function_is_divergent_if_any_call_is() {
    let functions = "%wait = func():void {\n$B: {\nSYNC\nret\n}\n}";
    let call_when = |condition| when("$a", condition, "call %wait\nexit $a") + "call %wait";
    assert_eq!(divergent(functions, &call_when("%uniform")), [false]);
    assert_eq!(divergent(functions, &call_when("%varying")), [true]);
}

#[test]
fn a_private_variable_carries_a_source_between_functions() {
    let functions = "
        %flag:ptr<private, bool> = var
        %read = func():bool {
          $B: {
            %flagged:bool = load %flag
            ret %flagged
          }
        }";
    let body = |value| format!("store %flag, {value}\n%c:bool = call %read\nWHEN %c");
    assert_eq!(divergent(functions, &body("%uniform")), [false]);
    assert_eq!(divergent(functions, &body("%varying")), [true]);
}

#[test]
fn a_function_may_have_any_number_of_variables() {
    let declare = |number| format!("%v{number}:ptr<function, bool> = var false\n");
    let body = (0..600).map(declare).collect::<String>()
        + "store %v599, %varying\n%a:bool = load %v599\n%b:bool = load %v598\nWHEN %a\nWHEN %b";
    assert_eq!(divergent("", &body), [true, false]);
}

#[test]
fn every_source_of_a_divergence_is_listed() {
    let body =
        "%id.1:u32 = add %group, 1u\n%id.2:u32 = add %group, 2u\n%c:bool = eq %id, %id.1\nWHEN %c";
    let module = shader("", body);
    let uniformity = Uniformity::new(&module, |value| is_id(&module, value));
    let ids: Vec<_> = (module.value_ids().filter(|&value| is_id(&module, value))).collect();
    let barrier = module.find_codes(&[Opcode::Barrier])[0];
    assert_eq!(uniformity.control_sources(barrier), ids[..2]);
    assert_eq!(uniformity.value_source(ids[2]), Some(ids[2]));
}
