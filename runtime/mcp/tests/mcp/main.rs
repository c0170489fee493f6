//! The MCP client against real processes and sockets.
#![allow(clippy::unwrap_used)]

mod config;
mod lifecycle;
mod real_servers;
mod remote;
mod support;
mod tools;

snaffle_process::init_before_main!();
