//! Draws with the state that lavapipe draws with.

use anyhow::{Context, Result, bail};
use serde_bytes::ByteBuf;

use super::bindings::buffer;
use super::textures::{Texels, Texture};
use super::{Driver, finish, generate};
use crate::binary::bytes_of;
use crate::lavapipe::job::{
    Channels, Draw, Format, Geometry, IMAGE_SIDE, Outcome, Scalar, Topology, Vertices,
};
use crate::opengl::job::{Api, Job, Run};
use crate::stage::Stage;

const SIDE: i32 = IMAGE_SIDE as i32;

const COLOR: Texels = Texels::Color(Format {
    scalar: Scalar::Float,
    channels: Channels::Four,
});

pub(super) fn draw(
    driver: &Driver,
    job: &Job,
    run: &Run,
    draw: &Draw,
    bind: impl FnOnce() -> Result<()>,
) -> Result<Outcome> {
    let Geometry::Vertices(vertices) = &draw.geometry else {
        bail!("OpenGL draws no meshes");
    };
    let api = driver.api;
    let target = |texels| Texture::for_drawing(api, texels, draw.layers, draw.samples);
    let colors: Vec<_> = (0..draw.targets).map(|_| target(COLOR)).collect();
    let depth = target(Texels::DepthStencil);
    let attach_views = || driver.attach_views.context("the driver has no views");
    let attach_views = draw.multiview.then(attach_views).transpose()?;
    // SAFETY: see the module.
    let attach = |point, texture: &Texture| unsafe {
        match attach_views {
            Some(attach) => attach(
                gl::FRAMEBUFFER,
                point,
                texture.name,
                0,
                0,
                draw.layers as i32,
            ),
            None => gl::FramebufferTexture(gl::FRAMEBUFFER, point, texture.name, 0),
        }
    };
    attach_and_clear(&colors, &depth, &run.written_targets, attach);
    bind()?;

    let switches = switches(api, run, draw);
    // SAFETY: see the module.
    switches.iter().for_each(|&it| unsafe { gl::Enable(it) });
    set_state(api, run, draw);
    let has_geometry_stage = job.shaders.iter().any(|it| it.stage == Stage::Geometry);
    submit(api, vertices, api == Api::Es && !has_geometry_stage);
    // SAFETY: see the module.
    switches.iter().for_each(|&it| unsafe { gl::Disable(it) });
    finish("the draw")?;

    let read = |texture: &Texture| -> Result<ByteBuf> {
        let mut memory = vec![0; texture.bytes()];
        texture.read(&mut memory)?;
        if run.for_window {
            let rows = memory.rchunks(memory.len() / IMAGE_SIDE as usize);
            memory = rows.flatten().copied().collect();
        }
        Ok(memory.into())
    };
    Ok(Outcome {
        resources: Vec::new(),
        targets: colors.iter().map(read).collect::<Result<_>>()?,
        depth_stencil: read(&depth)?,
    })
}

fn attach_and_clear(
    colors: &[Texture],
    depth: &Texture,
    written: &[u32],
    attach: impl Fn(u32, &Texture),
) {
    let mut points: Vec<u32> = (gl::COLOR_ATTACHMENT0..).take(colors.len()).collect();
    // SAFETY: see the module.
    unsafe {
        gl::BindFramebuffer(gl::FRAMEBUFFER, generate(gl::GenFramebuffers));
        for (&point, color) in points.iter().zip(colors) {
            attach(point, color);
        }
        attach(gl::DEPTH_STENCIL_ATTACHMENT, depth);
        gl::DrawBuffers(points.len() as i32, points.as_ptr());
        gl::ClearDepthf(0.0);
        gl::Clear(gl::COLOR_BUFFER_BIT | gl::DEPTH_BUFFER_BIT | gl::STENCIL_BUFFER_BIT);
        for (location, point) in (0..).zip(&mut points) {
            if !written.contains(&location) {
                *point = gl::NONE;
            }
        }
        gl::DrawBuffers(points.len() as i32, points.as_ptr());
    }
}

/// What is enabled for the draw.
fn switches(api: Api, run: &Run, draw: &Draw) -> Vec<u32> {
    let mut switches = vec![gl::DEPTH_TEST, gl::STENCIL_TEST];
    switches.extend(draw.dual_source.then_some(gl::BLEND));
    switches.extend((gl::CLIP_DISTANCE0..).take(run.clip_distances as usize));
    if api == Api::Desktop {
        switches.extend([gl::PROGRAM_POINT_SIZE, gl::TEXTURE_CUBE_MAP_SEAMLESS]);
    }
    switches
}

fn set_state(api: Api, run: &Run, draw: &Draw) {
    // SAFETY: see the module.
    unsafe {
        gl::Viewport(0, 0, SIDE, SIDE);
        gl::FrontFace(if run.for_window { gl::CCW } else { gl::CW });
        gl::DepthFunc(gl::ALWAYS);
        gl::StencilFunc(gl::ALWAYS, 1, 0xff);
        gl::StencilOp(gl::KEEP, gl::KEEP, gl::REPLACE);
        gl::PatchParameteri(gl::PATCH_VERTICES, 3);
        if draw.dual_source {
            gl::BlendFuncSeparate(gl::SRC1_COLOR, gl::ZERO, gl::ONE, gl::ZERO);
        }
        if run.depth_from_zero {
            gl::ClipControl(gl::LOWER_LEFT, gl::ZERO_TO_ONE);
        }
        let half = (SIDE / 2) as f32;
        gl::ViewportIndexedf(1, 0.0, 0.0, half, half);
        if api == Api::Desktop {
            gl::ProvokingVertex(gl::FIRST_VERTEX_CONVENTION);
        }
    }
}

/// OpenGL ES takes flat varyings from a triangle's last vertex, so `rotates` puts the first there.
fn submit(api: Api, vertices: &Vertices, rotates: bool) {
    let mode = match vertices.topology {
        Topology::Points => gl::POINTS,
        Topology::Lines => gl::LINES,
        Topology::Triangles => gl::TRIANGLES,
        Topology::TrianglesWithAdjacency => gl::TRIANGLES_ADJACENCY,
        Topology::Patches => gl::PATCHES,
    };
    let mut indices: Vec<u32> = (0..vertices.count).collect();
    if rotates && mode == gl::TRIANGLES {
        indices.chunks_mut(3).for_each(|it| it.rotate_left(1));
    }
    buffer(gl::ELEMENT_ARRAY_BUFFER, &bytes_of(indices));
    buffer(gl::ARRAY_BUFFER, &vertices.attributes);
    let [count, instances, base] =
        [vertices.count, vertices.instances, vertices.first_vertex].map(|it| it as i32);
    let (ty, start, stride) = (gl::UNSIGNED_INT, std::ptr::null(), Vertices::STRIDE as i32);
    // SAFETY: see the module; with a buffer bound, a pointer is an offset into it.
    unsafe {
        for location in 0..Vertices::ATTRIBUTES {
            let offset = std::ptr::without_provenance(16 * location as usize);
            gl::EnableVertexAttribArray(location);
            gl::VertexAttribPointer(location, 4, gl::FLOAT, gl::FALSE, stride, offset);
        }
        match api {
            Api::Es => gl::DrawElementsInstancedBaseVertex(mode, count, ty, start, instances, base),
            Api::Desktop => gl::DrawElementsInstancedBaseVertexBaseInstance(
                mode,
                count,
                ty,
                start,
                instances,
                base,
                vertices.first_instance,
            ),
        }
    }
}
