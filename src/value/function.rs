//! Functions as values, and local names that wait to be evaluated.

use super::{Seed, Value};
use crate::code::{Function, Name};
use crate::stack;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Debug)]
pub struct Closure {
    pub code: Rc<Function>,
    pub captures: Box<[Value]>,
}

impl Drop for Closure {
    fn drop(&mut self) {
        stack::drop_nested(std::mem::take(&mut self.captures));
    }
}

/// The `name -> value` arguments of a call. Most calls have none.
#[derive(Clone, Debug, Default)]
pub struct Options(Option<Rc<Vec<(Name, Value)>>>);

impl Options {
    pub const NONE: &Options = &Options(None);

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Name, Value)> {
        self.0.iter().flat_map(|options| options.iter())
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(known, _)| &**known == name).map(|(_, value)| value)
    }

    pub fn set(&mut self, name: Name, value: Value) {
        let options = Rc::make_mut(self.0.get_or_insert_default());
        options.retain(|(known, _)| *known != name);
        options.push((name, value));
    }
}

#[derive(Debug)]
pub struct Derived {
    pub form: Form,
    /// The function, then what `form` adds to it.
    pub parts: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// The parts are the function, the arguments given, and the values of the named options.
    Partial { open: Box<[bool]>, open_ended: bool, options: Box<[Name]> },
    /// `f . g`
    Compose,
    /// `~p`
    Invert,
    /// `f @ g`
    MapPipeline,
    /// `p % g`
    FilterPipeline,
}

impl Derived {
    pub fn of(form: Form, parts: Vec<Value>) -> Value {
        Value::Derived(Rc::new(Derived { form, parts }))
    }
}

impl Drop for Derived {
    fn drop(&mut self) {
        stack::drop_nested(std::mem::take(&mut self.parts));
    }
}

#[derive(Debug)]
pub struct Deferred {
    pub code: Rc<Function>,
    pub binding: RefCell<Binding>,
}

#[derive(Clone, Debug, Default)]
pub enum Binding {
    Waiting(Rc<Closure>, Seed),
    #[default]
    Running,
    Ready(Value),
}

impl Drop for Deferred {
    fn drop(&mut self) {
        stack::drop_nested(self.binding.take());
    }
}
