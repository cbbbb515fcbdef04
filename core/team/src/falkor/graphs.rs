//! The graphs of code and docs in FalkorDB: one for each state that was asked about, found by its content.
//!
//! A graph is written under a key of its own and then marked whole, so no reader sees half of one.

use std::collections::BTreeMap;
use std::hash::Hash;

use fallow_docs::{GraphImage, GraphStore, Ties};
use fallow_host::Error;
use serde_json::{Value, json};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Falkor, PAGE_ROWS, queries};

/// For each repository, however long they have been idle.
const KEPT_GRAPHS: usize = 8;
/// A reader renews a graph's time when that is older, so that most reads write nothing.
const RENEWAL_SECONDS: u64 = 60;
const IDLE_SECONDS: u64 = 10 * RENEWAL_SECONDS;

/// A node's number, then its users, other names and mentions, each led by its place in its list.
type Row = (usize, Vec<(usize, usize, bool)>, Vec<(usize, usize)>, Vec<usize>);

impl GraphStore for Falkor {
    fn around(&self, image: &GraphImage, starts: &[usize]) -> Result<Vec<(usize, Ties)>, Error> {
        let mut hasher = Xxh3Default::new();
        image.hash(&mut hasher);
        let digest = format!("{:032x}", hasher.digest128());
        let graph = self.find_graph(&digest)?.map_or_else(|| self.write_graph(image, &digest), Ok)?;
        let changed = Vec::from_iter(starts.iter().map(|&number| node_key(&graph, number)));
        let mut found: Vec<(usize, Ties)> = Vec::new();
        while !starts.is_empty() {
            let after = found.last().map_or(-1, |(number, _)| *number as i64);
            let rows: Vec<Row> =
                self.rows(&queries::IMPACT, json!({ "changed": changed, "after": after, "page": PAGE_ROWS }))?;
            let is_last = rows.len() < PAGE_ROWS;
            found.extend(rows.into_iter().map(ties_of));
            if is_last {
                break;
            }
        }
        Ok(found)
    }
}

impl Falkor {
    fn find_graph(&self, digest: &str) -> Result<Option<String>, Error> {
        let now = self.host.unix_time();
        match self.rows::<(String, u64)>(&queries::FIND_GRAPH, json!({ "digest": digest }))?.pop() {
            Some((graph, used_at)) if used_at + RENEWAL_SECONDS < now => {
                let params = json!({ "digest": digest, "graph": graph, "now": now });
                Ok(self.rows::<(String,)>(&queries::USE_GRAPH, params)?.pop().map(|(graph,)| graph))
            }
            found => Ok(found.map(|(graph, _)| graph)),
        }
    }

    fn write_graph(&self, image: &GraphImage, digest: &str) -> Result<String, Error> {
        let key_from = |query: &queries::Query, params| {
            let row = self.rows::<(String,)>(query, params)?.pop();
            row.map(|(key,)| key).ok_or_else(|| self.foreign(&query.name, "the graph is gone"))
        };
        let params = json!({ "digest": digest, "repo": image.repo.to_lowercase(), "now": self.host.unix_time() });
        let graph = key_from(&queries::BEGIN_GRAPH, params)?;
        let key = |number| node_key(&graph, number);

        let mut sections = BTreeMap::new();
        let [mut code, mut uses, mut names, mut mentions]: [Vec<Value>; 4] = Default::default();
        for (number, node) in image.code.iter().enumerate() {
            let (own, ties) = (key(number), &node.ties);
            code.push(json!([own, number, node.id]));
            uses.extend(
                ties.users.iter().enumerate().map(|(at, &(user, by_name))| json!([own, key(user), at, by_name])),
            );
            names.extend(ties.known_as.iter().enumerate().map(|(at, &other)| json!([own, key(other), at])));
            for &number in &ties.mentions {
                let (mention, next) = (&image.mentions[number], sections.len());
                let section = *sections.entry(&mention.section_id).or_insert(next);
                mentions.push(json!([own, key(section), number, mention.line]));
            }
        }
        let sections = Vec::from_iter(sections.into_iter().map(|(id, number)| json!([key(number), id])));
        for (query, rows) in [
            (queries::ADD_CODE, code),
            (queries::ADD_SECTIONS, sections),
            (queries::ADD_USES, uses),
            (queries::ADD_OTHER_NAMES, names),
            (queries::ADD_MENTIONS, mentions),
        ] {
            rows.chunks(PAGE_ROWS).try_for_each(|rows| self.run(&query, json!({ "graph": graph, "rows": rows })))?;
        }
        key_from(&queries::FINISH_GRAPH, json!({ "digest": digest, "graph": graph, "now": self.host.unix_time() }))?;
        self.drop_graphs(&image.repo, KEPT_GRAPHS)?;
        Ok(graph)
    }

    /// Drops those that readers have left alone for a while, apart from the `kept` that were used last.
    pub(super) fn drop_graphs(&self, repo: &str, kept: usize) -> Result<(), Error> {
        let (repo, before) = (repo.to_lowercase(), self.host.unix_time().saturating_sub(IDLE_SECONDS));
        let older: Vec<(String,)> = self.rows(&queries::OLDER_GRAPHS, json!({ "repo": repo, "kept": kept }))?;
        older.into_iter().try_for_each(|(graph,)| {
            self.run(&queries::DROP_IDLE_GRAPH, json!({ "repo": repo, "graph": graph, "before": before }))
        })
    }
}

fn node_key(graph: &str, number: usize) -> String {
    format!("{graph}n{number}")
}

fn ties_of((number, mut users, mut known_as, mut mentions): Row) -> (usize, Ties) {
    users.sort_unstable();
    known_as.sort_unstable();
    mentions.sort_unstable();
    let users = users.into_iter().map(|(_, user, by_name)| (user, by_name)).collect();
    (number, Ties { users, known_as: known_as.into_iter().map(|(_, other)| other).collect(), mentions })
}
