// What object and mesh functions take.

#if METAL_SINCE(300, 300)
// The header's arrays have no subscript for a fifth address space, so this one is `device` again.
#define object_data device

namespace metal {

enum class topology { point, line, triangle };

struct mesh_grid_properties {
    mesh_grid_properties() = delete;
    void set_threadgroups_per_grid(uint3);
};

template <class Vertex, class Primitive, uint Vertices, uint Primitives, topology> struct mesh {
    static_assert(Vertices <= 256, "a mesh has at most 256 vertices");
    static_assert(Primitives <= 512, "a mesh has at most 512 primitives");
    mesh() = delete;
    void set_vertex(uint, Vertex);
    template <class P, class = detail::when<__is_same(P, Primitive)>> void set_primitive(uint, P);
    void set_index(uint, uchar);
    void set_primitive_count(uint);
};

} // namespace metal
#endif
