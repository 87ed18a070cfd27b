//! Tracery's grammars.

use crate::formats::{Document, Reader};

pub(in crate::formats) const READER: Reader =
    Reader { detect: |_| false, ..Reader::new(&[], |_, _| Document::default()) };
