//! The `grep` tool: ripgrep's searcher over a confined walk.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use async_trait::async_trait;
use cap_std::fs::Dir;
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkFinish, SinkMatch};
use ignore::types::{Types, TypesBuilder};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use snaffle_core::{Access, CancellationToken, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};

use super::{FirstResults, MAX_TEXT, find::Glob, one_line};
use crate::{
    Settings,
    files::disk::{self, MAX_FILE, Opened},
    input,
};

const DEFAULT_RESULTS: usize = 250;
/// The most that `offset` and `head_limit` add up to, since the results before a page are held too.
const MAX_RESULTS: usize = 100_000;
const MAX_CONTEXT: usize = 500;
/// Bytes shown of a long line, around its match.
const LINE_WIDTH: usize = 500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Input {
    pattern: String,
    /// File or folder. Default: the workspace
    path: Option<String>,
    /// Only files that match, such as *.{ts,tsx}
    glob: Option<String>,
    /// File type, such as py or rust
    r#type: Option<String>,
    /// Default: files_with_matches
    output_mode: Option<Mode>,
    /// Ignore case
    #[serde(rename = "-i")]
    ignore_case: Option<bool>,
    /// Show only the matching text
    #[serde(rename = "-o")]
    only_matching: Option<bool>,
    #[serde(rename = "-n")]
    #[schemars(skip)]
    line_numbers: Option<bool>,
    /// Lines after each match
    #[serde(rename = "-A")]
    after: Option<usize>,
    /// Lines before
    #[serde(rename = "-B")]
    before: Option<usize>,
    /// Lines before and after
    #[serde(alias = "-C")]
    context: Option<usize>,
    /// Most results. Default: 250
    head_limit: Option<usize>,
    /// Results to skip
    offset: Option<usize>,
    /// Let matches span lines
    multiline: Option<bool>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, serde::Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    FilesWithMatches,
    Content,
    Count,
}

pub(crate) struct Grep(pub Arc<Settings>);

#[async_trait]
impl Tool for Grep {
    fn spec(&self) -> &ToolSpec {
        static SPEC: LazyLock<ToolSpec> = LazyLock::new(|| {
            let description = "Search files with a ripgrep regular expression. Follows .gitignore. Set output_mode \
                               to content to see the lines.";
            input::spec::<Input>("grep", description)
        });
        &SPEC
    }

    fn tier(&self) -> Tier {
        Tier::Read
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        self.0.locate(input::parse::<Input>(input)?.path.as_deref().unwrap_or(".")).map(Access::Read)
    }

    async fn call(&self, input: &Value, _: &ToolContext) -> Result<ToolReply, ToolError> {
        let (input, settings) = (input::parse(input)?, self.0.clone());
        super::cancellable(move |cancel| Search::new(&settings, &input, cancel)?.run()).await
    }
}

/// One call's compiled query.
struct Search<'a> {
    settings: &'a Settings,
    input: &'a Input,
    cancel: &'a CancellationToken,
    start: PathBuf,
    mode: Mode,
    matcher: RegexMatcher,
    /// With whether it excludes.
    glob: Option<(Glob, bool)>,
    types: Types,
    offset: usize,
    limit: usize,
}

/// One result: what follows the file's name on its line, and how many matches it stands for.
struct Found {
    text: String,
    matches: usize,
}

