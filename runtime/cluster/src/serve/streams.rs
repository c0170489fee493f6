//! Passes workers' events on to the client. When a session changes hands, whatever stored events fell between two
//! workers are read from the log, so each arrives once and in order.

use std::collections::{HashMap, VecDeque};

use parking_lot::Mutex;
use snaffle_agent::Sessions;
use snaffle_core::{Error, ErrorCode, ErrorInfo, Event, EventDeliverParams, Result, Retrying, methods};
use snaffle_server::rpc::Peer;

/// The most stored events in one batch.
const PAGE: usize = 256;

pub(super) struct Streams {
    peer: Peer,
    sessions: Sessions,
    streams: Mutex<HashMap<u64, Stream>>,
    /// For each subscription, the sessions whose workers wait for an acknowledgement.
    owed: Mutex<HashMap<u64, VecDeque<String>>>,
}

/// Which of a session's events a subscription gets.
pub(super) enum Kind {
    /// Those of one prompt and its run.
    Run,
    /// All, until its request is answered.
    Wait,
    /// All, for as long as this command is stored.
    Standing(String),
}

struct Stream {
    session_id: String,
    kind: Kind,
    /// The last `seq` that is accounted for. Absent until a worker has taken the request.
    seq: Option<u64>,
    /// Whether stored events may be missing before the next that comes.
    has_gap: bool,
    /// Whether a reply has started and not ended.
    in_reply: bool,
    run: Progress,
}

/// How far the prompt of a `Kind::Run` has come.
#[derive(PartialEq)]
enum Progress {
    Unsent,
    Queued(String),
    Running,
    Ended,
}

impl Stream {
    /// Notes an event, and says whether it is new. One from the log must also be one that a worker would have sent.
    fn take(&mut self, event: &Event, from_log: bool) -> bool {
        if *event.session_id() != self.session_id {
            return true;
        }
        if let Some(seq) = *event.seq() {
            if self.seq.is_some_and(|last| seq <= last) {
                return false;
            }
            self.seq = Some(seq);
        }
        match event {
            Event::ReplyStarted(_) => self.in_reply = true,
            Event::Message(_) | Event::Retrying(_) | Event::RunEnded(_) => self.in_reply = false,
            _ => {}
        }
        let next = match (&self.run, event) {
            (Progress::Unsent, Event::PromptQueued(it)) => Some(Progress::Queued(it.message_id.clone())),
            (Progress::Queued(id), Event::RunStarted(it)) if it.run_id == *id => Some(Progress::Running),
            (Progress::Queued(id), Event::Message(it)) if it.message.id == *id => Some(Progress::Running),
            (Progress::Queued(id), Event::RunEnded(it)) if it.run_id == *id => Some(Progress::Ended),
            (Progress::Running, Event::RunEnded(_)) => Some(Progress::Ended),
            _ => None,
        };
        let in_run = next.is_some() || (self.run == Progress::Running && !matches!(event, Event::PromptQueued(_)));
        next.into_iter().for_each(|next| self.run = next);
        in_run || !from_log || !matches!(self.kind, Kind::Run)
    }
}

impl Streams {
    pub fn new(peer: Peer, sessions: Sessions) -> Self {
        Self { peer, sessions, streams: Mutex::default(), owed: Mutex::default() }
    }

    pub fn add(&self, subscription: u64, session_id: &str, kind: Kind, seq: Option<u64>) -> Result<()> {
        let mut streams = self.streams.lock();
        if streams.contains_key(&subscription) {
            return Err(Error::invalid(format!("the subscription id {subscription} is in use")));
        }
        let (session_id, run) = (session_id.to_owned(), Progress::Unsent);
        streams.insert(subscription, Stream { session_id, kind, seq, has_gap: false, in_reply: false, run });
        Ok(())
    }

    /// Forgets a subscription, and gives its session and kind.
    pub fn remove(&self, subscription: u64) -> Option<(String, Kind)> {
        self.owed.lock().remove(&subscription);
        self.streams.lock().remove(&subscription).map(|stream| (stream.session_id, stream.kind))
    }

    /// The session whose worker an acknowledgement is for.
    pub fn acknowledge(&self, subscription: u64) -> Option<String> {
        self.owed.lock().get_mut(&subscription)?.pop_front()
    }

    /// The commands of the standing subscriptions.
    pub fn standing(&self) -> Vec<String> {
        let command = |stream: &Stream| if let Kind::Standing(id) = &stream.kind { Some(id.clone()) } else { None };
        self.streams.lock().values().filter_map(command).collect()
    }

    /// Gives a standing subscription another command, and gives the one that it had.
    pub fn renew(&self, subscription: u64, command: &str) -> Option<String> {
        match &mut self.streams.lock().get_mut(&subscription)?.kind {
            Kind::Standing(old) => Some(std::mem::replace(old, command.to_owned())),
            _ => None,
        }
    }

