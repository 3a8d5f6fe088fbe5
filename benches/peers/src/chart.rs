//! The README's chart: one whole exchange at level 3, as stacked bars in SVG.

use crate::report::find;
use crate::timer::{DECAPS, ENCAPS, KEYGEN, Timing};

/// Each contender, its label and its level.
const BARS: [(&str, &str, u8); 6] = [
    ("smaug-t", "smaug-t (this crate)", 3),
    ("authors", "SMAUG-T, authors' AVX2", 3),
    ("mlkem-native", "ML-KEM, mlkem-native", 3),
    ("ml-kem", "ML-KEM, ml-kem crate", 3),
    ("aws-lc-rs", "ML-KEM, aws-lc-rs", 3),
    ("libcrux-ml-kem", "ML-KEM, libcrux", 3),
];

const PARTS: [(&str, &str, &str); 3] = [
    (KEYGEN, "key generation", "#0b5394"),
    (ENCAPS, "encapsulation", "#3d85c6"),
    (DECAPS, "decapsulation", "#9fc5e8"),
];

const LEFT: f64 = 190.0;
const WIDTH: f64 = 440.0;

pub fn draw(timings: &[Timing]) -> String {
    let mut bars: Vec<(&str, Vec<f64>, f64)> = Vec::new();
    for (contender, label, level) in BARS {
        let parts = PARTS.iter().map(|(operation, ..)| find(timings, contender, level, operation));
        if let Some(parts) = parts.collect::<Option<Vec<f64>>>() {
            let total = parts.iter().sum();
            bars.push((label, parts, total));
        }
    }
    bars.sort_by(|a, b| a.2.total_cmp(&b.2));
    let scale = WIDTH / bars.last().map_or(1.0, |bar| bar.2);

    let text = |x: f64, y: usize, style: &str, words: &str| {
        format!("<text x='{x:.1}' y='{y}' {style}>{words}</text>\n")
    };
    let block = |x: f64, y: usize, width: f64, height: usize, colour: &str| {
        format!("<rect x='{x:.1}' y='{y}' width='{width:.1}' height='{height}' fill='{colour}'/>\n")
    };
    let height = 76 + 28 * bars.len();
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='700' height='{height}' font-family='sans-serif' font-size='13'>\n"
    );
    svg += &block(0.0, 0, 700.0, height, "#fff");
    let title =
        format!("One key exchange at NIST level 3, in microseconds ({})", smaug_t::backend());
    svg += &text(12.0, 24, "font-weight='bold'", &title);
    for (row, (label, parts, total)) in bars.iter().enumerate() {
        let (mut x, y) = (LEFT, 40 + 28 * row);
        svg += &text(LEFT - 8.0, y + 15, "text-anchor='end'", label);
        for (micros, (_, _, colour)) in parts.iter().zip(PARTS) {
            svg += &block(x, y, micros * scale, 20, colour);
            x += micros * scale;
        }
        svg += &text(x + 6.0, y + 15, "", &format!("{total:.1}"));
    }
    for (column, (_, label, colour)) in (0u8..).zip(PARTS) {
        let x = LEFT + 140.0 * f64::from(column);
        svg += &block(x, height - 26, 12.0, 12, colour);
        svg += &text(x + 18.0, height - 15, "", label);
    }
    svg + "</svg>\n"
}
