//! The text of a row as code: its escapes, HTML, conditions and brackets.

use super::super::code::{self, either, recall, remember, text};
use super::super::lists::{DEEPEST, Gives, refusal, too_deep};
use super::{Known, UNSET, scan};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::printed::cell::hole::length_through;
use crate::printed::cell::inline::{self, BLOCK_TAGS, LINE_TAGS, STYLE_TAGS, tag_name};
use crate::source::Span;

pub type Coded = Result<String, Diagnostic>;

/// Where some text stands.
#[derive(Clone, Copy)]
pub struct Place<'k> {
    pub known: &'k Known,
    pub span: Span,
    /// The position of its row, from 1.
    pub row: Option<usize>,
    pub depth: usize,
}

enum Piece {
    Text(String),
    Code(String),
    Article,
}

pub fn variable_key(name: &str) -> String {
    text(&format!("${}", name.to_lowercase()))
}

/// Sets a variable, and gives its value unless it `is_silent`.
pub fn assigned(name: &str, is_silent: bool, value: &str) -> String {
    let given = if is_silent { "\"\"" } else { "_value" };
    format!("(_value := {}; {}; {given})", code::part(name, value), remember(&variable_key(name), "_value"))
}

/// The number that a value spells, or else `otherwise`.
pub fn number_or(value: &str, otherwise: &str) -> String {
    format!("strings:parse-number(strings:trim(core:text({value})), default -> {otherwise})")
}

pub fn is_number(value: &str) -> String {
    format!("(core:type-of({}) = \"number\")", number_or(value, "false"))
}

impl Place<'_> {
    pub fn refuse<T>(self, message: impl Into<String>, hint: &str) -> Result<T, Diagnostic> {
        Err(refusal(message, self.span).hint(hint))
    }

    pub fn deeper(self) -> Result<Self, Diagnostic> {
        if self.depth > DEEPEST {
            Err(too_deep(self.span))
        } else {
            Ok(Place { depth: self.depth + 1, ..self })
        }
    }

    pub fn row(self, written: &str) -> Gives {
        match self.pieces(written) {
            Err(fault) => Gives::Refused(fault),
            Ok(pieces) => match &pieces[..] {
                [] => Gives::Text(String::new()),
                [Piece::Text(words)] => Gives::Text(words.clone()),
                [Piece::Code(only)] => Gives::Code(only.clone()),
                _ => self.put_together(pieces).map_or_else(Gives::Refused, Gives::Code),
            },
        }
    }

    /// Code that gives a text.
    pub fn text(self, written: &str) -> Coded {
        self.put_together(self.pieces(written)?)
    }

    /// A `Define:` is kept as a function.
    pub fn variable(self, name: &str) -> Coded {
        if self.known.built_in.contains(&&*name.to_lowercase()) {
            return self.refuse(
                format!("the built-in variable `{name}` is not supported"),
                "give it a value with `Set:`",
            );
        }
        let value = either("core:type-of(_held) = \"function\"", "_held()", "_held");
        if name.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(format!("(_held := {}; {value})", recall(&variable_key(name), "\"\"")));
        }
        let value =
            either("core:type-of(_held) = \"boolean\"", &format!("{UNSET}()({})", text(name)), &value);
        Ok(format!("(_held := {}; {value})", recall(&variable_key(name), "false")))
    }

    /// An article waits for the text after it, so the text is finished from its end.
    fn put_together(self, pieces: Vec<Piece>) -> Coded {
        let code = |piece: &Piece| match piece {
            Piece::Text(words) => Some(text(words)),
            Piece::Code(code) => Some(code.clone()),
            Piece::Article => None,
        };
        let runs: Vec<&[Piece]> = pieces.split(|piece| matches!(piece, Piece::Article)).collect();
        let joined = |run: &[Piece]| code::joined(run.iter().filter_map(code).collect());
        match runs[..] {
            [only] => return Ok(joined(only)),
            [.., last]
                if last
                    .iter()
                    .all(|piece| matches!(piece, Piece::Text(words) if words.trim().is_empty())) =>
            {
                return self.refuse(
                    "this `\\a` has no words after it",
                    "move it next to the words that it goes with",
                );
            }
            _ => {}
        }
        let article = either(
            "?strings:trim(_after) and strings:starts-with?(strings:lower(strings:a(strings:trim(_after))), \"an \")",
            "\"an\"",
            "\"a\"",
        );
        let step = format!("(_after, _before) :> strings:string-join(\"\", <_before, {article}, _after>)");
        Ok(format!(
            "(_runs := streams:reverse({}); core:fold(_runs[1], {step}, _runs[2..]))",
            code::vector(runs.into_iter().map(joined))
        ))
    }

    fn pieces(self, written: &str) -> Result<Vec<Piece>, Diagnostic> {
        let (inner, mut pieces, mut words, mut rest) = (self.deeper()?, Vec::new(), String::new(), written);
        while let Some(at) = rest.find(['\\', '[', '{', '<', '&']) {
            words += &rest[..at];
            rest = &rest[at..];
            let is_line_start =
                words.ends_with('\n') || (words.is_empty() && pieces.is_empty() && written.ends_with('>'));
            let (piece, length) = match rest.as_bytes()[0] {
                b'\\' => escape(rest),
                b'<' => tag(rest, is_line_start).unwrap_or((Piece::Text("<".into()), 1)),
                b'&' => entity(rest).unwrap_or((Piece::Text("&".into()), 1)),
                _ => inner.brackets(rest)?,
            };
            rest = &rest[length..];
            match piece {
                Piece::Text(more) => words += &more,
                other => pieces.extend([Piece::Text(std::mem::take(&mut words)), other]),
            }
        }
        pieces.push(Piece::Text(words + rest));
        pieces.retain(|piece| !matches!(piece, Piece::Text(words) if words.is_empty()));
        Ok(pieces)
    }

    fn brackets(self, rest: &str) -> Result<(Piece, usize), Diagnostic> {
        let Some(length) = scan::bracketed(rest) else {
            let opener = &rest[..1];
            return self.refuse(
                format!("a `{opener}` in this row is never closed"),
                &format!("close it, or write `\\{opener}` for text"),
            );
        };
        let inside = &rest[1..length - 1];
        let code = match &*inside.trim().to_ascii_lowercase() {
            _ if rest.starts_with('{') => self.braces(inside)?.code,
            word @ ("when" | "when not") => {
                let (code, more) = self.condition(&rest[length..], word != "when")?;
                return Ok((Piece::Code(code), length + more));
            }
            word @ ("do" | "else" | "end") => {
                return self.refuse(format!("this `[{word}]` has no `[when]`"), WHEN);
            }
            // Obsidian's link to a note.
            _ if inside.starts_with('[')
                && scan::bracketed(inside) == Some(inside.len())
                && !inside[1..].contains(['[', '>'])
                && !inside[1..].starts_with(['@', '#', '!', '|']) =>
            {
                code::joined(vec![text("[["), self.text(&inside[1..inside.len() - 1])?, text("]]")])
            }
            _ => self.square(inside)?,
        };
        Ok((Piece::Code(code), length))
    }

    /// What follows a `[when]`, and its length as far as its `[end]`.
    fn condition(self, after: &str, is_negated: bool) -> Result<(String, usize), Diagnostic> {
        let (mut done, mut open, mut then, mut otherwise) = (0, 0, None, None);
        let end = loop {
            let Some((skipped, mark)) =
                scan::find(&after[done..], &["[when]", "[when not]", "[do]", "[else]", "[end]"])
            else {
                return self.refuse("this `[when]` has no `[end]`", WHEN);
            };
            let at = done + skipped;
            done = at + mark.len();
            match (mark, open) {
                ("[end]", 0) => break at,
                ("[end]", _) => open -= 1,
                ("[do]", 0) => then = then.or(Some(at)),
                ("[else]", 0) => otherwise = otherwise.or(then.and(Some(at))),
                ("[when]" | "[when not]", _) => open += 1,
                _ => {}
            }
        };
        let Some(then) = then else { return self.refuse("this `[when]` has no `[do]`", WHEN) };
        let test = self.test(&after[..then])?;
        let yes = self.text(&after[then + "[do]".len()..otherwise.unwrap_or(end)])?;
        let no = self.text(otherwise.map_or("", |at| &after[at + "[else]".len()..end]))?;
        Ok((if is_negated { either(&test, &no, &yes) } else { either(&test, &yes, &no) }, done))
    }

    fn test(self, written: &str) -> Coded {
        let side = |written: &str| {
            let code = self.text(scan::unquoted(written.trim()).unwrap_or(written));
            code.map(|code| format!("strings:trim({code})"))
        };
        let Some((at, mark)) = scan::find(written, &["<=", ">=", "<>", "=", "<", ">"]) else {
            return Ok(format!("(_alone := {}; _alone <> \"\" and _alone <> \"0\")", side(written)?));
        };
        let right = &written[at + mark.len()..];
        if right.starts_with(['=', '<', '>']) || written[..at].ends_with('!') {
            return self.refuse(
                format!("`{}` is not a comparison", excerpt(written)),
                "compare with `=`, `<>`, `<`, `>`, `<=` or `>=`",
            );
        }
        let are_numbers = format!("{} and {}", is_number("_left"), is_number("_right"));
        let as_numbers = format!("{} {mark} {}", number_or("_left", "0"), number_or("_right", "0"));
        let compared = either(&are_numbers, &as_numbers, &format!("_left {mark} _right"));
        Ok(format!("(_left := {}; _right := {}; {compared})", side(&written[..at])?, side(right)?))
    }
}

