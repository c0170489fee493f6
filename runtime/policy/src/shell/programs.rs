//! What well-known programs do. Any other is ordinary: never read-only, and not destructive either.

use std::path::Path;

use super::{
    Effect, Part, Shell, Use,
    words::{Word, has_flag, operands},
};

/// Programs that change nothing and open no file.
const PRINTERS: &str = ": basename dirname echo expr false id nproc pwd seq sleep tr true type uname which whoami";

/// Programs that only read the files that they are given: each with the flags that make it write or run something,
/// and the flags that make it read other files.
const READERS: &[(&str, &str, &str)] = &[
    ("base64", "-o --output", ""),
    ("cat", "", ""),
    ("cmp", "", ""),
    ("comm", "", ""),
    ("cut", "", ""),
    ("diff", "-l --paginate", ""),
    ("du", "", "-L --dereference --files0-from"),
    ("egrep", "", "-R -S --dereference-recursive"),
    ("fgrep", "", "-R -S --dereference-recursive"),
    ("file", "-C -z -Z --compile --uncompress", "-f -m --files-from --magic-file"),
    ("fold", "", ""),
    ("grep", "", "-R -S --dereference-recursive"),
    ("head", "", ""),
    ("jq", "", ""),
    ("ls", "", "-L --dereference"),
    ("md5sum", "", "-c --check"),
    ("nl", "", ""),
    ("od", "", ""),
    ("paste", "", ""),
    ("readlink", "", ""),
    ("realpath", "", ""),
    ("rev", "", ""),
    ("rg", "-z --pre --search-zip --hostname-bin", "-L --follow"),
    ("sha1sum", "", "-c --check"),
    ("sha256sum", "", "-c --check"),
    ("sort", "-o -T --output --compress-program --temporary-directory", "--files0-from"),
    ("stat", "", ""),
    ("tac", "", ""),
    ("tail", "", ""),
    ("test", "-v -R", ""),
    ("tree", "-o -R", "-l --fromfile"),
    ("uniq", "", ""),
    ("wc", "", "--files0-from"),
];

/// Programs that destroy or publish something for good when these words are among their arguments.
const DESTRUCTIVE: &[(&str, &str)] = &[
    ("aws", "s3 rb"),
    ("aws", "s3 rm"),
    ("cargo", "publish"),
    ("crontab", "-r"),
    ("docker", "prune"),
    ("docker", "volume rm"),
    ("dropdb", ""),
    ("gcloud", "delete"),
    ("gh", "delete"),
    ("helm", "uninstall"),
    ("kubectl", "delete"),
    ("npm", "publish"),
    ("npm", "unpublish"),
    ("redis-cli", "flushall"),
    ("shred", ""),
    ("terraform", "destroy"),
    ("twine", "upload"),
];

