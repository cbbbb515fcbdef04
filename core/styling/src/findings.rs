//! The `css-*` rules: the lists of `css_analytics` as findings, which have a severity and can be suppressed.

use fallow_findings::{Action, Collector, Draft, Finding, Place, Rule, Subject};
use fallow_project::Severity;
use serde::Serialize;
use tsify::Tsify;

use crate::actions::showing;
use crate::metrics::{DEEPEST_PLAIN_NESTING, LONGEST_PLAIN_SELECTOR};
use crate::report::{CssAnalytics, CssCandidate, CssFile, CssName, CssPlace, NotableCssRule, UnusedAtRuleKind};

const fn rule(id: &'static str, title: &'static str, why: &'static str) -> Rule {
    Rule { id, key: id, flag: id, title, why, default: Severity::Warn }
}

const TOKEN_DRIFT: Rule = rule("css-token-drift", "CSS token drift", "These values go around the design tokens.");
const DUPLICATE_BLOCK: Rule =
    rule("css-duplicate-block", "Duplicate CSS blocks", "Several rules hold the same declarations.");
const SELECTOR_COMPLEXITY: Rule =
    rule("css-selector-complexity", "Complex CSS selectors", "These rules are hard to override.");
const DEAD_SURFACE: Rule = rule("css-dead-surface", "Unused CSS", "Nothing in the project names these styles.");
const BROKEN_REFERENCE: Rule =
    rule("css-broken-reference", "Broken CSS references", "Nothing in the project defines these names.");

pub const RULES: &[&Rule] = &[&BROKEN_REFERENCE, &DEAD_SURFACE, &TOKEN_DRIFT, &DUPLICATE_BLOCK, &SELECTOR_COMPLEXITY];

pub type StylingFinding = Finding<StylingIssue>;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct StylingIssue {
    /// The id of its rule.
    pub code: &'static str,
    pub sub_kind: &'static str,
    #[serde(flatten)]
    pub place: CssPlace,
    pub value: String,
    #[tsify(type = "\"fix-confidently\" | \"verify-first\"")]
    pub agent_disposition: &'static str,
    pub fix_hint: String,
    #[serde(skip)]
    steps: Vec<Action>,
}

impl StylingIssue {
    /// Whether it says that a name is unused or undefined, which takes the whole project to tell.
    pub fn is_about_names(&self) -> bool {
        [DEAD_SURFACE.id, BROKEN_REFERENCE.id].contains(&self.code)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        crate::words::words(&self.value).map(|(_, name)| name).filter(|name| *name != "-")
    }
}

impl Subject for StylingIssue {
    fn places(&self) -> Vec<Place> {
        vec![Place::line(&self.place.path, self.place.line)]
    }

    fn name(&self) -> String {
        self.value.clone()
    }

    fn identity(&self) -> String {
        format!("{}:{}:{}", self.place.path.as_str(), self.sub_kind, self.value)
    }

    fn message(&self, _: &Rule) -> String {
        let kind = self.sub_kind.replace('-', " ");
        format!("{}{}: {}", kind[..1].to_uppercase(), &kind[1..], self.value)
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        // An arbitrary value or a class sits among attributes, where no comment can go on the line above.
        let in_markup = matches!(self.sub_kind, "tailwind-arbitrary-value" | "unresolved-class-reference");
        let (mut suppress, form) = match in_markup {
            true => (Action::suppress_file(rule.id), "file"),
            false => (Action::suppress_line(rule.id), "next-line"),
        };
        let is_page = in_markup && matches!(self.place.path.extension(), "vue" | "svelte" | "astro" | "html");
        let (open, close) = if is_page { ("<!--", "-->") } else { ("/*", "*/") };
        suppress.comment = Some(format!("{open} fallow-ignore-{form} {} {close}", rule.id));
        self.steps.iter().cloned().chain([suppress]).collect()
    }
}

/// The drafts of one rule.
struct Drafts {
    rule: &'static Rule,
    list: Vec<Draft<StylingIssue>>,
}

impl Drafts {
    fn add(&mut self, sub_kind: &'static str, value: String, at: &CssCandidate, doubt: Option<&str>) {
        let issue = StylingIssue {
            code: self.rule.id,
            sub_kind,
            place: at.place.clone(),
            value,
            agent_disposition: if doubt.is_some() { "verify-first" } else { "fix-confidently" },
            fix_hint: format!("{}.", at.actions[0].description),
            steps: at.actions.clone(),
        };
        self.list.push(Draft::new(issue, doubt));
    }

    fn add_names(&mut self, sub_kind: &'static str, names: &[CssName], doubt: Option<&str>) {
        names.iter().for_each(|it| self.add(sub_kind, it.name.clone(), &it.at, doubt));
    }
}

