//! The one door through which prompts enter a session.

use std::sync::Arc;

use snaffle_core::{
    Block, CancellationToken, Deny, EntryBody, Error, ErrorCode, Options, PromptEntry, Receipt, ResolvedEntry, Result,
    RunResult, Strategy, new_id,
};

use crate::{
    Caller, Feed, Session,
    driver::Job,
    session::Writer,
    settings::{ON_PERMISSION, check_guards, guards_of},
    waiting::Answered,
};

/// The most prompts that can wait in one session.
const MAX_QUEUED: usize = 10_000;

/// A prompt, and how it is to be run.
#[derive(Clone, Default)]
pub struct Submission {
    /// Text, images and documents.
    pub content: Vec<Block>,
    /// Options for this run alone.
    pub overrides: Arc<Options>,
    /// What to do if a run is active. Default: `enqueue`.
    pub strategy: Option<Strategy>,
    /// Repeating a key stores nothing and gives the first result.
    pub idempotency_key: Option<String>,
}

/// A prompt that is stored.
struct Entered {
    /// Where: this session, or a fork of it.
    session: Arc<Session>,
    receipt: Receipt,
    /// Absent if it had been stored before, or will not run now.
    answered: Option<Answered>,
    /// Whether it had been stored before.
    repeated: bool,
}

/// Whether the submitter waits for the run, and with which feed.
type Follow = Option<Option<Arc<Feed>>>;

impl Session {
    /// Stores a prompt, and returns as soon as it is durable.
    pub async fn submit(self: &Arc<Self>, caller: &Caller, submission: Submission) -> Result<Receipt> {
        let entered = self.enter(caller, submission, None, &CancellationToken::new()).await?;
        // A crash is why prompts are repeated, and it may have left this one unanswered.
        if entered.repeated && entered.session.has_waiting_work() {
            match entered.session.resume(caller, false).await {
                Err(error) if error.code != ErrorCode::SessionBusy => return Err(error),
                _ => {}
            }
        }
        Ok(entered.receipt)
    }

    /// Stores a prompt and waits until its run has ended. Its events go to `feed`; `cancel` interrupts it.
    ///
    /// A run that fails is still `Ok`: its result has the error. Do not drop this future; cancel it.
    pub async fn run(
        self: &Arc<Self>,
        caller: &Caller,
        submission: Submission,
        feed: Option<Arc<Feed>>,
        cancel: &CancellationToken,
    ) -> Result<RunResult> {
        let Entered { session, receipt, answered, .. } =
            Box::pin(self.enter(caller, submission, Some(feed.clone()), cancel)).await?;
        match answered {
            Some(answered) => session.outcome(answered, Some(&receipt.message_id), cancel).await,
            None => session.join(caller, Some(&receipt.message_id), feed, cancel).await,
        }
    }

