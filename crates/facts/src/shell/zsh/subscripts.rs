//! What `$a[1]`, `$a[2,-1]` and `$map[key]` select.

use super::super::Result;
use super::super::state::Shape;
use super::super::syntax::name_length;
use super::super::text::Text;
use super::super::walker::{Context, Walker};

/// A parameter's value on its way through the steps of an expansion.
pub struct Value {
    /// None if the script has not set it, so that it may come from the environment.
    pub items: Option<Vec<Text>>,
    pub shape: Shape,
}

impl Value {
    pub fn scalar(text: Text) -> Self {
        Self { items: Some(vec![text]), shape: Shape::Scalar }
    }

    pub fn array(items: Vec<Text>) -> Self {
        Self { items: Some(items), shape: Shape::Array }
    }

    /// Nothing is known of it but the commands that it comes from.
    pub fn unknown(&self) -> Self {
        let mut unknown = Text::opaque();
        self.items.iter().flatten().for_each(|item| unknown.add_sources(item));
        Self::scalar(unknown)
    }

    /// Its items, if each is one known word.
    pub fn known(&self) -> Option<Vec<&str>> {
        self.items.as_ref()?.iter().map(Text::known).collect()
    }
}

impl Walker<'_> {
    pub fn subscripted(&mut self, value: Value, subscript: &Text, context: &Context) -> Result<Value> {
        self.budget.spend(value.items.iter().flatten().map(Text::size).sum())?;
        let Some(subscript) = subscript.known() else { return Ok(value.unknown()) };
        if matches!(subscript, "@" | "*") {
            return Ok(value);
        }
        let Some(items) = value.known() else {
            // A pattern stands for any number of items, so it may be any of them.
            let is_bounded = value.shape == Shape::Array && subscript != "0";
            return Ok(if is_bounded { value } else { value.unknown() });
        };
        if value.shape == Shape::Map {
            let pair = items.chunks_exact(2).rfind(|pair| pair[0] == subscript);
            return Ok(pair.map_or_else(|| value.unknown(), |pair| Value::scalar(Text::literal(pair[1]))));
        }
        let (first, last) = subscript.split_once(',').unwrap_or((subscript, subscript));
        let Some((first, last)) = self.index(first, context).zip(self.index(last, context)) else {
            return Ok(value.unknown());
        };
        let all = value.items.as_deref().unwrap_or_default();
        if value.shape == Shape::Scalar {
            let letters = Vec::from_iter(items.concat().chars());
            let text = Text::literal(String::from_iter(between(&letters, first, last)));
            return Ok(Value::scalar(text.fed_by(&Text::joined(all, ""))));
        }
        let chosen = between(all, first, last).to_vec();
        Ok(Value { items: Some(chosen), shape: if subscript.contains(',') { Shape::Array } else { Shape::Scalar } })
    }

    /// A number, or a variable that holds one. It counts from 1, or from the end if it is negative.
    fn index(&self, text: &str, context: &Context) -> Option<i64> {
        let text = text.trim();
        let index: i32 = if name_length(text) > 0 {
            self.scalar(text, context).known()?.parse().ok()?
        } else {
            text.parse().ok()?
        };
        Some(i64::from(index) + i64::from(self.shell.zsh.counts_from_zero && index >= 0))
    }
}

fn between<T>(items: &[T], first: i64, last: i64) -> &[T] {
    let length = i64::try_from(items.len()).unwrap_or(i64::MAX);
    let position = |index: i64| usize::try_from(if index < 0 { length + 1 + index } else { index }).unwrap_or(0);
    if first < -length {
        return &[];
    }
    items.get(position(first).saturating_sub(1)..position(last).min(items.len())).unwrap_or_default()
}
