//! `snaffle login`, `logout` and `models`.

use snaffle_core::{
    Error, ErrorCode, LoginChallengeParams, LoginCompleteParams, LoginLogoutParams, LoginProvider,
    LoginProvidersParams, ModelInfo, ModelListParams, Result,
};
use snaffle_server::Runtime;

use crate::{
    client::Client,
    flags::PlaceFlags,
    terminal::{print_json, print_table, read_secret, say},
};

#[derive(clap::Args)]
pub struct LoginArgs {
    /// Which login. Without one, they are listed. A key can be piped in
    #[arg(value_name = "PROVIDER")]
    login: Option<String>,
    #[command(flatten)]
    flags: PlaceFlags,
}

#[derive(clap::Args)]
pub struct LogoutArgs {
    #[arg(value_name = "PROVIDER")]
    login: String,
    #[command(flatten)]
    flags: PlaceFlags,
}

#[derive(clap::Args)]
pub struct ModelsArgs {
    /// Only those whose `provider/id` holds this text
    filter: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: PlaceFlags,
}

pub async fn login(runtime: &Runtime, LoginArgs { login, flags }: LoginArgs) -> Result<()> {
    let (client, _) = Client::new(runtime, *flags.options);
    let (service, never) = (&client.service, &client.never);
    let Some(provider) = login else {
        let logins =
            service.login_providers(LoginProvidersParams { options: client.options() }, never).await?.providers;
        let row = |login: LoginProvider| {
            let state = if login.logged_in { "logged in".into() } else { login.reason.unwrap_or_default() };
            [login.id, login.name, state]
        };
        return print_table(["PROVIDER", "NAME", ""], logins.into_iter().map(row));
    };
    let challenge =
        service.login_challenge(LoginChallengeParams { options: client.options(), provider }, never).await?;
    say(&format!("Open {}", challenge.auth_url));
    let value = tokio::task::block_in_place(|| read_secret(&challenge.prompt_message));
    let value = value.map_err(|error| Error::new(ErrorCode::LoginError, format!("cannot read the answer: {error}")))?;
    let params =
        LoginCompleteParams { options: client.options(), challenge_id: challenge.id, value: value.trim().into() };
    let done = service.login_complete(params, never).await?;
    say(&format!("Logged in to {}. The credential is in {}.", done.provider, done.path));
    Ok(())
}

pub async fn logout(runtime: &Runtime, LogoutArgs { login, flags }: LogoutArgs) -> Result<()> {
    let (client, _) = Client::new(runtime, *flags.options);
    let done = client
        .service
        .login_logout(LoginLogoutParams { options: client.options(), provider: login }, &client.never)
        .await?;
    say(&format!("{} has no credential for {} now.", done.path, done.provider));
    Ok(())
}

pub async fn models(runtime: &Runtime, ModelsArgs { filter, json, flags }: ModelsArgs) -> Result<()> {
    let provider = flags.options.provider.clone();
    let (client, _) = Client::new(runtime, *flags.options);
    let mut models =
        client.service.model_list(ModelListParams { options: client.options() }, &client.never).await?.models;
    let name = |model: &ModelInfo| format!("{}/{}", model.provider, model.id);
    models.retain(|model| provider.as_ref().is_none_or(|provider| *provider == model.provider));
    models.retain(|model| filter.as_ref().is_none_or(|text| name(model).contains(&text.to_lowercase())));
    if json {
        return print_json(&models);
    }
    let row = |model: &ModelInfo| {
        let [window, output] =
            [model.context_window, model.max_output_tokens].map(|tokens| tokens.map(|n| n.to_string()));
        let (price_in, price_out) =
            model.price.as_ref().map(|price| (price.input.to_string(), price.output.to_string())).unzip();
        [Some(name(model)), window, output, price_in, price_out].map(|cell| cell.unwrap_or("-".into()))
    };
    print_table(["MODEL", "WINDOW", "OUTPUT", "$/M IN", "$/M OUT"], models.iter().map(row))
}
