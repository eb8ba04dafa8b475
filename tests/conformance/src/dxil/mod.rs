//! Runs a compute shader from DXC's listing of its DXIL, which is what users' drivers get.
//!
//! DXIL is scalar LLVM in one function. Nothing here is shared with Orchil's own evaluator, so the
//! two cannot be wrong together.

mod control_flow;
mod cursor;
mod intrinsics;
mod number;
mod parse;
mod program;
mod resources;
mod textures;
mod waves;
mod workgroup;

use anyhow::Result;
use serde_bytes::ByteBuf;

use self::resources::Resources;
use self::workgroup::Workgroup;
use crate::lavapipe::job::Outcome;
use crate::scene::Scene;

/// Dispatches the shader on a scene, whose entries start with these contents.
pub(crate) fn run(listing: &str, scene: &Scene, contents: Vec<ByteBuf>) -> Result<Outcome> {
    let program = parse::parse(listing)?;
    let mut resources = Resources { scene, contents };
    for id in points_of(scene.workgroups()) {
        Workgroup::new(&program, &mut resources, id).run()?;
    }
    Ok(Outcome {
        resources: resources.contents,
        ..Outcome::default()
    })
}

/// The points of a grid, with `x` running fastest.
fn points_of([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..width * height * depth)
        .map(move |at| [at % width, at / width % height, at / width / height])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::binary::{bytes_of, words_of};
    use crate::catalog::Settings;
    use crate::scene::PUSH_CONSTANTS;

    /// The `%result` of each of four lanes, whose index is `%lane`.
    fn results(code: &str) -> Result<Vec<u32>> {
        let listing = format!(
            "; NumThreads=(4,1,1)
; Out UAV byte r/w U0 u{},space{} 1
define void @main() {{
  %out = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 {0}, i1 false)  ; CreateHandle()
  %lane = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)  ; FlattenedThreadIdInGroup()
{code}
  %at = shl i32 %lane, 2
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %out, i32 %at, i32 undef, i32 %result, i32 undef, i32 undef, i32 undef, i8 1)  ; BufferStore()
  ret void
}}",
            PUSH_CONSTANTS.binding, PUSH_CONSTANTS.set
        );
        let scene = Scene::new(&[], &Settings::default())?;
        let outcome = run(&listing, &scene, vec![bytes_of([0; 4]).into()])?;
        Ok(words_of(&outcome.resources[0]))
    }

    #[test]
    fn an_overflow_fails_only_where_the_listing_rules_it_out() -> Result<()> {
        let wrapped = results("  %result = add i32 %lane, 2147483646")?;
        assert_eq!(
            wrapped,
            [0x7fff_fffe, 0x7fff_ffff, 0x8000_0000, 0x8000_0001]
        );
        let error = results("  %result = add nsw i32 %lane, 2147483646").unwrap_err();
        crate::runner::ensure_says(&error, "overflow")
    }

    #[test]
    fn lanes_leave_a_loop_one_by_one_and_meet_behind_it() -> Result<()> {
        let code = "  br label %1
; <label>:2
  %all = call i32 @dx.op.waveAllOp(i32 135, i1 true)  ; WaveAllBitCount()
  %result = mul i32 %all, %inside
  br label %3
; <label>:1
  %turn = phi i32 [ 0, %0 ], [ %next, %1 ]
  %inside = call i32 @dx.op.waveAllOp(i32 135, i1 true)  ; WaveAllBitCount()
  %next = add i32 %turn, 1
  %done = icmp eq i32 %turn, %lane
  br i1 %done, label %2, label %1
; <label>:3";
        assert_eq!(results(code)?, [16, 12, 8, 4]);
        Ok(())
    }
}
