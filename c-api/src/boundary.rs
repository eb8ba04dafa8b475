//! What every function does at the border with C: it checks arguments, and lets no panic out.

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use crate::error::{Error, Failure, Status};

/// Runs the body of a function, and reports its failure or its panic through `error`.
pub(crate) unsafe fn guard(
    error: *mut *mut Error,
    body: impl FnOnce() -> Result<(), Failure>,
) -> Status {
    let outcome = catch_unwind(AssertUnwindSafe(body));
    let failure = outcome
        .unwrap_or_else(|panic| Err(Failure::of_panic(&*panic)))
        .err();
    if !error.is_null() {
        let handle = failure
            .as_ref()
            .map_or(ptr::null_mut(), |it| into_handle(Error::new(it)));
        // SAFETY: the contract.
        unsafe { error.write(handle) };
    }
    failure.map_or(Status::Ok, |failure| failure.status)
}

/// Like [`guard`], for a function that makes a handle. The handle is null unless all went well.
pub(crate) unsafe fn create<T>(
    result: *mut *mut T,
    error: *mut *mut Error,
    body: impl FnOnce() -> Result<T, Failure>,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        guard(error, || {
            if result.is_null() {
                return Err(Failure::null("result"));
            }
            result.write(ptr::null_mut());
            result.write(into_handle(body()?));
            Ok(())
        })
    }
}

fn into_handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

pub(crate) unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: by the contract it came from `into_handle`, and has not been freed.
        drop(unsafe { Box::from_raw(handle) });
    }
}

/// A part of a handle, or null for a null handle.
pub(crate) unsafe fn lend<H, T>(handle: *const H, part: impl FnOnce(&H) -> &T) -> *const T {
    // SAFETY: the contract.
    unsafe { handle.as_ref() }.map_or(ptr::null(), |handle| part(handle))
}

pub(crate) unsafe fn handle<'a, T>(pointer: *const T, name: &str) -> Result<&'a T, Failure> {
    // SAFETY: the contract.
    unsafe { pointer.as_ref() }.ok_or_else(|| Failure::null(name))
}

pub(crate) unsafe fn handle_mut<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T, Failure> {
    // SAFETY: the contract.
    unsafe { pointer.as_mut() }.ok_or_else(|| Failure::null(name))
}

pub(crate) unsafe fn bytes<'a>(
    data: *const c_void,
    size: usize,
    name: &str,
) -> Result<&'a [u8], Failure> {
    if data.is_null() {
        return Err(Failure::null(name));
    }
    if isize::try_from(size).is_err() {
        return Err(Failure::argument(format!(
            "the size of `{name}` is that of a negative number"
        )));
    }
    // SAFETY: the contract.
    Ok(unsafe { std::slice::from_raw_parts(data.cast(), size) })
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Failure> {
    if pointer.is_null() {
        return Err(Failure::null(name));
    }
    // SAFETY: the contract.
    utf8(unsafe { CStr::from_ptr(pointer) }.to_bytes(), name)
}

pub(crate) fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str, Failure> {
    str::from_utf8(bytes)
        .map_err(|cause| Failure::argument(format!("`{name}` is not UTF-8: {cause}")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::{orchil_error_free, orchil_error_info};

    #[test]
    fn a_panic_becomes_an_error_and_leaves_no_handle() {
        let (mut made, mut error) = (ptr::dangling_mut::<u32>(), ptr::null_mut());
        // SAFETY: both pointers are to live variables, and the error is used before it is freed.
        unsafe {
            let status = create(&raw mut made, &raw mut error, || panic!("index {} of 2", 3));
            assert_eq!(status, Status::Internal);
            assert!(made.is_null());
            let message = CStr::from_ptr((*orchil_error_info(error)).message);
            assert_eq!(message, c"a bug in Orchil: index 3 of 2");
            orchil_error_free(error);
        }
    }
}
