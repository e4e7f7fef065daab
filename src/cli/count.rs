//! `nimbase count`

use std::io::Write;

use clap::Args;

use super::Settings;
use super::output::print;
use crate::notation::parse_number;
use crate::{Bound, Count, Heap, Result};

#[derive(Args)]
#[command(after_help = super::examples::COUNT, allow_negative_numbers = true)]
pub struct Arguments {
    /// The heap game; `nimbase rulesets` lists them
    ruleset: String,

    /// The smallest heap
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_number)]
    from: u64,

    /// The largest heap
    #[arg(long, value_name = "N", value_parser = parse_number)]
    to: u64,

    /// How many heaps each sum has
    #[arg(long, value_name = "K", value_parser = parse_number)]
    heaps: u64,

    /// Count each multiset of heaps once, whatever their order
    #[arg(long)]
    unordered: bool,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let count = Count {
        from: Heap(arguments.from),
        unordered: arguments.unordered,
        ..Count::new(arguments.ruleset.parse()?, Bound::Heap(Heap(arguments.to)), arguments.heaps)
    };
    let counts = settings.database().count(&count, &mut settings.job())?;
    print(|out| writeln!(out, "outcome,count\nN,{}\nP,{}", counts.won, counts.lost))
}
