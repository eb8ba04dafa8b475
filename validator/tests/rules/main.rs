//! Each rule of the validator, with IR text that breaks it and nothing else.

mod control_flow;
mod edits;
mod entry_points;
mod inputs_and_outputs;
mod permissions;
mod types;
mod variables;

use orchil_core_ir::Module;
use orchil_validator::{Fault, validate};

#[track_caller]
fn module(text: &str) -> Module {
    orchil_core_ir::parse(text, &[]).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[track_caller]
fn rejects(text: &str, fault: Fault) {
    let error = validate(&module(text)).expect_err(text);
    assert_eq!(*error.fault(), fault, "{error}");
}

#[track_caller]
fn accepts(text: &str) {
    validate(&module(text)).unwrap_or_else(|error| panic!("{error}"));
}

/// A function with this head and this body.
fn function(head: &str, body: &str) -> String {
    format!("{head} {{\n$entry: {{\n{body}\n}}\n}}\n")
}

/// A function of a boolean `%c` and an integer `%n`.
fn body(body: &str) -> String {
    function("%f = func(%c:bool, %n:u32):void", body)
}

/// A construct with these blocks. A block is its head, such as `[default]`, and its instructions.
fn construct(head: &str, blocks: &[(&str, &str)]) -> String {
    let block = |(head, body): &(&str, &str)| format!("$B{head}: {{\n{body}\n}}\n");
    let blocks: String = blocks.iter().map(block).collect();
    format!("{head} {{\n{blocks}}}\n")
}

#[test]
fn an_error_shows_the_instruction_after_the_lines_before_it() {
    let text = body("%twice:u32 = add %n, %n\n%sum:u32 = add %twice, %c\nret");
    let expected = "\
operand 1 must be of the first operand's type
     4 |   $B1: {
     5 |     %twice:u32 = add %n, %n
>    6 |     %sum:u32 = add %twice, %c";
    assert_eq!(validate(&module(&text)).unwrap_err().to_string(), expected);
}

#[test]
fn an_error_cuts_a_long_line_short() {
    let elements = ["1u"; 500].join(", ");
    let text = body(&format!("ret array<u32, 500>({elements})"));
    let message = validate(&module(&text)).unwrap_err().to_string();
    assert!(message.len() < 500 && message.ends_with("..."), "{message}");
}
