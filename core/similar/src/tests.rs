//! Whole searches on projects in memory, with a model that only counts words.

use std::sync::{Arc, Mutex};

use fallow_findings::{Scope, ScopeRequest};
use fallow_graph::Session;
use fallow_host::{Error, ErrorCode, Host, MemoryHost, SlashPath};
use fallow_project::{OpenOptions, Project};
use xxhash_rust::xxh3::xxh3_64;

use crate::pairs::{Comparison, MOST_PAIRS_OF_ONE};
use crate::vectors::Vector;
use crate::*;

const DIMENSIONS: usize = 256;
const MAX_WORDS: usize = 40;

const BY_LOOP: &str = "export function sumPrices(items: Item[]) {
  let total = 0; // in cents
  for (const item of items) total += item.price * item.quantity;
  return total;
}
";
const BY_REDUCE: &str = "export const sumOfPrices = (items) => {
  return items.reduce((total, item) => total + item.quantity * item.price, 0);
};
";
const UNRELATED: &str = "export function slugify(title) {
  const words = title.toLowerCase().split(' ');
  return words.join('-');
}
";
const SHOP: &[(&str, &str)] = &[("a.ts", BY_LOOP), ("b.js", BY_REDUCE), ("c.js", UNRELATED)];

struct WordCounter {
    model: EmbeddingModel,
    asked: Mutex<Vec<String>>,
}

impl Embedder for WordCounter {
    fn model(&self) -> &EmbeddingModel {
        &self.model
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, Error> {
        self.asked.lock().unwrap().extend(texts.iter().map(|&text| text.to_owned()));
        let embed = |text: &&str| {
            let (mut words, mut vector) = (text.split([' ', ':']).filter(|it| !it.is_empty()), vec![0.0; DIMENSIONS]);
            words
                .by_ref()
                .take(MAX_WORDS)
                .for_each(|word| vector[xxh3_64(word.as_bytes()) as usize % DIMENSIONS] += 1.0);
            Embedding { vector, is_cut: words.next().is_some() }
        };
        Ok(texts.iter().map(embed).collect())
    }
}

struct Bench {
    host: Arc<MemoryHost>,
    embedder: WordCounter,
    options: Options,
    files: Vec<String>,
    no_cache: bool,
}

impl Bench {
    fn new(files: &[(&str, &str)]) -> Self {
        let (name, sha256, pooling) = ("words".to_owned(), "a".repeat(64), "sum".to_owned());
        let model =
            EmbeddingModel { name, revision: None, sha256, dimensions: DIMENSIONS, max_tokens: MAX_WORDS, pooling };
        Self {
            host: Arc::new(MemoryHost::new(files).with_env("XDG_CACHE_HOME", "/cache")),
            embedder: WordCounter { model, asked: Mutex::default() },
            options: Options::default(),
            files: Vec::new(),
            no_cache: false,
        }
    }

    fn project(&self) -> Project {
        Project::open(self.host.clone(), &OpenOptions { no_cache: self.no_cache, ..OpenOptions::default() }).unwrap()
    }

    fn search<T>(&self, ask: impl FnOnce(&Search, &mut Vec<String>) -> T) -> (T, Vec<String>) {
        let (session, mut warnings) = (&Session::load(self.project(), Search::WANTED), Vec::new());
        let request = ScopeRequest { files: self.files.clone(), ..ScopeRequest::default() };
        let scope = &Scope::resolve(&session.project, &request).unwrap();
        (ask(&Search { session, scope, embedder: &self.embedder, options: self.options }, &mut warnings), warnings)
    }

    fn find(&self) -> SimilarCodeReport {
        self.search(|search, warnings| search.find(warnings)).0.unwrap()
    }

    fn pairs(&self) -> Vec<String> {
        let side = |it: &SimilarFunction| format!("{}:{} {}", it.path, it.start_line, it.name);
        self.find().candidates.iter().map(|it| format!("{} ~ {}", side(&it.left), side(&it.right))).collect()
    }

    fn reproduce(&self, id: &str) -> Result<Reproduced, Error> {
        self.search(|search, warnings| search.reproduce(id, warnings)).0
    }

    fn write(&self, path: &str, text: &str) {
        self.host.write(&self.host.cwd().join(path), text.as_bytes()).unwrap();
    }

    fn cache_counts(&self) -> [usize; 2] {
        let cache = self.find().completion.cache;
        [cache.hits, cache.misses]
    }

