//! Inspiration Pad Pro.

use crate::formats::{Document, Reader};

pub(in crate::formats) const READER: Reader =
    Reader { detect: |_| false, ..Reader::new(&[], |_, _| Document::default()) };
pub(in crate::formats) const IN_TEXT: Reader =
    Reader { detect: |_| false, ..Reader::new(&[], |_, _| Document::default()) };
