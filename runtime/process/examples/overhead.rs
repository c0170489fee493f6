//! Measures what the supervisor and each sandbox tier add to a command that runs in the current folder.
//!
//! `cargo run --release -p snaffle-process --example overhead`

use std::{
    io,
    sync::Arc,
    time::{Duration, Instant},
};

use snaffle_core::{Env, SandboxOptions, Workspace};
use snaffle_process::{
    Command,
    sandbox::{Sandbox, TIER_VARIABLE, support},
};

const RUNS: usize = 300;

fn main() -> io::Result<()> {
    snaffle_process::init();
    tokio::runtime::Runtime::new()?.block_on(measure())
}

async fn measure() -> io::Result<()> {
    let workspace = Arc::new(Workspace { root: std::env::current_dir()?, ..Workspace::default() });
    let mut tiers = Vec::new();
    for tier in ["none", "reduced", "full"] {
        let env = Env::new([(TIER_VARIABLE.into(), tier.into())].into());
        let start = Instant::now();
        let (tier, tested) = (support(&env).tier, start.elapsed());
        let sandbox = Sandbox::new(workspace.clone(), &SandboxOptions::default(), &env)?.map(Arc::new);
        println!("{tier}: self-test {tested:.1?}, set-up for a session {:.1?}", start.elapsed() - tested);
        tiers.push((tier, sandbox, Vec::new()));
    }
    // Taking turns spreads the machine's other load evenly.
    let mut bare = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        tokio::process::Command::new("bash").args(["-c", ":"]).status().await?;
        bare.push(start.elapsed());
        for (_, sandbox, times) in &mut tiers {
            let start = Instant::now();
            let bash = Command::new("bash", &Env::default()).args(["-c", ":"]).sandbox(sandbox.clone());
            bash.spawn().await?.wait_for_tree().await;
            times.push(start.elapsed());
        }
    }
    report("no supervisor", bare);
    for (tier, _, times) in tiers {
        report(&format!("tier {tier}"), times);
    }
    Ok(())
}

fn report(name: &str, mut times: Vec<Duration>) {
    times.sort();
    println!("{name}: median {:.2?}, fastest {:.2?}", times[RUNS / 2], times[0]);
}
