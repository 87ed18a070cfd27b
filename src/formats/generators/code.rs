//! Pieces of our own code, from which another generator's rows are put together.
//!
//! Locals start with `_` and the library is called by prefix, since a user's list may have any name.

use crate::library;
use crate::printed::notation::typeable::typeable;
use crate::source::slug;
use crate::syntax::MEMORY;

pub fn text(words: &str) -> String {
    let mut quoted = String::from('"');
    for letter in words.chars() {
        match letter {
            '"' | '\\' | '{' | '}' => quoted.extend(['\\', letter]),
            '\n' => quoted += "\\n",
            '\t' => quoted += "\\t",
            _ if letter.is_control() => {}
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

pub fn vector(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| format!("({item})")).collect();
    format!("<{}>", items.join(", "))
}

/// The parts as one text, worked out from left to right.
pub fn joined(parts: Vec<String>) -> String {
    match &parts[..] {
        [] => text(""),
        [only] if only.starts_with('"') => only.clone(),
        _ => format!("strings:string-join(\"\", {})", vector(parts)),
    }
}

/// A roll on a list.
pub fn call(name: &str) -> String {
    // A call that would fit a library function of the same name goes to that.
    if library::find(None, name).is_some() { format!("{name}(plus -> 0)") } else { format!("{name}()") }
}

/// Only the option that is chosen is worked out.
pub fn one_of(options: Vec<String>) -> String {
    let rows: Vec<String> = options.iter().map(|option| format!("(1) : ({option})")).collect();
    part("choice", &format!("(table ({}))", rows.join(" ")))
}

/// Makes a value a part that can be rerolled by this name. The capital keeps it from hiding a list.
pub fn part(label: &str, value: &str) -> String {
    let words = typeable(slug(label));
    match words.split_at_checked(1).filter(|_| words != "z" && !words.ends_with('-')) {
        Some((first, rest)) => format!("({0}{rest} := {value}; {0}{rest})", first.to_uppercase()),
        None => format!("({value})"),
    }
}

pub fn either(test: &str, yes: &str, no: &str) -> String {
    format!("(({test}) : ({yes}) ( ) : ({no}))")
}

/// What this roll has kept under `key`.
pub fn recall(key: &str, otherwise: &str) -> String {
    format!("core:get({MEMORY}, {key}, {otherwise})")
}

/// Keeps a value for the rest of this roll, and gives an empty text.
pub fn remember(key: &str, value: &str) -> String {
    // The value comes first, as working it out may change the memory.
    format!("(_kept := ({value}); {})", replace_memory(&format!("core:put({MEMORY}, {key}, _kept)")))
}

pub(super) fn replace_memory(whole: &str) -> String {
    format!("(_whole := {whole}; \"{{{MEMORY} := _whole}}\")")
}

/// Every word of the code that is outside its texts.
pub(super) fn words(code: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let parts_words = move |letter: char| {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        is_quoted || !(unicode_ident::is_xid_continue(letter) || "-:".contains(letter))
    };
    code.split(parts_words).filter(|word| !word.is_empty())
}
