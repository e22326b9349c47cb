//! Finds the patterns that match every plain word. KCL compiles a pattern on each use, which takes ten times as long
//! as seeing that a value is such a word, and most names and labels are.

use std::sync::Mutex;

use foldhash::{HashMap, HashSet};
use regex_automata::{Input, hybrid::dfa::DFA};

use super::template::SUBJECT;
use crate::kcl::{
    expr::{Callee, Expr, Node},
    runtime::Helper,
};

/// A word starts with a letter, ends with no dash, and has up to `LONGEST` of these. `_is_word` tests the same.
const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789-";
const LETTERS: usize = 26;
const LONGEST: usize = 63;

/// Remembers the answer for each pattern.
#[derive(Debug, Default)]
pub struct Words(Mutex<HashMap<String, bool>>);

impl Words {
    /// The same condition, which tries such a pattern on the tested value only if that is no word.
    pub fn sparing_patterns(&self, condition: &Expr) -> Expr {
        condition.rewritten(&mut |part| match part.node() {
            Node::Call(Callee::Regex("match"), arguments)
                if let [value, pattern] = &arguments[..]
                    && let Node::Pattern(pattern) = pattern.node()
                    && value.bare() == Expr::name(SUBJECT)
                    && self.all_match(pattern) =>
            {
                Some(Helper::IsWord.of([value.bare()]).or(part.clone()))
            }
            _ => None,
        })
    }

    fn all_match(&self, pattern: &str) -> bool {
        if let Some(known) = self.0.lock().ok().and_then(|known| known.get(pattern).copied()) {
            return known;
        }
        let answer = matches_every_word(pattern).is_some();
        if let Ok(mut known) = self.0.lock() {
            known.insert(pattern.to_owned(), answer);
        }
        answer
    }
}

/// Runs the pattern's automaton on all words at once, one length after the other. `None` if one does not match, or
/// if the pattern has no small automaton.
fn matches_every_word(pattern: &str) -> Option<()> {
    // Clearing the cache would invalidate the states that are held here.
    let dfa = DFA::builder().configure(DFA::config().minimum_cache_clear_count(Some(0))).build(pattern).ok()?;
    let mut cache = dfa.create_cache();
    let mut states = HashSet::from_iter([dfa.start_state_forward(&mut cache, &Input::new("")).ok()?]);
    // The automaton cannot tell the bytes of one class apart, so one stands for all. The dash may not end a word.
    let distinct = |bytes: &[u8]| {
        let mut seen = HashSet::default();
        Vec::from_iter(bytes.iter().copied().filter(|byte| seen.insert((dfa.byte_classes().get(*byte), *byte == b'-'))))
    };
    let [first, middle, last] = [LETTERS, ALPHABET.len(), ALPHABET.len() - 1].map(|end| distinct(&ALPHABET[..end]));
    for length in 1..=LONGEST {
        let bytes = match length {
            1 => &first,
            LONGEST => &last,
            _ => &middle,
        };
        let mut next_states = HashSet::default();
        for (state, byte) in states.iter().flat_map(|state| bytes.iter().map(move |byte| (*state, *byte))) {
            let next = dfa.next_state(&mut cache, state, byte).ok()?;
            // A match has ended before this byte, so it does not matter what follows.
            if next.is_match() {
                continue;
            }
            if next.is_dead() || byte != b'-' && !dfa.next_eoi_state(&mut cache, next).ok()?.is_match() {
                return None;
            }
            next_states.insert(next);
        }
        states = next_states;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_counts_only_if_no_word_fails_it() {
        for pattern in ["^[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?$", "^[a-z0-9]+(?:(?:-+|[.])[a-z0-9]+)*$", "[a-z]", ""] {
            assert!(matches_every_word(pattern).is_some(), "{pattern}");
        }
        let near_misses = ["^[-a-z0-9]{1,62}$", "^[-a-z0-9]{2,63}$", "^[a-z](?:-?[a-z0-9])*$", "^[-a-y0-9]+$", "[0-9]"];
        for pattern in near_misses.into_iter().chain(["^(?!a)", "^[-a-z0-9]*[a-z]$"]) {
            assert!(matches_every_word(pattern).is_none(), "{pattern}");
        }
    }
}
