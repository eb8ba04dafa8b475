//! The capabilities that a module uses, and the version and extensions that follow from them.

use orchil_core_ir::{Culprit, Module};
use spirv::{Capability, Op, Word};

use super::section::Section;
use crate::Error;
use crate::Version::{self, V1_0, V1_3, V1_4, V1_5, V1_6};

/// Where a capability comes from.
#[derive(Clone, Copy)]
enum Origin {
    /// It is part of SPIR-V from this version on.
    Core(Version),
    /// An extension has it, which works from this version on.
    Extension(&'static str, Version),
    /// An extension has it, which is part of SPIR-V from this version on.
    Promoted(&'static str, Version),
}

fn origin(capability: Capability) -> Origin {
    use Capability as C;
    use Origin::{Core, Extension, Promoted};
    let anywhere = |name| Extension(name, V1_0);
    match capability {
        C::GroupNonUniform
        | C::GroupNonUniformVote
        | C::GroupNonUniformArithmetic
        | C::GroupNonUniformBallot
        | C::GroupNonUniformShuffle
        | C::GroupNonUniformShuffleRelative
        | C::GroupNonUniformClustered
        | C::GroupNonUniformQuad => Core(V1_3),
        C::ShaderLayer | C::ShaderViewportIndex => Core(V1_5),

        C::DrawParameters => Promoted("SPV_KHR_shader_draw_parameters", V1_3),
        C::MultiView => Promoted("SPV_KHR_multiview", V1_3),
        C::DeviceGroup => Promoted("SPV_KHR_device_group", V1_3),
        C::StorageBuffer16BitAccess
        | C::UniformAndStorageBuffer16BitAccess
        | C::StoragePushConstant16
        | C::StorageInputOutput16 => Promoted("SPV_KHR_16bit_storage", V1_3),
        C::StorageBuffer8BitAccess
        | C::UniformAndStorageBuffer8BitAccess
        | C::StoragePushConstant8 => Promoted("SPV_KHR_8bit_storage", V1_5),
        C::ShaderNonUniform
        | C::RuntimeDescriptorArray
        | C::InputAttachmentArrayDynamicIndexing
        | C::UniformTexelBufferArrayDynamicIndexing
        | C::StorageTexelBufferArrayDynamicIndexing
        | C::UniformBufferArrayNonUniformIndexing
        | C::SampledImageArrayNonUniformIndexing
        | C::StorageBufferArrayNonUniformIndexing
        | C::StorageImageArrayNonUniformIndexing
        | C::InputAttachmentArrayNonUniformIndexing
        | C::UniformTexelBufferArrayNonUniformIndexing
        | C::StorageTexelBufferArrayNonUniformIndexing => {
            Promoted("SPV_EXT_descriptor_indexing", V1_5)
        }
        C::PhysicalStorageBufferAddresses => Promoted("SPV_KHR_physical_storage_buffer", V1_5),
        C::DenormPreserve
        | C::DenormFlushToZero
        | C::SignedZeroInfNanPreserve
        | C::RoundingModeRTE
        | C::RoundingModeRTZ => Promoted("SPV_KHR_float_controls", V1_4),
        C::VulkanMemoryModel | C::VulkanMemoryModelDeviceScope => {
            Promoted("SPV_KHR_vulkan_memory_model", V1_5)
        }
        C::DemoteToHelperInvocation => Promoted("SPV_EXT_demote_to_helper_invocation", V1_6),

        C::RayTracingKHR => Extension("SPV_KHR_ray_tracing", V1_4),
        C::RayQueryKHR => Extension("SPV_KHR_ray_query", V1_4),
        C::RayCullMaskKHR => Extension("SPV_KHR_ray_cull_mask", V1_4),
        C::RayTracingPositionFetchKHR | C::RayQueryPositionFetchKHR => {
            Extension("SPV_KHR_ray_tracing_position_fetch", V1_4)
        }
        C::WorkgroupMemoryExplicitLayoutKHR
        | C::WorkgroupMemoryExplicitLayout8BitAccessKHR
        | C::WorkgroupMemoryExplicitLayout16BitAccessKHR => {
            Extension("SPV_KHR_workgroup_memory_explicit_layout", V1_4)
        }
        C::MeshShadingEXT => Extension("SPV_EXT_mesh_shader", V1_4),
        C::GroupNonUniformRotateKHR => Extension("SPV_KHR_subgroup_rotate", V1_3),
        C::FloatControls2 => Extension("SPV_KHR_float_controls2", Version::V1_2),
        C::CooperativeMatrixKHR => Extension("SPV_KHR_cooperative_matrix", V1_3),
        C::QuadControlKHR => Extension("SPV_KHR_quad_control", V1_3),
        C::ShaderViewportIndexLayerEXT => anywhere("SPV_EXT_shader_viewport_index_layer"),
        C::StencilExportEXT => anywhere("SPV_EXT_shader_stencil_export"),
        C::SampleMaskPostDepthCoverage => anywhere("SPV_KHR_post_depth_coverage"),
        C::FragmentFullyCoveredEXT => anywhere("SPV_EXT_fragment_fully_covered"),
        C::FragmentBarycentricKHR => anywhere("SPV_KHR_fragment_shader_barycentric"),
        C::FragmentShadingRateKHR => anywhere("SPV_KHR_fragment_shading_rate"),
        C::FragmentDensityEXT => anywhere("SPV_EXT_fragment_invocation_density"),
        C::FragmentShaderPixelInterlockEXT
        | C::FragmentShaderSampleInterlockEXT
        | C::FragmentShaderShadingRateInterlockEXT => anywhere("SPV_EXT_fragment_shader_interlock"),
        C::ComputeDerivativeGroupQuadsKHR | C::ComputeDerivativeGroupLinearKHR => {
            anywhere("SPV_KHR_compute_shader_derivatives")
        }
        C::AtomicFloat32AddEXT | C::AtomicFloat64AddEXT => {
            anywhere("SPV_EXT_shader_atomic_float_add")
        }
        C::AtomicFloat16AddEXT => anywhere("SPV_EXT_shader_atomic_float16_add"),
        C::AtomicFloat16MinMaxEXT | C::AtomicFloat32MinMaxEXT | C::AtomicFloat64MinMaxEXT => {
            anywhere("SPV_EXT_shader_atomic_float_min_max")
        }
        C::Int64ImageEXT => anywhere("SPV_EXT_shader_image_int64"),
        C::ShaderClockKHR => anywhere("SPV_KHR_shader_clock"),
        C::ImageGatherBiasLodAMD => anywhere("SPV_AMD_texture_gather_bias_lod"),
        C::ImageReadWriteLodAMD => anywhere("SPV_AMD_shader_image_load_store_lod"),
        _ => Core(V1_0),
    }
}

/// Something that has no capability of its own, but needs a version or an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Feature {
    StorageBufferClass,
    SpecializedWorkgroupSizes,
    SpecializedZeroExtension,
    DynamicBroadcast,
    SubgroupScope,
    FloatAtomicAdd,
    HalfInterpolation,
    MaximalReconvergence,
    SubgroupUniformControlFlow,
    /// Layer and viewport outputs before the geometry stage have a capability in each version.
    EarlyLayer,
    EarlyViewport,
}

/// One thing that the module uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    Capability(Capability),
    Feature(Feature),
}

