//! Long else-if chains are no nesting, and choose the same arm once they are flattened.

use std::fmt::Write;

use orchil_spirv_reader_lower::{ErrorKind, Limit};

use crate::{WITH_BUFFER, read_on_small_stack, run_on_words};

/// Replaces the buffer's first word `k` by `k * k`, in an arm for each `k` below `arms`, and by 7
/// in the last `else`. Every third arm stores and returns; the others reach the store through phis.
fn squares(arms: u32) -> Vec<u8> {
    let mut text = format!(
        "{WITH_BUFFER}
        %bool = OpTypeBool
        %word_pointer = OpTypePointer StorageBuffer %uint
        %seven = OpConstant %uint 7\n"
    );
    for n in 0..arms {
        writeln!(text, "%n{n} = OpConstant %uint {n}").unwrap();
    }
    text += "%main = OpFunction %void None %fn
        %test0 = OpLabel
        %word = OpAccessChain %word_pointer %buffer %n0 %n0
        %k = OpLoad %uint %word\n";
    for n in 0..arms {
        let end = match n % 3 {
            0 => format!("OpStore %word %square{n}\nOpReturn"),
            _ => format!("OpBranch %merge{n}"),
        };
        let next = n + 1;
        writeln!(
            text,
            "%is{n} = OpIEqual %bool %k %n{n}
            OpSelectionMerge %merge{n} None
            OpBranchConditional %is{n} %arm{n} %test{next}
            %arm{n} = OpLabel
            %square{n} = OpIMul %uint %k %n{n}
            {end}
            %test{next} = OpLabel"
        )
        .unwrap();
    }
    let mut inner = format!("%seven %test{arms}");
    for n in (0..arms).rev() {
        let own = match n % 3 {
            0 => String::new(),
            _ => format!("%square{n} %arm{n}"),
        };
        writeln!(
            text,
            "OpBranch %merge{n}\n%merge{n} = OpLabel\n%chosen{n} = OpPhi %uint {own} {inner}"
        )
        .unwrap();
        inner = format!("%chosen{n} %merge{n}");
    }
    text += "OpStore %word %chosen0\nOpReturn\nOpFunctionEnd";
    orchil_tests::assemble(&text).unwrap()
}

#[test]
fn each_value_takes_its_own_arm() {
    for arms in [47, 48, 256, 2000] {
        let module = read_on_small_stack(&squares(arms)).unwrap();
        for k in [0, 1, 2, 3, arms / 2, arms - 3, arms - 2, arms - 1] {
            assert_eq!(run_on_words(&module, [k; 3]), k * k, "{k} of {arms}");
        }
        assert_eq!(run_on_words(&module, [arms; 3]), 7);
    }
}

#[test]
fn chain_past_its_limit_is_refused() {
    let error = read_on_small_stack(&squares(16_385)).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Limit(Limit::Nesting)));
}

#[test]
fn chain_is_printed_as_a_chain_where_compilers_take_one() {
    let count = |arms, format, model| {
        let mut options = orchil::Options::default();
        (options.format, options.hlsl.shader_model) = (format, model);
        let output = orchil::compile(&squares(arms), &options).unwrap();
        let text = output.text().unwrap();
        (text.matches("} else if (").count(), text.contains("break;"))
    };
    use orchil::{Format, ShaderModel};
    assert_eq!(count(1000, Format::Hlsl, ShaderModel::V6_0), (999, false));
    assert_eq!(count(1000, Format::Msl, ShaderModel::V6_0), (999, false));
    assert_eq!(count(1000, Format::Hlsl, ShaderModel::V5_1), (0, true));
    assert_eq!(count(2000, Format::Hlsl, ShaderModel::V6_0), (0, true));
}
