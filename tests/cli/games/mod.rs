//! Games, in code and as books.

mod books;
mod saving;
