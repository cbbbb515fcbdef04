//! The imports that a page leaves to its reader.

use std::collections::BTreeSet;

use fallow_graph::Session;
use fallow_graph::fit::{ExampleUse, Manner, Snippet, Snippets};
use fallow_host::SlashPath;

/// The code of each block, with an import at the start of its first line for every export that it uses unannounced.
pub fn with_implied_imports(session: &Session, page: Option<&SlashPath>, blocks: &[Snippet]) -> Vec<String> {
    let (offers, fits) = (session.offers(), session.fit_examples(&[Snippets { path: page, blocks: blocks.to_vec() }]));
    let import_for = |code: &str, used: &ExampleUse| {
        let (before, rest) = code.split_at_checked(used.offset as usize)?;
        let offer =
            offers.iter().find(|it| it.spot == used.spot && !it.modules.is_empty() && rest.starts_with(&*it.name))?;
        let module = offer.modules.iter().min_by_key(|it| it.len())?;
        let is_free = used.is_assumed && used.manner != Manner::Restated && !before.ends_with('.');
        is_free.then(|| format!("import {{ {} }} from {};", offer.name, serde_json::json!(module.as_str())))
    };
    let complete = |(block, fit): (&Snippet, &fallow_graph::fit::Fit)| {
        let imports = BTreeSet::from_iter(fit.uses.iter().filter_map(|used| import_for(block.code, used)));
        imports.into_iter().chain([block.code.to_owned()]).collect()
    };
    blocks.iter().zip(fits.iter().flatten()).map(complete).collect()
}
