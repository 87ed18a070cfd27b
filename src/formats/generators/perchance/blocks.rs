//! What is in square brackets, as code.

use super::expression::{Expr, is_foreign};
use super::outline::{Id, Kind, ROOT};
use super::runtime::{Entry, PICKED, fact, helper};
use super::template::Part;
use super::translate::{Translator, bare_name, or_error, plain_words};
use super::{Fault, Reading};
use crate::diagnostic::excerpt;
use crate::formats::generators::code::{self, either, recall, remember, vector};

/// As much as is known of a value before anything is rolled. Each string is code.
pub enum Value {
    Node(Id),
    /// A list as its own lines see it, without its `$output`.
    Bare(Id),
    /// What `name = [block]` gives.
    Held(Id),
    /// A quoted text whose choices are made afresh whenever it is shown.
    Unsettled(String),
    Text(String),
    Number(String),
    Truth(String),
    Any(String),
    /// A sub-list that is not there.
    Missing(Fault),
}

impl Translator<'_> {
    /// Code for the text that a block gives.
    pub fn block(&mut self, expr: &Expr, source: &str) -> Reading<String> {
        if matches!(expr, Expr::Either(_) | Expr::Sequence(..)) {
            return self.said(expr, source);
        }
        match self.value(expr, source)? {
            Value::Missing(fault) => Err(fault),
            value => Ok(self.text(value, source)),
        }
    }

    /// A list in a branch is rolled there, so it needs no number.
    fn said(&mut self, expr: &Expr, source: &str) -> Reading<String> {
        match expr {
            Expr::Either(parts) => {
                let test = self.test(&parts[0], source)?;
                Ok(either(&test, &self.said(&parts[1], source)?, &self.said(&parts[2], source)?))
            }
            Expr::Sequence(earlier, last) => {
                Ok(format!("({}{})", self.steps(earlier, source)?, self.said(last, source)?))
            }
            _ => self.value(expr, source).map(|value| self.text(value, source)),
        }
    }

    /// The value of `name = [block]`, in a vector of its own.
    pub fn held(&mut self, expr: &Expr, source: &str) -> Reading<String> {
        Ok(vector([match self.value(expr, source)? {
            Value::Unsettled(text) => text,
            value => self.any(value),
        }]))
    }

    fn steps(&mut self, steps: &[Expr], source: &str) -> Reading<String> {
        let step =
            |(index, step): (usize, &Expr)| Ok(format!("_step{index} := {}; ", self.code(step, source)?));
        steps.iter().enumerate().map(step).collect()
    }

    fn text(&mut self, value: Value, source: &str) -> String {
        let value = match value {
            Value::Text(text) | Value::Unsettled(text) => return text,
            Value::Node(id) | Value::Held(id) if let Some(rolled) = self.rolled(id) => return rolled,
            Value::Node(id) if let Some(words) = plain_words(&self.lines[id]) => return code::text(words),
            Value::Bare(id) if !self.outline.nodes[id].items.is_empty() => {
                return format!("core:text({}())", bare_name(id));
            }
            value => self.any(value),
        };
        let failure = format!(
            "`[{source}]` gives nothing: something in it is not set or not there, or has run out of items"
        );
        or_error(&helper("show", &[&value]), &failure)
    }

    /// Code for the value itself.
    pub fn any(&mut self, value: Value) -> String {
        match value {
            Value::Node(id) => format!("({{node: {}}})", self.numbers.of(id, self.outline)),
            Value::Bare(id) => format!("({{node: {}}})", self.numbers.of_bare(id, self.outline)),
            Value::Held(id) => format!("{}[1]", fact("held", &self.numbers.of(id, self.outline).to_string())),
            Value::Unsettled(text) => {
                format!("({{node: {}}})", self.numbers.add(Entry::Quoted(self.here, text)))
            }
            Value::Text(code) | Value::Number(code) | Value::Truth(code) | Value::Any(code) => code,
            Value::Missing(_) => "()".to_owned(),
        }
    }

    pub fn number(&mut self, value: Value) -> String {
        match value {
            Value::Number(code) => code,
            Value::Truth(code) => format!("(({code}) + 0)"),
            value => helper("number", &[&self.any(value)]),
        }
    }

    fn code(&mut self, expr: &Expr, source: &str) -> Reading<String> {
        self.value(expr, source).map(|value| self.any(value))
    }

    fn test(&mut self, expr: &Expr, source: &str) -> Reading<String> {
        Ok(match self.value(expr, source)? {
            Value::Truth(code) => code,
            value => helper("holds", &[&self.any(value)]),
        })
    }

    pub fn value(&mut self, expr: &Expr, source: &str) -> Reading<Value> {
        Ok(match expr {
            Expr::Number(number) => Value::Number(format!("({number})")),
            Expr::Truth(truth) => Value::Truth(truth.to_string()),
            Expr::Nothing => Value::Any("()".to_owned()),
            Expr::Words(parts) if parts.iter().all(|part| matches!(part, Part::Text(_) | Part::Break)) => {
                Value::Text(self.sentence(parts)?)
            }
            Expr::Words(parts) => Value::Unsettled(format!("core:text({})", self.sentence(parts)?)),
            Expr::This => match self.outline.nodes[self.here].parent {
                ROOT => return Err(Fault::javascript(source)),
                list if self.outline.output(list).is_some() => Value::Bare(list),
                list => Value::Node(list),
            },
            Expr::Name(name) => self.variable(name, source)?,
            Expr::Field(owner, name) => {
                let owner = self.value(owner, source)?;
                self.field(owner, name, source)?
            }
            Expr::Index(owner, key) => {
                let (owner, key) = (self.code(owner, source)?, self.code(key, source)?);
                Value::Any(helper("field", &[&owner, &helper("show", &[&key])]))
            }
            Expr::Call(callee, arguments) => self.call(callee, arguments, source)?,
            Expr::Not(inner) => Value::Truth(format!("(not ({}))", self.test(inner, source)?)),
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.value(left, source)?, self.value(right, source)?);
                self.binary(operator, left, right)
            }
            Expr::Either(parts) => {
                let test = self.test(&parts[0], source)?;
                Value::Any(either(&test, &self.code(&parts[1], source)?, &self.code(&parts[2], source)?))
            }
            Expr::Set(target, value) => {
                let key = match &**target {
                    Expr::Field(owner, name) => vector([self.code(owner, source)?, code::text(name)]),
                    Expr::Name(name) => code::text(name),
                    _ => return Err(Fault::javascript(source)),
                };
                let (value, keeping) = (self.code(value, source)?, remember("_key", "_new"));
                Value::Any(format!("(_key := {key}; _new := {value}; _done := {keeping}; _new)"))
            }
            Expr::Sequence(earlier, last) => {
                Value::Any(format!("({}{})", self.steps(earlier, source)?, self.code(last, source)?))
            }
        })
    }

    /// A name that some block sets means its list only until then.
    fn variable(&mut self, name: &str, source: &str) -> Reading<Value> {
        match (self.outline.child(ROOT, name), self.habits.set_names.contains(name)) {
            (Some(id), false) => self.named(id),
            (Some(id), true) => {
                let first = self.named(id).map_or("()".to_owned(), |first| self.any(first));
                Ok(Value::Any(recall_or_else(&code::text(name), &first)))
            }
            (None, true) => Ok(Value::Any(recall(&code::text(name), "()"))),
            (None, false) if is_foreign(name) => Err(Fault::javascript(source)),
            (None, false) => Err(Fault::new(
                format!("this file has no list or variable called `{}`", excerpt(name)),
                "check its spelling and capitals; if the generator's web page sets it, give it a line of its own, as in `size = 3`",
            )),
        }
    }

    fn field(&mut self, owner: Value, name: &str, source: &str) -> Reading<Value> {
        let known = if let Value::Node(id) | Value::Bare(id) = owner { Some(id) } else { None };
        let is_value = known.is_some_and(|id| matches!(self.outline.nodes[id].kind, Kind::Value(_)));
        let change = match name {
            "upperCase" if self.habits.has_loose_article => "_before-article()(strings:upper)",
            "sentenceCase" if self.habits.has_loose_article => "_before-article()(_sentences())",
            "upperCase" => "strings:upper",
            "lowerCase" => "strings:lower",
            "titleCase" => "_title()",
            "sentenceCase" => "_sentences()",
            "pluralForm" => "strings:plural",
            "singularForm" | "pastTense" | "presentTense" | "futureTense" | "negativeForm" => {
                let change = format!("_sure()(_{name}(), \"{name}\")");
                return Ok(self.changed(owner, &change, source));
            }
            "selectOne" if is_value => return self.field(owner, "evaluateItem", source),
            // The name makes it a part that can be rerolled.
            "selectOne" if let Some(list) = known.and_then(|id| self.names[id].clone()) => {
                let picking = code::part(&list, &helper("picking", &[&self.any(owner)]));
                return Ok(Value::Any(format!("(_label := {picking}; {})", recall(PICKED, "()"))));
            }
            "evaluateItem" if known.is_some() => {
                return Ok(Value::Any(helper("value", &[&self.text(owner, source)])));
            }
            "getSelf" => return Ok(owner),
            "getLength" if let Some(id) = known => {
                return Ok(Value::Number(self.outline.nodes[id].items.len().to_string()));
            }
            "getParent" if let Some(id) = known => {
                let parent = Some(self.outline.nodes[id].parent).filter(|&parent| parent != ROOT);
                return parent.map(Value::Node).ok_or_else(|| Fault::javascript(source));
            }
            "selectOne" | "selectAll" | "evaluateItem" | "consumableList" | "getLength" | "getName"
            | "getOdds" | "getParent" | "sumItems" => {
                return Ok(Value::Any(helper(name, &[&self.any(owner)])));
            }
            "createClone" | "getRawListText" | "getPropertyKeys" | "getPropertyNames" | "getChildNames"
            | "getFunctionNames" | "getAllKeys" => return Err(Fault::javascript(source)),
            _ => return self.property(owner, known, name),
        };
        Ok(self.changed(owner, change, source))
    }

    /// `change` is code for a function from one text to another.
    fn changed(&mut self, owner: Value, change: &str, source: &str) -> Value {
        match owner {
            Value::Any(_) | Value::Held(_) => Value::Any(helper("changed", &[&self.any(owner), change])),
            _ => Value::Text(format!("{change}({})", self.text(owner, source))),
        }
    }

    fn property(&mut self, owner: Value, known: Option<Id>, name: &str) -> Reading<Value> {
        let Some(id) = known.filter(|_| !self.habits.set_fields.contains(name)) else {
            return Ok(Value::Any(helper("field", &[&self.any(owner), &code::text(name)])));
        };
        let missing = || {
            let message =
                format!("`{}` has nothing called `{}`", excerpt(self.outline.nodes[id].name), excerpt(name));
            Value::Missing(Fault::new(message, "check its spelling, capitals and indent"))
        };
        self.outline.child(id, name).map_or_else(|| Ok(missing()), |child| self.named(child))
    }

    fn call(&mut self, callee: &Expr, arguments: &[Expr], source: &str) -> Reading<Value> {
        let Expr::Field(owner, method) = callee else {
            let is_own = matches!(callee, Expr::Name(name) if self.outline.child(ROOT, name).is_some());
            return Err(self
                .value(callee, source)
                .err()
                .filter(|_| is_own)
                .unwrap_or_else(|| Fault::javascript(source)));
        };
        let owner = self.value(owner, source)?;
        Ok(Value::Any(match (&**method, arguments) {
            ("selectMany" | "selectUnique", [_, ..]) => {
                let (list, count) = (self.any(owner), self.count(arguments, source)?);
                let list = if method == "selectUnique" { helper("consumableList", &[&list]) } else { list };
                helper("many", &[&list, &count])
            }
            ("joinItems", []) => helper("joinItems", &[&self.any(owner), "\"\""]),
            ("joinItems", [between]) => {
                helper("joinItems", &[&self.any(owner), &self.code(between, source)?])
            }
            _ => return Err(Fault::javascript(source)),
        }))
    }

    /// One number, the least and the most, or several to choose from.
    fn count(&mut self, arguments: &[Expr], source: &str) -> Reading<String> {
        let failure = format!("`[{source}]` needs a number of items");
        let number = |argument: &Expr| {
            let number = self.value(argument, source).map(|value| self.number(value))?;
            Ok(format!("math:max(0, math:ceil({}))", or_error(&number, &failure)))
        };
        let numbers = arguments.iter().map(number).collect::<Reading<Vec<String>>>()?;
        Ok(match &numbers[..] {
            [only] => only.clone(),
            [_, _] => format!("math:random(streams:sort({}))", vector(numbers)),
            _ => code::one_of(numbers),
        })
    }

    fn binary(&mut self, operator: &str, left: Value, right: Value) -> Value {
        if let "-" | "*" | "/" | "%" = operator {
            let (left, right) = (self.number(left), self.number(right));
            return Value::Number(match operator {
                "%" => helper("remainder", &[&left, &right]),
                // As a call, it has a place for its errors.
                _ => format!("((_x, _y) :> (_x {operator} _y))({left}, {right})"),
            });
        }
        let (left, right) = (self.any(left), self.any(right));
        let with_left = |yes: &str, no: &str| {
            format!("(_left := {left}; {})", either(&helper("holds", &["_left"]), yes, no))
        };
        let compared = |name: &str| {
            Value::Truth(format!("({} = {})", helper(name, &[&left, &right]), operator.starts_with('=')))
        };
        match operator {
            "||" => Value::Any(with_left("_left", &right)),
            "&&" => Value::Any(with_left(&right, "_left")),
            "+" => Value::Any(helper("plus", &[&left, &right])),
            "==" | "!=" => compared("alike"),
            "===" | "!==" => compared("same"),
            _ => {
                Value::Truth(helper("ordered", &[&left, &right, &format!("(_x, _y) :> (_x {operator} _y)")]))
            }
        }
    }
}

/// `otherwise` is worked out only if it is needed, since it may draw.
fn recall_or_else(key: &str, otherwise: &str) -> String {
    either(&format!("core:has?({}, {key})", crate::syntax::MEMORY), &recall(key, "()"), otherwise)
}