impl Shell<'_> {
    pub(super) fn program(&mut self, part: &mut Part, name: &str, args: &[Word]) {
        let all_known = args.iter().all(|arg| arg.known);
        let first = args.first().map_or("", |arg| arg.text.as_str());
        match name {
            _ if PRINTERS.split(' ').any(|printer| printer == name) => part.may_stray = !all_known,
            // `printf -v` and `%n` assign to a variable.
            "printf" if args.first().is_some_and(|format| format.known && is_plain_format(&format.text)) => {
                part.may_stray = !all_known;
            }
            "date" if args.iter().all(|arg| arg.known && (arg.text.starts_with('+') || arg.text == "-u")) => {}
            "hostname" if args.is_empty() => {}
            "node" | "python" | "python3" if all_known && args.len() == 1 && is_version_flag(name, first) => {}
            "set" if args.iter().all(|arg| arg.text == "pipefail" || arg.text.chars().all(|c| "-euxo".contains(c))) => {
                part.may_stray = args.is_empty();
            }
            "cd" | "pushd" | "popd" => {
                let home = self.scene.home.filter(|_| name == "cd").map(|home| Word::plain(&home.to_string_lossy()));
                let target = operands(args).first().copied().or(home.as_ref());
                target.inspect(|target| self.uses(part, target, Use::Read));
                self.change_folder(target);
                part.may_stray |= self.lost;
            }
            "git" => self.git(part, args),
            "rm" | "rmdir" | "unlink" => self.remove(part, args),
            "mkdir" | "touch" | "tee" | "cp" | "mv" | "ln" | "chmod" | "chown" | "chgrp" | "truncate" => {
                self.file_command(part, name, args);
            }
            "sed" => self.sed(part, args),
            "dd" => {
                part.raise(Effect::Ordinary, "");
                for target in args.iter().filter_map(|arg| arg.text.strip_prefix("of=")) {
                    self.uses(part, &Word::plain(target), Use::Write);
                }
                if part.paths.iter().any(|(path, _)| path.exists()) {
                    part.raise(Effect::Destructive, "overwrites a file in place");
                }
                self.arguments(part, args, Use::Mention);
            }
            "shutdown" | "reboot" | "halt" | "poweroff" => part.raise(Effect::RedLine, "stops the machine"),
            "systemctl" if matches!(first, "reboot" | "halt" | "poweroff") => {
                part.raise(Effect::RedLine, "stops the machine");
            }
            "kill" if args.len() > 1 && args.last().is_some_and(|last| last.text == "-1") => {
                part.raise(Effect::RedLine, "ends every process of the user");
            }
            _ => match READERS.iter().find(|(reader, ..)| *reader == name) {
                Some((_, acts, strays)) => self.reader(part, name, args, acts, strays),
                None => self.other(part, name, args),
            },
        }
    }

    fn reader(&mut self, part: &mut Part, name: &str, args: &[Word], acts: &str, strays: &str) {
        // An unknown word could be any flag. `uniq` writes to its second file.
        let unsure = args.iter().any(|arg| !arg.known) && (!acts.is_empty() || name == "uniq");
        if has_flag(args, acts) || unsure || name == "uniq" && args.iter().skip_while(|arg| arg.is_flag()).count() > 1 {
            part.raise(Effect::Ordinary, "");
        }
        part.may_stray = has_flag(args, strays) || args.iter().any(|arg| !arg.known);
        part.may_stray |= name == "jq"
            && args.iter().any(|arg| {
                ["import", "include", "env", "ENV", "modulemeta"].iter().any(|word| arg.text.contains(word))
            });

        let mut files = args.to_vec();
        if name.ends_with("grep") || name == "rg" {
            part.searches =
                name == "rg" || has_flag(args, "-r -R -d --recursive --directories --dereference-recursive");
            // The pattern is only text. With these flags it is given some other way.
            let pattern = args.iter().position(|arg| !arg.is_flag());
            if let Some(at) = pattern.filter(|_| !has_flag(args, "-e -f --regexp --file --files --exclude-from")) {
                let after_dashes = args[..at].iter().any(|arg| arg.text == "--");
                if !after_dashes || args[at - 1].text == "--" {
                    files.remove(at);
                }
            }
        }
        self.arguments(part, &files, Use::Read);
        // After any other flag the folder may be that flag's value, and then the current one is searched.
        let switches = if name == "rg" { "-FHchilnosvw" } else { "-EFHIRchilnorsvw" };
        let is_plain =
            |arg: &Word| !arg.is_flag() || arg.text.contains('=') || arg.text.chars().all(|c| switches.contains(c));
        let is_folder = |word: &&Word| word.known && self.locate(&word.text).0.iter().all(|path| path.is_dir());
        let names_folders = part.searches && args.iter().all(is_plain) && operands(&files).iter().any(is_folder);
        if part.searches && !names_folders || matches!(name, "ls" | "du" | "tree") {
            self.uses(part, &Word::plain("."), Use::Read);
        }
        // Given a folder, diff opens the files in it, and follows their links.
        if name == "diff" && part.paths.iter().any(|(path, _)| path.is_dir()) {
            (part.searches, part.may_stray) = (true, true);
        }
    }

    fn other(&mut self, part: &mut Part, name: &str, args: &[Word]) {
        part.raise(Effect::Ordinary, "");
        let has = |word: &str| args.iter().any(|arg| arg.text.eq_ignore_ascii_case(word));
        let listed = DESTRUCTIVE.iter().any(|(program, words)| *program == name && words.split_whitespace().all(has));
        let drops = matches!(name, "psql" | "mysql" | "sqlite3")
            && args.iter().any(|arg| ["drop ", "truncate "].iter().any(|sql| arg.text.to_lowercase().contains(sql)));
        let mirrors = name == "rsync" && args.iter().any(|arg| arg.text.starts_with("--del"));
        if (listed || drops || mirrors) && !has("--dry-run") && !has("--help") {
            part.raise(Effect::Destructive, "deletes or publishes something for good");
        }
        let formats =
            name.starts_with("mkfs") || matches!(name, "mke2fs" | "mkswap" | "wipefs" | "blkdiscard" | "shred");
        self.arguments(part, args, if formats { Use::Write } else { Use::Mention });
    }

    fn file_command(&mut self, part: &mut Part, name: &str, args: &[Word]) {
        part.raise(Effect::Ordinary, "");
        part.is_file_command = matches!(name, "mkdir" | "touch" | "tee" | "cp" | "mv");
        let files = operands(args);
        if name == "truncate" {
            part.raise(Effect::Destructive, "discards a file's content");
        }
        let sweeps = name == "mv" || name.starts_with("ch") && has_flag(args, "-R --recursive");
        let swept = &files[..files.len().saturating_sub(usize::from(name == "mv"))];
        if sweeps && swept.iter().any(|file| self.is_vital(file)) {
            part.raise(Effect::RedLine, super::removal::WIPES);
        }
        let copies = matches!(name, "cp" | "mv" | "ln") && !has_flag(args, "-t --target-directory");
        let Some((target, sources)) = files.split_last().filter(|(_, sources)| copies && !sources.is_empty()) else {
            return self.arguments(part, args, Use::Write);
        };
        // A whole folder can bring links and protected files along, and other flags name more paths.
        part.may_stray = args.iter().any(|arg| arg.is_flag() && !arg.text.chars().all(|c| "-afinprRv".contains(c)));
        let into_folder = self.locate(&target.text).0.iter().any(|path| path.is_dir());
        for source in sources {
            self.uses(part, source, if name == "mv" { Use::Write } else { Use::Read });
            let file_name = Path::new(&source.text).file_name().filter(|_| into_folder && !source.text.ends_with('.'));
            let text = format!("{}/{}", target.text, file_name.unwrap_or_default().to_string_lossy());
            self.uses(part, &Word { text, known: target.known, glob: None }, Use::Write);
        }
    }

    fn sed(&mut self, part: &mut Part, args: &[Word]) {
        let in_place = args.iter().any(|arg| arg.text == "-i");
        let plain_flag = |arg: &Word| matches!(arg.text.as_str(), "-n" | "-E" | "-r" | "-i");
        let operands = operands(args);
        let understood = args.iter().all(|arg| arg.known && (!arg.is_flag() || plain_flag(arg)))
            && operands.first().is_some_and(|script| is_plain_sed(&script.text));
        if in_place || !understood {
            part.raise(Effect::Ordinary, "");
        }
        part.is_file_command = in_place && understood;
        for file in operands.iter().skip(1) {
            self.uses(part, file, if has_flag(args, "-i --in-place") { Use::Write } else { Use::Read });
        }
    }

    /// Notes every argument as a path, and what is attached to a flag too, since we do not know which ones are.
    pub(super) fn arguments(&mut self, part: &mut Part, args: &[Word], how: Use) {
        for operand in operands(args) {
            self.uses(part, operand, how);
            // As in `if=file`, `@file` and `HEAD:file`.
            if let Some((_, tail)) = operand.text.rsplit_once(['=', '@', ':']).filter(|(_, tail)| !tail.is_empty()) {
                self.uses(part, &Word::plain(tail), Use::Mention);
            }
        }
        for flag in args.iter().filter(|arg| arg.is_flag()) {
            part.may_stray |= !flag.known;
            if let Some((_, value)) = flag.text.split_once('=') {
                self.uses(part, &Word::plain(value), how);
            }
            if !flag.text.starts_with("--") {
                let letters = flag.text[1..].bytes().take_while(u8::is_ascii_alphanumeric).count();
                part.may_stray |= letters > 16;
                for start in (2..=letters.min(16) + 1).filter(|start| *start < flag.text.len()) {
                    self.uses(part, &Word::plain(&flag.text[start..]), how);
                }
            }
        }
    }
}

