//! The connections to FalkorDB, and values on their way there and back.

use std::collections::BTreeSet;
use std::num::NonZeroU8;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use falkordb::{FalkorClientBuilder, FalkorConnectionInfo, FalkorDBError, FalkorSyncClient, FalkorValue};
use fallow_host::{Error, ErrorCode};
use serde_json::Value;

const CONNECTIONS: NonZeroU8 = NonZeroU8::new(4).expect("it is not 0");
const CONNECT_TIME: Duration = Duration::from_secs(5);
const RESPONSE_TIME: Duration = Duration::from_secs(100);

/// A process talks to one database.
#[derive(Default)]
pub(crate) struct Connections(Mutex<Option<Arc<Connection>>>);

pub(super) struct Connection {
    pub client: FalkorSyncClient,
    /// The graphs whose version has been checked, and whether each has its indices.
    known: Mutex<BTreeSet<(String, bool)>>,
}

pub(super) struct Address {
    info: FalkorConnectionInfo,
    /// Without the password.
    pub shown: String,
}

pub(super) struct Answer {
    pub rows: Vec<Value>,
    pub ms: f64,
}

impl Address {
    /// The error repeats nothing of the URL, since a mistyped one may have its password anywhere.
    pub fn parse(url: &str) -> Result<Self, Error> {
        let info = FalkorConnectionInfo::try_from(url).map_err(|_| {
            Error::new(ErrorCode::StoreUnavailable, "FALKORDB_URL is not the URL of a database").with_help(
                "Write it as falkor://USER:PASSWORD@HOST:PORT, or falkors:// for TLS, and percent-encode the password.",
            )
        })?;
        let (scheme, rest) = url.split_once("://").unwrap_or(("falkor", url));
        let user = rest.rsplit_once('@').map(|(login, _)| login.split_once(':').map_or("", |(user, _)| user));
        // A `/`, `?` or `#` in a password ends the host early, and makes a part of the password the port.
        let place = rest.rsplit('@').next().unwrap_or_default().split(['?', '#']).next().unwrap_or_default();
        Ok(Self {
            info,
            shown: format!("{scheme}://{}{place}", user.map(|it| format!("{it}:***@")).unwrap_or_default()),
        })
    }

    pub fn failure(&self, doing: &str, cause: &FalkorDBError) -> Error {
        let cause = match cause {
            FalkorDBError::ConnectionDown => "the connection broke".to_owned(),
            FalkorDBError::RedisError(text) => text.clone(),
            other => other.to_string(),
        };
        let help = match () {
            () if cause.contains("unknown command") => "That is a plain Redis. Load the FalkorDB module into it.",
            () if cause.to_lowercase().contains("auth") => "Check the user and the password in FALKORDB_URL.",
            () => "Check that it runs and that FALKORDB_URL is right, or unset FALKORDB_URL to use local files.",
        };
        // Redis quotes the arguments of a command that it does not know.
        let cause = cause.split(", with args").next().unwrap_or_default();
        Error::new(ErrorCode::StoreUnavailable, format!("cannot {doing} FalkorDB at {}: {cause}", self.shown))
            .with_help(help)
    }
}

impl Connections {
    fn current(&self) -> MutexGuard<'_, Option<Arc<Connection>>> {
        self.0.lock().expect("nothing panics under this lock")
    }

    pub(super) fn get(&self, address: &Address) -> Result<Arc<Connection>, Error> {
        if let Some(connection) = &*self.current() {
            return Ok(connection.clone());
        }
        // Not under the lock, or each caller would wait out the timeouts of all before it.
        let client = FalkorClientBuilder::new()
            .with_connection_info(address.info.clone())
            .with_num_connections(CONNECTIONS)
            .with_connect_timeout(Some(CONNECT_TIME))
            .with_response_timeout(Some(RESPONSE_TIME))
            .build()
            .map_err(|cause| address.failure("reach", &cause))?;
        Ok(self.current().get_or_insert(Arc::new(Connection { client, known: Mutex::default() })).clone())
    }

    /// When one connection is found dead the others are too, as after a restart.
    pub(super) fn discard(&self, dead: &Arc<Connection>) {
        self.current().take_if(|it| Arc::ptr_eq(it, dead));
    }
}

impl Connection {
    /// Runs `work` unless it has succeeded before for this graph and purpose.
    pub fn once(&self, graph: &str, writes: bool, work: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
        let known = || self.known.lock().expect("nothing panics under this lock");
        let key = (graph.to_owned(), writes);
        if !known().contains(&key) {
            work()?;
            known().insert(key);
        }
        Ok(())
    }

    /// A graph that nobody has written to has no rows.
    pub fn run(&self, graph: &str, cypher: &str, writes: bool, params: &Value) -> Result<Answer, FalkorDBError> {
        let mut graph = self.client.select_graph(graph);
        let mut query = if writes { graph.query(cypher) } else { graph.ro_query(cypher) };
        for (name, value) in params.as_object().into_iter().flatten() {
            query = query.with_param(name, to_database(value));
        }
        let result = match query.execute() {
            Err(FalkorDBError::RedisError(text)) if text.contains("on empty key") => {
                return Ok(Answer { rows: Vec::new(), ms: 0.0 });
            }
            result => result?,
        };
        let ms = result.get_internal_execution_time().unwrap_or_default();
        let rows = result.data.map(|row| Ok(row?.into_values().into_iter().map(from_database).collect()));
        Ok(Answer { rows: rows.collect::<Result<_, FalkorDBError>>()?, ms })
    }
}

/// A string of the database cannot hold a NUL. Only names that are there to be looked at can have one.
fn to_database(value: &Value) -> FalkorValue {
    match value {
        Value::Null => FalkorValue::None,
        Value::Bool(flag) => FalkorValue::Bool(*flag),
        Value::Number(number) => FalkorValue::I64(number.as_i64().unwrap_or(i64::MAX)),
        Value::String(text) => FalkorValue::String(text.replace('\0', "\u{fffd}")),
        Value::Array(items) => FalkorValue::Array(items.iter().map(to_database).collect()),
        Value::Object(fields) => {
            FalkorValue::Map(fields.iter().map(|(key, it)| (key.clone(), to_database(it))).collect())
        }
    }
}

fn from_database(value: FalkorValue) -> Value {
    match value {
        FalkorValue::Bool(flag) => flag.into(),
        FalkorValue::I64(number) => number.into(),
        FalkorValue::String(text) => text.into(),
        FalkorValue::Array(items) => items.into_iter().map(from_database).collect(),
        _ => Value::Null,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_password_is_shown() {
        for (url, expected) in [
            ("falkor://ann:hunter2@db.test:6379", Some("falkor://ann:***@db.test:6379")),
            ("falkors://:hun%40ter2@db.test", Some("falkors://:***@db.test")),
            ("falkor://hunter2@db.test", Some("falkor://:***@db.test")),
            ("falkor://ann:123/4@db.test", None),
            ("falkor://ann:123#hunter2@db.test", Some("falkor://ann:***@db.test")),
            ("unix:///run/db.sock?pass=hunter2", Some("unix:///run/db.sock")),
            ("db.test:6379", Some("falkor://db.test:6379")),
            ("http://ann:hunter2@db.test", None),
        ] {
            assert_eq!(Address::parse(url).ok().map(|it| it.shown).as_deref(), expected, "{url}");
        }
    }
}
