//! A session to ask with, and a server that sends exactly the bytes it is given.

use std::{path::PathBuf, sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::{Value, json};
use snaffle_core::{
    Block, Delta, Effort, Env, Message, Model, ModelRequest, Options, Reply, Result, Role, Scratch, ToolCall,
    ToolResult, ToolSpec, calls_of, new_id, text_block,
};
use snaffle_providers::{Providers, key_variables};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

pub const KEY: &str = "sk-test-0123456789";
pub const PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
pub const PDF: &str = "JVBERi0xLjQKJSVFT0YK";
/// One model on each wire.
pub const WIRES: [&str; 5] = [
    "claude-opus-5",
    "openai-compatible/local",
    "gpt-5.6-terra",
    "gemini-3.8-flash",
    "bedrock/us.anthropic.claude-opus-5",
];

pub fn shared() -> PathBuf {
    let beside_repository = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    std::env::var_os("SNAFFLE_SHARED").map_or_else(beside_repository, PathBuf::from)
}

/// An environment with nothing of the machine's that could name a key, a proxy or another host.
pub fn env(more: &[(&str, &str)]) -> Env {
    let machine = std::env::vars().map(|(name, _)| name).filter(|name| {
        let name = name.to_uppercase();
        ["_URL", "_PROXY", "AWS_", "GOOGLE_", "VERTEX", "CLOUD_ML", "OLLAMA", "OPENAI"]
            .iter()
            .any(|it| name.contains(it))
    });
    let is_given = |name: &String| more.iter().any(|(given, _)| given.eq_ignore_ascii_case(name));
    let unset = machine.chain(key_variables().map(Into::into)).filter(|name| !is_given(name));
    let set = [("AWS_EC2_METADATA_DISABLED", "true"), ("NO_GCE_CHECK", "true"), ("GOOGLE_CLOUD_PROJECT", "p")];
    let set = set.iter().chain(more).map(|(name, value)| (name.to_string(), value.to_string()));
    Env::new(unset.map(|name| (name, String::new())).chain(set).collect())
}

pub fn options(json: Value) -> Options {
    Options { isolated: Some(true), ..serde_json::from_value(json).unwrap() }
}

pub fn resolve(providers: &Providers, json: Value, env: &Env) -> Result<Arc<dyn Model>> {
    let options = options(json);
    providers.model(&[&options], &options, env)
}

/// A model whose requests go to `url`.
pub fn model_at(name: &str, url: &str) -> Arc<dyn Model> {
    resolve(&Providers::new(), json!({"model": name, "base_url": url, "api_key": KEY}), &env(&[])).unwrap()
}

pub fn tool(name: &str, input_schema: Value) -> ToolSpec {
    ToolSpec { name: name.into(), description: "A tool.".into(), input_schema }
}

#[derive(Default)]
pub struct Session {
    pub system: String,
    pub tools: Vec<ToolSpec>,
    pub messages: Vec<Arc<Message>>,
    pub bound_from: usize,
    pub max_tokens: Option<u64>,
    pub reasoning: Option<Effort>,
    pub idle_timeout: Option<Duration>,
    pub scratch: Scratch,
    /// The deltas of the last reply: block and text.
    pub deltas: Vec<(usize, String)>,
}

impl Session {
    pub fn saying(prompt: &str) -> Self {
        let mut session = Self::default();
        session.push(Role::User, vec![text_block(prompt)]);
        session
    }

    pub fn push(&mut self, role: Role, content: Vec<Block>) -> &mut Message {
        let (synthetic, provider, model, finish, usage) = Default::default();
        self.messages.push(Arc::new(Message {
            id: new_id(),
            role,
            content,
            synthetic,
            provider,
            model,
            finish,
            usage,
        }));
        Arc::get_mut(self.messages.last_mut().unwrap()).unwrap()
    }

    pub fn answer(&mut self, call: &ToolCall, content: Vec<Block>, is_error: bool) {
        let (call_id, name) = (call.id.clone(), call.name.clone());
        self.push(Role::Tool, vec![ToolResult { call_id, name, content, is_error, ..ToolResult::default() }.into()]);
    }

    /// Answers every call of the reply with `text`; with no calls, the user says it.
    pub fn go_on(&mut self, reply: &Reply, text: &str) {
        calls_of(&reply.content).for_each(|call| self.answer(call, vec![text_block(text)], false));
        if calls_of(&reply.content).next().is_none() {
            self.push(Role::User, vec![text_block(text)]);
        }
    }

    /// Asks, and adds the reply to the conversation.
    pub async fn ask(&mut self, model: &Arc<dyn Model>) -> Result<Reply> {
        let request = ModelRequest {
            session_id: "session",
            system: &self.system,
            tools: &self.tools.clone().into(),
            messages: &self.messages,
            bound_from: self.bound_from,
            max_tokens: self.max_tokens,
            reasoning: self.reasoning,
            reasoning_budget: None,
            idle_timeout: self.idle_timeout.unwrap_or(Duration::from_secs(60)),
            scratch: &self.scratch,
        };
        let mut deltas = Vec::new();
        let mut sink = |delta: Delta| {
            let (Delta::Text { block, text } | Delta::Reasoning { block, text } | Delta::ToolInput { block, text, .. }) =
                delta
            else {
                return;
            };
            deltas.push((block, text.to_owned()));
        };
        let reply = tokio::time::timeout(Duration::from_secs(120), model.reply(request, &mut sink)).await.unwrap();
        self.deltas = deltas;
        let reply = reply?;
        let message = self.push(Role::Assistant, reply.content.clone());
        (message.provider, message.model) = (Some(model.info().provider.clone()), Some(model.info().id.clone()));
        message.finish = Some(reply.finish);
        Ok(reply)
    }

    /// Checks that each block's deltas add up to that block.
    pub fn assert_deltas_match(&self, reply: &Reply) {
        for (index, block) in reply.content.iter().enumerate() {
            let streamed: String = self.deltas.iter().filter(|it| it.0 == index).map(|it| it.1.as_str()).collect();
            match block {
                Block::Text(block) => assert_eq!(streamed, block.text),
                Block::Reasoning(block) => assert_eq!(streamed, block.text),
                Block::ToolCall(call) => match &call.raw_input {
                    Some(raw) => assert_eq!(&streamed, raw),
                    None if matches!(streamed.as_str(), "" | "null") => assert_eq!(call.input, json!({})),
                    None => assert_eq!(serde_json::from_str::<Value>(&streamed).unwrap(), call.input),
                },
                _ => assert_eq!(streamed, ""),
            }
        }
    }
}

/// What the server does with one request.
#[derive(Clone)]
pub enum Act {
    /// Sends these bytes, and waits for another request.
    Send(Vec<u8>),
    /// Closes the connection with no answer.
    Close,
}

/// A response whose body comes in HTTP chunks of `piece` bytes. The client sees each chunk on its own.
pub fn response(status: u16, headers: &str, body: &[u8], piece: usize) -> Act {
    let mut bytes = format!("HTTP/1.1 {status} X\r\n{headers}transfer-encoding: chunked\r\n\r\n").into_bytes();
    for chunk in body.chunks(piece).chain([&b""[..]]) {
        bytes.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
    }
    Act::Send(bytes)
}

pub fn ok(body: impl AsRef<[u8]>) -> Act {
    response(200, "", body.as_ref(), usize::MAX)
}

pub fn events(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

/// A whole Chat Completions stream that says `text`.
pub fn chat_text(text: &str) -> String {
    events(&[json!({"choices": [{"delta": {"content": text}, "finish_reason": "stop"}]})]) + "data: [DONE]\n\n"
}

#[derive(Clone)]
pub struct Seen {
    pub head: String,
    pub body: String,
    pub connection: usize,
}

impl Seen {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

pub struct Server {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Server {
    /// The last act repeats.
    pub async fn start(acts: impl Into<Vec<Act>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), seen: Arc::default() };
        let (seen, acts) = (server.seen.clone(), Arc::new(acts.into()));
        tokio::spawn(async move {
            for connection in 0.. {
                tokio::spawn(serve(listener.accept().await.unwrap().0, connection, acts.clone(), seen.clone()));
            }
        });
        server
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().clone()
    }

    pub fn last(&self) -> Seen {
        self.seen.lock().last().unwrap().clone()
    }
}

async fn serve(stream: TcpStream, connection: usize, acts: Arc<Vec<Act>>, seen: Arc<Mutex<Vec<Seen>>>) -> Option<()> {
    let mut stream = BufReader::new(stream);
    loop {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            stream.read_line(&mut head).await.ok().filter(|read| *read > 0)?;
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        stream.read_exact(&mut body).await.ok()?;
        let act = {
            let mut seen = seen.lock();
            seen.push(Seen { head, body: String::from_utf8(body).unwrap(), connection });
            &acts[seen.len().min(acts.len()) - 1]
        };
        let Act::Send(bytes) = act else { return None };
        stream.write_all(bytes).await.ok()?;
    }
}

/// The outcome of one question to `model`, when the server answers with `act`.
pub async fn outcome(model: &str, act: Act) -> Result<Reply> {
    let server = Server::start([act]).await;
    let mut session = Session::saying("Hello.");
    let reply = session.ask(&model_at(model, &server.url)).await?;
    session.assert_deltas_match(&reply);
    Ok(reply)
}
