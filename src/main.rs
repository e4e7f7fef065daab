//! The `nimbase` program.

fn main() -> std::process::ExitCode {
    nimbase::command_line()
}
