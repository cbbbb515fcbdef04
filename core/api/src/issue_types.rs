//! The selection of dead-code rules: one flag each on the command line, the list `issue_types` in JSON.

use std::borrow::Cow;

use clap::{Arg, ArgAction, ArgMatches, Command};
use fallow_dead_code::RULES;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

/// Values of `Rule::flag`. None means every rule.
#[derive(Debug, Default)]
pub struct IssueTypes(pub Vec<&'static str>);

/// Every filter once, in the order of the rules; several rules may share one.
fn filters() -> Vec<&'static str> {
    let mut filters = Vec::new();
    for rule in RULES {
        if !filters.contains(&rule.flag) {
            filters.push(rule.flag);
        }
    }
    filters
}

fn flag(filter: &'static str) -> Arg {
    let titles: Vec<String> =
        RULES.iter().filter(|rule| rule.flag == filter).map(|rule| rule.title.to_lowercase()).collect();
    Arg::new(filter)
        .long(filter)
        .action(ArgAction::SetTrue)
        .help(format!("Report {}", titles.join(", ")))
        .help_heading("Filters (with none, everything is reported)")
}

impl clap::Args for IssueTypes {
    fn augment_args(command: Command) -> Command {
        command.args(filters().into_iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for IssueTypes {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(filters().into_iter().filter(|filter| matches.get_flag(filter)).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl<'de> Deserialize<'de> for IssueTypes {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let filters = filters();
        let known = |name: &String| {
            filters.iter().copied().find(|filter| filter == name).ok_or_else(|| {
                serde::de::Error::custom(format!("unknown issue type `{name}`, expected one of {}", filters.join(", ")))
            })
        };
        Vec::<String>::deserialize(deserializer)?.iter().map(known).collect::<Result<_, _>>().map(Self)
    }
}

impl JsonSchema for IssueTypes {
    fn schema_name() -> Cow<'static, str> {
        "IssueTypes".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "array", "items": { "type": "string", "enum": filters() } })
    }
}
