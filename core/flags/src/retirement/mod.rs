//! One row for each flag, with the reasons to think that it can go.
//!
//! A reason is judged on all the sites of a flag. A scope only picks the rows.

mod age;
mod report;
mod vendor;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fallow_findings::Location;
use fallow_project::{Project, is_test_path};
use fallow_syntax::flag::Branches;

pub use report::*;
pub use vendor::{VendorFlag, VendorFlagState, VendorState};

use crate::{FlagKind, Flags, Use};

#[derive(Default)]
pub struct Options<'a> {
    pub age: FlagAgeMode,
    pub vendor: Option<&'a VendorState>,
    /// Whether nothing narrows the report. Only then does it have flags that are in no file.
    pub is_whole: bool,
    pub reasons: &'a [RetirementReason],
    pub order: RetirementOrder,
    pub min_age: Option<u32>,
    pub max_age: Option<u32>,
}

/// A row needs a site among `flags.findings`, or for a constant one that `is_in_scope`.
pub fn report(
    project: &Project,
    flags: &Flags,
    is_in_scope: &dyn Fn(&Location) -> bool,
    options: &Options,
) -> FlagRetirement {
    let listed: BTreeSet<_> = flags.findings.iter().map(|it| (&it.location, &it.subject.flag_name)).collect();
    let mut groups: BTreeMap<_, Vec<&Use>> = BTreeMap::new();
    for it in &flags.uses {
        // Constants of one name in two files are two flags.
        let home = it.literal.as_ref().map(|(_, home)| home);
        groups.entry((&it.flag.flag_name, it.flag.kind, home)).or_default().push(it);
    }
    let is_shown = |it: &&Use| match it.literal {
        Some(_) => !it.guards.is_empty() && is_in_scope(&it.flag.location),
        None => listed.contains(&(&it.flag.location, &it.flag.flag_name)),
    };
    let mut rows: Vec<_> = groups.values().filter(|uses| uses.iter().any(is_shown)).map(|uses| row(uses)).collect();

    let ages = age::measure(project, &mut rows, options.age);
    let mut warnings = ages.warnings;
    if let Some(vendor) = options.vendor {
        let unread = vendor.judge(project, flags, &mut rows, &mut warnings);
        rows.extend(unread.into_iter().filter(|_| options.is_whole));
    }
    let mut by_reason = BTreeMap::new();
    rows.iter().flat_map(|row| &row.reasons).for_each(|reason| *by_reason.entry(*reason).or_default() += 1);
    let summary = RetirementSummary {
        distinct_flags: rows.iter().filter(|row| !row.sites.is_empty()).count(),
        candidates: rows.iter().filter(|row| !row.reasons.is_empty()).count(),
        by_reason,
    };
    rows.sort_by(|a, b| a.flag_name.cmp(&b.flag_name));
    match options.order {
        RetirementOrder::Age => rows.sort_by_key(|row| Reverse(row.age_days)),
        RetirementOrder::Sites => rows.sort_by_key(|row| row.read_sites),
        RetirementOrder::Name => {}
    }
    let max_flag_age = options.max_age.map(|max_days| check_ages(&rows, max_days));
    rows.retain(|row| {
        row.age_days >= options.min_age
            && (options.reasons.is_empty() || row.reasons.iter().any(|reason| options.reasons.contains(reason)))
    });
    FlagRetirement {
        generated_at_clock: ages.now.map(|now| now.to_string()),
        age_mode: options.age,
        vendor_state: options.vendor.map(|vendor| vendor.summary(ages.now)),
        summary,
        max_flag_age,
        flags: rows,
        warnings,
    }
}

fn row(uses: &[&Use]) -> RetirementRow {
    use RetirementReason::*;
    let (first, name) = (uses[0], &uses[0].flag.flag_name);
    let site = |location: &Location, is_definition| FlagSite {
        location: location.clone(),
        role: if is_definition { "definition" } else { "read" },
        in_test: is_test_path(&location.path),
    };
    let reads: Vec<&Location> = uses.iter().filter(|it| !it.is_definition).map(|it| &it.flag.location).collect();
    let definition = first.literal.iter().map(|(_, home)| site(home, true));
    let mut row = RetirementRow {
        sdk_name: uses.iter().find_map(|it| it.flag.sdk_name.clone()),
        sites: definition.chain(uses.iter().map(|it| site(&it.flag.location, it.is_definition))).collect(),
        read_sites: reads.len(),
        test_only: !reads.is_empty() && reads.iter().all(|read| is_test_path(&read.path)),
        ..RetirementRow::new(name, first.flag.kind)
    };
    if let [only] = reads[..] {
        row.add(SingleReadSite, &only.path, only.line, "nothing else reads it");
    }
    if row.test_only {
        row.add(TestOnly, &reads[0].path, reads[0].line, "only tests, stories or mocks read it");
    }
    if let Some((value, home)) = &first.literal {
        row.add(LiteralConstant, &home.path, home.line, format!("{name} is always {value}"));
    }
    for (reason, shape, detail) in [
        (IdenticalBranches, Branches::Identical, "the same code runs either way"),
        (EmptyBranch, Branches::Empty, "no code runs either way"),
    ] {
        for it in uses {
            let lines = it.guards.iter().filter(|(_, branches)| *branches == shape);
            lines.for_each(|(line, _)| row.add(reason, &it.flag.location.path, *line, detail));
        }
    }
    for Use { flag, .. } in uses {
        if let Some(overlap) = &flag.dead_code_overlap {
            let detail = format!("it decides exports that nothing uses: {}", overlap.dead_exports.join(", "));
            row.add(GuardsDeadCode, &flag.location.path, flag.location.line, detail);
        }
    }
    if uses.iter().all(|it| it.is_unused) {
        let Location { path, line, .. } = &first.flag.location;
        row.add(DefinedNeverRead, path, *line, "nothing uses the export that defines it");
    }
    row
}

fn check_ages(rows: &[RetirementRow], max_days: u32) -> FlagAgeCheck {
    let overage = rows.iter().filter_map(|row| {
        let age_days = row.age_days.filter(|&age| age > max_days)?;
        Some(OverageFlag { flag_name: row.flag_name.clone(), kind: row.kind, age_days })
    });
    let flags: Vec<_> = overage.collect();
    let unmeasured = rows.iter().filter(|row| row.age_days.is_none() && row.kind != FlagKind::VendorExport).count();
    let exceeded = !flags.is_empty();
    FlagAgeCheck { status: if exceeded { "exceeded" } else { "pass" }, max_days, exceeded, unmeasured, flags }
}
