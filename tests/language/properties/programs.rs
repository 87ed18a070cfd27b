//! Generates small programs that share chance in every way that could mislead the odds:
//! through names, arguments, defaults, closures, records, streams and tables.

use super::Random;

pub struct Program {
    pub definitions: String,
    pub expression: String,
}

/// The numbers that can be written at some point. `$` stands for any further number.
#[derive(Clone)]
struct Scope(Vec<String>);

const CHANCES: [&str; 8] =
    ["d2", "d2", "d3", "roll(d2)", "pick(<0, 2>)", "(chance(1 / 3) + 0)", "random(2)", "with-seed(1, d3)"];
const OPERATIONS: [&str; 18] = [
    "($ + $)",
    "($ - $)",
    "($ * $)",
    "max($, $)",
    "( ($ > 1) : $ ( ) : $ )",
    "( (d2 = 1) : $ ( ) : 0 )",
    "(2 / $)",
    "<$, $>[d2]",
    "[$, $][d2]",
    "{ # + # }($)",
    "sum(times(2, { $ }))",
    "max({ # + $ } @ <$, $>)",
    "length({ # > $ } % times(2, { $ }))",
    "sum(map({ # * $ }, filter(odd?, <$, 1>)))",
    "fold($, { #1 + #2 * $ }/2, 1..2)",
    "({ #1 - $ }/2 << <$, $>)",
    "table ( ($) : $ (1) : 3 )",
    "with-seed(2, { $ + 0 })",
];

impl Scope {
    fn with(&self, uses: &[&str]) -> Scope {
        Scope(self.0.iter().cloned().chain(uses.iter().map(|&written| written.to_owned())).collect())
    }

    fn fill(&self, random: &mut Random, pattern: &str, depth: usize) -> String {
        let piece =
            |letter: char| if letter == '$' { self.number(random, depth) } else { letter.to_string() };
        pattern.chars().map(piece).collect()
    }

    fn number(&self, random: &mut Random, depth: usize) -> String {
        let pattern: String = match random.below(if depth == 0 { 6 } else { 10 }) {
            0 => random.below(3).to_string(),
            1 => random.pick(&CHANCES).to_owned(),
            2..=6 if !self.0.is_empty() => random.pick(&self.0),
            2..=5 => random.pick(&CHANCES).to_owned(),
            7 if depth > 0 => {
                let name = format!("local{depth}");
                let inner = self.with(&[&name, &name, &format!("roll({name})")]);
                let value = self.number(random, 0);
                if value.contains(&name) {
                    return value;
                }
                return format!("({name} := {value}; {})", inner.number(random, depth - 1));
            }
            _ => random.pick(&OPERATIONS).to_owned(),
        };
        match depth {
            0 => pattern.replace('$', random.pick(&["1", "2", "d2"])),
            _ => self.fill(random, &pattern, depth - 1),
        }
    }
}

const TABLE_USES: &[&str] = &[
    "¤()",
    "¤($)",
    "¤(plus -> 1)",
    "¤(at -> $)",
    "¤(except -> 2)",
    "¤($, where -> { # <> 1 })",
    "¤(where -> { # < 3 })",
    "sum(draw(¤, 2))",
];

/// Each definition, in which `¤` is its name and `§` a number that may use `n`, and how it can be used.
const DEFINITIONS: [(&str, &[&str]); 16] = [
    ("¤ := $", &["¤", "¤", "roll(¤)"]),
    ("¤ := d3", &["¤", "¤", "roll(¤)", "dice:max(¤)"]),
    ("¤ := {a: $, b: $}", &["¤.a", "¤.b", "roll(¤.a)"]),
    ("¤ := [$, $]", &["¤[1]", "¤[2]", "¤[d2]"]),
    ("¤ := (n := $; { § })", &["¤()", "¤()", "roll(¤)"]),
    ("¤() :> $", &["¤()", "¤()", "sum(times(2, ¤))"]),
    ("¤(n) :> §", &["¤($)", "¤(d2)", "¤(_)($)"]),
    ("¤(n = $) :> §", &["¤()", "¤($)"]),
    ("¤(n) :> {a: n, b: §}", &["¤($).a", "¤($).b", "{ #.a - #.b }(¤($))"]),
    ("¤(k, n) :> ( (k = 0) : n ( ) : ¤(k - 1, §) )", &["¤(2, $)", "¤(d2, 1)"]),
    ("table ¤(n = $) :> ( (§) : § (1) : 2 (0.5) : § )", TABLE_USES),
    ("table ¤(n = $) on d2 + n :> ( (..1) : § (2) : 1 ( ) : § )", TABLE_USES),
    ("table ¤(n = $) :> ( (7) : § (1) : ¤(n) (1) : 2 )", TABLE_USES),
    ("table ¤(n = $) on d4 :> ( (1..2) : § (3) : 2 (4) : max(¤(except -> 4), n) )", TABLE_USES),
    ("¤(n) :> ( (d4 = 1) : min(3, 1 + ¤(n)) ( ) : § )", &["¤($)", "¤(d2)"]),
    ("table ¤(n = $) :> <(§), 2, (§)>", TABLE_USES),
];

pub fn program(random: &mut Random) -> Program {
    let (mut scope, mut definitions) = (Scope(Vec::new()), String::new());
    for name in ["first", "second", "third", "fourth"].iter().take(1 + random.below(4)) {
        let (pattern, uses) = random.pick(&DEFINITIONS);
        let depth = random.below(2);
        let outer = scope.fill(random, pattern, depth).replace('¤', name);
        let inner = scope.with(&["n", "n", "n", "roll(n)"]);
        let piece = |letter: char| if letter == '§' { inner.number(random, 1) } else { letter.to_string() };
        definitions += &(outer.chars().map(piece).collect::<String>() + ";\n");
        scope.0.extend((0..3).map(|_| random.pick(uses).replace('¤', name)));
    }
    let items = random.several(1, 3, ", ", |random| {
        let pattern = random.pick(&scope.0);
        scope.fill(random, &pattern, 0)
    });
    Program { definitions, expression: format!("<{items},>") }
}
