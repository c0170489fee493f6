//! Deciding whether a call runs: hooks, then the policy, then `on_permission`. Any doubt denies.

use serde_json::Value;
use snaffle_core::{
    Access, Decision, DecisionEntry, HookAnswer, HookName, Notice, Outcome, PermissionDefault, PermissionRequest,
    Result, Ruling, Tier, ToolCall, ToolCallHook, ToolError, Verdict, did_you_mean, new_id,
};

use crate::{conversation::OpenCall, files, hooks::hook, run::Run, subagent::TaskInput};

const NO_SANDBOX: &str = "No sandbox works here, so commands that could change anything need approval. \
    `snaffle doctor` says why and how to get one; or pass on_permission, or an allow rule such as bash(npm test *).";

/// What was decided about a call.
pub(crate) struct Judgement {
    pub entry: DecisionEntry,
    /// What hooks want added to its result.
    pub context: Option<String>,
    /// Why the files could not be recorded before it.
    pub unrecorded: Option<String>,
}

/// A call's arguments with the policy's view of them.
struct Case {
    input: Value,
    tier: Tier,
    access: Access,
    verdict: Verdict,
}

impl Run {
    /// Judges a call that is new, or parked and answered. One that is not valid gets no judgement, only an error.
    pub async fn judge(&self, open: &OpenCall) -> Result<Judgement, ToolError> {
        let call = &open.call;
        if call.raw_input.is_some() {
            return Err(ToolError::tell(
                "The arguments were cut off, are nested too deep or are not a JSON object, so the call was not run.",
            ));
        }
        let input = open.decision.as_ref().map_or(&call.input, |parked| &parked.input);
        let mut case = self.examine(call, input.clone())?;
        let (mut answer, mut context) = (open.answer.clone(), None);
        if answer.is_none() {
            let hooks = self.ask_call_hooks(call, &case).await?;
            if let Some(input) = hooks.input {
                case = self.examine(call, input)?;
            }
            context = hooks.context;
            answer = self.consult(call, &mut case, hooks.decision, hooks.end_run == Some(true)).await?;
        }
        if let Some(Decision::Allow(allow)) = &answer
            && let Some(input) = &allow.input
        {
            case = self.examine(call, input.clone())?;
        }

        if case.verdict.ruling == Ruling::Denied && matches!(case.access, Access::Command { sandboxed: false, .. }) {
            self.scope.session.notice(Notice {
                code: "no_sandbox".into(),
                message: NO_SANDBOX.into(),
                ..Notice::default()
            });
        }
        let (outcome, reason) = self.conclude(&case.verdict, answer);
        let mut entry = DecisionEntry {
            call_id: call.id.clone(),
            tool: call.name.clone(),
            request: (outcome == Outcome::Parked).then(|| self.permission_request(call, &case)),
            subagent_session_id: (outcome == Outcome::Allowed && self.scope.config.is_task(&call.name)).then(new_id),
            input: case.input,
            tier: case.tier,
            outcome,
            reason,
            snapshot: None,
            snapshot_of: None,
        };
        let mut unrecorded = None;
        if outcome == Outcome::Allowed && case.tier != Tier::Read && !case.verdict.read_only {
            unrecorded = self.scope.interruptible(files::before(&self.scope, &case.access, &mut entry)).await?;
        }
        Ok(Judgement { entry, context, unrecorded })
    }

    fn examine(&self, call: &ToolCall, input: Value) -> Result<Case, ToolError> {
        let config = &self.scope.config;
        let (tier, access) = match config.tool(&call.name) {
            Some(tool) => (tool.tier(), tool.access(&input, &self.tool_context(&call.id))?),
            None if config.is_task(&call.name) => {
                (Tier::Read, Access::Session(Some(TaskInput::parse(&input, &config.options)?.0.agent().to_owned())))
            }
            None => {
                let nearest = did_you_mean(&call.name, config.specs().map(|spec| spec.name.as_str()));
                return Err(ToolError::tell(format!("There is no tool named {:?}.{nearest}", call.name)));
            }
        };
        Ok(Case { verdict: config.policy.judge(&call.name, tier, &access), input, tier, access })
    }

