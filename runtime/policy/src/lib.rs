//! Permission rules and the shell command classifier.
