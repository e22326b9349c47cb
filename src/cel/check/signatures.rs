//! Reads `signatures.txt`, and finds the overloads that fit a call.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::types::{Bindings, Static};
use crate::model::Release;

pub struct Signature {
    pub parameters: Vec<Static>,
    result: Static,
    pub since: Release,
}

static SIGNATURES: LazyLock<HashMap<&'static str, Vec<Signature>>> = LazyLock::new(|| {
    let (mut all, mut since) = (HashMap::<_, Vec<_>>::default(), Release(0));
    for line in include_str!("signatures.txt").lines().filter(|line| !line.starts_with('#')) {
        since = line.strip_prefix("since ").and_then(|minor| minor.parse().ok()).map_or(since, Release);
        let Some((names, (parameters, rest))) =
            line.split_once(" :").and_then(|(names, rest)| Some((names, rest.split_once("-> ")?)))
        else {
            continue;
        };
        let (result, alternatives) = rest.split_once(" for ").unwrap_or((rest, "dyn"));
        for (name, each) in names.split(' ').flat_map(|name| alternatives.split(' ').map(move |each| (name, each))) {
            let parameters = parameters.split_whitespace().map(|text| parse(text, each)).collect();
            all.entry(name).or_default().push(Signature { parameters, result: parse(result, each), since });
        }
    }
    all
});

fn parse(text: &'static str, each: &'static str) -> Static {
    let inside = |open: char, close: char| text.strip_prefix(open)?.strip_suffix(close);
    match text {
        "T" => parse(each, ""),
        "A" | "B" => Static::Parameter(usize::from(text == "B")),
        "dyn" => Static::Dyn,
        _ if let Some(inner) = text.strip_prefix('?') => Static::Optional(parse(inner, each).into()),
        _ if let Some(item) = inside('[', ']') => Static::List(parse(item, each).into()),
        _ if let Some((key, value)) = inside('{', '}').and_then(|both| both.split_once(',')) => {
            Static::Map(parse(key, each).into(), parse(value, each).into())
        }
        name => Static::Named(name),
    }
}

pub fn overloads(name: &str) -> &'static [Signature] {
    SIGNATURES.get(name).map_or(&[], Vec::as_slice)
}

impl Signature {
    /// The type of the result, if the arguments fit.
    pub fn result_for(&self, arguments: &[&Static]) -> Option<Static> {
        let mut bindings = Bindings::default();
        let fits = self.parameters.len() == arguments.len()
            && self
                .parameters
                .iter()
                .zip(arguments)
                .all(|(parameter, argument)| parameter.takes(argument, &mut bindings));
        fits.then(|| self.result.bound(&bindings))
    }
}
