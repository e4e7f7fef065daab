//! Tables with right checksums and wrong contents.

use super::stored;
use crate::base::budget::Budget;
use crate::base::progress::Silent;
use crate::notation::Bound;
use crate::store::{Store, Stored};
use crate::tables::{Builder, FindTables, Layout, layout_of};
use crate::theory::misere::Quotient;
use crate::theory::{Heap, Kind, Period};

fn layout(ruleset: &str) -> Box<dyn Layout> {
    layout_of(&ruleset.parse().unwrap(), Kind::MisereQuotient).unwrap()
}

fn built(ruleset: &str, last: u64) -> (Stored, Quotient) {
    let (store, budget) = (&Store::scratch().unwrap(), &Budget::unlimited());
    let mut builder = Builder { store, budget, progress: &mut Silent, replace: false };
    let table = builder.build(&*layout(ruleset), Bound::Heap(Heap(last))).unwrap().stored;
    let quotient = stored::read(&table, budget).unwrap();
    (table, quotient)
}

fn forged(ruleset: &str, quotient: &Quotient) -> Stored {
    let store = Store::scratch().unwrap();
    let table = stored::write(&store, layout(ruleset).key(Bound::Whole), quotient, None).unwrap();
    Stored { store, table }
}

#[test]
fn a_deep_check_and_a_merge_find_forgeries() {
    let budget = &Budget::unlimited();
    let (honest, quotient) = built("0.77", 200);
    let (_, early) = built("0.77", 70);
    let mut swapped = early.images().to_vec();
    swapped.swap(40, 41);
    for (forgery, cause) in [
        (built("0.07", 20).1, "wrong outcome"),
        (Quotient::new(early.monoid().clone(), swapped, None).unwrap(), "with heap 40"),
        // This period holds from heap 71 only.
        (quotient.with_period(Period { preperiod: Heap(70), length: 12 }), "with heap 82"),
    ] {
        let (layout, forgery) = (layout("0.77"), forged("0.77", &forgery));
        assert!(layout.damage(&forgery, budget).unwrap().is_empty());
        let refusal = layout.check_contents(&forgery, budget).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
        assert!(layout.conflict(&honest, &forgery, budget).unwrap().is_some());
    }
    layout("0.77").check_contents(&honest, budget).unwrap();
}

#[test]
fn a_period_needs_a_theorem() {
    let claimed = built("grundy", 2).1.with_period(Period { preperiod: Heap(0), length: 1 });
    let checked =
        layout("grundy").check_contents(&forged("grundy", &claimed), &Budget::unlimited());
    assert!(checked.unwrap_err().to_string().contains("no theorem"));
}
