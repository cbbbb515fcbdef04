//! The shell that hooks run. It looks for fallow on each run, because a committed hook runs on many machines.

use fallow_host::SlashPath;

const FIND_FALLOW: &str = include_str!("find_fallow.sh");
pub(super) const SHEBANG: &str = "#!/bin/sh\n";
/// Tells a whole file of ours from someone else's of the same name.
pub(super) const SIGNATURE: &str = "# Written by `fallow hooks install`, which overwrites any edit.\n";

pub(super) fn quote(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).expect("only a NUL can be refused").into_owned()
}

/// A path from the top of the repository that no program takes for a flag.
pub(super) fn from_top(path: &SlashPath) -> String {
    if path.is_empty() { ".".to_owned() } else { quote(&format!("./{path}")) }
}

/// A subshell, so that it leaves no variable behind and its `exit 0` does not end the hook around it.
pub(super) fn pre_commit(project: &SlashPath, obeys_husky: bool) -> String {
    let skip = if obeys_husky { "[ \"${HUSKY-}\" != 0 ] || exit 0\n" } else { "" };
    let body = include_str!("pre_commit.sh");
    format!("{SIGNATURE}(\n{skip}project={}\n{FIND_FALLOW}{body}) || exit 1\n", from_top(project))
}

/// Without a `project`, it gates every repository that has a package.json at its top.
pub(super) fn agent_gate(project: Option<&SlashPath>) -> String {
    let (project, test) = project.map_or((".".to_owned(), "-f \"$1/package.json\""), |it| (from_top(it), "-d \"$1\""));
    let body = include_str!("agent_gate.sh");
    format!("{SHEBANG}{SIGNATURE}project={project}\nis_project() {{ [ {test} ]; }}\n{FIND_FALLOW}{body}")
}
