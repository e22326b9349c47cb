//! The names that a module's file declares, read from its text so that it holds whatever made the file.

/// A generated module, as its files declare it.
#[derive(Debug)]
pub struct KclModule {
    pub name: String,
    /// Each file's folders and its name without `.k`, with what it declares.
    pub files: Vec<(Vec<String>, Vec<Declaration>)>,
    /// Whether the file of a custom resource can be imported alone.
    pub has_file_for_each_kind: bool,
    pub omits_defaults: bool,
}

/// A schema, a type or a variable.
#[derive(Debug)]
pub struct Declaration {
    pub name: String,
    /// The constants that a kind's schema has.
    pub api_version: Option<String>,
    pub kind: Option<String>,
}

pub fn declarations(code: &str) -> Vec<Declaration> {
    let mut all: Vec<Declaration> = Vec::new();
    let mut is_in_docstring = false;
    for line in code.lines() {
        if let Some(name) = declared(line) {
            all.push(Declaration { name: name.to_owned(), api_version: None, kind: None });
            is_in_docstring = false;
        } else if let Some((member, schema)) = line.strip_prefix("    ").zip(all.last_mut()) {
            is_in_docstring ^= ["r\"\"\"", "\"\"\""].contains(&member);
            if !is_in_docstring {
                schema.api_version = schema.api_version.take().or_else(|| constant(member, "apiVersion"));
                schema.kind = schema.kind.take().or_else(|| constant(member, "kind"));
            }
        }
    }
    all
}

/// `name = _name` exports a helper, which is for generated code alone.
fn declared(line: &str) -> Option<&str> {
    if !line.starts_with(|c: char| c.is_alphabetic() || c == '$') {
        return None;
    }
    let name = match line.strip_prefix("schema ").or(line.strip_prefix("type ")) {
        Some(rest) => rest.split([' ', ':', '(', '[']).next()?,
        None => line.split_once(" = ").filter(|(name, value)| value.strip_prefix('_') != Some(name))?.0,
    };
    (name.starts_with(|c: char| c.is_alphabetic() || c == '$') && !name.contains(' ')).then_some(name)
}

/// The value of an attribute that is declared as in `kind: "Pod" = "Pod"`.
fn constant(member: &str, attribute: &str) -> Option<String> {
    let (kcl_type, value) = member.strip_prefix(attribute)?.strip_prefix(": ")?.split_once(" = ")?;
    let text = value.strip_prefix('"')?.strip_suffix('"')?;
    (kcl_type == value).then(|| text.to_owned())
}
