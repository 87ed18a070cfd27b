//! Web pages.

use super::{Document, Reader};

pub(super) const READER: Reader =
    Reader { detect: |_| false, ..Reader::new(&[], |_, _| Document::default()) };
