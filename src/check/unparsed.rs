//! The names that code with a syntax error would have defined. Their uses are not further faults.

use crate::resolve::Program;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn names(program: &Program) -> FxHashSet<String> {
    let broken = program
        .problems
        .iter()
        .filter(|fault| matches!(fault.code, "syntax" | "unfinished" | "unclosed-fence"));
    let texts: FxHashMap<u32, &str> = broken
        .filter_map(|fault| program.sources.file(fault.span))
        .map(|file| (file.base(), file.text.as_str()))
        .collect();
    texts.values().flat_map(|text| text.lines()).filter_map(defined_name).map(str::to_owned).collect()
}

fn defined_name(line: &str) -> Option<&str> {
    let line: &str = line.trim_start_matches([' ', '\t', '>']);
    let head: &str = line.strip_prefix("table ").unwrap_or(line);
    head.split([' ', '(', ':']).next().filter(|_| head.contains(":=") || head.contains(":>"))
}
