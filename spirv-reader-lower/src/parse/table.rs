//! The table that says how each instruction in a function is read.

use std::sync::LazyLock;

use orchil_core_ir::{
    AtomicOp, Op as Ir, Precision, RayQueryField as Field, Reduction, TypeId, ValueId,
};
use spirv::Op;

use super::arithmetic::Sign::{self, First, OfResult, Signed, Unsigned};
use super::words::{CORE_OPCODE_COUNT, Instruction};
use super::{
    Parser, addresses, arithmetic, composite, constants, cooperative, extended, functions, image,
    instructions, memory, pointer_codes, ray_tracing, subgroup, synchronization, variables,
};
use crate::error::Result;

/// Reads the operands that follow the result's type and id, and gives the result.
type ValueReader = fn(&mut Parser<'_>, TypeId, &mut Instruction<'_>) -> Result<ValueId>;

/// Reads a whole instruction.
type Reader = fn(&mut Parser<'_>, &mut Instruction<'_>) -> Result<()>;

/// How an instruction with a result is read.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// The op takes the operands as they are.
    Plain(Ir),
    /// The op takes the operands once they have the types that its rule asks for.
    Cast(Ir, Sign),
    /// The opposite of the op.
    Negated(Ir),
    /// A conversion that sees its operand and its result with these signs.
    Convert {
        from: Sign,
        to: Sign,
    },
    /// Like `Cast`, after an execution scope.
    Subgroup(Ir),
    Scan(Reduction, Sign),
    Atomic(AtomicOp),
    RayQuery(Field),
    Custom(ValueReader),
}

use Form::{Atomic, Cast, Convert, Custom, Negated, Plain, RayQuery, Scan, Subgroup};

/// How any instruction is read.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Row {
    Value(Form),
    /// The op takes the operands as for [`Form::Cast`], and has no result.
    Effect(Ir),
    Other(Reader),
    Skipped,
    Refused,
    // Fast paths for the commonest opcodes: one jump table dispatches them, with no indirect call.
    Plain(Ir),
    Load,
    Store,
    AccessChain,
    Extract,
    Shuffle,
}

/// The rows of the opcodes that need no extension, by number.
pub(super) static CORE_ROWS: LazyLock<[Row; CORE_OPCODE_COUNT]> = LazyLock::new(|| {
    std::array::from_fn(|opcode| Op::from_u32(opcode as u32).map_or(Row::Refused, quick_row))
});

/// The row of an opcode, with its fast path if it has one.
fn quick_row(op: Op) -> Row {
    match (op, row(op)) {
        (Op::Load, _) => Row::Load,
        (Op::Store, _) => Row::Store,
        (Op::AccessChain, _) => Row::AccessChain,
        (Op::CompositeExtract, _) => Row::Extract,
        (Op::VectorShuffle, _) => Row::Shuffle,
        (_, Row::Value(Plain(op))) => Row::Plain(op),
        (_, row) => row,
    }
}

