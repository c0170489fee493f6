//! Methods on models and credentials.

use std::sync::Arc;

use snaffle_core::{
    CancellationToken, LoginChallenge, LoginChallengeParams, LoginCompleteParams, LoginLogoutParams,
    LoginProvidersParams, LoginProvidersResult, LoginResult, ModelListParams, ModelListResult, Result,
};

use super::until;
use crate::{Service, service::Agent};

impl Service {
    /// `model/list`
    pub async fn model_list(
        self: &Arc<Self>,
        params: ModelListParams,
        _: &CancellationToken,
    ) -> Result<ModelListResult> {
        Ok(ModelListResult { models: self.runtime.providers.list(&self.agent(params.options).await?.merged) })
    }

    /// `login/providers`
    pub async fn login_providers(
        self: &Arc<Self>,
        params: LoginProvidersParams,
        _: &CancellationToken,
    ) -> Result<LoginProvidersResult> {
        let Agent { merged, env, .. } = self.agent(params.options).await?;
        self.runtime.logins.providers(&merged, &env)
    }

    /// `login/challenge`
    pub async fn login_challenge(
        self: &Arc<Self>,
        mut params: LoginChallengeParams,
        _: &CancellationToken,
    ) -> Result<LoginChallenge> {
        let Agent { merged, env, .. } = self.agent(params.options.take()).await?;
        self.runtime.logins.challenge(&params, &merged, &env).await
    }

    /// `login/complete`
    pub async fn login_complete(
        self: &Arc<Self>,
        mut params: LoginCompleteParams,
        cancel: &CancellationToken,
    ) -> Result<LoginResult> {
        let Agent { merged, env, .. } = self.agent(params.options.take()).await?;
        until(cancel, self.runtime.logins.complete(&params, &merged, &env, &self.runtime.providers.http(&env)?)).await
    }

    /// `login/logout`
    pub async fn login_logout(
        self: &Arc<Self>,
        mut params: LoginLogoutParams,
        _: &CancellationToken,
    ) -> Result<LoginResult> {
        let Agent { merged, env, .. } = self.agent(params.options.take()).await?;
        self.runtime.logins.logout(&params, &merged, &env, &self.runtime.providers.http(&env)?).await
    }
}
