//! Textures, filled from and read into memory that is laid out as lavapipe's images are.
//!
//! Each slice passes through a plain 2D texture, since OpenGL ES can read no other kind back, and
//! neither API can upload samples.

use anyhow::Result;

use super::{check, generate, program};
use crate::lavapipe::job::{Channels, Dimension, Format, IMAGE_SIDE, Scalar, Shape};
use crate::lavapipe::texels::ROW_ALIGNMENT;
use crate::opengl::job::Api;
use crate::stage::Stage;

/// By [`Channels`], then by [`Scalar`].
const INTERNAL_FORMATS: [[u32; 3]; 3] = [
    [gl::R32UI, gl::R32I, gl::R32F],
    [gl::RG32UI, gl::RG32I, gl::RG32F],
    [gl::RGBA32UI, gl::RGBA32I, gl::RGBA32F],
];

/// What a texture holds.
#[derive(Clone, Copy)]
pub(super) enum Texels {
    Color(Format),
    /// The first channel of memory in this format.
    Depth(Format),
    /// A float of depth and a word of stencil.
    DepthStencil,
}

impl Texels {
    fn internal_format(self) -> u32 {
        match self {
            Self::Color(it) => INTERNAL_FORMATS[it.channels as usize][it.scalar as usize],
            Self::Depth(_) => gl::DEPTH_COMPONENT32F,
            Self::DepthStencil => gl::DEPTH32F_STENCIL8,
        }
    }

    /// How many words a texel has in memory.
    fn words(self) -> usize {
        match self {
            Self::Color(it) | Self::Depth(it) => it.channels.count(),
            Self::DepthStencil => 2,
        }
    }

    fn scalar(self) -> Scalar {
        match self {
            Self::Color(format) => format.scalar,
            _ => Scalar::Float,
        }
    }
}

/// One layer of one level, for one sample.
struct Slice {
    level: i32,
    layer: i32,
    sample: u32,
    width: u32,
    height: u32,
    start: usize,
    row_bytes: usize,
}

impl Slice {
    /// Where each texel starts in memory, row by row.
    fn offsets(&self, texel_bytes: usize) -> impl Iterator<Item = usize> {
        let row = move |y| (0..self.width as usize).map(move |x| x * texel_bytes + y);
        (0..self.height as usize).flat_map(move |y| row(self.start + y * self.row_bytes))
    }
}

pub(super) struct Texture {
    pub(super) name: u32,
    api: Api,
    target: u32,
    texels: Texels,
    levels: u32,
    /// For a volume, those of its first level.
    layers: u32,
    samples: u32,
}

impl Texture {
    fn named(api: Api, target: u32, texels: Texels) -> Self {
        let texture = Self {
            name: generate(gl::GenTextures),
            api,
            target,
            texels,
            levels: 1,
            layers: 1,
            samples: 1,
        };
        texture.bind(0);
        texture
    }

    pub(super) fn of_buffer(api: Api, buffer: u32, format: Format) -> Self {
        let texture = Self::named(api, gl::TEXTURE_BUFFER, Texels::Color(format));
        // SAFETY: see the module.
        unsafe { gl::TexBuffer(texture.target, texture.texels.internal_format(), buffer) };
        texture
    }

    pub(super) fn for_shader(api: Api, shape: Shape, texels: Texels) -> Self {
        let targets = match shape.dimension {
            Dimension::One => [gl::TEXTURE_1D, gl::TEXTURE_1D_ARRAY],
            Dimension::Two if shape.multisampled => MULTISAMPLED,
            Dimension::Two => [gl::TEXTURE_2D, gl::TEXTURE_2D_ARRAY],
            Dimension::Three => [gl::TEXTURE_3D; 2],
            Dimension::Cube => [gl::TEXTURE_CUBE_MAP, gl::TEXTURE_CUBE_MAP_ARRAY],
        };
        let mut texture = Self::named(api, targets[usize::from(shape.arrayed)], texels);
        [_, _, texture.layers] = shape.extent(0);
        (texture.levels, texture.samples) = (shape.levels(), shape.samples());
        texture.allocated()
    }

    pub(super) fn for_drawing(api: Api, texels: Texels, layers: u32, samples: u32) -> Self {
        let targets = match samples {
            1 => [gl::TEXTURE_2D, gl::TEXTURE_2D_ARRAY],
            _ => MULTISAMPLED,
        };
        let mut texture = Self::named(api, targets[usize::from(layers > 1)], texels);
        (texture.layers, texture.samples) = (layers, samples);
        texture.allocated()
    }

