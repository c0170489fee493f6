//! The `task` tool: a subagent is a session with a parent, run by the same loop.
//!
//! The call's decision names the child's session, and the child's log says how far it has come. So repeating the call,
//! after a crash or a parked approval, continues the child and repeats none of its work.

use std::sync::{Arc, atomic::Ordering};

use futures_util::{FutureExt, future::BoxFuture};
use serde::Deserialize;
use serde_json::{Value, json};
use snaffle_core::{
    AgentDefinition, AgentDefinitions, Ancestor, CancellationToken, Decision, DecisionEntry, EntryBody, Options,
    PermissionRequest, PromptEntry, ResolvedEntry, Result, RunResult, StopReason, ToolError, ToolReply, ToolSpec,
    did_you_mean, new_id, text_block, text_of,
};

use crate::{Session, driver::Job, overflow, run::Run};

/// The tool that starts subagents.
pub const TASK_TOOL: &str = "task";
/// The subagent that needs no definition: it has its parent's prompt, model and tools.
pub const GENERAL_AGENT: &str = "general-purpose";
/// The most background subagents that one run can have at once.
const MAX_BACKGROUND: usize = 32;

/// How `task` is offered, given the definitions.
pub fn task_spec(agents: Option<&AgentDefinitions>) -> ToolSpec {
    let mut description = String::from(
        "Hands a self-contained job to a subagent and returns its final text. It sees nothing of this conversation, so \
         say all that it needs. Several calls in one reply run in parallel.",
    );
    let mut properties = json!({
        "description": {"type": "string", "description": "The job in a few words"},
        "prompt": {"type": "string"},
        "run_in_background": {"type": "boolean", "description": "Return now; its report comes later as a message"},
    });
    if let Some(agents) = agents.filter(|agents| !agents.is_empty()) {
        description.push_str(&format!(" Types, besides the default {GENERAL_AGENT}:"));
        agents.iter().for_each(|(name, agent)| description.push_str(&format!("\n- {name}: {}", agent.description)));
        properties["subagent_type"] = json!({"type": "string"});
    }
    let input_schema = json!({"type": "object", "properties": properties, "required": ["prompt"]});
    ToolSpec { name: TASK_TOOL.into(), description, input_schema }
}

#[derive(Deserialize)]
pub(crate) struct TaskInput {
    prompt: String,
    description: Option<String>,
    subagent_type: Option<String>,
    run_in_background: Option<bool>,
}

impl TaskInput {
    pub fn parse(input: &Value, options: &Options) -> Result<(Self, AgentDefinition), ToolError> {
        let task = Self::deserialize(input).map_err(|error| ToolError::tell(format!("Invalid arguments: {error}")))?;
        if task.prompt.trim().is_empty() {
            return Err(ToolError::tell("Invalid arguments: `prompt` is empty."));
        }
        let definition = match options.agents.as_ref().and_then(|agents| agents.get(task.agent())) {
            Some(definition) => definition.clone(),
            None if task.agent() == GENERAL_AGENT => AgentDefinition::default(),
            None => {
                let known = options.agents.iter().flatten().map(|(name, _)| name.as_str()).chain([GENERAL_AGENT]);
                let nearest = did_you_mean(task.agent(), known);
                return Err(ToolError::tell(format!("There is no subagent type {:?}.{nearest}", task.agent())));
            }
        };
        Ok((task, definition))
    }

    pub fn agent(&self) -> &str {
        self.subagent_type.as_deref().unwrap_or(GENERAL_AGENT)
    }
}

/// What ties a subagent's run to its parent's.
#[derive(Clone)]
pub(crate) struct Delegation {
    pub definitions: Vec<AgentDefinition>,
    pub cancel: CancellationToken,
    /// Whether every run above is waiting for this one, so that it can be parked with them.
    pub waits: bool,
}

pub(crate) enum Delegated {
    Reply(ToolReply),
    Parked(Box<PermissionRequest>),
}

