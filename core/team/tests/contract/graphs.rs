//! What the query `impact` finds, against a walk in memory.

use std::collections::BTreeSet;

use fallow_docs::{CodeNode, GraphImage, MOST_HOPS, Mention, Ties};

use crate::{AWKWARD, Place};

fn random_graph(seed: u64, size: usize) -> GraphImage {
    let (mut random, mut mentions) = (fastrand::Rng::with_seed(seed), Vec::new());
    let mut node = |number: usize| {
        let mut users = Vec::from_iter(BTreeSet::from_iter((0..random.usize(..4)).map(|_| random.usize(..size))));
        random.shuffle(&mut users);
        let first = mentions.len();
        mentions
            .extend((0..random.u32(..3)).map(|line| Mention { section_id: format!("{AWKWARD}{}", number % 7), line }));
        let ties = Ties {
            users: users.into_iter().map(|user| (user, random.bool())).collect(),
            known_as: Vec::from_iter((random.u8(..5) == 0).then(|| random.usize(..size))),
            mentions: (first..mentions.len()).collect(),
        };
        CodeNode { id: format!("{AWKWARD}\0{number}"), ties }
    };
    GraphImage { repo: "acme/lib".to_owned(), code: (0..size).map(&mut node).collect(), mentions }
}

fn around(graph: &GraphImage, starts: &[usize]) -> Vec<(usize, Ties)> {
    let (mut reached, mut pending) = (BTreeSet::new(), starts.to_vec());
    for _ in 0..=MOST_HOPS {
        while let Some(number) = pending.pop() {
            pending.extend(reached.insert(number).then(|| &graph.code[number].ties.known_as).into_iter().flatten());
        }
        pending = reached.iter().flat_map(|&it| &graph.code[it].ties.users).map(|&(user, _)| user).collect();
    }
    reached.into_iter().map(|number| (number, graph.code[number].ties.clone())).collect()
}

#[test]
fn the_database_reaches_what_a_walk_does() {
    let Some(place) = Place::falkordb() else { return };
    let store = place.open("acme");
    // The last has more rows than one result may.
    for (seed, size, starts) in (0..8).map(|seed| (seed, 150, 1 + seed as usize % 3)).chain([(8, 11_000, 10_500)]) {
        let (graph, starts) = (random_graph(seed, size), Vec::from_iter(0..starts));
        assert!(store.graphs().unwrap().around(&graph, &starts).unwrap() == around(&graph, &starts), "seed {seed}");
    }
}

#[test]
fn a_graph_is_written_once_and_dropped_when_it_is_idle_and_not_among_the_last_eight() {
    let Some(place) = Place::falkordb() else { return };
    let (store, database) = (place.open("acme"), place.database.as_ref().unwrap());
    let ask = |seed| {
        let graph = random_graph(seed, 10);
        assert_eq!(store.graphs().unwrap().around(&graph, &[0]).unwrap(), around(&graph, &[0]));
    };
    (0..12).chain(0..12).for_each(ask);
    assert_eq!(database.count("Graph"), 12);
    place.wait(3600);
    [0, 12].into_iter().for_each(ask);
    assert_eq!((database.count("Graph"), database.count("Code")), (8, 80));
    assert!(database.count("Section") <= 8 * 7);
    (0..13).for_each(ask);
}
