//! Properties, indexes and methods of values.

use super::operators::answer;
use super::paths::split_path;
use super::session::Session;
use super::syntax::{Expression, Step};
use super::value::{self, Item, Values, derived, is_listed, known};
use crate::shell::Result;
use crate::shell::text::{Kind, Text};
use crate::shell::walker::Context;

/// These describe a value, and show nothing of what it holds.
const DESCRIBING: &str =
    "count length name key keys filename path linenumber lines words characters statuscode success";
const TESTS: &str = "contains containskey startswith endswith equals indexof lastindexof compareto gettype ismatch";
/// These give the value back, or one so like it that it names the same file.
const KEEPING: &str = "tostring getenumerator toarray clone close dispose";
/// These make a new value from the old one and their arguments.
const MAKING: &str = "substring tolower toupper tolowerinvariant toupperinvariant padleft padright replace tochararray \
    getbytes getstring match matches readtoend readline adddays addhours addminutes addseconds addmonths addyears \
    touniversaltime tolocaltime selectnodes selectsinglenode getattribute";
/// These change the list, table or text that they are called on.
const CHANGING: &str = "add addrange append appendline insert remove removeat clear push enqueue setattribute write writeline start stop flush";

impl Session<'_, '_> {
    pub fn access(&mut self, base: &Expression, steps: &[Step], context: &Context) -> Result<Values> {
        let mut values = self.evaluate(base, context)?;
        for step in steps {
            let (Step::Property(name) | Step::Method(name, _) | Step::Index(name)) = step;
            let key = self.nested(|session| session.evaluate(name, context))?;
            let name = value::text(&key).written().to_lowercase();
            values = match step {
                Step::Property(_) => self.property(&values, &name),
                Step::Index(_) => index(&values, &name),
                Step::Method(_, arguments) => {
                    let arguments = self.nested(|session| session.evaluate_all(arguments, context))?;
                    if let Expression::Variable(variable) = base
                        && is_listed(CHANGING, &name)
                    {
                        match name.as_str() {
                            "add" | "addrange" if !matches!(values[..], [Item::Table(_)]) => {
                                self.change(variable, [values.clone(), arguments.concat()].concat());
                            }
                            _ => self.blur(variable, &arguments.concat(), context)?,
                        }
                    }
                    let output = self.method(values, &name, &arguments, context)?;
                    self.kept(output, &format!("({name})"), context)?
                }
            };
            values = self.paid(values)?;
        }
        Ok(values)
    }

    pub fn property(&self, values: &[Item], name: &str) -> Values {
        let mut found = Vec::new();
        for item in values {
            match item {
                _ if name == "count" || name == "length" => return answer(),
                Item::File(path) => found.push(of_file(path, name)),
                Item::Type(class) => found.push(self.static_property(class, name)),
                Item::Table(entries) => match (entries.iter().find(|(key, _)| key == name), name) {
                    (Some((_, values)), _) => found.extend(values.iter().cloned()),
                    (None, "keys") => found.extend(entries.iter().map(|(key, _)| Item::literal(key))),
                    (None, "values") => found.extend(entries.iter().flat_map(|(_, values)| values).cloned()),
                    (None, _) => found.push(derived([item])),
                },
                _ if is_listed(DESCRIBING, name) => found.extend(answer()),
                _ => found.push(Item::Text(Text { partial: item.text().partial, ..derived([item]).text() })),
            }
        }
        found
    }

