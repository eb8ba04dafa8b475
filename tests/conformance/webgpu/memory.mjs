// Moves bytes into and out of buffers and textures. A texture's bytes are in the order of lavapipe's
// memory: level by level, then by layer or sample, then by row.

import { DEPTH_FORMAT } from "./pipeline.mjs";

/** @import { Texture } from "./request.d.ts" */

const COPY_ROW_BYTES = 256;

/**
 * @param {GPUDevice} device
 * @param {Uint8Array} bytes
 */
export function createBuffer(device, bytes, leastSize = 4) {
    const { UNIFORM, STORAGE, VERTEX, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const buffer = device.createBuffer({
        size: Math.ceil(Math.max(bytes.length, leastSize) / 4) * 4,
        usage: UNIFORM | STORAGE | VERTEX | COPY_SRC | COPY_DST,
        mappedAtCreation: true,
    });
    new Uint8Array(buffer.getMappedRange()).set(bytes);
    buffer.unmap();
    return buffer;
}

/**
 * @param {GPUDevice} device
 * @param {(encoder: GPUCommandEncoder) => void} record
 */
export function submit(device, record) {
    const encoder = device.createCommandEncoder();
    record(encoder);
    device.queue.submit([encoder.finish()]);
}

/**
 * @param {GPUDevice} device
 * @param {number} size
 * @param {(encoder: GPUCommandEncoder, destination: GPUBuffer) => void} copy
 */
async function download(device, size, copy) {
    const buffer = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    submit(device, (encoder) => copy(encoder, buffer));
    await buffer.mapAsync(GPUMapMode.READ);
    return Buffer.from(new Uint8Array(buffer.getMappedRange()));
}

/**
 * @param {GPUDevice} device
 * @param {GPUBuffer} buffer
 */
export function readBuffer(device, buffer) {
    return download(device, buffer.size, (encoder, to) => encoder.copyBufferToBuffer(buffer, 0, to, 0, buffer.size));
}

/** @param {GPUTextureFormat} format */
function scalarOf(format) {
    if (format.endsWith("sint")) return "i32";
    return format.endsWith("uint") ? "u32" : "f32";
}

/**
 * Fills one level by drawing, which is the only way for depths and for several samples.
 * @param {GPUDevice} device
 * @param {GPUTexture} texture
 * @param {number} level
 * @param {number[]} size
 * @param {Uint8Array} texels Four channels each; a depth is the first.
 */
function paint(device, texture, level, [width, height, layers], texels) {
    const { format, sampleCount } = texture;
    const isDepth = format === DEPTH_FORMAT;
    const texel = `vec4<${scalarOf(format)}>`;
    const code = `
        @group(0) @binding(0) var<storage> texels: array<${texel}>;
        struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(flat) layer: u32 }
        @vertex fn cover(@builtin(vertex_index) n: u32, @builtin(instance_index) layer: u32) -> Corner {
            return Corner(vec4f(vec2f(vec2u(n & 1, n >> 1)) * 4 - 1, 0, 1), layer);
        }
        @fragment fn copy(pixel: Corner, @builtin(sample_index) n: u32)
            -> ${isDepth ? "@builtin(frag_depth) f32" : `@location(0) ${texel}`} {
            let row = (pixel.layer + n) * ${height} + u32(pixel.at.y);
            return texels[row * ${width} + u32(pixel.at.x)]${isDepth ? ".x" : ""};
        }`;
    const module = device.createShaderModule({ code });
    const pipeline = device.createRenderPipeline({
        layout: "auto",
        vertex: { module },
        fragment: { module, targets: isDepth ? [] : [{ format }] },
        multisample: { count: sampleCount },
        ...(isDepth && { depthStencil: { format, depthWriteEnabled: true, depthCompare: "always" } }),
    });
    const entries = [{ binding: 0, resource: { buffer: createBuffer(device, texels) } }];
    const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    for (let layer = 0; layer < layers; layer++) {
        const view = texture.createView({ dimension: "2d", baseMipLevel: level, mipLevelCount: 1, baseArrayLayer: layer });
        submit(device, (encoder) => {
            const pass = isDepth ? beginPass(encoder, [], view) : beginPass(encoder, [view]);
            pass.setPipeline(pipeline);
            pass.setBindGroup(0, group);
            pass.draw(3, 1, 0, layer);
            pass.end();
        });
    }
}

/**
 * Starts a render pass whose targets are zero.
 * @param {GPUCommandEncoder} encoder
 * @param {(GPUTextureView | undefined)[]} colors
 * @param {GPUTextureView} [depth]
 */
export function beginPass(encoder, colors, depth) {
    return encoder.beginRenderPass({
        colorAttachments: Array.from(colors, (view) => (view ? { view, loadOp: "clear", storeOp: "store" } : null)),
        ...(depth && { depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: "clear", depthStoreOp: "store" } }),
    });
}

