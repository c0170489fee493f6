//! A run's events as lines that a person can follow.

use std::{collections::HashMap, io::IsTerminal};

use serde_json::Value;
use snaffle_core::{Block, Event, Message, Role, RunResult, StopReason, Usage, calls_of, text_of};

use crate::terminal::{brief, harmless};

/// How many lines of one call's live output are shown.
const LIVE_LINES: usize = 12;
const WIDTH: usize = 110;

#[derive(Clone, Copy)]
enum Tone {
    Plain,
    Call,
    Quiet,
    Warning,
}

/// Turns events into lines.
pub struct Progress {
    /// Whether the root's text is shown as it comes. Otherwise only its remarks between calls are.
    live_text: bool,
    colour: bool,
    /// Text that waits for its line to end.
    text: String,
    /// For each running call, its unfinished line and how many were shown.
    output: HashMap<String, (String, usize)>,
    lines: Vec<String>,
}

impl Progress {
    pub fn new(live_text: bool) -> Self {
        let colour =
            std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Self { live_text, colour, text: String::new(), output: HashMap::new(), lines: Vec::new() }
    }

    /// The lines that this event completes, safe to write to a terminal.
    pub fn lines(&mut self, event: &Event) -> Vec<String> {
        let depth = event.ancestry().len();
        match event {
            Event::TextDelta(delta) if self.live_text && depth == 0 => {
                self.text.push_str(&delta.text);
                let whole: String = self.text.drain(..self.text.rfind('\n').map_or(0, |end| end + 1)).collect();
                self.add(0, Tone::Plain, &whole);
            }
            Event::Message(added) => self.message(depth, &added.message),
            Event::ToolStarted(call) => {
                self.add(depth, Tone::Call, &format!("● {}", describe(&call.tool, &call.input)))
            }
            Event::ToolDenied(call) => {
                self.add(depth, Tone::Warning, &format!("✗ {}", describe(&call.tool, &call.input)))
            }
            Event::ToolOutput(output) => self.live_output(depth, &output.call_id, &output.text),
            Event::ToolParked(parked) if depth == 0 => {
                let call = describe(&parked.request.tool, &parked.request.input);
                let how = format!("snaffle sessions resolve {} {} allow", parked.session_id, parked.request.id);
                self.add(0, Tone::Warning, &format!("Parked: {call}\n  To go on: {how}"));
            }
            Event::Retrying(retry) => {
                self.text.clear();
                let next = retry
                    .fallback_model
                    .as_ref()
                    .map_or(format!("in {:.1} s", retry.delay), |model| format!("on {model}"));
                self.add(depth, Tone::Warning, &format!("Retrying {next}: {}", brief(&retry.error.message, WIDTH)));
            }
            Event::Compacted(done) => {
                self.add(depth, Tone::Quiet, &format!("Summarised about {} tokens.", done.tokens_before))
            }
            Event::Notice(notice) => self.add(0, Tone::Warning, &format!("Note: {}", notice.message)),
            Event::RunEnded(_) if depth == 0 => self.flush_text(),
            _ => {}
        }
        std::mem::take(&mut self.lines)
    }

    /// The line that closes a run.
    pub fn summary(&mut self, result: &RunResult) -> String {
        let ending =
            if result.stop_reason == StopReason::Done { String::new() } else { format!("{} · ", result.stop_reason) };
        self.add(0, Tone::Quiet, &format!("{ending}{} · session {}", usage_line(&result.usage), result.session_id));
        self.lines.pop().unwrap_or_default()
    }

    fn message(&mut self, depth: usize, message: &Message) {
        match (message.role, message.content.first()) {
            (Role::Assistant, _) if self.live_text && depth == 0 => self.flush_text(),
            (Role::Assistant, _) if calls_of(&message.content).next().is_some() => {
                self.add(depth, Tone::Plain, text_of(&message.content).trim());
            }
            (Role::Tool, Some(Block::ToolResult(result))) => {
                self.live_output(depth, &result.call_id, "\n");
                let shown = self.output.remove(&result.call_id).map_or(0, |(_, shown)| shown);
                if shown > LIVE_LINES {
                    self.add(depth + 1, Tone::Quiet, &format!("… {} more lines", shown - LIVE_LINES));
                } else if shown == 0 && result.is_error {
                    self.add(depth + 1, Tone::Warning, &brief(&text_of(&result.content), 2 * WIDTH));
                }
            }
            _ => {}
        }
    }

    fn flush_text(&mut self) {
        let rest = std::mem::take(&mut self.text);
        self.add(0, Tone::Plain, &rest);
    }

    fn live_output(&mut self, depth: usize, call_id: &str, text: &str) {
        let (mut open, mut shown) = self.output.remove(call_id).unwrap_or_default();
        for piece in text.split_inclusive('\n') {
            if open.len() < 4 * WIDTH {
                open.push_str(piece);
            }
            if piece.ends_with('\n') && !open.trim().is_empty() {
                shown += 1;
                if shown <= LIVE_LINES {
                    self.add(depth + 1, Tone::Quiet, &open.trim_end().chars().take(WIDTH).collect::<String>());
                }
            }
            if piece.ends_with('\n') {
                open.clear();
            }
        }
        self.output.insert(call_id.to_owned(), (open, shown));
    }

    fn add(&mut self, depth: usize, tone: Tone, text: &str) {
        let code = match tone {
            _ if !self.colour => None,
            Tone::Plain => None,
            Tone::Call => Some(36),
            Tone::Quiet => Some(2),
            Tone::Warning => Some(33),
        };
        self.lines.extend(harmless(text).lines().map(|line| {
            let line = format!("{}{line}", "  ".repeat(depth));
            code.map_or(line.clone(), |code| format!("\x1b[{code}m{line}\x1b[0m"))
        }));
    }
}

/// A call in a few words: the tool, and the argument that says most.
pub fn describe(tool: &str, input: &Value) -> String {
    let telling = ["command", "file_path", "pattern", "url", "path", "skill", "description"];
    let argument = telling.iter().find_map(|key| input[key].as_str()).map_or_else(|| input.to_string(), str::to_owned);
    format!("{tool} {}", brief(&argument, WIDTH))
}

pub fn usage_line(usage: &Usage) -> String {
    let input = usage.input_tokens.saturating_add(usage.cache_read_tokens).saturating_add(usage.cache_write_tokens);
    let cost = usage.cost_usd.map(|cost| format!(" · ${cost:.4}")).unwrap_or_default();
    format!("{input} tokens in, {} out{cost}", usage.output_tokens)
}
