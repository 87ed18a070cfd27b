//! The prose under a heading, as a game shows it. Its holes are read as those of a page to be filled are.

use super::runs::Setting;
use super::{Page, Section};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::printed::Stretch;
use crate::source::{SourceFile, nfc, slug};

impl Page {
    /// `file` is what it was read from.
    pub fn passage(&self, file: &SourceFile, heading: &str) -> Result<Vec<Stretch>, Diagnostic> {
        let section = self.section(file, heading)?;
        let found = self.prose(file, section);
        if found.is_empty() {
            let error =
                Diagnostic::error(format!("there is no prose under the heading `{}`", excerpt(heading)));
            return Err(error
                .related(file.span(section.heading.clone()), "it is here")
                .hint("a passage ends at the next heading, and leaves out code and tables"));
        }
        Ok(found)
    }

    pub fn prose(&self, file: &SourceFile, section: &Section) -> Vec<Stretch> {
        let runs = self.runs(file, section.body.clone(), &|_| false).into_iter();
        let prose = runs.filter(|run| matches!(run.setting, Setting::Paragraph | Setting::Item));
        let mut found: Vec<Stretch> =
            prose.map(|run| Stretch { words: self.words(run.bytes), lead: run.lead }).collect();
        found.retain(|stretch| !stretch.words.is_blank());
        found
            .iter_mut()
            .take(1)
            .for_each(|first| first.lead = first.lead.trim_start_matches('\n').to_owned());
        found
    }

    fn section(&self, file: &SourceFile, wanted: &str) -> Result<&Section, Diagnostic> {
        let (exact, loose) = (nfc(wanted), slug(wanted));
        let mut found: Vec<&Section> =
            self.sections.iter().filter(|section| section.title == exact).collect();
        if found.is_empty() && !loose.is_empty() {
            found.extend(self.sections.iter().filter(|section| slug(&section.title) == loose));
        }
        match found[..] {
            [only] => Ok(only),
            [] => Err(Diagnostic::error(format!("`{}` has no heading `{}`", file.name, excerpt(wanted)))
                .code(Code::UnknownName)
                .hint("give a heading's words, without its `#`")
                .did_you_mean(wanted, self.sections.iter().map(|section| section.title.as_str()))),
            [first, second, ..] => {
                Err(Diagnostic::error(format!("several headings are `{}`", excerpt(wanted)))
                    .code(Code::AmbiguousName)
                    .related(file.span(first.heading.clone()), "one")
                    .related(file.span(second.heading.clone()), "another")
                    .hint("give each passage a heading of its own"))
            }
        }
    }
}
