//! The JSON-RPC front door, and the wiring of the runtime from options.
