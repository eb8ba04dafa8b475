//! Shaders that are far larger or deeper than real ones.

mod one_axis;
mod products;
mod skeleton;

/// A family of shaders that grow with one number.
#[derive(Clone, Copy, Debug)]
pub struct Extreme {
    /// What is extreme.
    pub name: &'static str,
    /// Makes the shader of a given size.
    pub build: fn(usize) -> Vec<u8>,
    /// The full size: just within a limit, or far past it.
    pub size: usize,
    /// A size that ends the same way and is quick without optimisation, if there is one.
    pub quick_size: Option<usize>,
    /// Part of the message with which some format refuses it. Without one, all translate it.
    pub refusal: Option<&'static str>,
}

const fn case(name: &'static str, build: fn(usize) -> Vec<u8>, size: usize) -> Extreme {
    Extreme {
        name,
        build,
        size,
        quick_size: Some(size),
        refusal: None,
    }
}

impl Extreme {
    const fn quick(mut self, size: usize) -> Self {
        self.quick_size = Some(size);
        self
    }

    const fn never_quick(mut self) -> Self {
        self.quick_size = None;
        self
    }

    const fn refused(mut self, message: &'static str) -> Self {
        self.refusal = Some(message);
        self
    }
}

/// Every family.
pub const EXTREMES: &[Extreme] = {
    use {one_axis::*, products::*};
    &[
        case("greatest_id_bound", id_bound, u32::MAX as usize).refused("id bound"),
        case("allowed_id_bound", id_bound, 4_194_303),
        case("billion_null_elements", null_array, 1_000_000_000).refused("limit"),
        case("million_null_elements", null_array, 1_000_000),
        case("structs_that_double", doubling_structs, 40).refused("limit"),
        case("structs_that_double_within_limits", doubling_structs, 14),
        case("arrays_nested_too_deeply", nested_arrays, 100_000)
            .quick(3000)
            .refused("type depth"),
        case("deeply_nested_arrays", nested_arrays, 60),
        case("ifs_nested_too_deeply", nested_ifs, 100_000)
            .quick(3000)
            .refused("nesting"),
        case("deeply_nested_ifs", nested_ifs, 250),
        case("deeply_nested_loops", nested_loops, 250),
        case("ifs_in_a_row", ifs_in_a_row, 100_000).quick(1000),
        case("early_returns", early_returns, 100_000).quick(1000),
        case("switch_cases", switch_cases, 16_000).quick(1000),
        case("call_chain", call_chain, 100_000).quick(2000),
        case("recursion", call_cycle, 100_000)
            .quick(3000)
            .refused("recurs"),
        case("calls_that_double", doubling_calls, 60),
        case("dependent_adds", dependent_adds, 1_000_000).quick(4000),
        case("dependent_constants", dependent_constants, 100_000).quick(4000),
        case("private_variables", private_variables, 60_000).quick(500),
        case("equal_names", equal_names, 100_000).quick(500),
        case("brackets_in_ir_text", nested_ir_types, 100_000).refused("limit"),
        case("blocks_in_ir_text", nested_ir_blocks, 100_000).refused("limit"),
        case("variables_behind_calls", variables_behind_calls, 50_000)
            .quick(1500)
            .refused("reaches"),
        case("inputs_behind_calls", inputs_behind_calls, 50_000)
            .quick(1500)
            .refused("reaches"),
        case("uses_of_a_huge_constant", uses_of_a_huge_constant, 10_000)
            .refused("uses of constants"),
        case("uses_of_a_long_name", uses_of_a_long_name, 100_000).quick(1000),
        case("copies_of_a_huge_struct", copies_of_a_huge_struct, 10_000)
            .never_quick()
            .refused("after expansion"),
        case(
            "values_that_leave_nested_loops",
            values_that_leave_nested_loops,
            100_000,
        )
        .quick(50),
        case(
            "entry_points_that_share_code",
            entry_points_that_share_code,
            20_000,
        )
        .refused("expansion"),
        case(
            "pointer_arguments_that_double",
            pointer_arguments_that_double,
            40,
        )
        .never_quick()
        .refused("after expansion"),
        case("indexed_tables", indexed_tables, 50_000).quick(500),
        case("buffers", buffers, 50_000).quick(1000),
    ]
};
