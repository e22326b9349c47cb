//! Runs the `cel` crate's parser, and puts its errors into one line.

use ::cel::{
    common::ast::IdedExpr,
    parser::{ParseError, PrattParser},
};

use crate::base::limits;

/// The parser quotes the token at fault, which can be a string literal of any length.
const LONGEST_MESSAGE: usize = 100;

/// An expression that is parsed, and whose names are not yet resolved.
pub struct Syntax(pub(super) IdedExpr);

/// Checks the syntax alone, which needs no environment. The error is a clause about the rule: "it is ...".
pub fn parse(text: &str) -> Result<Syntax, String> {
    if text.len() > limits::RULE_LENGTH {
        return Err(format!("it is longer than {} bytes", limits::RULE_LENGTH));
    }
    // The crate's default parser takes longer over the built-in rules than all the rest of a run.
    let parsed = PrattParser::new().enable_optional_syntax(true).parse(text);
    parsed.map(Syntax).map_err(|failure| describe(&failure.errors, text))
}

/// Only the first error is shown, since the later ones mostly follow from it.
fn describe(errors: &[ParseError], text: &str) -> String {
    let mut description = "it is not valid CEL".to_owned();
    // The parser's note that it gave up after too many errors has no position, and so is sorted before them.
    if let Some(error) = errors.iter().find(|error| !error.msg.starts_with("error recovery")) {
        if let Some((line, column)) = position(error, text) {
            description += &format!(" at line {line}, column {column}");
        }
        description += ": ";
        description += &one_line(error.msg.trim_start_matches("Syntax error: "));
    }
    description
}

/// The line and the column, counted from 1. The parser counts a column in bytes, and a reader in characters.
fn position(error: &ParseError, text: &str) -> Option<(usize, usize)> {
    let line_number = usize::try_from(error.pos.0).ok()?;
    let byte_column = usize::try_from(error.pos.1).ok()?;
    let line = text.split('\n').nth(line_number.checked_sub(1)?)?;
    let characters_before = line.char_indices().take_while(|(offset, _)| offset + 1 < byte_column).count();
    Some((line_number, characters_before + 1))
}

fn one_line(message: &str) -> String {
    let mut line = String::new();
    for (count, character) in message.chars().enumerate() {
        if count == LONGEST_MESSAGE {
            line.push_str("...");
            break;
        }
        line.push(if character.is_control() || character.is_whitespace() { ' ' } else { character });
    }
    line
}

#[cfg(test)]
mod tests {
    fn error(text: &str) -> String {
        super::parse(text).err().unwrap()
    }

    #[test]
    fn an_error_says_what_is_wrong_and_where() {
        let expected = "it is not valid CEL at line 1, column 7: mismatched input '<EOF>' expecting expression";
        assert_eq!(error("self >"), expected);
        assert_eq!(error("has(self)"), "it is not valid CEL at line 1, column 5: invalid argument to has() macro");
    }

    #[test]
    fn columns_count_characters() {
        assert_eq!(error("true &&\n'日本' == )"), "it is not valid CEL at line 2, column 9: unexpected token");
    }

    #[test]
    fn a_long_token_with_line_breaks_is_cut_to_one_line() {
        let message = error(&format!("self '''{}'''", "é\n".repeat(500)));
        assert!(message.starts_with("it is not valid CEL at line 1, column 6: mismatched input ''''é é"), "{message}");
        assert!(message.ends_with("...") && message.chars().count() < 150, "{message}");
    }

    #[test]
    fn the_first_of_many_errors_is_shown() {
        let message = error(&format!("[{}]", "99999999999999999999, ".repeat(50)));
        assert_eq!(message, "it is not valid CEL at line 1, column 2: invalid int literal");
    }

    #[test]
    fn the_limit_on_nesting_has_no_position() {
        assert_eq!(error(&"[".repeat(200)), "it is not valid CEL: expression recursion limit exceeded: 96");
    }
}
