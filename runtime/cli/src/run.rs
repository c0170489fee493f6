//! `snaffle run`, and showing any one run to its end.

use std::{
    io::{self, IsTerminal, Read, Write},
    process::ExitCode,
};

use snaffle_core::{
    Block, CancellationToken, Error, EventDeliverParams, File, Options, Result, RunResult, SessionRunParams, text_block,
};
use snaffle_server::{Runtime, rpc};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::{
    client::{Client, Inbound, PARK, SUBSCRIPTION, SessionChoice},
    exit,
    flags::AllFlags,
    progress::Progress,
    terminal,
};

#[derive(clap::Args)]
pub struct Args {
    /// What to do; `-` reads it from stdin
    prompt: String,
    /// Attach a text file, an image or a PDF
    #[arg(long, short, value_name = "PATH")]
    file: Vec<std::path::PathBuf>,
    #[command(flatten)]
    choice: SessionChoice,
    #[command(flatten)]
    manner: Manner,
    #[command(flatten)]
    flags: AllFlags,
}

/// How a run is shown, and what becomes of calls that need approval.
#[derive(clap::Args)]
pub struct Manner {
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    /// Print each event as a line of JSON
    #[arg(long, conflicts_with = "json")]
    events: bool,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
    /// Park calls that need approval instead of denying them
    #[arg(long)]
    park: bool,
}

pub async fn run(runtime: &Runtime, Args { mut prompt, file, choice, manner, flags }: Args) -> Result<ExitCode> {
    if prompt == "-" {
        let mut bytes = Vec::new();
        let read = io::stdin().take(rpc::MAX_MESSAGE as u64 + 1).read_to_end(&mut bytes);
        if read.map_err(|error| Error::invalid(format!("cannot read the prompt from stdin: {error}")))?
            > rpc::MAX_MESSAGE
        {
            return Err(Error::invalid(format!("a prompt can have at most {} MB", rpc::MAX_MESSAGE >> 20)));
        }
        prompt = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    }
    let attach = |path: &std::path::PathBuf| {
        Block::from(File { path: std::path::absolute(path).unwrap_or(path.clone()).to_string_lossy().into_owned() })
    };
    let (prompt, content) = match &file[..] {
        [] => (Some(prompt), Vec::new()),
        files => (None, files.iter().map(attach).chain([text_block(prompt)]).collect()),
    };
    let (client, inbound) = Client::new(runtime, *flags.options);
    let params = SessionRunParams {
        session_id: client.session(choice).await?,
        options: client.options(),
        overrides: Some(Options { on_permission: manner.guard(), ..Options::default() }),
        subscription: Some(SUBSCRIPTION),
        prompt,
        content,
        ..Default::default()
    };
    let cancel = CancellationToken::new();
    manner.show(&client, inbound, &cancel, client.service.session_run(params, &cancel)).await
}

impl Manner {
    pub fn guard(&self) -> Option<String> {
        self.park.then(|| PARK.to_owned())
    }

    /// Shows a run until it ends. Ctrl-C interrupts it through `cancel`; a second one gives up waiting.
    pub async fn show(
        &self,
        client: &Client,
        mut inbound: UnboundedReceiver<Inbound>,
        cancel: &CancellationToken,
        run: impl Future<Output = Result<RunResult>>,
    ) -> Result<ExitCode> {
        // With both streams on one terminal, the answer is shown once, as it comes.
        let live =
            !(self.json || self.events || self.quiet) && io::stdout().is_terminal() && io::stderr().is_terminal();
        let mut progress = Progress::new(live);
        let (mut run, mut signal) = (std::pin::pin!(run), Box::pin(rpc::termination()));
        let result = loop {
            tokio::select! {
                biased;
                () = &mut signal => {
                    if cancel.is_cancelled() {
                        return Err(Error::cancelled());
                    }
                    cancel.cancel();
                    signal = Box::pin(rpc::termination());
                }
                Some(Inbound::Events(batch)) = inbound.recv() => self.show_batch(client, &mut progress, batch).await?,
                result = &mut run => break result?,
            }
        };
        while let Ok(Inbound::Events(batch)) = inbound.try_recv() {
            self.show_batch(client, &mut progress, batch).await?;
        }
        match &result.output {
            _ if self.json => terminal::print_json(&result)?,
            _ if self.events => {}
            Some(output) => terminal::print_json(output)?,
            None if !live && !result.text.is_empty() => terminal::print(&result.text)?,
            None => {}
        }
        if !self.quiet {
            drop(writeln!(io::stderr(), "{}", progress.summary(&result)));
        }
        Ok(exit::of(result))
    }

    async fn show_batch(&self, client: &Client, progress: &mut Progress, batch: EventDeliverParams) -> Result<()> {
        for event in client.take(batch).await? {
            if self.events {
                terminal::print_json(&event)?;
            } else if !self.quiet {
                progress.lines(&event).iter().for_each(|line| drop(writeln!(io::stderr(), "{line}")));
            }
        }
        Ok(())
    }
}
