//! What the standard library does with the values it is given.

use fallow_syntax::Name;

use super::Destination;
use super::ty::Ty;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Collection {
    /// Arrays, sets and iterators.
    List,
    /// A map with primitive keys, so that a pair from it holds nothing of ours but the value.
    Map,
    ObjectMap,
    /// An object used as a dictionary.
    Record,
    Promise,
    /// A ref, a context or a signal.
    Cell,
}

const RETURNS_ITEM: &[&str] = &["get", "at", "pop", "shift", "find", "findLast", "deref"];
const RETURNS_SAME_ITEMS: &[&str] =
    &["filter", "slice", "splice", "sort", "toSorted", "reverse", "toReversed", "values"];
const VISITS_ITEMS: &[&str] = &[
    "forEach",
    "map",
    "flatMap",
    "filter",
    "find",
    "findLast",
    "findIndex",
    "some",
    "every",
    "sort",
    "toSorted",
    "then",
];
const OTHER_MEMBERS: &[&str] = &[
    "length",
    "size",
    "push",
    "unshift",
    "add",
    "set",
    "has",
    "delete",
    "clear",
    "keys",
    "entries",
    "includes",
    "indexOf",
    "join",
    "concat",
    "reduce",
    "catch",
    "finally",
    "trim",
    "split",
    "replace",
    "startsWith",
    "endsWith",
    "test",
    "match",
];
/// Global functions that read each own property of an argument, rather than calling its methods.
const ENUMERATING: &[&str] = &["JSON.stringify", "structuredClone", "postMessage", "Response.json"];
/// Globals that only hold, compare or print what they get.
const INDIFFERENT: &[&str] = &[
    "console", "Promise", "Array", "Map", "Set", "WeakMap", "WeakSet", "WeakRef", "Boolean", "String", "Error",
    "expect",
];

const PROXY_TRAPS: &[&str] = &[
    "get",
    "set",
    "has",
    "apply",
    "construct",
    "defineProperty",
    "deleteProperty",
    "ownKeys",
    "getOwnPropertyDescriptor",
    "getPrototypeOf",
    "setPrototypeOf",
    "isExtensible",
    "preventExtensions",
];
const STREAM_CALLBACKS: &[&str] = &[
    "start",
    "pull",
    "cancel",
    "write",
    "close",
    "abort",
    "transform",
    "flush",
    "type",
    "size",
    "highWaterMark",
    "autoAllocateChunkSize",
];
/// They hand back, or only compare, what they get.
const REACT_HOOKS: &[&str] = &["useEffect", "useLayoutEffect", "useMemo", "useCallback", "useState", "useRef"];

/// The type that a global type's name and arguments describe.
pub(super) fn instance(name: &str, mut arguments: Vec<Ty>) -> Ty {
    let kind = match name {
        "Array" | "ReadonlyArray" | "Set" | "ReadonlySet" | "Iterable" | "IterableIterator" | "WeakRef" => {
            Collection::List
        }
        "Map" | "ReadonlyMap" if matches!(arguments.first(), Some(Ty::Primitive)) => Collection::Map,
        "Map" | "ReadonlyMap" | "WeakMap" => Collection::ObjectMap,
        "Generator" | "AsyncGenerator" | "AsyncIterable" | "AsyncIterableIterator" => {
            arguments.truncate(1);
            Collection::List
        }
        "Record" => Collection::Record,
        "Promise" | "PromiseLike" => Collection::Promise,
        "Readonly" | "Required" | "NonNullable" => return arguments.pop().unwrap_or(Ty::Unknown),
        "Awaited" => return arguments.pop().map_or(Ty::Unknown, |ty| ty.awaited()),
        _ => return Ty::Unknown,
    };
    Ty::collection(kind, arguments.pop().unwrap_or(Ty::Unknown))
}

/// What indexing or iterating gives. A pair is modelled as a list of its value.
pub(super) fn element(ty: &Ty) -> Ty {
    ty.map(|part| match part {
        Ty::Collection(Collection::List | Collection::Record, item) => Ty::clone(item),
        Ty::Collection(Collection::Map, item) => Ty::Collection(Collection::List, item.clone()),
        _ => Ty::Unknown,
    })
}

