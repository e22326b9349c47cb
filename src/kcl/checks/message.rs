//! What a failed check says.

use super::{
    check::{Check, CheckList},
    place::Place,
};
use crate::{kcl::expr::Expr, model::Types};

/// What a message shows of the offending value.
pub enum Evidence {
    Nothing,
    /// The value, if it has one of these types and none of them is a list or an object.
    Value(Types),
    /// Something that gives no secret away, such as a count or a type.
    Measure(Expr),
    /// Parts of the value.
    Parts(Expr),
}

impl Place<'_> {
    /// `text` with the path before it and the evidence after it.
    pub fn message(&self, text: &str, evidence: Evidence) -> Expr {
        let text = if self.path.is_empty() { text.to_owned() } else { format!("{:#}: {text}", self.path) };
        let shown = match evidence {
            Evidence::Measure(measure) => Some((", got {}", measure)),
            _ if self.is_secret => None,
            Evidence::Parts(parts) => Some((", got {}", parts)),
            Evidence::Value(types) => match types & self.types() {
                Types::STRING => Some((", got '{}'", self.expr.bare())),
                types => (!types.intersects(Types::ARRAY | Types::OBJECT)).then(|| (", got {}", self.expr.bare())),
            },
            Evidence::Nothing => None,
        };
        let key = self.key.clone().map(|key| (", under the key '{}'", key));
        let (slots, values): (String, Vec<Expr>) = shown.into_iter().chain(key).unzip();
        if values.is_empty() {
            return text.as_str().into();
        }
        Expr::from((text.replace('{', "{{").replace('}', "}}") + &slots).as_str()).method("format", values)
    }
}

impl CheckList {
    pub fn check(condition: Expr, at: &Place, keyword: &str, text: &str) -> Self {
        Self::showing(Evidence::Nothing, condition, at, keyword, text)
    }

    pub fn showing(evidence: Evidence, condition: Expr, at: &Place, keyword: &str, text: &str) -> Self {
        if condition.is(true) {
            return Self::default();
        }
        Self::of(Check::new(condition, at.subject(keyword), text.to_owned(), at.message(text, evidence)))
    }
}
