//! `#line` directives, which let compilers and GPU debuggers point into the original source.

use orchil_core_ir::{Module, SourceLocation};

/// The highest line that a C preprocessor takes.
const MAX_LINE: u32 = i32::MAX as u32;

/// A name is repeated whenever the file changes, so only this many of its last bytes are kept.
const MAX_NAME_BYTES: usize = 1024;

/// How a language says where a line came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineDirectives {
    /// `#line 7 "light.glsl"`.
    Named,
    /// `#line 7 0 // light.glsl`, where the preprocessor knows files only by number.
    Numbered,
    /// `// light.glsl:7`, where there is no preprocessor.
    Comments,
}

/// Follows the line number that a compiler would give the text, and corrects it where needed.
#[derive(Debug)]
pub(super) struct LineTracker {
    form: LineDirectives,
    /// The offset of the last line that was given a location, and that location.
    last: Option<(usize, SourceLocation)>,
}

impl LineTracker {
    pub(super) fn new(form: LineDirectives) -> Self {
        Self { form, last: None }
    }

    /// Forgets the text so far, which a backend may have edited.
    pub(super) fn restart(&mut self) {
        self.last = None;
    }

    /// Gives the last line of `text` a location, by a directive before it if it needs one.
    #[cold]
    pub(super) fn locate(&mut self, module: &Module, text: &mut String, location: SourceLocation) {
        if !(1..=MAX_LINE).contains(&location.line) {
            return;
        }
        let mut start = text.rfind('\n').map_or(0, |end| end + 1);
        let in_file = self.last.filter(|(_, last)| last.file == location.file);
        let implied = in_file.and_then(|(offset, last)| match self.form {
            LineDirectives::Comments => Some(last.line as usize),
            _ => Some(last.line as usize + text.get(offset..start)?.matches('\n').count()),
        });
        if implied != Some(location.line as usize) {
            let directive = self.directive(module, location, in_file.is_some());
            text.insert_str(start, &directive);
            start += directive.len();
        }
        self.last = Some((start, location));
    }

    fn directive(&self, module: &Module, location: SourceLocation, is_same_file: bool) -> String {
        let SourceLocation { file, line, .. } = location;
        let name = || harmless(&module.source_file(file).name);
        match self.form {
            LineDirectives::Comments => format!("// {}:{line}\n", name()),
            _ if is_same_file => format!("#line {line}\n"),
            LineDirectives::Named => format!("#line {line} \"{}\"\n", name()),
            LineDirectives::Numbered => {
                format!("#line {line} {} // {}\n", file.index() - 1, name())
            }
        }
    }
}

/// A file name that cannot end the string or comment that holds it, nor join the next line to it.
/// Preprocessors disagree on escapes, so it has none. `?` could start a trigraph, and `*` a comment.
fn harmless(name: &str) -> String {
    let start = name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_BYTES));
    let replace = |character: char| match character {
        '\\' => '/',
        '"' | '?' | '*' => '_',
        ' '..='~' => character,
        _ if character.is_alphanumeric() => character,
        _ => '_',
    };
    name[start..].chars().map(replace).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Prints one `x;` for each pair of a file and a line.
    fn print(form: LineDirectives, lines: &[(&str, u32)]) -> String {
        let (mut module, mut tracker) = (Module::new(), LineTracker::new(form));
        let mut text = String::new();
        for &(file, line) in lines {
            let location = SourceLocation::new(module.add_source_file(file), line, 0);
            tracker.locate(&module, &mut text, location);
            text.push_str("x;\n");
        }
        text
    }

    const LINES: &[(&str, u32)] = &[("a", 3), ("a", 4), ("a", 4), ("b", 5)];

    #[test]
    fn a_line_that_follows_the_last_needs_no_directive() {
        let text = print(LineDirectives::Named, LINES);
        assert_eq!(
            text,
            "#line 3 \"a\"\nx;\nx;\n#line 4\nx;\n#line 5 \"b\"\nx;\n"
        );
        let text = print(LineDirectives::Numbered, LINES);
        assert_eq!(
            text,
            "#line 3 0 // a\nx;\nx;\n#line 4\nx;\n#line 5 1 // b\nx;\n"
        );
    }

    #[test]
    fn a_comment_holds_until_the_next() {
        let text = print(LineDirectives::Comments, LINES);
        assert_eq!(text, "// a:3\nx;\n// a:4\nx;\nx;\n// b:5\nx;\n");
    }

    #[test]
    fn a_line_that_a_preprocessor_would_reject_is_left_out() {
        let text = print(LineDirectives::Named, &[("a", 0), ("a", u32::MAX)]);
        assert_eq!(text, "x;\nx;\n");
    }

    #[test]
    fn a_file_name_stays_a_name() {
        assert_eq!(
            harmless("C:\\my shaders\\été.hlsl"),
            "C:/my shaders/été.hlsl"
        );
        assert_eq!(harmless("a\"\nb\r\u{2028}\0??/*\\"), "a__b_____/_/");
        assert_eq!(harmless(&"é".repeat(9999)).len(), MAX_NAME_BYTES);
    }
}
