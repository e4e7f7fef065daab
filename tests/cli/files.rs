//! Links, permissions and side files.

use std::os::unix::fs::PermissionsExt;

use crate::support::Sandbox;

#[test]
fn a_link_to_a_file_that_does_not_exist_yet_is_followed() {
    let sandbox = Sandbox::new();
    sandbox
        .shell("mkdir disk links && ln -s ../disk/real.db links/near && ln -s links/near link.db")
        .ok();
    sandbox.shell("ln -s disk/values.csv link.csv && ln -s loop loop").ok();
    sandbox.build("link.db", "kayles --to 999");
    sandbox.ok("--db link.db export kayles -o link.csv");
    assert!(sandbox.path("link.db").is_symlink() && sandbox.path("link.csv").is_symlink());
    assert_eq!(sandbox.shell("ls -A disk").ok(), "real.db\nvalues.csv\n");
    sandbox.run("export kayles -o loop").fails(1, "symbolic links");
}

#[test]
fn a_protected_file_is_not_replaced_and_another_keeps_its_mode() {
    let sandbox = Sandbox::new();
    sandbox.shell("echo kept > kept.svg && chmod 400 kept.svg").ok();
    for command in [
        "export kayles --format csv",
        "export kayles --format sqlite",
        "pack kayles",
        "plot kayles",
    ] {
        sandbox.run(&format!("{command} -o kept.svg")).fails(1, "kept.svg: the file is read-only");
    }
    assert_eq!(sandbox.read("kept.svg"), b"kept\n");
    assert_eq!(sandbox.files(), ["kept.svg"]);

    sandbox.shell("touch private.csv && chmod 600 private.csv").ok();
    sandbox.ok("export kayles -o private.csv");
    assert_eq!(sandbox.path("private.csv").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_lock_file_of_another_user_does_not_stop_a_build() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "kayles --to 999");
    sandbox.shell("touch games.db-lock; chmod 777 .; chmod 666 games.db; chmod 444 *-lock").ok();
    let holder = std::fs::File::open(sandbox.path("games.db-lock")).unwrap();
    holder.lock().unwrap();
    let build = "--db games.db build grundy --to 99";
    sandbox.run_unprivileged(&format!("{build} --time-limit 0.1")).fails(3, "another writer");
    holder.unlock().unwrap();
    sandbox.run_unprivileged(build).ok();

    sandbox.shell("touch games.db-lock; chmod 0 games.db-lock").ok();
    sandbox.run_unprivileged(build).fails(1, "games.db-lock: Permission denied");
}

#[test]
fn what_a_killed_writer_leaves_is_cleared_and_what_a_live_one_writes_is_not() {
    let sandbox = Sandbox::new();
    let is_written = |name: &String| sandbox.path(name).metadata().is_ok_and(|file| file.len() > 0);
    for options in ["-o rows.csv", "-o rows.sqlite"] {
        let mut writer = sandbox.start(&format!("export nim --to 1e12 {options}"));
        while !sandbox.files().iter().any(is_written) {
            assert!(writer.try_wait().unwrap().is_none());
        }
        sandbox.signal(&writer, "STOP");
        let hidden = sandbox.files();
        sandbox.ok("pack kayles -o packed.db");
        let is_spared = sandbox.path(&hidden[0]).exists();
        writer.kill().and_then(|()| writer.wait()).unwrap();
        assert!(is_spared);
        sandbox.ok("pack kayles -o packed.db");
        assert_eq!(sandbox.files(), ["packed.db"]);
        sandbox.shell("rm packed.db").ok();
    }
}

#[test]
fn an_export_spares_a_database_that_is_locked_damaged_or_newer() {
    let sandbox = Sandbox::new();
    for sql in ["BEGIN EXCLUSIVE", "DROP TABLE checkpoints", "PRAGMA user_version = 99"] {
        sandbox.ok("pack kayles -o other.db");
        let connection = sandbox.sqlite("other.db");
        connection.execute_batch(sql).unwrap();
        sandbox.run("export grundy --to 5 -o other.db").fails(2, "is a nimbase database");
    }
}
