//! One file for each language.

mod go;
pub mod python;
mod rust;

use crate::language::Language;

pub static LANGUAGES: [&Language; 3] = [&go::GO, &python::PYTHON, &rust::RUST];