const WHEN: &str = "write `[when]test[do]text[else]other text[end]`";

fn escape(rest: &str) -> (Piece, usize) {
    let Some(letter) = rest[1..].chars().next() else { return (Piece::Text("\\".into()), 1) };
    let piece = match letter {
        'a' => Piece::Article,
        'n' => Piece::Text("\n".into()),
        't' => Piece::Text("\t".into()),
        '_' => Piece::Text(" ".into()),
        'z' => Piece::Text(String::new()),
        _ => Piece::Text(letter.into()),
    };
    (piece, 1 + letter.len_utf8())
}

/// Tags that style are dropped, and those that lay out become breaks. Any other word in angle brackets is text.
fn tag(rest: &str, is_line_start: bool) -> Option<(Piece, usize)> {
    let whole = &rest[..length_through(rest, ">")?];
    let name = tag_name(whole);
    let gives = match &*name {
        _ if !whole.contains('=') && whole.trim_end_matches(['>', '/', ' ']).len() > name.len() + 2 => {
            return None;
        }
        "br" => "\n",
        "td" | "th" if whole.starts_with("</") => "\t",
        "td" | "th" | "sup" => "",
        name if STYLE_TAGS.contains(&name) => "",
        name if !LINE_TAGS.contains(&name) && !BLOCK_TAGS.contains(&name) => return None,
        _ if is_line_start => "",
        _ => "\n",
    };
    Some((Piece::Text(gives.into()), whole.len()))
}

fn entity(rest: &str) -> Option<(Piece, usize)> {
    let whole = &rest[..length_through(rest, ";")?];
    let is_entity =
        whole[1..whole.len() - 1].bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'#');
    let framed = is_entity.then(|| inline::plain(&format!("({whole})")))?;
    Some((Piece::Text(framed.strip_prefix('(')?.strip_suffix(')')?.into()), whole.len()))
}
