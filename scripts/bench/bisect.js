// The bisect's choices, simulated: 16 builds, and a fifth of all runs fail for one of four other reasons.
import fc from "fast-check";
import { believe } from "../../src/workflows/loop/bisect-model.ts";

const BUILDS = 16;
const MOST_RUNS = 200;

export default async function ({ quick }) {
  const count = quick ? 100 : 1500;
  const always = simulate(1, count);
  const half = simulate(0.5, count);
  return [
    { name: "bisect, a fault that always shows: right answers", ratio: always.right, peer: "all trials", floor: 0.97 },
    { name: "the same: median installs", ratio: always.installs, peer: "one install", limit: 8 },
    {
      name: "bisect, a fault that shows half the time: right answers",
      ratio: half.right,
      peer: "all trials",
      floor: 0.85,
    },
    { name: "the same: median installs", ratio: half.installs, peer: "one install", limit: 38 },
  ];
}

/** The cause is not given, so finding it counts among the installs. */
function simulate(rate, count) {
  const dice = fc.sample(fc.noBias(fc.nat(999)), { seed: 16, numRuns: 200_000 });
  let thrown = 0;
  const roll = () => dice[thrown++ % dice.length] / 1000;
  const results = Array.from({ length: count }, (_, trial) => {
    const firstBad = 1 + (trial % (BUILDS - 1));
    const trials = [];
    let belief = believe(BUILDS, trials);
    while (belief.next !== undefined && trials.length < MOST_RUNS) {
      const index = belief.next;
      const other = roll() < 0.2 ? `other-${Math.floor(roll() * 4)}` : undefined;
      trials.push({ index, cause: other ?? (index >= firstBad && roll() < rate ? "planted" : undefined) });
      belief = believe(BUILDS, trials);
    }
    return { isRight: belief.isSure && belief.probabilities[firstBad] > 0.5, installs: trials.length };
  });
  const installs = results.map((result) => result.installs).sort((a, b) => a - b)[count >> 1];
  return { right: results.filter(({ isRight }) => isRight).length / count, installs };
}
