//! Draws the sections that a request shows, for the files in scope and for each group of them.

use std::collections::BTreeMap;

use clap::ValueEnum;
use fallow_findings::{Collector, GroupBy, GroupKey, Grouping};
use fallow_health::{
    BASELINE, COVERAGE_GAPS_RULE, Churn, CoverageModel, Debts, FindingCounts, HealthFinding, HealthScore, HealthTrend,
    Options, Snapshot, Survey, VitalSigns,
};
use fallow_history::{DEFAULT_MIN_COMMITS, FileMeasure, HotspotReport};
use fallow_host::{Error, SlashPath};
use fallow_project::{NameGlobs, Severity};

use super::HealthSection::{self, *};
use super::{ActionsMeta, BaselineMode, HealthBody, HealthFigures, HealthOfGroup, HealthRequest, inputs, snapshots};
use crate::baseline::BaselinePlan;
use crate::run::Run;
use crate::sift::{Group, Sieve, Sifted};
use crate::values::NonNegative;

impl HealthBody {
    /// `known` is what the run has found already, and `has_tokens` whether its session can be searched for clones.
    pub(crate) fn new(run: &Run, request: &HealthRequest, known: Debts, has_tokens: bool) -> Result<Self, Error> {
        let recorded = inputs::coverage(run, &request.inputs)?;
        let from = request.inputs.trend_from.as_deref();
        let earlier = if request.shows(Trend) { snapshots::latest(run, from)? } else { None };
        let debts = inputs::complete(run, request, known, has_tokens);
        run.stage("health", || {
            let (config, collector) = (&run.session.project.config, &Collector::new(run.session, &[]));
            let options = options(run, request);
            let mut found = fallow_health::find(run.session, &options, recorded.as_ref(), collector);
            let mut findings = found.hand_out();
            let by_identity = request.matching.baseline_mode == Some(BaselineMode::Identity);
            let configured = config.baselines.health.as_deref();
            let baseline = BaselinePlan { format: &BASELINE, params: &request.baseline, configured, by_identity };
            let mut sifted = Sieve { baseline, collector, narrowings: Vec::new() }.sift(run, &mut findings)?;
            sifted.audit(run, &mut findings, |auditor, findings| auditor.functions(findings));
            let mut summary = found.summary(&findings);

            let actions_meta = ActionsMeta::new(options.has_baseline, config.health.suggest_inline_suppression);
            let report = Report::new(run, request, Survey::new(&found, &debts), earlier, actions_meta.is_none());
            let in_scope = |path: &str| run.scope.contains_file(path);
            let paths: Vec<&SlashPath> = report.survey.paths().filter(|path| in_scope(path)).collect();
            let groups = report.groups(&paths, &findings, &mut sifted)?;
            let figures = report.figures(&paths, |manifest| in_scope(manifest), findings);
            summary.files_scored = request.shows(FileScores).then_some(figures.vital_signs.counts.files_scored);
            summary.average_maintainability =
                figures.vital_signs.dead_code.as_ref().and_then(|it| it.maintainability_avg);

            let gaps_are_on = config.severity(COVERAGE_GAPS_RULE, Severity::Off) != Severity::Off;
            let shows_gaps = request.shows(CoverageGaps) || (request.names_no_section() && gaps_are_on);
            let sections = [Complexity, VitalSigns, Score, FileScores, CoverageGaps, Hotspots, Targets, Trend, Css];
            let is_shown =
                |section: &HealthSection| request.shows(*section) || (*section == CoverageGaps && shows_gaps);
            let threshold_overrides =
                if request.shows(Complexity) { found.threshold_overrides(in_scope) } else { Vec::new() };
            let mut warnings = report.warnings();
            warnings.extend(recorded.as_ref().and_then(|recorded| recorded.warning()));
            warnings.extend(threshold_overrides.iter().filter_map(|row| row.warning()));
            Ok(Self {
                schema_version: 13,
                sections: sections.into_iter().filter(is_shown).collect(),
                health_trend: report.trend(&figures.vital_signs),
                snapshot_saved_to: report.save_snapshot(
                    summary.coverage_model,
                    &figures.vital_signs,
                    groups.as_deref(),
                )?,
                coverage_gaps: shows_gaps.then(|| found.coverage_gaps(&collector.comments, in_scope)),
                large_functions: request.shows(FileScores).then(|| report.cut(report.survey.large_functions(&paths))),
                target_thresholds: request.shows(Targets).then(|| report.survey.target_thresholds()),
                history: report.hotspots_of(&paths),
                styling: request.shows(Css).then(|| crate::styling::report(run)).flatten(),
                runtime_coverage: None,
                figures,
                summary,
                threshold_overrides,
                actions_meta,
                groups,
                sifted,
                warnings,
            })
        })
    }
}

