//! A file's bytes as the text that a model sees, and the way back from a change in that text to the bytes.

use std::{borrow::Cow, ops::Range};

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

/// A file's text. A BOM picks the encoding and is dropped; bytes that are not valid in it become U+FFFD.
pub(crate) struct Decoded<'a> {
    bytes: &'a [u8],
    encoding: &'static Encoding,
    pub text: Cow<'a, str>,
    /// Whether any bytes were not valid.
    pub lossy: bool,
}

impl<'a> Decoded<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let (text, encoding, lossy) = UTF_8.decode(bytes);
        Self { bytes, encoding, text, lossy }
    }

    /// As git judges it: by a NUL near the start.
    pub fn is_binary(&self) -> bool {
        self.text.bytes().take(8000).any(|byte| byte == 0)
    }

    /// The file with `changes` made and every other byte kept. Their ranges are in order, and refer to
    /// [`with_lf`] of the text. New lines end as the line that they are put in does.
    pub fn splice(&self, changes: &[(Range<usize>, &str)]) -> Vec<u8> {
        let start = Encoding::for_bom(self.bytes).map_or(0, |(_, length)| length);
        let mut cursor = Cursor { characters: self.characters(start).peekable(), in_text: 0, in_bytes: start };
        let mut line_ends = memchr::memchr_iter(b'\n', self.text.as_bytes()).scan(0, |dropped, at| {
            let crlf = self.text[..at].ends_with('\r');
            *dropped += usize::from(crlf);
            Some((at - *dropped, crlf))
        });
        let (mut line_end, mut copied) = (line_ends.next(), 0);
        let mut result = Vec::with_capacity(self.bytes.len());
        for (range, new) in changes {
            while line_end.is_some_and(|(at, _)| at < range.start)
                && let Some(next) = line_ends.next()
            {
                line_end = Some(next);
            }
            result.extend_from_slice(&self.bytes[copied..cursor.seek(range.start)]);
            match line_end {
                Some((_, true)) => self.encode(&new.replace('\n', "\r\n"), &mut result),
                _ => self.encode(new, &mut result),
            }
            copied = cursor.seek(range.end);
        }
        result.extend_from_slice(&self.bytes[copied..]);
        result
    }

    /// Each character, with the number of bytes that it came from.
    fn characters(&self, start: usize) -> Box<dyn Iterator<Item = (char, usize)> + 'a> {
        const INVALID: char = char::REPLACEMENT_CHARACTER;
        let bytes = &self.bytes[start..];
        if self.encoding == UTF_8 {
            return Box::new(bytes.utf8_chunks().flat_map(|chunk| {
                let invalid = (!chunk.invalid().is_empty()).then_some((INVALID, chunk.invalid().len()));
                chunk.valid().chars().map(|valid| (valid, valid.len_utf8())).chain(invalid)
            }));
        }
        let unit = if self.encoding == UTF_16BE { u16::from_be_bytes } else { u16::from_le_bytes };
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        Box::new(char::decode_utf16(units).map(|next| next.map_or((INVALID, 2), |got| (got, got.len_utf16() * 2))))
    }

    fn encode(&self, text: &str, into: &mut Vec<u8>) {
        if self.encoding == UTF_8 {
            return into.extend_from_slice(text.as_bytes());
        }
        let unit = if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        into.extend(text.encode_utf16().flat_map(unit));
    }
}

/// Moves forward through a file's bytes and its LF text in step.
struct Cursor<I: Iterator> {
    characters: std::iter::Peekable<I>,
    in_text: usize,
    in_bytes: usize,
}

impl<I: Iterator<Item = (char, usize)>> Cursor<I> {
    fn seek(&mut self, in_text: usize) -> usize {
        while self.in_text < in_text
            && let Some((character, width)) = self.characters.next()
        {
            self.in_bytes += width;
            if character != '\r' || !matches!(self.characters.peek(), Some(('\n', _))) {
                self.in_text += character.len_utf8();
            }
        }
        self.in_bytes
    }
}

/// The text with LF for every CRLF.
pub(crate) fn with_lf(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

/// A text file's content as a model should see it.
pub(crate) fn plain(bytes: &[u8]) -> String {
    with_lf(&Decoded::new(bytes).text).into_owned()
}

/// At most `limit` bytes of the text, and a mark if there was more.
pub(crate) fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(limit)]).into() }
}
