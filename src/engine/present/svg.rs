//! What every chart is drawn with.

use super::text::visible;

pub const WIDTH: f64 = 760.0;
pub const LINE_HEIGHT: f64 = 18.0;
/// A generous guess, as the viewer chooses the font.
pub const LETTER_WIDTH: f64 = 7.2;

pub fn escaped(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn text(x: f64, y: f64, attributes: &str, words: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>\n", escaped(words))
}
