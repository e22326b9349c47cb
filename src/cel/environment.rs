//! The variables that an expression may read.

use super::types::Type;

/// The global variables of an expression, with their types.
///
/// A tree refers to a variable by its position here, so whoever runs the tree gives the values in the same order.
#[derive(Debug, Default)]
pub struct Environment<'m> {
    variables: Vec<(&'static str, Type<'m>)>,
}

impl<'m> Environment<'m> {
    /// Declares one more variable.
    pub fn with(mut self, name: &'static str, ty: Type<'m>) -> Self {
        self.variables.push((name, ty));
        self
    }

    /// The position and the type of a variable.
    pub(super) fn find(&self, name: &str) -> Option<(usize, Type<'m>)> {
        let position = self.variables.iter().position(|(declared, _)| *declared == name)?;
        Some((position, self.variables[position].1))
    }
}
