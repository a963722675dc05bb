//! What each stack's files say about how to test, lint and build it.

use serde_json::Value;
use tenter_sdk::prelude::*;

use crate::packages::Package;

type Detected = Result<Option<Stack>>;

pub const ALL: [fn(&Package<'_>) -> Detected; 13] =
    [rust, node, python, go, maven, gradle, sbt, dotnet, php, ruby, make, just, django];
const PURPOSES: [&str; 3] = ["test", "lint", "build"];

pub struct Stack {
    pub name: String,
    /// In the order of [`PURPOSES`]; empty where the project has none.
    commands: [String; 3],
}

impl Stack {
    fn new(name: &str, commands: [impl Into<String>; 3]) -> Self {
        Self { name: name.into(), commands: commands.map(Into::into) }
    }

    pub fn commands(&self) -> String {
        let known = PURPOSES.iter().zip(&self.commands).filter(|(_, command)| !command.is_empty());
        let known = Vec::from_iter(known.map(|(purpose, command)| format!("{purpose} `{command}`")));
        if known.is_empty() { String::new() } else { format!(": {}", known.join(", ")) }
    }
}

/// The first whose condition holds, or nothing.
fn first<'a>(choices: &[(bool, &'a str)]) -> &'a str {
    choices.iter().find(|(holds, _)| *holds).map_or("", |(_, text)| text)
}

/// The command for the first of these scripts that a `package.json` or `composer.json` has.
fn script(manifest: &Value, runner: &str, names: &[&str]) -> Option<String> {
    // `npm init` writes a test script that only fails.
    let is_real = |script: &Value| script.as_str().is_none_or(|text| !text.contains("no test specified"));
    let name = names.iter().find(|&&name| manifest["scripts"].get(name).is_some_and(is_real))?;
    Some(format!("{runner} {name}"))
}

fn rust(package: &Package<'_>) -> Detected {
    let is_workspace = |package: Package<'_>| package.text("Cargo.toml").lines().any(|it| it.starts_with("[workspace"));
    if !package.has("Cargo.toml") || (package.above().any(is_workspace) && !is_workspace(*package)) {
        return Ok(None);
    }
    let all = if is_workspace(*package) { " --workspace" } else { "" };
    Ok(Some(Stack::new("Rust", ["test", "clippy", "build"].map(|verb| format!("cargo {verb}{all}")))))
}

fn node(package: &Package<'_>) -> Detected {
    const LOCKS: [(&str, &str); 5] = [
        ("pnpm", "pnpm-lock.yaml"),
        ("yarn", "yarn.lock"),
        ("bun", "bun.lock*"),
        ("npm", "package-lock.json"),
        ("pnpm", "pnpm-workspace.yaml"),
    ];
    if !package.has("package.json") {
        return Ok(None);
    }
    let manifest = package.json("package.json")?;
    let manager = package.upward().find_map(|folder| {
        let declared = folder.json("package.json").unwrap_or_default();
        let declared = declared["packageManager"].as_str().unwrap_or_default();
        let named = LOCKS.iter().find(|(name, _)| declared.starts_with(name));
        named.or(LOCKS.iter().find(|(_, lock)| folder.has(lock))).map(|(name, _)| *name)
    });
    let manager = manager.unwrap_or("npm");
    let run = |names: &[&str]| script(&manifest, &format!("{manager} run"), names).unwrap_or_default();
    // `bun test` is Bun's own runner, and not the script.
    let test = script(&manifest, manager, &["test"]).filter(|_| manager != "bun");
    let commands = [test.unwrap_or(run(&["test", "test:unit"])), run(&["lint", "check", "typecheck"]), run(&["build"])];
    let language = if package.has("tsconfig.json") { "TypeScript, " } else { "" };
    Ok(Some(Stack::new(&format!("Node ({language}{manager})"), commands)))
}

const PYTHON_FILES: &str = "{pyproject.toml,setup.py,setup.cfg,requirements*.txt,Pipfile}";

fn python(package: &Package<'_>) -> Detected {
    if !package.has(PYTHON_FILES) {
        return Ok(None);
    }
    let text = package.text(PYTHON_FILES);
    let uses = |tool: &str, files: &str| {
        package.has(files) || text.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == tool)
    };
    let runner = python_runner(package);
    let run = |command: &str| if command.is_empty() { String::new() } else { format!("{runner}{command}") };
    let test = first(&[
        (uses("pytest", "{pytest.ini,conftest.py}"), "pytest"),
        (package.has("tox.ini"), "tox"),
        (!package.has("manage.py"), "python -m unittest"),
    ]);
    let lint = first(&[
        (uses("ruff", "{ruff.toml,.ruff.toml}"), "ruff check ."),
        (uses("flake8", ".flake8"), "flake8"),
        (uses("mypy", "mypy.ini"), "mypy ."),
    ]);
    let build = match runner {
        _ if !text.contains("[build-system]") && !package.has("setup.py") => String::new(),
        "" | "pipenv run " => run("python -m build"),
        _ => runner.replace("run ", "build"),
    };
    Ok(Some(Stack::new("Python", [run(test), run(lint), build])))
}