    async fn enter(
        self: &Arc<Self>,
        caller: &Caller,
        submission: Submission,
        follow: Follow,
        cancel: &CancellationToken,
    ) -> Result<Entered> {
        self.refresh().await?;
        if let Some(repeat) = self.repeat_of(&submission).await? {
            return Ok(repeat);
        }
        let prepared = self.prepare(caller, &submission.overrides);
        let job = cancel.run_until_cancelled(prepared).await.ok_or_else(Error::cancelled)??;
        let strategy = submission.strategy.unwrap_or(Strategy::Enqueue);
        let mut writer = match self.write().await {
            Err(error) if error.code == ErrorCode::SessionBusy => {
                // The process that is writing may have been given this very prompt.
                return match self.repeat_of(&submission).await? {
                    Some(repeat) => Ok(repeat),
                    None if strategy == Strategy::Fork => {
                        self.enter_fork(None, caller, submission, follow, cancel).await
                    }
                    None => Err(error),
                };
            }
            writer => writer?,
        };
        if let Some(repeat) = self.repeat_of(&submission).await? {
            writer.release().await;
            return Ok(repeat);
        }
        let crashed = !self.is_running() && self.state().history.run.as_ref().is_some_and(|run| !run.parked);
        if crashed {
            // Whoever sends a new prompt has moved on; `wait` would have continued the run instead.
            let snapshots = job.config.as_ref().and_then(|(config, _)| config.snapshots.clone());
            writer.abandon_open_run(snapshots.as_deref()).await?;
        }
        let active = self.is_running() || self.state().history.run.is_some();
        let strategy = if active { strategy } else { Strategy::Enqueue };
        if strategy == Strategy::Fork {
            return self.enter_fork(Some(writer), caller, submission, follow, cancel).await;
        }

        let message_id = new_id();
        let sync = job.config.as_ref().is_none_or(|(config, _)| config.syncs(true));
        // This caller gets no receipt, event or key to repeat: only the result, which waits for every sync before it.
        let unannounced = !active && matches!(follow, Some(None)) && submission.idempotency_key.is_none();
        let overlap = sync && unannounced && job.config.as_ref().is_some_and(|(config, _)| !config.syncs(false));
        let bodies = self.entries_for(caller, submission, strategy, &message_id)?;
        let answered = follow.map(|feed| self.state().add_waiter(Some(&message_id), feed));
        if overlap {
            writer.append_while_syncing(bodies).await?;
        } else {
            writer.append(bodies, sync).await?;
        }
        let seq = {
            let mut state = self.state();
            // Watchers are attached for a run, and this prompt's has not begun.
            let watchers = job.config.iter().flat_map(|(config, _)| &config.watchers);
            for watcher in watchers.filter(|watcher| !state.watchers.iter().any(|other| Arc::ptr_eq(other, watcher))) {
                state
                    .history
                    .event(state.history.len())
                    .into_iter()
                    .for_each(|queued| watcher.push(&self.stamp(queued)));
            }
            state.jobs.insert(message_id.clone(), job);
            state.current.iter().filter(|_| strategy == Strategy::Rollback).for_each(|(_, run)| run.cancel());
            state.history.len()
        };
        writer.kick();
        self.wake.notify_one();
        let answered = answered.filter(|_| self.is_running());
        writer.release().await;
        Ok(Entered {
            session: self.clone(),
            receipt: Receipt { session_id: self.id.clone(), message_id, seq },
            answered,
            repeated: false,
        })
    }

    /// Checks a caller's options against the session, and assembles them. It stores nothing.
    pub(crate) async fn prepare(self: &Arc<Self>, caller: &Caller, overrides: &Arc<Options>) -> Result<Job> {
        let mut settings = self.state().history.settings.clone();
        check_guards(&settings.requires, &[&caller.options, overrides])?;
        settings.adopt(&caller.options);
        let mut job = Job {
            caller: caller.clone(),
            stored: settings.given,
            overrides: Some(overrides.clone()),
            config: None,
            delegation: None,
        };
        job.config = Some((job.assemble_with(self, &[&settings.set, overrides]).await?, settings.sets));
        Ok(job)
    }

    /// What to append for a prompt, which comes last.
    fn entries_for(
        &self,
        caller: &Caller,
        submission: Submission,
        strategy: Strategy,
        id: &str,
    ) -> Result<Vec<EntryBody>> {
        let Submission { content, overrides, idempotency_key, .. } = submission;
        let mut state = self.state();
        let plain = *overrides == Options::default();
        match strategy {
            Strategy::Reject => {
                let message = format!("session {} has an active run. Wait for it, or use another strategy", self.id);
                return Err(Error::new(ErrorCode::SessionBusy, message));
            }
            Strategy::Steer if !plain => {
                return Err(Error::config("a steer joins the active run, so it cannot have options of its own"));
            }
            _ if state.history.inbox.len() >= MAX_QUEUED => {
                let message = format!("{MAX_QUEUED} prompts wait in session {} already. Let some run first", self.id);
                return Err(Error::new(ErrorCode::LimitExceeded, message));
            }
            _ => {}
        }
        let mut bodies = Vec::new();
        let parked_on = state.history.conversation.pending().next().map(|request| request.id.clone());
        match parked_on.filter(|_| state.history.run.is_some()) {
            Some(call_id) if strategy == Strategy::Steer => {
                state.take_over(caller, Some(ON_PERMISSION))?;
                let reason = Some("the user sent a new message instead of approving it".into());
                bodies.push(ResolvedEntry { call_id, decision: Deny { reason, interrupt: None }.into() }.into());
            }
            None if state.history.next_run().is_some() => state.take_over(caller, None)?,
            Some(_) if strategy == Strategy::Rollback && !state.history.inbox.is_empty() => {
                state.take_over(caller, None)?;
            }
            _ if state.current.is_none() => state.journal.clear(),
            _ => {}
        }
        let history = &state.history;
        bodies.extend(history.settings.clone().adopt(&caller.options));
        let prompt = PromptEntry {
            message_id: id.to_owned(),
            content,
            idempotency_key,
            steer: (strategy == Strategy::Steer).then_some(true),
            rewind_to: (strategy == Strategy::Rollback).then(|| history.before_run()),
            overrides: (!plain).then(|| overrides.stored()),
            requires: guards_of(&overrides),
            ..PromptEntry::default()
        };
        bodies.push(prompt.into());
        Ok(bodies)
    }