fn is_plain_format(format: &str) -> bool {
    let assigns =
        |spec: &str| spec.trim_start_matches(|c: char| !c.is_alphabetic() || "hjlLtz".contains(c)).starts_with('n');
    !format.starts_with('-') && !format.split('%').skip(1).any(assigns)
}

/// Whether a sed script only prints, drops or rewrites lines. Others can write files and run commands.
fn is_plain_sed(script: &str) -> bool {
    let only = |text: &str, allowed: &str| text.chars().all(|c| c.is_ascii_digit() || allowed.contains(c));
    // A slash that is escaped or in brackets would move the end of the expression.
    let clear = |piece: &str| !piece.ends_with('\\') && !piece.contains(['[', '\n']);
    match script.split('/').collect::<Vec<_>>()[..] {
        [commands] => only(commands, ",$+;pdq= "),
        ["", address, commands] => clear(address) && only(commands, ",$+pdq"),
        ["", from, ",", to, commands] => clear(from) && clear(to) && only(commands, "pd"),
        ["s", from, to, flags] => clear(from) && clear(to) && only(flags, "gipI"),
        _ => false,
    }
}

/// `python -v` is not one: it starts the interpreter.
fn is_version_flag(program: &str, flag: &str) -> bool {
    flag == "--version" || flag == if program == "node" { "-v" } else { "-V" }
}
