//! The rule tables under a module's `rules/`. A kind has one check, which walks the whole object by such a table.
//!
//! KCL compiles every check of every imported package on each run, and cites the program's line only for a check on an
//! instance that the program builds itself. A table is a string that costs little to load, and the walk knows the path
//! of each fault. `checks/tabled.rs` makes the nodes, and `runtime/library/walk.k` reads them.

mod entries;
mod node;
mod row;
mod source;
mod table;
mod template;
mod test;
mod words;

pub use entries::Entries;
pub use node::{ClassRules, Entry, Link, Node};
pub use source::ENTRY;
pub use table::RuleTable;
pub use template::SUBJECT;
pub use test::{Role, Test};
pub use words::Words;
