//! Generated bindings, for languages whose compiler does not read WIT itself.

use anyhow::{Context, Result};
use wit_bindgen_core::wit_parser::{Resolve, WorldId};
use wit_bindgen_core::{Files, WorldGenerator};
use wit_component::StringEncoding;

use super::{Folder, vendored};
use tenter_core::disk;

pub const FILTER: &str = "filter";
/// What a guest may be, in any number.
pub const ROLES: [&str; 4] = ["guard", "validator", "injector", FILTER];

/// The names of the worlds that a guest includes. `interests` and `details` are the files of its helpers that implement
/// those exports. An earlier release's helpers lack them, and have no filter either.
pub fn worlds(folder: &Folder, roles: &[&str], [interests, details]: [&str; 2]) -> Vec<String> {
    let mut worlds = Vec::from_iter(roles.iter().filter(|role| **role != FILTER).map(|role| format!("{role}-guest")));
    if worlds.is_empty() {
        worlds.push("base".to_owned());
    }
    if folder.path.join(interests).exists() {
        worlds.push("interested".to_owned());
        worlds.extend(roles.contains(&FILTER).then(|| "filtering".to_owned()));
    }
    worlds.extend(folder.path.join(details).exists().then(|| "detailed".to_owned()));
    worlds
}

/// A world that includes some worlds of the project's own copy of the WIT.
pub struct World {
    resolve: Resolve,
    id: WorldId,
}

impl World {
    pub fn of(folder: &Folder, worlds: &[String]) -> Result<Self> {
        let mut resolve = Resolve::default();
        let hook = resolve.push_file(folder.path.join(vendored::INTERFACE))?;
        let name = &resolve.packages[hook].name;
        let includes = worlds.iter().map(|world| format!("include {};", name.interface_id(world)));
        let text = format!("package tenter:guest; world hook {{ {} }}", String::from_iter(includes));
        let guest = resolve.push_str("guest.wit", &text)?;
        let id = resolve.select_world(&[guest], None)?;
        Ok(Self { resolve, id })
    }

    /// The full names of the interfaces that it imports and exports, each with its short name.
    pub fn interfaces(&self) -> Vec<(String, String)> {
        let world = &self.resolve.worlds[self.id];
        let named = world.imports.keys().chain(world.exports.keys()).map(|key| self.resolve.name_world_key(key));
        named.filter_map(|full| Some((full.clone(), full.split(['/', '@']).nth(1)?.to_owned()))).collect()
    }

    /// Adds the world's type information to a core module whose bindings carry none.
    pub fn embed(&self, mut module: Vec<u8>) -> Result<Vec<u8>> {
        wit_component::embed_component_metadata(&mut module, &self.resolve, self.id, StringEncoding::UTF8)?;
        Ok(module)
    }

    /// Writes the bindings into the project's `tenter/bindings`, over any that are there.
    pub fn generate(mut self, mut generator: Box<dyn WorldGenerator>, folder: &Folder) -> Result<()> {
        let mut files = Files::default();
        generator.generate(&mut self.resolve, self.id, &mut files)?;
        for (name, bytes) in files.iter() {
            let path = folder.path.join("tenter/bindings").join(name);
            disk::write_users(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}
