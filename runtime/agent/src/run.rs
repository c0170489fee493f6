//! The loop: look at the log, take one step, and record it.

use std::sync::{Arc, atomic::AtomicUsize};

use serde_json::Value;
use snaffle_core::{
    CancellationToken, EntryBody, Error, ErrorCode, Finish, MessageEntry, PermissionMode, PromptEntry, Result, Role,
    RollbackEntry, RunStartedEntry, SetupEntry, StopReason,
};
use tokio_util::task::TaskTracker;

use crate::{
    Session,
    calls::cut_off,
    conversation::note,
    driver::Job,
    history::History,
    output::{self, MAX_MISSES},
    scope::Scope,
};

const PLAN_NOTE: &str = "You are in plan mode: you can look, but not change anything or run commands. \
    Investigate, then reply with your plan. You will be told if it is approved.";

/// One run in progress. Whatever must outlive the process is in the log, not here.
pub(crate) struct Run {
    pub scope: Scope,
    pub job: Job,
    /// Whether the fallback model has taken over.
    pub fallen_back: bool,
    pub background: TaskTracker,
    /// How many background subagents have not reported yet.
    pub unreported: Arc<AtomicUsize>,
    /// Structured output that came as plain text.
    pub output: Option<Value>,
    prompt: Arc<PromptEntry>,
    /// How many times the session had been `set` when `scope.config` was made.
    sets: u64,
    reminders: u64,
    continued: bool,
}

enum Step {
    Ask,
    CallTools,
    Finish,
    Stop(StopReason),
}

/// What follows from the entries so far.
fn next_step(history: &History) -> Step {
    let conversation = &history.conversation;
    let reply = conversation.last().filter(|message| message.role == Role::Assistant);
    match (reply.map(|reply| reply.finish), conversation.calls.front()) {
        (Some(Some(Finish::MaxTokens)), _) => Step::Stop(StopReason::MaxTokens),
        (Some(Some(Finish::Refusal)), _) => Step::Stop(StopReason::Refusal),
        (_, Some(call)) if call.waiting_on().is_some() => Step::Stop(StopReason::Parked),
        (_, Some(_)) => Step::CallTools,
        (Some(Some(Finish::Pause)), None) => Step::Ask,
        (Some(_), None) => Step::Finish,
        (None, None) if history.run.as_ref().is_some_and(|run| run.output.is_some()) => Step::Finish,
        (None, None) => Step::Ask,
    }
}

impl Run {
    pub async fn new(
        session: Arc<Session>,
        prompt: Arc<PromptEntry>,
        mut job: Job,
        cancel: CancellationToken,
    ) -> Result<Self> {
        job.overrides.get_or_insert_with(|| Arc::new(prompt.overrides.clone().unwrap_or_default()));
        let (config, sets) = match job.config.take() {
            Some(ready) => ready,
            None => job.assemble(&session).await?,
        };
        if session.parent.is_none() {
            session.state().watchers.clone_from(&config.watchers);
        }
        Ok(Self {
            scope: Scope { session, config, cancel },
            job,
            fallen_back: false,
            background: TaskTracker::new(),
            unreported: Arc::default(),
            output: None,
            prompt,
            sets,
            reminders: 0,
            continued: false,
        })
    }

    /// Runs until there is a reason to stop, and until its subagents have stopped too.
    pub async fn execute(&mut self) -> Result<StopReason> {
        let outcome = self.steps().await;
        if outcome != Ok(StopReason::Parked) {
            self.scope.cancel.cancel();
        }
        self.background.close();
        self.background.wait().await;
        // A spent budget stops the tree by interrupting it.
        outcome.map_err(|error| match error.code {
            ErrorCode::Cancelled => self.scope.check_budget().err().unwrap_or(error),
            _ => error,
        })
    }

    /// The larger steps are boxed, so that a run that waits for the model does not hold the room for them.
    async fn steps(&mut self) -> Result<StopReason> {
        Box::pin(self.begin()).await?;
        // Only now: a run's events begin at its start, so an earlier notice would not reach its caller.
        self.scope.config.notices.iter().for_each(|notice| self.scope.session.notice(notice.clone()));
        loop {
            self.scope.check_budget()?;
            if self.scope.cancel.is_cancelled() {
                return Err(Error::cancelled());
            }
            self.follow_settings().await?;
            let step = next_step(&self.scope.session.state().history);
            match step {
                Step::Ask => {
                    self.check_limits()?;
                    Box::pin(self.take_steers()).await?;
                    let added = self.scope.interruptible(self.scope.config.guards.interject()).await??;
                    let added = added.into_iter().map(|message| MessageEntry { message }.into());
                    self.scope.append(self.new_setup().into_iter().chain(added).collect()).await?;
                    self.ask().await?;
                }
                Step::CallTools => Box::pin(self.call_tools()).await?,
                Step::Finish if Box::pin(self.may_finish()).await? => return Ok(StopReason::Done),
                Step::Finish => {}
                Step::Stop(reason) => return Ok(reason),
            }
        }
    }

