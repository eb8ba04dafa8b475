//! The keys that a format adds to reflection, as a tree of values.

use std::ffi::{CStr, c_char};
use std::ptr;

use orchil::reflection as rust;

use crate::arena::Arena;

/// Which field of a detail holds its value.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum DetailKind {
    /// None: the key does not apply.
    Null,
    /// `number`, which is 0 or 1.
    Flag,
    /// `number`.
    Number,
    /// `text`.
    Text,
    /// `items`.
    List,
    /// `items`, each of which has a `key`.
    Record,
}

/// A value that only one format has. That format's page in the manual lists the keys.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Detail {
    pub kind: DetailKind,
    /// Its name, if it is an item of a record; else null.
    pub key: *const c_char,
    pub number: u64,
    pub text: *const c_char,
    pub items: *const *const Detail,
    pub item_count: usize,
}

impl Detail {
    fn empty(kind: DetailKind) -> Self {
        Self {
            kind,
            key: ptr::null(),
            number: 0,
            text: ptr::null(),
            items: ptr::null(),
            item_count: 0,
        }
    }

    pub(super) fn record(arena: &Arena, details: &rust::Details) -> Self {
        let entries: Vec<_> = details.iter().collect();
        Self {
            items: arena.list(&entries, |arena, &(key, value)| Self {
                key: arena.text(key),
                ..Self::new(arena, value)
            }),
            item_count: entries.len(),
            ..Self::empty(DetailKind::Record)
        }
    }

    fn new(arena: &Arena, detail: &rust::Detail) -> Self {
        match detail {
            &rust::Detail::Flag(flag) => Self {
                number: flag.into(),
                ..Self::empty(DetailKind::Flag)
            },
            &rust::Detail::Number(number) => Self {
                number,
                ..Self::empty(DetailKind::Number)
            },
            rust::Detail::Text(text) => Self {
                text: arena.text(text),
                ..Self::empty(DetailKind::Text)
            },
            rust::Detail::List(items) => Self {
                items: arena.list(items, Self::new),
                item_count: items.len(),
                ..Self::empty(DetailKind::List)
            },
            rust::Detail::Record(details) => Self::record(arena, details),
            _ => Self::empty(DetailKind::Null),
        }
    }
}

/// The item of a record that has this key, or null if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orchil_detail_info(
    record: *const Detail,
    key: *const c_char,
) -> *const Detail {
    if record.is_null() || key.is_null() {
        return ptr::null();
    }
    // SAFETY: by the contract the record is part of a live handle, which holds its items and keys.
    unsafe {
        let (record, key) = (&*record, CStr::from_ptr(key));
        let mut items = (0..record.item_count).map(|index| *record.items.add(index));
        let found =
            items.find(|&item| !(*item).key.is_null() && CStr::from_ptr((*item).key) == key);
        found.unwrap_or(ptr::null())
    }
}
