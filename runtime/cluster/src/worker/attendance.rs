//! Attending to a held session: going on with its run, and passing its commands to the ordinary handlers.

use std::{
    collections::HashMap,
    panic::AssertUnwindSafe,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use futures_util::FutureExt;
use serde_json::value::RawValue;
use snaffle_agent::{Session, Sessions};
use snaffle_core::{CancellationToken, Error, ErrorCode, Method, Result, methods};
use snaffle_server::{Embedding, Runtime, Service};
use snaffle_store::parts;
use tokio::{sync::Notify, task::JoinHandle, time::Instant};

use super::{
    Site,
    ceiling::SessionLimits,
    desk::Desk,
    link::{Outbox, RemoteClient},
    log::{CALLER, HeldStore},
    shift::{Driver, End, Shift},
};
use crate::{
    message::{Command, Letter, Request},
    postgres::{Inbox, Posted, Seized},
};

/// How often to see whether the session has become idle.
const TICK: Duration = Duration::from_millis(100);
/// How often to read the commands unasked, to learn of clients that have gone.
const RECHECK: Duration = Duration::from_secs(3);
/// How long tools and servers get to stop.
const WIND_DOWN: Duration = Duration::from_secs(3);

struct Attendance {
    shift: Arc<Shift>,
    desk: Arc<Desk>,
    outbox: Arc<Outbox>,
    limits: Arc<SessionLimits>,
    runtime: Runtime,
    sessions: Sessions,
    services: HashMap<String, Arc<Service>>,
    taken: HashMap<String, Taken>,
    /// Whether to stay a while once the session is idle.
    lingers: bool,
}

/// A command that this worker has read.
#[derive(Default)]
struct Taken {
    cancel: CancellationToken,
    handler: Option<JoinHandle<()>>,
    /// Whether its client is still there.
    awaited: bool,
    /// The client and number of the subscription that it stands for.
    subscription: Option<(String, u64)>,
}

/// Works one shift, and clears up after it.
pub(super) async fn run(site: &Arc<Site>, seized: Seized, replaced: &CancellationToken) -> Result<End> {
    let Seized { hold, taken_over, driver } = seized;
    let (id, shift, bell) = (hold.session_id.clone(), Shift::new(site.clone(), hold), Arc::new(Notify::new()));
    let mut attendance = Attendance::new(&shift).await?;
    site.bells.lock().insert(id.clone(), bell.clone());
    site.counters.shifts.fetch_add(1, Relaxed);
    if taken_over {
        site.counters.takeovers.fetch_add(1, Relaxed);
        tracing::info!(session = id, "taking over");
    }

    let end = shift.end(tokio::select! {
        end = attendance.work(driver, &bell) => end.unwrap_or_else(End::Lost),
        // Whoever ended it has given the reason that counts.
        () = shift.ended.cancelled() => End::Drained,
        () = site.closing.cancelled() => End::Drained,
        () = replaced.cancelled() => End::Lost(parts::overtaken(&id)),
    });
    tracing::debug!(session = id, ?end, "the shift has ended");

    attendance.taken.values().for_each(|taken| taken.cancel.cancel());
    let stop = tokio::time::timeout(WIND_DOWN, attendance.runtime.shutdown());
    let (_, handed_over) = tokio::join!(stop, attendance.hand_over(&end));
    attendance.desk.clear().await;
    site.bells.lock().retain(|_, other| !Arc::ptr_eq(other, &bell));
    handed_over.map(|()| end)
}

impl Attendance {
    async fn new(shift: &Arc<Shift>) -> Result<Self> {
        let desk = Arc::new(Desk::take(&shift.site.workspaces, &shift.hold).await?);
        let sessions = Sessions::new(Arc::new(HeldStore::new(shift.clone(), desk.clone())));
        let limits = Arc::new(SessionLimits { limits: shift.site.limits.clone(), workspace: desk.workspace.clone() });
        let runtime = shift.site.runtime.embedded(Embedding {
            sessions: sessions.clone(),
            folder: desk.private(),
            objects: Some(desk.objects.clone()),
            movable: true,
            ceiling: Some(limits.clone()),
        });
        let (shift, outbox, services, taken) =
            (shift.clone(), Outbox::start(shift.clone()), HashMap::new(), HashMap::new());
        Ok(Self { shift, desk, outbox, limits, runtime, sessions, services, taken, lingers: false })
    }

    async fn work(&mut self, mut driver: Option<Vec<u8>>, bell: &Notify) -> Result<End> {
        let (shift, mut busy_at) = (self.shift.clone(), Instant::now());
        let session = self.sessions.open(&shift.hold.session_id).await?;
        loop {
            let known: Vec<_> = self.taken.keys().collect();
            let inbox = shift.hold.inbox(&known).await?.ok_or_else(|| parts::overtaken(session.id()))?;
            let (posts, read_at) = (inbox.posts, Instant::now());
            self.take(&session, inbox, driver.take()).await?;

            while read_at.elapsed() < RECHECK {
                if self.is_busy(&session) {
                    busy_at = Instant::now();
                } else if self.may_leave(&session, busy_at).await? {
                    self.outbox.flush().await;
                    if shift.hold.finish(posts).await? {
                        return Ok(End::Idle);
                    }
                    break;
                }
                if tokio::time::timeout(TICK, bell.notified()).await.is_ok() {
                    break;
                }
            }
        }
    }

    fn is_busy(&self, session: &Session) -> bool {
        let is_working = |taken: &Taken| taken.awaited && taken.handler.as_ref().is_some_and(|it| !it.is_finished());
        self.taken.values().any(is_working) || session.is_running()
    }

    async fn may_leave(&self, session: &Session, busy_at: Instant) -> Result<bool> {
        let site = &self.shift.site;
        if !self.lingers || site.draining.is_cancelled() {
            return Ok(true);
        }
        if busy_at.elapsed() < site.linger {
            return Ok(false);
        }
        // Background commands and added MCP servers live here, for as long as a client can come back to them.
        for client in self.services.keys().filter(|_| session.scratch().is_pinned()) {
            if site.database.is_alive(client).await? {
                tokio::time::sleep(TICK).await;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes up new commands, and on the first round the work that an earlier worker left for `driver`.
    async fn take(&mut self, session: &Arc<Session>, inbox: Inbox, driver: Option<Vec<u8>>) -> Result<()> {
        let (seal, mut before) = (self.shift.site.seal.clone(), std::mem::take(&mut self.taken));
        let mut requests = Vec::new();
        for Posted { id, client, body, cancelled, client_is_alive } in inbox.commands {
            let Some(mut taken) = before.remove(&id).or_else(|| client_is_alive.then(Taken::default)) else { continue };
            taken.awaited = client_is_alive;
            if cancelled {
                taken.cancel.cancel();
            }
            self.taken.insert(id.clone(), taken);
            match body.map(|body| seal.open(session.id(), body)) {
                None => {}
                Some(Ok(Command::Request { method, params })) => match Request::parse(&method, &params) {
                    Ok(request) => requests.push((id, client, request)),
                    Err(error) => respond(&self.outbox, &client, id, Err(error)),
                },
                Some(Ok(Command::Notification { method, params })) => {
                    if let Ok(work) = self.service(&client).dispatch(&method, &params, CancellationToken::new()) {
                        drop(work.await);
                    }
                    self.outbox.push(&client, None, Some(id));
                }
                Some(Ok(Command::Answer { call, outcome })) => {
                    self.outbox.answer(&call, outcome);
                    self.outbox.push(&client, None, Some(id));
                }
                Some(Err(error)) => respond(&self.outbox, &client, id, Err(error)),
            }
        }

        // Subscribers attach before anything happens, and the open run goes on before a new prompt could end it.
        let (subscriptions, requests): (Vec<_>, Vec<_>) =
            requests.into_iter().partition(|(.., request)| request.is::<methods::SessionSubscribe>());
        for (id, client, request) in subscriptions {
            if let Err(error) = self.subscribe(session, &id, &client, request).await {
                respond(&self.outbox, &client, id, Err(error));
            }
        }
        let mut files = Ok(());
        if driver.is_some() || !requests.is_empty() {
            files = self.desk.restore(inbox.workspace.as_deref()).await;
        }
        if let Err(error) = files {
            // Those who wait hear why. Work without a client is tried again, perhaps by a worker with a sound disk.
            requests.into_iter().for_each(|(id, client, _)| respond(&self.outbox, &client, id, Err(error.clone())));
            self.outbox.flush().await;
            return Err(error);
        }
        if let Some(driver) = driver {
            let resumed = async { self.resume(session, Arc::new(seal.open(session.id(), driver)?), true).await };
            if let Err(error) = resumed.await {
                tracing::warn!(session = session.id(), "its work waits for a client: {error}");
            }
        }
        for (id, client, request) in requests {
            if let Err(error) = self.start(session, &id, &client, request).await {
                respond(&self.outbox, &client, id, Err(error));
            }
        }
        Ok(())
    }

    async fn resume(&mut self, session: &Session, driver: Arc<Driver>, may_park: bool) -> Result<()> {
        let (mut options, service) = (driver.options.clone(), self.service(&driver.client));
        self.limits.admit_agent(&mut options, &driver.client)?;
        self.shift.drive_with(driver);
        service.resume(session.id(), options, may_park).await
    }

    /// Attaches a subscription. Its command stays stored, for the workers that come after.
    async fn subscribe(&mut self, session: &Session, id: &str, client: &str, mut request: Request) -> Result<()> {
        self.limits.admit(&mut request, client)?;
        let seq = self.announce(session, client, &request).await?;
        request.rest.insert("after".into(), seq.into());
        self.service(client).dispatch(&request.method, &request.params()?, CancellationToken::new())?.await?;
        if let Some(taken) = self.taken.get_mut(id) {
            taken.subscription = request.subscription.map(|number| (client.to_owned(), number));
        }
        Ok(())
    }

    /// Tells a request's subscription where this worker's events begin.
    async fn announce(&self, session: &Session, client: &str, request: &Request) -> Result<u64> {
        let (_, seq) = session.events_after(u64::MAX).await?;
        if let Some(subscription) = request.subscription {
            self.outbox.push(client, Some(Letter::CatchUp { subscription, seq }), None);
        }
        Ok(seq)
    }

    async fn start(&mut self, session: &Arc<Session>, id: &str, client: &str, mut request: Request) -> Result<()> {
        if request.session_id.as_deref() != Some(session.id()) {
            return Err(Error::invalid("the request is for another session"));
        }
        self.limits.admit(&mut request, client)?;
        self.announce(session, client, &request).await?;
        self.lingers = !request.is::<methods::SessionClose>();
        let caller = Arc::new(Driver::of(client, id, &request));
        let is_repeat = self.shift.driver().is_some_and(|driver| driver.command == id);
        if request.wants_work() && session.has_waiting_work() {
            self.resume(session, caller.clone(), false).await?;
            self.shift.hold.set_driver(Some(self.shift.site.seal.close(session.id(), &caller)?)).await?;
        }

        let service = self.service(client);
        let taken = self.taken.entry(id.to_owned()).or_default();
        let work = CALLER.scope(caller, handle(service, request, is_repeat, taken.cancel.clone()));
        let (outbox, id, client) = (self.outbox.clone(), id.to_owned(), client.to_owned());
        taken.handler = Some(tokio::spawn(async move {
            let panicked =
                |_| Err(Error::new(ErrorCode::InternalError, "the worker panicked; its log has the details"));
            respond(&outbox, &client, id, AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(panicked));
        }));
        Ok(())
    }

    fn service(&mut self, client: &str) -> Arc<Service> {
        let host = || Arc::new(RemoteClient { outbox: self.outbox.clone(), id: client.to_owned() });
        self.services.entry(client.to_owned()).or_insert_with(|| Service::new(self.runtime.clone(), host())).clone()
    }

    /// Leaves a run that was put aside as the next worker should find it.
    async fn hand_over(&self, end: &End) -> Result<()> {
        if !matches!(end, End::Stalled | End::Drained) {
            return Ok(());
        }
        for (client, subscription) in self.taken.values().filter_map(|taken| taken.subscription.clone()) {
            self.outbox.push_last(&client, Some(Letter::CatchUp { subscription, seq: u64::MAX }), None);
        }
        self.outbox.flush().await;
        if matches!(end, End::Stalled) {
            self.shift.site.counters.stalls.fetch_add(1, Relaxed);
            self.shift.hold.set_driver(None).await?;
        }
        self.shift.hold.let_go().await;
        Ok(())
    }
}

/// Runs a request's handler. Prompts have idempotency keys, but a plan's prompt must be kept from being stored twice.
async fn handle(
    service: Arc<Service>,
    mut request: Request,
    is_repeat: bool,
    cancel: CancellationToken,
) -> Result<Box<RawValue>> {
    let has_prompt = request.is::<methods::PlanPropose>() && is_repeat && request.rest.remove("prompt").is_some();
    if has_prompt || (is_repeat && request.is::<methods::PlanApprove>()) {
        let result = service.dispatch(methods::SessionWait::NAME, &request.params()?, cancel.clone())?.await;
        if !has_prompt || result.is_err() {
            return result;
        }
    }
    service.dispatch(&request.method, &request.params()?, cancel)?.await
}

fn respond(outbox: &Outbox, client: &str, command: String, result: Result<Box<RawValue>>) {
    let response = Letter::Response { command: command.clone(), outcome: result.map_err(Into::into) };
    outbox.push(client, Some(response), Some(command));
}
