//! Shows the IR as it goes through the passes.

use super::failure::report;
use crate::Event;

/// An observer that prints the module as read, and after each pass that changes it.
pub(super) fn observer() -> impl FnMut(Event<'_>) {
    let mut shown = String::new();
    move |event| match event {
        Event::Before(_, module) if shown.is_empty() => {
            shown = module.to_string();
            report(format_args!("// as read\n{shown}"));
        }
        Event::After(pass, module) => {
            let text = module.to_string();
            match text == shown {
                true => report(format_args!("// after {pass}: no change")),
                false => report(format_args!("// after {pass}\n{text}")),
            }
            shown = text;
        }
        _ => {}
    }
}
