//! ValidatingAdmissionPolicies: <https://kubernetes.io/docs/reference/access-authn-authz/validating-admission-policy/>

mod compile;
mod run;

pub use compile::of_expressions;
pub use run::{Policy, Verdict};
