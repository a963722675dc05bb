//! The results as JUnit XML, which CI systems read.

use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::report::{self, Finished};
use crate::cli::output::one_line;
use tenter_core::{disk, text};

type Xml = Writer<Vec<u8>>;

pub fn write(path: &Path, file: &str, finished: &[Finished]) -> Result<()> {
    let failures = finished.iter().filter_map(Finished::failure).count();
    let time = finished.iter().map(|case| case.time.as_secs_f64()).sum();
    save(path, file, [finished.len(), failures, 0], time, |xml| {
        finished.iter().try_for_each(|case| write_case(xml, file, case))
    })
}

/// For a run that could not go through its cases.
pub fn write_fault(path: &Path, fault: &str) -> Result<()> {
    const NAME: &str = "tenter test";
    save(path, NAME, [1, 0, 1], 0.0, |xml| {
        let case = xml.create_element("testcase").with_attributes([("name", NAME), ("classname", NAME)]);
        case.write_inner_content(|xml| write_problem(xml, "error", fault, fault)).map(drop)
    })
}

fn write_case(xml: &mut Xml, file: &str, case: &Finished) -> io::Result<()> {
    let (name, file, line) = (attribute(&case.name), attribute(file), case.line.to_string());
    let time = format!("{:.3}", case.time.as_secs_f64());
    let attributes = [("name", &*name), ("classname", &file), ("file", &file), ("line", &line), ("time", &time)];
    let contents = |xml: &mut Xml| {
        let mut output = Vec::from_iter(case.caveat());
        if let Some(failure) = case.failure() {
            let summaries = failure.mismatches.iter().map(|it| format!("{}: expected {}", it.key, it.expected));
            let details = format!("{file}:{}\n{}", failure.line, report::comparison(failure));
            write_problem(xml, "failure", &text::joined(summaries, "; "), &details)?;
            let printing = failure.reports.iter().filter(|report| !report.trace.output.is_empty());
            output.extend(printing.map(|report| format!("{}:\n{}", report.guest, report.trace.output)));
        }
        if !output.is_empty() {
            xml.create_element("system-out").write_text_content(BytesText::new(&legal(&output.join("\n"))))?;
        }
        Ok(())
    };
    xml.create_element("testcase").with_attributes(attributes).write_inner_content(contents).map(drop)
}

fn write_problem(xml: &mut Xml, kind: &str, message: &str, details: &str) -> io::Result<()> {
    let element = xml.create_element(kind).with_attribute(("message", &*attribute(message)));
    element.write_text_content(BytesText::new(&legal(details))).map(drop)
}

/// `counts` are of the cases, the failures and the errors.
fn save(
    path: &Path,
    name: &str,
    counts: [usize; 3],
    seconds: f64,
    cases: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> Result<()> {
    let ([tests, failures, errors], time) = (counts.map(|count| count.to_string()), format!("{seconds:.3}"));
    let name = attribute(name);
    let totals = [("name", &*name), ("tests", &tests), ("failures", &failures), ("errors", &errors), ("time", &time)];
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        xml.create_element("testsuite").with_attributes(totals).write_inner_content(cases).map(drop)
    })?;
    xml.get_mut().push(b'\n');
    disk::write_users(path, xml.get_ref()).with_context(|| format!("cannot write {}", path.display()))
}

/// XML has no way to write most control characters, nor these two.
fn legal(value: &str) -> String {
    text::printable(value).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn attribute(value: &str) -> String {
    one_line(&legal(value))
}