fn options(run: &Run, request: &HealthRequest) -> Options {
    let &HealthRequest { max_cyclomatic, max_cognitive, max_crap, max_file_lines, sort, ref baseline, .. } = request;
    let is_configured = run.session.project.config.baselines.health.is_some() && !baseline.no_baseline;
    let has_baseline = baseline.baseline.is_some() || baseline.save_baseline.is_some() || is_configured;
    Options {
        max_cyclomatic,
        max_cognitive,
        max_crap: max_crap.map(NonNegative::get),
        max_file_lines,
        has_baseline,
        estimates_only_warn: run.auditor.is_some(),
        sort,
    }
}

struct Report<'a> {
    run: &'a Run<'a>,
    request: &'a HealthRequest,
    survey: Survey<'a>,
    hotspots: Option<HotspotReport>,
    /// The snapshot to compare with, and how many there were.
    earlier: Option<(Snapshot, usize)>,
    offers_comments: bool,
}

impl<'a> Report<'a> {
    fn new(
        run: &'a Run,
        request: &'a HealthRequest,
        mut survey: Survey<'a>,
        earlier: Option<(Snapshot, usize)>,
        offers_comments: bool,
    ) -> Self {
        let hotspots = run.history.map(|history| {
            let scores = survey.file_scores(&Vec::from_iter(survey.paths()));
            let measures = scores.iter().map(|it| FileMeasure {
                path: &it.path,
                complexity_density: it.complexity_density,
                fan_in: it.fan_in,
                is_product: it.is_product,
            });
            let min_commits = request.sections.min_commits.unwrap_or(DEFAULT_MIN_COMMITS);
            history.hotspots(run.session, &Vec::from_iter(measures), min_commits, request.wants_ownership())
        });
        if let Some(report) = &hotspots {
            survey
                .add_churn(report.hotspots.iter().map(|it| (&it.path, Churn { score: it.score, commits: it.commits })));
        } else if request.shows(Score) {
            // The score counts no hotspots then, and the vital signs say what it counted.
            survey.add_churn(std::iter::empty());
        }
        Self { run, request, survey, hotspots, earlier, offers_comments }
    }

    fn cut<T>(&self, mut list: Vec<T>) -> Vec<T> {
        list.truncate(self.request.top.unwrap_or(usize::MAX));
        list
    }

    /// `owns` tells whether a manifest belongs with `paths`.
    fn figures(
        &self,
        paths: &[&SlashPath],
        owns: impl Fn(&SlashPath) -> bool,
        findings: Vec<HealthFinding>,
    ) -> HealthFigures {
        let Self { request, survey, .. } = self;
        let mut findings = if request.shows(Complexity) { self.cut(findings) } else { Vec::new() };
        if request.complexity_breakdown {
            fallow_health::add_contributions(self.run.session, findings.iter_mut());
        }
        let targets = request.shows(Targets).then(|| {
            let mut targets = survey.targets(paths, survey.target_thresholds(), self.offers_comments);
            targets.retain(|target| request.sections.effort.is_none_or(|effort| effort == target.effort));
            self.cut(targets)
        });
        let vital_signs = survey.vital_signs(paths, owns);
        HealthFigures {
            findings,
            health_score: request.shows(Score).then(|| HealthScore::new(&vital_signs)),
            vital_signs,
            file_scores: request.shows(FileScores).then(|| self.cut(survey.file_scores(paths))),
            targets,
        }
    }

    /// `paths` are sorted.
    fn hotspots_of(&self, paths: &[&SlashPath]) -> Option<HotspotReport> {
        let mut report = self.hotspots.clone().filter(|_| self.request.shows(Hotspots))?;
        report.retain(|path| paths.binary_search(&path).is_ok());
        report.hotspots = self.cut(report.hotspots);
        Some(report)
    }

