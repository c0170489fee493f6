//! Where the browser ends a login: a listener on loopback, or an address that the user pastes.

use std::{collections::HashMap, io, net::Ipv4Addr, time::Duration};

use snaffle_core::Result;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    sync::watch,
    task::{AbortHandle, JoinSet},
    time::timeout,
};

use super::LIFETIME;
use crate::oauth::{error_code, login_error};

/// Browsers send every cookie that any program has set for localhost.
const MAX_REQUEST_BYTES: u64 = 256 * 1024;

/// The query of the address that the browser was sent back to.
#[derive(Clone)]
pub(super) struct Answer(HashMap<String, String>);

impl Answer {
    /// Takes a whole address, or only its query.
    pub fn parse(address: &str) -> Self {
        let query = address.split_once('?').map_or(address, |(_, query)| query);
        let query = query.split_once('#').map_or(query, |(query, _)| query);
        Self(url::form_urlencoded::parse(query.as_bytes()).into_owned().collect())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The authorisation code.
    pub fn code(&self) -> Result<&str> {
        if let Some(error) = self.get("error") {
            let error = error_code(error).unwrap_or("an unknown error");
            return Err(login_error(format!("The login was refused in the browser ({error}). Start it again.")));
        }
        self.get("code")
            .ok_or_else(|| login_error("That address has no `code`. Paste the one that the browser ended on."))
    }
}

/// Listens until the browser comes, the login expires, or this is dropped.
pub(super) struct Callback {
    pub port: u16,
    answer: watch::Receiver<Option<Answer>>,
    task: AbortHandle,
}

impl Callback {
    /// Listens on `port`, or any if that is taken. Only a request whose address holds `state` counts, so that no
    /// other page or program can end the login.
    pub async fn listen(port: u16, state: String) -> Result<Self> {
        let bound = match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
            Err(_) => TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await,
            bound => bound,
        };
        let (port, listener) = bound
            .and_then(|listener| Ok((listener.local_addr()?.port(), listener)))
            .map_err(|error| login_error(format!("Cannot listen on 127.0.0.1 for the browser: {error}.")))?;
        let (sender, answer) = watch::channel(None);
        let task = tokio::spawn(async move {
            if let Ok(answer) = timeout(LIFETIME, first_answer(listener, state)).await {
                sender.send_replace(answer);
            }
        });
        Ok(Self { port, answer, task: task.abort_handle() })
    }

    pub async fn wait(&self) -> Result<Answer> {
        let mut answer = self.answer.clone();
        let answer = answer.wait_for(Option::is_some).await.ok().and_then(|answer| answer.clone());
        answer.ok_or_else(|| login_error("The login ended before the browser came back. Start it again."))
    }

    /// Stops listening, which also ends a `wait`.
    pub fn close(&self) {
        self.task.abort();
    }
}

impl Drop for Callback {
    fn drop(&mut self) {
        self.close();
    }
}

/// Serves connections side by side, since browsers open some that they never use.
async fn first_answer(listener: TcpListener, state: String) -> Option<Answer> {
    let mut visits = JoinSet::new();
    loop {
        tokio::select! {
            accepted = listener.accept() => {
                visits.spawn(timeout(Duration::from_secs(30), serve(accepted.ok()?.0, state.clone())));
            }
            Some(visit) = visits.join_next() => {
                if let Ok(Ok(Ok(Some(answer)))) = visit {
                    return Some(answer);
                }
            }
        }
    }
}

async fn serve(mut stream: TcpStream, state: String) -> io::Result<Option<Answer>> {
    let mut lines = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).split(b'\n');
    let first = lines.next_segment().await?.unwrap_or_default();
    while lines.next_segment().await?.is_some_and(|line| !line.trim_ascii().is_empty()) {}

    let first = String::from_utf8_lossy(&first);
    let answer = first.split(' ').nth(1).filter(|address| address.contains(&state)).map(Answer::parse);
    let (status, text) = match answer {
        Some(_) => ("200 OK", "You can close this tab and go back to your program."),
        None => ("404 Not Found", "This address is not part of the login in progress."),
    };
    let head = format!("content-type: text/plain\r\ncontent-length: {}\r\nconnection: close", text.len());
    // The answer counts even if the tab was closed before it got the page.
    let _ = stream.write_all(format!("HTTP/1.1 {status}\r\n{head}\r\n\r\n{text}").as_bytes()).await;
    Ok(answer)
}
