//! How far a slider must go to reach every number that a table tells apart.

use crate::code::{GlobalId, Name};
use crate::engine::Engine;
use crate::engine::editor::{self, Highlight};
use crate::printed::{Kind as Printed, PrintedTable};
use crate::syntax::ast::{Body, Expr, Kind, Row, Table};
use crate::workspace::Origin;
use rustc_hash::FxHashSet;

/// For a number that is only reckoned with.
const USUAL: (i64, i64) = (0, 20);
const FARTHEST: i64 = 1_000_000_000;

/// What is done with one argument.
#[derive(Default)]
struct Uses {
    /// The numbers at which the outcome may change.
    marks: Vec<i64>,
    is_reckoned_with: bool,
}

impl Engine {
    /// The ends of a slider for one of the [parameters](Engine::parameters) of `name`, counted from 0. They are read from
    /// the keys and comparisons that it meets. There are none unless it is used as a number.
    pub fn slider_ends(&mut self, name: &str, position: usize) -> Option<(i64, i64)> {
        let [id] = *self.rolled_by(name) else { return None };
        let (mut waiting, mut seen, mut uses) = (vec![(id, position)], FxHashSet::default(), Uses::default());
        while let Some((id, position)) = waiting.pop() {
            let signature = self.workspace.signature(id).unwrap_or_default();
            let Some(name) = signature.parameters.get(position).filter(|_| seen.insert((id, position)))
            else {
                continue;
            };
            match self.workspace.printed(id) {
                Some(table) => uses.in_print(table, name),
                None => waiting.extend(self.uses_in_code(id, name, &mut uses)),
            }
        }
        let ends = uses.marks.iter().min().zip(uses.marks.iter().max());
        let ends = ends.map(|(low, high)| (*low.max(&-FARTHEST), *high.min(&FARTHEST)));
        ends.filter(|(low, high)| low < high).or(uses.is_reckoned_with.then_some(USUAL))
    }

    /// Gives the parameters that it is handed on to.
    fn uses_in_code(&self, id: GlobalId, name: &Name, uses: &mut Uses) -> Vec<(GlobalId, usize)> {
        let (global, mut handed_on) = (self.workspace.global(id), Vec::new());
        let Origin::Code { expr, .. } = &global.origin else { return handed_on };
        let text = |expr: &Expr| self.workspace.sources.slice(expr.span);
        let look_up = |table: &Table, uses: &mut Uses| {
            if let Table::Weighted(rows) = table {
                let mut weights = rows.iter().flat_map(|row| &row.guards);
                uses.is_reckoned_with |=
                    weights.any(|own| matches!(&own.bare().kind, Kind::Name(own) if own == name));
            }
            let Table::Lookup(total, rows) = table else { return };
            for (place, total) in items(total).into_iter().enumerate().filter(|(_, own)| mentions(own, name))
            {
                let keys = rows.iter().flat_map(|row| &row.guards);
                let keys: Vec<&str> =
                    keys.filter_map(|key| items(key).get(place).map(|key| text(key))).collect();
                let mut ends: Vec<i64> = keys.iter().flat_map(|key| numbers(key)).collect();
                if rows.iter().any(|row: &Row| row.guards.is_empty()) {
                    ends.extend(ends.iter().max().map(|last| [0, last + 1]).into_iter().flatten());
                }
                ends.extend(keys.iter().any(|key| key.starts_with("..")).then_some(0));
                uses.looked_up(text(total), ends);
            }
        };
        expr.walk(&mut |expr| {
            match &expr.kind {
                Kind::Compare(..) if mentions(expr, name) => uses.compared(text(expr)),
                Kind::Binary(_, left, right) if mentions(expr, name) => match right.bare().kind {
                    Kind::Range(..) => uses.looked_up(text(left), numbers(text(right))),
                    Kind::Number(_) | Kind::Dice(_) => uses.is_reckoned_with = true,
                    _ => {
                        uses.is_reckoned_with |= matches!(left.kind, Kind::Number(_) | Kind::Dice(_))
                            && matches!(right.kind, Kind::Name(_))
                    }
                },
                Kind::Roll(table) => look_up(table, uses),
                Kind::Function(function) if let Body::Table(table) = &function.body => look_up(table, uses),
                Kind::Call(callee, arguments) if let Kind::Name(callee) = &callee.kind => {
                    let callee = self.workspace.meaning_at(global.scope, false, callee);
                    let given = arguments.iter().filter(|argument| argument.option.is_none()).enumerate();
                    let places = given.filter(|(_, argument)| mentions(&argument.value, name));
                    let callee = callee.filter(|id| id.library_entry().is_none());
                    handed_on.extend(places.filter_map(|(place, _)| Some((callee?, place))));
                }
                _ => {}
            }
            true
        });
        handed_on
    }
}

