//! Each line of an example says after `=>` what it uses and what does not fit. A use is the name of its declaration,
//! after `~` if it is assumed. A misfit starts with `!` if it is sure, and with `?` if not.

use std::collections::BTreeSet;

use fallow_graph::fit::{Fit, Manner, MisfitKind, Snippet, Snippets};
use fallow_host::SlashPath;

use crate::load;

const GRAPH: &str = r#"
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Iterator
__all__ = ["Graph", "Result", "Options", "connect"]
class Base:
    def __init__(self, name, retries=0):
        self.name = name
    def close(self): ...
class Graph(Base):
    def query(self, text, /, params=None, *, timeout=None) -> "Result": ...
    def __enter__(self):
        return self
    @contextmanager
    def stream(self, text) -> Iterator["Result"]: ...
    @classmethod
    def open(cls, url) -> "Graph": ...
class Result:
    @property
    def rows(self) -> list: ...
    @rows.setter
    def rows(self, value): ...
@dataclass
class Options:
    depth: int
    tags: list = field(default_factory=list)
def connect(url, **options) -> Graph: ...
def unlisted(): ...
"#;

const PACKAGE: &[(&str, &str)] = &[("src/db/__init__.py", "from .graph import *"), ("src/db/graph.py", GRAPH)];

fn marks(code: &str, fit: &Fit, line: usize) -> BTreeSet<String> {
    let is_here = |offset: u32| code[..offset as usize].matches('\n').count() == line;
    let uses = fit.uses.iter().filter(|it| is_here(it.offset)).map(|it| {
        let manner = match it.manner {
            Manner::Restated => ":",
            Manner::Called => "()",
            Manner::Passed => "=",
            Manner::Named | Manner::Imported => "",
        };
        format!("{}{}{manner}", if it.is_assumed { "~" } else { "" }, it.spot.name)
    });
    let misfits = fit.misfits.iter().filter(|it| is_here(it.offset)).map(|it| {
        let kind = match it.kind {
            MisfitKind::MissingModule => "module",
            MisfitKind::MissingExport => "export",
            MisfitKind::MissingMember => "member",
            MisfitKind::UnknownOption => "option",
            MisfitKind::MissingArgument => "needs",
            MisfitKind::ExtraArgument => "takes",
        };
        format!("{}{kind}:{}:{}", if it.is_sure { '!' } else { '?' }, it.subject, it.name)
    });
    uses.chain(misfits).collect()
}

