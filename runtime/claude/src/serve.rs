//! The life of the process: start, read stdin, and stop.

use std::{sync::Arc, time::Duration};

use serde_json::{Value, json};
use snaffle_core::{Error, ErrorCode, Result};
use snaffle_server::rpc::{self, Line, Lines, MAX_MESSAGE};
use tokio::io::AsyncRead;

use crate::{
    config::flags::Launch,
    door::Door,
    host::{control, wire::Wire},
    json::{Loose, uuid},
    session::{driver::Driver, inbox::Prompt, outcome},
};

/// How long open calls get to record their end after a signal.
const GRACE: Duration = Duration::from_millis(1_200);
const TERMINATED: u8 = 143;

type Input = Lines<Box<dyn AsyncRead + Send + Unpin>>;

/// Gives the exit status.
pub(crate) async fn serve(args: Vec<String>) -> u8 {
    let wire = Wire::open();
    let code = converse(wire, args).await.unwrap_or_else(|error| {
        eprintln!("{error}");
        // The SDKs do not show stderr, so a refusal is also a result. A malformed command line gets none upstream.
        if error.code != ErrorCode::InvalidRequest {
            wire.emit(outcome::refusal(&error));
        }
        1
    });
    if code == TERMINATED {
        drop(tokio::time::timeout(GRACE, wire.flush()).await);
    } else {
        wire.flush().await;
    }
    code
}

async fn converse(wire: &'static Wire, args: Vec<String>) -> Result<u8> {
    let prints = args.iter().any(|arg| arg == "--print" || arg == "-p")
        && !args.iter().any(|arg| arg.starts_with("--input-format"));
    let launch = Launch::parse(args);
    let mut input = Lines::new(rpc::stdin(), MAX_MESSAGE);
    // Even a refusal waits for the host's first line, or the host would fail on a closed pipe and never read why.
    let first = match prints {
        true => launch
            .as_ref()
            .ok()
            .and_then(|launch| launch.prompt.as_ref())
            .map(|text| json!({"type": "user", "message": {"content": text}})),
        false => next_message(&mut input).await?,
    };
    let mut launch = launch?;
    if let Some(request) =
        first.as_ref().map(|first| &first["request"]).filter(|request| request["subtype"] == "initialize")
    {
        launch.initialize(request)?;
    }
    let door = Door::open(wire, launch)?;
    let driver = Driver::start(door).await?;
    let mut working = tokio::spawn(driver.clone().drive());
    let reading = async {
        let mut next = first;
        while let Some(message) = next {
            dispatch(&driver, message).await;
            next = if prints { None } else { next_message(&mut input).await? };
        }
        wire.hang_up();
        door.inbox.close();
        let failed = (&mut working).await.map_err(|error| Error::new(ErrorCode::InternalError, error.to_string()))?;
        Ok(u8::from(failed))
    };
    let code = tokio::select! {
        code = reading => code,
        () = rpc::termination() => Ok(TERMINATED),
    };
    drop(tokio::time::timeout(GRACE, driver.shut_down()).await);
    drop(std::fs::remove_dir_all(&door.temporary));
    code
}

async fn next_message(input: &mut Input) -> Result<Option<Value>> {
    match input.next().await.map_err(|error| Error::invalid(format!("stdin cannot be read: {error}")))? {
        Some(Line::Text(line)) => serde_json::from_str(&line)
            .map(Some)
            .map_err(|error| Error::invalid(format!("a line on stdin is not JSON: {error}"))),
        Some(Line::TooLong(_)) => {
            Err(Error::config(format!("a line on stdin is over the limit of {} MB", MAX_MESSAGE >> 20)))
        }
        None => Ok(None),
    }
}

async fn dispatch(driver: &Arc<Driver>, mut message: Value) {
    let door = driver.door;
    match message["type"].text() {
        "control_response" => return door.wire.settle(message["response"].take()),
        "control_request" => drop(tokio::spawn(control::answer(driver.clone(), message))),
        "user" => {
            let named = message["uuid"].given();
            driver.accept(Prompt {
                tracked: named.is_some(),
                uuid: named.unwrap_or_else(uuid),
                content: message["message"].get("content").cloned().unwrap_or_default(),
                verbatim: message["client_composed"] == true,
                origin: message.get("origin").cloned(),
                ..Prompt::default()
            });
        }
        _ => {}
    }
    // What this line starts must have begun before the next line, such as an interrupt, is looked at.
    tokio::task::yield_now().await;
}
