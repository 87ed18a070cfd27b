//! The resolved tree that the evaluator walks. Names have become slots.

mod globals;
mod prose;
mod rows;
mod shortcuts;
mod stages;
mod table;
mod trackers;

pub use crate::syntax::ast::{Arithmetic, Binary, Comparison, How, Name, Unary};
pub use globals::{Card, Changes, Deck, Definitions, GlobalId, Keeps, Lease};
pub use prose::{Branch, Fielded, Guard, Medium, Prose, ProseLine, Word};
pub use rows::{Row, RowText, Rows};
pub use shortcuts::SimpleWeights;
pub use stages::Stage;
pub use table::{Choice, Key, Lookup, Printed, TABLE_OPTIONS, Table, TestedWords};

pub use trackers::{Change, ONCE, Offer, Tracker, Watch};

use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::dice::{Pattern, Shape};
use crate::library::Entry;
use crate::number::Number;
use crate::source::Span;
use crate::stack;
use crate::text::Text;
use std::ops::Range;
use std::rc::Rc;

/// Where a running function keeps a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Local(usize),
    Captured(usize),
    /// The function itself, which is handed over at each call so that it need not capture itself.
    Own,
}

#[derive(Debug, Default)]
#[repr(u8)]
pub enum Node {
    #[default]
    Nothing,
    Bool(bool),
    Int(i64),
    Number(Number),
    Text(Rc<Text>),
    Local(usize),
    Captured(usize),
    Own,
    Global(GlobalId, Span),
    /// A local name that may be needed before its own line has run.
    Deferred(Place, Span),
    Template(Box<[Part]>, Span),
    Prose(Box<Prose>),
    Fielded(Box<Fielded>),
    Branch(Box<Branch>),
    Change(Box<Change>),
    Offer(Box<Offer>),
    /// The value of a name in a table's header, which a player is told of.
    Added(Name, Box<Node>),
    /// A name that a section lacks. It is asked for at the prompt, and is this error elsewhere.
    Wanted(Name, Diagnostic),
    /// A hole in a book's prose. To the odds, all its texts are one.
    Aside(Box<Operand>),
    Dice(Box<Dice>),
    /// A name in arithmetic that is to be rolled afresh. Dice in it would keep their number, so they are refused.
    NoDice(Box<NoDice>),
    /// The argument of `dice:mean` and its like, where working it out might roll the dice.
    Unrolled(Box<Operand>),
    Vector(Box<[Node]>),
    Set(Box<[Node]>, Span),
    Stream(Box<Stream>),
    Record(Rc<[Name]>, Box<[Node]>),
    Range(Box<(Operand, Option<Operand>)>),
    Unary(Unary, Box<Operand>),
    Arithmetic(Arithmetic, Box<Pair>),
    /// A local name plus a constant. `whole` is the same arithmetic, for when that is not a machine integer.
    Offset {
        slot: usize,
        by: i64,
        whole: Box<Node>,
    },
    Binary(Binary, Box<Pair>),
    Compare(Comparison, Box<Pair>),
    /// `a < b < c`
    Chain(Box<Operand>, Box<[(Comparison, Operand)]>),
    Zip(Box<[Operand]>, Span),
    /// The start if there is one, the function and the items.
    Fold(Box<[Node]>, Span),
    Call(Box<Call>),
    /// A call that totals many results, whose odds are counted a result at a time.
    Reduction(Box<Call>),
    /// A call that leaves arguments open.
    Partial(Box<Partial>),
    Field(Box<Node>, Name, Span),
    Closure(Rc<Function>),
    Block(Box<Block>),
    Conditions(Box<Conditions>),
    Roll(Box<Table>),
    Fail(Diagnostic),
    /// Gives a warning, the first time only, and then the node's value.
    Warn(Diagnostic, Box<Node>),
    /// Stands every few levels of a deep tree, where walking or dropping it must mind the stack.
    Deep(Box<Deep>),
}

#[derive(Debug)]
pub struct Deep(pub Node);

impl Drop for Deep {
    fn drop(&mut self) {
        stack::drop_nested(std::mem::take(&mut self.0));
    }
}

/// A node that an error may need to point at.
#[derive(Debug)]
pub struct Operand {
    pub node: Node,
    pub span: Span,
}

#[derive(Debug)]
pub struct Pair {
    pub left: Operand,
    pub right: Operand,
    pub span: Span,
}

#[derive(Debug)]
pub enum Part {
    Text(Name),
    Hole(Operand),
}

/// Dice with the arithmetic written on them.
#[derive(Debug)]
pub struct Dice {
    /// An `Operand` step stands for each input.
    pub shape: Rc<Shape>,
    pub inputs: Box<[DiceInput]>,
    pub span: Span,
}

#[derive(Debug)]
pub enum DiceInput {
    Number(Operand),
    Computed { pattern: Rc<Pattern>, count: Operand, sides: Option<Operand> },
}

#[derive(Debug)]
pub struct NoDice {
    pub name: Operand,
    pub arithmetic: Span,
    /// The library function that the arithmetic is given to.
    pub function: &'static str,
}

#[derive(Debug)]
pub struct Stream {
    pub items: Box<[Node]>,
    /// The lazy last item, and whether it was written with `...`.
    pub last: Option<(Rc<Function>, bool)>,
}

