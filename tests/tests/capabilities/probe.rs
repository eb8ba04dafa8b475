//! Builds a whole module from the few instructions that use one capability.
//!
//! A probe starts with `; == Name`. It may use the ids that `probes/shared.txt` defines, and may
//! define them anew. Only definitions in use are assembled, each in its proper section.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::Path;

/// The source line of `main`. Each of its instructions has a later one.
pub(crate) const ENTRY_POINT_LINE: u32 = 1;

const HEADING: &str = "; == ";

pub(crate) struct Probes {
    shared: String,
    by_name: BTreeMap<String, String>,
}

impl Probes {
    pub(crate) fn read(folder: &Path) -> Self {
        let read = |path: &Path| fs::read_to_string(path).expect("the file is readable");
        let mut by_name = BTreeMap::new();
        for entry in fs::read_dir(folder).expect("the folder is readable") {
            for probe in read(&entry.expect("a file").path()).split(HEADING).skip(1) {
                let (name, text) = probe.split_once('\n').expect("instructions");
                by_name.insert(name.trim().to_owned(), text.to_owned());
            }
        }
        let shared = read(&folder.join("shared.txt"));
        Self { shared, by_name }
    }

    /// The names of the probes that have not been taken.
    pub(crate) fn left(&self) -> Vec<&str> {
        self.by_name.keys().map(String::as_str).collect()
    }

    /// Whether a probe has an execution mode, or a stage that not every target has.
    pub(crate) fn describes_entry_point(&self, name: &str) -> bool {
        instructions(&self.by_name[name]).any(|line| match section(line) {
            Section::EntryPoint => !line.ends_with("Vertex") && !line.ends_with("Fragment"),
            other => other == Section::Modes,
        })
    }

    /// The module that uses a capability, or an extension that has none.
    pub(crate) fn take(&mut self, name: &str, extension: &str) -> Vec<u8> {
        let probe = self.by_name.remove(name).expect("each row has a probe");
        let mut own = match name.starts_with("SPV_") {
            true => format!("OpExtension \"{name}\"\n"),
            false => format!("OpCapability {name}\n"),
        };
        if !extension.is_empty() {
            own += &format!("OpExtension \"{extension}\"\n");
        }
        let text = module(&self.shared, &(own + &probe));
        orchil_tests::assemble(&text).expect("the probe is well formed")
    }
}

fn instructions(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = text.lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with(';'))
}

fn ids(line: &str) -> impl Iterator<Item = &str> {
    line.split(' ').filter(|word| word.starts_with('%'))
}

fn result(line: &str) -> Option<&str> {
    line.split_once(" = ").map(|(id, _)| id)
}

/// The sections of a module, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoint,
    Modes,
    Strings,
    Decorations,
    Declarations,
    FunctionHead,
    Locals,
    Body,
}

fn section(line: &str) -> Section {
    let instruction = line.split_once(" = ").map_or(line, |(_, rest)| rest);
    match instruction.split(' ').next().unwrap_or_default() {
        "OpCapability" => Section::Capabilities,
        "OpExtension" => Section::Extensions,
        "OpExtInstImport" => Section::Imports,
        "OpMemoryModel" => Section::MemoryModel,
        "OpEntryPoint" => Section::EntryPoint,
        "OpExecutionMode" | "OpExecutionModeId" => Section::Modes,
        "OpString" => Section::Strings,
        "OpFunction" | "OpLabel" => Section::FunctionHead,
        "OpVariable" if line.ends_with("Function") => Section::Locals,
        op if op.contains("Decorate") => Section::Decorations,
        op if ["OpType", "OpConstant", "OpVariable"]
            .iter()
            .any(|it| op.starts_with(it)) =>
        {
            Section::Declarations
        }
        _ => Section::Body,
    }
}

/// The instructions so far, each after those that define its operands.
struct Chosen<'t> {
    definitions: HashMap<&'t str, &'t str>,
    defined: HashSet<&'t str>,
    lines: Vec<&'t str>,
}

impl<'t> Chosen<'t> {
    fn add(&mut self, line: &'t str) {
        if result(line).is_some_and(|id| !self.defined.insert(id)) {
            return;
        }
        for id in ids(line) {
            if let Some(&definition) = self.definitions.get(id) {
                self.add(definition);
            }
        }
        self.lines.push(line);
    }

    fn add_unless_present(&mut self, line: &'t str) {
        if !self
            .lines
            .iter()
            .any(|other| section(other) == section(line))
        {
            self.add(line);
        }
    }
}

fn module(shared: &str, probe: &str) -> String {
    let all = instructions(shared).chain(instructions(probe));
    let mut chosen = Chosen {
        definitions: all.filter_map(|line| Some((result(line)?, line))).collect(),
        defined: HashSet::new(),
        lines: vec!["OpCapability Shader"],
    };
    chosen.add("%main = OpFunction %void None %action");
    chosen.add("%start = OpLabel");
    instructions(probe).for_each(|line| chosen.add(line));
    chosen.add_unless_present("OpMemoryModel Logical GLSL450");
    chosen.add_unless_present("OpEntryPoint GLCompute");
    if chosen.lines.contains(&"OpEntryPoint GLCompute") {
        chosen.add("OpExecutionMode %main LocalSize 4 4 1");
    }
    if chosen.lines.contains(&"OpEntryPoint Fragment") {
        chosen.add("OpExecutionMode %main OriginUpperLeft");
    }
    for line in instructions(shared).filter(|line| section(line) == Section::Decorations) {
        if ids(line).all(|id| chosen.defined.contains(id)) {
            chosen.add(line);
        }
    }
    join(chosen.lines)
}

fn join(mut lines: Vec<&str>) -> String {
    lines.push("%probe_file = OpString \"probe\"");
    lines.sort_by_key(|line| section(line));
    let is_variable =
        |line: &&&str| section(line) == Section::Declarations && line.contains("OpVariable");
    let interface: Vec<_> = lines
        .iter()
        .filter(is_variable)
        .filter_map(|line| result(line))
        .collect();
    let mut text = String::from("; Version: 1.6\n");
    for (index, line) in lines.iter().enumerate() {
        text += &match section(line) {
            Section::FunctionHead if line.contains("OpFunction") => {
                format!("OpLine %probe_file {ENTRY_POINT_LINE} 0\n{line}\n")
            }
            Section::Locals | Section::Body => {
                format!("OpLine %probe_file {} 0\n{line}\n", index + 1)
            }
            Section::EntryPoint => format!("{line} %main \"main\" {}\n", interface.join(" ")),
            _ => format!("{line}\n"),
        };
    }
    if !text.ends_with("OpTerminateInvocation\n") {
        text += "OpReturn\n";
    }
    text + "OpFunctionEnd\n"
}
