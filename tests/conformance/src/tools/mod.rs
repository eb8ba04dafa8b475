//! The reference tools: where they are, and how each is called.

mod dawn;
mod dxc;
mod install;
mod peers;
mod worker;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_bytes::ByteBuf;

use self::dxc::{Dxc, Request};
use self::worker::Workers;
use crate::lavapipe::Device;
use crate::lavapipe::job::{Job, Outcome, SubgroupSize};
use crate::opengl::job::{self as opengl, Api};
use crate::opengl::mesa::Driver;

/// A tool that is a library, and so runs in worker processes.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Library {
    Dxc,
    Lavapipe,
    Opengl,
    OpenglEs,
}

impl Library {
    /// The whole life of a worker process.
    pub(crate) fn serve(self, path: &Path) -> Result<()> {
        match self {
            Self::Dxc => worker::serve(Dxc::load(path), Dxc::answer),
            Self::Lavapipe => worker::serve(Device::open(path), Device::run),
            Self::Opengl => worker::serve(Driver::open(path, Api::Desktop), Driver::run),
            Self::OpenglEs => worker::serve(Driver::open(path, Api::Es), Driver::run),
        }
    }
}

/// The installed reference tools.
pub(crate) struct Tools {
    /// The conda environment with SPIRV-Tools, glslang, lavapipe and the Vulkan loader.
    environment: PathBuf,
    dxc: Workers,
    /// Lavapipe's subgroups are as wide as its vectors, which are fixed when it starts.
    four_lanes: Workers,
    eight_lanes: Workers,
    /// By [`Api`], and then for four lanes and for eight.
    opengl: [[Workers; 2]; 2],
}

impl Tools {
    fn new(environment: PathBuf, dxc_library: &Path) -> Result<Self> {
        let worker = |library: &str, path: &Path| -> Result<Command> {
            let mut command = Command::new(std::env::current_exe()?);
            command.args(["--worker", library, "--library"]).arg(path);
            Ok(command)
        };
        let lavapipe = |lanes| -> Result<Workers> {
            let mut command = worker("lavapipe", &environment.join(install::VULKAN_LOADER))?;
            install::use_lavapipe(&mut command, &environment, lanes);
            Ok(Workers::new("lavapipe", command))
        };
        let desktop = |lanes| -> Result<Workers> {
            let mut command = worker("opengl", &environment.join(install::EGL))?;
            let manifest = environment.join(install::LLVMPIPE_MANIFEST);
            command.env("__EGL_VENDOR_LIBRARY_FILENAMES", manifest);
            install::use_llvmpipe(&mut command, lanes);
            Ok(Workers::new("Mesa's OpenGL", command))
        };
        // conda-forge builds Mesa without OpenGL ES, so this one is the system's.
        let es = |lanes| -> Result<Workers> {
            let mut command = worker("opengl-es", Path::new("libEGL.so.1"))?;
            install::use_llvmpipe(&mut command, lanes);
            Ok(Workers::new("Mesa's OpenGL ES", command))
        };
        Ok(Self {
            dxc: Workers::new("DXC", worker("dxc", dxc_library)?),
            eight_lanes: lavapipe(SubgroupSize::Eight)?,
            four_lanes: lavapipe(SubgroupSize::Four)?,
            opengl: [
                [desktop(SubgroupSize::Four)?, desktop(SubgroupSize::Eight)?],
                [es(SubgroupSize::Four)?, es(SubgroupSize::Eight)?],
            ],
            environment,
        })
    }

    /// Compiles HLSL with DXC: to DXIL, or to SPIR-V where the arguments hold `-spirv`.
    pub(crate) fn compile_hlsl(&self, source: &str, arguments: Vec<String>) -> Result<Vec<u8>> {
        let source = source.to_owned();
        let request = Request::Compile { source, arguments };
        self.dxc.ask(&request).map(ByteBuf::into_vec)
    }

    /// DXC's listing of DXIL, which starts with the signatures.
    pub(crate) fn disassemble_dxil(&self, dxil: Vec<u8>) -> Result<String> {
        let listing: ByteBuf = self.dxc.ask(&Request::Disassemble { dxil: dxil.into() })?;
        Ok(String::from_utf8_lossy(&listing).replace('\0', ""))
    }

    /// Runs a job on lavapipe.
    pub(crate) fn run_job(&self, job: &Job) -> Result<Outcome> {
        match job.subgroup_size {
            SubgroupSize::Four => self.four_lanes.ask(job),
            SubgroupSize::Eight => self.eight_lanes.ask(job),
        }
    }

    /// Runs a job on Mesa's OpenGL or OpenGL ES.
    pub(crate) fn run_on_opengl(
        &self,
        api: Api,
        lanes: SubgroupSize,
        job: &opengl::Job,
    ) -> Result<Outcome> {
        let [four, eight] = &self.opengl[api as usize];
        match lanes {
            SubgroupSize::Four => four.ask(job),
            SubgroupSize::Eight => eight.ask(job),
        }
    }

    /// A command that runs one of the environment's programs, such as `spirv-dis`.
    pub(crate) fn command(&self, program: &str) -> Command {
        Command::new(self.environment.join("bin").join(program))
    }

    /// Compiles a GLSL file, whose extension names its stage, to SPIR-V in `output`.
    pub(crate) fn compile_glsl(
        &self,
        source: &Path,
        flags: &[&str],
        output: &Path,
    ) -> Result<Vec<u8>> {
        let mut glslang = self.command("glslang");
        glslang.args(["-V", "--quiet"]).args(flags);
        run(glslang.arg(source).arg("-o").arg(output))?;
        Ok(std::fs::read(output)?)
    }

    /// Assembles a file of SPIR-V assembly into `output`.
    pub(crate) fn assemble(&self, source: &Path, output: &Path) -> Result<Vec<u8>> {
        let mut assembler = self.command("spirv-as");
        assembler.args(["--target-env", "vulkan1.2"]);
        run(assembler.arg(source).arg("-o").arg(output))?;
        Ok(std::fs::read(output)?)
    }

    /// Runs `spirv-opt -O` on a SPIR-V file, in place, and returns the result.
    pub(crate) fn optimize(&self, module: &Path) -> Result<Vec<u8>> {
        let mut optimizer = self.command("spirv-opt");
        optimizer.args(["-O", "--scalar-block-layout", "--preserve-interface"]);
        run(optimizer.arg(module).arg("-o").arg(module))?;
        Ok(std::fs::read(module)?)
    }

    /// Checks a SPIR-V file against the rules of Vulkan.
    pub(crate) fn validate_spirv(&self, module: &Path) -> Result<()> {
        let mut validator = self.command("spirv-val");
        validator.args(["--target-env", "vulkan1.3", "--scalar-block-layout"]);
        run(validator.arg(module)).map(drop)
    }
}

/// Runs a program to its end and returns its standard output. A failure carries all that it printed.
pub(crate) fn run(command: &mut Command) -> Result<Vec<u8>> {
    let program = Path::new(command.get_program());
    let name = program
        .file_name()
        .unwrap_or_default()
        .display()
        .to_string();
    let output = command
        .output()
        .with_context(|| format!("cannot start {name}"))?;
    ensure!(
        output.status.success(),
        "{name} failed ({}):\n{}{}",
        output.status,
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    Ok(output.stdout)
}
