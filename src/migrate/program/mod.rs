//! Migrates a KCL program. It reads only as much of the language as imports and literals need.

mod attributes;
mod imports;
mod literal;
mod migrator;
mod names;
mod reads;
mod tokens;

pub use imports::Siblings;
pub use migrator::ProgramMigrator;
pub use names::ModuleMove;
