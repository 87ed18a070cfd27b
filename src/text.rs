//! Strings that can be joined at either end, and walked by their tails, in linear time.

use crate::diagnostic::Diagnostic;
use crate::number::Number;
use crate::stack;
use crate::value::Value;
use arrayvec::ArrayString;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use unicode_segmentation::UnicodeSegmentation;

pub const MAX_TEXT_BYTES: usize = 256 << 20;
/// Up to this length, copying is cheaper than sharing.
const SHORT: usize = 128;
const STRIDE: usize = 16;
/// In a reading, these stand round what is bold. Unicode assigns them to nothing.
pub const BOLD_MARKS: [char; 2] = ['\u{fdd3}', '\u{fdd4}'];

/// In a reading, these stand round Markdown that a person is not shown, such as a link's target.
pub const UNSEEN_MARKS: [char; 2] = ['\u{fdd5}', '\u{fdd6}'];
/// In a reading, this stands before a line break that is one in Markdown too.
pub const LINE_MARK: &str = "\u{fdd7}";

pub const SHORT_TEXT_BYTES: usize = 56;
pub type ShortText = ArrayString<SHORT_TEXT_BYTES>;

pub fn unseen(markdown: &str) -> String {
    format!("{}{markdown}{}", UNSEEN_MARKS[0], UNSEEN_MARKS[1])
}

/// Text that shows as it is in a line of Markdown, with no markup or HTML.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\n' => escaped.push_str("<br>"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '{' | '}' | '~' | '$' | '#' => {
                escaped.extend(['\\', letter])
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}

#[inline]
pub fn check_length(bytes: usize) -> Result<(), Diagnostic> {
    if bytes > MAX_TEXT_BYTES {
        return Err(Diagnostic::limit("this string would pass the limit of 256 MiB"));
    }
    Ok(())
}

#[derive(Debug)]
pub struct Text {
    form: Form,
    /// Whether each byte is a character of its own, once that is known.
    bytewise: Cell<Option<bool>>,
    /// Made when a long text that is not is first counted, or searched far in.
    index: OnceCell<Box<Index>>,
}

#[derive(Debug)]
struct Index {
    characters: usize,
    /// The byte at which every `STRIDE`th character starts.
    starts: Vec<u32>,
}

#[derive(Debug)]
#[repr(u8)]
enum Form {
    /// Most results are this short, and so take one allocation rather than two.
    Inline(ShortText),
    Flat(Box<str>),
    /// A flat or joined text, from this byte on.
    Suffix(Rc<Text>, usize),
    Joined(Box<Joined>),
    /// The text, and how it is shown to a person.
    Read(Box<[Box<str>; 2]>),
    /// What a section gave, and a record of the names made in it.
    Fielded(Box<(Rc<Text>, Value)>),
}

/// Two texts, copied into one when first read.
#[derive(Debug)]
struct Joined {
    length: usize,
    joins: usize,
    halves: RefCell<Option<[Rc<Text>; 2]>>,
    flat: OnceCell<Box<str>>,
}

impl Drop for Joined {
    fn drop(&mut self) {
        stack::drop_nested(self.halves.take());
    }
}

impl Joined {
    fn flatten(&self) -> Box<str> {
        let mut flat = String::with_capacity(self.length);
        let mut waiting: Vec<Rc<Text>> = self.halves.take().into_iter().flatten().rev().collect();
        while let Some(text) = waiting.pop() {
            match &text.form {
                Form::Joined(inner) if inner.flat.get().is_none() => {
                    waiting.extend(inner.halves.borrow().iter().flatten().rev().cloned())
                }
                _ => flat.push_str(text.as_str()),
            }
        }
        flat.into()
    }
}

impl Text {
    pub fn new(text: impl AsRef<str> + Into<Box<str>>) -> Rc<Text> {
        match ArrayString::from(text.as_ref()) {
            Ok(inline) => Text::of(Form::Inline(inline)),
            Err(_) => Text::of(Form::Flat(text.into())),
        }
    }

    /// A script sees only `text`. A person is shown `reading`, which has its bold, and its lists in words.
    pub fn with_reading(text: &str, reading: &str) -> Rc<Text> {
        if text == reading {
            Text::new(text)
        } else {
            Text::of(Form::Read(Box::new([text.into(), reading.into()])))
        }
    }

    pub fn reading(&self) -> &str {
        match &self.form {
            Form::Read(both) => &both[1],
            Form::Fielded(both) => both.0.reading(),
            _ => self.as_str(),
        }
    }

    pub fn with_fields(text: Rc<Text>, fields: Value) -> Rc<Text> {
        let text = if let Form::Fielded(both) = &text.form { both.0.clone() } else { text };
        Text::of(Form::Fielded(Box::new((text, fields))))
    }

    pub fn fields(&self) -> Option<&Value> {
        if let Form::Fielded(both) = &self.form { Some(&both.1) } else { None }
    }

    /// Makes `spare` a blank to write on, in its own allocation if nothing else holds that.
    #[inline(always)]
    pub fn recycle(spare: &mut Rc<Text>) -> &mut ShortText {
        if Rc::strong_count(spare) > 1 {
            *spare = Text::of(Form::Inline(ShortText::new()));
        }
        let Some(Text { form: Form::Inline(inline), bytewise, .. }) = Rc::get_mut(spare) else {
            unreachable!("a spare text is short, and has no weak references")
        };
        inline.clear();
        bytewise.set(None);
        inline
    }

