//! The store in FalkorDB: one graph for each org.

mod client;
mod graphs;
mod queries;

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

use falkordb::FalkorDBError;
use fallow_docs::GraphStore;
use fallow_host::{Error, ErrorCode, Host};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(crate) use self::client::Connections;
use self::client::{Address, Answer, Connection};
use self::queries::{Effect, Query};
use crate::store::{VERSION, Visit, check_version, key_of, parse, repo_key, to_json};
use crate::{Entry, IndexedRepo, Kind, Org, RanQuery, Snapshot, Store};

const CHUNK_BYTES: usize = 2 << 20;
const STRAY_CHUNK_SECONDS: u64 = 24 * 60 * 60;
/// FalkorDB's Docker image cuts a result at 10,000 rows, and does not say so.
const PAGE_ROWS: usize = 5000;
const PAGE_UPLOADS: usize = 8;

pub(crate) struct Falkor {
    connections: Arc<Connections>,
    host: Arc<dyn Host>,
    address: Address,
    graph: String,
    ran: Mutex<Vec<RanQuery>>,
}

impl Falkor {
    pub fn new(connections: Arc<Connections>, host: Arc<dyn Host>, url: &str, org: &Org) -> Result<Self, Error> {
        Ok(Self {
            connections,
            host,
            address: Address::parse(url)?,
            graph: org.as_str().to_owned(),
            ran: Mutex::default(),
        })
    }

    /// Each row is read as a tuple.
    fn rows<T: DeserializeOwned>(&self, query: &Query, params: Value) -> Result<Vec<T>, Error> {
        let mut connection = self.connections.get(&self.address)?;
        let mut outcome = self.attempt(&connection, query, &params);
        if outcome.as_ref().is_err_and(|_| connection.client.redis_info(Some("server")).is_err()) {
            self.connections.discard(&connection);
        }
        if outcome.is_err() && query.effect != Effect::Creates {
            // Only a connection that was discarded gives way to another.
            let failed = std::mem::replace(&mut connection, self.connections.get(&self.address)?);
            if !Arc::ptr_eq(&failed, &connection) {
                outcome = self.attempt(&connection, query, &params);
            }
        }
        let answer = outcome?;
        self.note(query, &answer);
        serde_json::from_value(answer.rows.into()).map_err(|cause| self.foreign(&query.name, cause))
    }

    fn run(&self, query: &Query, params: Value) -> Result<(), Error> {
        self.rows::<Value>(query, params).map(drop)
    }

    fn attempt(&self, connection: &Connection, query: &Query, params: &Value) -> Result<Answer, Error> {
        let run = |cypher: &str, writes, params: &Value| connection.run(&self.graph, cypher, writes, params);
        let failure = |cause: FalkorDBError| self.address.failure("query", &cause);
        connection.once(&self.graph, false, || {
            let rows = run(queries::READ_VERSION, false, &Value::Null).map_err(failure)?.rows;
            check_version(rows.first().and_then(|row| row[0].as_u64()).unwrap_or_default() as u32, &self.place())
        })?;
        let writes = query.effect != Effect::Reads;
        if writes {
            connection.once(&self.graph, true, || {
                for (label, key) in queries::INDICES {
                    match run(&format!("CREATE INDEX FOR (n:{label}) ON (n.{key})"), true, &Value::Null) {
                        Err(cause) if !cause.to_string().contains("already indexed") => return Err(failure(cause)),
                        _ => {}
                    }
                }
                run(queries::WRITE_VERSION, true, &json!({ "version": VERSION })).map(drop).map_err(failure)
            })?;
        }
        run(&query.cypher, writes, params).map_err(failure)
    }

    fn note(&self, query: &Query, answer: &Answer) {
        let mut ran = self.ran.lock().expect("nothing panics under this lock");
        let at = ran.iter().position(|it| it.cypher == query.cypher).unwrap_or_else(|| {
            let (name, cypher) = (query.name.to_string(), query.cypher.to_string());
            ran.push(RanQuery { name, runs: 0, rows: 0, ms: 0.0, cypher });
            ran.len() - 1
        });
        let noted = &mut ran[at];
        (noted.runs, noted.rows) = (noted.runs + 1, noted.rows + answer.rows.len());
        noted.ms = ((noted.ms + answer.ms) * 100.0).round() / 100.0;
    }

    fn foreign(&self, query: &str, cause: impl std::fmt::Display) -> Error {
        Error::new(
            ErrorCode::StoreUnavailable,
            format!("{} gave `{query}` an unexpected answer: {cause}", self.place()),
        )
        .with_help("Try again. If another program uses a graph of that name, choose another with --org.")
    }

    fn described(&self, query: &Query, params: Value) -> Result<Vec<IndexedRepo>, Error> {
        self.rows::<(String,)>(query, params)?.iter().map(|(json,)| parse(json, &self.place())).collect()
    }

