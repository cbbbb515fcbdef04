//! Every query. Values reach one only as parameters, and what is indexed is a hash, whatever the text behind it.

use std::borrow::Cow;

use crate::Kind;

pub(super) struct Query {
    pub name: Cow<'static, str>,
    pub cypher: Cow<'static, str>,
    pub effect: Effect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Reads,
    /// Twice does the same as once, so it is sent again when its connection breaks.
    Merges,
    Creates,
}

const fn query(name: &'static str, effect: Effect, cypher: &'static str) -> Query {
    Query { name: Cow::Borrowed(name), cypher: Cow::Borrowed(cypher), effect }
}

pub(super) const INDICES: [(&str, &str); 12] = [
    ("Decisions", "topic_key"),
    ("Verdicts", "topic_key"),
    ("Check", "topic_key"),
    ("Run", "topic_key"),
    ("Upload", "topic_key"),
    ("Repo", "key"),
    ("Chunk", "digest"),
    ("Graph", "digest"),
    ("Code", "key"),
    ("Code", "graph"),
    ("Section", "key"),
    ("Section", "graph"),
];

pub(super) const READ_VERSION: &str = "MATCH (f:Format) RETURN f.version";
pub(super) const WRITE_VERSION: &str = "MERGE (f:Format) ON CREATE SET f.version = $version";

/// A label cannot be a parameter.
fn label(kind: Kind) -> &'static str {
    match kind {
        Kind::Decisions => "Decisions",
        Kind::Verdicts => "Verdicts",
        Kind::Checks => "Check",
        Kind::Runs => "Run",
        Kind::Uploads => "Upload",
    }
}

/// The writer's `mark` tells whether the entry is its own, even when it had to send it twice.
pub(super) fn add(kind: Kind) -> Query {
    let label = label(kind);
    let cypher = format!(
        "MERGE (e:{label} {{topic_key: $topic_key, key: $key}})
ON CREATE SET e.topic = $topic, e.id = $id, e.stored_at = $now, e.json = $json, e.mark = $mark
RETURN e.mark = $mark"
    );
    Query { name: format!("add{label}").into(), cypher: cypher.into(), effect: Effect::Merges }
}

pub(super) fn each(kind: Kind, has_topic: bool) -> Query {
    let cypher = format!(
        "MATCH (e:{}{})
WHERE e.stored_at >= $since AND e.key > $after
WITH e ORDER BY e.key LIMIT $page
RETURN e.key, e.json",
        label(kind),
        if has_topic { " {topic_key: $topic_key}" } else { "" }
    );
    Query { name: kind.name().into(), cypher: cypher.into(), effect: Effect::Reads }
}

pub(super) const REPOS: Query = query("repos", Effect::Reads, "MATCH (r:Repo) RETURN r.json ORDER BY r.name");

pub(super) const REPO: Query = query("repo", Effect::Reads, "MATCH (r:Repo {key: $key}) RETURN r.json");

pub(super) const DOCUMENTING: Query = query(
    "documentedBy",
    Effect::Reads,
    "MATCH (r:Repo)
WHERE r.key <> $key AND ($repo IN r.describes OR any(name IN r.imports WHERE name IN $packages))
RETURN r.json ORDER BY r.name",
);

/// One query, so that it sees one index.
pub(super) const SNAPSHOT: Query = query(
    "repoFiles",
    Effect::Reads,
    "MATCH (r:Repo {key: $key})
MATCH (c:Chunk {digest: r.digest})
RETURN CASE c.number WHEN 0 THEN r.json ELSE '' END, c.text ORDER BY c.number",
);

pub(super) const STAGE_CHUNK: Query = query(
    "stageFiles",
    Effect::Merges,
    "MERGE (c:Chunk {digest: $digest, number: $number}) SET c.text = $text, c.stored_at = $now",
);

/// Turns readers to the staged chunks, if all are there, and drops those that they saw before.
pub(super) const SWITCH_REPO: Query = query(
    "switchRepo",
    Effect::Merges,
    "MATCH (c:Chunk {digest: $digest})
WITH count(c) AS staged WHERE staged = $chunks
MERGE (r:Repo {key: $key})
WITH r, coalesce(r.digest, $digest) AS earlier
SET r.name = $name, r.digest = $digest, r.imports = $imports, r.describes = $describes, r.json = $json
WITH earlier
OPTIONAL MATCH (old:Chunk) WHERE old.digest = earlier AND earlier <> $digest
DELETE old
RETURN count(earlier) > 0",
);

/// Those that a writer staged before it died.
pub(super) const DROP_STRAY_CHUNKS: Query = query(
    "dropStrayFiles",
    Effect::Merges,
    "MATCH (r:Repo) WITH collect(r.digest) AS used
MATCH (c:Chunk) WHERE c.stored_at < $before AND NOT c.digest IN used
DELETE c",
);

pub(super) const REMOVE_REPO: Query = query(
    "removeRepo",
    Effect::Merges,
    "MATCH (r:Repo {key: $key})
OPTIONAL MATCH (c:Chunk) WHERE c.digest = r.digest
DELETE c, r
RETURN count(*) > 0",
);

