use crate::Interest;

/// What a guest says about itself. A method for a list adds to what is there.
///
/// ```
/// let manifest = tenter_sdk::Manifest::new()
///     .tool_kinds(["write"])
///     .reads(["LICENSE"])
///     .rule("no-header", "A source file lacks the licence header");
/// assert_eq!(manifest.reads, ["LICENSE"]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    /// One line. By default, the `description` in `Cargo.toml`.
    pub summary: Option<String>,
    /// The events that it wants. By default `pre-tool` for a guard, `stop` for a validator, `session-start` for an
    /// injector and `post-tool` for a filter.
    pub events: Option<Vec<String>>,
    /// The tool kinds that it wants at `pre-tool` and `post-tool`; empty for all.
    pub tool_kinds: Vec<String>,
    /// Globs that it asks to read. Asking grants nothing.
    pub reads: Vec<String>,
    /// Globs that it asks to create.
    pub creates: Vec<String>,
    /// Further grants that it asks for: `secrets`, `approve`, `rewrite`, `wiring`, and `redact`, which a filter implies.
    /// [`Manifest::only_warns`] is kept here too.
    pub wants: Vec<String>,
    /// The rules that it can name, so that a mistyped override is caught.
    pub rules: Vec<Rule>,
    /// JavaScript regexes for the agent types that its settings name.
    pub agents: Vec<String>,
    /// The tool calls that it is woken for; none for all. It is always woken for one that cannot be parsed.
    pub interests: Option<Vec<Interest>>,
    /// By default, the `version` in `Cargo.toml`.
    pub version: Option<String>,
    /// Where its source code is. By default, the `repository` in `Cargo.toml`.
    pub source: Option<String>,
    /// The milliseconds that it needs for one event. Asking raises nothing: `tenter add` offers to.
    pub time_ms: Option<u32>,
    /// Likewise, its megabytes of memory.
    pub memory_mb: Option<u32>,
    /// A JSON Schema of its settings, for editors.
    pub settings_schema: Option<String>,
    /// Settings that can have no effect, which `tenter add` and `tenter doctor` report as errors.
    pub flaws: Vec<String>,
}

/// A rule that a guest can name in a verdict or a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// Its stable name.
    pub name: String,
    /// What it catches.
    pub summary: String,
}

macro_rules! adders {
    ($($field:ident),+) => {$(
        #[doc = concat!("Adds to [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, items: impl IntoIterator<Item = impl Into<String>>) -> Self {
            self.$field.extend(items.into_iter().map(Into::into));
            self
        }
    )+};
}

macro_rules! setters {
    ($($field:ident: $type:ty),+) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(self, value: $type) -> Self {
            Self { $field: Some(value.into()), ..self }
        }
    )+};
}

impl Manifest {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters!(summary: impl Into<String>, version: impl Into<String>, source: impl Into<String>);
    setters!(time_ms: u32, memory_mb: u32, settings_schema: impl Into<String>);

    /// Says that a setting, such as `rules[2].host`, can have no effect. Unlike an error, this lets the guest run.
    ///
    /// ```
    /// assert_eq!(tenter_sdk::Manifest::new().flaw("hosts", "it is empty").flaws, ["setting `hosts`: it is empty"]);
    /// ```
    #[must_use]
    pub fn flaw(mut self, setting: &str, message: &str) -> Self {
        self.flaws.push(format!("setting `{setting}`: {message}"));
        self
    }

    /// Names events, in place of the default ones. Every role is called for each of them.
    #[must_use]
    pub fn events(mut self, events: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.events.get_or_insert_default().extend(events.into_iter().map(Into::into));
        self
    }

    adders!(tool_kinds, reads, creates, wants, agents);

    /// Declares interests, so that it sleeps through every other tool call.
    #[must_use]
    pub fn interests(mut self, interests: impl IntoIterator<Item = Interest>) -> Self {
        self.interests.get_or_insert_default().extend(interests);
        self
    }

    /// Says that it never does more than warn, so that its failure denies nothing. The host holds it to that.
    ///
    /// ```
    /// assert_eq!(tenter_sdk::Manifest::new().only_warns().wants, ["only-warns"]);
    /// ```
    #[must_use]
    pub fn only_warns(self) -> Self {
        self.wants(["only-warns"])
    }

    /// Has the host note what is there when a session begins, and when its calls run, so that it can tell their work
    /// from older work.
    #[must_use]
    pub fn session_record(self) -> Self {
        self.wants(["session-record"])
    }

    /// Asks for the grant to have these [actions](crate::Event::action) run.
    ///
    /// ```
    /// assert_eq!(tenter_sdk::Manifest::new().actions(["tests"]).wants, ["action:tests"]);
    /// ```
    #[must_use]
    pub fn actions(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.wants(names.into_iter().map(|name| format!("action:{}", name.as_ref())))
    }

    /// Lists one rule.
    #[must_use]
    pub fn rule(mut self, name: impl Into<String>, summary: impl Into<String>) -> Self {
        self.rules.push(Rule { name: name.into(), summary: summary.into() });
        self
    }
}
