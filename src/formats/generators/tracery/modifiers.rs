//! Tracery's modifiers. They go by spelling alone, so our own English will not do.

/// What each of `BODIES` starts with.
const LETTERS: &str = r#"_text := core:text(_given);
    _length := core:length(_text);
    _at(_n) :> ((1 <= _n <= _length) : _text[_n] ( ) : "");
    _is-among(_letter, _all) :> _letter <> "" and strings:string-contains?(_all, _letter);
    _is-vowel(_n) :> _is-among(_at(_n), "aeiouAEIOU");
    _ending(_end, _after-y, _other) :> (
      (_at(_end) = "y" and not _is-vowel(_end - 1)) : "{strings:string-take(_text, _end - 1)}{_after-y}"
      ( ) : "{strings:string-take(_text, _end)}{_other}"
    );
    _plural(_end) :> _ending(_end, "ies", ((_is-among(_at(_end), "shx")) : "es" ( ) : "s"))"#;

/// Each one's name, and its code.
const BODIES: [(&str, &str); 6] = [
    (
        "a",
        r#"((_is-vowel(1) and not (_is-among(_at(1), "uU") and _is-among(_at(3), "iI"))) : "an {_text}" ( ) : "a {_text}")"#,
    ),
    ("s", "_plural(_length)"),
    (
        "firstS",
        r#"_end := core:length(core:get(strings:string-split(_text, " "), 1, ""));
        strings:string-join(" ", <_plural(_end), ((_end = _length) : "" ( ) : strings:string-drop(_text, _end + 1))>)"#,
    ),
    ("ed", r#"_ending(_length, "ied", ((_is-among(_at(_length), "ey")) : "d" ( ) : "ed"))"#),
    (
        "capitalize",
        r#"((_length = 0) : "" ( ) : strings:string-join("", <strings:upper(_at(1)), strings:string-drop(_text, 1)>))"#,
    ),
    (
        "capitalizeAll",
        r#"_is-plain(_n) :> _is-among(_at(_n), "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
        _letter(_n) :> ((_is-plain(_n) and not _is-plain(_n - 1)) : strings:upper(_at(_n)) ( ) : _at(_n));
        strings:string-join("", _letter @ 1.._length)"#,
    ),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    BODIES.iter().map(|(name, _)| *name)
}

/// Code that gives the modifier as a function.
pub fn function(name: &str) -> Option<String> {
    BODIES.iter().find(|(own, _)| *own == name).map(|(_, body)| format!("(_given) :> ({LETTERS}; {body})"))
}
