import type { Lack } from "../../local/lacks.js";
import { type Asker, isSame } from "../../rules/kinship.js";
import { listed } from "../../text.js";
import type { Notice, Refusal } from "../results.js";

const MOST_PLACES = 5;

export function ofOthers(lacks: readonly Lack[], { id }: Asker): Lack[] {
  return lacks.filter(({ owner }) => !owner || !isSame(owner, id));
}

/** One notice for each place that has something. */
export function staleNotices(lacks: readonly Lack[]): Notice[] {
  const places = placesOf(lacks);
  const messages = places.slice(0, MOST_PLACES).map(({ fact, remedy }) => `${fact}; to get them:  ${remedy}`);
  const more = places.slice(MOST_PLACES).map(({ where }) => where);
  if (more.length > 0) messages.push(`your base also lacks changes ${listed(more)}`);
  return messages.map((message) => ({ code: "stale-base", message }));
}

export function staleRefusal(agent: string, lacks: readonly Lack[], notices: readonly Notice[]): Refusal {
  const places = placesOf(lacks).slice(0, MOST_PLACES);
  return {
    ok: false,
    reason: "stale-base",
    message: `${places[0]?.fact}, and the team's policy stale-base is refuse`,
    hints: places.map(({ where, remedy }) => `get the changes ${where}:  ${remedy}`),
    conflicts: [...new Set(lacks.map(({ path }) => path))].map((path) => ({ path, claim: null })),
    agent,
    notices,
  };
}

function placesOf(lacks: readonly Lack[]): (Lack & { fact: string })[] {
  const places = new Map<string, { lack: Lack; paths: Set<string> }>();
  for (const lack of lacks) {
    const paths = places.get(lack.where)?.paths ?? new Set<string>();
    places.set(lack.where, { lack, paths: paths.add(lack.path) });
  }
  return [...places.values()].map(({ lack, paths }) => ({
    ...lack,
    fact: `your base lacks changes to ${listed([...paths])} ${lack.where}`,
  }));
}
