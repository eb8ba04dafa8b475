//! The command, run as users run it, in a folder that holds a copy of the examples.

mod batches;
mod builds;
mod manual;
mod one_file;
mod options_file;
mod shared_stages;
#[cfg(unix)]
mod streams;
mod warnings;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// One module with a vertex and a fragment shader.
const TWO_STAGES: &str = "version 1
%vs = @vertex func():vec4<f32> [@position] {
  $B1: {
    ret vec4<f32>()
  }
}
%fs = @fragment func():f32 [@location(0)] {
  $B1: {
    ret 1.0f
  }
}";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

struct Folder(TempDir);

#[derive(Debug)]
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        for entry in fs::read_dir(repository().join("examples")).unwrap() {
            let path = entry.unwrap().path();
            if path.is_file() {
                let name = Path::new("examples").join(path.file_name().unwrap());
                folder.write(name, fs::read(&path).unwrap());
            }
        }
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn copy(&self, from: &str, to: &str) {
        self.write(to, self.bytes(from));
    }

    #[cfg(unix)]
    fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    /// The files below a folder, sorted, with `/` between the parts of a path.
    fn files(&self, name: &str) -> Vec<String> {
        let root = self.path(name);
        let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter();
        (entries.map(|entry| entry.unwrap().into_path()))
            .filter(|path| path.is_file())
            .map(|path| {
                path.strip_prefix(&root)
                    .unwrap()
                    .to_str()
                    .unwrap()
                    .replace('\\', "/")
            })
            .collect()
    }

    fn run(&self, line: &str) -> Run {
        self.run_with_input(line, Stdio::null())
    }

    fn run_with_input(&self, line: &str, input: Stdio) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_orchil"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        let output = command.stdin(input).output().unwrap();
        Run {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    fn succeeds(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.status, Some(0), "{line}: {}", run.stderr);
        run
    }

    /// Checks the exit status, and that standard error has each of the phrases.
    #[track_caller]
    fn fails(&self, line: &str, status: i32, phrases: &[&str]) {
        let run = self.run(line);
        assert_eq!(run.status, Some(status), "{line}: {}", run.stderr);
        for phrase in phrases {
            assert!(
                run.stderr.contains(phrase),
                "no `{phrase}` in: {}",
                run.stderr
            );
        }
    }
}
