//! The product, tested through its command line and its library. Generated code is judged by the real KCL compiler.

mod architecture;
mod cases;
mod cluster;
mod conformance;
mod diff;
mod generate;
mod golden;
mod harness;
mod imports;
mod library;
mod limits;
mod messages;
mod overlays;
mod page;
mod properties;
mod proto;
mod publish;
mod released;
mod server;
mod soundness;
mod sources;
mod vet;
mod writing;
