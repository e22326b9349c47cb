//! Random values go through YAML, `convert` and the real compilers, and must come back as they were.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::harness::{Project, crd, setting, yaml};

const PIECES: [&str; 40] = [
    "a",
    "web",
    " ",
    "  ",
    "\n",
    "\n",
    "\n\n",
    "\t",
    "\r",
    "\r\n",
    "\"",
    "\"\"\"",
    "'",
    "'''",
    "\\",
    "\\\\",
    "\\n",
    "\\u0024",
    "${",
    "${HOME}",
    "$$",
    "$",
    "}",
    "#",
    " # no",
    ": ",
    "- ",
    "---",
    "é",
    "😀",
    "e\u{301}",
    "\u{0}",
    "\u{1b}[0m",
    "\u{7f}",
    "\u{85}",
    "\u{a0}",
    // KCL before 0.13 crashes when it prints a text of several lines that ends in this separator.
    "\u{2028}x",
    "\u{feff}",
    "0644",
    "null",
];

const KEYS: [&str; 26] = [
    "a",
    "b",
    "c",
    "name",
    "type",
    "if",
    "for",
    "all",
    "lambda",
    "schema",
    "check",
    "True",
    "None",
    "float",
    "print",
    "manifests",
    "a.b",
    "x-y",
    "1",
    "",
    "_a",
    "_v0",
    "_large_number",
    "$ref",
    "${k}",
    "é",
];

const NUMBERS: [&str; 14] = [
    "0",
    "-1",
    "8080",
    "0.5",
    "-2.75",
    "1e-7",
    "1.5e300",
    "-1e21",
    "123456789.125",
    "9007199254740993",
    "9223372036854775807",
    "-9223372036854775808",
    "0.1",
    "-0.000001",
];

/// Writes block YAML with comments, anchors and merge keys, and knows the value that it stands for.
struct Writer {
    rng: Rng,
    text: String,
    anchors: Vec<Value>,
    comments: usize,
}

impl Writer {
    fn string(&mut self) -> String {
        (0..self.rng.usize(..6)).map(|_| PIECES[self.rng.usize(..PIECES.len())]).collect()
    }

    fn comment(&mut self) -> String {
        self.comments += 1;
        format!("# c{}. {}", self.comments, ["", "\"\"\"", "${x} \\", "é # more  "][self.rng.usize(..4)])
    }

    /// Ends a line, at times with a comment on it or after it.
    fn end_line(&mut self, depth: usize) {
        let beside = if self.rng.u8(..6) == 0 { format!(" {}", self.comment()) } else { String::new() };
        self.text += &format!("{beside}\n");
        if self.rng.u8(..8) == 0 {
            let line = format!("\n{}{}\n", "  ".repeat(self.rng.usize(..=depth)), self.comment());
            self.text += &line;
        }
    }

    /// Writes what follows a key's colon or an item's dash.
    fn value(&mut self, depth: usize) -> Value {
        if !self.anchors.is_empty() && self.rng.u8(..10) == 0 {
            let index = self.rng.usize(..self.anchors.len());
            self.text += &format!(" *v{index}");
            self.end_line(depth);
            return self.anchors[index].clone();
        }
        let anchor_at = (self.rng.u8(..8) == 0).then_some(self.text.len());
        let value = match self.rng.u8(..if depth < 5 { 10 } else { 5 }) {
            0..5 => self.flow(depth),
            5..7 => self.list(depth),
            _ => self.mapping(depth),
        };
        if let Some(at) = anchor_at {
            self.text.insert_str(at, &format!(" &v{}", self.anchors.len()));
            self.anchors.push(value.clone());
        }
        value
    }

    fn flow(&mut self, depth: usize) -> Value {
        let value = match self.rng.u8(..10) {
            0 => [json!(null), json!(true), json!(false), json!([]), json!({})][self.rng.usize(..5)].clone(),
            1 | 2 => serde_json::from_str(NUMBERS[self.rng.usize(..NUMBERS.len())]).unwrap(),
            3 => json!([self.string(), {"k": self.string().repeat(self.rng.usize(..30))}]),
            _ => self.string().into(),
        };
        self.text += &format!(" {}", escaped(&value));
        self.end_line(depth);
        value
    }

