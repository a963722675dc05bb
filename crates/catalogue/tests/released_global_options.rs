//! The SDK's `Command::matches` skips a program's global options. Those that it knew when it was released must stay.

#[test]
fn the_catalogue_still_has_each_one() {
    let mut lost = Vec::new();
    for line in include_str!("released_global_options.txt").lines() {
        let (programs, options) = line.split_once(": ").unwrap();
        for program in programs.split(' ') {
            let known = tenter_catalogue::global_options(&[program]);
            lost.extend(
                options.split(' ').filter(|option| !known.contains(option)).map(|it| format!("{program} {it}")),
            );
        }
    }
    assert!(lost.is_empty(), "{lost:?}");
}
