//! The one error type that crosses crates, in the form in which it reaches programs.

use std::{fmt, ops::Deref, time::Duration};

use crate::{ErrorCode, ErrorInfo, ProviderErrorKind};

/// A result whose error can be sent to a client.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error with a class. Its message names the cause and the fix, and never holds a secret.
#[derive(Debug, Clone, PartialEq)]
pub struct Error(Box<ErrorInfo>);

impl Error {
    /// An error of any class.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        ErrorInfo { code, message: message.into(), kind: None, status: None, retry_after: None }.into()
    }

    /// A wrong or missing option, config file or credential.
    pub fn config(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::ConfigError, message)
    }

    /// A malformed request.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidRequest, message)
    }

    /// A session that could not be read or written.
    pub fn store(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::StoreError, message)
    }

    /// A failed model request.
    pub fn provider(kind: ProviderErrorKind, message: impl Into<String>) -> Self {
        let mut error = Self::new(ErrorCode::ProviderError, message);
        error.0.kind = Some(kind);
        error
    }

    /// A request that was given up.
    pub fn cancelled() -> Self {
        Self::new(ErrorCode::Cancelled, "the request was cancelled")
    }

    /// Adds the HTTP status.
    pub fn with_status(mut self, status: u16) -> Self {
        self.0.status = Some(status.into());
        self
    }

    /// Adds the wait that the service asked for.
    pub fn with_retry_after(mut self, wait: Option<Duration>) -> Self {
        self.0.retry_after = wait.map(|wait| wait.as_secs_f64());
        self
    }

    /// Puts what was being done in front of the message.
    pub fn context(mut self, doing: impl fmt::Display) -> Self {
        self.0.message = format!("{doing}: {}", self.0.message);
        self
    }

    /// Whether sending the same model request again could succeed.
    pub fn is_retryable(&self) -> bool {
        use ProviderErrorKind::{Network, Overloaded, RateLimit, Server, Timeout};
        matches!(self.kind, Some(RateLimit | Overloaded | Server | Network | Timeout))
    }
}

impl Deref for Error {
    type Target = ErrorInfo;

    fn deref(&self) -> &ErrorInfo {
        &self.0
    }
}

impl From<ErrorInfo> for Error {
    fn from(info: ErrorInfo) -> Self {
        Self(Box::new(info))
    }
}

impl From<Error> for ErrorInfo {
    fn from(error: Error) -> Self {
        *error.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
