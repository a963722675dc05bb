//! The programs that run their arguments, and how each is called. Lists of options are written with spaces.

use super::options::Valued::{self, AllBut, Only};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// A builtin, so that `command cd x` moves the shell.
    ThisShell,
    Child,
    /// A child, after the wrapper has installed or loaded whatever the project asks for.
    Toolchain,
    /// Another machine or a container. The wrapper is listed too. The standard guests know these by name
    /// (`common::paths`).
    Elsewhere,
}

/// What follows the wrapper's own options and operands.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Command,
    /// A command whose name may carry a version, as in `rimraf@5`.
    Package,
    /// Words that are joined into a script.
    Script,
    /// Nothing: it starts a shell.
    Login,
}

pub struct Wrapper {
    /// The program, with any subcommands.
    pub calls: &'static [&'static str],
    pub valued: Valued,
    /// How many operands come before the command.
    pub operands: usize,
    /// If not empty, the command is what follows the first of these words.
    pub after: &'static str,
    pub takes: Takes,
    pub place: Place,
    /// It runs the command once, and ends with its status.
    pub waits: bool,
    /// Options with which it does not wait.
    pub detach: &'static str,
    /// Options with which it runs nothing.
    pub idle: &'static str,
    /// Options with which it starts a shell if it has no command.
    pub shell: &'static str,
    /// Options whose value is a script.
    pub script: &'static str,
    /// Options whose value holds the command's first words.
    pub split: &'static str,
    /// Options whose value is the directory to run in.
    pub chdir: &'static str,
    /// Options with which it runs in a directory that is not named.
    pub wander: &'static str,
    /// Options whose value is a file that it reads, or writes.
    pub reads: &'static str,
    pub writes: &'static str,
}

const PLAIN: Wrapper = Wrapper {
    calls: &[],
    valued: Only(""),
    operands: 0,
    after: "",
    takes: Takes::Command,
    place: Place::Child,
    waits: true,
    detach: "",
    idle: "",
    shell: "",
    script: "",
    split: "",
    chdir: "",
    wander: "",
    reads: "",
    writes: "",
};
const BUILTIN: Wrapper = Wrapper { place: Place::ThisShell, ..PLAIN };
const TOOLCHAIN: Wrapper = Wrapper { place: Place::Toolchain, ..PLAIN };
const ELSEWHERE: Wrapper = Wrapper { place: Place::Elsewhere, ..PLAIN };

