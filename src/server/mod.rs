//! What the API server does with an object beyond checking it against its schema: defaults, the rules for updates,
//! admission, the checks on CRDs, and warnings.

mod cluster;
mod crd;
mod defaults;
mod matching;
mod merge;
mod pod_security;
mod pods;
mod policy;
mod remark;
mod request;
mod stored;
mod updates;
mod warnings;

pub use cluster::{Cluster, WORDS, is_part_of_admission, parameter_kinds};
pub use crd::{is_read_leniently, judge_crd};
pub use defaults::{constant_defaults, pull_policy};
pub use merge::prepare_update;
pub use pod_security::PodSecurity;
pub use pods::as_validated;
pub use remark::{At, Level, Remark};
pub use request::Request;
pub use updates::{UpdateLimit, update_limit};
