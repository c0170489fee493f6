//! Reading lines while the agent works, and printing above the one that is being typed.

use std::io::{self, IsTerminal, Write};

use rustyline::{DefaultEditor, ExternalPrinter, error::ReadlineError};
use snaffle_core::{Error, Result};
use tokio::sync::mpsc;

pub enum Key {
    Line(String),
    Interrupt,
    End,
}

pub struct Keyboard {
    /// Whether a person is typing. Otherwise lines are taken only when one is needed.
    pub interactive: bool,
    keys: mpsc::Receiver<Key>,
    printer: Option<Box<dyn ExternalPrinter + Send>>,
}

impl Keyboard {
    /// Starts to read. It stops at the end of input or after a line in `last_words`, leaving the terminal as it was.
    pub fn start(last_words: &'static [&'static str]) -> Result<Self> {
        let mut editor =
            DefaultEditor::new().map_err(|error| Error::config(format!("cannot use the terminal: {error}")))?;
        let printer = editor.create_external_printer().ok().map(|printer| Box::new(printer) as _);
        let (sender, keys) = mpsc::channel(1);
        std::thread::spawn(move || {
            loop {
                let key = match editor.readline("> ") {
                    Ok(line) if last_words.contains(&line.trim()) => return,
                    Ok(line) if line.trim().is_empty() => continue,
                    Ok(line) => {
                        drop(editor.add_history_entry(&line));
                        Key::Line(line)
                    }
                    Err(ReadlineError::Interrupted) => Key::Interrupt,
                    Err(_) => return,
                };
                if sender.blocking_send(key).is_err() {
                    return;
                }
            }
        });
        Ok(Self { interactive: io::stdin().is_terminal(), keys, printer })
    }

    pub async fn next(&mut self) -> Key {
        self.keys.recv().await.unwrap_or(Key::End)
    }

    /// Prints a line that is already safe for a terminal.
    pub fn show(&mut self, line: String) {
        match &mut self.printer {
            Some(printer) => drop(printer.print(line + "\n")),
            None => drop(writeln!(io::stdout(), "{line}")),
        }
    }
}
