//! Bytes to text, and text back into the bytes that it came from.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use memchr::memchr;
use similar::algorithms::{Capture, Compact, Replace, myers};
use std::borrow::Cow;
use std::str::FromStr;

pub const MAX_FILE_BYTES: usize = 256 << 20;

/// How to read bytes that have no byte order mark and are not UTF-8.
///
/// It parses from a label such as `windows-1251` or `shift_jis`. The default reads them as Windows-1252,
/// and says so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

/// Text whose lines end in `\n`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decoded {
    /// The text.
    pub text: String,
    /// No encoding was named, and it was read as Windows-1252.
    pub is_assumed: bool,
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Encoding, String> {
        let named = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        named.map(|named| Encoding(Some(named))).ok_or_else(|| {
            "it must be an encoding's name, such as `windows-1252`, `windows-1251` or `shift_jis`".to_owned()
        })
    }
}

impl Encoding {
    /// The error says why the bytes are not text.
    pub fn decode(self, bytes: &[u8]) -> Result<Decoded, String> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err("it is larger than the limit of 256 MiB".to_owned());
        }
        let (text, encoding) = self.read(bytes)?;
        if memchr(0, text.as_bytes()).is_some() {
            return Err("it is not a text file (if it is UTF-16, save it as UTF-8)".to_owned());
        }
        let is_assumed = self.0.is_none() && encoding == WINDOWS_1252;
        Ok(Decoded { text: normalize_line_ends(text.into_owned()), is_assumed })
    }

    fn read(self, bytes: &[u8]) -> Result<(Cow<'_, str>, &'static encoding_rs::Encoding), String> {
        let unmarked = match self.0 {
            Some(named) if !named.is_ascii_compatible() => named,
            _ if str::from_utf8(bytes).is_ok() => UTF_8,
            named => named.unwrap_or(WINDOWS_1252),
        };
        match unmarked.decode(bytes) {
            (_, encoding, true) => {
                Err(format!("it is not valid {}; save it again as UTF-8", encoding.name()))
            }
            (text, encoding, false) => Ok((text, encoding)),
        }
    }

    /// Bytes that hold `text`, in the encoding and line ends of `old`. The lines that they share keep their bytes.
    pub fn rewrite(self, old: &[u8], text: &str) -> Result<Vec<u8>, String> {
        let (before, encoding) = self.read(old)?;
        let mark = &old[..encoding_rs::Encoding::for_bom(old).map_or(0, |(_, length)| length)];
        let encode = |text: &str| -> Option<Vec<u8>> {
            let units = text.encode_utf16();
            let bytes = match encoding.encode(text) {
                _ if encoding == UTF_16LE => units.flat_map(u16::to_le_bytes).collect(),
                _ if encoding == UTF_16BE => units.flat_map(u16::to_be_bytes).collect(),
                (bytes, _, false) => bytes.into_owned(),
                (_, _, true) => return None,
            };
            Some([mark, &bytes].concat())
        };
        let after =
            encode(&with_line_ends_of(&before, text)).filter(|_| encode(&before).as_deref() == Some(old));
        after.ok_or_else(|| {
            format!("it is in {}, which cannot hold this text; save it as UTF-8", encoding.name())
        })
    }
}

/// A campaign's page must take any letter. One that its encoding lacks is written `\u{2192}`, as in a string, or in the
/// log as Markdown's `&#8594;`.
impl Encoding {
    /// `text` with an escape for each letter that the encoding of `old` cannot hold.
    pub fn escape_for<'t>(self, old: &[u8], text: &'t str) -> Cow<'t, str> {
        let Some(lacks) = self.lacking(old) else { return text.into() };
        let mut escaped = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            for letter in line.chars() {
                if lacks(letter) { escaped += &escape(letter, line) } else { escaped.push(letter) }
            }
        }
        escaped.into()
    }

    /// Undoes [`Encoding::escape_for`] in the `text` that was decoded from `bytes`.
    pub fn unescape_for(self, bytes: &[u8], text: String) -> String {
        let Some(lacks) = self.lacking(bytes) else { return text };
        text.split_inclusive('\n').map(|line| Encoding::unescaped(line, &lacks)).collect()
    }

    /// Only what would be written the same again is undone, so that the user's own escapes keep their bytes.
    pub(crate) fn unescaped(line: &str, lacks: impl Fn(char) -> bool) -> Cow<'_, str> {
        let (opener, closer, radix) = if is_log_line(line) { ("&#", ';', 10) } else { ("\\u{", '}', 16) };
        let (mut plain, mut done) = (String::new(), 0);
        for (at, _) in line.match_indices(opener) {
            let digits = line[at + opener.len()..].split(closer).next().unwrap_or("");
            let letter = u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
            let Some(letter) = letter.filter(|&letter| !letter.is_ascii() && lacks(letter)) else { continue };
            let (written, backslashes) = (escape(letter, line), at - line[..at].trim_end_matches('\\').len());
            if line[at..].starts_with(&written) && backslashes % 2 == 0 {
                plain += &line[std::mem::replace(&mut done, at + written.len())..at];
                plain.push(letter);
            }
        }
        if done == 0 { line.into() } else { (plain + &line[done..]).into() }
    }

    /// A test for the letters that the encoding of these bytes lacks, unless it has them all.
    fn lacking(self, bytes: &[u8]) -> Option<impl Fn(char) -> bool> {
        let (_, encoding) =
            self.read(bytes).ok().filter(|(_, encoding)| encoding.output_encoding() != UTF_8)?;
        Some(move |letter: char| {
            let mut buffer = [0; 4];
            let letter = &*letter.encode_utf8(&mut buffer);
            !letter.is_ascii() && encoding.decode_without_bom_handling(&encoding.encode(letter).0).0 != letter
        })
    }
}

