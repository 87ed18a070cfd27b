//! Datasworn: the oracles of Ironsworn and Starforged.
