//! `snaffle mcp`.

use clap::Subcommand;
use snaffle_core::{Env, Error, McpPersistParams, McpServer, Options, Result, Tier};
use snaffle_server::{Runtime, options};

use crate::{
    client::Client,
    terminal::{print_table, say},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Save a server for all your agents
    Add {
        name: String,
        /// An environment variable for the program, as NAME=VALUE. ${VAR} is filled in when it starts
        #[arg(long, value_parser = pair)]
        env: Vec<(String, String)>,
        /// A header for the URL, as NAME=VALUE or "NAME: VALUE"
        #[arg(long, value_parser = pair)]
        header: Vec<(String, String)>,
        /// The tier of its tools: read, write or exec
        #[arg(long)]
        tier: Option<Tier>,
        /// A URL, or a program and its arguments
        #[arg(required = true, trailing_var_arg = true)]
        target: Vec<String>,
    },
    /// List the servers that an agent in this folder would have
    List,
    /// Remove a saved server
    Remove { name: String },
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once(['=', ':']).ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}

pub async fn execute(runtime: &Runtime, args: Args) -> Result<()> {
    let (client, _) = Client::new(runtime, Options::default());
    match args.command {
        Command::Add { name, env, header, tier, target } => {
            let mut server = McpServer {
                env: env.into_iter().collect(),
                headers: header.into_iter().collect(),
                tier,
                ..Default::default()
            };
            match &target[..] {
                [url] if url.contains("://") => server.url = Some(url.clone()),
                [url, ..] if url.contains("://") => {
                    return Err(Error::config("a URL takes no arguments. Put flags before it"));
                }
                _ => (server.command, server.args) = (target.first().cloned(), target[1..].to_vec()),
            }
            let params = McpPersistParams { options: None, name: name.clone(), server };
            say(&format!("Saved {name} in {}.", client.service.mcp_persist(params, &client.never).await?.path));
        }
        Command::Remove { name } => {
            say(&format!("Removed {name} from {}.", options::save_mcp_server(&name, None, &Env::default())?.display()));
        }
        Command::List => {
            let defaults = client.service.defaults(&Options::default())?;
            let rows = defaults.layers.iter().zip(&defaults.sources).flat_map(|(layer, source)| {
                let row = |(name, server): (&String, _)| [name.clone(), whereabouts(server), source.clone()];
                layer.mcp_servers.iter().flatten().map(row)
            });
            print_table(["NAME", "SERVER", "FROM"], rows)?;
            defaults.notices.iter().for_each(|notice| say(&notice.message));
        }
    }
    Ok(())
}

/// The program or the host. Arguments, paths and queries can hold secrets.
fn whereabouts(server: &McpServer) -> String {
    let host = || server.url.as_deref()?.split(['/', '?']).nth(2)?.rsplit('@').next();
    server.command.as_deref().or_else(host).unwrap_or_default().to_owned()
}
