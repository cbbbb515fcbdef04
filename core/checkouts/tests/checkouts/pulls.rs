//! Fetching, against `tests/support/github.mjs`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::Arc;

use fallow_checkouts::{PullRequest, name_of};
use fallow_host::{Host, SlashPath};
use fallow_review::Change;
use serde_json::{Value, json};

use crate::{Machine, Sandbox, files_of, shown};

const TOKEN: &str = "made_up_for_this_test";
const URL: &str = "https://github.com/acme/lib/pull/1";

/// Prints its URL, and then for each line of input the requests since the last.
const SERVE: &str = "
    const { startGitHub } = await import(require('node:url').pathToFileURL(process.argv[1]));
    const github = await startGitHub(JSON.parse(process.argv[2]));
    console.log(JSON.stringify(github.url));
    process.stdin.on('data', () => console.log(JSON.stringify(github.requests.splice(0)))).on('end', github.close);";

struct GitHub {
    process: Child,
    url: String,
}

impl GitHub {
    /// The pulls are numbered from 1, in `Acme/lib`.
    fn start(sandbox: &Sandbox, mut pulls: Value) -> Self {
        for (number, pull) in (1..).zip(pulls.as_array_mut().unwrap()) {
            (pull["repo"], pull["number"], pull["dir"]) = (json!("Acme/lib"), json!(number), json!(sandbox.repo));
        }
        let module = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/support/github.mjs");
        let mut command = sandbox.machine(&[]).command("node");
        command.args(["-e", &format!("(async () => {{{SERVE}}})()"), module, &pulls.to_string()]);
        let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut github = Self { process, url: String::new() };
        github.url = github.line().as_str().unwrap().to_owned();
        github
    }