    fn allocated(self) -> Self {
        let (target, format) = (self.target, self.texels.internal_format());
        let [side, levels, layers, samples] =
            [IMAGE_SIDE, self.levels, self.layers, self.samples].map(|it| it as i32);
        // SAFETY: see the module.
        unsafe {
            match target {
                gl::TEXTURE_1D => gl::TexStorage1D(target, levels, format, side),
                gl::TEXTURE_1D_ARRAY => gl::TexStorage2D(target, levels, format, side, layers),
                gl::TEXTURE_2D | gl::TEXTURE_CUBE_MAP => {
                    gl::TexStorage2D(target, levels, format, side, side);
                }
                gl::TEXTURE_2D_MULTISAMPLE => {
                    gl::TexStorage2DMultisample(target, samples, format, side, side, gl::TRUE);
                }
                gl::TEXTURE_2D_MULTISAMPLE_ARRAY => {
                    gl::TexStorage3DMultisample(target, samples, format, side, side, layers, 1);
                }
                _ => gl::TexStorage3D(target, levels, format, side, side, layers),
            }
            if samples == 1 {
                gl::TexParameteri(target, gl::TEXTURE_MAG_FILTER, gl::NEAREST as i32);
                let nearest = gl::NEAREST_MIPMAP_NEAREST as i32;
                gl::TexParameteri(target, gl::TEXTURE_MIN_FILTER, nearest);
            }
        }
        self
    }

    pub(super) fn can_be_filtered(&self) -> bool {
        self.samples == 1 && self.texels.scalar() == Scalar::Float
    }

    pub(super) fn bind(&self, unit: u32) {
        // SAFETY: see the module.
        unsafe {
            gl::ActiveTexture(gl::TEXTURE0 + unit);
            gl::BindTexture(self.target, self.name);
            gl::BindSampler(unit, 0);
        }
    }

    pub(super) fn bind_as_image(&self, unit: u32) {
        let format = self.texels.internal_format();
        // SAFETY: see the module.
        unsafe { gl::BindImageTexture(unit, self.name, 0, gl::TRUE, 0, gl::READ_WRITE, format) };
    }

    /// In the order of their places in memory.
    fn slices(&self) -> Vec<Slice> {
        let is_line = matches!(self.target, gl::TEXTURE_1D | gl::TEXTURE_1D_ARRAY);
        let (mut slices, mut start) = (Vec::new(), 0);
        let levels_of = |sample| (0..self.levels as i32).map(move |level| (sample, level));
        for (sample, level) in (0..self.samples).flat_map(levels_of) {
            let width = IMAGE_SIDE >> level;
            let height = if is_line { 1 } else { width };
            let row_bytes = 4 * self.texels.words() * width as usize;
            let row_bytes = row_bytes.next_multiple_of(ROW_ALIGNMENT);
            let shrinks = self.target == gl::TEXTURE_3D;
            for layer in 0..(self.layers >> if shrinks { level } else { 0 }) as i32 {
                slices.push(Slice {
                    level,
                    layer,
                    sample,
                    width,
                    height,
                    start,
                    row_bytes,
                });
                start += row_bytes * height as usize;
            }
        }
        slices
    }

    /// How much memory its texels take.
    pub(super) fn bytes(&self) -> usize {
        let end = |it: &Slice| it.start + it.row_bytes * it.height as usize;
        self.slices().last().map_or(0, end)
    }

    pub(super) fn write(&self, memory: &[u8]) -> Result<()> {
        let stage = Self::for_drawing(self.api, self.texels, 1, 1);
        let (layout, ty, kept_bytes) = match self.texels {
            Texels::Color(format) => {
                let (layout, ty) = transfer(format);
                (layout, ty, 4 * self.texels.words())
            }
            _ => (gl::DEPTH_COMPONENT, gl::FLOAT, 4),
        };
        let copier = (self.samples > 1).then(|| stage.copier(self.texels.scalar()));
        let copier = copier.transpose()?;
        for slice in self.slices() {
            let offsets = slice.offsets(4 * self.texels.words());
            let texels = offsets.flat_map(|at| &memory[at..at + kept_bytes]);
            let texels: Vec<u8> = texels.copied().collect();
            let (width, height) = (slice.width as i32, slice.height as i32);
            stage.bind(0);
            // SAFETY: see the module.
            unsafe {
                let start = texels.as_ptr().cast();
                gl::TexSubImage2D(stage.target, 0, 0, 0, width, height, layout, ty, start);
                if let Some(copier) = copier {
                    self.attach(slice.layer);
                    gl::Enable(gl::SAMPLE_MASK);
                    gl::SampleMaski(0, 1 << slice.sample);
                    fill_target(copier);
                    gl::Disable(gl::SAMPLE_MASK);
                } else {
                    #[rustfmt::skip]
                    gl::CopyImageSubData(
                        stage.name, stage.target, 0, 0, 0, 0,
                        self.name, self.target, slice.level, 0, 0, slice.layer,
                        width, height, 1,
                    );
                }
            }
        }
        check("filling a texture")
    }

