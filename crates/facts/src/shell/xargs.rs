//! `xargs` and `parallel`, which make arguments of what they read.

use std::slice::Chunks;

use super::options::Options;
use super::syntax::escapes;
use super::text::{Kind, Text};
use super::walker::{Context, Walker};
use super::{Result, printf};
use crate::{Access, FileUse};

const PLACEHOLDER: &str = "{}";

/// Stands for items that are not known.
fn unknown_item(input: &Text) -> Text {
    Text::new(Kind::Unknown, PLACEHOLDER).fed_by(input)
}

impl Walker<'_> {
    pub fn xargs(&mut self, argv: &[Text], context: &Context) -> Result<Text> {
        let options = Options::of("xargs", &argv[1..]);
        let command = options.rest();
        let command = if command.is_empty() { &[Text::literal("echo")][..] } else { command };
        let named = options.value("-I").or(options.value("--replace")).map(|placeholder| placeholder.written());
        let named = named.filter(|placeholder| !placeholder.is_empty());
        let placeholder = named.or_else(|| options.has("--replace").then(|| PLACEHOLDER.into()));
        let separators = match options.value("--delimiter") {
            Some(delimiter) => escapes::decode(delimiter.head()).chars().take(1).chain(['\n']).collect(),
            None if placeholder.is_some() || options.has("--null") => "\n\0".to_owned(),
            None => " \t\n".to_owned(),
        };
        let input = self.items_input(&options, context)?;
        let items = items(&input, &separators)?;
        let count = options.value("--max-args").and_then(|count| count.head().parse().ok()).filter(|count| *count > 0);
        let per_run = if placeholder.is_some() { 1 } else { count.unwrap_or(items.len()) };
        let inner = self.looping(context).under("xargs").reading(Text::opaque());
        let mut output = self.runs(items.chunks(per_run), &input, &inner, |walker, chunk| {
            let argv = match &placeholder {
                Some(placeholder) => walker.filled(command, placeholder, &chunk[0])?,
                None => [command, chunk].concat(),
            };
            walker.invoke(&argv, &inner)
        })?;
        output.partial |= input.partial;
        Ok(output)
    }

    pub fn parallel(&mut self, argv: &[Text], context: &Context) -> Result<Text> {
        let options = Options::of("parallel", &argv[1..]);
        let rest = options.rest();
        let is_marker = |word: &Text| word.head().starts_with(":::");
        let (command, listed) = rest.split_at(rest.iter().position(is_marker).unwrap_or(rest.len()));
        let mut input = self.items_input(&options, context)?;
        if !listed.is_empty() {
            input = Text::joined(&listed.iter().filter(|word| !is_marker(word)).cloned().collect::<Vec<_>>(), "\n");
            // After `::::` come the names of files of items.
            input.partial |= listed.iter().any(|word| word.head().starts_with("::::"));
        }
        let items = items(&input, "\n\0")?;
        let inner = self.looping(context).reading(Text::opaque());
        let mut template = Text::joined(command, " ");
        let named = options.value("-I");
        let placeholder = named.as_ref().map(Text::head).filter(|text| !text.is_empty()).unwrap_or(PLACEHOLDER);
        let mut has_placeholder = template.written().contains(placeholder);
        for derived in ["{.}", "{/}", "{//}", "{/.}", "{1}", "{2}", "{3}"] {
            has_placeholder |= template.written().contains(derived);
            template = template.replace(derived, &Text::new(Kind::Unknown, derived));
        }
        self.runs(items.chunks(1), &input, &inner, |walker, chunk| {
            let item = chunk[0].clone();
            let script = match command {
                [] => item,
                _ if has_placeholder => {
                    Text::joined(&walker.filled(&[template.clone()], placeholder, &printf::quoted(item))?, "")
                }
                _ => Text::joined(&[template.clone(), printf::quoted(item)], " "),
            };
            walker.script_of("parallel", argv, &script, &inner)
        })
    }

    /// Follows one run for each chunk of the input's items.
    fn runs(
        &mut self,
        chunks: Chunks<'_, Text>,
        input: &Text,
        context: &Context,
        run: impl Fn(&mut Self, &[Text]) -> Result<Text>,
    ) -> Result<Text> {
        let (mut output, mut has_unknown) = (Text::default(), false);
        for chunk in chunks {
            if chunk.iter().all(|item| self.skips(item, context)) {
                has_unknown = true;
            } else {
                self.steps += 1;
                output.append(&self.subshell(|walker| run(walker, chunk))?);
            }
        }
        if has_unknown {
            output.append(&self.subshell(|walker| run(walker, &[unknown_item(input)]))?);
        }
        Ok(output)
    }

    fn items_input(&mut self, options: &Options<'_>, context: &Context) -> Result<Text> {
        let file = options.value("--arg-file");
        if let Some(file) = &file {
            self.touch_for_next(FileUse::new(Access::Read, file.word()), context)?;
        }
        let input = self.contents(&file.unwrap_or_else(|| Text::literal("-")), context);
        self.budget.spend(input.size())?;
        Ok(input)
    }

    fn filled(&mut self, words: &[Text], placeholder: &str, item: &Text) -> Result<Vec<Text>> {
        let uses: usize = words.iter().map(|word| word.written().matches(placeholder).count()).sum();
        self.budget.spend(uses.saturating_mul(item.size()))?;
        Ok(words.iter().map(|word| word.replace(placeholder, item)).collect())
    }
}

/// Never empty, so that the command is listed even if it may have nothing to work on.
fn items(input: &Text, separators: &str) -> Result<Vec<Text>> {
    let mut items = input.split(separators)?;
    if input.partial || items.is_empty() {
        items.push(unknown_item(input));
    }
    Ok(items)
}
