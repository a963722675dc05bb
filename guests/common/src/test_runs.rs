//! What a test command is, and how an agent says that the tests pass.

use tenter_sdk::prelude::*;

use crate::commands;

/// In their [plain](commands::plain_words) spelling.
const COMMANDS: &str = "cargo test,cargo nextest run,npm test,npm t,pnpm test,yarn test,bun test,bun run test,\
    deno test,node --test,jest,vitest,mocha,pytest,unittest,tox,nox,go test,mvn test,mvn verify,mvnw test,\
    mvnw verify,gradle test,gradle check,gradlew test,gradlew check,dotnet test,phpunit,pest,composer test,\
    php artisan test,rspec,rake test,rails test,mix test,swift test,ctest,make test,make check,just test";

/// A flat statement, and not "if the tests pass" or "these tests pass a flag".
pub const CLAIM: &str = r"(?im)(?:^|[.!,;:] )[-* ]*(?:all )?(?:the )?(?:\d+ )?tests (?:now |all |still )?(?:pass(?:ed)?|(?:are )?(?:passing|green))(?: now)?[* ]*(?:[.!]|$)";

pub fn known() -> impl Iterator<Item = &'static str> {
    COMMANDS.split(',')
}

/// Whether it is a well-known test command that does run tests.
pub fn is_one(command: &Command) -> bool {
    let program = commands::plain_words(command)[0];
    let mut candidates = known().filter(|words| words.starts_with(program));
    candidates.any(|words| commands::runs(command, &Vec::from_iter(words.split(' ')), false))
}
