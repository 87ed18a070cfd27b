//! `tablescript lsp`: the language server.

mod documents;
mod hints;
mod inbox;
mod lines;
mod requests;
mod server;

use super::failure::{FAILED, Failure, Outcome};
use inbox::Inbox;
use lsp_server::Message;
use server::Server;

#[derive(clap::Args)]
pub struct Arguments {
    /// Some editors pass this. There is no other way to talk
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn main(_: Arguments) -> Outcome {
    let mut server = Server::new();
    let inbox = Inbox::open(server.analyzer.interrupter());
    loop {
        // Messages come first, so that a burst of edits is looked into only once.
        let message = match inbox.take_waiting() {
            Some(message) => message,
            None if server.check_next_document()? => continue,
            None => inbox.wait(),
        };
        match message {
            Message::Request(request) => {
                server.catch_up()?;
                let id = request.id.clone();
                Message::from(inbox.answer(id, || server.answer(request)))
                    .write(&mut std::io::stdout().lock())?;
            }
            Message::Notification(notice) if notice.method == "exit" => {
                return if server.is_shut_down { Ok(()) } else { Err(Failure::Exit(FAILED)) };
            }
            Message::Notification(notice) => server.notice(notice)?,
            Message::Response(_) => {}
        }
    }
}
