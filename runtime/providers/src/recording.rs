//! `record` and `replay`: a file of exchanges, one JSON object a line.
//!
//! An exchange is found by its conversation, not by its place in the file, so sessions and subagents can run in any
//! order. What differs from run to run (the workspace, temporary paths, dates, durations, ids) is masked before
//! comparing, and where a recorded reply repeats such a value, it gets this run's value in its place.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    io::Write,
    path::Path,
    sync::Arc,
    time::SystemTime,
};

use async_trait::async_trait;
use parking_lot::Mutex;
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use snaffle_core::{
    Block, DeltaSink, Env, Error, ErrorInfo, Finish, Model, ModelInfo, ModelRequest, Options, Price,
    ProviderErrorKind::{ContextOverflow, InvalidRequest},
    Reply, Result, Role, Usage,
};

use crate::{
    catalogue, key_variables,
    remote::redact,
    script::{excerpt, mismatch, since_last_reply, stream, tool_names, transcript},
};

/// The files in use, by path.
#[derive(Default)]
pub(crate) struct Recordings {
    /// Whether each has been started afresh by this process.
    written: Mutex<HashMap<String, Arc<Mutex<bool>>>>,
    read: Mutex<HashMap<String, Arc<Tape>>>,
}

impl Recordings {
    pub fn recorder(
        &self,
        path: &str,
        model: Arc<dyn Model>,
        mut secrets: Vec<String>,
        options: &Options,
        env: &Env,
    ) -> Arc<dyn Model> {
        secrets.extend(key_variables().filter_map(|name| env.get(name)).chain(options.api_key.clone()));
        secrets.retain(|key| key.len() >= 8); // A stand-in such as "ollama" is also a word of the conversation.
        let started = self.written.lock().entry(path.to_owned()).or_default().clone();
        Arc::new(Recorder { model, path: path.to_owned(), started, secrets, mask: Mask::new(options, env) })
    }

    /// `wanted` is the provider and id that the options name. It only labels the replies.
    pub fn player(
        &self,
        path: &str,
        wanted: Option<(&str, &str)>,
        options: &Options,
        env: &Env,
    ) -> Result<Arc<dyn Model>> {
        let unreadable = |error| Error::config(format!("cannot read {path}: {error}. Make it with `record`"));
        let file = fs::metadata(path).map_err(unreadable)?;
        let version = (file.modified().ok(), file.len());
        let mut tapes = self.read.lock();
        let tape = match tapes.get(path).filter(|tape| tape.version == version) {
            Some(tape) => tape.clone(),
            None => Arc::new(Tape::parse(path, version, &fs::read_to_string(path).map_err(unreadable)?)?),
        };
        tapes.insert(path.to_owned(), tape.clone());
        let mut models = tape.exchanges.iter().map(|exchange| (exchange.provider.as_str(), exchange.model.as_str()));
        let model = models.clone().find(|model| Some(*model) == wanted).or_else(|| models.next());
        let (provider, id) = model.ok_or_else(|| Error::config(format!("{path} is empty. Make it with `record`")))?;
        let mut info = catalogue::describe(provider, id, options);
        info.price.get_or_insert_with(Price::default); // Replies bring their recorded cost, which budgets count.
        Ok(Arc::new(Player { info, tape, mask: Mask::new(options, env) }))
    }
}

#[derive(Serialize, Deserialize)]
struct Exchange {
    provider: String,
    model: String,
    #[serde(flatten)]
    asked: Asked,
    /// The masked values that the answer repeats, by their place among those of the conversation.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    values: BTreeMap<String, String>,
    #[serde(flatten)]
    answer: Answer,
}

