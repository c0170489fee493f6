//! Commands get no secret that the program did not pass on purpose.

use snaffle_core::Env;
use snaffle_process::{Command, looks_secret};

use crate::{is_inner, read_all, soon, this_binary};

#[test]
fn secrets_are_told_from_ordinary_settings() {
    for name in ["GITHUB_TOKEN", "PGPASSWORD", "MYSQL_PWD", "npm_config__authToken", "SSH_AUTH_SOCK", "STRIPE_KEY2"] {
        assert!(looks_secret(name, "x"), "{name}");
    }
    for value in ["postgres://app:pw@db/app", "ghp_00000000000000000000", "Server=db;Password=pw"] {
        assert!(looks_secret("SETTING", value), "{value}");
    }
    for name in ["PATH", "PWD", "OLDPWD", "GIT_AUTHOR_NAME", "TOKENIZERS_PARALLELISM", "GOPRIVATE", "SSL_CERT_FILE"] {
        assert!(!looks_secret(name, "ssh://git@example.test/a@b:c"), "{name}");
    }
}

#[tokio::test]
async fn secrets_are_neither_in_the_environment_nor_in_proc() {
    if is_inner() {
        let added = [("OPENAI_API_KEY", "hidden-3"), ("DEPLOY_TOKEN", "on-purpose"), ("REMOVED", "")];
        let env = Env::new(added.into_iter().map(|(name, value)| (name.into(), value.into())).collect());
        assert_eq!(env.get("ANTHROPIC_API_KEY").unwrap(), "hidden-1");
        let script = format!("env; cat /proc/$PPID/environ /proc/{}/environ", std::process::id());
        let mut child = Command::new("bash", &env).args(["-c", &script]).spawn().await.unwrap();
        let seen = read_all(child.stdout.take().unwrap()).await;
        assert!(!seen.contains("hidden-") && !seen.contains("\nREMOVED="));
        assert!(seen.contains("DEPLOY_TOKEN=on-purpose\n") && seen.contains("PLAIN=seen\n"));
        assert_eq!(seen.contains("PLAIN=seen\0"), cfg!(target_os = "linux"));
        return;
    }
    let mut runtime = this_binary("environment::secrets_are_neither_in_the_environment_nor_in_proc");
    runtime.envs([("ANTHROPIC_API_KEY", "hidden-1"), ("DB_PASSWORD", "hidden-2"), ("PLAIN", "seen"), ("REMOVED", "x")]);
    let output = soon(runtime.output()).await.unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}
