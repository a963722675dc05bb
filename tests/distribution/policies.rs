//! A policy with its guests as one artifact, and the administrator's store.

use std::fs;

use super::server::Server;
use super::signer::Signer;
use super::{sha256, unique_guard};
use crate::support::{Fixture, Team, assert_has, files_under};

/// Writes and signs a policy whose own guest denies `launch` with this message.
fn author_of(message: &str, signer: &Signer) -> Fixture {
    let (author, script) = (Fixture::new(), format!("guard={{when='launch',say=[{{message='{message}'}}]}}"));
    signer.sign_beside(&author.write("../far.wasm", unique_guard()));
    author.write("corp.toml", "ceiling.forbid = ['pause']\n");
    author
        .run(&["add", "../far.wasm", "--set", &script, "--scope", "managed", "--managed-config", "corp.toml"])
        .exits(0);
    signer.sign_beside(&author.path("corp.toml"));
    author
}

fn pinning(address: &str, author: &Fixture) -> String {
    let pin = sha256(author.text("corp.toml"));
    format!("ceiling.signers = ['cosign.pub']\n[includes.corp]\nsource = '{address}'\nsha256 = '{pin}'\n")
}

#[test]
fn one_fetch_serves_every_account_and_an_update_waits_until_it_is_whole() {
    let (signer, server) = (Signer::new(), Server::start());
    let address = format!("oci://{}/corp:stable", server.host);
    let admin = Team::new("ceiling.signers = ['cosign.pub']\n").with_store();
    admin.fixture.write(admin.beside("cosign.pub"), signer.public_key());
    author_of("first", &signer).run(&["push", "corp.toml", &address]).exits(0);
    assert_has(&admin.run(&["add", &address]).exits(2).stderr, &["--scope managed"]);
    assert_has(&admin.run(&["add", &address, "--scope", "managed"]).exits(0).stdout, &["Added includes.corp"]);

    let person = admin.colleague(Fixture::with_own_cache());
    person.shell("launch").is("deny").because("first");
    person.run(&["pause"]).exits(2);
    person.shell(&format!("rm -r '{}'", admin.beside("store").display())).because("[tamper.");
    assert_eq!((person.fixture.cached("cwasm"), person.fixture.cached("wasm")), (vec![], vec![]));
    assert!(!person.fixture.stored("managed").exists());

    let next = author_of("second", &signer);
    next.run(&["push", "corp.toml", &address]).exits(0);
    admin.update(&pinning(&address, &next));
    person.shell("launch").because("first").tells_user("has not been fetched");
    admin.run(&["fetch"]).exits(0);
    assert_eq!(person.shell("launch").because("second").message(), "");

    let unsigned = author_of("third", &signer);
    fs::remove_file(unsigned.path("guests/far.wasm.sig")).unwrap();
    unsigned.run(&["push", "corp.toml", &address]).exits(0);
    admin.update(&pinning(&address, &unsigned));
    assert_has(&admin.run(&["fetch"]).exits(1).stderr, &["far: ", "it is not signed"]);
    // Even an account that has never run the last good policy gets it.
    admin.colleague(Fixture::new()).shell("launch").because("second").tells_user("last good");

    let forged = author_of("fourth", &Signer::new());
    forged.run(&["push", "corp.toml", &address]).exits(0);
    admin.update(&pinning(&address, &forged));
    assert_has(&admin.run(&["fetch"]).exits(1).stderr, &["includes.corp: ", "does not verify"]);
    person.shell("launch").because("second");

    admin.update(&pinning(&address, &next));
    for file in files_under(&admin.beside("store/policies")) {
        fs::write(file, "").unwrap();
    }
    person.shell("ls").is("deny").because("does not match its pin");
    admin.run(&["fetch"]).exits(0);
    person.shell("ls").is_silent();

    // A change of keys does not make the guards that are in force fail.
    fs::write(admin.beside("cosign.pub"), Signer::new().public_key()).unwrap();
    person.shell("ls").is_silent();
    admin.run(&["fetch"]).exits(1);
    fs::remove_file(admin.beside("cosign.pub")).unwrap();
    assert_eq!(person.shell("launch").because("second").message(), "");

    admin.update(&pinning(&address, &next).replace("ceiling.signers = ['cosign.pub']", "# No signers."));
    admin.run(&["remove", "corp", "--scope", "managed"]).exits(0);
    person.shell("launch").is_silent();
}

#[test]
fn a_policy_that_would_not_work_everywhere_is_not_pushed() {
    let (author, server) = (Fixture::new(), Server::start());
    for (policy, cause) in [
        ("mdoe = 1", "mdoe"),
        ("[guests.careful]\noverride.nothing = 'deny'", "names no rule"),
        ("[guests.a]\nsource = 'guard-puppet.wasm'", "needs a `sha256`"),
        (&format!("[guests.a]\nsource = \"guard-puppet.wasm\"\nsha256 = '{}'", sha256("")), "does not match its pin"),
        ("ceiling.signers = 'cosign.pub'", "absolute path"),
        (&format!("includes.a = {{ source = 'oci://localhost/a', sha256 = '{}' }}", sha256("")), "cannot include"),
    ] {
        author.config("corp.toml", policy);
        assert_has(
            &author.run(&["push", "corp.toml", &format!("oci://{}/corp", server.host)]).exits(2).stderr,
            &[cause],
        );
    }
    author.write("corp.toml", "");
    author.write("corp.d/more.toml", "ceiling.forbid = ['pause']");
    let pushed = author.run(&["push", "corp.toml", &format!("oci://{}/corp", server.host)]);
    assert_has(&pushed.exits(2).stderr, &["corp.d would be missing"]);
    assert!(server.site().requests.is_empty());
}

#[cfg(unix)]
#[test]
fn a_store_that_others_can_write_is_not_used() {
    use std::os::unix::fs::PermissionsExt;

    let (server, guest) = (Server::start(), unique_guard());
    let address = server.offer("/far.wasm", guest.clone());
    let admin = Team::new(&format!("[guests.far]\nsource = '{address}'\nsha256 = '{}'", sha256(&guest))).with_store();
    admin.run(&["fetch"]).exits(0);
    let person = admin.colleague(Fixture::new());
    person.shell("ls").is_silent();
    fs::set_permissions(admin.beside("store"), PermissionsExt::from_mode(0o777)).unwrap();
    person.shell("ls").is("deny").because("has not been fetched");
    assert_has(&person.run(&["doctor"]).exits(1).stdout, &["other accounts can change it"]);
}
