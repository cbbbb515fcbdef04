//! The address of the API and that of a pull request, and whether they belong together.

use std::net::Ipv4Addr;

use fallow_host::{Error, ErrorCode, Host};

const DEFAULT_API: &str = "https://api.github.com";

/// The start of a URL, in lower case and without credentials or a default port.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Site {
    scheme: &'static str,
    /// With the port.
    host: String,
}

impl Site {
    /// Also gives the path.
    fn parse(url: &str) -> Option<(Self, &str)> {
        let (scheme, rest) = url.trim().split_once("://").unwrap_or(("https", url.trim()));
        let (scheme, port) =
            [("https", ":443"), ("http", ":80")].into_iter().find(|(known, _)| scheme.eq_ignore_ascii_case(known))?;
        let rest = rest.split(['?', '#']).next()?;
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let host = authority.rsplit('@').next()?;
        let host = host.strip_suffix(port).unwrap_or(host).to_ascii_lowercase();
        let is_host = !host.is_empty() && host.chars().all(|it| it.is_ascii_alphanumeric() || "-_.:[]".contains(it));
        let host = if host == "www.github.com" { "github.com".to_owned() } else { host };
        is_host.then_some((Self { scheme, host }, path.trim_end_matches('/')))
    }

    fn origin(&self) -> String {
        format!("{}://{}", self.scheme, self.host)
    }

    fn host_name(&self) -> &str {
        self.host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(&self.host, |(name, _)| name)
    }

    fn is_loopback(&self) -> bool {
        let name = self.host_name();
        matches!(name, "localhost" | "[::1]") || name.parse::<Ipv4Addr>().is_ok_and(|address| address.is_loopback())
    }
}

pub(crate) struct Api {
    /// Without a closing `/`.
    pub url: String,
    /// Where its repositories are.
    web: Site,
}

impl Api {
    pub fn of(host: &dyn Host) -> Result<Self, Error> {
        let named = host.env("GITHUB_API_URL").filter(|url| !url.trim().is_empty());
        let (site, path) = Site::parse(named.as_deref().unwrap_or(DEFAULT_API)).ok_or_else(|| {
            Error::new(ErrorCode::PullRequestFailed, "GITHUB_API_URL is not an http or https URL")
                .with_help(format!("Unset it for {DEFAULT_API}, or set it as in https://HOST/api/v3."))
        })?;
        // GitHub's own APIs have a host to themselves. That of an Enterprise Server is a path on the server.
        let web = site.host.strip_prefix("api.").filter(|_| path.is_empty()).unwrap_or(&site.host).to_owned();
        let url = format!("{}/{path}", site.origin()).trim_end_matches('/').to_owned();
        Ok(Self { url, web: Site { host: web, ..site } })
    }

    pub fn is_loopback(&self) -> bool {
        self.web.is_loopback()
    }

    pub fn git_origin(&self) -> String {
        self.web.origin()
    }

    /// Keeps the caches of two servers apart.
    pub fn folder(&self) -> String {
        if self.is_loopback() { "localhost".to_owned() } else { self.web.host.replace([':', '[', ']'], "_") }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct PullAddress {
    pub origin: String,
    pub repo: String,
    pub number: u64,
}

impl PullAddress {
    /// Errors do not repeat the text, which may hold credentials.
    pub fn parse(text: &str, api: &Api) -> Result<Self, Error> {
        let invalid = |message: String| Error::new(ErrorCode::InvalidParameters, message);
        let (site, repo, number) = parts(text).ok_or_else(|| {
            invalid("this is not the URL of a pull request".to_owned())
                .with_help("Write it as https://github.com/OWNER/REPO/pull/NUMBER.")
        })?;
        if site.host != api.web.host && !api.is_loopback() {
            let message =
                format!("the pull request is on {}, but GITHUB_API_URL stands for {}", site.host, api.web.host);
            return Err(invalid(message).with_help(match &*site.host {
                "github.com" => "Unset GITHUB_API_URL.".to_owned(),
                _ => format!(
                    "If that is a GitHub server, set GITHUB_API_URL to its API, such as {}/api/v3.",
                    site.origin()
                ),
            }));
        }
        let origin = match api.is_loopback() {
            true if site.is_loopback() => site.origin(),
            true => format!("https://{}", site.host),
            false => api.git_origin(),
        };
        Ok(Self { origin, repo, number })
    }

    pub fn url(&self) -> String {
        format!("{}/{}/pull/{}", self.origin, self.repo, self.number)
    }
}

/// `None` when there is more to it than a scheme, a host and a port.
pub(crate) fn origin_of(url: &str) -> Option<String> {
    Site::parse(url).filter(|(_, path)| path.is_empty()).map(|(site, _)| site.origin())
}

fn parts(url: &str) -> Option<(Site, String, u64)> {
    let (site, path) = Site::parse(url)?;
    let [owner, name, "pull", number, ..] = Vec::from_iter(path.split('/'))[..] else { return None };
    let digits = number.trim_end_matches(".diff").trim_end_matches(".patch");
    let repo = Some(format!("{owner}/{name}")).filter(|repo| is_repo(repo))?;
    Some((site, repo, digits.parse().ok().filter(|&number| number > 0)?))
}

/// Whether it is `owner/name` as GitHub allows it, which is safe in a path and in a URL.
pub fn is_repo(text: &str) -> bool {
    let is_name = |name: &str| {
        name.chars().any(|it| it != '.') && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
    };
    text.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name))
}

#[cfg(test)]
mod tests {
    use fallow_host::MemoryHost;

    use super::*;

    fn canonical(api: &str, url: &str) -> Result<String, String> {
        let api = Api::of(&MemoryHost::default().with_env("GITHUB_API_URL", api)).map_err(|error| error.message)?;
        PullAddress::parse(url, &api).map(|address| address.url()).map_err(|error| error.message)
    }

    #[test]
    fn a_url_as_people_paste_it_has_one_canonical_form() {
        for url in [
            " https://github.com/a/b.js/pull/7\n",
            "HTTP://www.GitHub.com/a/b.js/pull/7/files?w=1#diff-0",
            "github.com/a/b.js/pull/7.diff",
            "https://me:secret@github.com:443/a/b.js/pull/7/",
        ] {
            for api in ["", "http://127.0.0.1:9/"] {
                assert_eq!(canonical(api, url).unwrap(), "https://github.com/a/b.js/pull/7", "{url}");
            }
        }
        for (api, url) in [
            ("https://git.example.com/api/v3/", "https://git.example.com/a/b/pull/1"),
            ("https://api.acme.ghe.com", "https://acme.ghe.com/a/b/pull/1"),
            ("http://[::1]:9", "http://[::1]:9/a/b/pull/1"),
        ] {
            assert_eq!(canonical(api, url).unwrap(), url);
        }
    }

    #[test]
    fn other_text_and_other_hosts_are_refused() {
        for path in ["", "a/b", "a/b/issues/7", "a/b/pull/0", "a/b/pull/x", "../b/pull/7", "a/b%2f/pull/7"] {
            let refusal = canonical("", &format!("https://github.com/{path}")).unwrap_err();
            assert_eq!(refusal, "this is not the URL of a pull request", "{path}");
        }
        for (api, url) in [
            ("", "https://github.com.example.com/a/b/pull/1"),
            ("", "https://github.com@example.com/a/b/pull/1"),
            ("https://127.0.0.1.example.com/api/v3", "https://github.com/a/b/pull/1"),
            ("ftp://example.com", "https://github.com/a/b/pull/1"),
        ] {
            assert!(canonical(api, url).unwrap_err().contains("GITHUB_API_URL"), "{api} {url}");
        }
    }
}
