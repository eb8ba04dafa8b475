// A WebGPU host that knows a shader only by its reflection. It makes the pipeline of a request, runs
// it if asked, and leaves the results as files. Any error of Dawn's makes it fail.
//
// Usage, in the folder with `request.json`: node host.mjs PATH_OF_THE_WEBGPU_PACKAGE

import { readFileSync } from "node:fs";
import { createPipeline } from "./pipeline.mjs";
import { execute } from "./run.mjs";

/** @import { Request } from "./request.d.ts" */

const TIME_LIMIT_MS = 180_000;

/** @type {GPUFeatureName[]} What the scene's textures and targets need, not the shaders. */
const SCENE_FEATURES = ["float32-filterable", "float32-blendable"];

/** @param {unknown} reason */
function fail(reason) {
    console.error(reason instanceof Error ? reason.message : reason);
    process.exit(1);
}

/**
 * The device has only the reflected features, and for a pipeline that is not run the default limits.
 * @param {GPU} gpu
 * @param {Request} request
 */
async function createDevice(gpu, { stages, run }) {
    const adapter = await gpu.requestAdapter();
    if (!adapter) throw new Error("Dawn finds no adapter");
    const details = stages.map((stage) => stage.reflection.details);
    const unknown = details.flatMap((it) => it.language_features).find((it) => !gpu.wgslLanguageFeatures.has(it));
    if (unknown) throw new Error(`Dawn lacks the language feature ${unknown}`);
    const features = details.flatMap((it) => it.features);
    const missing = features.find((it) => !adapter.features.has(it));
    if (missing) throw new Error(`the adapter lacks the feature ${missing}`);
    if (!run) return adapter.requestDevice({ requiredFeatures: features });

    const { maxColorAttachmentBytesPerSample, maxStorageBuffersPerShaderStage } = adapter.limits;
    const { maxStorageTexturesPerShaderStage, maxInterStageShaderVariables } = adapter.limits;
    return adapter.requestDevice({
        requiredFeatures: [...features, ...SCENE_FEATURES],
        requiredLimits: {
            maxColorAttachmentBytesPerSample,
            maxStorageBuffersPerShaderStage,
            maxStorageTexturesPerShaderStage,
            maxInterStageShaderVariables,
        },
    });
}

setTimeout(fail, TIME_LIMIT_MS, "Dawn gives no answer");
const { create, globals } = await import(`${process.argv[2]}/index.js`);
Object.assign(globalThis, globals);
/** @type {GPU} Dawn stops working once this is collected. */
export const gpu = create(["backend=vulkan"]);

try {
    /** @type {Request} */
    const request = JSON.parse(readFileSync("request.json", "utf8"));
    const device = await createDevice(gpu, request);
    device.pushErrorScope("internal");
    device.pushErrorScope("validation");
    const pipeline = createPipeline(device, request);
    if (request.run) await execute(device, pipeline, request.stages, request.run);
    const error = (await device.popErrorScope()) ?? (await device.popErrorScope());
    if (error) fail(error.message);
    process.exit(0);
} catch (error) {
    fail(error);
}
