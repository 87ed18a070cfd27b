//! What a writer asks about a gamebook.

use crate::{Refusal, Session};
use tablescript_web_protocol::book::{BookReply, BookRequest};

impl Session {
    pub(crate) fn answer_book(&mut self, request: BookRequest) -> Result<BookReply, Refusal> {
        let BookRequest::IsBook { path } = request;
        Ok(BookReply::IsBook(self.engine.book(path)?.is_some()))
    }
}