impl From<Capability> for Need {
    fn from(capability: Capability) -> Self {
        Self::Capability(capability)
    }
}

impl From<Feature> for Need {
    fn from(feature: Feature) -> Self {
        Self::Feature(feature)
    }
}

impl Need {
    fn origin(self) -> Origin {
        let feature = match self {
            Self::Capability(capability) => return origin(capability),
            Self::Feature(feature) => feature,
        };
        match feature {
            Feature::StorageBufferClass => {
                Origin::Promoted("SPV_KHR_storage_buffer_storage_class", V1_3)
            }
            Feature::SpecializedWorkgroupSizes => Origin::Core(Version::V1_2),
            Feature::SpecializedZeroExtension => Origin::Core(V1_4),
            Feature::DynamicBroadcast => Origin::Core(V1_5),
            Feature::SubgroupScope => Origin::Core(V1_3),
            Feature::FloatAtomicAdd => Origin::Extension("SPV_EXT_shader_atomic_float_add", V1_0),
            Feature::HalfInterpolation => Origin::Extension("SPV_AMD_gpu_shader_half_float", V1_0),
            Feature::MaximalReconvergence => {
                Origin::Extension("SPV_KHR_maximal_reconvergence", V1_0)
            }
            Feature::SubgroupUniformControlFlow => {
                Origin::Extension("SPV_KHR_subgroup_uniform_control_flow", V1_3)
            }
            Feature::EarlyLayer | Feature::EarlyViewport => Origin::Core(V1_0),
        }
    }

