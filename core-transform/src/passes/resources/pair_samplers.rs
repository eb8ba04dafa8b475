//! Makes one combined image-sampler for each pair of an image and a sampler that is in use, for
//! targets that have no separate samplers.
//!
//! ```text
//! %map:ptr<handle, image<…>> = var                  %map:ptr<handle, sampled_image<…>> = var
//! %linear:ptr<handle, sampler> = var          =>
//! %1 = combine (load %map), (load %linear)          %1 = load %map
//! ```
//!
//! A pair that is compared with a depth reference is a variable of its own, with a depth image. A
//! fetch or a query borrows a pair of its image, or else keeps the image alone. If a computed index
//! picks among `n` samplers, the pair is an array, with image `i` and sampler `j` at `i * n + j`.

use orchil_core_ir::{
    AddressSpace, Binding, Builder, Image, ImageUsage, InstFlags, InstId, Module, Name, Op, Scalar,
    SmallMap, Type, TypeId, ValueId,
};
use smallvec::SmallVec;

use super::split_samplers::{Half, Path, TAKE_IMAGES, is_compared};
use crate::bindings::{descriptor_count, resource_name};
use crate::{Error, dead_code};

/// A combined image-sampler that was made of two resources. It has the image's name and binding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SamplerPair {
    /// The new variable.
    pub variable: ValueId,
    /// The sampler's place in the input.
    pub sampler: Binding,
    /// The sampler's name, or empty.
    pub sampler_name: Name,
    /// Which one of an array of samplers it is, if the index is constant.
    pub sampler_element: Option<u32>,
    /// How many samplers go with each image: 1, unless a computed index picks among them.
    pub sampler_count: u32,
}

/// What a use of an image needs, beyond the image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Filter {
    /// The sampler's variable, which is the image's own if the two came combined.
    sampler: ValueId,
    element: Option<u32>,
    compares: bool,
}

/// Leaves no sampler and no `combine`, and removes dead code. Run
/// [`specialize_pointers`](crate::specialize_pointers) first. Arrays must have fixed lengths.
pub fn pair_samplers(module: &mut Module) -> Result<Vec<SamplerPair>, Error> {
    let is_depth_or_separate =
        |var| match module.types[module.types.innermost(module.content_ty(var))] {
            Type::SampledImage(image) | Type::Image(image) => image.depth,
            _ => true,
        };
    let has_work = module
        .module_vars_in(AddressSpace::Handle)
        .any(is_depth_or_separate)
        || !module
            .find_where(TAKE_IMAGES, |user| is_compared(module.op(user)))
            .is_empty();
    if !has_work {
        return Ok(Vec::new());
    }
    let mut users = module.find_codes(TAKE_IMAGES);
    // Those that can borrow a pair come last.
    users.sort_by_key(|&user| match module.op(user) {
        Op::ImageSample(_) | Op::ImageGather(_) => 0,
        Op::ImageLod | Op::ImageLoad(_) => 1,
        _ => 2,
    });
    let mut pairing = Pairing::default();
    for user in users {
        pairing
            .rewrite(module, user)
            .map_err(|error| error.at(module, user))?;
    }
    dead_code(module)?;
    pairing
        .pairs
        .retain(|pair| module.def(pair.variable).is_some());
    Ok(pairing.pairs)
}

/// A variable that stands for an image in some of its uses.
#[derive(Clone, Copy)]
struct Variant {
    filter: Option<Filter>,
    variable: ValueId,
    /// How many elements it has for each image.
    samplers: u32,
}

#[derive(Default)]
struct Pairing {
    /// By the image's variable.
    variants: SmallMap<ValueId, SmallVec<[Variant; 2]>>,
    pairs: Vec<SamplerPair>,
}

impl Pairing {
    fn rewrite(&mut self, module: &mut Module, user: InstId) -> Result<(), Error> {
        let (old, op) = (module.operand(user, 0), module.op(user));
        if module
            .types
            .as_image(module.ty(old))
            .is_none_or(|it| it.usage != ImageUsage::Sampled)
        {
            return Ok(());
        }
        let is_filtered = matches!(module.types[module.ty(old)], Type::SampledImage(_));
        let image = Path::of(module, old, Half::Image)?;
        let sampler = is_filtered
            .then(|| Path::of(module, old, Half::Sampler))
            .transpose()?;
        let b = &mut Builder::before(module, user);
        let steps = image
            .steps
            .iter()
            .chain(sampler.iter().flat_map(|it| &it.steps))
            .copied();
        let flags = steps
            .chain(b.module.def(old))
            .map(|step| b.module.flags(step));
        b.flags = flags.collect::<InstFlags>() & InstFlags::NON_UNIFORM;

        let separate = sampler.as_ref().filter(|sampler| sampler.var != image.var);
        let sampler_index = separate.and_then(|sampler| flat_index(b, sampler));
        let filter = sampler.as_ref().map(|sampler| Filter {
            sampler: sampler.var,
            element: sampler_index.and_then(|index| b.module.constant_u32(index)),
            compares: is_compared(op),
        });
        let variant = self.variant(b.module, image.var, filter, op);
        let is_computed = |&index: &ValueId| !b.module.is_constant(index);
        let sampler_index = sampler_index.filter(is_computed);
        let index = match flat_index(b, &image) {
            Some(index) => Some(scaled_sum(b, index, variant.samplers, sampler_index)),
            None => sampler_index.or((variant.samplers > 1).then(|| b.value(0u32))),
        };
        let is_array = b
            .module
            .types
            .as_array(b.module.content_ty(variant.variable))
            .is_some();
        let place = index
            .filter(|_| is_array)
            .map_or(variant.variable, |it| b.access(variant.variable, [it]));
        let mut handle = b.load(place);
        if !is_filtered && matches!(b.module.types[b.ty(handle)], Type::SampledImage(_)) {
            handle = b.image_of(handle);
        }
        module.set_operand(user, 0, handle);
        Ok(())
    }

