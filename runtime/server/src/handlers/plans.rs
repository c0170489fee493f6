//! Methods on plans.

use std::sync::Arc;

use snaffle_agent::Submission;
use snaffle_core::{
    CancellationToken, Options, PermissionMode, PlanApproveParams, PlanGetParams, PlanGetResult, PlanProposeParams,
    PlanProposeResult, Result, RunResult, seconds,
};

use crate::Service;

const DAY: f64 = 86_400.0;

impl Service {
    /// `plan/propose`
    pub async fn plan_propose(
        self: &Arc<Self>,
        params: PlanProposeParams,
        cancel: &CancellationToken,
    ) -> Result<PlanProposeResult> {
        let (agent, session) = self.open(&params.session_id, params.options).await?;
        if params.prompt.is_some() {
            // Whatever the session's mode, asking for a plan changes nothing.
            let overrides = Arc::new(Options { permission_mode: Some(PermissionMode::Plan), ..Options::default() });
            let content = self.prompt(&agent, &session, &overrides, (params.prompt, Vec::new())).await?;
            let submission = Submission { content, overrides, ..Submission::default() };
            if let Some(error) = session.run(&agent.caller, submission, None, cancel).await?.error {
                return Err(error.into());
            }
        }
        let plan_id = session.propose_plan(&agent.caller, seconds(params.expires_in.unwrap_or(DAY))).await?;
        Ok(PlanProposeResult { plan_id })
    }

    /// `plan/get`
    pub async fn plan_get(self: &Arc<Self>, params: PlanGetParams, _: &CancellationToken) -> Result<PlanGetResult> {
        let (_, session) = self.open(&params.session_id, params.options).await?;
        Ok(PlanGetResult { text: session.get_plan(&params.plan_id).await? })
    }

    /// `plan/approve`
    pub async fn plan_approve(
        self: &Arc<Self>,
        params: PlanApproveParams,
        cancel: &CancellationToken,
    ) -> Result<RunResult> {
        let (agent, session) = self.open(&params.session_id, params.options).await?;
        let mode = params.permission_mode.unwrap_or(PermissionMode::Auto);
        let approve = |feed| session.approve_plan(&agent.caller, &params.plan_id, mode, feed, cancel);
        self.streaming(params.subscription, cancel, approve).await
    }
}
