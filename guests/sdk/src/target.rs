/// Something that a call names or acts on, apart from the files that it touches.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// A host's, a package's, a server's or a file's.
    pub name: String,
    /// False if it is known only when the call runs. The name is then as written, or empty.
    pub literal: bool,
    /// A host's scheme, a package's registry, or a server's own name for the tool.
    pub detail: Option<String>,
    /// The index of the command; none for any other tool.
    pub command: Option<usize>,
}

/// Why the host cannot prove that a call only reads the project.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Doubt {
    /// For a person.
    pub reason: String,
    /// The words of the one command in doubt, if all else about it is plain. Empty for any other doubt.
    pub words: Vec<String>,
}
