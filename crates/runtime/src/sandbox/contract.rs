//! Whether a file is a guest that this host can run, and what to do if it is not.

use anyhow::{Result, anyhow, bail, ensure};
use semver::{Version, VersionReq};
use wasmtime::Engine;
use wasmtime::component::Component;

use tenter_core::guest::Role;

const PACKAGE: &str = "tenter:hook/";
/// Every patch version of this one.
const SUPPORTED: &str = "0.1.x";

pub fn check_header(bytes: &[u8]) -> Result<()> {
    ensure!(bytes.starts_with(b"\0asm"), "it is not a WebAssembly file");
    ensure!(
        !bytes.starts_with(b"\0asm\x01\0\0\0"),
        "it is a core module, not a component; build it with `tenter build`, or wrap it with `wasm-tools component new`"
    );
    Ok(())
}

/// What a component imports and exports.
pub struct Contract {
    pub roles: Vec<Role>,
    pub declares_interests: bool,
    pub declares_details: bool,
    pub filters: bool,
    pub imports: Vec<String>,
    pub exports: Vec<String>,
}

impl Contract {
    pub fn of(engine: &Engine, component: &Component) -> Result<Self> {
        let shape = component.component_type();
        let imports: Vec<_> = shape.imports(engine).map(|(name, _)| name.to_owned()).collect();
        let exports: Vec<_> = shape.exports(engine).map(|(name, _)| name).collect();
        let supported = VersionReq::parse(SUPPORTED)?;
        for (_, version) in imports.iter().map(String::as_str).chain(exports.iter().copied()).filter_map(interface) {
            ensure!(
                Version::parse(version).is_ok_and(|version| supported.matches(&version)),
                "it was built for tenter:hook@{version}, and this tenter runs {SUPPORTED}; \
                 upgrade tenter, or rebuild the guest against this one's WIT"
            );
        }
        let exported = |name: &str| exports.iter().copied().filter_map(interface).any(|(found, _)| found == name);
        let all = [("guard", Role::Guard), ("validator", Role::Validator), ("context-injector", Role::Injector)];
        let roles: Vec<_> = all.into_iter().filter(|(name, _)| exported(name)).map(|(_, role)| role).collect();
        let filters = exported("filter");
        if (roles.is_empty() && !filters) || !exported("about") {
            bail!(
                "it is not a tenter guest: it must export {PACKAGE}about and one of guard, validator, \
                 context-injector and filter; start from `tenter new`"
            );
        }
        Ok(Self {
            roles,
            declares_interests: exported("interests"),
            declares_details: exported("details"),
            filters,
            imports,
            exports: exports.into_iter().map(str::to_owned).collect(),
        })
    }

    /// What to do about an import that cannot be linked.
    pub fn unmet(&self, error: &wasmtime::Error) -> anyhow::Error {
        let cause = format!("{error:#}");
        let culprit = self.imports.iter().find(|name| cause.contains(&format!("`{name}`")));
        match culprit.and_then(|name| interface(name)) {
            Some((_, version)) => anyhow!(
                "it was built for tenter:hook@{version}, and uses a part of it that this tenter lacks ({cause}); \
                 upgrade tenter, or rebuild the guest against this one's WIT"
            ),
            None => anyhow!(
                "it imports {}, which this tenter does not offer. A guest may import tenter:hook and WASI 0.2 \
                 without HTTP: remove the import, or upgrade tenter",
                culprit.unwrap_or(&cause)
            ),
        }
    }

    pub fn needs_wasi(&self) -> bool {
        self.imports.iter().any(|name| name.starts_with("wasi:"))
    }
}

fn interface(name: &str) -> Option<(&str, &str)> {
    let name = name.strip_prefix(PACKAGE)?;
    Some(name.split_once('@').unwrap_or((name, "")))
}