pub static WRAPPERS: &[Wrapper] = &[
    Wrapper { calls: &["command"], idle: "-v -V", ..BUILTIN },
    Wrapper { calls: &["builtin", "noglob", "nocorrect"], ..BUILTIN },
    Wrapper { calls: &["exec"], valued: Only("-a"), ..BUILTIN },
    Wrapper { calls: &["nohup", "busybox", "toybox", "chronic", "unbuffer", "cross-env", "winpty"], ..PLAIN },
    Wrapper { calls: &["setsid", "coproc"], waits: false, ..PLAIN },
    Wrapper {
        calls: &["sudo"],
        valued: Only(
            "-u -g -h -p -r -t -C -D -R -T -U --user --group --host --prompt --role --type --close-from --chdir \
             --chroot --command-timeout --other-user",
        ),
        idle: "-e -l -v -V -K --edit --list --validate",
        shell: "-s -i --shell --login",
        detach: "-b --background",
        chdir: "-D --chdir",
        wander: "-i --login",
        ..PLAIN
    },
    Wrapper { calls: &["doas"], valued: Only("-u -C -a"), idle: "-C -L", shell: "-s", ..PLAIN },
    Wrapper { calls: &["pkexec", "run0", "runuser"], valued: Only("-u -g -c --user --group"), script: "-c", ..PLAIN },
    Wrapper {
        calls: &["su"],
        valued: Only("-c -s -g -G -w --command --shell --group"),
        operands: 1,
        takes: Takes::Login,
        script: "-c --command",
        wander: "- -l --login",
        ..PLAIN
    },
    Wrapper { calls: &["gosu", "su-exec", "taskset", "chrt"], operands: 1, idle: "-p", ..PLAIN },
    Wrapper {
        calls: &["env"],
        valued: Only("-u -C -S -P -a --unset --chdir --split-string --argv0"),
        chdir: "-C --chdir",
        split: "-S --split-string",
        ..PLAIN
    },
    Wrapper { calls: &["nice"], valued: Only("-n --adjustment"), ..PLAIN },
    Wrapper { calls: &["ionice"], valued: Only("-c -n --class --classdata"), idle: "-p -P -u --pid", ..PLAIN },
    Wrapper { calls: &["stdbuf"], valued: Only("-i -o -e --input --output --error"), ..PLAIN },
    Wrapper { calls: &["caffeinate"], valued: Only("-t -w"), ..PLAIN },
    Wrapper { calls: &["xvfb-run"], valued: Only("-s -n -e -f -w --server-args --server-num"), ..PLAIN },
    Wrapper { calls: &["time", "gtime"], valued: Only("-f -o --format --output"), writes: "-o --output", ..PLAIN },
    Wrapper { calls: &["strace", "ltrace"], valued: Only("-a -e -o -p -s -u -E -P"), writes: "-o", ..PLAIN },
    Wrapper { calls: &["timeout", "gtimeout"], valued: Only("-k -s --kill-after --signal"), operands: 1, ..PLAIN },
    Wrapper { calls: &["watch"], valued: Only("-n -q --interval"), takes: Takes::Script, waits: false, ..PLAIN },
    Wrapper { calls: &["script"], valued: Only("-c --command"), operands: 1, script: "-c --command", ..PLAIN },
    Wrapper {
        calls: &["tmux new-session", "tmux new", "tmux new-window", "tmux split-window"],
        valued: Only("-c -e -f -l -n -s -t -x -y -F -L -S"),
        takes: Takes::Script,
        waits: false,
        chdir: "-c",
        ..PLAIN
    },
    Wrapper {
        calls: &["flock"],
        valued: Only("-w -E -c --timeout --wait --conflict-exit-code --command"),
        operands: 1,
        script: "-c --command",
        ..PLAIN
    },
    Wrapper {
        calls: &["npx", "bunx", "pnpx", "bun x", "npm exec", "npm x", "yarn exec", "yarn dlx"],
        valued: Only("-p -c -w --package --call --workspace --prefix --cwd --registry --cache"),
        takes: Takes::Package,
        script: "-c --call",
        chdir: "--cwd",
        ..TOOLCHAIN
    },
    Wrapper {
        calls: &["pnpm exec", "pnpm dlx"],
        valued: Only("-C -F --dir --filter --package"),
        takes: Takes::Package,
        chdir: "-C --dir",
        ..TOOLCHAIN
    },
    Wrapper {
        calls: &["uv run", "uv tool run", "uvx", "pipx run"],
        valued: Only(
            "-p -w --python --with --with-editable --with-requirements --from --spec --project --directory --package \
             --extra --group --only-group --no-group --env-file --index --index-url --default-index --cache-dir",
        ),
        takes: Takes::Package,
        chdir: "--directory",
        ..TOOLCHAIN
    },
    Wrapper {
        calls: &["poetry run", "pipenv run", "pdm run", "hatch run", "rye run", "pixi run"],
        valued: Only("-C -P -e --directory --project --environment"),
        chdir: "-C --directory",
        ..TOOLCHAIN
    },
    Wrapper {
        calls: &["conda run", "mamba run", "micromamba run"],
        valued: Only("-n -p --name --prefix --cwd"),
        chdir: "--cwd",
        ..TOOLCHAIN
    },
    Wrapper { calls: &["bundle exec", "rbenv exec", "pyenv exec", "asdf exec", "composer exec"], ..TOOLCHAIN },
    Wrapper { calls: &["direnv exec", "rustup run"], operands: 1, ..TOOLCHAIN },
    Wrapper {
        calls: &[
            "mise exec",
            "mise x",
            "dotenv",
            "dotenvx run",
            "op run",
            "doppler run",
            "aws-vault exec",
            "devbox run",
            "lerna exec",
        ],
        after: "--",
        ..TOOLCHAIN
    },
    Wrapper { calls: &["nix develop", "nix shell"], after: "-c --command", ..TOOLCHAIN },
    Wrapper {
        calls: &["nix-shell"],
        valued: Only("--run --command"),
        // Its script may follow a list of packages.
        operands: 64,
        script: "--run --command",
        ..TOOLCHAIN
    },
    Wrapper { calls: &["sshpass"], valued: Only("-p -f -d -P"), ..PLAIN },
    Wrapper {
        calls: &["ssh"],
        valued: Only("-b -B -c -D -e -E -F -i -I -J -l -L -m -o -O -p -P -Q -R -S -w -W"),
        operands: 1,
        takes: Takes::Script,
        detach: "-f",
        idle: "-N -G -O -W",
        ..ELSEWHERE
    },
    Wrapper {
        calls: &["gcloud compute ssh", "vagrant ssh", "fly ssh console", "flyctl ssh console"],
        valued: Only("-a -c -u -C --app --command --project --user --zone"),
        operands: 1,
        script: "-c -C --command",
        idle: "--dry-run",
        ..ELSEWHERE
    },
    Wrapper {
        calls: &["heroku run", "adb shell"],
        valued: Only("-a -r -s --app --remote --size"),
        takes: Takes::Script,
        ..ELSEWHERE
    },
    Wrapper { calls: &["chroot"], operands: 1, ..ELSEWHERE },
    Wrapper {
        calls: &[
            "docker exec",
            "docker run",
            "docker container exec",
            "docker container run",
            "docker compose exec",
            "docker compose run",
            "docker-compose exec",
            "docker-compose run",
            "podman exec",
            "podman run",
            "nerdctl exec",
            "nerdctl run",
        ],
        valued: AllBut(
            "-d -i -t -T -P -q -D --detach --interactive --tty --no-tty --no-TTY --rm --init --privileged --read-only \
             --publish-all --quiet --no-deps --service-ports --use-aliases --build --remove-orphans --quiet-pull \
             --no-healthcheck --oom-kill-disable --sig-proxy --debug --tls --tlsverify --compatibility --help",
        ),
        operands: 1,
        split: "--entrypoint",
        detach: "-d --detach",
        ..ELSEWHERE
    },
    Wrapper {
        calls: &["kubectl exec", "kubectl run", "kubectl debug", "oc exec"],
        valued: AllBut("-i -t -q --stdin --tty --quiet --rm --command --attach --insecure-skip-tls-verify --help"),
        after: "--",
        ..ELSEWHERE
    },
];
