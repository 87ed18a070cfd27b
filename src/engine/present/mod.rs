//! What every front shows, and how it reads an argument typed as text, so that they all agree.
//!
//! ```
//! use tablescript::present::{argument, percent};
//!
//! assert_eq!(percent(1.0 / 6.0), "16.67%");
//! assert_eq!([argument("7"), argument("007")], ["7", r#""007""#]);
//! ```

mod bar_chart;
mod binding;
mod chance;
mod chart;
mod labels;
mod line_chart;
mod marks;
mod slider;
mod svg;
mod sweep;
mod text;
mod wording;

pub use crate::formats::{csv_field, csv_line, csv_table};
pub use bar_chart::bar_chart;
pub use binding::is_expression;
pub use chance::*;
pub use chart::*;
pub use labels::row_labels;
pub use line_chart::{ChartOptions, line_chart};
pub use sweep::{Curve, Figure, Measure, Point, Series, Sweep};
pub use text::*;

use super::Value;
use super::editor::{self, Highlight};

/// The code for what was typed in a field or after `--arg`: a number, `true`, `false`, or else that very text.
/// Digits after a zero, as in `007` or the hex `0412`, are a label, and stay text.
pub fn argument(typed: &str) -> String {
    let word = typed.trim();
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    let is_padded = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let digits = if digits.starts_with('.') { format!("0{digits}") } else { digits.to_owned() };
    match word {
        "true" | "false" => word.to_owned(),
        _ if !is_padded && editor::highlight(&digits) == [(0..digits.len(), Highlight::Number)] => {
            format!("{}{digits}", if word.starts_with('-') { "-" } else { "" })
        }
        _ => format!("{:?}", Value::from(typed)),
    }
}
