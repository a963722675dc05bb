//! Reads the keys of a table one by one, so that those left over can be refused.

use toml::{Table, Value};

pub type Result<T> = std::result::Result<T, String>;

#[derive(Clone, Default)]
pub struct Fields(Table);

impl Fields {
    pub fn new(table: Table) -> Self {
        Self(table)
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Lists are joined. Any other key may be in only one of the two.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        for (key, value) in other.0 {
            match (self.0.get_mut(&key), value) {
                (Some(Value::Array(own)), Value::Array(more)) => own.extend(more),
                (Some(_), _) => return Err(format!("`{key}` is given twice")),
                (None, value) => drop(self.0.insert(key, value)),
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.0.keys().next().map_or(Ok(()), |key| Err(format!("`{key}` is not a key here; see README.md")))
    }

    fn take<T>(&mut self, key: &str, kind: &str, read: impl Fn(&Value) -> Option<T>) -> Result<Option<T>> {
        self.0.remove(key).map(|value| read(&value).ok_or_else(|| format!("`{key}` must be {kind}"))).transpose()
    }

    pub fn text(&mut self, key: &str) -> Result<Option<String>> {
        self.take(key, "a string", |value| value.as_str().map(str::to_owned))
    }

    pub fn texts(&mut self, key: &str) -> Result<Vec<String>> {
        let read = |list: &Value| list.as_array()?.iter().map(|item| item.as_str().map(str::to_owned)).collect();
        Ok(self.take(key, "a list of strings", read)?.unwrap_or_default())
    }

    pub fn count(&mut self, key: &str) -> Result<Option<usize>> {
        self.take(key, "a count", |value| value.as_integer()?.try_into().ok())
    }

    pub fn table(&mut self, key: &str) -> Result<Option<Self>> {
        self.take(key, "a table", |value| value.as_table().cloned().map(Self))
    }

    pub fn tables(&mut self, key: &str) -> Result<Vec<Self>> {
        let read = |list: &Value| list.as_array()?.iter().map(|item| item.as_table().cloned().map(Self)).collect();
        Ok(self.take(key, "a list of tables", read)?.unwrap_or_default())
    }

    /// A field of a Rust struct.
    pub fn switch_field(&mut self, key: &str) -> Result<String> {
        let is_on = self.take(key, "true or false", Value::as_bool)?.unwrap_or_default();
        Ok(format!("{}: {is_on},", field_name(key)))
    }

    /// A variant of a Rust enum. The first choice is the default.
    pub fn variant(&mut self, key: &str, kind: &str, choices: &[&str]) -> Result<String> {
        variant(self.text(key)?.as_deref().unwrap_or(choices[0]), kind, choices)
    }
}

pub fn field_name(key: &str) -> String {
    key.replace('-', "_")
}

pub fn variant(name: &str, kind: &str, choices: &[&str]) -> Result<String> {
    if !choices.contains(&name) {
        return Err(format!("`{name}` is not one of {}", choices.join(", ")));
    }
    let words = name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]);
    Ok(format!("{kind}::{}", String::from_iter(words)))
}
