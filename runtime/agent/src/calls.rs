//! Running a reply's calls. Each gets exactly one result, in the order of the calls.

use std::sync::Arc;

use futures_util::{StreamExt, stream::FuturesOrdered};
use snaffle_core::{
    Block, DecisionEntry, EntryBody, Error, ErrorCode, FilesEntry, HookAnswer, HookName, MessageEntry, Outcome, Result,
    Role, Tally, Tier, ToolCall, ToolContext, ToolError, ToolOutput, ToolReply, ToolResult, ToolResultHook, new_id,
    text_block, text_of,
};

use crate::{
    conversation::{Conversation, OpenCall, message},
    events::{denial, event},
    files,
    hooks::{hook, objection, with_text},
    judge::Judgement,
    overflow,
    run::Run,
    subagent::Delegated,
};

/// The most calls that run at once.
const MAX_PARALLEL: usize = 32;
const UNKNOWN: &str = "The process stopped while this call was running: outcome unknown. It was not run again. \
    Check what it did before you repeat it.";
const CUT_OFF: &str = "The conversation branched before this call had a result: outcome unknown. \
    Check what it did before you repeat it.";
const INTERRUPTED: &str = "The call was interrupted: outcome unknown. It may have done part of its work.";

/// What is to be done about a call.
enum Plan {
    Run(Box<Judgement>),
    /// Its result is known without running it.
    Answer(ToolReply),
}

/// What a call came to.
enum Done {
    Result(ToolReply),
    /// Its subagent is parked.
    Parked(Box<DecisionEntry>),
}

impl Run {
    /// Takes the next call, or the next several if they only read or delegate.
    pub async fn call_tools(&self) -> Result<()> {
        let (mut plans, mut decisions) = (Vec::new(), Vec::new());
        for open in self.next_batch() {
            if self.scope.cancel.is_cancelled() || open.waiting_on().is_some() {
                break;
            }
            match self.plan(&open, &mut decisions).await? {
                Some(plan) => plans.push((open, plan)),
                None => break,
            }
        }
        // Once this is on disk, no later process will run the call again.
        let side_effect = decisions.iter().any(|entry| entry.outcome == Outcome::Allowed && entry.tier != Tier::Read);
        let denials: Vec<_> = decisions.iter().filter_map(denial).collect();
        let bodies = decisions.into_iter().map(EntryBody::from).collect();
        self.scope.session.append(bodies, self.scope.config.syncs(side_effect)).await?;
        if !denials.is_empty() {
            self.scope.report(Tally::default(), denials).await?;
        }

        let mut running: FuturesOrdered<_> = plans.into_iter().map(|(open, plan)| self.perform(open, plan)).collect();
        // After a failure or a parked subagent, later results cannot be stored in order. Those calls are safe to repeat.
        let (mut outcome, mut in_order) = (Ok(()), true);
        while let Some((call, changed, done)) = running.next().await {
            if in_order {
                in_order = matches!(done, Ok(Done::Result(_)));
                outcome = self.record(&call, changed, done).await;
            }
            if outcome.is_err() {
                in_order = false;
                self.scope.cancel.cancel();
            }
        }
        outcome
    }

    fn next_batch(&self) -> Vec<OpenCall> {
        let (config, calls) = (&self.scope.config, &self.scope.session.state().history.conversation.calls);
        let reads = |open: &&OpenCall| config.tool(&open.call.name).is_none_or(|tool| tool.tier() == Tier::Read);
        let parallel = calls.iter().take(MAX_PARALLEL).take_while(reads).count();
        calls.iter().take(parallel.max(1)).cloned().collect()
    }

