//! The credential store: one private JSON file, by route.
//!
//! Writers hold a lock on a file beside it and replace it by renaming, so readers need no lock.

use std::{
    fs::{self, DirBuilder, File, OpenOptions, TryLockError},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use snaffle_core::{Env, Error, Options, Result};

use crate::{Secret, chatgpt::Tokens, oauth};

/// Longer than any holder needs: the slowest makes one request.
const LOCK_WAIT: Duration = oauth::TIMEOUT.saturating_mul(2);

/// One stored item.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Entry {
    ApiKey {
        key: Secret,
    },
    Chatgpt(Tokens),
    /// Names this installation to OpenAI. It is no credential, and outlives a logout.
    Host {
        id: String,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct Store {
    path: PathBuf,
}

impl Store {
    /// The store that the options pick; none when the session is isolated and names none.
    pub fn locate(options: &Options, env: &Env) -> Option<Self> {
        if let Some(path) = options.credentials.as_deref().filter(|path| !path.is_empty()) {
            let in_home = path.strip_prefix("~/").and_then(|rest| Some(env.home()?.join(rest)));
            return Some(Self { path: in_home.unwrap_or_else(|| path.into()) });
        }
        if options.isolated == Some(true) {
            return None;
        }
        let inherit = options.inherit_credentials.unwrap_or(true);
        let folder = if inherit { Env::default().config_dir() } else { env.config_dir() };
        Some(Self { path: folder?.join("credentials.json") })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn get(&self, name: &str) -> Result<Option<Entry>> {
        // serde's message would quote the value.
        let unknown = |_| self.damaged(&format!("its entry `{name}` is not a credential"));
        self.read()?.remove(name).map(|entry| serde_json::from_value(entry).map_err(unknown)).transpose()
    }

    /// Waits until no other task or process is writing.
    pub async fn lock(&self) -> Result<Locked> {
        // Through a symbolic link, so that the link survives and every name for the store shares one lock.
        let store = Self { path: fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone()) };
        let file = store.open_lock_file().map_err(|error| self.failed("lock", &error))?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Locked { store, file }),
                Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_WAIT => {
                    tokio::time::sleep(Duration::from_millis(10)).await;
                }
                Err(TryLockError::WouldBlock) => {
                    return Err(self.failed("lock", &io::Error::other("another process has held it for a minute")));
                }
                Err(TryLockError::Error(error)) => return Err(self.failed("lock", &error)),
            }
        }
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn open_lock_file(&self) -> io::Result<File> {
        DirBuilder::new().recursive(true).mode(0o700).create(self.folder())?;
        let path = self.path.with_added_extension("lock");
        OpenOptions::new().write(true).create(true).truncate(false).mode(0o600).open(path)
    }

    /// Entries stay plain JSON here, so that a rewrite keeps those of a newer version.
    fn read(&self) -> Result<Map<String, Value>> {
        let text = match fs::read_to_string(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            other => other.map_err(|error| self.failed("read", &error))?,
        };
        match text.trim_start_matches('\u{feff}').trim_end() {
            "" => Ok(Map::new()),
            text => serde_json::from_str(text)
                .map_err(|error| self.damaged(&format!("it is not a JSON object (line {})", error.line()))),
        }
    }

    fn write(&self, entries: &Map<String, Value>) -> io::Result<()> {
        // A temporary file has mode 0600 from the start.
        let mut file = tempfile::NamedTempFile::new_in(self.folder())?;
        file.write_all(&serde_json::to_vec_pretty(entries)?)?;
        file.write_all(b"\n")?;
        file.as_file().sync_all()?;
        file.persist(&self.path)?;
        File::open(self.folder())?.sync_all()
    }

    fn failed(&self, verb: &str, error: &io::Error) -> Error {
        let path = self.path.display();
        Error::config(format!("Cannot {verb} the credential store {path}: {error}. Name another with `credentials`."))
    }

    fn damaged(&self, why: &str) -> Error {
        let path = self.path.display();
        Error::config(format!("The credential store {path} is damaged: {why}. Mend it, or delete it and log in again."))
    }
}

/// The right to write, until it is dropped.
pub(crate) struct Locked {
    store: Store,
    file: File,
}

impl Locked {
    pub fn get(&self, name: &str) -> Result<Option<Entry>> {
        self.store.get(name)
    }

    pub fn set(&self, name: &str, entry: &Entry) -> Result<()> {
        self.change(|entries| drop(entries.insert(name.to_owned(), serde_json::json!(entry))))
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        self.change(|entries| drop(entries.shift_remove(name)))
    }

    fn change(&self, edit: impl FnOnce(&mut Map<String, Value>)) -> Result<()> {
        let mut entries = self.store.read()?;
        edit(&mut entries);
        self.store.write(&entries).map_err(|error| self.store.failed("write", &error))
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        // Closing is not enough: a child forked at this moment shares the descriptor.
        let _ = self.file.unlock();
    }
}
