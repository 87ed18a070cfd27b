//! Text put together in lists and broken into lines.

use unicode_width::UnicodeWidthStr;

/// Three or more items take the serial comma.
pub fn join_list(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [first, second] => format!("{first} {conjunction} {second}"),
        [most @ .., last] => format!("{}, {conjunction} {last}", most.join(", ")),
    }
}

const SPACES: [char; 2] = [' ', '\t'];

fn wrap_line(line: &str, width: usize, result: &mut String) {
    const TAB_STOP: usize = 8;
    let mut column: usize = 0;
    let mut rest: &str = line;
    while !rest.is_empty() {
        let (gap, after_gap) = rest.split_at(rest.len() - rest.trim_start_matches(SPACES).len());
        let (word, after_word) = after_gap.split_at(after_gap.find(SPACES).unwrap_or(after_gap.len()));
        let start: usize = gap.bytes().fold(column, |column, space| match space {
            b'\t' => (column + 1).next_multiple_of(TAB_STOP),
            _ => column + 1,
        });
        if start + word.width() <= width || (column == 0 && !word.is_empty()) {
            result.push_str(gap);
            column = start + word.width();
        } else if !word.is_empty() {
            result.push('\n');
            column = word.width();
        }
        result.push_str(word);
        rest = after_word;
    }
}

/// Breaks lines at spaces to fit `width` columns. A longer word stays whole, on a line of its own.
pub fn wrap(text: &str, width: usize) -> String {
    let mut result: String = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let content: &str = line.trim_end_matches(['\r', '\n']);
        wrap_line(content, width, &mut result);
        result.push_str(&line[content.len()..]);
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_take_the_serial_comma() {
        let items: [String; 3] = ["a", "b", "c"].map(String::from);
        for (count, expected) in ["", "a", "a or b", "a, b, or c"].into_iter().enumerate() {
            assert_eq!(join_list(&items[..count], "or"), expected);
        }
    }

    #[test]
    fn lines_fit_the_display_width() {
        let cases: [(&str, usize, &str); 6] = [
            ("one two three", 7, "one two\nthree"),
            ("a b\r\n\n  c  d e\n", 6, "a b\r\n\n  c  d\ne\n"),
            ("a portcullis b", 4, "a\nportcullis\nb"),
            ("龍龍 龍龍", 8, "龍龍\n龍龍"),
            ("10\u{a0}gp each  ", 4, "10\u{a0}gp\neach"),
            ("a b", 0, "a\nb"),
        ];
        for (text, width, expected) in cases {
            assert_eq!(wrap(text, width), expected);
        }
    }
}
