//! Puts the answer of an operation into each format that was asked for, and sends it where it should go.

use std::cell::OnceCell;

use fallow_api::{EXIT_ERROR, EXIT_FAILED, ReportFooter, to_json, write_typed};
use fallow_findings::Headline;
use fallow_host::{Error, SlashPath};
use fallow_project::find_root;

use crate::failure::{self, usage_error};
use crate::formats::{Format, Listing, json};
use crate::human::{self, Human, View};
use crate::output::Output;
use crate::rerun::Rerun;
use crate::screen::{self, BAD, PLAIN, Screen, WARNING};
use crate::{Invocation, Outcome};

pub(crate) struct Report<'a, O: Human> {
    pub invocation: &'a Invocation<'a>,
    pub output: &'a Output,
    /// The root as it was typed.
    pub root: Option<&'a str>,
    pub request: &'a O::Request,
    pub response: &'a O::Response,
    pub findings: OnceCell<Option<Vec<Headline>>>,
}

/// Only a response tells whether it lists findings, and by then an operation that edits files has done so.
pub(crate) fn check_formats_before_editing<O: Human>(output: &Output) -> Result<(), Error> {
    let mut formats = output.copies().map(|(format, _)| format).chain([output.format]);
    let is_certain = |format: &Format| match format {
        Format::Markdown => O::MARKDOWN.is_some(),
        other => matches!(other, Format::Human | Format::Json),
    };
    let refused = formats.find(|format| O::HINTS.destructive && !is_certain(format));
    refused.map_or(Ok(()), |format| Err(no_such_format::<O>(format, O::MARKDOWN.is_some())))
}

fn no_such_format<O: Human>(format: Format, has_markdown: bool) -> Error {
    let offered = if has_markdown { "human, --format markdown" } else { "human" };
    usage_error(format!("`fallow {}` lists no findings, so it has no {} format", O::COMMAND, format.name()))
        .with_help(format!("Use --format {offered} or --format json, which also overrides --ci and FALLOW_FORMAT."))
}

