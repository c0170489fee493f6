//! Run a tool-using agent on any model.

fn main() {}