    fn variant(
        &mut self,
        module: &mut Module,
        image: ValueId,
        filter: Option<Filter>,
        op: Op,
    ) -> Variant {
        let variants = self.variants.get_or_insert_with(image, SmallVec::new);
        let serves = |variant: &&Variant| match (op, variant.filter, filter) {
            (Op::ImageLod, Some(own), Some(wanted)) => {
                own == Filter {
                    compares: own.compares,
                    ..wanted
                }
            }
            (Op::ImageLoad(_), Some(own), _) => !own.compares,
            (_, own, wanted) => wanted.is_none() || own == wanted,
        };
        if let Some(&known) = variants.iter().find(serves) {
            return known;
        }
        let separate = filter.filter(|filter| filter.sampler != image);
        let count = |var| descriptor_count(&module.types, module.content_ty(var)).unwrap_or(1);
        let samplers = separate
            .filter(|it| it.element.is_none())
            .map_or(1, |it| count(it.sampler));
        let length = count(image).saturating_mul(samplers);
        let variable = declare(module, image, filter, length);
        self.pairs.extend(separate.map(|filter| {
            SamplerPair {
                variable,
                sampler: module
                    .attributes(filter.sampler)
                    .binding
                    .unwrap_or_default(),
                sampler_name: resource_name(module, filter.sampler),
                sampler_element: filter.element,
                sampler_count: samplers,
            }
        }));
        let variant = Variant {
            filter,
            variable,
            samplers,
        };
        variants.push(variant);
        variant
    }
}

/// A variable like `image`, with `length` elements in one dimension.
fn declare(module: &mut Module, image: ValueId, filter: Option<Filter>, length: u32) -> ValueId {
    let declared = module.content_ty(image);
    let element = module.types[module.types.innermost(declared)];
    let (Type::Image(shape) | Type::SampledImage(shape), Some(declaration)) =
        (element, module.def(image))
    else {
        return image;
    };
    let shape = Image {
        depth: filter.is_some_and(|it| it.compares),
        ..shape
    };
    let mut ty = module.types.intern(match (filter, element) {
        (None, Type::Image(_)) => Type::Image(shape),
        _ => Type::SampledImage(shape),
    });
    if length > 1 || module.types.as_array(declared).is_some() {
        ty = module.types.array(ty, length);
    }
    let ty = module.types.pointer(AddressSpace::Handle, ty);
    let variable = Builder::replacing(module, declaration).typed(Op::Var, ty, &[]);
    module.set_attributes(variable, module.attributes(image).clone());
    module.copy_name(image, variable);
    variable
}

/// Which element of its variable a handle is, counted through all dimensions.
fn flat_index(b: &mut Builder<'_>, path: &Path) -> Option<ValueId> {
    let (mut ty, mut flat) = (b.module.content_ty(path.var), None);
    for &step in path.steps.iter().rev() {
        for &index in &b.module.operands_vec(step)[1..] {
            let array = b.module.types.as_array(ty)?;
            let index = match b.module.constant_bits(index) {
                Some(bits) => b.module.scalar_constant(Scalar::U32, bits),
                None => index,
            };
            let length = array.length.fixed().unwrap_or(1);
            flat = Some(flat.map_or(index, |outer| scaled_sum(b, outer, length, Some(index))));
            ty = array.element;
        }
    }
    flat
}

/// `outer * length + inner`, without an instruction for what is constant.
fn scaled_sum(b: &mut Builder<'_>, outer: ValueId, length: u32, inner: Option<ValueId>) -> ValueId {
    let scaled = match b.module.constant_u32(outer) {
        Some(outer) => b.value(outer.wrapping_mul(length)),
        None if length == 1 => outer,
        None => {
            let outer = b.convert(TypeId::U32, outer);
            b.mul(outer, length)
        }
    };
    let Some(inner) = inner else {
        return scaled;
    };
    match b
        .module
        .constant_u32(scaled)
        .zip(b.module.constant_u32(inner))
    {
        Some((scaled, inner)) => b.value(scaled.wrapping_add(inner)),
        None => {
            let terms = [scaled, inner].map(|term| b.convert(TypeId::U32, term));
            b.op(Op::Add, &terms)
        }
    }
}
