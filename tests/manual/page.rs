//! What a page of the manual shows.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::support::{files_under, repository};

const KINDS: [&str; 11] = ["sh", "console", "toml", "json", "markdown", "text", "rust", "ts", "python", "c", "go"];

#[derive(Default)]
pub struct Page {
    /// Its path from the repository's root.
    pub name: String,
    pub blocks: Vec<Block>,
    /// Inline code.
    pub spans: Vec<String>,
    pub links: Vec<String>,
    pub anchors: HashSet<String>,
}

#[derive(Default)]
pub struct Block {
    /// `PAGE:LINE`.
    pub place: String,
    pub kind: String,
    /// From `ci=STEP`.
    pub step: Option<String>,
    /// From `file=PATH`.
    pub file: Option<String>,
    pub text: String,
}

pub fn manual() -> Vec<Page> {
    let mut files = ["README.md", "SECURITY.md"].map(|name| repository().join(name)).to_vec();
    files
        .extend(files_under(&repository().join("docs")).into_iter().filter(|it| it.extension() == Some("md".as_ref())));
    let examples = fs::read_dir(repository().join("examples")).unwrap().map(|entry| entry.unwrap().path());
    files.extend(examples.filter(|path| path.is_dir()).map(|folder| folder.join("README.md")));
    let pages: Vec<_> = files.iter().map(|file| Page::read(file)).collect();
    for block in pages.iter().flat_map(|page| &page.blocks) {
        assert!(KINDS.contains(&block.kind.as_str()), "{}: a block's kind is one of {KINDS:?}", block.place);
    }
    pages
}

impl Page {
    pub fn read(path: &Path) -> Self {
        let source = fs::read_to_string(path).unwrap();
        let name = path.strip_prefix(repository()).unwrap().display().to_string();
        let mut page = Self { name, ..Self::default() };
        let mut text = String::new();
        for (event, range) in Parser::new_ext(&source, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => _ = page.anchors.insert(anchor(&text)),
                Event::Start(Tag::CodeBlock(kind)) => {
                    let place = format!("{}:{}", page.name, source[..range.start].lines().count() + 1);
                    let CodeBlockKind::Fenced(info) = kind else { panic!("{place}: a block needs a fence") };
                    page.blocks.push(Block::new(place, &info));
                    text.clear();
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.last_mut().unwrap().text = text.clone(),
                Event::Code(code) => {
                    text += &code;
                    page.spans.push(code.into_string());
                }
                Event::Text(part) => text += &part,
                _ => {}
            }
        }
        page
    }
}

/// As GitHub names a heading.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
}

impl Block {
    fn new(place: String, info: &str) -> Self {
        let mut words = info.split(' ');
        let mut block = Self { place, kind: words.next().unwrap().to_owned(), ..Self::default() };
        for word in words {
            match word.split_once('=') {
                Some(("ci", step)) => block.step = Some(step.to_owned()),
                Some(("file", path)) => block.file = Some(path.to_owned()),
                _ => panic!("{}: unknown marker `{word}`", block.place),
            }
        }
        block
    }

    /// Each line that a reader would type, without its comment.
    pub fn commands(&self) -> Vec<&str> {
        let lines = self.text.lines().filter_map(|line| match self.kind.as_str() {
            "sh" => Some(line),
            _ => line.strip_prefix("$ "),
        });
        lines.map(|line| line.split("  # ").next().unwrap().trim_end()).collect()
    }
}
