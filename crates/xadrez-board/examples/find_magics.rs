//! Finds the multipliers of the magic bitboards, and prints `src/attacks/multipliers.rs`.
//!
//! The search is seeded, so it prints the same numbers every time. It uses nothing of the library.

const DIAGONAL: [(i32, i32); 4] = [(1, 1), (-1, -1), (1, -1), (-1, 1)];
const STRAIGHT: [(i32, i32); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

/// The squares from `square` to the edge in one direction, as bits.
fn ray(square: i32, (files, ranks): (i32, i32)) -> Vec<u64> {
    (1..8)
        .map(|distance| (square % 8 + files * distance, square / 8 + ranks * distance))
        .take_while(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank))
        .map(|(file, rank)| 1 << (rank * 8 + file))
        .collect()
}

fn attacks(rays: &[Vec<u64>], blockers: u64) -> u64 {
    let seen = |ray: &Vec<u64>| -> u64 {
        let length = ray.iter().position(|bit| bit & blockers != 0).map_or(ray.len(), |at| at + 1);
        ray[..length].iter().sum()
    };
    rays.iter().map(seen).sum()
}

/// Tries sparse random numbers until no two sets of blockers with different attacks share a slot.
fn find(square: i32, directions: [(i32, i32); 4], random: &mut fastrand::Rng) -> u64 {
    let rays = directions.map(|direction| ray(square, direction));
    let mask: u64 = rays.iter().flat_map(|ray| ray.iter().rev().skip(1)).sum();
    let subsets = std::iter::successors(Some(mask), |&set| (set != 0).then(|| (set - 1) & mask));
    let cases: Vec<(u64, u64)> = subsets.map(|set| (set, attacks(&rays, set))).collect();

    // A slot holds the multiplier that last wrote it, which saves clearing the table between tries.
    let mut slots = vec![(0, 0); cases.len()];
    loop {
        let multiplier = random.u64(..) & random.u64(..) & random.u64(..);
        let fits = |&(blockers, attacks): &(u64, u64)| {
            let slot =
                &mut slots[(blockers.wrapping_mul(multiplier) >> mask.count_zeros()) as usize];
            let (writer, held) = std::mem::replace(slot, (multiplier, attacks));
            writer != multiplier || held == attacks
        };
        if cases.iter().all(fits) {
            return multiplier;
        }
    }
}

fn main() {
    let mut random = fastrand::Rng::with_seed(u64::from_le_bytes(*b"xadrez\0\0"));
    println!("//! Printed by `cargo run -p xadrez-board --example find_magics`; do not edit.");
    for (name, directions) in [("BISHOP", DIAGONAL), ("ROOK", STRAIGHT)] {
        println!("\n#[rustfmt::skip]\npub(super) const {name}: [u64; 64] = [");
        for row in 0..16 {
            let found = (0..4).map(|column| {
                format!("{:#018x},", find(row * 4 + column, directions, &mut random))
            });
            println!("    {}", found.collect::<Vec<_>>().join(" "));
        }
        println!("];");
    }
}
