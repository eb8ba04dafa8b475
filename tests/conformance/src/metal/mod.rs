//! The suite `metal`: MSL, checked as the C++ that it is.
//!
//! Apple's compiler runs only on Apple's systems and Windows. Here clang compiles the output against
//! our own header for Metal's library, `docs/msl.md` says what that shows, and `defects` shows that
//! the check can fail.

mod argument_buffers;
mod attributes;
mod clang;
mod cpu;
mod declarations;
mod defects;
mod features;
mod folders;
mod generated;
mod layout;
mod peers;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use orchil::reflection::{Reflection, Resource, SlotKind, Source};
use orchil::{Format, Options, Shader};
use orchil_msl_writer_raise::Target;

use crate::arguments::Arguments;
use crate::runner::{Bench, Case};
use clang::Clang;
use declarations::Declarations;
use layout::{Layouts, Origin};

pub(crate) fn cases(arguments: &Arguments) -> Result<Vec<Case>> {
    let clang = Arc::new(Clang::new()?);
    let mut cases = features::cases(&clang)?;
    cases.extend(defects::cases(&clang));
    cases.extend(peers::cases(&clang));
    cases.extend(generated::cases(&clang, arguments));
    cases.extend(folders::case(&clang, arguments)?);
    Ok(cases)
}

/// One entry point in MSL.
struct Msl {
    text: String,
    target: Target,
    reflection: Reflection,
}

impl Msl {
    /// The outer error is the check's, and the inner one is Orchil's refusal.
    fn translate(
        shader: Shader,
        mut options: Options,
        target: Target,
    ) -> Result<Result<Self, orchil::Error>> {
        options.format = Format::Msl;
        options.reflect = true;
        options.msl.version = target.version;
        options.msl.platform = target.platform;
        let output = match shader.compile(&options) {
            Ok(output) => output,
            Err(refusal) => return Ok(Err(refusal)),
        };
        Ok(Ok(Self {
            text: String::from_utf8(output.code)?,
            target,
            reflection: output.reflection.context("no reflection")?,
        }))
    }

    /// Checks the attributes, then has clang check the code, and the buffers against `spirv`.
    /// `name` is that of the file in the case's folder.
    fn check(&self, bench: &Bench, clang: &Clang, spirv: &[u8], name: &str) -> Result<()> {
        let mut cpp = clang::as_cpp(&self.text, &BTreeMap::new());
        bench.save(name, &cpp)?;
        let shader = Declarations::parse(&self.text)?;
        attributes::check(&self.text, &shader, self.target)?;
        let layouts = Layouts::read(spirv)?;
        for parameter in &shader.parameters {
            let Some(slot) = parameter
                .index("buffer")
                .filter(|_| parameter.ty.ends_with('&'))
            else {
                continue;
            };
            let ty = parameter.referent();
            if let Some(buffer) = argument_buffers::at_slot(&self.reflection, slot) {
                cpp += &argument_buffers::assertions(buffer, ty, &shader, &layouts)?;
            } else if let Some(origin) = self.buffer_at(slot)? {
                cpp += &layouts.assertions(origin, ty, &shader)?;
            }
        }
        clang.check(&bench.save(name, cpp)?, self.target)
    }

    /// The buffer of the SPIR-V that reflection puts at a slot, unless Orchil has added it.
    fn buffer_at(&self, index: u32) -> Result<Option<Origin>> {
        let found = resource_at(&self.reflection, SlotKind::Buffer, index);
        let (resource, _) = found.with_context(|| format!("reflection has no buffer {index}"))?;
        Ok(match (resource.source, resource.original) {
            (Source::PushConstants, _) => Some(Origin::PushConstants),
            (_, original) => original.map(Origin::Descriptor),
        })
    }
}

/// The resource that reflection puts at a slot, and which of its elements lies there.
fn resource_at(reflection: &Reflection, class: SlotKind, index: u32) -> Option<(&Resource, u32)> {
    reflection.resources.iter().find_map(|resource| {
        let slot = resource
            .slot
            .as_ref()
            .filter(|slot| slot.class == class && slot.container.is_none())?;
        let element = index.checked_sub(slot.index)?;
        (element < resource.count.unwrap_or(1)).then_some((resource, element))
    })
}
