//! What git's subcommands do.

use super::{
    Effect, Part, Shell, Use,
    words::{Word, has_flag, join, operands},
};

const READ_ONLY: &str = "blame cat-file check-ignore describe diff diff-tree grep log ls-files ls-tree merge-base \
                         rev-list rev-parse shortlog show show-ref status version";
/// Flags with which those write a file or start a program.
const ACTS: &str = "-O --output --ext-diff --open-files-in-pager --help --show-signature --filters";
/// Flags with which `branch`, `tag` and `remote` only list.
const LISTS: &str = "-a -r -v -vv -av -avv --all --remotes --verbose --show-current --merged --no-merged";

impl Shell<'_> {
    pub(super) fn git(&mut self, part: &mut Part, mut args: &[Word]) {
        let before = self.here.clone();
        while let [option, rest @ ..] = args
            && option.is_flag()
        {
            let takes_value = matches!(option.text.as_str(), "-C" | "-c" | "--git-dir" | "--work-tree" | "--namespace");
            match option.text.as_str() {
                "-C" => self.change_folder(rest.first()),
                "--no-pager" | "-P" | "--no-optional-locks" | "--version" => {}
                "-c" if rest.first().is_some_and(|setting| setting.text.to_lowercase().starts_with("alias.")) => {
                    part.raise(Effect::Unclear, "defines a git alias");
                    part.known_start = Some(String::new());
                }
                _ => part.raise(Effect::Ordinary, ""),
            }
            if takes_value && rest.first().is_some_and(|value| !value.known) {
                part.raise(Effect::Ordinary, "");
            }
            args = rest.get(usize::from(takes_value)..).unwrap_or_default();
        }
        if let [subcommand, rest @ ..] = args {
            part.spellings.push(format!("git {}", join(args)));
            if !subcommand.known {
                part.raise(Effect::Unclear, "runs a git command that is only known when it runs");
                part.known_start = Some("git ".into());
            }
            self.subcommand(part, &subcommand.text, rest);
        }
        self.here = before;
    }

    fn subcommand(&mut self, part: &mut Part, name: &str, args: &[Word]) {
        let (flag, operands) = (|flags| has_flag(args, flags), operands(args));
        let first = operands.first().map_or("", |word| word.text.as_str());
        let is_one_of = |list: &str, word: &str| list.split_whitespace().any(|known| known == word);
        let reads = match name {
            "branch" | "tag" | "remote" => args.iter().all(|arg| is_one_of(LISTS, &arg.text) || arg.text == "--list"),
            "stash" | "worktree" => args.first().is_some_and(|arg| arg.text == "list"),
            _ => is_one_of(READ_ONLY, name),
        };
        // A folder that came with the project can pose as a bare repository, whose config runs programs.
        let tops: Vec<_> = (self.here.iter())
            .filter_map(|here| here.ancestors().find(|top| top.join(".git").exists() || top.join("HEAD").exists()))
            .map(ToOwned::to_owned)
            .collect();
        let is_bare = tops.iter().any(|top| !top.join(".git").exists());
        if reads && !flag(ACTS) && args.iter().all(|arg| arg.known) && !is_bare {
            part.paths.extend(tops.into_iter().map(|top| (top, Use::Read)));
            part.searches = name == "grep";
            part.may_stray |= flag("--no-index");
            self.uses(part, &Word::plain("."), Use::Read);
            return self.arguments(part, args, Use::Read);
        }

        part.raise(Effect::Ordinary, "");
        self.arguments(part, args, Use::Mention);
        let mut is_many = |word: &&Word| {
            let is_folder = self.locate(&word.text).0.iter().any(|path| path.is_dir());
            is_folder || word.glob.is_some() || word.text.contains('*') || word.text.starts_with(':')
        };
        let destroys = match name {
            "reset" => flag("--hard"),
            "clean" => !flag("-n --dry-run"),
            "checkout" => flag("-f --force") || !flag("-b -B") && operands.iter().any(&mut is_many),
            "restore" => (!flag("-S --staged") || flag("-W --worktree")) && operands.iter().any(&mut is_many),
            "switch" => flag("-f --force --discard-changes"),
            "rm" => flag("-f --force") && !flag("--cached") && operands.iter().any(&mut is_many),
            "push" => {
                flag("-f -d --force --force-with-lease --delete --mirror --prune")
                    || args.iter().any(|arg| arg.text.starts_with(['+', ':']) || arg.text.starts_with("--force"))
            }
            "branch" => flag("-D") || flag("-d --delete") && flag("-f --force"),
            "stash" => matches!(first, "drop" | "clear"),
            "reflog" => matches!(first, "expire" | "delete"),
            "worktree" => first == "remove" && flag("-f --force"),
            "update-ref" => flag("-d"),
            "gc" => flag("--prune"),
            _ => matches!(name, "filter-branch" | "filter-repo" | "prune"),
        };
        if destroys {
            part.raise(Effect::Destructive, "discards work or history");
        }
    }
}
