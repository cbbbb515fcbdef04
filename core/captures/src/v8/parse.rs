//! One V8 capture, read as a stream: scripts are folded as they come, and those of dependencies are never built.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hash;
use std::io::{self, BufReader, Read};
use std::sync::{Arc, Mutex};

use fallow_host::{Host, SlashPath, decode, describe_io_error};
use fallow_syntax::Name;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::run::{Edition, Listed, Run};
use crate::ledger::Count;
use crate::roots::{Roots, bundler_path, path_of, split_scheme};

/// A file up to this size is read whole, which is faster. A larger one is read in parts of this size.
const PART_BYTES: u32 = 8 << 20;
const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Default)]
pub(super) struct Capture {
    /// Each run comes with the ids of the scripts that were loaded into it.
    pub runs: BTreeMap<Instance, (Run, Vec<ScriptId>)>,
    /// By the script's path.
    pub maps: FxHashMap<SlashPath, Arc<CachedMap>>,
    /// Seconds on a clock that starts with the machine.
    pub timestamp: Option<f64>,
    pub has_blocks: bool,
}

/// A script as one capture has it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Instance {
    pub path: SlashPath,
    pub source: Option<Arc<Shared<String>>>,
    pub load: Load,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Load {
    Seen(Edition),
    /// An earlier capture of the thread may have seen it.
    Earlier(ScriptId),
}

/// A digest of a script's path and of its number within its thread.
pub(super) type ScriptId = u64;

/// Something large that many captures repeat, held once and compared by its digest.
pub(super) struct Shared<T> {
    digest: u128,
    pub value: T,
}

pub(super) type CachedMap = Shared<MapEntry>;

/// An entry of Node's `source-map-cache`.
pub(super) struct MapEntry {
    pub line_lengths: Vec<u32>,
    pub json: String,
    pub sources: Vec<String>,
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl<T> Eq for Shared<T> {}

impl<T> PartialOrd for Shared<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Shared<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.digest.cmp(&other.digest)
    }
}

struct Pool<T>(Mutex<FxHashMap<u128, Arc<Shared<T>>>>);

impl<T> Pool<T> {
    fn share<K: Hash>(&self, key: K, build: impl FnOnce(K) -> T) -> Arc<Shared<T>> {
        let mut hasher = Xxh3Default::new();
        key.hash(&mut hasher);
        let digest = hasher.digest128();
        let mut pool = self.0.lock().expect("nothing panics under this lock");
        pool.entry(digest).or_insert_with(|| Arc::new(Shared { digest, value: build(key) })).clone()
    }
}

pub(super) struct Parser<'r> {
    roots: &'r Roots,
    maps: Pool<MapEntry>,
    texts: Pool<String>,
}

impl<'r> Parser<'r> {
    pub fn new(roots: &'r Roots) -> Self {
        Self { roots, maps: Pool(Mutex::default()), texts: Pool(Mutex::default()) }
    }

    /// The error is the cause in words.
    pub fn read(&self, host: &dyn Host, path: &SlashPath) -> Result<Capture, String> {
        let outcome = match host.read(path, PART_BYTES.into()) {
            Ok(bytes) if matches!(bytes.first(), Some(0xfe | 0xff)) => {
                self.parse(serde_json::Deserializer::from_str(&decode(&bytes)))
            }
            Ok(bytes) => self.parse(serde_json::Deserializer::from_slice(bytes.strip_prefix(BOM).unwrap_or(&bytes))),
            Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => {
                let has_bom = host.read_part(path, 0, BOM.len() as u32).is_ok_and(|start| start == BOM);
                let parts = Parts { host, path, offset: if has_bom { BOM.len() as u64 } else { 0 } };
                self.parse(serde_json::Deserializer::from_reader(BufReader::with_capacity(PART_BYTES as usize, parts)))
            }
            Err(cause) => Err(serde_json::Error::io(cause)),
        };
        outcome.map_err(|error| match error.io_error_kind() {
            Some(kind) => describe_io_error(&kind.into()).to_owned(),
            None if error.is_eof() => "it is cut short, as when the process is killed while it writes".to_owned(),
            None => format!("it is not a V8 capture: {error}"),
        })
    }

    fn parse<'de>(
        &self,
        mut json: serde_json::Deserializer<impl serde_json::de::Read<'de>>,
    ) -> serde_json::Result<Capture> {
        let mut capture = Capture::default();
        Part { role: Role::Capture, parser: self, capture: &mut capture }.deserialize(&mut json)?;
        json.end().map(|()| capture)
    }

    /// `None` for the runtime's own scripts, evaluated strings and dependencies.
    fn own_path(&self, url: &str) -> Option<SlashPath> {
        // Node names code from `-e`, standard input and `vm` in brackets of some kind.
        let is_evaluated = |path: &SlashPath| {
            path.file_name().starts_with(['[', '<']) && path.extension().is_empty() || path.ends_with('>')
        };
        // In development, webpack evaluates each module under a name of its own.
        let bundled =
            || split_scheme(url).filter(|it| it.0.starts_with("webpack")).map(|it| SlashPath::new(&bundler_path(it.1)));
        path_of(url)
            .or_else(bundled)
            .filter(|path| !path.is_empty() && !is_evaluated(path) && !self.roots.is_dependency(path))
    }
}

struct Parts<'h> {
    host: &'h dyn Host,
    path: &'h SlashPath,
    offset: u64,
}

