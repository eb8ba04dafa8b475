// A task and a mesh shader, which naga does not read from SPIR-V.
enable wgpu_mesh_shader;

struct Payload { tint: vec4f }
struct Vertex { @builtin(position) position: vec4f, @location(0) color: vec4f }
struct Primitive {
    @builtin(triangle_indices) indices: vec3u,
    @builtin(cull_primitive) is_culled: bool,
    @per_primitive @location(1) shade: f32,
}
struct Mesh {
    @builtin(vertices) vertices: array<Vertex, 3>,
    @builtin(primitives) primitives: array<Primitive, 1>,
    @builtin(vertex_count) vertex_count: u32,
    @builtin(primitive_count) primitive_count: u32,
}

var<task_payload> payload: Payload;
var<workgroup> output: Mesh;

@task @payload(payload) @workgroup_size(1)
fn launch() -> @builtin(mesh_task_size) vec3u {
    payload.tint = vec4f(0.5);
    return vec3u(2, 1, 1);
}

@mesh(output) @payload(payload) @workgroup_size(3)
fn triangle(@builtin(local_invocation_index) corner: u32) {
    output.vertex_count = 3;
    output.primitive_count = 1;
    output.vertices[corner] = Vertex(vec4f(f32(corner & 1), f32(corner >> 1), 0, 1), payload.tint);
    output.primitives[0] = Primitive(vec3u(0, 1, 2), false, 1.0);
}
