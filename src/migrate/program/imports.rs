//! A program's imports, and the changes that lead its uses to their new packages.

use std::{collections::BTreeMap, ops::Range};

use foldhash::HashMap;

use super::tokens::{self, Sort, Token};
use crate::{
    edit::{Splice, line_break, line_end, line_start},
    kcl::names,
};

pub struct Import<'t> {
    pub path: &'t str,
    pub alias: &'t str,
    is_aliased: bool,
    /// From `import` to the end of the path or the alias.
    pub bytes: Range<usize>,
    path_bytes: Range<usize>,
}

/// The names that the files of one folder have taken, each with its import if it is an alias. KCL allows an alias only
/// one meaning in a package.
#[derive(Default)]
pub struct Siblings(HashMap<String, Option<String>>);

impl Siblings {
    pub fn add(&mut self, code: &str) {
        let tokens = tokens::tokens(code);
        for token in tokens
            .iter()
            .filter(|token| token.sort == Sort::Word && line_start(code, token.bytes.start) == token.bytes.start)
        {
            self.0.entry(token.text.to_owned()).or_default();
        }
        for import in imports(code, &tokens) {
            self.0.insert(import.alias.to_owned(), Some(import.path.to_owned()));
        }
    }

    /// The last part of the path, or else as Go programs have it: `batchv1`.
    fn claim(&mut self, path: &str, tokens: &[Token]) -> String {
        let mut parts = path.rsplit('.');
        let (last, above) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let long = format!("{}{last}", above.split('_').next().unwrap_or_default());
        let numbered = (2..).map(|number| format!("{long}_{number}"));
        let is_free = |alias: &String| {
            let mut own = tokens.windows(2).filter(|pair| pair[0].text != ".").map(|pair| pair[1].text);
            self.0.get(alias).is_none_or(|known| known.as_deref() == Some(path)) && !own.any(|word| word == alias)
        };
        let alias = [last.to_owned(), long.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        self.0.insert(alias.clone(), Some(path.to_owned()));
        alias
    }
}

pub fn imports<'t>(code: &'t str, tokens: &[Token<'t>]) -> Vec<Import<'t>> {
    let import = |line: &[Token<'t>]| {
        let (keyword, rest) = line.split_first().filter(|(first, _)| first.text == "import" && first.depth == 0)?;
        let (path, alias) = match rest {
            [path @ .., word, alias] if word.text == "as" => (path, Some(alias)),
            path => (path, None),
        };
        let path_bytes = path.first()?.bytes.start..path.last()?.bytes.end;
        Some(Import {
            path: &code[path_bytes.clone()],
            alias: alias.or(path.last())?.text,
            is_aliased: alias.is_some(),
            bytes: keyword.bytes.start..rest.last()?.bytes.end,
            path_bytes,
        })
    };
    tokens.split(|token| token.sort == Sort::LineBreak).filter_map(import).collect()
}

/// Rewrites the imports of one file.
pub struct Rewriter<'r, 't> {
    pub code: &'t str,
    pub tokens: &'r [Token<'t>],
    pub siblings: &'r mut Siblings,
    /// The alias of each import that the file has, or is to have.
    pub aliases: BTreeMap<String, String>,
    pub splices: Vec<Splice>,
}

impl Rewriter<'_, '_> {
    /// `targets` are the imports that its uses need now, and may hold the import itself.
    pub fn replace(&mut self, import: &Import, targets: &[&str]) {
        let mut is_settled = targets.contains(&import.path);
        for target in targets.iter().copied().filter(|target| !self.aliases.contains_key(*target)).collect::<Vec<_>>() {
            let alias = if is_settled { self.add_after(import, target) } else { self.redirect(import, target) };
            self.aliases.insert(target.to_owned(), alias);
            is_settled = true;
        }
        if !is_settled {
            let (start, end) = (import.bytes.start, line_end(self.code, import.bytes.end));
            let comment = self.code[import.bytes.end..end].trim_start();
            let next_line = self.code[end..].find('\n').map_or(end, |at| end + at + 1);
            self.splices.push(Splice::new(start..if comment.is_empty() { next_line } else { end - comment.len() }, ""));
        }
    }

    fn add_after(&mut self, import: &Import, target: &str) -> String {
        let alias = self.siblings.claim(target, self.tokens);
        let line = format!("{}import {}", line_break(self.code), names::import(target, &alias));
        self.splices.push(Splice::insertion(line_end(self.code, import.bytes.end), line));
        alias
    }

    fn redirect(&mut self, import: &Import, target: &str) -> String {
        let prefix = format!("{}.", import.alias);
        let is_in_a_string =
            |token: &Token| token.sort == Sort::Text && token.text.contains("${") && token.text.contains(&prefix);
        let keeps_alias = import.is_aliased
            || target.rsplit('.').next() == Some(import.alias)
            || self.tokens.iter().any(is_in_a_string);
        let alias = if keeps_alias { import.alias.to_owned() } else { self.siblings.claim(target, self.tokens) };
        let text = if import.is_aliased { target.to_owned() } else { names::import(target, &alias) };
        self.splices.push(Splice::new(import.path_bytes.clone(), text));
        alias
    }
}
