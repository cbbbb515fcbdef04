//! Writes `docs/commands.md` from the grammar and `docs/rules.md` from the rules, and fails when they are stale.

#[path = "../../../tests/support/generated.rs"]
mod generated;

use std::collections::BTreeMap;

use clap::{Arg, Command};
use fallow_api::operations::explain;
use fallow_explain::Explanation;

use crate::args::takes_values;
use crate::formats::rule_page;
use crate::nesting;
use crate::spellings::SPELLINGS;

const NOTICE: &str = "<!-- Generated: UPDATE_DOCS=1 cargo test -p fallow-cli --lib -->";

#[test]
fn the_reference_of_commands_is_current() {
    let mut grammar = crate::args::command().disable_help_subcommand(true);
    // Hands the global flags down to each command.
    grammar.build();
    generated::assert_current("docs/commands.md", |_| commands_page(&grammar));
}

#[test]
fn the_reference_of_rules_is_current() {
    generated::assert_current("docs/rules.md", |_| rules_page(&explain::list()));
}

fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let row = |cells: Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
    };
    let rows: String = rows.into_iter().map(row).collect();
    format!("| {} |\n|{}\n{rows}", header.join(" | "), "---|".repeat(header.len()))
}

fn commands_page(fallow: &Command) -> String {
    let commands: Vec<Named> = [vec![("fallow".to_owned(), fallow)], nesting::leaves(fallow)].concat();
    let mut page = format!(
        "# Commands\n\n{NOTICE}\n\nEvery command and flag. [Command line](cli.md) is the guide.\n\n{}",
        table(&["Command", "Does", "MCP tool"], commands.iter().map(overview_row))
    );
    page += "\n## Other spellings\n\n";
    page += &table(
        &["This", "Means"],
        SPELLINGS.iter().map(|spelling| {
            let typed = format!("`fallow {} {}`", spelling.commands[0], spelling.flag);
            vec![typed, format!("`fallow {}`", spelling.means)]
        }),
    );

    let (shared, own): (Vec<_>, Vec<_>) = flags_of(&commands).into_iter().partition(|flag| flag.commands.len() > 1);
    page += "\n## Shared flags\n";
    let mut sections: BTreeMap<&str, Vec<Vec<String>>> = BTreeMap::new();
    for flag in shared {
        let row = [flag.row, vec![holders(&flag.commands, &commands)]].concat();
        sections.entry(flag.heading).or_default().push(row);
    }
    for (heading, rows) in sections {
        page += &format!("\n### {heading}\n\n{}", table(&["Argument", "Effect", "Commands"], rows));
    }
    for command in &commands {
        let own = own.iter().filter(|flag| flag.commands == [&command.0]);
        page += &command_section(command, own.map(|flag| flag.row.clone()).collect());
    }
    page
}

/// A command, after all its words.
type Named<'a> = (String, &'a Command);

fn title(name: &str) -> String {
    match name {
        "fallow" => "fallow".to_owned(),
        name => format!("fallow {name}"),
    }
}

fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

fn overview_row((name, command): &Named) -> Vec<String> {
    let operations = fallow_api::catalogue();
    let is_own = |line: &str| format!("{line} ").starts_with(&format!("{name} "));
    let tools = operations.iter().filter(|operation| operation.listed && is_own(operation.command));
    let tools: Vec<String> = tools.map(|operation| format!("`{}`", operation.tool)).collect();
    let title = title(name);
    vec![format!("[`{title}`](#{})", title.replace(' ', "-")), about(command), tools.join(", ")]
}

/// An argument that reads the same in each of `commands`.
struct Flag<'a> {
    row: Vec<String>,
    heading: &'a str,
    commands: Vec<&'a str>,
}

