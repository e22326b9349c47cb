//! The names that `kcl import -m crd` gives to files and nested schemas, which programs have written down.
//!
//! They are Go's names: each is its parent's name and a field's, cut into words and joined again.

use crate::model::Gvk;

const INITIALISMS: &str = "ACL API ASCII CPU CSS DNS EOF GUID HTML HTTP HTTPS ID IP IPv4 IPv6 JSON LHS OAI QPS RAM RHS \
    RPC SLA SMTP SQL SSH TCP TLS TTL UDP UI UID UUID URI URL UTF8 VM XML XMPP XSRF XSS";

/// Endings that mean something to Go's build, so that a file with one gets another after it.
const RESERVED_ENDINGS: &str = "aix android darwin dragonfly freebsd hurd illumos js linux nacl netbsd openbsd plan9 \
    solaris windows zos 386 amd64 amd64p32 arm armbe arm64 arm64be mips mipsle mips64 mips64le mips64p32 mips64p32le \
    ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm test";

const SIGNS: [(char, &str); 5] = [('@', "At"), ('&', "And"), ('|', "Pipe"), ('$', "Dollar"), ('!', "Bang")];

/// What holds a nested object directly.
#[derive(Debug, Clone, Copy)]
pub enum Holder {
    Field,
    List,
    Map,
}

/// What the names of a kind's nested schemas are made from.
pub fn stem(gvk: &Gvk) -> String {
    format!("{}.{}.{}", gvk.group, gvk.version, gvk.kind)
}

/// Without `.k`.
pub fn file(gvk: &Gvk) -> String {
    let name = joined(&stem(gvk));
    let mut words: Vec<String> = words(&name).into_iter().map(str::to_ascii_lowercase).collect();
    if words.last().is_some_and(|last| RESERVED_ENDINGS.split(' ').any(|ending| ending == last)) {
        words.push("swagger".to_owned());
    }
    words.join("_")
}

/// The schema of an object in a field. Of several lists and maps around it, only the innermost counts.
pub fn nested(parent: &str, field: &str, holder: Holder) -> String {
    joined(&match holder {
        Holder::Field => format!("{parent}{}", joined(field)),
        Holder::List => format!("{parent} {}", joined(&format!("{field} items0"))),
        Holder::Map => format!("{parent} {}", joined(&format!("{field} Anon"))),
    })
}

pub fn joined(text: &str) -> String {
    let mut name = String::with_capacity(text.len());
    for word in words(text) {
        let start = name.len();
        name.push_str(word);
        // A lone letter keeps its case.
        let capitals = if INITIALISMS.split(' ').any(|known| known.eq_ignore_ascii_case(word)) {
            word.len()
        } else {
            usize::from(word.len() > 1 || start == 0)
        };
        name[start..start + capitals].make_ascii_uppercase();
    }
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("Nr{name}") } else { name }
}

/// A word starts at each capital, except inside an initialism that no small letter follows.
fn words(text: &str) -> Vec<&str> {
    let (mut found, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let stands_alone =
            |known: &&str| rest.strip_prefix(known).is_some_and(|after| !after.starts_with(char::is_lowercase));
        let is_inner = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        let length = match first {
            'A'..='Z' if let Some(known) = INITIALISMS.split(' ').filter(stands_alone).map(str::len).max() => known,
            _ if first.is_ascii_alphanumeric() => rest.len() - rest[1..].trim_start_matches(is_inner).len(),
            _ => {
                found.extend(SIGNS.iter().find(|(sign, _)| *sign == first).map(|(_, word)| *word));
                rest = &rest[first.len_utf8()..];
                continue;
            }
        };
        found.push(&rest[..length]);
        rest = &rest[length..];
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_part_capitals_that_are_no_initialism() {
        let files = ["HTTPProxy", "DHCPLease", "LoadTest"].map(|kind| file(&Gvk::new("a.x-k8s.io/v1", kind)));
        assert_eq!(files, ["ax_k8s_io_v1_http_proxy", "ax_k8s_io_v1_d_h_c_p_lease", "ax_k8s_io_v1_load_test_swagger"]);
    }

    #[test]
    fn nested_schemas_are_named_by_their_whole_path() {
        assert_eq!(nested("dns.io.v1.Zone", "spec", Holder::Field), "DNSIoV1ZoneSpec");
        assert_eq!(nested("ZoneSpec", "ipv6-peers", Holder::List), "ZoneSpecIPV6PeersItems0");
        assert_eq!(nested("ZoneSpec", "by_id", Holder::Map), "ZoneSpecByIDAnon");
    }
}
