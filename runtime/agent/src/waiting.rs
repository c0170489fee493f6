//! Waiting for a run, or for the whole session, and being answered.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use snaffle_core::{
    CancellationToken, EntryBody, Error, ErrorCode, Event, Result, RunEndedEntry, RunResult, StopReason,
};
use tokio::sync::oneshot::{self, Receiver, Sender};

use crate::{
    Caller, Feed, Session,
    driver::{Job, ending},
    events::conclude,
    history::{History, Record},
    session::{State, Waiter},
    settings::{ON_PERMISSION, check_guards},
};

const POLL: Duration = Duration::from_millis(50);

pub(crate) type Answers = Vec<(Sender<Result<RunResult>>, Result<RunResult>)>;

pub(crate) type Answered = Receiver<Result<RunResult>>;

/// Gives another process time to finish.
pub(crate) async fn pause(cancel: &CancellationToken) -> Result<()> {
    cancel.run_until_cancelled(tokio::time::sleep(POLL)).await.ok_or_else(Error::cancelled)
}

/// The event with which a prompt was stored.
fn receipt(history: &History, prompt: &str) -> Option<Event> {
    let stores_it = |&seq: &u64| {
        matches!(&history.node(seq).record, Record::Other(body)
            if matches!(&**body, EntryBody::Prompt(entry) if entry.message_id == prompt))
    };
    history.event((1..=history.len()).rev().find(stores_it)?)
}

impl State {
    /// Waits for this prompt's run, or with none until the session is idle.
    pub fn add_waiter(&mut self, prompt: Option<&str>, feed: Option<Arc<Feed>>) -> Answered {
        let (answer, answered) = oneshot::channel();
        let run = prompt.and_then(|id| self.history.run_of.get(id));
        let under_way = run.is_some() && run == self.current.as_ref().map(|(id, _)| id);
        let mark = under_way.then_some(self.journal.len());
        self.waiters.retain(|waiter| !waiter.answer.is_closed());
        self.waiters.push(Waiter { prompt: prompt.map(str::to_owned), mark, feed, answer });
        answered
    }

    /// Prepares to drive work that an earlier process left, on behalf of this caller.
    pub fn take_over(&mut self, caller: &Caller, excused: Option<&str>) -> Result<()> {
        if self.current.is_none() {
            let history = &self.history;
            let prompts = history.run.iter().map(|run| &run.prompt).chain(&history.inbox);
            let orphans = prompts.filter(|prompt| !self.jobs.contains_key(&prompt.message_id));
            let had = orphans.flat_map(|prompt| history.required_by(prompt)).collect::<BTreeSet<_>>().into_iter();
            check_guards(had.filter(|name| Some(name.as_str()) != excused), &[&caller.options])?;
            self.journal.clear();
            self.fallback = Some(Job::resuming(caller, self));
        }
        Ok(())
    }
}

impl Session {
    /// Runs whatever a crash left unfinished, and waits until the session is idle, in any process. Gives the result
    /// of that interval, or of the last one.
    pub async fn wait(
        self: &Arc<Self>,
        caller: &Caller,
        feed: Option<Arc<Feed>>,
        cancel: &CancellationToken,
    ) -> Result<RunResult> {
        self.join(caller, None, feed, cancel).await
    }

    /// Whether the log, as last read, holds work that nobody in this process is doing.
    pub fn has_waiting_work(&self) -> bool {
        let state = self.state();
        state.current.is_none() && state.history.next_run().is_some()
    }

    /// Starts what [`Session::wait`] would run, without waiting for it. With `may_park`, the caller need not have the
    /// `on_permission` that the session had, as after [`Session::resolve`].
    pub async fn resume(self: &Arc<Self>, caller: &Caller, may_park: bool) -> Result<()> {
        let writer = self.write().await?;
        if self.has_waiting_work() {
            let job = Job::resuming(caller, &self.state());
            job.assemble(self).await?;
            self.state().take_over(caller, may_park.then_some(ON_PERMISSION))?;
            writer.kick();
        }
        writer.release().await;
        Ok(())
    }

    /// Waits for a stored prompt's run, or with none until the session is idle, doing the work if nobody is.
    pub(crate) async fn join(
        self: &Arc<Self>,
        caller: &Caller,
        prompt: Option<&str>,
        feed: Option<Arc<Feed>>,
        cancel: &CancellationToken,
    ) -> Result<RunResult> {
        let writer = loop {
            self.refresh().await?;
            if let Some(result) = self.settled(prompt) {
                return Ok(result);
            }
            match self.write().await {
                Err(error) if error.code == ErrorCode::SessionBusy => pause(cancel).await?,
                writer => break writer?,
            }
        };
        if let Some(result) = self.settled(prompt) {
            writer.release().await;
            return Ok(result);
        }
        if !self.is_running() {
            // A wrong option must fail this call, not the stored work.
            let job = Job::resuming(caller, &self.state());
            job.assemble(self).await?;
        }
        let answered = {
            let mut state = self.state();
            state.take_over(caller, None)?;
            state.add_waiter(prompt, feed)
        };
        writer.kick();
        writer.release().await;
        self.outcome(answered, prompt, cancel).await
    }