    fn lowest_version(self) -> Version {
        match self.origin() {
            Origin::Core(version) | Origin::Extension(_, version) => version,
            Origin::Promoted(..) => V1_0,
        }
    }

    fn extension(self, version: Version) -> Option<&'static str> {
        match self.origin() {
            Origin::Extension(name, _) => Some(name),
            Origin::Promoted(name, since) if version < since => Some(name),
            _ => None,
        }
    }

    fn in_version(self, version: Version) -> Self {
        match self {
            Self::Feature(Feature::EarlyLayer | Feature::EarlyViewport) if version < V1_5 => {
                Capability::ShaderViewportIndexLayerEXT.into()
            }
            Self::Feature(Feature::EarlyLayer) => Capability::ShaderLayer.into(),
            Self::Feature(Feature::EarlyViewport) => Capability::ShaderViewportIndex.into(),
            _ => self,
        }
    }

    fn description(self) -> String {
        let text = match self {
            Self::Capability(capability) => return format!("the capability {capability:?}"),
            Self::Feature(Feature::SpecializedWorkgroupSizes) => {
                "a specialized workgroup size that is signed, or in one of several entry points,"
            }
            Self::Feature(Feature::SpecializedZeroExtension) => {
                "widening an unsigned specialization constant"
            }
            Self::Feature(Feature::DynamicBroadcast) => "a broadcast from a computed lane",
            Self::Feature(Feature::SubgroupScope) => "a barrier or atomic of subgroup scope",
            Self::Feature(_) => self.extension(V1_0).unwrap_or_default(),
        };
        text.to_owned()
    }
}

/// All that the module has used so far, in order of first use.
#[derive(Debug, Default)]
pub(super) struct Requirements {
    needs: Vec<Need>,
    /// For each need, what used it first.
    users: Vec<Option<Culprit>>,
}

impl Requirements {
    pub(super) fn add(&mut self, need: impl Into<Need>, user: Option<Culprit>) {
        let need = need.into();
        if !self.needs.contains(&need) {
            self.needs.push(need);
            self.users.push(user);
        }
    }

    pub(super) fn has(&self, need: impl Into<Need>) -> bool {
        self.needs.contains(&need.into())
    }

    /// The version asked for if it has all that is needed, or else the lowest that does.
    pub(super) fn version(
        &self,
        module: &Module,
        asked: Option<Version>,
    ) -> Result<Version, Error> {
        let used = self.needs.iter().zip(&self.users).rev();
        let Some((newest, user)) = used.max_by_key(|(need, _)| need.lowest_version()) else {
            return Ok(asked.unwrap_or(V1_0));
        };
        let needs = newest.lowest_version();
        match asked {
            Some(asked) if asked < needs => {
                if let Some(user) = *user {
                    module.blame(user);
                }
                Err(Error::Version {
                    feature: newest.description(),
                    needs,
                    asked,
                })
            }
            _ => Ok(asked.unwrap_or(needs)),
        }
    }

    /// Declares the capabilities, and the extensions that this version needs for them.
    pub(super) fn declare(&self, version: Version, section: &mut Section) {
        let mut resolved = Self::default();
        for need in &self.needs {
            resolved.add(need.in_version(version), None);
        }
        let mut extensions = Vec::new();
        for need in resolved.needs {
            if let Need::Capability(capability) = need {
                section.push(Op::Capability, &[capability as Word]);
            }
            extensions.extend(need.extension(version));
        }
        extensions.sort_unstable();
        extensions.dedup();
        for extension in extensions {
            section.push_string(Op::Extension, &[], extension, &[]);
        }
    }
}
