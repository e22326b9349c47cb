//! `cluster:`: a live API server, reached as kubectl reaches it.

mod connection;
mod documents;
mod kubeconfig;
mod plugin;

pub use documents::fetch;
