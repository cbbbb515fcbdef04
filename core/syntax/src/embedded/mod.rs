//! Files that hold scripts, templates or styles inside another syntax.

use crate::{FileFacts, Language, Wanted};

pub(crate) fn extract(_facts: &mut FileFacts, _text: &str, _language: Language, _wanted: Wanted) {}
