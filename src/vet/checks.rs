//! The sorts of findings that are no keyword of a schema.

/// One sentence, for a report that lists its checks.
pub fn meaning(check: &str) -> String {
    let sentence = match check {
        "syntax" => "The document does not parse.",
        "definition" => "The CRD cannot be read, or its names or versions are refused.",
        "structural" => "The CRD's schema is not structural.",
        "default" => "A default breaks its own schema.",
        "expression" => "A CEL expression does not compile.",
        "cost" => "A CEL rule may cost more than the server allows.",
        "immutable" => "An update changes what cannot be changed.",
        "pod-security" => "The pod breaks its namespace's Pod Security level.",
        "policy" => "A ValidatingAdmissionPolicy refuses the object.",
        "server-warning" => "The server takes it with a warning.",
        "apply" => "The server takes it from `kubectl create`, and may refuse it from `kubectl apply`.",
        "unknown-kind" => "No source has the object's kind.",
        "unknown-field" => "The kind has no such field.",
        "required" => "A field that must be set is missing.",
        "duplicate-field" => "A mapping has one key twice.",
        "duplicate" => "A list has two items that must differ.",
        "duplicate-object" => "Two objects have the same kind, namespace and name.",
        "duplicate-definition" => "Two different CRDs define one kind.",
        "unread-text" => "kubectl does not read this text as it is written.",
        "rule" => "The value breaks a rule of its kind.",
        "deprecated" => "The kind or field is deprecated.",
        "build" => "kustomize or Helm fails.",
        "missing-path" => "A path leads nowhere.",
        "missing-dependency" => "A Flux Kustomization depends on one that does not exist.",
        "not-judged" => "This could not be judged.",
        keyword => return format!("The value breaks the keyword {keyword} of its schema."),
    };
    sentence.to_owned()
}
