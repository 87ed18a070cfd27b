//! Plain JSON and YAML.