    fn line(&mut self) -> Value {
        let mut line = String::new();
        BufReader::new(self.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    fn requests(&mut self) -> Vec<Value> {
        self.process.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
        serde_json::from_value(self.line()).unwrap()
    }

    fn client(&self, sandbox: &Sandbox, env: &[(&str, &str)]) -> Arc<Machine> {
        sandbox.machine(&[&[("GITHUB_API_URL", &*self.url)], env].concat())
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}

fn change_of(sandbox: &Sandbox, pull: &PullRequest) -> Change {
    Change::between(&sandbox.disk(), &pull.root, &pull.base_sha, &pull.head_sha).unwrap()
}

/// `topic` changes `a.ts` in two commits, and `main` has moved on.
fn forked() -> Sandbox {
    let sandbox = Sandbox::with_commit(&[("a.ts", "1"), ("docs/a.md", "d")]);
    sandbox.git("switch -c topic");
    sandbox.commit(&[("a.ts", "2")]);
    sandbox.commit(&[("a.ts", "3")]);
    sandbox.git("switch main");
    sandbox.commit(&[("later.ts", "l")]);
    sandbox
}

const OWN_CHANGE: [&str; 1] = ["a.ts=1 -> a.ts=3"];

#[test]
fn an_open_pull_request_of_a_fork_is_fetched_once_and_no_more_than_needed() {
    let sandbox = forked();
    let (fork, head) = (sandbox.git("rev-parse main~1"), sandbox.git("rev-parse topic"));
    sandbox.git("update-ref refs/pull/1/head topic");
    sandbox.git("branch -D topic");
    let mut github = GitHub::start(&sandbox, json!([{ "head": head, "title": "Three" }]));
    let client = github.client(&sandbox, &[("GIT_DIR", &sandbox.repo.join(".git"))]);
    assert_eq!(cached(&*client, "acme/lib"), None);

    let pull = fetch(&*client, "github.com/ACME/lib/pull/1/files").unwrap();
    let root = sandbox.home.join("fallow/pulls/localhost/acme/lib");
    let expected = PullRequest {
        url: "https://github.com/Acme/lib/pull/1".to_owned(),
        repo: "Acme/lib".to_owned(),
        number: 1,
        title: "Three".to_owned(),
        base_ref: "main".to_owned(),
        base_sha: fork,
        head_sha: head.clone(),
        root: root.clone(),
    };
    assert_eq!(pull, expected);
    let change = change_of(&sandbox, &pull);
    assert_eq!(shown(&change), OWN_CHANGE);
    assert_eq!(files_of(&*change.after, &root, ""), ["a.ts=3", "docs/a.md=d"]);
    assert_eq!((name_of(&*client, &root), cached(&*client, "acme/LIB")), (pull.repo, Some((root.clone(), head))));

    let kinds = sandbox.disk().run("git", &["cat-file", "--batch-all-objects", "--batch-check"], &root).unwrap();
    assert_eq!(fallow_host::decode(&kinds.stdout).matches("blob").count(), 3);
    github.requests();
    assert_eq!(fetch(&*client, URL).unwrap(), expected);
    assert_eq!(github.requests().len(), 1);
}

#[test]
fn however_it_was_merged_a_pull_request_gives_its_own_change() {
    let sandbox = forked();
    let merged = |branch: &str, from: &str, commands: &[&str]| {
        sandbox.git(&format!("switch -c {branch} {from}"));
        commands.iter().for_each(|command| drop(sandbox.git(command)));
    };
    merged("merge", "main", &["merge topic -m merge"]);
    merged("squash", "main", &["merge --squash topic", "commit -m squash"]);
    merged("rebase", "main", &["cherry-pick main..topic"]);
    merged("updated", "topic", &["merge main -m update"]);
    merged("landed", "main", &["merge --no-ff updated -m merge"]);
    merged("stacked", "topic", &["rm docs/a.md", "commit -m remove"]);
    let pulls = json!([
        { "head": "topic", "merge": "merge" },
        { "head": "topic", "merge": "squash" },
        { "head": "topic", "merge": "rebase" },
        { "head": "topic", "merge": "merge", "base": "merge", "commits": 2 },
        { "head": "topic", "merge": "topic", "base": "topic", "commits": 2 },
        { "head": "updated" },
        { "head": "updated", "merge": "landed", "base": "main~1", "commits": 3 },
        { "head": "stacked", "baseRef": "topic" },
    ]);
    let github = GitHub::start(&sandbox, pulls);
    let client = github.client(&sandbox, &[]);
    // All at once, into a cache that does not exist yet.
    let pulls = std::thread::scope(|scope| {
        let client = &client;
        let start =
            |n| scope.spawn(move || fetch(&**client, &format!("https://github.com/acme/lib/pull/{n}")).unwrap());
        [1, 2, 3, 4, 5, 6, 7, 8].map(start).map(|thread| thread.join().unwrap())
    });
    for pull in pulls {
        let expected = if pull.base_ref == "topic" { ["docs/a.md=d -> none"] } else { OWN_CHANGE };
        assert_eq!(shown(&change_of(&sandbox, &pull)), expected, "{}", pull.url);
    }
}

fn all_files(host: &dyn Host, dir: &SlashPath) -> Vec<SlashPath> {
    let below = |entry: fallow_host::DirEntry| match entry.kind {
        fallow_host::EntryKind::Dir => all_files(host, &dir.join(&entry.name)),
        _ => vec![dir.join(&entry.name)],
    };
    host.list(dir).unwrap().into_iter().flat_map(below).collect()
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let sandbox = forked();
    let github = GitHub::start(&sandbox, json!([{ "head": "topic" }]));
    // The cache lies in another repository, which git must not take for it.
    let client = github.client(&sandbox, &[("FALLOW_CACHE_DIR", &sandbox.repo.join("cache"))]);
    let root = fetch(&*client, URL).unwrap().root;
    let garble = |bytes: &mut Vec<u8>| {
        let end = bytes.len() - 20;
        bytes[end - 6..end].fill(0);
    };
    type Damage = fn(&mut Vec<u8>);
    let damages: [(&str, Damage); 5] = [
        ("/HEAD", Vec::clear),
        ("/config", |it| it.push(b'[')),
        (".pack", Vec::clear),
        (".idx", Vec::clear),
        (".pack", garble),
    ];
    for (ending, damage) in damages {
        for file in all_files(&*client, &root).iter().filter(|file| file.ends_with(ending)) {
            let mut bytes = std::fs::read(file.as_str()).unwrap();
            damage(&mut bytes);
            std::fs::remove_file(file.as_str()).unwrap();
            std::fs::write(file.as_str(), bytes).unwrap();
        }
        assert_eq!(shown(&change_of(&sandbox, &fetch(&*client, URL).unwrap())), OWN_CHANGE, "{ending}");
    }
    assert_eq!(sandbox.git("for-each-ref refs/fallow"), "");
}

#[test]
fn the_token_opens_a_private_repository_and_is_left_nowhere() {
    let sandbox = forked();
    let mut github = GitHub::start(&sandbox, json!([{ "head": "topic", "token": TOKEN }]));
    let trace = sandbox.home.join("trace");
    let env = [("GH_TOKEN", &*format!("{TOKEN}\n")), ("GIT_TRACE_CURL", &trace), ("GIT_TRACE_REDACT", "0")];
    let client = github.client(&sandbox, &env);
    assert_eq!(shown(&change_of(&sandbox, &fetch(&*client, URL).unwrap())), OWN_CHANGE);

    let requests = github.requests();
    let encoded = requests[1]["authorization"].as_str().unwrap().strip_prefix("Basic ").unwrap();
    let files = all_files(&*client, &sandbox.home).into_iter().map(|file| client.read_text(&file, u64::MAX).unwrap());
    for text in files.chain(client.runs.lock().unwrap().clone()) {
        assert!(!text.contains(TOKEN) && !text.contains(encoded), "{text}");
    }
}

#[test]
fn no_other_host_gets_the_token() {
    let sandbox = forked();
    let mut other = GitHub::start(&sandbox, json!([{ "head": "topic" }]));
    let redirect = |to: &str| json!({ "answer": { "status": 301, "headers": { "location": format!("{to}/repos/acme/lib/pulls/2") } } });
    let mirrored = json!({ "head": "topic", "cloneUrl": format!("{}/acme/lib.git", other.url) });
    let github = GitHub::start(&sandbox, json!([redirect(""), mirrored, redirect(&other.url)]));
    let client = github.client(&sandbox, &[("GITHUB_TOKEN", TOKEN)]);
    assert!(fetch(&*client, "github.com/acme/lib/pull/3").unwrap_err().message.contains("redirects to another host"));
    assert!(other.requests().is_empty());
    assert_eq!(shown(&change_of(&sandbox, &fetch(&*client, URL).unwrap())), OWN_CHANGE);
    let requests = other.requests();
    assert!(!requests.is_empty() && requests.iter().all(|request| request["authorization"].is_null()));
}

#[test]
fn each_failure_says_its_cause_and_its_remedy() {
    let sandbox = forked();
    let answer = |status: u16, headers: Value, message: &str| json!({ "answer": { "status": status, "headers": headers, "body": { "message": message } } });
    let spent = json!({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1800000000" });
    let cases = [
        (json!({ "token": "another" }), "GitHub does not accept GITHUB_TOKEN (401)", "Renew"),
        (answer(403, spent, ""), "rate limit is used up (403)", "after 2027-01-15T08:00:00Z"),
        (answer(429, json!({ "retry-after": "60" }), ""), "rate limit is used up (429)", "in 60 s"),
        (answer(403, json!({}), &format!("Not\nfor {TOKEN}")), "answered 403: Not for ***", "must be allowed"),
        (answer(404, json!({}), ""), "no such pull request (404)", "private"),
        (answer(200, json!({}), ""), "is not a pull request", "GITHUB_API_URL"),
        (json!({ "answer": "never" }), "did not answer within 0.2 s", "FALLOW_GITHUB_TIMEOUT_SECS"),
        (json!({ "cloneUrl": sandbox.home.join("gone") }), "git cannot fetch its commits", "network"),
    ];
    let mut github = GitHub::start(&sandbox, cases.iter().map(|case| case.0.clone()).collect());
    for (number, (pull, cause, remedy)) in (1..).zip(cases) {
        let limit = if pull["answer"] == "never" { "0.2" } else { "" };
        let client = github.client(&sandbox, &[("GITHUB_TOKEN", TOKEN), ("FALLOW_GITHUB_TIMEOUT_SECS", limit)]);
        let error = fetch(&*client, &format!("github.com/acme/lib/pull/{number}")).unwrap_err();
        assert!(error.message.contains(cause) && error.help.as_ref().unwrap().contains(remedy), "{error:?}");
    }
    github.process.wait().unwrap();
    let error = fetch(&*github.client(&sandbox, &[]), URL).unwrap_err();
    assert!(error.message.ends_with("cannot be reached (ECONNREFUSED)"), "{error}");
}

#[test]
fn a_linked_work_tree_has_the_name_of_its_repository() {
    let sandbox = forked();
    assert_eq!(name_of(&*sandbox.disk(), &sandbox.repo), "local/repo");
    sandbox.git("remote add origin git@example.com:acme/lib.git");
    sandbox.git("worktree add ../linked topic");
    assert_eq!(name_of(&*sandbox.disk(), &sandbox.home.join("linked/docs")), "acme/lib");
}

fn fetch(host: &dyn fallow_host::Host, url: &str) -> Result<PullRequest, fallow_host::Error> {
    fallow_checkouts::fetch(host, url, None)
}

fn cached(host: &dyn fallow_host::Host, repo: &str) -> Option<(fallow_host::SlashPath, String)> {
    fallow_checkouts::cached(host, repo, None)
}
