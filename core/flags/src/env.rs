//! Which objects are the environment, and which of its variables are flags.

use fallow_syntax::GLOBAL_OBJECTS;

use crate::values::{CALLED, Outside};

const FLAG_PREFIXES: &[&str] = &["FEATURE_", "FF_", "FLAG_", "ENABLE_", "TOGGLE_"];

/// What frameworks put in front of a variable that the browser may see.
const PUBLIC_PREFIXES: &[&str] = &[
    "",
    "NEXT_PUBLIC_",
    "NUXT_PUBLIC_",
    "NUXT_",
    "EXPO_PUBLIC_",
    "PUBLIC_",
    "VITE_",
    "VITE_APP_",
    "VUE_APP_",
    "REACT_APP_",
    "GATSBY_",
    "NX_PUBLIC_",
    "STORYBOOK_",
];

pub(crate) fn is_flag(name: &str, further: &[String]) -> bool {
    let prefixes = || FLAG_PREFIXES.iter().copied().chain(further.iter().map(String::as_str));
    let mut rests = PUBLIC_PREFIXES.iter().filter_map(|public| name.strip_prefix(public));
    rests.any(|rest| prefixes().any(|prefix| !prefix.is_empty() && rest.starts_with(prefix)))
}

/// Whether the first `length` steps of a path lead to the environment.
pub(crate) fn is_environment(outside: &Outside, length: usize) -> bool {
    let mut path = &outside.path[..length];
    if let ("", [first, rest @ ..]) = (outside.source, path)
        && GLOBAL_OBJECTS.contains(first)
    {
        path = rest;
    }
    match (outside.source, path) {
        ("", ["process" | "import.meta" | "Bun" | "Deno" | "Netlify", "env", rest @ ..]) => {
            matches!(rest, [] | ["toObject", CALLED])
        }
        ("process" | "node:process" | "bun" | "std-env" | "cloudflare:workers", ["env"]) => true,
        ("$env/dynamic/private" | "$env/dynamic/public", ["env"]) => true,
        ("$env/static/private" | "$env/static/public" | "astro:env/client" | "astro:env/server", []) => true,
        ("@env" | "react-native-config", []) | ("envalid", ["cleanEnv", CALLED]) | ("vite", ["loadEnv", CALLED]) => {
            true
        }
        (source, ["createEnv", CALLED]) => source.starts_with("@t3-oss/env-"),
        _ => false,
    }
}

/// The variable that `outside` is.
pub(crate) fn variable<'s>(outside: &Outside<'s>) -> Option<&'s str> {
    let (last, before) = outside.path.split_last()?;
    is_environment(outside, before.len()).then_some(last)
}