    fn cache_files(&self, folder: &str) -> Vec<SlashPath> {
        let inside = |dir: SlashPath| self.host.list(&dir).into_iter().flatten().map(move |it| dir.join(&it.name));
        inside(self.host.cwd().join(folder)).flat_map(inside).filter(|it| it.ends_with(".vectors")).collect()
    }
}

const CACHE: &str = "/cache/fallow/vectors";

#[test]
fn twins_are_paired_by_their_words_without_types_or_comments() {
    let bench = Bench::new(SHOP);
    assert_eq!(bench.pairs(), ["a.ts:1 sumPrices ~ b.js:1 sumOfPrices"]);
    let read = "sum prices: function items let total 0 for const item of price quantity return";
    assert_eq!(bench.embedder.asked.lock().unwrap()[0], read);
    assert_eq!(bench.find().completion.status, SimilarStatus::Complete);
}

#[test]
fn a_component_and_a_file_saved_on_windows_are_read_alike() {
    let plain = Bench::new(SHOP).find().candidates.remove(0);
    let (vue, windows) =
        (format!("<script>\n{BY_REDUCE}</script>"), format!("\u{feff}{}", BY_LOOP.replace('\n', "\r\n")));
    let found = Bench::new(&[("é a.ts", &windows), ("b.vue", &vue)]).find().candidates.remove(0);
    assert_eq!((found.candidate_id, found.similarity), (plain.candidate_id, plain.similarity));
}

#[test]
fn what_is_left_out_is_counted_by_cause() {
    let noise = "export function load(id) {\n  return store.load(id);\n}\nexport const one = (a) => a + a * a;\n";
    let config = r#"{ "similarCode": { "ignore": ["old/**"] } }"#;
    let others = [("a.test.ts", BY_LOOP), ("old/a.ts", BY_LOOP), ("noise.js", noise), (".fallowrc.json", config)];
    let expected = SimilarSkips {
        test_functions: 1,
        ignored_functions: 1,
        short_functions: 1,
        inner_functions: 1,
        trivial_functions: 1,
        ..SimilarSkips::default()
    };
    assert_eq!(Bench::new(&[SHOP, &others].concat()).find().completion.skips, expected);
}

#[test]
fn a_function_is_not_paired_with_one_inside_it() {
    let skips = |more: usize| {
        let (inner, rest) = (BY_LOOP.replace("export ", ""), "total += 1;\n".repeat(more));
        let report = Bench::new(&[("a.ts", &format!("function prices() {{\n{inner}{rest}}}"))]).find();
        [report.candidates_total, report.completion.skips.nested_pairs, report.completion.skips.inner_functions]
    };
    assert_eq!([skips(5), skips(0)], [[0, 1, 0], [0, 0, 1]]);
}

#[test]
fn functions_that_are_alike_by_design_are_no_pair() {
    let related = |heads: &[&str]| {
        let file = |(at, head): (usize, &&str)| {
            (format!("{at}.js"), format!("{head}(a) {{\nreturn f(a.b, a.c) + a.d * {at};\n}}"))
        };
        let close = |(path, text): (String, String)| (path, if text.starts_with("class") { text + "}" } else { text });
        let files = Vec::from_iter(heads.iter().enumerate().map(file).map(close));
        Bench::new(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))))
            .find()
            .completion
            .skips
            .related_pairs
    };
    assert_eq!(related(&["function encodeName", "function decodeName"]), 1);
    assert_eq!(related(&["function hexToRgb", "function rgbToHex"]), 1);
    assert_eq!(related(&["function getName", "function get_name", "function setLabel"]), 0);
    assert_eq!(related(&["function f", "function g"]), 1, "g calls f");
    assert_eq!([related(&["class A { render"; 3]), related(&["class A { render"; 4])], [0, 6]);
    assert_eq!(related(&["function formatDate"; 4]), 0);
}

#[test]
fn one_file_does_not_fill_a_short_list() {
    let family: String = (0..4)
        .map(|number| format!("function f{number}(a) {{\nreturn g(a.b, a.c) + a.d * a.e + 0x{number};\n}}\n"))
        .collect();
    let mut bench =
        Bench::new(&[SHOP, &[("family.js", &family.replace("(a) {", "(a, h, i, j, k, l, m, n, o) {"))]].concat());
    assert_eq!(bench.pairs().iter().position(|pair| pair.starts_with("a.ts")), Some(6));
    bench.options.top = Some(3);
    assert!(bench.pairs()[2].starts_with("a.ts"));
}

