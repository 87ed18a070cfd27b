//! Which names are trackers, and the trackers that no file defines: things, and the names that a book makes.

use super::names::{Meanings, Place};
use crate::code::{GlobalId, How, Name};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::printed::notation::typeable::typeable;
use crate::source::{SourceFile, Span, slug};
use crate::syntax::ast::{Expr, Kind};
use crate::syntax::{MEMORY, changes_in};
use crate::workspace::{Origin, Scope, UnitId, Workspace};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::{Rc, Weak};

type Mention = (UnitId, Weak<SourceFile>, Option<How>);

#[derive(Default)]
pub struct Trackers {
    /// Most rolls never ask, so a file is not searched until one does.
    pub unsearched: Vec<UnitId>,
    /// The files that change each name or, with no `How`, have it as a property.
    places: FxHashMap<Name, Vec<Mention>>,
    /// Those that entries have changed.
    typed: FxHashSet<Name>,
    things: FxHashMap<Name, GlobalId>,
    made: FxHashMap<Name, GlobalId>,
}

/// What the notes of one book share.
pub struct BookNames {
    pub units: Vec<UnitId>,
    /// Those that its sections make with `:=`.
    pub made: FxHashSet<Name>,
}

fn is_step(how: Option<How>) -> bool {
    how.is_some_and(|how| how != How::Set)
}

impl Workspace {
    fn search_for_trackers(&mut self) {
        while let Some(id) = self.trackers.unsearched.pop() {
            let Some(unit) = self.units.get(id.0) else { continue };
            let changes = changes_in(&unit.source.text).into_iter().map(|(name, how)| (name, Some(how)));
            let properties =
                unit.document.property_names(&unit.source).into_iter().map(|name| (name.into(), None));
            for (name, how) in changes.chain(properties) {
                let places = self.trackers.places.entry(name).or_default();
                places
                    .pop_if(|(last, source, same)| source.strong_count() == 0 || (*last, *same) == (id, how));
                if places.len() == places.capacity() {
                    places.retain(|(_, source, _)| source.strong_count() > 0);
                }
                places.push((id, Rc::downgrade(&unit.source), how));
            }
        }
    }

    /// The files that do to this name what `fits`.
    fn doers(&self, name: &str, fits: impl Fn(Option<How>) -> bool) -> impl Iterator<Item = UnitId> {
        let places = self.trackers.places.get(name).into_iter().flatten();
        let live = places.filter(move |(id, source, how)| {
            let is_same = |unit: &&crate::workspace::Unit| Rc::as_ptr(&unit.source) == source.as_ptr();
            let unit = self.units.get(id.0).filter(is_same);
            fits(*how) && unit.is_some_and(|unit| unit.file.is_none() || self.is_current(*id))
        });
        live.map(|(id, ..)| *id)
    }

    fn is_done_to(&mut self, name: &str, fits: impl Fn(Option<How>) -> bool) -> bool {
        self.search_for_trackers();
        self.doers(name, fits).next().is_some()
    }

    pub fn is_changed(&mut self, name: &str) -> bool {
        name == MEMORY || self.trackers.typed.contains(name) || self.is_done_to(name, |how| how.is_some())
    }

    pub fn is_changed_by_a_file(&mut self, name: &str) -> bool {
        self.is_done_to(name, |how| how.is_some())
    }

    /// The files that add to a tracker or take from it, in order.
    pub fn units_that_step(&mut self) -> Vec<UnitId> {
        self.search_for_trackers();
        let doers: FxHashSet<UnitId> =
            self.trackers.places.keys().flat_map(|name| self.doers(name, is_step)).collect();
        self.units_within_reach().into_iter().filter(|unit| doers.contains(unit)).collect()
    }

    /// What a name in a table's header stands for when the table is given nothing.
    pub fn header_value(&mut self, scope: Scope, name: &str) -> Option<GlobalId> {
        let place = Place { scope, inner: &[], is_script: false };
        let mut meanings = self.meanings(place, name);
        meanings.retain(|id| id.library_entry().is_none() && self.global(*id).is_value());
        if let [only] = self.or_tracker(place, name, meanings, false)[..] { Some(only) } else { None }
    }

