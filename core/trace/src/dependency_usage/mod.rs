//! How code uses each name that it imports from a package, site by site.

mod collect;

use std::collections::BTreeMap;

use fallow_graph::ModuleId;
use fallow_host::{Error, ErrorCode};
use fallow_syntax::word_hash;
use serde::Serialize;
use tsify::Tsify;

use crate::imports::Edge;
use crate::{Tracer, sorted};
use collect::Found;

const MOST_CLOSURE_FILES: usize = 500;

#[derive(Debug, Clone, Default)]
pub struct UsageQuery {
    /// The imported names to report; empty for all.
    pub specifiers: Vec<String>,
    /// The size of the page of sites, if one is wanted.
    pub limit: Option<usize>,
    pub cursor: Option<String>,
    pub closure_depth: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DependencyUsage {
    #[tsify(type = "\"1\"")]
    pub schema_version: &'static str,
    #[tsify(type = "\"syntactic\"")]
    pub confidence: &'static str,
    pub specifiers: Vec<SpecifierUsage>,
    pub unresolved: UnnamedImports,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sites: Option<SitePage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closure: Option<UsageClosure>,
}

#[derive(Debug, Clone, Default, Serialize, Tsify)]
pub struct SpecifierUsage {
    /// `*` for the module as a whole.
    pub name: String,
    pub file_count: usize,
    pub type_only_file_count: usize,
    /// Calls through a wrapper are counted there.
    pub call_site_count: usize,
    pub unresolved: OtherUses,
    pub wrappers: Vec<UsageWrapper>,
}

/// The uses of a name that are not calls.
#[derive(Debug, Clone, Default, Serialize, Tsify)]
pub struct OtherUses {
    pub value_alias: usize,
    pub non_call_reference: usize,
    pub jsx_element: usize,
    pub re_export: usize,
    /// Wrappers of wrappers, which are not followed.
    pub nested_wrapper: usize,
    /// Files that import the name and never use it.
    pub binding_without_site: usize,
}

/// An export of the project that is the imported name, or the result of calling it.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UsageWrapper {
    pub file: String,
    pub export: String,
    #[tsify(type = "\"alias\" | \"call\" | \"re_export\"")]
    pub shape: &'static str,
    pub line: u32,
    pub consumer_file_count: usize,
    pub call_site_count: usize,
}

/// Imports that list no names.
#[derive(Debug, Clone, Default, Serialize, Tsify)]
pub struct UnnamedImports {
    pub dynamic_import: usize,
    pub require: usize,
    pub side_effect_import: usize,
    pub star_re_export: usize,
    /// Such as mocks, stylesheets and import types.
    pub unattributed_file: usize,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SitePage {
    pub items: Vec<UsageSite>,
    pub total: usize,
    pub limit: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct UsageSite {
    pub file: String,
    pub line: u32,
    pub col: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specifier: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local_name: Option<String>,
    /// What is read from it, such as `a.b`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    /// `call`, `wrapper_definition`, or a key of either `unresolved`.
    pub kind: &'static str,
    /// The wrapper, as `FILE:EXPORT`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
}

/// The files that import the users of the package.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UsageClosure {
    pub depth: usize,
    pub file_count: usize,
    pub files: Vec<ClosureFile>,
    /// More files lie deeper, or `files` was cut.
    pub truncated: bool,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ClosureFile {
    pub file: String,
    pub depth: usize,
}

pub(crate) fn measure(
    tracer: &Tracer,
    package: &str,
    edges: &[Edge],
    query: &UsageQuery,
) -> Result<DependencyUsage, Error> {
    let Found { mut names, unnamed, mut sites, mut users } = collect::find(tracer, edges);
    let wanted = sorted(query.specifiers.iter().cloned());
    if !wanted.is_empty() {
        names = BTreeMap::from_iter(wanted.iter().map(|name| (name.clone(), names.remove(name).unwrap_or_default())));
        sites.retain(|site| site.specifier.as_ref().is_some_and(|name| wanted.contains(name)));
        users.retain(|(_, name)| name.as_ref().is_some_and(|name| wanted.contains(name)));
    }
    let users = sorted(users.into_iter().map(|(module, _)| module));
    let key = format!("{package} {}", wanted.join(" "));
    Ok(DependencyUsage {
        schema_version: "1",
        confidence: "syntactic",
        specifiers: names.into_iter().map(|(name, usage)| SpecifierUsage { name, ..usage }).collect(),
        unresolved: unnamed,
        sites: query.limit.map(|limit| page(&sorted(sites), &key, limit, query.cursor.as_deref())).transpose()?,
        closure: query.closure_depth.map(|depth| closure(tracer, &users, depth)),
    })
}

/// A cursor seals the query and the site that it points at, so it fails rather than skips once either changes.
fn page(sites: &[UsageSite], query: &str, limit: usize, cursor: Option<&str>) -> Result<SitePage, Error> {
    let cursor_at = |index: usize| {
        let UsageSite { file, line, col, .. } = sites.get(index)?;
        Some(format!("v1.{index}.{:016x}", word_hash(&format!("{query} {file}:{line}:{col}"))))
    };
    let index_in = |cursor: &str| {
        let index = cursor.split('.').nth(1)?.parse().ok()?;
        (cursor_at(index)? == cursor).then_some(index)
    };
    let start = cursor.map_or(Some(0), index_in).ok_or_else(|| {
        Error::new(ErrorCode::InvalidParameters, "the cursor belongs to another query, or the code has changed since")
            .with_help(
                "Pass the `next_cursor` of a page for the same package and specifiers, or start without a cursor.",
            )
    })?;
    let items = sites.iter().skip(start).take(limit).cloned().collect();
    Ok(SitePage { items, total: sites.len(), limit, next_cursor: cursor_at(start.saturating_add(limit)) })
}

fn closure(tracer: &Tracer, users: &[ModuleId], depth: usize) -> UsageClosure {
    let all = tracer.closure(users);
    let near = sorted(all.iter().filter(|(_, hops)| **hops <= depth).map(|(module, hops)| (*hops, *module)));
    let describe = |&(depth, module): &(usize, ModuleId)| ClosureFile {
        file: tracer.session.modules[module].path.to_string(),
        depth,
    };
    let files: Vec<_> = near.iter().take(MOST_CLOSURE_FILES).map(describe).collect();
    UsageClosure { depth, file_count: near.len(), truncated: files.len() < all.len(), files }
}