impl<'a> Search<'a> {
    fn new(settings: &'a Settings, input: &'a Input, cancel: &'a CancellationToken) -> Result<Self, ToolError> {
        let mut regex = RegexMatcherBuilder::new();
        regex.case_insensitive(input.ignore_case == Some(true)).multi_line(true).crlf(true);
        match input.multiline {
            Some(true) => regex.dot_matches_new_line(true).line_terminator(None),
            _ => regex.line_terminator(Some(b'\n')),
        };
        let matcher = regex.build(&input.pattern).map_err(|error| {
            ToolError::tell(format!("Invalid pattern: {error}\nEscape literal brackets; set multiline to match \\n."))
        })?;
        let mut types = TypesBuilder::new();
        if let Some(name) = input.r#type.as_deref().filter(|name| !name.is_empty()) {
            types.add_defaults().select(name);
        }
        let types = types.build().map_err(|error| ToolError::tell(format!("{error}. Use glob instead.")))?;
        let glob = input.glob.as_deref().filter(|glob| !glob.is_empty());
        let glob = glob.map(|glob| Glob::new(glob.trim_start_matches('!')).map(|made| (made, glob.starts_with('!'))));
        let offset = input.offset.unwrap_or(0);
        if offset >= MAX_RESULTS {
            return Err(ToolError::tell(format!("offset must be under {MAX_RESULTS}. Narrow the search.")));
        }
        let limit = input.head_limit.map_or(DEFAULT_RESULTS, |limit| if limit == 0 { MAX_TEXT } else { limit });
        let (limit, mode) = (limit.min(MAX_RESULTS - offset), input.output_mode.unwrap_or_default());
        let start = super::start(settings, input.path.as_deref())?;
        Ok(Self { settings, input, cancel, start, mode, matcher, glob: glob.transpose()?, types, offset, limit })
    }

    /// One more than the page needs, to learn whether it is the last.
    fn wanted(&self) -> usize {
        self.offset + self.limit + 1
    }

    fn run(&self) -> Result<ToolReply, ToolError> {
        let (found, failures) = (&FirstResults::new(self.wanted()), &Mutex::new(Vec::new()));
        if self.start.is_dir() {
            super::walk(self.settings, &self.start, self.cancel, || {
                let (mut searcher, matcher, mut folder) = (self.searcher(), self.matcher.clone(), None);
                move |entry: &ignore::DirEntry| {
                    let path = entry.path();
                    let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
                    if !is_file || !self.selects(path) || !found.has_room_for(path) {
                        return;
                    }
                    match open(path, &mut folder).and_then(|file| self.search(&mut searcher, &matcher, &file)) {
                        Ok(results) => found.add(path, results.unwrap_or_default()),
                        Err(error) => failures.lock().push(format!("{} ({error})", self.settings.display(path))),
                    }
                }
            });
        } else {
            let results = Opened::at(&self.start)
                .and_then(|file| self.search(&mut self.searcher(), &self.matcher, &file))
                .and_then(|results| results.ok_or_else(|| io::Error::other("it is a binary file")));
            found.add(&self.start, results.map_err(|error| self.settings.failed("search", &self.start, &error))?);
        }
        Ok(self.reply(found.take(), &failures.lock()))
    }

    fn selects(&self, path: &Path) -> bool {
        let matches =
            |glob: &Glob| glob.matches(path, &self.start) || glob.matches(path, &self.settings.workspace.root);
        !self.types.matched(path, false).is_ignore()
            && self.glob.as_ref().is_none_or(|(glob, excludes)| matches(glob) != *excludes)
    }

    fn searcher(&self) -> Searcher {
        let content = self.mode == Mode::Content;
        let around = |lines: Option<usize>| lines.or(self.input.context).filter(|_| content).unwrap_or(0);
        SearcherBuilder::new()
            .binary_detection(BinaryDetection::quit(0))
            .heap_limit(Some(MAX_FILE as usize))
            .multi_line(self.input.multiline == Some(true))
            .line_number(content && self.input.line_numbers != Some(false))
            .before_context(around(self.input.before).min(MAX_CONTEXT))
            .after_context(around(self.input.after).min(MAX_CONTEXT))
            .build()
    }

    /// One file's results; `None` for a binary file.
    fn search(
        &self,
        searcher: &mut Searcher,
        matcher: &RegexMatcher,
        opened: &Opened,
    ) -> io::Result<Option<Vec<Found>>> {
        let mut sink = Collector { search: self, matcher, lines: Vec::new(), matches: 0, binary: false };
        searcher.search_reader(matcher, &opened.file, &mut sink)?;
        Ok(match (self.mode, sink.matches) {
            (_, 0) if sink.binary => None,
            (Mode::Content, _) | (_, 0) => Some(sink.lines),
            (Mode::Count, matches) => Some(vec![Found { text: format!(":{matches}"), matches }]),
            (Mode::FilesWithMatches, matches) => Some(vec![Found { text: String::new(), matches }]),
        })
    }

    fn reply(&self, found: impl IntoIterator<Item = (PathBuf, Vec<Found>)>, failures: &[String]) -> ToolReply {
        let results = found.into_iter().flat_map(|(path, results)| {
            let name = self.settings.display(&path);
            results.into_iter().map(move |result| (name.clone(), result))
        });
        let (mut lines, mut names, mut matches, mut size, mut more) = (Vec::new(), Vec::new(), 0, 0, false);
        for (name, result) in results.skip(self.offset) {
            more = lines.len() == self.limit || size > MAX_TEXT;
            if more {
                break;
            }
            let line = one_line(&name) + &result.text;
            size += line.len() + 1;
            matches += result.matches;
            lines.push(line);
            names.push(name);
        }
        names.dedup();

        let mut text = lines.join("\n");
        let mut value = json!({"mode": self.mode, "numFiles": names.len(), "filenames": names});
        match self.mode {
            Mode::FilesWithMatches => {}
            Mode::Content => (value["content"], value["numLines"]) = (text.as_str().into(), lines.len().into()),
            Mode::Count => (value["content"], value["numMatches"]) = (text.as_str().into(), matches.into()),
        }
        if more {
            text += &format!("\n[There is more. Go on with offset={}.]", self.offset + lines.len());
        } else if lines.is_empty() {
            text += if self.offset == 0 { "No matches." } else { "No more matches." };
        }
        if let Some(first) = failures.iter().min() {
            text += &format!("\n[Files that could not be searched: {}, such as {}.]", failures.len(), one_line(first));
        }
        ToolReply::text(text).with_value(value)
    }
}

