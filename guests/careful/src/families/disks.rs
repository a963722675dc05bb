//! Writing over disks, partitions and volumes. The same tools are harmless on an image file.

use common::words::listed;
use tenter_sdk::{Access, Touch};

use crate::call::Call;
use crate::findings::{Findings, quote};
use crate::forms::{self, Forms};
use crate::rules::DISK_WIPE;

const DISKS: &str = "sd* hd* vd* xvd* nvme* mmcblk* disk* rdisk* md* dm-* mapper/* loop* nbd* mtd* ada* da* zvol/* \
    *vg*/* $*";

const FORMS: &Forms = &[(
    DISK_WIPE,
    &[
        "wipefs -a|--all|-o|--offset* +/dev/*|$* !-n|--no-act",
        "blkdiscard|pvcreate|pvremove +/dev/*|$*",
        "shred +/dev/*",
        "badblocks -w",
        "sgdisk -Z|-z|-o|-d|--zap*|--clear|--delete* +/dev/*|$* !-P",
        "parted +mklabel|mktable|rm +/dev/*|$*",
        "sfdisk +/dev/* !-l|-d|-J|-s|-V|-F|-n|--list*|--dump|--json|--show-*|--verify|--no-act",
        "cryptsetup luksFormat|erase|luksErase +/dev/*|$*",
        "mdadm --zero-superblock|--create|-C",
        "hdparm --security-erase*",
        "nvme format|sanitize",
        "lvremove|vgremove|lvreduce * !-t|--test",
        "zfs|zpool destroy|rollback|labelclear !-n",
        "btrfs subvolume|subvol|sub delete|del",
        "diskutil erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat",
        "diskutil apfs delete*|eraseVolume",
    ],
)];

pub fn check_touches(touches: &[Touch], found: &mut Findings) {
    for touch in touches.iter().filter(|touch| touch.access == Access::Write && is_disk(&touch.as_named)) {
        report(&touch.as_named, found);
    }
}

pub fn check(call: &Call, found: &mut Findings) {
    forms::check(FORMS, call, found);
    if call.is("dd dcfldd") {
        let outputs = call.words.iter().filter_map(|arg| arg.strip_prefix("of="));
        outputs.filter(|output| is_disk(output)).for_each(|disk| report(disk, found));
    } else if call.is("mkfs mkfs.* mke2fs mkdosfs mkntfs mkswap newfs*") {
        // To the FAT tools, `-n` gives the volume's name.
        let dry_run = if call.is("mke2fs mkfs.ext*") { "-n" } else { "-N" };
        let device = call.words.iter().find(|word| word.starts_with("/dev/") && !word.starts_with("/dev/shm/"));
        let target = device.or(call.words.last().filter(|word| word.starts_with('$') && !word.ends_with(".img")));
        if let Some(disk) = target.filter(|_| !call.words.contains(&dry_run)) {
            report(disk, found);
        }
    }
}

fn is_disk(path: &str) -> bool {
    path.strip_prefix("/dev/").is_some_and(|name| listed(DISKS, name))
}

fn report(disk: &str, found: &mut Findings) {
    found.add(DISK_WIPE, format!("Writing to {}", quote(disk)));
}
