//! A server on the loopback address, and a client that can send what no polite one would.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::Value;

use crate::support::Sandbox;

pub struct Server {
    pub child: Child,
    pub address: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

impl Server {
    pub fn start(sandbox: &Sandbox, options: &str) -> Self {
        let (mut child, mut url) =
            (sandbox.start(&format!("serve --port 0 {options}")), String::new());
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        assert!(url.starts_with("http://127.0.0.1:"), "{url}");
        Self { child, address: url["http://".len()..].trim_end().trim_end_matches('/').into() }
    }

    pub fn send(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// HTTP/1.0 ends a reply by closing the connection, and so has no chunks.
    pub fn begin(&self, path: &str, headers: &str) -> TcpStream {
        self.send(&format!("GET {path} HTTP/1.0\r\n{headers}\r\n"))
    }

    pub fn get(&self, path: &str) -> Reply {
        Reply::read(self.begin(path, ""))
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        let body = body.to_string();
        let length = body.len();
        Reply::read(
            self.send(&format!("POST {path} HTTP/1.0\r\nContent-Length: {length}\r\n\r\n{body}")),
        )
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Reply {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Self { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.into() }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 200, "{self:?}");
        self.body
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn fails(self, status: u16, cause: &str) -> String {
        let failure: Value = serde_json::from_str(&self.body).unwrap_or_default();
        let error = failure["error"].as_str().unwrap_or_default();
        assert!(self.status == status && error.contains(cause), "{self:?}");
        error.into()
    }
}

pub fn escaped(text: &str) -> String {
    text.bytes().map(|byte| format!("%{byte:02X}")).collect()
}