#[derive(Debug)]
pub struct Call {
    pub callee: Node,
    pub arguments: Box<[Node]>,
    /// The position among `arguments` of each that is an option, and its name.
    pub options: Box<[(usize, Name)]>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Partial {
    /// The call without its open arguments.
    pub call: Call,
    /// For each positional argument, whether it is `_`.
    pub open: Box<[bool]>,
    /// It ends in `___`.
    pub open_ended: bool,
}

#[derive(Debug)]
pub struct Block {
    /// The slot and code of each name that may be needed early.
    pub deferred: Box<[(usize, Rc<Function>)]>,
    pub statements: Box<[Statement]>,
    pub last: Node,
}

#[derive(Debug)]
pub enum Statement {
    Bind(usize, Node, Name),
    /// The name is read at most once, and only by arithmetic.
    BindOperand(usize, Node, Name),
    /// Evaluates, and does no more with the value.
    Force(Node),
    /// Evaluates, and walks the result of a lazy `f @ s`.
    Run(Operand),
}

#[derive(Debug)]
pub struct Conditions {
    pub rows: Box<[(Test, Node)]>,
    pub otherwise: Node,
}

#[derive(Debug)]
pub struct Test {
    pub whole: Operand,
    /// Present if it compares a local name with a constant.
    pub shortcut: Option<Within>,
}

/// Holds for the machine integers from `low` to `width` above it, counting on from the highest to the lowest.
#[derive(Clone, Copy, Debug)]
pub struct Within {
    pub slot: usize,
    pub low: i64,
    pub width: u64,
}

#[derive(Debug)]
pub struct Function {
    /// Distinct for every function of a program.
    pub id: usize,
    pub name: Option<Name>,
    pub span: Span,
    /// It only delays an expression, and is not a function that was written.
    pub is_thunk: bool,
    pub signature: Rc<Signature>,
    /// For each parameter past the required ones, then each option.
    pub defaults: Box<[Node]>,
    /// The argument counts that need no checking or defaults.
    pub plain_arity: Range<usize>,
    /// Parameters, options and local names.
    pub slots: usize,
    /// Where the enclosing function keeps each captured value.
    pub captures: Box<[Place]>,
    pub body: Body,
    pub _keeps: Rc<Keeps>,
}

#[derive(Debug)]
#[repr(u8)]
pub enum Body {
    Node(Node),
    Table(Box<Table>),
    Native(&'static Entry),
}

/// What a function takes.
#[derive(Debug, Default)]
pub struct Signature {
    pub parameters: Vec<Name>,
    pub required: usize,
    pub takes_more: bool,
    pub options: Vec<Name>,
    pub is_table: bool,
    /// The first field of what a table gives, if that is always a record.
    pub first_field: Option<Name>,
}

impl Signature {
    /// `name(a, b)`
    pub fn usage(&self, name: &str) -> String {
        let more = self.takes_more.then_some("…");
        format!(
            "{name}({})",
            self.parameters.iter().map(|name| &**name).chain(more).collect::<Vec<&str>>().join(", ")
        )
    }

    pub fn check_count(&self, name: &str, given: usize) -> Result<(), Diagnostic> {
        let most = self.parameters.len();
        if given >= self.required && (given <= most || self.takes_more) {
            return Ok(());
        }
        let (wanted, last) = match (self.required, self.takes_more) {
            (least, true) => (format!("at least {least}"), least),
            (0, _) if most == 0 => ("no".to_owned(), 0),
            (least, _) if least == most => (most.to_string(), most),
            (least, _) => (format!("{least} to {most}"), 0),
        };
        let subject = if name.is_empty() { "this function".to_owned() } else { format!("`{name}`") };
        let error = Diagnostic::error(format!(
            "{subject} takes {wanted} argument{}, but is given {given}",
            if last == 1 { "" } else { "s" }
        ));
        Err(error.code(if name.is_empty() { Code::Arguments } else { Code::Count }).hint(match name {
            "" => "`{ # + 1 }` takes one argument, `{ #1 + #2 }/2` two, and `(a, b) :> …` those it names"
                .to_owned(),
            _ => format!("call it as `{}`", self.usage(name)),
        }))
    }

    pub fn check_option(&self, name: &str, option: &str) -> Result<(), Diagnostic> {
        let of_tables = TABLE_OPTIONS.iter().copied().filter(|_| self.is_table);
        let known = self.options.iter().map(|known| &**known).chain(of_tables);
        if known.clone().any(|known| known == option) {
            return Ok(());
        }
        let subject = if name.is_empty() { "this function".to_owned() } else { format!("`{name}`") };
        let hint = match crate::diagnostic::quoted_list(known.clone()) {
            _ if self.parameters.iter().any(|parameter| &**parameter == option) => {
                format!("`{option}` is given by position, so leave out `{option} ->`")
            }
            none if none.is_empty() => {
                format!("it takes none; for a record's field, write `({option} -> \"key\")` in brackets")
            }
            list => format!("its options are {list}"),
        };
        Err(Diagnostic::error(format!("{subject} has no option `{option}`"))
            .code(Code::Arguments)
            .hint(hint)
            .did_you_mean(option, known))
    }
}

impl Node {
    /// A call with no options.
    pub fn call(callee: Node, arguments: impl IntoIterator<Item = Node>, span: Span) -> Node {
        Node::Call(Box::new(Call {
            callee,
            arguments: arguments.into_iter().collect(),
            options: [].into(),
            span,
        }))
    }
}

impl Function {
    /// The name of the code that fills in a page.
    pub const PAGE: &str = "the page";

    /// Empty for a function with no name.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("")
    }

    pub fn table(&self) -> Option<&Table> {
        match &self.body {
            Body::Table(table) => Some(table),
            _ => None,
        }
    }

    /// The table that this code gives or rolls, if it does nothing else.
    pub fn table_made(&self) -> Option<&Table> {
        let Body::Node(node) = &self.body else { return None };
        match if let Node::Warn(_, inner) = node { &**inner } else { node } {
            Node::Closure(function) => function.table(),
            Node::Roll(table) => Some(table),
            _ => None,
        }
    }
}
