//! Prompts that wait for a turn. They wait here and not in the loop's inbox, because one that finds no tool call to
//! join at gets a turn and a result of its own.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::Notify;

use crate::json::Loose;

#[derive(Default)]
pub(crate) struct Prompt {
    pub uuid: String,
    /// Whether the host chose the uuid, and so wants to hear what becomes of the prompt.
    pub tracked: bool,
    /// A string, or Anthropic's blocks.
    pub content: Value,
    /// Whether `/commands` and `@files` are left as they are.
    pub verbatim: bool,
    pub origin: Option<Value>,
    /// Whether it reports a background task.
    pub from_task: bool,
}

impl Prompt {
    pub fn text(&self) -> String {
        let blocks = self.content.items().iter().filter_map(|block| block["text"].as_str());
        self.content.as_str().into_iter().chain(blocks).collect::<Vec<_>>().join("\n")
    }

    /// The name and arguments, if it has the form `/name arguments`.
    pub fn command(&self) -> Option<(String, String)> {
        let text = Some(self.text()).filter(|_| !self.verbatim)?;
        let line = text.trim().strip_prefix('/')?;
        let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Some((name.to_owned(), arguments.trim().to_owned()))
    }
}

#[derive(Default)]
pub(crate) struct Inbox {
    queue: Mutex<VecDeque<Prompt>>,
    closed: AtomicBool,
    /// Fires when a prompt comes, stdin ends, or a background task does.
    pub changed: Notify,
}

impl Inbox {
    pub fn push(&self, prompt: Prompt) {
        self.queue.lock().push_back(prompt);
        self.changed.notify_one();
    }

    pub fn pop(&self) -> Option<Prompt> {
        self.queue.lock().pop_front()
    }

    /// The next prompt, if it can join a turn that is under way. A command cannot.
    pub fn pop_joining(&self) -> Option<Prompt> {
        self.queue.lock().pop_front_if(|prompt| prompt.command().is_none())
    }

    /// How many of the next prompts are the host's, and no commands.
    pub fn plain_prompts(&self) -> usize {
        self.queue.lock().iter().take_while(|prompt| !prompt.from_task && prompt.command().is_none()).count()
    }

    pub fn tracked(&self) -> Vec<String> {
        self.queue.lock().iter().filter(|prompt| prompt.tracked).map(|prompt| prompt.uuid.clone()).collect()
    }

    /// No more prompts will come from the host.
    pub fn close(&self) {
        self.closed.store(true, Relaxed);
        self.changed.notify_one();
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }
}
