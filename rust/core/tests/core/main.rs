//! One binary, so that the tests link once.

#![cfg(test)]

mod broken_maps;
mod cancel;
mod catalog;
mod centred_doors;
mod character;
mod classic;
mod edition_2;
mod edition_3;
mod errors;
mod explorer;
mod floors;
mod flow_text;
mod flows;
mod furnishings;
mod gated_flows;
mod gates;
mod graphs;
mod guarantees;
mod heights;
mod layers;
mod loops;
mod mermaid;
mod missions;
mod oracles;
mod ordinary_rooms;
mod own_passes;
mod painting;
mod panics;
mod patterns;
mod play_order;
mod promises;
mod properties;
mod props;
mod puzzle;
mod recipes;
mod record;
mod sight;
mod solver;
mod templates;
mod together;
mod wild;
mod yardstick;
