//! How central each page is, by the links between pages.

use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Page;
use crate::kind::EXTENSIONS;

const DAMPING: f64 = 0.85;
/// The error shrinks by `DAMPING` in each round, so this leaves less than one part in a million.
const ROUNDS: usize = 100;

/// The PageRank of each page of one checkout. The ranks add up to 1.
pub fn page_ranks(pages: &[Page]) -> Vec<f64> {
    let targets = Site::new(pages).targets(pages);
    let count = pages.len() as f64;
    let mut ranks = vec![1.0 / count; pages.len()];
    for _ in 0..ROUNDS {
        let stranded: f64 = ranks.iter().zip(&targets).filter(|(_, to)| to.is_empty()).map(|(rank, _)| rank).sum();
        let mut next = vec![(1.0 - DAMPING + DAMPING * stranded) / count; pages.len()];
        for (rank, to) in ranks.iter().zip(&targets) {
            for &target in to {
                next[target] += DAMPING * rank / to.len() as f64;
            }
        }
        ranks = next;
    }
    ranks
}

/// A path as a docs site serves it: in lower case, without extension, `index`, ordering prefixes and `(groups)`.
fn route(path: &str) -> Vec<String> {
    let path = path.to_lowercase();
    let is_page = |extension| EXTENSIONS.contains(&extension) || extension == "html";
    let path = path.rsplit_once('.').filter(|&(_, extension)| is_page(extension)).map_or(&*path, |(stem, _)| stem);
    let mut route: Vec<_> = (path.split('/').filter(|part| !part.is_empty() && !part.starts_with('(')))
        .map(|part| {
            let unnumbered = part.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['-', '.']);
            let name =
                unnumbered.filter(|name| part.starts_with(char::is_numeric) && name.starts_with(char::is_alphabetic));
            name.unwrap_or(part).to_owned()
        })
        .collect();
    route.pop_if(|last| matches!(last.as_str(), "index" | "_index" | "readme" | "page" | "+page"));
    route
}

#[derive(Default)]
struct Site {
    by_path: FxHashMap<String, usize>,
    by_route: FxHashMap<Vec<String>, usize>,
    /// `None` where several routes end alike.
    by_suffix: FxHashMap<Vec<String>, Option<usize>>,
    depth: usize,
}

impl Site {
    fn new(pages: &[Page]) -> Self {
        let mut site = Self::default();
        // Of two files with one route, the same must win in whatever order they come.
        let mut order: Vec<_> = pages.iter().map(|page| page.path.as_str()).zip(0..).collect();
        order.sort_unstable();
        for (path, index) in order.into_iter().rev() {
            site.by_path.insert(path.to_owned(), index);
            let route = route(path);
            if site.by_route.contains_key(&route) {
                continue;
            }
            for start in 0..route.len() {
                site.by_suffix.entry(route[start..].to_vec()).and_modify(|page| *page = None).or_insert(Some(index));
            }
            site.depth = site.depth.max(route.len());
            site.by_route.insert(route, index);
        }
        site
    }

    /// The other pages that each page links to.
    fn targets(&self, pages: &[Page]) -> Vec<Vec<usize>> {
        let mut targets = vec![Vec::new(); pages.len()];
        let mut hosts = FxHashMap::<String, Host>::default();
        for (index, page) in pages.iter().enumerate() {
            let own = route(page.path.as_str());
            for link in &page.links {
                let link = percent_decode_str(link.split(['#', '?']).next().unwrap_or(link)).decode_utf8_lossy();
                if let Some(url) = ["https://", "http://", "//"].iter().find_map(|scheme| link.strip_prefix(scheme)) {
                    let (name, path) = url.split_once('/').unwrap_or((url, ""));
                    let (host, route) = (hosts.entry(name.to_owned()).or_default(), route(path));
                    match self.absolute(&own, &route) {
                        Some((target, matched)) if matched > 2 => targets[index].push(target),
                        Some((target, _)) => host.links.push((index, target)),
                        None if route.is_empty() => {}
                        None => host.misses += 1,
                    }
                } else if link.starts_with('/') {
                    targets[index].extend(self.absolute(&own, &route(&link)).map(|(target, _)| target));
                } else if !link.is_empty() && !link.contains(':') {
                    targets[index].extend(self.relative(page, &link));
                }
            }
        }
        for (from, target) in hosts.into_values().filter(Host::is_own).flat_map(|host| host.links) {
            targets[from].push(target);
        }
        for (index, to) in targets.iter_mut().enumerate() {
            to.retain(|&target| target != index);
            to.sort_unstable();
            to.dedup();
        }
        targets
    }

    fn relative(&self, page: &Page, link: &str) -> Option<usize> {
        let beside = page.path.dir().join(link);
        // A site that serves each page as a folder resolves links from one level further down.
        let below = || page.path.join(link);
        let by_route = |path: &str| self.by_route.get(&route(path));
        (self.by_path.get(beside.as_str()).or_else(|| by_route(beside.as_str())).or_else(|| by_route(below().as_str())))
            .copied()
    }

    /// The page that the longest end of a link names, and how many segments that end has. Where several pages end
    /// alike, as translations do, the site's root is taken to be a folder above the linking page.
    fn absolute(&self, own: &[String], link: &[String]) -> Option<(usize, usize)> {
        let mut ends = (link.len().saturating_sub(self.depth)..link.len()).map(|start| &link[start..]);
        let (end, unique) = ends.find_map(|end| Some((end, *self.by_suffix.get(end)?)))?;
        let nearby = || (0..=own.len()).find_map(|root| self.by_route.get(&[&own[..root], end].concat()).copied());
        Some((unique.or_else(nearby)?, end.len()))
    }
}

/// The links to one domain that may or may not mean our pages.
#[derive(Default)]
struct Host {
    links: Vec<(usize, usize)>,
    misses: usize,
}

impl Host {
    /// Any site may have an `/api`. Ours is one whose links mostly match, and not all the same page.
    fn is_own(&self) -> bool {
        self.links.len() > self.misses
            && self.links.iter().map(|&(_, target)| target).collect::<FxHashSet<_>>().len() > 1
    }
}
