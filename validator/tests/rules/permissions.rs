//! Each permission lifts its own rule, and no other.

use orchil_core_ir::{Builtin, Dialect, DialectAttribute, DialectType, DialectValue, Permissions};
use orchil_validator::{Fault, validate};

use crate::function;

static WRAPPER: DialectType = DialectType::new("test.wrapper");
static DIALECT: Dialect = Dialect::new(&[], &[&WRAPPER], &[]);
static NAMES_NOTHING: DialectAttribute = DialectAttribute::new("test.raised");

/// Validates a module whose entry points have these modes.
fn with_modes(text: &str, modes: &[&'static DialectAttribute]) -> Result<(), Fault> {
    let mut module = orchil_core_ir::parse(text, &[&DIALECT]).expect(text);
    for id in module.entry_points().collect::<Vec<_>>() {
        let entry = module[id].entry_point.as_mut().unwrap();
        let values = modes.iter().map(|&attribute| DialectValue {
            attribute,
            value: 0,
        });
        entry.modes.dialect.extend(values);
    }
    validate(&module).map_err(|error| *error.fault())
}

fn mode(permissions: Permissions) -> &'static DialectAttribute {
    Box::leak(Box::new(DialectAttribute::mode("test.mode", permissions)))
}

fn fragment(params: &str, body: &str) -> String {
    function(
        &format!("%main = @fragment func({params}):void"),
        &format!("{body}\nret"),
    )
}

fn struct_of(member: &str) -> String {
    format!("struct S {{\nm:{member}\n}}\n") + &fragment("", "%s:ptr<function, S> = var")
}

/// For each permission, a module that needs just that one.
fn examples() -> Vec<(Permissions, String)> {
    let control = "%main = @tess_control @output_vertices(3) func():f32 [@location(0)]";
    let evaluation = "%main = @tess_evaluation func(%uv:vec2<f32> [@tess_coord]):void";
    vec![
        (
            Permissions::DIALECT_TYPES_IN_STRUCTS,
            struct_of("test.wrapper<f32>"),
        ),
        (Permissions::HANDLES_IN_MEMORY, struct_of("sampler")),
        (
            Permissions::HANDLES_IN_MEMORY,
            fragment("", "%s:ptr<function, sampler> = var"),
        ),
        (
            Permissions::POINTERS_IN_MEMORY,
            struct_of("ptr<private, f32>"),
        ),
        (
            Permissions::LOCALS_IN_ANY_SPACE,
            fragment("", "%x:ptr<private, f32> = var"),
        ),
        (
            Permissions::RESOURCE_PARAMETERS,
            fragment("%s:sampler [@binding(0, 1)]", ""),
        ),
        (
            Permissions::OUTPUT_PARAMETERS,
            fragment("%depth:ptr<function, f32> [@frag_depth]", ""),
        ),
        (
            Permissions::WRAPPED_IO,
            fragment("%x:test.wrapper<f32> [@location(0)]", ""),
        ),
        (
            Permissions::EMPTY_IO_STRUCTS,
            "struct S {\n}\n".to_owned() + &fragment("%s:S", ""),
        ),
        (
            Permissions::SPLIT_DISTANCES,
            fragment("%a:vec4<f32> [@clip_distance], %b:f32 [@clip_distance]", ""),
        ),
        (
            Permissions::DOMAIN_SIZED_TESSELLATION,
            function(evaluation, "ret"),
        ),
        (
            Permissions::ONE_CONTROL_POINT,
            function(control, "ret 1.0f"),
        ),
    ]
}

#[test]
fn each_permission_is_enough_for_its_form_and_no_other_is() {
    for (permission, text) in examples() {
        assert_eq!(with_modes(&text, &[mode(permission)]), Ok(()), "{text}");
        assert!(with_modes(&text, &[mode(!permission)]).is_err(), "{text}");
    }
    let covered: Permissions = examples().into_iter().map(|(it, _)| it).collect();
    assert_eq!(covered, Permissions::all());
}

#[test]
fn the_permissions_of_several_modes_add_up() {
    let text = fragment("%s:sampler [@binding(0, 1)]", "%x:ptr<private, f32> = var");
    let modes = [
        Permissions::RESOURCE_PARAMETERS,
        Permissions::LOCALS_IN_ANY_SPACE,
    ]
    .map(mode);
    assert_eq!(with_modes(&text, &modes), Ok(()));
    assert!(with_modes(&text, &modes[..1]).is_err());
}

#[test]
fn a_signature_is_checked_whatever_is_permitted() {
    let fault = |params| with_modes(&fragment(params, ""), &[mode(Permissions::all())]);
    assert_eq!(
        fault("%a:f32 [@location(2)], %b:test.wrapper<f32> [@location(2)]"),
        Err(Fault::LocationClash(2))
    );
    assert_eq!(fault("%a:f32"), Err(Fault::MissingIoAttribute));
    assert_eq!(
        fault("%a:vec2<u32> [@clip_distance]"),
        Err(Fault::BuiltinType(Builtin::ClipDistance))
    );
    assert_eq!(
        fault("%a:bool [@front_facing], %b:bool [@front_facing]"),
        Err(Fault::BuiltinClash(Builtin::FrontFacing))
    );
}

#[test]
fn a_mode_that_names_no_permissions_lifts_every_rule_about_memory_and_the_signature() {
    let unplaced = fragment("%a:f32, %b:u32 [@front_facing]", "");
    for text in examples()
        .into_iter()
        .map(|(_, text)| text)
        .chain([unplaced])
    {
        let modes = [mode(Permissions::empty()), &NAMES_NOTHING];
        assert_eq!(with_modes(&text, &modes), Ok(()), "{text}");
    }
}
