//! One binary, so that the tests link once.

#![cfg(test)]

mod broken_maps;
mod catalog;
mod classic;
mod errors;
mod explorer;
mod gates;
mod guarantees;
mod layers;
mod oracles;
mod painting;
mod patterns;
mod properties;
mod recipes;
mod solver;
mod templates;
