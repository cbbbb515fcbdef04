//! Louvain community detection, with nodes visited in order so that one graph always gives one answer.

/// Later sweeps move very few nodes, and a bound keeps the whole near-linear.
const MOST_SWEEPS: usize = 12;
const LEAST_GAIN: f64 = 1e-9;

/// An undirected edge and its weight, which is above zero.
pub(super) type Tie = (usize, usize, f64);

/// The community of each node, numbered from 0 in the order of their first nodes. Each is connected. A `resolution`
/// above 1 makes them smaller.
pub(super) fn communities(size: usize, ties: &[Tie], resolution: f64) -> Vec<usize> {
    let mut graph = Graph::new(size, ties.to_vec());
    let mut community: Vec<usize> = (0..size).collect();
    loop {
        let (parts, count) = graph.connected_parts(&graph.move_nodes(resolution));
        if count == graph.degrees.len() {
            return community;
        }
        community.iter_mut().for_each(|node| *node = parts[*node]);
        graph = Graph::new(count, graph.ties.iter().map(|&(a, b, weight)| (parts[a], parts[b], weight)).collect());
    }
}

struct Graph {
    ties: Vec<Tie>,
    /// Without the node itself.
    neighbours: Vec<Vec<(usize, f64)>>,
    degrees: Vec<f64>,
}

impl Graph {
    fn new(size: usize, mut ties: Vec<Tie>) -> Self {
        ties.iter_mut().for_each(|tie| *tie = (tie.0.min(tie.1), tie.0.max(tie.1), tie.2));
        ties.sort_by_key(|&(a, b, _)| (a, b));
        let parallel = ties.chunk_by(|x, y| (x.0, x.1) == (y.0, y.1));
        let ties: Vec<Tie> = parallel.map(|run| (run[0].0, run[0].1, run.iter().map(|tie| tie.2).sum())).collect();
        let (mut neighbours, mut degrees) = (vec![Vec::new(); size], vec![0.0; size]);
        for &(a, b, weight) in &ties {
            degrees[a] += weight;
            degrees[b] += weight;
            if a != b {
                neighbours[a].push((b, weight));
                neighbours[b].push((a, weight));
            }
        }
        Self { ties, neighbours, degrees }
    }

    /// Moves each node to the neighbouring community that gains the most modularity.
    fn move_nodes(&self, resolution: f64) -> Vec<usize> {
        let whole: f64 = self.degrees.iter().sum();
        let mut community: Vec<usize> = (0..self.degrees.len()).collect();
        let mut totals = self.degrees.clone();
        let (mut pull, mut pulling) = (vec![0.0; totals.len()], Vec::new());
        for _ in 0..MOST_SWEEPS {
            let mut has_moved = false;
            for (node, &degree) in self.degrees.iter().enumerate() {
                for &(neighbour, weight) in &self.neighbours[node] {
                    pulling.push(community[neighbour]);
                    pull[community[neighbour]] += weight;
                }
                let own = community[node];
                totals[own] -= degree;
                let gain = |to: usize| pull[to] - resolution * totals[to] * degree / whole;
                let best =
                    pulling.iter().fold(own, |best, &to| if gain(to) > gain(best) + LEAST_GAIN { to } else { best });
                totals[best] += degree;
                community[node] = best;
                has_moved |= best != own;
                pulling.drain(..).for_each(|to| pull[to] = 0.0);
            }
            if !has_moved {
                break;
            }
        }
        community
    }

    /// A community falls apart when the node that joined its halves moves away. Gives the parts and their number.
    fn connected_parts(&self, community: &[usize]) -> (Vec<usize>, usize) {
        let (mut parts, mut count) = (vec![usize::MAX; community.len()], 0);
        for first in 0..community.len() {
            if parts[first] != usize::MAX {
                continue;
            }
            parts[first] = count;
            let mut pending = vec![first];
            while let Some(node) = pending.pop() {
                for &(next, _) in &self.neighbours[node] {
                    if community[next] == community[first] && parts[next] == usize::MAX {
                        parts[next] = count;
                        pending.push(next);
                    }
                }
            }
            count += 1;
        }
        (parts, count)
    }
}
