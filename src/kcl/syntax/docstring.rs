//! Text from a spec as lines of a raw docstring, in the form that the compiler hands to editors.

pub fn lines(text: &str) -> Vec<String> {
    let mut out: Vec<String> = Vec::new();
    for line in text.trim().lines() {
        let mut line = line.trim_end().to_owned();
        if !is_plain(&line) {
            if line.contains(|c: char| c.is_control() && c != '\t') {
                line = line.replace(char::is_control, " ").trim_end().to_owned();
            }
            line = line.replace(r#"""""#, r#"\"\"\""#);
        }
        // A line that underlines the one before would open a section, and later descriptions would vanish.
        let above = out.last().map_or(3, |above| above.trim().chars().take(3).count());
        let rule = line.trim_start().chars().take_while(|c| "-=".contains(*c)).count();
        if above > 0 && rule >= above {
            out.push(String::new());
        }
        out.push(line);
    }
    out
}

/// Text for an attribute's header, or for a comment.
pub fn line(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    text.replace(|c: char| c.is_control() || "\u{2028}\u{2029}".contains(c), " ").replace(r#"""""#, r#"\"\"\""#)
}

/// Most text needs no escaping. Without an early exit, this test compiles to vector instructions.
fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~') & (byte != b'"'))
}
