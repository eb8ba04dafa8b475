// A 64-bit image atomic and a table of textures, which naga does not read from SPIR-V.
enable wgpu_binding_array;

@group(0) @binding(0) var nearest: texture_storage_2d<r64uint, atomic>;
@group(1) @binding(0) var table: binding_array<texture_2d<u32>>;

@compute @workgroup_size(4, 4)
fn keep_nearest(@builtin(global_invocation_id) id: vec3u) {
    let depth = textureLoad(table[id.z], id.xy, 0).x;
    textureAtomicMax(nearest, id.xy, u64(depth) << 32);
}
