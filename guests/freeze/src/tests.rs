use tenter_sdk::prelude::*;
use tenter_sdk::testing::{self, FakeEvent, FakeProject, FakeTouch};

use crate::{Settings, check, manifest, person};

fn settings(boundary: &[&str]) -> Settings {
    testing::settings(json!({ "boundary": boundary })).unwrap()
}

fn denies(project: FakeProject, boundary: &[&str], event: FakeEvent) -> bool {
    check(&event.build(), &project.build(), &settings(boundary)).unwrap().is_some()
}

fn shell(touch: FakeTouch) -> FakeEvent {
    FakeEvent::shell("x").touch(touch)
}

fn say(boundary: &[&str], event: FakeEvent) -> Option<String> {
    person::obey(&event.build(), &FakeProject::new().build(), &settings(boundary)).unwrap().map(|note| note.text)
}

#[test]
fn only_changes_outside_the_boundary_are_denied() {
    let (write, delete) = (FakeTouch::write, FakeTouch::delete);
    let mkdir = |path| FakeEvent::shell("mkdir -p x").touch(write(path));
    for (boundary, event, denied) in [
        ("src/api", FakeEvent::write("src/api/a.ts", ""), false),
        ("./src/api/", FakeEvent::write("src/api/a.ts", ""), false),
        ("/home/dev/project/src/api", FakeEvent::write("src/api/a.ts", ""), false),
        ("src/api", FakeEvent::write("src/api-old/a.ts", ""), true),
        ("src/api", FakeEvent::write("~/.bashrc", ""), true),
        ("src/api", FakeEvent::read("README.md"), false),
        ("src/api", shell(write("src/web/a.ts").named("src/api/link")), true),
        ("linked", shell(write("lib/real/a.ts")), false),
        ("src/api", shell(write("/tmp/a")), false),
        ("src/api", shell(write("/dev/null")), false),
        ("src/api", shell(write("/proc/7/fd/pipe:[1]").named("/dev/stdout")), false),
        ("src/api", shell(write("/dev/sda")), true),
        ("src/api", shell(delete("src/api/*.log")), false),
        ("src/api", shell(delete("src/api*")), true),
        ("src/api", shell(delete("src/*/a.ts")), true),
        ("src/api", shell(delete("src/api/$NAME")), false),
        ("src/api", shell(delete("src/$NAME")), true),
        ("src/api", shell(delete("$DIR/a")), false),
        ("src/api", shell(delete("src/api").recursive()), false),
        ("src/api", shell(delete("src").recursive()), true),
        ("src/api", shell(write("src").recursive()), true),
        ("src/api", mkdir("src/api"), false),
        ("src/api", mkdir("src"), false),
        ("src/api", mkdir("src/web"), true),
        ("src/**/*.ts", mkdir("src/new"), false),
        ("src/**/*.ts", shell(write("src/a/b.ts")), false),
        ("src/**/*.ts", shell(write("src/a/b.css")), true),
        ("src/**/*.ts", shell(delete("src/a").recursive()), true),
        ("packages/*/src", shell(write("packages/a/src/b/c.ts")), false),
        ("app/[id]", shell(write("app/[id]/page.tsx")), false),
        ("/", shell(write("/etc/a")), false),
        (".", shell(write("a")), false),
        (".", shell(write("../other/a")), true),
        ("**/*.md", shell(write("../other/a.md")), true),
        ("~/notes", shell(write("~/notes/a.md")), false),
        ("src/api", shell(write("/tmp/tree/src/api/a").in_root("/tmp/tree")), false),
        ("src/api", shell(write("/tmp/tree/src/web/a").in_root("/tmp/tree")), true),
        ("trees/a", shell(write("trees/a/b").in_root("trees/a")), false),
    ] {
        let project = FakeProject::new().link("linked", "lib/real");
        assert_eq!(denies(project, &[boundary], event.clone()), denied, "{boundary}: {event:?}");
    }
}

