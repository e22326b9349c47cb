//! Compares what the server makes of an object before and after, to find the defaults that differ.

use serde_json::Value;

use super::actions::is_unknown;
use crate::base::path::{FieldPath, Segment};

#[derive(Default)]
pub struct Differences {
    /// The old default of each absent field that would now get another, or none.
    pub old: Vec<(FieldPath<'static>, Value)>,
    /// The absent fields that had no default and now have one. Nothing can be written to keep those absent.
    pub new: Vec<(FieldPath<'static>, Value)>,
}

impl Differences {
    /// `before` and `after` are the written value with the old defaults, and with the new ones.
    pub fn gather(&mut self, written: &Value, before: &Value, after: &Value, at: &FieldPath<'static>) {
        match (written, before, after) {
            _ if is_unknown(written) => {}
            (Value::Object(written), Value::Object(before), Value::Object(after)) => {
                let is_absent = |name: &str| written.get(name).is_none_or(Value::is_null);
                for (name, old) in before {
                    let path = at.child(name.clone());
                    match after.get(name) {
                        Some(new) if !is_absent(name) => self.gather(&written[name], old, new, &path),
                        new if is_absent(name) && new != Some(old) => self.old.push((path, old.clone())),
                        _ => {}
                    }
                }
                let added = after.iter().filter(|(name, _)| is_absent(name) && !before.contains_key(*name));
                self.new.extend(added.map(|(name, value)| (at.child(name.clone()), value.clone())));
            }
            (Value::Array(written), Value::Array(before), Value::Array(after)) => {
                for (index, (item, (old, new))) in written.iter().zip(before.iter().zip(after)).enumerate() {
                    self.gather(item, old, new, &at.child(Segment::Index(index)));
                }
            }
            _ => {}
        }
    }
}
