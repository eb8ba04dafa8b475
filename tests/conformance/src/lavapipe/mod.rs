//! Runs a [`Job`] on lavapipe, Mesa's software Vulkan driver.
//!
//! This code runs only in a worker process, and takes two liberties. It destroys nothing, since the
//! worker is replaced after a few jobs. And it fills and reads images through their mapped memory,
//! which lavapipe keeps in plain rows whatever the layout.
//!
//! # Safety
//!
//! Vulkan is a C interface. Every handle here comes from the one [`Device`] and lives as long as the
//! process, every pointer in a structure is a borrow that outlasts the call, and one thread makes all
//! calls. Each `SAFETY` comment that says "see the module" rests on that. The shaders are what is
//! under test: a wrong one can crash the driver, which ends the worker and fails the case.
#![allow(unsafe_code)]

mod acceleration;
mod descriptors;
mod device;
mod draw;
pub(crate) mod job;
mod memory;
mod rays;
mod relocations;
pub(crate) mod texels;

use std::ffi::CString;
use std::io::Cursor;

use anyhow::Result;
use ash::vk;

use self::descriptors::Bindings;
pub(crate) use self::device::Device;
use self::job::{Job, Outcome, Shader, Work};
use self::memory::Allocated;
use crate::stage::Stage;

impl Device {
    /// Runs a job to its end.
    pub(crate) fn run(&self, job: &Job) -> Result<Outcome> {
        let resources: Vec<_> = (job.resources.iter())
            .map(|resource| self.resource(resource))
            .collect::<Result<_>>()?;
        job.relocations.apply(&resources);
        let program = Program {
            modules: (job.shaders.iter())
                .map(|shader| self.shader_module(shader))
                .collect::<Result<_>>()?,
            bindings: self.bindings(job, &resources)?,
        };
        let mut outcome = Outcome::default();
        match &job.work {
            Work::Dispatch { workgroups } => self.dispatch(&program, *workgroups)?,
            Work::Draw(draw) => outcome = self.draw(&program, draw)?,
            Work::TraceRays => self.trace_rays(&program)?,
        }
        job.relocations.undo(&resources);
        outcome.resources = resources.iter().map(Allocated::read).collect();
        Ok(outcome)
    }

    fn shader_module(&self, shader: &Shader) -> Result<ShaderModule> {
        let words = ash::util::read_spv(&mut Cursor::new(&shader.code))?;
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        Ok(ShaderModule {
            stage: shader.stage,
            entry_point: CString::new(shader.entry_point.as_str())?,
            // SAFETY: see the module.
            handle: unsafe { self.handle.create_shader_module(&info, None)? },
        })
    }

    fn dispatch(&self, program: &Program, [x, y, z]: [u32; 3]) -> Result<()> {
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(program.stages()[0])
            .layout(program.bindings.layout);
        // SAFETY: see the module.
        unsafe {
            let pipelines = (self.handle)
                .create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
                .map_err(|(_, error)| error)?;
            self.submit(|commands| {
                let point = vk::PipelineBindPoint::COMPUTE;
                self.bind(commands, point, pipelines[0], &program.bindings);
                self.handle.cmd_dispatch(commands, x, y, z);
            })
        }
    }
}

/// Shaders and what they are bound to: all of a pipeline but its fixed state.
struct Program<'job> {
    modules: Vec<ShaderModule>,
    bindings: Bindings<'job>,
}

struct ShaderModule {
    stage: Stage,
    entry_point: CString,
    handle: vk::ShaderModule,
}

impl Program<'_> {
    fn stages(&self) -> Vec<vk::PipelineShaderStageCreateInfo<'_>> {
        (self.modules.iter())
            .map(|module| {
                vk::PipelineShaderStageCreateInfo::default()
                    .stage(module.stage.names().vulkan)
                    .module(module.handle)
                    .name(&module.entry_point)
            })
            .collect()
    }
}
