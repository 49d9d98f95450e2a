//! Transom on egui 0.37: egui's own demo as an agent meets it, and our marks.

mod acts;
mod diffs;
mod fixture;
mod marks;
mod outline;
mod reach;
