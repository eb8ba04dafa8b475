//! Properties that hold for every generated module. See docs/testing.md.

mod backends;
mod barriers;
mod check;
mod defects;
mod generators;
mod passes;
mod polyfills;
mod structures;
