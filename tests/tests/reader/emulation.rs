//! Instructions that the reader rewrites in terms of other ops give the values that SPIR-V specifies.

use orchil_core_ir::{Builder, Module, Op, Scalar, TypeId};

use crate::{WITH_BUFFER, run_on_words};

/// Runs code that makes the word `%result` from the words `%a`, `%b` and `%c`.
fn evaluate(code: &str, words: [u32; 3]) -> u32 {
    run_on_words(&module_around(code), words)
}

fn module_around(code: &str) -> Module {
    let text = format!(
        "{WITH_BUFFER}
        %float = OpTypeFloat 32
        %float2 = OpTypeVector %float 2
        %float3 = OpTypeVector %float 3
        %uint4 = OpTypeVector %uint 4
        %ulong = OpTypeInt 64 0
        %uint2 = OpTypeVector %uint 2
        %pair = OpTypeStruct %uint %uint
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %before = OpLoad %Buffer %buffer
        %words = OpCompositeExtract %uint3 %before 0
        %a = OpCompositeExtract %uint %words 0
        %b = OpCompositeExtract %uint %words 1
        %c = OpCompositeExtract %uint %words 2
        {code}
        %after = OpCompositeInsert %Buffer %result %before 0 0
        OpStore %buffer %after
        OpReturn
        OpFunctionEnd
        "
    );
    orchil_spirv_reader_lower::read(&orchil_tests::assemble(&text).unwrap()).unwrap()
}

const EDGES: [u32; 5] = [0, 1, 0x7fff_ffff, 0x8000_0000, 0xffff_ff80];

#[test]
fn second_words_hold_the_carry_the_borrow_and_the_high_product() {
    for (a, b) in EDGES.into_iter().flat_map(|a| EDGES.map(|b| (a, b))) {
        let second = |op: &str| {
            let code =
                format!("%both = {op} %pair %a %b\n%result = OpCompositeExtract %uint %both 1");
            evaluate(&code, [a, b, 0])
        };
        let signed = i64::from(a as i32) * i64::from(b as i32);
        assert_eq!(second("OpIAddCarry"), u32::from(a.overflowing_add(b).1));
        assert_eq!(second("OpISubBorrow"), u32::from(a < b));
        assert_eq!(
            second("OpUMulExtended"),
            ((u64::from(a) * u64::from(b)) >> 32) as u32
        );
        assert_eq!(second("OpSMulExtended"), (signed >> 32) as u32);
    }
}

#[test]
fn packed_dot_products_extend_by_their_opcode_and_saturate() {
    let signed: fn(u8) -> i32 = |byte| (byte as i8).into();
    let unsigned: fn(u8) -> i32 = i32::from;
    for (a, c) in EDGES.into_iter().flat_map(|a| EDGES.map(|c| (a, c))) {
        let b = 0x81ff_027fu32;
        let dot = |first: fn(u8) -> i32, second: fn(u8) -> i32| -> i32 {
            let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
            pairs.map(|(x, y)| first(x) * second(y)).sum()
        };
        let actual = |op: &str| {
            evaluate(
                &format!("%result = {op} %uint %a %b %c PackedVectorFormat4x8Bit"),
                [a, b, c],
            )
        };
        assert_eq!(
            actual("OpUDotAccSat"),
            c.saturating_add(dot(unsigned, unsigned) as u32)
        );
        assert_eq!(
            actual("OpSDotAccSat") as i32,
            dot(signed, signed).saturating_add(c as i32)
        );
        assert_eq!(
            actual("OpSUDotAccSat") as i32,
            dot(signed, unsigned).saturating_add(c as i32)
        );
    }
}

#[test]
fn cube_faces_follow_the_table_of_vulkan() {
    // A direction, and its face, s and t.
    let cases: [([f32; 3], [f32; 3]); 6] = [
        ([4.0, 2.0, 1.0], [0.0, 0.375, 0.25]),
        ([-4.0, 2.0, 1.0], [1.0, 0.625, 0.25]),
        ([2.0, 4.0, 1.0], [2.0, 0.75, 0.625]),
        ([2.0, -4.0, 1.0], [3.0, 0.75, 0.375]),
        ([2.0, 1.0, 4.0], [4.0, 0.75, 0.375]),
        ([2.0, 1.0, -4.0], [5.0, 0.25, 0.375]),
    ];
    for (direction, expected) in cases {
        let actual = ["%face", "%s", "%t"].map(|wanted| {
            let code = format!(
                "%direction = OpBitcast %float3 %words
                %face = OpExtInst %float %gcn CubeFaceIndexAMD %direction
                %position = OpExtInst %float2 %gcn CubeFaceCoordAMD %direction
                %s = OpCompositeExtract %float %position 0
                %t = OpCompositeExtract %float %position 1
                %result = OpBitcast %uint {wanted}"
            );
            f32::from_bits(evaluate(&code, direction.map(f32::to_bits)))
        });
        assert_eq!(actual, expected, "{direction:?}");
    }
}

