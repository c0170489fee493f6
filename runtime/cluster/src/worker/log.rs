//! The store as a held session sees it: files are stored together with each result, and a shift can end between steps.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
};

use async_trait::async_trait;
use snaffle_core::{
    Entry, EntryBody, ErrorCode, Metadata, Outcome, Result, Role, SessionCatalog, SessionInfo, SessionLog, SessionPage,
    SessionQuery, Tier,
};

use super::{
    desk::Desk,
    shift::{Driver, End, Shift},
};
use crate::{PostgresStore, postgres::Alongside};

tokio::task_local! {
    /// The caller of the request that this task is handling. If it stores work, it becomes the session's driver.
    pub(super) static CALLER: Arc<Driver>;
}

/// A held session and its subagents.
#[derive(Clone)]
pub(super) struct HeldStore {
    shift: Arc<Shift>,
    desk: Arc<Desk>,
    rows: PostgresStore,
    /// The root's last `seq`, once it has been read.
    last_seq: Arc<AtomicU64>,
}

impl HeldStore {
    pub fn new(shift: Arc<Shift>, desk: Arc<Desk>) -> Self {
        let rows = PostgresStore::new(shift.hold.database.clone(), desk.private());
        Self { shift, desk, rows, last_seq: Arc::new(AtomicU64::new(u64::MAX)) }
    }

    fn local(&self, info: SessionInfo) -> SessionInfo {
        SessionInfo { cwd: Some(self.desk.workspace.to_string_lossy().into_owned()), ..info }
    }
}

#[async_trait]
impl SessionCatalog for HeldStore {
    async fn create(&self, info: SessionInfo) -> Result<Option<SessionInfo>> {
        self.shift.check()?;
        self.rows.create(info).await
    }

    async fn get(&self, id: &str) -> Result<Option<SessionInfo>> {
        Ok(self.rows.get(id).await?.map(|info| self.local(info)))
    }

    async fn update(&self, id: &str, title: Option<String>, metadata: Option<Metadata>) -> Result<SessionInfo> {
        self.rows.update(id, title, metadata).await.map(|info| self.local(info))
    }

    async fn list(&self, query: &SessionQuery) -> Result<SessionPage> {
        self.rows.list(query).await
    }

    async fn delete(&self, id: &str) -> Result<()> {
        self.rows.delete(id).await
    }

    fn log(&self, id: &str) -> Arc<dyn SessionLog> {
        let is_root = id == self.shift.hold.session_id;
        let last_seq = if is_root { self.last_seq.clone() } else { Arc::new(AtomicU64::new(u64::MAX)) };
        Arc::new(HeldLog { shift: self.shift.clone(), desk: self.desk.clone(), id: id.to_owned(), last_seq })
    }

    fn output_dir(&self, id: &str) -> PathBuf {
        self.rows.output_dir(id)
    }
}

struct HeldLog {
    shift: Arc<Shift>,
    desk: Arc<Desk>,
    id: String,
    /// Nobody else writes, so there is no need to ask for anything beyond this.
    last_seq: Arc<AtomicU64>,
}

/// What a batch of entries means for the shift.
#[derive(Default)]
struct Meaning<'a> {
    /// The write or exec tool that runs once they are stored.
    starts_call: Option<&'a str>,
    has_result: bool,
    has_files: bool,
    ends_run: bool,
    gives_work: bool,
}

impl<'a> Meaning<'a> {
    fn of(entries: &'a [Entry]) -> Self {
        let mut meaning = Self::default();
        for entry in entries {
            match &entry.body {
                EntryBody::Decision(it) if it.outcome == Outcome::Allowed && it.tier != Tier::Read => {
                    meaning.starts_call = Some(&it.tool);
                }
                EntryBody::Message(it) if it.message.role == Role::Tool => meaning.has_result = true,
                EntryBody::Files(_) => meaning.has_files = true,
                EntryBody::RunEnded(_) => meaning.ends_run = true,
                EntryBody::Prompt(it) if it.steer != Some(true) => meaning.gives_work = true,
                EntryBody::Resolved(_) => meaning.gives_work = true,
                _ => {}
            }
        }
        meaning
    }
}

impl HeldLog {
    /// Lets a call begin, unless it would be better begun by another worker or with another client.
    async fn begin_call(&self, tool: &str) -> Result<()> {
        let shift = &self.shift;
        if shift.site.draining.is_cancelled() {
            shift.end_if_quiet(End::Drained);
        } else if let Some(driver) = shift.driver().filter(|driver| driver.is_needed_for(tool))
            && !self.or_lose(shift.hold.database.is_alive(&driver.client).await)?
        {
            shift.end_if_quiet(End::Stalled);
        }
        shift.begin_acting(&self.id)
    }

    async fn capture(&self, ends_run: bool) -> Result<Option<String>> {
        match self.desk.capture().await {
            // A workspace that has grown too large fails its run, and that failure must be recorded.
            Err(error) if error.code == ErrorCode::LimitExceeded => ends_run.then_some(None).ok_or(error),
            captured => self.or_lose(captured),
        }
    }

    /// A failure of the database or the disk is not the run's: another attempt will go on with it.
    fn or_lose<T>(&self, result: Result<T>) -> Result<T> {
        result.inspect_err(|error| drop(self.shift.end(End::Lost(error.clone()))))
    }
}

#[async_trait]
impl SessionLog for HeldLog {
    async fn read(&self, after: u64) -> Result<Vec<Entry>> {
        if after >= self.last_seq.load(SeqCst) {
            return Ok(Vec::new());
        }
        let entries = self.shift.hold.database.entries(&self.id, after).await?;
        self.last_seq.store(entries.last().map_or(after, |entry| entry.seq), SeqCst);
        Ok(entries)
    }

    async fn lock(&self) -> Result<()> {
        self.shift.check()
    }

    async fn unlock(&self) {}

    async fn append(&self, entries: &[Entry], _sync: bool) -> Result<()> {
        let (shift, meaning) = (&self.shift, Meaning::of(entries));
        shift.check()?;
        if let Some(tool) = meaning.starts_call {
            self.begin_call(tool).await?;
        }
        let ends_call = meaning.has_result && shift.is_acting(&self.id);
        let caller = CALLER.try_with(Arc::clone).ok().filter(|_| meaning.gives_work);
        let alongside = Alongside {
            workspace: if ends_call || meaning.has_files { self.capture(meaning.ends_run).await? } else { None },
            driver: caller.as_ref().map(|it| shift.site.seal.close(&shift.hold.session_id, it)).transpose()?,
        };
        self.or_lose(shift.hold.append(&self.id, entries, alongside).await?)?;

        entries.last().inspect(|entry| self.last_seq.store(entry.seq, SeqCst));
        shift.site.counters.entries.fetch_add(entries.len() as u64, SeqCst);
        caller.into_iter().for_each(|caller| shift.drive_with(caller));
        if ends_call {
            shift.stop_acting(&self.id);
        }
        if shift.site.draining.is_cancelled() && meaning.has_result && !meaning.ends_run {
            shift.end_if_quiet(End::Drained);
        }
        // Stored or not, the loop must not take another step once the shift is over.
        shift.check()
    }
}
