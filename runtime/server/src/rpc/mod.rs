//! JSON-RPC 2.0 over lines of text, in both directions.

mod codec;
mod framing;
mod host;
mod peer;
mod stdio;

use std::time::Duration;

pub(crate) use codec::explain;
pub use codec::{decode, encode};
pub use framing::{Line, Lines, MAX_MESSAGE, replace_lone_surrogates};
pub use peer::{Inbound, Peer};
pub use stdio::{stdin, stdout, termination};

use crate::{Runtime, Service};

/// How long runs get to record their end once the client is gone.
const GRACE: Duration = Duration::from_millis(1_200);

/// Speaks the protocol on stdio until stdin ends or a signal asks to stop, then ends every run.
pub async fn serve(runtime: Runtime) {
    let (peer, mut inbound) = Peer::new(stdin(), stdout());
    let service = Service::new(runtime.clone(), std::sync::Arc::new(peer.clone()));
    tokio::select! {
        () = inbound.run(|method, params, cancel| service.dispatch(method, params, cancel)) => {}
        () = termination() => {}
    }
    let wind_down = async {
        // Sessions close first, so that a queued prompt stays stored and is not withdrawn as its request is cancelled.
        tokio::join!(biased; runtime.close_sessions(), async { peer.disconnect() });
        inbound.finish().await;
        runtime.shutdown().await;
    };
    if tokio::time::timeout(GRACE, wind_down).await.is_err() {
        tracing::warn!("some work did not stop in time");
    }
}
