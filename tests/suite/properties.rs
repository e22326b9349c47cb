//! Seeded: any names, descriptions, defaults and patterns give a module that compiles and keeps its values.
//! SEED and ROUNDS widen the search.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::harness::{Project, crd, setting, yaml};

/// Pieces that mean something to KCL, Markdown, a template or a file system.
#[rustfmt::skip]
const PIECES: [&str; 48] = [
    "a", "Z", "9", "_", "-", ".", " ", "/", "..", "$", "${", "${a}", "$$", "{", "}", "{{", "\"", "\"\"\"", "'", "\\",
    "\\n", "\\u", "\n", "\r", "\t", "#", ":", "|", "`", "<", "é", "日", "😀", "\u{1}", "\u{7f}", "\u{85}", "\u{2028}",
    "\u{feff}", "type", "check", "schema", "len", "str", "None", "True", "regex", "Mixin", "Attributes\n----------\n",
];

fn text(rng: &mut Rng) -> String {
    (0..rng.usize(1..5)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

/// KCL leaves a key that starts with `_` out of its output, and reads `${` in a name. Both are reported gaps.
/// Its formatter garbles a name that holds an invisible character.
fn name(rng: &mut Rng) -> String {
    let is_visible = |name: &String| !format!("{name:?}").contains("\\u{");
    std::iter::repeat_with(|| text(rng))
        .filter(is_visible)
        .find(|name| !name.starts_with('_') && !name.contains("${"))
        .unwrap()
}

/// A schema and two values of it.
fn schema(rng: &mut Rng, depth: usize) -> (Value, [Value; 2]) {
    let (mut schema, values) = match rng.u8(..if depth > 2 { 5 } else { 9 }) {
        0 => (json!({"type": "string"}), [(); 2].map(|()| json!(text(rng)))),
        1 => {
            let values = [json!(text(rng) + "1"), json!(text(rng) + "2")];
            (json!({"type": "string", "enum": values}), values)
        }
        2 => (json!({"type": "integer"}), [(); 2].map(|()| json!(rng.i64(..) >> rng.u8(..64)))),
        // The compiler's JSON reader rounds a number of 17 digits.
        3 => (json!({"type": "number"}), [(); 2].map(|()| yaml(&format!("{}.5e{}", rng.i16(..), rng.i8(-12..1))))),
        4 => (json!({"type": "boolean"}), [json!(true), json!(false)]),
        5 => {
            let (items, [a, b]) = self::schema(rng, depth + 1);
            (json!({"type": "array", "items": items}), [json!([a, b]), json!([b])])
        }
        6 => {
            let (inner, values) = self::schema(rng, depth + 1);
            (json!({"type": "object", "additionalProperties": inner}), values.map(|value| json!({name(rng): value})))
        }
        _ => record(rng, depth + 1, 3),
    };
    schema["description"] = json!(text(rng));
    (schema, values)
}

fn record(rng: &mut Rng, depth: usize, fields: usize) -> (Value, [Value; 2]) {
    let (mut properties, mut values) = (Map::new(), [json!({}), json!({})]);
    for _ in 0..fields {
        let (key, (field, [a, b])) = (name(rng), schema(rng, depth));
        (values[0][&key], values[1][&key]) = (a, b);
        properties.insert(key, field);
    }
    (json!({"type": "object", "properties": properties}), values)
}

fn rounds() -> impl Iterator<Item = (u64, Rng)> {
    let first = setting("SEED", 1);
    (first..first + setting("ROUNDS", 6)).map(|seed| (seed, Rng::with_seed(seed)))
}

#[test]
fn values_and_defaults_round_trip() {
    for (seed, mut rng) in rounds() {
        let (mut spec, [mut defaults, given]) = record(&mut rng, 0, 25);
        // A list or dict can be a default only under a name that needs no quotes.
        let is_plain =
            |key: &str| !key.starts_with(|c: char| c.is_numeric()) && key.bytes().all(|b| b.is_ascii_alphanumeric());
        defaults
            .as_object_mut()
            .unwrap()
            .retain(|key, value| is_plain(key) || !(value.is_array() || value.is_object()));
        for (key, value) in defaults.as_object().unwrap() {
            spec["properties"][key]["default"] = value.clone();
        }
        let objects = [&json!({}), &given].map(|spec| ("m.example_com.v1.Any".to_owned(), json!({"spec": spec})));
        let verdicts = Project::with_module(crd("Any", &spec), "--strict").verdicts(&objects);
        for (verdict, expected) in verdicts.into_iter().zip([defaults, given]) {
            let output = verdict.unwrap_or_else(|why| panic!("seed {seed}: {why}"))["spec"].take();
            for key in spec["properties"].as_object().unwrap().keys() {
                assert_eq!(output[key], expected[key], "seed {seed}: {key:?}");
            }
        }
    }
}

#[test]
fn definitions_of_any_name_compile_and_refer_to_one_another() {
    for (seed, mut rng) in rounds() {
        let names: Vec<String> = (0..12).map(|index| format!("{}.{}{index}", text(&mut rng), text(&mut rng))).collect();
        let pointer = |name: &str| format!("#/definitions/{}", name.replace('/', "~1"));
        let link = |index: usize| {
            let next = json!({"$ref": pointer(&names[index % names.len()])});
            json!({"properties": {"next": next, "n": {"type": "integer", "default": index}}})
        };
        let mut definitions: Map<_, _> = names.iter().zip(1..).map(|(name, next)| (name.clone(), link(next))).collect();
        definitions.insert("top.v1.Start".into(), link(0));
        let nested = |value: fn(usize) -> Value| {
            (0..=names.len()).rev().fold(Value::Null, |next, index| {
                let mut object = value(index);
                if !next.is_null() {
                    object["next"] = next;
                }
                object
            })
        };
        let project = Project::with_module(json!({"definitions": definitions}), "");
        let verdicts = project.verdicts(&[("m.top.v1.Start".to_owned(), nested(|_| json!({})))]);
        assert_eq!(verdicts, [Ok(nested(|index| json!({"n": index})))], "seed {seed}");
    }
}

/// Only syntax that RE2 and `regex_lite`, the referee, read alike.
fn pattern(rng: &mut Rng, depth: usize) -> String {
    #[rustfmt::skip]
    const ATOMS: [&str; 22] = [
        "a", "b", "é", "\"", "'", " ", "#", "-", ".", r"\.", r"\\", r"\$\{", r"\d", r"\w", r"\W", r"\s", r"\n",
        "[a-c]", "[^a\"]", r"[\w$]", "[[:alpha:]]", "(?i:A)",
    ];
    let piece = |rng: &mut Rng| match rng.u8(..10) {
        0 => rng.choice(["^", "$", r"\b", r"\B"]).unwrap().to_owned(),
        kind => {
            let group =
                (kind < 3 && depth < 2).then(|| format!("({}|{})", pattern(rng, depth + 1), pattern(rng, depth + 1)));
            group.unwrap_or_else(|| rng.choice(ATOMS).unwrap().to_owned())
                + rng.choice(["", "", "", "*", "+", "?", "{2}", "{0,2}?"]).unwrap()
        }
    };
    (0..rng.usize(1..4)).map(|_| piece(rng)).collect()
}

#[test]
fn patterns_keep_their_meaning() {
    for (seed, mut rng) in rounds() {
        let patterns: Vec<String> = (0..10).map(|_| pattern(&mut rng, 0)).collect();
        let field = |(index, pattern)| (format!("p{index}"), json!({"type": "string", "pattern": pattern}));
        let spec =
            json!({"type": "object", "properties": patterns.iter().enumerate().map(field).collect::<Map<_, _>>()});
        let letters: Vec<char> = "aabAé٣1\"' #-.\\${\n\u{a0}".chars().collect();
        let mut word = || (0..rng.usize(..5)).map(|_| letters[rng.usize(..letters.len())]).collect::<String>();
        let samples: Vec<(usize, String)> = (0..60).map(|index| (index % patterns.len(), word())).collect();
        let object = |(index, word): &(usize, String)| {
            ("m.example_com.v1.Any".to_owned(), json!({"spec": {format!("p{index}"): word}}))
        };
        let verdicts = Project::with_module(crd("Any", &spec), "--strict")
            .verdicts(&samples.iter().map(object).collect::<Vec<_>>());
        for ((index, word), verdict) in samples.iter().zip(verdicts) {
            let matches = regex_lite::Regex::new(&patterns[*index]).unwrap().is_match(word);
            let agrees = verdict.as_ref().map_or_else(|why| !matches && why.contains("must match"), |_| matches);
            assert!(agrees, "seed {seed}: {:?} on {word:?}: {verdict:?}", patterns[*index]);
        }
    }
}
