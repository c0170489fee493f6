//! Asking the model: retries, the fallback model, deltas, and storing the reply.

use std::{collections::HashSet, sync::Arc, time::Duration};

use snaffle_core::{
    Block, CompactionTrigger, Delta, Error, Event, Message, MessageEntry, Model, ModelRequest, ProviderErrorKind,
    ReasoningDelta, Reply, ReplyStarted, Result, Retrying, Role, Tally, TextDelta, ToolInputDelta, new_id, seconds,
};

use crate::{conversation::message, events::event, overflow, run::Run, scope::Scope};

/// A service that asks for a longer wait than this gets no retry: the program decides, from `retry_after`.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

impl Run {
    /// Gets and stores one reply, compacting first if the history is, or turns out to be, too long.
    pub async fn ask(&mut self) -> Result<()> {
        if self.scope.is_nearly_full() {
            Box::pin(self.scope.compact(CompactionTrigger::Threshold)).await?;
        }
        let mut compacted = false;
        let reply = loop {
            let config = self.scope.config.clone();
            let fallback = config.fallback_model.as_ref();
            let model = fallback.filter(|_| self.fallen_back).unwrap_or(&config.model);
            let next = fallback.filter(|_| !self.fallen_back);
            let error = match self.request(&**model, next.is_some()).await {
                Ok(reply) => break reply,
                Err(error) => error,
            };
            if error.kind == Some(ProviderErrorKind::ContextOverflow) && !compacted {
                compacted = true;
                if Box::pin(self.scope.compact(CompactionTrigger::Overflow)).await? {
                    continue;
                }
            }
            let next = next.filter(|_| error.is_retryable() || error.kind == Some(ProviderErrorKind::NotFound));
            let Some(next) = next else { return Err(error) };
            let (error, fallback_model) = (error.into(), Some(next.name()));
            self.scope.session.emit(event!(Retrying { attempt: 1, delay: 0.0, error, fallback_model }));
            self.fallen_back = true;
        };
        let mut tally = Tally::default();
        if let Some((model, usage)) = crate::history::usage_of(&reply).filter(|_| self.scope.session.parent.is_some()) {
            tally.add(&model, usage);
        }
        self.scope.append(vec![MessageEntry { message: reply }.into()]).await?;
        self.scope.report(tally, Vec::new()).await
    }

    async fn request(&self, model: &dyn Model, has_fallback: bool) -> Result<Message> {
        let Scope { session, config, .. } = &self.scope;
        let changed = Box::pin(self.scope.vet_request(model)).await?;
        let (setup, mut messages, mut bound_from) = {
            let conversation = &session.state().history.conversation;
            (conversation.setup.clone().unwrap_or_default(), conversation.messages.clone(), conversation.bound_from)
        };
        if changed.system.is_some() || changed.messages.is_some() {
            messages = changed.messages.map_or(messages, |all| Arc::new(all.into_iter().map(Arc::new).collect()));
            bound_from = messages.len();
        }
        let request = ModelRequest {
            session_id: &session.id,
            system: changed.system.as_deref().unwrap_or(&setup.system),
            tools: &setup.tools,
            messages: &messages,
            bound_from,
            max_tokens: config.options.max_tokens,
            reasoning: config.options.reasoning,
            reasoning_budget: config.options.reasoning_budget,
            idle_timeout: config.idle_timeout(),
            scratch: &session.scratch,
        };
        let id = new_id();
        let Reply { mut content, finish, usage } = self.scope.send(model, request, Some(&id), has_fallback).await?;
        overflow::flatten_deep_calls(&mut content);
        make_ids_unique(&mut content, &session.state().history.call_ids);
        Ok(Message {
            provider: Some(model.info().provider.clone()),
            model: Some(model.info().id.clone()),
            finish: Some(finish),
            usage: Some(usage),
            ..message(id, Role::Assistant, content)
        })
    }
}

impl Scope {
    /// Sends a request until it succeeds or fails for good. With a `message_id`, the program sees it stream.
    pub async fn send(
        &self,
        model: &dyn Model,
        request: ModelRequest<'_>,
        message_id: Option<&str>,
        has_fallback: bool,
    ) -> Result<Reply> {
        let (session, limit) = (&self.session, self.config.timeout());
        let mut sink =
            |delta: Delta<'_>| message_id.and_then(|_| delta_event(delta)).into_iter().for_each(|e| session.emit(e));
        let mut attempt = 0;
        loop {
            if let Some(id) = message_id {
                session.emit(event!(ReplyStarted { message_id: id.to_owned(), model: model.name() }));
            }
            let error = match self.interruptible(tokio::time::timeout(limit, model.reply(request, &mut sink))).await? {
                Ok(Ok(reply)) => return Ok(reply),
                Ok(Err(error)) => error,
                Err(_) => {
                    let message = format!(
                        "{} gave no whole reply in {limit:?}. Raise `timeout` if it needs longer",
                        model.name()
                    );
                    Error::provider(ProviderErrorKind::Timeout, message)
                }
            };
            let delay = error.retry_after.map_or_else(|| backoff(attempt), seconds);
            attempt += 1;
            let give_way = has_fallback && error.kind == Some(ProviderErrorKind::Overloaded);
            if !error.is_retryable() || attempt > self.config.max_retries() || delay > LONGEST_WAIT || give_way {
                return Err(error);
            }
            tracing::info!(session = %session.id, attempt, ?delay, %error, "retrying a model request");
            session.emit(event!(Retrying {
                attempt,
                delay: delay.as_secs_f64(),
                error: error.into(),
                fallback_model: None
            }));
            self.interruptible(tokio::time::sleep(delay)).await?;
        }
    }
}

/// Half a second, doubling to eight, less up to a quarter so that sessions spread out.
fn backoff(attempt: u64) -> Duration {
    Duration::from_millis(500 << attempt.min(4)).mul_f64(1.0 - fastrand::f64() / 4.0)
}

fn delta_event(delta: Delta<'_>) -> Option<Event> {
    Some(match delta {
        Delta::AnthropicEvent(_) => return None,
        Delta::Text { block, text } => event!(TextDelta { block: block as u64, text: text.into() }),
        Delta::Reasoning { block, text } => event!(ReasoningDelta { block: block as u64, text: text.into() }),
        Delta::ToolInput { block, call_id, name, text } => {
            event!(ToolInputDelta {
                block: block as u64,
                call_id: call_id.into(),
                name: name.into(),
                text: text.into()
            })
        }
    })
}

/// Some servers number their calls from zero in every reply, which other providers would reject.
fn make_ids_unique(content: &mut [Block], earlier: &HashSet<String>) {
    let mut seen = HashSet::new();
    for block in content {
        if let Block::ToolCall(call) = block
            && (call.id.is_empty() || earlier.contains(&call.id) || !seen.insert(call.id.clone()))
        {
            call.id = format!("call_{}", new_id().replace('-', ""));
        }
    }
}
