//! Which identifier each function, struct, member and value has.

use orchil_core_ir::{
    FunctionId, FunctionTable, Module, Name, SideTable, TypeId, ValueId, join_name,
};
use smallvec::SmallVec;

use super::identifiers::{Identifier, Registry, Scope};

/// The identifiers of a module's functions, structs and values.
///
/// A source name is kept where the target allows it. See [`identifier`](super::identifier).
#[derive(Debug)]
pub struct Names {
    registry: Registry,
    temporaries: u32,
    values: SideTable<ValueId, Identifier>,
    functions: FunctionTable<Identifier>,
    struct_order: SmallVec<[TypeId; 8]>,
    /// For each of those, where its own identifier is in `of_structs`. Its members' follow.
    positions: SideTable<TypeId, u32>,
    of_structs: Vec<Identifier>,
}

/// About how many values a large shader has for each identifier that is no temporary.
const VALUES_PER_NAME: usize = 16;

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

impl Names {
    /// Names all that is at module scope. Entry points choose first, then variables, since the
    /// host looks those up by name.
    pub(super) fn new(
        module: &Module,
        functions: &[FunctionId],
        is_reserved: fn(&str) -> bool,
    ) -> Self {
        let mut names = Self {
            registry: Registry::new(is_reserved, module.value_count() / VALUES_PER_NAME),
            temporaries: 0,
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
        // The first stays empty, for any other type.
        let mut count = 1;
        self.positions = SideTable::with_len(types.count());
        for &ty in &self.struct_order {
            self.positions[ty] = count;
            count += 1 + types.members(ty).len() as u32;
        }
        self.of_structs = vec![Identifier::default(); count as usize];
        for &ty in &self.struct_order {
            let hint = types.as_struct(ty).and_then(|found| found.name.as_deref());
            let own = self.registry.claim(hint.unwrap_or("Struct"), Scope::Type);
            self.of_structs[self.positions[ty] as usize] = own;
        }
        for &ty in &self.struct_order {
            self.registry.enter();
            let identifiers = &mut self.of_structs[self.positions[ty] as usize + 1..];
            for (index, (member, identifier)) in
                types.members(ty).iter().zip(identifiers).enumerate()
            {
                *identifier = match &member.name {
                    Some(name) => self.registry.claim(name, Scope::Member),
                    None => {
                        let name = join_name(&["m", itoa::Buffer::new().format(index)]);
                        self.registry.claim(&name, Scope::Member)
                    }
                };
            }
        }
        self.registry.enter();
    }

    /// A fresh module-scope identifier near `hint`. Claim them all before printing any function.
    pub fn claim_global(&mut self, hint: &str) -> Name {
        let identifier = self.registry.claim(hint, Scope::Module);
        self.registry.text(identifier).into()
    }

    /// A fresh identifier near `hint` for the current function.
    pub fn claim_local(&mut self, hint: &str) -> Name {
        let identifier = self.registry.claim(hint, Scope::Local);
        self.registry.text(identifier).into()
    }

    /// Lets a parameter go by the identifier of the module-scope value that it stands for.
    pub fn share(&mut self, param: ValueId, original: ValueId) {
        self.values[param] = self.values[original];
    }

    /// Starts a new function's scope.
    pub(super) fn enter_function(&mut self) {
        self.registry.enter();
        self.temporaries = 0;
    }

    /// Gives a value of the current function its identifier.
    #[inline]
    pub(super) fn name_local(&mut self, module: &Module, value: ValueId) -> Identifier {
        let identifier = match module.name(value) {
            Some(hint) => self.registry.claim(hint, Scope::Local),
            None => {
                self.temporaries += 1;
                self.registry.temporary(self.temporaries)
            }
        };
        self.values[value] = identifier;
        identifier
    }

    #[inline]
    pub(super) fn registry(&self) -> &Registry {
        &self.registry
    }

    #[inline]
    pub(super) fn of_value(&self, value: ValueId) -> Identifier {
        self.values[value]
    }

    #[inline]
    pub(super) fn of_function(&self, function: FunctionId) -> Identifier {
        self.functions[function]
    }

    #[inline]
    pub(super) fn of_struct(&self, ty: TypeId) -> Identifier {
        self.of_structs[self.positions[ty] as usize]
    }

    #[inline]
    pub(super) fn of_member(&self, ty: TypeId, index: usize) -> Identifier {
        let found = match self.positions[ty] {
            0 => None,
            position => self.of_structs.get(position as usize + 1 + index),
        };
        found.copied().unwrap_or_default()
    }

    /// The identifier of a module-scope value.
    pub fn value(&self, value: ValueId) -> &str {
        self.registry.text(self.of_value(value))
    }

    /// The identifier of a function.
    pub fn function(&self, function: FunctionId) -> &str {
        self.registry.text(self.of_function(function))
    }

    /// The structs that the module uses, each after those that it holds.
    pub fn structs(&self) -> &[TypeId] {
        &self.struct_order
    }

    /// The identifier of one of the [structs](Self::structs).
    pub fn structure(&self, ty: TypeId) -> &str {
        self.registry.text(self.of_struct(ty))
    }

    /// The identifier of a member of one of the [structs](Self::structs).
    pub fn member(&self, ty: TypeId, index: usize) -> &str {
        self.registry.text(self.of_member(ty, index))
    }
}
