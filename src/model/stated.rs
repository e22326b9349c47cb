//! The first of a model's three stages. `overlay::Amended` and `kcl::Lowered` are the others.

use std::ops::{Deref, DerefMut};

use super::Model;

/// A model as its sources state it, without the server's rules. Nothing is validated or generated from it directly.
#[derive(Debug, Clone, Default)]
pub struct Stated(pub Model);

impl Deref for Stated {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.0
    }
}

impl DerefMut for Stated {
    fn deref_mut(&mut self) -> &mut Model {
        &mut self.0
    }
}
