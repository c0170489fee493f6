//! A word of a command as the arguments that bash makes of it: quotes, braces, `~` and globs.

use std::path::{Component, Path, PathBuf};

use globset::GlobBuilder;
use tree_sitter::Node;

use super::{
    BUDGET, Shell,
    syntax::{children, text},
};

/// The most arguments that one word is expanded to. Past that it counts as unknown.
const MAX_EXPANSION: usize = 2000;

/// One argument.
#[derive(Debug, Clone, Default)]
pub(super) struct Word {
    /// Without quotes. An expansion is left as it was written.
    pub text: String,
    /// False if it depends on a variable, a command's output or standard input.
    pub known: bool,
    /// The glob that it came from.
    pub glob: Option<String>,
}

impl Word {
    pub fn plain(text: &str) -> Self {
        Self { text: text.into(), known: true, glob: None }
    }

    pub fn unknown(text: &str) -> Self {
        Self { text: text.into(), known: false, glob: None }
    }

    pub fn is_flag(&self) -> bool {
        self.text.len() > 1 && self.text.starts_with('-')
    }
}

/// Whether any of `flags` is given: `-x` alone or in a group, `--name` in full or shortened, as getopt takes them.
pub(super) fn has_flag(args: &[Word], flags: &str) -> bool {
    args.iter().filter(|arg| arg.is_flag() && arg.text != "--").any(|arg| {
        let given = arg.text.split('=').next().unwrap_or_default();
        flags.split_whitespace().any(|flag| match (given.starts_with("--"), flag.starts_with("--")) {
            (true, true) => flag.starts_with(given),
            (false, false) => given[1..].contains(&flag[1..]),
            _ => false,
        })
    })
}

/// The arguments that are not flags.
pub(super) fn operands(args: &[Word]) -> Vec<&Word> {
    let end = args.iter().position(|arg| arg.text == "--").unwrap_or(args.len());
    args[..end].iter().filter(|arg| !arg.is_flag()).chain(args.iter().skip(end + 1)).collect()
}

pub(super) fn join(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// The path without `.` and `..`, by its text alone.
pub(super) fn tidy(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, part| {
        match part {
            Component::ParentDir => drop(tidy.pop()),
            _ => tidy.push(part),
        }
        tidy
    })
}

impl Shell<'_> {
    pub(super) fn expand(&mut self, node: Node, source: &str) -> Vec<Word> {
        let (mut pattern, mut known) = (String::new(), true);
        self.flatten(node, source, &mut pattern, &mut known);
        let alternatives = braces(&pattern).filter(|_| known);
        let Some(alternatives) = alternatives else { return vec![Word::unknown(&unescape(&pattern))] };
        self.spent += alternatives.len() * (1 + pattern.len() / 256);
        if self.spent > BUDGET {
            return vec![Word::unknown("…")];
        }
        alternatives.iter().flat_map(|pattern| self.expand_path(pattern)).collect()
    }

    /// Appends a word with a backslash before each special character that was quoted.
    fn flatten(&mut self, node: Node, source: &str, pattern: &mut String, known: &mut bool) {
        let whole = text(node, source);
        match node.kind() {
            "word" | "number" | "==" | "=~" if node.named_child_count() == 0 => {
                let whole = whole.replace("\\\n", "");
                // The grammar lets a word run on over a line end, or over blanks between brackets.
                let unescaped = whole.replace("\\\\", "").replace("\\ ", "");
                if unescaped.contains(['\n', ' ', '\t']) {
                    self.unparsed(&whole);
                }
                *known &= !unescaped.replace("\\$", "").contains('$');
                pattern.push_str(&whole);
            }
            "raw_string" => escape(whole.get(1..whole.len() - 1).unwrap_or_default(), pattern),
            "string" => {
                *known &= children(node).iter().all(|child| child.kind() == "string_content");
                let inside = whole.get(1..whole.len() - 1).unwrap_or_default();
                let mut characters = inside.chars().peekable();
                while let Some(character) = characters.next() {
                    let escaped = characters.next_if(|next| character == '\\' && "$`\"\\\n".contains(*next));
                    let expands = |next: &char| next.is_alphanumeric() || "_@*#?$!-".contains(*next);
                    *known &= character != '$' || !characters.peek().is_some_and(expands);
                    if escaped != Some('\n') {
                        escape(escaped.unwrap_or(character).encode_utf8(&mut [0; 4]), pattern);
                    }
                }
            }
            "concatenation" => {
                node.children(&mut node.walk()).for_each(|piece| self.flatten(piece, source, pattern, known));
            }
            _ => {
                *known = false;
                escape(whole, pattern);
            }
        }
    }

    fn expand_path(&mut self, pattern: &str) -> Vec<Word> {
        let mut pattern = pattern.to_owned();
        if let Some(rest) = pattern.strip_prefix('~') {
            let Some(home) = self.scene.home.filter(|_| rest.is_empty() || rest.starts_with('/')) else {
                return vec![Word::unknown(&unescape(&pattern))];
            };
            let mut in_home = String::new();
            escape(&home.to_string_lossy(), &mut in_home);
            pattern = in_home + rest;
        }
        let text = unescape(&pattern);
        if !is_glob(&pattern) {
            return vec![Word::plain(&text)];
        }
        let word = |path: String, known| Word { text: path, known, glob: Some(text.clone()) };
        match self.glob(&pattern) {
            Some(paths) if paths.is_empty() => vec![word(text.clone(), true)],
            Some(paths) => paths.into_iter().map(|path| word(path, true)).collect(),
            None => vec![word(text.clone(), false)],
        }
    }

    /// The files that a glob matches now, from any folder that the shell may be in. `None` if we cannot tell.
    fn glob(&mut self, pattern: &str) -> Option<Vec<String>> {
        // Classes, and `?` on a name that is not ASCII, depend on the locale.
        if self.lost || pattern.contains("[:") || pattern.contains("[=") || pattern.contains("[.") {
            return None;
        }
        let (mut paths, mut looked_at) = (vec![String::new()], 0);
        for name in pattern.split_inclusive('/') {
            let (name, slash) = name.strip_suffix('/').map_or((name, ""), |name| (name, "/"));
            if !is_glob(name) {
                paths.iter_mut().for_each(|path| *path += &(unescape(name) + slash));
                continue;
            }
            self.spent += 100;
            let glob = GlobBuilder::new(&name.replace("**", "*").replace("{", "\\{").replace("\\\\{", "\\{")).build();
            let matcher = glob.ok()?.compile_matcher();
            let mut next = Vec::new();
            for (path, base) in paths.iter().flat_map(|path| self.here.iter().map(move |base| (path, base))) {
                // An older bash matches `..` too.
                let entries = std::fs::read_dir(base.join(path)).into_iter().flatten().flatten();
                for entry in entries.map(|entry| entry.file_name()).chain(["..".into()]) {
                    looked_at += 1;
                    let entry =
                        entry.into_string().ok().filter(|entry| entry.is_ascii() || !name.contains(['?', '[']))?;
                    if (name.starts_with('.') || !entry.starts_with('.')) && matcher.is_match(&entry) {
                        next.push(format!("{path}{entry}{slash}"));
                    }
                    if next.len() > MAX_EXPANSION || looked_at > 10 * MAX_EXPANSION {
                        self.spent += looked_at;
                        return None;
                    }
                }
            }
            next.sort();
            next.dedup();
            paths = next;
        }
        self.spent += looked_at;
        paths.retain(|path| self.here.iter().any(|base| base.join(path).symlink_metadata().is_ok()));
        Some(paths)
    }
}