#[expect(clippy::too_many_lines, reason = "a table")]
#[inline(never)]
pub(super) fn row(op: Op) -> Row {
    Row::Value(match op {
        Op::CooperativeMatrixLoadKHR => Custom(cooperative::load),
        Op::CooperativeMatrixStoreKHR => return Row::Other(cooperative::store),
        Op::CooperativeMatrixMulAddKHR => Custom(cooperative::mul_add),
        Op::CooperativeMatrixLengthKHR => Custom(cooperative::length),

        Op::FAdd => Plain(Ir::Add),
        Op::FSub => Plain(Ir::Sub),
        Op::FMul => Plain(Ir::Mul),
        Op::FDiv => Plain(Ir::Div),
        Op::FRem => Plain(Ir::Rem),
        Op::FMod => Plain(Ir::Mod),
        Op::FNegate => Plain(Ir::Neg),
        Op::FmaKHR => Custom(arithmetic::fused_multiply_add),
        Op::Dot => Plain(Ir::Dot),
        Op::VectorTimesScalar | Op::MatrixTimesScalar => Plain(Ir::Scale),
        Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => Plain(Ir::MatMul),
        Op::OuterProduct => Plain(Ir::OuterProduct),
        Op::Transpose => Plain(Ir::Transpose),
        Op::QuantizeToF16 => Plain(Ir::QuantizeToF16),

        Op::IAdd => Cast(Ir::Add, OfResult),
        Op::ISub => Cast(Ir::Sub, OfResult),
        Op::IMul => Cast(Ir::Mul, OfResult),
        Op::SNegate => Cast(Ir::Neg, Signed),
        Op::SDiv => Cast(Ir::Div, Signed),
        Op::UDiv => Cast(Ir::Div, Unsigned),
        Op::SRem => Cast(Ir::Rem, Signed),
        Op::SMod => Cast(Ir::Mod, Signed),
        Op::UMod => Cast(Ir::Rem, Unsigned),
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => {
            Custom(arithmetic::extended)
        }
        Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
            Custom(arithmetic::integer_dot)
        }

        Op::BitwiseAnd => Cast(Ir::And, OfResult),
        Op::BitwiseOr => Cast(Ir::Or, OfResult),
        Op::BitwiseXor => Cast(Ir::Xor, OfResult),
        Op::Not => Cast(Ir::Not, OfResult),
        Op::ShiftLeftLogical => Cast(Ir::Shl, OfResult),
        Op::ShiftRightLogical => Cast(Ir::Shr, Unsigned),
        Op::ShiftRightArithmetic => Cast(Ir::Shr, Signed),
        Op::BitCount => Cast(Ir::BitCount, First),
        Op::BitReverse => Cast(Ir::BitReverse, OfResult),
        Op::BitFieldInsert => Cast(Ir::InsertBits, OfResult),
        Op::BitFieldSExtract => Cast(Ir::ExtractBits, Signed),
        Op::BitFieldUExtract => Cast(Ir::ExtractBits, Unsigned),

        Op::LogicalAnd => Plain(Ir::And),
        Op::LogicalOr => Plain(Ir::Or),
        Op::LogicalNot => Plain(Ir::Not),
        Op::Any => Plain(Ir::Any),
        Op::All => Plain(Ir::All),
        Op::IsNan => Plain(Ir::IsNan),
        Op::IsInf => Plain(Ir::IsInf),
        Op::Select => Custom(composite::select),

        Op::LogicalEqual | Op::FOrdEqual => Plain(Ir::Eq),
        Op::LogicalNotEqual | Op::FUnordNotEqual => Plain(Ir::Ne),
        Op::FOrdNotEqual => Plain(Ir::OrderedNe),
        Op::FOrdLessThan => Plain(Ir::Lt),
        Op::FOrdLessThanEqual => Plain(Ir::Le),
        Op::FOrdGreaterThan => Plain(Ir::Gt),
        Op::FOrdGreaterThanEqual => Plain(Ir::Ge),
        Op::FUnordEqual => Negated(Ir::OrderedNe),
        Op::FUnordLessThan => Negated(Ir::Ge),
        Op::FUnordLessThanEqual => Negated(Ir::Gt),
        Op::FUnordGreaterThan => Negated(Ir::Le),
        Op::FUnordGreaterThanEqual => Negated(Ir::Lt),
        Op::IEqual => Cast(Ir::Eq, First),
        Op::INotEqual => Cast(Ir::Ne, First),
        Op::SLessThan => Cast(Ir::Lt, Signed),
        Op::SLessThanEqual => Cast(Ir::Le, Signed),
        Op::SGreaterThan => Cast(Ir::Gt, Signed),
        Op::SGreaterThanEqual => Cast(Ir::Ge, Signed),
        Op::ULessThan => Cast(Ir::Lt, Unsigned),
        Op::ULessThanEqual => Cast(Ir::Le, Unsigned),
        Op::UGreaterThan => Cast(Ir::Gt, Unsigned),
        Op::UGreaterThanEqual => Cast(Ir::Ge, Unsigned),

        Op::FConvert => Convert {
            from: First,
            to: OfResult,
        },
        Op::ConvertFToS => Convert {
            from: First,
            to: Signed,
        },
        Op::ConvertFToU => Convert {
            from: First,
            to: Unsigned,
        },
        Op::ConvertSToF | Op::SConvert => Convert {
            from: Signed,
            to: OfResult,
        },
        Op::ConvertUToF | Op::UConvert => Convert {
            from: Unsigned,
            to: OfResult,
        },
        Op::Bitcast => Custom(arithmetic::bitcast),

        Op::DPdx => Plain(Ir::Dpdx(Precision::Default)),
        Op::DPdy => Plain(Ir::Dpdy(Precision::Default)),
        Op::Fwidth => Plain(Ir::Fwidth(Precision::Default)),
        Op::DPdxFine => Plain(Ir::Dpdx(Precision::Fine)),
        Op::DPdyFine => Plain(Ir::Dpdy(Precision::Fine)),
        Op::FwidthFine => Plain(Ir::Fwidth(Precision::Fine)),
        Op::DPdxCoarse => Plain(Ir::Dpdx(Precision::Coarse)),
        Op::DPdyCoarse => Plain(Ir::Dpdy(Precision::Coarse)),
        Op::FwidthCoarse => Plain(Ir::Fwidth(Precision::Coarse)),
        Op::IsHelperInvocationEXT => Plain(Ir::IsHelper),

        Op::Undef => Custom(constants::zero),
        Op::CompositeConstruct => Custom(composite::construct),
        Op::CompositeConstructReplicateEXT => Custom(composite::replicate),
        Op::CompositeExtract => Custom(composite::extract),
        Op::CompositeInsert => Custom(composite::insert),
        Op::VectorExtractDynamic => Plain(Ir::Access),
        Op::VectorInsertDynamic => Plain(Ir::Insert),
        Op::VectorShuffle => Custom(composite::shuffle),
        Op::CopyLogical => Custom(composite::copy_logical),
        Op::ExpectKHR => Custom(|p, _, instruction| p.operand(instruction)),

        Op::Load => Custom(memory::load),
        Op::ConvertUToPtr => Custom(addresses::from_integer),
        Op::ConvertPtrToU => Custom(addresses::to_integer),
        Op::PtrEqual | Op::PtrNotEqual => Custom(pointer_codes::compare),
        Op::PtrDiff => Custom(pointer_codes::difference),
        Op::ArrayLength => Custom(memory::array_length),

        Op::SampledImage => Custom(image::combine),
        Op::Image => Custom(image::image_of),
        Op::ImageTexelPointer => Custom(image::texel_pointer),
        Op::ImageQuerySize | Op::ImageQuerySizeLod => Cast(Ir::ImageSize, First),
        Op::ImageQueryLevels => Cast(Ir::ImageLevels, First),
        Op::ImageQuerySamples => Cast(Ir::ImageSamples, First),
        Op::ImageQueryLod => Custom(image::query_lod),
        Op::ImageSparseTexelsResident => Cast(Ir::TexelsResident, First),
        Op::ImageSampleImplicitLod
        | Op::ImageSampleExplicitLod
        | Op::ImageSampleDrefImplicitLod
        | Op::ImageSampleDrefExplicitLod
        | Op::ImageSampleProjImplicitLod
        | Op::ImageSampleProjExplicitLod
        | Op::ImageSampleProjDrefImplicitLod
        | Op::ImageSampleProjDrefExplicitLod
        | Op::ImageGather
        | Op::ImageDrefGather
        | Op::ImageFetch
        | Op::ImageRead
        | Op::ImageSparseSampleImplicitLod
        | Op::ImageSparseSampleExplicitLod
        | Op::ImageSparseSampleDrefImplicitLod
        | Op::ImageSparseSampleDrefExplicitLod
        | Op::ImageSparseGather
        | Op::ImageSparseDrefGather
        | Op::ImageSparseFetch
        | Op::ImageSparseRead => Custom(image::read),

        Op::AtomicLoad => Atomic(AtomicOp::Load),
        Op::AtomicExchange => Atomic(AtomicOp::Exchange),
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
            Atomic(AtomicOp::CompareExchange)
        }
        Op::AtomicIAdd | Op::AtomicFAddEXT | Op::AtomicIIncrement => Atomic(AtomicOp::Add),
        Op::AtomicISub | Op::AtomicIDecrement => Atomic(AtomicOp::Sub),
        Op::AtomicSMin => Atomic(AtomicOp::SignedMin),
        Op::AtomicSMax => Atomic(AtomicOp::SignedMax),
        Op::AtomicUMin => Atomic(AtomicOp::UnsignedMin),
        Op::AtomicUMax => Atomic(AtomicOp::UnsignedMax),
        Op::AtomicFMinEXT => Atomic(AtomicOp::FloatMin),
        Op::AtomicFMaxEXT => Atomic(AtomicOp::FloatMax),
        Op::AtomicAnd => Atomic(AtomicOp::And),
        Op::AtomicOr => Atomic(AtomicOp::Or),
        Op::AtomicXor => Atomic(AtomicOp::Xor),
        Op::ReadClockKHR => Custom(synchronization::read_clock),

        Op::GroupNonUniformElect => Subgroup(Ir::SubgroupElect),
        Op::GroupNonUniformAll | Op::GroupAll => Subgroup(Ir::SubgroupAll),
        Op::GroupNonUniformAny | Op::GroupAny => Subgroup(Ir::SubgroupAny),
        Op::GroupNonUniformAllEqual => Subgroup(Ir::SubgroupAllEqual),
        Op::GroupNonUniformBroadcast | Op::GroupBroadcast => Subgroup(Ir::SubgroupBroadcast),
        Op::GroupNonUniformBroadcastFirst => Subgroup(Ir::SubgroupBroadcastFirst),
        Op::GroupNonUniformBallot => Subgroup(Ir::SubgroupBallot),
        Op::GroupNonUniformInverseBallot => Subgroup(Ir::BallotOwnBit),
        Op::GroupNonUniformBallotBitExtract => Subgroup(Ir::BallotBit),
        Op::GroupNonUniformBallotFindLSB => Subgroup(Ir::BallotFindLsb),
        Op::GroupNonUniformBallotFindMSB => Subgroup(Ir::BallotFindMsb),
        Op::GroupNonUniformBallotBitCount => Custom(subgroup::count_ballot),
        Op::GroupNonUniformShuffle => Subgroup(Ir::SubgroupShuffle),
        Op::GroupNonUniformShuffleXor => Subgroup(Ir::SubgroupShuffleXor),
        Op::GroupNonUniformShuffleUp => Subgroup(Ir::SubgroupShuffleUp),
        Op::GroupNonUniformShuffleDown => Subgroup(Ir::SubgroupShuffleDown),
        Op::GroupNonUniformRotateKHR => Custom(subgroup::rotate),
        Op::GroupNonUniformQuadBroadcast => Subgroup(Ir::QuadBroadcast),
        Op::GroupNonUniformQuadSwap => Custom(subgroup::quad_swap),
        Op::GroupNonUniformQuadAllKHR => Plain(Ir::QuadAll),
        Op::GroupNonUniformQuadAnyKHR => Plain(Ir::QuadAny),
        Op::SubgroupAllKHR => Plain(Ir::SubgroupAll),
        Op::SubgroupAnyKHR => Plain(Ir::SubgroupAny),
        Op::SubgroupAllEqualKHR => Plain(Ir::SubgroupAllEqual),
        Op::SubgroupBallotKHR => Cast(Ir::SubgroupBallot, First),
        Op::SubgroupFirstInvocationKHR => Plain(Ir::SubgroupBroadcastFirst),
        Op::SubgroupReadInvocationKHR => Cast(Ir::SubgroupBroadcast, First),
        Op::GroupNonUniformIAdd
        | Op::GroupNonUniformFAdd
        | Op::GroupIAdd
        | Op::GroupFAdd
        | Op::GroupIAddNonUniformAMD
        | Op::GroupFAddNonUniformAMD => Scan(Reduction::Add, First),
        Op::GroupNonUniformIMul | Op::GroupNonUniformFMul => Scan(Reduction::Mul, First),
        Op::GroupNonUniformFMin | Op::GroupFMin | Op::GroupFMinNonUniformAMD => {
            Scan(Reduction::Min, First)
        }
        Op::GroupNonUniformSMin | Op::GroupSMin | Op::GroupSMinNonUniformAMD => {
            Scan(Reduction::Min, Signed)
        }
        Op::GroupNonUniformUMin | Op::GroupUMin | Op::GroupUMinNonUniformAMD => {
            Scan(Reduction::Min, Unsigned)
        }
        Op::GroupNonUniformFMax | Op::GroupFMax | Op::GroupFMaxNonUniformAMD => {
            Scan(Reduction::Max, First)
        }
        Op::GroupNonUniformSMax | Op::GroupSMax | Op::GroupSMaxNonUniformAMD => {
            Scan(Reduction::Max, Signed)
        }
        Op::GroupNonUniformUMax | Op::GroupUMax | Op::GroupUMaxNonUniformAMD => {
            Scan(Reduction::Max, Unsigned)
        }
        Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformLogicalAnd => {
            Scan(Reduction::And, First)
        }
        Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformLogicalOr => Scan(Reduction::Or, First),
        Op::GroupNonUniformBitwiseXor | Op::GroupNonUniformLogicalXor => {
            Scan(Reduction::Xor, First)
        }

        Op::ReportIntersectionKHR => Cast(Ir::ReportIntersection, First),
        Op::RayQueryProceedKHR => Plain(Ir::RayQueryProceed),
        Op::RayQueryGetRayTMinKHR => RayQuery(Field::RayTMin),
        Op::RayQueryGetRayFlagsKHR => RayQuery(Field::RayFlags),
        Op::RayQueryGetWorldRayOriginKHR => RayQuery(Field::WorldRayOrigin),
        Op::RayQueryGetWorldRayDirectionKHR => RayQuery(Field::WorldRayDirection),
        Op::RayQueryGetIntersectionTypeKHR => RayQuery(Field::Type),
        Op::RayQueryGetIntersectionTKHR => RayQuery(Field::T),
        Op::RayQueryGetIntersectionInstanceCustomIndexKHR => RayQuery(Field::InstanceCustomIndex),
        Op::RayQueryGetIntersectionInstanceIdKHR => RayQuery(Field::InstanceId),
        Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => {
            RayQuery(Field::RecordOffset)
        }
        Op::RayQueryGetIntersectionGeometryIndexKHR => RayQuery(Field::GeometryIndex),
        Op::RayQueryGetIntersectionPrimitiveIndexKHR => RayQuery(Field::PrimitiveIndex),
        Op::RayQueryGetIntersectionBarycentricsKHR => RayQuery(Field::Barycentrics),
        Op::RayQueryGetIntersectionFrontFaceKHR => RayQuery(Field::FrontFace),
        Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR => RayQuery(Field::BoxOpaque),
        Op::RayQueryGetIntersectionObjectRayOriginKHR => RayQuery(Field::ObjectRayOrigin),
        Op::RayQueryGetIntersectionObjectRayDirectionKHR => RayQuery(Field::ObjectRayDirection),
        Op::RayQueryGetIntersectionObjectToWorldKHR => RayQuery(Field::ObjectToWorld),
        Op::RayQueryGetIntersectionWorldToObjectKHR => RayQuery(Field::WorldToObject),
        Op::RayQueryGetIntersectionTriangleVertexPositionsKHR => RayQuery(Field::TriangleVertices),

        _ => return other_row(op),
    })
}

