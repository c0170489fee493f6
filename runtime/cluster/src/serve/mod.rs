//! The protocol on stdio, for a cluster. What only reads is answered from the store; the rest goes to a worker.

mod exchange;
mod files;
mod forward;
mod streams;

use std::{collections::HashSet, sync::Arc, time::Duration};

use futures_util::FutureExt;
use parking_lot::Mutex;
use serde_json::value::RawValue;
use snaffle_agent::Sessions;
use snaffle_core::{
    CancellationToken, ClusterOptions, Empty, Error, Method, Result, SessionInfo, StoreKind, methods as m,
};
use snaffle_server::{
    Embedding, Runtime, Service,
    rpc::{self, Peer},
};
use tempfile::TempDir;
use tokio::sync::OnceCell;
use tokio_util::task::TaskTracker;

use self::exchange::Exchange;
pub use self::files::checkout;
use crate::{
    Database, PostgresStore, Seal,
    message::Request,
    temporal::{self, DEFAULT_NAMESPACE, DEFAULT_QUEUE, Dispatcher},
};

/// How long cancellations get to reach their workers once the client is gone.
const GRACE: Duration = Duration::from_millis(600);
const CONNECTIONS: usize = 4;

/// The client's side of one cluster.
struct Cluster {
    database: Database,
    /// The ordinary handlers, on the PostgreSQL store.
    local: Arc<Service>,
    sessions: Sessions,
    exchange: Arc<Exchange>,
    /// Sessions that are known to have their first snapshot.
    has_files: Mutex<HashSet<String>>,
    folder: TempDir,
}

struct Front {
    peer: Peer,
    seal: Seal,
    /// For methods that need no store.
    plain: Arc<Service>,
    /// Made by the first request that says where the cluster is.
    cluster: OnceCell<Cluster>,
    closing: CancellationToken,
    requests: TaskTracker,
}

/// Speaks the protocol until stdin ends or a signal asks to stop. Runs that were not cancelled go on without it.
pub async fn serve(seal: Seal) {
    let (peer, mut inbound) = Peer::new(rpc::stdin(), rpc::stdout());
    let plain = Service::new(Runtime::default(), Arc::new(peer.clone()));
    let (cluster, closing, requests) = (OnceCell::new(), CancellationToken::new(), TaskTracker::new());
    let front = Arc::new(Front { peer, seal, plain, cluster, closing, requests });
    let dispatch = |method: &str, params: &RawValue, cancel| {
        if [m::Initialize::NAME, m::ModelList::NAME].contains(&method) || !m::ALL.contains(&method) {
            return front.plain.dispatch(method, params, cancel);
        }
        let (front, request) = (front.clone(), Request::parse(method, params)?);
        Ok(front.requests.clone().track_future(async move { front.handle(request, cancel).await }).boxed())
    };
    tokio::select! {
        () = inbound.run(dispatch) => {}
        () = rpc::termination() => {}
    }
    front.closing.cancel();
    front.requests.close();
    drop(tokio::time::timeout(GRACE, front.requests.wait()).await);
    let leave = async {
        if let Some(cluster) = front.cluster.get() {
            drop(cluster.database.leave().await);
            drop(std::fs::remove_dir_all(cluster.folder.path()));
        }
    };
    drop(tokio::time::timeout(GRACE, futures_util::future::join(leave, inbound.finish())).await);
}

