//! What a repository deploys, as kustomize, Flux and Helm make it, and where each value of that is written.

mod align;
mod blame;
mod build;
mod flux;
mod helm;
mod object;
mod outcome;
mod release;
mod repository;
mod source_ignore;
mod sources;
mod tree;
mod variables;
mod workspace;

pub use blame::Clue;
pub use helm::{local_charts, render_chart};
pub use object::{Deployed, Rendering};
pub use outcome::{Obstacle, Outcome, Trouble};
pub use release::{ChartPlace, HelmRelease, RemoteChart, inline_values, releases};
pub use repository::render_kustomizations;
pub use sources::{WORDS, is_instruction};
pub use workspace::Workspace;