    fn is_true(&self, query: &Query, params: Value) -> Result<bool, Error> {
        Ok(self.rows::<(bool,)>(query, params)?.first() == Some(&(true,)))
    }
}

impl Store for Falkor {
    fn place(&self) -> String {
        format!("the graph \"{}\" of {}", self.graph, self.address.shown)
    }

    fn check(&self) -> Result<Vec<String>, Error> {
        self.repo("")?;
        // A managed database may not tell.
        let settings = self.connections.get(&self.address)?.client.redis_info(Some("persistence")).unwrap_or_default();
        let is_volatile = settings.get("aof_enabled").is_some_and(|it| it.trim() == "0");
        let warning = "FalkorDB keeps no append-only file, so a crash would lose recent verdicts. \
            Start it with `--appendonly yes --appendfsync always`.";
        Ok(Vec::from_iter(is_volatile.then(|| warning.to_owned())))
    }

    fn add(&self, &Entry { kind, topic, id, json }: &Entry) -> Result<bool, Error> {
        let (topic_key, key) = (key_of(topic), key_of(&format!("{topic}\n{id}")));
        let (now, mark) = (self.host.unix_time(), RandomState::new().hash_one(id) >> 1);
        let params = json!({
            "topic_key": topic_key, "key": key, "topic": topic, "id": id, "json": json.trim_end(), "now": now, "mark": mark,
        });
        self.is_true(&queries::add(kind), params)
    }

    fn each(&self, kind: Kind, topic: Option<&str>, since: u64, visit: Visit) -> Result<(), Error> {
        let (query, topic_key) = (queries::each(kind, topic.is_some()), topic.map(key_of));
        let (page, mut after) = (if kind == Kind::Uploads { PAGE_UPLOADS } else { PAGE_ROWS }, String::new());
        loop {
            let params = json!({ "topic_key": topic_key, "since": since, "after": after, "page": page });
            let rows: Vec<(String, String)> = self.rows(&query, params)?;
            rows.iter().try_for_each(|(_, json)| visit(json))?;
            match rows.into_iter().nth(page - 1) {
                Some((key, _)) => after = key,
                None => return Ok(()),
            }
        }
    }

    fn put(&self, Snapshot { repo, files }: &Snapshot) -> Result<(), Error> {
        let (json, digest, now) = (to_json(files), &repo.digest, self.host.unix_time());
        let (mut rest, mut chunks) = (json.as_str(), 0);
        while !rest.is_empty() {
            let (text, later) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
            self.run(&queries::STAGE_CHUNK, json!({ "digest": digest, "number": chunks, "text": text, "now": now }))?;
            (rest, chunks) = (later, chunks + 1);
        }
        let params = json!({
            "key": repo_key(&repo.name), "name": repo.name, "digest": digest, "chunks": chunks,
            "imports": repo.imports, "describes": repo.describes, "json": to_json(repo),
        });
        if !self.is_true(&queries::SWITCH_REPO, params)? {
            let message = format!("cannot index {}: somebody else indexed it meanwhile", repo.name);
            return Err(Error::new(ErrorCode::IndexingFailed, message).with_help("Theirs is in place. Try again."));
        }
        self.run(&queries::DROP_STRAY_CHUNKS, json!({ "before": now.saturating_sub(STRAY_CHUNK_SECONDS) }))
    }

    fn remove(&self, repo: &str) -> Result<bool, Error> {
        self.drop_graphs(repo, 0)?;
        self.is_true(&queries::REMOVE_REPO, json!({ "key": repo_key(repo) }))
    }

    fn repos(&self) -> Result<Vec<IndexedRepo>, Error> {
        self.described(&queries::REPOS, Value::Null)
    }

    fn repo(&self, name: &str) -> Result<Option<IndexedRepo>, Error> {
        Ok(self.described(&queries::REPO, json!({ "key": repo_key(name) }))?.pop())
    }

    fn documenting(&self, repo: &str, packages: &[String]) -> Result<Vec<IndexedRepo>, Error> {
        let params = json!({ "key": repo_key(repo), "repo": repo.to_lowercase(), "packages": packages });
        self.described(&queries::DOCUMENTING, params)
    }

    fn snapshot(&self, repo: &str) -> Result<Option<Snapshot>, Error> {
        let rows: Vec<(String, String)> = self.rows(&queries::SNAPSHOT, json!({ "key": repo_key(repo) }))?;
        let (about, files): (String, String) = rows.into_iter().unzip();
        let what = format!("the index of {repo} in {}", self.place());
        (!about.is_empty())
            .then(|| Ok(Snapshot { repo: parse(&about, &what)?, files: parse(&files, &what)? }))
            .transpose()
    }

    fn graphs(&self) -> Option<&dyn GraphStore> {
        Some(self)
    }

    fn queries(&self) -> Vec<RanQuery> {
        self.ran.lock().expect("nothing panics under this lock").clone()
    }
}
