//! One session in memory: its history, the one way to add to it, and the people who listen.

use std::{
    collections::{HashMap, HashSet},
    ops::RangeInclusive,
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use parking_lot::{Mutex, MutexGuard};
use snaffle_core::{
    Ancestor, CancellationToken, Entry, EntryBody, Error, ErrorCode, Event, Metadata, Notice, Result, RunResult,
    Scratch, SessionInfo, SessionLog, now_ms,
};
use tokio::sync::{Notify, OwnedMutexGuard, oneshot};

use crate::{Feed, Sessions, driver::Job, feed::push_merged, history::History};

/// How long, and how often, to try for a lock whose holder has no run.
const HANDOVER: Duration = Duration::from_secs(2);
const HANDOVER_POLL: Duration = Duration::from_millis(10);

/// A conversation, and the work that is being done in it.
pub struct Session {
    pub(crate) id: String,
    pub(crate) sessions: Sessions,
    /// The session whose `task` call this one serves.
    pub(crate) parent: Option<Arc<Session>>,
    pub(crate) ancestry: Vec<Ancestor>,
    pub(crate) scratch: Arc<Scratch>,
    /// Tells a run that waits for background subagents to look again.
    pub(crate) wake: Notify,
    log: Arc<dyn SessionLog>,
    /// Held from a decision to its append. The value says whether we hold the log's lock.
    gate: Arc<tokio::sync::Mutex<bool>>,
    state: Mutex<State>,
}

pub(crate) struct State {
    pub info: SessionInfo,
    pub metadata: Arc<Metadata>,
    pub history: History,
    /// The run that is being driven here. The log stays locked while there is one.
    pub current: Option<(String, CancellationToken)>,
    /// The callers of prompts that were submitted in this process.
    pub jobs: HashMap<String, Job>,
    /// The caller of all other prompts.
    pub fallback: Option<Job>,
    /// Set by `close`: start no further run.
    pub halting: bool,
    /// Set while `compact()` holds the gate, so that readers do not wait for it.
    pub compacting: bool,
    pub waiters: Vec<Waiter>,
    pub subscribers: Vec<Arc<Feed>>,
    /// Feeds of the current run's extensions.
    pub watchers: Vec<Arc<Feed>>,
    /// The events since the session was last idle, with its descendants' and with deltas merged.
    pub journal: Vec<Event>,
    /// Where the reply that is being streamed begins in `journal`.
    pub reply_mark: Option<usize>,
    /// Fires when the session is closed.
    pub closed: CancellationToken,
    pub last_used: u64,
    noticed: HashSet<String>,
}

/// A `run` or `wait` that has not been answered.
pub(crate) struct Waiter {
    /// The prompt whose run it waits for. Without one, it waits until the session is idle.
    pub prompt: Option<String>,
    /// Where its events begin in the journal. Unset until its prompt is taken.
    pub mark: Option<usize>,
    pub feed: Option<Arc<Feed>>,
    pub answer: oneshot::Sender<Result<RunResult>>,
}

impl Session {
    pub(crate) fn new(sessions: Sessions, info: SessionInfo, parent: Option<(Arc<Session>, Ancestor)>) -> Arc<Self> {
        let (parent, link) = parent.unzip();
        let ancestry = parent.iter().flat_map(|parent| parent.ancestry.clone()).chain(link).collect();
        Arc::new(Self {
            id: info.id.clone(),
            log: sessions.catalog().log(&info.id),
            sessions,
            parent,
            ancestry,
            scratch: Arc::default(),
            wake: Notify::new(),
            gate: Arc::default(),
            state: Mutex::new(State {
                metadata: Arc::new(info.metadata.clone()),
                info,
                history: History::default(),
                current: None,
                jobs: HashMap::new(),
                fallback: None,
                halting: false,
                compacting: false,
                waiters: Vec::new(),
                subscribers: Vec::new(),
                watchers: Vec::new(),
                journal: Vec::new(),
                reply_mark: None,
                closed: CancellationToken::new(),
                last_used: 0,
                noticed: HashSet::new(),
            }),
        })
    }

    /// Its id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its catalogue row, as of when it was last opened.
    pub fn info(&self) -> SessionInfo {
        self.state().info.clone()
    }

    /// The state that tools and wires keep for it.
    pub fn scratch(&self) -> &Arc<Scratch> {
        &self.scratch
    }

    /// The session at the top of its ancestry: itself, unless it is a subagent's.
    pub fn root(self: &Arc<Self>) -> &Arc<Self> {
        self.parent.as_ref().map_or(self, Self::root)
    }

    /// Its private folder for long tool output, which its subagents share.
    pub fn output_dir(self: &Arc<Self>) -> PathBuf {
        self.sessions.catalog().output_dir(&self.root().id)
    }

    /// Whether a run is being driven in this process.
    pub fn is_running(&self) -> bool {
        self.state().current.is_some()
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Takes in what other processes have appended.
    pub(crate) async fn refresh(&self) -> Result<()> {
        if self.is_running() || self.state().compacting {
            return Ok(());
        }
        let locked = self.gate.lock().await;
        if *locked { Ok(()) } else { self.catch_up().await }
    }

    async fn catch_up(&self) -> Result<()> {
        let known = self.state().history.len();
        let entries = self.log.read(known).await?;
        if let Some((due, _)) =
            (known + 1..).zip(&entries).find(|(due, entry)| entry.seq != *due || entry.parent >= *due)
        {
            let id = &self.id;
            return Err(Error::store(format!("session {id} is damaged: entry {due} is missing or out of place")));
        }
        if !entries.is_empty() {
            // The journal no longer covers the last interval.
            self.state().journal.clear();
        }
        self.take_in(entries, false);
        Ok(())
    }

    /// Becomes the only writer, or fails with `SessionBusy` if another process is.
    pub(crate) async fn write(self: &Arc<Self>) -> Result<Writer> {
        let mut locked = self.gate.clone().lock_owned().await;
        let fresh = !*locked;
        if fresh {
            self.lock_log().await?;
            *locked = true;
        }
        let writer = Writer { session: self.clone(), locked: Some(locked) };
        if fresh {
            self.catch_up().await?;
        }
        Ok(writer)
    }

    /// Others can read a run's end before its writer has synced and unlocked, so a session that looks idle is waited
    /// for. After `SessionBusy` the history is up to date.
    async fn lock_log(&self) -> Result<()> {
        let deadline = tokio::time::Instant::now() + HANDOVER;
        loop {
            let busy = match self.log.lock().await {
                Err(error) if error.code == ErrorCode::SessionBusy => error,
                outcome => return outcome,
            };
            self.catch_up().await?;
            if self.state().history.next_run().is_some() || tokio::time::Instant::now() >= deadline {
                return Err(busy);
            }
            tokio::time::sleep(HANDOVER_POLL).await;
        }
    }

    /// Appends entries that depend on nothing that another writer could change.
    pub(crate) async fn append(self: &Arc<Self>, bodies: Vec<EntryBody>, sync: bool) -> Result<()> {
        let mut writer = self.write().await?;
        writer.append(bodies, sync).await?;
        writer.release().await;
        Ok(())
    }

    fn take_in(&self, entries: Vec<Entry>, ours: bool) {
        let mut state = self.state();
        for entry in entries {
            let seq = entry.seq;
            state.history.apply(entry);
            if (ours || !state.subscribers.is_empty())
                && let Some(event) = state.history.event(seq)
            {
                self.publish(&mut state, event, ours);
            }
        }
    }

    /// Sends an event that is not stored.
    pub(crate) fn emit(&self, event: Event) {
        self.publish(&mut self.state(), event, true);
    }

    /// Sends a notice, unless it has been sent before.
    pub fn notice(self: &Arc<Self>, notice: Notice) {
        if self.root().state().noticed.insert(notice.message.clone()) {
            self.emit(notice.into());
        }
    }

    pub(crate) fn stamp(&self, mut event: Event) -> Event {
        event.session_id_mut().clone_from(&self.id);
        event.ancestry_mut().clone_from(&self.ancestry);
        event
    }

    /// Locks are taken from a session up to its ancestors, never down.
    fn publish(&self, state: &mut State, event: Event, ours: bool) {
        let event = self.stamp(event);
        match event {
            Event::ReplyStarted(_) => state.reply_mark = Some(state.journal.len()),
            Event::Message(_) | Event::Retrying(_) | Event::RunEnded(_) => state.reply_mark = None,
            _ => {}
        }
        state.deliver(&event, true, ours);
        for ancestor in std::iter::successors(self.parent.as_ref(), |session| session.parent.as_ref()) {
            ancestor.state().deliver(&event, false, ours);
        }
    }

    /// The result of these entries, with their events from the journal, or from the log if `mark` is absent.
    pub(crate) fn result(&self, state: &State, seqs: RangeInclusive<u64>, mark: Option<usize>) -> RunResult {
        let notifications = match mark.and_then(|mark| state.journal.get(mark..)) {
            Some(events) => events.to_vec(),
            None => seqs.clone().filter_map(|seq| state.history.event(seq)).map(|event| self.stamp(event)).collect(),
        };
        RunResult { session_id: self.id.clone(), notifications, ..state.history.result(seqs) }
    }
}

impl State {
    fn deliver(&mut self, event: &Event, own: bool, journalled: bool) {
        // The prompt that this event is about, and whether it means that the prompt's run is under way.
        let about = match event {
            Event::PromptQueued(queued) if own => Some((&queued.message_id, false)),
            Event::RunEnded(ended) if own => Some((&ended.run_id, false)),
            Event::RunStarted(started) if own => Some((&started.run_id, true)),
            Event::Message(added) if own => Some((&added.message.id, true)),
            _ => None,
        };
        let current = self.current.as_ref().map(|(id, _)| id);
        let of_the_run = about.is_none_or(|(id, under_way)| under_way || Some(id) == current);
        for waiter in &mut self.waiters {
            let mine = about.filter(|(id, _)| Some(*id) == waiter.prompt.as_ref());
            if mine.is_some_and(|(_, under_way)| under_way) {
                waiter.mark.get_or_insert(self.journal.len());
            }
            let wanted = mine.is_some() || waiter.prompt.is_none() || (waiter.mark.is_some() && of_the_run);
            if let Some(feed) = waiter.feed.as_ref().filter(|_| wanted) {
                feed.push(event);
            }
        }
        self.subscribers.retain(|feed| !feed.is_closed());
        self.subscribers.iter().chain(&self.watchers).for_each(|feed| feed.push(event));
        let in_interval = self.current.is_some() || matches!(event, Event::PromptQueued(_));
        if journalled && in_interval && !matches!(event, Event::ToolOutput(_)) {
            push_merged(&mut self.journal, event);
        }
    }
}

/// The sole right to append. The history cannot change under its holder.
pub(crate) struct Writer {
    pub session: Arc<Session>,
    locked: Option<OwnedMutexGuard<bool>>,
}

impl Writer {
    /// Stores entries, all or none, and only then lets them take effect.
    pub async fn append(&mut self, bodies: Vec<EntryBody>, sync: bool) -> Result<()> {
        let leaf = self.session.state().history.len();
        self.append_at(leaf, bodies, sync).await
    }

    /// The same, as a branch from `parent`.
    pub async fn append_at(&mut self, parent: u64, bodies: Vec<EntryBody>, sync: bool) -> Result<()> {
        if bodies.is_empty() {
            return Ok(());
        }
        let entries = self.number(parent, bodies);
        self.session.log.append(&entries, sync).await?;
        self.session.take_in(entries, true);
        Ok(())
    }

    /// Like `append` with `sync`, for entries that nobody is told are durable until a later sync.
    pub async fn append_while_syncing(&mut self, bodies: Vec<EntryBody>) -> Result<()> {
        let leaf = self.session.state().history.len();
        let entries = self.number(leaf, bodies);
        self.session.log.append_while_syncing(&entries).await?;
        self.session.take_in(entries, true);
        Ok(())
    }

    fn number(&self, parent: u64, bodies: Vec<EntryBody>) -> Vec<Entry> {
        let (first, time) = (self.session.state().history.len() + 1, now_ms());
        let entry = |(seq, body)| Entry { seq, parent: if seq == first { parent } else { seq - 1 }, time, body };
        (first..).zip(bodies).map(entry).collect()
    }

    /// Lets other processes in, unless there is work. Dropping the writer does so too, but a moment later.
    pub async fn release(mut self) {
        if let Some(locked) = self.take_if_idle() {
            unlock(&self.session, locked).await;
        }
    }

    fn take_if_idle(&mut self) -> Option<OwnedMutexGuard<bool>> {
        self.locked.take().filter(|_| !self.session.is_running())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let (Some(locked), Ok(runtime)) = (self.take_if_idle(), tokio::runtime::Handle::try_current()) {
            let session = self.session.clone();
            runtime.spawn(async move { unlock(&session, locked).await });
        }
    }
}

async fn unlock(session: &Session, mut locked: OwnedMutexGuard<bool>) {
    session.log.unlock().await;
    *locked = false;
}
