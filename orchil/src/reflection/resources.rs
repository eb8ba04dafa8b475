//! Resources: what each is, where it was, and where it is now.

use super::{Details, records};
use crate::Binding;

records! {
    /// Something that the host binds. Where the target has no combined image-samplers, one of
    /// those gives two resources with the same original binding.
    pub struct Resource {
        /// Its name in the input, or that of its block.
        pub name: String,
        /// Its name in text output.
        pub output_name: Option<String>,
        /// What it is.
        pub kind: ResourceKind,
        /// What the output may do with it.
        pub access: Access,
        /// What the input's declaration allows. Only JSON from before this key has none.
        pub declared_access: Option<Access>,
        /// What the code does with its content, if anything. Asking for its size does not count.
        pub actual_access: Option<Access>,
        /// Whether the entry point's code names it.
        #[cfg_attr(feature = "json", serde(default = "super::json::yes"))]
        pub used: bool,
        /// How many there are: 1, an array's length, or `None` if the host decides.
        pub count: Option<u32>,
        /// What the host puts there.
        pub source: Source,
        /// Its place in the input, if the source is a descriptor.
        #[cfg_attr(feature = "json", serde(with = "super::json::binding"))]
        pub original: Option<Binding>,
        /// Its place in the output. Push constants have none in SPIR-V, nor has an attachment that
        /// is fetched from the framebuffer.
        pub slot: Option<Slot>,
        /// The resource whose overlap made it move.
        pub displaced_by: Option<String>,
        /// For a buffer, the position of its layout in [`structs`](super::Reflection::structs).
        pub layout: Option<usize>,
        /// For an image, its shape.
        pub image: Option<ImageShape>,
        /// For an input attachment, its index in the subpass.
        pub input_attachment_index: Option<u32>,
        /// What only this format says of it. The format's page in the manual lists the keys.
        #[cfg_attr(feature = "json", serde(default))]
        pub details: Details,
    }

    /// What a resource is.
    #[derive(Copy)]
    pub enum ResourceKind {
        /// A buffer of constants.
        UniformBuffer,
        /// A buffer that shaders can write, or whose size is open.
        StorageBuffer,
        /// An image or texel buffer that is sampled or fetched.
        SampledImage,
        /// An image or texel buffer that shaders can write.
        StorageImage,
        /// An attachment that is read at the fragment's position.
        InputAttachment,
        /// An image together with its sampler.
        CombinedImageSampler,
        /// A sampler.
        Sampler,
        /// A sampler that compares depths.
        ComparisonSampler,
        /// A scene to trace rays in.
        AccelerationStructure,
    }

    /// What a shader may do with a resource.
    #[derive(Copy)]
    pub enum Access {
        /// Only read it.
        Read,
        /// Only write it.
        Write,
        /// Both.
        ReadWrite,
    }

    /// What the host puts in a resource.
    #[derive(Copy)]
    pub enum Source {
        /// What it would have bound to the original binding.
        Descriptor,
        /// The push constants, at their original offsets.
        PushConstants,
        /// The data of the shader's record in the ray tracing table.
        ShaderRecord,
        /// The workgroup counts of the dispatch.
        WorkgroupCount,
        /// The base vertex, base instance and index of the draw.
        DrawParameters,
        /// For each buffer slot, the size in bytes of what is bound there.
        BufferSizes,
        /// A raw view of each buffer that addresses lead into, at the index in their high word.
        AddressTable,
        /// For each dynamic buffer, the offset in bytes that the shader adds to its address.
        DynamicOffsets,
        /// The first view that the draw renders, and the number of views.
        ViewRange,
    }

    /// A place in the output.
    pub struct Slot {
        /// The numbering that it belongs to.
        pub class: SlotKind,
        /// The register space or descriptor set; 0 where the target has neither.
        pub space: u32,
        /// The first register, slot or binding.
        pub index: u32,
        /// The buffer slot of the argument buffer that holds the resource, if one does. The index is
        /// then its id in there, and the space is its set.
        pub container: Option<u32>,
    }

    /// A [class of slots](crate::SlotClass), as its target calls it.
    #[derive(Copy)]
    pub enum SlotKind {
        /// HLSL's registers for constant buffers.
        B,
        /// HLSL's registers for what is only read.
        T,
        /// HLSL's registers for what can be written.
        U,
        /// HLSL's registers for samplers.
        S,
        /// Metal's buffer slots.
        Buffer,
        /// Metal's texture slots, or OpenGL's texture units.
        Texture,
        /// Metal's sampler slots.
        Sampler,
        /// The bindings of a Vulkan descriptor set.
        Descriptor,
        /// OpenGL's binding points for uniform blocks.
        UniformBlock,
        /// OpenGL's binding points for storage blocks.
        StorageBlock,
        /// OpenGL's image units.
        Image,
    }

    /// The shape of an image.
    pub struct ImageShape {
        /// What a coordinate spans.
        pub dimension: ImageDimension,
        /// Whether it has layers.
        pub arrayed: bool,
        /// Whether it has several samples for each texel.
        pub multisampled: bool,
        /// The type of a channel as the shader sees it, such as `f32`.
        pub channel: String,
        /// The declared format of a storage image, such as `rgba8`.
        pub format: Option<String>,
        /// Whether the shader compares it with a depth.
        #[cfg_attr(feature = "json", serde(default))]
        pub depth: bool,
    }

    /// What the coordinate of an image spans.
    #[derive(Copy)]
    pub enum ImageDimension {
        /// A row.
        #[cfg_attr(feature = "json", serde(rename = "1d"))]
        D1,
        /// A rectangle, as an input attachment also is.
        #[cfg_attr(feature = "json", serde(rename = "2d"))]
        D2,
        /// A volume.
        #[cfg_attr(feature = "json", serde(rename = "3d"))]
        D3,
        /// The six faces of a cube.
        Cube,
        /// The texels of a buffer.
        Buffer,
    }
}
