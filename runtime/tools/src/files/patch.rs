//! Differences between texts: for programs to show, and to keep an edit as small as it can be.

use std::ops::Range;

use serde_json::{Value, json};
use similar::{ChangeTag, DiffTag, group_diff_ops};
use snaffle_core::diff_lines;

/// Typed values are stored with the session, so each text in one is kept only up to this size.
const MAX_KEPT: usize = 32 << 10;

fn lines_of(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// The text, or null if it is too large to keep.
pub(super) fn kept(text: &str) -> Value {
    if text.len() <= MAX_KEPT { text.into() } else { Value::Null }
}

/// The hunks that turn `old` into `new`, as many as are small enough to keep.
pub(super) fn hunks(old: &str, new: &str) -> Vec<Value> {
    let (old, new) = (lines_of(old), lines_of(new));
    let (mut hunks, mut size) = (Vec::new(), 0);
    for group in group_diff_ops(diff_lines(&old, &new), 3) {
        let (Some(first), Some(last)) = (group.first(), group.last()) else { continue };
        let mut lines = Vec::new();
        for change in group.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            size += change.value().len() + 4;
            if size > MAX_KEPT {
                return hunks;
            }
            let sign = match change.tag() {
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
                ChangeTag::Equal => ' ',
            };
            lines.push(format!("{sign}{}", change.value().trim_end_matches('\n')));
        }
        hunks.push(json!({
            "oldStart": first.old_range().start + 1,
            "oldLines": last.old_range().end - first.old_range().start,
            "newStart": first.new_range().start + 1,
            "newLines": last.new_range().end - first.new_range().start,
            "lines": lines,
        }));
    }
    hunks
}

/// The parts of `old` that really change, each with its replacement. What a model only repeats as context keeps its
/// own line ends and undecodable bytes.
pub(super) fn changes<'a>(old: &'a str, new: &'a str) -> Vec<(Range<usize>, &'a str)> {
    let (old_lines, new_lines) = (lines_of(old), lines_of(new));
    let (mut changes, mut old_at, mut new_at) = (Vec::new(), 0, 0);
    for op in diff_lines(&old_lines, &new_lines) {
        let old_length: usize = old_lines[op.old_range()].iter().map(|line| line.len()).sum();
        let new_length: usize = new_lines[op.new_range()].iter().map(|line| line.len()).sum();
        if op.tag() != DiffTag::Equal {
            let (from, to) = (&old[old_at..][..old_length], &new[new_at..][..new_length]);
            let head = shared(from.chars(), to.chars());
            let tail = shared(from[head..].chars().rev(), to[head..].chars().rev());
            changes.push((old_at + head..old_at + old_length - tail, &to[head..new_length - tail]));
        }
        old_at += old_length;
        new_at += new_length;
    }
    changes
}

fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(same, _)| same.len_utf8()).sum()
}
