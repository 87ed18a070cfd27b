//! `1..6` and `1..`.

use crate::diagnostic::Diagnostic;
use crate::number::Number;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: Number,
    pub high: Option<Number>,
}

impl Range {
    pub fn is_empty(&self) -> bool {
        self.high.as_ref().is_some_and(|high| *high < self.low)
    }

    /// `None` when the range is open.
    pub fn length(&self) -> Result<Option<Number>, Diagnostic> {
        let Some(high) = &self.high else { return Ok(None) };
        Ok(Some(high.sub(&self.low)?.floor().add(&Number::ONE)?.max(Number::ZERO)))
    }

    /// Whether `number` lies between the ends, so that 6.5 is in `6..18`.
    pub fn spans(&self, number: &Number) -> bool {
        self.low <= *number && self.high.as_ref().is_none_or(|high| number <= high)
    }

    pub fn skip(&self, count: &Number) -> Result<Range, Diagnostic> {
        Ok(Range { low: self.low.add(count)?, high: self.high.clone() })
    }
}
