//! Patterns with RE2's or ECMA-262's meaning, rewritten for the engines of KCL and of Rust, which read many of them differently.

use std::fmt::Write;

use regex::{Regex, RegexBuilder};

use crate::base::limits;

/// Why Go would refuse the pattern, or why it has no translation.
pub type Refusal = &'static str;

const WORD: &str = "0-9A-Za-z_";
const SPACE: &str = r"\t\n\f\r ";
const ECMA_SPACE: &str = r"\t-\r \x{A0}\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}";
const MOST_REPEATS: u32 = 1000;
/// KCL's engine refuses patterns that nest deeper.
const MOST_GROUPS: usize = 60;
const TOO_DEEP: Refusal = "the pattern nests too deeply for KCL";
const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "word",
    "xdigit",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Engine {
    Kcl,
    KclFromEcma,
    Rust,
}

pub fn for_kcl(pattern: &str) -> Result<String, Refusal> {
    translate(pattern, Engine::Kcl)
}

/// With look-around, `\u`, `[^]` and Unicode's spaces.
pub fn ecma_for_kcl(pattern: &str) -> Result<String, Refusal> {
    translate(pattern, Engine::KclFromEcma)
}

/// KCL's engine is this crate.
pub fn compile_ecma(pattern: &str) -> Result<fancy_regex::Regex, Refusal> {
    fancy_regex::Regex::new(&ecma_for_kcl(pattern)?)
        .map_err(|_| "the pattern is too large, or looks behind by no fixed length")
}

pub fn for_rust(pattern: &str) -> Result<String, Refusal> {
    translate(pattern, Engine::Rust)
}

/// Why Go would refuse the pattern.
pub fn syntax_fault(pattern: &str) -> Option<Refusal> {
    for_rust(pattern).err().filter(|refusal| *refusal != TOO_DEEP)
}

pub fn compile(pattern: &str) -> Result<Regex, Refusal> {
    let mut builder = RegexBuilder::new(&for_rust(pattern)?);
    builder.size_limit(limits::PATTERN_BYTES).build().map_err(|_| "the pattern is too large")
}

fn translate(pattern: &str, engine: Engine) -> Result<String, Refusal> {
    let mut translator = Translator { engine, rest: pattern, out: String::new(), groups: Vec::new(), last: None };
    while let Some(c) = translator.next() {
        translator.step(c)?;
    }
    if translator.groups.is_empty() { Ok(translator.out) } else { Err("the pattern lacks a closing parenthesis") }
}

/// What a repetition would apply to.
#[derive(Clone, Copy)]
struct Atom {
    start: usize,
    has_width: bool,
    is_repeated: bool,
}

enum Escape {
    Char(char),
    /// As it is written inside brackets.
    Class(String),
}

struct Translator<'p> {
    engine: Engine,
    rest: &'p str,
    out: String,
    /// The open groups. `has_width` says whether one has matched a character yet.
    groups: Vec<Atom>,
    last: Option<Atom>,
}

