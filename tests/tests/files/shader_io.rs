//! The shader IO driver with the plainest of backends, and the IO options of all writers.

use orchil_core_ir::{Attributes, Builder, Builtin, FunctionId, Member, Module, TypeId, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::shader_io::{
    self, AttachmentLayer, DepthRange, Io, Options, Parameter, Returned, ShaderIoBackendState,
    StageInterface,
};

use crate::case::{Case, Setting};

/// Applies a setting if it is an IO option, and says whether it is.
///
/// `link = name` takes that entry point out of the module, and links it as another stage.
pub(crate) fn set(options: &mut Options, setting: &Setting, module: &mut Module) -> bool {
    let value = setting.value.as_str();
    match setting.key.as_str() {
        "point-size" => options.point_size = true,
        "fixed-sample-mask" => options.fixed_sample_mask = setting.parse(),
        "depth-clamp" => {
            let (min, max) = value.split_once(',').expect("two depths");
            let [min, max] = [min, max].map(|depth| depth.parse().expect("a depth"));
            options.depth_clamp = Some(DepthRange { min, max });
        }
        "add-position-input" => options.add_position_input = true,
        "kept-locations" => {
            let locations = value.split_whitespace();
            let locations = locations.map(|one| one.parse().expect("a location"));
            options.kept_locations = Some(locations.collect());
        }
        "attachment-layer" => options.attachment_layer = AttachmentLayer::from_name(value),
        "flip-y" => options.flip_y = true,
        "remap-depth" => options.remap_depth = true,
        "expand-depth" => options.expand_depth = true,
        "link" => {
            let other = module.entry_points().find(|&one| module[one].name == value);
            let other = other.expect("an entry point of that name");
            let interface = StageInterface::of(module, other).expect("an interface");
            options.linked.push(interface);
            module.destroy_function(other);
        }
        _ => return false,
    }
    true
}

pub(crate) fn run(case: &Case, module: &mut Module) -> Result<(), Error> {
    let mut options = Options::default();
    for setting in case.options() {
        let is_known = set(&mut options, setting, module) || setting.key.starts_with("backend-");
        assert!(is_known, "no option is called `{}`", setting.key);
    }
    shader_io::run(module, &options, |entry| {
        Box::new(Plain {
            case,
            wrapper: entry.wrapper,
            inputs: Vec::new(),
            outputs: Vec::new(),
            values: Vec::new(),
        })
    })
}

/// Takes each input as a parameter, and returns a struct of all outputs.
struct Plain<'c> {
    case: &'c Case,
    wrapper: FunctionId,
    inputs: Vec<Io>,
    outputs: Vec<Io>,
    values: Vec<ValueId>,
}

impl ShaderIoBackendState for Plain<'_> {
    fn add_input(&mut self, _: &mut Builder<'_>, input: Io) -> Result<(), Error> {
        self.inputs.push(input);
        Ok(())
    }

    fn add_output(&mut self, _: &mut Builder<'_>, output: Io) -> Result<(), Error> {
        self.outputs.push(output);
        Ok(())
    }

    fn needs_vertex_point_size(&self) -> bool {
        self.case.option("backend-needs-point-size").is_some()
    }

    fn required_builtins(&self) -> Vec<Io> {
        let name = self.case.option("backend-requires");
        let builtin = name.map(|name| Builtin::from_name(name).expect("a builtin"));
        Vec::from_iter(builtin.map(|builtin| Io::builtin(builtin, TypeId::U32)))
    }

    fn finalize_inputs(&mut self, b: &mut Builder<'_>) -> Result<Vec<Parameter>, Error> {
        let types = &mut b.module.types;
        let parameters = self.inputs.iter().map(|input| Parameter {
            name: input.name.clone(),
            ty: (input.vertices).map_or(input.ty, |count| types.array(input.ty, count)),
            attributes: input.attributes.clone(),
        });
        Ok(parameters.collect())
    }

    fn finalize_outputs(&mut self, b: &mut Builder<'_>) -> Result<Option<Returned>, Error> {
        let all = self.outputs.iter();
        let members = all.clone().map(|one| Member::new(one.name.clone(), one.ty));
        Ok((!self.outputs.is_empty()).then(|| Returned {
            ty: (b.module.types).structure(Some("Outputs".into()), members.collect()),
            attributes: Attributes::of_members(all.map(|one| one.attributes.clone()).collect()),
        }))
    }

    fn get_input(&mut self, b: &mut Builder<'_>, index: usize) -> Result<ValueId, Error> {
        Ok(b.module.params(self.wrapper)[index])
    }

    fn set_output(
        &mut self,
        _: &mut Builder<'_>,
        index: usize,
        value: ValueId,
    ) -> Result<(), Error> {
        self.values.resize(self.outputs.len(), value);
        self.values[index] = value;
        Ok(())
    }

    fn make_return_value(&mut self, b: &mut Builder<'_>) -> Result<Option<ValueId>, Error> {
        let ty = b.module[self.wrapper].return_type;
        Ok((ty != TypeId::VOID).then(|| b.construct(ty, &self.values)))
    }
}
