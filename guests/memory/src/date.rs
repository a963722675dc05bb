//! A moment as the start of a file's name.

const DAY: u64 = 24 * 60 * 60 * 1000;

/// In UTC and to the millisecond, so that names sort by age.
pub fn for_file_name(time: u64) -> String {
    let (mut year, mut month, mut day) = (1970, 1, time / DAY);
    while day >= days_in(year, month) {
        day -= days_in(year, month);
        (year, month) = if month == 12 { (year + 1, 1) } else { (year, month + 1) };
    }
    let (hours, minutes, milliseconds) = (time % DAY / 3_600_000, time / 60_000 % 60, time % 60_000);
    format!("{year}-{month:02}-{:02}-{hours:02}{minutes:02}{milliseconds:05}", day + 1)
}

fn days_in(year: u64, month: u64) -> u64 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 => 28 + u64::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_follow_the_calendar() {
        for (time, name) in [
            (0, "1970-01-01-000000000"),
            (951_868_799_999, "2000-02-29-235959999"),
            (1_798_761_600_000, "2027-01-01-000000000"),
            (4_107_542_400_000, "2100-03-01-000000000"),
        ] {
            assert_eq!(super::for_file_name(time), name);
        }
    }
}
