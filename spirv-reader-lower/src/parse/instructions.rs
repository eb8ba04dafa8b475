//! The table that says how each instruction in a function is read.

use std::ops::Range;
use std::sync::LazyLock;

use orchil_core_ir::{
    AtomicOp, InstFlags, Op as Ir, Precision, RayQueryField as Field, Reduction, TypeId, ValueId,
};
use spirv::Op;

use super::arithmetic::Sign::{self, First, OfResult, Signed, Unsigned};
use super::ids::Meaning;
use super::words::{CORE_OPCODE_COUNT, Instruction, Offset};
use super::{
    Parser, amd, arithmetic, composite, constants, functions, glsl, image, memory, pointer_codes,
    ray_tracing, refusals, subgroup, synchronization, variables,
};
use crate::dialect::CODE;
use crate::error::{Error, Result};
use crate::limits::Limit;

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
enum Row {
    Value(Form),
    /// The op takes the operands as for [`Form::Cast`], and has no result.
    Effect(Ir),
    Other(Reader),
    Skipped,
    Refused,
}

/// The rows of the opcodes that need no extension, by number.
static CORE_ROWS: LazyLock<[Row; CORE_OPCODE_COUNT]> = LazyLock::new(|| {
    std::array::from_fn(|opcode| Op::from_u32(opcode as u32).map_or(Row::Refused, row))
});

#[expect(clippy::too_many_lines, reason = "a table")]
#[inline(never)]
fn row(op: Op) -> Row {
    Row::Value(match op {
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
        Op::AccessChain | Op::InBoundsAccessChain => Custom(memory::access_chain),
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

        _ => return other_row(op),
    })
}

/// The instructions that do not always give a value.
fn other_row(op: Op) -> Row {
    use Row::{Effect, Other};
    match op {
        Op::Store => Other(memory::store),
        Op::CopyMemory => Other(memory::copy),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
            Other(pointer_codes::offset_access_chain)
        }
        Op::CopyObject => Other(composite::copy_object),
        Op::Variable => Other(variables::declare),
        Op::FunctionCall => Other(functions::call),
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => Other(extended),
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
        Op::Line | Op::NoLine | Op::Nop | Op::AssumeTrueKHR => Row::Skipped,
        _ => Row::Refused,
    }
}

/// Reads instructions that hold no branch, at the builder's position.
#[inline(never)]
pub(super) fn read_run(p: &mut Parser<'_>, run: Range<Offset>) -> Result<()> {
    let (words, mut offset, rows) = (p.words, run.start, &*CORE_ROWS);
    while offset < run.end {
        let mut instruction = words.instruction(offset)?;
        offset = instruction.next();
        let extension;
        let row = match rows.get(instruction.op as usize) {
            Some(row) => row,
            None => {
                extension = row(instruction.op);
                &extension
            }
        };
        read(p, row, &mut instruction).map_err(|error| error.at_offset(instruction.offset))?;
        Limit::Instructions.check(p.b.module.inst_count())?;
    }
    Ok(())
}

/// Reads one instruction that is no branch.
#[inline(always)]
fn read(p: &mut Parser<'_>, row: &Row, instruction: &mut Instruction<'_>) -> Result<()> {
    match *row {
        Row::Value(ref form) => {
            let [ty, id] = instruction.take_ids()?;
            p.b.flags = p.ids.get_mut(id)?.flags;
            let value_type = p.value_type(ty)?;
            let value = read_common_value(p, form, value_type, instruction)?;
            match value_type {
                // Only a pointer needs more than its id defined.
                CODE => p.define_result(ty, id, value)?,
                _ => p.define(id, value)?,
            }
        }
        Row::Effect(op) => {
            let mut operands = p.operands(instruction)?;
            arithmetic::fit_operands(p, op, TypeId::VOID, &mut operands);
            p.b.effect(op, &operands);
        }
        Row::Other(reader) => reader(p, instruction)?,
        Row::Skipped => {}
        Row::Refused => return Err(refusals::opcode(instruction.op)),
    }
    p.b.flags = InstFlags::empty();
    Ok(())
}

