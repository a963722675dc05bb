//! `xargs` and `parallel`, which make arguments of what they read.

use super::options::{Options, Valued};
use super::syntax::escapes;
use super::text::{Kind, Text};
use super::walker::{Context, Walker};
use super::{Result, printf};
use crate::facts::{Access, FileUse};

const PLACEHOLDER: &str = "{}";
const XARGS_VALUED: Valued = Valued::Only(
    "-a -d -E -I -J -L -n -P -R -s -S --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var",
);
const PARALLEL_VALUED: Valued = Valued::Only(
    "-a -d -j -n -C -I -L -N -P -S --arg-file --delimiter --jobs --max-args --colsep --halt --joblog --results \
     --timeout --delay --retries --tagstring --sshlogin",
);

/// Stands for items that are not known.
fn unknown_item(input: &Text) -> Text {
    Text::new(Kind::Unknown, PLACEHOLDER).fed_by(input)
}

impl Walker<'_> {
    pub fn xargs(&mut self, argv: &[Text], context: &Context) -> Result<Text> {
        let (options, command) = Options::parse(&argv[1..], XARGS_VALUED);
        let command = if command.is_empty() { &[Text::literal("echo")][..] } else { command };
        let named = options.value("-I -J --replace").map(Text::written).filter(|placeholder| !placeholder.is_empty());
        let placeholder = named.or_else(|| options.has("-i --replace").then(|| PLACEHOLDER.into()));
        let separators = match options.value("-d --delimiter") {
            Some(delimiter) => escapes::decode(delimiter.head()).chars().take(1).chain(['\n']).collect(),
            None if placeholder.is_some() || options.has("-0 --null") => "\n\0".to_owned(),
            None => " \t\n".to_owned(),
        };
        let input = self.items_input(&options, context)?;
        let mut items = items(&input, &separators)?;
        let count =
            options.value("-n --max-args").and_then(|count| count.head().parse().ok()).filter(|count| *count > 0);
        let mut per_run = if placeholder.is_some() { 1 } else { count.unwrap_or(items.len()) };
        let mut inner = context.repeated(items.len().div_ceil(per_run));
        if inner.is_none() {
            items = if placeholder.is_some() { vec![unknown_item(&input)] } else { items };
            per_run = items.len();
        }
        let inner = inner.get_or_insert_with(|| context.undecided()).under("xargs").reading(Text::opaque());
        let mut output = Text { partial: input.partial, ..Text::default() };
        for chunk in items.chunks(per_run) {
            let argv = match &placeholder {
                Some(placeholder) => self.filled(command, placeholder, &chunk[0])?,
                None => [command, chunk].concat(),
            };
            output.append(&self.subshell(|walker| walker.invoke(&argv, &inner))?);
        }
        Ok(output)
    }

    pub fn parallel(&mut self, argv: &[Text], context: &Context) -> Result<Text> {
        let (options, rest) = Options::parse(&argv[1..], PARALLEL_VALUED);
        let is_marker = |word: &Text| word.head().starts_with(":::");
        let (command, listed) = rest.split_at(rest.iter().position(is_marker).unwrap_or(rest.len()));
        let mut input = self.items_input(&options, context)?;
        if !listed.is_empty() {
            input = Text::joined(&listed.iter().filter(|word| !is_marker(word)).cloned().collect::<Vec<_>>(), "\n");
            // After `::::` come the names of files of items.
            input.partial |= listed.iter().any(|word| word.head().starts_with("::::"));
        }
        let mut items = items(&input, "\n\0")?;
        let inner = context.repeated(items.len()).unwrap_or_else(|| {
            items = vec![unknown_item(&input)];
            context.undecided()
        });
        let mut template = Text::joined(command, " ");
        let placeholder = options.value("-I").map(Text::head).filter(|text| !text.is_empty()).unwrap_or(PLACEHOLDER);
        let mut has_placeholder = template.written().contains(placeholder);
        for derived in ["{.}", "{/}", "{//}", "{/.}", "{1}", "{2}", "{3}"] {
            has_placeholder |= template.written().contains(derived);
            template = template.replace(derived, &Text::new(Kind::Unknown, derived));
        }
        let mut output = Text::default();
        for item in items {
            let script = match command {
                [] => item,
                _ if has_placeholder => {
                    Text::joined(&self.filled(&[template.clone()], placeholder, &printf::quoted(item))?, "")
                }
                _ => Text::joined(&[template.clone(), printf::quoted(item)], " "),
            };
            let inner = inner.reading(Text::opaque());
            output.append(&self.subshell(|walker| walker.script_of("parallel", argv, &script, &inner))?);
        }
        Ok(output)
    }

    fn items_input(&mut self, options: &Options, context: &Context) -> Result<Text> {
        let file = options.value("-a --arg-file");
        if let Some(file) = file {
            self.touch_for_next(FileUse::new(Access::Read, file.word()), context)?;
        }
        let input = self.read(file.unwrap_or(&Text::literal("-")), context);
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
