//! `snaffle chat`: a conversation in the terminal.

mod commands;
mod keyboard;

use std::{collections::VecDeque, time::Duration};

use snaffle_core::{
    Allow, Decision, Deny, Options, PermissionRequest, Result, Role, SessionInterruptParams, SessionMessagesParams,
    SessionRunParams, Strategy, text_of,
};
use snaffle_server::Runtime;
use tokio::{sync::oneshot, task::JoinSet, time::Instant};

use self::keyboard::{Key, Keyboard};
use crate::{
    client::{ASK, Client, Inbound, SUBSCRIPTION, SessionChoice},
    flags::AllFlags,
    progress::{Progress, usage_line},
    terminal::{brief, harmless},
};

/// A person may take their time over an approval.
const PATIENCE: f64 = 86_400.0;
/// A question can overtake the events that lead up to it, so it waits this long for them.
const LEAD: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: SessionChoice,
    #[command(flatten)]
    flags: AllFlags,
}

struct Chat {
    client: Client,
    id: String,
    keyboard: Keyboard,
    progress: Progress,
    /// Prompts whose runs have not ended. Each gives what to say at its end.
    runs: JoinSet<Option<String>>,
    questions: VecDeque<(Box<PermissionRequest>, oneshot::Sender<Decision>)>,
    /// When the first question is to be shown. Until then no line is taken, since it could not be an answer.
    ask_at: Option<Instant>,
}

pub async fn chat(runtime: &Runtime, Args { choice, flags }: Args) -> Result<()> {
    let (client, mut inbound) = Client::new(runtime, *flags.options);
    let id = match client.session(choice).await? {
        Some(id) => id,
        None => client.open(None, true).await?,
    };
    let params = SessionMessagesParams { session_id: id.clone(), options: client.options() };
    let earlier = client.service.session_messages(params, &client.never).await?.messages;

    let keyboard = Keyboard::start(&["/exit", "/quit"])?;
    let mut chat = Chat {
        client,
        id,
        keyboard,
        progress: Progress::new(true),
        runs: JoinSet::new(),
        questions: VecDeque::new(),
        ask_at: None,
    };
    chat.say(&format!("Session {}. /help lists the commands.", chat.id));
    if earlier.is_empty() {
        let model = chat.client.service.model_name(&chat.client.options().unwrap_or_default());
        chat.say(&model.map_or_else(|error| error.message.clone(), |name| format!("The model is {name}.")));
    }
    let spoken = earlier.iter().filter(|message| message.role != Role::Tool && !text_of(&message.content).is_empty());
    for message in spoken.rev().take(4).collect::<Vec<_>>().into_iter().rev() {
        chat.say(&format!("{}: {}", message.role, brief(&text_of(&message.content), 200)));
    }
    loop {
        chat.questions.retain(|(_, answer)| !answer.is_closed());
        let wants_line = chat.keyboard.interactive || !chat.questions.is_empty() || chat.runs.is_empty();
        tokio::select! {
            biased;
            Some(next) = inbound.recv() => chat.receive(next).await?,
            () = tokio::time::sleep_until(chat.ask_at.unwrap_or_else(Instant::now)), if chat.ask_at.is_some() => chat.ask(),
            Some(Ok(ending)) = chat.runs.join_next() => {
                while let Ok(rest) = inbound.try_recv() {
                    chat.receive(rest).await?;
                }
                ending.iter().for_each(|ending| chat.say(ending));
            }
            key = chat.keyboard.next(), if wants_line && chat.ask_at.is_none() => {
                let done = match key {
                    Key::Line(line) => chat.enter(line).await,
                    Key::Interrupt => chat.interrupt().await,
                    Key::End => return Ok(()),
                };
                done.unwrap_or_else(|error| chat.say(&error.message));
            }
        }
    }
}

impl Chat {
    fn say(&mut self, text: &str) {
        self.keyboard.show(harmless(text));
    }

    async fn receive(&mut self, inbound: Inbound) -> Result<()> {
        match inbound {
            Inbound::Question(request, answer) => {
                self.questions.push_back((request, answer));
                if self.questions.len() == 1 {
                    self.ask_at = Some(Instant::now() + LEAD);
                }
            }
            Inbound::Events(batch) => {
                for event in self.client.take(batch).await? {
                    self.progress.lines(&event).into_iter().for_each(|line| self.keyboard.show(line));
                }
            }
        }
        Ok(())
    }

    fn ask(&mut self) {
        self.ask_at = None;
        let Some((request, _)) = self.questions.front() else { return };
        // In full: what is approved is what was shown.
        let call = request.input["command"].as_str().map_or_else(|| format!("{:#}", request.input), str::to_owned);
        let question =
            format!("{} {call}\n{}\nAllow it? y, n, or say what to do instead.", request.tool, request.reason);
        self.say(&question);
    }

    async fn enter(&mut self, line: String) -> Result<()> {
        if let Some((_, answer)) = self.questions.pop_front() {
            drop(answer.send(match line.trim().to_lowercase().as_str() {
                "y" | "yes" => Allow::default().into(),
                "n" | "no" => Deny { reason: Some("the user said no".into()), interrupt: None }.into(),
                _ => Deny { reason: Some(format!("the user said: {line}")), interrupt: None }.into(),
            }));
            self.ask();
        } else if let Some(answer) = commands::execute(&self.client, &self.id, &line).await? {
            self.say(&answer);
        } else {
            self.prompt(line);
        }
        Ok(())
    }

    fn prompt(&mut self, line: String) {
        // Approvals are asked per run, so that the session does not come to require a person.
        let attended = Options { on_permission: Some(ASK.into()), guard_timeout: Some(PATIENCE), ..Options::default() };
        let (steer, sent) = (!self.runs.is_empty(), line.clone());
        let params = SessionRunParams {
            session_id: Some(self.id.clone()),
            options: self.client.options(),
            overrides: (!steer).then_some(attended),
            strategy: steer.then_some(Strategy::Steer),
            subscription: (!steer).then_some(SUBSCRIPTION),
            prompt: Some(line),
            ..Default::default()
        };
        let (service, never) = (self.client.service.clone(), self.client.never.clone());
        self.runs.spawn(async move {
            match service.session_run(params, &never).await {
                // A steer that came too late to join had a run of its own, which nobody watched.
                Ok(result) if steer && result.messages.first().is_none_or(|first| text_of(&first.content) != sent) => {
                    None
                }
                Ok(result) => {
                    let unseen = (steer && !result.text.is_empty()).then_some(result.text);
                    let summary = format!("({} · {})", result.stop_reason, usage_line(&result.usage));
                    let lines = unseen.into_iter().chain(result.error.map(|error| error.message)).chain([summary]);
                    Some(lines.collect::<Vec<_>>().join("\n"))
                }
                Err(error) => Some(error.to_string()),
            }
        });
    }

    async fn interrupt(&mut self) -> Result<()> {
        let params = SessionInterruptParams { session_id: self.id.clone(), options: self.client.options() };
        if !self.client.service.session_interrupt(params, &self.client.never).await?.interrupted {
            self.say("Ctrl-D or /exit leaves.");
        }
        Ok(())
    }
}
