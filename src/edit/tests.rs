//! Edits of untidy texts, at random and by hand.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Edit, at_path, editor::rewrite, line_break};
use crate::{
    base::path::{FieldPath, Segment},
    document,
};

/// Writes YAML in mixed styles, and notes the path and the bytes of each scalar.
struct Untidy {
    rng: Rng,
    text: String,
    line_break: &'static str,
    scalars: Vec<(FieldPath<'static>, std::ops::Range<usize>)>,
    mappings: Vec<FieldPath<'static>>,
}

impl Untidy {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let line_break = ["\n", "\r\n"][rng.usize(..2)];
        let text = ["", "# Head é\n", "--- # Start\n"][rng.usize(..3)].replace('\n', line_break);
        let mut untidy = Self { rng, text, line_break, scalars: Vec::new(), mappings: Vec::new() };
        untidy.block_mapping(&FieldPath::of([Segment::Index(0)]), 0, false);
        if untidy.rng.bool() {
            untidy.text.truncate(untidy.text.trim_end().len());
        }
        untidy
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn end_line(&mut self) {
        let ending = self.pick(&["\n", "\n", "\n", "  \n", "   # why: é\n", "\n\n", "\n# Left\n"]);
        self.text += &ending.replace('\n', self.line_break);
    }

    fn scalar(&mut self, path: FieldPath<'static>) {
        let (before, scalar) =
            (self.pick(&["", "", "", "&x "]), self.pick(&["a", "7", "'it''s # no'", "\"é\\n\"", "no", "~"]));
        self.text += before;
        self.scalars.push((path, self.text.len()..self.text.len() + scalar.len()));
        self.text += scalar;
    }

    fn flow(&mut self, path: FieldPath<'static>, depth: usize) {
        if depth == 0 || self.rng.bool() {
            return self.scalar(path);
        }
        let (space, is_mapping) = (self.pick(&["", " "]), self.rng.bool());
        self.text += &format!("{}{space}", if is_mapping { '{' } else { '[' });
        for index in 0..self.rng.usize(1..3) {
            self.text += if index > 0 { ", " } else { "" };
            if is_mapping {
                self.text += &format!("f{index}: ");
            }
            self.flow(
                if is_mapping { path.child(format!("f{index}")) } else { path.child(Segment::Index(index)) },
                depth - 1,
            );
        }
        self.text += &format!("{space}{}", if is_mapping { '}' } else { ']' });
        self.mappings.extend(is_mapping.then_some(path));
    }

    fn block_mapping(&mut self, path: &FieldPath<'static>, indent: usize, follows_dash: bool) {
        self.mappings.push(path.clone());
        for index in 0..self.rng.usize(1..4) {
            let quote = self.pick(&["", "", "\"", "'"]);
            self.text +=
                &format!("{:1$}{quote}k{index}{quote}:", "", if follows_dash && index == 0 { 0 } else { indent });
            let (inner, step) = (path.child(format!("k{index}")), self.rng.usize(1..5));
            match self.rng.u8(..if path.0.len() < 5 { 6 } else { 3 }) {
                0 => self.text += &format!(" |{0}{1:2$}# Text{0}", self.line_break, "", indent + step),
                1 | 2 => {
                    self.text += &" ".repeat(step);
                    self.flow(inner, 2);
                    self.end_line();
                }
                3 | 4 => {
                    self.end_line();
                    self.block_mapping(&inner, indent + step, false);
                }
                _ => {
                    self.end_line();
                    for item in 0..self.rng.usize(1..3) {
                        self.text += &format!("{:1$}- ", "", indent + step - 1);
                        self.block_mapping(&inner.child(Segment::Index(item)), indent + step + 1, true);
                    }
                }
            }
        }
    }
}

fn read(text: &str) -> Value {
    json!([document::parse_first(&"a".into(), text).unwrap_or_else(|error| panic!("{error}\n{text}"))])
}

#[test]
fn setting_one_value_leaves_all_other_bytes_alone() {
    let values =
        [json!("apps/v1"), json!("off"), json!("a, b: 'c' # \"d\"\n\u{85}"), json!(""), json!(-1), json!(null)];
    let mut tried = 0;
    for seed in 0..2_000 {
        let Untidy { mut rng, text, scalars, line_break, .. } = Untidy::new(seed);
        let Some((path, bytes)) = rng.choice(scalars) else { continue };
        let edit = Edit::Set { path, value: values[rng.usize(..values.len())].clone() };
        let edited =
            rewrite(&text, None, std::slice::from_ref(&edit), line_break).unwrap_or_else(|| panic!("{edit:?}\n{text}"));
        assert!(edited.starts_with(&text[..bytes.start]) && edited.ends_with(&text[bytes.end..]), "{text}\n{edited}");
        let mut intended = read(&text);
        edit.apply(&mut intended);
        assert_eq!(read(&edited), intended);
        tried += 1;
    }
    assert!(tried > 1_000);
}

#[test]
fn fields_can_be_added_moved_and_removed_in_any_style() {
    for seed in 0..3_000 {
        let Untidy { mut rng, text, mappings, .. } = Untidy::new(seed);
        let (mapping, before) = (rng.choice(&mappings).unwrap(), read(&text));
        let own = at_path(&before, &mapping.0).unwrap().as_object().unwrap();
        let field = mapping.child(rng.choice(Vec::from_iter(own.keys())).unwrap().clone());
        let new = |path| mapping.join(&FieldPath::parse(path).unwrap());
        let edits = match rng.u8(..4) {
            0 => vec![Edit::Set { path: new("new.inner"), value: json!({"a": [1, "no"]}) }],
            1 => vec![Edit::Remove { path: field }],
            2 => vec![Edit::Move { from: field, to: new("new.inner") }],
            _ => {
                vec![Edit::Set { path: new("new.a"), value: json!(1) }, Edit::Move { from: field, to: new("new.b.c") }]
            }
        };
        let edited = rewrite(&text, None, &edits, line_break(&text)).unwrap_or_else(|| panic!("{edits:?}\n{text}"));
        assert_eq!(edited.matches("# why").count(), text.matches("# why").count());
        assert!(!text.contains('\r') || edited.matches('\n').count() == edited.matches("\r\n").count(), "{edited:?}");
        if let [Edit::Set { .. }] = edits[..] {
            let start = text.bytes().zip(edited.bytes()).take_while(|(old, new)| old == new).count();
            assert!(
                edited.as_bytes().ends_with(&text.as_bytes()[start..]),
                "more than an insertion:\n{text}\n{edited}"
            );
        }
    }
}

#[test]
fn an_anchor_is_edited_only_if_all_its_uses_are() {
    let text = "a: &shared {port: 1}\nb: *shared\n";
    let rename = |key: &str| {
        let start = FieldPath::of([Segment::Index(0), key.to_owned().into()]);
        Edit::Move { from: start.child("port"), to: start.child("number") }
    };
    assert_eq!(rewrite(text, None, &[rename("b"), rename("a")], "\n").unwrap(), "a: &shared {number: 1}\nb: *shared\n");
    assert_eq!(rewrite(text, None, &[rename("a")], "\n"), None);
}
