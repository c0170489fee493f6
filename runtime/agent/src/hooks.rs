//! Asking the program's hooks. One that fails or is late counts as a denial.

use snaffle_core::{
    Ancestor, Block, Decision, Deny, Error, ErrorCode, HookAnswer, HookEvent, HookName, Message, MessageEntry,
    Metadata, Model, ModelRequestHook, PromptEntry, PromptHook, Result, Role, StopHook, text_block, text_of,
};

use crate::{
    conversation::{message, note},
    scope::Scope,
};

/// Builds a hook event without the fields that `ask_hooks` fills in.
macro_rules! hook {
    ($kind:ident { $($fields:tt)* }) => {
        snaffle_core::HookEvent::from($kind {
            session_id: String::new(),
            metadata: Default::default(),
            ancestry: Vec::new(),
            $($fields)*
        })
    };
}
pub(crate) use hook;

impl Scope {
    /// Asks this event's hooks in order, until one denies. `event` is given the answers so far, so that each hook sees
    /// what those before it changed.
    pub async fn ask_hooks(&self, name: HookName, event: impl Fn(&HookAnswer) -> HookEvent) -> Result<HookAnswer> {
        let mut total = HookAnswer::default();
        for hook in self.config.options.hooks.iter().flatten().filter(|hook| hook.event == name) {
            let mut event = event(&total);
            event.session_id_mut().clone_from(&self.session.id);
            (*event.metadata_mut(), *event.ancestry_mut()) = self.origin();
            match self.ask_guard(&format!("a {name} hook"), self.config.guards.hook(&hook.callback, event)).await? {
                Ok(answer) => merge(&mut total, answer),
                Err(failure) if name == HookName::Stop => return Err(Error::new(ErrorCode::HookDenied, failure)),
                Err(failure) => total.decision = Some(Deny { reason: Some(failure), interrupt: None }.into()),
            }
            if matches!(total.decision, Some(Decision::Deny(_))) {
                break;
            }
        }
        if total.end_run == Some(true)
            || matches!(&total.decision, Some(Decision::Deny(d)) if d.interrupt == Some(true))
        {
            self.cancel.cancel();
        }
        Ok(total)
    }

    /// Waits for a guard. The outer error is an interrupt; the inner one says how the guard failed.
    pub async fn ask_guard<T>(&self, who: &str, answer: impl Future<Output = Result<T>>) -> Result<Result<T, String>> {
        let limit = self.config.guard_timeout();
        Ok(match self.interruptible(tokio::time::timeout(limit, answer)).await? {
            Ok(answer) => answer.map_err(|error| format!("{who} failed: {error}")),
            Err(_) => Err(format!("{who} gave no answer within guard_timeout ({limit:?})")),
        })
    }

    pub fn origin(&self) -> (Metadata, Vec<Ancestor>) {
        (Metadata::clone(&self.session.state().metadata), self.session.ancestry.clone())
    }

    /// The messages that a prompt becomes.
    pub async fn vet_prompt(&self, prompt: &PromptEntry) -> Result<Vec<Message>> {
        let as_message = |content| Message {
            synthetic: prompt.synthetic,
            ..message(prompt.message_id.clone(), Role::User, content)
        };
        if prompt.synthetic.is_some() {
            return Ok(vec![as_message(prompt.content.clone())]);
        }
        let content = |answer: &HookAnswer| with_text(&prompt.content, answer.text.as_deref());
        let event =
            |so_far: &HookAnswer| hook!(PromptHook { text: text_of(&content(so_far)), content: content(so_far) });
        let answer = self.ask_hooks(HookName::Prompt, event).await?;
        vetoed(&answer, "the prompt")?;
        Ok(std::iter::once(as_message(content(&answer))).chain(answer.context.map(note)).collect())
    }

    /// Lets hooks veto or change the next request.
    pub async fn vet_request(&self, model: &dyn Model) -> Result<HookAnswer> {
        let event = |so_far: &HookAnswer| {
            let conversation = &self.session.state().history.conversation;
            let setup = conversation.setup.clone().unwrap_or_default();
            let stored = || conversation.messages.iter().map(|message| Message::clone(message)).collect();
            hook!(ModelRequestHook {
                model: model.name(),
                system: so_far.system.clone().unwrap_or_else(|| setup.system.clone()),
                messages: so_far.messages.clone().unwrap_or_else(stored),
                tools: setup.tools.iter().map(|tool| tool.name.clone()).collect(),
            })
        };
        let mut answer = self.ask_hooks(HookName::ModelRequest, event).await?;
        vetoed(&answer, "the model request")?;
        if let Some(message) = answer.context.take().map(note) {
            answer.messages.iter_mut().for_each(|messages| messages.push(message.clone()));
            self.append(vec![MessageEntry { message }.into()]).await?;
        }
        Ok(answer)
    }

    /// What hooks want the model to be told instead of stopping, if anything.
    pub async fn vet_stop(&self, text: &str, continued: bool) -> Result<Option<String>> {
        let answer = self.ask_hooks(HookName::Stop, |_| hook!(StopHook { text: text.to_owned(), continued })).await?;
        let more = match answer.decision {
            Some(Decision::Deny(deny)) => Some(deny.reason.unwrap_or_else(|| "You are not done yet. Go on.".into())),
            _ => answer.text.or(answer.context),
        };
        Ok(more.filter(|_| !self.cancel.is_cancelled()))
    }
}

/// The reason why a hook said no. Where only a yes or a no makes sense, `Ask` and `Park` are a no.
pub(crate) fn objection(answer: &HookAnswer) -> Option<&str> {
    match answer.decision.as_ref()? {
        Decision::Allow(_) => None,
        Decision::Deny(Deny { reason: Some(reason), .. }) => Some(reason),
        _ => Some("no reason was given"),
    }
}

pub(crate) fn vetoed(answer: &HookAnswer, what: &str) -> Result<()> {
    objection(answer)
        .map_or(Ok(()), |why| Err(Error::new(ErrorCode::HookDenied, format!("a hook denied {what}: {why}"))))
}

/// The blocks, with their text replaced if there is a replacement.
pub(crate) fn with_text(blocks: &[Block], text: Option<&str>) -> Vec<Block> {
    let kept = blocks.iter().filter(|block| text.is_none() || !matches!(block, Block::Text(_)));
    text.map(text_block).into_iter().chain(kept.cloned()).collect()
}

fn merge(total: &mut HookAnswer, answer: HookAnswer) {
    let strictness = |decision: &Option<Decision>| match decision {
        None => 0,
        Some(Decision::Allow(_)) => 1,
        Some(Decision::Ask(_)) => 2,
        Some(Decision::Park(_)) => 3,
        Some(Decision::Deny(_)) => 4,
    };
    let HookAnswer { decision, text, mut input, value, context, system, messages, end_run } = answer;
    if let Some(Decision::Allow(allow)) = &decision {
        input = allow.input.clone().or(input);
    }
    let earlier = std::mem::take(total);
    *total = HookAnswer {
        decision: std::cmp::max_by_key(earlier.decision, decision, strictness),
        text: text.or(earlier.text),
        input: input.or(earlier.input),
        value: value.or(earlier.value),
        context: earlier
            .context
            .into_iter()
            .chain(context)
            .filter(|text| !text.is_empty())
            .reduce(|a, b| a + "\n\n" + &b),
        system: system.or(earlier.system),
        messages: messages.or(earlier.messages),
        end_run: earlier.end_run.max(end_run),
    };
}
