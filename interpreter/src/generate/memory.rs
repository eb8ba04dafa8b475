//! Variables, pointers, loads and stores.

use orchil_core_ir::{AddressSpace, Extent, InstFlags, TypeId, ValueId};

use super::Generator;
use super::addresses::Nodes;
use super::composites::Path;
use super::resources::ItemMember;

/// Where a pointer that every function can make starts from.
#[derive(Clone, Copy)]
pub(super) enum Root {
    Variable(ValueId),
    /// The data in this invocation's item of the results.
    OwnData,
    /// The data in a node of the linked list.
    Listed(Nodes),
    /// The data in this invocation's node of the array that is reached by its address.
    OwnAddressed(Nodes),
}

impl Generator<'_> {
    pub(super) fn roots(&self) -> Vec<Root> {
        let stage = self.scope.stage.and_then(|stage| self.stages.get(&stage));
        let of_stage = stage
            .into_iter()
            .flat_map(|it| it.inputs.iter().chain(&it.outputs));
        let variables = self.globals.variables.iter().chain(of_stage);
        let variables = variables.map(|&var| Root::Variable(var));
        let nodes = self.globals.nodes.into_iter();
        let nodes = nodes.flat_map(|nodes| [Root::Listed(nodes), Root::OwnAddressed(nodes)]);
        variables.chain([Root::OwnData; 2]).chain(nodes).collect()
    }

    pub(super) fn root_pointer(&mut self, root: Root) -> ValueId {
        match root {
            Root::Variable(var) => var,
            Root::OwnData => self.own(ItemMember::Data),
            Root::Listed(nodes) => self.listed_data(nodes),
            Root::OwnAddressed(nodes) => self.own_addressed_data(nodes),
        }
    }

    pub(super) fn pointee(&self, pointer: ValueId) -> TypeId {
        let pointer = self.module.pointer(pointer);
        pointer.map_or(TypeId::VOID, |pointer| pointer.pointee)
    }

    fn can_write(&self, pointer: ValueId) -> bool {
        let pointer = self.module.pointer(pointer);
        pointer.is_some_and(|pointer| pointer.access.can_write())
    }

    /// A pointer to a whole or a part that can be loaded, and if `must_write` also stored.
    fn pointer(&mut self, must_write: bool) -> ValueId {
        let mut local = self.scope.pointers.clone();
        local.retain(|&pointer| !must_write || self.can_write(pointer));
        let mut roots = self.roots();
        roots.retain(|&root| match root {
            Root::Variable(var) => !must_write || self.can_write(var),
            Root::Listed(_) => !must_write,
            Root::OwnData | Root::OwnAddressed(_) => true,
        });
        let local = self
            .random
            .choose(&local)
            .filter(|_| !self.random.one_in(3));
        let base = local.unwrap_or_else(|| {
            let root = self.random.pick(&roots);
            self.root_pointer(root)
        });
        let mut pointer = self.loadable_part(base);
        let mut path = Path {
            indices: Vec::new(),
            ty: self.pointee(pointer),
        };
        while !self.random.one_in(4) && self.step_into(&mut path).is_some() {}
        if !path.indices.is_empty() {
            pointer = self.b().access(pointer, path.indices);
        }
        while self.random.one_in(8) {
            pointer = self.b().copy(pointer);
        }
        pointer
    }

    /// Steps into arrays of descriptors, and into arrays whose length is not known now.
    fn loadable_part(&mut self, pointer: ValueId) -> ValueId {
        let (types, ty) = (&self.module.types, self.pointee(pointer));
        let is_buffer = self
            .module
            .pointer(pointer)
            .is_some_and(|it| it.space.is_buffer());
        let index = match types.as_array(ty) {
            Some(array) if array.length == Extent::Open => {
                let (value, length) = (self.value(TypeId::U32), self.b().array_length(pointer));
                self.b().rem(value, length)
            }
            Some(array) if array.length.fixed().is_none() => self.index(2),
            Some(array) if !is_buffer || array.stride.is_some() => return pointer,
            None if types.is_sized(ty) => return pointer,
            _ => {
                let index = self.random.below(2);
                self.b().value(index)
            }
        };
        let part = self.b().access(pointer, [index]);
        self.loadable_part(part)
    }

    /// A variable with a value in it, which is given at once or by a store.
    pub(super) fn variable(&mut self, ty: TypeId) -> ValueId {
        let (value, name) = (self.value(ty), self.name());
        let is_stored = self.random.one_in(2);
        let var = self.b().var(ty, (!is_stored).then_some(value));
        if is_stored {
            self.b().store(var, value);
        }
        self.scope.pointers.push(var);
        self.b().named(name, var)
    }

    pub(super) fn new_pointer(&mut self) {
        if self.random.one_in(2) {
            let ty = self.data_type();
            self.variable(ty);
        } else {
            let pointer = self.pointer(false);
            self.scope.pointers.push(pointer);
        }
    }

    pub(super) fn load(&mut self) {
        let pointer = self.pointer(false);
        let is_storage = self
            .module
            .pointer(pointer)
            .is_some_and(|it| it.space == AddressSpace::Storage);
        let flags = if is_storage && self.random.one_in(8) {
            InstFlags::VOLATILE
        } else {
            InstFlags::empty()
        };
        let mut b = self.b();
        b.flags = flags;
        let value = b.load(pointer);
        self.keep(value);
    }

    /// Often the old value is loaded first, and is still to be used when the store has happened.
    pub(super) fn store(&mut self) {
        let pointer = self.pointer(true);
        let old = self.random.one_in(3).then(|| self.b().load(pointer));
        self.store_any(pointer);
        old.into_iter().for_each(|old| self.keep(old));
    }

    pub(super) fn store_any(&mut self, pointer: ValueId) {
        let value = self.value(self.module.types.plain(self.pointee(pointer)));
        self.b().store(pointer, value);
    }

    /// `i++` as an index: the counter changes between its load and the use of what was loaded.
    pub(super) fn post_increment(&mut self) {
        let counter = self.variable(TypeId::U32);
        let old = self.b().load(counter);
        let current = self.b().load(counter);
        let next = self.b().add(current, 1u32);
        self.b().store(counter, next);
        self.keep(old);
    }
}
