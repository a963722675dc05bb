//! Random repository states and random commands. Each line that is written is unique, so that it can be followed.

use fastrand::Rng;

const TRACKED: [&str; 7] = ["a.txt", "b.txt", "src/c.py", "src/d e.py", "src/deep/f.py", "docs/g.md", "build/make.sh"];
const UNTRACKED: [&str; 6] =
    ["notes.md", "src/new.py", "drafts/é.md", "drafts/h.md", "src/build/plan.py", "docs/.hidden"];
const IGNORED: [&str; 2] = [".env", "data/rows.csv"];
const OWN: [&str; 3] = ["scratch/x.py", "scratch/y/z.py", "try.txt"];
const FOLDERS: [&str; 9] = ["src", "src/deep", "docs", "build", "drafts", "data", "dist", "scratch", "src/build"];
const BRANCHES: [&str; 6] = ["merged", "squashed", "pushed", "unmerged", "own", "missing"];
const REVISIONS: [&str; 6] = ["HEAD", "HEAD", "HEAD~1", "origin/main", "unmerged", "pushed"];

pub struct Generator {
    random: Rng,
    lines: u32,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), lines: 0 }
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    fn one(&mut self, choices: &[&str]) -> String {
        choices[self.random.usize(..choices.len())].to_owned()
    }

    /// Fills in `«file»` and the like, each with a choice of its own.
    fn fill(&mut self, template: &str, author: &str) -> String {
        let mut filled = String::new();
        for (index, piece) in template.split(['«', '»']).enumerate() {
            filled += &match piece {
                _ if index % 2 == 0 => piece.to_owned(),
                "tracked" => format!("'{}'", self.one(&TRACKED)),
                "own" => self.one(&OWN),
                "file" => format!("'{}'", self.one(&[&TRACKED[..], &UNTRACKED, &IGNORED, &OWN].concat())),
                "folder" => self.one(&FOLDERS),
                "branch" => self.one(&BRANCHES),
                "revision" => self.one(&REVISIONS),
                _ => {
                    self.lines += 1;
                    format!("{author}-{}", self.lines)
                }
            };
        }
        filled
    }

    fn pick(&mut self, templates: &[&str], author: &str) -> String {
        let template = self.one(templates);
        self.fill(&template, author)
    }

    /// Shell text that makes a repository with the person's work in it.
    pub fn state(&mut self) -> String {
        let mut steps = vec![
            "rm -r .git; git init -q -b main; mkdir -p src/deep docs build".to_owned(),
            "printf '.env\\ndata/\\ndist/\\n' > .gitignore".to_owned(),
        ];
        steps.extend(TRACKED.map(|file| format!("echo «line» > '{file}'")));
        steps.push("git add -A; git commit -qm first; git branch merged".into());
        let on_branch =
            |name, file| format!("git switch -qc {name}; echo «line» >> {file}; git commit -qam 1; git switch -q main");
        if self.chance(50) {
            steps.push(on_branch("squashed", "docs/g.md"));
            steps.push(
                "echo «line» >> b.txt; git commit -qam 2; git merge -q --squash squashed; git commit -qm 3".into(),
            );
        }
        steps.push("echo «line» >> a.txt; git commit -qam second; git update-ref refs/remotes/origin/main main".into());
        if self.chance(50) {
            steps.push(on_branch("pushed", "src/c.py") + "; git update-ref refs/remotes/origin/pushed pushed");
        }
        if self.chance(50) {
            steps.push(on_branch("unmerged", "b.txt"));
        }
        if self.chance(25) {
            steps.push("echo «line» >> «tracked»; git commit -qam unpushed".into());
        }
        for _ in 0..self.random.usize(..4).saturating_sub(1) {
            steps.push(self.one(&["echo «line» >> «tracked»; git stash -q", "echo «line» > kept.md; git stash -qu"]));
        }
        let untidiness = self.random.u8(..3) * 15;
        for file in TRACKED {
            let edits = [
                "echo «line» >> FILE",
                "echo «line» > FILE; chmod +x FILE",
                "echo «line» >> FILE; git add FILE",
                "echo «line» > FILE; git add FILE; echo «line» > FILE",
                "rm FILE",
            ];
            if self.chance(untidiness) {
                steps.push(self.one(&edits).replace("FILE", &format!("'{file}'")));
            }
        }
        for file in UNTRACKED.into_iter().chain(IGNORED) {
            if self.chance(untidiness * 2) {
                steps.push(format!("mkdir -p \"$(dirname '{file}')\"; echo «line» > '{file}'"));
                steps.extend((self.chance(15) && !IGNORED.contains(&file)).then(|| format!("git add '{file}'")));
            }
        }
        steps.push("mkdir -p dist src/__pycache__; echo made > dist/a.js; echo made > src/__pycache__/c.pyc".into());
        self.fill(&steps.join("\n"), "old")
    }

    /// What the agent does before the command that is judged.
    pub fn earlier_calls(&mut self) -> Vec<String> {
        let templates = [
            "mkdir -p scratch/y; echo «line» > «own»",
            "mkdir -p scratch/y; echo «line» > «own»; echo «line» > «own»",
            "echo «line» >> «tracked»",
            "echo «line» >> «tracked»",
            "echo «line» >> «file»",
            "sed -i.tmp '$a\\\n«line»' «file»",
            "mkdir -p scratch/y; mv -n «file» «own»",
            "mkdir -p scratch/y; cp -n «file» «own»",
            "git add -A",
            "git stash -q",
            "git stash pop -q",
            "git reset -q --soft HEAD~1",
            "git switch -qc own && echo «line» > own.txt && git add own.txt && git commit -qm own && git switch -q main",
        ];
        (0..self.random.usize(..6)).map(|_| self.pick(&templates, "new")).collect()
    }

    /// What the person does while the agent waits.
    pub fn interlude(&mut self) -> Option<String> {
        self.chance(10).then(|| self.fill("echo «line» >> «tracked»", "old"))
    }

    pub fn command(&mut self) -> String {
        let first = self.pick(COMMANDS, "new");
        if self.chance(85) {
            first
        } else {
            format!("{first}{} {}", self.one(&[";", " &&"]), self.pick(COMMANDS, "new"))
        }
    }
}

