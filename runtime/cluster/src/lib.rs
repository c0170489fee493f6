//! Sessions on Temporal workers and PostgreSQL.