    /// Judges a call unless the log has its decision already. `None` means that it is parked.
    async fn plan(&self, open: &OpenCall, decisions: &mut Vec<DecisionEntry>) -> Result<Option<Plan>> {
        if let Some(entry) = open.decision.clone() {
            let again =
                entry.subagent_session_id.is_some() || (entry.outcome, entry.tier) == (Outcome::Allowed, Tier::Read);
            if again {
                return Ok(Some(Plan::Run(Box::new(Judgement { entry, context: None, unrecorded: None }))));
            }
            if entry.outcome != Outcome::Parked {
                return Ok(Some(Plan::Answer(without_running(open, ""))));
            }
        }
        let judgement = match self.judge(open).await {
            Ok(judgement) => judgement,
            Err(ToolError::Tell(text)) => return Ok(Some(Plan::Answer(ToolReply::error(text)))),
            Err(ToolError::Fatal(error)) => return Err(error),
        };
        tracing::debug!(tool = %open.call.name, outcome = %judgement.entry.outcome, reason = %judgement.entry.reason, "judged");
        decisions.push(judgement.entry.clone());
        Ok(match judgement.entry.outcome {
            Outcome::Allowed => Some(Plan::Run(Box::new(judgement))),
            Outcome::Denied => Some(Plan::Answer(denied(&judgement.entry))),
            Outcome::Parked => None,
        })
    }

    async fn perform(&self, open: OpenCall, plan: Plan) -> (ToolCall, Option<FilesEntry>, Result<Done>) {
        let snapshots = self.scope.config.snapshots.as_deref();
        let (done, decision, unrecorded) = match plan {
            Plan::Answer(reply) => (Ok(Done::Result(reply)), open.decision, None),
            Plan::Run(judgement) => {
                let Judgement { entry, context, unrecorded } = *judgement;
                (self.run_call(&open, &entry, context).await, Some(entry), unrecorded)
            }
        };
        let changed = match (unrecorded, decision) {
            (Some(why), _) => Some(files::unrecorded(why)),
            (None, Some(decision)) => files::after(snapshots, &decision).await,
            (None, None) => None,
        };
        (open.call, changed, done)
    }

    async fn run_call(&self, open: &OpenCall, entry: &DecisionEntry, context: Option<String>) -> Result<Done> {
        let called = if let Some(child) = &entry.subagent_session_id {
            match self.delegate(entry, child, open.answer.clone()).await {
                Ok(Delegated::Parked(request)) => {
                    let parked = DecisionEntry { outcome: Outcome::Parked, request: Some(*request), ..entry.clone() };
                    return Ok(Done::Parked(Box::new(parked)));
                }
                Ok(Delegated::Reply(reply)) => Ok(reply),
                Err(error) => Err(error),
            }
        } else if let Some(tool) = self.scope.config.tool(&entry.tool) {
            let context = self.tool_context(&entry.call_id);
            self.scope.interruptible(tool.call(&entry.input, &context)).await.unwrap_or_else(|error| Err(error.into()))
        } else {
            Err(ToolError::tell(format!("The tool {:?} is no longer available.", entry.tool)))
        };
        let vetted = match called {
            Ok(reply) => self.vet_result(entry, reply, context).await,
            Err(ToolError::Tell(text)) => self.vet_result(entry, ToolReply::error(text), context).await,
            Err(ToolError::Fatal(error)) => Err(error),
        };
        match vetted {
            Err(error) if error.code == ErrorCode::Cancelled => Ok(Done::Result(ToolReply::error(INTERRUPTED))),
            vetted => Ok(Done::Result(overflow::fit(vetted?, &self.scope.session).await)),
        }
    }