    pub fn method(&mut self, values: Values, name: &str, arguments: &[Values], context: &Context) -> Result<Values> {
        let (first, all) = (arguments.first().map_or(&[][..], Vec::as_slice), arguments.concat());
        match (&values[..], name) {
            ([Item::Type(class)], _) => self.static_method(class, name, arguments, context),
            ([Item::Block(block)], "invoke" | "invokereturnasis") => self.call_with(block, arguments, context),
            ([Item::File(_), ..], "delete" | "moveto" | "copyto" | "create" | "opentext" | "openread") => {
                self.static_method("io.fileinfo", name, &[&[values], arguments].concat(), context)
            }
            (_, "downloadstring" | "downloaddata" | "downloadfile") => {
                self.static_method("net.webclient", name, arguments, context)
            }
            (_, "foreach") => self.run_blocks(first, &values, context),
            (_, "where") => self.cmdlet("Where-Object", &[("-Property", first)], Some(values), context),
            (_, "trim" | "trimstart" | "trimend") => {
                Ok(values.into_iter().map(|item| trimmed(item, name, &all)).collect())
            }
            (_, "split") => self.split(&values, first, context),
            (_, "replace") if arguments.len() == 2 => self.replace_plainly(&values, first, &arguments[1]),
            (_, "save") => self.cmdlet("Set-Content", &[("-Path", first)], Some(values), context),
            _ if is_listed(TESTS, name) => Ok(answer()),
            _ if is_listed(KEEPING, name) => Ok(values),
            // On an object that tenter does not know, these may do anything.
            _ if is_listed(CHANGING, name) => self.list_keeper(Text::opaque(), context).map(|()| Vec::new()),
            _ if is_listed(MAKING, name) => Ok(vec![derived(values.iter().chain(&all))]),
            _ => self.unknown_call(&format!("${{object}}.{name}"), &[values, all].concat(), context),
        }
    }

    fn replace_plainly(&mut self, values: &[Item], old: &[Item], new: &[Item]) -> Result<Values> {
        let mut replaced = Vec::new();
        for item in values {
            let text = item.text();
            replaced.push(match known(old).filter(|old| !old.is_empty() && !text.has(Kind::Unknown)) {
                Some(old) => {
                    self.walker.budget.spend((text.size() / old.len()).saturating_mul(value::size(new)))?;
                    Item::Text(text.replace(old, &value::text(new)))
                }
                None => derived([item].into_iter().chain(new)),
            });
        }
        Ok(replaced)
    }

    /// Code that tenter does not know is listed like a program that it does not know.
    pub fn unknown_call(&mut self, name: &str, arguments: &[Item], context: &Context) -> Result<Values> {
        self.run_blocks(arguments, &[], context)?;
        self.walker.facts.complete = false;
        Ok(vec![self.list_call(name, arguments, context)?])
    }
}

fn index(values: &[Item], key: &str) -> Values {
    if let [Item::Table(entries)] = values
        && let Some((_, found)) = entries.iter().find(|(own, _)| own == key)
    {
        return found.clone();
    }
    // One item may be text, whose index is a letter. After an item that stands for many, nothing has a known place.
    let counted = values.iter().take_while(|item| values.len() > 1 && !item.text().partial).count();
    match key.parse::<usize>() {
        Ok(index) if index < counted => vec![values[index].clone()],
        _ if matches!(values, [Item::File(_), ..]) => values.to_vec(),
        _ if counted == values.len() && key == "-1" => Vec::from_iter(values.last().cloned()),
        _ if counted == values.len() && counted > 1 => vec![Item::either(values)],
        _ => vec![derived(values)],
    }
}

/// What is not known in full is left as it is, since it still names the same file.
fn trimmed(item: Item, method: &str, letters: &[Item]) -> Item {
    let (text, letters) = (item.text(), value::joined(letters, "").written());
    let is_cut = |letter: char| if letters.is_empty() { letter.is_whitespace() } else { letters.contains(letter) };
    match (text.known().filter(|_| letters.len() < 64), method) {
        (Some(text), "trimstart") => Item::literal(text.trim_start_matches(is_cut)),
        (Some(text), "trimend") => Item::literal(text.trim_end_matches(is_cut)),
        (Some(text), _) => Item::literal(text.trim_matches(is_cut)),
        (None, _) => item,
    }
}

fn of_file(path: &Text, name: &str) -> Item {
    let (folder, last) = split_path(path);
    match name {
        "fullname" | "path" | "pspath" | "providerpath" => Item::Text(path.clone()),
        "name" | "pschildname" => Item::Text(last),
        "directory" | "parent" => Item::File(folder),
        "directoryname" | "psparentpath" => Item::Text(folder),
        _ => Item::unknown(&format!("$_.{name}"), &Text::default()),
    }
}