fn flags_of<'a>(commands: &'a [Named]) -> Vec<Flag<'a>> {
    let mut flags: Vec<Flag> = Vec::new();
    for (name, command) in commands {
        for arg in command.get_arguments().filter(|arg| !arg.is_hide_set()) {
            let row = vec![spelling(arg), effect(arg)];
            match flags.iter_mut().find(|flag| flag.row == row) {
                Some(flag) => flag.commands.push(name),
                None => {
                    flags.push(Flag { row, heading: arg.get_help_heading().unwrap_or("General"), commands: vec![name] })
                }
            }
        }
    }
    flags
}

/// Names the commands that have a flag, or those that lack it if they are fewer.
fn holders(having: &[&str], commands: &[Named]) -> String {
    let lacking: Vec<&str> = commands.iter().map(|it| it.0.as_str()).filter(|name| !having.contains(name)).collect();
    match lacking.len() {
        0 => "all".to_owned(),
        count if count < having.len() => format!("all but `{}`", lacking.join("`, `")),
        _ => format!("`{}`", having.join("`, `")),
    }
}

fn command_section((name, command): &Named, own_flags: Vec<Vec<String>>) -> String {
    let group = name.strip_suffix(command.get_name()).unwrap_or_default();
    let aliases: String = command.get_visible_aliases().map(|it| format!(" Also `fallow {group}{it}`.")).collect();
    let flags =
        if own_flags.is_empty() { String::new() } else { format!("\n{}", table(&["Argument", "Effect"], own_flags)) };
    format!("\n## {}\n\n{}.{aliases}\n{flags}", title(name), about(command))
}

fn spelling(arg: &Arg) -> String {
    let names = arg.get_value_names().map(|names| names.join(" "));
    let value = takes_values(arg).then(|| names.unwrap_or_else(|| arg.get_id().as_str().to_uppercase()));
    let is_optional = arg.get_num_args().is_some_and(|range| range.min_values() == 0);
    let value = value.map(|value| if is_optional { format!("[{value}]") } else { value });
    let long = [arg.get_long().map(|long| format!("--{long}")), value].into_iter().flatten().collect::<Vec<_>>();
    let short = arg.get_short().map(|short| format!("-{short}"));
    let aliases = arg.get_all_aliases().into_iter().flatten().map(|alias| format!("--{alias}"));
    let spellings = short.into_iter().chain([long.join(" ")]).chain(aliases);
    spellings.map(|spelling| format!("`{spelling}`")).collect::<Vec<_>>().join(", ")
}

fn effect(arg: &Arg) -> String {
    let help = arg.get_help().map(ToString::to_string).unwrap_or_default().replace('<', "&lt;");
    let values = arg.get_possible_values();
    let values: Vec<String> = values.iter().map(|value| format!("`{}`", value.get_name())).collect();
    if takes_values(arg) && !values.is_empty() { format!("{help}. Values: {}", values.join(", ")) } else { help }
}

fn rules_page(rules: &[Explanation]) -> String {
    let row = |Explanation { rule, .. }: &Explanation| {
        let flag = if fallow_dead_code::RULES.contains(rule) { format!("`--{}`", rule.flag) } else { String::new() };
        let default = format!("{:?}", rule.default).to_lowercase();
        let link = format!("[`{0}`](#{0})", rule.id);
        vec![link, format!("`{}`", rule.key), flag, default, rule.why.to_owned()]
    };
    let section = |explanation: &Explanation| format!("\n## {}\n\n{}", explanation.rule.id, rule_page(explanation));
    format!(
        "# Rules\n\n{NOTICE}\n\n\
         A rule's id names it in suppression comments and finding ids, and its key sets its severity under `rules` in\n\
         the [config](configuration.md). Its flag makes `fallow dead-code` report only that kind, and turns on a rule\n\
         that is off. `fallow explain TYPE` prints a rule's section.\n\n{}{}",
        table(&["Id", "Config key", "Flag", "Default", "A finding means"], rules.iter().map(row)),
        rules.iter().map(section).collect::<String>()
    )
}
