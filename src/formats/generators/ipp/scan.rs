//! Finding marks that stand outside all brackets and braces.

/// Each byte that is not escaped, with its position and how many brackets are round it.
fn depths(text: &str) -> impl Iterator<Item = (usize, u8, usize)> {
    let (mut bytes, mut depth) = (text.bytes().enumerate(), 0_usize);
    std::iter::from_fn(move || {
        loop {
            let (at, byte) = bytes.next()?;
            match byte {
                b'\\' => _ = bytes.next(),
                b'[' | b'{' => {
                    depth += 1;
                    return Some((at, byte, depth - 1));
                }
                _ => {
                    depth = depth.saturating_sub(usize::from(matches!(byte, b']' | b'}')));
                    return Some((at, byte, depth));
                }
            }
        }
    })
}

/// The length of the `[…]` or `{…}` that `text` starts with.
pub fn bracketed(text: &str) -> Option<usize> {
    let closer = if text.starts_with('[') { b']' } else { b'}' };
    depths(text)
        .skip(1)
        .find(|&(.., depth)| depth == 0)
        .filter(|&(_, byte, _)| byte == closer)
        .map(|(at, ..)| at + 1)
}

pub fn starts_with(text: &[u8], mark: &str) -> bool {
    text.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark.as_bytes()))
}

/// Where one of `marks`, which are ASCII, first stands, in any case.
pub fn find<'m>(text: &str, marks: &[&'m str]) -> Option<(usize, &'m str)> {
    let mut places = depths(text).filter(|&(.., depth)| depth == 0);
    places.find_map(|(at, ..)| {
        Some((at, *marks.iter().find(|mark| starts_with(&text.as_bytes()[at..], mark))?))
    })
}

pub fn split_once<'t>(text: &'t str, mark: &str) -> Option<(&'t str, &'t str)> {
    find(text, &[mark]).map(|(at, _)| (&text[..at], &text[at + mark.len()..]))
}

pub fn split<'t>(mut text: &'t str, mark: &str) -> Vec<&'t str> {
    let mut pieces = Vec::new();
    while let Some((piece, rest)) = split_once(text, mark) {
        pieces.push(piece);
        text = rest;
    }
    pieces.push(text);
    pieces
}

pub fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The variable, whether it is set silently, and the rest of `x=…` or `x==…`.
pub fn assignment(text: &str) -> Option<(&str, bool, &str)> {
    let text = text.trim_start().trim_start_matches('$');
    let (name, rest) = text.split_at(text.find(|letter| !is_in_name(letter)).filter(|&end| end > 0)?);
    let value = rest.trim_start().strip_prefix('=')?;
    Some((name, value.starts_with('='), value.strip_prefix('=').unwrap_or(value)))
}

pub fn unquoted(text: &str) -> Option<&str> {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}
