//! Gives a job's resources to the driver, binds them, and reads them back.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::CString;

use anyhow::{Result, ensure};
use serde_bytes::ByteBuf;

use super::program::location;
use super::textures::{Texels, Texture};
use super::{check, generate};
use crate::lavapipe::job::{IMAGE_SIDE, Resource, ResourceKind};
use crate::opengl::job::{Api, Binding, Run, Sampler, Usage};

/// A resource in the driver.
struct Object {
    buffer: Option<u32>,
    texture: Option<Texture>,
}

/// Only a depth texture can be compared, so an image may be needed twice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    resource: usize,
    is_depth: bool,
}

impl Key {
    fn of(binding: &Binding) -> Self {
        Self {
            resource: binding.resource,
            is_depth: matches!(binding.usage, Usage::Texture(sampler) if sampler.compares),
        }
    }
}

pub(super) struct Memory(BTreeMap<Key, Object>);

impl Memory {
    pub(super) fn upload(api: Api, run: &Run) -> Result<Self> {
        let mut objects = BTreeMap::new();
        for key in run.bindings.iter().map(Key::of) {
            if let Entry::Vacant(entry) = objects.entry(key) {
                entry.insert(upload(api, &run.resources[key.resource], key.is_depth)?);
            }
        }
        check("uploading")?;
        Ok(Self(objects))
    }

    /// Makes the program current, with all that it reads and writes.
    pub(super) fn bind(&self, program: u32, run: &Run) -> Result<()> {
        // SAFETY: see the module.
        unsafe {
            gl::UseProgram(program);
            if let Some(name) = &run.target_height {
                gl::Uniform1f(location(program, name)?, IMAGE_SIDE as f32);
            }
        }
        for binding in &run.bindings {
            if let Some(name) = &binding.name {
                set_by_name(program, name, binding, &run.resources[binding.resource])?;
            }
            self.0[&Key::of(binding)].bind(binding);
            check(&format!("{binding:?}"))?;
        }
        Ok(())
    }

    /// The contents of every resource now.
    pub(super) fn read(&self, run: &Run) -> Result<Vec<ByteBuf>> {
        let mut all: Vec<_> = run.resources.iter().map(|it| it.contents.clone()).collect();
        let is_written = |it: &&Binding| matches!(it.usage, Usage::StorageBlock | Usage::Image);
        for binding in run.bindings.iter().filter(is_written) {
            let (object, contents) = (&self.0[&Key::of(binding)], &mut all[binding.resource]);
            match (object.buffer, &object.texture) {
                (Some(buffer), _) => read_buffer(buffer, contents)?,
                (None, Some(texture)) => texture.read(contents)?,
                (None, None) => {}
            }
        }
        Ok(all)
    }
}

/// A new buffer, which is also bound to `target`.
pub(super) fn buffer(target: u32, contents: &[u8]) -> u32 {
    let (name, size) = (generate(gl::GenBuffers), contents.len() as isize);
    // SAFETY: see the module.
    unsafe {
        gl::BindBuffer(target, name);
        gl::BufferData(target, size, contents.as_ptr().cast(), gl::DYNAMIC_COPY);
    }
    name
}

fn read_buffer(buffer: u32, contents: &mut [u8]) -> Result<()> {
    let (target, size) = (gl::COPY_READ_BUFFER, contents.len());
    // SAFETY: see the module; the mapped range has the length of `contents`.
    unsafe {
        gl::BindBuffer(target, buffer);
        let start = gl::MapBufferRange(target, 0, size as isize, gl::MAP_READ_BIT);
        ensure!(!start.is_null(), "a buffer cannot be mapped");
        contents.copy_from_slice(std::slice::from_raw_parts(start.cast(), size));
        gl::UnmapBuffer(target);
    }
    Ok(())
}

fn upload(api: Api, resource: &Resource, is_depth: bool) -> Result<Object> {
    let new_buffer = || buffer(gl::COPY_READ_BUFFER, &resource.contents);
    let (buffer, texture) = match resource.kind {
        ResourceKind::Buffer => (Some(new_buffer()), None),
        ResourceKind::TexelBuffer(format) => {
            let buffer = new_buffer();
            (Some(buffer), Some(Texture::of_buffer(api, buffer, format)))
        }
        ResourceKind::Image { shape, format } => {
            let texels = match is_depth {
                true => Texels::Depth(format),
                false => Texels::Color(format),
            };
            let texture = Texture::for_shader(api, shape, texels);
            texture.write(&resource.contents)?;
            (None, Some(texture))
        }
    };
    Ok(Object { buffer, texture })
}

fn set_by_name(program: u32, name: &str, binding: &Binding, resource: &Resource) -> Result<()> {
    let (slot, text) = (binding.slot, CString::new(name)?);
    // SAFETY: see the module.
    unsafe {
        match binding.usage {
            Usage::UniformBlock | Usage::StorageBlock => {
                let (interface, set): (_, unsafe fn(u32, u32, u32)) = match binding.usage {
                    Usage::UniformBlock => (gl::UNIFORM_BLOCK, gl::UniformBlockBinding),
                    _ => (gl::SHADER_STORAGE_BLOCK, gl::ShaderStorageBlockBinding),
                };
                match gl::GetProgramResourceIndex(program, interface, text.as_ptr()) {
                    gl::INVALID_INDEX => {}
                    index => set(program, index, slot),
                }
            }
            Usage::Rows(count) => {
                let bytes = &resource.contents[..16 * count as usize];
                gl::Uniform4fv(
                    location(program, name)?,
                    count as i32,
                    bytes.as_ptr().cast(),
                );
            }
            Usage::Texture(_) | Usage::Image => {
                gl::Uniform1i(location(program, name)?, slot as i32);
            }
        }
    }
    Ok(())
}

impl Object {
    fn bind(&self, &Binding { usage, slot, .. }: &Binding) {
        let buffer = self.buffer.unwrap_or(0);
        // SAFETY: see the module.
        unsafe {
            match (usage, &self.texture) {
                (Usage::UniformBlock, _) => gl::BindBufferBase(gl::UNIFORM_BUFFER, slot, buffer),
                (Usage::StorageBlock, _) => {
                    gl::BindBufferBase(gl::SHADER_STORAGE_BUFFER, slot, buffer);
                }
                (Usage::Texture(settings), Some(texture)) => {
                    texture.bind(slot);
                    // A filter would leave a texture of integers or of samples incomplete.
                    if texture.can_be_filtered() {
                        gl::BindSampler(slot, sampler(settings));
                    }
                }
                (Usage::Image, Some(texture)) => texture.bind_as_image(slot),
                _ => {}
            }
        }
    }
}

fn sampler(settings: Sampler) -> u32 {
    let sampler = generate(gl::GenSamplers);
    // SAFETY: see the module.
    let set = |key, value: u32| unsafe { gl::SamplerParameteri(sampler, key, value as i32) };
    set(gl::TEXTURE_MIN_FILTER, gl::LINEAR_MIPMAP_LINEAR);
    if settings.mirrors {
        set(gl::TEXTURE_WRAP_S, gl::MIRRORED_REPEAT);
    }
    if settings.compares {
        set(gl::TEXTURE_COMPARE_MODE, gl::COMPARE_REF_TO_TEXTURE);
        set(gl::TEXTURE_COMPARE_FUNC, gl::LESS);
    }
    sampler
}
