//! From a prompt to what the model is sent: hooks, commands, mentioned files, and news of its surroundings.

use serde_json::{Value, json};
use snaffle_core::{Access, Block, Error, Policy, Result, Ruling, Tier, Tool, ToolContext, text_block, text_of};

use super::{inbox::Prompt, lane::Lane};
use crate::{
    config::library::Command,
    host::permissions::Mode,
    json::{Loose, timestamp},
    model::blocks::said,
    tools::bash::Bash,
    transcript::history::SURROUNDINGS,
};

/// The most `@file` mentions that one prompt pulls in.
const MAX_MENTIONS: usize = 20;

impl Lane {
    /// Asks UserPromptSubmit hooks. The error says why they stop the prompt.
    pub(super) async fn vet(&self, prompt: &Prompt) -> Result<(), String> {
        let text = prompt.text();
        let verdict = self.fire("UserPromptSubmit", "", None, json!({"prompt": text})).await;
        match (verdict.blocked, verdict.stop) {
            (Some(why), _) => {
                Err(format!("UserPromptSubmit operation blocked by hook:\n{why}\n\nOriginal prompt: {text}"))
            }
            (_, Some(why)) => Err(format!("Operation stopped by hook: {why}")),
            _ => {
                self.told.lock().waiting.extend(verdict.context);
                Ok(())
            }
        }
    }

    pub(super) fn warn_blocked(&self, why: &str) {
        self.door
            .wire
            .system("informational", json!({"level": "warning", "content": why, "prevent_continuation": true}));
    }

    /// Records a prompt, and gives all that goes to the model with it. The prompt itself comes last.
    pub async fn admit(&self, prompt: &Prompt) -> Result<Vec<Block>> {
        let mut content = said(&prompt.content)?;
        for block in &mut content {
            if matches!(block, Block::Image(_) | Block::Document(_)) {
                // This corrects a wrong media type. What is wrong beyond that, the provider says best.
                drop(snaffle_tools::media::check(block));
            }
        }
        let expanded = self.expand(prompt).await?;
        if !prompt.verbatim {
            let mentioned = self.mentioned_files(&text_of(expanded.as_ref().unwrap_or(&content))).await;
            self.told.lock().waiting.extend(mentioned);
        }
        let mut blocks = self.news();
        let message = json!({"role": "user", "content": prompt.content});
        let origin = prompt.origin.as_ref().map(|origin| json!({"origin": origin})).unwrap_or_default();
        self.transcript.link(json!({"type": "user", "uuid": prompt.uuid, "message": message}).with(origin));
        match expanded {
            Some(expanded) => {
                content.retain(|block| !matches!(block, Block::Text(_)));
                content.push(self.add_note(&text_of(&expanded), false));
            }
            None if text_of(&content).trim().is_empty() && content.len() <= 1 && prompt.content.is_string() => {
                content = vec![text_block("(no content)")];
            }
            None => {}
        }
        blocks.extend(content);
        if self.agent.is_none() {
            self.record_session(prompt);
            if self.door.launch.replay_prompts && !prompt.from_task {
                self.show(json!({"type": "user", "uuid": prompt.uuid, "message": message, "isReplay": true, "timestamp": timestamp()}));
            }
        }
        Ok(blocks)
    }

    /// Adds a prompt to the turn that is under way.
    pub(super) async fn join(&self, prompt: Prompt) -> Vec<Block> {
        self.tell_fate(&prompt, "started");
        let admitted = async {
            self.vet(&prompt).await?;
            self.admit(&prompt).await.map_err(|error| error.to_string())
        }
        .await;
        match &admitted {
            Ok(_) => self.turn.lock().prompts.extend(prompt.tracked.then(|| prompt.uuid.clone())),
            Err(why) => self.warn_blocked(why),
        }
        self.tell_fate(&prompt, "completed");
        admitted.unwrap_or_default()
    }

    pub(super) fn tell_fate(&self, prompt: &Prompt, state: &str) {
        if prompt.tracked {
            self.door.wire.emit(json!({"type": "command_lifecycle", "command_uuid": prompt.uuid, "state": state}));
        }
    }

