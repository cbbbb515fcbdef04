//! What the names of files and folders say by common custom.

const TEST_FOLDERS: &[&str] =
    &["test", "tests", "__tests__", "__mocks__", "__fixtures__", "__snapshots__", "e2e", "cypress"];
const TEST_MARKS: &[&str] =
    &["test", "tests", "spec", "e2e", "e2e-spec", "test-d", "spec-d", "bench", "cy", "fixture", "stories", "story"];

/// Where builds write, when the name is the first below a package.
pub(crate) const OUTPUT_FOLDERS: &[&str] =
    &["dist", "build", "out", "output", "lib", "es", "esm", "cjs", "umd", "compiled", ".output"];

/// Whether a file is a test, or serves tests, going by its name and folders.
pub fn is_test_path(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    folders.split('/').any(|folder| TEST_FOLDERS.contains(&folder) || folder.starts_with("__test"))
        || name.split('.').skip(1).any(|mark| TEST_MARKS.contains(&mark))
}

/// A folder whose files are used without being imported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Folder {
    /// Programs that people run or read one by one: examples and benchmarks.
    Samples,
    /// Input for tests and generators, and scratch projects: often broken on purpose.
    Fixtures,
}

impl Folder {
    /// The strongest custom among the folders of `path`.
    pub fn of(path: &str) -> Option<Self> {
        let folders = path.rsplit_once('/')?.0.split('/');
        let mut in_source = false;
        folders
            .filter_map(|folder| {
                let kind = Self::named(folder.trim_matches('_'), in_source);
                in_source |= matches!(folder, "src" | "app" | "pages" | "server" | "shared" | "routes" | "components");
                kind
            })
            .max()
    }

    fn named(name: &str, in_source: bool) -> Option<Self> {
        match name {
            "fixture" | "fixtures" | "testfixtures" | "testdata" | "test-data" | "snapshots" | "file_snapshots" => {
                Some(Self::Fixtures)
            }
            _ if name.ends_with("-fixtures") || name.ends_with("_fixtures") => Some(Self::Fixtures),
            "benchmarks" => Some(Self::Samples),
            // An application's own source may well have features with the names below.
            _ if in_source => None,
            "template" | "templates" | "playground" | "playgrounds" | "sandbox" => Some(Self::Fixtures),
            _ if name.starts_with("template-") => Some(Self::Fixtures),
            "example" | "examples" | "demo" | "demos" | "samples" | "bench" | "benchmark" => Some(Self::Samples),
            _ => None,
        }
    }
}
