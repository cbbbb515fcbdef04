//! Tailwind's older way to name a token: `theme(colors.brand.500)` for `--color-brand-500`.

use std::sync::LazyLock;

use regex::Regex;

/// The sections of a theme whose namespace is not their own name.
const NAMESPACE_OF_SECTION: &[(&str, &str)] = &[
    ("animation", "animate"),
    ("aspectRatio", "aspect"),
    ("backgroundColor", "background-color"),
    ("backgroundImage", "background-image"),
    ("borderColor", "border-color"),
    ("borderRadius", "radius"),
    ("boxShadow", "shadow"),
    ("colors", "color"),
    ("dropShadow", "drop-shadow"),
    ("fontFamily", "font"),
    ("fontSize", "text"),
    ("fontWeight", "font-weight"),
    ("letterSpacing", "tracking"),
    ("lineHeight", "leading"),
    ("maxWidth", "container"),
    ("screens", "breakpoint"),
    ("textColor", "text-color"),
    ("transitionDuration", "transition-duration"),
    ("transitionTimingFunction", "ease"),
    ("zIndex", "z-index"),
];

static CALL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"theme\(\s*["']?([a-zA-Z]+)([.\[][\w.\[\]-]+)"#).expect("it is valid"));

/// The custom property that each call in `text` reads, with the call's offset.
pub(crate) fn read_in(text: &str) -> impl Iterator<Item = (usize, String)> {
    CALL.captures_iter(text).map(|call| {
        let renamed = NAMESPACE_OF_SECTION.iter().find(|(section, _)| *section == &call[1]);
        let namespace = renamed.map_or(&call[1], |(_, namespace)| namespace);
        let keys = call[2].split(['.', '[', ']']).filter(|key| !matches!(*key, "" | "DEFAULT"));
        let start = call.get(0).expect("it is the whole match").start();
        (start, keys.fold(format!("--{namespace}"), |name, key| name + "-" + key))
    })
}
