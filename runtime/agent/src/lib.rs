//! The inbox and the agent loop.