pub(super) fn member(kind: Collection, item: &std::rc::Rc<Ty>, name: &str) -> Ty {
    if kind == Collection::Record { Ty::clone(item) } else { Ty::Method(kind, name.into(), item.clone()) }
}

pub(super) fn has_member(ty: &Ty, name: &str) -> bool {
    match ty {
        // A project can put anything on `window`, and a dictionary may really be an instance.
        Ty::Global(path) => matches!(
            path.as_str(),
            "console" | "Math" | "JSON" | "Object" | "Array" | "Promise" | "Date" | "Number" | "Reflect"
        ),
        Ty::Collection(Collection::Record, _) => false,
        _ => [RETURNS_ITEM, RETURNS_SAME_ITEMS, VISITS_ITEMS, OTHER_MEMBERS].iter().any(|names| names.contains(&name)),
    }
}

/// `callback_result` gives what the first argument returns.
pub(super) fn method_result(kind: Collection, name: &str, item: &Ty, callback_result: impl FnOnce() -> Ty) -> Ty {
    match name {
        "map" => Ty::collection(Collection::List, callback_result()),
        "then" => Ty::collection(Collection::Promise, callback_result().awaited()),
        "entries" if kind != Collection::ObjectMap => Ty::collection(Collection::Map, item.clone()),
        "finally" => Ty::collection(kind, item.clone()),
        _ if RETURNS_ITEM.contains(&name) => item.clone(),
        _ if RETURNS_SAME_ITEMS.contains(&name) => Ty::collection(Collection::List, item.clone()),
        _ => Ty::Unknown,
    }
}

pub(super) fn function_result(path: &str, count: usize, first_argument: impl FnOnce() -> Ty) -> Ty {
    match path {
        "Object.values" => Ty::collection(Collection::List, element(&first_argument())),
        "Object.entries" => {
            Ty::collection(Collection::List, Ty::collection(Collection::List, element(&first_argument())))
        }
        "Array.from" if count == 1 => Ty::collection(Collection::List, element(&first_argument())),
        "Object.freeze" => first_argument(),
        "Promise.resolve" => Ty::collection(Collection::Promise, first_argument().awaited()),
        "Promise.all" => {
            Ty::collection(Collection::Promise, Ty::collection(Collection::List, element(&first_argument()).awaited()))
        }
        _ => Ty::Unknown,
    }
}

pub(super) fn callback_parameter(method: &str, item: &Ty, argument: u16, parameter: u16) -> Ty {
    let gets_item = match method {
        "reduce" => parameter == 1,
        "sort" | "toSorted" => parameter < 2,
        _ => parameter == 0 && VISITS_ITEMS.contains(&method),
    };
    if argument == 0 && gets_item { item.clone() } else { Ty::Unknown }
}

/// Where a value goes when it is passed to `callee`.
pub(super) fn destination(callee: &Ty) -> Destination {
    let of_part = |part: &Ty| match part {
        Ty::Foreign(name) if name.split('.').any(|part| part == "expect" || REACT_HOOKS.contains(&part)) => None,
        Ty::Foreign(name) => Some(Destination::Foreign(name.clone())),
        Ty::Global(path) if ENUMERATING.contains(&path.as_str()) || path.starts_with("Object.") => {
            Some(Destination::Enumerated)
        }
        Ty::Global(path) if path == "Proxy" => Some(Destination::Protocol(PROXY_TRAPS)),
        Ty::Global(path) if path.ends_with("Stream") => Some(Destination::Protocol(STREAM_CALLBACKS)),
        Ty::Global(path) if path.starts_with("Reflect.") => Some(Destination::Indexed),
        Ty::Global(path) if !INDIFFERENT.contains(&path.split('.').next().unwrap_or(path)) => {
            Some(Destination::Foreign(path.clone()))
        }
        Ty::Unknown => Some(Destination::Foreign(Name::const_new("a function that could not be resolved"))),
        _ => None,
    };
    // A dependency's function is also marked unknown for the sake of its result.
    let is_foreign = matches!(callee.parts().first(), Some(Ty::Foreign(_)));
    callee
        .parts()
        .iter()
        .take(if is_foreign { 1 } else { usize::MAX })
        .find_map(of_part)
        .unwrap_or(Destination::Project)
}
