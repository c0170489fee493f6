//! The environment that commands get: the session's, without credentials.

use std::{
    collections::BTreeMap,
    ffi::{CStr, OsString, c_char},
};

use snaffle_core::Env;

/// Variables that hold or lead to a model provider's credential.
const PROVIDER_CREDENTIALS: &[&str] = &[
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_CUSTOM_HEADERS",
    "AWS_ACCESS_KEY_ID",
    "AWS_BEARER_TOKEN_BEDROCK",
    "AWS_CONTAINER_AUTHORIZATION_TOKEN",
    "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_SHARED_CREDENTIALS_FILE",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AZURE_OPENAI_API_KEY",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CODEX_API_KEY",
    "DEEPSEEK_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "GROQ_API_KEY",
    "OLLAMA_API_KEY",
    "OPENAI_API_KEY",
    "OPENAI_COMPATIBLE_API_KEY",
    "OPENROUTER_API_KEY",
    "SNAFFLE_API_KEY",
    "ZAI_API_KEY",
    "ZHIPU_API_KEY",
];

/// Words of a name that mark a secret.
const SECRET_WORDS: &[&str] =
    &["AUTH", "AUTHORIZATION", "BEARER", "COOKIE", "CREDS", "DSN", "HEADERS", "JWT", "KEYS", "PASS", "PAT", "WEBHOOK"];
/// The same, but also at the end of a longer word, as in `PGPASSWORD`.
const SECRET_ENDINGS: &[&str] =
    &["CREDENTIAL", "CREDENTIALS", "KEY", "PASSPHRASE", "PASSWD", "PASSWORD", "SECRET", "SECRETS", "TOKEN"];
/// How well-known kinds of token begin.
const SECRET_PREFIXES: &[&str] =
    &["AIza", "AKIA", "eyJ", "gho_", "ghp_", "ghs_", "github_pat_", "glpat-", "sk-", "sk_live_", "xoxb-", "xoxp-"];

/// Whether the variable is one that a model provider's credential is read from. Commands never get those.
pub fn is_provider_credential(name: &str) -> bool {
    PROVIDER_CREDENTIALS.contains(&name)
}

/// Whether a setting's name or value suggests a secret.
pub fn looks_secret(name: &str, value: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let is_secret = |word| SECRET_WORDS.contains(&word) || SECRET_ENDINGS.iter().any(|end| word.ends_with(end));
    name.split(|c: char| !c.is_ascii_alphabetic()).any(is_secret)
        || name.ends_with("_PWD")
        || (value.len() >= 20 && SECRET_PREFIXES.iter().any(|prefix| value.starts_with(prefix)))
        || value.contains("PRIVATE KEY-----")
        || value.to_ascii_lowercase().contains("password=")
        || has_login_in_url(value)
}

fn has_login_in_url(value: &str) -> bool {
    value.split("://").skip(1).any(|rest| {
        let authority = rest.split(['/', ' ']).next().unwrap_or(rest);
        // A long user name with no password is a token.
        authority.rsplit_once('@').is_some_and(|(login, _)| login.contains(':') || login.len() >= 20)
    })
}

/// The variables that a command gets: the inherited ones that do not look secret, and all that the program passed in
/// `env`, but never a provider's credential. An empty value in `env` removes a variable.
pub fn command_env(env: &Env) -> BTreeMap<OsString, OsString> {
    let mut variables: BTreeMap<_, _> = std::env::vars_os()
        .filter(|(name, value)| !is_withheld(&name.to_string_lossy(), &value.to_string_lossy()))
        .collect();
    for (name, value) in env.added() {
        if value.is_empty() || is_provider_credential(name) {
            variables.remove(&OsString::from(name));
        } else {
            variables.insert(name.into(), value.into());
        }
    }
    variables
}

fn is_withheld(name: &str, value: &str) -> bool {
    // CI systems put login headers in git's numbered settings, and git fails if only some of those are present.
    let is_git_setting = name == "GIT_CONFIG_COUNT" || name.starts_with("GIT_CONFIG_VALUE_");
    is_git_setting || is_provider_credential(name) || looks_secret(name, value)
}

/// Moves secrets to the heap and blanks the block that the kernel shows to other processes, so that a command cannot
/// read them from `/proc/<pid>/environ`. This process still finds them as before.
pub(crate) fn conceal_secrets() {
    unsafe extern "C" {
        static environ: *mut *mut c_char;
    }
    // SAFETY: `environ` is a null-terminated array of writable C strings, and `init` runs before any other thread.
    unsafe {
        let mut slot = environ;
        while !slot.is_null() && !(*slot).is_null() {
            let entry = CStr::from_ptr(*slot);
            if entry.to_string_lossy().split_once('=').is_some_and(|(name, value)| is_withheld(name, value)) {
                let (length, copy) = (entry.count_bytes(), entry.to_owned());
                slot.replace(copy.into_raw()).write_bytes(0, length);
            }
            slot = slot.add(1);
        }
    }
}
