use fallow_host::SlashPath;

fn parts(text: &str) -> Vec<String> {
    let parts = fallow_languages::parts(&SlashPath::new("a.py"), text).unwrap();
    let described = parts.iter().map(|it| {
        assert!(text[it.offset as usize..].starts_with(it.name.as_str()) && it.span.contains(&it.offset));
        let (parent, mark) = (it.parent.map_or("", |at| &parts[at].name), if it.is_optional { "" } else { "!" });
        format!("{parent}.{}{mark} <{}> {}", it.name, it.signature, it.body.join(" ")).trim_end().to_owned()
    });
    described.collect()
}

#[test]
fn each_declaration_is_one_part() {
    let code = "
LIMIT: int = 5
@dataclass
class Job(Base):
    name: str
    tries: int = 1
    @overload
    def run(self, a: int) -> int: ...
    async def run(self, a, /, *, wait: float | None = 2, **rest):
        def inner(): return 1
    @property
    def size(self): return 1
    @size.setter
    def size(self, value): self._size = value
";
    let expected = [
        ".LIMIT <: int> 5",
        ".Job <@dataclass class(Base)>",
        "Job.name! <: str>",
        "Job.tries <: int> 1",
        "Job.run <@overload (a: int) -> int; async (a, /, *, wait: float | None = ..., **rest)> def inner ( ) : { return 1 }",
        "run.a! <positional-only>",
        "run.wait <keyword-only: float | None> 2",
        "run.rest <**>",
        "Job.size <@property (); @setter (value)> return 1 self . _size = value",
    ];
    assert_eq!(parts(code), expected);
    assert!(fallow_languages::parts(&SlashPath::new("a.py"), "def f(:").is_none());
    assert!(fallow_languages::parts(&SlashPath::new("a.rs"), "a = 1").is_none());
}

#[test]
fn formatting_changes_nothing_and_meaning_does() {
    let plain = "def f(a: List[int], b='x') -> Foo:\n    return g(a, 'it\\'s ok'), b + 1\n";
    let formatted = "\u{feff}def f(\n  a: List[ int ],  # first\n  b = \"x\",\n) -> \"Foo\":\n  '''Docs.'''\n  \
        return (g(\n    a,\n    \"it's \"\n    \"ok\",\n  ), (b\n + 1))\n";
    assert_eq!(parts(plain), parts(&formatted.replace('\n', "\r\n")));
    assert_ne!(parts("x = (a + b) * c"), parts("x = a + b * c"));
    assert_ne!(parts("x = (a,)"), parts("x = (a)"));
    assert_ne!(parts("def f():\n if a:\n  b()\n  c()"), parts("def f():\n if a:\n  b()\n c()"));
}

#[test]
fn what_a_constructor_assigns_is_a_part_of_its_class() {
    let code =
        "class A:\n kind = 0\n def __init__(self):\n  self.rows: list = []\n  self.a, self.kind = 1, 2\n  self.a = 3\n";
    assert_eq!(parts(code)[3..], ["A.rows <: list>", "A.a <>"]);
}
