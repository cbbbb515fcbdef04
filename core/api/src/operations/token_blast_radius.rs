//! `fallow tokens`, the tool `get_token_blast_radius`.

use fallow_host::Error;
use fallow_project::Analysis;
use fallow_styling::TokenConsumers;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::run::Opening;
use crate::{Advice, CommonParams, Context, Family, Operation, ReportFooter, ReportHeader};

pub struct GetTokenBlastRadius;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct TokenBlastRadiusRequest {
    /// Only the tokens with this text in their name.
    #[arg(value_name = "NAME")]
    pub token: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct TokenBlastRadiusOutput {
    #[tsify(type = "\"token-blast-radius\"")]
    kind: &'static str,
    #[tsify(type = "1")]
    schema_version: u32,
    #[serde(flatten)]
    pub header: ReportHeader,
    pub css_analytics: TokenIndex,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

#[derive(Serialize, Tsify)]
pub struct TokenIndex {
    pub token_consumers: Vec<TokenConsumers>,
}

impl Operation for GetTokenBlastRadius {
    const TOOL: &str = "get_token_blast_radius";
    const COMMAND: &str = "tokens";
    const SUMMARY: &str = "List where each design token of Tailwind, StyleX, vanilla-extract or PandaCSS is used";
    const FAMILY: Family = Family::Health;
    const GUIDE: &[Advice] = &[(
        "counts",
        "`consumer_count` is a lower bound, since computed names are not counted. It sizes a rename or an edit. Before \
         you delete a Tailwind token, look for it in `unused_theme_tokens` of `check_health` with `css`.",
    )];

    type Request = TokenBlastRadiusRequest;
    type Response = TokenBlastRadiusOutput;

    fn run(context: &Context, request: &TokenBlastRadiusRequest) -> Result<TokenBlastRadiusOutput, Error> {
        let opening = Opening { common: &request.common, scope: None, analysis: Analysis::Health, history: None };
        context.open(
            &opening,
            |_| fallow_styling::wanted(),
            |run| {
                let mut token_consumers = run.stage("styling", || fallow_styling::token_consumers(run.session));
                token_consumers.retain(|it| request.token.as_ref().is_none_or(|part| it.token.contains(part)));
                Ok(TokenBlastRadiusOutput {
                    kind: "token-blast-radius",
                    schema_version: 1,
                    header: run.header(),
                    css_analytics: TokenIndex { token_consumers },
                    footer: run.footer(Vec::new(), Vec::new()),
                })
            },
        )
    }

    fn footer(response: &TokenBlastRadiusOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}
