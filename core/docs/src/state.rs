//! One state of the code, as the docs meet it.

use fallow_graph::Session;
use fallow_graph::fit::{Fit, Offer};
use fallow_host::parallel;
use fallow_languages::Sources;

use crate::library::{ExampleRef, Library};

pub struct State<'a> {
    /// It needs modules and outlines.
    pub session: &'a Session,
    /// Those of all languages.
    pub(crate) offers: Vec<Offer>,
    /// By page, then by example.
    fits: Vec<Vec<Fit>>,
}

impl<'a> State<'a> {
    pub fn new(session: &'a Session, others: &Sources, library: &Library) -> Self {
        let snippets = library.snippets();
        let (mut offers, mut fits) = parallel::join(|| session.offers(), || session.fit_examples(&snippets));
        let first = offers.len();
        let moved = |places: Vec<usize>| places.into_iter().map(|at| first + at).collect();
        let python = others.offers().into_iter();
        offers.extend(python.map(|it| Offer { members: moved(it.members), options: moved(it.options), ..it }));
        for (fit, other) in fits.iter_mut().flatten().zip(others.fit_examples(&snippets).into_iter().flatten()) {
            fit.uses.extend(other.uses);
            fit.misfits.extend(other.misfits);
        }
        Self { session, offers, fits }
    }

    pub(crate) fn fit(&self, at: ExampleRef) -> &Fit {
        &self.fits[at.page][at.example]
    }

    pub(crate) fn fits(&self) -> impl Iterator<Item = (ExampleRef, &Fit)> {
        let pages = self.fits.iter().enumerate();
        pages.flat_map(|(page, fits)| {
            fits.iter().enumerate().map(move |(example, fit)| (ExampleRef { page, example }, fit))
        })
    }
}
