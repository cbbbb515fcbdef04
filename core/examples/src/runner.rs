//! Drives `npm/runner`, whose `protocol.d.ts` is the other side of the request and the reply.

use fallow_host::user_folders::{cache, named_by};
use fallow_host::{Error, ErrorCode, Host, SlashPath};
use fallow_project::Project;
use serde::Deserialize;
use serde_json::json;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::copy::Files;
use crate::plan::Plan;
use crate::{ExampleRun, ExampleStatus, Job};

macro_rules! sources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../npm/runner/", $name)))),*] };
}

const BOOT: &str = include_str!("../../../npm/runner/boot.js");
const SOURCES: &[(&str, &str)] = &sources!(
    "compile.js",
    "execute.js",
    "fallow_guard.py",
    "fallow_main.py",
    "guard.js",
    "hooks.js",
    "interpreters.js",
    "main.js",
    "resolve.js",
    "run.js",
    "scratch.js",
    "sitecustomize.py"
);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Run(ExampleRun),
    Failure { message: String, help: String },
}

pub(crate) fn ask(project: &Project, job: &Job, plan: &Plan, files: &Files) -> Result<ExampleRun, Error> {
    let host = &*project.host;
    let mut request = json!({
        "sources": SOURCES,
        "files": Vec::from_iter(files.iter().map(|(path, bytes)| (path, bytes.len()))),
        "links": Vec::from_iter(project.listing.links()),
        "plan": plan,
    });
    let mut hasher = Xxh3Default::new();
    hasher.update(request.to_string().as_bytes());
    files.values().for_each(|bytes| hasher.update(bytes));
    let key = format!("{:032x}", hasher.digest128());
    for (name, value) in [
        ("key", json!(key)),
        ("root", json!(project.root)),
        ("timeout_ms", json!(job.timeout_ms)),
        ("fresh", json!(job.fresh)),
        ("records", json!(records(host).filter(|_| !project.no_cache))),
        ("package_dir", json!(named_by(host, "FALLOW_PACKAGE_DIR"))),
        ("virtual_env", json!(named_by(host, "VIRTUAL_ENV"))),
    ] {
        request[name] = value;
    }
    let mut input = format!("{request}\n").into_bytes();
    input.reserve_exact(files.values().map(Vec::len).sum());
    files.values().for_each(|bytes| input.extend(bytes));

    let Ok(output) = host.run_with_input("node", &["--input-type=commonjs", "-e", BOOT], &project.root, &input) else {
        return Ok(not_runnable(
            &key,
            "Node.js was not found: install Node.js 20.6 or later, and put it on the PATH".into(),
        ));
    };
    let failure = |cause: &str| Error::new(ErrorCode::Internal, format!("cannot run the example: {cause}"));
    match serde_json::from_slice(output.stdout.rsplit(|byte| *byte == b'\n').next().unwrap_or_default()) {
        Ok(Reply::Run(run)) => Ok(run),
        Ok(Reply::Failure { message, help }) => Err(failure(&message).with_help(help)),
        Err(_) => {
            let stderr = fallow_host::decode(&output.stderr);
            let cause = stderr.lines().find(|line| line.contains("Error")).or(stderr.lines().next());
            Err(failure(cause.unwrap_or("the runner was stopped"))
                .with_help("Check that `node` on the PATH is Node.js 20.6 or later, and that NODE_OPTIONS suits it."))
        }
    }
}

/// A run that never started; `about` tells it from others.
pub(crate) fn not_runnable(about: &str, reason: String) -> ExampleRun {
    ExampleRun {
        id: format!("run-{:016x}", xxh3_64(about.as_bytes())),
        status: ExampleStatus::NotRunnable,
        exit_code: None,
        stdout: String::new(),
        stderr: String::new(),
        reason: Some(reason),
        duration_ms: 0,
        is_recorded: false,
    }
}

/// Whether this machine has the record of a run. Only those that passed or failed are kept.
pub fn is_recorded(host: &dyn Host, id: &str) -> bool {
    let is_id = id.strip_prefix("run-").is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()));
    is_id && records(host).is_some_and(|folder| host.kind(&folder.join(&format!("{id}.json"))).is_ok())
}

fn records(host: &dyn Host) -> Option<SlashPath> {
    Some(cache(host)?.join("runs"))
}