/// What a shuffle adds to the value of this lane for the lane that it reads, to tell the two apart.
const PER_LANE: u32 = 1000;

/// Like [`evaluate`], for one of 64 lanes. It models the subgroup ops, so any lane can be inactive.
fn evaluate_in_lane(code: &str, words: [u32; 3], lane: u32, active: u64) -> u32 {
    let halves = |mask: u64| [mask as u32, (mask >> 32) as u32];
    let mut module = module_around(code);
    for inst in module.find(|_| true) {
        let (op, operands) = (module.op(inst), module.operands_vec(inst));
        let mut b = Builder::before(&mut module, inst);
        let modelled = match op {
            Op::BallotCountExclusive => {
                let below = halves((1 << lane) - 1);
                let [low, high] = [0, 1].map(|half| {
                    let word = b.access(operands[0], [half as u32]);
                    let counted = b.and(word, below[half]);
                    b.bit_count(counted)
                });
                b.add(low, high)
            }
            Op::SubgroupBallot => {
                let [low, high] = halves(active);
                let parts = [low, high, 0, 0].map(|word| b.value(word));
                b.construct(TypeId::vector(Scalar::U32, 4), &parts)
            }
            Op::BallotBit => {
                let (half, bit) = (b.div(operands[1], 32u32), b.and(operands[1], 31u32));
                let word = b.access(operands[0], [half]);
                let bit = b.extract_bits(word, bit, 1u32);
                b.eq(bit, 1u32)
            }
            Op::SubgroupShuffle => {
                let mark = b.mul(operands[1], PER_LANE);
                b.add(operands[0], mark)
            }
            _ => continue,
        };
        module.replace_inst(inst, modelled);
    }
    run_on_words(&module, words)
}

#[test]
fn mbcnt_counts_the_bits_below_the_lane() {
    let wide = "%halves = OpCompositeConstruct %uint2 %a %b
        %mask = OpBitcast %ulong %halves
        %result = OpExtInst %uint %ballot MbcntAMD %mask";
    let narrow = "%result = OpExtInst %uint %ballot MbcntAMD %a";
    let count = |code, lane| evaluate_in_lane(code, [0b1101, 0b11, 0], lane, u64::MAX);
    assert_eq!([0, 3, 33, 63].map(|lane| count(wide, lane)), [0, 2, 4, 5]);
    assert_eq!([0, 3, 33, 63].map(|lane| count(narrow, lane)), [0, 2, 3, 3]);
}

#[test]
fn write_invocation_changes_one_lane() {
    let code = "%result = OpExtInst %uint %ballot WriteInvocationAMD %a %b %c";
    let in_lane = |lane| evaluate_in_lane(code, [7, 9, 40], lane, u64::MAX);
    assert_eq!([8, 39, 40].map(in_lane), [7, 7, 9]);
}

#[test]
fn swizzles_stay_in_their_group_and_give_zero_for_an_inactive_lane() {
    let in_quad = "%offsets = OpCompositeConstruct %uint4 %words %a
        %result = OpExtInst %uint %ballot SwizzleInvocationsAMD %a %offsets";
    let masked = "%result = OpExtInst %uint %ballot SwizzleInvocationsMaskedAMD %a %words";
    // The code, its pattern, a lane, and the lane that it reads.
    let cases = [
        (in_quad, [3, 0, 1], 0, 3),
        (in_quad, [3, 0, 1], 38, 37),
        (masked, [0b11100, 0b00001, 0b10000], 6, 21),
        (masked, [0b11100, 0b00001, 0b10000], 54, 37),
    ];
    for (code, words, lane, source) in cases {
        let read = |active| evaluate_in_lane(code, words, lane, active);
        assert_eq!(read(u64::MAX), words[0] + source * PER_LANE, "{lane}");
        assert_eq!(read(!(1 << source)), 0, "{lane}");
    }
}