    /// Reads the first level into its place in `memory`. No shader can write another.
    pub(super) fn read(&self, memory: &mut [u8]) -> Result<()> {
        let words = self.texels.words();
        if !matches!(self.texels, Texels::DepthStencil) {
            return self.read_words(self.texels.scalar(), memory, 0..words);
        }
        self.read_words(Scalar::Float, memory, 0..1)?;
        self.bind(0);
        let (key, stencil) = (gl::DEPTH_STENCIL_TEXTURE_MODE, gl::STENCIL_INDEX as i32);
        // SAFETY: see the module.
        unsafe { gl::TexParameteri(self.target, key, stencil) };
        self.read_words(Scalar::Unsigned, memory, 1..2)
    }

    /// Puts the first channels of each texel into these of its words.
    fn read_words(
        &self,
        scalar: Scalar,
        memory: &mut [u8],
        words: std::ops::Range<usize>,
    ) -> Result<()> {
        let format = Format {
            scalar,
            channels: Channels::Four,
        };
        let is_fetched = self.samples > 1 || matches!(self.texels, Texels::DepthStencil);
        let copier = is_fetched.then(|| self.copier(scalar)).transpose()?;
        let stage = match is_fetched {
            true => Self::for_drawing(self.api, Texels::Color(format), 1, 1),
            false => Self::for_drawing(self.api, self.texels, 1, 1),
        };
        stage.attach(0);
        self.bind(0);
        let (layout, ty) = transfer(format);
        for slice in self.slices().iter().filter(|slice| slice.level == 0) {
            let mut texels = vec![[0u8; 16]; (slice.width * slice.height) as usize];
            let (width, height) = (slice.width as i32, slice.height as i32);
            // SAFETY: see the module.
            unsafe {
                if let Some(copier) = copier {
                    gl::UseProgram(copier);
                    let part = program::location(copier, "part")?;
                    gl::Uniform2i(part, slice.layer, slice.sample as i32);
                    fill_target(copier);
                } else {
                    #[rustfmt::skip]
                    gl::CopyImageSubData(
                        self.name, self.target, 0, 0, 0, slice.layer,
                        stage.name, stage.target, 0, 0, 0, 0,
                        width, height, 1,
                    );
                }
                gl::ReadPixels(0, 0, width, height, layout, ty, texels.as_mut_ptr().cast());
            }
            for (at, texel) in slice.offsets(4 * self.texels.words()).zip(texels) {
                let place = &mut memory[at + 4 * words.start..at + 4 * words.end];
                place.copy_from_slice(&texel[..place.len()]);
            }
        }
        check("reading a texture")
    }

    /// Makes one layer the only target.
    fn attach(&self, layer: i32) {
        let (framebuffer, color) = (gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0);
        // SAFETY: see the module.
        unsafe {
            gl::BindFramebuffer(framebuffer, generate(gl::GenFramebuffers));
            match self.layers {
                1 => gl::FramebufferTexture(framebuffer, color, self.name, 0),
                _ => gl::FramebufferTextureLayer(framebuffer, color, self.name, 0, layer),
            }
        }
    }

    /// A program that draws the layer and sample `part` of a texture like this one, from unit 0.
    fn copier(&self, scalar: Scalar) -> Result<u32> {
        let version = match self.api {
            Api::Desktop => "#version 450",
            Api::Es => "#version 320 es",
        };
        let prefix = ["u", "i", ""][scalar as usize];
        let samples = if self.samples > 1 { "MS" } else { "" };
        let (layers, at) = match self.layers {
            1 => ("", "ivec2(gl_FragCoord)"),
            _ => ("Array", "ivec3(gl_FragCoord.xy, part.x)"),
        };
        let vertex = format!(
            "{version}
            void main() {{ gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0.25, 0.25) * 4.0 - vec4(1, 1, 1, 0); }}"
        );
        let fragment = format!(
            "{version}
            uniform highp {prefix}sampler2D{samples}{layers} source;
            uniform ivec2 part;
            out highp {prefix}vec4 texel;
            void main() {{ texel = texelFetch(source, {at}, part.y); }}"
        );
        program::link([(Stage::Vertex, &vertex[..]), (Stage::Fragment, &fragment)])
    }
}

const MULTISAMPLED: [u32; 2] = [gl::TEXTURE_2D_MULTISAMPLE, gl::TEXTURE_2D_MULTISAMPLE_ARRAY];

/// The layout and the type that texels of a format have in memory.
fn transfer(format: Format) -> (u32, u32) {
    let layouts = match format.scalar {
        Scalar::Float => [gl::RED, gl::RG, gl::RGBA],
        _ => [gl::RED_INTEGER, gl::RG_INTEGER, gl::RGBA_INTEGER],
    };
    let ty = [gl::UNSIGNED_INT, gl::INT, gl::FLOAT][format.scalar as usize];
    (layouts[format.channels as usize], ty)
}

fn fill_target(copier: u32) {
    // SAFETY: see the module.
    unsafe {
        gl::UseProgram(copier);
        gl::Viewport(0, 0, IMAGE_SIDE as i32, IMAGE_SIDE as i32);
        gl::DrawArrays(gl::TRIANGLES, 0, 3);
    }
}