fn escape(letter: char, line: &str) -> String {
    let number = u32::from(letter);
    if is_log_line(line) { format!("&#{number};") } else { format!("\\u{{{number:x}}}") }
}

/// Markdown, unlike code, starts a line with a dash and a time.
fn is_log_line(line: &str) -> bool {
    matches!(line.as_bytes(), [b'-', b' ', b'0'..=b'9', b'0'..=b'9', b':', ..])
}

/// Each line of `new` ends as the one that it keeps or replaces did, or else as the first line of `old` does.
fn with_line_ends_of(old: &str, new: &str) -> String {
    if !old.contains('\r') {
        return new.to_owned();
    }
    let mut lines: Vec<(&str, &str)> = Vec::new();
    let mut rest = old;
    while !rest.is_empty() {
        let (line, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        let (end, after) = after.split_at(if after.starts_with("\r\n") { 2 } else { after.len().min(1) });
        lines.push((line, end));
        rest = after;
    }
    let ending = |line: usize| lines.get(line).map(|&(_, end)| end).filter(|end| !end.is_empty());
    let usual = ending(0).unwrap_or("\n");
    let old_lines: Vec<&str> = lines.iter().map(|&(line, _)| line).collect();
    let new_lines: Vec<&str> = new.split('\n').collect();
    let mut text = String::with_capacity(new.len());
    // `capture_diff` would compile every algorithm.
    let mut changes = Compact::new(Replace::new(Capture::new()), &old_lines, &new_lines);
    let Ok(()) = myers::diff(&mut changes, &old_lines, 0..old_lines.len(), &new_lines, 0..new_lines.len());
    for change in changes.into_inner().into_inner().into_ops() {
        for (offset, line) in change.new_range().enumerate() {
            let kept = change.old_range().nth(offset).and_then(ending);
            text += new_lines[line];
            text += if line + 1 == new_lines.len() { "" } else { kept.unwrap_or(usual) };
        }
    }
    text
}

/// Makes every line end in `\n`, and drops a BOM and the end-of-file mark of old editors.
pub fn normalize_line_ends(text: String) -> String {
    let bare = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if bare.len() == text.len() && memchr(b'\r', text.as_bytes()).is_none() {
        return text;
    }
    bare.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let saved: [&[u8]; 5] = [
            "é\nb".as_bytes(),
            b"\xef\xbb\xbf\xc3\xa9\r\nb",
            b"\xe9\rb",
            b"\xff\xfe\xe9\0\n\0b\0",
            b"\xfe\xff\0\xe9\0\n\0b",
        ];
        for (index, bytes) in saved.into_iter().enumerate() {
            let decoded = Encoding::default().decode(bytes).unwrap();
            assert_eq!((decoded.text.as_str(), decoded.is_assumed), ("é\nb", index == 2));
        }
    }

    #[test]
    fn a_named_encoding_reads_what_is_not_utf8() {
        let read = |label: &str, bytes: &[u8]| {
            label.parse::<Encoding>().unwrap().decode(bytes).map(|read| read.text)
        };
        assert_eq!(read("windows-1251", b"\xc2\xee\xeb\xea").unwrap(), "Волк");
        assert_eq!(read("windows-1251", "Волк".as_bytes()).unwrap(), "Волк");
        assert_eq!(read("utf-16le", b"a\0").unwrap(), "a");
        assert!(read("shift_jis", b"\x97").unwrap_err().contains("Shift_JIS"));
        assert!("klingon".parse::<Encoding>().is_err());
    }

    #[test]
    fn binary_and_damaged_files_are_refused() {
        assert!(Encoding::default().decode(b"PK\0\x01").unwrap_err().contains("not a text file"));
        assert!(Encoding::default().decode(b"\xef\xbb\xbf\xe9").unwrap_err().contains("not valid UTF-8"));
    }

    #[test]
    fn rewriting_keeps_the_bytes_of_other_lines() {
        let cases: [(&[u8], &str, &[u8]); 5] = [
            (b"\xe9\r\nx\nb\rc", "é\ny\nb\nc\nà\n", b"\xe9\r\ny\nb\rc\r\n\xe0\r\n"),
            (b"\xef\xbb\xbfa\n", "a\né\n", b"\xef\xbb\xbfa\n\xc3\xa9\n"),
            (b"\xff\xfea\0\r\0\n\0", "a\nb", b"\xff\xfea\0\r\0\n\0b\0"),
            (b"\xfe\xff\0a", "b", b"\xfe\xff\0b"),
            (b"", "a\n", b"a\n"),
        ];
        for (old, text, new) in cases {
            assert_eq!(Encoding::default().rewrite(old, text).unwrap(), new, "{text:?}");
        }
        assert!(Encoding::default().rewrite(b"\xe9\n", "é\n龍\n").unwrap_err().contains("windows-1252"));
    }
}
