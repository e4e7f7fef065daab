//! `nimbase completions` and `nimbase man`, both made from the definitions of the commands.

use std::io::{self, Write};

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clap_mangen::roff::{Roff, roman};

use super::output::print;
use super::{Arguments, rulesets};
use crate::base::error::Result;

#[derive(Args)]
#[command(after_help = "Examples:\n  nimbase completions bash > nimbase.bash")]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(&self) -> Result<()> {
        // Through memory, since the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "nimbase", &mut script);
        print(|out| out.write_all(&script))
    }
}

#[derive(Args)]
#[command(after_help = "Examples:\n  nimbase man > nimbase.1")]
pub struct Man {}

impl Man {
    /// One page for everything, so that there is one file to install.
    pub fn run(&self) -> Result<()> {
        let command = Arguments::command();
        let page = clap_mangen::Man::new(command.clone());
        print(|out| {
            page.render_title(out)?;
            page.render_name_section(out)?;
            page.render_synopsis_section(out)?;
            page.render_options_section(out)?;
            for subcommand in command.get_subcommands() {
                let name = format!("nimbase {}", subcommand.get_name());
                let help = subcommand.clone().bin_name(&name).term_width(72).render_help();
                verbatim(out, &name.to_uppercase(), &help.to_string())?;
            }
            verbatim(out, "RULESETS", &rulesets::list())?;
            verbatim(out, "EXAMPLES AND EXIT STATUS", super::examples::PROGRAM)
        })
    }
}

fn verbatim(out: &mut impl Write, heading: &str, text: &str) -> io::Result<()> {
    let mut roff = Roff::new();
    roff.control("SH", [heading]).control("nf", []);
    text.lines().for_each(|line| _ = roff.text([roman(line)]));
    roff.control("fi", []).to_writer(out)
}
