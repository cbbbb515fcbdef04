//! Numbers with a range, checked by the same code whether they come from a flag or from JSON.

use std::borrow::Cow;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

/// A whole number from `MIN` upwards.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct AtLeast<const MIN: u32>(u32);

impl<const MIN: u32> AtLeast<MIN> {
    fn new(number: Option<u32>) -> Result<Self, String> {
        number
            .filter(|&number| number >= MIN)
            .map(Self)
            .ok_or_else(|| format!("expected a whole number, {MIN} or more"))
    }

    pub fn count(self) -> usize {
        self.0 as usize
    }
}

impl<const MIN: u32> FromStr for AtLeast<MIN> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::new(text.parse().ok())
    }
}

impl<const MIN: u32> TryFrom<serde_json::Value> for AtLeast<MIN> {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        Self::new(u32::deserialize(value).ok())
    }
}

impl<const MIN: u32> JsonSchema for AtLeast<MIN> {
    fn schema_name() -> Cow<'static, str> {
        format!("AtLeast{MIN}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "integer", "minimum": MIN })
    }
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(extend("minimum" = 0, "maximum" = 100))]
pub struct Percent(f64);

impl Percent {
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Percent {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (0.0..=100.0).contains(&number).then_some(Self(number)).ok_or("expected a percentage from 0 to 100")
    }
}

impl FromStr for Percent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(extend("minimum" = 0))]
pub struct NonNegative(f64);

impl NonNegative {
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for NonNegative {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (0.0..f64::INFINITY).contains(&number).then_some(Self(number)).ok_or("expected a number, 0 or more")
    }
}

impl FromStr for NonNegative {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

/// A share of a whole, from 0 to 1.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(extend("minimum" = 0, "maximum" = 1))]
pub struct Ratio(f64);

impl Ratio {
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Ratio {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (0.0..=1.0).contains(&number).then_some(Self(number)).ok_or("expected a share from 0 to 1, such as 0.001")
    }
}

impl FromStr for Ratio {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

/// Joins a `--thing` flag and its `--no-thing` twin; `None` leaves the choice to the config.
pub(crate) fn on_or_off(on: Option<bool>, off: bool) -> Option<bool> {
    if off { Some(false) } else { on }
}

/// One name or several.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub(crate) enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    pub fn list<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
        Ok(match Self::deserialize(deserializer)? {
            Self::One(name) => vec![name],
            Self::Several(names) => names,
        })
    }
}
