//! Splitting bytes into messages at LF, and nowhere else.

use std::io;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

/// The most bytes in one message.
pub const MAX_MESSAGE: usize = 128 << 20;
/// How much of a message that is too long is kept, to find its id in.
const HEAD: usize = 256;

/// One line of input.
#[derive(Debug, PartialEq)]
pub enum Line {
    /// Its text. Whatever is not Unicode, as bytes or as a JSON escape, has become U+FFFD.
    Text(String),
    /// The start of a line that was over the limit. The rest has been skipped.
    TooLong(String),
}

/// A reader of lines.
pub struct Lines<R> {
    reader: BufReader<R>,
    limit: usize,
}

impl<R: AsyncRead + Unpin> Lines<R> {
    /// Reads lines of up to `limit` bytes.
    pub fn new(reader: R, limit: usize) -> Self {
        Self { reader: BufReader::with_capacity(64 << 10, reader), limit }
    }

    /// The next line that is not blank, or `None` at the end.
    pub async fn next(&mut self) -> io::Result<Option<Line>> {
        loop {
            let mut line = Vec::new();
            if self.read_part(&mut line).await? == 0 {
                return Ok(None);
            }
            if line.len() > self.limit && !line.ends_with(b"\n") {
                let head = String::from_utf8_lossy(&line[..HEAD.min(line.len())]).into_owned();
                while self.read_part(&mut line).await? > 0 && !line.ends_with(b"\n") {}
                return Ok(Some(Line::TooLong(head)));
            }
            if !line.trim_ascii().is_empty() {
                replace_lone_surrogates(&mut line);
                let text = String::from_utf8(line)
                    .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
                return Ok(Some(Line::Text(text)));
            }
        }
    }

    async fn read_part(&mut self, line: &mut Vec<u8>) -> io::Result<usize> {
        line.clear();
        (&mut self.reader).take(self.limit as u64 + 1).read_until(b'\n', line).await
    }
}

/// Python and JavaScript strings can hold half a surrogate pair, and write it as an escape that Rust's cannot hold.
pub fn replace_lone_surrogates(json: &mut [u8]) {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(found) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        at += match unit(json, at) {
            Some(0xD800..=0xDBFF) if matches!(unit(json, at + 6), Some(0xDC00..=0xDFFF)) => 12,
            Some(0xD800..=0xDFFF) => {
                json[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ => 2,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn lines(input: &[u8], limit: usize) -> Vec<Line> {
        let (mut reader, mut all) = (Lines::new(input, limit), Vec::new());
        while let Some(line) = reader.next().await.unwrap() {
            all.push(line);
        }
        all
    }

    #[tokio::test]
    async fn a_line_over_the_limit_does_not_spoil_the_next() {
        let input = format!("12345678\n{}\n\r\n\nok", "x".repeat(100));
        let expected = [Line::Text("12345678\n".into()), Line::TooLong("x".repeat(9)), Line::Text("ok".into())];
        assert_eq!(lines(input.as_bytes(), 8).await, expected);
    }

    #[tokio::test]
    async fn only_lone_surrogates_are_replaced() {
        let [Line::Text(json)] = &lines(br#""\ud83d\ude00 \ud83d \\ud83d \uDE00\ud83d""#, 100).await[..] else {
            panic!()
        };
        assert_eq!(serde_json::from_str::<String>(json).unwrap(), "\u{1f600} \u{fffd} \\ud83d \u{fffd}\u{fffd}");
    }
}
