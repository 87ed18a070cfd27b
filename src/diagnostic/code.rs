//! The kinds of fault. Code tells faults apart by these, never by their wording.

macro_rules! codes {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code {
            $($(#[$doc])* $kind,)*
        }

        impl Code {
            /// What the public API and `check` call it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$kind => $name,)*
                }
            }
        }
    };
}

codes! {
    AmbiguousName = "ambiguous-name",
    Arguments = "arguments",
    AssumedHeader = "assumed-header",
    BlankRow = "blank-row",
    BrokenCell = "broken-cell",
    /// A named function was given the wrong number of arguments.
    Count = "arguments",
    CrossedOut = "crossed-out",
    DeadLink = "dead-link",
    DefinedTwice = "defined-twice",
    DieMismatch = "die-mismatch",
    DivisionComment = "division-comment",
    DoubtfulWeights = "doubtful-weights",
    Encoding = "encoding",
    EndlessRecursion = "endless-recursion",
    Error = "error",
    ExtraCell = "extra-cell",
    File = "file",
    Gap = "gap",
    HiddenTable = "hidden-table",
    HiddenValue = "hidden-value",
    IgnoredWeights = "ignored-weights",
    Limit = "limit",
    MisspeltFence = "misspelt-fence",
    NearMiss = "near-miss",
    NeverGained = "never-gained",
    NoWayOn = "no-way-on",
    NoWayOut = "no-way-out",
    PoolTotal = "pool-total",
    Prose = "not-code",
    NotACollection = "error",
    NotCallable = "error",
    NumberAsText = "number-as-text",
    Overlap = "overlap",
    PassedOver = "passed-over",
    RandomFromZero = "random-from-zero",
    RecordInText = "record-in-text",
    Replaced = "replaced",
    ReversedRange = "reversed-range",
    RolledOnce = "rolled-once",
        SquareBrackets = "square-brackets",
    SuppliedRoll = "supplied-roll",
    Syntax = "syntax",
    TextAndNumber = "text-and-number",
    ThrownAway = "thrown-away",
    Uncalled = "uncalled",
    UnclosedComment = "unclosed-comment",
    UnclosedFence =  "unclosed-fence",
    Unfilled = "unfilled",
    /// More input could mend it.
    Unfinished = "unfinished",
    UnknownName = "unknown-name",
    /// A closing bracket with nothing to close.
    Unopened = "syntax",
    Unreached = "unreached",
    UnreadableTable = "unreadable-table",
    /// A value has no literal.
    Unstorable = "error",
    /// A name that a book makes is read before it is set.
    Unset = "unset",
    UnusedName = "unused-name",
    WholeGrid = "whole-grid",
    ZeroWeight = "zero-weight",
    /// A function was given the wrong kind of value, and the hint only says how it is called.
    Usage = "error",
}

/// A way out that each front offers in its own way, such as by a command-line option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Check the files, to see every fault.
    Check,
    /// Fill the page in, instead of running it.
    Fill,
    /// List the parts of the last result.
    ListParts,
    /// List the tables, to see their names.
    ListTables,
    /// Say which encoding the file is in.
    NameEncoding,
    /// Pick a table by its file and line.
    PickByLine,
    /// Allow more steps.
    RaiseStepLimit,
    /// Put the dealt rows back.
    Reshuffle,
    /// Roll the file's tables, instead of running it.
    RollTables,
    /// Estimate the odds by sampling.
    Sample,
    /// Supply other rolls.
    SupplyOtherRolls,
}

impl Code {
    /// Whether it stops code from being parsed.
    pub fn is_syntax(self) -> bool {
        matches!(self, Code::Syntax | Code::Unfinished | Code::Unopened | Code::UnclosedFence)
    }
}
