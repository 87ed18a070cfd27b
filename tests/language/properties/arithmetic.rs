//! Arithmetic on machine integers agrees with exact fractions, above all where it overflows.

use super::{Random, holds};
use crate::support::enumerate::ratio;
use crate::support::world::World;
use dashu_ratio::RBig;

fn number(random: &mut Random) -> RBig {
    let near = (1i128 << random.pick(&[0, 1, 31, 32, 62, 63, 63, 64])) + random.pick(&[-1, 0, 1]);
    RBig::from(near * random.pick(&[1, -1])) / RBig::from(random.pick(&[1, 1, 1, 1, 3]))
}

fn exactly(left: &RBig, operator: &str, right: &RBig) -> Option<RBig> {
    let truth = |holds: bool| RBig::from(u8::from(holds));
    Some(match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "<" => truth(left < right),
        ">=" => truth(left >= right),
        "=" => truth(left == right),
        _ if right.is_zero() => return None,
        "/" => left / right,
        _ => left - right * RBig::from((left / right).floor()),
    })
}

#[test]
fn each_operator_is_exact_wherever_its_operands_come_from() {
    holds(1_500, |random| {
        let (left, right) = (number(random), number(random));
        let operator = random.pick(&["+", "-", "*", "/", "mod", "<", ">=", "="]);
        let [a, b] = [&left, &right].map(|number| {
            format!("({} / {})", number.numerator(), number.denominator()).replace(" / 1)", ")")
        });
        let expected = exactly(&left, operator, &right);
        let mut engine = World::default().engine();
        for entry in [
            format!("({a} {operator} {b}) + 0"),
            format!("f(a, b) :> a {operator} b; f({a}, {b}) + 0"),
            format!("f(a) :> a {operator} {b}; f({a}) + 0"),
            format!("f(n, a) :> ( (n = 0) : a + 0 ( ) : f(n - 1, a {operator} {b}) ); f(1, {a})"),
            format!("((d1 * {a}) {operator} {b}) + 0"),
        ] {
            let result = engine.eval(&entry).ok().flatten().and_then(|value| value.as_number());
            if result.as_ref().map(ratio) != expected {
                return Err(format!("{entry} gives {result:?}, not {expected:?}"));
            }
        }
        Ok(true)
    });
}
