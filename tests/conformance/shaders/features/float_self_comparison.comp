// A float that is compared with itself tells NaN from a number, under fast math too.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

bool differ(float a, float b) { return a != b; }

void main() {
    uint me = gl_LocalInvocationIndex;
    vec4 v = uintBitsToFloat(some_bits(0));
    float copy = v.z;
    put(bvec4(v.x != v.x, v.y == v.y, copy != v.z, differ(v.w, v.w)));
    put(notEqual(v, v));
    put(lessThanEqual(v, v));
    put(bvec4(uintBitsToFloat(me | bits[me].x) != uintBitsToFloat(me | bits[me].x)));
}
