//! JSON and YAML.

pub(in crate::formats) mod tree;

pub(super) const READER: super::Reader = super::foundry::READER;