impl Uses {
    fn in_print(&mut self, table: &PrintedTable, name: &str) {
        match &table.kind {
            Printed::Dice(columns) | Printed::Joint(columns) => {
                for column in columns.iter().filter(|column| column.parameters.iter().any(|own| own == name))
                {
                    let ranges = column.keys.iter().flat_map(|keys| &keys.ranges);
                    let ends = ranges.flat_map(|range| [range.low.or(Some(0)), range.high]).flatten();
                    self.looked_up(&column.total, ends.map(|end| end.clamp(-FARTHEST, FARTHEST)).collect());
                }
            }
            Printed::Weighted { column, .. } => {
                let weights = table.rows.iter().map(|row| row.fields[*column].text());
                for weight in weights.filter(|weight| weight.contains(name) && !weight.contains('"')) {
                    let code = weight.trim_matches(['{', '}']);
                    self.is_reckoned_with = true;
                    if code.contains(['<', '>', '=']) || code.contains("..") {
                        self.compared(code);
                    }
                }
            }
            _ => {}
        }
    }

    /// Both sides of each number matter.
    fn compared(&mut self, code: &str) {
        let tests_sign = ["<0", ">=0"].iter().any(|test| code.replace(' ', "").contains(test));
        let beside = |number: i64| [0, if number < 0 || tests_sign { number - 1 } else { 0 }, number + 1];
        let marks: Vec<i64> = numbers(code).into_iter().flat_map(beside).collect();
        self.looked_up(if greatest_roll(code) > 0 { code } else { "" }, marks);
    }

    /// Dice and numbers in the total shift the keys, either way.
    fn looked_up(&mut self, total: &str, keys: Vec<i64>) {
        let Some((&low, &high)) = keys.iter().min().zip(keys.iter().max()) else { return };
        let (roll, constants) = (greatest_roll(total), numbers(total));
        let constant = constants.iter().map(|number| number.abs()).max().unwrap_or(0);
        let scale = if total.contains('/') || total.contains(" div ") { constant.max(1) } else { 1 };
        if roll > 0 {
            let far = (high.abs().max((low - roll).abs()) + constant).saturating_mul(scale);
            self.marks.extend([-far, far]);
        } else {
            self.marks.extend([low - constant, (high + constant).saturating_mul(scale)]);
        }
    }
}

/// What a call makes of it is not counted, since that may be a number where the argument is none.
fn mentions(expr: &Expr, name: &Name) -> bool {
    let mut is_there = false;
    expr.walk(&mut |expr| {
        is_there |= matches!(&expr.kind, Kind::Name(own) if own == name);
        !matches!(expr.kind, Kind::Call(..) | Kind::Field(..))
    });
    is_there
}

fn items(expr: &Expr) -> Vec<&Expr> {
    if let Kind::Vector(items) = &expr.bare().kind { items.iter().collect() } else { vec![expr] }
}

fn numbers(code: &str) -> Vec<i64> {
    let written = editor::highlight(code).into_iter().filter(|(_, kind)| *kind == Highlight::Number);
    let read = written.filter_map(|(bytes, _)| {
        let size = (code[bytes.clone()].parse::<f64>().ok()?.ceil() as i64).min(FARTHEST);
        Some(if code[..bytes.start].ends_with('-') { -size } else { size })
    });
    read.collect()
}

/// No less than the dice in this code can add up to, unless they explode.
fn greatest_roll(code: &str) -> i64 {
    let dice = editor::highlight(code).into_iter().filter(|(_, kind)| *kind == Highlight::Dice);
    let most = dice.map(|(bytes, _)| {
        let term = code[bytes].replace('%', "100");
        let sizes = term.split(|letter: char| !letter.is_ascii_digit()).filter_map(|size| size.parse().ok());
        sizes.take(2).fold(1, i64::saturating_mul).min(FARTHEST)
    });
    most.sum()
}