impl Run {
    /// Starts or continues a `task` call's subagent. `answer` is for the request that it was parked on.
    pub async fn delegate(
        &self,
        entry: &DecisionEntry,
        id: &str,
        answer: Option<Decision>,
    ) -> Result<Delegated, ToolError> {
        let session = &self.scope.session;
        let (task, definition) = TaskInput::parse(&entry.input, &self.scope.config.options)?;
        let background = task.run_in_background.or(definition.background) == Some(true);
        if background && self.unreported.load(Ordering::SeqCst) >= MAX_BACKGROUND {
            return Err(ToolError::tell(format!("{MAX_BACKGROUND} subagents are running already. Wait for a report.")));
        }
        let above = self.job.delegation.as_ref();
        let delegation = Delegation {
            definitions: above.iter().flat_map(|above| above.definitions.clone()).chain([definition]).collect(),
            cancel: self.scope.cancel.clone(),
            waits: !background && above.is_none_or(|above| above.waits),
        };
        let job = Job { delegation: Some(delegation), ..self.job.clone() };
        let link =
            Ancestor { session_id: session.id.clone(), call_id: entry.call_id.clone(), agent: task.agent().into() };
        let child = session.sessions.child(session, id, link).await?;
        let answer = entry
            .request
            .as_ref()
            .zip(answer)
            .map(|(asked, decision)| ResolvedEntry { call_id: asked.id.clone(), decision });
        let work = child.clone().serve(job, task.prompt, answer);
        if background {
            return Ok(Delegated::Reply(self.detach(work, id, task.description.unwrap_or_default())));
        }
        let result = work.await?;
        let parked = child.state().history.conversation.pending().next().cloned();
        Ok(parked.map_or_else(|| Delegated::Reply(report(result)), |request| Delegated::Parked(Box::new(request))))
    }

    /// Lets a subagent work on its own. Its report comes through the inbox.
    fn detach(&self, work: BoxFuture<'static, Result<RunResult>>, id: &str, description: String) -> ToolReply {
        let (session, unreported) = (self.scope.session.clone(), self.unreported.clone());
        let heading = format!("The background subagent {id} ({description}) has finished. Its report:");
        unreported.fetch_add(1, Ordering::SeqCst);
        self.background.spawn(async move {
            let reply = work.await.map_or_else(|error| ToolReply::error(error.to_string()), report);
            let text = text_of(&overflow::fit(reply, &session).await.content);
            let prompt = PromptEntry {
                message_id: new_id(),
                content: vec![text_block(format!("{heading}\n\n{text}"))],
                steer: Some(true),
                synthetic: Some(true),
                ..PromptEntry::default()
            };
            if let Err(error) = session.append(vec![prompt.into()], false).await {
                tracing::warn!(%error, "a subagent's report could not be stored");
            }
            unreported.fetch_sub(1, Ordering::SeqCst);
            session.wake.notify_one();
        });
        ToolReply::text(format!("Started subagent {id} in the background. Its report will come as a message."))
            .with_value(json!({"status": "background", "session_id": id}))
    }

    /// Waits until a prompt can join the run (true) or no subagent is left to send one (false).
    pub async fn await_background(&self) -> Result<bool> {
        let session = &self.scope.session;
        loop {
            let unreported = self.unreported.load(Ordering::SeqCst);
            let steered = session.state().history.inbox.iter().any(|prompt| prompt.steer == Some(true));
            if steered || unreported == 0 {
                return Ok(steered);
            }
            self.scope.interruptible(session.wake.notified()).await?;
        }
    }
}

impl Session {
    /// Brings a subagent's one run to its end, from wherever it stands. Boxed, because that run can delegate in turn.
    fn serve(
        self: Arc<Self>,
        job: Job,
        prompt: String,
        answer: Option<ResolvedEntry>,
    ) -> BoxFuture<'static, Result<RunResult>> {
        async move {
            let mut writer = self.write().await?;
            let bodies: Vec<EntryBody> = {
                let history = &self.state().history;
                if history.len() == 0 {
                    let content = vec![text_block(prompt)];
                    vec![PromptEntry { message_id: new_id(), content, ..PromptEntry::default() }.into()]
                } else {
                    let is_pending =
                        |answer: &ResolvedEntry| history.conversation.pending().any(|asked| asked.id == answer.call_id);
                    answer.filter(is_pending).map(EntryBody::from).into_iter().collect()
                }
            };
            writer.append(bodies, false).await?;
            if let Some(result) = self.settled(None) {
                writer.release().await;
                return Ok(result);
            }
            let answered = {
                let mut state = self.state();
                state.fallback = Some(job);
                state.add_waiter(None, None)
            };
            writer.kick();
            writer.release().await;
            // The parent's interrupt reaches the child through its token, so this always ends.
            self.outcome(answered, None, &CancellationToken::new()).await
        }
        .boxed()
    }
}

fn report(result: RunResult) -> ToolReply {
    let RunResult { session_id, stop_reason, text, usage, error, .. } = result;
    let value = json!({"status": stop_reason, "session_id": session_id, "usage": usage});
    let reply = match stop_reason {
        StopReason::Done if text.is_empty() => ToolReply::text("The subagent finished without a word."),
        StopReason::Done => ToolReply::text(text),
        _ => {
            let why = error.map_or(stop_reason.to_string(), |error| error.message);
            ToolReply::error(format!("The subagent did not finish: {why}\n\n{text}").trim_end())
        }
    };
    reply.with_value(value)
}