    /// Lets hooks withhold, change or add to a result.
    async fn vet_result(
        &self,
        entry: &DecisionEntry,
        mut reply: ToolReply,
        context: Option<String>,
    ) -> Result<ToolReply> {
        let event = |so_far: &HookAnswer| {
            hook!(ToolResultHook {
                call_id: entry.call_id.clone(),
                tool: entry.tool.clone(),
                input: entry.input.clone(),
                text: so_far.text.clone().unwrap_or_else(|| text_of(&reply.content)),
                is_error: reply.is_error,
                value: so_far.value.clone().or_else(|| reply.value.clone()),
            })
        };
        let answer = self.scope.ask_hooks(HookName::ToolResult, event).await?;
        if let Some(why) = objection(&answer) {
            return Ok(ToolReply::error(format!("The call ran, but its result was withheld: {why}")));
        }
        if answer.text.is_some() {
            // A hook that rewrites text is often redacting it, so the typed value and the saved output go too.
            let value = reply.value.filter(|_| entry.tool == crate::OUTPUT_TOOL);
            reply = ToolReply {
                content: with_text(&reply.content, answer.text.as_deref()),
                value,
                full_output_path: None,
                ..reply
            };
        }
        reply.value = answer.value.or(reply.value);
        reply.content.extend(context.into_iter().chain(answer.context).map(|text| text_block(format!("\n\n{text}"))));
        Ok(reply)
    }

    async fn record(&self, call: &ToolCall, changed: Option<FilesEntry>, done: Result<Done, Error>) -> Result<()> {
        let session = &self.scope.session;
        let mut bodies: Vec<_> = changed.into_iter().map(EntryBody::from).collect();
        if session.parent.is_some() && !bodies.is_empty() {
            // It is the root that is rolled back.
            session.root().append(std::mem::take(&mut bodies), false).await?;
        }
        let failure = done.as_ref().err().cloned();
        bodies.push(match done {
            Ok(Done::Parked(entry)) => (*entry).into(),
            Ok(Done::Result(reply)) => result_entry(call, reply),
            Err(error) => result_entry(call, ToolReply::error(error.to_string())),
        });
        self.scope.append(bodies).await?;
        failure.map_or(Ok(()), Err)
    }

    pub fn tool_context(&self, call_id: &str) -> ToolContext {
        let session = &self.scope.session;
        let (target, id) = (Arc::downgrade(session), call_id.to_owned());
        let metadata = session.state().metadata.clone();
        ToolContext {
            session_id: session.id.clone(),
            call_id: call_id.to_owned(),
            metadata,
            cancel: self.scope.cancel.clone(),
            progress: Arc::new(move |text| {
                if let Some(session) = target.upgrade() {
                    session.emit(event!(ToolOutput { call_id: id.clone(), text: text.to_owned() }));
                }
            }),
            scratch: session.scratch.clone(),
            output_dir: session.output_dir(),
        }
    }
}

/// Results for all open calls, none of which will run now.
pub(crate) fn unanswered(conversation: &Conversation, why: &str) -> Vec<EntryBody> {
    conversation.calls.iter().map(|open| result_entry(&open.call, without_running(open, why))).collect()
}

/// Results for calls that a fork or a rollback parted from theirs. They may well have run, on the other branch.
pub(crate) fn cut_off(conversation: &Conversation) -> Vec<EntryBody> {
    conversation.calls.iter().map(|open| result_entry(&open.call, ToolReply::error(CUT_OFF))).collect()
}

fn without_running(open: &OpenCall, why: &str) -> ToolReply {
    match &open.decision {
        Some(entry) if entry.outcome == Outcome::Allowed => ToolReply::error(UNKNOWN),
        Some(entry) if entry.outcome == Outcome::Denied => denied(entry),
        _ => ToolReply::error(format!("This call was not run: {why}.")),
    }
}

fn denied(entry: &DecisionEntry) -> ToolReply {
    ToolReply::error(format!("Permission denied: {}", entry.reason))
}

fn result_entry(call: &ToolCall, reply: ToolReply) -> EntryBody {
    let result = ToolResult {
        call_id: call.id.clone(),
        name: call.name.clone(),
        content: reply.content,
        is_error: reply.is_error,
        value: reply.value,
        full_output_path: reply.full_output_path.map(|path| path.to_string_lossy().into_owned()),
    };
    MessageEntry { message: message(new_id(), Role::Tool, vec![Block::ToolResult(result)]) }.into()
}
