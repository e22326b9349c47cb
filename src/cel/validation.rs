//! The environment of a rule in `x-kubernetes-validations`.

use super::{environment::Environment, types::Type};

/// The value that the rule validates.
pub const SELF: &str = "self";
/// The same value before an update.
pub const OLD_SELF: &str = "oldSelf";

impl<'m> Environment<'m> {
    /// Declares `self`, and then `oldSelf`.
    pub fn for_validation(self_type: Type<'m>, old_self_type: Type<'m>) -> Self {
        Self::default().with(SELF, self_type).with(OLD_SELF, old_self_type)
    }
}
