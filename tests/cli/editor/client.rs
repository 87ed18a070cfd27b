//! An editor, as far as the language server can tell.

use lsp_server::{Message, Notification, Request, RequestId};
use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

pub struct Client {
    pub server: Child,
    pub input: ChildStdin,
    output: BufReader<ChildStdout>,
    root: PathBuf,
    sent: i32,
    /// What came while a reply was awaited.
    pub heard: Vec<Json>,
    pub offered: Json,
}

impl Client {
    pub fn start(root: &Path, capabilities: Json) -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tablescript"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let mut client = Client {
            server,
            input,
            output,
            root: root.into(),
            sent: 0,
            heard: Vec::new(),
            offered: Json::Null,
        };
        let reply =
            client.ask("initialize", json!({ "rootUri": client.uri(""), "capabilities": capabilities }));
        client.offered = reply["result"]["capabilities"].clone();
        client.tell("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.root.join(name).to_string_lossy().replace('\\', "/").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    pub fn tell(&mut self, method: &str, params: Json) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    pub fn send(&mut self, method: &str, params: Json) -> i32 {
        self.sent += 1;
        Message::from(Request::new(RequestId::from(self.sent), method.into(), params))
            .write(&mut self.input)
            .unwrap();
        self.sent
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Json) -> bool) -> Json {
        if let Some(earlier) = self.heard.iter().position(&is_wanted) {
            return self.heard.remove(earlier);
        }
        loop {
            let mut header = String::new();
            while !header.ends_with("\r\n\r\n") {
                assert!(self.output.read_line(&mut header).unwrap() > 0, "the server has gone");
            }
            let mut body = vec![0; header.split_whitespace().nth(1).unwrap().parse().unwrap()];
            self.output.read_exact(&mut body).unwrap();
            match serde_json::from_slice(&body).unwrap() {
                wanted if is_wanted(&wanted) => return wanted,
                other => self.heard.push(other),
            }
        }
    }

    /// The whole reply.
    pub fn ask(&mut self, method: &str, params: Json) -> Json {
        let id = self.send(method, params);
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// The next diagnostics of a file.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Json> {
        let uri = self.uri(name);
        let published = self.wait_for(|message| {
            message["params"]["uri"] == uri && message["params"]["diagnostics"].is_array()
        });
        published["params"]["diagnostics"].as_array().unwrap().clone()
    }

    pub fn open(&mut self, name: &str, text: &str) -> Vec<Json> {
        let language = if name.ends_with(".tbl") { "tablescript" } else { "markdown" };
        let document = json!({ "uri": self.uri(name), "languageId": language, "version": 0, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        self.diagnostics(name)
    }

    pub fn edit(&mut self, name: &str, text: &str) -> Vec<Json> {
        self.sent += 1;
        let document = json!({ "uri": self.uri(name), "version": self.sent });
        self.heard.clear();
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        self.diagnostics(name)
    }

    pub fn leave(&mut self) {
        assert!(self.ask("shutdown", Json::Null)["error"].is_null());
        self.tell("exit", Json::Null);
    }
}