impl Translator<'_> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: &str) -> Option<String> {
        let (inside, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(inside.to_owned())
    }

    fn atom(&mut self, text: &str, has_width: bool) {
        let start = self.out.len();
        self.out.push_str(text);
        self.finish(Atom { start, has_width, is_repeated: false });
    }

    fn finish(&mut self, atom: Atom) {
        self.groups.last_mut().into_iter().for_each(|group| group.has_width |= atom.has_width);
        self.last = Some(atom);
    }

    fn step(&mut self, c: char) -> Result<(), Refusal> {
        match c {
            '(' => self.open()?,
            ')' => {
                let group = self.groups.pop().ok_or("the pattern has a stray closing parenthesis")?;
                self.out.push(')');
                self.finish(group);
            }
            '|' => {
                self.out.push(c);
                self.last = None;
            }
            '^' | '$' | '.' => self.atom(&c.to_string(), c == '.'),
            '[' if self.engine == Engine::KclFromEcma && self.eat("^]") => self.atom("(?s:.)", true),
            '[' => self.class().map(|class| self.atom(&class, true))?,
            '*' | '?' => self.repeat(&c.to_string(), 0)?,
            '+' => self.repeat("+", 1)?,
            '{' if let Some((text, least, most)) = counts(self.rest) => {
                if most > MOST_REPEATS || least > most {
                    return Err("a repetition count is out of range");
                }
                self.rest = &self.rest[text.len() + 1..];
                self.repeat(&format!("{{{text}}}"), least)?;
            }
            '\\' => self.backslash()?,
            _ => self.atom(&escaped(c, false), true),
        }
        Ok(())
    }

    fn open(&mut self) -> Result<(), Refusal> {
        let mut flags = String::new();
        let mut looks = ["?=", "?!", "?<=", "?<!"].into_iter();
        if let Some(look) = looks.find(|look| self.engine == Engine::KclFromEcma && self.eat(look)) {
            self.groups.push(Atom { start: self.out.len(), has_width: false, is_repeated: false });
            self.last = None;
            self.out.extend(["(", look]);
            return Ok(());
        } else if self.eat("?P<") || !self.rest.starts_with("?<=") && !self.rest.starts_with("?<!") && self.eat("?<") {
            let name = self.until(">").ok_or("a group's name is not closed")?;
            if self.engine != Engine::KclFromEcma && !name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric()) {
                return Err("a group's name has more than letters, digits and underscores");
            }
        } else if self.eat("?") {
            let end = self.rest.find(|c| !"imsU-".contains(c)).unwrap_or(self.rest.len());
            (flags, self.rest) = (self.rest[..end].to_owned(), &self.rest[end..]);
            if flags.ends_with('-') || flags.matches('-').count() > 1 {
                return Err("the pattern has malformed flags");
            }
            if self.eat(")") {
                self.out.extend((!flags.is_empty()).then(|| format!("(?{flags})")));
                self.last = None;
                return Ok(());
            } else if !self.eat(":") {
                return Err("RE2 has no look-around or other (? groups");
            }
        }
        self.groups.push(Atom { start: self.out.len(), has_width: false, is_repeated: false });
        self.last = None;
        let _ = write!(self.out, "(?{flags}:");
        if self.groups.len() > MOST_GROUPS { Err(TOO_DEEP) } else { Ok(()) }
    }

    fn repeat(&mut self, operator: &str, least: u32) -> Result<(), Refusal> {
        let atom = self.last.filter(|atom| !atom.is_repeated).ok_or("a repetition has nothing to repeat")?;
        let lazy = if self.eat("?") { "?" } else { "" };
        self.last = Some(Atom { is_repeated: true, ..atom });
        if !atom.has_width {
            // KCL's engine refuses `^*`, which matches wherever nothing does.
            self.out.truncate(if least == 0 { atom.start } else { self.out.len() });
            return Ok(());
        }
        if self.engine != Engine::Rust
            && operator.starts_with('{')
            && [r"\p{", r"\P{"].iter().any(|class| self.out[atom.start..].contains(class))
        {
            // Unrolled, a Unicode class outgrows the engine. A look-ahead makes it count instead.
            self.out.insert_str(atom.start, "(?:(?=)");
            self.out.push(')');
        }
        self.out.extend([operator, lazy]);
        Ok(())
    }

    fn backslash(&mut self) -> Result<(), Refusal> {
        let (before, after) = (format!("(?<=[{WORD}])"), format!("(?=[{WORD}])"));
        let (not_before, not_after) = (format!("(?<![{WORD}])"), format!("(?![{WORD}])"));
        if self.eat("A") {
            self.atom(r"\A", false);
        } else if self.eat("z") {
            self.atom(r"\z", false);
        } else if self.engine == Engine::Rust && self.eat("b") {
            self.atom(r"(?-u:\b)", false);
        } else if self.engine == Engine::Rust && self.eat("B") {
            self.atom(r"(?-u:\B)", false);
        } else if self.eat("b") {
            self.atom(&format!("(?:{before}{not_after}|{not_before}{after})"), false);
        } else if self.eat("B") {
            self.atom(&format!("(?:{before}{after}|{not_before}{not_after})"), false);
        } else if self.eat("Q") {
            let quoted = self.until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.rest).to_owned());
            quoted.chars().for_each(|c| self.atom(&escaped(c, false), true));
        } else {
            match self.escape()? {
                Escape::Char(c) => self.atom(&escaped(c, false), true),
                Escape::Class(class) if class.starts_with('[') => self.atom(&class, true),
                Escape::Class(class) => self.atom(&format!("[{class}]"), true),
            }
        }
        Ok(())
    }

    fn escape(&mut self) -> Result<Escape, Refusal> {
        const UNKNOWN: Refusal = "the pattern has a back-reference, or an escape that is not known";
        let code =
            |digits: &str, radix| u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).ok_or(UNKNOWN);
        let is_octal = |c: char| c.is_digit(8);
        let is_ecma = self.engine == Engine::KclFromEcma;
        let space = if is_ecma { ECMA_SPACE } else { SPACE };
        Ok(match self.next().ok_or("the pattern ends in a backslash")? {
            'u' if is_ecma && self.eat("{") => Escape::Char(code(&self.until("}").ok_or(UNKNOWN)?, 16)?),
            'u' if is_ecma => Escape::Char(code(&String::from_iter([(); 4].map(|()| self.next().unwrap_or('?'))), 16)?),
            'c' if is_ecma => {
                Escape::Char(char::from(self.next().filter(char::is_ascii_alphabetic).ok_or(UNKNOWN)? as u8 % 32))
            }
            'd' => Escape::Class("0-9".into()),
            'w' => Escape::Class(WORD.into()),
            's' => Escape::Class(space.into()),
            'D' => Escape::Class("[^0-9]".into()),
            'W' => Escape::Class(format!("[^{WORD}]")),
            'S' => Escape::Class(format!("[^{space}]")),
            sign @ ('p' | 'P') => {
                let name =
                    if self.eat("{") { self.until("}") } else { self.next().map(String::from) }.ok_or(UNKNOWN)?;
                let negated = (sign == 'P') != name.starts_with('^');
                let class = format!(r"\{}{{{}}}", if negated { 'P' } else { 'p' }, name.trim_start_matches('^'));
                regex_syntax::parse(&class).map_err(|_| "the pattern names an unknown Unicode class")?;
                Escape::Class(class)
            }
            'x' if self.eat("{") => Escape::Char(code(&self.until("}").ok_or(UNKNOWN)?, 16)?),
            'x' => Escape::Char(code(
                &[self.next(), self.next()].map(|c| c.unwrap_or('?')).iter().collect::<String>(),
                16,
            )?),
            first if first == '0' || is_octal(first) && self.rest.starts_with(is_octal) => {
                let more = self.rest.chars().take(2).take_while(|c| is_octal(*c)).count();
                let digits = format!("{first}{}", &self.rest[..more]);
                self.rest = &self.rest[more..];
                Escape::Char(code(&digits, 8)?)
            }
            c if let Some(index) = "afnrtv".find(c) => Escape::Char(char::from(b"\x07\x0c\n\r\t\x0b"[index])),
            c if c.is_ascii() && !c.is_ascii_alphanumeric() => Escape::Char(c),
            _ => return Err(UNKNOWN),
        })
    }

    fn class(&mut self) -> Result<String, Refusal> {
        let mut class = String::from(if self.eat("^") { "[^" } else { "[" });
        let opening = class.len();
        while class.len() == opening || !self.eat("]") {
            let posix = self.rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]"));
            if let Some((name, rest)) = posix {
                if !POSIX_CLASSES.contains(&name.strip_prefix('^').unwrap_or(name)) {
                    return Err("the pattern names an unknown character class");
                }
                class.extend(["[:", name, ":]"]);
                self.rest = rest;
                continue;
            }
            match self.class_member()? {
                Escape::Class(members) => class.push_str(&members),
                Escape::Char(low) if !self.rest.starts_with("-]") && self.eat("-") => match self.class_member()? {
                    Escape::Char(high) if low <= high => class.extend([&escaped(low, true), "-", &escaped(high, true)]),
                    _ => return Err("the pattern has a malformed character range"),
                },
                Escape::Char(c) => class.push_str(&escaped(c, true)),
            }
        }
        Ok(class + "]")
    }

    fn class_member(&mut self) -> Result<Escape, Refusal> {
        match self.next().ok_or("the pattern lacks a closing bracket")? {
            '\\' => self.escape(),
            c => Ok(Escape::Char(c)),
        }
    }
}

