//! The claude-agent-sdk front door.
