//! Figures as SVG: a small plotting layer, and the plots of a fit and of a study.

mod axis;
mod collapse;
mod colours;
pub(super) mod curve;
pub(super) mod fit;
mod label;
mod plot;
pub(super) mod rows;
pub(super) mod study;
