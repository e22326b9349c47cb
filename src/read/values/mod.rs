//! `--values`: what a user may give a Helm chart.

mod chart;
mod infer;
mod relax;

pub use chart::read;