/// The `2,5` of `{2,5}` with its bounds. Any other brace is a literal.
fn counts(after_brace: &str) -> Option<(&str, u32, u32)> {
    let text = &after_brace[..after_brace.bytes().take(24).position(|byte| byte == b'}')?];
    let number = |digits: &str| {
        let is_plain = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        (is_plain && (digits == "0" || !digits.starts_with('0'))).then(|| digits.parse().unwrap_or(u32::MAX))
    };
    let (least, most) = text.split_once(',').unwrap_or((text, text));
    Some((text, number(least)?, number(if most.is_empty() { least } else { most })?))
}

fn escaped(c: char, in_class: bool) -> String {
    match c {
        _ if (if in_class { r"\[]^-&~{" } else { r"\.+*?()|[]{}^$" }).contains(c) => format!(r"\{c}"),
        _ if c == '"' || !(c.is_ascii_graphic() || c == ' ' || c.is_alphanumeric()) => {
            format!(r"\x{{{:X}}}", u32::from(c))
        }
        _ => c.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::{compile, for_kcl};

    #[test]
    fn classes_are_ascii_and_set_operators_are_literal() {
        assert_eq!(for_kcl(r"^\d+[\w-.]$").as_deref(), Ok(r"^[0-9]+[0-9A-Za-z_\-.]$"));
        assert_eq!(for_kcl(r"[a&&b]a{,2}\Q.\E\101").as_deref(), Ok(r"[a\&\&b]a\{,2\}\.A"));
    }

    #[test]
    fn word_boundaries_are_ascii() {
        let pattern = compile(r"\bx\B").unwrap();
        assert_eq!(["éxy", "axy", "xé"].map(|text| pattern.is_match(text)), [true, false, false]);
    }

    #[test]
    fn what_go_refuses_is_refused() {
        for pattern in ["(?=a)", r"(a)\1", "a**", "[a", "(a", "a)", "a{1001}", r"\p{Nope}", "[z-a]", "\\"] {
            assert!(for_kcl(pattern).is_err(), "{pattern}");
        }
    }
}