    pub fn is_stepped(&mut self, name: &str) -> bool {
        self.trackers.typed.contains(name) || self.is_done_to(name, is_step)
    }

    fn book_at(&self, scope: Scope) -> Option<&Rc<BookNames>> {
        if let Scope::Unit(unit) = scope { self.unit(unit).book.as_ref() } else { None }
    }

    fn are_values(&self, meanings: &Meanings) -> bool {
        let is_value = |id: &GlobalId| id.library_entry().is_none() && self.global(*id).is_value();
        !meanings.is_empty() && meanings.iter().all(is_value)
    }

    /// What a name means where it is not called. `is_sure` is whether it must mean something.
    pub(in crate::workspace) fn or_tracker(
        &mut self,
        place: Place<'_>,
        name: &str,
        others: Meanings,
        is_sure: bool,
    ) -> Meanings {
        if name == MEMORY && others.is_empty() {
            return [self.memory()].into();
        }
        let others = self.or_property(place, name, others);
        let is_made = self.book_at(place.scope).is_some_and(|book| book.made.contains(name));
        let yields = match others.first() {
            _ if place.scope == Scope::Library => false,
            None => true,
            Some(id) if id.library_entry().is_some() => {
                is_made || (!place.is_script && self.is_changed(name))
            }
            Some(&id) => self.is_section(id),
        };
        if !yields {
            return others;
        }
        // A heading yields only to the properties of its own page, and of those that were asked for by name.
        let is_sure = is_sure && (others.is_empty() || place.scope == Scope::Session);
        let found = self.loose_tracker(place.scope, name, is_sure);
        if found.is_empty() { others } else { found }
    }

    /// A property of another page, a thing, or a name that the book makes.
    fn loose_tracker(&mut self, scope: Scope, name: &str, is_sure: bool) -> Meanings {
        let properties = self.properties_named(scope, name, is_sure);
        match name {
            _ if !properties.is_empty() => properties,
            _ if self.is_done_to(name, |how| matches!(how, Some(How::Gain | How::Lose))) => {
                [self.thing(name)].into()
            }
            _ if self.book_at(scope).is_some_and(|book| book.made.contains(name)) => [self.made(name)].into(),
            _ => self
                .trackers
                .things
                .get(name)
                .copied()
                .filter(|_| self.trackers.typed.contains(name))
                .into_iter()
                .collect(),
        }
    }

    /// Those of a book come first, then those of the pages that were named, and then any in a folder.
    pub fn properties_named(&mut self, scope: Scope, name: &str, searches_folders: bool) -> Meanings {
        self.search_for_trackers();
        let (book, is_loaded) = (self.book_at(scope), self.is_loaded(scope));
        let distance = |unit: UnitId| match unit {
            _ if let Some(at) = book.and_then(|book| book.units.iter().position(|&own| own == unit)) => {
                Some(at.min(1))
            }
            _ if !is_loaded(unit) => None,
            _ if self.is_named(unit) => Some(2),
            _ => searches_folders.then_some(3),
        };
        let holders = self.doers(name, |how| how.is_none()).filter_map(|unit| Some((distance(unit)?, unit)));
        let mut holders: Vec<(usize, UnitId)> = holders.collect();
        drop(is_loaded);
        holders.sort_by_key(|(distance, unit)| (*distance, unit.0));
        let mut found = Meanings::new();
        for equals in holders.chunk_by(|left, right| left.0 == right.0) {
            for &(_, unit) in equals.iter().take(if found.is_empty() { 20 } else { 0 }) {
                self.declare_properties(unit);
                found.extend(self.properties(unit).filter(|&id| &*self.global(id).name == name));
            }
        }
        found
    }

