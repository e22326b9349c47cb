//! Builds a JSON value from the events of each YAML document.

use serde_json::{Map, Value};

use super::{
    aliases::Expanded,
    fault::Fault,
    scalars::{self, Yaml},
};
use crate::document::event::{EventKind, Scalar, Style};

pub struct Documents {
    /// An empty document is null.
    pub values: Vec<Value>,
    /// Whether some mapping has a key twice. The last value is the one that is kept.
    pub repeats_keys: bool,
}

pub fn read(text: &str, version: Yaml) -> Result<Documents, Fault> {
    let mut builder = Builder { events: Expanded::new(text)?, version, repeats_keys: false };
    let values = builder.items()?;
    Ok(Documents { values, repeats_keys: builder.repeats_keys })
}

/// Its recursion is bounded, since the events end with a fault at the limit on nesting.
struct Builder<'t> {
    events: Expanded<'t>,
    version: Yaml,
    repeats_keys: bool,
}

impl Builder<'_> {
    /// `None` at the end of the enclosing collection, or of the text.
    fn value(&mut self) -> Result<Option<Value>, Fault> {
        Ok(Some(match self.events.next_event()? {
            Some(EventKind::Scalar(scalar)) => {
                self.require_no_question_mark(&scalar)?;
                scalars::resolve(scalar, self.version).map_err(|message| self.fault(message))?
            }
            Some(EventKind::SequenceStart) => Value::Array(self.items()?),
            Some(EventKind::MappingStart) => Value::Object(self.mapping()?),
            Some(EventKind::CollectionEnd | EventKind::Alias(_)) | None => return Ok(None),
        }))
    }

    fn items(&mut self) -> Result<Vec<Value>, Fault> {
        let mut items = Vec::new();
        while let Some(item) = self.value()? {
            items.push(item);
        }
        Ok(items)
    }

    /// go-yaml ends a bare scalar at a `?` inside brackets, and then fails.
    fn require_no_question_mark(&self, scalar: &Scalar) -> Result<(), Fault> {
        if self.version == Yaml::Kubectl
            && scalar.is_in_brackets
            && scalar.style == Style::Plain
            && scalar.text.contains('?')
        {
            return Err(self.fault("kubectl cannot read a ? inside [] or {} unless the text is in quotes"));
        }
        Ok(())
    }

    /// `None` at the end of the mapping.
    fn key(&mut self) -> Result<Option<Scalar>, Fault> {
        match self.events.next_event()? {
            Some(EventKind::Scalar(key)) if is_bare(&key) && scalars::is_null(&key.text) => {
                Err(self.fault("a key cannot be null, so put it in quotes"))
            }
            Some(EventKind::Scalar(mut key)) => {
                self.require_no_question_mark(&key)?;
                if self.version == Yaml::Kubectl && is_bare(&key) {
                    key.text = scalars::respelled_key(&key.text).unwrap_or(key.text);
                }
                Ok(Some(key))
            }
            Some(EventKind::SequenceStart | EventKind::MappingStart) => {
                Err(self.fault("a key cannot be a list or a mapping"))
            }
            Some(EventKind::CollectionEnd | EventKind::Alias(_)) | None => Ok(None),
        }
    }

    fn mapping(&mut self) -> Result<Map<String, Value>, Fault> {
        let mut mapping = Map::new();
        let mut merged = Vec::new();
        while let Some(key) = self.key()? {
            let key_offset = self.events.offset;
            let value = self.value()?.unwrap_or_default();
            if is_merge_key(&key) {
                let not_a_mapping = || Fault::syntax(key_offset, "<< takes a mapping or a list of mappings");
                let start = merged.len();
                if value.is_null() && self.version == Yaml::Kubectl {
                    return Err(not_a_mapping());
                }
                gather_merged(value, &mut merged).ok_or_else(not_a_mapping)?;
                // Unlike the standard, kubectl lets merged keys replace those that stand before the `<<`.
                for (key, value) in merged[start..].iter().rev().filter(|_| self.version != Yaml::V1_2) {
                    mapping.get_mut(key).into_iter().for_each(|own| *own = value.clone());
                }
            } else if mapping.insert(key.text, value).is_some() {
                self.repeats_keys = true;
            }
        }
        for (key, value) in merged {
            mapping.entry(key).or_insert(value);
        }
        Ok(mapping)
    }

    fn fault(&self, message: &'static str) -> Fault {
        Fault::syntax(self.events.offset, message)
    }
}

fn is_bare(scalar: &Scalar) -> bool {
    scalar.style == Style::Plain && scalar.tag.is_none()
}

/// See <https://yaml.org/type/merge.html>.
fn is_merge_key(key: &Scalar) -> bool {
    key.text == "<<" && (is_bare(key) || key.tag.as_deref() == Some("tag:yaml.org,2002:merge"))
}

