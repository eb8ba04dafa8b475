//! New names for resources and for their blocks.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use orchil_core_backend::values::{binding, halves};
use orchil_core_backend::{Request, Written};
use orchil_core_ir::{Module, Name, ValueId, join_name};
use orchil_core_transform::bindings::{Origin, origin, resource_name};

use crate::{Binding, Options, Warning};

/// Picks a resource. As text it is `SET,BINDING` or a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResourceSelector {
    /// By its place in the input.
    Binding(Binding),
    /// By its name in the input, or by that of its block.
    Name(String),
}

impl ResourceSelector {
    fn selects(&self, module: &Module, variable: ValueId) -> bool {
        match self {
            Self::Binding(place) => origin(module, variable) == Some(Origin::Bound(*place)),
            Self::Name(name) => {
                let types = &module.types;
                let block = types.as_struct(types.innermost(module.content_ty(variable)));
                let names = [module.name(variable), block.and_then(|it| it.name.as_ref())];
                names.into_iter().flatten().any(|own| own == name)
            }
        }
    }
}

impl fmt::Display for ResourceSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binding(place) => write!(f, "{},{}", place.set, place.binding),
            Self::Name(name) => write!(f, "{}", name.escape_debug()),
        }
    }
}

/// A resource and its new name. As text it is `albedo=base_colour` or `1,0=base_colour`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rename {
    /// Which resource.
    pub resource: ResourceSelector,
    /// Its new name.
    pub name: String,
}

impl Rename {
    /// Gives `resource` this `name`.
    pub fn new(resource: ResourceSelector, name: impl Into<String>) -> Self {
        let name = name.into();
        Self { resource, name }
    }
}

impl FromStr for Rename {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (resource, name) = halves(text, '=')?;
        let resource = match resource.contains(',') {
            true => ResourceSelector::Binding(binding(resource)?),
            false => ResourceSelector::Name(resource.trim().to_owned()),
        };
        let name = name.trim();
        let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match is_identifier {
            true => Ok(Self::new(resource, name)),
            false => Err(format!("`{}` is no identifier", name.escape_debug())),
        }
    }
}

/// The resources that have been renamed in a module.
pub(crate) struct Renamed(BTreeMap<(Origin, Name), Name>);

impl Renamed {
    /// Renames the variables, and tells the backend the names of blocks.
    pub(crate) fn apply(
        module: &mut Module,
        options: &Options,
        request: &mut Request,
        warnings: &mut Vec<Warning>,
    ) -> Self {
        // Every rule picks by the names of the input, so that two resources can swap theirs.
        let blocks = choose(module, &options.block_renames, warnings);
        let variables = choose(module, &options.renames, warnings);
        let blocks = blocks.into_values();
        request.block_names = (blocks.map(|(origin, name)| (origin, name.to_owned()))).collect();
        let mut originals = BTreeMap::new();
        for (variable, (origin, name)) in variables {
            originals.insert((origin, name.into()), resource_name(module, variable));
            module.set_name(variable, name);
        }
        Self(originals)
    }

    /// Gives the placed resources their names of the input again, by which reflection lists them.
    pub(crate) fn restore(&self, written: &mut Written, warnings: &mut Vec<Warning>) {
        for resource in &mut written.resources {
            let placement = &mut resource.placement;
            let here = self.0.range((placement.origin, Name::default())..);
            let here = here.take_while(|((origin, _), _)| *origin == placement.origin);
            // A part of a resource, such as its sampler, has the resource's name and a suffix.
            let Some((suffix, original)) = here
                .filter_map(|((_, new), old)| Some((placement.name.strip_prefix(&**new)?, old)))
                .last()
            else {
                continue;
            };
            let printed = (written.names.as_ref()).map(|names| names.value(placement.variable));
            let printed = resource.output_name.as_deref().or(printed);
            match printed.filter(|printed| !printed.is_empty()) {
                Some(actual) if suffix.is_empty() && actual != placement.name => {
                    warnings.push(Warning::NameTaken {
                        chosen: placement.name.to_string(),
                        actual: actual.to_owned(),
                    });
                }
                Some(_) => {}
                None => resource.output_name = Some(placement.name.to_string()),
            }
            placement.name = join_name(&[original, suffix]);
        }
    }
}

/// The name that the last fitting rule gives each resource.
fn choose<'r>(
    module: &Module,
    rules: &'r [Rename],
    warnings: &mut Vec<Warning>,
) -> BTreeMap<ValueId, (Origin, &'r str)> {
    let mut chosen = BTreeMap::new();
    for rule in rules {
        let mut is_known = false;
        for variable in module.module_vars() {
            if let Some(origin) = origin(module, variable)
                && rule.resource.selects(module, variable)
            {
                chosen.insert(variable, (origin, rule.name.as_str()));
                is_known = true;
            }
        }
        if !is_known {
            warnings.push(Warning::UnknownResource(rule.resource.clone()));
        }
    }
    chosen
}
