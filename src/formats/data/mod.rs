//! JSON and YAML.

pub(super) const READER: super::Reader = super::foundry::READER;
