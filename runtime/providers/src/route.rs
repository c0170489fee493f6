//! Routes: who serves a model, at what address, over which wire.

use snaffle_core::{Env, Error, Options, Result, Wire, did_you_mean};
use snaffle_credentials::Credentials;

/// How a service departs from the plain form of its wire.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Dialect {
    Plain,
    /// Responses with a ChatGPT plan's token.
    ChatGpt,
    Vertex,
    Zai,
    DeepSeek,
    OpenRouter,
    Groq,
    Ollama,
}

/// What a route does without an API key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keyless {
    Refuse,
    Send,
    ChatGpt,
    Aws,
    Google,
}

/// A built-in provider, or one from the `providers` option.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    pub name: &'a str,
    pub wire: Wire,
    pub dialect: Dialect,
    /// Empty if it depends on a region, or must be given.
    pub base_url: &'a str,
    pub url_variables: &'a [&'a str],
    pub key_variables: &'a [&'a str],
    /// How its keys start, if that tells them from all others.
    pub key_prefix: Option<&'a str>,
    pub keyless: Keyless,
    /// Headers, and the variables that fill them.
    pub header_variables: &'a [(&'a str, &'a str)],
    /// How the ids that find this route start.
    pub id_prefixes: &'a [&'a str],
    /// Whether it serves other vendors' models, so that an id says nothing against it.
    pub multi_vendor: bool,
    pub recommended: Option<&'a str>,
    /// The user's definition, if it is theirs.
    pub custom: Option<&'a snaffle_core::Route>,
}

const ROW: Route<'static> = Route {
    name: "",
    wire: Wire::OpenaiChat,
    dialect: Dialect::Plain,
    base_url: "",
    url_variables: &[],
    key_variables: &[],
    key_prefix: None,
    keyless: Keyless::Refuse,
    header_variables: &[],
    id_prefixes: &[],
    multi_vendor: false,
    recommended: None,
    custom: None,
};

/// The one variable whose key goes in `Authorization` on the Anthropic wire.
pub(crate) const ANTHROPIC_AUTH_TOKEN: &str = "ANTHROPIC_AUTH_TOKEN";
/// The route for any server that speaks Chat Completions.
pub(crate) const COMPATIBLE: &str = "openai-compatible";

