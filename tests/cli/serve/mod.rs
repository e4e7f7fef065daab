//! `nimbase serve`, over real connections. `tests/browser/` tests its page.

mod client;
mod guards;
mod openapi;

use std::io::Read;

use serde_json::json;

use self::client::{Reply, Server, escaped};
use crate::support::Sandbox;

/// No test waits for a time limit, unless it sets its own.
const PATIENT: &str = "--time-limit 1e6";

#[test]
fn the_api_gives_what_the_commands_print() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, PATIENT);
    for (position, parameters, options) in [
        ("chomp:8x10", "", ""),
        ("kayles:9 + nim:3", "&moves=all&order=best&limit=3", "--moves all --order best --limit 3"),
        ("nim:1,2", "&misere=true&remoteness=true", "--misere --remoteness"),
        ("cram:3x4", "&explain=true&source=search", "--explain --source search"),
        ("{2+}.0:5", "&moves=all&limit=0", "--moves all --limit 0"),
    ] {
        assert_eq!(
            server.get(&format!("/api/query?position={}{parameters}", escaped(position))).json(),
            sandbox.json(&format!("query '{position}' {options}"))
        );
    }
    assert_eq!(server.get("/api/info").json()["tables"], sandbox.json("info")["tables"]);
    assert_eq!(
        server.get("/api/export?ruleset=grundy&from=5&to=2e4&format=jsonl").ok(),
        sandbox.ok("export grundy --from 5 --to 2e4 --format jsonl")
    );
    assert_eq!(server.get("/api/plot?position=chomp:4x7").ok(), sandbox.ok("plot chomp:4x7 -o -"));
    assert_eq!(server.get("/api/plot?ruleset=kayles").ok(), sandbox.ok("plot kayles -o -"));

    let unknown = server.get("/api/query?position=grundy:1e15&source=database").json();
    assert!(unknown["outcome"].is_null() && unknown["unknown"].is_string());
    let list =
        server.post("/api/query", &json!({"positions": ["nim:1,1", "nix", "cram:3x4"]})).json();
    assert_eq!((&list[0]["outcome"], &list[2]["outcome"]), (&json!("P"), &json!("N")));
    assert!(list[1]["error"].is_string());
}

#[test]
fn a_bare_plus_or_a_misspelt_option_never_changes_the_question() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "a,b\n");
    sandbox.build("games.db", "graph(g) --edges moves.csv");
    let server = Server::start(&sandbox, "--db games.db");
    for position in ["%7B2+%7D.0:5", "0.%7B1+,3%7D:5", "nim:3+nim:4", "nim:3+*4", "graph(g):a+*1"] {
        server.get(&format!("/api/query?position={position}")).fails(400, "%2B");
    }
    server.get("/api/export?ruleset=%7B2+%7D.0&to=5").fails(400, "%2B");
    sandbox.run("query '{2 }.0:5'").fails(2, "may have been lost");
    assert_eq!(server.get("/api/query?position=nim+3+%2B+nim:4").json()["position"], "nim:3,4");
    server.get("/api/query?position=nim:1&miser=true").fails(400, "miser");
    server.post("/api/query", &json!({"positions": [], "miser": true})).fails(400, "miser");
}

#[test]
fn it_sees_new_tables_writes_nothing_and_names_no_path() {
    let sandbox = Sandbox::new();
    sandbox.build("secret.db", "kayles --to 9");
    sandbox.build("secret-too.db", "grundy --to 9");
    let files = format!("--db {} --also secret-too.db", sandbox.path("secret.db").display());
    let server = Server::start(&sandbox, &format!("{files} {PATIENT} --memory-limit 200MB"));
    let stored = || server.get("/api/query?position=0.007:1999&source=database");
    assert!(stored().json()["value"].is_null());
    sandbox.build("secret.db", "0.007 --to 2000");
    let before = sandbox.read("secret.db");
    assert_eq!(stored().json()["source"], "database");
    assert_eq!(server.get("/api/info").json()["also"][0]["tables"][0]["ruleset"], "grundy");

    let mut said = vec![
        server.get("/api/info").ok(),
        server.get("/api/query?position=grundy:1e15").ok(),
        server.get("/api/query?position=graph(g):a").fails(400, "the database has no"),
        server.get("/api/query?position=node-kayles(g):all").fails(400, "the database has no"),
        server.get("/api/export?ruleset=grundy&to=1e15").fails(413, "limit"),
        server.get("/api/plot?ruleset=grundy&to=1e9").fails(413, "limit"),
    ];
    assert!(sandbox.read("secret.db") == before);
    sandbox.execute("secret.db", "UPDATE blocks SET payload = zeroblob(length(payload))");
    said.push(server.get("/api/export?ruleset=0.007").fails(500, "damaged"));
    assert!(said.iter().all(|text| !text.contains("secret")), "{said:?}");
}