    fn list(&mut self, depth: usize) -> Value {
        self.end_line(depth);
        let item = |_| {
            self.text += &format!("{}-", "  ".repeat(depth));
            self.value(depth + 1)
        };
        Value::from_iter((0..1 + depth % 3).map(item))
    }

    fn mapping(&mut self, depth: usize) -> Value {
        self.end_line(depth);
        let (indent, mut fields) = ("  ".repeat(depth), Map::new());
        let mappings = (0..self.anchors.len()).filter(|index| self.anchors[*index].is_object());
        let merged = Vec::from_iter(Vec::from_iter(mappings).into_iter().filter(|_| self.rng.u8(..4) == 0));
        if !merged.is_empty() {
            self.text +=
                &format!("{indent}<<: [{}]", Vec::from_iter(merged.iter().map(|at| format!("*v{at}"))).join(", "));
            self.end_line(depth);
        }
        for _ in 0..self.rng.usize(1..4) {
            // Few names, so that merged mappings often have the same keys.
            let choices = if self.rng.bool() { 3 } else { KEYS.len() };
            let key = if self.rng.u8(..12) == 0 { self.string() } else { KEYS[self.rng.usize(..choices)].to_owned() };
            if !fields.contains_key(&key) {
                self.text += &format!("{indent}{}:", escaped(&json!(key)));
                fields.insert(key, self.value(depth + 1));
            }
        }
        for (key, value) in merged.iter().flat_map(|index| self.anchors[*index].as_object().unwrap()) {
            fields.entry(key).or_insert(value.clone());
        }
        fields.into()
    }
}

/// JSON without the characters that YAML forbids or takes for a line break.
fn escaped(value: &Value) -> String {
    let escape = |c: char| match c {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{feff}' => format!("\\u{:04x}", u32::from(c)),
        c => c.to_string(),
    };
    value.to_string().chars().map(escape).collect()
}

#[test]
fn random_values_come_back_from_the_compiler() {
    let spec = yaml(
        "{type: object, properties: {free: {x-kubernetes-preserve-unknown-fields: true, nullable: true}, last: {type: boolean}}}",
    );
    let project = Project::with_module(crd("Widget", &spec), "");
    let seed = setting("SEED", 1);
    let mut writer = Writer { rng: Rng::with_seed(seed), text: String::new(), anchors: Vec::new(), comments: 0 };
    let mut objects = Vec::new();
    for index in 0..setting("ROUNDS", 300) {
        // No module has a Gadget, which so becomes a plain dict.
        let kind = ["Widget", "Gadget"][writer.rng.usize(..2)];
        writer.text +=
            &format!("---\napiVersion: example.com/v1\nkind: {kind}\nmetadata: {{name: w{index}}}\nspec:\n  free:");
        writer.anchors.clear();
        let spec = json!({"free": writer.value(2), "last": true});
        // KCL before 0.13 adds a line break to a document's last value if that ends in a blank line.
        writer.text += "  last: true\n";
        objects.push(json!({"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": format!("w{index}")}, "spec": spec}));
    }
    project.write("objects.yaml", &writer.text);
    project.ok("convert objects.yaml --module m --out app");
    let code = project.read("app/objects.k");
    for number in 1..=writer.comments {
        assert_eq!(code.matches(&format!("# c{number}.")).count(), 1, "seed {seed}: comment {number}");
    }
    let printed = project.printed("app", &["m"]);
    assert_eq!(printed.len(), objects.len());
    for (got, given) in printed.iter().zip(&objects) {
        assert_eq!(got, given, "seed {seed}");
    }
    assert!(writer.comments > 0 && code.contains("**_v") && code.contains("r\"\"\""), "the search was too narrow");
}
