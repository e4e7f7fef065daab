//! Heap tables that are built from the file, and the choice of vector instructions.

use nimbase::{Build, Database};

use crate::support::{PROGRAM, Sandbox, assert_interrupted, finish, job_until};

/// So little that tables are streamed from about heap 300,000 on.
const TIGHT: &str = "--memory-limit 35MB";

fn digest(sandbox: &Sandbox, database: &str) -> String {
    sandbox.tables(database)[0]["digest"].as_str().unwrap().into()
}

#[test]
fn a_streamed_table_has_the_digest_of_one_built_in_memory() {
    let sandbox = Sandbox::new();
    sandbox.build("memory.db", "0.104 --to 2e6");
    // The second build resumes in the middle of a block.
    for last in ["1600001", "2e6"] {
        sandbox.ok(&format!("--db streamed.db build 0.104 --to {last} {TIGHT}"));
    }
    assert_eq!(digest(&sandbox, "streamed.db"), digest(&sandbox, "memory.db"));
    assert!(sandbox.ok(&format!("--db streamed.db verify --deep {TIGHT}")).contains("No damage"));
}

#[test]
fn a_table_larger_than_the_memory_limit_keeps_its_work_when_it_is_stopped() {
    let sandbox = Sandbox::new();
    // Under this limit, streaming starts before heap 2,400,000.
    sandbox.build("games.db", "0.104 --to 2400000");
    let mut job = job_until(|task, done| task.starts_with("0.104") && done > 2_400_001);
    job.memory_limit = Some(75_000_000);
    let build = Build::new("0.104", "3e8").unwrap();
    assert_interrupted(Database::at(sandbox.path("games.db")).build(&[build], &mut job));
    let table = &sandbox.tables("games.db")[0];
    assert!(table["entries"].as_u64().unwrap() > 2_400_001);
    sandbox.build("memory.db", &format!("0.104 --to {}", table["entries"].as_u64().unwrap() - 1));
    assert_eq!(digest(&sandbox, "games.db"), digest(&sandbox, "memory.db"));
}

#[test]
fn a_streamed_table_proves_its_period_and_can_be_verified_and_repaired() {
    let sandbox = Sandbox::new();
    let build = format!("--db streamed.db build 0.56 --to 1e8 {TIGHT}");
    // The period is from Achim Flammenkamp's table.
    assert!(sandbox.ok(&build).contains("proved period 144 from heap 326640"));
    sandbox.build("memory.db", "0.56 --to 1e6");
    assert_eq!(digest(&sandbox, "streamed.db"), digest(&sandbox, "memory.db"));
    // Under this limit even the 653,570 values of the proof are streamed.
    let tighter = "--memory-limit 30MB";
    assert!(sandbox.ok(&format!("--db streamed.db verify --deep {tighter}")).contains("No damage"));
    sandbox.sqlite("streamed.db").execute("DELETE FROM blocks WHERE start = 307200", []).unwrap();
    sandbox.ok(&format!("--db streamed.db build 0.56 --to 1000 {tighter}"));
    assert_eq!(digest(&sandbox, "streamed.db"), digest(&sandbox, "memory.db"));
    sandbox.ok("--db streamed.db verify");
}

#[test]
fn the_environment_can_choose_the_vector_instructions() {
    let sandbox = Sandbox::new();
    let build = |name: &str| {
        let arguments = ["--db", "chosen.db", "build", "0.06", "--to", "3000"];
        finish(sandbox.command(PROGRAM).env("NIMBASE_SIMD", name).args(arguments).spawn().unwrap())
    };
    build("avx3").fails(2, "NIMBASE_SIMD is `avx3`");
    build("portable").ok();
    sandbox.build("best.db", "0.06 --to 3000");
    assert_eq!(digest(&sandbox, "chosen.db"), digest(&sandbox, "best.db"));
}
