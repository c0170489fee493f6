//! Plan approval: what is carried out is exactly the text that someone fetched.

use std::{sync::Arc, time::Duration};

use snaffle_core::{
    CancellationToken, Error, ErrorCode, Finish, Options, PermissionMode, PlanEntry, PlanState, Result, Role,
    RunResult, new_id, now_ms, text_block, text_of,
};

use crate::{Caller, Feed, Session, Submission, history::History};

const APPROVED: &str = "Your plan is approved, and plan mode is over. Carry out exactly that plan.";

impl Session {
    /// Puts the last reply forward as the plan, and gives the plan's id.
    pub async fn propose_plan(self: &Arc<Self>, caller: &Caller, lifetime: Duration) -> Result<String> {
        self.refresh().await?;
        let last_mode =
            self.state().history.last_prompt.as_ref().and_then(|prompt| prompt.overrides.as_ref()?.permission_mode);
        let overrides =
            Options { permission_mode: last_mode.filter(|mode| *mode == PermissionMode::Plan), ..Options::default() };
        let job = self.prepare(caller, &Arc::new(overrides)).await?;
        if job.config.is_none_or(|(config, _)| config.options.permission_mode != Some(PermissionMode::Plan)) {
            return Err(refused("the session is not in plan mode. Set permission_mode to \"plan\" first"));
        }
        let mut writer = self.write_idle("propose a plan").await?;
        let reply = self.state().history.conversation.last().cloned().filter(|last| {
            last.role == Role::Assistant
                && last.finish == Some(Finish::EndTurn)
                && !text_of(&last.content).trim().is_empty()
        });
        let reply =
            reply.ok_or_else(|| refused("the model has not written a plan. Run a prompt first, or pass one"))?;
        let (plan_id, expires_at) = (new_id(), now_ms().saturating_add(lifetime.as_millis() as u64));
        let plan = PlanEntry {
            plan_id: plan_id.clone(),
            state: PlanState::Proposed,
            message_id: reply.id.clone(),
            expires_at,
        };
        writer.append(vec![plan.into()], true).await?;
        writer.release().await;
        Ok(plan_id)
    }

    /// A plan's text. Only a plan that was fetched can be approved.
    pub async fn get_plan(self: &Arc<Self>, id: &str) -> Result<String> {
        let mut writer = self.write().await?;
        let (plan, text) = {
            let history = &self.state().history;
            let plan = find(history, id)?;
            let reply = history.message_seqs.get(&plan.message_id).and_then(|&seq| history.node(seq).message());
            let text = reply.map(|reply| text_of(&reply.content)).unwrap_or_default();
            (plan, text)
        };
        if plan.state == PlanState::Proposed {
            writer.append(vec![PlanEntry { state: PlanState::Fetched, ..plan }.into()], true).await?;
        }
        writer.release().await;
        Ok(text)
    }

    /// Leaves plan mode for `mode` and carries the plan out.
    pub async fn approve_plan(
        self: &Arc<Self>,
        caller: &Caller,
        id: &str,
        mode: PermissionMode,
        feed: Option<Arc<Feed>>,
        cancel: &CancellationToken,
    ) -> Result<RunResult> {
        let options = Options { permission_mode: Some(mode), ..Options::default() };
        self.refresh().await?;
        self.prepare(caller, &Arc::new(options.clone())).await?;
        let mut writer = self.write_idle("approve a plan").await?;
        let plan = approvable(&self.state().history, id)?;
        let mut bodies = self.setting(caller, options);
        bodies.push(PlanEntry { state: PlanState::Approved, ..plan }.into());
        writer.append(bodies, true).await?;
        writer.release().await;
        let (content, idempotency_key) = (vec![text_block(APPROVED)], Some(format!("plan {id}")));
        self.run(caller, Submission { content, idempotency_key, ..Submission::default() }, feed, cancel).await
    }
}

fn find(history: &History, id: &str) -> Result<PlanEntry> {
    history
        .plans
        .get(id)
        .cloned()
        .ok_or_else(|| refused(format!("this session has no plan {id:?}. propose_plan() makes one")))
}

fn approvable(history: &History, id: &str) -> Result<PlanEntry> {
    let plan = find(history, id)?;
    let unchanged =
        history.inbox.is_empty() && history.conversation.last().is_some_and(|last| last.id == plan.message_id);
    match plan.state {
        // If nothing followed an approval, its prompt was never stored, and it may be given again.
        PlanState::Approved if !unchanged => Err(refused("the plan has been approved already")),
        _ if !unchanged => Err(refused("the conversation has changed since the plan was proposed. Propose it again")),
        _ if now_ms() >= plan.expires_at => Err(refused("the plan has expired. Propose it again")),
        PlanState::Proposed => Err(refused("the plan was never fetched. Read it with get_plan() before approving it")),
        PlanState::Fetched | PlanState::Approved => Ok(plan),
    }
}

fn refused(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::PlanRefused, message)
}
