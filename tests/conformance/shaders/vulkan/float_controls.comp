// Each width has its own rules.
//! target_env = "vulkan1.2"
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_spirv_intrinsics : require

// RoundingModeRTE and SignedZeroInfNanPreserve.
spirv_execution_mode(capabilities = [4467], 4462, 16);
spirv_execution_mode(capabilities = [4466], 4461, 32);

layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { float data[8]; };

void main() {
    data[gl_LocalInvocationIndex] = float(float16_t(data[gl_LocalInvocationIndex] / 3.0));
}
