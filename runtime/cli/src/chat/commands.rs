//! The chat's own `/commands`.

use snaffle_core::{
    Error, PermissionMode, Result, Role, SessionCompactParams, SessionMessagesParams, SessionRollbackParams,
    SessionSetParams, SessionUsageParams,
};

use crate::client::Client;

const HELP: &str = "\
Type while the agent works to steer it. Ctrl-C interrupts it; Ctrl-D or /exit leaves.
/model ID      change the model
/mode MODE     auto, ask, plan or yolo
/compact       summarise the history
/undo          take back the last prompt, and what it did to files
/usage         tokens and cost";

/// Carries out a line if it is one of ours, and gives what to say. Other lines are prompts.
pub async fn execute(client: &Client, id: &str, line: &str) -> Result<Option<String>> {
    let (name, argument) = line.trim().split_once(' ').map_or((line.trim(), ""), |(name, rest)| (name, rest.trim()));
    let (service, never, session_id, options) = (&client.service, &client.never, id.to_owned(), client.options());
    Ok(Some(match name {
        "/help" => HELP.into(),
        "/model" | "/mode" if argument.is_empty() => HELP.into(),
        "/model" => {
            service
                .session_set(
                    SessionSetParams { session_id, options, model: Some(argument.into()), ..Default::default() },
                    never,
                )
                .await?;
            format!("The model is now {argument}.")
        }
        "/mode" => {
            let mode: PermissionMode = argument.parse().map_err(|error| Error::config(format!("{error}")))?;
            service
                .session_set(
                    SessionSetParams { session_id, options, permission_mode: Some(mode), ..Default::default() },
                    never,
                )
                .await?;
            format!("The mode is now {mode}.")
        }
        "/compact" => {
            let instructions = Some(argument.to_owned()).filter(|text| !text.is_empty());
            let done =
                service.session_compact(SessionCompactParams { session_id, options, instructions }, never).await?;
            format!("Compacted from about {} tokens to {}.", done.tokens_before, done.tokens_after)
        }
        "/usage" => {
            let usage = service.session_usage(SessionUsageParams { session_id, options }, never).await?;
            let models = usage
                .by_model
                .iter()
                .map(|(model, usage)| format!("{model}: {}\n", crate::progress::usage_line(usage)));
            format!("{}About {} tokens in context.", models.collect::<String>(), usage.context_tokens)
        }
        "/undo" => {
            let params = SessionMessagesParams { session_id: session_id.clone(), options: options.clone() };
            let messages = service.session_messages(params, never).await?.messages;
            let last = messages.into_iter().rfind(|message| message.role == Role::User && message.synthetic.is_none());
            let to = last.ok_or_else(|| Error::invalid("there is nothing to undo"))?.id;
            let params = SessionRollbackParams { session_id, options, to, before: Some(true), files: Some(true) };
            let files = service.session_rollback(params, never).await?.files;
            files
                .iter()
                .fold("Took back the last prompt.".to_owned(), |text, file| format!("{text}\n  restored {file}"))
        }
        _ => return Ok(None),
    }))
}
