import { readDuration } from "../../duration.js";
import { asClaimError, ClaimError } from "../../errors.js";
import type { Repository } from "../../git/repository.js";
import { enqueueLazy } from "../../ledger/outbox.js";
import { submit } from "../../ledger/submit.js";
import { removedCheckouts } from "../../local/checkout.js";
import { ifExiting } from "../../local/last-words.js";
import { randomId } from "../../local/random.js";
import { keepSightings } from "../../local/sightings.js";
import { apply, type Request } from "../../rules/apply.js";
import { CLAIMS } from "../../rules/claim.js";
import { LIMITS } from "../../rules/limits.js";
import type { Outcome } from "../../rules/operation.js";
import type { Wish } from "../../rules/operations/turns.js";
import { obstaclesOf } from "../../rules/queue.js";
import type { Draft } from "../../rules/state.js";
import { TURNS } from "../../rules/turn.js";
import { SECOND, spanOf } from "../../text.js";
import { clearLanded, settleLanded } from "../landing/settle.js";
import type { Notice } from "../results.js";
import type { Workspace } from "../workspace.js";
import { enclosingRuns } from "./nesting.js";
import { clearStalled, isBlocked, pastStalled } from "./stalled.js";
import { awaitNews, knownLedger, snapshotMark } from "./watch.js";
import { placeNotice, REMOTE_DOWN } from "./wording.js";

const LEAVING = 10 * SECOND;
const WATCH = 3 * SECOND;

export interface Waiting {
  /** Ends the wait, which then leaves the queue and is refused as `interrupted`. */
  readonly signal?: AbortSignal | undefined;
  /** Hears the place in the queue and the holder, whenever they change. */
  readonly onProgress?: ((notice: Notice) => void) | undefined;
}

/** An operation that asks for paths. Its rule passes `turn` on to `add`, and is refused as that is. */
export type Bid = Request & Omit<Wish, "turn"> & { readonly turn?: string | undefined };

/** Submits a bid, for a caller that has more to do around that. */
type Send = (bid: Bid) => Promise<Outcome>;

/** Has a bid applied, waiting up to `wait` ms in the queue for its paths. Without a wait, it tries once. */
export async function inTurn(
  workspace: Workspace,
  bid: Bid,
  {
    wait = 0,
    send = (request) => submit(workspace.repo, request),
    ...waiting
  }: Waiting & { readonly wait?: number | undefined; readonly send?: Send } = {},
): Promise<Outcome> {
  const { repo } = workspace;
  const until = performance.now() + wait;
  await settleLanded(workspace);
  let outcome = await send(bid);
  // The refusal may be the first that this clone hears of a claim whose work it has long had.
  if (await clearLanded(repo, outcome)) outcome = await send(bid);
  outcome = await pastStalled(repo, bid.by, outcome, () => send(bid));
  if (!isBlocked(outcome) || wait === 0) return outcome;

  const turn = bid.turn ?? randomId(12);
  const forget = ifExiting(() => leaveLater(repo, turn));
  try {
    outcome = await queue(workspace, { ...bid, turn }, outcome, { ...waiting, until, send });
    if (!isBlocked(outcome)) return outcome;
    if (waiting.signal?.aborted) return { ...outcome, refused: "interrupted" };
    const gaveUp = { code: "timed-out", message: `gave up after waiting ${spanOf(wait)}` };
    return { ...outcome, notices: [...(outcome.notices ?? []), gaveUp] };
  } finally {
    const left = outcome.refused && outcome.refused !== "cycle" ? await leave(repo, turn) : {};
    for (const notice of left.notices ?? []) waiting.onProgress?.(notice);
    forget();
  }
}

/** Ends a turn. If the remote does not take that soon, the clone's next push will. */
export function leave(repo: Repository, turn: string): Promise<Outcome> {
  return submit(repo, { kind: "leave", turn }, { timeout: LEAVING }).catch((error) => {
    leaveLater(repo, turn);
    const message = `your turn could not be ended yet (${asClaimError(error).message}); the next sync does it`;
    return { notices: [{ code: "not-released", message }] };
  });
}