    /// What the model has not been told yet.
    pub(super) fn news(&self) -> Vec<Block> {
        let mut blocks: Vec<_> = self.told.lock().interrupt.take().map(text_block).into_iter().collect();
        if !std::mem::replace(&mut self.told.lock().is_current, true) {
            let now = self.door.surroundings(self.tool_names().iter().any(|name| name == "Skill"));
            if self.told.lock().surroundings.replace(now.clone()).as_ref() != Some(&now) {
                blocks.push(self.attach(&now, SURROUNDINGS));
            }
        }
        let planning = self.mode() == Mode::Plan;
        let mut notes = std::mem::take(&mut self.told.lock().waiting);
        if std::mem::replace(&mut self.told.lock().plan_mode, planning) != planning {
            notes.push(if planning {
                self.plan_instructions()
            } else {
                "Plan mode has ended. You may make changes.".into()
            });
        }
        blocks.extend(notes.iter().map(|note| self.attach(note, "Context")));
        blocks
    }

    /// After a compaction, the model must be told again.
    pub(super) fn forget_surroundings(&self) {
        let mut told = self.told.lock();
        (told.surroundings, told.is_current, told.plan_mode) = (None, false, false);
    }

    /// The lines from which the SDKs, and a later process, learn about the session.
    fn record_session(&self, prompt: &Prompt) {
        if self.told.lock().system_prompt.replace(self.system_prompt.clone()).as_ref() != Some(&self.system_prompt) {
            let parts: Vec<_> = Some(&self.system_prompt).filter(|text| !text.is_empty()).into_iter().collect();
            self.transcript
                .link(json!({"type": "attachment", "attachment": {"type": "prompt_snapshot", "systemPrompt": parts}}));
            if let Some(title) = &self.door.launch.title {
                self.transcript.note(json!({"type": "custom-title", "customTitle": title}));
            }
        }
        if !prompt.from_task {
            self.door.checkpoint_prompt(&self.transcript, &prompt.uuid);
            self.told.lock().last_prompt = prompt.text().replace('\n', " ").trim().chars().take(200).collect();
        }
    }

    /// What a `/command` stands for. An unknown name is ordinary text.
    async fn expand(&self, prompt: &Prompt) -> Result<Option<Vec<Block>>> {
        let Some((name, arguments)) = prompt.command().filter(|_| !self.door.launch.no_commands) else {
            return Ok(None);
        };
        if let Some(command) = self.door.library.commands.get(&name) {
            return Ok(Some(vec![text_block(self.invoke(command, &arguments).await?)]));
        }
        let handles = self.door.servers.handles();
        match handles.iter().find(|server| server.prompts().iter().any(|prompt| prompt.command == name)) {
            Some(server) => server.expand_prompt(&name, &arguments).await.map(Some),
            None => Ok(None),
        }
    }

    /// Uses a command or skill: grants its tools, and gives its text with the output of its inline commands.
    pub async fn invoke(&self, command: &Command, arguments: &str) -> Result<String> {
        self.door.permissions.grant(&command.allowed_tools);
        let mut text = command.expand(arguments);
        for line in command.inline_commands() {
            let failed = |why: String| Error::config(format!("The inline command `{line}` did not run: {why}"));
            if !self.tool_names().iter().any(|name| name == "Bash") {
                return Err(failed("this agent has no Bash tool".into()));
            }
            let (bash, input) = (Bash::new(self)?, json!({"command": line}));
            let context = ToolContext::detached(self.door.temporary.clone());
            let verdict = self.judge(
                "Bash",
                Tier::Exec,
                &bash.access(&input, &context).map_err(|error| failed(error.to_string()))?,
            );
            if verdict.ruling != Ruling::Plain {
                return Err(failed(format!("{}. List it in `allowed-tools`", verdict.reason)));
            }
            let reply = bash.call(&input, &context).await.map_err(|error| failed(error.to_string()))?;
            text = text.replacen(&format!("!`{line}`"), &text_of(&reply.content), 1);
        }
        Ok(text)
    }

    /// The files that the text names with `@`, as far as the model could read them unasked.
    async fn mentioned_files(&self, text: &str) -> Vec<String> {
        let names = text.split_whitespace().filter_map(|word| word.strip_prefix('@'));
        let mut files = Vec::new();
        for name in names.map(|name| name.trim_end_matches(['.', ',', ';', ':', ')', '!', '?'])).take(MAX_MENTIONS) {
            let Some(read) = snaffle_tools::builtin("read", &self.file_settings()) else { break };
            let (input, context): (Value, _) =
                (json!({"file_path": name}), ToolContext::detached(self.door.temporary.clone()));
            let is_plain = |access: Access| self.judge("Read", Tier::Read, &access).ruling == Ruling::Plain;
            if read.access(&input, &context).is_ok_and(is_plain)
                && let Ok(reply) = read.call(&input, &context).await
            {
                files.push(format!("The user mentions the file {name}, which holds:\n{}", text_of(&reply.content)));
            }
        }
        files
    }
}