    /// Runs a prompt in a copy of the conversation as it was before the active run.
    async fn enter_fork(
        self: &Arc<Self>,
        writer: Option<Writer>,
        caller: &Caller,
        submission: Submission,
        follow: Follow,
        cancel: &CancellationToken,
    ) -> Result<Entered> {
        let (idempotency_key, leaf) = (submission.idempotency_key.clone(), self.state().history.before_run());
        let id = idempotency_key.as_deref().map(|key| self.fork_id(key));
        let fork = match self.keyed_fork(&submission).await? {
            Some(fork) if fork.state().history.len() > 0 => fork,
            Some(unfilled) => {
                // A crash came between making the fork and filling it.
                self.sessions.delete(&unfilled.id).await?;
                self.copy(leaf, id).await?
            }
            None => self.copy(leaf, id).await?,
        };
        let entered = Box::pin(fork.enter(caller, submission, follow, cancel)).await?;
        if let Some(mut writer) = writer {
            let (message_id, forked_to) = (entered.receipt.message_id.clone(), Some(fork.id.clone()));
            let pointer = PromptEntry { message_id, idempotency_key, forked_to, ..PromptEntry::default() };
            writer.append(vec![pointer.into()], true).await?;
            writer.release().await;
        }
        Ok(entered)
    }

    /// A process that cannot write to this log finds a key's fork by its id alone.
    fn fork_id(&self, key: &str) -> String {
        let hash = blake3::hash(format!("{} {} {key}", self.id, self.state().info.created_at).as_bytes());
        format!("fork-{}", &hash.to_hex()[..32])
    }

    /// The fork that was made for this submission's idempotency key, if one was.
    async fn keyed_fork(&self, submission: &Submission) -> Result<Option<Arc<Session>>> {
        let key = submission.idempotency_key.as_ref().filter(|_| submission.strategy == Some(Strategy::Fork));
        let Some(key) = key else { return Ok(None) };
        match self.sessions.open(&self.fork_id(key)).await {
            Ok(fork) => fork.refresh().await.map(|()| Some(fork)),
            Err(error) if error.code == ErrorCode::SessionNotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The first submission with this one's idempotency key.
    async fn repeat_of(self: &Arc<Self>, submission: &Submission) -> Result<Option<Entered>> {
        let Some(key) = &submission.idempotency_key else { return Ok(None) };
        let mut session = self.keyed_fork(submission).await?.unwrap_or_else(|| self.clone());
        let Some(mut receipt) = session.state().history.receipts.get(key).cloned() else { return Ok(None) };
        if !receipt.session_id.is_empty() {
            session = self.sessions.open(&receipt.session_id).await?;
            session.refresh().await?;
            receipt = session.state().history.receipts.get(key).cloned().unwrap_or(receipt);
        }
        receipt.session_id.clone_from(&session.id);
        Ok(Some(Entered { session, receipt, answered: None, repeated: true }))
    }
}
