//! What a failed check says.

use super::{Check, Place};
use crate::{
    kcl::expr::{Expr, Loop, Node},
    model::Types,
};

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
        let text = if self.path.is_empty() { text.to_owned() } else { format!("{}: {text}", self.path) };
        let shown = match evidence {
            Evidence::Measure(measure) => Some((", got {}", measure)),
            _ if self.is_secret => None,
            Evidence::Parts(parts) => Some((", got {}", parts)),
            Evidence::Value(types) => match types & self.types() {
                Types::STRING => Some((", got '{}'", self.expr.bare())),
                types => (!types.overlaps(Types::ARRAY | Types::OBJECT)).then(|| (", got {}", self.expr.bare())),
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

impl Check {
    /// The check for all the values of a loop. A message that names the loop's variables keeps its own way to them.
    pub(super) fn within(&mut self, mut each: Loop, quantified: Expr) {
        if !matches!(self.message.node(), Node::Str(_)) {
            if self.search.is_empty() {
                each.filter = each.filter.and(!self.condition.clone());
            }
            self.search.insert(0, each);
        }
        self.condition = quantified;
    }

    /// KCL evaluates a message whenever the guard holds. So where finding the offender takes a loop, the guard is
    /// the failure itself.
    pub fn with_lazy_message(self) -> Self {
        let message = match self.message.node() {
            _ if !self.search.is_empty() => Expr::from(Node::Collect(self.search, self.message)).index(0),
            Node::Method(_, _, shown) if shown.iter().any(|one| matches!(one.node(), Node::Collect(..))) => {
                self.message
            }
            _ => return self,
        };
        Self { condition: false.into(), guard: self.guard.and(!self.condition), message, search: Vec::new(), ..self }
    }
}
