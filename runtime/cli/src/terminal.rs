//! Writing for people. What models, tools and files say is shown as text, never obeyed as control codes.

use std::io::{self, IsTerminal, Write};

use snaffle_core::{Error, ErrorCode, Result};

/// The text with control characters, other than line feeds and tabs, and direction overrides made visible.
pub fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\n' | '\t' => shown.push(c),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => shown.extend(c.escape_unicode()),
            c if c.is_control() => shown.extend(c.escape_debug()),
            c => shown.push(c),
        }
    }
    shown
}

/// The start of the text, on one line.
pub fn brief(text: &str, width: usize) -> String {
    let mut chars = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let line: String = chars.by_ref().take(width).collect();
    if chars.next().is_some() { line + "…" } else { line }
}

/// Writes a line to stdout. Pipes and files get the text as it is.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written =
        if stdout.is_terminal() { writeln!(stdout, "{}", harmless(text)) } else { writeln!(stdout, "{text}") };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorCode::InternalError, format!("cannot write to stdout: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a value to stdout as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(snaffle_server::rpc::encode(value)?.get())
}

/// Writes a line to stderr.
pub fn say(text: &str) {
    drop(writeln!(io::stderr(), "{}", harmless(text)));
}

/// Writes rows to stdout in columns.
pub fn print_table<const N: usize>(heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Result<()> {
    let rows: Vec<_> = std::iter::once(heading.map(str::to_owned)).chain(rows).collect();
    let widths: [_; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    print(&rows.iter().map(line).collect::<Vec<_>>().join("\n"))
}

/// Asks for a line without showing what is typed.
pub fn read_secret(question: &str) -> io::Result<String> {
    let stdin = io::stdin();
    if stdin.is_terminal() {
        return rpassword::prompt_password(format!("{} ", harmless(question)));
    }
    let mut line = String::new();
    stdin.read_line(&mut line).map(|_| line)
}
