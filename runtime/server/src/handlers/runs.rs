//! Methods that start, steer and stop work.

use std::sync::Arc;

use snaffle_agent::{Session, Submission};
use snaffle_core::{
    CancellationToken, Empty, Options, Receipt, Result, RunResult, SessionInterruptParams, SessionInterruptResult,
    SessionPendingParams, SessionPendingResult, SessionResolveParams, SessionRunParams, SessionSetParams,
    SessionSubmitParams, SessionWaitParams, Snapshots,
};

use super::until;
use crate::{Service, options, service::Agent};

impl Service {
    /// `session/run`
    pub async fn session_run(
        self: &Arc<Self>,
        params: SessionRunParams,
        cancel: &CancellationToken,
    ) -> Result<RunResult> {
        let SessionRunParams {
            session_id,
            options,
            overrides,
            prompt,
            content,
            strategy,
            idempotency_key,
            subscription,
        } = params;
        // Boxed, so that a long run does not hold the room for starting it.
        let (agent, overrides, session) =
            Box::pin(self.open_for_run(session_id.as_deref(), options, overrides)).await?;
        let run = async {
            let content = until(cancel, Box::pin(self.prompt(&agent, &session, &overrides, (prompt, content)))).await?;
            let submission = Submission { content, overrides, strategy, idempotency_key };
            self.streaming(subscription, cancel, |feed| session.run(&agent.caller, submission, feed, cancel)).await
        };
        let result = run.await;
        if result.is_err() && session_id.is_none() && session.entries().await.is_ok_and(|entries| entries.is_empty()) {
            // Nobody knows its id, and the first error is the one worth reporting.
            drop(Box::pin(agent.store.sessions.delete(session.id())).await);
        }
        result
    }

    /// `session/submit`
    pub async fn session_submit(
        self: &Arc<Self>,
        params: SessionSubmitParams,
        cancel: &CancellationToken,
    ) -> Result<Receipt> {
        let SessionSubmitParams { session_id, options, overrides, prompt, content, strategy, idempotency_key } = params;
        let (agent, overrides) = self.agent_for_call(options, overrides, false).await?;
        let (agent, session) = self.open_as(agent, &session_id).await?;
        let content = until(cancel, self.prompt(&agent, &session, &overrides, (prompt, content))).await?;
        session.submit(&agent.caller, Submission { content, overrides, strategy, idempotency_key }).await
    }

    /// `session/wait`
    pub async fn session_wait(
        self: &Arc<Self>,
        params: SessionWaitParams,
        cancel: &CancellationToken,
    ) -> Result<RunResult> {
        let (agent, session) = self.open(&params.session_id, params.options).await?;
        self.streaming(params.subscription, cancel, |feed| session.wait(&agent.caller, feed, cancel)).await
    }

    /// `session/interrupt`
    pub async fn session_interrupt(
        self: &Arc<Self>,
        params: SessionInterruptParams,
        _: &CancellationToken,
    ) -> Result<SessionInterruptResult> {
        let (agent, session) = self.open(&params.session_id, params.options).await?;
        // A workspace that is gone must not make a run impossible to stop.
        let snapshots = agent.snapshots(&session).await.ok();
        let interrupted = session.interrupt(snapshots.as_ref().map(|snapshots| snapshots as &dyn Snapshots)).await?;
        Ok(SessionInterruptResult { interrupted })
    }

    /// `session/set`
    pub async fn session_set(self: &Arc<Self>, params: SessionSetParams, _: &CancellationToken) -> Result<Empty> {
        let SessionSetParams { session_id, options, model, provider, permission_mode } = params;
        let (agent, session) = self.open(&session_id, options).await?;
        session.set(&agent.caller, Options { model, provider, permission_mode, ..Options::default() }).await?;
        Ok(Empty {})
    }

    /// `session/pending`
    pub async fn session_pending(
        self: &Arc<Self>,
        params: SessionPendingParams,
        _: &CancellationToken,
    ) -> Result<SessionPendingResult> {
        let (_, session) = self.open(&params.session_id, params.options).await?;
        Ok(SessionPendingResult { requests: session.pending().await? })
    }

    /// `session/resolve`
    pub async fn session_resolve(
        self: &Arc<Self>,
        params: SessionResolveParams,
        cancel: &CancellationToken,
    ) -> Result<RunResult> {
        let SessionResolveParams { session_id, options, id, decision, subscription } = params;
        let (agent, session) = self.open(&session_id, options).await?;
        self.streaming(subscription, cancel, |feed| session.resolve(&agent.caller, &id, decision, feed, cancel)).await
    }

    /// Opens the session, or with no id makes one.
    async fn open_for_run(
        self: &Arc<Self>,
        id: Option<&str>,
        options: Option<Options>,
        overrides: Option<Options>,
    ) -> Result<(Agent, Arc<Options>, Arc<Session>)> {
        let (agent, overrides) = self.agent_for_call(options, overrides, id.is_none()).await?;
        let (agent, session) = match id {
            Some(id) => self.open_as(agent, id).await?,
            None => agent.new_session().await.map(|session| (agent, session))?,
        };
        Ok((agent, overrides, session))
    }

    async fn agent_for_call(
        self: &Arc<Self>,
        options: Option<Options>,
        overrides: Option<Options>,
        new_session: bool,
    ) -> Result<(Agent, Arc<Options>)> {
        let (mut options, mut overrides) = (options.unwrap_or_default(), overrides.unwrap_or_default());
        options::lift_session_options(&mut overrides, &mut options, new_session)?;
        let agent = self.agent(Some(options)).await?;
        options::make_absolute(&mut overrides, &agent.defaults.base);
        Ok((agent, Arc::new(overrides)))
    }
}