fn python_runner(package: &Package<'_>) -> &'static str {
    let uses = |lock, table| package.upward().any(|it| it.has(lock)) || package.text("pyproject.toml").contains(table);
    first(&[
        (uses("uv.lock", "[tool.uv"), "uv run "),
        (uses("poetry.lock", "[tool.poetry"), "poetry run "),
        (uses("pdm.lock", "[tool.pdm]"), "pdm run "),
        (package.has("Pipfile"), "pipenv run "),
    ])
}

fn django(package: &Package<'_>) -> Detected {
    let test = || format!("{}python manage.py test", python_runner(package));
    Ok(package.has("manage.py").then(|| Stack::new("Django", [&*test(), "", ""])))
}

fn go(package: &Package<'_>) -> Detected {
    let lint = if package.upward().any(|it| it.has(".golangci.*")) { "golangci-lint run" } else { "go vet ./..." };
    Ok(package.has("go.mod").then(|| Stack::new("Go", ["go test ./...", lint, "go build ./..."])))
}

/// Whether this is the topmost folder with such a file, from which its modules are built too.
fn leads(package: &Package<'_>, pattern: &str) -> bool {
    package.has(pattern) && !package.above().any(|folder| folder.has(pattern))
}

fn maven(package: &Package<'_>) -> Detected {
    if !leads(package, "pom.xml") {
        return Ok(None);
    }
    let (tool, pom) = (if package.has("mvnw") { "./mvnw" } else { "mvn" }, package.text("pom.xml"));
    let lint = ["spotless", "checkstyle"].iter().find(|&&plugin| pom.contains(plugin));
    let lint = lint.map(|plugin| format!("{tool} {plugin}:check")).unwrap_or_default();
    Ok(Some(Stack::new("JVM (Maven)", [format!("{tool} test"), lint, format!("{tool} package")])))
}

fn gradle(package: &Package<'_>) -> Detected {
    let tool = if package.has("gradlew") { "./gradlew" } else { "gradle" };
    let commands = ["test", "check", "build"].map(|task| format!("{tool} {task}"));
    Ok(leads(package, "{build,settings}.gradle*").then(|| Stack::new("JVM (Gradle)", commands)))
}

fn sbt(package: &Package<'_>) -> Detected {
    Ok(leads(package, "build.sbt").then(|| Stack::new("JVM (sbt)", ["sbt test", "", "sbt compile"])))
}

fn dotnet(package: &Package<'_>) -> Detected {
    let commands = ["dotnet test", "dotnet format --verify-no-changes", "dotnet build"];
    Ok(leads(package, "*.{sln,slnx,csproj,fsproj,vbproj}").then(|| Stack::new(".NET (C#, F# or VB)", commands)))
}

fn php(package: &Package<'_>) -> Detected {
    if !package.has("composer.json") {
        return Ok(None);
    }
    let manifest = package.json("composer.json")?;
    let needs = |name: &str| ["require", "require-dev"].iter().any(|table| manifest[table].get(name).is_some());
    let test = first(&[
        (package.has("artisan"), "php artisan test"),
        (needs("pestphp/pest"), "vendor/bin/pest"),
        (needs("phpunit/phpunit") || package.has("phpunit.xml*"), "vendor/bin/phpunit"),
    ]);
    let lint = first(&[
        (needs("phpstan/phpstan"), "vendor/bin/phpstan analyse"),
        (needs("laravel/pint"), "vendor/bin/pint --test"),
        (needs("squizlabs/php_codesniffer"), "vendor/bin/phpcs"),
    ]);
    let run = |name, usual: &str| script(&manifest, "composer", &[name]).unwrap_or(usual.into());
    Ok(Some(Stack::new("PHP", [run("test", test), run("lint", lint), run("build", "")])))
}

fn ruby(package: &Package<'_>) -> Detected {
    const FILES: &str = "{Gemfile,*.gemspec}";
    if !package.has(FILES) {
        return Ok(None);
    }
    let gems = package.text(FILES).replace('\'', "\"");
    let test = first(&[
        (package.has(".rspec") || gems.contains("\"rspec"), "bundle exec rspec"),
        (gems.contains("\"rails\""), "bin/rails test"),
        (true, "bundle exec rake test"),
    ]);
    let lint = first(&[
        (gems.contains("\"standard\""), "bundle exec standardrb"),
        (package.has(".rubocop.yml") || gems.contains("\"rubocop"), "bundle exec rubocop"),
    ]);
    Ok(Some(Stack::new("Ruby", [test, lint, first(&[(package.has("*.gemspec"), "gem build")])])))
}

fn make(package: &Package<'_>) -> Detected {
    Ok(recipes("make", &package.text("Makefile")))
}

fn just(package: &Package<'_>) -> Detected {
    Ok(recipes("just", &package.text("[jJ]ustfile")))
}

fn recipes(tool: &str, text: &str) -> Option<Stack> {
    let heads = text.lines().filter_map(|line| line.split_once(':').filter(|(_, rest)| !rest.starts_with('=')));
    let names = Vec::from_iter(heads.filter(|(head, _)| !head.contains(" =")).filter_map(|it| it.0.split(' ').next()));
    let commands = PURPOSES.map(|name| if names.contains(&name) { format!("{tool} {name}") } else { String::new() });
    commands.iter().any(|command| !command.is_empty()).then(|| Stack::new(tool, commands))
}
