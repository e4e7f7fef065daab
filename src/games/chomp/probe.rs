//! Chomp shapes, by formula, stored box or live sieve.

use bytesize::ByteSize;
use rustc_hash::FxHashMap;

use super::file_table::whole_table;
use super::solve::formula::{Family, known_win};
use super::solve::{Cursor, Options, Search, nothing_known, search_cost};
use super::stored_box::StoredBox;
use super::{Bite, Chomp, Ranking, Shape};
use crate::budget::Cost;
use crate::error::Result;
use crate::store::{Kind, Stored};
use crate::tables::{
    Builder, Context, Probe, RankedLayout, Reason, Source, TableCache, Visit, store_solved,
};
use crate::theory::{Nimber, Outcome};

pub struct ShapeProbe {
    p_positions: TableCache<StoredBox>,
    values: TableCache<StoredBox>,
    live: Search,
    /// The options of the searched shapes that are in no box that `live` has kept.
    searched: FxHashMap<(Shape, Kind), Options>,
    searched_memory: ByteSize,
}

impl ShapeProbe {
    pub fn new() -> Self {
        let boxes = |kind| TableCache::new(RankedLayout::boxed(&Chomp, kind), StoredBox::new);
        Self {
            p_positions: boxes(Kind::PPositions),
            values: boxes(Kind::Values),
            searched: FxHashMap::default(),
            searched_memory: ByteSize(0),
            live: Search::default(),
        }
    }

    /// A box that holds the shape, and says at least what a table of this kind would.
    fn stored(
        &mut self,
        context: Context<'_>,
        shape: &Shape,
        kind: Kind,
    ) -> Result<Option<&mut StoredBox>> {
        let holds = |stored: &StoredBox| stored.holds(shape);
        if kind == Kind::PPositions
            && let Some(stored) = self.p_positions.find(context, holds)?
        {
            return Ok(Some(stored));
        }
        self.values.find(context, holds)
    }

    /// The options that an earlier search found, or else a new one.
    fn search(&mut self, context: Context<'_>, shape: &Shape, kind: Kind) -> Result<Options> {
        let mut keys = [Kind::Values, kind].into_iter().map(|kind| (shape.clone(), kind));
        if let Some(options) = keys.find_map(|key| self.searched.get(&key)) {
            return Ok(options.clone());
        }
        if self.live.kept_value(shape, kind).is_none() {
            context.allow_search()?;
        }
        // No table holds the shape, so the search for one has met them all.
        let tables = if kind == Kind::Values { &mut self.values } else { &mut self.p_positions };
        let widest_start = |ranking: &Ranking| {
            let starts =
                tables.readers().iter().filter_map(|own| own.start_for(ranking.board().rows));
            starts.max_by_key(|stored| stored.table.extent).map_or_else(nothing_known, whole_table)
        };
        let budget = context.budget.beside(self.searched_memory);
        let options = self.live.options(shape, kind, widest_start, &budget)?;
        if self.live.kept_value(shape, kind).is_none() {
            self.searched_memory += ByteSize((size_of_val(&options[..]) + 400) as u64);
            self.searched.insert((shape.clone(), kind), options.clone());
        }
        Ok(options)
    }
}

impl Probe<Chomp> for ShapeProbe {
    fn rules(&self) -> &Chomp {
        &Chomp
    }

    fn outcome(&mut self, context: Context<'_>, shape: &Shape) -> Result<(Outcome, Source)> {
        if let Some(family) = Family::of(shape) {
            return Ok((Outcome::lost_if(family.winning_bite().is_none()), Source::Formula));
        }
        if let Some(stored) = self.stored(context, shape, Kind::PPositions)? {
            let is_lost = stored.value(shape)? == Some(Nimber::ZERO);
            return Ok((Outcome::lost_if(is_lost), Source::Database));
        }
        if let Some(value) = self.live.kept_value(shape, Kind::PPositions) {
            return Ok((Outcome::lost_if(value == Some(Nimber::ZERO)), Source::Search));
        }
        let options = self.search(context, shape, Kind::PPositions)?;
        let is_lost = options.iter().all(|(_, value)| *value != Nimber::ZERO);
        Ok((Outcome::lost_if(is_lost), Source::Search))
    }

    fn stored_value(&mut self, context: Context<'_>, shape: &Shape) -> Result<Option<Nimber>> {
        self.stored(context, shape, Kind::Values)?.map_or(Ok(None), |stored| stored.value(shape))
    }

    fn value(&mut self, context: Context<'_>, shape: &Shape) -> Result<(Nimber, Source)> {
        let by_formula = |family: Family| {
            family.value().or(family.winning_bite().is_none().then_some(Nimber::ZERO))
        };
        if let Some(value) = Family::of(shape).and_then(by_formula) {
            return Ok((value, Source::Formula));
        }
        for kind in [Kind::Values, Kind::PPositions] {
            if let Some(stored) = self.stored(context, shape, kind)?
                && let Some(value) = stored.value(shape)?
            {
                return Ok((value, Source::Database));
            }
        }
        if let Some(Some(value)) = self.live.kept_value(shape, Kind::Values) {
            return Ok((value, Source::Search));
        }
        let options = self.search(context, shape, Kind::Values)?;
        Ok((Nimber::mex(options.iter().map(|(_, value)| *value)), Source::Search))
    }

    fn moves_to(
        &mut self,
        context: Context<'_>,
        shape: &Shape,
        target: Nimber,
        visit: Visit<'_, Bite>,
    ) -> Result<Source> {
        let kind = if target == Nimber::ZERO { Kind::PPositions } else { Kind::Values };
        if let Some(family) = Family::of(shape) {
            if kind == Kind::PPositions {
                family.winning_bite().into_iter().all(visit);
                return Ok(Source::Formula);
            }
            if family.value().is_some() {
                family.bites_to(target).all(visit);
                return Ok(Source::Formula);
            }
        }
        if let Some(stored) = self.stored(context, shape, kind)? {
            return stored.bites_to(shape, target, visit).map(|()| Source::Database);
        }
        let options = self.search(context, shape, kind)?;
        options.iter().filter(|(_, value)| *value == target).map(|(bite, _)| *bite).all(visit);
        Ok(Source::Search)
    }

    fn reason(
        &mut self,
        _: Context<'_>,
        shape: &Shape,
        source: Option<Source>,
        is_alone: bool,
    ) -> Result<Option<Reason>> {
        let theorem = Family::of(shape).map(Family::theorem).or(known_win(shape));
        Ok(theorem.filter(|_| is_alone || source == Some(Source::Formula)).map(Reason::Formula))
    }

    fn search_cost(&mut self, shape: &Shape, kind: Kind) -> Option<Cost> {
        Some(search_cost(shape, kind))
    }

    fn save(&mut self, builder: &mut Builder<'_>) -> Result<Vec<Stored>> {
        let (mut saved, budget) = (Vec::new(), builder.budget);
        for solved in self.live.complete_boxes() {
            let (bound, prefix) = (solved.ranking.board().into(), solved.prefix());
            saved.extend(store_solved(&Chomp, solved.kind, bound, builder, |sink| {
                Cursor::new(&*prefix, 0).read_to(prefix.end(), |stretch| {
                    budget.check()?;
                    sink.push(stretch)
                })?;
                Ok(None)
            })?);
        }
        Ok(saved)
    }

    fn memory(&self) -> ByteSize {
        self.searched_memory + self.live.memory()
    }
}
