//! How long work tells its caller where it is, without printing anything itself.

pub trait Progress {
    /// A task of `total` steps starts, `done` of them from an earlier run.
    fn begin(&mut self, _task: &str, _done: u64, _total: u64) {}

    fn advance(&mut self, _done: u64) {}

    /// Something that the user should know.
    fn note(&mut self, _message: &str) {}
}
