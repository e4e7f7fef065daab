//! `nimbase serve`

use std::io::Write;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use clap::Args;

use super::output::{print, say};
use super::{Settings, signals};
use crate::server::{Origin, Server};
use crate::{Limits, Result};

const SEARCH_TIME: Duration = Duration::from_secs(2);

#[derive(Args)]
#[command(after_help = super::examples::SERVE)]
pub struct Arguments {
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,

    /// The port; 0 picks a free one
    #[arg(long, value_name = "N", default_value = "6462")]
    port: u16,

    /// A site whose pages may call the API, such as https://example.org; * for any
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<Origin>,

    /// Open the explorer in your browser
    #[arg(long)]
    open: bool,
}

pub fn run(settings: &Settings, arguments: Arguments) -> Result<()> {
    let time = settings.job().time_limit.unwrap_or(SEARCH_TIME);
    let limits = Limits { time, ..settings.live_limits() };
    let (database, stop) = (settings.database().waiting_at_most(time), signals::token());
    let place = (arguments.host.trim_matches(['[', ']']), arguments.port);
    let server = Server::bind(database, place, arguments.allow_origin, limits)?;
    let url = format!("http://{}/", reachable(server.address()));
    print(|out| writeln!(out, "{url}"))?;
    if !server.address().ip().is_loopback() {
        say("anyone who can reach this machine may now read its tables");
    }
    if arguments.open
        && let Err(cause) = open::that_detached(&url)
    {
        say(&format!("no browser could be opened: {cause}"));
    }
    server.run(&stop)
}

/// A browser cannot open the address that stands for all of this machine's.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    address
}