/// What identifies a request. The system prompt does not: it describes the machine.
#[derive(PartialEq, Serialize, Deserialize)]
struct Asked {
    /// How many replies came before.
    turn: usize,
    /// A hash of the prompts and results before the last reply.
    history: String,
    tools: Vec<String>,
    /// The prompts and results since the last reply.
    sent: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Answer {
    Reply { content: Vec<Block>, finish: Finish, usage: Usage },
    Error(ErrorInfo),
}

/// Finds what differs from run to run.
struct Mask {
    pattern: Result<Regex, regex::Error>,
    cwd: String,
}

impl Mask {
    fn new(options: &Options, env: &Env) -> Self {
        const MONTH: &str = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
        let folder = |path: &str| Some(path.trim_end_matches('/').to_owned()).filter(|path| !path.is_empty());
        let cwd = options.cwd.as_deref().and_then(folder).unwrap_or_default();
        let temp = env.get("TMPDIR").as_deref().and_then(folder).map_or("/tmp".into(), |path| regex::escape(&path));
        let kinds = [
            if cwd.is_empty() { String::new() } else { format!("(?<cwd>{})", regex::escape(&cwd)) },
            format!(r#"(?<path>(?:{temp}|(?:/private)?(?:/tmp|/var/tmp|/var/folders))/[^\s"'`,;:)]*[^\s"'`,;:).])"#),
            r"(?<id>[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-f]{16,})".into(),
            format!(
                "(?<time>{}|{}|{}|{})",
                r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9:.]{5,}[0-9](?:Z|[+-][0-9:]{4,5})?|[T ][0-9:]{5})?",
                format_args!(
                    "(?:[A-Z][a-z]+day, |[A-Z][a-z]{{2}} )?{MONTH} +[0-9]{{1,2}}(?:, [0-9]{{4}}| [0-9:]{{5,8}}(?: [A-Z]{{3,5}})?(?: [0-9]{{4}})?)"
                ),
                r"[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?|[12][0-9]{9}(?:[0-9]{3}|\.[0-9]+)?(?-u:\b)",
                r"[0-9]+(?:\.[0-9]+ ?m?s| ?ms)(?-u:\b)",
            ),
        ];
        let kinds: Vec<String> = kinds.into_iter().filter(|kind| !kind.is_empty()).collect();
        Self { pattern: Regex::new(&kinds.join("|")), cwd }
    }

    /// The request with its changing values masked, and those values in order, the workspace first.
    fn apply(&self, request: &ModelRequest) -> Result<(Asked, Vec<String>)> {
        let pattern = self.pattern.as_ref().map_err(|error| Error::config(format!("`cwd` is unusable: {error}")))?;
        let mut values = vec![self.cwd.clone()];
        let mut mask = |text: &str| {
            let replace = |found: &Captures| {
                values.push(found[0].to_owned());
                let kind = ["cwd", "path", "id"].into_iter().find(|kind| found.name(kind).is_some());
                format!("<{}>", kind.unwrap_or("time"))
            };
            pattern.replace_all(text, replace).into_owned()
        };
        let latest = since_last_reply(request.messages);
        let (mut history, mut turn) = (blake3::Hasher::new(), 0);
        for message in &request.messages[..request.messages.len() - latest.len()] {
            match message.role {
                Role::Assistant => turn += 1,
                _ => _ = history.update(mask(&transcript(std::slice::from_ref(message))).as_bytes()).update(b"\0"),
            }
        }
        let (history, sent) = (history.finalize().to_hex()[..16].to_owned(), mask(&transcript(latest)));
        Ok((Asked { turn, history, tools: tool_names(request).into_iter().map(Into::into).collect(), sent }, values))
    }
}

