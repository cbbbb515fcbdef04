//! Why a snippet ended without a result, in the same words on both engines.

use crate::executor::Failure;

const OUT_OF_MEMORY: &str = "the snippet ran out of memory (the limit is 256 MB); keep less data, or narrow its calls";
const OUT_OF_STACK: &str =
    "the snippet overflowed the stack; look for endless recursion, or code or data nested too deeply";

/// What Rust, V8 or boa says when a sandbox dies, and what it means.
const LAST_WORDS: [(&str, &str); 10] = [
    ("memory allocation of", OUT_OF_MEMORY),
    ("capacity overflow", OUT_OF_MEMORY),
    // In WebAssembly a failed allocation is a bare trap, and the end of the stack is the edge of memory.
    ("trap: unreachable", OUT_OF_MEMORY),
    ("access out of bounds", OUT_OF_STACK),
    ("overflowed its stack", OUT_OF_STACK),
    ("call stack size", OUT_OF_STACK),
    ("RuntimeLimitError", OUT_OF_STACK),
    ("AllocError", OUT_OF_MEMORY),
    // boa loses its own limit's error inside an async function: before an `await` it panics, and after one it drops it.
    ("cannot fail per spec", "the interpreter gave up, most likely because an async function overflowed the stack"),
    ("never settles", "the snippet waits for a promise that never settles, or overflowed the stack after an `await`"),
];

pub fn of_failure(failure: Failure) -> String {
    match failure {
        Failure::TimedOut(limit) => format!(
            "the snippet timed out after {} ms; look for an endless loop or a slow regular expression, or raise \
             timeout_ms",
            limit.as_millis()
        ),
        Failure::Crashed(cause) | Failure::Refused(cause) => {
            let known = LAST_WORDS.iter().find(|(sign, _)| cause.contains(sign));
            known.map_or_else(|| format!("the sandbox stopped: {cause}"), |(_, meaning)| (*meaning).to_owned())
        }
        Failure::Cancelled => "the snippet was cancelled".to_owned(),
    }
}

/// `thrown` is the message as a JSON string.
pub fn of_exception(thrown: &str) -> String {
    let message: String = serde_json::from_str(thrown).unwrap_or_else(|_| thrown.to_owned());
    // An ArrayBuffer is the one thing whose failed allocation boa survives.
    let is_allocation = message.starts_with("RangeError") && message.ends_with("while allocating data block");
    if is_allocation { OUT_OF_MEMORY.to_owned() } else { message }
}
