//! `--arg NAME=VALUE`, which needs no quotes in any shell.

use super::Subject;
use crate::cli::entry::binding;
use crate::cli::failure::{Failure, Outcome};
use std::path::PathBuf;
use std::str::FromStr;
use tablescript::Engine;
use tablescript::present::{self, excerpt};

#[derive(Clone)]
pub struct Named {
    name: String,
    /// The value, as code.
    code: String,
}

impl FromStr for Named {
    type Err = String;

    fn from_str(text: &str) -> Result<Named, String> {
        let (name, value) =
            binding(text).ok_or("it must be a name, `=` and a value, such as `terrain=swamp`")?;
        Ok(Named { name: name.to_owned(), code: present::argument(value) })
    }
}

impl Named {
    pub fn setting(&self, engine: &mut Engine) -> Outcome<(String, tablescript::Value)> {
        Ok((self.name.clone(), engine.eval(&self.code)?.expect("a literal has a value")))
    }
}

/// Calls each subject that is just the name of a table or function, and defines the names that any other uses.
pub fn apply(given: &[Named], subjects: &mut [Subject], engine: &mut Engine) -> Outcome {
    let mut used: Vec<&str> = Vec::new();
    for subject in subjects.iter_mut().filter(|_| !given.is_empty()) {
        let (title, named) = (subject.title(), |name: &str| given.iter().rfind(|named| named.name == name));
        let mut parameters = engine.parameters(&title);
        if parameters.is_empty() {
            let is_in_word = |letter: char| letter.is_alphanumeric() || "-_?".contains(letter);
            for Named { name, code } in title.split(|letter| !is_in_word(letter)).filter_map(named) {
                engine.eval(&format!("{name} := {code}"))?;
                used.push(name);
            }
            continue;
        }
        while parameters.pop_if(|last| last.is_optional && named(&last.name).is_none()).is_some() {}
        used.extend(parameters.iter().filter_map(|parameter| Some(named(&parameter.name)?.name.as_str())));
        let arguments = parameters.into_iter().map(|parameter| match named(&parameter.name) {
            Some(given) => given.code.clone(),
            None => parameter.default.unwrap_or(parameter.name),
        });
        *subject = Subject::Entry(format!("{title}({})", arguments.collect::<Vec<String>>().join(", ")));
    }
    let unused: Vec<&Named> = given.iter().filter(|named| !used.contains(&named.name.as_str())).collect();
    let pages: Vec<PathBuf> = if unused.is_empty() { Vec::new() } else { engine.files() };
    set_properties(&unused, &pages, engine)
}

pub fn set_properties(given: &[&Named], pages: &[PathBuf], engine: &mut Engine) -> Outcome {
    let mut used: Vec<String> = Vec::new();
    for page in pages.iter().filter(|_| !given.is_empty()) {
        used.extend(engine.properties(page)?);
    }
    for Named { name, code } in given.iter().filter(|named| used.contains(&named.name)) {
        engine.eval(&format!("{name} := {code}"))?;
    }
    match given.iter().find(|named| !used.contains(&named.name)) {
        Some(unused) => Err(Failure::usage(
            format!("nothing here takes `{}`", excerpt(&unused.name)),
            "name a table that has that parameter or a page that has that property, or use the name in an expression; `tablescript list` shows the parameters",
        )),
        None => Ok(()),
    }
}
