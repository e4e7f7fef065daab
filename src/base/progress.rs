//! How long work tells its caller where it is, without printing anything itself.

/// Receives reports from long work. Every method does nothing unless it is overridden.
pub trait Progress {
    /// A task of `total` steps starts, `done` of them from an earlier run.
    fn begin(&mut self, _task: &str, _done: u64, _total: u64) {}

    /// This many steps of the task are done.
    fn advance(&mut self, _done: u64) {}

    /// The task is over.
    fn end(&mut self) {}

    /// Something that the user should know.
    fn note(&mut self, _message: &str) {}
}

impl<P: Progress + ?Sized> Progress for &mut P {
    fn begin(&mut self, task: &str, done: u64, total: u64) {
        (**self).begin(task, done, total);
    }

    fn advance(&mut self, done: u64) {
        (**self).advance(done);
    }

    fn end(&mut self) {
        (**self).end();
    }

    fn note(&mut self, message: &str) {
        (**self).note(message);
    }
}

/// Ignores every report.
pub struct Silent;

impl Progress for Silent {}