/// Adds the entries that the value of a merge key stands for. `None` if that value cannot be merged.
fn gather_merged(value: Value, entries: &mut Vec<(String, Value)>) -> Option<()> {
    match value {
        Value::Object(mapping) => entries.extend(mapping),
        Value::Array(items) => items.into_iter().try_for_each(|item| gather_merged(item, entries))?,
        Value::Null => {}
        _ => return None,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::document::yaml::Problem;

    fn first(text: &str, version: Yaml) -> Value {
        read(text, version).unwrap_or_else(|fault| panic!("{text}: {fault}")).values.remove(0)
    }

    fn fault(text: &str) -> Fault {
        read(text, Yaml::V1_1).err().unwrap_or_else(|| panic!("{text} was read"))
    }

    #[test]
    fn scalars_are_typed_by_the_version() {
        let text = "[on, tRUE, True, 0644, 09, 0x1F, 1_000, 1e3, ~, '1', !!str 1, !!int '1', .Inf, 1.2.3, 1.10]";
        let common = json!([31, 1000, 1000.0, null, "1", "1", 1, ".inf", "1.2.3", 1.1]);
        for (version, start) in
            [(Yaml::V1_1, json!([true, "tRUE", true, 420, 9])), (Yaml::V1_2, json!(["on", "tRUE", true, 644.0, 9.0]))]
        {
            let expected = [start.as_array().unwrap().clone(), common.as_array().unwrap().clone()].concat();
            assert_eq!(first(text, version), Value::Array(expected));
        }
        assert_eq!(first("[1.10, on, ~]", Yaml::Untyped), json!(["1.10", "on", null]));
    }

    #[test]
    fn kubectl_types_keys_too() {
        let keys = first("{on: 1, 'off': 2, 010: 3, 1.50: 4, 1000000.0: 5, 1.2.3: 6}", Yaml::Kubectl);
        assert_eq!(keys, json!({"true": 1, "off": 2, "8": 3, "1.5": 4, "1e+06": 5, "1.2.3": 6}));
        assert!(["[a?b]", "a: .inf", "<<: null"].iter().all(|text| read(text, Yaml::Kubectl).is_err()));
        assert_eq!(first("- a?b\n- !Ref 5\n- 1e999", Yaml::Kubectl), json!(["a?b", "5", "1e999"]));
    }

    #[test]
    fn keys_are_merged_by_the_version_and_the_last_of_a_repeated_key_is_kept() {
        let text = "- &a {x: 1, z: 1}\n- &b {x: 2, z: 2, w: 2}\n- {x: 3, <<: [*a, *b], w: 3}";
        assert_eq!(first(text, Yaml::V1_1)[2].to_string(), r#"{"x":1,"w":3,"z":1}"#);
        assert_eq!(first(text, Yaml::V1_2)[2].to_string(), r#"{"x":3,"w":3,"z":1}"#);
        let repeated = read("{a: 1, b: 2, a: 3, c: 4}", Yaml::V1_1).unwrap();
        assert_eq!((repeated.values[0].to_string().as_str(), repeated.repeats_keys), (r#"{"a":3,"b":2,"c":4}"#, true));
    }

    #[test]
    fn texts_on_which_the_parser_would_panic_are_read_or_refused() {
        assert_eq!(first("a: |\n  x", Yaml::V1_1), json!({"a": "x\n"}));
        assert_eq!(fault("a: \"x\\").offset, 3);
        for text in ["[é, !a, b]", "[é, !<a>, b]", "{é: !!str,}"] {
            assert_eq!(fault(text).offset, 5, "{text}");
        }
        let harmless = "- '!a,'\n- [b !c, d]\n- !<tag:yaml.org,2002:str> 1 # !e,";
        assert_eq!(first(harmless, Yaml::V1_1), json!(["!a,", ["b !c", "d"], "1"]));
    }

    #[test]
    fn a_surrogate_pair_is_a_character_only_in_double_quotes() {
        let pair = r"\ud83d\ude00";
        let text = format!("- '{pair}' # {pair}\n- \"{pair}\\\\{pair}\"\n- {pair}");
        assert_eq!(first(&text, Yaml::V1_2), json!([pair, "😀\\😀", pair]));
        let faulty = format!("[\"{pair}\", !a, b]");
        assert_eq!(&faulty[fault(&faulty).offset..], "!a, b]");
        let faulty = format!("[\"{pair}\", @]");
        assert_eq!(&faulty[fault(&faulty).offset..], "@]");
    }

    #[test]
    fn a_fault_points_at_its_cause() {
        for (text, rest, message) in [
            ("é: a\u{1}b", "\u{1}b", "control characters"),
            ("a:\n\tb: 1", "\tb: 1", "tab"),
            ("a: [1, 2\n\n", "[1, 2\n\n", "expected ',' or ']'"),
            ("a: 1\nb\nc: 2", "b\nc: 2", "expected ':'"),
            ("a: &x [*x]", "*x]", "no anchor"),
            ("a: &x 1\n---\nb: *x", "*x", "no anchor"),
            ("a: 1\n\u{feff}b: {{ c }}", "{ c }}", "a key cannot be"),
        ] {
            let fault = fault(text);
            assert_eq!(&text[fault.offset..], rest);
            assert!(fault.to_string().contains(message), "{text}: {fault}");
        }
    }

    #[test]
    fn aliases_cannot_nest_a_value_past_the_limit() {
        let nested = |inner: &str| format!("{}{inner}{}", "[".repeat(100), "]".repeat(100));
        let text = format!("- &a {}\n- {}", nested("1"), nested("*a"));
        assert!(matches!(fault(&text).problem, Problem::Limit(_)));
    }
}
