//! What a checkout is called in ids.

use fallow_host::{Host, SlashPath};
use fallow_project::find_repository;
use fallow_project::git::Git;
use percent_encoding::percent_decode_str;

const MOST_CONFIG_BYTES: u64 = 1 << 20;

/// `owner/repo` from the `origin` remote, or else `local/` and the name of the folder.
pub fn name_of(host: &dyn Host, root: &SlashPath) -> String {
    let from_origin = find_repository(host, root).and_then(|top| name_in(&origin(host, &top)?, &top));
    from_origin.unwrap_or_else(|| name("local", Some(root.file_name()).filter(|it| !it.is_empty()).unwrap_or("root")))
}

/// Git may be missing, or distrust a checkout of another user, as in a container.
fn origin(host: &dyn Host, top: &SlashPath) -> Option<String> {
    let urls = Git::at(host, top, top).look_up(&["config", "--local", "--includes", "--get-all", "remote.origin.url"]);
    match urls {
        // The first is the one that is fetched from.
        Ok(urls) => urls?.lines().next().map(str::to_owned),
        Err(_) => origin_in(&host.read_text(&top.join(".git/config"), MOST_CONFIG_BYTES).ok()?),
    }
}

/// Reads a config as git itself writes it.
fn origin_in(config: &str) -> Option<String> {
    let section = config.lines().map(str::trim).skip_while(|line| *line != r#"[remote "origin"]"#).skip(1);
    let mut settings = section.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
    settings.find(|(key, _)| key.trim() == "url").map(|(_, url)| url.trim().trim_matches('"').to_owned())
}

pub(crate) fn name_in(url: &str, top: &SlashPath) -> Option<String> {
    let is_scp_like = |host: &str| host.len() > 1 && !host.contains(['/', '\\']);
    let path = match (url.split_once("://"), url.split_once(':')) {
        (Some((_, rest)), _) => {
            let (_, path) = rest.rsplit_once('@').map_or(rest, |(_, place)| place).split_once('/')?;
            SlashPath::new(&percent_decode_str(path.split(['?', '#']).next()?).decode_utf8_lossy())
        }
        (_, Some((host, _))) if is_scp_like(host) => SlashPath::new(url.rsplit_once(':')?.1),
        _ => top.join(url),
    };
    // Azure puts `_git` between the project and the repository.
    let mut names = path.rsplit('/').filter(|name| !matches!(*name, "" | ".git" | "_git") && !name.ends_with(':'));
    let repo = names.next()?;
    Some(name(names.next().unwrap_or("local"), repo.strip_suffix(".git").unwrap_or(repo)))
}

/// `:` and `#` part the pieces of an id.
fn name(owner: &str, repo: &str) -> String {
    format!("{owner}/{repo}").replace(|it: char| matches!(it, ':' | '#') || it.is_control(), "-")
}

#[cfg(test)]
mod tests {
    use fallow_host::MemoryHost;

    use super::*;

    #[test]
    fn every_form_of_remote_gives_its_last_two_names() {
        for (url, expected) in [
            ("https://github.com/Acme/lib.js.git", "Acme/lib.js"),
            ("https://user:p/w@example.com:8443/acme/lib/?x=1", "acme/lib"),
            ("https://user:secret@example.com", "local/project"),
            ("ssh://git@example.com:22/group/sub/lib.git", "sub/lib"),
            ("git@github.com:acme/lib.git", "acme/lib"),
            ("example.com:lib.git", "local/lib"),
            ("https://org@dev.azure.com/org/My%20Team/_git/lib", "My Team/lib"),
            ("file:///srv/acme/lib.git", "acme/lib"),
            ("/srv/acme/c#/.git", "acme/c-"),
            (r"C:\\code\\acme\\lib", "acme/lib"),
            ("../up/lib", "up/lib"),
        ] {
            let config = format!("[remote \"fork\"]\n\turl = a:b/c\r\n[remote \"origin\"]\r\n\turl = {url}\r\n");
            let host = MemoryHost::new(&[(".git/config", &config)]);
            assert_eq!(name_of(&host, &host.cwd()), expected, "{url}");
        }
    }

    #[test]
    fn without_an_origin_the_folder_gives_the_name() {
        for host in [MemoryHost::default(), MemoryHost::new(&[(".git/config", "[core]\n")])] {
            assert_eq!(name_of(&host, &host.cwd()), "local/project");
        }
    }
}