/// In the order in which they are tried when no model is named.
pub(crate) static BUILT_IN: [Route<'static>; 12] = [
    Route {
        name: "anthropic",
        wire: Wire::Anthropic,
        base_url: "https://api.anthropic.com",
        url_variables: &["ANTHROPIC_BASE_URL"],
        key_variables: &["ANTHROPIC_API_KEY", ANTHROPIC_AUTH_TOKEN],
        key_prefix: Some("sk-ant-"),
        id_prefixes: &["claude-"],
        recommended: Some("claude-opus-5"),
        ..ROW
    },
    Route {
        name: "openai",
        wire: Wire::OpenaiResponses,
        base_url: "https://api.openai.com/v1",
        url_variables: &["OPENAI_BASE_URL"],
        key_variables: &["OPENAI_API_KEY"],
        key_prefix: Some("sk-proj-"),
        header_variables: &[("openai-organization", "OPENAI_ORG_ID"), ("openai-project", "OPENAI_PROJECT_ID")],
        id_prefixes: &["gpt-", "chatgpt-", "codex-", "o1", "o3", "o4", "o5"],
        recommended: Some("gpt-5.6-terra"),
        ..ROW
    },
    Route {
        name: "codex",
        wire: Wire::OpenaiResponses,
        dialect: Dialect::ChatGpt,
        base_url: "https://api.openai.com/v1",
        keyless: Keyless::ChatGpt,
        recommended: Some("gpt-5.6-terra"),
        ..ROW
    },
    Route {
        name: "gemini",
        wire: Wire::Gemini,
        base_url: "https://generativelanguage.googleapis.com",
        url_variables: &["GOOGLE_GEMINI_BASE_URL"],
        key_variables: &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
        key_prefix: Some("AIza"),
        id_prefixes: &["gemini-"],
        recommended: Some("gemini-3.8-flash"),
        ..ROW
    },
    Route {
        name: "zai",
        dialect: Dialect::Zai,
        base_url: "https://api.z.ai/api/paas/v4",
        url_variables: &["ZAI_BASE_URL"],
        key_variables: &["ZAI_API_KEY", "ZHIPU_API_KEY"],
        id_prefixes: &["glm-"],
        recommended: Some("glm-5.3"),
        ..ROW
    },
    Route {
        name: "deepseek",
        dialect: Dialect::DeepSeek,
        base_url: "https://api.deepseek.com",
        url_variables: &["DEEPSEEK_BASE_URL"],
        key_variables: &["DEEPSEEK_API_KEY"],
        id_prefixes: &["deepseek-"],
        recommended: Some("deepseek-v4-pro"),
        ..ROW
    },
    Route {
        name: "openrouter",
        dialect: Dialect::OpenRouter,
        base_url: "https://openrouter.ai/api/v1",
        url_variables: &["OPENROUTER_BASE_URL"],
        key_variables: &["OPENROUTER_API_KEY"],
        key_prefix: Some("sk-or-"),
        multi_vendor: true,
        recommended: Some("openai/gpt-6.2-sol"),
        ..ROW
    },
    Route {
        name: "groq",
        dialect: Dialect::Groq,
        base_url: "https://api.groq.com/openai/v1",
        url_variables: &["GROQ_BASE_URL"],
        key_variables: &["GROQ_API_KEY"],
        key_prefix: Some("gsk_"),
        multi_vendor: true,
        recommended: Some("openai/gpt-oss-120b"),
        ..ROW
    },
    Route {
        name: "bedrock",
        wire: Wire::Bedrock,
        url_variables: &["AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL"],
        key_variables: &["AWS_BEARER_TOKEN_BEDROCK"],
        keyless: Keyless::Aws,
        id_prefixes: &["arn:aws", "us.", "eu.", "apac.", "global.", "anthropic.", "amazon."],
        multi_vendor: true,
        recommended: Some("global.anthropic.claude-opus-5"),
        ..ROW
    },
    Route {
        name: "vertex",
        wire: Wire::Gemini,
        dialect: Dialect::Vertex,
        url_variables: &["GOOGLE_VERTEX_BASE_URL"],
        keyless: Keyless::Google,
        multi_vendor: true,
        recommended: Some("gemini-3.8-flash"),
        ..ROW
    },
    Route {
        name: "ollama",
        dialect: Dialect::Ollama,
        base_url: "http://localhost:11434",
        url_variables: &["OLLAMA_HOST"],
        key_variables: &["OLLAMA_API_KEY"],
        keyless: Keyless::Send,
        multi_vendor: true,
        recommended: Some("gpt-oss:20b"),
        ..ROW
    },
    Route {
        name: COMPATIBLE,
        url_variables: &["OPENAI_COMPATIBLE_BASE_URL"],
        key_variables: &["OPENAI_COMPATIBLE_API_KEY"],
        keyless: Keyless::Send,
        multi_vendor: true,
        ..ROW
    },
];

/// The user's routes, which hide built-in ones of the same name, then the built-in ones.
pub(crate) fn all(options: &Options) -> impl Iterator<Item = Route<'_>> {
    let own = options.providers.iter().flatten().map(|(name, route)| Route {
        name,
        wire: route.wire,
        base_url: &route.base_url,
        keyless: match (route.wire, &route.api_key_env) {
            (Wire::Bedrock, None) => Keyless::Aws,
            (_, None) => Keyless::Send,
            (_, Some(_)) => Keyless::Refuse,
        },
        multi_vendor: true,
        recommended: route.model.as_deref(),
        custom: Some(route),
        ..ROW
    });
    let hidden = |route: &Route| options.providers.as_ref().is_some_and(|own| own.contains_key(route.name));
    own.chain(BUILT_IN.iter().copied().filter(move |route| !hidden(route)))
}

/// The route of this name, if there is one.
pub(crate) fn find<'a>(name: &str, options: &'a Options) -> Option<Route<'a>> {
    all(options).find(|route| route.name == name)
}

/// The route of this name, or an error that lists the choices.
pub(crate) fn named<'a>(name: &str, options: &'a Options) -> Result<Route<'a>> {
    find(name, options).ok_or_else(|| {
        let names: Vec<&str> = all(options).map(|route| route.name).collect();
        let nearest = did_you_mean(name, names.iter().copied());
        Error::config(format!(
            "there is no provider `{name}`.{nearest} Use one of {}, or define it under `providers`",
            names.join(", ")
        ))
    })
}

impl<'a> Route<'a> {
    /// The variables that may hold its key, in order.
    pub fn variables(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.key_variables.iter().copied().chain(self.custom.and_then(|route| route.api_key_env.as_deref()))
    }

    /// Whether the user has set it up: given it a key, signed in, or defined it to need neither.
    pub fn has_credential(&self, options: &Options, env: &Env) -> bool {
        self.custom.is_some_and(|route| route.api_key.is_some() || route.api_key_env.is_none())
            || self.variables().any(|name| env.get(name).is_some())
            || Credentials::new(options, env).has(self.name)
    }
}
