//! Who may ask the server, and how much.

use std::io::Read;

use serde_json::json;

use super::client::{Reply, Server};
use crate::support::Sandbox;

#[test]
fn other_sites_and_hosts_are_refused_unless_they_are_named() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "--allow-origin https://Friend.example/");
    let ask =
        |server: &Server, headers| Reply::read(server.begin("/api/query?position=*1", headers));
    for host in ["Host: other.example\r\n", "Host: localhost.other.example:80\r\n"] {
        ask(&server, host).fails(403, "localhost");
    }
    let strangers = [
        "Host: localhost\r\nOrigin: https://other.example\r\n",
        "Origin: null\r\n",
        "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: image\r\n",
    ];
    for headers in strangers {
        let reply = ask(&server, headers);
        assert!(!reply.head.contains("access-control-allow-origin"));
        reply.fails(403, "--allow-origin");
    }
    for headers in [
        "Host: [::1]:80\r\n",
        "Host: localhost:1\r\nOrigin: http://localhost:1\r\n",
        "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n",
    ] {
        ask(&server, headers).ok();
    }
    let friend = ask(&server, "Origin: https://friend.example\r\n");
    assert!(friend.head.contains("access-control-allow-origin: https://friend.example"));
    assert!(server.get("/").head.contains("content-security-policy: default-src 'none'"));
    ask(&Server::start(&sandbox, "--allow-origin *"), strangers[0]).ok();
    sandbox.run("serve --allow-origin friend.example").fails(2, "https://");
}

#[test]
fn too_much_is_refused() {
    let server = Server::start(&Sandbox::new(), "--memory-limit 20MB --time-limit 600");
    server.get(&format!("/api/query?position=nim:{}1", "1,".repeat(17_000))).fails(413, "URL");
    let large = server.send("POST /api/query HTTP/1.0\r\nContent-Length: 2000000\r\n\r\n");
    Reply::read(large).fails(413, "body");
    server.post("/api/query", &json!({"positions": vec!["*1"; 10_001]})).fails(413, "10000");
    let long_answers = json!({"positions": vec!["nim:900"; 50], "moves": "all"});
    server.post("/api/query", &long_answers).fails(413, "a reply");
    server.get("/api/nothing").fails(404, "openapi");
    server.get("/api/game/scene").fails(405, "method");
}

#[test]
fn clients_that_stop_sending_are_dropped() {
    let server = Server::start(&Sandbox::new(), "");
    let mut head = server.send("GET / HTTP/1.1\r\nHost: loc");
    let body = server.send("POST /api/query HTTP/1.0\r\nContent-Length: 20\r\n\r\n{");
    server.get("/").ok();
    Reply::read(body).fails(408, "must arrive");
    let mut reply = String::new();
    head.read_to_string(&mut reply).unwrap();
    assert!(!reply.contains("200"));
}
