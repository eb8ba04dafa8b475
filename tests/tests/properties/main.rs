//! Properties that hold for every generated module. See docs/testing.md.

mod backends;
mod barriers;
mod check;
mod defects;
mod generators;
mod options;
mod passes;
mod polyfills;
mod renaming;
mod short_paths;
mod structures;
