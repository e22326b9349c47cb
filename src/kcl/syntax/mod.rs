//! How KCL spells names, strings and docstrings, so that text from a spec stays text.

pub mod docstring;
pub mod literal;
pub mod names;
