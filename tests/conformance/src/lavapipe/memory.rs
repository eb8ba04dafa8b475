//! Buffers and images, in memory that the host can read.

use anyhow::Result;
use ash::vk;
use serde_bytes::ByteBuf;

use super::Device;
use super::job::{Dimension, Format, IMAGE_SIDE, Resource, ResourceKind, Shape};

/// By [`Channels`](super::job::Channels), then by [`Scalar`](super::job::Scalar).
const FORMATS: [[vk::Format; 3]; 3] = {
    use vk::Format as F;
    [
        [F::R32_UINT, F::R32_SINT, F::R32_SFLOAT],
        [F::R32G32_UINT, F::R32G32_SINT, F::R32G32_SFLOAT],
        [
            F::R32G32B32A32_UINT,
            F::R32G32B32A32_SINT,
            F::R32G32B32A32_SFLOAT,
        ],
    ]
};

const BUFFER_USAGES: [vk::BufferUsageFlags; 9] = {
    use vk::BufferUsageFlags as Usage;
    [
        Usage::UNIFORM_BUFFER,
        Usage::STORAGE_BUFFER,
        Usage::UNIFORM_TEXEL_BUFFER,
        Usage::STORAGE_TEXEL_BUFFER,
        Usage::VERTEX_BUFFER,
        Usage::SHADER_DEVICE_ADDRESS,
        Usage::SHADER_BINDING_TABLE_KHR,
        Usage::ACCELERATION_STRUCTURE_STORAGE_KHR,
        Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR,
    ]
};

/// Mapped memory.
pub(super) struct Mapping {
    start: *mut u8,
    pub(super) length: usize,
}

impl Mapping {
    /// A copy of the memory as it is now.
    pub(super) fn read(&self) -> ByteBuf {
        // SAFETY: the range stays mapped, and each submission is waited for, so nothing writes to it.
        ByteBuf::from(unsafe { std::slice::from_raw_parts(self.start, self.length) })
    }

    pub(super) fn fill(&self, pattern: &[u8]) {
        // SAFETY: the range is mapped, and this is the only reference to it.
        let memory = unsafe { std::slice::from_raw_parts_mut(self.start, self.length) };
        for part in memory.chunks_mut(pattern.len()) {
            part.copy_from_slice(&pattern[..part.len()]);
        }
    }
}

pub(super) struct Buffer {
    pub(super) handle: vk::Buffer,
    pub(super) address: vk::DeviceAddress,
    pub(super) mapping: Mapping,
}

pub(super) struct Image {
    handle: vk::Image,
    format: vk::Format,
    pub(super) mapping: Mapping,
}

/// A job's [`Resource`] on the device.
pub(super) enum Allocated {
    Buffer(Buffer),
    TexelBuffer(Buffer, vk::BufferView),
    Image(Image),
}

impl Allocated {
    pub(super) fn read(&self) -> ByteBuf {
        match self {
            Self::Buffer(buffer) | Self::TexelBuffer(buffer, _) => buffer.mapping.read(),
            Self::Image(image) => image.mapping.read(),
        }
    }
}

impl Device {
    pub(super) fn resource(&self, resource: &Resource) -> Result<Allocated> {
        let contents = &resource.contents;
        Ok(match resource.kind {
            ResourceKind::Buffer => Allocated::Buffer(self.buffer(contents)?),
            ResourceKind::TexelBuffer(format) => {
                let buffer = self.buffer(contents)?;
                let info = vk::BufferViewCreateInfo::default()
                    .buffer(buffer.handle)
                    .format(vulkan_format(format))
                    .range(vk::WHOLE_SIZE);
                // SAFETY: see the module.
                let view = unsafe { self.handle.create_buffer_view(&info, None)? };
                Allocated::TexelBuffer(buffer, view)
            }
            ResourceKind::Image { shape, format } => {
                Allocated::Image(self.image(&shader_image(shape, format), contents)?)
            }
        })
    }

    /// A buffer that is fit for any use.
    pub(super) fn buffer(&self, contents: &[u8]) -> Result<Buffer> {
        let usage = BUFFER_USAGES.into_iter().reduce(|all, usage| all | usage);
        let info = vk::BufferCreateInfo::default()
            .size(contents.len() as u64)
            .usage(usage.unwrap_or_default());
        // SAFETY: see the module.
        unsafe {
            let handle = self.handle.create_buffer(&info, None)?;
            let size = self.handle.get_buffer_memory_requirements(handle).size;
            let (memory, mut mapping) = self.allocate(size, contents)?;
            mapping.length = contents.len();
            self.handle.bind_buffer_memory(handle, memory, 0)?;
            let query = vk::BufferDeviceAddressInfo::default().buffer(handle);
            Ok(Buffer {
                handle,
                address: self.handle.get_buffer_device_address(&query),
                mapping,
            })
        }
    }