#[test]
fn a_clone_hides_only_the_pairs_that_it_joins() {
    let both = [BY_LOOP, BY_REDUCE, UNRELATED].concat();
    let bench = Bench::new(&[("a.ts", &both), ("b.ts", &both)]);
    let report = bench.find();
    assert_eq!(report.completion.skips.clone_pairs, 3);
    assert!(report.candidates.iter().all(|it| it.left.name != it.right.name));
    let ids = std::collections::BTreeSet::from_iter(report.candidates.iter().map(|it| &it.candidate_id));
    assert_eq!(ids.len(), 4);
    for candidate in &report.candidates {
        let again = bench.reproduce(&candidate.candidate_id).unwrap().candidate;
        assert_eq!(format!("{again:?}"), format!("{candidate:?}"));
    }
}

#[test]
fn a_scope_keeps_the_pairs_that_touch_it() {
    let mut bench = Bench::new(&[SHOP, &[("d.js", "export {}")]].concat());
    bench.files = vec!["b.js".to_owned()];
    assert_eq!(bench.pairs(), ["a.ts:1 sumPrices ~ b.js:1 sumOfPrices"]);
    bench.files = vec!["c.js".to_owned()];
    assert_eq!(bench.pairs(), [""; 0]);
    bench.files = vec!["d.js".to_owned()];
    assert!(bench.search(|search, warnings| search.find(warnings)).1[0].starts_with("No function in scope"));
}