    /// The properties of the pages that were named, and of those in a folder that have one which changes.
    pub fn properties_in_play(&mut self) -> Vec<GlobalId> {
        const ABOUT_THE_NOTE: [&str; 10] = [
            "tags",
            "tag",
            "aliases",
            "alias",
            "cssclass",
            "cssclasses",
            "title",
            "created",
            "modified",
            "publish",
        ];
        self.search_for_trackers();
        let names = self.trackers.places.keys().filter(|name| {
            self.trackers.typed.contains(*name)
                || self.session.typed.contains_key(*name)
                || self.doers(name, is_step).next().is_some()
        });
        let sheets: FxHashSet<UnitId> =
            names.flat_map(|name| self.doers(name, |how| how.is_none())).collect();
        let is_sheet = |unit: &UnitId| sheets.contains(unit) || self.is_named(*unit);
        let units: Vec<UnitId> = self.units_within_reach().into_iter().filter(is_sheet).collect();
        units.iter().for_each(|&unit| self.declare_properties(unit));
        let all = units.into_iter().flat_map(|unit| self.properties(unit));
        all.filter(|&id| !ABOUT_THE_NOTE.contains(&&*self.global(id).name)).collect()
    }

    pub fn thing(&mut self, name: &str) -> GlobalId {
        if let Some(&known) = self.trackers.things.get(name) {
            return known;
        }
        let source = self.add_source("", String::new()).expect("an empty text fits");
        let id = self.add_loose(name, Origin::code(Expr::new(Kind::Bool(false), Span::NONE), &source));
        *self.trackers.things.entry(name.into()).or_insert(id)
    }

    fn made(&mut self, name: &str) -> GlobalId {
        if let Some(&known) = self.trackers.made.get(name) {
            return known;
        }
        let unset = Diagnostic::error(format!("`{name}` is used before it is set"))
            .code(Code::Unset)
            .hint(format!("set it on every way here, or start it at the top of the page, as in `{name}: 0`"));
        let id = self.add_loose(name, Origin::Broken(unset));
        *self.trackers.made.entry(name.into()).or_insert(id)
    }

    /// Like a name that a book makes, it is not kept after an entry.
    pub(in crate::workspace) fn memory(&mut self) -> GlobalId {
        if let Some(&known) = self.trackers.made.get(MEMORY) {
            return known;
        }
        let source = self.add_source("", String::new()).expect("an empty text fits");
        let callee = Box::new(Expr::new(Kind::Name("core:dictionary".into()), Span::NONE));
        let id = self
            .add_loose(MEMORY, Origin::code(Expr::new(Kind::Call(callee, Vec::new()), Span::NONE), &source));
        *self.trackers.made.entry(MEMORY.into()).or_insert(id)
    }

    fn add_loose(&mut self, name: &str, origin: Origin) -> GlobalId {
        let id = self.add_global(name.into(), Span::NONE, Scope::Session, origin);
        self.global_mut(id).is_typed = false;
        id
    }

    /// Whether it is a name that lasts only while a book is played.
    pub fn is_made(&self, id: GlobalId) -> bool {
        self.trackers.made.get(&self.global(id).name) == Some(&id)
    }

    /// `{HP -= 1}` changes the property `hp`, unless something is called exactly `HP`.
    pub(in crate::workspace) fn tracker_spelling(&self, place: Place<'_>, name: &str, how: How) -> String {
        let is_made = self.book_at(place.scope).is_some_and(|book| book.made.contains(name));
        let is_exact =
            how == How::Set || is_made || name.contains(':') || self.are_values(&self.meanings(place, name));
        if is_exact { name.to_owned() } else { typeable(slug(name)) }
    }

