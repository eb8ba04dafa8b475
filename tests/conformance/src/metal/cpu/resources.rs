//! Binds buffers and textures as a host would, from reflection alone. Each is a file, which
//! `dispatch.c` maps into memory.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use orchil::reflection::{self, ArgumentBuffer, Reflection, SlotKind, Source};
use orchil_core_ir::{Binding, Supplied};
use orchil_interpreter::{Inputs, Outputs, Resource, Texture};

use crate::binary::bytes_of;
use crate::metal::argument_buffers;
use crate::metal::declarations::{Declaration, array_parts};
use crate::runner::Bench;

const BUFFER_SLOTS: u32 = 31;

/// The bytes before the texels in a texture's file: its size, and its number of planes.
const TEXTURE_HEADER: usize = 16;

/// Room for an array of samplers without a length. The CPU never looks at their bytes.
const OPEN_SAMPLER_BYTES: usize = 4096;

/// More dynamic buffers than any shader here has.
const DYNAMIC_BUFFERS: u32 = 256;

/// An entry of `dynamic_offsets`. All differ, so that a shader that reads the wrong one shows.
fn dynamic_offset(entry: u32) -> u32 {
    256 * (entry + 1)
}

struct File {
    /// What it is read back as, unless it only serves the translation.
    resource: Option<Resource>,
    bytes: Vec<u8>,
}

impl File {
    /// Where it must lie in memory, or 0 for anywhere.
    fn address(&self) -> u64 {
        match self.resource {
            Some(Resource::Addressed(high)) => u64::from(high) << 32,
            _ => 0,
        }
    }
}

/// The files of one run.
pub(super) struct Files<'a> {
    reflection: &'a Reflection,
    inputs: &'a Inputs,
    files: Vec<File>,
}

/// The interpreter's name for one element of a reflected resource.
fn name_of(resource: &reflection::Resource, element: u32) -> Result<Resource> {
    Ok(match (resource.source, resource.original) {
        (_, Some(binding)) => Resource::Bound { binding, element },
        (Source::PushConstants, _) => Resource::PushConstants,
        (Source::BufferSizes, _) => Resource::Supplied(Supplied::BufferSizes),
        (Source::DynamicOffsets, _) => Resource::Supplied(Supplied::DynamicOffsets),
        (source, _) => bail!("the CPU cannot supply {source:?}"),
    })
}

impl<'a> Files<'a> {
    /// Starts with the buffers that addresses lead into.
    pub(super) fn new(reflection: &'a Reflection, inputs: &'a Inputs) -> Self {
        let file = |(&resource, bytes): (&Resource, &Vec<u8>)| File {
            resource: Some(resource),
            bytes: bytes.clone(),
        };
        let files = inputs.buffers.iter().map(file);
        Self {
            reflection,
            inputs,
            files: files.filter(|file| file.address() != 0).collect(),
        }
    }

    /// Code that declares `name` as the argument for a parameter, if that is a resource.
    pub(super) fn bind(&mut self, parameter: &Declaration, name: &str) -> Result<Option<String>> {
        let ty = parameter.ty;
        if let Some(slot) = parameter.index("buffer") {
            let pointee = ty.trim_end_matches('&');
            if let Some(buffer) = argument_buffers::at_slot(self.reflection, slot) {
                let (address, code) = self.encode(buffer)?;
                return Ok(Some(format!(
                    "{code}{ty} {name} = *({pointee}*){address};\n"
                )));
            }
            let address = self.address(self.at_slot(SlotKind::Buffer, slot)?)?;
            return Ok(Some(format!("{ty} {name} = *({pointee}*){address};\n")));
        }
        let count = array_parts(ty).map_or(1, |(_, length)| length);
        let handles = if let Some(first) = parameter.index("texture") {
            (first..first + count)
                .map(|slot| self.address(self.at_slot(SlotKind::Texture, slot)?))
                .collect::<Result<_>>()?
        } else if parameter.attribute("sampler").is_some() {
            vec!["0".to_owned(); count as usize]
        } else {
            return Ok(None);
        };
        let handles = handles.join(", ");
        Ok(Some(format!(
            "ulong {name}_handles[] = {{{handles}}};\n{ty} {name} = *(thread {ty}*){name}_handles;\n"
        )))
    }

