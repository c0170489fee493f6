//! The task that takes a session's runs one after another, and sees to it that each ends exactly once.

use std::{panic::AssertUnwindSafe, sync::Arc};

use futures_util::FutureExt;
use serde_json::Value;
use snaffle_core::{
    CancellationToken, EntryBody, Error, ErrorCode, Options, PromptEntry, Result, RunEndedEntry, RunStartedEntry,
    Snapshots, StopReason,
};

use crate::{
    Blueprint, Caller, Config, Session,
    calls::unanswered,
    events::run_ended,
    files,
    run::Run,
    session::{State, Writer},
    subagent::Delegation,
};

/// Who a run is for, with the parts that cannot be stored.
#[derive(Clone)]
pub(crate) struct Job {
    pub caller: Caller,
    /// The layer of options that the session remembers.
    pub stored: Arc<Options>,
    /// Absent: those stored with the prompt.
    pub overrides: Option<Arc<Options>>,
    /// What `assemble` gave when the prompt was submitted.
    pub config: Option<(Arc<Config>, u64)>,
    pub delegation: Option<Delegation>,
}

impl Job {
    /// The job for work that the log holds and no caller in this process submitted.
    pub fn resuming(caller: &Caller, state: &State) -> Self {
        let stored = state.history.settings.given.clone();
        Self { caller: caller.clone(), stored, overrides: None, config: None, delegation: None }
    }

    /// The configuration as of now, and how many times the root session has been `set`.
    pub async fn assemble(&self, session: &Arc<Session>) -> Result<(Arc<Config>, u64)> {
        let (settings, changes) = {
            let history = &session.root().state().history;
            (history.settings.clone(), history.run.as_ref().map(|run| run.changes.clone()))
        };
        let above: Vec<_> = [&*settings.set].into_iter().chain(self.overrides.as_deref()).chain(&changes).collect();
        Ok((self.assemble_with(session, &above).await?, settings.sets))
    }

    pub async fn assemble_with(&self, session: &Arc<Session>, above: &[&Options]) -> Result<Arc<Config>> {
        let layers = [&*self.stored, &*self.caller.options].into_iter().chain(above.iter().copied()).collect();
        let subagents = self.delegation.as_ref().map_or(&[][..], |delegation| &delegation.definitions);
        self.caller.assembler.assemble(Blueprint { session, layers, subagents }).await.map(Arc::new)
    }
}

/// A run that is about to be driven.
struct Turn {
    prompt: Arc<PromptEntry>,
    job: Job,
    cancel: CancellationToken,
}

impl Writer {
    /// Starts the driver if there is work and it is not running.
    pub fn kick(&self) {
        let mut state = self.session.state();
        if state.current.is_none()
            && let Some(turn) = pick(&mut state)
        {
            tokio::spawn(drive(self.session.clone(), turn));
        }
    }

    /// Ends a run that is parked, or whose process died, as interrupted.
    pub async fn abandon_open_run(&mut self, snapshots: Option<&dyn Snapshots>) -> Result<bool> {
        let open = self.session.state().history.run.as_ref().map(|run| (run.prompt.message_id.clone(), run.parked));
        let Some((run_id, parked)) = open else { return Ok(false) };
        if parked {
            self.append(vec![RunStartedEntry { run_id: run_id.clone() }.into()], false).await?;
        }
        let end = ending(&self.session.state(), &run_id, Err(Error::cancelled()), None);
        self.end_run(end, snapshots, true).await.map(|()| true)
    }

    /// Gives every open call of the run a result, unless it is parked, and records its end.
    async fn end_run(&mut self, end: RunEndedEntry, snapshots: Option<&dyn Snapshots>, sync: bool) -> Result<()> {
        let session = self.session.clone();
        let is_open = session.state().history.run.as_ref().is_some_and(|run| run.prompt.message_id == end.run_id);
        let mut bodies = Vec::<EntryBody>::new();
        if is_open && end.stop_reason != StopReason::Parked {
            let first = session.state().history.conversation.calls.front().and_then(|open| open.decision.clone());
            if let Some(decision) = first {
                bodies.extend(files::after(snapshots, &decision).await.map(EntryBody::from));
            }
            let why = format!("the run ended first ({})", end.stop_reason);
            bodies.extend(unanswered(&session.state().history.conversation, &why));
        }
        bodies.push(end.into());
        self.append(bodies, sync).await
    }
}

fn pick(state: &mut State) -> Option<Turn> {
    let prompt = state.history.prompt(state.history.next_run()?).filter(|_| !state.halting)?.clone();
    let stored = state.history.settings_of(&prompt).given.clone();
    let job = state.jobs.remove(&prompt.message_id).or_else(|| Some(Job { stored, ..state.fallback.clone()? }))?;
    let cancel = job.delegation.as_ref().map_or_else(CancellationToken::new, |parent| parent.cancel.child_token());
    state.current = Some((prompt.message_id.clone(), cancel.clone()));
    let mark = state.journal.len();
    for waiter in &mut state.waiters {
        // A run that goes on after a crash has no event that says so.
        if waiter.prompt.as_ref().and_then(|id| state.history.run_of.get(id)) == Some(&prompt.message_id) {
            waiter.mark.get_or_insert(mark);
        }
    }
    Some(Turn { prompt, job, cancel })
}

