//! Amazon's binary event stream: length, header length, checksum, headers, payload, checksum.

use snaffle_core::{Error, ProviderErrorKind, Result};

use super::{MAX_BYTES, too_large};
use crate::failure;

const PRELUDE: usize = 12;
const CHECKSUM: usize = 4;

#[derive(Default)]
pub(super) struct Frames {
    buffer: Vec<u8>,
}

impl Frames {
    /// Calls `on_event` with the name and payload of each event that `chunk` completes.
    pub fn feed(&mut self, chunk: &[u8], on_event: &mut impl FnMut(&str, &[u8]) -> Result<()>) -> Result<()> {
        self.buffer.extend_from_slice(chunk);
        let mut rest = self.buffer.as_slice();
        while rest.len() >= PRELUDE && !is_text(rest) {
            let (length, header_length) = (number(rest, 0) as usize, number(rest, 4) as usize);
            let fits = header_length.saturating_add(PRELUDE + CHECKSUM) <= length;
            if crc32fast::hash(&rest[..8]) != number(rest, 8) || !fits {
                return Err(damaged());
            }
            let Some((frame, after)) = rest.split_at_checked(length) else { break };
            let checked = &frame[..length - CHECKSUM];
            if crc32fast::hash(checked) != number(frame, checked.len()) {
                return Err(damaged());
            }
            let (headers, payload) = checked[PRELUDE..].split_at(header_length);
            let headers = Headers::parse(headers).ok_or_else(damaged)?;
            match headers.error {
                None => on_event(headers.event, payload)?,
                Some(name) => {
                    let body = serde_json::from_slice(payload).unwrap_or_else(|_| headers.message.into());
                    return Err(failure::from_event(Some(name), &body));
                }
            }
            rest = after;
        }
        let used = self.buffer.len() - rest.len();
        self.buffer.drain(..used);
        if self.buffer.len() > MAX_BYTES { Err(too_large()) } else { Ok(()) }
    }

    /// The response, if it was text and not frames.
    pub fn finish(self) -> Vec<u8> {
        if is_text(&self.buffer) { self.buffer } else { Vec::new() }
    }
}

/// A frame starts with the top byte of its length, which is below any byte of text.
fn is_text(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(|byte| *byte >= b'\t')
}

fn number(bytes: &[u8], at: usize) -> u32 {
    u32::from_be_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

fn damaged() -> Error {
    Error::provider(ProviderErrorKind::Network, "a frame of the stream was damaged in transit")
}

#[derive(Default)]
struct Headers<'a> {
    event: &'a str,
    error: Option<&'a str>,
    message: &'a str,
}

impl<'a> Headers<'a> {
    fn parse(mut bytes: &'a [u8]) -> Option<Self> {
        let mut headers = Self::default();
        while let Some((length, rest)) = bytes.split_first() {
            let (name, rest) = rest.split_at_checked(usize::from(*length))?;
            let (value, rest) = match rest.split_first()? {
                (6 | 7, rest) => {
                    let (length, rest) = rest.split_first_chunk()?;
                    rest.split_at_checked(u16::from_be_bytes(*length).into())?
                }
                // By type: true, false, four sizes of integer, (bytes, string,) a time, a UUID.
                (kind, rest) => rest.split_at_checked(*[0, 0, 1, 2, 4, 8, 0, 0, 8, 16].get(usize::from(*kind))?)?,
            };
            match name {
                b":event-type" => headers.event = str::from_utf8(value).ok()?,
                b":exception-type" | b":error-code" => headers.error = Some(str::from_utf8(value).ok()?),
                b":error-message" => headers.message = str::from_utf8(value).ok()?,
                _ => {}
            }
            bytes = rest;
        }
        Some(headers)
    }
}
