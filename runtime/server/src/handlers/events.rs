//! Methods on subscriptions.

use std::sync::Arc;

use snaffle_core::{
    CancellationToken, EventAckParams, EventUnsubscribeParams, Result, SessionSubscribeParams, SessionSubscribeResult,
};

use crate::Service;

impl Service {
    /// `session/subscribe`
    pub async fn session_subscribe(
        self: &Arc<Self>,
        params: SessionSubscribeParams,
        _: &CancellationToken,
    ) -> Result<SessionSubscribeResult> {
        let (_, session) = self.open(&params.session_id, params.options).await?;
        let (subscription, seq) = session.subscribe(params.after).await?;
        self.follow(params.subscription, subscription)?;
        Ok(SessionSubscribeResult { seq })
    }

    /// `event/ack`
    pub async fn event_ack(&self, params: EventAckParams, _: &CancellationToken) -> Result<()> {
        self.outlets.lock().get(&params.subscription).inspect(|outlet| outlet.acknowledge());
        Ok(())
    }

    /// `event/unsubscribe`
    pub async fn event_unsubscribe(&self, params: EventUnsubscribeParams, _: &CancellationToken) -> Result<()> {
        self.outlets.lock().get(&params.subscription).inspect(|outlet| outlet.ended.cancel());
        Ok(())
    }
}
