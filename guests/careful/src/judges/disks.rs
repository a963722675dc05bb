//! Making a file system on a disk, and not in an image file.

use super::Case;
use crate::findings::quote;

pub fn device(case: &Case<'_>) -> Vec<String> {
    let call = case.call();
    // To the FAT tools, `-n` gives the volume's name.
    let dry_run = if call.program == "mke2fs" || call.program.starts_with("mkfs.ext") { "-n" } else { "-N" };
    if call.has(dry_run) {
        return Vec::new();
    }
    let device = call.operand_texts().find(|word| word.starts_with("/dev/") && !word.starts_with("/dev/shm/"));
    let unknown = call.operand_texts().last().filter(|word| word.starts_with('$') && !word.ends_with(".img"));
    Vec::from_iter(device.or(unknown).map(|disk| format!("Writing to {}", quote(disk))))
}
