//! Lists the short loops of a directed graph.
//!
//! A tangle of `n` nodes can hold exponentially many loops, so each lists its shortest few, every one through an edge
//! that no earlier one has, and counts the independent loops that are left.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use fallow_host::SlashPath;
use petgraph::Direction;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_LISTED: usize = 20;
/// From how many nodes of one tangle loops are searched for, which keeps the time linear in its size.
const MAX_SEARCHES: usize = 100;

pub(crate) struct Cycle<W> {
    /// Each node with the weight of its edge to the next, starting at the lowest node.
    pub steps: Vec<(usize, W)>,
    pub tangle_size: usize,
    pub omitted: usize,
}

/// Of several edges between two nodes, the one with the least weight stands for all.
pub(crate) fn find<W: Clone + Ord>(node_count: usize, edges: Vec<(usize, usize, W)>) -> Vec<Cycle<W>> {
    find_except(node_count, edges, |_| false)
}

/// Leaves out the loops whose nodes `is_allowed` accepts. They take no place in the list, and hide no other loop.
pub(crate) fn find_except<W: Clone + Ord>(
    node_count: usize,
    mut edges: Vec<(usize, usize, W)>,
    is_allowed: impl Fn(&[usize]) -> bool,
) -> Vec<Cycle<W>> {
    edges.retain(|(from, to, _)| from != to);
    edges.sort_unstable();
    edges.dedup_by_key(|(from, to, _)| (*from, *to));
    let mut graph = DiGraph::<(), W>::with_capacity(node_count, edges.len());
    (0..node_count).for_each(|_| _ = graph.add_node(()));
    edges
        .into_iter()
        .for_each(|(from, to, weight)| _ = graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), weight));
    let tangles = petgraph::algo::kosaraju_scc(&graph).into_iter().filter(|nodes| nodes.len() > 1);
    tangles.flat_map(|nodes| cycles_of(&graph, nodes, &is_allowed)).collect()
}

fn cycles_of<W: Clone>(
    graph: &DiGraph<(), W>,
    mut nodes: Vec<NodeIndex>,
    is_allowed: impl Fn(&[usize]) -> bool,
) -> Vec<Cycle<W>> {
    nodes.sort_unstable();
    let inside: FxHashSet<NodeIndex> = nodes.iter().copied().collect();
    let inner_edges: Vec<_> =
        nodes.iter().flat_map(|&node| graph.edges(node)).filter(|edge| inside.contains(&edge.target())).collect();
    let by_ends: FxHashMap<_, _> = inner_edges.iter().map(|edge| ((edge.source(), edge.target()), edge.id())).collect();
    let pairs =
        inner_edges.iter().filter_map(|edge| Some(vec![edge.id(), *by_ends.get(&(edge.target(), edge.source()))?]));
    let mut loops: Vec<Vec<EdgeIndex>> = pairs.collect();
    for &start in nodes.iter().take(MAX_SEARCHES) {
        loops.extend(shortest_loops(graph, &inside, start));
    }
    // Edges are numbered in the order of their nodes, so the lowest edge leaves the lowest node.
    for edges in &mut loops {
        let lowest = edges.iter().enumerate().min_by_key(|(_, edge)| **edge).map_or(0, |(at, _)| at);
        edges.rotate_left(lowest);
    }
    loops.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    loops.dedup();
    let source = |edge: &EdgeIndex| graph.raw_edges()[edge.index()].source().index();
    let allowed = loops.extract_if(.., |edges| is_allowed(&edges.iter().map(source).collect::<Vec<_>>())).count();
    let mut covered = FxHashSet::default();
    loops.retain(|edges| edges.iter().filter(|edge| covered.insert(**edge)).count() > 0);
    loops.truncate(MAX_LISTED);

    let omitted = (inner_edges.len() + 1 - nodes.len()).saturating_sub(loops.len() + allowed);
    let step = |edge: &EdgeIndex| (source(edge), graph[*edge].clone());
    loops
        .iter()
        .map(|edges| Cycle { steps: edges.iter().map(step).collect(), tangle_size: nodes.len(), omitted })
        .collect()
}

/// The shortest loops through `start`, one for each of the nearest edges that lead back into it.
fn shortest_loops<W>(graph: &DiGraph<(), W>, inside: &FxHashSet<NodeIndex>, start: NodeIndex) -> Vec<Vec<EdgeIndex>> {
    let mut arrived_by: FxHashMap<NodeIndex, (EdgeIndex, NodeIndex)> = FxHashMap::default();
    let (mut queue, mut loops) = (VecDeque::from([start]), Vec::new());
    let wanted = graph.edges_directed(start, Direction::Incoming).count().min(MAX_LISTED);
    while let Some(node) = queue.pop_front().filter(|_| loops.len() < wanted) {
        for edge in graph.edges(node).filter(|edge| inside.contains(&edge.target())) {
            if edge.target() == start {
                let way_back =
                    std::iter::successors(Some((edge.id(), node)), |(_, from)| arrived_by.get(from).copied());
                let mut edges: Vec<EdgeIndex> = way_back.map(|(edge, _)| edge).collect();
                edges.reverse();
                loops.push(edges);
            } else if let Entry::Vacant(unvisited) = arrived_by.entry(edge.target()) {
                unvisited.insert((edge.id(), node));
                queue.push_back(edge.target());
            }
        }
    }
    loops
}

/// `a → b → a`
pub(crate) fn arrows<'n>(names: impl Iterator<Item = &'n str> + Clone) -> String {
    names.clone().chain(names.take(1)).collect::<Vec<_>>().join(" → ")
}

/// The paths without the folders that they all share.
pub(crate) fn short_names(files: &[SlashPath]) -> impl Iterator<Item = &str> + Clone {
    let shared = files
        .iter()
        .take(1)
        .flat_map(SlashPath::ancestors)
        .find(|dir| files.iter().all(|file| file.below(dir).is_some()));
    files.iter().map(move |file| shared.and_then(|dir| file.below(dir)).unwrap_or(file))
}
