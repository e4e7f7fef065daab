use super::super::book::Book;
use super::super::proof::Prover;
use super::super::strategy::Task;
use super::*;
use crate::testing::on_threads;
use crate::theory::Fact;

fn proof_of(rules: &Rules, region: Region) -> Book {
    let (search, budget) = (&mut NimberSearch::new(rules.clone()), &Budget::unlimited());
    let mut book = Book::default();
    Prover::new(rules, search, &mut book, budget)
        .perform(&Task::Value(rules.pieces(region)))
        .unwrap();
    book
}

#[test]
fn proofs_are_closed_and_true_and_no_false_fact_follows_from_them() {
    let mut rng = Rng::with_seed(1939);
    for rule in RULES.repeat(20) {
        let board = (on_boards(rule), random_board(&mut rng, 14));
        for (rules, region) in [board, random_graph(&mut rng, rule)] {
            let book = proof_of(&rules, region);
            let proved = book.about_sum(&rules, &rules.pieces(region));
            assert_eq!(proved, Fact::Is(plain_value(&rules, region)));
            for (piece, fact) in book.sorted() {
                assert!(rules.is_piece(piece) && book.implies(&rules, piece, fact));
                let value = plain_value(&rules, piece);
                assert_eq!(fact.and(Fact::Is(value)), Some(Fact::Is(value)));
                for lie in [Fact::Is(value + Nimber(1)), Fact::is_not(value)] {
                    assert!(!book.implies(&rules, piece, lie));
                }
            }
        }
    }
}

#[test]
fn a_proof_does_not_depend_on_the_threads() {
    let proof = || proof_of(&on_boards(Rule::Arc), full_board(4, 7));
    assert_eq!(on_threads(1, proof), on_threads(3, proof));
}