impl<O: Human> Report<'_, O> {
    /// A file that cannot be written fails the run, but the report is printed all the same.
    pub fn deliver(&self) -> Result<Outcome, Error> {
        let &Invocation { host, terminal, .. } = self.invocation;
        let Output { format, flags, .. } = self.output;
        let colour = flags.output_file.is_none() && screen::wants_colour(&**host, terminal.stdout_is_tty);
        let mut stdout = self.text(*format, colour, flags.lean)?;
        let copies = self.output.copies().map(|(format, file)| Ok((file, self.text(format, false, false)?)));
        let copies: Vec<(&str, String)> = copies.collect::<Result<_, Error>>()?;

        let mut failures: Vec<Error> = copies.iter().filter_map(|(file, text)| self.write(file, text).err()).collect();
        match flags.output_file.as_deref().map(|file| self.write(file, &stdout)) {
            Some(Ok(())) => stdout.clear(),
            Some(Err(failure)) => failures.push(failure),
            None => {}
        }

        let footer = O::footer(self.response);
        let mut stderr = Screen::new(screen::wants_colour(&**host, terminal.stderr_is_tty));
        footer.inspect(|footer| self.remarks(&mut stderr, footer));
        failures.iter().for_each(|error| failure::show(&mut stderr, error));
        let timings = footer.map(|footer| human::timings(&footer.performance)).unwrap_or_default();
        let verdict = if footer.is_some_and(|footer| footer.failed_gates().next().is_some()) { EXIT_FAILED } else { 0 };
        let exit_code = if failures.is_empty() { verdict } else { EXIT_ERROR };
        Ok(Outcome { stdout, stderr: stderr.finish() + &timings, exit_code, ..Outcome::default() })
    }

    fn text(&self, format: Format, colour: bool, lean: bool) -> Result<String, Error> {
        let text = match format {
            Format::Human => Some(self.human(colour)),
            Format::Json => Some(self.json(lean)?),
            Format::Markdown if let Some(markdown) = O::MARKDOWN => {
                Some(markdown(self.response).trim_end_matches('\n').to_owned() + "\n")
            }
            _ => match self.findings() {
                Some(findings) => {
                    let (listing, pretty) = (self.listing(findings)?, self.output.flags.pretty);
                    match (format == Format::Sarif).then(|| O::own_sarif(&listing, self.response)).flatten() {
                        Some(log) => Some(to_json(&log, pretty)? + "\n"),
                        None => format.list(&listing, pretty)?,
                    }
                }
                None => O::render_as(format, self.response),
            },
        };
        let has_markdown = || O::MARKDOWN.is_some() || O::render_as(Format::Markdown, self.response).is_some();
        text.ok_or_else(|| no_such_format::<O>(format, has_markdown()))
    }

    fn findings(&self) -> Option<&[Headline]> {
        self.findings.get_or_init(|| O::findings(self.response)).as_deref()
    }

    fn human(&self, colour: bool) -> String {
        let &Invocation { command, matches, terminal, .. } = self.invocation;
        let rerun = Rerun::new(command, matches, self.root);
        let mut view = View::new(Screen::new(colour), terminal, self.output, rerun, self.root);
        O::render(&mut view, self.request, self.response);
        if self.output.flags.explain {
            human::explain_rules(&mut view, self.findings().unwrap_or_default());
        }
        view.finish()
    }

    fn json(&self, lean: bool) -> Result<String, Error> {
        let flags = &self.output.flags;
        let findings = if lean || flags.explain { self.findings() } else { None };
        let Some(findings) = findings else { return Ok(to_json(self.response, flags.pretty)? + "\n") };
        let mut report = serde_json::to_value(self.response).expect("a report is plain data");
        if lean {
            json::trim(&mut report);
        }
        if flags.explain {
            json::explain(&mut report, findings);
        }
        Ok(to_json(&report, flags.pretty)? + "\n")
    }

    fn listing<'b>(&'b self, findings: &'b [Headline]) -> Result<Listing<'b>, Error> {
        let host = &**self.invocation.host;
        let root = find_root(host, self.root.unwrap_or("."))?;
        let prefix = self.output.flags.report_path_prefix.as_deref();
        let prefix = prefix.map_or_else(|| Listing::prefix_of(host, &root), SlashPath::new);
        Ok(Listing { findings, footer: O::footer(self.response), host, root, prefix, limit: self.output.limit })
    }

    fn write(&self, file: &str, text: &str) -> Result<(), Error> {
        let host = &**self.invocation.host;
        write_typed(host, &find_root(host, self.root.unwrap_or("."))?, &host.cwd().join(file), file, text)
    }

    /// What a person watching should know, and the report on stdout does not tell them.
    fn remarks(&self, stderr: &mut Screen, footer: &ReportFooter) {
        let Output { format, quiet, flags, .. } = self.output;
        let speaks = !quiet && *format != Format::Json;
        for warning in footer.warnings.iter().filter(|_| speaks) {
            stderr.put(WARNING, "warning: ").put(PLAIN, warning).end();
        }
        for diagnostic in &footer.workspace_diagnostics {
            if flags.explain_skipped || (speaks && diagnostic.degrades_analysis && !format.shows_gaps()) {
                stderr.put(WARNING, &format!("{}: ", diagnostic.path)).put(PLAIN, &diagnostic.message).end();
            }
        }
        // The other formats have their verdict in the report, or among the warnings.
        let lacks_verdict = *format == Format::Compact || (format.is_for_person() && flags.output_file.is_some());
        if speaks
            && lacks_verdict
            && let Some(causes) = failure::causes(footer)
        {
            stderr.put(BAD, "✗ Failed").put(PLAIN, &format!(" on {causes}")).end();
        }
    }
}
