// Binds a scene to a pipeline, dispatches or draws once, and saves what that leaves: `FILE.after` for
// each memory that the shaders can write, `target-N` and `depth`.

import { readFileSync, writeFileSync } from "node:fs";
import { beginPass, createBuffer, createTexture, readBuffer, readTarget, readTexture, submit } from "./memory.mjs";
import { DEPTH_FORMAT, layoutEntries, targetFormat } from "./pipeline.mjs";

/** @import { Draw, Memory, Run, Stage } from "./request.d.ts" */
/** @typedef {Map<string, () => Promise<Uint8Array>>} Results How to read each, by the name of its file. */
/** @typedef {(pass: GPUComputePassEncoder | GPURenderPassEncoder) => void} Bind */

/**
 * As the original's: trilinear, and wrapping otherwise in the odd elements of an array.
 * @param {GPUDevice} device
 * @param {GPUSamplerBindingLayout} layout
 * @param {number} element
 */
function createSampler(device, { type }, element) {
    const filter = type === "non-filtering" ? "nearest" : "linear";
    return device.createSampler({
        magFilter: filter,
        minFilter: filter,
        mipmapFilter: filter,
        addressModeU: element % 2 ? "mirror-repeat" : "repeat",
        addressModeV: "repeat",
        addressModeW: "repeat",
        ...(type === "comparison" && { compare: "less" }),
    });
}

/**
 * @param {GPUDevice} device
 * @param {GPUBindGroupLayoutEntry} entry
 * @param {Memory} memory
 * @param {Results} results
 * @returns {GPUBindingResource}
 */
function createMemory(device, entry, { file, texture: scene }, results) {
    if (!scene) {
        const buffer = createBuffer(device, readFileSync(file), entry.buffer?.minBindingSize);
        if (entry.buffer?.type === "storage") results.set(`${file}.after`, () => readBuffer(device, buffer));
        return { buffer };
    }
    const texture = createTexture(device, scene, entry, readFileSync(file));
    if (entry.storageTexture && entry.storageTexture.access !== "read-only") {
        results.set(`${file}.after`, () => readTexture(device, texture, scene));
    }
    return texture.createView({ dimension: (entry.texture ?? entry.storageTexture)?.viewDimension });
}

/**
 * @param {GPUDevice} device
 * @param {GPUPipelineBase} pipeline
 * @param {Stage[]} stages
 * @param {Run} run
 * @param {Results} results
 * @returns {Bind}
 */
function bindScene(device, pipeline, stages, run, results) {
    const bound = stages.flatMap(({ reflection }, stage) =>
        reflection.resources.map((resource, index) => ({ ...resource, memory: run.memories[stage][index] })),
    );
    const groups = layoutEntries(stages).map((group, space) => {
        const entries = [...group.values()].map((entry) => {
            const { binding } = entry;
            const [{ memory, details }] = bound.filter(({ slot }) => slot.space === space && slot.index === binding);
            const resource = memory
                ? createMemory(device, entry, memory, results)
                : createSampler(device, entry.sampler ?? {}, details.array_element ?? 0);
            return { binding, resource };
        });
        return device.createBindGroup({ layout: pipeline.getBindGroupLayout(space), entries });
    });
    const immediateSize = Math.max(...stages.map((stage) => stage.reflection.details.immediate_size));
    return (pass) => {
        groups.forEach((group, space) => pass.setBindGroup(space, group));
        if (immediateSize) pass.setImmediates(0, readFileSync(run.pushConstants), 0, immediateSize);
    };
}

/**
 * @param {GPUDevice} device
 * @param {GPURenderPipeline} pipeline
 * @param {Stage[]} stages
 * @param {Draw} draw
 * @param {Bind} bind
 * @param {Results} results
 */
function render(device, pipeline, stages, draw, bind, results) {
    const createTarget = (/** @type {string} */ file, /** @type {GPUTextureFormat} */ format) => {
        const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
        const target = device.createTexture({ size: [draw.side, draw.side], format, sampleCount: draw.samples, usage });
        results.set(file, () => readTarget(device, target));
        return target.createView();
    };
    const fragment = stages.find((stage) => stage.reflection.entry_point.stage === "frag");
    /** @type {GPUTextureView[]} */
    const colors = [];
    for (const output of fragment?.reflection.details.outputs ?? []) {
        colors[output.location] ??= createTarget(`target-${output.location}`, targetFormat(output, draw));
    }
    submit(device, (encoder) => {
        const pass = beginPass(encoder, colors, createTarget("depth", DEPTH_FORMAT));
        pass.setPipeline(pipeline);
        bind(pass);
        pass.setVertexBuffer(0, createBuffer(device, readFileSync(draw.attributes)));
        pass.draw(...draw.range);
        pass.end();
    });
}

/**
 * @param {GPUDevice} device
 * @param {GPUComputePipeline | GPURenderPipeline} pipeline
 * @param {Stage[]} stages
 * @param {Run} run
 */
export async function execute(device, pipeline, stages, run) {
    /** @type {Results} */
    const results = new Map();
    const bind = bindScene(device, pipeline, stages, run, results);
    const { work } = run;
    if ("draw" in work) {
        render(device, /** @type {GPURenderPipeline} */ (pipeline), stages, work.draw, bind, results);
    } else {
        submit(device, (encoder) => {
            const pass = encoder.beginComputePass();
            pass.setPipeline(/** @type {GPUComputePipeline} */ (pipeline));
            bind(pass);
            pass.dispatchWorkgroups(...work.dispatch);
            pass.end();
        });
    }
    for (const [file, read] of results) writeFileSync(file, await read());
}
