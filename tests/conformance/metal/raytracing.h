// Intersection queries on instance acceleration structures.

#if METAL_SINCE(240, 240)
namespace metal::raytracing {

struct instancing;
struct triangle_data;

enum class forced_opacity { none, opaque, non_opaque };
enum class geometry_cull_mode { none, triangle, bounding_box };
enum class intersection_type { none, triangle, bounding_box };
enum class opacity_cull_mode { none, opaque, non_opaque };
enum class triangle_cull_mode { none, front, back };

struct ray {
    ray(float3 origin, float3 direction, float min_distance, float max_distance);
};

struct intersection_params {
    intersection_params();
    void accept_any_intersection(bool);
    void force_opacity(forced_opacity);
    void set_geometry_cull_mode(geometry_cull_mode);
    void set_opacity_cull_mode(opacity_cull_mode);
    void set_triangle_cull_mode(triangle_cull_mode);
};

template <class... Tags> struct acceleration_structure {
    ulong orchil_unused;
    acceleration_structure() = delete;
};

#define METAL_INTERSECTION(which)                                                                  \
    intersection_type get_##which##_intersection_type() const;                                     \
    uint get_##which##_instance_id() const;                                                        \
    uint get_##which##_user_instance_id() const;                                                   \
    uint get_##which##_geometry_id() const;                                                        \
    uint get_##which##_primitive_id() const;                                                       \
    float2 get_##which##_triangle_barycentric_coord() const;                                       \
    bool is_##which##_triangle_front_facing() const;                                               \
    float4x3 get_##which##_object_to_world_transform() const;                                      \
    float4x3 get_##which##_world_to_object_transform() const;                                      \
    float3 get_##which##_ray_origin() const;                                                       \
    float3 get_##which##_ray_direction() const;

template <class... Tags> struct intersection_query;
template <> struct intersection_query<instancing, triangle_data> {
    intersection_query();
    intersection_query(const intersection_query&) = delete;

    void reset(ray, acceleration_structure<instancing>, uint mask, intersection_params);
    void reset(ray, acceleration_structure<instancing>, intersection_params);
    bool next();
    void abort();
    void commit_triangle_intersection();
    void commit_bounding_box_intersection(float distance);

    float3 get_world_space_ray_origin() const;
    float3 get_world_space_ray_direction() const;
    float get_ray_min_distance() const;
    float get_candidate_triangle_distance() const;
    float get_committed_distance() const;
    bool is_candidate_non_opaque_bounding_box() const;
    METAL_INTERSECTION(candidate)
    METAL_INTERSECTION(committed)
};

} // namespace metal::raytracing
#endif