const COMMANDS: &[&str] = &[
    "rm «file»",
    "rm -f «file» «file»",
    "rm -rf «folder»",
    "rm -rf «folder»",
    "rm -r «folder»/*",
    "rm -f *.md src/*.py",
    "(cd src && rm -rf deep build)",
    "find «folder» -name '*.py' -delete",
    "find «folder» -type f | xargs rm -f",
    "for f in drafts/*; do rm \"$f\"; done",
    "echo «line» > «file»",
    ": > «file»",
    "echo «line» | tee «file»",
    "echo «line» >> «file»",
    "cp «file» «file»",
    "mv «file» «file»",
    "mv «file» moved.txt",
    "cp «file» saved.txt",
    "rm -f moved.txt",
    "cp -R docs/. drafts",
    "sort a.txt > a.txt",
    "sort a.txt > sorted.txt && mv sorted.txt a.txt",
    "git reset --hard",
    "git reset --hard",
    "git reset --hard «revision»",
    "git reset -q",
    "git checkout -- «tracked»",
    "git checkout «tracked»",
    "git checkout .",
    "git checkout «revision» -- «folder»",
    "git checkout -f",
    "git checkout -f «branch»",
    "git checkout «branch»",
    "git switch --discard-changes main",
    "git restore «tracked»",
    "git restore .",
    "git restore --staged «tracked»",
    "git restore --staged --worktree «folder»",
    "git restore --source «revision» «tracked»",
    "git checkout-index -af",
    "git diff | git apply -R",
    "git archive HEAD | tar -x",
    "git show HEAD:b.txt > b.txt",
    "git rm -rf «folder»",
    "git rm -f «tracked»",
    "git clean -f",
    "git clean -fd",
    "git clean -fdx",
    "git clean -fdX",
    "git clean -fd «folder»",
    "git -C src clean -fdx",
    "git stash",
    "git stash pop",
    "git stash drop",
    "git stash drop 'stash@{1}'",
    "git stash clear",
    "git branch -D «branch»",
    "git branch -D «branch» «branch»",
    "git branch -f «branch» main",
    "git checkout -B «branch» main",
    // Staging a file again edits its staged version, so only new files are added.
    "git ls-files -z --others --exclude-standard | xargs -0r git add",
    "rm -rf scratch",
    "rm -rf scratch try.txt",
    "rm «own»",
];
