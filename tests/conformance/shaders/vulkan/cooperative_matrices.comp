// Every kind of op on cooperative matrices, beside the accesses that their memory model changes.
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 8) in;
layout(constant_id = 0) const int SIZE = 8;
layout(binding = 0) coherent buffer Data { float sums[64]; uint counts[64]; uint total; };

shared float16_t tile[64];

#define MATRIX(scalar, use) coopmat<scalar, gl_ScopeSubgroup, SIZE, SIZE, gl_MatrixUse##use>

void main() {
    for (uint i = gl_LocalInvocationIndex; i < 64u; i += 8u) {
        tile[i] = float16_t(i % 7u);
    }
    barrier();
    MATRIX(float16_t, A) a;
    MATRIX(float16_t, B) b;
    coopMatLoad(a, tile, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(b, tile, 0, 8, gl_CooperativeMatrixLayoutColumnMajor);
    MATRIX(float, Accumulator) sum = MATRIX(float, Accumulator)(1.0);
    for (int round = 0; round < 2; round++) {
        sum = coopMatMulAdd(a, b, sum) * 0.5 - MATRIX(float, Accumulator)(float(round));
    }
    for (int i = 0; i < sum.length(); i++) {
        sum[i] += 2.0;
    }
    coopMatStore(-sum, sums, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    MATRIX(uint, Accumulator) whole = MATRIX(uint, Accumulator)(sum) / MATRIX(uint, Accumulator)(3u);
    coopMatStore(whole, counts, 0, 8, gl_CooperativeMatrixLayoutColumnMajor);
    atomicAdd(total, 1u);
}
