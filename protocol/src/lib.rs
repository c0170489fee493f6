//! The wire types of the snaffle protocol.
