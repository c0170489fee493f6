//! The ways to log in, as data.

use snaffle_core::{Options, Result, did_you_mean};

use crate::{chatgpt, oauth::login_error};

/// One way to log in.
#[derive(Debug, Clone, Copy)]
pub(super) struct Login<'a> {
    pub id: &'a str,
    pub name: &'a str,
    /// The route that it serves.
    pub route: &'a str,
    pub method: Method,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Method {
    /// The user pastes a key, from this page if there is one.
    Key(&'static str),
    Chatgpt,
    OpenRouter,
    /// It cannot be used, for this reason.
    Unavailable(&'static str),
}

const fn key<'a>(id: &'a str, name: &'a str, page: &'static str) -> Login<'a> {
    Login { id, name, route: id, method: Method::Key(page) }
}

const BUILT_IN: &[Login] = &[
    key("anthropic", "Anthropic API key", "https://platform.claude.com/settings/keys"),
    key("openai", "OpenAI API key", "https://platform.openai.com/api-keys"),
    Login { id: chatgpt::ROUTE, name: "Continue with ChatGPT", route: chatgpt::ROUTE, method: Method::Chatgpt },
    key("gemini", "Gemini API key", "https://aistudio.google.com/apikey"),
    key("bedrock", "Amazon Bedrock API key", "https://console.aws.amazon.com/bedrock/home#/api-keys"),
    key("zai", "Z.AI API key", "https://z.ai/manage-apikey/apikey-list"),
    key("deepseek", "DeepSeek API key", "https://platform.deepseek.com/api_keys"),
    Login { id: "openrouter", name: "OpenRouter", route: "openrouter", method: Method::OpenRouter },
    key("groq", "Groq API key", "https://console.groq.com/keys"),
    key("ollama", "Ollama cloud API key", "https://ollama.com/settings/keys"),
    key("openai-compatible", "API key of an OpenAI-compatible server", ""),
    Login {
        id: "vertex",
        name: "Google Vertex AI",
        route: "vertex",
        method: Method::Unavailable(
            "Vertex AI uses Google's own credentials. Run `gcloud auth application-default login`.",
        ),
    },
    Login {
        id: "claude-subscription",
        name: "Claude subscription",
        route: "anthropic",
        method: Method::Unavailable(
            "Anthropic's terms do not let other products use a Claude subscription. \
             Log in to `anthropic` with an API key, or use Bedrock or Vertex AI.",
        ),
    },
];

/// The built-in logins, then a key for each of the user's own routes.
pub(super) fn all(options: &Options) -> impl Iterator<Item = Login<'_>> {
    let routes = options.providers.iter().flat_map(|routes| routes.keys());
    let own = routes.filter(|name| BUILT_IN.iter().all(|login| login.id != *name));
    BUILT_IN.iter().copied().chain(own.map(|name| key(name, name, "")))
}

/// The usable login with this id.
pub(super) fn find<'a>(id: &str, options: &'a Options) -> Result<Login<'a>> {
    let login = all(options).find(|login| login.id == id).ok_or_else(|| {
        let nearest = did_you_mean(id, all(options).map(|login| login.id));
        login_error(format!("There is no login named `{}`.{nearest}", id.escape_debug()))
    })?;
    match login.method {
        Method::Unavailable(reason) => Err(login_error(format!("The `{id}` login is not available. {reason}"))),
        _ => Ok(login),
    }
}
