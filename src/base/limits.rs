//! Limits on input. `docs/reference/limits.md` states them for users.

pub const MIB: u64 = 1 << 20;

/// One file, download or standard input.
pub const INPUT_BYTES: u64 = 512 * MIB;
/// What one chart archive expands to, subcharts included.
pub const ARCHIVE_BYTES: u64 = 256 * MIB;
/// Archives inside archives.
pub const ARCHIVE_DEPTH: usize = 8;
/// Nesting of a document, and of definitions that stand for one another. Real CRDs reach 38.
pub const DEPTH: usize = 128;
/// Parser events that the aliases of one YAML document may replay.
pub const ALIAS_EVENTS: usize = 1_000_000;
/// Text that the aliases of one YAML document may add.
pub const ALIAS_BYTES: usize = 64 * MIB as usize;
/// Schemas in one definition once the aliases and `allOf` bases that it uses are written out.
pub const EXPANDED_SCHEMAS: usize = 200_000;
/// Characters in one CEL rule.
pub const RULE_LENGTH: usize = 32_768;
/// Nodes in one generated check.
pub const CHECK_SIZE: usize = 20_000;
/// Stack for the recursive walks, which `DEPTH` bounds.
pub const STACK_BYTES: usize = 32 * MIB as usize;
/// One compiled pattern. Counted repetitions of Unicode classes are large.
pub const PATTERN_BYTES: usize = 128 * MIB as usize;
/// Schemas that one value may be judged against, counting each alternative that is tried.
pub const EVALUATION_STEPS: usize = 20_000_000;
/// Schemas inside one another while a value is judged.
pub const EVALUATION_DEPTH: usize = 400;
