//! The usual functions by which inline code runs a command or touches a file.

use super::Language::{self, JavaScript, Perl, Php, Python, Ruby};
use crate::Access::{self, Delete, Read, Write};

#[derive(Clone, Copy)]
pub enum Does {
    /// To its first argument.
    File(Access),
    /// To its first argument and all below it.
    Tree(Access),
    /// To each argument.
    Files(Access),
    Trees(Access),
    /// Writes its second argument to its first.
    Save,
    Append,
    /// Reads or writes, by the mode in its second argument.
    Open,
    PerlOpen,
    Duplicate {
        recursive: bool,
    },
    Move,
    Link,
    /// Runs a shell command, or a list of words.
    Shell,
    /// Runs a program, with a list of arguments.
    Spawn,
    ChangeFolder,
    /// Gives the path that its arguments make.
    Path,
    Glob,
    /// Reads the file that it is given, by default `.env`.
    EnvValues,
    /// Loads such a file without showing it, and gives its path for the sake of `.parsed`.
    EnvConfig,
    Gives(&'static str),
    Variable,
    Import,
    Split,
}

use Does::{
    Append, ChangeFolder, Duplicate, EnvConfig, EnvValues, File, Files, Gives, Glob, Import, Link, Move, Open, Path,
    PerlOpen, Save, Shell, Spawn, Split, Tree, Trees, Variable,
};

const PYTHON: &[(&[&str], Does)] = &[
    (&["open", "io.open", "codecs.open", "gzip.open"], Open),
    (&["dotenv.dotenv_values"], EnvValues),
    (
        &["pandas.read_csv", "pandas.read_json", "pandas.read_table", "pandas.read_excel", "pandas.read_parquet"],
        File(Read),
    ),
    (&["fileinput.input", "toml.load", "numpy.loadtxt"], File(Read)),
    (&["numpy.save", "numpy.savez", "numpy.savetxt", "cv2.imwrite"], File(Write)),
    (&["os.mkdir", "os.makedirs", "os.chmod", "os.chown", "os.truncate"], File(Write)),
    (&["os.remove", "os.unlink", "os.rmdir", "os.removedirs"], File(Delete)),
    (&["shutil.rmtree"], Tree(Delete)),
    (&["shutil.copy", "shutil.copy2", "shutil.copyfile"], Duplicate { recursive: false }),
    (&["shutil.copytree"], Duplicate { recursive: true }),
    (&["shutil.move", "os.rename", "os.renames", "os.replace"], Move),
    (&["os.symlink", "os.link", "urllib.request.urlretrieve", "torch.save", "joblib.dump"], Link),
    (
        &[
            "os.system",
            "os.popen",
            "subprocess.run",
            "subprocess.call",
            "subprocess.check_call",
            "subprocess.check_output",
        ],
        Shell,
    ),
    (&["subprocess.Popen", "subprocess.getoutput", "subprocess.getstatusoutput"], Shell),
    (&["os.chdir"], ChangeFolder),
    (
        &[
            "Path",
            "pathlib.Path",
            "str",
            "os.fspath",
            "os.path.join",
            "os.path.expanduser",
            "os.path.abspath",
            "os.path.realpath",
        ],
        Path,
    ),
    (&["glob.glob", "glob.iglob"], Glob),
    (&["Path.home", "pathlib.Path.home"], Gives("~")),
    (&["Path.cwd", "pathlib.Path.cwd", "os.getcwd"], Gives(".")),
    (&["os.getenv", "os.environ.get"], Variable),
    (&["__import__"], Import),
    (&["shlex.split"], Split),
];

/// Named without their module and without `Sync`.
const JAVASCRIPT: &[(&[&str], Does)] = &[
    (&["open"], Open),
    (&["readFile", "createReadStream", "readTextFile", "readJson", "Bun.file"], File(Read)),
    (&["appendFile"], Append),
    (&["writeFile", "writeTextFile", "outputFile", "Bun.write"], Save),
    (&["createWriteStream", "mkdir", "truncate", "chmod", "writeJson", "ensureDir"], File(Write)),
    (&["rm", "rmdir", "unlink", "remove"], File(Delete)),
    (&["rimraf", "rimraf.sync", "emptyDir"], Tree(Delete)),
    (&["copyFile", "cp", "copy"], Duplicate { recursive: false }),
    (&["rename", "move"], Move),
    (&["symlink", "link"], Link),
    (&["exec"], Shell),
    (&["spawn", "execFile", "Bun.spawn"], Spawn),
    (&["process.chdir"], ChangeFolder),
    (&["path.join", "path.resolve", "path.normalize", "join", "resolve"], Path),
    (&["os.homedir", "homedir"], Gives("~")),
    (&["process.cwd"], Gives(".")),
    (&["dotenv.config"], EnvConfig),
    (&["require", "import"], Import),
];
const JAVASCRIPT_MODULES: &[&str] = &["fs.promises.", "fs.", "fs/promises.", "fs-extra.", "child_process.", "Deno."];

const RUBY: &[(&[&str], Does)] = &[
    (&["open", "File.open", "File.new"], Open),
    (
        &[
            "File.read",
            "File.readlines",
            "File.foreach",
            "File.binread",
            "IO.read",
            "IO.readlines",
            "IO.foreach",
            "YAML.load_file",
        ],
        File(Read),
    ),
    (&["File.write", "File.binwrite", "IO.write"], Save),
    (&["FileUtils.touch", "FileUtils.mkdir", "FileUtils.mkdir_p", "Dir.mkdir"], File(Write)),
    (&["File.delete", "File.unlink", "FileUtils.rm", "FileUtils.rm_f", "Dir.rmdir"], Files(Delete)),
    (
        &["FileUtils.rm_r", "FileUtils.rm_rf", "FileUtils.rmtree", "FileUtils.remove_dir", "FileUtils.remove_entry"],
        Tree(Delete),
    ),
    (&["FileUtils.cp", "FileUtils.copy"], Duplicate { recursive: false }),
    (&["FileUtils.cp_r"], Duplicate { recursive: true }),
    (&["File.rename", "FileUtils.mv", "FileUtils.move"], Move),
    (&["system", "exec", "spawn", "IO.popen", "Open3.capture2", "Open3.capture3"], Shell),
    (&["Dir.chdir"], ChangeFolder),
    (&["File.join", "File.expand_path"], Path),
    (&["Dir.glob"], Glob),
];

const PERL: &[(&[&str], Does)] = &[
    (&["open"], PerlOpen),
    (&["read_file"], File(Read)),
    (&["mkdir", "make_path"], File(Write)),
    (&["unlink", "rmdir"], Files(Delete)),
    (&["rmtree", "remove_tree", "File.Path.rmtree", "File.Path.remove_tree"], Trees(Delete)),
    (&["copy"], Duplicate { recursive: false }),
    (&["rename", "move"], Move),
    (&["system", "exec"], Shell),
    (&["chdir"], ChangeFolder),
    (&["glob"], Glob),
];

const PHP: &[(&[&str], Does)] = &[
    (&["fopen"], Open),
    (&["file_get_contents", "file", "readfile", "parse_ini_file"], File(Read)),
    (&["file_put_contents"], Save),
    (&["mkdir", "touch", "chmod"], File(Write)),
    (&["unlink", "rmdir"], File(Delete)),
    (&["copy"], Duplicate { recursive: false }),
    (&["rename"], Move),
    (&["system", "exec", "shell_exec", "passthru", "popen"], Shell),
    (&["chdir"], ChangeFolder),
    (&["getenv"], Variable),
];

/// The methods of a Python `Path`, which is their first argument here.
const PATH_METHODS: &[(&[&str], Does)] = &[
    (&["open"], Open),
    (&["read_text", "read_bytes"], File(Read)),
    (&["write_text", "write_bytes"], Save),
    (&["touch", "mkdir", "chmod", "symlink_to"], File(Write)),
    (&["unlink", "rmdir"], File(Delete)),
    (&["rename"], Move),
    (&["expanduser", "resolve", "absolute", "joinpath", "as_posix"], Path),
    (&["split"], Split),
];

/// Python methods that take a path, whatever they are called on: a data frame, a figure, a parser of settings.
const METHODS_WITH_A_PATH: &[(&[&str], Does)] = &[
    (&["read"], File(Read)),
    (
        &["to_csv", "to_json", "to_parquet", "to_excel", "to_pickle", "to_feather", "to_html", "to_markdown"],
        File(Write),
    ),
    (&["write_csv", "write_parquet", "savefig"], File(Write)),
];

pub fn function(language: Language, name: &str) -> Option<Does> {
    match language {
        Python => look_up(PYTHON, name).or_else(|| method_with_a_path(name.rsplit_once('.')?.1)),
        JavaScript => {
            let name = JAVASCRIPT_MODULES.iter().find_map(|module| name.strip_prefix(module)).unwrap_or(name);
            look_up(JAVASCRIPT, name.strip_suffix("Sync").unwrap_or(name))
        }
        Ruby => look_up(RUBY, name),
        Perl => look_up(PERL, name),
        Php => look_up(PHP, name),
    }
}

pub fn path_method(name: &str) -> Option<Does> {
    look_up(PATH_METHODS, name)
}

pub fn method_with_a_path(name: &str) -> Option<Does> {
    look_up(METHODS_WITH_A_PATH, name)
}

fn look_up(table: &[(&[&str], Does)], name: &str) -> Option<Does> {
    table.iter().find(|(names, _)| names.contains(&name)).map(|&(_, does)| does)
}
