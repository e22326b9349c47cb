//! The product, tested through its command line. Generated code is judged by the real KCL compiler.

mod cases;
mod conformance;
mod diff;
mod generate;
mod golden;
mod harness;
mod imports;
mod limits;
mod messages;
mod properties;
mod proto;
mod publish;
mod released;
mod server;
mod sources;
mod writing;
