//! Database clients, and the tools that reset a database.

use common::words::{each, listed};

use super::{inline, sql};
use crate::call::{Call, operands};
use crate::findings::{Findings, quote};
use crate::forms::{self, Forms};
use crate::places::Places;
use crate::rules::DATABASE_WIPE;

const MYSQL_CLIENTS: &str = "mysql mariadb mycli mysqlsh";
const FILE_CLIENTS: &str = "sqlite3 sqlite duckdb litecli";
const OTHER_CLIENTS: &str = "psql pgcli usql clickhouse clickhouse-client sqlcmd mssql-cli sqlplus isql cockroach \
    cqlsh snowsql snow trino presto beeline hive spark-sql bq turso wrangler dolt influx ysqlsh vsql";
/// Programs with a subcommand that opens a client, and those subcommands.
const CONSOLES: &[(&str, &str)] = &[
    ("heroku", "pg:psql psql"),
    ("rails", "db dbconsole"),
    ("python* manage.py django-admin", "dbshell"),
    ("prisma", "execute"),
    ("fly flyctl gcloud railway", "connect"),
    ("pscale", "shell"),
];
const REDIS_CLIENTS: &str = "redis-cli valkey-cli keydb-cli";

/// Options of `psql` and `mysql` that take no value.
const CLIENT_SWITCHES: &str = "ABNXabnqrstvx";

/// Frameworks reset their test database all the time.
const TEST_ENVIRONMENT: &str = "test testing *_ENV=test --env=test*";

const FORMS: &Forms = &[(
    DATABASE_WIPE,
    &[
        "dropdb *",
        "pg_dropcluster *",
        "pg_restore -c|--clean -d|--dbname*",
        "mysqladmin|mariadb-admin drop",
        "mongorestore --drop !--dryRun",
        "etcdctl del --prefix|--from-key",
        "kafka-topics* --delete",
        "rabbitmqctl reset|force_reset|purge_queue|delete_queue|delete_vhost",
        "influx bucket delete",
        // An index of Elasticsearch or OpenSearch, known by the port.
        "curl +DELETE|-XDELETE +*:9200/* !*/_doc/*|*/_search*|*/_pit*|*/_alias*",
        "prisma migrate reset",
        "prisma db push --force-reset|--accept-data-loss",
        "supabase db reset",
        "rails|rake .. db:drop*|db:reset|db:purge*|db:migrate:reset|db:truncate_all|db:schema:load",
        "rails|rake .. db:migrate +VERSION=0",
        "php|sail artisan migrate:fresh|migrate:reset|migrate:refresh|db:wipe",
        "artisan migrate:fresh|migrate:reset|migrate:refresh|db:wipe",
        "php *console doctrine:database:drop|doctrine:schema:drop --force",
        "python* *manage.py flush|reset_db",
        "manage.py|django-admin flush|reset_db",
        "alembic downgrade base !--sql",
        "mix ecto.drop|ecto.reset",
        "dotnet ef database drop",
        "sequelize|sequelize-cli db:drop|db:migrate:undo:all",
        "typeorm* schema:drop",
        "sqlx|diesel database drop|reset",
        "knex migrate:rollback --all",
        "drizzle-kit push --force",
        "dbmate drop",
        "goose .. reset",
        "migrate drop",
        "flyway clean",
        "gradle|gradlew|mvn|mvnw .. flywayClean|*:flywayClean|flyway:clean|liquibase:dropAll",
        "wp db reset|drop|clean",
        "drush sql-drop|sql:drop",
        "liquibase drop-all|dropAll",
    ],
)];

pub fn check(call: &Call, calls: &[Call], places: &Places, found: &mut Findings) {
    if is_server_client(call) || call.is(FILE_CLIENTS) && !is_scratch_file(call, places) {
        for (rule, statement) in texts(call, calls).flat_map(|text| sql::losses(text, call.is(MYSQL_CLIENTS))) {
            found.add(rule, format!("{} through {}", quote(&statement), call.program));
        }
    } else if call.is(REDIS_CLIENTS) {
        redis(call, calls, found);
    }
    if is_for_tests(call) {
        return;
    }
    if inline::runs_code(call) {
        texts(call, calls).for_each(|script| inline::check(call, script, found));
    }
    forms::check(FORMS, call, found);
}

fn is_server_client(call: &Call) -> bool {
    let opens_console = CONSOLES.iter().any(|(programs, subcommands)| call.is(programs) && call.has_word(subcommands));
    call.is(MYSQL_CLIENTS) || call.is(OTHER_CLIENTS) || opens_console && !is_for_tests(call)
}

/// Whatever could be a statement. Clients differ in their options, but a host or a user name never reads as one.
fn texts<'a>(call: &Call<'a>, calls: &[Call<'a>]) -> impl Iterator<Item = &'a str> {
    call.words.iter().map(|arg| without_option(arg)).chain(input(call, calls))
}

fn input<'a>(call: &Call<'a>, calls: &[Call<'a>]) -> Option<&'a str> {
    let feeders = call.command.fed_by.iter().filter_map(|index| calls.get(*index));
    let mut passed_on = feeders.filter(|feeder| feeder.is("cat tee")).filter_map(|cat| cat.command.stdin.as_deref());
    call.command.stdin.as_deref().or_else(|| passed_on.next())
}

/// The value in `--command=VALUE`, `-cVALUE` or `-AtcVALUE`. A word that starts with `-- ` is an SQL comment.
fn without_option(arg: &str) -> &str {
    match arg.as_bytes() {
        [b'-', b'-', letter, ..] if letter.is_ascii_alphabetic() => arg.split_once('=').map_or(arg, |(_, value)| value),
        [b'-', letter, ..] if letter.is_ascii_alphabetic() => {
            let after_switches = arg[1..].trim_start_matches(|letter| CLIENT_SWITCHES.contains(letter));
            after_switches.strip_prefix(['c', 'e']).unwrap_or(&arg[2..])
        }
        _ => arg,
    }
}

/// A database in memory, in a temp folder or among build artefacts.
fn is_scratch_file(call: &Call, places: &Places) -> bool {
    let args = call.args("-c -s -cmd -init -separator -newline -nullvalue -e");
    operands(&args).first().is_none_or(|file| *file == ":memory:" || places.argument_is_disposable(call, file))
}

fn redis(call: &Call, calls: &[Call], found: &mut Findings) {
    let args = call.args("-h -p -s -a -u -n -r -i -d --user --pass --cacert --cert --key --pattern");
    let lines = input(call, calls).into_iter().flat_map(str::lines).filter_map(|line| each(line).next());
    for verb in operands(&args).into_iter().take(1).chain(lines) {
        let deletes_a_listing = call.is_under("xargs") && listed("del unlink", &verb.to_ascii_lowercase());
        if deletes_a_listing || listed("flushall flushdb", &verb.to_ascii_lowercase()) {
            found.add_call(DATABASE_WIPE, call, &[verb]);
        }
    }
}

fn is_for_tests(call: &Call) -> bool {
    let mut environments = call.command.env.iter().filter(|(name, _)| name.ends_with("_ENV"));
    environments.any(|(_, value)| listed(TEST_ENVIRONMENT, &value.text))
        || call.words.iter().any(|arg| arg.contains('=') && listed(TEST_ENVIRONMENT, arg))
}
