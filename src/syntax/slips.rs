//! Syntax errors that name the slip and show the fix.

use super::Input;
use super::token::{Token, TokenKind, TokenKind::*, partners};
use crate::diagnostic::Code;
use crate::diagnostic::{Diagnostic, excerpt};
use crate::source::Span;

pub const CONDITION_HINT: &str = "write a condition list: `( (test) : this ( ) : otherwise )`";

const NAME_THE_TABLE: &str = "give it a name, `table name :> <a, b>`, or choose at once with `pick(<a, b>)`";

pub fn text_of(input: Input<'_>, span: Span) -> &str {
    &input.text[(span.start - input.base) as usize..(span.end - input.base) as usize]
}

/// A mark from another language, or one that a word processor put in.
pub fn foreign(mark: &str) -> Diagnostic {
    let hint = match mark {
        "==" | "===" => "write `=` to compare",
        "!=" | "!==" | "≠" => "write `<>` for \"is not equal to\"",
        "&&" => "write `and`",
        "||" => "write `or`",
        "!" => "write `not`; after dice, a `!` must touch them, as in `3d6!`",
        "**" => "write `^` for a power",
        "=>" => "write `:>` to define a function, or `>=` to compare",
        "=<" | "≤" => "write `<=`",
        "≥" => "write `>=`",

        "/*" => "write a comment as `(* … *)`, or after `//`",
        "×" => "write `*`",
        "÷" => "write `/`",
        "−" | "–" | "—" => "write `-` to subtract, or `1..5` for a range",
        "…" => "write `..` for a range, or `...` for a tail",
        "“" | "”" | "„" | "‘" | "’" | "«" | "»" | "`" => "put text in straight quotes: `\"abc\"`",
        _ => "remove it, or put it in quotes if it is text",
    };
    let shown = match mark.chars().next().filter(|first| first.escape_debug().len() > 2) {
        Some(invisible) => format!("the invisible character U+{:04X}", u32::from(invisible)),
        None => format!("`{mark}`"),
    };
    let error = Diagnostic::error(format!("{shown} has no meaning here")).hint(hint);
    match hint.split('`').collect::<Vec<&str>>()[..] {
        ["write ", only, _] => error.replacing(mark, only),
        _ => error,
    }
}

pub fn commas_in_word_list(span: Span) -> Diagnostic {
    Diagnostic::error("a list of words has no commas")
        .at(span)
        .hint("write `<<rope lamp oil>>`, or for items of several words, `<\"iron spike\", \"lamp\">`")
}

pub fn single_quotes(rest: &str) -> Diagnostic {
    let inside =
        rest[1..].lines().next().and_then(|line| line.split_once('\'')).map_or("abc", |(inside, _)| inside);
    Diagnostic::error("text goes in double quotes").hint(format!("write `\"{}\"`", excerpt(inside)))
}

pub fn ends_early(input: Input<'_>, tokens: &[Token]) -> Diagnostic {
    let span = tokens.last().map_or(Span::NONE, |last| last.span);
    let last = excerpt(text_of(input, span));
    let hint =
        match tokens.iter().rfind(|token| matches!(token.kind, DefineTable | Gives)).map(|token| &token.kind)
        {
            Some(DefineTable) => "a table is written `table name :> <\"a\", \"b\">`",
            _ => "finish the expression, or remove its end",
        };
    Diagnostic::error(format!("the code ends too soon, after `{last}`"))
        .code(Code::Unfinished)
        .at(span)
        .hint(hint)
}

/// The token that the parser could not take, with what stands round it.
struct Scene<'a> {
    input: Input<'a>,
    tokens: &'a [Token],
    partners: Vec<usize>,
    at: usize,
}

pub fn unexpected(input: Input<'_>, tokens: &[Token], at: usize) -> Diagnostic {
    let scene = Scene { input, tokens, partners: partners(tokens), at };
    let slips = [
        Scene::borrowed_word,
        Scene::definition,
        Scene::row,
        Scene::record,
        Scene::operator,
        Scene::separator,
    ];
    slips.iter().find_map(|slip| slip(&scene)).unwrap_or_else(|| scene.plain())
}