#[test]
fn lookups_pass_waiting_searches_which_end_when_their_clients_leave() {
    let server = Server::start(&Sandbox::new(), PATIENT);
    let endless = || server.begin("/api/query?position=cram:9x9&source=search", "");
    let waiting: Vec<_> = (0..80).map(|_| endless()).collect();
    waiting.iter().for_each(|stream| stream.set_nonblocking(true).unwrap());
    let refused = loop {
        match waiting.iter().find(|stream| stream.peek(&mut [0]).is_ok()) {
            Some(stream) => break stream.try_clone().unwrap(),
            None => std::thread::sleep(std::time::Duration::from_millis(20)),
        }
    };
    refused.set_nonblocking(false).unwrap();
    let refused = Reply::read(refused);
    assert!(refused.head.contains("retry-after: "));
    refused.fails(503, "busy");
    assert_eq!(server.get("/api/query?position=grundy:999999").json()["source"], "database");
    assert_eq!(
        server.post("/api/game/analysis", &json!({"position": "chomp:4x7"})).json()["fate"],
        "win"
    );

    drop(waiting);
    let mut tries =
        std::iter::repeat_with(|| server.get("/api/query?position=cram:3x4&source=search"));
    assert_eq!(tries.find(|reply| reply.status != 503).unwrap().json()["outcome"], "N");
}

#[test]
fn a_download_outlasts_the_time_limit_and_a_broken_one_has_no_end() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "sub(squares) --to 200000");
    let server = Server::start(&sandbox, "--db games.db --time-limit 1");
    // Its rows are more than the connection's buffers hold.
    let slow = server.begin("/api/export?ruleset=nim&to=500000&format=jsonl", "");
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert_eq!(Reply::read(slow).ok().lines().count(), 500_001);

    let download = || {
        let request = "GET /api/export?ruleset=sub(squares) HTTP/1.1\r\nConnection: close\r\n\r\n";
        let mut text = String::new();
        let _ = server.send(request).read_to_string(&mut text);
        assert!(text.starts_with("HTTP/1.1 200"), "{text}");
        text.ends_with("\r\n0\r\n\r\n")
    };
    assert!(download());
    let last = "(SELECT max(rowid) FROM blocks)";
    sandbox.execute(
        "games.db",
        &format!("UPDATE blocks SET payload = zeroblob(9) WHERE rowid = {last}"),
    );
    assert!(!download());
}

#[test]
fn ctrl_c_ends_the_server_and_its_searches() {
    use std::os::unix::process::ExitStatusExt;

    let sandbox = Sandbox::new();
    let mut server = Server::start(&sandbox, PATIENT);
    let _search = server.begin("/api/query?position=cram:9x9&source=search", "");
    server.get("/").ok();
    let port = server.address.rsplit(':').next().unwrap();
    sandbox.run(&format!("serve --port {port}")).fails(1, "in use");
    // A shell that runs the tests in the background has them ignore SIGINT, but not this.
    sandbox.signal(&server.child, "TERM");
    assert_eq!(server.child.wait().unwrap().signal(), Some(15));
    assert_eq!(std::io::read_to_string(server.child.stderr.take().unwrap()).unwrap(), "");
}

#[test]
fn a_game_in_one_file_is_small_and_a_large_one_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok("play chomp 4x7 -o game.html");
    assert!(sandbox.read("game.html").len() < 2_000_000);
    for position in ["nim:1e18", "nim:30,30,30", "kayles:40"] {
        sandbox.run(&format!("play {position} -o large.html")).fails(2, "serve");
    }
    sandbox.run("play nim:3 -o game.pdf").fails(2, "web pages");
    assert_eq!(sandbox.files(), ["game.html"]);
}
