//! Enums whose variants each have one spelling.

/// Declares an enum with the derives of `strum`, which the calling crate must depend on. It adds
/// `ALL`, `name` and `from_name`, which need no trait in scope, and documents each spelling.
#[doc(hidden)]
#[macro_export]
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(::strum::Display, ::strum::EnumString, ::strum::VariantArray)]
        $vis enum $name {
            $(
                $(#[$variant_meta])*
                #[doc = concat!("Written `", $text, "`.")]
                #[strum(serialize = $text)]
                $variant,
            )*
        }

        impl $name {
            /// Every variant, in order of declaration.
            $vis const ALL: &'static [Self] = <Self as ::strum::VariantArray>::VARIANTS;

            /// The spelling in text.
            $vis const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// The variant with this spelling.
            $vis fn from_name(name: &str) -> Option<Self> {
                name.parse().ok()
            }
        }
    };
}