    /// Every group that has a file: those with the most findings first, and unowned files last.
    fn groups(
        &self,
        paths: &[&SlashPath],
        findings: &Vec<HealthFinding>,
        sifted: &mut Sifted,
    ) -> Result<Option<Vec<Group<HealthOfGroup>>>, Error> {
        let Some(by) = self.request.group.group_by else { return Ok(None) };
        let with_findings = sifted.group(self.run, self.request.group, findings, |part| part)?.into_iter().flatten();
        let mut findings_of: BTreeMap<_, _> = with_findings.map(|group| (group.key, group.findings)).collect();
        let grouping = Grouping::new(&self.run.session.project, by)?;
        let mut members: BTreeMap<GroupKey, Vec<&SlashPath>> = BTreeMap::new();
        paths.iter().for_each(|path| members.entry(grouping.group_of(path)).or_default().push(path));
        let is_wanted = key_filter(&self.request.group_keys);
        let group = |(key, paths): (GroupKey, Vec<&SlashPath>)| {
            let findings = findings_of.remove(&key).unwrap_or_default();
            let counts = FindingCounts::new(&findings);
            let owns =
                |manifest: &SlashPath| self.run.scope.contains_file(manifest) && grouping.group_of(manifest) == key;
            let mut figures = self.figures(&paths, owns, findings);
            figures.health_score = Some(HealthScore::new(&figures.vital_signs));
            let earlier = self.earlier.as_ref().filter(|_| self.run.scope.is_whole());
            let health_trend = earlier.and_then(|(snapshot, count)| {
                Some(HealthTrend::new(&snapshot.of_group(&name_of(by), &key.key)?, &figures.vital_signs, *count))
            });
            let hotspots = self.hotspots_of(&paths).map(|report| report.hotspots);
            let total_issues = counts.functions_above_threshold;
            Group {
                key,
                total_issues,
                findings: HealthOfGroup { files_analyzed: paths.len(), counts, figures, hotspots, health_trend },
            }
        };
        let mut groups: Vec<_> = members.into_iter().filter(|(key, _)| is_wanted(&key.key)).map(group).collect();
        groups.sort_by_key(|group| (group.key.is_unowned(), std::cmp::Reverse(group.total_issues)));
        Ok(Some(groups))
    }

    /// Snapshots are of the whole project, so that any two compare.
    fn of_whole_project(&self, in_scope: &VitalSigns) -> VitalSigns {
        match self.run.scope.is_whole() {
            true => in_scope.clone(),
            false => self.survey.vital_signs(&Vec::from_iter(self.survey.paths()), |_| true),
        }
    }

    fn trend(&self, signs: &VitalSigns) -> Option<HealthTrend> {
        self.earlier.as_ref().map(|(snapshot, count)| HealthTrend::new(snapshot, &self.of_whole_project(signs), *count))
    }

    fn save_snapshot(
        &self,
        model: CoverageModel,
        signs: &VitalSigns,
        groups: Option<&[Group<HealthOfGroup>]>,
    ) -> Result<Option<String>, Error> {
        let Some(written) = &self.request.inputs.save_snapshot else { return Ok(None) };
        let name = self.request.group.group_by.map(name_of).filter(|_| self.run.scope.is_whole());
        let groups = groups.into_iter().flatten().map(|it| (it.key.key.as_str(), &it.findings.figures.vital_signs));
        let groups = name.as_deref().map(|name| (name, groups.collect()));
        snapshots::save(self.run, written, model, &self.of_whole_project(signs), groups).map(Some)
    }

    fn warnings(&self) -> Vec<String> {
        let request = self.request;
        let names_hotspots = request.shows(Hotspots) && !request.names_no_section();
        let remarks = [
            (
                names_hotspots && self.hotspots.is_none(),
                "There are no hotspots without a history. Run in a git repository, or pass --churn-file.",
            ),
            (
                request.shows(Trend) && self.earlier.is_none(),
                "There is no snapshot to compare with. Save one with `fallow health --save-snapshot`.",
            ),
            (
                self.earlier.as_ref().is_some_and(|(snapshot, _)| !snapshot.excludes_test_code),
                "The snapshot counts test code in its figures and this run does not, so they may differ with no change to the code.",
            ),
        ];
        let mut warnings: Vec<_> =
            remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()).collect();
        // Where the hotspots are shown, their summary has these.
        warnings.extend(
            self.run.history.filter(|_| !request.shows(Hotspots)).into_iter().flat_map(|it| it.warnings()).cloned(),
        );
        warnings
    }
}

fn name_of(by: GroupBy) -> String {
    by.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn key_filter(written: &[String]) -> impl Fn(&str) -> bool {
    let patterns = written.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|pattern| !pattern.is_empty());
    let (left_out, named): (Vec<_>, Vec<_>) = patterns.partition(|pattern| pattern.starts_with('!'));
    let (takes_all, named) = (named.is_empty(), NameGlobs::new(named));
    let left_out = NameGlobs::new(left_out.iter().map(|pattern| &pattern[1..]));
    move |key| (takes_all || named.matches(key)) && !left_out.matches(key)
}