impl Scene<'_> {
    fn kind(&self, offset: isize) -> Option<&TokenKind> {
        self.tokens.get(self.at.checked_add_signed(offset)?).map(|token| &token.kind)
    }

    fn text(&self, offset: isize) -> String {
        let token = self.at.checked_add_signed(offset).and_then(|index| self.tokens.get(index));
        token.map_or_else(String::new, |token| excerpt(text_of(self.input, token.span)))
    }

    fn here(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.tokens[self.at].span)
    }

    /// An error about something missing just after the token at `index`.
    fn after(&self, index: usize, message: impl Into<String>) -> Diagnostic {
        let end = self.tokens[index].span.end;
        Diagnostic::error(message).at(Span::new(end, end))
    }

    /// The earlier tokens at this depth, nearest first, ending with the bracket that holds them.
    fn earlier(&self) -> impl Iterator<Item = usize> {
        let step = |&index: &usize| -> Option<usize> {
            let is_holder = index != self.at && self.partners[index] >= self.at;
            index.checked_sub(1).filter(|_| !is_holder).map(|before| before.min(self.partners[before]))
        };
        std::iter::successors(Some(self.at), step).skip(1)
    }

    fn holder(&self) -> Option<&TokenKind> {
        self.earlier()
            .last()
            .filter(|&index| self.partners[index] >= self.at)
            .map(|index| &self.tokens[index].kind)
    }

    fn statement(&self) -> impl Iterator<Item = &Token> {
        self.earlier().map(|index| &self.tokens[index]).take_while(|token| !matches!(token.kind, Semicolon))
    }

    fn is_word_list_with_commas(&self, opener: usize) -> bool {
        let inside = self.tokens.get(opener + 1..self.partners[opener]).unwrap_or_default();
        matches!(
            self.tokens[..=opener],
            [.., Token { kind: OpenVector, .. }, Token { kind: OpenVector, spaced: false, .. }]
        ) && inside.iter().all(|token| matches!(token.kind, Name(_) | Comma) || token.kind.is_keyword())
            && inside.iter().any(|token| matches!(token.kind, Comma))
    }

    fn borrowed_word(&self) -> Option<Diagnostic> {
        if let Some(word) =
            self.statement().find(|token| matches!(&token.kind, Name(name) if &**name == "if"))
        {
            return Some(
                Diagnostic::error("there is no `if` in tablescript").at(word.span).hint(CONDITION_HINT),
            );
        }
        let is_ternary = |index: usize| {
            let (token, before) =
                (&self.tokens[index], index.checked_sub(1).map(|before| &self.tokens[before].kind));
            let ends_test = matches!(token.kind, Question) && before.is_some_and(TokenKind::ends_value);
            ends_test
                && self.tokens[index..]
                    .iter()
                    .take(100)
                    .take_while(|token| !matches!(token.kind, Semicolon))
                    .any(|token| matches!(token.kind, Colon))
        };
        if is_ternary(self.at) {
            return Some(self.here("there is no `test ? a : b` in tablescript").hint(CONDITION_HINT));
        }
        if let Some(opener) = self.earlier().last().filter(|&opener| self.is_word_list_with_commas(opener)) {
            return Some(commas_in_word_list(self.tokens[opener - 1].span.to(self.tokens[opener].span)));
        }
        let is_table_of_vector = |word: &Token| -> bool {
            text_of(self.input, word.span) == "table"
                && self.input.text[(word.span.end - self.input.base) as usize..].trim_start().starts_with('<')
        };
        if let Some(word) = self.statement().find(|word| is_table_of_vector(word)) {
            return Some(
                Diagnostic::error("a table of equal rows needs a name").at(word.span).hint(NAME_THE_TABLE),
            );
        }
        let previous = &self.tokens[self.at.checked_sub(1)?];
        let hint = match (&previous.kind, self.text(-1).as_str(), self.kind(0)?) {
            (Argument(_), "#", _) if previous.starts_line => "a comment starts with `//`".to_owned(),
            (_, "let" | "var" | "const", Name(name)) => format!("write `{name} := …`"),
            (_, "def" | "fn" | "function", Name(name)) => format!("write `{name}(…) :> …`"),
            (_, "return", _) => "leave it out: a block's value is its last statement's".to_owned(),
            (_, "import" | "include" | "use", Text(_)) => format!("write `uses {}`", self.text(0)),
            (_, "print" | "write", Text(_) | OpenString) => format!("write `{}(\"…\")`", self.text(-1)),
            (Name(_), "table", _) | (RollTable, _, _) => NAME_THE_TABLE.to_owned(),
            _ => return None,
        };
        Some(
            Diagnostic::error(format!("`{}` cannot be used this way", self.text(-1)))
                .at(previous.span)
                .hint(hint),
        )
    }

    fn definition(&self) -> Option<Diagnostic> {
        let in_table_header = self
            .statement()
            .take_while(|token| !matches!(token.kind, Gives))
            .any(|token| matches!(token.kind, DefineTable));
        let (name, found) = (self.text(-1), self.text(0));
        Some(match (self.kind(-1), self.kind(0)?) {
            (Some(Dice(_)), Bind | OpenParameters | Gives) if !in_table_header => {
                self.here(format!("`{name}` is dice, so it cannot be a name")).hint(format!("choose a name such as `my-{name}`"))
            }
            (Some(DefineTable | OpenParameters), Dice(_)) => {
                self.here(format!("`{found}` is dice, so it cannot be a name")).hint(format!("choose a name such as `my-{found}`"))
            }
            (Some(True | False), Bind) => self.here(format!("`{name}` is reserved, so it cannot be a name")).hint("choose another name"),
            _ if in_table_header => self
                .here(format!("a table's header ends with `:>`, not `{found}`"))
                .hint("write `table name :> ( rows )`, or `table name(arguments) on dice :> ( rows )`"),
            (Some(CloseParen), Bind) => self.here("a function is defined with `:>`").hint("write `f(x) :> …`; `:=` names a value"),
            (Some(Field(_) | CloseSquare), Bind) => {
                self.here("values never change, so a part of one cannot be set").hint("make a new one: `hurt := update(orc, {hp: 3})`")
            }
            (_, Gives) if self.statement().any(|token| matches!(token.kind, RollTable)) => self
                .here("a table with no name has no `:>`")
                .hint("write `table on d6 ( rows )`, or name it: `table name on d6 :> ( rows )`"),
            (Some(Name(_)), Gives) => self
                .here("`:>` follows a list of parameters")
                .hint(format!("write `{name} := …` for a value, `{name}() :> …` for a function or `table {name} :> …` for a table")),
            (Some(Name(_)), Bind | OpenParameters) if matches!(self.holder(), Some(OpenRows | OpenTableRows)) => self.rows_need_brackets(),
            (Some(Name(_)), Bind | OpenParameters) => self
                .here(format!("the definition of `{name}` cannot start in the middle of an expression"))
                .hint("finish what comes before it, and end that with `;`"),
            (_, OpenParameters) => self.here("this function needs brackets round it").hint("write `((x) :> …)`"),
            _ => return None,
        })
    }

    fn rows_need_brackets(&self) -> Diagnostic {
        self.here("rows need their own `( )`, with nothing else inside").hint(
            "write `( x := …; ( (test) : a ( ) : b ) )`, and put a result of several statements in `( )` too",
        )
    }

    fn row(&self) -> Option<Diagnostic> {
        let in_rows = matches!(self.holder(), Some(OpenRows | OpenTableRows));
        let missing_colon = |closer: usize| -> Diagnostic {
            self.after(closer, "a `:` is missing after this row's `( )`")
                .hint("write a row as `(3) : result`")
        };
        let follows_first_group = || -> bool {
            let mut earlier = self.earlier().map(|index| &self.tokens[index].kind);
            matches!((earlier.next(), earlier.next()), (Some(OpenGroup), Some(OpenGroup)))
                && !self.tokens[self.at].starts_line
        };
        Some(match (self.kind(-1), self.kind(0)?) {
            (Some(Plus), CloseParen | Comma) if matches!(self.holder(), Some(OpenGuard)) => self
                .here(format!("`{}+` is not a key", self.text(-2)))
                .hint(format!("write `{0}..` for {0} or more", self.text(-2)))
                .fix(self.tokens[self.at - 1].span, "", ".."),
            (Some(OpenGuard), Less | LessOrEqual | Greater | GreaterOrEqual) => self
                .here("a key is a value or a range")
                .hint("write `..5` for 5 or less, and `9..` for 9 or more"),
            (Some(previous), OpenGroup) if in_rows && !matches!(previous, Colon) => {
                missing_colon(self.partners[self.at])
                    .note("among rows, the `(` of a call must touch the function's name")
            }
            (Some(CloseParen), next) if next.starts_value() && follows_first_group() => {
                missing_colon(self.at - 1)
            }
            (Some(Colon), OpenGuard | CloseParen) => {
                self.after(self.at - 1, "this row has no result").hint("write `\"\"` for a blank result")
            }
            (Some(OpenRows | OpenTableRows | Semicolon | Comma), _) if in_rows => self.rows_need_brackets(),
            (_, OpenGuard) if !in_rows => self.rows_need_brackets(),
            (_, Colon) if !matches!(self.holder(), Some(OpenRecord | OpenLambda)) => self
                .here("this `:` does not follow a row's `( )`")
                .hint(format!("write `({0}) : …` for a row, or `{0} := …` to name a value", self.text(-1))),
            _ => return None,
        })
    }

    fn record(&self) -> Option<Diagnostic> {
        if !matches!(self.holder(), Some(OpenRecord)) {
            return None;
        }
        match (self.kind(-1)?, self.kind(0)?) {
            (OpenRecord | Comma, Dice(_) | Number(_)) => {
                Some(self.here("this key needs quotes").hint(format!("write `\"{}\": …`", self.text(0))))
            }
            (Name(key), _) if matches!(self.kind(-2), Some(Comma)) => {
                let field = key
                    .split_once(':')
                    .map_or(format!("{key}: …"), |(key, value)| format!("{key}: {value}"));
                Some(
                    self.after(self.at - 1, "a record's field is a key, then `: `, then a value")
                        .hint(format!("write `{field}`")),
                )
            }
            _ => None,
        }
    }

    fn operator(&self) -> Option<Diagnostic> {
        let (before, found) = (self.text(-2), self.text(0));
        let touches = !self.tokens[self.at].spaced;
        Some(match (self.kind(-1)?, self.kind(0)?) {
            (Tail, next) if next.starts_value() && !self.tokens[self.at].starts_line => self
                .here("a range has two dots; `...` takes a tail")
                .hint(format!("write `{before}..{found}`"))
                .fix(self.tokens[self.at - 1].span, "", ".."),
            (CloseVector, next) if next.starts_value() && touches => {
                self.here("the `>` before this could close the vector or compare").hint(format!(
                    "to compare, put spaces round it, `{before} > {found}`; otherwise add the missing `,`"
                ))
            }
            (Percent, _) if matches!(self.kind(-2), Some(Number(_))) => self
                .after(self.at - 2, "a percentage has no space before its `%`")
                .hint(format!("write `{before}%`")),
            (Number(_), Name(_)) if touches => {
                let number = self.text(-1);
                self.here(format!("`{number}{found}` is neither a number nor a name")).hint(format!(
                    "write `{number} * {found}` to multiply, or `\"{number}{found}\"` for text"
                ))
            }
            (Number(_), Dice(_))
                if !self.tokens[self.at].starts_line && found.starts_with(char::is_alphabetic) =>
            {
                let gap = Span::new(self.tokens[self.at - 1].span.end, self.tokens[self.at].span.end);
                self.here("dice have no space in them").hint(format!("write `{}{found}`", self.text(-1))).fix(
                    gap,
                    "",
                    text_of(self.input, self.tokens[self.at].span),
                )
            }
            (Name(count), Dice(_)) if !self.tokens[self.at].starts_line => self
                .here("an operator is missing before these dice")
                .hint(format!("write `{count} + {found}`, or `({count}){found}` for that many dice")),
            (_, Countless(_) | SidesMark) => {
                self.here("the number of dice needs brackets of its own").hint("write `(f(x))d6`")
            }
            (OpenHole, CloseHole) => self
                .here("this hole is empty")
                .hint("put an expression in it, or write `\\{\\}` for braces that are just text"),
            (_, Through) => self
                .here("a range needs a start")
                .hint("write `1..5`; only the whole of a table's key may leave it out"),
            (Not, In) | (_, Not) if matches!(self.kind(1), Some(Name(word)) if &**word == "in") => {
                self.here("`not` goes before the whole test").hint("write `not x in s`")
            }
            _ => return None,
        })
    }

    fn separator(&self) -> Option<Diagnostic> {
        let (previous, found) = (self.kind(-1)?, self.kind(0)?);
        let wanted = match self.holder() {
            Some(OpenCall | OpenParameters | OpenVector | OpenStream | OpenRecord | OpenGuard) => ",",
            Some(OpenSet) => "|",
            Some(OpenRows | OpenTableRows | OpenIndex) => return None,
            _ => ";",
        };
        if !previous.ends_value() {
            return None;
        }
        if matches!(found, Comma | Semicolon) {
            let error = self.here(format!("the separator here is `{wanted}`, not `{}`", self.text(0)));
            return Some(error.hint(match wanted {
                ";" => "end a statement with `;`; a list goes in angle brackets, `<1, 2>`, and a thousand is `1_000`".to_owned(),
                _ => format!("write `{wanted}`, or close the bracket first"),
            }));
        }
        found.starts_value().then(|| {
            let error = self.after(self.at - 1, format!("a `{wanted}` is missing here"));
            let error = error
                .hint(format!(
                    "put `{wanted}` before `{}`, or an operator if they belong together",
                    self.text(0)
                ))
                .replacing("", wanted);
            match self.tokens[..self.at]
                .iter()
                .rev()
                .take(2)
                .find(|token| matches!(token.kind, Text(_)) && text_of(self.input, token.span).contains('\n'))
            {
                Some(long) => error
                    .related(long.span, "this string runs past the end of its line: is its `\"` missing?"),
                None => error,
            }
        })
    }

    fn plain(&self) -> Diagnostic {
        match self.kind(-1) {
            Some(previous) if !previous.ends_value() && !previous.opens() && !self.text(-1).is_empty() => {
                self.after(self.at - 1, format!("a value is missing after `{}`", self.text(-1)))
                    .hint(format!("add the value, or remove the `{}`", self.text(-1)))
            }
            _ => self
                .here(format!("`{}` was not expected here", self.text(0)))
                .hint("look for a missing value, bracket or `;` just before it"),
        }
    }
}
