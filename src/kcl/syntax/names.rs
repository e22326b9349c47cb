//! Names that KCL accepts, made from names that specs hold.

use heck::ToUpperCamelCase;

use crate::base::text;

const KEYWORDS: [&str; 27] = [
    "as",
    "import",
    "rule",
    "schema",
    "mixin",
    "protocol",
    "check",
    "for",
    "assert",
    "if",
    "elif",
    "else",
    "or",
    "and",
    "not",
    "in",
    "is",
    "lambda",
    "all",
    "any",
    "filter",
    "map",
    "type",
    "True",
    "False",
    "None",
    "Undefined",
];

/// The builtin functions and types. An attribute or a schema of such a name hides the builtin.
const BUILTINS: [&str; 28] = [
    "abs",
    "all_true",
    "any_true",
    "bin",
    "bool",
    "dict",
    "float",
    "hex",
    "int",
    "isnullish",
    "isunique",
    "len",
    "list",
    "max",
    "min",
    "multiplyof",
    "oct",
    "option",
    "ord",
    "pow",
    "print",
    "range",
    "round",
    "sorted",
    "str",
    "sum",
    "typeof",
    "zip",
];

const STANDARD_MODULES: [&str; 15] = [
    "base32",
    "base64",
    "collection",
    "crypto",
    "datetime",
    "file",
    "json",
    "manifests",
    "math",
    "net",
    "regex",
    "runtime",
    "template",
    "units",
    "yaml",
];

/// How generated files call the standard `regex` module, their package's rule table and the support package.
pub const REGEX_ALIAS: &str = "_regex";
pub const RULES_ALIAS: &str = "_rules";
pub const SUPPORT_ALIAS: &str = "_support";

/// File systems allow 255 bytes.
const LONGEST_SEGMENT: usize = 120;

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// What follows `import`. The alias is left out if the path already ends in it.
pub fn import(path: &str, alias: &str) -> String {
    if path.rsplit('.').next() == Some(alias) { path.to_owned() } else { format!("{path} as {alias}") }
}

pub fn is_keyword(name: &str) -> bool {
    KEYWORDS.contains(&name)
}

pub fn is_builtin(name: &str) -> bool {
    BUILTINS.contains(&name)
}

pub fn is_standard_module(name: &str) -> bool {
    STANDARD_MODULES.contains(&name)
}

/// Whether a schema's own checks can name the attribute. Names with a leading `_` are ours.
pub fn is_nameable(attribute: &str) -> bool {
    is_identifier(attribute) && !attribute.starts_with('_')
}

/// KCL reads `${` as interpolation even in a name, and our aliases must stay visible to checks.
pub fn is_declarable(attribute: &str) -> bool {
    !attribute.contains("${") && ![REGEX_ALIAS, SUPPORT_ALIAS].contains(&attribute)
}

/// An attribute's name as declarations, checks and dict literals spell it.
pub fn attribute(name: &str) -> String {
    match name {
        _ if KEYWORDS.contains(&name) => format!("${name}"),
        _ if is_identifier(name) => name.to_owned(),
        _ => super::literal::string(name),
    }
}

/// A directory that can be imported, or a module's name as imports spell it.
pub fn segment(name: &str) -> String {
    let plain: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let plain = if is_identifier(&plain) { plain } else { format!("_{plain}") };
    match plain.get(..LONGEST_SEGMENT) {
        Some(start) => format!("{start}_{}", text::fingerprint(name)),
        None => plain,
    }
}

/// A file's name without `.k`. The compiler skips `_*.k` and `*_test.k`.
pub fn file_stem(name: &str) -> String {
    match segment(name).trim_start_matches('_') {
        "" => "schemas".to_owned(),
        stem if stem.ends_with("_test") => format!("{stem}_"),
        stem => stem.to_owned(),
    }
}

/// The rule of the registry's k8s module, whose file names must stay what they are.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut out = String::with_capacity(name.len() + 8);
    for (index, letter) in letters.iter().enumerate() {
        let follows_lower = index > 0 && matches!(letters[index - 1], 'a'..='z' | '0'..='9');
        let starts_word = index > 0 && letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (follows_lower || starts_word) {
            out.push('_');
        }
        out.push(letter.to_ascii_lowercase());
    }
    out
}

/// The name that programs write for a definition.
pub fn schema(name: &str) -> String {
    let plain = if is_identifier(name) { name.to_owned() } else { capitalised(name) };
    match plain.as_str() {
        _ if !plain.starts_with(|c: char| c.is_ascii_alphabetic()) => format!("X{plain}"),
        reserved if KEYWORDS.contains(&reserved) || is_builtin(reserved) => format!("{plain}_"),
        _ => plain,
    }
}

/// The name after `schema`. KCL gives these suffixes a meaning, so the plain name becomes an alias.
pub fn declared(name: &str) -> String {
    if name.ends_with("Protocol") || name.ends_with("Mixin") { format!("{name}_") } else { name.to_owned() }
}

/// `tls-config` is `TlsConfig`, and `podIPs` keeps its capitals.
pub fn capitalised(name: &str) -> String {
    let word = |word: &str| word[..1].to_upper_camel_case() + &word[1..];
    name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).map(word).collect()
}

/// What one item of a list with this name is called.
pub fn singular(word: &str) -> String {
    let ends = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    match word.strip_suffix('s') {
        Some(_) if word.len() < 4 || ends(&["ss", "us", "is", "Series", "Alias", "Tls", "Dns"]) => word.to_owned(),
        Some(stem) if ends(&["ies"]) && !ends(&["Cookies"]) => format!("{}y", &stem[..stem.len() - 2]),
        Some(stem) if ends(&["sses", "xes", "tches", "shes", "Aliases", "Statuses"]) => stem[..stem.len() - 1].into(),
        Some(stem) => stem.to_owned(),
        None => word.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_named_as_in_the_registrys_module() {
        let stems = ["PodIP", "CSIDriver", "HTTPGetAction", "S3Bucket"].map(snake_case);
        assert_eq!(stems, ["pod_ip", "csi_driver", "http_get_action", "s3_bucket"]);
    }

    #[test]
    fn no_file_gets_a_name_that_the_compiler_skips() {
        assert_eq!(["load_test", "_x", "..", "a.git"].map(file_stem), ["load_test_", "x", "schemas", "a_git"]);
    }

    #[test]
    fn items_are_named_in_the_singular() {
        let words = ["Policies", "Addresses", "Matches", "Status", "Rules"].map(singular);
        assert_eq!(words, ["Policy", "Address", "Match", "Status", "Rule"]);
    }
}
