//! Project automation: `cargo xtask <task>`.

use std::path::Path;

use clap::Parser;

mod catalogue;
mod codegen;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Generate the wire types, the SDKs and the reference from protocol/v1.json.
    Codegen {
        /// Change nothing, and fail if a generated file is stale.
        #[arg(long)]
        check: bool,
    },
    /// Refresh the model catalogue.
    Catalogue {
        /// A downloaded copy of LiteLLM's model_prices_and_context_window.json.
        table: std::path::PathBuf,
    },
}

fn main() -> anyhow::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    match Task::parse() {
        Task::Codegen { check } => codegen::run(&root, check),
        Task::Catalogue { table } => catalogue::run(&root, &table),
    }
}
