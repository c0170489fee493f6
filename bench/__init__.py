"""Measures the harness's own cost against a scripted model. Run it with `cargo xtask bench`."""
