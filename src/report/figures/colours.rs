//! The colours of every figure.

/// From the Okabe–Ito palette, which survives colour blindness and grey print.
pub(super) const BLUE: &str = "#0072b2";
pub(super) const VERMILION: &str = "#d55e00";
pub(super) const INK: &str = "#1a1a1a";
pub(super) const GREY: &str = "#6b6b6b";
pub(super) const FAINT: &str = "#e6e6e6";

/// The colour at `share` of a scale from pale yellow to deep blue, whose lightness falls steadily.
pub(super) fn shade(share: f64) -> String {
    const STOPS: [[f64; 3]; 4] =
        [[255.0, 247.0, 204.0], [166.0, 216.0, 186.0], [56.0, 152.0, 190.0], [22.0, 58.0, 122.0]];
    let position = share.clamp(0.0, 1.0) * (STOPS.len() - 1) as f64;
    let below = (position as usize).min(STOPS.len() - 2);
    let channel =
        |k: usize| (STOPS[below][k] + (position - below as f64) * (STOPS[below + 1][k] - STOPS[below][k])) as u8;
    format!("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2))
}