/// Opens a file, keeping its folder open for its neighbours.
fn open(path: &Path, last: &mut Option<(PathBuf, Dir)>) -> io::Result<Opened> {
    let (parent, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::NotFound)?;
    let folder = match last {
        Some((open, folder)) if open.as_os_str() == parent.as_os_str() => folder,
        _ => &mut last.insert((parent.to_owned(), disk::open_folder(parent)?)).1,
    };
    Opened::in_folder(folder, name)
}

/// Takes one file's matches from the searcher.
struct Collector<'a> {
    search: &'a Search<'a>,
    matcher: &'a RegexMatcher,
    lines: Vec<Found>,
    matches: usize,
    binary: bool,
}

impl Collector<'_> {
    /// Adds a line, cut to the part around `focus` if it is long. Gives whether more lines are wanted.
    fn push(&mut self, mark: char, number: Option<u64>, line: &[u8], focus: usize) -> bool {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let from = focus.saturating_sub(LINE_WIDTH / 4).min(line.len().saturating_sub(LINE_WIDTH));
        let to = line.len().min(from + LINE_WIDTH);
        let cut = |is_cut| if is_cut { "…" } else { "" };
        let number = number.map(|number| format!("{number}{mark}")).unwrap_or_default();
        let shown = String::from_utf8_lossy(&line[from..to]);
        let text = format!("{mark}{number}{}{shown}{}", cut(from > 0), cut(to < line.len()));
        self.lines.push(Found { text, matches: 0 });
        self.lines.len() < self.search.wanted()
    }
}

impl Sink for Collector<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch<'_>) -> io::Result<bool> {
        self.matches += 1;
        let (bytes, mut more) = (found.bytes(), !self.search.cancel.is_cancelled());
        match self.search.mode {
            Mode::FilesWithMatches => more = false,
            Mode::Count => {}
            Mode::Content if self.search.input.only_matching == Some(true) => {
                let (mut number, mut counted) = (found.line_number(), 0);
                let matcher = self.matcher;
                _ = matcher.find_iter(bytes, |at| {
                    let passed = memchr::memchr_iter(b'\n', &bytes[counted..at.start()]).count() as u64;
                    (number, counted) = (number.map(|number| number + passed), at.start());
                    more = at.is_empty() || self.push(':', number, &bytes[at], 0);
                    more
                });
            }
            Mode::Content => {
                for (line, index) in found.lines().zip(0..) {
                    let first = if line.len() > LINE_WIDTH { self.matcher.find(line).ok().flatten() } else { None };
                    let number = found.line_number().map(|number| number + index);
                    more = more && self.push(':', number, line, first.map_or(0, |at| at.start()));
                }
            }
        }
        Ok(more)
    }

    fn context(&mut self, _: &Searcher, line: &SinkContext<'_>) -> io::Result<bool> {
        Ok(self.push('-', line.line_number(), line.bytes(), 0))
    }

    fn finish(&mut self, _: &Searcher, finish: &SinkFinish) -> io::Result<()> {
        self.binary = finish.binary_byte_offset().is_some();
        Ok(())
    }
}
