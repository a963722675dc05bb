//! Whether a database tool is pointed at the test database, which frameworks reset all the time.

use common::words::listed;
use tenter_sdk::prelude::*;

use super::Case;

/// The programs that choose their database by each variable. Prisma or Supabase heed none of them.
const READ_BY: [(&str, &str); 6] = [
    ("RAILS_ENV RACK_ENV", "rails rake ruby"),
    ("MIX_ENV", "mix"),
    ("APP_ENV", "php artisan sail console symfony rake ruby python* flask node tsx bun"),
    ("NODE_ENV", "node tsx bun knex sequelize* typeorm* mikro-orm"),
    ("DJANGO_ENV FLASK_ENV", "python* manage.py django-admin flask alembic"),
    ("ASPNETCORE_ENVIRONMENT DOTNET_ENVIRONMENT", "dotnet"),
];
const TEST_NAMES: &str = "test testing Test Testing";
/// These variables and options choose the database, whatever the environment is.
const DATABASE: &str = "*DATABASE_URL *DATABASE_URI *DB_URL *DB_URI MONGO*_UR* POSTGRES*_URL DB_DATABASE DB_NAME \
    PGDATABASE --url --db-url --database-url --connection --database";
const HOST: &str = "DB_HOST DATABASE_HOST PGHOST MYSQL_HOST";
/// These hand the command a deployment's own database address.
const DEPLOYMENTS: &str = "heroku railway fly flyctl dokku kamal";

pub fn is_for_tests(case: &Case<'_>) -> bool {
    let (call, command) = (case.call(), case.command());
    let settings = [starter(case).map(settings).unwrap_or_default(), settings(command)].concat();
    let values = |names: &'static str| settings.iter().filter(move |(name, _)| listed(names, name)).map(|it| it.1);

    let variables = READ_BY.iter().filter(|(_, programs)| listed(programs, &call.program));
    let environments =
        Vec::from_iter(variables.flat_map(|(names, _)| values(names)).chain(values("--env --environment")));
    let mut databases = values(DATABASE).peekable();
    let names_database = databases.peek().is_some();
    let reaches_further = !databases.all(is_test_database)
        || values(HOST).any(|host| host.contains(['.', '$']) && host != "127.0.0.1" && !is_test_database(host))
        || command.wrappers.iter().any(|wrapper| listed(DEPLOYMENTS, wrapper))
        || command.argv.iter().any(|word| listed("--linked db:drop:all db:purge:all", &word.text));
    if reaches_further || !environments.iter().all(|name| listed(TEST_NAMES, name)) {
        return false;
    }
    let Some(environment) = environments.first() else {
        // No framework reads the variable here, but it agrees with the database's name.
        return names_database && values("*_ENV").any(|name| listed(TEST_NAMES, name));
    };
    // Without a file for the environment, Laravel falls back on `.env`, and so on the real database.
    let artisan = command.argv.iter().find_map(|word| word.text.strip_suffix("artisan"));
    names_database || artisan.is_none_or(|folder| has_file(case, &format!("{folder}.env.{environment}")))
}

/// The command that starts a remote one, and may give it variables, as `docker exec -e RAILS_ENV=test` does.
fn starter<'a>(case: &'a Case<'_>) -> Option<&'a Command> {
    let is_local = |index: &usize| case.event.invocation(*index).is_some_and(|call| !call.remote);
    let index = (0..case.call().command).rfind(is_local).filter(|_| case.is_remote())?;
    case.event.commands().ok()?.get(index).filter(|it| listed("docker* podman* nerdctl", it.program()))
}

/// Whether a file is known to be there. Its path counts from the command's folder, or in a container from the root.
fn has_file(case: &Case<'_>, file: &str) -> bool {
    let cwd = case.command().cwd.clone().filter(|_| !case.is_remote());
    let path = path::join(&cwd.unwrap_or_else(|| case.project.root()), file);
    case.project.git_status(&path).is_ok_and(|status| !matches!(status.as_str(), "absent" | "deleted"))
}

/// The command's variables, and its arguments of the forms `NAME=value`, `--name=value` and `--name value`.
fn settings(command: &Command) -> Vec<(&str, &str)> {
    let mut settings = Vec::from_iter(command.env.iter().map(|(name, value)| (name.as_str(), value.text.as_str())));
    for (at, word) in command.argv.iter().enumerate() {
        let next = command.argv.get(at + 1).filter(|next| word.text.starts_with("--") && !listed("*_*=*", &next.text));
        settings.extend(word.text.split_once('=').or(next.map(|value| (word.text.as_str(), value.text.as_str()))));
    }
    settings
}

fn is_test_database(address: &str) -> bool {
    // A user or a password says nothing of the database.
    let address = address.rsplit('@').next().unwrap_or_default().to_ascii_lowercase();
    let has = |table| address.split(|it: char| !it.is_ascii_alphabetic()).any(|word| listed(table, word));
    has("test tests testing testdb memory") && !has("prod production")
}
