//! Which identifier each function, struct, member and value has.

use orchil_core_ir::{
    FunctionId, FunctionTable, Module, Name, SideTable, TypeId, ValueId, join_name,
};
use smallvec::SmallVec;

use super::identifiers::{Identifier, IsReserved, Registry, Scope};

/// The identifiers of a module's functions, structs and values.
///
/// A source name is kept where the target allows it. See [`identifier`](super::identifier).
#[derive(Debug)]
pub struct Names {
    registry: Registry,
    /// `_1`, `_2` and so on, which every function uses again.
    temporaries: Vec<Identifier>,
    /// How many of those the current function has used.
    used_temporaries: usize,
    values: SideTable<ValueId, Identifier>,
    functions: FunctionTable<Identifier>,
    struct_order: SmallVec<[TypeId; 8]>,
    /// For each of those, where its own identifier is in `of_structs`. Its members' follow.
    positions: SideTable<TypeId, u32>,
    of_structs: Vec<Identifier>,
}

/// How many identifiers to make room for: those of a small shader, and one for every 16 values.
fn expected_names(module: &Module) -> usize {
    56.max(module.value_count() / 16)
}

/// The structs that live values and functions mention, each after those that it holds.
fn used_structs(module: &Module, functions: &[FunctionId]) -> SmallVec<[TypeId; 8]> {
    let types = &module.types;
    let mut is_used = SideTable::<TypeId, bool>::with_len(types.count());
    module.mark_value_types(&mut is_used);
    for &function in functions {
        is_used[module[function].return_type] = true;
    }
    types.mark_parts(&mut is_used);
    types.structs().filter(|&ty| is_used[ty]).collect()
}

fn numbered(prefix: &str, number: usize) -> Name {
    join_name(&[prefix, itoa::Buffer::new().format(number)])
}

impl Names {
    /// Names all that is at module scope. Entry points choose first, then variables, since the
    /// host looks those up by name.
    pub(super) fn new(module: &Module, functions: &[FunctionId], is_reserved: IsReserved) -> Self {
        let mut names = Self {
            registry: Registry::new(is_reserved, expected_names(module)),
            temporaries: Vec::with_capacity(expected_names(module)),
            used_temporaries: 0,
            values: SideTable::with_len(module.value_count()),
            functions: FunctionTable::default(),
            struct_order: used_structs(module, functions),
            positions: SideTable::new(),
            of_structs: Vec::new(),
        };
        names.name_functions(module, functions, true);

        let declarations = module.insts(module.root());
        for value in declarations.filter_map(|inst| module.result(inst)) {
            let hint = module.name(value).map_or("global", Name::as_str);
            names.values[value] = names.registry.claim(hint, Scope::Module);
        }
        names.name_functions(module, functions, false);
        names.name_structs(module);
        names
    }

    fn text(&self, identifier: Identifier) -> &str {
        self.registry.spelling(identifier)
    }

    fn name_functions(&mut self, module: &Module, functions: &[FunctionId], entry_points: bool) {
        for &id in functions {
            let function = &module[id];
            if function.entry_point.is_some() == entry_points {
                let hint = Some(function.name.as_str()).filter(|name| !name.is_empty());
                self.functions[id] = self
                    .registry
                    .claim(hint.unwrap_or("function"), Scope::Module);
            }
        }
    }

    fn name_structs(&mut self, module: &Module) {
        let types = &module.types;
        // Position 0 stays empty, and stands for every type that is no used struct.
        let mut count = 1;
        self.positions = SideTable::with_len(types.count());
        for &ty in &self.struct_order {
            self.positions[ty] = count;
            count += 1 + types.members(ty).len() as u32;
        }
        self.of_structs = vec![Identifier::default(); count as usize];
        let structs = self.struct_order.clone();
        for &ty in &structs {
            let hint = types.as_struct(ty).and_then(|found| found.name.as_deref());
            let own = self.registry.claim(hint.unwrap_or("Struct"), Scope::Type);
            self.of_structs[self.positions[ty] as usize] = own;
        }
        for &ty in &structs {
            self.registry.enter();
            for (index, member) in types.members(ty).iter().enumerate() {
                let identifier = match &member.name {
                    Some(name) => self.registry.claim(name, Scope::Member),
                    None => self.registry.claim(&numbered("m", index), Scope::Member),
                };
                self.of_structs[self.positions[ty] as usize + 1 + index] = identifier;
            }
        }
        self.registry.enter();
    }

    /// A fresh module-scope identifier near `hint`. Claim them all before printing any function.
    pub fn claim_global(&mut self, hint: &str) -> Name {
        let identifier = self.registry.claim(hint, Scope::Module);
        self.text(identifier).into()
    }

    /// A fresh identifier near `hint` for the current function.
    pub fn claim_local(&mut self, hint: &str) -> Name {
        let identifier = self.registry.claim(hint, Scope::Local);
        self.text(identifier).into()
    }

    /// Lets a parameter go by the identifier of the module-scope value that it stands for.
    pub fn share(&mut self, param: ValueId, original: ValueId) {
        self.values[param] = self.values[original];
    }

    /// Gives a value exactly this identifier, such as that of a built-in variable. It is printed
    /// unchecked, so it must not come from the input, and must be a word that the language reserves.
    pub fn bind(&mut self, value: ValueId, identifier: &str) {
        self.values[value] = self.registry.add(|text| text.push_str(identifier));
    }

    /// Starts a new function's scope.
    pub(super) fn enter_function(&mut self) {
        self.registry.enter();
        self.used_temporaries = 0;
    }

    /// The identifier of a value. One of the current function gets it on first use.
    #[inline]
    pub(super) fn value_or_claim(&mut self, module: &Module, value: ValueId) -> &str {
        let identifier = match self.values[value] {
            Identifier::NONE => self.name_local(module, value),
            known => known,
        };
        self.text(identifier)
    }

    #[inline(never)]
    fn name_local(&mut self, module: &Module, value: ValueId) -> Identifier {
        let identifier = match module.name(value) {
            Some(hint) => self.registry.claim(hint, Scope::Local),
            None => self.next_temporary(),
        };
        self.values[value] = identifier;
        identifier
    }

    /// No other identifier has the form of a temporary, so it needs no claim.
    fn next_temporary(&mut self) -> Identifier {
        self.used_temporaries += 1;
        if self.used_temporaries > self.temporaries.len() {
            let mut digits = itoa::Buffer::new();
            let parts = ["_", digits.format(self.used_temporaries)];
            let identifier = self.registry.add(|text| text.extend(parts));
            self.temporaries.push(identifier);
        }
        self.temporaries[self.used_temporaries - 1]
    }

    /// The identifier of a module-scope value.
    pub fn value(&self, value: ValueId) -> &str {
        self.text(self.values[value])
    }

    /// The identifier of a function.
    pub fn function(&self, function: FunctionId) -> &str {
        self.text(self.functions[function])
    }

    /// The structs that the module uses, each after those that it holds.
    pub fn structs(&self) -> &[TypeId] {
        &self.struct_order
    }

    /// The identifier of one of the [structs](Self::structs).
    pub fn structure(&self, ty: TypeId) -> &str {
        self.text(self.of_structs[self.positions[ty] as usize])
    }

    /// The identifier of a member of one of the [structs](Self::structs).
    pub fn member(&self, ty: TypeId, index: usize) -> &str {
        let found = match self.positions[ty] {
            0 => None,
            position => self.of_structs.get(position as usize + 1 + index),
        };
        self.text(found.copied().unwrap_or_default())
    }
}
