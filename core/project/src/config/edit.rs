//! Changes the config file on request, keeping its comments and layout.

use std::io::ErrorKind;

use fallow_host::{Error, ErrorCode, SlashPath, describe_io_error};
use jsonc_parser::cst::{CstInputValue, CstRootNode};

use crate::Project;
use crate::editing::{BOM, edit_toml};

const NEW_FILE: &str = ".fallowrc.json";

/// The absolute path of the config, and its text with `counts` as `regression.baseline`.
pub fn with_regression_baseline(project: &Project, counts: &[(String, usize)]) -> Result<(SlashPath, String), Error> {
    let shown = project.config.path.clone().unwrap_or_else(|| SlashPath::new(NEW_FILE));
    let fail = |cause: String| {
        Error::new(ErrorCode::InvalidConfig, format!("cannot update {shown}: {cause}"))
            .with_help("Give --save-regression-baseline a file of its own.")
    };
    let path = project.root.join(&shown);
    let old = match project.host.read(&path, u64::MAX) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| fail("it is not saved as UTF-8".to_owned()))?,
        Err(cause) if cause.kind() == ErrorKind::NotFound => String::new(),
        Err(cause) => return Err(fail(describe_io_error(&cause).to_owned())),
    };
    let (mark, old) = old.split_at(if old.starts_with(BOM) { BOM.len_utf8() } else { 0 });
    let new = if path.extension() == "toml" { in_toml(old, counts) } else { in_json(old, counts) };
    Ok((path, mark.to_owned() + &new.map_err(fail)?))
}

fn in_json(text: &str, counts: &[(String, usize)]) -> Result<String, String> {
    let root = CstRootNode::parse(text, &Default::default()).map_err(|cause| cause.to_string())?;
    let regression = root.object_value_or_set().object_value_or_set("regression");
    let counts = counts.iter().map(|(name, count)| (name.clone(), CstInputValue::Number(count.to_string())));
    let baseline = CstInputValue::Object(counts.collect());
    match regression.get("baseline") {
        Some(property) => property.set_value(baseline),
        None => _ = regression.append("baseline", baseline),
    }
    Ok(root.to_string())
}

fn in_toml(text: &str, counts: &[(String, usize)]) -> Result<String, String> {
    let edited = edit_toml(text, |document| {
        let mut section = toml_edit::Table::new();
        section.set_implicit(true);
        let regression = document.entry("regression").or_insert(section.into());
        let baseline = toml_edit::Table::from_iter(counts.iter().map(|(name, count)| (name.as_str(), *count as i64)));
        regression["baseline"] =
            if regression.is_inline_table() { toml_edit::value(baseline.into_inline_table()) } else { baseline.into() };
    });
    edited.map_err(|cause| cause.to_string())
}
