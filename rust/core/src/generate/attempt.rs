//! Runs the stages of a level, and starts again when one finds a requirement unmet.

use std::mem::take;
use std::sync::atomic::AtomicBool;

use super::advice::advice;
use super::closing_steps::closing_steps;
use super::draft::Draft;
use super::plan::Plan;
use super::stages::{STAGES, Stage, StageList};
use super::{old_editions, structure};
use crate::dungeon::Dungeon;
use crate::error::{Error, Result, Unmet};
use crate::interrupt::{is_set, watching};
use crate::model::Map;

/// It borrows nothing, so it can wait between two stages, or move to another thread.
pub struct Attempt {
    draft: Draft,
    /// Those that have not run yet.
    stages: StageList,
}

impl Attempt {
    pub(super) fn new(
        whole: &Plan,
        seed: i64,
        floor_index: i32,
        retries: i32,
        records: bool,
    ) -> Self {
        let edition = whole.on_floor(floor_index).recipe.edition;
        Self {
            draft: Draft::new(whole, seed, floor_index, retries, records),
            stages: old_editions::stages(edition).unwrap_or(STAGES),
        }
    }

    pub fn next_stage(&self) -> Stage {
        self.stages.first().map_or(Stage::Done, |&(stage, _)| stage)
    }

    /// None once a stage has relied on the map as it is.
    pub fn map_mut(&mut self) -> Option<&mut Map> {
        if self.next_stage() <= Stage::Roles { Some(&mut self.draft.level.map) } else { None }
    }

    /// Runs the next stage. After an unmet requirement this becomes the next attempt, at its first
    /// stage, until `max_retries` are used up.
    pub fn advance(&mut self, plan: &Plan, cancel: Option<&AtomicBool>) -> Result<()> {
        self.advance_by(1, plan, cancel)
    }

    /// Runs the stages that are left.
    pub fn finish(self, plan: &Plan) -> Result<Dungeon> {
        self.finish_unless(plan, None)
    }

    pub(super) fn finish_unless(
        mut self,
        plan: &Plan,
        cancel: Option<&AtomicBool>,
    ) -> Result<Dungeon> {
        // Each round runs a stage or uses up a retry.
        while !self.stages.is_empty() {
            self.advance_by(self.stages.len(), plan, cancel)?;
        }
        let Draft { mut level, report, .. } = self.draft;
        let recorder = take(&mut level.map.recorder);
        let mut dungeon = Dungeon::new(level, report);
        if recorder.is_on() {
            dungeon.steps = [recorder.finish(&dungeon.map.floor), closing_steps(&dungeon)].concat();
        }
        Ok(dungeon)
    }

    /// It stops early before users' passes, since a cancel must not unwind through their scripts.
    fn advance_by(
        &mut self,
        count: usize,
        whole: &Plan,
        cancel: Option<&AtomicBool>,
    ) -> Result<()> {
        let plan = whole.on_floor(self.draft.level.floor_index);
        if self.next_stage() == Stage::Passes && !is_set(cancel) {
            structure::run_user_passes(&mut self.draft, plan)?;
        }
        let outcome = watching(cancel, || {
            for &(_, run) in self.stages.iter().take(count) {
                if is_set(cancel) {
                    break;
                }
                run(&mut self.draft, plan)?;
                self.stages = &self.stages[1..];
                if self.next_stage() == Stage::Passes && !plan.recipe.passes.is_empty() {
                    break;
                }
            }
            Ok(())
        });
        match outcome.filter(|_| !is_set(cancel)) {
            None => Err(Error::Cancelled),
            Some(Ok(())) => Ok(()),
            Some(Err(unmet)) => self.retry(unmet, whole),
        }
    }

    fn retry(&mut self, mut unmet: Unmet, whole: &Plan) -> Result<()> {
        let level = &self.draft.level;
        let plan = whole.on_floor(level.floor_index);
        if level.retries < plan.retry_limit {
            let records = level.map.recorder.is_on();
            *self = Self::new(whole, level.seed, level.floor_index, level.retries + 1, records);
            return Ok(());
        }
        if let Unmet::Unplayable(problem) = &unmet
            && !plan.recipe.passes.is_empty()
        {
            unmet = Unmet::Spoilt(problem.clone());
        }
        if let Some(first_floor) = plan.overridden_from {
            unmet = Unmet::Overridden { first_floor, unmet: Box::new(unmet) };
        }
        let advice = advice(&unmet, plan, level);
        Err(Error::Unmet { unmet, advice, seed: level.seed, retries: level.retries })
    }
}
