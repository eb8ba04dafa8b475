//! The limits of Metal's devices that a correct translation can pass.

use std::fmt;

use crate::Report;

/// The most that any GPU offers to one threadgroup.
const MAX_THREADGROUP_BYTES: u64 = 32 * 1024;
const MAX_THREADS: u64 = 1024;

/// A reason why Metal will refuse to make a pipeline of the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The threadgroup variables take this many bytes, which is more than 32 KiB.
    ThreadgroupMemory(u64),
    /// A threadgroup has this many threads, which is more than 1024.
    Threads(u64),
}

impl Warning {
    /// A stable name for the cause.
    pub fn code(self) -> &'static str {
        match self {
            Self::ThreadgroupMemory(_) => "workgroup-memory",
            Self::Threads(_) => "workgroup-size",
        }
    }

    pub(crate) fn about(report: &Report) -> Vec<Self> {
        let bytes = report.threadgroup_memory;
        let sides = report.threadgroup_size.into_iter().flatten();
        let threads = sides.map(u64::from).fold(1, u64::saturating_mul);
        let warnings = [
            (bytes > MAX_THREADGROUP_BYTES).then_some(Self::ThreadgroupMemory(bytes)),
            (threads > MAX_THREADS).then_some(Self::Threads(threads)),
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
            Self::Threads(count) => write!(
                f,
                "a threadgroup has {count} threads, and Metal allows {MAX_THREADS}"
            ),
        }
    }
}
