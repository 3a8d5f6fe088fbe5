//! The order of an expression's permutations, worked out at compile time.
//!
//! A plan has the fewest steps that its jobs allow. Among such plans it has the most steps with a
//! single state, which are cheaper.

use core::ops::Range;

use super::sponge::Sponge;
use super::{Function, SLOTS};

const MAX_JOBS: usize = 48;
const MAX_STEPS: usize = 40;

/// How many unfinished states may wait outside the slots.
pub(super) const PARKING: usize = 4;

/// The way from the top of an expression down to one job, two bits for each level.
#[derive(Clone, Copy)]
pub struct Path(pub(super) Option<u16>);

impl Path {
    /// Leads to every job.
    pub const ALL: Self = Self(None);

    /// Which of `COUNT` operands the path enters, and how it goes on.
    #[inline(always)]
    pub fn descend<const COUNT: usize>(self) -> (Range<usize>, Self) {
        let Some(bits) = self.0 else { return (0..COUNT, self) };
        let index = usize::from(bits & 3).min(COUNT - 1);
        (index..index + 1, Self(Some(bits >> 2)))
    }
}

/// One permutation: the [`Path`] to a job, and which of its blocks.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub path: u16,
    pub block: u8,
    /// If not zero, the state first trades places with the one parked at this number, less one.
    pub swap: u8,
}

/// The jobs of an expression. A job waits only for jobs that come before it.
pub struct Graph {
    len: usize,
    paths: [u16; MAX_JOBS],
    blocks: [usize; MAX_JOBS],
    /// A bit for each job that must finish first.
    needs: [u64; MAX_JOBS],
}

impl Graph {
    pub const EMPTY: Self = Self { len: 0, paths: [0; _], blocks: [0; _], needs: [0; _] };

    /// One hash, of these lengths.
    pub const fn job(function: Function, input_len: usize, output_len: usize) -> Self {
        let blocks = Sponge::new(function, input_len, output_len).blocks;
        Self { len: (blocks > 0) as usize, blocks: [blocks; _], ..Self::EMPTY }
    }

    /// Adds the jobs of operand number `index`, which are independent of those so far.
    pub const fn beside(self, index: usize, operand: &Self) -> Self {
        self.with(index, operand, 0)
    }

    /// Adds the jobs of operand number `index`, which wait for all those so far.
    pub const fn then(self, index: usize, operand: &Self) -> Self {
        let all = (1 << self.len) - 1;
        self.with(index, operand, all)
    }

    /// `count` independent operands of one shape.
    pub const fn times(&self, count: usize) -> Self {
        if count == 0 { Self::EMPTY } else { self.times(count - 1).beside(count - 1, self) }
    }

    const fn with(mut self, index: usize, operand: &Self, needs: u64) -> Self {
        let mut job = 0;
        while job < operand.len {
            assert!(index < 4 && operand.paths[job] < 1 << 14, "a path must fit its bits");
            self.paths[self.len + job] = operand.paths[job] << 2 | index as u16;
            self.blocks[self.len + job] = operand.blocks[job];
            self.needs[self.len + job] = operand.needs[job] << self.len | needs;
            job += 1;
        }
        self.len += operand.len;
        self
    }

    /// For each job, the longest run of permutations that must follow it.
    const fn sequels(&self) -> [usize; MAX_JOBS] {
        let (mut sequels, mut job) = ([0; MAX_JOBS], self.len);
        while job > 0 {
            job -= 1;
            let mut needs = self.needs[job];
            while needs != 0 {
                let earlier = needs.trailing_zeros() as usize;
                sequels[earlier] = max(sequels[earlier], self.blocks[job] + sequels[job]);
                needs &= needs - 1;
            }
        }
        sequels
    }
}

/// One call of the permutation.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub tasks: [Task; SLOTS],
    /// A bit for each slot that has a task.
    pub busy: u8,
}

pub(super) struct Plan {
    steps: [Step; MAX_STEPS],
    len: usize,
    /// Whether any job is interrupted.
    pub(crate) parks: bool,
}

/// In a slot or a parking place, the absence of a job.
const NOBODY: usize = MAX_JOBS;