#[test]
fn a_parameter_beats_the_config_and_both_are_checked() {
    let mut bench = Bench::new(&[SHOP, &[(".fallowrc.json", r#"{ "similarCode": { "threshold": 0 } }"#)]].concat());
    bench.options.top = Some(1);
    assert_eq!((bench.pairs().len(), bench.find().candidates_total), (1, 3));
    bench.options.threshold = Some(1.0);
    assert_eq!(bench.find().candidates_total, 0);
    bench.options.threshold = Some(80.0);
    assert_eq!(bench.search(|search, warnings| search.find(warnings)).0.unwrap_err().message, "the threshold is 80");
}

#[test]
fn a_cut_function_and_a_broken_file_are_told_of() {
    let calls: String = (0..MAX_WORDS).map(|number| format!("  step{number}();\n")).collect();
    let long = format!("function long() {{\n{calls}}}");
    let completion = Bench::new(&[("long.js", &long), ("broken.js", "const = {;")]).find().completion;
    assert_eq!((completion.functions_cut, completion.status), (1, SimilarStatus::Partial));
}

#[test]
fn an_id_outlives_moves_and_copies_but_no_edit_and_no_other_model() {
    let mut bench = Bench::new(SHOP);
    let id = bench.find().candidates.remove(0).candidate_id;
    bench.write("a.ts", "");
    bench.write("z.ts", &format!("\n\n{BY_LOOP}"));
    assert_eq!(bench.find().candidates[0].candidate_id, id);
    bench.write("zz.ts", BY_LOOP);
    assert_eq!(bench.reproduce(&id).unwrap().candidate.right.start_line, 3);

    bench.write("b.js", &BY_REDUCE.replace("total +", "total -"));
    let refusal = |bench: &Bench, id| bench.reproduce(id).err().unwrap();
    assert!(refusal(&bench, &id).message.ends_with("paired with sumPrices (z.ts:3) has changed or is gone"));
    bench.embedder.model.sha256 = "b".repeat(64);
    assert!(refusal(&bench, &id).message.contains("another model"));
    assert_eq!(refusal(&bench, "dup:12345678").code, ErrorCode::InvalidParameters);
}

#[test]
fn the_cache_goes_by_content_and_model_and_survives_damage() {
    let mut bench = Bench::new(SHOP);
    let cold = format!("{:?}", bench.find().candidates);
    assert_eq!(bench.cache_counts(), [3, 0]);
    assert_eq!(format!("{:?}", bench.find().candidates), cold);

    let [file] = <[_; 1]>::try_from(bench.cache_files(CACHE)).unwrap();
    let mut bytes = bench.host.read(&file, u64::MAX).unwrap();
    bytes[100] ^= 1;
    bench.host.write(&file, &bytes).unwrap();
    assert_eq!(bench.cache_counts(), [0, 3]);
    bench.write("c.js", &UNRELATED.replace("title", "heading"));
    assert_eq!(bench.cache_counts(), [2, 1]);

    bench.embedder.model.sha256 = "b".repeat(64);
    assert_eq!(bench.cache_counts(), [0, 3]);
    assert_eq!(bench.cache_files(CACHE).len(), 1, "most of it was stale");
    assert_eq!(clear_cache(&bench.project()), Ok(1));
    assert_eq!(bench.cache_counts(), [0, 3]);
}

#[test]
fn the_cache_follows_its_settings() {
    let mut bench = Bench::new(&[SHOP, &[(".fallowrc.json", r#"{ "cache": { "dir": ".kept" } }"#)]].concat());
    bench.no_cache = true;
    assert_eq!((bench.cache_counts(), bench.cache_files(".kept/vectors").len()), ([0, 3], 0));
    bench.no_cache = false;
    assert_eq!((bench.cache_counts(), bench.cache_files(".kept/vectors").len()), ([0, 3], 1));
    bench.write(".fallowrc.json", r#"{ "cache": { "maxSizeMb": 0 } }"#);
    assert!(bench.search(|search, warnings| search.find(warnings)).1[0].contains("exceed cache.maxSizeMb"));
    assert_eq!(bench.cache_files(CACHE), []);
}

#[test]
fn a_search_that_runs_out_of_time_leaves_its_work_to_the_next() {
    let many: String = (0..200).map(|number| UNRELATED.replace("slugify", &format!("f{number}"))).collect();
    let mut bench = Bench::new(&[("many.js", &many)]);
    bench.options.deadline_ms = Some(0.0);
    let first = bench.find().completion;
    assert_eq!(
        (first.status, first.functions_compared, first.skips.pending_functions),
        (SimilarStatus::Partial, 128, 72)
    );
    assert_eq!(bench.find().completion.status, SimilarStatus::Complete);
    assert_eq!(bench.embedder.asked.lock().unwrap().len(), 200);
}

#[test]
fn the_coarse_pass_finds_what_the_exact_one_does() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut near = |base: &[f32], spread: f32| Vec::from_iter(base.iter().map(|it| it + spread * (random.f32() - 0.5)));
    let mut all = Vec::from_iter((0..300).map(|_| near(&[0.1; 200], 1.0)));
    let twins = Vec::from_iter(all[..20].iter().chain([&all[0]; 5]).map(|it| near(it, 0.8)));
    all.extend(twins);
    let all = Vec::from_iter(all.into_iter().map(|vector| Vector::new(Embedding { vector, is_cut: false })));
    let vectors = &Vec::from_iter(&all);
    let comparison = Comparison { vectors, subjects: all.len(), threshold: 0.7, known: &|_, _| None };
    let exact = comparison.run(true).closest;
    assert!((1..20).all(|one| exact.iter().any(|pair| pair.members == [one, 300 + one])));
    assert_eq!(exact.iter().filter(|pair| pair.members[0] == 0).count(), MOST_PAIRS_OF_ONE);
    assert_eq!(comparison.run(false).closest, exact);
}

#[test]
fn side_effects_are_told_from_local_work() {
    let text = "import { send } from './mail';
let calls = 0;
export async function notify(user, console) {
  const lines = [];
  lines.push(console.log(1));
  lines.forEach((line) => (line.seen = true));
  user = user.next;
  user.tags.push(Date.now());
  this.last = calls++;
  if (!(await send(window.name))) throw new Error('lost');
}";
    let session = Session::load(Bench::new(&[("a.js", text)]).project(), Search::WANTED);
    let module = &session.modules.raw[0];
    let found = effects::find(module, text, &(module.facts.functions[0].offset..text.len() as u32)).unwrap();
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| format!("{} {}", it.line, it.kind))).join(", "),
        "8 writes_argument, 8 reads_clock_or_random, 9 writes_this, 9 writes_outer_variable, 10 awaits, \
         10 calls_import, 10 uses_environment, 10 throws"
    );
}

#[test]
fn the_record_of_the_set_up_is_read_or_refused_with_the_remedy() {
    let stored = include_str!("../../../tests/stored/similar/v1/setup.json");
    let open = |text: Option<&str>| {
        let files = Vec::from_iter(text.map(|text| ("/cache/models/setup.json", text)));
        let host = MemoryHost::new(&files).with_env("FALLOW_CACHE_DIR", "/cache");
        Program::open(&host, None).map(|program| (program.model().dimensions, program.embed(&["a"]).err().unwrap()))
    };
    let (dimensions, without_program) = open(Some(stored)).unwrap();
    assert_eq!(dimensions, 384);
    assert!(without_program.message.contains("needs the native program fallow-embedder"));
    for (text, cause) in [(None, "no model"), (Some("{"), "damaged"), (Some(r#"{"version":2}"#), "newer fallow")] {
        let error = open(text).unwrap_err();
        assert!(error.message.contains(cause) && error.help.unwrap().contains("fallow similar-code setup --local"));
    }
}
