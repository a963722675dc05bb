//! Joins the facts of two readings of one command. What both would do is listed once.

use std::collections::{BTreeMap, VecDeque};

use crate::{Facts, Touch};

/// The commands that only `other` has are put among those of `main`, in their order.
pub fn merge(mut main: Facts, mut other: Facts) -> Facts {
    let (of_main, of_other, added) = align(&keys(&main), &keys(&other));
    let is_added = |index: u32| added[index as usize];
    other.invocations.retain(|call| is_added(call.command));
    other.launchers.retain(|call| added.get(call.command as usize) == Some(&true));
    other.touches.retain(|touch| touch.command.is_some_and(is_added));
    other.remote_touches.retain(|touch| touch.command.is_some_and(is_added));
    renumber(&mut main, &of_main);
    renumber(&mut other, &of_other);
    // It is not known that this shell is the one that runs.
    other.commands.iter_mut().for_each(|command| command.decides_outcome = false);
    other.touches.iter_mut().for_each(|touch| touch.recipe = None);

    let further = of_other.into_iter().zip(other.commands).zip(&added).filter(|(_, is_added)| **is_added);
    let commands = of_main.into_iter().zip(main.commands).chain(further.map(|(numbered, _)| numbered));
    main.invocations.extend(other.invocations);
    main.launchers.extend(other.launchers);
    main.invocations.sort_by_key(|call| call.command);
    Facts {
        commands: BTreeMap::from_iter(commands).into_values().collect(),
        touches: interleave(main.touches, other.touches),
        remote_touches: interleave(main.remote_touches, other.remote_touches),
        complete: main.complete && other.complete,
        ..main
    }
}

/// For each command, text that is the same if it does the same.
fn keys(facts: &Facts) -> Vec<String> {
    let commands = facts.commands.iter();
    let mut keys = Vec::from_iter(commands.map(|it| format!("{:?}", (&it.argv, &it.wrappers, &it.cwd))));
    for call in &facts.invocations {
        keys[call.command as usize] += &format!("{:?}", (call.effects, call.code_from.len()));
    }
    for touch in facts.touches.iter().chain(&facts.remote_touches) {
        if let Some(command) = touch.command {
            keys[command as usize] += &format!("{:?}", (touch.access, &touch.path, touch.new_text.is_some()));
        }
    }
    keys
}

/// The new index of each command of both lists, and whether each of the second list has no twin in the first.
fn align(main: &[String], other: &[String]) -> (Vec<u32>, Vec<u32>, Vec<bool>) {
    let mut places = BTreeMap::<&str, VecDeque<usize>>::new();
    main.iter().enumerate().for_each(|(index, key)| places.entry(key).or_default().push_back(index));
    let (mut of_main, mut of_other, mut added) = (Vec::new(), Vec::new(), Vec::new());
    let mut numbers = 0..;
    for key in other {
        let places = places.entry(key).or_default();
        let twin = std::iter::from_fn(|| places.pop_front()).find(|index| *index >= of_main.len());
        added.push(twin.is_none());
        if let Some(twin) = twin {
            // Between two pairs of twins, the commands of the first list come first.
            of_main.extend(numbers.by_ref().take(twin - of_main.len()));
            of_other.extend(numbers.by_ref().take(added.len() - of_other.len()));
            of_main.extend(of_other.last());
        }
    }
    of_main.extend(numbers.by_ref().take(main.len() - of_main.len()));
    of_other.extend(numbers.take(other.len() - of_other.len()));
    (of_main, of_other, added)
}

fn renumber(facts: &mut Facts, numbers: &[u32]) {
    let fed_by = facts.commands.iter_mut().flat_map(|command| &mut command.fed_by);
    let calls = facts.invocations.iter_mut().flat_map(|call| call.code_from.iter_mut().chain([&mut call.command]));
    let touches = facts.touches.iter_mut().chain(&mut facts.remote_touches).flat_map(|touch| &mut touch.command);
    fed_by.chain(calls).chain(touches).for_each(|index| *index = numbers[*index as usize]);
    // A launcher's script may start no command.
    for launcher in &mut facts.launchers {
        launcher.command = numbers.get(launcher.command as usize).copied().unwrap_or(u32::MAX);
    }
}

/// Each list keeps its own order.
fn interleave(main: Vec<Touch>, other: Vec<Touch>) -> Vec<Touch> {
    let (mut all, mut other) = (Vec::new(), other.into_iter().peekable());
    for touch in main {
        all.extend(std::iter::from_fn(|| other.next_if(|earlier| earlier.command < touch.command)));
        all.push(touch);
    }
    all.extend(other);
    all
}
