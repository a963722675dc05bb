//! What a program may do. `wit/hook.wit` says what each effect means.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Read,
    Write,
    Delete,
    Network,
    Download,
    Repository,
    Change,
    Execute,
    Evaluate,
    Multiply,
}

const NAMES: [(Effect, &str); 10] = [
    (Effect::Read, "read"),
    (Effect::Write, "write"),
    (Effect::Delete, "delete"),
    (Effect::Network, "network"),
    (Effect::Download, "download"),
    (Effect::Repository, "repository"),
    (Effect::Change, "change"),
    (Effect::Execute, "execute"),
    (Effect::Evaluate, "evaluate"),
    (Effect::Multiply, "multiply"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EffectSet(u16);

impl EffectSet {
    pub const NONE: Self = Self(0);
    /// Those that change nothing.
    pub const LOOKING: Self = Self::NONE.with(Effect::Read).with(Effect::Network).with(Effect::Download);

    #[must_use]
    pub const fn with(self, effect: Effect) -> Self {
        Self(self.0 | 1 << effect as u16)
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn has(self, effect: Effect) -> bool {
        self.with(effect) == self
    }

    pub fn only_looks(self) -> bool {
        self.union(Self::LOOKING) == Self::LOOKING
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        NAMES.into_iter().filter(move |(effect, _)| self.has(*effect)).map(|(_, name)| name)
    }
}