/// By rule, then by place.
pub(crate) fn collect(analytics: &CssAnalytics, collector: &Collector) -> Vec<StylingFinding> {
    let checks: [fn(&CssAnalytics, &mut Drafts); 5] = [broken, dead, drift, duplicates, selectors];
    let run = |(&rule, check): (&&'static Rule, fn(&CssAnalytics, &mut Drafts))| {
        collector.collect(rule, || {
            let mut drafts = Drafts { rule, list: Vec::new() };
            check(analytics, &mut drafts);
            drafts.list
        })
    };
    RULES.iter().zip(checks).flat_map(run).collect()
}

fn broken(css: &CssAnalytics, drafts: &mut Drafts) {
    let doubt = Some("a dependency or the page around the project may define it");
    drafts.add_names("undefined-keyframes", &css.undefined_keyframes, doubt);
    drafts.add_names("undefined-custom-property", &css.undefined_custom_properties, doubt);
    for it in &css.unresolved_class_references {
        drafts.add("unresolved-class-reference", format!("{} -> {}", it.class, it.suggestion), &it.at, doubt);
    }
}

fn dead(css: &CssAnalytics, drafts: &mut Drafts) {
    let doubt = Some("markup or data from outside the project may name it");
    drafts.add_names("unreferenced-keyframes", &css.unreferenced_keyframes, doubt);
    drafts.add_names("unreferenced-custom-property", &css.unreferenced_custom_properties, doubt);
    let mut add = |sub_kind, value: &str, at| drafts.add(sub_kind, value.to_owned(), at, doubt);
    css.scoped_unused.iter().for_each(|it| add("scoped-unused-class", &it.classes.join(", "), &it.at));
    css.unused_theme_tokens.iter().for_each(|it| add("unused-theme-token", &it.token, &it.at));
    css.unreferenced_css_classes.iter().for_each(|it| add("unreferenced-css-class", &it.class, &it.at));
    css.unused_font_faces.iter().for_each(|it| add("unused-font-face", &it.family, &it.at));
    for unused in &css.unused_at_rules {
        let sub_kind = match unused.kind {
            UnusedAtRuleKind::PropertyRegistration => "unused-property-registration",
            UnusedAtRuleKind::Layer => "unused-layer",
        };
        add(sub_kind, &unused.rule.name, &unused.rule.at);
    }
}

fn drift(css: &CssAnalytics, drafts: &mut Drafts) {
    for it in &css.tailwind_arbitrary_values {
        drafts.add("tailwind-arbitrary-value", it.value.clone(), &it.at, None);
    }
    for it in &css.raw_style_values {
        let doubt = Some("the token may have this value by chance");
        drafts.add("raw-style-value", format!("{}: {}", it.property, it.value), &it.at, doubt);
    }
}

fn duplicates(css: &CssAnalytics, drafts: &mut Drafts) {
    for block in &css.duplicate_declaration_blocks {
        let value = format!("{} declarations, {} times", block.declaration_count, block.occurrence_count);
        let at = CssCandidate { place: block.occurrences[0].clone(), actions: block.actions.clone() };
        drafts.add("duplicate-declaration-block", value, &at, None);
    }
}

fn selectors(css: &CssAnalytics, drafts: &mut Drafts) {
    for CssFile { path, analytics } in &css.files {
        for rule in &analytics.notable_rules {
            let (sub_kind, value, advice) = fault(rule);
            let actions = vec![showing("simplify-selector", advice, path, rule.line, rule.declaration_count + 1)];
            let at = CssCandidate { place: CssPlace { path: path.clone(), line: rule.line }, actions };
            drafts.add(sub_kind, value, &at, None);
        }
    }
}

/// The gravest one: its kind, its measure and the remedy.
fn fault(rule: &NotableCssRule) -> (&'static str, String, &'static str) {
    let &NotableCssRule { specificity_a: a, specificity_b: b, specificity_c: c, .. } = rule;
    if a > 0 {
        ("high-specificity", format!("specificity {a}-{b}-{c}"), "Select by a class, or wrap the id in `:where()`")
    } else if rule.nesting_depth > DEEPEST_PLAIN_NESTING {
        ("deep-nesting", format!("nesting depth {}", rule.nesting_depth), "Move the rule up, under a class of its own")
    } else if rule.important_count == 0 && rule.complexity > LONGEST_PLAIN_SELECTOR {
        ("complex-selector", format!("selector complexity {}", rule.complexity), "Give the element a class of its own")
    } else {
        let value = format!("{} of {} declarations !important", rule.important_count, rule.declaration_count);
        ("important-density", value, "Win by order or by a cascade layer in place of `!important`")
    }
}
