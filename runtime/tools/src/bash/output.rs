//! A command's output: its start and end in memory, the whole in a file, and both bounded.

use std::{
    fs::{DirBuilder, File},
    io::{self, Write},
    mem,
    os::unix::fs::DirBuilderExt,
    path::PathBuf,
};

use encoding_rs::{Decoder, UTF_8};
use snaffle_core::{MAX_TOOL_TEXT, Progress};

/// How much of the start and of the end the model gets. The end says more: errors and summaries are there.
const HEAD: usize = 10_000;
const TAIL: usize = 20_000;
const _: () = assert!(HEAD + TAIL < MAX_TOOL_TEXT);
/// The most that is saved of one command's output.
const MAX_FILE: usize = 64 << 20;
/// The most that is sent as live output.
const MAX_LIVE: usize = 1 << 20;

/// A stretch of output, cut to size.
pub(super) struct Excerpt {
    pub text: String,
    /// The file with all of the output, if the text is cut.
    pub saved_in: Option<PathBuf>,
    /// What the model should know besides.
    pub notes: Vec<String>,
}

pub(super) struct Output {
    /// `None` after the end.
    decoder: Option<Decoder>,
    live: Option<Progress>,
    total: usize,
    /// What has not been taken is `head`, then `left_out` bytes, then `tail`.
    head: String,
    left_out: usize,
    tail: String,
    path: PathBuf,
    /// `None` while memory holds everything.
    file: Option<io::Result<File>>,
    notes: Vec<String>,
}

impl Output {
    pub fn new(path: PathBuf, live: Progress) -> Self {
        Self {
            decoder: Some(UTF_8.new_decoder_without_bom_handling()),
            live: Some(live),
            total: 0,
            head: String::new(),
            left_out: 0,
            tail: String::new(),
            path,
            file: None,
            notes: Vec::new(),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.decode(bytes, false);
    }

    pub fn add_notes(&mut self, notes: Vec<String>) {
        self.notes.extend(notes);
    }

    pub fn finish(&mut self) {
        self.decode(&[], true);
        (self.decoder, self.live) = (None, None);
    }

    /// Live output belongs to a call, which is over. And memory forgets what is taken, so the file starts now.
    pub fn move_to_background(&mut self) {
        self.live = None;
        self.start_file();
    }

    /// What came since the last call.
    pub fn take(&mut self) -> Excerpt {
        let (head, tail, left_out) =
            (mem::take(&mut self.head), mem::take(&mut self.tail), mem::take(&mut self.left_out));
        let notes = mem::take(&mut self.notes);
        if left_out == 0 {
            return Excerpt { text: head + &tail, saved_in: None, notes };
        }
        let path = self.path.display();
        let whole = match &self.file {
            Some(Err(error)) => format!("They could not be saved in {path}: {error}"),
            _ if self.total > MAX_FILE => format!("The first {} MiB of the output are in {path}", MAX_FILE >> 20),
            _ => format!("The whole output is in {path}"),
        };
        let saved_in = matches!(self.file, Some(Ok(_))).then(|| self.path.clone());
        Excerpt { text: format!("{head}\n[{left_out} bytes left out. {whole}]\n{tail}"), saved_in, notes }
    }

    fn decode(&mut self, bytes: &[u8], last: bool) {
        let Some(decoder) = &mut self.decoder else { return };
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = decoder.decode_to_string(bytes, &mut text, last);
        if !text.is_empty() {
            self.show(&text);
            self.save(&text);
            self.remember(&text);
            self.total += text.len();
        }
    }

    fn show(&mut self, text: &str) {
        let Some(live) = &self.live else { return };
        if self.total < MAX_LIVE {
            live(text);
        } else {
            live("\n[Further output is not shown live.]\n");
            self.live = None;
        }
    }

    fn save(&mut self, text: &str) {
        // The head ends between characters, so it may hold up to three bytes less than its size.
        if self.total + text.len() + 3 > HEAD + TAIL {
            self.start_file();
        }
        let room = MAX_FILE.saturating_sub(self.total);
        if let Some(Ok(file)) = &mut self.file
            && let Err(error) = file.write_all(&text.as_bytes()[..text.len().min(room)])
        {
            self.file = Some(Err(error));
        }
    }

    fn start_file(&mut self) {
        self.file.get_or_insert_with(|| {
            if let Some(folder) = self.path.parent() {
                DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            }
            let mut file = File::create_new(&self.path)?;
            file.write_all([self.head.as_str(), &self.tail].concat().as_bytes())?;
            Ok(file)
        });
    }

    fn remember(&mut self, text: &str) {
        let room = if self.tail.is_empty() { HEAD - self.head.len() } else { 0 };
        let (start, rest) = text.split_at(text.floor_char_boundary(room));
        self.head.push_str(start);
        self.tail.push_str(rest);
        let excess = self.tail.ceil_char_boundary(self.tail.len().saturating_sub(TAIL));
        self.tail.drain(..excess);
        self.left_out += excess;
    }
}
