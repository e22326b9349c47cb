//! The most that a call can cost, as the server reckons it.
//!
//! The figures are those of <https://github.com/google/cel-go/blob/master/checker/cost.go> and
//! <https://github.com/kubernetes/apiserver/blob/master/pkg/cel/library/cost.go>.

use super::{signatures::Signature, types::Static};

pub const UNBOUNDED: u64 = u64::MAX;
pub const NEW_LIST: u64 = 10;
pub const NEW_MAP: u64 = 30;

/// What the estimate knows of an argument.
#[derive(Clone, Copy)]
pub struct Argument {
    /// In characters, bytes, items or entries.
    pub size: u64,
    /// Set if that is its very size, as with a literal.
    pub is_exact: bool,
    /// The size of the items of a list.
    pub item_size: u64,
    pub literal: Option<i64>,
}

pub fn sum(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}

fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

/// Going once through a string.
fn traversal(size: u64) -> u64 {
    scaled(size, 0.1)
}

/// The cost without that of the arguments, and the size of the result if that is known. `name` is as in `signatures.txt`.
pub fn of_call(name: &str, overload: &Signature, types: &[&Static], arguments: &[Argument]) -> (u64, Option<u64>) {
    let size = |index: usize| arguments.get(index).map_or(0, |argument| argument.size);
    let literal = |index: usize| arguments.get(index)?.literal.map(|number| number.max(0).unsigned_abs());
    let takes = |index: usize, name: &str| overload.parameters.get(index).is_some_and(|one| one.is(name));
    let is_text = takes(0, "string") || takes(0, "bytes");
    let regex = traversal(size(0).saturating_add(1)).saturating_mul(scaled(size(1), 0.25));
    let allocating = |items: u64, factor: f64| (sum([scaled(items, factor), 1, NEW_LIST]), Some(items));
    let item = if let Some(Static::List(item)) = types.first() { Some(item) } else { None };
    let cost = match name {
        "_&&_" | "_||_" => 0,
        "_==_" if ["IP", "CIDR", "Quantity", "Semver"].iter().any(|name| types.iter().all(|one| one.is(name))) => 1,
        "_==_" if types.iter().all(|one| one.is("Format")) => traversal(64),
        "_==_" if types.iter().all(|one| one.is("URL")) => traversal(if size(1) == UNBOUNDED { 1 } else { size(1) }),
        "_==_" | "_!=_" => traversal(size(0).min(size(1))),
        "_<_" | "_<=_" | "_>_" | "_>=_" if is_text => traversal(size(0).min(size(1))),
        "_+_" if is_text => return (traversal(sum([size(0), size(1)])), Some(sum([size(0), size(1)]))),
        "_+_" if matches!(overload.parameters[0], Static::List(_)) => return (1, Some(sum([size(0), size(1)]))),
        "@in" if matches!(overload.parameters[1], Static::List(_)) => size(1),
        "bytes" if takes(0, "string") => return (traversal(size(0)), Some(size(0).wrapping_mul(4))),
        "string" if takes(0, "bytes") => return (traversal(size(0)), Some(size(0))),
        "strings.quote" => return (traversal(size(0)), Some(size(0).wrapping_mul(2).wrapping_add(2))),
        ".startsWith" | ".endsWith" => traversal(size(1)),
        ".contains" => traversal(size(0)).saturating_mul(traversal(size(1))),
        ".matches" => regex,
        ".find" | ".findAll" => return (regex, Some(size(0))),
        ".isSorted" | ".sum" | ".min" | ".max" | ".indexOf" | ".lastIndexOf" => match item {
            Some(item) if item.is("string") || item.is("bytes") => {
                size(0).saturating_mul(sum([1, traversal(arguments[0].item_size)]))
            }
            Some(_) => size(0),
            None => traversal(size(0)),
        },
        "url" | ".lowerAscii" | ".upperAscii" | ".substring" | ".trim" => return (traversal(size(0)), Some(size(0))),
        ".replace" => return (scaled(size(0), 0.2), Some(size_after_replacing(size(0), arguments[1], size(2)))),
        ".split" => {
            return (
                scaled(size(0), 0.2),
                Some(arguments.get(2).and_then(|most| most.literal).map_or(size(0), |most| most as u64)),
            );
        }
        ".join" => {
            let items = item.map_or(0, |_| size(0).saturating_mul(arguments[0].item_size));
            let joined = sum([items, size(1).saturating_mul(size(0).saturating_sub(1))]);
            return (traversal(joined), Some(joined));
        }
        ".format" | "ip" | "cidr" | "isIP" | "isCIDR" | "quantity" | "isQuantity" | "semver" | "isSemver" => {
            traversal(size(0))
        }
        "ip.isCanonical" => scaled(size(0), 0.2),
        ".containsIP" | ".containsCIDR" => {
            sum([if name == ".containsIP" { 4 } else { 7 }, if takes(1, "string") { traversal(size(1)) } else { 0 }])
        }
        ".validate" => scaled(traversal(size(1)), 32.0),
        "sets.contains" | "sets.intersects" => sum([size(0).saturating_mul(size(1)), 1]),
        "sets.equivalent" => sum([scaled(size(0).saturating_mul(size(1)), 2.0), 1]),
        ".slice" => return allocating(literal(2).unwrap_or(size(0)).saturating_sub(literal(1).unwrap_or(0)), 1.0),
        "lists.range" => return allocating(literal(0).unwrap_or(UNBOUNDED), 1.0),
        ".reverse" | ".flatten" => return allocating(size(0), literal(1).unwrap_or(1) as f64),
        ".distinct" | ".sort" => return allocating(size(0).saturating_mul(size(0)), 2.0),
        _ => 1,
    };
    (cost, None)
}

fn size_after_replacing(text: u64, old: Argument, new: u64) -> u64 {
    match if old.is_exact { old.size } else { 0 } {
        0 => sum([text.saturating_add(1).saturating_mul(new), text]),
        shortest if new <= shortest => text,
        shortest => text.div_ceil(shortest).saturating_mul(new),
    }
}
