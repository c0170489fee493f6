//! `snaffle sessions`.

use std::{path::PathBuf, process::ExitCode};

use clap::{Subcommand, ValueEnum};
use snaffle_core::{
    Allow, Block, CancellationToken, Deny, Error, ExportFormat, Message, Options, Result, SessionDeleteParams,
    SessionExportParams, SessionForkParams, SessionListParams, SessionMessagesParams, SessionPendingParams,
    SessionResolveParams, SessionRollbackParams, SessionWaitParams, text_of,
};
use snaffle_server::Runtime;

use crate::{
    client::{Client, SUBSCRIPTION},
    flags::PlaceFlags,
    progress::describe,
    run::Manner,
    terminal::{brief, print, print_json, print_table},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    flags: PlaceFlags,
}

#[derive(Subcommand)]
enum Command {
    /// List sessions, the latest first; --cwd and --metadata filter them
    List {
        /// How many, up to 1,000
        #[arg(long, default_value_t = 30)]
        limit: u64,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a session's messages, with their ids
    Show {
        id: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Render a session as Markdown or as one HTML page
    Export {
        id: String,
        /// markdown or html. Default: by the output's name, else markdown
        #[arg(long)]
        format: Option<ExportFormat>,
        /// Write to this file instead of stdout
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Copy a session, and print the new id
    Fork {
        id: String,
        /// The last message to copy
        #[arg(long, value_name = "MESSAGE")]
        at: Option<String>,
    },
    /// Go back to a message
    Rollback {
        id: String,
        message: String,
        /// Go to just before it
        #[arg(long)]
        before: bool,
        /// Put the workspace back too
        #[arg(long)]
        files: bool,
    },
    /// Delete sessions
    Delete {
        #[arg(required = true)]
        ids: Vec<String>,
    },
    /// List a session's parked calls
    Pending {
        id: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Answer a parked call, and go on with its run
    Resolve {
        id: String,
        call: String,
        answer: Answer,
        /// What the model is told of a denial
        #[arg(long)]
        reason: Option<String>,
        #[command(flatten)]
        manner: Manner,
    },
    /// Finish the work that a crash left
    Wait {
        id: String,
        #[command(flatten)]
        manner: Manner,
    },
}

#[derive(Clone, ValueEnum)]
enum Answer {
    Allow,
    Deny,
}

pub async fn execute(runtime: &Runtime, Args { command, flags }: Args) -> Result<ExitCode> {
    let (cwd, metadata) = (flags.options.cwd.clone(), flags.options.metadata.clone());
    let (client, inbound) = Client::new(runtime, *flags.options);
    let (service, cancel, options) = (&client.service, &CancellationToken::new(), client.options());
    let guarded =
        |manner: &Manner| client.options().map(|options| Options { on_permission: manner.guard(), ..options });
    let subscription = Some(SUBSCRIPTION);
    match command {
        Command::List { limit, json } => {
            let params = SessionListParams { options, cwd, metadata, limit: Some(limit), cursor: None };
            let sessions = service.session_list(params, cancel).await?.sessions;
            let row = |info: &snaffle_core::SessionInfo| {
                let title = brief(info.title.as_deref().unwrap_or_default(), 50);
                [info.id.clone(), local_time(info.updated_at), title, info.cwd.clone().unwrap_or_default()]
            };
            if json {
                print_json(&sessions)
            } else {
                print_table(["ID", "CHANGED", "TITLE", "WORKSPACE"], sessions.iter().map(row))
            }?;
        }
        Command::Show { id, json } => {
            let messages =
                service.session_messages(SessionMessagesParams { session_id: id, options }, cancel).await?.messages;
            if json { print_json(&messages) } else { messages.iter().try_for_each(|message| print(&render(message))) }?;
        }
        Command::Export { id, format, output } => {
            let is_page =
                output.as_ref().and_then(|path| path.extension()).is_some_and(|end| end.eq_ignore_ascii_case("html"));
            let format = format.unwrap_or(if is_page { ExportFormat::Html } else { ExportFormat::Markdown });
            let text =
                service.session_export(SessionExportParams { session_id: id, options, format }, cancel).await?.text;
            match output {
                Some(path) => std::fs::write(&path, text)
                    .map_err(|error| Error::config(format!("{}: {error}", path.display())))?,
                None => print(text.trim_end())?,
            }
        }
        Command::Fork { id, at } => {
            print(
                &service
                    .session_fork(SessionForkParams { session_id: id, options, at, ..Default::default() }, cancel)
                    .await?
                    .id,
            )?;
        }
        Command::Rollback { id, message, before, files } => {
            let params = SessionRollbackParams {
                session_id: id,
                options,
                to: message,
                before: Some(before),
                files: Some(files),
            };
            service.session_rollback(params, cancel).await?.files.iter().try_for_each(|file| print(file))?;
        }
        Command::Delete { ids } => {
            for session_id in ids {
                service.session_delete(SessionDeleteParams { session_id, options: client.options() }, cancel).await?;
            }
        }
        Command::Pending { id, json } => {
            let requests =
                service.session_pending(SessionPendingParams { session_id: id, options }, cancel).await?.requests;
            let rows = requests
                .iter()
                .map(|call| [call.id.clone(), call.tool.clone(), call.input.to_string(), call.reason.clone()]);
            if json { print_json(&requests) } else { print_table(["CALL", "TOOL", "INPUT", "REASON"], rows) }?;
        }
        Command::Resolve { id, call, answer, reason, manner } => {
            let decision = match answer {
                Answer::Allow => Allow::default().into(),
                Answer::Deny => Deny { reason, interrupt: None }.into(),
            };
            let params =
                SessionResolveParams { session_id: id, options: guarded(&manner), id: call, decision, subscription };
            return manner.show(&client, inbound, cancel, service.session_resolve(params, cancel)).await;
        }
        Command::Wait { id, manner } => {
            let params = SessionWaitParams { session_id: id, options: guarded(&manner), subscription };
            return manner.show(&client, inbound, cancel, service.session_wait(params, cancel)).await;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn render(message: &Message) -> String {
    let blocks = message.content.iter().filter_map(|block| match block {
        Block::Text(block) => Some(block.text.clone()),
        Block::ToolCall(call) => Some(format!("● {}", describe(&call.name, &call.input))),
        Block::ToolResult(result) => Some(brief(&text_of(&result.content), 300)),
        Block::Image(_) | Block::Document(_) => Some(format!("({})", block.type_name())),
        _ => None,
    });
    format!("[{}] {}\n{}\n", message.role, message.id, blocks.collect::<Vec<_>>().join("\n"))
}

fn local_time(unix_ms: u64) -> String {
    let time = jiff::Timestamp::from_millisecond(unix_ms as i64).unwrap_or_default();
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}
