//! Compilers, generators and scaffolders, of which only the output that their arguments name is known.

use super::Effects;
use super::args::{Args, after_command};
use super::words::{looks_like_file, part, within};
use crate::Access::Write;
use crate::Word;

enum Output {
    /// The values of these options.
    Options(&'static str),
    /// The last operand, given these options that take a value.
    Operand(&'static str),
    /// The last word, if it looks like a file.
    LastFile,
    /// Each `--LANGUAGE_out=[SETTINGS:]FOLDER`.
    Protobuf,
    /// `-o`, within the folder of `-C`.
    Go,
}

use Output::{Go, LastFile, Operand, Options, Protobuf};

const GENERATORS: &[(&str, Output)] = &[
    ("cc, gcc, g++, c++, clang, clang++, ld, nasm, swiftc, ghc, bison, flex, dot", Options("-o")),
    ("rustc", Options("-o --out-dir")),
    ("javac, kotlinc", Options("-d")),
    ("tsc, vite build, tsup", Options("--outDir --outFile --out-dir")),
    ("esbuild, bun build", Options("--outfile --outdir")),
    ("babel, swc", Options("-o -d --out-file --out-dir")),
    ("rollup", Options("-o -d --file --dir")),
    ("openapi-typescript, tailwindcss, postcss, terser, mmdc, json2ts, datamodel-codegen", Options("-o --output")),
    ("openapi-generator generate, openapi-generator-cli generate, swag init, pandoc", Options("-o --output")),
    ("dotnet new, dotnet build, dotnet publish, dotnet pack", Options("-o --output")),
    ("pip-compile, uv pip compile, uv export", Options("-o --output-file")),
    ("poetry export, docker save, docker export", Options("-o --output")),
    ("mockgen", Options("-destination")),
    ("pytest", Options("--junitxml --junit-xml")),
    ("jest, vitest", Options("--outputFile")),
    ("pg_dump, pg_dumpall", Options("-f --file")),
    ("mysqldump, mariadb-dump", Options("-r --result-file")),
    ("mongodump, mongoexport", Options("-o --out")),
    ("venv, virtualenv, uv venv", Operand("-p --python --prompt")),
    ("cargo new, cargo init", Operand("--name --edition --vcs --registry")),
    ("uv init, poetry new", Operand("-p --python --name --description --vcs --build-backend --readme")),
    ("django-admin startapp, django-admin startproject", Operand("-e -n -x --template --extension --name --exclude")),
    ("helm create", Operand("-p --starter")),
    ("mix new", Operand("--app --module")),
    ("ffmpeg, magick convert, convert", LastFile),
    ("protoc, grpc_tools.protoc", Protobuf),
    ("go build", Go),
];

const INERT: &str = "--help --dry-run --noEmit";

pub fn effects(name: &str, words: &[Word]) -> Option<Effects> {
    let (words, output) =
        GENERATORS.iter().find_map(|(commands, output)| Some((after_command(commands, name, words)?, output)))?;
    let is_inert = Args::whole_words(words, "").has(INERT);
    // These lay their output out like their input, so `.` says nothing of where it lands.
    let named = outputs(output, words).into_iter().filter(|path| !is_inert && !matches!(&*path.text, "." | "./"));
    Some(Effects::default().with(Write, named))
}

/// Their options are too many to list, so none is read as a cluster: `-Wformat` and `-uroot` name no file.
fn outputs(output: &Output, words: &[Word]) -> Vec<Word> {
    match output {
        Options(options) => Args::whole_words(words, options).values(options).cloned().collect(),
        Operand(valued) => Vec::from_iter(Args::whole_words(words, valued).operands.pop()),
        LastFile => match words {
            [.., before, last] if before.text != "-i" && looks_like_file(last) => vec![last.clone()],
            _ => Vec::new(),
        },
        Protobuf => words.iter().filter_map(protobuf_folder).collect(),
        Go => {
            let args = Args::whole_words(words, "-o -C");
            Vec::from_iter(args.value("-o").filter(|_| !args.has("-n")).map(|file| within(args.value("-C"), file)))
        }
    }
}

fn protobuf_folder(word: &Word) -> Option<Word> {
    let (_, value) = word.text.split_once('=').filter(|(name, _)| name.starts_with("--") && name.ends_with("_out"))?;
    // A single letter before the colon is a Windows drive.
    let folder = value.split_once(':').filter(|(settings, _)| settings.len() != 1).map_or(value, |(_, folder)| folder);
    Some(part(word, folder))
}