    /// Passes a worker's batch on.
    pub async fn deliver(&self, session_id: &str, mut batch: EventDeliverParams) -> Result<()> {
        let subscription = batch.subscription;
        let first = batch.events.iter().filter(|event| event.session_id() == session_id).find_map(|event| *event.seq());
        if let Some(seq) = first.filter(|_| self.take_gap(subscription)) {
            self.fill(subscription, seq.saturating_sub(1)).await?;
        }
        // An extension's watcher has no stream here.
        if let Some(stream) = self.streams.lock().get_mut(&subscription) {
            batch.events.retain(|event| stream.take(event, false));
        }
        if batch.ack == Some(true) {
            self.owed.lock().entry(subscription).or_default().push_back(session_id.to_owned());
        }
        self.peer.notify::<methods::EventDeliver>(&batch);
        Ok(())
    }

    /// Hears that a worker has taken the subscription up, or put it down, at `seq`.
    pub async fn catch_up(&self, subscription: u64, seq: u64) -> Result<()> {
        {
            let mut streams = self.streams.lock();
            let Some(stream) = streams.get_mut(&subscription) else { return Ok(()) };
            // A run that has only just been asked for has missed nothing.
            stream.has_gap = stream.seq.is_some() || !matches!(stream.kind, Kind::Run);
            if stream.seq.is_none() {
                stream.seq = Some(seq);
                return Ok(());
            }
        }
        self.fill(subscription, seq).await?;
        let mut streams = self.streams.lock();
        if let Some(stream) = streams.get_mut(&subscription).filter(|stream| stream.in_reply) {
            stream.in_reply = false;
            let error = Error::new(ErrorCode::RuntimeExited, "the session has moved to another worker").into();
            let (session_id, ancestry) = (stream.session_id.clone(), Vec::new());
            let discard =
                Retrying { session_id, seq: None, ancestry, attempt: 1, delay: 0.0, error, fallback_model: None };
            self.send(subscription, vec![discard.into()]);
        }
        Ok(())
    }

    /// Delivers all that is stored to a new subscription, and gives the last `seq`.
    pub async fn replay(&self, subscription: u64) -> Result<u64> {
        self.fill(subscription, u64::MAX).await
    }

    /// Delivers what is still missing before a request's response.
    pub async fn complete(&self, subscription: Option<u64>) -> Result<()> {
        if let Some(subscription) = subscription.filter(|subscription| self.take_gap(*subscription)) {
            self.fill(subscription, u64::MAX).await?;
        }
        Ok(())
    }

    /// Ends the standing subscriptions to a session, and gives their commands.
    pub async fn end_standing(&self, session_id: &str) -> Vec<String> {
        let is_its = |stream: &Stream| stream.session_id == session_id && matches!(stream.kind, Kind::Standing(_));
        let all: Vec<_> = self.streams.lock().iter().filter(|(_, stream)| is_its(stream)).map(|(id, _)| *id).collect();
        let mut commands = Vec::new();
        for subscription in all {
            let error = self.fill(subscription, u64::MAX).await.err().map(Into::into);
            if let Some((_, Kind::Standing(command))) = self.remove(subscription) {
                self.send_end(subscription, error);
                commands.push(command);
            }
        }
        commands
    }

    /// Ends the standing subscription whose command was refused, or is gone.
    pub fn fail_standing(&self, command: &str, error: Option<ErrorInfo>) {
        let is_it = |_: &u64, stream: &mut Stream| matches!(&stream.kind, Kind::Standing(id) if id == command);
        if let Some((subscription, _)) = self.streams.lock().extract_if(is_it).next() {
            self.send_end(subscription, error);
        }
    }

    fn take_gap(&self, subscription: u64) -> bool {
        self.streams.lock().get_mut(&subscription).is_some_and(|stream| std::mem::take(&mut stream.has_gap))
    }

    /// Delivers the stored events up to `end` that the subscription lacks, and gives where it then stands.
    async fn fill(&self, subscription: u64, end: u64) -> Result<u64> {
        let place = self.streams.lock().get(&subscription).and_then(|it| Some((it.session_id.clone(), it.seq?)));
        let Some((session_id, after)) = place.filter(|(_, after)| *after < end || end == u64::MAX) else {
            return Ok(end);
        };
        let (mut events, last) = self.sessions.open(&session_id).await?.events_after(after).await?;
        let (end, mut streams) = (end.min(last), self.streams.lock());
        if let Some(stream) = streams.get_mut(&subscription) {
            events.retain(|event| event.seq().is_some_and(|seq| seq <= end) && stream.take(event, true));
            // A client can ask to follow from beyond the end.
            stream.seq = if stream.seq == Some(after) { Some(end) } else { stream.seq.max(Some(end)) };
            events.chunks(PAGE).for_each(|page| self.send(subscription, page.to_vec()));
        }
        Ok(end)
    }

    fn send(&self, subscription: u64, events: Vec<Event>) {
        self.peer.notify::<methods::EventDeliver>(&EventDeliverParams { subscription, events, ..Default::default() });
    }

    fn send_end(&self, subscription: u64, error: Option<ErrorInfo>) {
        let end = EventDeliverParams { subscription, done: Some(true), error, ..Default::default() };
        self.peer.notify::<methods::EventDeliver>(&end);
    }
}
