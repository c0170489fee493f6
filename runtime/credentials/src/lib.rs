//! Provider credentials and login.
