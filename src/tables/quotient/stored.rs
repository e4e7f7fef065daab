//! A quotient as a table: the image of each heap, and after those a record for each element.

use bytesize::ByteSize;

use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::notation::Bound;
use crate::store::codec::{
    ELEMENTS_PER_BLOCK, ElementRecord, VALUES_PER_BLOCK, ValueBlock, decode_elements,
    encode_elements,
};
use crate::store::{Block, Coverage, Key, Store, Stored, Table, TableWriter};
use crate::theory::misere::{Element, Monoid, Quotient};
use crate::theory::{Heap, Outcome, Periodicity};

pub enum Contents {
    Images(Vec<Element>),
    Elements(Vec<ElementRecord>),
}

/// The number of elements. The table's entries are its heaps.
pub fn order(table: &Table) -> u64 {
    table.extent.saturating_sub(table.entries)
}

/// Whether the table has the images of the first `count` heaps.
pub fn covers(table: &Table, count: u64) -> bool {
    table.period.is_some() || table.entries >= count
}

pub fn decode(table: &Table, block: &Block) -> Option<Contents> {
    if block.range.end <= table.entries {
        let values = ValueBlock::decode(&block.payload, block.len())?;
        let image = |index| {
            let value = Some(values.get(index).0).filter(|&value| value < order(table))?;
            u16::try_from(value).ok().map(Element)
        };
        (0..block.len()).map(image).collect::<Option<_>>().map(Contents::Images)
    } else if block.range.start >= table.entries && block.range.end <= table.extent {
        decode_elements(&block.payload, block.len(), order(table)).map(Contents::Elements)
    } else {
        None
    }
}

/// How many elements are lost. It reads none of the heaps.
pub fn count_lost(stored: &Stored) -> Result<u64> {
    let (mut next, mut lost) = (stored.table.entries, 0);
    while next < stored.table.extent {
        let block = stored.block(next)?;
        if let Contents::Elements(elements) =
            stored.decoded(&block, decode(&stored.table, &block))?
        {
            lost += elements.iter().filter(|element| element.is_lost).count() as u64;
        }
        next = block.range.end;
    }
    Ok(lost)
}

pub fn read(stored: &Stored, budget: &Budget) -> Result<Quotient> {
    let table = &stored.table;
    let (mut images, mut elements, mut bytes) = (Vec::new(), Vec::new(), 0);
    for block in stored.blocks() {
        let block = block?;
        bytes += 8 * block.payload.len() as u64 + 4 * block.len();
        budget.fits(ByteSize(bytes))?;
        budget.check()?;
        match stored.decoded(&block, decode(table, &block))? {
            Contents::Images(more) => images.extend(more),
            Contents::Elements(more) => elements.extend(more),
        }
    }
    let period = table.period.and_then(Periodicity::exact);
    let quotient =
        monoid_of(&elements, budget)?.and_then(|monoid| Quotient::new(monoid, images, period));
    quotient.ok_or_else(|| stored.damage(0..table.extent, "the blocks do not form a quotient"))
}

fn monoid_of(elements: &[ElementRecord], budget: &Budget) -> Result<Option<Monoid>> {
    let generators = elements.first().map_or(0, |identity| identity.products.len());
    if elements.iter().any(|element| element.products.len() != generators) {
        return Ok(None);
    }
    let action = |generator: usize| {
        elements.iter().map(|element| Element(element.products[generator])).collect()
    };
    let outcomes = elements.iter().map(|element| Outcome::lost_if(element.is_lost)).collect();
    Ok(Monoid::from_tables((0..generators).map(action).collect(), outcomes, budget)?)
}

/// Replaces the table under this key, atomically. `count` is how many heaps a finite game has.
pub fn write(store: &Store, key: Key, quotient: &Quotient, count: Option<u64>) -> Result<Table> {
    let mut writer = TableWriter::new(store, key)?;
    for images in quotient.images().chunks(VALUES_PER_BLOCK as usize) {
        let values: Vec<u32> = images.iter().map(|image| image.0.into()).collect();
        let heaps = values.len() as u64;
        writer.seal(writer.end() + heaps, heaps, ValueBlock::encode(&values));
    }
    let heaps = writer.end();
    let monoid = quotient.monoid();
    let record = |element: Element| ElementRecord {
        is_lost: monoid.outcome(element) == Outcome::P,
        products: monoid.generators().map(|each| monoid.action(each)[element.index()].0).collect(),
    };
    let records: Vec<ElementRecord> = monoid.elements().map(record).collect();
    for records in records.chunks(ELEMENTS_PER_BLOCK as usize) {
        writer.seal(writer.end() + records.len() as u64, 0, encode_elements(records));
    }
    writer.publish(Coverage {
        bound: if count == Some(heaps) { Bound::Whole } else { Bound::Heap(Heap(heaps - 1)) },
        extent: writer.end(),
        period: quotient.period().map(Periodicity::Exact),
        unused: 0,
    })
}