impl Read for Parts<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // `Read` would retry for ever after the error of a cancelled call.
        let without_retry =
            |cause: io::Error| if cause.kind() == io::ErrorKind::Interrupted { io::Error::other(cause) } else { cause };
        let part = self.host.read_part(self.path, self.offset, buffer.len() as u32).map_err(without_retry)?;
        buffer[..part.len()].copy_from_slice(&part);
        self.offset += part.len() as u64;
        Ok(part.len())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// An object with `result`, or a bare list of scripts.
    Capture,
    Script,
    Maps,
}

/// Reads one value into the capture.
struct Part<'p> {
    role: Role,
    parser: &'p Parser<'p>,
    capture: &'p mut Capture,
}

impl<'de> DeserializeSeed<'de> for Part<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Part<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.role {
            Role::Capture => "a list of scripts, or an object that has one as its `result`",
            Role::Script => "a script with `url` and `functions`",
            Role::Maps => "source maps by URL",
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut scripts: A) -> Result<(), A::Error> {
        if self.role != Role::Capture {
            return Err(A::Error::invalid_type(serde::de::Unexpected::Seq, &self));
        }
        while scripts.next_element_seed(self.inner(Role::Script))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<(), A::Error> {
        match self.role {
            Role::Capture => self.read_capture(fields),
            Role::Script => self.read_script(fields),
            Role::Maps => self.read_maps(fields),
        }
    }
}

impl<'de> Part<'_> {
    fn inner(&mut self, role: Role) -> Part<'_> {
        Part { role, parser: self.parser, capture: self.capture }
    }

    fn read_capture<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        let mut has_result = false;
        while let Some(key) = fields.next_key::<Name>()? {
            has_result |= key == "result";
            match key.as_str() {
                "result" => fields.next_value_seed(self.inner(Role::Capture))?,
                "source-map-cache" => fields.next_value_seed(self.inner(Role::Maps))?,
                "timestamp" => self.capture.timestamp = fields.next_value::<Value>()?.as_f64(),
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        if has_result { Ok(()) } else { Err(A::Error::missing_field("result")) }
    }

    fn read_script<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let (mut path, mut id, mut source, mut functions) = (None, Value::Null, None, None);
        while let Some(key) = fields.next_key::<Name>()? {
            let is_wanted = !matches!(path, Some(None));
            match key.as_str() {
                "url" => path = Some(self.parser.own_path(&fields.next_value::<String>()?)),
                "scriptId" => id = fields.next_value()?,
                "source" if is_wanted => source = fields.next_value::<Option<String>>()?,
                "functions" if is_wanted => functions = Some(fields.next_value::<Vec<Listed>>()?),
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        let Some(path) = path.ok_or_else(|| A::Error::missing_field("url"))? else { return Ok(()) };
        let functions = functions.ok_or_else(|| A::Error::missing_field("functions"))?;
        self.capture.has_blocks |= functions.iter().any(|function| function.has_blocks);
        let (run, edition) = Run::new(functions);
        let source = source.map(|text| self.parser.texts.share(text, |text| text));
        let id = xxh3_64(format!("{path} {id}").as_bytes());
        let load = edition.map_or(Load::Earlier(id), Load::Seen);
        let (sum, loaded) = self.capture.runs.entry(Instance { path, source, load }).or_default();
        sum.add(run);
        loaded.extend(edition.map(|_| id));
        Ok(())
    }

    fn read_maps<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(url) = entries.next_key::<String>()? {
            let Some(path) = self.parser.own_path(&url) else {
                entries.next_value::<IgnoredAny>()?;
                continue;
            };
            if let Some(written) = entries.next_value::<Option<WrittenMap>>()?.filter(|it| it.data.is_object()) {
                self.capture.maps.insert(path, self.parser.maps.share(written, WrittenMap::into_entry));
            }
        }
        Ok(())
    }
}

#[derive(Deserialize, Hash)]
#[serde(rename_all = "camelCase", expecting = "an object with `lineLengths` and `data`")]
struct WrittenMap {
    line_lengths: Option<Vec<u32>>,
    #[serde(default)]
    data: Value,
}

impl WrittenMap {
    fn into_entry(self) -> MapEntry {
        let sources = self.data["sources"].as_array().into_iter().flatten().filter_map(Value::as_str);
        MapEntry {
            line_lengths: self.line_lengths.unwrap_or_default(),
            sources: sources.map(str::to_owned).collect(),
            json: self.data.to_string(),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a function with `functionName` and `ranges`")]
pub(super) struct WrittenFunction {
    #[serde(default)]
    function_name: Name,
    /// The function itself, and then the blocks whose counts differ from what is around them.
    ranges: Vec<WrittenRange>,
    #[serde(default)]
    is_block_coverage: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a range with `startOffset`, `endOffset` and `count`")]
struct WrittenRange {
    start_offset: u32,
    end_offset: u32,
    count: i64,
}

impl WrittenRange {
    /// V8 counts in 32 bits, and the inspector prints those as signed.
    fn count(&self) -> u64 {
        u64::try_from(self.count).unwrap_or((self.count as u32).into())
    }
}

impl TryFrom<WrittenFunction> for Listed {
    type Error = &'static str;

    fn try_from(written: WrittenFunction) -> Result<Self, Self::Error> {
        let whole = written.ranges.first().ok_or("a function has no range")?;
        let (calls, has_blocks) = (whole.count(), written.is_block_coverage);
        let busiest_block = written.ranges.iter().map(WrittenRange::count).max().filter(|_| has_blocks || calls == 0);
        let (start, end, name) = (whole.start_offset, whole.end_offset, written.function_name);
        Ok(Self { start, end, name, has_blocks, count: Count { calls, busiest_block } })
    }
}
