//! The tables of times and of ratios, in Markdown.

use crate::timer::Timing;

pub const LEVELS: [u8; 3] = [1, 3, 5];

/// The distinct values, in order of first appearance.
fn distinct<T: PartialEq>(values: impl Iterator<Item = T>) -> Vec<T> {
    values.fold(Vec::new(), |mut seen, value| {
        if !seen.contains(&value) {
            seen.push(value);
        }
        seen
    })
}

pub fn find(timings: &[Timing], contender: &str, level: u8, operation: &str) -> Option<f64> {
    let matches =
        |t: &&Timing| t.contender == contender && t.level == level && t.operation == operation;
    timings.iter().find(matches).map(|timing| timing.micros)
}

/// Prints a row for each contender that has a `value`, with `summary` of them in the last cell.
fn table(
    timings: &[Timing],
    last: &str,
    value: impl Fn(&Timing) -> Option<f64>,
    summary: impl Fn(&[f64]) -> String,
) {
    println!("| contender | operations | level 1 | level 3 | level 5 |{last}");
    println!("|---|---|---|---|---|{}", if last.is_empty() { "" } else { "---|" });
    for contender in distinct(timings.iter().map(|timing| &timing.contender)) {
        let own = || {
            timings
                .iter()
                .filter(|t| t.contender == *contender)
                .filter_map(|t| Some((t, value(t)?)))
        };
        let values: Vec<f64> = own().map(|(_, value)| value).collect();
        if values.is_empty() {
            continue;
        }
        let cells = LEVELS.map(|level| {
            let cell =
                own().filter(|(t, _)| t.level == level).map(|(_, value)| format!("{value:.2}"));
            cell.collect::<Vec<_>>().join(" / ")
        });
        let operations = distinct(own().map(|(t, _)| t.operation)).join(" / ");
        println!("| {contender} | {operations} | {} |{}", cells.join(" | "), summary(&values));
    }
}

pub fn times(timings: &[Timing]) {
    println!("\nMedian microseconds.\n");
    table(timings, "", |timing| Some(timing.micros), |_| String::new());
}

/// Does nothing if `baseline` was not timed.
pub fn ratios(timings: &[Timing], baseline: &str) {
    if !timings.iter().any(|timing| timing.contender == baseline) {
        return;
    }
    println!("\nSpeed-up over {baseline}.\n");
    let ratio = |t: &Timing| {
        let theirs = find(timings, baseline, t.level, t.operation)?;
        (t.contender != baseline).then_some(theirs / t.micros)
    };
    let geometric_mean = |ratios: &[f64]| {
        format!(
            " {:.2} |",
            (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
        )
    };
    table(timings, " geometric mean |", ratio, geometric_mean);
}
