//! Keeps the manual true.

use std::fs;

use crate::{Folder, repository};

fn read(path: &str) -> String {
    let text = fs::read_to_string(repository().join(path)).unwrap();
    text.replace("\r\n", "\n")
}

#[test]
fn every_command_in_the_manual_succeeds() {
    for page in [
        "command",
        "options",
        "reflection",
        "from-spirv-cross",
        "sdl",
    ] {
        let folder = Folder::new();
        let text = read(&format!("docs/{page}.md")).replace("\\\n", " ");
        let lines = text.lines().filter_map(|line| line.strip_prefix("orchil "));
        let commands = lines.map(|line| line.split('>').next().unwrap());
        let runs: Vec<_> = commands.map(|line| folder.succeeds(line)).collect();
        assert!(!runs.is_empty(), "{page} has no example");
    }
}

#[test]
fn the_manual_has_every_flag_and_no_other() {
    let flags = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        let flags = words.filter(|word| word.starts_with("--") && !word.starts_with("---"));
        flags.map(String::from).collect()
    };
    let real = flags(&Folder::new().succeeds("--help").stdout);
    let documented = flags(&(read("docs/command.md") + &read("docs/options.md")));
    for flag in &real {
        assert!(documented.contains(flag), "{flag} is not in the manual");
    }
    for flag in &documented {
        assert!(
            real.contains(flag),
            "the manual has {flag}, but the command does not"
        );
    }
}

#[test]
fn the_manual_shows_the_example_files_as_they_are() {
    assert!(read("docs/options.md").contains(&read("examples/orchil.toml")));
    assert!(read("docs/library.md").contains(&read("examples/build-script/build.rs")));
}
