//! Checks the files in `programs/` and compiles them into static tables, so that nothing is parsed at an event.

mod command;
mod fields;
mod names;
mod options;

use std::path::{Path, PathBuf};
use std::{env, fs};

use command::Node;
use fields::{Fields, Result};
use names::Names;

fn main() {
    for folder in ["programs", "src"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    if let Err(error) = compile() {
        for line in error.lines() {
            println!("cargo::error={line}");
        }
    }
}

fn compile() -> Result<()> {
    let files = files_in("programs", "toml")?;
    let (mut code, mut names) = (String::new(), Names::default());
    for (index, file) in files.iter().enumerate() {
        let program = program(file, index, &mut names).map_err(|error| format!("{}: {error}", file.display()))?;
        code += &format!("static PROGRAM_{index}: Program = {program};\n");
    }
    let rows: String = names.programs.into_values().collect();
    code += "/// Each name in order, with the catalogue's name for it.\n";
    code += &format!("static NAMES: &[(&str, &str, &Program)] = &[{rows}];");
    let rows: String = names.cmdlets.into_values().collect();
    code += "\n/// Each name and alias of a cmdlet in order and in lower case, with the cmdlet's own name.\n";
    code += &format!("static CMDLETS: &[(&str, &str, &Program)] = &[{rows}];");
    code += &sources()?;
    let folder = env::var("OUT_DIR").map_err(|error| error.to_string())?;
    fs::write(Path::new(&folder).join("programs.rs"), code).map_err(|error| error.to_string())
}

fn files_in(folder: &str, extension: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|error| format!("{folder}: {error}"))?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|own| own == extension));
    files.sort();
    Ok(files)
}

fn sources() -> Result<String> {
    let mut files = vec![PathBuf::from("Cargo.toml"), PathBuf::from("README.md")];
    for (folder, extension) in [("build", "rs"), ("src", "rs"), ("programs", "toml")] {
        files.extend(files_in(folder, extension)?);
    }
    let root = env::current_dir().map_err(|error| error.to_string())?;
    let rows = String::from_iter(files.iter().map(|file| format!("({file:?}, include_str!({:?})),", root.join(file))));
    let comment = "/// This crate's own files by their paths, for `tenter new` to copy beside the SDK.";
    Ok(format!("\n{comment}\npub static SOURCES: &[(&str, &str)] = &[{rows}];"))
}

fn program(file: &Path, index: usize, names: &mut Names) -> Result<String> {
    // With a plain ending, other tools would take `ruff.toml` or `cargo.toml` for their own settings.
    let file_name = file.file_name().unwrap_or_default().to_string_lossy();
    let name = file_name.strip_suffix(".program.toml").ok_or("its name must end in `.program.toml`")?.to_owned();
    let text = fs::read_to_string(file).map_err(|error| error.to_string())?;
    let mut fields = Fields::new(text.parse().map_err(|error| format!("{error}"))?);

    let is_cmdlet = names.add(&name, index, &mut fields)?;
    // The tests of `tenter-facts` run them.
    if fields.tables("examples")?.is_empty() {
        return Err("it needs at least one entry in `examples`".into());
    }
    let mut code = format!("Program {{ syntax: {},", fields.variant("syntax", "Syntax", &command::SYNTAXES)?);
    for key in ["versioned", "toolchain", "bundled-first"] {
        code += &fields.switch_field(key)?;
    }
    for key in ["script-variables", "separate-values", "positional"] {
        code += &format!("{}: &{:?},", fields::field_name(key), fields.texts(key)?);
    }
    code += &format!("package: {:?}, registry: {:?},", fields.text("package")?, fields.text("registry")?);
    let root = Node::tree(name, fields)?;
    Ok(format!("{code} is_cmdlet: {is_cmdlet}, may_wrap: {}, root: {} }}", root.may_wrap(), root.code(&[])?))
}
