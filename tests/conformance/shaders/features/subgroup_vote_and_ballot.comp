// Votes, ballots, broadcasts and the subgroup's builtins.
//! model = "6.0"
//! opengl.not_run = "llvmpipe lacks the extension"
//! opengl_es.not_run = "llvmpipe lacks the extension"
#version 460
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void main() {
    uvec4 a = some_bits(0);
    bool odd = (a.x & 1u) != 0u;
    uvec4 ballot = subgroupBallot(odd);
    put(uvec4(gl_SubgroupSize, gl_SubgroupInvocationID, subgroupElect(), subgroupAllEqual(uvec2(a.x, 1u))));
    put(bvec4(subgroupAll(odd), subgroupAny(odd), subgroupAllEqual(gl_SubgroupSize), subgroupInverseBallot(ballot)));
    put(ballot);
    put(uvec4(subgroupBallotBitCount(ballot), subgroupBallotInclusiveBitCount(ballot), subgroupBallotExclusiveBitCount(ballot), subgroupBallotBitExtract(ballot, 2u)));
    put(uvec4(subgroupBallotFindLSB(ballot | 8u), subgroupBallotFindMSB(ballot | 2u), 0u, 0u));
    put(subgroupBroadcast(a, 3u));
    put(gl_SubgroupEqMask);
    put(gl_SubgroupLtMask + 2u * gl_SubgroupLeMask);
    put(gl_SubgroupGtMask);
    put(gl_SubgroupGeMask);
    if (odd) {
        put(subgroupBroadcastFirst(some_floats(0)));
    }
}
