//! The code that a program's file can name as its `handler`. What it finds is added to what the file declares.

use super::{
    Effects, applescript, archives, awk, cmdlets, copying, databases, diffs, editing, fd, find, generators, git,
    inline, macos, network, search, sed, terminals, windows,
};
use crate::Invocation;

/// It is also given the text that the program is known to get on standard input.
type Handler = fn(&Invocation, Option<&str>) -> Effects;

pub fn named(name: &str) -> Handler {
    match name {
        "7z" => |call, _| archives::seven_zip(call),
        "add-content" => cmdlets::add_content,
        "applescript" => applescript::effects,
        "apply-patch" => diffs::apply_patch,
        "awk" => |call, _| awk::effects(call),
        "cloud-copy" => |call, _| copying::cloud(call),
        "compress-archive" => |call, _| cmdlets::compress_archive(call),
        "compressor" => |call, _| archives::compressor(call),
        "copy" => |call, _| copying::local(call),
        "curl" => |call, _| network::curl(call),
        "database-file" => databases::file_client,
        "dd" => |call, _| copying::dd(call),
        "defaults" => |call, _| macos::defaults(call),
        "ditto" => |call, _| macos::ditto(call),
        "download" => |call, _| network::download(call),
        "expand-archive" => |call, _| cmdlets::expand_archive(call),
        "fd" => |call, _| fd::effects(call),
        "find" => |call, _| find::effects(&call.words),
        "findstr" => |call, _| windows::findstr(call),
        "git-apply" => diffs::git_apply,
        "git-checkout" => |call, _| git::checkout(call),
        "git-clone" => |call, _| git::clone(call),
        "git-config" => |call, _| git::config(call),
        "git-grep" => |call, _| git::grep(call),
        "git-init" => |call, _| git::init(call),
        "git-paths" => |call, _| git::paths(call),
        "git-run" => |call, _| git::run(call),
        "git-show" => |call, _| git::show(call),
        "git-worktree" => |call, _| git::worktree(call),
        "inline" => inline::effects,
        "jq" => |call, _| editing::jq(call),
        "last-file" => |call, _| generators::last_file(call),
        "move-item" => |call, _| cmdlets::move_item(call),
        "openssl" => |call, _| network::openssl(call),
        "patch" => diffs::patch,
        "plist-buddy" => |call, _| macos::plist_buddy(call),
        "plutil" => |call, _| macos::plutil(call),
        "protoc" => |call, _| generators::protoc(call),
        "rename-item" => |call, _| cmdlets::rename_item(call),
        "robocopy" => |call, _| windows::robocopy(call),
        "rsync" => |call, _| copying::rsync(call),
        "scp" => |call, _| copying::scp(call),
        "search" => search::effects,
        "sed" => |call, _| sed::effects(call),
        "send-keys" => |call, _| terminals::send_keys(call),
        "ssh-keygen" => |call, _| network::ssh_keygen(call),
        "tar" => |call, _| archives::tar(call),
        "unzip" => |call, _| archives::unzip(call),
        "xcrun" => |call, _| macos::xcrun(call),
        "yq" => |call, _| editing::yq(call),
        "zip" => |call, _| archives::zip(call),
        "zmv" => |call, _| macos::zmv(call),
        // These only list paths.
        "git-ls-files" | "ls" => |_, _| Effects::none(),
        _ => panic!("the catalogue names the handler `{name}`, which does not exist"),
    }
}
