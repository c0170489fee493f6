//! Credentials and logins against services of our own on loopback.
#![allow(clippy::unwrap_used)]

mod browser;
mod cloud;
mod renewal;
mod store;
mod support;

snaffle_process::init_before_main!();
