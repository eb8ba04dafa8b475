//! Which identifier each function, struct, member and value has.

use orchil_core_ir::{
    FunctionId, FunctionTable, Module, Name, SideTable, TypeId, ValueId, join_name,
};
use smallvec::SmallVec;

use super::code::push_decimal;
use super::identifiers::{Identifier, Registry, Scope};

#[derive(Clone, Copy, Debug, Default)]
enum Label {
    #[default]
    Missing,
    Temporary(u32),
    Text(Identifier),
}

#[derive(Clone, Copy, Debug)]
struct StructNames {
    own: Identifier,
    /// Where its members' identifiers start.
    first_member: u32,
}

/// The identifiers of a module's functions, structs and values.
///
/// A source name is kept where the target allows it. See [`identifier`](super::identifier).
#[derive(Debug)]
pub struct Names {
    registry: Registry,
    temporaries: u32,
    values: SideTable<ValueId, Label>,
    functions: FunctionTable<Option<Identifier>>,
    struct_order: SmallVec<[TypeId; 8]>,
    /// One for each struct, in the same order.
    structs: SmallVec<[StructNames; 8]>,
    members: SmallVec<[Identifier; 32]>,
}

/// The structs that live values and functions mention, each after those that it holds.
fn used_structs(module: &Module, functions: &[FunctionId]) -> SmallVec<[TypeId; 8]> {
    let types = &module.types;
    let mut is_used = SideTable::<TypeId, bool>::with_len(types.ids().len());
    for value in module.values_of(|ty| ty.index() >= TypeId::PREDECLARED) {
        is_used[module.ty(value)] = true;
    }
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
            registry: Registry::new(is_reserved),
            temporaries: 0,
            values: SideTable::with_len(module.value_count()),
            functions: FunctionTable::default(),
            struct_order: used_structs(module, functions),
            structs: SmallVec::new(),
            members: SmallVec::new(),
        };
        names.name_functions(module, functions, true);
        let unnamed = Name::new_inline("global");
        let declarations = module.insts(module.root());
        for value in declarations.filter_map(|inst| module.result(inst)) {
            let hint = module.name(value).unwrap_or(&unnamed);
            names.values[value] = Label::Text(names.registry.claim(hint, Scope::Module));
        }
        names.name_functions(module, functions, false);
        names.name_structs(module);
        names
    }

    fn name_functions(&mut self, module: &Module, functions: &[FunctionId], entry_points: bool) {
        let unnamed = Name::new_static("function");
        for &id in functions {
            let function = &module[id];
            if function.entry_point.is_some() == entry_points {
                let hint = Some(&function.name).filter(|name| !name.is_empty());
                let name = self.registry.claim(hint.unwrap_or(&unnamed), Scope::Module);
                self.functions[id] = Some(name);
            }
        }
    }

    fn name_structs(&mut self, module: &Module) {
        let unnamed = Name::new_static("Struct");
        let declared = |&ty: &TypeId| module.types.as_struct(ty);
        let mut first_member = 0;
        for structure in self.struct_order.iter().filter_map(declared) {
            let hint = structure.name.as_ref().unwrap_or(&unnamed);
            let own = self.registry.claim(hint, Scope::Type);
            self.structs.push(StructNames { own, first_member });
            first_member += structure.members.len() as u32;
        }
        for structure in self.struct_order.iter().filter_map(declared) {
            self.registry.enter();
            for (index, member) in structure.members.iter().enumerate() {
                self.members.push(match &member.name {
                    Some(name) => self.registry.claim(name, Scope::Member),
                    None => {
                        let name = join_name(&["m", itoa::Buffer::new().format(index)]);
                        self.registry.claim(&name, Scope::Member)
                    }
                });
            }
        }
        self.registry.enter();
    }

    /// A fresh module-scope identifier near `hint`. Claim them all before printing any function.
    pub fn claim_global(&mut self, hint: &str) -> Name {
        let identifier = self.registry.claim(&hint.into(), Scope::Module);
        self.registry.text(identifier).clone()
    }

    /// A fresh identifier near `hint` for the current function.
    pub fn claim_local(&mut self, hint: &str) -> Name {
        let identifier = self.registry.claim(&hint.into(), Scope::Local);
        self.registry.text(identifier).clone()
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

    /// Appends the identifier of a value. One of the current function gets it on first use.
    #[inline]
    pub(super) fn write_value(&mut self, out: &mut String, module: &Module, value: ValueId) {
        let label = match self.values[value] {
            Label::Missing => self.name_local(module, value),
            label => label,
        };
        match label {
            Label::Text(identifier) => out.push_str(self.registry.text(identifier)),
            Label::Temporary(number) => {
                out.push('_');
                push_decimal(out, number);
            }
            Label::Missing => {}
        }
    }

    #[inline(never)]
    fn name_local(&mut self, module: &Module, value: ValueId) -> Label {
        let label = match module.name(value) {
            Some(hint) => Label::Text(self.registry.claim(hint, Scope::Local)),
            None => {
                self.temporaries += 1;
                Label::Temporary(self.temporaries)
            }
        };
        self.values[value] = label;
        label
    }

    #[inline]
    fn text(&self, identifier: Option<Identifier>) -> &str {
        identifier.map_or("", |identifier| self.registry.text(identifier))
    }

    /// The identifier of a module-scope value.
    pub fn value(&self, value: ValueId) -> &str {
        match self.values[value] {
            Label::Text(identifier) => self.registry.text(identifier),
            _ => "",
        }
    }

    /// The identifier of a function.
    pub fn function(&self, function: FunctionId) -> &str {
        self.text(self.functions[function])
    }

    /// The structs that the module uses, each after those that it holds.
    pub fn structs(&self) -> &[TypeId] {
        &self.struct_order
    }

    #[inline]
    fn of_struct(&self, ty: TypeId) -> Option<&StructNames> {
        self.structs.get(self.struct_order.binary_search(&ty).ok()?)
    }

    /// The identifier of one of the [structs](Self::structs).
    #[inline]
    pub fn structure(&self, ty: TypeId) -> &str {
        self.text(self.of_struct(ty).map(|names| names.own))
    }

    /// The identifier of a member of one of the [structs](Self::structs).
    #[inline]
    pub fn member(&self, ty: TypeId, index: usize) -> &str {
        let first = self.of_struct(ty).map(|names| names.first_member as usize);
        self.text(first.and_then(|first| self.members.get(first + index).copied()))
    }
}
