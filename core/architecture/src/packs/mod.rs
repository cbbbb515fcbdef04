//! Reads the rule packs that the config lists, and checks each rule.

mod format;

use fallow_host::{Error, SlashPath};
use fallow_project::{Document, Globs, Project, Severity};

pub(crate) use format::PackRule;
pub use format::{PolicyKind, RulePack};

use crate::callee::CalleePattern;
use crate::zones::ZoneId;
use crate::{Boundaries, Mistake};

/// A rule of a pack, ready to apply.
#[derive(Debug)]
pub(crate) struct Policy {
    pub file: SlashPath,
    pub pack: String,
    pub rule: PackRule,
    pub callees: Vec<CalleePattern>,
    files: Globs,
    exclude: Globs,
    zones: Vec<ZoneId>,
}

impl Policy {
    /// `pack/rule`, as suppression comments name it.
    pub fn name(&self) -> String {
        format!("{}/{}", self.pack, self.rule.id)
    }

    pub fn applies_to(&self, path: &str, zone: Option<ZoneId>) -> bool {
        self.rule.kind.is_checked()
            && (self.rule.zones.is_empty() || zone.is_some_and(|zone| self.zones.contains(&zone)))
            && (self.rule.files.is_empty() || self.files.matches(path))
            && !self.exclude.matches(path)
    }
}

/// Every rule that is not `off`.
pub(crate) fn load(project: &Project, boundaries: &Boundaries) -> Result<Vec<Policy>, Error> {
    let mut policies: Vec<Policy> = Vec::new();
    for written in &project.config.rule_packs {
        let file = project.root.join(written).relative_to(&project.root);
        if policies.iter().any(|policy| policy.file == file) {
            continue;
        }
        let document = Document::read(&*project.host, &project.root, &file, "rule pack")?;
        let locate = |Mistake { pointer, cause, remedy }| document.error_at(&pointer, &cause, &remedy);
        let rules = compile(document.decode()?.0, &file, &policies, boundaries).map_err(locate)?;
        policies.extend(rules);
    }
    policies.retain(|policy| policy.rule.severity != Some(Severity::Off));
    Ok(policies)
}

fn compile(
    pack: RulePack,
    file: &SlashPath,
    earlier: &[Policy],
    boundaries: &Boundaries,
) -> Result<Vec<Policy>, Mistake> {
    check_header(&pack, earlier)?;
    let mut policies: Vec<Policy> = Vec::new();
    for (at, rule) in pack.rules.into_iter().enumerate() {
        let id = rule.id.clone();
        let policy = if policies.iter().any(|policy| policy.rule.id == id) {
            Err(Mistake::new("an earlier rule has the same id", "Give each rule an id of its own.").at("id"))
        } else {
            compile_rule(rule, &pack.name, file, boundaries)
        };
        let in_rule = |wrong: Mistake| Mistake { cause: format!("rule `{id}`: {}", wrong.cause), ..wrong };
        policies.push(policy.map_err(|wrong| in_rule(wrong).at(&format!("rules/{at}")))?);
    }
    Ok(policies)
}

fn check_header(pack: &RulePack, earlier: &[Policy]) -> Result<(), Mistake> {
    if let Some(namesake) = earlier.iter().find(|policy| policy.pack == pack.name) {
        let cause = format!("{} has the pack name `{}` too", namesake.file, pack.name);
        return Err(Mistake::new(cause, "Give each pack a name of its own.").at("name"));
    }
    if pack.rules.is_empty() {
        return Err(Mistake::new("the pack has no rules", "Add one, or take the file out of `rulePacks`.").at("rules"));
    }
    check_name(&pack.name).map_err(|wrong| wrong.at("name"))
}

fn compile_rule(rule: PackRule, pack: &str, file: &SlashPath, boundaries: &Boundaries) -> Result<Policy, Mistake> {
    check_name(&rule.id).map_err(|wrong| wrong.at("id"))?;
    check_fields(&rule)?;
    let callees = match rule.kind {
        PolicyKind::BannedCall => CalleePattern::parse_all(&rule.callees).map_err(|wrong| wrong.at("callees"))?,
        _ => Vec::new(),
    };
    Ok(Policy {
        file: file.clone(),
        pack: pack.to_owned(),
        callees,
        files: Globs::new(&rule.files),
        exclude: Globs::new(&rule.exclude),
        zones: boundaries.zones.all_named(&rule.zones).map_err(|wrong| wrong.at("zones"))?,
        rule,
    })
}

/// Names go into suppression comments and baseline keys, where other characters are separators.
fn check_name(name: &str) -> Result<(), Mistake> {
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-')) {
        let remedy = "Use only ASCII letters, digits, `.`, `_` and `-`.";
        return Err(Mistake::new(format!("`{name}` is not a valid name"), remedy));
    }
    Ok(())
}

fn check_fields(rule: &PackRule) -> Result<(), Mistake> {
    let (kind, (field, patterns)) = (rule.kind.as_str(), rule.patterns());
    if let Some(foreign) = rule.foreign_field() {
        return Err(
            Mistake::new(format!("`{foreign}` does not apply to {kind}"), "Remove it, or change `kind`.").at(foreign)
        );
    }
    if patterns.is_empty() {
        return Err(Mistake::new(format!("a {kind} rule needs `{field}`"), format!("List at least one in `{field}`.")));
    }
    for (field, entries, wildcard, remedy) in [
        (
            "specifiers",
            &rule.specifiers,
            "/*",
            "Write a package or path; it covers its subpaths, and `name/*` only those.",
        ),
        ("exports", &rule.exports, "*", "Write a name, or the start of one followed by `*`."),
        ("allowNames", &rule.allow_names, "", "Write each name in full."),
    ] {
        let is_invalid =
            |entry: &&String| entry.is_empty() || entry.strip_suffix(wildcard).unwrap_or(entry).contains('*');
        if let Some(entry) = entries.iter().find(is_invalid) {
            return Err(Mistake::new(format!("`{entry}` is not valid in `{field}`"), remedy).at(field));
        }
    }
    Ok(())
}