/// Does the same as [`read_value`], without a call for the commonest forms.
#[inline(always)]
fn read_common_value(
    p: &mut Parser<'_>,
    form: &Form,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    match *form {
        Plain(op) if instruction.operands.len() == 2 => {
            let [left, right] = instruction.take_ids()?;
            let operands = [p.value(left)?, p.value(right)?];
            Ok(p.b.append(op, ty, operands))
        }
        Custom(reader) => reader(p, ty, instruction),
        _ => read_value(p, *form, ty, instruction),
    }
}

#[inline(never)]
fn read_value(
    p: &mut Parser<'_>,
    form: Form,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    match form {
        Plain(op) => p.with_operands(instruction, |p, operands| Ok(p.b.typed(op, ty, operands))),
        Custom(reader) => reader(p, ty, instruction),
        Cast(op, sign) => p.with_operands(instruction, |p, operands| {
            arithmetic::apply(p, op, sign, ty, operands)
        }),
        Negated(op) => {
            let opposite = read_value(p, Plain(op), ty, instruction)?;
            Ok(p.b.not(opposite))
        }
        Convert { from, to } => {
            let operand = p.operand(instruction)?;
            Ok(arithmetic::convert(p, operand, from, ty, to))
        }
        Subgroup(op) => {
            subgroup::require_scope(p, instruction)?;
            read_value(p, Cast(op, First), ty, instruction)
        }
        Scan(reduction, sign) => subgroup::scan(p, reduction, sign, ty, instruction),
        Atomic(op) => synchronization::atomic(p, op, ty, instruction),
        RayQuery(field) => ray_tracing::query(p, field, ty, instruction),
    }
}

/// Reads the operation inside an `OpSpecConstantOp`.
pub(super) fn specialized(
    p: &mut Parser<'_>,
    ty: TypeId,
    instruction: &mut Instruction<'_>,
) -> Result<ValueId> {
    let is_composite = matches!(
        instruction.op,
        Op::Select | Op::Bitcast | Op::VectorShuffle | Op::CompositeExtract | Op::CompositeInsert
    );
    match row(instruction.op) {
        Row::Value(form @ (Plain(_) | Cast(..) | Convert { .. })) => {
            read_value(p, form, ty, instruction)
        }
        Row::Value(form) if is_composite => read_value(p, form, ty, instruction),
        _ => Err(refusals::named(
            "a specialization constant made by Op",
            instruction.op,
        )),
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

/// A set of extended instructions.
#[derive(Clone, Copy)]
pub(super) enum InstructionSet {
    Glsl,
    AmdBallot,
    AmdGcn,
    AmdTrinary,
    /// Debug information and other instructions that change no result.
    NonSemantic,
}

impl InstructionSet {
    pub(super) fn from_name(name: &str) -> Result<Self> {
        Ok(match name {
            "GLSL.std.450" => Self::Glsl,
            "SPV_AMD_shader_ballot" => Self::AmdBallot,
            "SPV_AMD_gcn_shader" => Self::AmdGcn,
            "SPV_AMD_shader_trinary_minmax" => Self::AmdTrinary,
            "DebugInfo" | "OpenCL.DebugInfo.100" => Self::NonSemantic,
            _ if name.starts_with("NonSemantic.") => Self::NonSemantic,
            _ => return Err(Error::unsupported(format!("the instruction set {name:?}"))),
        })
    }
}

/// Reads an `OpExtInst`.
pub(super) fn extended(p: &mut Parser<'_>, instruction: &mut Instruction<'_>) -> Result<()> {
    let [ty, id, set] = instruction.take_ids()?;
    let form = match p.ids.meaning(set) {
        Meaning::InstructionSet(InstructionSet::NonSemantic) => return Ok(()),
        Meaning::InstructionSet(InstructionSet::Glsl) => glsl::form(instruction)?,
        Meaning::InstructionSet(InstructionSet::AmdBallot) => Custom(amd::ballot),
        Meaning::InstructionSet(InstructionSet::AmdGcn) => Custom(amd::gcn),
        Meaning::InstructionSet(InstructionSet::AmdTrinary) => Custom(amd::trinary),
        _ => return Err(p.ids.mismatch(set, "an instruction set")),
    };
    p.b.flags = p.ids.get(id).flags;
    let value = read_value(p, form, p.value_type(ty)?, instruction)?;
    p.b.flags = InstFlags::empty();
    p.define(id, value)
}