    /// Takes the prompt out of the inbox, or goes on with a run that was parked or whose process died.
    async fn begin(&mut self) -> Result<()> {
        let (session, prompt) = (&self.scope.session, &self.prompt);
        let started = EntryBody::from(RunStartedEntry { run_id: prompt.message_id.clone() });
        let open = session.state().history.run.as_ref().filter(|run| run.prompt == *prompt).map(|run| run.parked);
        if let Some(parked) = open {
            return self.scope.append(parked.then_some(started).into_iter().collect()).await;
        }
        let mut messages = self.scope.vet_prompt(prompt).await?;
        if self.scope.config.options.permission_mode == Some(PermissionMode::Plan) && session.parent.is_none() {
            messages.push(note(PLAN_NOTE));
        }
        let (mut writer, sync) = (session.write().await?, self.scope.config.syncs(false));
        if let Some(parent) = prompt.rewind_to {
            writer.append_at(parent, vec![RollbackEntry {}.into()], sync).await?;
        }
        let mut bodies = cut_off(&session.state().history.conversation);
        bodies.extend(self.new_setup());
        bodies.push(started);
        bodies.extend(messages.into_iter().map(|message| MessageEntry { message }.into()));
        writer.append(bodies, sync).await
    }

    /// Takes up a `set_model` or `set_permission_mode` that came in mid-run.
    async fn follow_settings(&mut self) -> Result<()> {
        if self.scope.session.root().state().history.settings.sets != self.sets {
            (self.scope.config, self.sets) = self.scope.interruptible(self.job.assemble(&self.scope.session)).await??;
            self.fallen_back = false;
        }
        Ok(())
    }

    /// A new system prompt and tool list, if the stored ones came from other options.
    fn new_setup(&self) -> Option<EntryBody> {
        let config = &self.scope.config;
        let stored = self.scope.session.state().history.conversation.setup.clone();
        stored.is_none_or(|setup| setup.fingerprint != config.system.fingerprint).then(|| {
            let (system, fingerprint) = ((config.system.render)(), config.system.fingerprint.clone());
            SetupEntry { system, tools: config.specs().cloned().collect(), fingerprint }.into()
        })
    }

    fn check_limits(&self) -> Result<()> {
        let counts = self.scope.session.state().history.run.as_ref().map(|run| (run.turns, run.bad_outputs));
        let (turns, bad_outputs) = counts.unwrap_or_default();
        if self.scope.config.options.output_schema.is_some() && bad_outputs + self.reminders >= MAX_MISSES {
            let fix = "Simplify the schema, say more in the prompt, or use a stronger model";
            let message = format!("the model gave no output that fits output_schema in {MAX_MISSES} tries. {fix}");
            return Err(Error::new(ErrorCode::OutputError, message));
        }
        if turns >= self.scope.config.max_turns() {
            let message =
                format!("the run used all {turns} of its max_turns. Raise the limit, or send a new prompt to go on");
            return Err(Error::new(ErrorCode::MaxTurnsExceeded, message));
        }
        Ok(())
    }

    /// Adds the waiting prompts that may join this run, and says whether there were any.
    async fn take_steers(&self) -> Result<bool> {
        let session = &self.scope.session;
        let inbox = |history: &History| history.inbox.iter().filter(|p| p.steer == Some(true)).cloned().collect();
        let steers: Vec<_> = inbox(&session.state().history);
        let mut any = false;
        for steer in steers {
            match self.scope.vet_prompt(&steer).await {
                Ok(messages) => {
                    let mut writer = session.write().await?;
                    // It can have been withdrawn while the hooks ran.
                    if session.state().history.prompt(&steer.message_id).is_some() {
                        let bodies = messages.into_iter().map(|message| MessageEntry { message }.into()).collect();
                        writer.append(bodies, self.scope.config.syncs(false)).await?;
                        any = true;
                    }
                }
                Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
                Err(veto) => session.withdraw(&steer.message_id, veto).await?,
            }
        }
        Ok(any)
    }

    /// The model has finished. Says whether the run has, or gives the model more to do.
    async fn may_finish(&mut self) -> Result<bool> {
        if self.await_background().await? {
            self.take_steers().await?;
            return Ok(false);
        }
        let run = self.scope.session.state().history.run.as_ref().map(|run| (run.text.clone(), run.output.is_some()));
        let (text, has_output) = run.unwrap_or_default();
        if let Some(schema) = self.scope.config.options.output_schema.as_ref().filter(|_| !has_output) {
            match output::from_text(&text, schema)? {
                Ok(value) => self.output = Some(value),
                Err(reminder) => {
                    self.reminders += 1;
                    return self.go_on(reminder).await;
                }
            }
        }
        match self.scope.vet_stop(&text, self.continued).await? {
            Some(more) => {
                (self.continued, self.output) = (true, None);
                self.go_on(more).await
            }
            None => Ok(true),
        }
    }

    async fn go_on(&self, text: String) -> Result<bool> {
        self.scope.append(vec![MessageEntry { message: note(text) }.into()]).await.map(|()| false)
    }

    /// Whether calls are parked for want of the `on_permission` that the session had.
    pub fn lacks_guard(&self) -> bool {
        let options = &self.scope.config.options;
        if options.on_permission.is_some() || options.allow_missing == Some(true) {
            return false;
        }
        let history = &self.scope.session.root().state().history;
        history
            .run
            .iter()
            .flat_map(|run| history.required_by(&run.prompt))
            .any(|name| name == crate::settings::ON_PERMISSION)
    }
}
