//! Server-sent events, split without copying where a chunk holds them whole.

use snaffle_core::Result;

use super::{MAX_BYTES, too_large};

#[derive(Default)]
pub(super) struct Sse {
    /// The start of a line whose end has not arrived.
    line: Vec<u8>,
    /// The data of an event whose blank line has not arrived.
    data: Vec<u8>,
    /// Lines that are not part of the format: a JSON error, or a whole answer.
    unframed: Vec<u8>,
}

impl Sse {
    /// Calls `on_data` with the data of each event that `chunk` completes.
    pub fn feed(&mut self, mut chunk: &[u8], on_data: &mut impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        while let Some(end) = memchr::memchr(b'\n', chunk) {
            let (line, rest) = (&chunk[..end], &chunk[end + 1..]);
            chunk = rest;
            if !self.line.is_empty() {
                let mut whole = std::mem::take(&mut self.line);
                whole.extend_from_slice(line);
                self.take_line(&whole, on_data)?;
            } else if self.data.is_empty()
                && let Some(data) = line.strip_prefix(b"data: ").filter(|data| data.len() > 1)
                && let Some(after) = rest.strip_prefix(b"\n").or_else(|| rest.strip_prefix(b"\r\n"))
            {
                on_data(data)?;
                chunk = after;
            } else {
                self.take_line(line, on_data)?;
            }
        }
        self.line.extend_from_slice(chunk);
        if self.line.len() + self.data.len() + self.unframed.len() > MAX_BYTES { Err(too_large()) } else { Ok(()) }
    }

    /// The data of the event that was left open, and all that was not part of the format.
    pub fn finish(mut self) -> (Vec<u8>, Vec<u8>) {
        let line = std::mem::take(&mut self.line);
        // A stream can be cut inside a field's name.
        if !b"data:".starts_with(&line) && !b"event:".starts_with(&line) {
            self.take_field(&line);
        }
        (self.data.trim_ascii().to_vec(), self.unframed)
    }

    fn take_line(&mut self, line: &[u8], on_data: &mut impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        if !matches!(line, b"" | b"\r") {
            self.take_field(line);
            return Ok(());
        }
        let data = std::mem::take(&mut self.data);
        if data.trim_ascii().is_empty() { Ok(()) } else { on_data(data.trim_ascii()) }
    }

    fn take_field(&mut self, line: &[u8]) {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let (buffer, text) = match line.strip_prefix(b"data:") {
            Some(data) => (&mut self.data, data),
            // Every wire repeats an event's name in its data.
            None if [&b"event:"[..], b":", b"id:", b"retry:"].iter().any(|field| line.starts_with(field)) => return,
            None => (&mut self.unframed, line),
        };
        buffer.extend_from_slice(text);
        buffer.push(b'\n');
    }
}
