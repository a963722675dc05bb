//! `tenter test --junit`.

use quick_xml::events::Event;

use super::{DENIES_RM, authoring, one_case};
use crate::support::assert_has;

/// The names of the elements, in order. It panics if the text is not well formed.
fn elements(xml: &str) -> String {
    let (mut reader, mut names) = (quick_xml::Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                assert!(tag.attributes().all(|attribute| attribute.is_ok()), "{xml}");
                names.push(tag.name().as_ref().to_string());
            }
            Event::Eof => return names.join(" "),
            _ => {}
        }
    }
}

#[test]
fn each_case_is_reported_and_its_text_stays_text() {
    let fixture = authoring();
    let failing = r#"
        [[case]]
        name = "<b a=\"1\"/> & ]]> \u0000\u001b[2J\uFFFF\nend"
        command = "a"
        settings.guard.do = [{ panic = "</failure><pass/>" }]
        expect = "deny""#;
    fixture.write("cases.toml", DENIES_RM.to_owned() + &one_case("command = 'rm a'\nexpect = 'deny'") + failing);
    let run = fixture.run(&["test", "--junit", "reports/cases.xml"]);
    assert_has(&run.exits(1).stdout, &["1 passed, 1 failed"]);
    let xml = fixture.text("reports/cases.xml");
    assert_eq!(elements(&xml), "testsuites testsuite testcase testcase failure system-out");
    let first = r#"<testcase name="only" classname="cases.toml" file="cases.toml" line="2""#;
    let name = "name=\"&lt;b a=&quot;1&quot;/&gt; &amp; ]]&gt; ";
    assert_has(&xml, &[r#"tests="2" failures="1" errors="0""#, first, name, "&lt;/failure&gt;&lt;pass/&gt;"]);
    assert!(!(xml.clone() + &run.stdout).contains(['\0', '\u{1b}']) && !xml.contains('\u{ffff}'), "{xml}");
}

#[test]
fn a_fault_replaces_the_last_report() {
    let fixture = authoring();
    for (path, cases, cause) in [(".", "[[case", "cases.toml:1"), ("absent", "", "there is no")] {
        fixture.write("cases.xml", "<testsuites/>");
        fixture.write("cases.toml", cases);
        fixture.run(&["test", path, "--junit", "cases.xml"]).exits(2);
        assert_eq!(elements(&fixture.text("cases.xml")), "testsuites testsuite testcase error");
        assert_has(&fixture.text("cases.xml"), &[r#"errors="1""#, cause]);
    }
}

#[test]
fn a_report_that_cannot_be_written_is_an_error() {
    let fixture = authoring();
    fixture.write("cases.toml", one_case("command = 'a'\nexpect = 'pass'"));
    assert_has(&fixture.run(&["test", "--junit", "cases.toml/a.xml"]).exits(2).stderr, &["cannot write"]);
}
