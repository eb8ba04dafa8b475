//! Runs a [`Job`] on llvmpipe, Mesa's software driver for OpenGL and OpenGL ES, through EGL.
//!
//! This code runs only in a worker process. Each job gets a context of its own, and frees nothing
//! but that context.
//!
//! # Safety
//!
//! OpenGL is a C interface. A context is current on the one thread whenever a function here calls
//! it, and each pointer is to a borrow that outlasts the call and has the length that the call
//! states. Each `SAFETY` comment that says "see the module" rests on that.
#![allow(unsafe_code)]

mod bindings;
mod draw;
mod program;
mod textures;

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use khronos_egl as egl;

use self::bindings::Memory;
use super::job::{Api, Job};
use crate::lavapipe::job::{Outcome, Work};

/// `EGL_PLATFORM_SURFACELESS_MESA`.
const SURFACELESS: egl::Enum = 0x31dd;

/// `glFramebufferTextureMultiviewOVR`, which the `gl` crate lacks.
type AttachViews = unsafe extern "system" fn(u32, u32, u32, i32, i32, i32);

/// An open display.
pub(crate) struct Driver {
    api: Api,
    egl: egl::DynamicInstance<egl::EGL1_5>,
    display: egl::Display,
    attach_views: Option<AttachViews>,
}

impl Driver {
    pub(crate) fn open(library: &Path, api: Api) -> Result<Self> {
        // SAFETY: the path names an EGL library, and this platform takes no native display.
        let (egl, display) = unsafe {
            let egl = egl::DynamicInstance::<egl::EGL1_5>::load_required_from_filename(library)
                .map_err(|error| anyhow!("cannot load {}: {error}", library.display()))?;
            let none = [egl::ATTRIB_NONE];
            let display = egl.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &none)?;
            (egl, display)
        };
        egl.initialize(display)?;
        egl.bind_api(match api {
            Api::Desktop => egl::OPENGL_API,
            Api::Es => egl::OPENGL_ES_API,
        })?;
        gl::load_with(|name| (egl.get_proc_address(name)).map_or(std::ptr::null(), |it| it as _));
        // SAFETY: the extension gives the function of this name that type.
        let attach_views = (egl.get_proc_address("glFramebufferTextureMultiviewOVR"))
            .map(|it| unsafe { std::mem::transmute::<extern "system" fn(), AttachViews>(it) });
        Ok(Self {
            api,
            egl,
            display,
            attach_views,
        })
    }

    /// Runs a job to its end.
    pub(crate) fn run(&self, job: &Job) -> Result<Outcome> {
        let (egl, display) = (&self.egl, self.display);
        // SAFETY: null is `EGL_NO_CONFIG_KHR`, which a context without a surface may have.
        let config = unsafe { egl::Config::from_ptr(std::ptr::null_mut()) };
        // From 3.2 on a desktop context has the core profile. Mesa gives the newest version it has.
        let (major, minor) = (egl::CONTEXT_MAJOR_VERSION, egl::CONTEXT_MINOR_VERSION);
        let context =
            egl.create_context(display, config, None, &[major, 3, minor, 2, egl::NONE])?;
        egl.make_current(display, None, None, Some(context))?;
        let outcome = run_in_context(self, job);
        egl.make_current(display, None, None, None)?;
        egl.destroy_context(display, context)?;
        outcome
    }
}

fn run_in_context(driver: &Driver, job: &Job) -> Result<Outcome> {
    let program = program::link(job.shaders.iter().map(|it| (it.stage, &it.source[..])))?;
    let Some(run) = &job.run else {
        return Ok(Outcome::default());
    };
    // SAFETY: see the module.
    unsafe { gl::BindVertexArray(generate(gl::GenVertexArrays)) };
    let memory = Memory::upload(driver.api, run)?;
    let bind = || memory.bind(program, run);
    let mut outcome = match &run.work {
        &Work::Dispatch {
            workgroups: [x, y, z],
        } => {
            bind()?;
            // SAFETY: see the module.
            unsafe { gl::DispatchCompute(x, y, z) };
            finish("the dispatch")?;
            Outcome::default()
        }
        Work::Draw(draw) => draw::draw(driver, job, run, draw, bind)?,
        Work::TraceRays => bail!("OpenGL traces no rays"),
    };
    outcome.resources = memory.read(run)?;
    Ok(outcome)
}

/// A new object from one of the `glGen` functions.
fn generate(function: unsafe fn(i32, *mut u32)) -> u32 {
    let mut name = 0;
    // SAFETY: see the module.
    unsafe { function(1, &raw mut name) };
    name
}

/// Fails if any call since the last check has.
fn check(what: &str) -> Result<()> {
    // SAFETY: see the module.
    let error = unsafe { gl::GetError() };
    ensure!(error == gl::NO_ERROR, "OpenGL error {error:#x} in {what}");
    Ok(())
}

/// Waits until all that shaders have written can be read.
fn finish(what: &str) -> Result<()> {
    // SAFETY: see the module.
    unsafe {
        gl::MemoryBarrier(gl::ALL_BARRIER_BITS);
        gl::Finish();
    }
    check(what)
}