    /// What a change is made to. It is empty if there is no such tracker.
    pub(in crate::workspace) fn changed_by(
        &mut self,
        place: Place<'_>,
        name: &str,
        how: How,
        is_in_book: bool,
    ) -> Meanings {
        let meanings = self.meanings(place, name);
        if name == MEMORY && meanings.is_empty() {
            return [self.memory()].into();
        }
        let near = self.or_property(place, name, meanings);
        if how != How::Set && place.scope == Scope::Session && self.trackers.typed.insert(name.into()) {
            self.history.for_memory.get_or_insert_default();
        }
        let is_stepped = how != How::Set || self.is_stepped(name);
        if self.are_values(&near) {
            let global = self.global(near[0]);
            let is_count = matches!(&global.origin, Origin::Code { expr, .. } if matches!(expr.kind, Kind::Number(_) | Kind::Bool(_)));
            // A generator's `{host := …}` is not meant for the `host` that someone has kept.
            let is_meant = is_stepped
                || is_in_book
                || is_count
                || global.scope == place.scope
                || self.is_done_to(name, |how| how.is_none()) && self.global(near[0]).is_typed;
            return if is_meant { near } else { Meanings::new() };
        }
        let found = if is_stepped || is_in_book {
            self.loose_tracker(place.scope, name, is_stepped)
        } else {
            Meanings::new()
        };
        match how {
            How::Gain | How::Lose if found.is_empty() => [self.thing(name)].into(),
            How::Set if !is_in_book && found.iter().any(|&id| self.is_made(id)) => Meanings::new(),
            _ => found,
        }
    }

    pub(in crate::workspace) fn no_tracker(&self, place: Place<'_>, name: &str, span: Span) -> Diagnostic {
        let start =
            match self.book_at(place.scope).is_some() || !place.is_script && place.scope != Scope::Session {
                true => format!(
                    "start it among the page's properties, as in `{name}: 0`, or `{name}: []` for a list"
                ),
                false => format!("start it with `{name} := 0`, or `{name} := <>` for a list"),
            };
        if self.meanings(place, name).iter().any(|id| id.library_entry().is_none()) {
            let error = Diagnostic::error(format!(
                "`{}` is rolled or called, so it cannot be changed",
                excerpt(name)
            ));
            return error.at(span).hint("give the tracker another name");
        }
        let error =
            Diagnostic::error(format!("there is no `{}` to change", excerpt(name))).code(Code::UnknownName);
        error.at(span).hint(start).did_you_mean(name, self.tracker_names(name))
    }

    /// Those that might be what `name` misspells.
    pub(super) fn tracker_names(&self, name: &str) -> Vec<&str> {
        const MOST_SEARCHED: usize = 2_000;
        let is_started = |how: Option<How>| matches!(how, None | Some(How::Gain));
        let started = self
            .trackers
            .places
            .keys()
            .take(MOST_SEARCHED)
            .filter(|known| self.doers(known, is_started).next().is_some());
        let all = started.chain(self.session.typed.keys()).map(|known| &**known);
        let mut names: Vec<&str> = all.filter(|known| *known != name).collect();
        names.sort_unstable();
        names
    }

    /// See `Outer::tested`.
    pub(in crate::workspace) fn tested(
        &mut self,
        place: Place<'_>,
        name: &str,
        span: Span,
    ) -> Option<(GlobalId, Option<Diagnostic>)> {
        let (spelt, meanings) = (self.tracker_spelling(place, name, How::Gain), self.meanings(place, name));
        let is_gained =
            self.trackers.typed.contains(&*spelt) || self.is_done_to(&spelt, |how| how == Some(How::Gain));
        let is_code = |id: &GlobalId| id.library_entry().is_none() && !self.gives_way(*id);
        if name.contains(':') || self.are_values(&meanings) || (meanings.iter().any(is_code) && !is_gained) {
            return None;
        }
        let meanings = self.meanings(place, &spelt);
        let mut found = self.or_property(place, &spelt, meanings);
        if !self.are_values(&found) {
            found = self.loose_tracker(place.scope, &spelt, !is_gained);
        }
        let id = match found[..] {
            [] => self.thing(&spelt),
            [only] => only,
            _ => return None,
        };
        let is_idle = self.trackers.things.get(&*spelt) == Some(&id)
            && !is_gained
            && !self.is_done_to(&spelt, |how| how == Some(How::Set));
        let doubt = is_idle.then(|| {
            Diagnostic::warning(Code::NeverGained, format!("`{spelt}` is tested, but nothing gains it"))
                .at(span)
                .hint(format!("write `{{gain {}}}` where it is found", spelt.replace('-', " ")))
                .did_you_mean(&spelt, self.tracker_names(&spelt))
        });
        Some((id, doubt))
    }
}
