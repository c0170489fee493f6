//! A model as the loop sees it here: each reply is also shown to the host, counted, and written to the transcript.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Instant,
};

use async_trait::async_trait;
use serde_json::json;
use snaffle_core::{Delta, DeltaSink, JoinedTurns, Model, ModelInfo, ModelRequest, Reply, Result, add_usage, text_of};

use super::{Routed, blocks::stop_reason, stream::Stream};
use crate::session::lane::{Halt, Lane};

pub(crate) struct Relay {
    pub lane: Arc<Lane>,
    /// As it was asked for.
    pub name: String,
    pub routed: Arc<Routed>,
    /// Whether it writes summaries, which are only counted.
    pub quiet: bool,
}

#[async_trait]
impl Model for Relay {
    fn info(&self) -> &ModelInfo {
        &self.routed.info
    }

    async fn reply(&self, request: ModelRequest<'_>, sink: DeltaSink<'_>) -> Result<Reply> {
        let (lane, door, began) = (&*self.lane, self.lane.door, Instant::now());
        lane.catch_up();
        let reply =
            if self.quiet { self.routed.model.reply(request, sink).await? } else { self.shown(request).await? };
        let mut ledger = door.ledger.lock();
        ledger.add(&self.name, &self.routed.info, &reply.usage);
        let mut turn = lane.turn.lock();
        turn.api_time += began.elapsed();
        if door.launch.max_budget_usd.is_some_and(|budget| ledger.spent() >= budget) {
            turn.halt = Some(Halt::Budget);
        }
        if !self.quiet {
            add_usage(&mut turn.usage, &reply.usage);
            turn.last_usage = reply.usage.clone();
            turn.stop_reason = Some(stop_reason(reply.finish));
            turn.text = reply
                .content
                .iter()
                .rev()
                .map(|block| text_of(std::slice::from_ref(block)))
                .find(|text| !text.is_empty())
                .unwrap_or_default();
        }
        Ok(reply)
    }
}

impl Relay {
    async fn shown(&self, request: ModelRequest<'_>) -> Result<Reply> {
        let lane = &*self.lane;
        if lane.door.launch.partial_messages && lane.agent.is_none() {
            lane.door.wire.system("status", json!({"status": "requesting"}));
        }
        request.scratch.get::<JoinedTurns>().0.store(true, Relaxed);
        let mut stream = Stream::new(lane, &self.routed.info);
        let mut reply = self.routed.model.reply(request, &mut |delta: Delta<'_>| stream.take(delta)).await?;
        stream.finish(&mut reply);
        Ok(reply)
    }
}
