// Which value first has a fault, where installs also fail for other reasons and the fault may not always show.

/** One run: the index of its value, and its cause of failure if it did not pass. */
export interface Trial {
  index: number;
  cause?: string;
}

export interface Belief {
  /** For each value, the probability that it is the first bad one. */
  probabilities: number[];
  /** The likeliest cause to be the one that came with it. */
  cause?: string;
  /** The value whose run will tell most. Absent where no run can tell anything more. */
  next?: number;
  isSure: boolean;
  untestable: number[];
}

interface Hypothesis {
  cause?: string;
  firstBad: number;
  /** How often the fault shows in a bad value. */
  rate: number;
  weight: number;
}

const SURE = 0.95;
/** Most faults show every time. The rest must be allowed for, or one lucky pass would mislead for good. */
const RATES = [
  { rate: 0.995, weight: 0.75 },
  { rate: 0.5, weight: 0.22 },
  { rate: 0.25, weight: 0.03 },
];
/** How often the same cause strikes a good value. */
const STRAY_RATE = 0.002;
/** How often a run fails for another reason, times the share of any one such reason. */
const OTHER_CAUSE = 0.07;
/** A cause that the bad end has not shown is unlikely to be the one. */
const ELSEWHERE = 0.1;
const TRIES_FOR_AN_ANSWER = 4;
const LEAST_GAIN = 0.002;

/** The first value is good and the last is bad. Without `sought`, the cause is worked out too. `refused` could not be run. */
export function believe(count: number, trials: Trial[], sought?: string, refused: number[] = []): Belief {
  const last = count - 1;
  const hypotheses = weigh(count, trials, sought);
  const probabilities = marginal(hypotheses, count);
  const cause = sought ?? likeliestCause(hypotheses);
  const indexes = Array.from({ length: count }, (_, index) => index);
  const silentRuns = (index: number): number => {
    const own = trials.filter((trial) => trial.index === index);
    return own.some((trial) => trial.cause === undefined || trial.cause === cause) ? 0 : own.length;
  };
  const untestable = indexes.filter((index) => refused.includes(index) || silentRuns(index) >= TRIES_FOR_AN_ANSWER);
  const known = { probabilities, cause, untestable };

  // A fault that was never seen is not found, however many values pass.
  const atBadEnd = trials.filter(({ index }) => index === last);
  const showings = (some: Trial[], wanted: string | undefined): number =>
    some.filter((trial) => wanted !== undefined && trial.cause === wanted).length;
  // One run of the bad end may have met an unrelated fault, so another cause that keeps coming gets its chance there.
  const hasRival = trials.some(
    (trial) => trial.cause !== cause && showings(trials, trial.cause) >= Math.max(2, showings(trials, cause)),
  );
  const isShown = sought
    ? showings(trials, sought) > 0
    : showings(atBadEnd, cause) > 0 && !(hasRival && atBadEnd.length < 3);
  const isLikely = Math.max(...probabilities) >= SURE;
  if (isLikely && (isShown || (untestable.includes(last) && showings(trials, cause) > 0)))
    return { ...known, isSure: true };
  if (!isShown && (isLikely || !sought) && !untestable.includes(last)) return { ...known, next: last, isSure: false };
  const gains = indexes.map((index) =>
    index === 0 || untestable.includes(index) ? 0 : gainOf(hypotheses, index, count) / (1 + silentRuns(index) / 2),
  );
  const most = Math.max(...gains);
  return { ...known, next: most > LEAST_GAIN ? gains.indexOf(most) : undefined, isSure: false };
}

function weigh(count: number, trials: Trial[], sought: string | undefined): Hypothesis[] {
  const seen = [...new Set(trials.flatMap(({ cause }) => cause ?? []))];
  const isAtBadEnd = (cause: string): boolean =>
    trials.some((trial) => trial.index === count - 1 && trial.cause === cause);
  // Without a name, it may also be one that no run has shown yet.
  const causes: [string | undefined, number][] = sought
    ? [[sought, 1]]
    : [...seen.map((cause): [string, number] => [cause, isAtBadEnd(cause) ? 1 : ELSEWHERE]), [undefined, 1]];
  const hypotheses = causes.flatMap(([cause, prior]) =>
    RATES.flatMap(({ rate, weight }) =>
      Array.from({ length: count - 1 }, (_, before) => {
        const hypothesis = { cause, firstBad: before + 1, rate, weight: prior * weight };
        for (const trial of trials) {
          const shows = chanceToShow(hypothesis, trial.index);
          hypothesis.weight *= trial.cause === undefined ? 1 - shows : trial.cause === cause ? shows : OTHER_CAUSE;
        }
        return hypothesis;
      }),
    ),
  );
  const total = sum(hypotheses.map(({ weight }) => weight));
  return hypotheses.map((hypothesis) => ({ ...hypothesis, weight: hypothesis.weight / total }));
}

function chanceToShow({ firstBad, rate }: Hypothesis, index: number): number {
  return index >= firstBad ? rate : STRAY_RATE;
}

function likeliestCause(hypotheses: Hypothesis[]): string | undefined {
  const weights = new Map<string | undefined, number>();
  for (const { cause, weight } of hypotheses) weights.set(cause, (weights.get(cause) ?? 0) + weight);
  return [...weights].sort(([, one], [, other]) => other - one)[0]?.[0];
}

/** How much a run of this value is expected to lessen the doubt about the first bad one, in bits. */
function gainOf(hypotheses: Hypothesis[], index: number, count: number): number {
  const ifBad = marginal(hypotheses, count, (hypothesis) => chanceToShow(hypothesis, index));
  const before = marginal(hypotheses, count);
  const ifGood = before.map((weight, firstBad) => weight - (ifBad[firstBad] ?? 0));
  return entropy(before) - sum([ifBad, ifGood].map((weights) => sum(weights) * entropy(weights)));
}

function marginal(hypotheses: Hypothesis[], count: number, share = (_: Hypothesis): number => 1): number[] {
  const weights = Array<number>(count).fill(0);
  for (const one of hypotheses) weights[one.firstBad] = (weights[one.firstBad] ?? 0) + one.weight * share(one);
  return weights;
}

function entropy(weights: number[]): number {
  const total = sum(weights);
  return -sum(weights.map((weight) => (weight > 0 ? (weight / total) * Math.log2(weight / total) : 0)));
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
