//! Times `smaug-t` beside its peers, interleaved in one process.

mod chart;
mod crates;
mod inputs;
mod library;
mod ours;
mod related;
mod report;
mod services;
mod timer;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
struct Options {
    /// Contenders to time, such as `kpqc` or `'smaug-t*'` [default: all]
    contenders: Vec<String>,
    /// Add a shared library whose functions are PREFIX + `keypair`, `enc` and `dec`
    #[arg(long, value_name = "NAME,LEVEL,PREFIX,PATH")]
    library: Vec<library::Library>,
    /// Print speed-ups over this contender; may be repeated
    #[arg(long, default_values = ["authors", "reference"])]
    baseline: Vec<String>,
    /// How many times each case is timed
    #[arg(long, default_value = "51")]
    rounds: std::num::NonZeroUsize,
    /// Write the README's chart to this SVG file
    #[arg(long, value_name = "PATH")]
    chart: Option<PathBuf>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = Options::parse();
    let mut cases = timer::Cases::new(options.contenders);
    ours::add(&mut cases);
    for library in &options.library {
        library.add(&mut cases)?;
    }
    crates::add(&mut cases);
    services::add(&mut cases);
    related::add(&mut cases);

    let timings = cases.measure(options.rounds.get());
    println!("smaug-t runs on {}.", smaug_t::backend());
    let (exchanges, operations): (Vec<_>, Vec<_>) =
        timings.into_iter().partition(|timing| timing.operation == timer::EXCHANGE);
    for timings in [&exchanges, &operations] {
        report::times(timings);
        for baseline in &options.baseline {
            report::ratios(timings, baseline);
        }
    }
    if let Some(path) = options.chart {
        std::fs::write(path, chart::draw(&exchanges))?;
    }
    Ok(())
}
