//! Interning, sizes and the standard layouts, against figures worked out from the Vulkan rules.

use orchil_core_type::{
    AddressSpace, LayoutRules, Major, Matrix, MatrixLayout, Member, Scalar, Type, TypeId, Types,
};

/// `struct { float a; vec3 b; float c[2]; mat2x3 d; half e; }`
fn mixed(types: &mut Types) -> TypeId {
    let members = vec![
        Member::new("a", TypeId::F32),
        Member::new("b", TypeId::vector(Scalar::F32, 3)),
        Member::new("c", types.array(TypeId::F32, 2)),
        Member::new("d", TypeId::matrix(Scalar::F32, 2, 3)),
        Member::new("e", TypeId::of(Scalar::F16)),
    ];
    types.structure(Some("Mixed".into()), members)
}

#[test]
fn each_standard_layout_places_members_by_its_rules() {
    for (rules, offsets, size) in [
        (LayoutRules::Std140, [0, 16, 32, 64, 96], 98),
        (LayoutRules::Std430, [0, 16, 28, 48, 80], 82),
        (LayoutRules::Scalar, [0, 4, 16, 24, 48], 50),
    ] {
        let mut types = Types::new();
        let plain = mixed(&mut types);
        let placed = types.with_layout(plain, rules);
        let found: Vec<_> = types.members(placed).iter().map(|m| m.offset).collect();
        assert_eq!(found, offsets.map(Some), "{rules}");
        assert_eq!(types.size(placed), size, "{rules}");
        assert_eq!(types.plain(placed), plain, "{rules}");
    }
}

#[test]
fn a_row_major_matrix_has_one_stride_for_each_row() {
    let mut types = Types::new();
    let matrix = types.intern(Type::Matrix(Matrix {
        scalar: Scalar::F32,
        columns: 2,
        rows: 4,
        layout: Some(MatrixLayout {
            stride: 16,
            major: Major::Row,
        }),
    }));
    assert_eq!(types.size(matrix), 3 * 16 + 8);
    assert_eq!(types.plain(matrix), TypeId::matrix(Scalar::F32, 2, 4));
}

#[test]
fn predeclared_ids_name_the_types_that_they_claim() {
    let mut types = Types::new();
    for id in types.ids() {
        assert_eq!(types.intern(types[id]), id);
    }
}

#[test]
fn names_and_offsets_are_part_of_a_struct() {
    let mut types = Types::new();
    let member = Member::new("x", TypeId::U32);
    let first = types.structure(Some("A".into()), vec![member.clone()]);
    assert_eq!(
        first,
        types.structure(Some("A".into()), vec![member.clone()])
    );
    assert_ne!(
        first,
        types.structure(Some("B".into()), vec![member.clone()])
    );
    assert_ne!(first, types.structure(Some("A".into()), vec![member.at(0)]));
}

#[test]
fn sizes_saturate_when_structs_keep_doubling() {
    let mut types = Types::new();
    let mut ty = TypeId::F32;
    for _ in 0..70 {
        ty = types.structure(None, vec![Member::new("a", ty), Member::new("b", ty)]);
    }
    assert_eq!(types.size(ty), u64::MAX);
    assert_eq!(types.scalar_count(ty), u64::MAX);
    assert_eq!(types.depth(ty), 70);
}

#[test]
fn a_struct_with_other_members_keeps_its_name() {
    let mut types = Types::new();
    let whole = mixed(&mut types);
    let members = types.members(whole).to_vec();
    assert_eq!(types.with_members(whole, members.clone()), whole);

    let shorter = types.with_members(whole, members[..1].to_vec());
    assert_eq!(
        shorter,
        types.structure(Some("Mixed".into()), members[..1].to_vec())
    );
}

#[test]
fn clearing_forgets_the_pointers_to_predeclared_types() {
    let mut types = Types::new();
    let first_id = types.array(TypeId::U32, 2);
    types.pointer(AddressSpace::Private, TypeId::F32);
    types.clear();
    assert_eq!(types.pointer(AddressSpace::Private, TypeId::F32), first_id);
}