async fn drive(session: Arc<Session>, first: Turn) {
    let mut next = Some(first);
    while let Some(Turn { prompt, job, cancel }) = next {
        let (run_id, mut config, mut output) = (prompt.message_id.clone(), None, None);
        // Callbacks and keys given to one call cannot come with `resolve`, so such a run keeps its job while parked.
        let unstorable = job.delegation.is_none() && job.overrides.as_deref().is_some_and(|all| *all != all.stored());
        let kept = unstorable.then(|| Job { config: None, ..job.clone() });
        let work = async {
            let mut run = Run::new(session.clone(), prompt, job, cancel.clone()).await?;
            let outcome = run.execute().await;
            (config, output) = (Some(run.scope.config), run.output);
            outcome
        };
        let outcome = AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(|_| {
            Err(Error::new(ErrorCode::InternalError, "the runtime panicked in this run; its stderr has the details"))
        });
        cancel.cancel();
        let end = ending(&session.state(), &run_id, outcome, output);
        if let Some(job) = kept.filter(|_| end.stop_reason == StopReason::Parked) {
            session.state().jobs.insert(run_id, job);
        }
        next = Box::pin(settle(&session, end, config.as_deref())).await;
    }
}

/// The entry that ends a run.
pub(crate) fn ending(state: &State, run_id: &str, outcome: Result<StopReason>, output: Option<Value>) -> RunEndedEntry {
    let (stop_reason, error) = match outcome {
        Ok(reason) => (reason, None),
        Err(error) => match error.code {
            ErrorCode::Cancelled => (StopReason::Interrupted, None),
            ErrorCode::MaxTurnsExceeded => (StopReason::MaxTurns, Some(error.into())),
            ErrorCode::BudgetExceeded => (StopReason::Budget, Some(error.into())),
            _ => (StopReason::Error, Some(error.into())),
        },
    };
    let history = &state.history;
    let run = history.run.as_ref().filter(|run| run.prompt.message_id == run_id);
    RunEndedEntry {
        run_id: run_id.to_owned(),
        stop_reason,
        text: run.map(|run| run.text.clone()).unwrap_or_default(),
        output: output.or_else(|| run?.output.clone()).filter(|_| stop_reason == StopReason::Done),
        usage: run.map(|run| history.tally_of(run.since..=history.len()).total()).unwrap_or_default(),
        error,
    }
}

/// Records a run's end, answers those who waited for it, and picks the next. With none, the log is unlocked before
/// anyone is answered, so that another process can take over at once.
async fn settle(session: &Arc<Session>, end: RunEndedEntry, config: Option<&Config>) -> Option<Turn> {
    let (snapshots, sync) = (config.and_then(|c| c.snapshots.as_deref()), config.is_none_or(|c| c.syncs(true)));
    let mut writer = session.write().await;
    let queued = session.state().history.inbox.iter().any(|prompt| prompt.message_id == end.run_id);
    let refused = end.error.clone().filter(|error| queued && error.code == ErrorCode::StoreError);
    let stored = match (&mut writer, refused) {
        // The store refused the run's start. Recording an end would drop a prompt that has a receipt.
        (_, Some(error)) => Err(error.into()),
        (Ok(writer), _) => writer.end_run(end.clone(), snapshots, sync).await,
        (Err(error), _) => Err(error.clone()),
    };
    // The log keeps the run open, as after a crash; those who listen now still see it end.
    let unstored = stored.err().map(|error| {
        let error = end.error.clone().filter(|first| first.code == error.code).unwrap_or(error.into());
        RunEndedEntry { stop_reason: StopReason::Error, error: Some(error), output: None, ..end.clone() }
    });
    unstored.iter().for_each(|end| session.emit(run_ended(end.clone())));

    let (next, answers) = {
        let mut state = session.state();
        let State { jobs, history, watchers, .. } = &mut *state;
        jobs.retain(|id, _| history.prompt(id).is_some());
        watchers.clear();
        state.current = None;
        let mut answers = session.answer_run(&mut state, &end.run_id, unstored.as_ref());
        let next = if unstored.is_none() { pick(&mut state) } else { None };
        if next.is_none() {
            let claimed = !answers.is_empty();
            answers.extend(session.answer_rest(&mut state, unstored.as_ref()));
            state.fallback = None;
            if claimed {
                state.journal = Vec::new();
            }
        }
        (next, answers)
    };
    if let Ok(writer) = writer {
        writer.release().await;
    }
    answers.into_iter().for_each(|(answer, result)| drop(answer.send(result)));
    next
}
