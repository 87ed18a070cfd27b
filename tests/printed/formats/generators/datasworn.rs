//! Datasworn.
