//! Model providers: wire formats, routes and the catalogue.