    #[inline]
    fn of(form: Form) -> Rc<Text> {
        Rc::new(Text { form, bytewise: Cell::new(None), index: OnceCell::new() })
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.form {
            Form::Inline(inline) => inline,
            _ => self.shared_str(),
        }
    }

    /// The text, if it is one of the short ones that take no work to read.
    #[inline(always)]
    pub fn short(&self) -> Option<&str> {
        if let Form::Inline(inline) = &self.form { Some(inline) } else { None }
    }

    /// The number that a text such as `+20` or `−1` counts as.
    #[inline]
    pub fn modifier(&self) -> Option<Number> {
        const LONGEST: usize = 24;
        let text = (self.bytes() <= LONGEST).then(|| self.as_str())?;
        let digits = text.strip_prefix(['+', '−', '–'])?;
        let is_plain =
            digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') && !digits.ends_with('.');
        let size = Number::parse(digits).ok()?.filter(|_| is_plain)?;
        Some(if text.starts_with('+') { size } else { size.neg() })
    }

    fn shared_str(&self) -> &str {
        match &self.form {
            Form::Inline(inline) => inline,
            Form::Flat(flat) => flat,
            Form::Read(both) => &both[0],
            Form::Fielded(both) => both.0.as_str(),
            Form::Suffix(whole, start) => &whole.as_str()[*start..],
            Form::Joined(joined) => joined.flat.get_or_init(|| joined.flatten()),
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        match &self.form {
            Form::Joined(joined) => joined.length,
            _ => self.as_str().len(),
        }
    }

    fn joins(&self) -> usize {
        match &self.form {
            Form::Joined(joined) if joined.flat.get().is_none() => joined.joins,
            _ => 0,
        }
    }

    pub fn join(left: Rc<Text>, right: Rc<Text>) -> Result<Rc<Text>, Diagnostic> {
        let (length, joins) = (left.bytes() + right.bytes(), left.joins() + right.joins() + 1);
        check_length(length)?;
        if length <= SHORT {
            return Ok(Text::new([left.as_str(), right.as_str()].concat()));
        }
        let joined =
            Joined { length, joins, halves: RefCell::new(Some([left, right])), flat: OnceCell::new() };
        // Copying once the joins outweigh the text bounds the memory, at a constant cost per join.
        Ok(if joins * SHORT > length {
            Text::new(joined.flatten())
        } else {
            Text::of(Form::Joined(Box::new(joined)))
        })
    }

    fn is_bytewise(&self) -> bool {
        let known =
            self.bytewise.get().unwrap_or_else(|| self.as_str().is_ascii() && !self.as_str().contains('\r'));
        self.bytewise.set(Some(known));
        known
    }

    fn index(&self) -> Option<&Index> {
        let make = || {
            let (mut characters, mut starts) = (0, Vec::new());
            for (at, _) in self.as_str().grapheme_indices(true) {
                starts.extend((characters % STRIDE == 0).then_some(at as u32));
                characters += 1;
            }
            Box::new(Index { characters, starts })
        };
        (self.bytes() > SHORT).then(|| &**self.index.get_or_init(make))
    }

    /// How much must be read to find a character by its position.
    pub fn unread_bytes(&self) -> usize {
        if self.bytewise.get() == Some(true) || self.index.get().is_some() { 0 } else { self.bytes() }
    }

    /// The length as a reader would count it, in grapheme clusters.
    pub fn characters(&self) -> usize {
        match self.is_bytewise() {
            true => self.bytes(),
            false => {
                self.index().map_or_else(|| self.as_str().graphemes(true).count(), |index| index.characters)
            }
        }
    }

    /// The byte at which the first `characters` end, or the text does.
    pub fn offset(&self, characters: usize) -> usize {
        if characters > 1 && self.is_bytewise() {
            return characters.min(self.bytes());
        }
        // Taking a little from the front of each tail must not read the whole of each.
        let is_far = characters > 4 * STRIDE
            && (characters > self.bytes() / 64
                || !matches!(self.form, Form::Suffix(..))
                || self.index.get().is_some());
        let (start, more) = match is_far.then(|| self.index()).flatten() {
            Some(index) => (
                index.starts.get(characters / STRIDE).map_or(self.bytes(), |&at| at as usize),
                characters % STRIDE,
            ),
            None => (0, characters),
        };
        self.as_str()[start..].grapheme_indices(true).nth(more).map_or(self.bytes(), |(at, _)| start + at)
    }

    /// The character at `index`, from 0.
    pub fn character(&self, index: usize) -> Option<&str> {
        self.as_str()[self.offset(index)..].graphemes(true).next()
    }

    pub fn skip(self: &Rc<Text>, characters: usize) -> Rc<Text> {
        let start = self.offset(characters);
        match &self.form {
            _ if self.bytes() - start <= SHORT => Text::new(&self.as_str()[start..]),
            Form::Suffix(whole, earlier) => Text::of(Form::Suffix(whole.clone(), earlier + start)),
            _ => Text::of(Form::Suffix(self.clone(), start)),
        }
    }
}