#[test]
fn a_project_or_home_in_the_temporary_folder_is_still_frozen() {
    for (touch, denied) in [
        (FakeTouch::write("/tmp/a/project/src/b"), false),
        (FakeTouch::write("/tmp/a/project/b"), true),
        (FakeTouch::write("/tmp/home/.bashrc"), true),
        (FakeTouch::write("/tmp/a/b"), false),
        (FakeTouch::write("/tmp").recursive(), false),
        (FakeTouch::delete("/tmp/a").recursive(), true),
        (FakeTouch::delete("/tmp/*").recursive(), true),
        (FakeTouch::delete("/tmp/*.log"), false),
    ] {
        let project = FakeProject::new().root("/tmp/a/project").place("home", &["/tmp/home"]);
        assert_eq!(denies(project, &["src"], shell(touch.clone().in_root("/tmp/a/project"))), denied, "{touch:?}");
    }
}

#[test]
fn unparsed_text_matters_only_with_a_boundary() {
    let (event, project) = (FakeEvent::shell("x").unparsed("line 1").build(), FakeProject::new().build());
    assert_eq!(check(&event, &project, &settings(&[])), Ok(None));
    assert_eq!(check(&event, &project, &settings(&["src"])), Err("line 1".into()));
}

#[test]
fn only_the_person_moves_the_boundary() {
    for (event, boundary) in [
        (FakeEvent::run(&["src/api", "docs/"]), "src/api,docs"),
        (FakeEvent::run(&[]), "src/api,docs"),
        (FakeEvent::run(&["../web", "~/notes"]).cwd("/home/dev/project/src/api"), "src/web,/home/dev/notes"),
        (FakeEvent::run(&["--off"]), ""),
        (FakeEvent::prompt("/freeze @src/api 'my docs'\r\nthen fix it").cwd("/tmp"), "src/api,my docs"),
        (FakeEvent::prompt("/tenter:freeze ."), "."),
        (FakeEvent::prompt("/unfreeze").by_person(false), "."),
        (FakeEvent::prompt("please /unfreeze"), "."),
        (FakeEvent::prompt("/freezer a"), "."),
        (FakeEvent::prompt("/freeze 'a"), "."),
        (FakeEvent::prompt("/freeze --of"), "."),
        (FakeEvent::new("stop").text("/unfreeze"), "."),
        (FakeEvent::prompt(" /tenter:unfreeze"), ""),
    ] {
        say(&[], event.clone());
        assert_eq!(person::boundary().join(","), boundary, "{event:?}");
    }
}

#[test]
fn both_boundaries_must_hold() {
    assert_eq!(
        say(&["src"], FakeEvent::run(&["src/api", "docs"])).unwrap(),
        "Everything outside `src/api`, `docs` is frozen, and so is everything outside the configuration's `src`."
    );
    for (path, denied) in [("src/api/a", false), ("src/web/a", true), ("docs/a", true)] {
        assert_eq!(denies(FakeProject::new(), &["src"], FakeEvent::write(path, "")), denied, "{path}");
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    for (table, cause) in [
        (json!({ "boundary": "src" }), None),
        (json!({}), None),
        (json!({ "boundry": "src" }), Some("unknown field `boundry`")),
        (json!({ "boundary": 1 }), Some("setting `boundary`: invalid type")),
        (json!({ "boundary": [""] }), Some("a path is empty")),
        (json!({ "boundary": ["src/{a"] }), Some("`src/{a` is not a valid glob")),
        (json!({ "boundary": ["!src"] }), Some("leaves paths out")),
    ] {
        let error = testing::settings(table.clone()).and_then(|it| manifest(&it)).err().map(|it| it.to_string());
        assert_eq!(error.is_some(), cause.is_some(), "{table}: {error:?}");
        assert!(error.unwrap_or_default().contains(cause.unwrap_or_default()), "{table}");
    }
}