pub(super) const FIND_GRAPH: Query = query(
    "findGraph",
    Effect::Reads,
    "MATCH (g:Graph {digest: $digest}) WHERE g.is_whole RETURN g.key, g.used_at LIMIT 1",
);

pub(super) const USE_GRAPH: Query = query(
    "useGraph",
    Effect::Merges,
    "MATCH (g:Graph {digest: $digest}) WHERE g.key = $graph AND g.is_whole SET g.used_at = $now RETURN g.key",
);

pub(super) const BEGIN_GRAPH: Query = query(
    "beginGraph",
    Effect::Creates,
    "CREATE (g:Graph {key: replace(randomUUID(), '-', ''), digest: $digest, repo: $repo, used_at: $now, is_whole: false})
RETURN g.key",
);

pub(super) const ADD_CODE: Query = query(
    "addCode",
    Effect::Creates,
    "UNWIND $rows AS row CREATE (:Code {key: row[0], graph: $graph, number: row[1], id: row[2]})",
);

pub(super) const ADD_SECTIONS: Query = query(
    "addSections",
    Effect::Creates,
    "UNWIND $rows AS row CREATE (:Section {key: row[0], graph: $graph, id: row[1]})",
);

pub(super) const ADD_USES: Query = query(
    "addUses",
    Effect::Creates,
    "UNWIND $rows AS row WITH row[0] AS from, row[1] AS to, row[2] AS place, row[3] AS by_name
MATCH (used:Code {key: from}) WITH used, to, place, by_name
MATCH (user:Code {key: to})
CREATE (used)-[:USED_BY {place: place, by_name: by_name}]->(user)",
);

pub(super) const ADD_OTHER_NAMES: Query = query(
    "addOtherNames",
    Effect::Creates,
    "UNWIND $rows AS row WITH row[0] AS from, row[1] AS to, row[2] AS place
MATCH (code:Code {key: from}) WITH code, to, place
MATCH (other:Code {key: to})
CREATE (code)-[:KNOWN_AS {place: place}]->(other)",
);

pub(super) const ADD_MENTIONS: Query = query(
    "addMentions",
    Effect::Creates,
    "UNWIND $rows AS row WITH row[0] AS from, row[1] AS to, row[2] AS number, row[3] AS line
MATCH (code:Code {key: from}) WITH code, to, number, line
MATCH (section:Section {key: to})
CREATE (code)-[:MENTIONED_IN {number: number, line: line}]->(section)",
);

pub(super) const FINISH_GRAPH: Query = query(
    "finishGraph",
    Effect::Merges,
    "MATCH (g:Graph {digest: $digest}) WHERE g.key = $graph SET g.is_whole = true, g.used_at = $now RETURN g.key",
);

/// FalkorDB moves a filter in front of a `SKIP`, so the test for idleness is left to [`DROP_IDLE_GRAPH`].
pub(super) const OLDER_GRAPHS: Query = query(
    "olderGraphs",
    Effect::Reads,
    "MATCH (g:Graph {repo: $repo}) RETURN g.key ORDER BY g.used_at DESC SKIP $kept",
);

pub(super) const DROP_IDLE_GRAPH: Query = query(
    "dropIdleGraph",
    Effect::Merges,
    "MATCH (g:Graph {repo: $repo}) WHERE g.key = $graph AND g.used_at < $before
DELETE g
WITH $graph AS graph
CALL { WITH graph MATCH (code:Code {graph: graph}) DELETE code }
CALL { WITH graph MATCH (section:Section {graph: graph}) DELETE section }",
);

/// Each step keeps a node once, so a helper with many callers costs its edges and not its paths.
pub(super) const IMPACT: Query = query(
    "impact",
    Effect::Reads,
    "UNWIND $changed AS key
MATCH (start:Code {key: key}) WITH start
MATCH (start)-[:KNOWN_AS*0..]->(near) WITH DISTINCT near
MATCH (near)-[:USED_BY*0..1]->(user) WITH DISTINCT user
MATCH (user)-[:KNOWN_AS*0..]->(near) WITH DISTINCT near
MATCH (near)-[:USED_BY*0..1]->(user) WITH DISTINCT user
MATCH (user)-[:KNOWN_AS*0..]->(near) WITH DISTINCT near
MATCH (near)-[:USED_BY*0..1]->(user) WITH DISTINCT user
MATCH (user)-[:KNOWN_AS*0..]->(code) WITH DISTINCT code
WHERE code.number > $after
WITH code ORDER BY code.number LIMIT $page
RETURN code.number,
  [(code)-[use:USED_BY]->(user) | [use.place, user.number, use.by_name]],
  [(code)-[name:KNOWN_AS]->(other) | [name.place, other.number]],
  [(code)-[mention:MENTIONED_IN]->(:Section) | mention.number]",
);
const _: () = assert!(fallow_docs::MOST_HOPS == 3, "IMPACT has one step for each hop");