fn escape(text: &str, pattern: &mut String) {
    for character in text.chars() {
        if "\\*?[]{},~".contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
}

fn unescape(pattern: &str) -> String {
    let mut characters = pattern.chars();
    std::iter::from_fn(|| characters.next().map(|c| if c == '\\' { characters.next().unwrap_or(c) } else { c }))
        .collect()
}

/// The characters that have no backslash before them, with their places.
fn unescaped(pattern: &str) -> impl Iterator<Item = (usize, char)> {
    let mut escaped = false;
    pattern.char_indices().filter(move |(_, character)| {
        let counts = !escaped;
        escaped = counts && *character == '\\';
        counts
    })
}

fn is_glob(pattern: &str) -> bool {
    unescaped(pattern).any(|(_, character)| matches!(character, '*' | '?' | '['))
}

/// Expands `{a,b}`. `None` for a range, nested braces, or too many results.
fn braces(pattern: &str) -> Option<Vec<String>> {
    let (mut results, mut copied, mut marks) = (vec![String::new()], 0, Vec::new());
    for (at, character) in unescaped(pattern) {
        match character {
            '{' if !marks.is_empty() => return None,
            '{' => marks.push(at),
            ',' if !marks.is_empty() => marks.push(at),
            '}' if marks.len() == 1 && pattern[marks[0]..at].contains("..") => return None,
            '}' if marks.len() == 1 && pattern[at..].contains(',') => return None,
            '}' if marks.len() == 1 => marks.clear(),
            '}' if marks.len() > 1 => {
                let count = results.len() * marks.len();
                if count > MAX_EXPANSION || count * pattern.len() > 1 << 20 {
                    return None;
                }
                marks.push(at);
                let (before, choices) =
                    (&pattern[copied..marks[0]], marks.windows(2).map(|m| &pattern[m[0] + 1..m[1]]));
                let extend =
                    |start: &String| choices.clone().map(|c| format!("{start}{before}{c}")).collect::<Vec<_>>();
                results = results.iter().flat_map(extend).collect();
                (copied, marks) = (at + 1, Vec::new());
            }
            _ => {}
        }
    }
    let expanded = results.len() > 1;
    Some(results.into_iter().map(|start| start + &pattern[copied..]).filter(|w| !expanded || !w.is_empty()).collect())
}
