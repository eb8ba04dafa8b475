//! The memory of the plain structs that a handle lends to C.

use std::ffi::c_char;
use std::ptr;

use bumpalo::Bump;

/// What is put here keeps its address until the arena is dropped.
#[derive(Default)]
pub(crate) struct Arena(Bump);

impl Arena {
    pub(crate) fn put<T: Copy>(&self, value: T) -> *const T {
        self.0.alloc(value)
    }

    /// Null for `None`.
    pub(crate) fn optional<T: Copy>(&self, value: Option<T>) -> *const T {
        value.map_or(ptr::null(), |value| self.put(value))
    }

    /// A copy of the bytes with a zero after them, aligned for words of SPIR-V.
    pub(crate) fn bytes(&self, bytes: &[u8]) -> *const c_char {
        let words = (self.0).alloc_slice_fill_copy(bytes.len() / 4 + 1, 0u32);
        for (word, chunk) in words.iter_mut().zip(bytes.chunks(4)) {
            let mut padded = [0; 4];
            padded[..chunk.len()].copy_from_slice(chunk);
            *word = u32::from_ne_bytes(padded);
        }
        words.as_ptr().cast()
    }

    pub(crate) fn text(&self, text: &str) -> *const c_char {
        self.bytes(text.as_bytes())
    }

    /// Null for `None`.
    pub(crate) fn optional_text(&self, text: Option<&String>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.text(text))
    }

    /// An array of pointers, one to each converted item. C then never needs an item's size, so its
    /// struct can grow.
    pub(crate) fn list<I, T: Copy>(
        &self,
        items: &[I],
        convert: impl Fn(&Self, &I) -> T,
    ) -> *const *const T {
        self.array(items.iter().map(|item| self.put(convert(self, item))))
    }

    pub(crate) fn texts(&self, texts: &[String]) -> *const *const c_char {
        self.array(texts.iter().map(|text| self.text(text)))
    }

    pub(crate) fn array<T: Copy>(&self, items: impl ExactSizeIterator<Item = T>) -> *const T {
        self.0.alloc_slice_fill_iter(items).as_ptr()
    }
}

/// A struct for C, together with the memory that it points into. It never changes, so threads can
/// share it.
pub(crate) struct Lent<T> {
    root: T,
    _arena: Arena,
}

impl<T> Lent<T> {
    pub(crate) fn new(build: impl FnOnce(&Arena) -> T) -> Self {
        let arena = Arena::default();
        Self {
            root: build(&arena),
            _arena: arena,
        }
    }

    pub(crate) fn get(&self) -> &T {
        &self.root
    }
}