impl Plan {
    pub(super) const fn new(graph: &Graph) -> Self {
        let (sequels, mut total, mut len, mut job) = (graph.sequels(), 0, 0, 0);
        while job < graph.len {
            total += graph.blocks[job];
            len = max(len, graph.blocks[job] + sequels[job]);
            job += 1;
        }
        len = max(len, total.div_ceil(SLOTS));
        loop {
            // Each step with a single state leaves the other slots unused.
            let mut single_steps = (SLOTS * len - total) / (SLOTS - 1) + 1;
            while single_steps > 0 {
                single_steps -= 1;
                // Interrupting a job moves its state, so that comes second.
                if let Some(plan) = Self::attempt::<true>(graph, &sequels, len, single_steps) {
                    return plan;
                }
                if let Some(plan) = Self::attempt::<false>(graph, &sequels, len, single_steps) {
                    return plan;
                }
            }
            len += 1;
        }
    }

    pub(super) const fn steps(&self) -> &[Step] {
        self.steps.split_at(self.len).0
    }

    /// Each step takes the jobs that cannot wait, then perhaps those in a slot, then those with the
    /// longest way to go. The first `single_steps` start no second job unless it cannot wait.
    const fn attempt<const PREFERS_STARTED: bool>(
        graph: &Graph,
        sequels: &[usize; MAX_JOBS],
        len: usize,
        single_steps: usize,
    ) -> Option<Self> {
        const URGENT: usize = 2 * MAX_STEPS;
        const IN_SLOT: usize = MAX_STEPS;
        let idle = Step { tasks: [Task { path: 0, block: 0, swap: 0 }; SLOTS], busy: 0 };
        let mut plan = Self { steps: [idle; MAX_STEPS], len, parks: false };
        let (mut slots, mut parked) = ([NOBODY; SLOTS], [NOBODY; PARKING]);
        let (mut progress, mut unfinished, mut in_slots) =
            ([0; MAX_JOBS], (1u64 << graph.len) - 1, 0);

        let mut now = 0;
        while now < len {
            // The best ready jobs, as (rank, job), with a spare place at the end.
            let (mut best, mut rest) = ([(0, NOBODY); SLOTS + 1], unfinished);
            while rest != 0 {
                let job = rest.trailing_zeros() as usize;
                rest &= rest - 1;
                if graph.needs[job] & unfinished == 0 {
                    let way = graph.blocks[job] - progress[job] + sequels[job];
                    let urgency = if now + way >= len { URGENT } else { 0 };
                    let rank = way
                        + urgency
                        + if PREFERS_STARTED && in_slots >> job & 1 == 1 { IN_SLOT } else { 0 };
                    let mut place = SLOTS;
                    while place > 0 && best[place - 1].0 < rank {
                        best[place] = best[place - 1];
                        place -= 1;
                    }
                    best[place] = (rank, job);
                }
            }
            let (mut chosen, mut place) = (0u64, 0);
            while place < SLOTS && best[place].1 != NOBODY {
                if place == 0 || now >= single_steps || best[place].0 > IN_SLOT {
                    chosen |= 1 << best[place].1;
                }
                place += 1;
            }

            let (step, mut newcomers, mut slot) = (&mut plan.steps[now], chosen & !in_slots, 0);
            while slot < SLOTS {
                let mut job = slots[slot];
                if chosen >> job & 1 == 0 && newcomers != 0 {
                    let evicted = job;
                    job = newcomers.trailing_zeros() as usize;
                    newcomers &= newcomers - 1;
                    if evicted != NOBODY || progress[job] > 0 {
                        let (wanted, mut place) = (if progress[job] > 0 { job } else { NOBODY }, 0);
                        while parked[place] != wanted {
                            place += 1;
                            if place == PARKING {
                                return None;
                            }
                        }
                        (parked[place], step.tasks[slot].swap) = (evicted, place as u8 + 1);
                        plan.parks = true;
                    }
                }
                if job != NOBODY {
                    step.busy |= 1 << slot;
                    step.tasks[slot].path = graph.paths[job];
                    step.tasks[slot].block = progress[job] as u8;
                    progress[job] += 1;
                    if progress[job] == graph.blocks[job] {
                        unfinished &= !(1 << job);
                        job = NOBODY;
                    }
                }
                slots[slot] = job;
                slot += 1;
            }
            in_slots = chosen & unfinished;
            now += 1;
        }
        if unfinished == 0 { Some(plan) } else { None }
    }
}

const fn max(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}