impl Front {
    async fn handle(&self, mut request: Request, cancel: CancellationToken) -> Result<Box<RawValue>> {
        let address = request.options.cluster.take();
        request.options.executable = None;
        let connected = self.cluster.get_or_try_init(|| self.connect(address));
        let cluster = cancel.run_until_cancelled(connected).await.ok_or_else(Error::cancelled)??;
        let names_store = |options: &snaffle_core::Options| {
            options.store.is_some_and(|store| store != StoreKind::File) || options.session_dir.is_some()
        };
        if request.layers().any(names_store) {
            return Err(Error::config("a cluster keeps its sessions in PostgreSQL: leave out store and session_dir"));
        }
        match request.method.as_str() {
            m::SessionOpen::NAME
            | m::SessionMessages::NAME
            | m::SessionTree::NAME
            | m::SessionUsage::NAME
            | m::SessionExport::NAME
            | m::SessionPending::NAME
            | m::SessionList::NAME
            | m::SessionUpdate::NAME
            | m::StoreCheck::NAME
            | m::LoginProviders::NAME => cluster.answer(&request, cancel).await,
            m::LoginChallenge::NAME | m::LoginComplete::NAME | m::LoginLogout::NAME | m::McpPersist::NAME => {
                let method = &request.method;
                Err(Error::config(format!(
                    "{method} changes a machine's settings: in a cluster, do that on the workers"
                )))
            }
            m::SessionFork::NAME => cluster.fork(request, cancel).await,
            m::SessionCheckout::NAME => cluster.checkout(request).await,
            m::SessionClose::NAME | m::SessionDelete::NAME => cluster.close(request, cancel).await,
            m::SessionSubscribe::NAME => cluster.exchange.subscribe(request).await,
            m::EventAck::NAME | m::EventUnsubscribe::NAME => cluster.exchange.notify(request).await,
            _ => cluster.forward(request, cancel).await,
        }
    }

    async fn connect(&self, address: Option<ClusterOptions>) -> Result<Cluster> {
        let missing = "snaffle-cluster needs the option cluster={temporal, postgres}. Without a cluster, use snaffle";
        let ClusterOptions { temporal, postgres, namespace, task_queue } = address.ok_or(Error::config(missing))?;
        let (database, client) = tokio::try_join!(
            Database::connect(&postgres, CONNECTIONS),
            temporal::connect(&temporal, namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE)),
        )?;
        let dispatcher = Dispatcher { client, queue: task_queue.unwrap_or(DEFAULT_QUEUE.into()) };
        let folder =
            TempDir::new().map_err(|error| Error::store(format!("cannot make a temporary folder: {error}")))?;
        let sessions = Sessions::new(Arc::new(PostgresStore::new(database.clone(), folder.path().to_owned())));
        let embedding = Embedding {
            sessions: sessions.clone(),
            folder: folder.path().to_owned(),
            objects: None,
            movable: true,
            ceiling: None,
        };
        let local = Service::new(Runtime::default().embedded(embedding), Arc::new(self.peer.clone()));
        let (peer, seal, closing) = (self.peer.clone(), self.seal.clone(), self.closing.clone());
        let exchange = Exchange::start(database.clone(), dispatcher, sessions.clone(), peer, seal, closing);
        Ok(Cluster { database, local, sessions, exchange, has_files: Mutex::default(), folder })
    }
}

impl Cluster {
    async fn answer(&self, request: &Request, cancel: CancellationToken) -> Result<Box<RawValue>> {
        self.local.dispatch(&request.method, &request.params()?, cancel)?.await
    }

    async fn fork(&self, request: Request, cancel: CancellationToken) -> Result<Box<RawValue>> {
        let result = self.answer(&request, cancel).await?;
        self.database.copy_workspace(request.session()?, &rpc::decode::<SessionInfo>(&result)?.id).await?;
        Ok(result)
    }

    async fn close(&self, request: Request, cancel: CancellationToken) -> Result<Box<RawValue>> {
        let (id, deletes) = (request.session()?.to_owned(), request.is::<m::SessionDelete>());
        if deletes {
            self.sessions.open(&id).await?;
        }
        if self.database.is_attended(&id).await? {
            let close = Request::bare::<m::SessionClose>(&id, None);
            self.exchange.request(close, &cancel).await?;
        }
        self.exchange.end_subscriptions(&id).await?;
        self.sessions.close(&id).await;
        self.has_files.lock().remove(&id);
        if deletes {
            self.sessions.catalog().delete(&id).await?;
        }
        rpc::encode(&Empty {})
    }
}