fn check(files: &[(&str, &str)], pages: &[(&str, &[&str])]) {
    let paths = Vec::from_iter(pages.iter().map(|(path, _)| SlashPath::new(path)));
    let snippets = Vec::from_iter(pages.iter().zip(&paths).map(|((_, blocks), path)| Snippets {
        path: Some(path),
        blocks: blocks.iter().map(|code| Snippet { code, language: "py" }).collect(),
    }));
    let (fits, mut wrong) = (load(files).fit_examples(&snippets), Vec::new());
    for (code, fit) in pages.iter().flat_map(|it| it.1).zip(fits.iter().flatten()) {
        for it in fit.uses.iter().filter(|it| it.spot.offset > 0) {
            let text = files.iter().find(|(path, _)| *path == it.spot.path.as_str()).unwrap().1;
            assert!(text[it.spot.offset as usize..].starts_with(it.spot.name.as_str()), "{it:?}");
        }
        for (line, text) in code.lines().enumerate() {
            let said = text.split_once("# => ").map_or("", |it| it.1).split_whitespace().map(str::to_owned);
            let found = marks(code, fit, line);
            wrong.extend((found != said.collect()).then(|| format!("{} has {found:?}", text.trim())));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_block_uses_what_earlier_ones_bind() {
    let first = "from db import Graph, Options  # => db Graph Options
g = Graph('a', retries=2)  # => Graph() __init__() retries=";
    let indented = "    result = await g.query('q', timeout=1)  # => query() timeout=
    print(result.rows, g.name)  # => rows name
    with g.stream('q') as streamed:  # => stream()
        streamed.rows  # => rows
    g = Options(1, tags=[])  # => Options() tags=";
    let subclass = "class Mine(Graph):  # => Graph
    def close(self):  # => close
        super().close()  # => close()";
    check(PACKAGE, &[("a.md", &[first, "if (( <your code>", indented, subclass])]);
}

#[test]
fn plain_misfits_are_sure() {
    let code = "import db, db.gone  # => db !module:db:db.gone
from db import unlisted, lost  # => db !export:db:unlisted !export:db:lost
from db.graph import unlisted  # => graph unlisted
db.nothing()  # => !export:db:nothing
with db.Graph() as g:  # => Graph() __init__() !needs:Graph:name __enter__() ?member:Graph:__exit__
    g.run()  # => !member:Graph:run
    g.query('q', limit=1)  # => query() !option:Graph.query:limit
    g.query(text='q')  # => query() !option:Graph.query:text !needs:Graph.query:text
    g.query('q', {}, 5).columns  # => query() !takes:Graph.query:2 !member:Result:columns
db.Graph.open()  # => Graph open() !needs:Graph.open:url
db.Options(size=1)  # => Options() !option:Options:size !needs:Options:depth
db.Result(1)  # => Result() !takes:Result:0";
    check(PACKAGE, &[("a.md", &[code]), ("b.md", &[&code.replace('\n', "\r\n")])]);
}

#[test]
fn what_is_not_seen_whole_is_not_sure() {
    let open = "
from other import Model, magic
class Foreign(Model): ...
class Proxy:
    def __getattr__(self, name): ...
class Filled:
    def __init__(self, **values):
        for key in values: setattr(self, key, values[key])
class Shape: ...
class Circle(Shape):
    radius = 1
class Pool:
    def __enter__(self):
        return magic(self)
@magic
def wrapped(a): ...
def shape() -> Shape: ...
def either(flag):
    return Shape() if flag else magic(flag)
def mark(it):
    it.marked = True
";
    let files = [
        ("lib/__init__.py", open),
        ("lib/fast.pyx", ""),
        ("lib/lazy.py", "def __getattr__(name): ..."),
        ("lib/wide.py", "from other import *"),
        ("lib/all.py", "from .deep import *"),
        ("lib/deep/__init__.py", "from .inner import *"),
        ("lib/deep/inner.py", ""),
        ("examples/app/__init__.py", ""),
    ];
    let code = "from lib import *  # => lib
import lib.fast, app.models  # => ?module:lib:lib.fast ?module:app:app.models
from lib.lazy import a  # => lazy ?export:lib.lazy:a
from lib.wide import a  # => wide ?export:lib.wide:a
from lib.all import inner  # => all ?export:lib.all:inner
Foreign(1).a  # => Foreign() ?member:Foreign:a
Proxy().a  # => Proxy() ?member:Proxy:a
Filled(a=1).a  # => Filled() __init__() ?option:Filled:a ?member:Filled:a
wrapped(b=1)  # => wrapped() ?option:wrapped:b ?needs:wrapped:a
shape().radius  # => shape() ?member:Shape:radius
Shape().radius  # => Shape() !member:Shape:radius
Shape().marked  # => Shape() ?member:Shape:marked
either(1).a  # => either() ?member:Shape:a
either(...), either(*b)  # => either()
with Pool() as connection:  # => Pool() __enter__() ?member:Pool:__exit__
    connection.execute()  # => ?member:Pool:execute
try:
    from lib import newer  # => lib ?export:lib:newer
except ImportError: ...";
    check(&files, &[("a.md", &[code])]);
}

#[test]
fn free_names_are_assumed() {
    let binding = "handle = db.connect('url')  # => ~connect()";
    let using = "handle.close()  # => ~close()
graph.query('q', limit=1)  # => ~query() ?option:Graph.query:limit
Options(depth=1)  # => ~Options() ~depth=
Removed()  # => ?export:db:Removed
def show(result):
    print(result.rows)  # => ~rows";
    let in_docstring = "unlisted(1)  # => unlisted() !takes:unlisted:0";
    check(PACKAGE, &[("a.md", &[using]), ("b.md", &[binding]), ("src/db/graph.py", &[in_docstring])]);
}

#[test]
fn only_a_definition_without_a_body_restates() {
    let stubs = "def connect(url, port): ...  # => ~connect: ~url: ?option:connect:port
class Graph:  # => ~Graph:
    def query(self, text):  # => ~query: ~text:
        'Runs it.'";
    check(PACKAGE, &[("a.md", &[stubs]), ("b.md", &["def connect(url):\n    return 1\nclass Result(Exception): ..."])]);
}

#[test]
fn offers_are_what_public_modules_export() {
    let others = [
        ("src/db/_hidden.py", "def secret(): ..."),
        (
            "src/db/util.py",
            "import os\nfrom .graph import Graph\nT = TypeVar('T')\n@deprecated('')\ndef old(a, *b): ...",
        ),
        ("docs/conf.py", "project = 'db'"),
        ("tests/test_db.py", "def test_it(): ..."),
    ];
    let offers = load(&[PACKAGE, &others].concat()).offers();
    let names =
        |places: &[usize]| Vec::from_iter(BTreeSet::from_iter(places.iter().map(|&it| offers[it].name.as_str())));
    let exported = offers.iter().filter(|it| !it.modules.is_empty()).map(|it| {
        let (modules, options, members) = (it.modules.join(" "), names(&it.options), names(&it.members));
        let mark = if it.is_discouraged { "-" } else { "" };
        format!("{:?} {mark}{}({}) in {modules}: {}", it.kind, it.name, options.join(" "), members.join(" "))
    });
    let expected = [
        "Namespace db() in db: Graph Options Result connect graph util",
        "Class Graph(name retries) in db db.graph: close name open query stream",
        "Class Options(depth tags) in db db.graph: depth tags",
        "Class Result() in db db.graph: rows",
        "Function connect(url) in db db.graph: close name open query stream",
        "Namespace graph() in db: Graph Options Result connect",
        "Namespace util() in db: old",
        "Function -old(a) in db.util: ",
    ];
    assert_eq!(Vec::from_iter(exported), expected);
}

#[test]
fn statements_use_special_methods_and_keywords_the_keys_that_they_unpack() {
    let source = "from typing import TypedDict, Unpack
class Base(TypedDict):
    depth: int
class Options(Base, total=False):
    wide: bool
class Rows:
    def __iter__(self): ...
    async def __aenter__(self): ...
    async def __aexit__(self, *rest): ...
def walk(**options: Unpack[Options]) -> Rows: ...
";
    let code = "from db import walk  # => db walk
rows = walk(depth=1, wide=True, gone=2)  # => walk() depth= wide= ?option:walk:gone
for row in rows: pass  # => __iter__()
async for row in rows: pass  # => ?member:Rows:__aiter__
async with walk() as open: pass  # => walk() __aenter__() __aexit__()
with rows: pass  # => ?member:Rows:__enter__ ?member:Rows:__exit__";
    check(&[("src/db/__init__.py", source)], &[("a.md", &[code])]);
}