    async fn ask_call_hooks(&self, call: &ToolCall, case: &Case) -> Result<HookAnswer> {
        let event = |so_far: &HookAnswer| {
            let input = so_far.input.as_ref().unwrap_or(&case.input).clone();
            hook!(ToolCallHook { call_id: call.id.clone(), tool: call.name.clone(), input, tier: case.tier })
        };
        self.scope.ask_hooks(HookName::ToolCall, event).await
    }

    /// Folds the hooks' decision into the default, and asks `on_permission` if there is anything to ask.
    async fn consult(
        &self,
        call: &ToolCall,
        case: &mut Case,
        hooks: Option<Decision>,
        ended: bool,
    ) -> Result<Option<Decision>> {
        let verdict = &mut case.verdict;
        match hooks {
            Some(Decision::Deny(_)) => return Ok(hooks),
            _ if ended => return Ok(Some(deny("a hook ended the run"))),
            _ if verdict.ruling == Ruling::Refused => return Ok(None),
            Some(Decision::Park(_)) => return Ok(hooks),
            Some(Decision::Ask(ask)) => {
                (verdict.ruling, verdict.reason) =
                    (Ruling::Ask, ask.reason.unwrap_or("a hook asks for approval".into()));
            }
            Some(Decision::Allow(_)) if verdict.ruling == Ruling::Denied => {
                (verdict.ruling, verdict.reason) = (Ruling::Run, "a hook allowed it".into());
            }
            _ => {}
        }
        if verdict.ruling == Ruling::Plain {
            return Ok(None);
        }
        let config = &self.scope.config;
        let Some(callback) = &config.options.on_permission else {
            return Ok(self.lacks_guard().then_some(Decision::Park(snaffle_core::Park {})));
        };
        let asked = config.guards.permission(callback, self.permission_request(call, case));
        Ok(self.scope.ask_guard("on_permission", asked).await?.unwrap_or_else(|failure| Some(deny(&failure))))
    }

    fn conclude(&self, verdict: &Verdict, answer: Option<Decision>) -> (Outcome, String) {
        let by_default = verdict.reason.clone();
        match answer {
            Some(Decision::Deny(deny)) => {
                if deny.interrupt == Some(true) {
                    self.scope.cancel.cancel();
                }
                (Outcome::Denied, deny.reason.unwrap_or("the program denied it".into()))
            }
            _ if verdict.ruling == Ruling::Refused => (Outcome::Denied, by_default),
            Some(Decision::Allow(_)) => (Outcome::Allowed, "the program allowed it".into()),
            Some(Decision::Park(_)) if self.job.delegation.as_ref().is_none_or(|parent| parent.waits) => {
                (Outcome::Parked, by_default)
            }
            Some(Decision::Park(_)) => {
                (Outcome::Denied, "it needs approval, which a background subagent cannot wait for".into())
            }
            Some(Decision::Ask(ask)) => (Outcome::Denied, ask.reason.unwrap_or("nobody approved it".into())),
            None if verdict.ruling <= Ruling::Run => (Outcome::Allowed, by_default),
            None => (Outcome::Denied, by_default),
        }
    }

    fn permission_request(&self, call: &ToolCall, case: &Case) -> PermissionRequest {
        let (metadata, ancestry) = self.scope.origin();
        PermissionRequest {
            id: call.id.clone(),
            session_id: self.scope.session.id.clone(),
            tool: call.name.clone(),
            input: case.input.clone(),
            tier: case.tier,
            destructive: case.verdict.destructive,
            default: if case.verdict.ruling <= Ruling::Run {
                PermissionDefault::Allow
            } else {
                PermissionDefault::Deny
            },
            reason: case.verdict.reason.clone(),
            metadata,
            ancestry,
        }
    }
}

fn deny(reason: &str) -> Decision {
    snaffle_core::Deny { reason: Some(reason.to_owned()), interrupt: None }.into()
}
