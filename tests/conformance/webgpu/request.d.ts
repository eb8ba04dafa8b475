// What `src/webgpu/request.rs` sends, and the parts of Orchil's reflection that a host reads.

export interface Location {
    location: number;
    type: string;
    interpolate: string | null;
}

export interface Resource {
    slot: { space: number; index: number };
    details: { layout: Partial<GPUBindGroupLayoutEntry>; array_element: number | null };
}

export interface Reflection {
    entry_point: { stage: "vert" | "frag" | "comp" };
    output_name: string;
    resources: Resource[];
    details: {
        features: GPUFeatureName[];
        language_features: string[];
        immediate_size: number;
        inputs: Location[];
        outputs: Location[];
    };
}

export interface Stage {
    code: string;
    reflection: Reflection;
    constants: Record<string, number>;
}

export interface Texture {
    format: GPUTextureFormat;
    texelBytes: number;
    size: [number, number, number];
    levels: number;
    samples: number;
}

/** A file with the contents of a buffer, or with a pattern that is repeated to fill a texture. */
export interface Memory {
    file: string;
    texture: Texture | null;
}

export interface Draw {
    side: number;
    topology: GPUPrimitiveTopology;
    range: [number, number, number, number];
    attributes: string;
    stride: number;
    samples: number;
    dualSource: boolean;
}

export interface Run {
    /** For each stage and each of its resources, what is bound there. A sampler has nothing. */
    memories: (Memory | null)[][];
    pushConstants: string;
    work: { dispatch: [number, number, number] } | { draw: Draw };
}

export interface Request {
    stages: Stage[];
    /** Without it, the pipeline is only created. */
    run: Run | null;
}
