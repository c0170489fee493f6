//! What a program can do to a session's work besides prompting: interrupt it, change it, answer it, close it.

use std::sync::Arc;

use snaffle_core::{
    CancellationToken, Decision, EntryBody, Error, ErrorCode, Options, PermissionRequest, ResolvedEntry, Result,
    RunResult, SettingsEntry, SettingsSource, Snapshots,
};

use crate::{
    Caller, Feed, Session,
    driver::Job,
    settings::ON_PERMISSION,
    waiting::{Answered, pause},
};

impl Session {
    /// Ends the active or parked run as interrupted, and waits until it has ended. Says whether there was one.
    pub async fn interrupt(self: &Arc<Self>, snapshots: Option<&dyn Snapshots>) -> Result<bool> {
        if self.stop_current().await {
            return Ok(true);
        }
        self.refresh().await?;
        if self.state().history.run.is_none() {
            return Ok(false);
        }
        let mut writer = self.write().await?;
        let ended = !self.is_running() && writer.abandon_open_run(snapshots).await?;
        if ended {
            // Prompts that waited behind a parked call have their turn now.
            writer.kick();
        }
        writer.release().await;
        Ok(ended || self.stop_current().await)
    }

    async fn stop_current(&self) -> bool {
        let answered = {
            let mut state = self.state();
            let Some((id, cancel)) = state.current.clone() else { return false };
            cancel.cancel();
            state.add_waiter(Some(&id), None)
        };
        drop(answered.await);
        true
    }

    /// Interrupts the run, and ends subscriptions and background commands. Queued prompts stay stored.
    pub async fn close(&self) {
        self.state().halting = true;
        self.stop_current().await;
        self.scratch.clear();
        let mut state = self.state();
        state.halting = false;
        state.jobs.clear();
        std::mem::take(&mut state.closed).cancel();
        if state.current.is_none() {
            // Whoever began to wait while it was halting has no run that would answer.
            self.answer_rest(&mut state, None).into_iter().for_each(|(answer, result)| drop(answer.send(result)));
        }
    }

    /// Changes the model or the permission mode, from the next request or call on.
    pub async fn set(self: &Arc<Self>, caller: &Caller, options: Options) -> Result<()> {
        self.refresh().await?;
        self.prepare(caller, &Arc::new(options.clone())).await?;
        let mut writer = self.write().await?;
        writer.append(self.setting(caller, options), true).await?;
        writer.release().await;
        Ok(())
    }

    /// The entries for a `set`. The agent's own options go first, or they would later count as news and undo it.
    pub(crate) fn setting(&self, caller: &Caller, options: Options) -> Vec<EntryBody> {
        let adopted = self.state().history.settings.clone().adopt(&caller.options);
        let set = SettingsEntry { source: SettingsSource::Set, options, requires: None };
        adopted.into_iter().chain([set.into()]).collect()
    }

    /// The calls that wait for [`Session::resolve`].
    pub async fn pending(&self) -> Result<Vec<PermissionRequest>> {
        self.refresh().await?;
        let history = &self.state().history;
        Ok(history.conversation.pending().filter(|_| history.run.is_some()).cloned().collect())
    }

    /// Answers a parked call and goes on with its run. Only the first answer counts.
    ///
    /// A caller without the `on_permission` that the session had may do this; further calls are then parked too.
    pub async fn resolve(
        self: &Arc<Self>,
        caller: &Caller,
        id: &str,
        decision: Decision,
        feed: Option<Arc<Feed>>,
        cancel: &CancellationToken,
    ) -> Result<RunResult> {
        if !matches!(decision, Decision::Allow(_) | Decision::Deny(_)) {
            return Err(Error::invalid("a parked call is resolved with Allow or Deny"));
        }
        while self.pending().await?.iter().any(|request| request.id == id) {
            let job = Job::resuming(caller, &self.state());
            job.assemble(self).await?;
            match self.answer_parked(caller, id, decision.clone(), feed.clone()).await {
                Ok(Some((run, answered))) => return self.outcome(answered, Some(&run), cancel).await,
                Err(error) if error.code != ErrorCode::SessionBusy => return Err(error),
                // The run is still on its way to being parked, or another process is answering.
                _ => pause(cancel).await?,
            }
        }
        let run = self.state().history.resolved.get(id).cloned().ok_or_else(|| {
            Error::invalid(format!("session {} has no parked call {id:?}. pending() lists those that it has", self.id))
        })?;
        self.join(caller, Some(&run), feed, cancel).await
    }

    /// Stores the answer and starts the run, if the call is still parked and the session is idle.
    async fn answer_parked(
        self: &Arc<Self>,
        caller: &Caller,
        id: &str,
        decision: Decision,
        feed: Option<Arc<Feed>>,
    ) -> Result<Option<(String, Answered)>> {
        let mut writer = self.write().await?;
        let run = {
            let mut state = self.state();
            let history = &state.history;
            let waits = state.current.is_none() && history.conversation.pending().any(|request| request.id == id);
            let Some(run) = history.run.as_ref().filter(|_| waits).map(|run| run.prompt.message_id.clone()) else {
                return Ok(None);
            };
            state.take_over(caller, Some(ON_PERMISSION))?;
            run
        };
        writer.append(vec![ResolvedEntry { call_id: id.to_owned(), decision }.into()], true).await?;
        let answered = self.state().add_waiter(Some(&run), feed);
        writer.kick();
        writer.release().await;
        Ok(Some((run, answered)))
    }
}
