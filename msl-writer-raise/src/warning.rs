//! What the host may not expect of a correct translation.

use std::fmt;

use orchil_core_ir::Binding;
use orchil_core_transform::bindings::SlotClass;

use crate::Report;

/// The most that any GPU offers to one threadgroup.
const MAX_THREADGROUP_BYTES: u64 = 32 * 1024;
const MAX_PAYLOAD_BYTES: u64 = 16 * 1024;
const MAX_THREADS: u64 = 1024;

/// A limit of Metal that the output passes, or a choice that the options did not make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The threadgroup variables take this many bytes, which is more than 32 KiB.
    ThreadgroupMemory(u64),
    /// A threadgroup has this many threads, which is more than 1024.
    Threads(u64),
    /// The payload of an object or mesh function takes this many bytes, which is more than 16 KiB.
    PayloadMemory(u64),
    /// A set has become an argument buffer, because slots cannot hold its resources.
    ArgumentBuffer {
        /// The descriptor set.
        set: u32,
        /// The buffer slot of the argument buffer.
        slot: u32,
    },
    /// The resource at this binding is in an argument buffer, so its mapping to a slot has no effect.
    IgnoredMapping(Binding),
    /// The argument buffers hold more resources of one class than any GPU of tier 1 allows.
    TierLimit {
        /// The class.
        class: SlotClass,
        /// How many they hold.
        count: u32,
        /// How many are allowed.
        limit: u32,
    },
}

impl Warning {
    /// A stable name for the cause.
    pub fn code(self) -> &'static str {
        match self {
            Self::ThreadgroupMemory(_) => "workgroup-memory",
            Self::Threads(_) => "workgroup-size",
            Self::PayloadMemory(_) => "payload-memory",
            Self::ArgumentBuffer { .. } => "argument-buffer",
            Self::IgnoredMapping(_) => "mapping-into-argument-buffer",
            Self::TierLimit { .. } => "argument-buffer-tier",
        }
    }

    pub(crate) fn about_threadgroups(report: &Report) -> Vec<Self> {
        let (bytes, payload) = (report.threadgroup_memory, report.payload_memory);
        let sides = report.threadgroup_size.into_iter().flatten();
        let threads = sides.map(u64::from).fold(1, u64::saturating_mul);
        let warnings = [
            (bytes > MAX_THREADGROUP_BYTES).then_some(Self::ThreadgroupMemory(bytes)),
            (threads > MAX_THREADS).then_some(Self::Threads(threads)),
            (payload > MAX_PAYLOAD_BYTES).then_some(Self::PayloadMemory(payload)),
        ];
        warnings.into_iter().flatten().collect()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ThreadgroupMemory(bytes) => write!(
                f,
                "the shader has {bytes} bytes of threadgroup memory, and Metal allows {MAX_THREADGROUP_BYTES}"
            ),
            Self::ArgumentBuffer { set, slot } => write!(
                f,
                "set {set} does not fit into Metal's slots, so it is an argument buffer at buffer slot {slot}; \
                 set `argument-buffer` to {set} to have that in every stage"
            ),
            Self::IgnoredMapping(binding) => write!(
                f,
                "the resource at {binding} is in an argument buffer, so it is not bound to the slot that you chose"
            ),
            Self::TierLimit {
                class,
                count,
                limit,
            } => write!(
                f,
                "the argument buffers hold {count} resources of the class `{class}`, and tier 1 allows {limit}"
            ),
            Self::PayloadMemory(bytes) => write!(
                f,
                "the payload has {bytes} bytes, and Metal allows {MAX_PAYLOAD_BYTES}"
            ),
            Self::Threads(count) => write!(
                f,
                "a threadgroup has {count} threads, and Metal allows {MAX_THREADS}"
            ),
        }
    }
}
