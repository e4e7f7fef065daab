//! Long work on one large table says how far it is.

use nimbase::{Database, Depth, Job, Pack, Progress};

use crate::support::Sandbox;

/// Each task, with its total and the steps that were reported.
#[derive(Debug, Default)]
struct Log(Vec<(String, u64, Vec<u64>)>);

impl Progress for Log {
    fn begin(&mut self, task: &str, _done: u64, total: u64) {
        self.0.push((task.into(), total, Vec::new()));
    }

    fn advance(&mut self, done: u64) {
        self.0.last_mut().unwrap().2.push(done);
    }
}

#[test]
fn verify_and_pack_report_from_within_a_table() {
    let (sandbox, mut log) = (Sandbox::new(), Log::default());
    sandbox.build("games.db", "nim --to 3e6");
    let (database, mut job) = (Database::at(sandbox.path("games.db")), Job::reporting_to(&mut log));
    assert!(database.verify(Depth::Deep, &mut job).unwrap().is_undamaged());
    database.pack(&Pack::default(), sandbox.path("packed.db"), &mut job).unwrap();
    drop(job);
    assert_eq!(log.0.len(), 5, "{log:?}");
    for (task, total, steps) in log.0 {
        let mut quarters: Vec<u64> = steps.iter().map(|done| 4 * done / total).collect();
        quarters.dedup();
        assert!(quarters.starts_with(&[0, 1, 2, 3]), "{task}: {steps:?} of {total}");
        let at_end = steps.iter().filter(|&&done| done == total).count();
        assert!(at_end < steps.len() / 4, "{task}: {steps:?} of {total}");
    }
}
