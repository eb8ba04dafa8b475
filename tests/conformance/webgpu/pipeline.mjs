// Makes a pipeline and its layout from reflection.

/** @import { Draw, Location, Request, Stage } from "./request.d.ts" */

export const DEPTH_FORMAT = "depth32float";

/**
 * The entries of each group, for all stages together.
 * @param {Stage[]} stages
 */
export function layoutEntries(stages) {
    const visibilities = {
        vert: GPUShaderStage.VERTEX,
        frag: GPUShaderStage.FRAGMENT,
        comp: GPUShaderStage.COMPUTE,
    };
    /** @type {Map<number, GPUBindGroupLayoutEntry>[]} */
    const groups = [];
    for (const { reflection } of stages) {
        for (const { slot, details } of reflection.resources) {
            const group = (groups[slot.space] ??= new Map());
            const entry = group.get(slot.index) ?? { ...structuredClone(details.layout), binding: slot.index, visibility: 0 };
            const { buffer, texture } = details.layout;
            entry.visibility |= visibilities[reflection.entry_point.stage];
            if (entry.buffer && buffer) {
                entry.buffer.minBindingSize = Math.max(entry.buffer.minBindingSize ?? 0, buffer.minBindingSize ?? 0);
            }
            if (texture?.sampleType === "float") entry.texture = texture;
            group.set(slot.index, entry);
        }
    }
    return Array.from(groups, (group) => group ?? new Map());
}

/**
 * How the name of a format ends whose channels suit a type.
 * @param {Location} location
 */
export function channelKind({ type }) {
    if (type.includes("i32")) return "sint";
    return type.includes("u32") ? "uint" : "float";
}

/**
 * Four channels, as engines' targets have. WebGPU cannot multisample four of 32 bits, and its default
 * limits allow few wide targets.
 * @param {Location} output
 * @param {Draw | undefined} draw
 * @returns {GPUTextureFormat}
 */
export function targetFormat(output, draw) {
    const kind = channelKind(output);
    if (draw) return draw.samples > 1 ? `rgba16${kind}` : `rgba32${kind}`;
    return kind === "float" ? "rgba8unorm" : `rgba8${kind}`;
}

/**
 * A vertex shader that writes what a fragment shader reads.
 * @param {GPUDevice} device
 * @param {Location[]} inputs
 * @returns {GPUVertexState}
 */
function standIn(device, inputs) {
    const members = inputs.map(({ location, type, interpolate }) => {
        const attribute = interpolate ? `@interpolate(${interpolate})` : "";
        return `@location(${location}) ${attribute} at_${location}: ${type},`;
    });
    const code = `${inputs.some((it) => it.type.includes("f16")) ? "enable f16;" : ""}
        struct Outputs { @builtin(position) position: vec4f, ${members.join(" ")} }
        @vertex fn main() -> Outputs { return Outputs(); }`;
    return { module: device.createShaderModule({ code }) };
}

/**
 * @param {Location[]} inputs
 * @param {Draw | undefined} draw
 * @returns {GPUVertexBufferLayout}
 */
function vertexBuffer(inputs, draw) {
    return {
        arrayStride: draw?.stride ?? 16,
        attributes: inputs.map((input) => ({
            shaderLocation: input.location,
            offset: draw ? 16 * input.location : 0,
            format: `${channelKind(input)}32x4`,
        })),
    };
}

/**
 * @param {Location[]} outputs
 * @param {Draw | undefined} draw
 */
function targets(outputs, draw) {
    /** @type {GPUBlendState} */
    const bySecondSource = { color: { srcFactor: "src1" }, alpha: {} };
    /** @type {(GPUColorTargetState | undefined)[]} */
    const all = [];
    for (const output of outputs) {
        all[output.location] = { format: targetFormat(output, draw), ...(draw?.dualSource && { blend: bySecondSource }) };
    }
    return Array.from(all, (target) => target ?? null);
}

/**
 * @param {GPUDevice} device
 * @param {Request} request
 */
export function createPipeline(device, { stages, run }) {
    const layout = device.createPipelineLayout({
        bindGroupLayouts: layoutEntries(stages).map((group) => device.createBindGroupLayout({ entries: [...group.values()] })),
        immediateSize: Math.max(...stages.map((stage) => stage.reflection.details.immediate_size)),
    });
    const [compute, vertex, fragment] = ["comp", "vert", "frag"].map((name) => {
        const stage = stages.find((it) => it.reflection.entry_point.stage === name);
        if (!stage) return undefined;
        const { code, constants, reflection } = stage;
        const program = { module: device.createShaderModule({ code }), entryPoint: reflection.output_name, constants };
        return { program, ...reflection.details };
    });
    if (compute) return device.createComputePipeline({ layout, compute: compute.program });

    const draw = run && "draw" in run.work ? run.work.draw : undefined;
    return device.createRenderPipeline({
        layout,
        vertex: vertex
            ? { ...vertex.program, buffers: [vertexBuffer(vertex.inputs, draw)] }
            : standIn(device, fragment?.inputs ?? []),
        ...(fragment && { fragment: { ...fragment.program, targets: targets(fragment.outputs, draw) } }),
        primitive: { topology: draw?.topology ?? "triangle-list" },
        multisample: { count: draw?.samples ?? 1 },
        depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: "always" },
    });
}