export function leaveLater(repo: Repository, turn: string): void {
  enqueueLazy(repo, { kind: "leave", turn });
}

export function readWait(typed: string | undefined, longest: number = LIMITS.longestTtl): number {
  const wait = typed === undefined || typed === "0" ? 0 : readDuration(typed, "--wait");
  if (wait <= longest) return wait;
  const message = `the wait is ${spanOf(wait)}, and the limit is ${spanOf(longest)}`;
  throw new ClaimError("bad-duration", message, "wait for less, and then ask again");
}

/** Gives the grant, or the last refusal. It pushes only to join, to answer a doubt and to go ahead. */
async function queue(
  workspace: Workspace,
  bid: Bid & Wish,
  refusal: Outcome,
  { until, send, signal, onProgress }: Waiting & { readonly until: number; readonly send: Send },
): Promise<Outcome> {
  const { repo } = workspace;
  const started = performance.now();
  let outcome = refusal;
  let said = "";
  let watchedAt = started;
  const say = (notice: Notice | undefined): void => {
    if (notice && notice.message !== said) onProgress?.(notice);
    said = notice?.message ?? said;
  };
  const step = async (): Promise<Outcome> => {
    const ledger = await knownLedger(repo, { quick: true });
    const tried = rehearse(repo, ledger, bid);
    if (!isBlocked(tried) || (await clearLanded(repo, tried, { fetchTrunk: true }))) return send(bid);
    const mine = ledger.get(TURNS, bid.turn);
    if (!mine) return (await joinQueue(repo, bid, until)) ?? tried;
    if (mine.doubted) await submit(repo, { kind: "beat", turn: bid.turn });
    say(placeNotice(obstaclesOf(ledger, mine)));
    // This judges every turn against every other, so it is not done at each move of a long queue.
    if (performance.now() - watchedAt < WATCH) return tried;
    watchedAt = performance.now();
    await clearStalled(repo, bid.by, ledger, tried);
    return tried;
  };
  for (let reachable = true; !signal?.aborted; ) {
    const mark = snapshotMark(repo);
    try {
      if (reachable) outcome = await step();
    } catch (error) {
      // Ctrl-C also ends the git that was running.
      if (!signal?.aborted && asClaimError(error).code !== "unreachable") throw error;
    }
    const left = until - performance.now();
    if (!isBlocked(outcome) || left <= 0) break;
    const pause = Math.min(SECOND + (performance.now() - started) / 20, 5 * SECOND, left);
    reachable = await awaitNews(workspace, { mark, pause, signal });
    if (reachable || signal?.aborted) continue;
    say(REMOTE_DOWN);
    // Nobody can show a sign of life while the remote is down, so that time must not count.
    keepSightings(repo, []);
  }
  return outcome;
}

/** Gives a refusal if the wait would close a cycle. */
async function joinQueue(repo: Repository, bid: Wish, until: number): Promise<Outcome | undefined> {
  const { by, turn, scopes, note, run } = bid;
  const wish = { by, turn, scopes, note, run, within: enclosingRuns(repo.env) };
  const outcome = await submit(repo, { kind: "join", ...wish, wait: Math.round(until - performance.now()) });
  if (!outcome.refused) return undefined;
  return (await clearStalled(repo, by, await knownLedger(repo), outcome)) ? undefined : outcome;
}

/** What the bid would come to, as far as this clone knows. */
export function rehearse(repo: Repository, ledger: Draft, bid: Request): Outcome {
  const operation = { id: "", deadline: ledger.now };
  const checkouts = removedCheckouts(repo, ledger.all(CLAIMS));
  const { state } = apply(ledger.state, { kind: "sweep", checkouts, ...operation }, ledger.now);
  return apply(state, { ...bid, ...operation }, ledger.now).outcome;
}
