//! Perchance's plain lists.

use crate::formats::{Document, Reader};

pub(in crate::formats) const IN_TEXT: Reader =
    Reader { detect: |_| false, ..Reader::new(&[], |_, _| Document::default()) };
