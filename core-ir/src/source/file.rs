//! The source files that a module names.

use std::sync::Arc;

use orchil_core_type::{Name, define_id};

define_id! {
    /// A source file. See [`Module::source_file`](crate::Module::source_file).
    pub struct FileId;
}

/// A file that the shader was compiled from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceFile {
    /// The name that the input gives it. It may hold any characters, and may be empty.
    pub name: Name,
    /// Its content, if the input embeds that.
    pub text: Option<Arc<str>>,
}

impl SourceFile {
    /// The line of the text that has this number, counted from one.
    ///
    /// `#line` directives are followed, because front ends put a preamble before the text. The
    /// last line with the number wins, so that the preamble hides nothing.
    pub fn line(&self, number: u32) -> Option<&str> {
        let (mut next, mut is_this_file, mut found) = (1u64, true, None);
        for line in self.text.as_deref()?.lines() {
            if let Some((renumbered, file)) = line_directive(line) {
                next = renumbered.into();
                is_this_file = file.map_or(is_this_file, |file| file == self.name);
                continue;
            }
            if is_this_file && next == u64::from(number) {
                found = Some(line);
            }
            next += 1;
        }
        found
    }
}

/// The number and the file of `#line 7` or `#line 7 "file"`.
fn line_directive(line: &str) -> Option<(u32, Option<&str>)> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    let arguments = directive.strip_prefix("line")?;
    let number = arguments.split_whitespace().next()?.parse().ok()?;
    Some((number, arguments.split('"').nth(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(text: &str) -> SourceFile {
        SourceFile {
            name: "a.glsl".into(),
            text: Some(text.into()),
        }
    }

    #[test]
    fn lines_count_from_one() {
        let file = file("one\r\ntwo\r\n");
        let lines = [0, 1, 2, 3].map(|number| file.line(number));
        assert_eq!(lines, [None, Some("one"), Some("two"), None]);
    }

    #[test]
    fn line_directives_renumber_the_text() {
        let file = file("// preamble\n#line 1\none\n#line 2 \"a.glsl\"\ntwo\n#line 1 \"b\"\nother");
        assert_eq!([file.line(1), file.line(2)], [Some("one"), Some("two")]);
    }
}
