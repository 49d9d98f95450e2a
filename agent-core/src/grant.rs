//! Capabilities, and the sets of them that bound a caller.

use std::{fmt, ops, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Quoted, Tier};

/// One thing that a caller can be allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Capability {
    /// Structure, open values, masked screenshots, scrolling and highlighting.
    Read,
    /// What a person could do with open controls.
    Act,
    /// With [`Self::Read`]: the values of Protected content.
    ReadProtected,
    /// With [`Self::Act`]: Protected controls.
    ActProtected,
    /// With [`Self::Read`]: the values of Private content.
    ReadPrivate,
    /// With [`Self::Act`]: Private controls.
    ActPrivate,
    /// The developer's powers. It opens no tier.
    EditTree,
}

impl Capability {
    /// All seven.
    pub const ALL: [Self; 7] = [
        Self::Read,
        Self::Act,
        Self::ReadProtected,
        Self::ActProtected,
        Self::ReadPrivate,
        Self::ActPrivate,
        Self::EditTree,
    ];

    /// The name in flags, tokens and replies.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Act => "act",
            Self::ReadProtected => "read_protected",
            Self::ActProtected => "act_protected",
            Self::ReadPrivate => "read_private",
            Self::ActPrivate => "act_private",
            Self::EditTree => "edit_tree",
        }
    }
}

/// A set of capabilities.
///
/// In text it is a list of capabilities and presets, split by commas or spaces:
///
/// ```
/// use transom_core::{Capability, Grant};
///
/// let grant: Grant = "operator, read_protected".parse()?;
/// assert_eq!(grant, Grant::OPERATOR.with(Capability::ReadProtected));
/// # Ok::<(), transom_core::UnknownCapability>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Grant(u8);

impl Grant {
    /// No access.
    pub const NOTHING: Self = Self(0);
    /// Sees open content.
    pub const READER: Self = Self::to_read(Tier::Open);
    /// Sees and uses open content.
    pub const OPERATOR: Self = Self::READER.with(Capability::Act);
    /// Sees open and Protected content.
    pub const PROTECTED_READER: Self = Self::to_read(Tier::Protected);
    /// Sees and uses open and Protected content.
    pub const PROTECTED_OPERATOR: Self =
        Self::PROTECTED_READER.union(Self::to_act(Tier::Protected));
    /// All seven capabilities. It has no name in text, so that nobody grants it in passing.
    pub const EVERYTHING: Self = Self::PROTECTED_OPERATOR
        .with(Capability::ReadPrivate)
        .with(Capability::ActPrivate)
        .with(Capability::EditTree);

    const PRESETS: [(&str, Self); 5] = [
        ("nothing", Self::NOTHING),
        ("reader", Self::READER),
        ("operator", Self::OPERATOR),
        ("protected_reader", Self::PROTECTED_READER),
        ("protected_operator", Self::PROTECTED_OPERATOR),
    ];

    /// The grant of one capability.
    pub const fn of(capability: Capability) -> Self {
        Self(1 << capability as u8)
    }

    /// What it takes to read content of this tier.
    pub const fn to_read(tier: Tier) -> Self {
        let read = Self::of(Capability::Read);
        match tier {
            Tier::Open => read,
            Tier::Protected => read.with(Capability::ReadProtected),
            Tier::Private => read.with(Capability::ReadPrivate),
        }
    }

    /// What it takes to act on content of this tier.
    pub const fn to_act(tier: Tier) -> Self {
        let act = Self::of(Capability::Act);
        match tier {
            Tier::Open => act,
            Tier::Protected => act.with(Capability::ActProtected),
            Tier::Private => act.with(Capability::ActPrivate),
        }
    }

    /// This grant and one more capability.
    #[must_use]
    pub const fn with(self, capability: Capability) -> Self {
        self.union(Self::of(capability))
    }

    /// What either grant holds.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether this grant holds the capability.
    pub const fn has(self, capability: Capability) -> bool {
        self.covers(Self::of(capability))
    }

    /// Whether this grant holds all of `needed`.
    pub const fn covers(self, needed: Self) -> bool {
        self.0 & needed.0 == needed.0
    }

    /// The capabilities, in the order of [`Capability::ALL`].
    pub fn capabilities(self) -> impl Iterator<Item = Capability> {
        Capability::ALL.into_iter().filter(move |&capability| self.has(capability))
    }

    /// Refuses unless this grant holds all of `needed`. `doing` completes "… needs".
    pub fn require(self, needed: Self, doing: impl fmt::Display) -> Result<(), Error> {
        let missing = needed - self;
        if missing == Self::NOTHING {
            Ok(())
        } else if Self::PROTECTED_OPERATOR.covers(missing) {
            Err(Error::NeedsGrant { doing: doing.to_string(), missing })
        } else {
            Err(Error::forbidden(doing.to_string(), missing))
        }
    }
}

impl ops::BitOr for Grant {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl ops::BitAnd for Grant {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl ops::Sub for Grant {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Capability> for Grant {
    fn from_iter<I: IntoIterator<Item = Capability>>(capabilities: I) -> Self {
        capabilities.into_iter().fold(Self::NOTHING, Self::with)
    }
}

/// A word in a grant's text that is neither a capability nor a preset.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is not a preset or a capability; use {}", Quoted(.0), known_words().map(|(word, _)| word).collect::<Vec<_>>().join(", "))]
pub struct UnknownCapability(String);

fn known_words() -> impl Iterator<Item = (&'static str, Grant)> {
    Grant::PRESETS.into_iter().chain(Capability::ALL.map(|each| (each.name(), Grant::of(each))))
}

impl FromStr for Grant {
    type Err = UnknownCapability;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split(|c: char| c == ',' || c.is_whitespace())
            .filter(|word| !word.is_empty())
            .try_fold(Self::NOTHING, |grant, word| {
                known_words()
                    .find(|(known, _)| known.eq_ignore_ascii_case(word))
                    .map(|(_, more)| grant | more)
                    .ok_or_else(|| UnknownCapability(word.to_owned()))
            })
    }
}

impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NOTHING {
            return f.write_str("nothing");
        }
        f.write_str(&self.capabilities().map(Capability::name).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grant({self})")
    }
}

impl Serialize for Grant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.capabilities().map(Capability::name))
    }
}

impl<'de> Deserialize<'de> for Grant {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<String>::deserialize(deserializer)?.join(",").parse().map_err(de::Error::custom)
    }
}