/// The instructions that do not always give a value.
fn other_row(op: Op) -> Row {
    use Row::{Effect, Other};
    match op {
        Op::Store => Other(memory::store),
        Op::AccessChain | Op::InBoundsAccessChain => Other(instructions::access_chain),
        Op::CopyMemory => Other(memory::copy),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
            Other(pointer_codes::offset_access_chain)
        }
        Op::CopyObject => Other(composite::copy_object),
        Op::Variable => Other(variables::declare),
        Op::FunctionCall => Other(functions::call),
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => Other(extended::read),
        Op::ImageWrite => Other(image::write),
        Op::AtomicStore => Other(synchronization::atomic_store),
        Op::ControlBarrier | Op::MemoryBarrier => Other(synchronization::barrier),

        Op::Return => Effect(Ir::Return),
        Op::ReturnValue => Other(functions::return_value),
        Op::Unreachable => Effect(Ir::Unreachable),
        Op::Kill | Op::TerminateInvocation => Effect(Ir::Kill),
        Op::DemoteToHelperInvocation => Effect(Ir::Demote),
        Op::BeginInvocationInterlockEXT => Effect(Ir::BeginInterlock),
        Op::EndInvocationInterlockEXT => Effect(Ir::EndInterlock),

        Op::EmitStreamVertex => Effect(Ir::EmitVertex),
        Op::EndStreamPrimitive => Effect(Ir::EndPrimitive),
        Op::EmitVertex | Op::EndPrimitive => Other(on_first_stream),
        Op::SetMeshOutputsEXT => Effect(Ir::SetMeshOutputs),
        Op::EmitMeshTasksEXT => Effect(Ir::EmitMeshTasks),

        Op::TraceRayKHR => Effect(Ir::TraceRay),
        Op::ExecuteCallableKHR => Effect(Ir::ExecuteCallable),
        Op::IgnoreIntersectionKHR => Effect(Ir::IgnoreIntersection),
        Op::TerminateRayKHR => Effect(Ir::TerminateRay),
        Op::TraceNV | Op::ExecuteCallableNV => Other(ray_tracing::call_by_location),
        Op::IgnoreIntersectionNV | Op::TerminateRayNV => Other(ray_tracing::stop_within_block),
        Op::RayQueryInitializeKHR => Effect(Ir::RayQueryInitialize),
        Op::RayQueryTerminateKHR => Effect(Ir::RayQueryTerminate),
        Op::RayQueryConfirmIntersectionKHR => Effect(Ir::RayQueryConfirm),
        Op::RayQueryGenerateIntersectionKHR => Effect(Ir::RayQueryGenerate),

        // The flow graph holds the first three.
        Op::Phi | Op::SelectionMerge | Op::LoopMerge => Row::Skipped,
        Op::AssumeTrueKHR => Row::Skipped,
        super::newer_opcodes::STAND_IN => Row::Other(super::instructions::read_newer),
        Op::Line | Op::NoLine => Row::Other(super::lines::read),
        _ => Row::Refused,
    }
}

fn on_first_stream(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let stream = p.b.value(0u32);
    match instruction.op {
        Op::EmitVertex => p.b.effect(Ir::EmitVertex, &[stream]),
        _ => p.b.effect(Ir::EndPrimitive, &[stream]),
    };
    Ok(())
}
