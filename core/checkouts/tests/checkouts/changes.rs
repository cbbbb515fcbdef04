//! Changes that are given as sent files or as two refs.

use std::sync::Arc;

use fallow_host::{Error, Host, MemoryHost, SlashPath};
use fallow_project::{OpenOptions, Project};
use fallow_review::{Base, Change};

use crate::{Sandbox, files_of, shown};

fn send(disk: &Arc<dyn Host>, root: &SlashPath, files: &[(&str, Option<&str>)]) -> Result<Change, Error> {
    let files = files.iter().map(|(path, text)| (SlashPath::new(path), text.map(str::to_owned)));
    Change::of_files(disk, root, &Vec::from_iter(files))
}

#[test]
fn without_git_sent_files_are_compared_with_the_disk() {
    let files = [("src/a.ts", "a"), ("old.py", "moved"), ("gone.md", "g"), ("same.ts", "s\r\nt\r\n")];
    let disk: Arc<dyn Host> = Arc::new(MemoryHost::new(&files));
    let sent = [
        (r"src\a.ts", Some("b")),
        ("/project/lib/new.py", Some("moved")),
        ("./old.py", None),
        ("gone.md", None),
        ("never.ts", None),
        ("same.ts", Some("s\nt\n")),
    ];
    let change = send(&disk, &disk.cwd(), &sent).unwrap();
    assert_eq!(shown(&change), ["gone.md=g -> none", "old.py=moved -> lib/new.py=moved", "src/a.ts=a -> src/a.ts=b"]);
    assert_eq!(files_of(&**change.before(), &disk.cwd(), ""), files_of(&*disk, &disk.cwd(), ""));
    assert_eq!(files_of(&*change.after, &disk.cwd(), ""), ["lib/new.py=moved", "same.ts=s\nt\n", "src/a.ts=b"]);
    assert_eq!(change.base_sha, None);
}

#[test]
fn in_a_checkout_an_edit_that_is_already_saved_is_compared_with_head() {
    let sandbox = Sandbox::with_commit(&[("lib/a.ts", "a"), ("lib/b.ts", "b")]);
    sandbox.write(&[("lib/a.ts", "saved"), ("lib/b.ts", "not sent"), ("lib/c.ts", "c"), ("loose/d.ts", "d")]);
    let root = sandbox.repo.join("lib");
    let change = send(&sandbox.disk(), &root, &[("a.ts", Some("saved")), ("c.ts", Some("c"))]).unwrap();
    assert_eq!(shown(&change), ["a.ts=a -> a.ts=saved", "none -> c.ts=c"]);
    assert_eq!(files_of(&**change.before(), &root, ""), ["a.ts=a", "b.ts=not sent"]);
    assert_eq!(change.base_sha, Some(sandbox.git("rev-parse HEAD")));

    let uncommitted = send(&sandbox.disk(), &sandbox.repo.join("loose"), &[("d.ts", Some("e"))]).unwrap();
    assert_eq!(shown(&uncommitted), ["d.ts=d -> d.ts=e"]);
}

#[test]
fn a_sent_path_must_be_one_file_of_the_project() {
    let disk: Arc<dyn Host> = Arc::new(MemoryHost::new(&[("src/a.ts", "")]));
    for (paths, cause) in [
        (&["../x.ts"][..], "outside the project"),
        (&["/project2/x.ts"], "outside the project"),
        (&[".git/config"], "outside the project"),
        (&["src"], "not a regular file"),
        (&[""], "not a regular file"),
        (&["src/a.ts", "/project/src/a.ts"], "sent twice"),
    ] {
        let refusal = send(&disk, &disk.cwd(), &Vec::from_iter(paths.iter().map(|path| (*path, None)))).err().unwrap();
        assert!(refusal.message.contains(cause), "{refusal}");
    }
}

