//! Names the licence whose text a repository holds.

use crate::base::text;

/// The annotation under which a chart states its licence.
pub const CHART_LICENSE: &str = "artifacthub.io/license";

/// Each SPDX id with phrases of its text. The first that fits counts, since some licences quote others.
/// The text of a GNU licence does not say whether later versions apply, so those have their plain ids.
const PHRASES: [(&str, &[&str]); 12] = [
    ("BUSL-1.1", &["business source license 1.1"]),
    ("Elastic-2.0", &["elastic license 2.0"]),
    ("MPL-2.0", &["mozilla public license", "version 2.0"]),
    ("AGPL-3.0", &["gnu affero general public license version 3"]),
    ("LGPL-3.0", &["gnu lesser general public license version 3"]),
    ("GPL-3.0", &["gnu general public license version 3"]),
    ("GPL-2.0", &["gnu general public license version 2"]),
    ("Apache-2.0", &["apache license", "version 2.0"]),
    ("MIT", &["permission is hereby granted, free of charge"]),
    ("BSD-3-Clause", &["redistribution and use in source and binary forms", "neither the name"]),
    ("BSD-2-Clause", &["redistribution and use in source and binary forms"]),
    ("ISC", &["permission to use, copy, modify, and/or distribute this software"]),
];

/// A licence names itself at its start. Further down, a file may list those of bundled code.
const OPENING_CHARACTERS: usize = 3_000;

pub fn is_license_file(name: &str) -> bool {
    let name = name.to_lowercase();
    ["license", "licence", "copying"].contains(&name.trim_end_matches(".md").trim_end_matches(".txt"))
}

/// The SPDX id of a licence's text.
pub fn identify(text: &str) -> Option<String> {
    let opening = text::shortened(&text::one_line(text), OPENING_CHARACTERS).to_lowercase();
    let found = PHRASES.iter().find(|(_, phrases)| phrases.iter().all(|phrase| opening.contains(phrase)));
    found.map(|(id, _)| (*id).to_owned())
}
