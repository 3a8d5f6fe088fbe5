//! The README's chart: one whole exchange at level 3, as bars in SVG.

use crate::report::find;
use crate::timer::{EXCHANGE, Timing};

/// Each contender, its label and its colour.
const BARS: [(&str, &str, &str); 6] = [
    ("smaug-t", "smaug-t (this crate)", "#0b5394"),
    ("authors", "SMAUG-T, authors' AVX2", "#6fa8dc"),
    ("mlkem-native", "ML-KEM, mlkem-native", "#b7b7b7"),
    ("ml-kem", "ML-KEM, ml-kem crate", "#b7b7b7"),
    ("aws-lc-rs", "ML-KEM, aws-lc-rs", "#b7b7b7"),
    ("libcrux-ml-kem", "ML-KEM, libcrux", "#b7b7b7"),
];

const LEFT: f64 = 190.0;
const WIDTH: f64 = 440.0;

pub fn draw(timings: &[Timing]) -> String {
    let bar =
        |&(contender, label, colour)| Some((label, colour, find(timings, contender, 3, EXCHANGE)?));
    let mut bars: Vec<_> = BARS.iter().filter_map(bar).collect();
    bars.sort_by(|a, b| a.2.total_cmp(&b.2));
    let scale = WIDTH / bars.last().map_or(1.0, |bar| bar.2);

    let text = |x: f64, y: usize, style: &str, words: &str| {
        format!("<text x='{x:.1}' y='{y}' {style}>{words}</text>\n")
    };
    let block = |x: f64, y: usize, width: f64, height: usize, colour: &str| {
        format!("<rect x='{x:.1}' y='{y}' width='{width:.1}' height='{height}' fill='{colour}'/>\n")
    };
    let height = 48 + 28 * bars.len();
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='700' height='{height}' font-family='sans-serif' font-size='13'>\n"
    );
    svg += &block(0.0, 0, 700.0, height, "#fff");
    let title =
        format!("One key exchange at NIST level 3, in microseconds ({})", smaug_t::backend());
    svg += &text(12.0, 24, "font-weight='bold'", &title);
    for (row, (label, colour, micros)) in bars.iter().enumerate() {
        let (y, width) = (40 + 28 * row, micros * scale);
        svg += &text(LEFT - 8.0, y + 15, "text-anchor='end'", label);
        svg += &block(LEFT, y, width, 20, colour);
        svg += &text(LEFT + width + 6.0, y + 15, "", &format!("{micros:.1}"));
    }
    svg + "</svg>\n"
}