#[test]
fn two_refs_are_compared_from_their_fork_whatever_is_checked_out() {
    let sandbox =
        Sandbox::with_commit(&[("a.ts", "a"), ("old.py", "moved"), ("docs/é.md", "e"), (".gitignore", "deps")]);
    let fork = sandbox.git("rev-parse HEAD");
    sandbox.git("switch -c topic");
    sandbox.git("mv old.py new.py");
    let head = sandbox.commit(&[("a.ts", "b")]);
    sandbox.git("switch main");
    sandbox.commit(&[("later.ts", "l")]);
    sandbox.write(&[("a.ts", "dirty"), ("staged.ts", "s"), ("loose/x.ts", "x"), ("deps/y.ts", "y")]);
    sandbox.git("add staged.ts");
    sandbox.git("rm docs/é.md");
    let status = sandbox.git("status --porcelain");

    let change = Change::between(&sandbox.disk(), &sandbox.repo, "main", "topic").unwrap();
    assert_eq!(shown(&change), ["a.ts=a -> a.ts=b", "old.py=moved -> new.py=moved"]);
    let state = |a, python| [".gitignore=deps", a, "deps/y.ts=y", "docs/é.md=e", python];
    assert_eq!(files_of(&**change.before(), &sandbox.repo, ""), state("a.ts=a", "old.py=moved"));
    assert_eq!(files_of(&*change.after, &sandbox.repo, ""), state("a.ts=b", "new.py=moved"));
    assert_eq!((change.base_sha, change.head_sha), (Some(fork), Some(head)));
    assert_eq!(sandbox.git("status --porcelain"), status);

    let unknown = Change::between(&sandbox.disk(), &sandbox.repo, "main", "tpoic").err().unwrap();
    assert_eq!(unknown.message, "cannot compare with head 'tpoic': git knows no commit named 'tpoic'");
}

#[test]
fn a_committed_file_is_part_of_the_project_even_if_git_ignores_it() {
    let sandbox = Sandbox::with_commit(&[(".gitignore", "lib")]);
    sandbox.git("switch -c topic");
    sandbox.write(&[("lib/old.ts", "")]);
    sandbox.git("add --force lib");
    sandbox.commit(&[]);
    sandbox.git("mv lib/old.ts lib/new.ts");
    sandbox.commit(&[]);
    sandbox.git("switch main");
    let change = Change::between(&sandbox.disk(), &sandbox.repo, "topic~1", "topic").unwrap();
    for (host, file) in [(change.before(), "lib/old.ts"), (&change.after, "lib/new.ts")] {
        let options = OpenOptions { root: Some(sandbox.repo.to_string()), ..OpenOptions::default() };
        assert!(Project::open(host.clone(), &options).unwrap().listing.has_file(file), "{file}");
    }
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_project() {
    let sandbox = Sandbox::with_commit(&[("a.md", "a")]);
    sandbox.write(&[("../outside/private.md", "p")]);
    for (target, link) in [("a.md", "in.md"), ("../outside/private.md", "out.md"), ("../outside", "away")] {
        std::os::unix::fs::symlink(target, sandbox.repo.join(link).as_str()).unwrap();
    }
    sandbox.commit(&[]);
    let change = Change::between(&sandbox.disk(), &sandbox.repo, "HEAD~1", "HEAD").unwrap();
    assert_eq!(files_of(&*change.after, &sandbox.repo, ""), ["a.md=a", "in.md=a"]);
    assert!(send(&sandbox.disk(), &sandbox.repo, &[("away/private.md", None)]).is_err());
}

#[test]
fn one_process_reads_all_files_of_a_kind_and_only_when_asked() {
    let paths =
        Vec::from_iter((0..5).flat_map(|n| ["a.py", "a.md", "package.json", "a.yml"].map(|it| format!("{n}/{it}"))));
    let files = |text| Vec::from_iter(paths.iter().map(|path| (path.as_str(), text)));
    let sandbox = Sandbox::with_commit(&files("old"));
    sandbox.write(&files("new"));
    let machine = sandbox.machine(&[]);
    let reads = || machine.runs.lock().unwrap().iter().filter(|run| run.contains("cat-file")).count();
    let base = Base::Named { name: "HEAD", source: "--base" };
    let change = Change::read_for_docs(&(machine.clone() as _), &sandbox.repo, base).unwrap();
    assert_eq!(reads(), 0);
    assert!(files_of(&**change.before(), &sandbox.repo, "").iter().all(|file| file.ends_with("=old")));
    assert_eq!(reads(), 3);
}