    /// Waits for an answer. Cancelling interrupts the prompt's run, if there is a prompt.
    pub(crate) async fn outcome(
        self: &Arc<Self>,
        mut answered: Answered,
        prompt: Option<&str>,
        cancel: &CancellationToken,
    ) -> Result<RunResult> {
        let answer = match cancel.run_until_cancelled(&mut answered).await {
            Some(answer) => answer,
            None => {
                self.withdraw(prompt.ok_or_else(Error::cancelled)?, Error::cancelled()).await?;
                answered.await
            }
        };
        answer.unwrap_or_else(|_| Err(Error::cancelled()))
    }

    /// Interrupts a prompt's run, or takes the prompt out of the inbox with this error as its end.
    pub(crate) async fn withdraw(self: &Arc<Self>, prompt: &str, why: Error) -> Result<()> {
        let mut writer = self.write().await?;
        let end = {
            let state = self.state();
            let run = state.history.run_of.get(prompt).map_or(prompt, String::as_str);
            match &state.current {
                Some((id, cancel)) if id == run => {
                    cancel.cancel();
                    None
                }
                _ if state.history.inbox.iter().any(|queued| queued.message_id == prompt) => {
                    Some(ending(&state, prompt, Err(why), None))
                }
                _ => None,
            }
        };
        let mut answers = Answers::new();
        if let Some(end) = end {
            writer.append(vec![end.into()], true).await?;
            answers = self.answer_run(&mut self.state(), prompt, None);
        }
        writer.release().await;
        answers.into_iter().for_each(|(answer, result)| drop(answer.send(result)));
        Ok(())
    }

    /// The result, if there is nothing to wait for.
    pub(crate) fn settled(&self, prompt: Option<&str>) -> Option<RunResult> {
        let state = self.state();
        let history = &state.history;
        let idle = state.current.is_none() && history.next_run().is_none();
        let Some(prompt) = prompt else { return idle.then(|| self.interval(&state)) };
        let run = history.run_of.get(prompt);
        match run.and_then(|run| history.ended.get(run)) {
            Some(seqs) if run.map(String::as_str) != history.next_run() => {
                Some(self.result(&state, seqs.clone(), None))
            }
            _ => idle.then(|| self.held_back(&state)),
        }
    }

    /// Answers those who waited for this run. `unstored` is its end if the log could not take that.
    pub(crate) fn answer_run(&self, state: &mut State, run_id: &str, unstored: Option<&RunEndedEntry>) -> Answers {
        let State { waiters, history, .. } = &mut *state;
        let in_run = |id: &String| history.run_of.get(id).unwrap_or(id) == run_id;
        let done: Vec<_> = waiters.extract_if(.., |waiter| waiter.prompt.as_ref().is_some_and(in_run)).collect();
        let since = history.run.as_ref().map_or(history.len() + 1, |run| run.since);
        let seqs = history.ended.get(run_id).cloned().unwrap_or(since..=history.len());
        let answer = |waiter: Waiter| {
            let mut result = self.result(state, seqs.clone(), waiter.mark);
            if let (Some(prompt), Some(_)) = (&waiter.prompt, waiter.mark) {
                // The caller's stream began with its receipt, which came before the run.
                result.notifications.splice(..0, receipt(&state.history, prompt).map(|event| self.stamp(event)));
            }
            unstored.into_iter().for_each(|end| conclude(&mut result, end));
            (waiter.answer, Ok(result))
        };
        done.into_iter().map(answer).collect()
    }

    /// Answers everyone else, because no more work will be done.
    pub(crate) fn answer_rest(&self, state: &mut State, unstored: Option<&RunEndedEntry>) -> Answers {
        let waiters = std::mem::take(&mut state.waiters);
        let answer = |waiter: Waiter| {
            let result = match (unstored.and_then(|end| end.error.clone()), waiter.prompt) {
                (Some(error), _) => Err(error.into()),
                (None, None) => Ok(self.interval(state)),
                (None, Some(_)) => Ok(self.held_back(state)),
            };
            (waiter.answer, result)
        };
        waiters.into_iter().map(answer).collect()
    }

    fn interval(&self, state: &State) -> RunResult {
        let history = &state.history;
        let start = if history.interval_start == 0 { history.len() + 1 } else { history.interval_start };
        self.result(state, start..=history.len(), (!state.journal.is_empty()).then_some(0))
    }

    /// The result for a prompt that stays in the inbox, behind a parked call or because the session was closed.
    fn held_back(&self, state: &State) -> RunResult {
        let history = &state.history;
        let parked = history.run.as_ref().is_some_and(|run| run.parked);
        let stop_reason = if parked { StopReason::Parked } else { StopReason::Interrupted };
        RunResult { stop_reason, ..self.result(state, history.len() + 1..=history.len(), None) }
    }
}