    pub(super) fn image(&self, info: &vk::ImageCreateInfo, pattern: &[u8]) -> Result<Image> {
        // SAFETY: see the module.
        unsafe {
            let handle = self.handle.create_image(info, None)?;
            let size = self.handle.get_image_memory_requirements(handle).size;
            let (memory, mapping) = self.allocate(size, pattern)?;
            self.handle.bind_image_memory(handle, memory, 0)?;
            Ok(Image {
                handle,
                format: info.format,
                mapping,
            })
        }
    }

    /// A view of all levels and layers.
    pub(super) fn view(
        &self,
        image: &Image,
        shape: Shape,
        aspects: vk::ImageAspectFlags,
    ) -> Result<vk::ImageView> {
        let view_type = match (shape.dimension, shape.arrayed) {
            (Dimension::One, false) => vk::ImageViewType::TYPE_1D,
            (Dimension::One, true) => vk::ImageViewType::TYPE_1D_ARRAY,
            (Dimension::Two, false) => vk::ImageViewType::TYPE_2D,
            (Dimension::Two, true) => vk::ImageViewType::TYPE_2D_ARRAY,
            (Dimension::Three, _) => vk::ImageViewType::TYPE_3D,
            (Dimension::Cube, false) => vk::ImageViewType::CUBE,
            (Dimension::Cube, true) => vk::ImageViewType::CUBE_ARRAY,
        };
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(aspects)
            .level_count(vk::REMAINING_MIP_LEVELS)
            .layer_count(vk::REMAINING_ARRAY_LAYERS);
        let info = vk::ImageViewCreateInfo::default()
            .image(image.handle)
            .view_type(view_type)
            .format(image.format)
            .subresource_range(range);
        // SAFETY: see the module.
        Ok(unsafe { self.handle.create_image_view(&info, None)? })
    }

    /// Lavapipe has one memory type, which is visible to the host and coherent.
    fn allocate(&self, size: u64, pattern: &[u8]) -> Result<(vk::DeviceMemory, Mapping)> {
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(size)
            .push_next(&mut flags);
        // SAFETY: see the module.
        unsafe {
            let memory = self.handle.allocate_memory(&info, None)?;
            let start = (self.handle).map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?;
            let mapping = Mapping {
                start: start.cast(),
                length: usize::try_from(size)?,
            };
            mapping.fill(pattern);
            Ok((memory, mapping))
        }
    }
}

fn vulkan_format(format: Format) -> vk::Format {
    FORMATS[format.channels as usize][format.scalar as usize]
}

/// A square image of one level, layer and sample.
pub(super) fn flat_image(
    format: vk::Format,
    usage: vk::ImageUsageFlags,
) -> vk::ImageCreateInfo<'static> {
    vk::ImageCreateInfo::default()
        .image_type(vk::ImageType::TYPE_2D)
        .format(format)
        .usage(usage)
        .extent(vk::Extent3D {
            width: IMAGE_SIDE,
            height: IMAGE_SIDE,
            depth: 1,
        })
        .mip_levels(1)
        .array_layers(1)
        .samples(vk::SampleCountFlags::TYPE_1)
}

fn shader_image(shape: Shape, format: Format) -> vk::ImageCreateInfo<'static> {
    use vk::ImageUsageFlags as Usage;
    let usage = Usage::SAMPLED | Usage::STORAGE | Usage::INPUT_ATTACHMENT;
    let mut info = flat_image(vulkan_format(format), usage);
    info.samples = vk::SampleCountFlags::from_raw(shape.samples());
    info.mip_levels = shape.levels();
    [info.extent.width, info.extent.height, info.array_layers] = shape.extent(0);
    match shape.dimension {
        Dimension::One => info.image_type = vk::ImageType::TYPE_1D,
        Dimension::Two => {}
        Dimension::Three => {
            info.image_type = vk::ImageType::TYPE_3D;
            info.extent.depth = std::mem::replace(&mut info.array_layers, 1);
        }
        Dimension::Cube => info.flags = vk::ImageCreateFlags::CUBE_COMPATIBLE,
    }
    info
}
