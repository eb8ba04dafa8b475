//! Tracks the lowest version of a target that a shader needs, and why.

use orchil_core_ir::{Culprit, Module};

/// The lowest version `V` that has every feature `F` noted so far.
///
/// ```
/// use orchil_core_transform::LowestVersion;
///
/// let mut lowest = LowestVersion::new(330);
/// lowest.note(430, "a storage buffer");
/// lowest.note(400, "a double");
///
/// assert_eq!(lowest.version(), 430);
/// assert_eq!(lowest.missing_in(410), Some(&"a storage buffer"));
/// assert_eq!(lowest.missing_in(430), None);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct LowestVersion<V, F> {
    version: V,
    /// The first feature that needs that version, unless every shader does.
    feature: Option<F>,
    /// Where the shader uses that feature, if that is known.
    culprit: Option<Culprit>,
}

impl<V: Copy + Ord, F> LowestVersion<V, F> {
    /// Starts at the first version of the target.
    pub fn new(first: V) -> Self {
        Self {
            version: first,
            feature: None,
            culprit: None,
        }
    }

    /// Notes that the shader uses a feature, which the target has from `since` on.
    pub fn note(&mut self, since: V, feature: F) {
        if since > self.version {
            self.version = since;
            self.feature = Some(feature);
            self.culprit = None;
        }
    }

    /// Like [`note`](Self::note), with the instruction, value, function or type that uses the feature.
    pub fn note_at(&mut self, since: V, feature: F, culprit: impl Into<Culprit>) {
        if since > self.version {
            self.note(since, feature);
            self.culprit = Some(culprit.into());
        }
    }

    /// [Blames](Module::blame) the use of the feature that [`missing_in`](Self::missing_in) gives.
    pub fn blame(&self, module: &Module) {
        if let Some(culprit) = self.culprit {
            module.blame(culprit);
        }
    }

    /// The lowest version that has all the features.
    pub fn version(&self) -> V {
        self.version
    }

    /// The feature to name if `target` is too low. It is the one that needs the most, so a user who
    /// then asks for [`version`](Self::version) is not refused again.
    pub fn missing_in(&self, target: V) -> Option<&F> {
        self.feature.as_ref().filter(|_| target < self.version)
    }
}