/// A text as it stands inside a JSON string.
fn escaped(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

struct Recorder {
    model: Arc<dyn Model>,
    path: String,
    started: Arc<Mutex<bool>>,
    secrets: Vec<String>,
    mask: Mask,
}

impl Recorder {
    fn write(&self, asked: Asked, values: Vec<String>, answer: Answer) -> std::io::Result<()> {
        let said = serde_json::to_string(&answer)?;
        let mut seen = std::collections::HashSet::new();
        // A short value, such as a duration, is more likely in the answer by chance.
        let repeated = values.iter().enumerate().filter(|(_, it)| it.len() >= 6 && seen.insert(*it));
        let repeated = repeated.filter(|(_, value)| said.contains(&escaped(value)));
        let values = repeated.map(|(place, value)| (place.to_string(), value.clone())).collect();
        let ModelInfo { provider, id, .. } = self.model.info().clone();
        let line = serde_json::to_string(&Exchange { provider, model: id, asked, values, answer })? + "\n";

        let mut started = self.started.lock();
        if !*started && let Some(folder) = Path::new(&self.path).parent() {
            fs::create_dir_all(folder)?;
        }
        let mut file =
            fs::File::options().create(true).write(true).append(*started).truncate(!*started).open(&self.path)?;
        *started = true;
        file.write_all(redact(line, &self.secrets).as_bytes())
    }
}

#[async_trait]
impl Model for Recorder {
    fn info(&self) -> &ModelInfo {
        self.model.info()
    }

    async fn reply(&self, request: ModelRequest<'_>, sink: DeltaSink<'_>) -> Result<Reply> {
        let (asked, values) = self.mask.apply(&request)?;
        let outcome = self.model.reply(request, sink).await;
        let answer = match outcome.clone() {
            Ok(Reply { content, finish, usage }) => Answer::Reply { content, finish, usage },
            Err(error) if matches!(error.kind, Some(ContextOverflow | InvalidRequest)) => Answer::Error(error.into()),
            // Other failures belong to the day and the account, not to the conversation.
            Err(_) => return outcome,
        };
        let unwritable = |error| Error::config(format!("cannot write {}: {error}. Change `record`", self.path));
        self.write(asked, values, answer).map_err(unwritable)?;
        outcome
    }
}

struct Tape {
    path: String,
    version: (Option<SystemTime>, u64),
    exchanges: Vec<Exchange>,
    uses: Mutex<Vec<usize>>,
}

impl Tape {
    fn parse(path: &str, version: (Option<SystemTime>, u64), text: &str) -> Result<Self> {
        let lines = text.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let parse = |(line, number): (&str, usize)| {
            serde_json::from_str(line).map_err(|error| {
                Error::config(format!("line {number} of {path} is not an exchange ({error}). Make it with `record`"))
            })
        };
        let exchanges: Vec<Exchange> = lines.map(parse).collect::<Result<_>>()?;
        Ok(Self { path: path.to_owned(), version, uses: Mutex::new(vec![0; exchanges.len()]), exchanges })
    }

    /// Equal requests get their recorded answers in order, and then again from the first.
    fn take(&self, asked: &Asked) -> Result<&Exchange> {
        let mut uses = self.uses.lock();
        let matching = self.exchanges.iter().enumerate().filter(|(_, exchange)| exchange.asked == *asked);
        let (place, exchange) = matching.min_by_key(|(place, _)| uses[*place]).ok_or_else(|| {
            mismatch(format!(
                "the conversation has diverged from the recording {} at request {}: {}. If that is intended, make it \
                 again with `record`",
                self.path,
                asked.turn + 1,
                self.difference(asked)
            ))
        })?;
        uses[place] += 1;
        Ok(exchange)
    }

    fn difference(&self, asked: &Asked) -> String {
        let shared = |other: &Asked| other.sent.bytes().zip(asked.sent.bytes()).take_while(|(a, b)| a == b).count();
        let recorded = self.exchanges.iter().map(|exchange| &exchange.asked);
        let siblings = recorded.filter(|other| other.turn == asked.turn && other.history == asked.history);
        match siblings.max_by_key(|other| (other.sent == asked.sent, shared(other))) {
            None => format!("no recorded conversation goes on from here with {}", excerpt(&asked.sent)),
            Some(near) if near.sent == asked.sent => {
                format!("the tools were {:?}, and are now {:?}", near.tools, asked.tools)
            }
            Some(near) => {
                let from = asked.sent.floor_char_boundary(shared(near).saturating_sub(80));
                format!("it had {}, and now has {}", excerpt(&near.sent[from..]), excerpt(&asked.sent[from..]))
            }
        }
    }
}

struct Player {
    info: ModelInfo,
    tape: Arc<Tape>,
    mask: Mask,
}

#[async_trait]
impl Model for Player {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    async fn reply(&self, request: ModelRequest<'_>, sink: DeltaSink<'_>) -> Result<Reply> {
        let (asked, values) = self.mask.apply(&request)?;
        let exchange = self.tape.take(&asked)?;
        match &exchange.answer {
            Answer::Error(error) => Err(error.clone().into()),
            Answer::Reply { content, finish, usage } => {
                let content = with_values(content, &exchange.values, &values).unwrap_or_else(|| content.clone());
                stream(&content, sink);
                Ok(Reply { content, finish: *finish, usage: usage.clone() })
            }
        }
    }
}

/// The content with this run's values in place of the recorded ones; absent if there is nothing to replace.
fn with_values(content: &[Block], recorded: &BTreeMap<String, String>, now: &[String]) -> Option<Vec<Block>> {
    let pair = |(place, old): (&String, &String)| Some((escaped(old), escaped(now.get(place.parse::<usize>().ok()?)?)));
    let changes: BTreeMap<String, String> = recorded.iter().filter_map(pair).collect();
    // In reverse order, a path comes before the folder that it starts with.
    let olds: Vec<String> = changes.keys().rev().map(|old| regex::escape(old)).collect();
    let pattern = Regex::new(&olds.join("|")).ok().filter(|_| !olds.is_empty())?;
    let json = serde_json::to_string(content).ok()?;
    serde_json::from_str(&pattern.replace_all(&json, |found: &Captures| changes[&found[0]].clone())).ok()
}