    /// The address of an argument buffer, and code that writes each used resource into it. A dynamic
    /// buffer's address is too low by the offset that the shader is to add.
    fn encode(&mut self, buffer: &ArgumentBuffer) -> Result<(String, String)> {
        let (mut entries, mut sizes) = (Vec::new(), Vec::new());
        for member in buffer
            .members
            .iter()
            .filter(|it| it.used && it.class != SlotKind::Sampler)
        {
            let Some(binding) = member.binding.map(|it| Binding::new(buffer.set, it)) else {
                continue;
            };
            let elements = (0..member.count.unwrap_or(u32::MAX))
                .map(|element| (element, Resource::Bound { binding, element }));
            let inputs = self.inputs;
            let is_given = |(_, it): &(u32, Resource)| {
                inputs.buffers.contains_key(it) || inputs.textures.contains_key(it)
            };
            for (element, resource) in elements.take_while(is_given) {
                let lowered =
                    (member.dynamic_offset).map_or(0, |first| dynamic_offset(first + element));
                let value = format!("{} - {lowered}", self.address(resource)?);
                entries.push((member.offset + element * member.stride, value));
                let id = (member.id + element * member.id_step) as usize;
                sizes.resize(sizes.len().max(id + 1), 0);
                sizes[id] = self.size_of(resource);
            }
        }
        if let Some(member) = (buffer.members.iter()).find(|it| it.used && it.binding.is_none()) {
            entries.push((member.offset, self.add(None, bytes_of(sizes))));
        }
        let end = entries.iter().map(|(offset, _)| offset + 8).max();
        let address = self.add(
            None,
            vec![0; end.unwrap_or(0).max(buffer.size).max(8) as usize + OPEN_SAMPLER_BYTES],
        );
        let write =
            |(offset, value)| format!("*(device ulong*)({address} + {offset}) = {value};\n");
        let code = entries.into_iter().map(write).collect();
        Ok((address, code))
    }

    fn at_slot(&self, class: SlotKind, index: u32) -> Result<Resource> {
        let (resource, element) = crate::metal::resource_at(self.reflection, class, index)
            .with_context(|| format!("reflection has nothing at {class:?} slot {index}"))?;
        name_of(resource, element)
    }

    fn size_of(&self, resource: Resource) -> u32 {
        (self.inputs.buffers.get(&resource)).map_or(0, |bytes| bytes.len() as u32)
    }

    /// An expression for the address of a resource's file.
    fn address(&mut self, resource: Resource) -> Result<String> {
        if let Some(index) = (self.files.iter()).position(|it| it.resource == Some(resource)) {
            return Ok(format!("orchil_files[{index}]"));
        }
        if resource == Resource::Supplied(Supplied::BufferSizes) {
            let bound = |slot| self.at_slot(SlotKind::Buffer, slot);
            let sizes = (0..BUFFER_SLOTS).map(|slot| bound(slot).map_or(0, |it| self.size_of(it)));
            return Ok(self.add(None, bytes_of(sizes)));
        }
        if resource == Resource::Supplied(Supplied::DynamicOffsets) {
            return Ok(self.add(None, bytes_of((0..DYNAMIC_BUFFERS).map(dynamic_offset))));
        }
        let bytes = match self.inputs.textures.get(&resource) {
            Some(texture) => {
                let header = bytes_of(texture.size().into_iter().chain([texture.planes()]));
                Some([&header, texture.bytes()].concat())
            }
            None => self.inputs.buffers.get(&resource).cloned(),
        };
        let bytes = bytes.with_context(|| format!("the inputs lack {resource}"))?;
        Ok(self.add(Some(resource), bytes))
    }

    fn add(&mut self, resource: Option<Resource>, bytes: Vec<u8>) -> String {
        self.files.push(File { resource, bytes });
        format!("orchil_files[{}]", self.files.len() - 1)
    }

    pub(super) fn save(&self, bench: &Bench) -> Result<Vec<PathBuf>> {
        let save = |(index, file): (usize, &File)| bench.save(&format!("{index}.bin"), &file.bytes);
        self.files.iter().enumerate().map(save).collect()
    }

    /// Where each file must lie.
    pub(super) fn addresses(&self) -> impl Iterator<Item = u64> {
        self.files.iter().map(File::address)
    }

    /// Every buffer and texture of the inputs, as the run has left it.
    pub(super) fn read_back(&self, paths: &[PathBuf]) -> Result<Outputs> {
        let mut outputs = Outputs::default();
        outputs.buffers.clone_from(&self.inputs.buffers);
        outputs.textures.clone_from(&self.inputs.textures);
        for (file, path) in self.files.iter().zip(paths) {
            let (Some(resource), bytes) = (file.resource, fs::read(path)?) else {
                continue;
            };
            if let Some(texture) = outputs.textures.get_mut(&resource) {
                let mut channels = bytes[TEXTURE_HEADER..].as_chunks().0.iter();
                let next = || channels.next().map_or(0, |it| u32::from_le_bytes(*it));
                *texture = Texture::new(texture.size(), texture.planes(), next);
            } else {
                outputs.buffers.insert(resource, bytes);
            }
        }
        Ok(outputs)
    }
}