/**
 * A texture that suits a layout entry, filled with a repeated pattern.
 * @param {GPUDevice} device
 * @param {Texture} scene
 * @param {GPUBindGroupLayoutEntry} entry
 * @param {Uint8Array} pattern
 */
export function createTexture(device, scene, entry, pattern) {
    const view = (entry.texture ?? entry.storageTexture)?.viewDimension;
    const dimension = view === "1d" || view === "3d" ? view : "2d";
    const isDepth = entry.texture?.sampleType === "depth";
    const isPainted = isDepth || scene.samples > 1;
    const narrowed = /** @type {GPUTextureFormat} */ (scene.format.replace("rgba32", "rgba16"));
    const { RENDER_ATTACHMENT, STORAGE_BINDING, TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
    const texture = device.createTexture({
        dimension,
        size: scene.size,
        format: isDepth ? DEPTH_FORMAT : (entry.storageTexture?.format ?? (isPainted ? narrowed : scene.format)),
        mipLevelCount: dimension === "1d" || entry.storageTexture ? 1 : scene.levels,
        sampleCount: scene.samples,
        usage: TEXTURE_BINDING | (isPainted ? RENDER_ATTACHMENT : STORAGE_BINDING | COPY_SRC | COPY_DST),
    });
    let offset = 0;
    for (let mipLevel = 0; mipLevel < texture.mipLevelCount; mipLevel++) {
        const size = scene.size.map((side, axis) => (axis < 2 || dimension === "3d" ? Math.max(side >> mipLevel, 1) : side));
        const [bytesPerRow, rowsPerImage] = [size[0] * scene.texelBytes, size[1]];
        const length = bytesPerRow * rowsPerImage * size[2] * scene.samples;
        const texels = Buffer.alloc(offset + length, pattern).subarray(offset);
        if (isPainted) paint(device, texture, mipLevel, size, texels);
        else device.queue.writeTexture({ texture, mipLevel }, texels, { bytesPerRow, rowsPerImage }, size);
        offset += length;
    }
    return texture;
}

/**
 * The first level of a texture.
 * @param {GPUDevice} device
 * @param {GPUTexture} texture
 * @param {Texture} scene
 */
export async function readTexture(device, texture, { size, texelBytes }) {
    const [used, rows] = [size[0] * texelBytes, size[1] * size[2]];
    const bytesPerRow = Math.ceil(used / COPY_ROW_BYTES) * COPY_ROW_BYTES;
    const padded = await download(device, bytesPerRow * rows, (encoder, buffer) =>
        encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow, rowsPerImage: size[1] }, size),
    );
    return Buffer.concat(Array.from({ length: rows }, (_, row) => padded.subarray(row * bytesPerRow).subarray(0, used)));
}

/**
 * Each sample of a target as four 32-bit channels.
 * @param {GPUDevice} device
 * @param {GPUTexture} target
 */
export function readTarget(device, target) {
    const { width, height, sampleCount, format } = target;
    const scalar = scalarOf(format);
    const code = `
        @group(0) @binding(0) var source: texture_${sampleCount > 1 ? "multisampled_" : ""}2d<${scalar}>;
        @group(0) @binding(1) var<storage, read_write> texels: array<vec4<${scalar}>>;
        @compute @workgroup_size(1) fn copy(@builtin(global_invocation_id) at: vec3u) {
            texels[(at.z * ${height} + at.y) * ${width} + at.x] = textureLoad(source, at.xy, at.z);
        }`;
    const pipeline = device.createComputePipeline({ layout: "auto", compute: { module: device.createShaderModule({ code }) } });
    const buffer = createBuffer(device, new Uint8Array(), 16 * width * height * sampleCount);
    const entries = [target.createView(), { buffer }].map((resource, binding) => ({ binding, resource }));
    submit(device, (encoder) => {
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
        pass.dispatchWorkgroups(width, height, sampleCount);
        pass.end();
    });
    return readBuffer(device, buffer);
}
